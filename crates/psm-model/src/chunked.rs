//! A list that grows without moving, so that its peak memory is its size.

use std::ops::{Index, IndexMut};

const CHUNK: usize = 1 << 16;
const SHORT: usize = 1 << 11;

#[derive(Clone, Debug)]
pub(crate) struct Chunked<T> {
    full: Vec<Vec<T>>,
    last: Vec<T>,
}

impl<T> Default for Chunked<T> {
    fn default() -> Self {
        Chunked { full: Vec::new(), last: Vec::new() }
    }
}

impl<T> Chunked<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.full.len() * CHUNK + self.last.len()
    }

    /// Returns the item's position.
    #[inline(always)]
    pub fn push(&mut self, item: T) -> u32 {
        if self.last.len() == self.last.capacity() {
            self.make_room();
        }
        self.last.push(item);
        self.len() as u32 - 1
    }

    /// Most lists are short. One that is not gets its first chunk at once, rather than by copying.
    #[cold]
    fn make_room(&mut self) {
        match self.last.len() {
            CHUNK => self.full.push(std::mem::replace(&mut self.last, Vec::with_capacity(CHUNK))),
            length if length < SHORT => self.last.reserve_exact(length.max(8)),
            length => self.last.reserve_exact(CHUNK - length),
        }
    }

    pub fn truncate(&mut self, length: usize) {
        while self.full.len() * CHUNK > length {
            self.last = self.full.pop().unwrap_or_default();
        }
        self.last.truncate(length - self.full.len() * CHUNK);
    }

    pub fn into_items(self) -> impl Iterator<Item = T> {
        self.full.into_iter().flatten().chain(self.last)
    }
}

impl<T> Index<u32> for Chunked<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: u32) -> &T {
        &self.full.get(at as usize / CHUNK).unwrap_or(&self.last)[at as usize % CHUNK]
    }
}

impl<T> IndexMut<u32> for Chunked<T> {
    #[inline]
    fn index_mut(&mut self, at: u32) -> &mut T {
        &mut self.full.get_mut(at as usize / CHUNK).unwrap_or(&mut self.last)[at as usize % CHUNK]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_keep_their_positions_across_chunks() {
        let mut list = Chunked::default();
        for item in 0..3 * CHUNK as u32 {
            assert_eq!(list.push(item), item);
        }
        for length in [2 * CHUNK, CHUNK + 1, 5] {
            list.truncate(length);
            assert_eq!(list.push(7), length as u32);
            assert_eq!((list[length as u32 - 1], list[length as u32]), (length as u32 - 1, 7));
        }
    }
}
