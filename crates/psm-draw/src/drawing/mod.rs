//! Plans, sections and elevations as line drawings.

mod dxf;
mod dxf_frame;
mod elevation;
mod figures;
mod hidden_lines;
mod layers;
mod sheet;
mod svg;
mod visibility;

pub use dxf::write_dxf;
pub use elevation::extent_if_cut_away;
pub use figures::{plan_lines, plan_point};
pub use svg::write_svg;
