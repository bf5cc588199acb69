//! Closed ranges of lengths or angles.

/// A closed range of lengths or of angles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The low end.
    pub from: f64,
    /// The high end.
    pub to: f64,
}

impl Interval {
    /// The order of the ends is not checked.
    pub const fn new(from: f64, to: f64) -> Interval {
        Interval { from, to }
    }

    /// Negative if the ends are swapped.
    #[inline]
    pub fn length(self) -> f64 {
        self.to - self.from
    }

    /// The mean of its ends.
    #[inline]
    pub fn middle(self) -> f64 {
        (self.from + self.to) / 2.0
    }

    /// The value this fraction of the way along, exact at both ends.
    #[inline]
    pub(crate) fn at(self, fraction: f64) -> f64 {
        if fraction == 1.0 { self.to } else { self.from + self.length() * fraction }
    }

    #[inline]
    pub(crate) fn scaled(self, factor: f64) -> Interval {
        Interval::new(self.from * factor, self.to * factor)
    }
}
