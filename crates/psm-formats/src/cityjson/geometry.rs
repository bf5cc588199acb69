//! The solids and sheets of one building, as the nested lists of CityJSON.

use std::io::Write;

use indexmap::IndexSet;
use psm_draw::ExportSpec;
use psm_draw::text::PushText;
use psm_geometry::memory::{self, Need};
use psm_geometry::{Bounds, Face, Form, Mesh, MeshKind, Shape};
use psm_import::Result;
use serde_json::json;
use smallvec::SmallVec;

use super::exposure::{Exposure, Semantic};
use super::grid::{Grid, Vertices};
use crate::buildings::Building;

const BYTES_PER_FACE: usize = 200;

pub(super) struct Geometries {
    /// One for all solids and one for all sheets, if there are any: the members before its boundaries, and those.
    pub written: Vec<[Vec<u8>; 2]>,
    /// Each after a comma.
    pub vertices: Vec<u8>,
    pub vertex_count: usize,
    /// How many shapes are too thin for the grid.
    pub lost: usize,
}

impl Geometries {
    pub fn of(export: &ExportSpec, grid: &Grid, building: &Building) -> Result<Geometries> {
        let shapes = || building.terminals.iter().map(|&id| export.model.terminal(id).shape());
        let bounds = shapes().map(|shape| shape.world_bounds()).fold(Bounds::EMPTY, Bounds::join);
        let exposure = (!building.is_grounds).then(|| Exposure::of(shapes(), bounds, export.segments));
        let mut writer = FaceWriter { vertices: grid.vertices(building.site, bounds.centre()), exposure };
        let (mut solids, mut sheets, mut lost) = (Lists::default(), Lists::default(), 0);
        for shape in shapes() {
            let is_kept = match shape.kind() {
                MeshKind::Solid => writer.add_solid(&shape, export.segments, &mut solids)?,
                MeshKind::Sheet => writer.add_sheet(&shape, export.segments, &mut sheets)?,
                _ => false,
            };
            lost += usize::from(!is_kept);
        }
        let solids =
            if solids.count == 1 { solids.geometry("Solid", false) } else { solids.geometry("CompositeSolid", true) };
        let mut vertices = Vec::new();
        for [x, y, z] in &writer.vertices.numbers {
            write!(vertices, ",[{x},{y},{z}]")?;
        }
        let written = solids.into_iter().chain(sheets.geometry("MultiSurface", true)).collect();
        Ok(Geometries { written, vertices, vertex_count: writer.vertices.numbers.len(), lost })
    }
}

/// The members of a geometry's boundaries, and those of its semantic values, which are nested alike.
#[derive(Default)]
struct Lists {
    boundaries: Vec<u8>,
    values: Vec<u8>,
    surfaces: IndexSet<Semantic>,
    count: usize,
}

impl Lists {
    fn open(&mut self) {
        [&mut self.boundaries, &mut self.values].into_iter().for_each(open);
    }

    fn close(&mut self) {
        [&mut self.boundaries, &mut self.values].into_iter().for_each(|text| text.push(b']'));
    }

    /// Missing if it is empty. Unless it `is_list`, its one member is all of it.
    fn geometry(self, class: &str, is_list: bool) -> Option<[Vec<u8>; 2]> {
        let whole = |members: Vec<u8>| if is_list { [b"[", &members[..], b"]"].concat() } else { members };
        let mut members = format!(r#""type":"{class}","lod":"2","#).into_bytes();
        if !self.surfaces.is_empty() {
            let surfaces = Vec::from_iter(self.surfaces.iter().map(|surface| json!({"type": surface.name()})));
            members.push_text(&format!(r#""semantics":{{"surfaces":{},"values":"#, json!(surfaces)));
            members.extend(whole(self.values));
            members.push_text("},");
        }
        members.push_text(r#""boundaries":"#);
        (self.count > 0).then(|| [members, whole(self.boundaries)])
    }
}

fn separate(text: &mut Vec<u8>) {
    if text.last().is_some_and(|&last| last != b'[') {
        text.push(b',');
    }
}

fn open(text: &mut Vec<u8>) {
    separate(text);
    text.push(b'[');
}

type Ring = SmallVec<[[i64; 3]; 4]>;

/// A face on the grid.
struct Polygon {
    rings: SmallVec<[Ring; 1]>,
    semantic: Option<Semantic>,
}

struct FaceWriter<'a> {
    vertices: Vertices<'a>,
    exposure: Option<Exposure>,
}

impl FaceWriter<'_> {
    /// False if nothing is left of it.
    fn add_solid(&mut self, shape: &Shape, segments: u32, lists: &mut Lists) -> Result<bool> {
        let (is_box, before) = (matches!(shape.form, Form::Box { .. }), lists.count);
        let mesh = shape.to_mesh(segments).out_of(&shape.frame);
        for shells in if is_box { vec![vec![mesh]] } else { connected_solids(mesh) } {
            let mut shells = shells.iter().map(|shell| self.polygons(shell, is_box)).collect::<Result<Vec<_>>>()?;
            // No closed surface has fewer faces.
            if shells[0].len() >= 4 {
                shells.retain(|faces| faces.len() >= 4);
                lists.open();
                for faces in shells {
                    lists.open();
                    faces.iter().for_each(|face| self.push(face, lists));
                    lists.close();
                }
                lists.close();
                lists.count += 1;
            }
        }
        Ok(lists.count > before)
    }

    fn add_sheet(&mut self, shape: &Shape, segments: u32, lists: &mut Lists) -> Result<bool> {
        let faces = self.polygons(&shape.to_mesh(segments).out_of(&shape.frame), false)?;
        faces.iter().for_each(|face| self.push(face, lists));
        lists.count += faces.len();
        Ok(!faces.is_empty())
    }

    /// Without the faces and holes that shrink to a line on the grid.
    fn polygons(&mut self, mesh: &Mesh, is_box: bool) -> Result<Vec<Polygon>> {
        memory::claim(BYTES_PER_FACE * mesh.faces.len(), Need::Output);
        let steps =
            mesh.points.iter().map(|&point| self.vertices.steps(point)).collect::<Result<SmallVec<[_; 8]>>>()?;
        let ring = |points: &[u32]| {
            let mut ring: Ring = points.iter().map(|&at| steps[at as usize]).collect();
            ring.dedup();
            ring.truncate(ring.len() - usize::from(ring.first() == ring.last()));
            if self.vertices.is_mirrored {
                ring.reverse();
            }
            (ring.len() >= 3).then_some(ring)
        };
        let polygon = |face: &Face| {
            let rings =
                [ring(&face.outer)?].into_iter().chain(face.holes.iter().filter_map(|hole| ring(hole))).collect();
            Some(Polygon { rings, semantic: self.exposure.as_ref().and_then(|all| all.semantic(mesh, face, is_box)) })
        };
        Ok(mesh.faces.iter().filter_map(polygon).collect())
    }

    fn push(&mut self, Polygon { rings, semantic }: &Polygon, Lists { boundaries, values, surfaces, .. }: &mut Lists) {
        open(boundaries);
        for ring in rings {
            open(boundaries);
            for &vertex in ring {
                separate(boundaries);
                boundaries.push_integer(self.vertices.numbers.insert_full(vertex).0);
            }
            boundaries.push(b']');
        }
        boundaries.push(b']');
        separate(values);
        match semantic {
            Some(semantic) => values.push_integer(surfaces.insert_full(*semantic).0),
            None => values.push_text("null"),
        }
    }
}

/// Each as its outer shell, and then its cavities.
fn connected_solids(mesh: Mesh) -> Vec<Vec<Mesh>> {
    let Some(shells) = mesh.shells() else { return vec![vec![mesh]] };
    let (outers, cavities): (Vec<_>, Vec<_>) = shells.into_iter().partition(|shell| shell.volume() > 0.0);
    let boxes: Vec<_> = outers.iter().map(Mesh::bounds).collect();
    let mut solids: Vec<_> = outers.into_iter().map(|outer| vec![outer]).collect();
    for cavity in cavities {
        let hollow = cavity.bounds();
        let around = boxes.iter().enumerate().filter(|(_, outer)| outer.join(hollow) == **outer);
        let tightest = around.min_by(|(_, a), (_, b)| a.size().length().total_cmp(&b.size().length()));
        if let Some((at, _)) = tightest {
            solids[at].push(cavity);
        }
    }
    solids
}
