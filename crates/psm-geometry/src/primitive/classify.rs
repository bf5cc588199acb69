//! From a shape to its type and params.

use glam::{DVec2, DVec3};

use super::{Class, Primitive};
use crate::{Cylindrical, Form, Mesh, MeshKind, Shape, Spherical};

impl Shape {
    /// The simplest type that has these numbers: a ring with no hole is a cylinder.
    pub fn primitive(&self) -> Option<Primitive> {
        Some(match &self.form {
            Form::Box { .. } => Primitive::Box,
            Form::Ramp { flat: 0.0, .. } => Primitive::Ramp,
            Form::Ramp { .. } => Primitive::RampFrustum,
            Form::Tetrahedron { .. } => Primitive::Tetrahedron,
            Form::Cylindrical(round) => round.primitive(),
            Form::Spherical(round) => round.primitive(),
            Form::Rect { .. } => Primitive::Rect,
            Form::Empty | Form::Prism(_) | Form::Mesh(_) => return None,
        })
    }

    /// A primitive's name, or `polygon`, `prism`, `mesh`, `edge`, `vertex` or `empty`.
    pub fn type_name(&self) -> &'static str {
        match &self.form {
            Form::Prism(_) => "prism",
            Form::Mesh(mesh) => match mesh.kind {
                MeshKind::Edges => "edge",
                MeshKind::Vertices => "vertex",
                MeshKind::Sheet if faces_one_way(mesh, self.tolerance()) => "polygon",
                MeshKind::Sheet | MeshKind::Solid => "mesh",
            },
            _ => self.primitive().map_or("empty", Primitive::name),
        }
    }

    /// The params that `I` would need to make it, if it is a primitive. None make a shape that is out of round.
    pub fn params(&self) -> Option<Vec<f64>> {
        match &self.form {
            Form::Box { size, .. } | Form::Ramp { size, flat: 0.0 } | Form::Tetrahedron { size } => {
                Some(size.to_array().to_vec())
            }
            Form::Ramp { size, flat } => Some(vec![size.x, size.y, size.z, *flat]),
            Form::Rect { size, normal } => {
                Some((0..3).filter(|&axis| axis != normal.axis.index()).map(|axis| size[axis]).collect())
            }
            Form::Cylindrical(round) => round.is_round().then(|| round.params()),
            Form::Spherical(round) => round.is_round().then(|| round.params()),
            Form::Empty | Form::Prism(_) | Form::Mesh(_) => None,
        }
    }

    /// Answers `instanceof`. A shape may be in several classes.
    pub fn is_a(&self, class: Class) -> bool {
        match class {
            Class::Primitive(primitive) => self.primitive() == Some(primitive),
            Class::Polygon => self.type_name() == "polygon",
            Class::Prism => matches!(self.form, Form::Prism(_)),
            Class::Mesh => self.type_name() == "mesh",
            Class::Sheet => self.kind() == MeshKind::Sheet,
            family => self.primitive().is_some_and(|primitive| primitive.family() == family),
        }
    }
}

fn faces_one_way(mesh: &Mesh, tolerance: f64) -> bool {
    let normal = mesh.faces.iter().map(|face| mesh.area_vector(face)).sum::<DVec3>().try_normalize();
    normal
        .is_some_and(|normal| mesh.points.iter().all(|&point| (point - mesh.points[0]).dot(normal).abs() <= tolerance))
}

impl Cylindrical {
    /// False once it is scaled to an ellipse.
    #[inline]
    pub fn is_round(&self) -> bool {
        self.stretch == DVec2::ONE
    }

    fn primitive(&self) -> Primitive {
        use Primitive::*;
        let is_hollow = self.bottom.from > 0.0 || self.top.from > 0.0;
        let [whole, sector] = match (is_hollow, self.bottom == self.top) {
            (true, true) => [Ring, RingSector],
            (true, false) => [ConicRing, ConicRingSector],
            (false, true) => [Cylinder, CylinderSector],
            (false, false) if self.top.to == 0.0 => [Cone, ConeSector],
            (false, false) => [Frustum, FrustumSector],
        };
        if self.theta.is_full_turn() { whole } else { sector }
    }

    fn params(&self) -> Vec<f64> {
        use Primitive::*;
        let Cylindrical { bottom, top, height, theta, .. } = *self;
        let mut params = match self.primitive() {
            Ring | RingSector => vec![bottom.from, bottom.to, height],
            Frustum | FrustumSector => vec![bottom.to, top.to, height],
            ConicRing | ConicRingSector => vec![bottom.from, bottom.to, top.from, top.to, height],
            _ => vec![bottom.to, height],
        };
        if !theta.is_full_turn() {
            params.extend([theta.from, theta.to]);
        }
        params
    }
}

impl Spherical {
    /// False once it is scaled to an ellipsoid.
    #[inline]
    pub fn is_round(&self) -> bool {
        self.stretch == DVec3::ONE
    }

    fn primitive(&self) -> Primitive {
        match (self.radius.from > 0.0, self.phi.is_pole_to_pole(), self.theta.is_full_turn()) {
            (true, true, true) => Primitive::SphereShell,
            (true, _, _) => Primitive::SphereShellSector,
            (false, true, true) => Primitive::Sphere,
            (false, true, false) => Primitive::SphereWedge,
            (false, false, _) => Primitive::SphereSector,
        }
    }

    fn params(&self) -> Vec<f64> {
        let Spherical { radius, phi, theta, .. } = *self;
        let mut params = match self.primitive() {
            Primitive::SphereShell => vec![radius.from, radius.to],
            Primitive::SphereShellSector => vec![radius.from, radius.to, phi.from, phi.to],
            Primitive::SphereSector => vec![radius.to, phi.from, phi.to],
            _ => vec![radius.to],
        };
        if !theta.is_full_turn() {
            params.extend([theta.from, theta.to]);
        }
        params
    }
}
