//! psm has y up. STL and IFC have z up.

use glam::{DVec3, dvec3};

pub(crate) fn z_up(point: DVec3) -> DVec3 {
    dvec3(point.x, -point.z, point.y) + 0.0
}
