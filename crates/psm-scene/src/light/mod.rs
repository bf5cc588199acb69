//! The sun and the sky, each as the directions that its light comes from.

mod beams;
mod calendar;
mod dome;
mod perez;
mod sun;
mod weather;

pub(crate) use beams::Beams;
pub use calendar::{Date, date_and_time, time_of_day};
pub(crate) use dome::Dome;
pub use sun::{Day, Place, Sun};
pub use weather::Weather;
