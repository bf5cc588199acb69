//! A line of a GIS or CAD file: a curve that has attributes.

use std::any::Any;

use psm_geometry::Curve;
use psm_model::AttributeValue;

use super::{Object, Value};
use crate::failure::{Cause, Failure, Result, listed};
use crate::types::Base;

#[derive(Debug, PartialEq)]
pub struct FeatureLine {
    pub curve: Curve,
    pub attributes: Vec<(String, AttributeValue)>,
}

impl Object for FeatureLine {
    fn base(&self) -> Base {
        Base::Curve
    }

    fn in_words(&self) -> String {
        self.curve.in_words()
    }

    fn is_like(&self, other: &Value) -> bool {
        other.object() == Some(self)
    }

    fn wrapped(&self) -> Option<&dyn Any> {
        Some(&self.curve)
    }
}

/// Of any curve. One that a program has made has none.
pub fn curve_attribute(curve: &Value, name: &str, is_optional: bool) -> Result<Value> {
    let attributes = curve.object::<FeatureLine>().map_or(&[][..], |line| &line.attributes);
    if let Some((_, value)) = attributes.iter().rfind(|(own, _)| own == name) {
        return Ok(value.into());
    }
    if is_optional {
        return Err(Failure::new("").because(Cause::MissingAttribute));
    }
    let mut known: Vec<_> = attributes.iter().map(|(name, _)| name.as_str()).collect();
    known.sort_unstable();
    Err(Failure::new(format!("this curve has no attribute `{name}`"))
        .hint(format!("give a default, as in `@{name} ?? 1`; it has {}", listed(&known, "and")))
        .suggesting(name, known))
}
