//! A drawing for CAD, at full size, with a layer for each label.

use std::io::Write;

use glam::{DVec2, dvec2};
use psm_geometry::in_plan;
use psm_import::{CadMap, Result};
use psm_model::Color;

use super::annotation::Unit;
use super::layers::{Layers, layers};
use super::outlines;
use super::sheets::{Sheet, Sheets};
use crate::page::dxf::{self, DimensionStyle, Header};
use crate::page::{Group, Layer, Mark};
use crate::spec::{Cut, ExportSpec};

/// A plan is in the site file's coordinates, if there is one.
///
/// It is a drawing if an option for drawings is given, or if a model with elements is cut. Otherwise it is the outline of
/// each shape.
pub fn write_dxf(export: &ExportSpec, out: &mut dyn Write) -> Result<Vec<String>> {
    let is_sheet =
        export.drawing.is_some() || export.scale.is_some() || export.paper.is_some() || export.project.is_some();
    if !(is_sheet || export.cut.is_some() && export.model.has_elements() && !export.parts) {
        let cad_map = CadMap::new(export.georeference.filter(|_| export.cut.is_none_or(Cut::is_level)))?;
        let groups = outlines::groups(export, &cad_map)?;
        dxf::write(&groups, &colors(&layers(export), &groups), &header(&cad_map), out)?;
        return Ok(Vec::new());
    }
    let mut sheets = Sheets::new(export, false)?;
    let Sheet { mut page, view, layout, unit } = sheets.single()?;
    page.groups.retain(|group| is_sheet || group.layer != Layer::TITLE_BLOCK);

    let cad_map = CadMap::new(export.georeference.filter(|_| view.is_from_above()))?;
    let in_world = |on_paper: DVec2| {
        let point = view.frame.to_world(layout.in_view(on_paper).extend(0.0));
        if view.is_from_above() {
            in_plan(point)
        } else {
            dvec2(point.dot(view.frame.axes.x_axis), point.dot(view.frame.axes.y_axis))
        }
    };
    let middle = page.size / 2.0;
    // Sites that are only set side by side each go back to their own place.
    let map_near = |layer: &Layer, near: DVec2| {
        let map = cad_map.at(None, in_world(if *layer == Layer::TITLE_BLOCK { middle } else { near }));
        move |point| map.point(in_world(point))
    };
    let map = map_near(&Layer::TITLE_BLOCK, middle);
    let scale = map(DVec2::ZERO).distance(map(page.size)) / page.size.length();
    let style = |Unit { per_metre, decimals, .. }| DimensionStyle {
        scale,
        factor: per_metre / (scale * layout.millimetres()),
        decimals,
    };
    let header = Header { dimensions: unit.map(style), ..header(&cad_map) };
    let groups = dxf::mapped(page, map_near);
    dxf::write(&groups, &colors(&sheets.subject.layers, &groups), &header, out)?;
    Ok(sheets.warnings)
}

fn header(cad_map: &CadMap) -> Header {
    Header { units: cad_map.unit_code().unwrap_or(0), system: cad_map.zone_name(), dimensions: None }
}

/// Of every label, and of the other layers in use that are all of one coloured pen.
fn colors<'a>(labels: &Layers<'a>, groups: &[Group]) -> Vec<(&'a str, Color)> {
    let added = groups.iter().filter_map(|group| match (&group.layer, &group.marks[..]) {
        (Layer::Added(name), [Mark::Stroke(_, pen)]) => Some((*name, pen.color)),
        _ => None,
    });
    labels.values().map(|layer| (layer.label, layer.color)).chain(added).collect()
}
