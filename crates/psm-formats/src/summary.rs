//! The bill of quantities as JSON.

use std::io::{self, Write};

use psm_draw::ExportSpec;
use psm_draw::text::rounded;
use psm_import::Result;
use psm_model::{AttributeValue, Kind, Quantities, Summary};
use serde_json::{Map, Value, json};

use crate::attribute::to_json;
use crate::pieces::{Finish, Joiner, Piecewise};
use crate::sink::Sink;

pub(crate) const PIECES: Piecewise =
    Piecewise { cut: None, start: |_| Ok(Box::new(OfQuantities)), grows: false, is_possible: |_| true };

/// What a `.json` output holds.
pub fn quantities_json(quantities: &Quantities) -> Value {
    let elements = quantities.elements.iter().map(|row| {
        json!({"kind": row.kind.name(), "type": row.type_name, "count": row.count, "volume": row.volume, "area": row.area})
    });
    let schedules = quantities.schedules.iter().map(|schedule| {
        let row = |cells: &Vec<Option<AttributeValue>>| {
            let names = schedule.columns.iter().map(|column| column.name.to_string());
            Value::Object(names.zip(cells.iter().map(|cell| cell.as_ref().map_or(Value::Null, denoised))).collect())
        };
        (schedule.name.to_string(), schedule.rows.iter().map(row).collect())
    });
    let mut json = summary_json(&quantities.pieces);
    if let Value::Object(fields) = &mut json {
        fields.shift_insert(1, "elements".into(), elements.collect());
        fields.insert("schedules".into(), Value::Object(schedules.collect()));
    }
    json
}

fn denoised(value: &AttributeValue) -> Value {
    value.as_number().map_or_else(|| to_json(value), |number| to_json(&AttributeValue::Number(rounded(number))))
}

/// The fields of [`quantities_json`] that are about pieces.
pub fn summary_json(summary: &Summary) -> Value {
    let [solids, voids, sheets] = [Kind::Solid, Kind::Void, Kind::Sheet].map(|kind| summary.totals(kind));
    let corner = |point: glam::DVec3| (point + 0.0).to_array();
    let labels = summary.labels.iter().map(|row| {
        let (volume, area) = (row.totals.volume.value(), row.totals.area.value());
        json!({"label": row.label, "kind": row.kind.name(), "count": row.totals.count, "volume": volume, "area": area})
    });
    let materials = summary
        .materials
        .iter()
        .map(|row| json!({"material": *row.material, "count": row.totals.count, "volume": row.totals.volume.value()}));
    let reports = summary.reports.iter().map(|(name, report)| {
        (name.clone(), json!({"count": report.count, "sum": report.sum.value(), "min": report.min, "max": report.max}))
    });
    json!({
        "format": 1,
        "solids": {"count": solids.count, "volume": solids.volume.value()},
        "voids": {"count": voids.count, "volume": voids.volume.value()},
        "sheets": {"count": sheets.count, "area": sheets.area.value()},
        "bounds": summary.bounds.map(|bounds| json!({"min": corner(bounds.min), "max": corner(bounds.max)})),
        "labels": labels.collect::<Value>(),
        "materials": materials.collect::<Value>(),
        "reports": reports.collect::<Map<_, _>>(),
    })
}

pub(crate) fn write(export: &ExportSpec, name: &str, sink: &mut dyn Sink) -> Result<()> {
    write_quantities(&Quantities::new(export.model, export.terminals, export.segments)?, name, sink)
}

fn write_quantities(quantities: &Quantities, name: &str, sink: &mut dyn Sink) -> Result<()> {
    if name.to_ascii_lowercase().ends_with(".city.json") {
        sink.warn(format!(
            "{name} holds the quantities, as every .json does; for CityJSON, write .cityjson or .city.jsonl"
        ));
    }
    let out = sink.create(name)?;
    serde_json::to_writer_pretty(&mut *out, &quantities_json(quantities)).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

struct OfQuantities;

impl Joiner for OfQuantities {
    fn add(&mut self, _: &[u8], _: &mut dyn Write) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, Finish { name, sink, quantities, .. }: Finish) -> Result<()> {
        write_quantities(quantities.ok_or(io::Error::from(io::ErrorKind::InvalidInput))?, name, sink)
    }
}
