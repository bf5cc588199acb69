//! Whether a file counts in angles or on a grid.

use super::projection::DEGREE;
use super::units::DrawingUnit;

/// With the size of their unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinates {
    Angles { degrees: f64 },
    Grid { metres: f64 },
}

impl Coordinates {
    pub const DEGREES: Coordinates = Coordinates::Angles { degrees: 1.0 };
    pub const METRES: Coordinates = Coordinates::Grid { metres: 1.0 };

    /// The degrees or metres in its unit.
    pub fn scale(self) -> f64 {
        let (Coordinates::Angles { degrees: scale } | Coordinates::Grid { metres: scale }) = self;
        scale
    }

    pub fn rough_metres(self) -> f64 {
        self.scale() * if self.is_grid() { 1.0 } else { DEGREE }
    }

    pub fn is_grid(self) -> bool {
        matches!(self, Coordinates::Grid { .. })
    }

    /// Its unit, if that has a name.
    pub fn unit(self) -> Option<&'static DrawingUnit> {
        DrawingUnit::of(self.scale()).filter(|_| self.is_grid())
    }
}
