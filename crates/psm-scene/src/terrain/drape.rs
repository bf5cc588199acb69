//! Laying a level sheet on the ground.

use glam::{DVec2, DVec3};
use psm_geometry::memory::{self, Need};
use psm_geometry::planar::{Polygon, partition};
use psm_geometry::{Face, Mesh, MeshKind, Shape, Tags, at_height, in_plan};
use rustc_hash::{FxHashMap, FxHashSet};

use super::facet::{Facet, TOUCHING};
use super::scan::Run;
use super::surface::{Surface, bits};
use super::{Gap, Terrain};

/// Two faces in a list that grows, and a point with its entry in a table.
const BYTES_AN_INNER_QUAD: usize = 400;
const BYTES_A_CUT_QUAD: usize = 4000;

impl Terrain<'_> {
    /// The piece of the ground under a level sheet, facing up, with the sheet's axes and tags.
    ///
    /// Its rim has a point wherever it crosses a fold. So it lies on the ground all along, and meets any neighbour.
    pub fn drape(self, sheet: &Shape, segments: u32) -> Result<Shape, Gap> {
        let level = sheet.to_mesh(segments).out_of(&sheet.frame);
        let areas: Vec<_> = level.faces.iter().map(|face| in_plan_facing_up(&level, face)).collect();
        let tags: Vec<_> = level.faces.iter().map(|face| face.tags.without(&sheet.tags)).collect();
        let mut surface = Surface::new(self.grid, in_plan(sheet.frame.origin));
        let scans: Vec<_> = areas.iter().map(|area| surface.scan(area.edges())).collect::<Result<_, _>>()?;
        let quads =
            |are_inside| scans.iter().flatten().filter(move |run| run.is_inside == are_inside).flat_map(Run::quads);
        let _room = [(true, BYTES_AN_INNER_QUAD), (false, BYTES_A_CUT_QUAD)]
            .map(|(are_inside, bytes)| memory::reserve(quads(are_inside).count(), bytes, Need::Ground));

        let (mut builder, mut cut_quads) = (Builder::default(), FxHashSet::default());
        let cut: Vec<_> =
            quads(false).filter(|&quad| cut_quads.insert(quad)).flat_map(|quad| surface.facets(quad)).collect();
        for (runs, tags) in scans.iter().zip(&tags) {
            let whole = runs.iter().flat_map(Run::quads).filter(|quad| !cut_quads.contains(quad));
            for facet in whole.flat_map(|quad| surface.facets(quad)) {
                builder.add(&outline(&facet), &facet, tags)?;
            }
        }
        for (area, facet, piece) in partition(&areas, &cut.iter().map(outline).collect::<Vec<_>>()) {
            builder.add(&piece, &cut[facet], &tags[area])?;
        }

        let mut mesh = Mesh::new(MeshKind::Sheet, builder.points, builder.faces);
        mesh.inherit_edge_tags(&level, sheet.tolerance());
        mesh.points.iter_mut().for_each(|point| *point = sheet.frame.to_local(*point));
        if sheet.frame.is_mirrored() {
            mesh.faces.iter_mut().for_each(Face::reverse);
        }
        Ok(Shape { tags: sheet.tags.clone(), ..Shape::from_mesh(sheet.frame, mesh) })
    }
}

fn in_plan_facing_up(mesh: &Mesh, face: &Face) -> Polygon {
    let mut face = face.clone();
    if mesh.area_vector(&face).y < 0.0 {
        face.reverse();
    }
    let ring = |ring: &[u32]| ring.iter().map(|&point| in_plan(mesh.point(point))).collect();
    Polygon { outer: ring(&face.outer), holes: face.holes.iter().map(|hole| ring(hole)).collect() }
}

fn outline(facet: &Facet) -> Polygon {
    Polygon { outer: facet.corners.into(), holes: Vec::new() }
}

/// Faces in the world, which share the points that they have in common in plan.
#[derive(Default)]
struct Builder {
    points: Vec<DVec3>,
    faces: Vec<Face>,
    numbers: FxHashMap<[u64; 2], u32>,
}

impl Builder {
    fn add(&mut self, piece: &Polygon, ground: &Facet, tags: &Tags) -> Result<(), Gap> {
        if !ground.has_data() {
            let only_touches = 2.0 * piece.area() <= TOUCHING * piece.perimeter();
            return if only_touches { Ok(()) } else { Err(Gap::NoData(piece.centroid())) };
        }
        let height = ground.plane();
        let mut number = |&point: &DVec2| {
            *self.numbers.entry(bits(point)).or_insert_with(|| {
                self.points.push(at_height(point, height(point)));
                self.points.len() as u32 - 1
            })
        };
        let outer = piece.outer.iter().map(&mut number).collect();
        let holes = piece.holes.iter().map(|hole| hole.iter().map(&mut number).collect()).collect();
        self.faces.push(Face { outer, holes, tags: tags.clone() });
        Ok(())
    }
}
