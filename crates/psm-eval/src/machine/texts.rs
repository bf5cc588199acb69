//! A machine's own copies of short strings. Threads that count references to the same one keep each other waiting.

use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A longer string costs more to copy than sharing it does.
const LONGEST_COPIED: usize = 256;

pub fn unshared(text: &Arc<str>) -> Arc<str> {
    if text.len() <= LONGEST_COPIED { Arc::from(&**text) } else { text.clone() }
}

/// The copies of the program's literals, by the address of each, which stays while the program does.
#[derive(Default)]
pub struct Literals(FxHashMap<usize, Arc<str>>);

impl Literals {
    #[inline(never)]
    pub fn get(&mut self, literal: &Arc<str>) -> Arc<str> {
        self.0.entry(Arc::as_ptr(literal).addr()).or_insert_with(|| unshared(literal)).clone()
    }
}
