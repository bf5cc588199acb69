//! Names as small numbers.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A name as a number, valid for the [`Names`] that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    /// From 0, in the order of interning.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The names of nodes, attributes and reports. Copies share their text until one gains a name.
#[derive(Clone, Debug, Default)]
pub struct Names(Arc<IndexSet<Arc<str>, FxBuildHasher>>);

impl Names {
    /// Adds the name if it is new.
    pub fn intern(&mut self, name: &str) -> Symbol {
        self.find(name).unwrap_or_else(|| Symbol(Arc::make_mut(&mut self.0).insert_full(name.into()).0 as u32))
    }

    /// Missing if it was never interned.
    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.0.get_index_of(name).map(|at| Symbol(at as u32))
    }

    /// The name itself.
    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.0[symbol.index()]
    }

    /// In the order of their symbols.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|name| &**name)
    }
}
