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

pub(crate) use dxf::write as write_dxf;
pub(crate) use elevation::lost_model_end;
pub(crate) use figures::{plan_lines, plan_point};
pub(crate) use svg::write as write_svg;
