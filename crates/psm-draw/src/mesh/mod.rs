//! One shape as triangles.

pub(crate) mod normals;
mod prototype;
pub(crate) mod surface;

pub use normals::curved_triangles;
pub use prototype::{MeshKey, Prototype};
pub use surface::{Surface, area_normal};
