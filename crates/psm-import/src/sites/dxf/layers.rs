//! The layers of a drawing.

use encoding_rs::Encoding;
use rustc_hash::FxHashMap;

use super::records::{Fields, Record, Records};
use super::text::decode;
use crate::sites::layer_choice::{self, folded};

pub struct Layer {
    /// As the entity spells it.
    pub name: String,
    /// The same for all spellings.
    pub key: String,
    /// Freezing a layer also hides all that is in the blocks inserted on it.
    pub is_frozen: bool,
    pub is_off: bool,
}

pub struct Layers<'a>(FxHashMap<&'a [u8], Layer>);

impl<'a> Layers<'a> {
    pub fn new(records: &Records<'a>, encoding: &'static Encoding) -> Self {
        let rows = || records.layers.iter().filter_map(|row| Some((row.groups.find(2)?.text(), &row.groups[..])));
        let table: FxHashMap<_, _> = rows().map(|(name, row)| (folded(&decode(name, encoding)), row)).collect();
        let used = records.entities.iter().chain(&records.blocks).map(spelling);
        let mut layers = FxHashMap::default();
        for spelling in used.chain(rows().map(|(name, _)| name)) {
            layers.entry(spelling).or_insert_with(|| {
                let name = decode(spelling, encoding);
                let key = folded(&name);
                let row = table.get(&key).copied().unwrap_or_default();
                let is_off = row.number_or(62, 7.0).is_ok_and(|color| color < 0.0);
                Layer { name, key, is_frozen: row.has_flag(70, 1), is_off }
            });
        }
        Layers(layers)
    }

    pub fn of(&self, entity: &Record<'a>) -> &Layer {
        &self.0[spelling(entity)]
    }

    pub fn all(&self) -> impl Iterator<Item = &Layer> {
        self.0.values()
    }

    pub fn has(&self, name: &str) -> bool {
        let key = folded(name);
        self.0.values().any(|layer| layer.key == key)
    }

    /// CAD programs allow no comma in a name, so one parts two names, unless a layer has it after all.
    pub fn separated<'n>(&self, names: &'n [String]) -> Vec<&'n str> {
        let parts = |name: &'n String| if self.has(name) { vec![&**name] } else { name.split(',').collect() };
        names.iter().flat_map(parts).map(str::trim).collect()
    }
}

fn spelling<'a>(entity: &Record<'a>) -> &'a [u8] {
    entity.groups.find(8).map_or(b"0", |name| name.text())
}

/// For a message: each layer once, in order.
pub fn listed<'l>(layers: impl IntoIterator<Item = &'l Layer>) -> String {
    let mut layers = Vec::from_iter(layers);
    layers.sort_by_key(|layer| &layer.key);
    layers.dedup_by_key(|layer| &layer.key);
    layer_choice::listed(layers.iter().map(|layer| &*layer.name))
}
