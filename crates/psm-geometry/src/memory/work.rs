//! The working memory of the algorithms that need much. Each figure is estimated from the peak on a large sphere or a
//! wall of boxes. Too low a figure lets the process die; too high a one refuses work
//! that would have fitted.

use super::{Need, Reservation, reserve};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Work {
    /// For each facet.
    Tiling,
    Fragments,
    Manifold,
    Stitching,
    Halving,
    Plan,
    DrawnSurfaces,
    /// For each box.
    Index,
    /// For each shape on the second side of a boolean.
    Operands,
    /// For each triangle.
    SharedMesh,
    /// For each triangle and each instance.
    RayTracing,
    /// For each terminal.
    Svg,
    Dxf,
    Ifc,
}

impl Work {
    /// Keep the result until the work is done, or drop it at once if the work waits for other threads.
    #[inline]
    pub fn reserve(self, count: usize) -> Reservation {
        let (bytes_each, need) = match self {
            Work::Tiling => (150, Need::Facets),
            Work::Fragments => (1800, Need::Facets),
            Work::Manifold => (1600, Need::Facets),
            Work::Stitching => (400, Need::Facets),
            Work::Halving => (140, Need::Facets),
            Work::Plan => (450, Need::Facets),
            Work::DrawnSurfaces => (400, Need::Output),
            Work::Index => (200, Need::Facets),
            Work::Operands => (300, Need::Facets),
            Work::SharedMesh => (280, Need::Output),
            Work::RayTracing => (250, Need::Output),
            Work::Svg => (800, Need::Output),
            Work::Dxf => (450, Need::Output),
            Work::Ifc => (250, Need::Output),
        };
        reserve(count, bytes_each, need)
    }
}
