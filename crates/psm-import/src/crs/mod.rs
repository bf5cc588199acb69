//! Coordinate reference systems: from the numbers in a file to the globe, and back.

pub mod conversion;
pub mod coordinates;
pub mod datum;
pub mod definition;
pub mod epsg;
pub mod projection;
pub mod units;
pub mod wkt;
