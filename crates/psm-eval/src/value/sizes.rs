//! The sizes of a division, with the groups among them that repeat.

use std::ops::Range;

use psm_geometry::Size;
use psm_geometry::memory::{self, Need};
use smallvec::SmallVec;

use super::Value;
use crate::failure::Failure;

/// What `repeating` gives. It counts as one `Size`.
#[derive(Debug)]
pub struct Repeating(pub Vec<Size>);

#[derive(Default)]
pub struct SizeList {
    /// With each of those in a group.
    pub sizes: SmallVec<[Size; 8]>,
    pub groups: Vec<Range<usize>>,
}

impl SizeList {
    #[inline]
    pub fn push(&mut self, value: &Value) {
        match value.object() {
            None => self.sizes.push(value.size()),
            Some(Repeating(group)) => {
                memory::claim(size_of_val(&group[..]), Need::Values);
                self.groups.push(self.sizes.len()..self.sizes.len() + group.len());
                self.sizes.extend_from_slice(group);
            }
        }
    }

    pub fn extend(&mut self, values: &[Value]) {
        memory::claim(values.len() * size_of::<Size>(), Need::Values);
        values.iter().for_each(|value| self.push(value));
    }
}

#[cold]
pub fn misplaced_group() -> Failure {
    Failure::new("`repeating` belongs directly among the sizes of a `split`, or of an `along` with no offset")
        .hint("to repeat within a repeated piece, divide that piece again")
}
