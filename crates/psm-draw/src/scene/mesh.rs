//! A mesh with a normal at every vertex.

use glam::{DVec3, Vec2, Vec3};
use psm_geometry::{Form, Frame, Shape};
use psm_import::Result;
use psm_model::Texture;
use rustc_hash::FxHashMap;

use crate::mesh::normals::corner_normals;
use crate::mesh::surface::Surface;
use crate::texture::{Projection, repetition};

/// What the indices of a mesh join.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// Anticlockwise from outside.
    #[default]
    Triangles,
    /// Pairs of ends.
    Lines,
    /// Each for itself.
    Points,
}

/// Vertices are doubled along creases, and shared where the surface is smooth.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SharedMesh {
    /// How to read the indices.
    pub topology: Topology,
    /// Before an instance's scale, turn and move.
    pub positions: Vec<Vec3>,
    /// Empty for lines and points.
    pub normals: Vec<Vec3>,
    /// Repetitions of the picture, to the right and downward; empty if there is none.
    pub coordinates: Vec<Vec2>,
    /// Of vertices.
    pub indices: Vec<u32>,
    /// Whether it is the unit cube about the origin.
    pub is_cube: bool,
}

impl SharedMesh {
    pub(super) fn plain(shape: &Shape, segments: u32) -> SharedMesh {
        SharedMesh { is_cube: matches!(shape.form, Form::Box { .. }), ..SharedMesh::new(shape, segments, None) }
    }

    /// Along the world's axes, about the shape's centre.
    pub(super) fn textured(shape: &Shape, segments: u32, picture: &Texture) -> Result<SharedMesh> {
        let centred = Shape { frame: Frame { origin: DVec3::ZERO, ..shape.frame }, ..shape.clone() };
        Ok(SharedMesh::new(
            &centred,
            segments,
            Some((Projection::new(shape, repetition(picture)?), shape.frame.origin)),
        ))
    }

    /// A projection comes with the shape's place in the world.
    fn new(shape: &Shape, segments: u32, projection: Option<(Projection, DVec3)>) -> SharedMesh {
        let surface = Surface::of(shape, segments);
        if surface.triangles().len() == 0 {
            let (topology, indices) = if surface.is_dots() {
                (Topology::Points, (0..surface.points.len() as u32).collect())
            } else {
                (Topology::Lines, surface.lines.concat())
            };
            let positions: Vec<_> = surface.points.iter().map(|point| point.as_vec3()).collect();
            let coordinates = projection.map_or(Vec::new(), |_| vec![Vec2::ZERO; positions.len()]);
            return SharedMesh { topology, positions, coordinates, indices, ..SharedMesh::default() };
        }
        let _room = psm_geometry::memory::Work::SharedMesh.reserve(surface.triangles().len());
        let mut mesh = SharedMesh::default();
        let mut vertices = FxHashMap::default();
        for (triangle, shading) in surface.triangles().zip(corner_normals(shape, &surface, segments)) {
            let corners = surface.positions(triangle);
            let places = projection.as_ref().map(|(projection, origin)| {
                projection.coordinates(corners.map(|corner| corner + origin), shading.is_curved)
            });
            for at in 0..3 {
                let (normal, place) = (shading.normals[at], places.map(|places| places[at]));
                let key =
                    (triangle[at], normal.to_array().map(snapped), place.map(|place| place.to_array().map(snapped)));
                let vertex = *vertices.entry(key).or_insert_with(|| {
                    mesh.positions.push(corners[at].as_vec3());
                    mesh.normals.push(normal.as_vec3());
                    mesh.coordinates.extend(place.map(|place| place.as_vec2() * Vec2::new(1.0, -1.0)));
                    mesh.positions.len() as u32 - 1
                });
                mesh.indices.push(vertex);
            }
        }
        mesh
    }
}

fn snapped(number: f64) -> i64 {
    (number * 1e5).round() as i64
}
