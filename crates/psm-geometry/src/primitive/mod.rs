//! The named kinds of shape, and the params that make each.

mod build;
mod classify;

use crate::{Error, Result};

/// A type that `I` makes from numbers: the 19 solids and `rect`. Round ones stand about y.
/// [`Primitive::param_names`] lists the numbers of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// A cuboid.
    Box,
    /// A wedge that rises towards the back.
    Ramp,
    /// A ramp with a level top.
    RampFrustum,
    /// The left, bottom, back corner of a box.
    Tetrahedron,
    /// A disc with a height.
    Cylinder,
    /// A cylinder over a range of theta.
    CylinderSector,
    /// A hollow cylinder.
    Ring,
    /// A ring over a range of theta.
    RingSector,
    /// With its tip at the top.
    Cone,
    /// A cone over a range of theta.
    ConeSector,
    /// A cone with a radius at each end.
    Frustum,
    /// A frustum over a range of theta.
    FrustumSector,
    /// A hollow frustum.
    ConicRing,
    /// A conic ring over a range of theta.
    ConicRingSector,
    /// A whole ball.
    Sphere,
    /// A sphere over a range of theta.
    SphereWedge,
    /// A sphere over a range of phi, and perhaps of theta.
    SphereSector,
    /// A hollow sphere.
    SphereShell,
    /// A shell over a range of phi, and perhaps of theta.
    SphereShellSector,
    /// A level sheet that faces up.
    Rect,
}

impl Primitive {
    /// In the order of their declaration.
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

    fn declaration(self) -> (&'static str, &'static [&'static str]) {
        use Primitive::*;
        const FROM: &str = "theta from";
        const TO: &str = "theta to";
        match self {
            Box => ("box", &["sx", "sy", "sz"]),
            Ramp => ("ramp", &["sx", "sy", "sz"]),
            RampFrustum => ("rampFrustum", &["sx", "sy", "sz", "top depth"]),
            Tetrahedron => ("tetrahedron", &["sx", "sy", "sz"]),
            Cylinder => ("cylinder", &["r", "h"]),
            CylinderSector => ("cylinderSector", &["r", "h", FROM, TO]),
            Ring => ("ring", &["inner r", "outer r", "h"]),
            RingSector => ("ringSector", &["inner r", "outer r", "h", FROM, TO]),
            Cone => ("cone", &["r", "h"]),
            ConeSector => ("coneSector", &["r", "h", FROM, TO]),
            Frustum => ("frustum", &["bottom r", "top r", "h"]),
            FrustumSector => ("frustumSector", &["bottom r", "top r", "h", FROM, TO]),
            ConicRing => ("conicRing", &["bottom inner r", "bottom outer r", "top inner r", "top outer r", "h"]),
            ConicRingSector => {
                ("conicRingSector", &["bottom inner r", "bottom outer r", "top inner r", "top outer r", "h", FROM, TO])
            }
            Sphere => ("sphere", &["r"]),
            SphereWedge => ("sphereWedge", &["r", FROM, TO]),
            SphereSector => ("sphereSector", &["r", "phi from", "phi to", FROM, TO]),
            SphereShell => ("sphereShell", &["inner r", "outer r"]),
            SphereShellSector => ("sphereShellSector", &["inner r", "outer r", "phi from", "phi to", FROM, TO]),
            Rect => ("rect", &["sx", "sz"]),
        }
    }

    /// As `I` spells it: `ringSector`.
    pub fn name(self) -> &'static str {
        self.declaration().0
    }

    /// All its params in order, those that may be left out included.
    pub fn param_names(self) -> &'static [&'static str] {
        self.declaration().1
    }

    /// How many of its params must be given. The rest come together or not at all.
    pub fn required_params(self) -> usize {
        let optional = matches!(self, Primitive::SphereSector | Primitive::SphereShellSector);
        self.param_names().len() - if optional { 2 } else { 0 }
    }

    /// The axes on which a division keeps it exact.
    pub fn axis_names(self) -> &'static [&'static str] {
        match self.family() {
            Class::Cylindrical => &["r", "theta", "y"],
            Class::Spherical => &["r", "theta", "phi"],
            _ if self == Primitive::Rect => &["x", "z"],
            _ => &["x", "y", "z"],
        }
    }

    /// Whether it is Cartesian, cylindrical or spherical.
    pub fn family(self) -> Class {
        use Primitive::*;
        match self {
            Box | Ramp | RampFrustum | Tetrahedron | Rect => Class::Cartesian,
            Sphere | SphereWedge | SphereSector | SphereShell | SphereShellSector => Class::Spherical,
            _ => Class::Cylindrical,
        }
    }

    /// Ignores case, and knows PSML's `conicfrustum`.
    pub fn named(name: &str) -> Option<Primitive> {
        let own = Primitive::ALL.into_iter().map(|primitive| (primitive.name(), primitive));
        let psml = [("conicFrustum", Primitive::Frustum), ("conicFrustumSector", Primitive::FrustumSector)];
        own.chain(psml).find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, primitive)| primitive)
    }

    /// Whether the param at this position is an angle.
    pub fn is_angle(self, position: usize) -> bool {
        self.param_names().get(position).is_some_and(|name| name.starts_with("theta") || name.starts_with("phi"))
    }

    /// Refuses a wrong number of params, and says which are needed.
    pub fn check_count(self, count: usize) -> Result<()> {
        let (names, required) = (self.param_names(), self.required_params());
        if count == required || count == names.len() {
            return Ok(());
        }
        let needed = match names.len() {
            1 => "1 param".to_string(),
            all if all == required => format!("{all} params"),
            all => format!("{required} or {all} params"),
        };
        Err(Error::new(format!("a {} needs {needed} ({}), but got {count}", self.name(), names.join(", "))))
    }
}

/// What `instanceof` can ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Exactly this type.
    Primitive(Primitive),
    /// A flat sheet that is no rect.
    Polygon,
    /// An extruded sheet that is no box.
    Prism,
    /// Any other solid, or a bent sheet.
    Mesh,
    /// Any sheet.
    Sheet,
    /// A primitive with only flat faces.
    Cartesian,
    /// A cylinder, ring, cone or frustum, whole or as a sector.
    Cylindrical,
    /// A sphere or a shell, or a part of one.
    Spherical,
}

impl Class {
    /// Each with its capitalised name.
    pub fn all() -> Vec<(String, Class)> {
        use Class::*;
        let primitives = self::Primitive::ALL.map(|primitive| (format!("{primitive:?}"), Primitive(primitive)));
        let groups = [Polygon, Prism, Mesh, Sheet, Cartesian, Cylindrical, Spherical];
        primitives.into_iter().chain(groups.map(|class| (format!("{class:?}"), class))).collect()
    }
}
