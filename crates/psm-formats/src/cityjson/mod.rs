//! CityJSON 2.0, as one object or as a sequence with a line for each building.

mod exposure;
mod geometry;
mod grid;

use std::io::{self, Write};

use psm_draw::ExportSpec;
use psm_import::Result;
use psm_model::Kind;
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};

use crate::attribute::to_json;
use crate::buildings::{Building, Ids, buildings};
use crate::digits::push_shifted;
use crate::pieces::{Emit, Finish, Joiner, Piecewise, Spool, Start, Store, decode, encode};
use crate::stream::in_batches;
use geometry::Geometries;
use grid::Grid;

pub(crate) const WHOLE: Piecewise =
    Piecewise { cut: Some(cut), start: |start| City::start(start, true), grows: true, is_possible: |_| true };
pub(crate) const SEQUENCE: Piecewise = Piecewise { start: |start| City::start(start, false), ..WHOLE };

/// One city object, whose boundaries count its own vertices from 0.
#[derive(Serialize, Deserialize)]
struct Part<'a> {
    id: &'a str,
    /// Its members up to the opening of its geometries.
    head: &'a str,
    /// For each, the members before its boundaries, and those.
    #[serde(borrow)]
    geometries: Vec<[&'a serde_bytes::Bytes; 2]>,
    /// Each after a comma.
    #[serde(with = "serde_bytes")]
    vertices: &'a [u8],
    vertex_count: usize,
    /// How many of its shapes are too thin for the grid.
    lost: usize,
}

fn cut(export: &ExportSpec, _: &Store, emit: &mut Emit) -> Result<()> {
    let grid = Grid::new(export.georeference)?;
    let built = buildings(export, |one| !one.is_context() && (one.kind() == Kind::Sheet || !one.is_void()));
    in_batches(&built, 1, |one| part(export, &grid, &one[0]), emit)
}

fn part(export: &ExportSpec, grid: &Grid, building: &Building) -> Result<Vec<u8>> {
    let Geometries { written, vertices, vertex_count, lost } = Geometries::of(export, grid, building)?;
    let attributes: Map<_, _> =
        building.attributes.iter().map(|(name, value)| (name.clone(), to_json(value))).collect();
    let class = if building.is_grounds { "GenericCityObject" } else { "Building" };
    let head = format!(r#"{{"type":"{class}","attributes":{},"geometry":["#, json!(attributes));
    let geometries = written.iter().map(|texts| texts.each_ref().map(|text| serde_bytes::Bytes::new(text))).collect();
    encode(&Part { id: &building.id, head: &head, geometries, vertices: &vertices, vertex_count, lost })
}

struct City {
    /// The members that both forms start with.
    head: String,
    /// Those of the whole form, which come after all its objects.
    vertices: Option<Spool>,
    vertex_count: usize,
    object_count: usize,
    ids: Ids,
    lost: usize,
}

impl City {
    fn start(Start { export, name, sink }: Start, is_whole: bool) -> Result<Box<dyn Joiner>> {
        let grid = Grid::new(export.georeference)?;
        let mut head = format!(r#"{{"type":"CityJSON","version":"2.0","transform":{}"#, grid.transform());
        match grid.code {
            Some(code) => {
                let system = json!({"referenceSystem": format!("https://www.opengis.net/def/crs/EPSG/0/{code}")});
                head += &format!(r#","metadata":{system}"#);
            }
            None if export.georeference.is_some() => sink.warn(format!(
                "{name} names no coordinate system, since its sites are on no one map grid with an EPSG code; \
                 give --crs, or save them on such a grid"
            )),
            None => {}
        }
        let vertices = is_whole.then(|| Spool::new(sink)).transpose()?;
        Ok(Box::new(City { head, vertices, vertex_count: 0, object_count: 0, ids: Ids::default(), lost: 0 }))
    }
}

impl Joiner for City {
    fn begin(&mut self, out: &mut dyn Write) -> Result<()> {
        let end = if self.vertices.is_some() { "" } else { "},\"vertices\":[]}\n" };
        Ok(write!(out, r#"{},"CityObjects":{{{end}"#, self.head)?)
    }

    fn add(&mut self, part: &[u8], out: &mut dyn Write) -> Result<()> {
        let part: Part = decode(part)?;
        let (id, without_comma) = (json!(self.ids.claim(part.id)), part.vertices.get(1..).unwrap_or_default());
        self.lost += part.lost;
        let Some(spool) = &mut self.vertices else {
            write!(out, r#"{{"type":"CityJSONFeature","id":{id},"CityObjects":{{{id}:"#)?;
            part.write_object(0, out)?;
            return Ok([br#"},"vertices":["#, without_comma, b"]}\n"]
                .iter()
                .try_for_each(|text| out.write_all(text))?);
        };
        write!(out, "{}\n{id}:", if self.object_count == 0 { "" } else { "," })?;
        part.write_object(self.vertex_count, out)?;
        spool.push(if self.vertex_count == 0 { without_comma } else { part.vertices })?;
        (self.object_count, self.vertex_count) = (self.object_count + 1, self.vertex_count + part.vertex_count);
        Ok(())
    }

    fn end(&mut self, out: &mut dyn Write) -> Result<()> {
        if let Some(spool) = &mut self.vertices {
            out.write_all(b"\n},\"vertices\":[")?;
            spool.copy_to(out)?;
            out.write_all(b"]}\n")?;
        }
        Ok(())
    }

    fn finish(&mut self, Finish { name, sink, .. }: Finish) -> Result<()> {
        self.ids.warn(name, sink);
        if self.lost > 0 {
            sink.warn(format!("{name} leaves out what is thinner than 0.1 mm: {} of the shapes", self.lost));
        }
        Ok(())
    }
}

impl Part<'_> {
    fn write_object(&self, vertices_before: usize, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.head.as_bytes())?;
        for (at, [members, boundaries]) in self.geometries.iter().enumerate() {
            out.write_all(if at == 0 { b"{" } else { b",{" })?;
            out.write_all(members)?;
            if vertices_before == 0 {
                out.write_all(boundaries)?;
            } else {
                let mut shifted = Vec::with_capacity(2 * boundaries.len());
                push_shifted(&mut shifted, boundaries, |_| vertices_before);
                out.write_all(&shifted)?;
            }
            out.write_all(b"}")?;
        }
        out.write_all(b"]}")
    }
}
