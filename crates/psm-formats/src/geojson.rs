//! A GeoJSON feature for each terminal.

use std::io::{self, Write};

use psm_draw::ExportSpec;
use psm_draw::text::PushText;
use psm_import::{FileMap, Result};
use psm_model::{Terminal, TerminalId};
use serde_json::{Map, Value, json};

use crate::attribute;
use crate::footprint::{Footprint, Outline, PROPERTIES};
use crate::names::UniqueNames;
use crate::pieces::{Emit, Joiner, Piecewise, Start, Store};
use crate::stream::in_batches;

pub(crate) const PIECES: Piecewise = Piecewise { cut: Some(cut), start, grows: true, is_possible: |_| true };

/// A part is some features, each after a comma.
fn cut(export: &ExportSpec, _: &Store, emit: &mut Emit) -> Result<()> {
    let features = |batch: &[TerminalId]| {
        let mut bytes = Vec::new();
        for &id in batch {
            bytes.push_text(",\n");
            serde_json::to_writer(&mut bytes, &feature(export, export.model.terminal(id))).map_err(io::Error::from)?;
        }
        Ok(bytes)
    };
    in_batches(export.terminals, 256, features, emit)
}

struct Collection {
    crs: String,
    is_empty: bool,
}

fn start(Start { export, .. }: Start) -> Result<Box<dyn Joiner>> {
    let crs = FileMap::of_file(export.georeference).crs_member().map(|crs| format!(r#""crs":{crs},"#));
    Ok(Box::new(Collection { crs: crs.unwrap_or_default(), is_empty: true }))
}

impl Joiner for Collection {
    fn begin(&mut self, out: &mut dyn Write) -> Result<()> {
        Ok(write!(out, r#"{{"type":"FeatureCollection",{}"features":["#, self.crs)?)
    }

    fn add(&mut self, part: &[u8], out: &mut dyn Write) -> Result<()> {
        let without_comma = part.strip_prefix(b",").filter(|_| std::mem::take(&mut self.is_empty));
        Ok(out.write_all(without_comma.unwrap_or(part))?)
    }

    fn end(&mut self, out: &mut dyn Write) -> Result<()> {
        Ok(writeln!(out, "\n]}}")?)
    }
}

fn feature(export: &ExportSpec, terminal: Terminal) -> Value {
    let Footprint { texts, numbers, outline } = Footprint::of(export, terminal);
    let own = PROPERTIES.into_iter().zip(texts.map(Value::from).into_iter().chain(numbers.map(Value::from)));
    let attributes = terminal.exported_attributes().into_iter().map(|(name, value)| (name, attribute::to_json(value)));
    let mut names = UniqueNames::default();
    let properties: Map<_, _> = own.chain(attributes).map(|(name, value)| (names.claim(name), value)).collect();
    json!({"type": "Feature", "properties": properties, "geometry": geometry(outline)})
}

fn geometry(outline: Outline) -> Value {
    let (kind, mut parts): (_, Vec<_>) = match outline {
        Outline::Polygons(polygons) => ("Polygon", polygons.iter().map(|rings| json!(rings)).collect()),
        Outline::Lines(lines) => ("LineString", lines.iter().map(|line| json!(line)).collect()),
        Outline::Points(points) => ("Point", points.iter().map(|point| json!(point)).collect()),
    };
    match parts.len() {
        0 => Value::Null,
        1 => json!({"type": kind, "coordinates": parts.pop()}),
        _ => json!({"type": format!("Multi{kind}"), "coordinates": parts}),
    }
}
