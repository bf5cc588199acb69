//! A list that grows without moving, so that its peak memory is its size.

use std::ops::{Index, IndexMut};

/// Just under a power of two: an allocator adds a few bytes, which would otherwise take a size class a quarter larger.
const CHUNK_BYTES: usize = (1 << 16) - 64;

#[derive(Clone, Debug)]
pub(crate) struct Chunked<T> {
    full: Vec<Vec<T>>,
    /// How many positions those take up.
    passed: usize,
    last: Vec<T>,
}

impl<T> Default for Chunked<T> {
    fn default() -> Self {
        Chunked { full: Vec::new(), passed: 0, last: Vec::new() }
    }
}

impl<T> Chunked<T> {
    const CHUNK: usize = CHUNK_BYTES / size_of::<T>();

    /// With any gaps that [`Chunked::splice`] has left.
    #[inline]
    pub fn len(&self) -> usize {
        self.passed + self.last.len()
    }

    /// Returns the item's position. It is made once there is room, so that it is written straight to its place.
    #[inline(always)]
    pub fn push_with(&mut self, item: impl FnOnce() -> T) -> u32 {
        // Unlike `if`, this shows the compiler that `push` need not grow the chunk.
        while self.last.len() == self.last.capacity() {
            self.grow();
        }
        let position = self.len() as u32;
        self.last.push(item());
        position
    }

    /// Most lists are short, so the first chunk grows in a few large steps.
    #[cold]
    fn grow(&mut self) {
        match self.last.len() {
            length if length == Self::CHUNK => {
                self.full.push(std::mem::replace(&mut self.last, Vec::with_capacity(Self::CHUNK)));
                self.passed += Self::CHUNK;
            }
            length => self.last.reserve_exact((8 * length + 14).min(Self::CHUNK) - length),
        }
    }

    pub fn truncate(&mut self, length: usize) {
        while self.passed > length {
            (self.last, self.passed) = (self.full.pop().unwrap_or_default(), self.passed - Self::CHUNK);
        }
        self.last.truncate(length - self.passed);
    }

    /// The items from the position `first` on, in the runs in which they are stored.
    pub fn runs_from(&self, first: u32) -> impl Iterator<Item = &[T]> {
        let first = self.len().min(first as usize);
        let chunk = (first / Self::CHUNK).min(self.full.len());
        let mut skipped = first - chunk * Self::CHUNK;
        self.full[chunk..].iter().chain([&self.last]).map(move |chunk| &chunk[std::mem::take(&mut skipped)..])
    }

    /// Takes over all but the first items of another list, and frees it on the way.
    pub fn append(&mut self, other: Chunked<T>, mut skipped: usize, moved: impl Fn(&T) -> T + Copy) {
        for chunk in other.full.into_iter().chain([other.last]) {
            let mut items = &chunk[skipped.min(chunk.len())..];
            skipped = skipped.saturating_sub(chunk.len());
            while !items.is_empty() {
                if self.last.len() == self.last.capacity() {
                    self.grow();
                }
                let fitting;
                (fitting, items) = items.split_at(items.len().min(self.last.capacity() - self.last.len()));
                self.last.extend(fitting.iter().map(moved));
            }
        }
    }

    /// As [`Chunked::append`], but a long list hands over its chunks as they are, which leaves a gap in the positions.
    /// Returns the new position of the first item that is not skipped.
    pub fn splice(&mut self, other: Chunked<T>, skipped: usize) -> u32
    where
        T: Clone,
    {
        if other.full.is_empty() {
            let first = self.len();
            self.append(other, skipped, T::clone);
            return first as u32;
        }
        let first = self.passed + Self::CHUNK + skipped;
        self.last.shrink_to_fit();
        self.full.push(std::mem::replace(&mut self.last, other.last));
        self.full.extend(other.full);
        self.passed = self.full.len() * Self::CHUNK;
        first as u32
    }
}

/// Reads a list, quickest if each position is near the last.
pub(crate) struct Cursor<'a, T> {
    list: &'a Chunked<T>,
    chunk: &'a [T],
    /// The position of the chunk's first item.
    start: u32,
}

impl<'a, T> Cursor<'a, T> {
    pub fn new(list: &'a Chunked<T>) -> Self {
        Cursor { list, chunk: &[], start: 0 }
    }

    #[inline(always)]
    pub fn get(&mut self, at: u32) -> &'a T {
        self.chunk.get(at.wrapping_sub(self.start) as usize).unwrap_or_else(|| {
            std::hint::cold_path();
            self.chunk = self.list.full.get(at as usize / Chunked::<T>::CHUNK).unwrap_or(&self.list.last);
            self.start = at - at % Chunked::<T>::CHUNK as u32;
            &self.chunk[(at - self.start) as usize]
        })
    }
}

impl<T> Index<u32> for Chunked<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, at: u32) -> &T {
        let at = at as usize;
        self.last.get(at.wrapping_sub(self.passed)).unwrap_or_else(|| &self.full[at / Self::CHUNK][at % Self::CHUNK])
    }
}

impl<T> IndexMut<u32> for Chunked<T> {
    #[inline]
    fn index_mut(&mut self, at: u32) -> &mut T {
        let at = at as usize;
        self.last
            .get_mut(at.wrapping_sub(self.passed))
            .unwrap_or_else(|| &mut self.full[at / Self::CHUNK][at % Self::CHUNK])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CHUNK: usize = Chunked::<usize>::CHUNK;

    #[test]
    fn items_keep_their_positions_across_chunks() {
        let mut list = counting_to(3 * CHUNK);
        let mut cursor = Cursor::new(&list);
        for at in [0, CHUNK - 1, CHUNK, 3 * CHUNK - 1, 1, 2 * CHUNK] {
            assert_eq!((list[at as u32], *cursor.get(at as u32)), (at, at));
        }
        for length in [2 * CHUNK, CHUNK + 1, 5] {
            list.truncate(length);
            assert_eq!(list.push_with(|| 7), length as u32);
            assert_eq!((list[length as u32 - 1], list[length as u32]), (length - 1, 7));
        }
    }

    const LENGTHS: [usize; 6] = [0, 3, CHUNK - 1, CHUNK, CHUNK + 2, 2 * CHUNK];

    fn pairs_of_lengths() -> impl Iterator<Item = (usize, usize)> {
        LENGTHS.into_iter().flat_map(|first| LENGTHS.map(|second| (first, second)))
    }

    fn counting_to(end: usize) -> Chunked<usize> {
        let mut list = Chunked::default();
        (0..end).for_each(|item| _ = list.push_with(|| item));
        list
    }

    #[test]
    fn a_spliced_list_keeps_its_items_in_a_row_and_can_be_cut_off_again() {
        for (own, added) in pairs_of_lengths() {
            let (mut list, skipped) = (counting_to(own), added.min(2));
            let first = list.splice(counting_to(added), skipped);
            assert!((first..list.len() as u32).map(|at| list[at]).eq(skipped..added), "{own} {added}");
            list.truncate(own);
            (own..3 * CHUNK).for_each(|item| assert_eq!(list.push_with(|| item), item as u32));
            assert!((0..3 * CHUNK).all(|at| list[at as u32] == at), "{own} {added}");
        }
    }

    #[test]
    fn joined_lists_read_as_one_from_any_position() {
        for (own, skipped) in pairs_of_lengths() {
            let mut list = counting_to(own);
            list.append(counting_to(2 * CHUNK), skipped, |item| item - skipped + own);
            let end = own + 2 * CHUNK - skipped;
            for first in [0, own, end, end + 1] {
                assert!(list.runs_from(first as u32).flatten().copied().eq(first..end), "{own} {skipped} {first}");
            }
        }
    }
}
