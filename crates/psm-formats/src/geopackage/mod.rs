//! GeoPackage 1.3: the features of GeoJSON in an SQLite database, with a layer for each kind of terminal.

mod database;
mod geometry;

use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};
use psm_draw::ExportSpec;
use psm_import::{Error, MapSystem, Result};
use psm_model::{Kind, StyleId, TerminalId};
use rusqlite::{Connection, MAIN_DB};
use serde::{Deserialize, Serialize};

use crate::buildings::Attributes;
use crate::columns::Columns;
use crate::footprint::Footprint;
use crate::pieces::{Emit, Finish, Joiner, Piecewise, Spool, Start, Store, Stretch, decode, encode};
use crate::stream::in_batches;
use database::Database;
use geometry::Geometry;

pub(crate) const PIECES: Piecewise = Piecewise { cut: Some(cut), start, grows: false, is_possible: |_| true };

/// SQLite allows 2,000 columns.
const MOST_ATTRIBUTES: usize = 1990;

#[derive(Serialize, Deserialize)]
struct Part {
    /// Neighbours mostly have the same.
    attributes: Vec<Attributes>,
    features: Vec<Feature>,
}

#[derive(Serialize, Deserialize)]
struct Feature {
    /// The second is its kind.
    texts: [String; 3],
    numbers: [f64; 3],
    /// A position among those of its part.
    attributes: usize,
    geometry: Option<Geometry>,
}

/// What must be known of all the features of a kind before the first is written.
#[derive(Default)]
struct Layer {
    columns: Columns,
    /// The WKB types among its geometries.
    types: IndexSet<u32>,
}

fn cut(export: &ExportSpec, _: &Store, emit: &mut Emit) -> Result<()> {
    let (model, factor) =
        (export.model, export.georeference.and_then(MapSystem::of).map_or(1.0, |system| system.factor));
    let part = |batch: &[TerminalId]| {
        let mut styles = IndexSet::<StyleId>::default();
        let feature = |&id: &TerminalId| {
            let Footprint { texts, numbers, outline } = Footprint::of(export, model.terminal(id));
            let attributes = styles.insert_full(model.terminal(id).style()).0;
            Feature { texts, numbers, attributes, geometry: Geometry::of(&outline, factor) }
        };
        let features = batch.iter().map(feature).collect();
        let attributes = |style| {
            let all = model.styles.exported_attributes(style).into_iter();
            all.map(|(name, value)| (model.names.text(name).into(), value.clone())).collect()
        };
        encode(&Part { attributes: styles.into_iter().map(attributes).collect(), features })
    };
    in_batches(export.terminals, 256, part, emit)
}

struct Package {
    system: Option<MapSystem>,
    spool: Spool,
    parts: Vec<Stretch>,
    layers: IndexMap<String, Layer>,
}

fn start(Start { export, sink, .. }: Start) -> Result<Box<dyn Joiner>> {
    let (system, spool) = (export.georeference.and_then(MapSystem::of), Spool::new(sink)?);
    Ok(Box::new(Package { system, spool, parts: Vec::new(), layers: IndexMap::new() }))
}

impl Joiner for Package {
    fn add(&mut self, bytes: &[u8], _: &mut dyn Write) -> Result<()> {
        let Part { attributes, features } = decode(bytes)?;
        for alike in features.chunk_by(|a, b| (a.attributes, &a.texts[1]) == (b.attributes, &b.texts[1])) {
            let layer = self.layers.entry(alike[0].texts[1].clone()).or_default();
            layer.types.extend(alike.iter().filter_map(|one| Some(one.geometry.as_ref()?.wkb_type)));
            for (name, value) in attributes.get(alike[0].attributes).into_iter().flatten() {
                layer.columns.note(name, value, alike.len());
            }
            if layer.columns.0.len() > MOST_ATTRIBUTES {
                let most = MOST_ATTRIBUTES;
                return Err(Error::Content(format!(
                    "a layer holds at most {most} different attributes; write .geojson"
                )));
            }
        }
        self.parts.push(self.spool.push(bytes)?);
        Ok(())
    }

    fn finish(&mut self, Finish { name, sink, .. }: Finish) -> Result<()> {
        // GDAL does not open a package without a layer.
        if self.layers.is_empty() {
            self.layers.insert(Kind::Solid.name().into(), Layer::default());
        }
        let path = sink.create_at_path(name)?;
        let mut connection = path.as_ref().map_or_else(Connection::open_in_memory, Connection::open).map_err(failed)?;
        let mut database = Database::create(&connection, self.system.as_ref(), &self.layers).map_err(failed)?;
        for &stretch in &self.parts {
            database.insert(&decode(&self.spool.read(stretch)?)?).map_err(failed)?;
        }
        database.finish().map_err(failed)?;
        if path.is_none() {
            sink.create(name)?.write_all(&connection.serialize(MAIN_DB).map_err(failed)?)?;
        }
        connection.close().map_err(|(_, error)| failed(error))
    }
}

fn failed(error: rusqlite::Error) -> Error {
    io::Error::other(error).into()
}
