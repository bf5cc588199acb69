//! The working memory of the algorithms that need much.
//!
//! Each figure is estimated from the peak on a large sphere or a wall of boxes. Too low a figure lets the process die;
//! too high a one refuses work that would have fitted.

use super::{Need, Reservation, reserve};

/// A step in writing a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Work {
    /// Finding what a drawing shows of a mesh; counted in faces.
    DrawnSurfaces,
    /// Preparing a mesh that instances share; counted in triangles.
    SharedMesh,
    /// Counted in triangles and instances.
    RayTracing,
    /// Counted in terminals.
    Drawing,
    /// Counted in terminals.
    Dxf,
    /// Counted in terminals.
    Ifc,
}

impl Work {
    /// Keep the result until the work is done, or drop it at once if the work waits for other threads.
    #[inline]
    pub fn reserve(self, count: usize) -> Reservation {
        let bytes_each = match self {
            Work::DrawnSurfaces => 400,
            Work::SharedMesh => 280,
            Work::RayTracing => 250,
            Work::Drawing => 400,
            Work::Dxf => 450,
            Work::Ifc => 250,
        };
        reserve(count, bytes_each, Need::Output)
    }
}

/// An algorithm of this crate. It is counted in facets, unless it says otherwise.
#[derive(Clone, Copy)]
pub(crate) enum Algorithm {
    Decomposition,
    Fragments,
    Manifold,
    Stitching,
    Halving,
    Plan,
    /// Dividing an outline into pieces; counted in its corners.
    Outline,
    /// Counted in boxes.
    Index,
    /// Counted in the shapes on the second side of a boolean.
    Operands,
}

impl Algorithm {
    /// As [`Work::reserve`].
    #[inline]
    pub fn reserve(self, count: usize) -> Reservation {
        let bytes_each = match self {
            Algorithm::Decomposition => 150,
            Algorithm::Fragments => 1800,
            Algorithm::Manifold => 1600,
            Algorithm::Stitching => 400,
            Algorithm::Halving => 140,
            Algorithm::Plan => 450,
            Algorithm::Outline => 2000,
            Algorithm::Index => 200,
            Algorithm::Operands => 300,
        };
        reserve(count, bytes_each, Need::Facets)
    }
}
