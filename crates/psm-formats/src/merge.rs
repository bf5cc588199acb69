//! Which terminals make one object of a mesh file, with `--merge`.

use indexmap::IndexMap;
use psm_draw::palette::{FinishKey, Palette};
use psm_draw::{ExportSpec, Merge};
use psm_model::{ElementId, Elements, Symbol, Terminal, TerminalId};
use rustc_hash::FxBuildHasher;

pub(crate) struct Merged {
    pub name: String,
    pub terminals: Vec<TerminalId>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Look(FinishKey),
    Element(ElementId),
    /// What is a part of no element is joined by its label, within its room or storey.
    Loose(Option<ElementId>, Symbol),
}

/// Of the terminals that are drawn, in the order of their first ones.
pub(crate) fn objects(export: &ExportSpec, merge: Merge, palette: &Palette) -> Vec<Merged> {
    let (model, mut objects) = (export.model, IndexMap::<Key, Merged, FxBuildHasher>::default());
    let (elements, mut palette) = (Elements::new(model, export.terminals, export.segments), palette.clone());
    let terminals = export.terminals.iter().map(|&id| model.terminal(id));
    for terminal in terminals.filter(|terminal| export.voids || !terminal.is_void()) {
        let key = key(terminal, merge, &palette);
        let mut name = |key: &Key| match *key {
            Key::Look(finish) => {
                let number = palette.number(finish);
                palette.get(number).name.to_string()
            }
            Key::Element(id) => {
                let element = model.element(id);
                let words = [&elements.designation(element), elements.type_name(element), &element.marking().name];
                Vec::from_iter(words.into_iter().filter(|word| !word.is_empty())).join(" ")
            }
            Key::Loose(..) => terminal.label().into(),
        };
        let entry = objects.entry(key);
        entry.or_insert_with_key(|key| Merged { name: name(key), terminals: Vec::new() }).terminals.push(terminal.id());
    }
    objects.into_values().collect()
}

fn key(terminal: Terminal, merge: Merge, palette: &Palette) -> Key {
    match (merge, terminal.whole()) {
        (Merge::Look, _) => Key::Look(palette.key(&terminal, terminal.kind())),
        (_, Some(element)) => Key::Element(element.id()),
        (_, None) => Key::Loose(terminal.element().map(|around| around.id()), terminal.symbol()),
    }
}
