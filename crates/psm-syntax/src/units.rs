//! The units that may follow a number.

/// Each unit in metres, as a whole number and a power of ten.
pub(crate) const LENGTH_UNITS: [(&str, u128, i64); 6] =
    [("mm", 1, -3), ("cm", 1, -2), ("m", 1, 0), ("km", 1, 3), ("in", 254, -4), ("ft", 3048, -4)];

pub(crate) fn unit_names() -> impl Iterator<Item = &'static str> {
    LENGTH_UNITS.into_iter().map(|(name, ..)| name).chain(["deg", "rad"])
}

pub(crate) fn is_unit(word: &str) -> bool {
    unit_names().any(|unit| unit == word)
}
