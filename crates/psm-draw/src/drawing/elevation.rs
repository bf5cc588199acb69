//! A cut that meets no solid shows the model from outside.

use psm_geometry::Shape;
use psm_import::Result;
use psm_model::{Kind, TerminalId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::figures::{Figure, Remainder, is_plan};
use super::hidden_lines::Covers;
use crate::spec::{Cut, ExportSpec};

/// From above, that is a plan of the roofs. A plan of sheets alone stays one of their whole outlines.
pub fn is_elevation(export: &ExportSpec) -> bool {
    let solids = || export.terminals.par_iter().filter_map(|&id| export.drawn(id)).filter(|(.., kind)| is_bulky(*kind));
    let is_cut =
        |shape| Remainder::of(shape, export).is_ok_and(|left| left.is_some_and(|left| left.section().is_some()));
    export.cut.is_some()
        && !solids().any(|(_, shape, _)| is_cut(shape))
        && (!is_plan(export) || solids().any(|(_, shape, _)| is_left(&shape, export)))
}

fn is_bulky(kind: Kind) -> bool {
    matches!(kind, Kind::Solid | Kind::Void)
}

/// Whether the cut leaves some of it.
fn is_left(shape: &Shape, export: &ExportSpec) -> bool {
    export.cut.is_none_or(|Cut { axis, position }| {
        let (bounds, tolerance) = (shape.world_bounds(), shape.tolerance());
        bounds.min[axis as usize] < position - tolerance || bounds.max[axis as usize] <= position + tolerance
    })
}

/// If the cut takes the whole model away: the highest coordinate that the model has on its axis.
pub fn lost_model_end(export: &ExportSpec) -> Option<f64> {
    let axis = export.cut?.axis as usize;
    let shapes = || export.terminals.par_iter().filter_map(|&id| Some(export.drawn(id)?.1));
    let is_lost = !shapes().any(|shape| is_left(&shape, export));
    is_lost.then(|| shapes().map(|shape| shape.world_bounds().max[axis]).max_by(f64::total_cmp))?
}

/// What can be seen of each terminal, if the drawing is an elevation.
pub fn elevation(export: &ExportSpec) -> Result<Option<FxHashMap<TerminalId, Figure>>> {
    if !is_elevation(export) {
        return Ok(None);
    }
    let facets = export.terminals.par_iter().filter_map(|&id| {
        let (_, shape, kind) = export.drawn(id)?;
        let remainder = Remainder::of(shape, export).transpose()?;
        Some(remainder.map(|remainder| (id, kind, remainder.facets())))
    });
    let terminals = facets.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?;
    let opaque = terminals.iter().filter(|(_, kind, _)| *kind != Kind::Void);
    let covers = Covers::new(opaque.flat_map(|(.., surfaces)| surfaces.iter().flatten()));
    let seen = terminals.par_iter().map(|(id, _, surfaces)| {
        let mut seen = Figure::default();
        for facets in surfaces {
            let surface = Figure::joining(facets.iter().map(|facet| covers.visible_part(facet)).collect());
            seen.polygons.extend(surface.polygons);
            seen.lines.extend(surface.lines);
        }
        (*id, seen)
    });
    Ok(Some(seen.collect()))
}
