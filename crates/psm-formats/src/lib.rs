//! The files that psm reads and writes. Writers read a model and know nothing of the interpreter.

mod drawing;
mod error;
mod export;
mod geojson;
mod glb;
mod ifc;
mod models;
mod normals;
mod obj;
pub mod palette;
pub mod picture;
mod render;
pub mod scene;
mod sites;
mod stl;
mod stream;
mod summary;
mod surface;
mod table;
pub mod web;

pub use error::{Error, Result};
pub use export::{Cut, Export, Format, Sink, View};
pub use models::read_model;
pub use picture::check_picture;
pub use sites::{Georeference, Site, SiteOptions, SiteReader, SiteUnits, Sites, read_features, read_sites};
pub use summary::summary_json;
pub use table::spreadsheet_text;
