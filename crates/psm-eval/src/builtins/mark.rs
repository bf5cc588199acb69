//! Operations that mark a shape and all that derives from it.

use std::sync::Arc;

use psm_geometry::memory::{self, Need};
use psm_model::{AttributeValue, StyleId};
use psm_syntax::Diagnostic;

use super::{Action, Call, Entry, appearance, entry};
use crate::failure::{Failure, Result, listed};
use crate::value::integer::ALWAYS_EXACT;
use crate::value::quoted;

pub const ENTRIES: &[Entry] = &[
    entry(
        "void()",
        "Makes it empty space: kept, labelled, measured and queried, but not drawn.",
        "rules { room :: void() { terminal }; }\nvoids(\"room\").volume() => 1",
        Action::Mark(|call| Ok(call.machine.model.styles.with_void(call.here.style, true))),
    ),
    entry(
        "solid()",
        "Makes a void solid again.",
        "rules { room :: void() split(\"y\", {10%, ~1}) { solid() floor., air. }; }\nsolids(\"room\").volume() => 0.1",
        Action::Mark(|call| Ok(call.machine.model.styles.with_void(call.here.style, false))),
    ),
    entry(
        "appearance(String key, any values...)",
        "Sets how it looks; further keys may follow. `color`, `diffuse`, `ambient`, `emissive` and `specular` take \
         `\"#b5651d\"`, a CSS name, or r, g, b from 0 to 1. `material` takes a name for the quantities. `transparency`, \
         `metallic` and `roughness` take 0 to 1; `shininess` and `bumpweight` any number from 0. `texture` and `bumpmap` \
         (or `bump`) take a PNG or JPEG file, and optionally its width in metres.",
        "rules { top :: appearance(\"color\", \"tan\", \"material\", \"oak\") { terminal }; }\nsolids(\"top\")[0].color => #d2b48c",
        Action::Mark(|call| appearance::restyled(call, 0, call.here.style)),
    ),
    entry(
        "appearance(String[] look)",
        "The same from an array of keys and values, all in quotes, so that a look can have a name. `std.Materials` has some.",
        "String[] oak = {\"material\", \"oak\", \"roughness\", \"0.6\"};\nrules { top :: appearance(oak) { terminal }; }\nsolids(\"top\")[0].material => oak",
        Action::Mark(|call| appearance::restyled(call, 0, call.here.style)),
    ),
    entry(
        "set(String name, any value)",
        "Gives it an attribute, which is read as `@name` and written to tables.",
        "rules { floor :: set(\"storey\", 3) { terminal }; }\nterminals(\"floor\")[0].@storey => 3",
        Action::Mark(set),
    ),
    entry(
        "useAttributes(String file, String block)",
        "Gives it the attributes of one block of an attribute file.",
        "shape { useAttributes(\"brick.properties\", \"sand\") size(@brick.width, 1, 1) }.sx => 0.24",
        Action::Mark(use_attributes),
    ),
];

fn set(call: &mut Call) -> Result<StyleId> {
    let (name, value) = (call.at(0).clone(), call.at(1).clone());
    call.machine.weigh(&value, call.span)?;
    let model = &mut call.machine.model;
    memory::claim(name.text().len(), Need::Text);
    let name = model.names.intern(name.text());
    Ok(model.styles.with_attribute(call.here.style, name, value.to_attribute()?, true))
}

fn use_attributes(call: &mut Call) -> Result<StyleId> {
    let file = call.read(call.text(0), |resources, name| resources.attributes(name))?;
    let (wanted, names) = (call.text(1).to_owned(), || file.blocks.iter().map(|(name, _)| name.as_str()));
    if !names().any(|name| name == wanted) {
        return Err(Failure::new(format!("{} has no block {}", file.path.display(), quoted(&wanted)))
            .hint(format!("it has {}", listed(names(), "and")))
            .suggesting(&wanted, names()));
    }
    let entries = || file.blocks.iter().filter(|(name, _)| *name == wanted).flat_map(|(_, entries)| entries);
    if let Some((name, _)) = entries().find(|(_, value)| has_too_many_digits(value)) {
        call.warn(|| {
            let message = format!("`{name}` in {} has more digits than a number holds exactly", file.path.display());
            Diagnostic::warning(None, message).with_hint("put it in quotes to keep them all, as for an identifier")
        });
    }
    let (model, mut style) = (&mut call.machine.model, call.here.style);
    for (name, value) in entries() {
        let name = model.names.intern(name);
        style = model.styles.with_attribute(style, name, value.clone(), false);
    }
    if !call.machine.attribute_files.last().is_some_and(|last| Arc::ptr_eq(last, &file)) {
        call.machine.needs_order()?;
        call.machine.attribute_files.retain(|known| !Arc::ptr_eq(known, &file));
        call.machine.attribute_files.push(file.clone());
    }
    Ok(style)
}

/// Whether it is a whole number so long that reading it may have changed its last digits. `1e20` is not.
fn has_too_many_digits(value: &AttributeValue) -> bool {
    match value {
        AttributeValue::Number(number) => {
            number.abs() >= ALWAYS_EXACT && format!("{number:.14e}").parse() != Ok(*number)
        }
        AttributeValue::List(items) => items.iter().any(has_too_many_digits),
        _ => false,
    }
}
