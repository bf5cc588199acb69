//! The units of length that a DXF file can name.

pub struct DrawingUnit {
    /// The value of `$INSUNITS`.
    pub code: i16,
    pub metres: f64,
    pub name: &'static str,
}

pub const SURVEY_FOOT: f64 = 1200.0 / 3937.0;

pub const DRAWING_UNITS: [DrawingUnit; 15] = [
    DrawingUnit { code: 1, metres: 0.0254, name: "inch" },
    DrawingUnit { code: 2, metres: 0.3048, name: "foot" },
    DrawingUnit { code: 3, metres: 1609.344, name: "mile" },
    DrawingUnit { code: 4, metres: 0.001, name: "millimetre" },
    DrawingUnit { code: 5, metres: 0.01, name: "centimetre" },
    DrawingUnit { code: 6, metres: 1.0, name: "metre" },
    DrawingUnit { code: 7, metres: 1000.0, name: "kilometre" },
    DrawingUnit { code: 10, metres: 0.9144, name: "yard" },
    DrawingUnit { code: 14, metres: 0.1, name: "decimetre" },
    DrawingUnit { code: 15, metres: 10.0, name: "decametre" },
    DrawingUnit { code: 16, metres: 100.0, name: "hectometre" },
    DrawingUnit { code: 21, metres: SURVEY_FOOT, name: "US survey foot" },
    DrawingUnit { code: 22, metres: SURVEY_FOOT / 12.0, name: "US survey inch" },
    DrawingUnit { code: 23, metres: SURVEY_FOOT * 3.0, name: "US survey yard" },
    DrawingUnit { code: 24, metres: SURVEY_FOOT * 5280.0, name: "US survey mile" },
];

impl DrawingUnit {
    pub fn of(metres: f64) -> Option<&'static DrawingUnit> {
        DRAWING_UNITS.iter().find(|unit| (unit.metres / metres - 1.0).abs() < 1e-9)
    }
}
