//! The site crate, checked against formulas and against plain geometry written separately.

mod agent;
mod bsp;
mod field;
mod pack;
mod parcels;
mod plain;
mod sites;
mod streets;
