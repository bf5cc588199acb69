//! The ray tracer, in single precision. It takes rays one by one, or as a fan from one point.

mod aabb;
mod bvh;
mod fan;
mod ray;

pub use aabb::Aabb;
pub use bvh::{Bvh, Primitive};
pub(crate) use fan::{Fan, Packet};
pub use ray::{Intersection, Ray, ShearedRay};
