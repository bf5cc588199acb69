//! The named kinds of shape, and the params that make each.

use crate::{Frame, Result, Shape};

/// A type that `I` makes from numbers: the 19 solids and `rect`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Box,
    Ramp,
    RampFrustum,
    Tetrahedron,
    Cylinder,
    CylinderSector,
    Ring,
    RingSector,
    Cone,
    ConeSector,
    Frustum,
    FrustumSector,
    ConicRing,
    ConicRingSector,
    Sphere,
    SphereWedge,
    SphereSector,
    SphereShell,
    SphereShellSector,
    Rect,
}

impl Primitive {
    pub const ALL: [Primitive; 20] = {
        use Primitive::*;
        [
            Box,
            Ramp,
            RampFrustum,
            Tetrahedron,
            Cylinder,
            CylinderSector,
            Ring,
            RingSector,
            Cone,
            ConeSector,
            Frustum,
            FrustumSector,
            ConicRing,
            ConicRingSector,
            Sphere,
            SphereWedge,
            SphereSector,
            SphereShell,
            SphereShellSector,
            Rect,
        ]
    };

    /// As `I` spells it: `ringSector`.
    pub fn name(self) -> &'static str {
        todo!()
    }
    /// Ignores case, and knows PSML's `conicfrustum`.
    pub fn named(name: &str) -> Option<Primitive> {
        todo!()
    }
    /// Whether the param at this position is an angle.
    pub fn is_angle(self, position: usize) -> bool {
        todo!()
    }
    /// Refuses a wrong number of params, and says which are needed.
    pub fn check_count(self, count: usize) -> Result<()> {
        todo!()
    }
    pub fn build(self, frame: Frame, params: &[f64]) -> Result<Shape> {
        todo!()
    }
}

/// What `instanceof` can ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Primitive(Primitive),
    Polygon,
    Prism,
    Mesh,
    Sheet,
    Cartesian,
    Cylindrical,
    Spherical,
}

impl Class {
    /// Each with its capitalised name.
    pub fn all() -> Vec<(String, Class)> {
        todo!()
    }
}

impl Shape {
    /// A primitive's name, or `polygon`, `prism`, `mesh`, `edge`, `vertex` or `empty`.
    pub fn type_name(&self) -> &'static str {
        todo!()
    }
    /// The params that `I` would need to make it, if it is a primitive.
    pub fn params(&self) -> Option<Vec<f64>> {
        todo!()
    }
    pub fn is_a(&self, class: Class) -> bool {
        todo!()
    }
}
