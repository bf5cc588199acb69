//! A GeoJSON feature for each terminal.

use std::io::{self, Write};

use glam::DVec2;
use psm_draw::ExportSpec;
use psm_draw::drawing::plan_lines;
use psm_draw::text::PushText;
use psm_geometry::Shape;
use psm_geometry::in_plan;
use psm_import::{FileMap, Result};
use psm_model::Terminal;
use serde_json::{Map, Value, json};

use crate::attribute;
use crate::names::UniqueNames;
use crate::stream::write_batches;

pub(crate) fn write(export: &ExportSpec, out: &mut dyn Write) -> Result<()> {
    let crs = FileMap::of_file(export.georeference).crs_member().map(|crs| format!(r#""crs":{crs},"#));
    write!(out, r#"{{"type":"FeatureCollection",{}"features":["#, crs.unwrap_or_default())?;
    write_batches(out, export.terminals, 256, |batch| {
        let mut bytes = Vec::new();
        for &id in batch {
            bytes.push_text(if id == export.terminals[0] { "\n" } else { ",\n" });
            serde_json::to_writer(&mut bytes, &feature(export, export.model.terminal(id))).map_err(io::Error::from)?;
        }
        Ok(bytes)
    })?;
    Ok(writeln!(out, "\n]}}")?)
}

fn feature(export: &ExportSpec, terminal: Terminal) -> Value {
    let shape = terminal.shape();
    let bounds = shape.world_bounds();
    let length = |metres: f64| (metres * 1e9).round() / 1e9 + 0.0;
    let own = [
        ("label", json!(terminal.label())),
        ("kind", json!(terminal.kind_name())),
        ("path", json!(terminal.path())),
        ("base", json!(length(bounds.min.y))),
        ("height", json!(length(bounds.size().y))),
        ("volume", json!(shape.volume())),
    ];
    let attributes = terminal.exported_attributes().into_iter().map(|(name, value)| (name, attribute::to_json(value)));
    let mut names = UniqueNames::default();
    let properties: Map<_, _> =
        own.into_iter().chain(attributes).map(|(name, value)| (names.claim(name), value)).collect();
    let map = FileMap::new(export.georeference, export.model.site(terminal.node()), in_plan(shape.frame.origin));
    json!({"type": "Feature", "properties": properties, "geometry": geometry(&shape, export.segments, map)})
}

/// What covers no ground, such as an upright sheet, is lines or points.
fn geometry(shape: &Shape, segments: u32, map: FileMap) -> Value {
    let closed = |ring: &Vec<DVec2>| ring.iter().chain(&ring[..1]).map(|point| json!(point.to_array())).collect();
    let polygons = map.polygons(&shape.plan_polygons(segments));
    let position = |point: DVec2| json!(map.point(point).to_array());
    let (kind, mut parts): (_, Vec<Value>) = if polygons.is_empty() {
        let mesh = shape.to_mesh(segments).out_of(&shape.frame);
        match &plan_lines(&mesh)[..] {
            [] => ("Point", mesh.points.iter().map(|&point| position(in_plan(point))).collect()),
            lines => ("LineString", lines.iter().map(|line| json!(line.map(position))).collect()),
        }
    } else {
        ("Polygon", polygons.iter().map(|rings| rings.iter().map(closed).collect::<Vec<Value>>().into()).collect())
    };
    match parts.len() {
        0 => Value::Null,
        1 => json!({"type": kind, "coordinates": parts.pop()}),
        _ => json!({"type": format!("Multi{kind}"), "coordinates": parts}),
    }
}
