//! A mesh with a normal at every vertex.

use glam::{DVec2, DVec3, Vec2, Vec3};
use psm_geometry::{Form, Frame, Shape};
use psm_import::Result;
use psm_model::{Skin, Terminal};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::mesh::normals::{Shading, corner_normals};
use crate::mesh::surface::Surface;
use crate::texture::{Fit, Projection, SkinSurface};

/// What the indices of a mesh join.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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

/// The coordinates of a triangle, from its number, its corners and whether it is curved.
type Unwrap<'a> = &'a dyn Fn(usize, [DVec3; 3], bool) -> [DVec2; 3];

impl SharedMesh {
    /// Where the shape is, without texture coordinates.
    pub fn plain(shape: &Shape, segments: u32) -> SharedMesh {
        let surface = Surface::of(shape, segments);
        let mesh = SharedMesh::new(&surface, || corner_normals(shape, &surface, segments), None);
        SharedMesh { is_cube: matches!(shape.form, Form::Box { .. }), ..mesh }
    }

    /// For one terminal alone: along the world's axes, about its centre.
    pub fn projected(terminal: &Terminal, segments: u32) -> Result<SharedMesh> {
        let shape = terminal.shape();
        let centred = Shape { frame: Frame { origin: DVec3::ZERO, ..shape.frame }, ..shape.clone() };
        let (surface, projection) = (Surface::of(&centred, segments), Projection::of(terminal, &shape)?);
        let unwrap = projection.map(|projection| {
            move |_, corners: [DVec3; 3], is_curved| {
                let places = projection.coordinates(corners.map(|corner| corner + shape.frame.origin), is_curved);
                places.map(|place| projection.downward(place))
            }
        });
        let unwrap = unwrap.as_ref().map(|unwrap| unwrap as Unwrap);
        Ok(SharedMesh::new(&surface, || corner_normals(&centred, &surface, segments), unwrap))
    }

    pub(super) fn fitted(prototype: &Shape, segments: u32, fit: Fit) -> SharedMesh {
        let surface = Surface::of(prototype, segments);
        let places = fit.coordinates(prototype, &surface, segments);
        let unwrap = |triangle: usize, _, _| places[triangle].map(downward);
        let mesh = SharedMesh::new(&surface, || corner_normals(prototype, &surface, segments), Some(&unwrap));
        SharedMesh { is_cube: matches!(prototype.form, Form::Box { .. }), ..mesh }
    }

    /// One for each part, at the size that the file gives it.
    pub(super) fn skinned(skin: &Skin, is_mirrored: bool, segments: u32) -> Vec<SharedMesh> {
        let mut frame = Frame::WORLD;
        frame.axes.x_axis = if is_mirrored { DVec3::NEG_X } else { DVec3::X };
        let mesh = |SkinSurface { surface, coordinates, normals }| {
            let shadings = || normals.into_iter().map(|normals| Shading { normals, is_curved: false }).collect();
            SharedMesh::new(&surface, shadings, Some(&|triangle, _, _| coordinates[triangle].map(downward)))
        };
        SkinSurface::all(skin, DVec3::ONE, &frame, segments).into_iter().map(mesh).collect()
    }

    /// Their triangles one after the other.
    pub(super) fn joined(parts: &[SharedMesh]) -> SharedMesh {
        let mut whole = SharedMesh::default();
        for part in parts {
            whole.indices.extend(part.indices.iter().map(|index| whole.positions.len() as u32 + index));
            whole.positions.extend(&part.positions);
            whole.normals.extend(&part.normals);
            whole.coordinates.extend(&part.coordinates);
        }
        whole
    }

    fn new(surface: &Surface, shadings: impl FnOnce() -> Vec<Shading>, unwrap: Option<Unwrap>) -> SharedMesh {
        if surface.triangles().len() == 0 {
            let (topology, indices) = if surface.is_dots() {
                (Topology::Points, (0..surface.points.len() as u32).collect())
            } else {
                (Topology::Lines, surface.lines.concat())
            };
            let positions: Vec<_> = surface.points.iter().map(|point| point.as_vec3()).collect();
            let coordinates = unwrap.map_or(Vec::new(), |_| vec![Vec2::ZERO; positions.len()]);
            return SharedMesh { topology, positions, coordinates, indices, ..SharedMesh::default() };
        }
        let _room = psm_geometry::memory::Work::SharedMesh.reserve(surface.triangles().len());
        let mut mesh = SharedMesh::default();
        let mut vertices = FxHashMap::default();
        for (number, (triangle, shading)) in surface.triangles().zip(shadings()).enumerate() {
            let corners = surface.positions(triangle);
            let places = unwrap.map(|unwrap| unwrap(number, corners, shading.is_curved));
            for at in 0..3 {
                let (normal, place) = (shading.normals[at], places.map(|places| places[at]));
                let key =
                    (triangle[at], normal.to_array().map(snapped), place.map(|place| place.to_array().map(snapped)));
                let vertex = *vertices.entry(key).or_insert_with(|| {
                    mesh.positions.push(corners[at].as_vec3());
                    mesh.normals.push(normal.as_vec3());
                    mesh.coordinates.extend(place.map(|place| place.as_vec2().clamp(Vec2::MIN, Vec2::MAX)));
                    mesh.positions.len() as u32 - 1
                });
                mesh.indices.push(vertex);
            }
        }
        mesh
    }
}

fn downward(place: DVec2) -> DVec2 {
    place.with_y(1.0 - place.y)
}

fn snapped(number: f64) -> i64 {
    (number * 1e5).round() as i64
}
