//! A model in its place.

#![warn(missing_docs)]

pub mod terrain;
