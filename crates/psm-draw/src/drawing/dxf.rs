//! A plan or a section for CAD: closed polylines on a layer for each label.

use std::io::Write;

use glam::DVec2;
use psm_geometry::planar::extent;
use psm_import::{CadMap, Result};
use psm_model::{Kind, TerminalId};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::dxf_frame::DxfWriter;
use super::elevation::elevation;
use super::figures::{ClippedShape, is_plan, plan_point};
use super::layers::{DRAWN, layers};
use crate::spec::ExportSpec;

struct Polyline {
    layer: usize,
    points: Vec<DVec2>,
    is_closed: bool,
}

/// In the site file's coordinates, if it is a plan and there is one.
pub fn write_dxf(export: &ExportSpec, out: &mut dyn Write) -> Result<()> {
    let cad_map = CadMap::new(export.georeference.filter(|_| is_plan(export)))?;
    let labels = layers(export);
    let mut layers: Vec<_> = labels.values().map(|layer| (layer.label, layer.color)).collect();

    let elevation = elevation(export)?;
    let outline = |&id: &TerminalId| -> Result<Vec<Polyline>> {
        let Some((terminal, shape, kind)) = export.drawn(id) else { return Ok(Vec::new()) };
        let map = cad_map.at(export.model.site(terminal.node()), plan_point(shape.frame.origin));
        // Lines hide nothing, so of what lies beyond a cut only the ground is drawn.
        let is_outlined = export.cut.is_none() || (kind == Kind::Sheet && is_plan(export));
        let figure = match &elevation {
            Some(seen) => seen.get(&id).cloned(),
            None => ClippedShape::of(shape, export)?
                .and_then(|clipped| clipped.section().or_else(|| is_outlined.then(|| clipped.outline()))),
        };
        let figure = figure.unwrap_or_default();
        let layer = labels.get_index_of(&terminal.symbol()).unwrap_or_default();
        let rings = map.polygons(&figure.polygons).into_iter().flatten().map(|ring| (ring, true));
        let lines = figure.lines.iter().map(|line| (line.map(|point| map.point(point)).into(), false));
        Ok(rings.chain(lines).map(|(points, is_closed)| Polyline { layer, points, is_closed }).collect())
    };
    drop(psm_geometry::memory::Work::Dxf.reserve(export.terminals.len()));
    let mut polylines = Vec::new();
    for outline in export.terminals.par_iter().map(outline).collect::<Vec<_>>() {
        polylines.extend(outline?);
    }
    for (kind, name, color) in DRAWN {
        let before = polylines.len();
        for drawing in export.model.drawings.iter().filter(|drawing| drawing.kind == kind && is_plan(export)) {
            for line in drawing.lines.iter().filter(|line| line.len() > 1) {
                let map = cad_map.at(drawing.site, line[0]);
                let points = line.iter().map(|&point| map.point(point)).collect();
                polylines.push(Polyline { layer: layers.len(), points, is_closed: false });
            }
        }
        layers.extend((polylines.len() > before).then_some((name, color)));
    }

    let mut taken = FxHashSet::from_iter(["0".to_owned()]);
    let layers: Vec<_> = layers.into_iter().map(|(label, color)| (layer_name(label, &mut taken), color)).collect();
    let bounds = match extent(polylines.iter().flat_map(|polyline| &polyline.points)) {
        _ if polylines.is_empty() => (DVec2::ZERO, DVec2::ONE),
        bounds => bounds,
    };
    let units = cad_map.unit_code().unwrap_or(0);
    let mut file = DxfWriter::start(out, units, cad_map.zone_name(), bounds, &layers, polylines.len())?;
    for polyline in &polylines {
        file.polyline(&layers[polyline.layer].0, &polyline.points, polyline.is_closed)?;
    }
    Ok(file.finish()?)
}

/// CAD programs forbid some signs in a layer's name, limit its length, and take no notice of letter case.
fn layer_name(label: &str, taken: &mut FxHashSet<String>) -> String {
    let is_forbidden = |letter: char| letter.is_control() || r#"<>/\":;?*|,=`"#.contains(letter);
    let wanted = format!("{:.240}", label.replace(is_forbidden, "_"));
    let numbered = (2_u64..).map(|number| format!("{wanted}.{number}"));
    std::iter::once(wanted.clone()).chain(numbered).find(|name| taken.insert(name.to_uppercase())).unwrap_or_default()
}
