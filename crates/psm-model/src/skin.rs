//! A loaded model as its file draws it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use psm_geometry::{Form, Mesh, Shape};

use crate::texturing::Material;

/// The triangles of a file with their texture coordinates and materials, which are drawn in place of its mesh.
///
/// That mesh is what psm measures and cuts. It is welded, and its flat faces are merged, so it has lost the seams.
#[derive(Debug)]
pub struct Skin {
    path: Arc<str>,
    mesh: Mesh,
    parts: Vec<SkinPart>,
}

/// The triangles that have one material.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SkinPart {
    /// Missing if the file gives them none.
    pub material: Option<Material>,
    /// From the centre of the mesh's bounds.
    pub points: Vec<DVec3>,
    /// Indices into `points`.
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle: repetitions of the picture, to the right and upward.
    pub coordinates: Vec<Option<[Vec2; 3]>>,
    /// For each triangle.
    pub normals: Vec<Option<[Vec3; 3]>>,
}

impl Skin {
    /// `path` tells one skin from another. There must be a part, and each must have a triangle.
    pub fn new(path: Arc<str>, mesh: Mesh, parts: Vec<SkinPart>) -> Skin {
        Skin { path, mesh, parts }
    }

    /// As `loadModel` gives it without looks.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The largest comes first.
    pub fn parts(&self) -> &[SkinPart] {
        &self.parts
    }

    /// The factors along its axes that make the model into this shape. `None` if there is more to it, such as a cut.
    pub fn scale_on(&self, shape: &Shape) -> Option<DVec3> {
        let Form::Mesh(mesh) = &shape.form else { return None };
        if (mesh.points.len(), mesh.faces.len()) != (self.mesh.points.len(), self.mesh.faces.len()) {
            return None;
        }
        let (bounds, size) = (self.mesh.bounds(), mesh.bounds().size());
        let extends = bounds.size().cmpgt(DVec3::splat(bounds.size().max_element() * 1e-9));
        let ratios = DVec3::select(extends, size / bounds.size(), DVec3::ZERO);
        let scale = DVec3::select(
            extends,
            ratios.max(DVec3::splat(1e-12 * ratios.max_element())),
            DVec3::splat(ratios.max_element()),
        );
        let (centre, tolerance) = (bounds.centre(), 1e-7 * size.max_element());
        let is_scaled = |(own, point): (&DVec3, &DVec3)| ((own - centre) * scale).abs_diff_eq(*point, tolerance);
        (scale.min_element() > 0.0 && self.mesh.points.iter().zip(&mesh.points).all(is_scaled)).then_some(scale)
    }
}

impl PartialEq for Skin {
    fn eq(&self, other: &Skin) -> bool {
        self.path == other.path
    }
}

impl Eq for Skin {}

impl Hash for Skin {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.path.hash(hasher);
    }
}
