//! Each writer, on models built by hand, through the public API.

mod colorings;
mod compat;
mod ifc;
mod maps;
mod meshes;
#[path = "../../../psm-draw/tests/draw/parts.rs"]
mod parts;
mod readers;
mod tables;
mod web;

use std::io::{self, Write};

use psm_draw::ExportSpec;
use psm_formats::{Sink, SiteOptions, Sites, Writer, read_sites};
use psm_model::{AttributeValue, MemoryFiles, Model};
use serde_json::Value;

const SEGMENTS: u32 = 16;

#[derive(Default, PartialEq)]
struct Written {
    /// The output comes first.
    files: Vec<(String, Vec<u8>)>,
    warnings: Vec<String>,
}

impl Sink for Written {
    fn create(&mut self, name: &str) -> io::Result<&mut dyn Write> {
        self.files.push((name.into(), Vec::new()));
        Ok(&mut self.files.last_mut().unwrap().1)
    }

    fn warn(&mut self, message: String) {
        self.warnings.push(message);
    }
}

impl Written {
    fn of(spec: &ExportSpec, extension: &str) -> Written {
        let mut written = Written::default();
        Writer::of(extension).unwrap().write(spec, &format!("a.{extension}"), &mut written).unwrap();
        written
    }

    fn bytes(&self) -> &[u8] {
        &self.files[0].1
    }

    fn text(&self) -> &str {
        str::from_utf8(self.bytes()).unwrap()
    }

    fn json(&self) -> Value {
        serde_json::from_slice(self.bytes()).unwrap()
    }
}

fn write(model: &Model, extension: &str) -> Written {
    write_with(model, extension, |_| ())
}

fn write_with(model: &Model, extension: &str, adjust: impl FnOnce(&mut ExportSpec)) -> Written {
    let terminals = model.terminal_ids();
    let mut spec = ExportSpec::new(model, &terminals);
    spec.segments = SEGMENTS;
    adjust(&mut spec);
    Written::of(&spec, extension)
}

/// As `set` does, on the terminal at this position.
fn set(model: &mut Model, at: usize, name: &str, value: AttributeValue) {
    let (id, name) = (model.terminal_ids()[at], model.names.intern(name));
    let style = model.styles.with_attribute(model.terminal(id).style(), name, value, true);
    model.restyle(id, style);
}

/// 40 m by 20, about the middle of a UTM zone.
fn plot() -> Sites {
    let plot = r#"{"type": "Polygon", "crs": {"properties": {"name": "EPSG:32632"}},
        "coordinates": [[[499980, 4999990], [500020, 4999990], [500020, 5000010], [499980, 5000010]]]}"#;
    let options = SiteOptions { feature: None, units: None, segments: SEGMENTS, georeference: None };
    read_sites(&MemoryFiles::default().with("plot.geojson", plot), "plot.geojson".as_ref(), options).unwrap()
}
