//! Binary STL, with z up.

use glam::DVec3;
use psm_draw::ExportSpec;
use psm_draw::mesh::{Surface, area_normal};
use psm_geometry::Number;
use psm_import::{Error, Result};
use psm_model::{Kind, Terminal, TerminalId};
use rayon::prelude::*;

use crate::axes::z_up;
use crate::sink::Sink;
use crate::stream::write_batches;

/// A part is distorted if rounding changes its volume, or a sheet's area, by more than this share.
const MOST_CHANGE: f64 = 0.05;
/// Metres; a part is also distorted if an edge this long shrinks to a point.
const FINEST_DETAIL: f64 = 9e-5;

pub(crate) fn write(export: &ExportSpec, name: &str, sink: &mut dyn Sink) -> Result<()> {
    let surface = |&id: &TerminalId| export.drawn(id).map(|(_, shape, _)| Surface::of(&shape, export.segments));
    // The count comes first in the file, and meshing twice is cheaper than holding every triangle.
    let survey = export.terminals.par_iter().filter_map(|&id| {
        let (_, shape, kind) = export.drawn(id)?;
        let surface = Surface::of(&shape, export.segments);
        Some((surface.triangles().len(), Vec::from_iter(is_distorted(&surface, kind).then_some(id))))
    });
    let (count, distorted) = survey.reduce(Default::default, |(count, mut distorted), (more, others)| {
        distorted.extend(others);
        (count + more, distorted)
    });
    let count = u32::try_from(count)
        .map_err(|_| Error::Content(format!("the model has {count} triangles, more than an STL file can hold")))?;
    if let Some(&first) = distorted.first() {
        sink.warn(warning(name, &export.model.terminal(first), distorted.len() - 1));
    }
    let out = sink.create(name)?;
    write!(out, "{:80}", "psm model, in metres, z up")?;
    out.write_all(&count.to_le_bytes())?;
    Ok(write_batches(out, export.terminals, 512, |batch| {
        let mut bytes = Vec::new();
        for surface in batch.iter().filter_map(surface) {
            psm_geometry::memory::grow(&mut bytes, 50 * surface.triangles().len(), psm_geometry::memory::Need::Output);
            for triangle in surface.triangles() {
                let [a, b, c] = surface.positions(triangle).map(z_up);
                for vector in [area_normal([a, b, c]).normalize_or_zero(), a, b, c] {
                    bytes.extend_from_slice(vector.as_vec3().to_array().map(f32::to_le_bytes).as_flattened());
                }
                bytes.extend_from_slice(&[0, 0]);
            }
        }
        Ok(bytes)
    })?)
}

/// Whether single precision flattens it, or nearly so.
fn is_distorted(surface: &Surface, kind: Kind) -> bool {
    let Some(&apex) = surface.points.first() else { return false };
    let measure = |corners: [DVec3; 3]| match kind {
        Kind::Sheet => area_normal(corners).length(),
        _ => area_normal(corners).dot(corners[0] - apex),
    };
    let (mut intended, mut written) = (0.0, 0.0);
    for triangle in surface.triangles() {
        let exact = surface.positions(triangle);
        let rounded = exact.map(|point| point.as_vec3().as_dvec3());
        let vanishes = |[a, b]: [usize; 2]| rounded[a] == rounded[b] && exact[a].distance(exact[b]) > FINEST_DETAIL;
        if [[0, 1], [1, 2], [2, 0]].into_iter().any(vanishes) {
            return true;
        }
        (intended, written) = (intended + measure(exact), written + measure(rounded));
    }
    !written.is_finite() || (written - intended).abs() > MOST_CHANGE * intended.abs()
}

fn warning(name: &str, first: &Terminal, others: usize) -> String {
    let bounds = first.shape().world_bounds();
    let farthest = bounds.min.abs().max(bounds.max.abs()).max_element();
    let others = if others > 0 { format!(" and {others} more") } else { String::new() };
    format!(
        "{name} flattens or distorts a `{}`{others}: STL keeps about seven digits, too few for so fine a part {} m from \
         the origin; move the model nearer to the origin, or write .obj",
        first.label(),
        Number((farthest * 1000.0).round() / 1000.0)
    )
}
