//! The bill of quantities as JSON.

use std::io::{self, Write};

use psm_draw::ExportSpec;
use psm_import::Result;
use psm_model::{Kind, Summary};
use serde_json::{Map, Value, json};

/// What a `.json` output holds.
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

pub(crate) fn write(export: &ExportSpec, out: &mut dyn Write) -> Result<()> {
    let summary = summary_json(&Summary::new(export.model, export.terminals));
    serde_json::to_writer_pretty(&mut *out, &summary).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}
