//! The units that a user can name for a site file.

/// The unit of the numbers in a site file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteUnits {
    /// `m`
    Metres,
    /// `mm`
    Millimetres,
    /// `ft`, of 0.3048 m
    Feet,
}

impl SiteUnits {
    pub(super) fn metres(self) -> f64 {
        match self {
            SiteUnits::Metres => 1.0,
            SiteUnits::Millimetres => 0.001,
            SiteUnits::Feet => 0.3048,
        }
    }
}
