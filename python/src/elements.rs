//! A row for each element.

use psm_geometry::memory::{self, Need};
use psm_lang::Derivation;
use psm_lang::model::{Element, ElementKind};
use rayon::prelude::*;
use serde_json::{Map, json};

use crate::json;
use crate::messages::Failure;

/// Each is a list in JSON, with the columns that `psm/_tables.py` names, and then an object of attributes.
pub fn rows(derivation: &Derivation) -> Result<Vec<String>, Failure> {
    let (elements, names) = (derivation.elements(), &derivation.model().names);
    elements.find_openings();
    // Types are found once, by all threads, which must not be waiting for them.
    let typed: Vec<_> = elements.iter().map(|element| (element, elements.type_name(element))).collect();
    let row = |&(element, type_name): &(Element, &str)| {
        let [volume, area] = elements.amounts(element, &elements.body(element)?);
        let size = elements.dimensions(element);
        let designation = |other: Option<Element>| other.map(|other| elements.designation(other));
        let attributes = element.attributes().into_iter();
        let attributes: Map<_, _> =
            attributes.map(|(name, value)| (names.text(name).into(), json::attribute(value))).collect();
        let row = json!([
            elements.designation(element),
            element.kind().name(),
            type_name,
            element.title(),
            designation(element.parent()),
            designation(element.enclosing(ElementKind::Storey)),
            designation(element.enclosing(ElementKind::Building)),
            size.length,
            size.height,
            size.thickness,
            volume,
            area,
            attributes,
        ]);
        let row = row.to_string();
        memory::claim(row.len(), Need::Output);
        Ok(row)
    };
    typed.par_iter().map(row).collect()
}
