//! The site crate, checked against formulas and against plain geometry written separately.

mod agent;
mod bsp;
mod field;
mod massing;
mod pack;
mod parcels;
mod parking;
mod plain;
mod sites;
mod streets;
