//! A small number for each terminal, in as few bytes as the greatest needs.

use std::hash::Hash;

use indexmap::IndexSet;
use psm_geometry::memory::{self, Need};
use psm_model::TerminalId;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde_json::{Value, json};

use super::packet::Packet;

const BATCH: usize = 1 << 14;

/// Terminals with equal keys have equal numbers. These count from 1 in the order of first use, and no key is 0.
pub(super) struct Column {
    /// With the number of its terminals. One that has no keys has no numbers.
    batches: Vec<(usize, Vec<u32>)>,
    /// The first terminal with each number from 1.
    pub firsts: Vec<TerminalId>,
}

impl Column {
    pub fn new<Key>(terminals: &[TerminalId], key_of: impl Fn(TerminalId) -> Option<Key> + Sync) -> Column
    where
        Key: Copy + Eq + Hash + Send,
    {
        drop(memory::reserve(terminals.len(), 2 * size_of::<u32>(), Need::Output));
        let number_batch = |batch: &[TerminalId]| {
            let (mut keys, mut firsts, mut numbers) = (IndexSet::<Key, FxBuildHasher>::default(), vec![], vec![]);
            let mut last = None;
            for (at, &id) in batch.iter().enumerate() {
                let Some(key) = key_of(id) else { continue };
                numbers.resize(batch.len(), 0);
                numbers[at] = match last {
                    Some((same, number)) if same == key => number,
                    _ => number_of(key, id, &mut keys, &mut firsts),
                };
                last = Some((key, numbers[at]));
            }
            (keys, firsts, (batch.len(), numbers))
        };
        let (mut keys, mut column) = (IndexSet::default(), Column { batches: Vec::new(), firsts: Vec::new() });
        for (own_keys, firsts, mut batch) in terminals.par_chunks(BATCH).map(number_batch).collect::<Vec<_>>() {
            let in_whole = |(key, id)| number_of(key, id, &mut keys, &mut column.firsts);
            let renumbered: Vec<_> = [0].into_iter().chain(own_keys.into_iter().zip(firsts).map(in_whole)).collect();
            batch.1.iter_mut().for_each(|number| *number = renumbered[*number as usize]);
            column.batches.push(batch);
        }
        column
    }

    /// Null if no terminal has a key.
    pub fn pack(self, packet: &mut Packet) -> Value {
        let width = match self.firsts.len() {
            0 => return Value::Null,
            1..0x100 => 1,
            0x100..0x1_0000 => 2,
            _ => 4,
        };
        let mut words = Vec::new();
        for (length, numbers) in self.batches {
            let end = words.len() + (width * length).div_ceil(4);
            let word = |parts: &[u32]| parts.iter().zip(0..).map(|(part, at)| part << (8 * width * at)).sum::<u32>();
            words.extend(numbers.chunks(4 / width).map(word));
            words.resize(end, 0);
        }
        json!({"width": width, "numbers": packet.section(words)})
    }
}

fn number_of<Key: Eq + Hash>(
    key: Key,
    id: TerminalId,
    keys: &mut IndexSet<Key, FxBuildHasher>,
    firsts: &mut Vec<TerminalId>,
) -> u32 {
    let (position, is_new) = keys.insert_full(key);
    firsts.extend(is_new.then_some(id));
    position as u32 + 1
}
