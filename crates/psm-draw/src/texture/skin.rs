//! The parts of a loaded model as surfaces.

use glam::{DVec2, DVec3};
use psm_geometry::{Bounds, Frame};
use psm_model::Skin;

use super::Fit;
use crate::mesh::Surface;
use crate::mesh::normals::smoothed_normals;

/// The triangles of a skin that have one material.
#[non_exhaustive]
pub struct SkinSurface {
    /// Where it was asked for.
    pub surface: Surface,
    /// For each triangle. Where the file gives none, a picture is fitted to the model.
    pub coordinates: Vec<[DVec2; 3]>,
    /// For each triangle.
    pub normals: Vec<[DVec3; 3]>,
}

impl SkinSurface {
    /// One for each part of the skin, scaled and then put in this frame.
    pub fn all(skin: &Skin, scale: DVec3, frame: &Frame, segments: u32) -> Vec<SkinSurface> {
        let bounds = Bounds::around(DVec3::ZERO, skin.mesh().bounds().size());
        let surfaces = skin.parts().iter().map(|part| {
            let _room = psm_geometry::memory::Work::SharedMesh.reserve(part.triangles.len());
            let points = part.points.iter().map(|point| frame.to_world(point * scale)).collect();
            let surface = Surface::of_triangles(points, part.triangles.clone(), frame.is_mirrored());
            let order = if frame.is_mirrored() { [0, 2, 1] } else { [0, 1, 2] };
            let coordinates = part.coordinates.iter().zip(&part.triangles).map(|(own, triangle)| {
                let fitted = || Fit::WHOLE.on_box(bounds, triangle.map(|at| part.points[at as usize]));
                let places = own.map_or_else(fitted, |places| places.map(|place| place.as_dvec2()));
                order.map(|at| places[at])
            });
            let smoothed = if part.normals.contains(&None) { smoothed_normals(&surface, segments) } else { Vec::new() };
            let normals = part.normals.iter().enumerate().map(|(triangle, own)| match own {
                Some(own) => order.map(|at| (frame.axes * (own[at].as_dvec3() / scale)).normalize_or(DVec3::Y)),
                None => smoothed[triangle],
            });
            SkinSurface { coordinates: coordinates.collect(), normals: normals.collect(), surface }
        });
        surfaces.collect()
    }
}
