//! A list that grows without moving, so that its peak memory is its size.

use std::ops::{Index, IndexMut};

/// Just under a power of two: an allocator adds a few bytes, which would otherwise take a size class a quarter larger.
const CHUNK: usize = 1022;

#[derive(Clone, Debug)]
pub(crate) struct Chunked<T> {
    full: Vec<Vec<T>>,
    /// How many items those hold.
    passed: usize,
    last: Vec<T>,
}

impl<T> Default for Chunked<T> {
    fn default() -> Self {
        Chunked { full: Vec::new(), passed: 0, last: Vec::new() }
    }
}

impl<T> Chunked<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.passed + self.last.len()
    }

    /// Returns the item's position.
    #[inline(always)]
    pub fn push(&mut self, item: T) -> u32 {
        let position = self.len() as u32;
        if self.last.len() == self.last.capacity() {
            self.make_room();
        }
        self.last.push(item);
        position
    }

    /// Most lists are short, so the first chunk grows in a few large steps.
    #[cold]
    fn make_room(&mut self) {
        match self.last.len() {
            CHUNK => {
                self.full.push(std::mem::replace(&mut self.last, Vec::with_capacity(CHUNK)));
                self.passed += CHUNK;
            }
            length => self.last.reserve_exact((8 * length + 14).min(CHUNK) - length),
        }
    }

    pub fn truncate(&mut self, length: usize) {
        while self.passed > length {
            (self.last, self.passed) = (self.full.pop().unwrap_or_default(), self.passed - CHUNK);
        }
        self.last.truncate(length - self.passed);
    }

    /// The items from the position `first` on, in the runs in which they are stored.
    pub fn runs_from(&self, first: u32) -> impl Iterator<Item = &[T]> {
        let first = self.len().min(first as usize);
        let chunk = (first / CHUNK).min(self.full.len());
        let mut skipped = first - chunk * CHUNK;
        self.full[chunk..].iter().chain([&self.last]).map(move |chunk| &chunk[std::mem::take(&mut skipped)..])
    }

    /// Takes over all but the first items of another list, and frees it on the way.
    pub fn append(&mut self, other: Chunked<T>, mut skipped: usize, mut moved: impl FnMut(T) -> T) {
        for mut chunk in other.full.into_iter().chain([other.last]) {
            let from = skipped.min(chunk.len());
            skipped -= from;
            let mut items = chunk.drain(from..);
            while items.len() > 0 {
                if self.last.len() == self.last.capacity() {
                    self.make_room();
                }
                // Counting makes a much tighter loop than `take` does.
                let count = items.len().min(self.last.capacity() - self.last.len());
                self.last.extend((0..count).map(|_| moved(items.next().expect("they were counted"))));
            }
        }
    }
}

impl<T> Index<u32> for Chunked<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, at: u32) -> &T {
        let at = at as usize;
        self.last.get(at.wrapping_sub(self.passed)).unwrap_or_else(|| &self.full[at / CHUNK][at % CHUNK])
    }
}

impl<T> IndexMut<u32> for Chunked<T> {
    #[inline]
    fn index_mut(&mut self, at: u32) -> &mut T {
        let at = at as usize;
        self.last.get_mut(at.wrapping_sub(self.passed)).unwrap_or_else(|| &mut self.full[at / CHUNK][at % CHUNK])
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

    #[test]
    fn joined_lists_read_as_one_from_any_position() {
        let counting_to = |end: usize| {
            let mut list = Chunked::default();
            (0..end).for_each(|item| _ = list.push(item));
            list
        };
        let lengths = [0, 3, CHUNK - 1, CHUNK, CHUNK + 2, 2 * CHUNK];
        for (own, skipped) in lengths.into_iter().flat_map(|own| lengths.map(|skipped| (own, skipped))) {
            let mut list = counting_to(own);
            list.append(counting_to(2 * CHUNK), skipped, |item| item - skipped + own);
            let end = own + 2 * CHUNK - skipped;
            for first in [0, own, end, end + 1] {
                assert!(list.runs_from(first as u32).flatten().copied().eq(first..end), "{own} {skipped} {first}");
            }
        }
    }
}
