//! The files that psm reads and writes. Writers read a model and know nothing of the interpreter.

mod error;
mod export;
mod models;
mod sites;

pub use error::{Error, Result};
pub use export::{Cut, Export, Format, Sink, View};
pub use models::{check_picture, read_model};
pub use sites::{Georeference, Site, SiteOptions, SiteUnits, Sites, read_sites};
