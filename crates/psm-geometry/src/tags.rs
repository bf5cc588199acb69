//! The names that `tag` puts on faces, edges and vertices.

use std::sync::Arc;

/// A sorted set of names, free to copy and one word wide.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tags(Option<Arc<Vec<Arc<str>>>>);

impl Tags {
    /// The empty set.
    pub const NONE: Tags = Tags(None);

    /// The set of this name alone.
    pub fn one(name: &str) -> Tags {
        Tags(Some(Arc::new(vec![name.into()])))
    }

    /// Whether it has no name.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Case matters.
    pub fn contains(&self, name: &str) -> bool {
        self.names().iter().any(|own| &**own == name)
    }

    /// The names in either. It allocates only if each has a name that the other lacks.
    pub fn union(&self, other: &Tags) -> Tags {
        if other.names().iter().all(|name| self.contains(name)) {
            return self.clone();
        }
        if self.is_empty() {
            return other.clone();
        }
        let mut names = [self.names(), other.names()].concat();
        names.sort();
        names.dedup();
        Tags(Some(Arc::new(names)))
    }

    /// The names that `other` lacks.
    pub fn without(&self, other: &Tags) -> Tags {
        if !self.names().iter().any(|name| other.contains(name)) {
            return self.clone();
        }
        let names: Vec<_> = self.names().iter().filter(|name| !other.contains(name)).cloned().collect();
        Tags((!names.is_empty()).then(|| Arc::new(names)))
    }

    /// Sorted, each once.
    pub fn names(&self) -> &[Arc<str>] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}
