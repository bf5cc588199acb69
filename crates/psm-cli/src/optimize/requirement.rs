//! What `--require` says.

use std::fmt;
use std::str::FromStr;

use psm_geometry::Number;

use super::figure::rounded;
use crate::values;

/// The longer of two that start alike comes first.
const SIGNS: [(&str, Relation); 8] = [
    ("<=", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("==", Relation::Equal),
    ("<", Relation::Below),
    (">", Relation::Above),
    ("≤", Relation::AtMost),
    ("≥", Relation::AtLeast),
    ("=", Relation::Equal),
];

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    AtMost,
    AtLeast,
    Below,
    Above,
    Equal,
}

#[derive(Clone)]
pub struct Requirement {
    pub name: String,
    relation: Relation,
    pub bound: f64,
}

impl Requirement {
    /// Positive if the figure breaks it. It is a share of the bound, so that requirements in different units add up.
    pub fn excess(&self, figure: f64) -> f64 {
        let above = (figure - self.bound) / if self.bound == 0.0 { 1.0 } else { self.bound.abs() };
        match self.relation {
            Relation::AtMost => above,
            Relation::AtLeast => -above,
            Relation::Below => above.next_up(),
            Relation::Above => (-above).next_up(),
            Relation::Equal => above.abs(),
        }
    }
}

impl FromStr for Requirement {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Requirement, Self::Err> {
        let read = || {
            let (name, rest) = text.split_at(text.find(['<', '>', '=', '≤', '≥', '!'])?);
            let (bound, relation) =
                SIGNS.iter().find_map(|&(sign, relation)| Some((rest.strip_prefix(sign)?, relation)))?;
            let (bound, whole) = bound.trim().strip_suffix('%').map_or((bound, 1.0), |percent| (percent, 100.0));
            let bound = rounded(values::number(bound)?.value / whole);
            (!name.trim().is_empty()).then(|| Requirement { name: name.trim().into(), relation, bound })
        };
        read().ok_or("write a name, one of <= >= < > == and a number, all in quotes, such as \"coverage <= 0.3\"")
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = SIGNS.iter().find(|(_, relation)| *relation == self.relation).map_or("", |(sign, _)| sign);
        write!(out, "{} {sign} {}", self.name, Number(self.bound))
    }
}
