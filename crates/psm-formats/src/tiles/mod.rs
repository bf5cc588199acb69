//! 3D Tiles 1.1: a folder of glTF files on the globe, with masses for the distance and all the detail for near by.
//!
//! Each building is cut on its own, about its own middle, into its [`mass`] and its [`detail`]. When all are there,
//! [`tree`] sorts them into tiles, and each tile's `content` is put together from the spool.

mod batches;
mod content;
mod detail;
mod globe;
mod mass;
mod metadata;
mod tileset;
mod tree;

use std::io::{self, Write};

use glam::DAffine3;
use indexmap::IndexSet;
use parking_lot::Mutex;
use psm_draw::ExportSpec;
use psm_draw::palette::Palette;
use psm_geometry::Bounds;
use psm_import::{Error, Globe, MapSystem, Result};
use serde::{Deserialize, Serialize};

use crate::buildings::{Attributes, Building, Ids, besides_id, buildings};
use crate::columns::Columns;
use crate::pieces::{Emit, Finish, Joiner, Piecewise, Spool, Start, Store, Stretch, decode, encode};
use crate::stream::in_batches;
use content::{Content, Member};
use globe::Region;
use metadata::{Label, Schema};
use tree::{Shows, Tile};

pub(crate) const PIECES: Piecewise =
    Piecewise { cut: Some(cut), start, grows: false, is_possible: |export| export.color_by.is_none() };

const TILESET: &str = "tileset.json";

/// One building.
#[derive(Serialize, Deserialize)]
struct Part<'a> {
    id: &'a str,
    attributes: Attributes,
    place: Place,
    pictures: Vec<String>,
    #[serde(with = "serde_bytes")]
    mass: &'a [u8],
    #[serde(with = "serde_bytes")]
    detail: &'a [u8],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Place {
    /// From the building's own coordinates to those about the Earth's centre.
    frame: DAffine3,
    region: Region,
    /// Its diagonal, in metres.
    size: f64,
}

/// What stays in memory of a building.
struct Entry {
    place: Place,
    label: Stretch,
    mass: Stretch,
    detail: Stretch,
}

fn no_coordinate_system(export: &ExportSpec) -> Error {
    let cause = match export.georeference.map(MapSystem::of) {
        Some(Some(system)) => format!("the sites are outside the map of {}; name their own system", system.name),
        Some(None) => "the site file has no known coordinate system; name one with --crs, as in --crs EPSG:3879".into(),
        None => "this model is on no map; give it a --site file with a coordinate system".into(),
    };
    Error::Content(format!("3D Tiles lie on the globe, but {cause}"))
}

fn cut(export: &ExportSpec, store: &Store, emit: &mut Emit) -> Result<()> {
    let globe = store.globe.get_or_init(|| Globe::new(export.georeference?, &mut Vec::new()));
    let (globe, palette) = (globe.as_ref().ok_or_else(|| no_coordinate_system(export))?, Palette::of(export)?);
    let part = |one: &[Building]| part(export, &one[0], globe, &palette, store);
    in_batches(&buildings(export, |_| true), 1, part, |part| part.map_or(Ok(()), &mut *emit))
}

/// Missing if nothing of it is drawn.
fn part(
    whole: &ExportSpec,
    building: &Building,
    globe: &Globe,
    palette: &Palette,
    store: &Store,
) -> Result<Option<Vec<u8>>> {
    let mut export = *whole;
    export.terminals = &building.terminals;
    let shapes = building.terminals.iter().filter_map(|&id| export.drawn(id));
    let bounds = shapes.map(|(_, shape, _)| shape.world_bounds()).fold(Bounds::EMPTY, Bounds::join);
    if bounds.is_empty() {
        return Ok(None);
    }
    let origin = bounds.centre().with_y(0.0);
    let place = globe::frame(globe, building.site, origin).zip(Region::of(globe, building.site, bounds));
    let (frame, region) =
        place.ok_or_else(|| Error::Content(format!("the building \"{}\" lies off the map", building.id)))?;
    let (detail, pictures) = detail::of(&export, origin, palette.clone(), store)?;
    let mass = encode(&mass::of(&export, origin, palette.clone(), store)?)?;
    let mut attributes = building.attributes.clone();
    attributes.retain(|(name, value)| besides_id(&building.id, (name, value)));
    let place = Place { frame, region, size: bounds.size().length() };
    encode(&Part { id: &building.id, attributes, place, pictures, mass: &mass, detail: &detail }).map(Some)
}

struct Folder {
    spool: Spool,
    entries: Vec<Entry>,
    ids: Ids,
    columns: Columns,
    /// Their keys in the store, in the order of first use.
    pictures: IndexSet<String>,
    has_instances: bool,
}

fn start(Start { export, name, sink }: Start) -> Result<Box<dyn Joiner>> {
    let mut warnings = Vec::new();
    export.georeference.and_then(|plan| Globe::new(plan, &mut warnings)).ok_or_else(|| no_coordinate_system(export))?;
    warnings.into_iter().for_each(|warning| sink.warn(format!("{name}: {warning}")));
    sink.create_folder(name, is_own_file)?;
    let (entries, ids, columns, pictures) = Default::default();
    let has_instances = export.instancing != Some(false);
    Ok(Box::new(Folder { spool: Spool::new(sink)?, entries, ids, columns, pictures, has_instances }))
}

/// All but the tileset are named by a number.
fn is_own_file(name: &str) -> bool {
    let numbered = name.strip_prefix("texture").unwrap_or(name).split_once('.');
    let is_own = |(number, ending): (&str, &str)| {
        number.parse::<u64>().is_ok() && ["glb", "json", "png", "jpg"].contains(&ending)
    };
    name == TILESET || numbered.is_some_and(is_own)
}

impl Joiner for Folder {
    fn add(&mut self, part: &[u8], _: &mut dyn Write) -> Result<()> {
        let Part { id, attributes, mut place, pictures, mass, detail } = decode(part)?;
        attributes.iter().for_each(|(name, value)| self.columns.note(name, value, 1));
        self.pictures.extend(pictures);
        place.region = self.entries.first().map_or(place.region, |first| place.region.next_to(first.place.region));
        let label = self.spool.push(&encode(&Label { id: self.ids.claim(id), attributes })?)?;
        self.entries.push(Entry { place, label, mass: self.spool.push(mass)?, detail: self.spool.push(detail)? });
        Ok(())
    }

    fn finish(&mut self, Finish { name, sink, store, .. }: Finish) -> Result<()> {
        if self.entries.is_empty() {
            return Err(Error::Content("the model has nothing to show; if it is all voids, add --voids".into()));
        }
        self.ids.warn(name, sink);
        let mut write = |file: &str, bytes: &[u8]| sink.create(&format!("{name}/{file}"))?.write_all(bytes);
        let mut pictures = indexmap::IndexMap::new();
        for (number, key) in (1..).zip(&self.pictures) {
            let (bytes, extension) = store.picture(key)?;
            write(pictures.entry(key.as_str()).or_insert(format!("texture{number}.{extension}")), &bytes)?;
        }

        let root = Tile::of(&self.entries);
        let (schema, frame) = (Schema::new(&self.columns, self.entries.len()), root.region.frame());
        let content = Content { root: frame, schema: &schema, pictures: &pictures, has_instances: self.has_instances };
        let (spool, entries) = (Mutex::new(&mut self.spool), &self.entries);
        let file_of = |tile: &Tile| {
            let member = |&at: &usize| {
                let (Entry { place, label, mass, detail }, mut spool) = (&entries[at], spool.lock());
                let geometry = spool.read(*if tile.shows == Shows::Detail { detail } else { mass })?;
                Ok(Member { frame: place.frame, label: decode(&spool.read(*label)?)?, geometry })
            };
            let members = tile.buildings.iter().map(member).collect::<Result<Vec<_>>>()?;
            content.glb(tile, &members).map(|bytes| (tile.file(), bytes))
        };
        in_batches(&root.all(), 1, |one| file_of(one[0]), |(file, bytes)| Ok(write(&file, &bytes)?))?;
        for (file, tileset) in tileset::files(&root, frame) {
            write(&file, &serde_json::to_vec(&tileset).map_err(io::Error::from)?)?;
        }
        Ok(())
    }
}
