//! Sizes of paper, and scales.

use std::fmt;
use std::str::FromStr;

use glam::{DVec2, dvec2};
use psm_geometry::{Error, Number, Result};

/// A standard size of sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paper {
    name: &'static str,
    size: DVec2,
}

impl Paper {
    /// The ISO sizes, from A4 up to A0.
    pub const ISO: [Paper; 5] = [
        Paper::new("A4", 297.0, 210.0),
        Paper::new("A3", 420.0, 297.0),
        Paper::new("A2", 594.0, 420.0),
        Paper::new("A1", 841.0, 594.0),
        Paper::new("A0", 1189.0, 841.0),
    ];
    const AMERICAN: [Paper; 5] = [
        Paper::new("Letter", 279.4, 215.9),
        Paper::new("Tabloid", 431.8, 279.4),
        Paper::new("Arch C", 609.6, 457.2),
        Paper::new("Arch D", 914.4, 609.6),
        Paper::new("Arch E", 1219.2, 914.4),
    ];

    const fn new(name: &'static str, long: f64, short: f64) -> Paper {
        Paper { name, size: dvec2(long, short) }
    }

    /// The long side and the short one, in millimetres.
    pub fn size(self) -> DVec2 {
        self.size
    }

    /// All sizes of its series, from the smallest.
    pub fn series(self) -> [Paper; 5] {
        if Paper::ISO.contains(&self) { Paper::ISO } else { Paper::AMERICAN }
    }
}

impl FromStr for Paper {
    type Err = Error;

    fn from_str(text: &str) -> Result<Paper> {
        let letters = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
        let mut all = Paper::ISO.into_iter().chain(Paper::AMERICAN);
        let names: Vec<_> = all.clone().map(|paper| paper.name).collect();
        all.find(|paper| letters(paper.name) == letters(text)).ok_or_else(|| {
            Error::new(format!("\"{text:.40}\" is no size of sheet"))
                .with_hint(format!("the sizes are {}", names.join(", ")))
        })
    }
}

impl fmt::Display for Paper {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}

/// How many times larger the model is than its drawing.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Scale(f64);

impl Scale {
    /// 100 for 1:100, and 0.5 for 2:1.
    pub fn new(reduction: f64) -> Result<Scale> {
        if !(0.01..=1e9).contains(&reduction) {
            return Err(Error::new(format!("a scale is from 0.01 to 1,000,000,000, not {}", Number(reduction)))
                .with_hint("for 1:100, give 100"));
        }
        Ok(Scale(reduction))
    }

    /// The first of the scales on an architect's or a surveyor's rule that reduces at least so much.
    pub fn standard(least: f64) -> Scale {
        let least = least.max(0.01);
        let decade = libm::exp10(libm::log10(least).floor());
        let steps: &[f64] = match decade.round() as u64 {
            1000 => &[1.0, 1.25, 2.0, 2.5, 5.0],
            100.. => &[1.0, 2.0, 2.5, 5.0],
            _ => &[1.0, 2.0, 5.0],
        };
        Scale(steps.iter().find(|&&step| step * decade >= least).unwrap_or(&10.0) * decade)
    }

    /// 100 for 1:100.
    pub fn reduction(self) -> f64 {
        self.0
    }

    /// The millimetres of paper for one metre.
    pub fn millimetres(self) -> f64 {
        1000.0 / self.0
    }
}

/// `100` or `1:100`.
impl FromStr for Scale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Scale> {
        let (drawn, real) = text.split_once([':', '/']).unwrap_or(("1", text));
        match (drawn.trim().parse::<f64>(), real.trim().parse::<f64>()) {
            (Ok(drawn), Ok(real)) => Scale::new(real / drawn),
            _ => Err(Error::new(format!("\"{text:.40}\" is no scale")).with_hint("for 1:100, give 100")),
        }
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [drawn, real] = if self.0 < 1.0 { [1.0 / self.0, 1.0] } else { [1.0, self.0] }.map(Number);
        write!(out, "{drawn}:{real}")
    }
}
