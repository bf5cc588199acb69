//! A few things that were costly to make, kept for the loop that needs them again.

const CAPACITY: usize = 16;

/// It lets go by the GreedyDual rule, so that many cheap entries do not push out a costly one that is still in use.
pub struct Cache<T> {
    /// Each with its cost, added to the floor at its last use.
    entries: Vec<(usize, T)>,
    floor: usize,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Cache { entries: Vec::new(), floor: 0 }
    }
}

impl<T> Cache<T> {
    pub fn take(&mut self, is_wanted: impl Fn(&T) -> bool) -> Option<T> {
        let at = self.entries.iter().rposition(|(_, entry)| is_wanted(entry))?;
        Some(self.entries.remove(at).1)
    }

    pub fn keep(&mut self, entry: T, cost: usize) {
        if self.entries.len() == CAPACITY {
            let cheapest = (0..CAPACITY).min_by_key(|&at| self.entries[at].0).unwrap_or(0);
            self.floor = self.entries.remove(cheapest).0;
        }
        self.entries.push((self.floor + cost, entry));
    }

    #[inline]
    pub fn retain(&mut self, mut stays: impl FnMut(&mut T) -> bool) {
        self.entries.retain_mut(|(_, entry)| stays(entry));
    }
}
