//! Making a file's bytes on all threads, and writing them in order.

use std::io::{self, Write};

use rayon::prelude::*;

/// How many batches are held in memory at a time.
pub(crate) const BATCHES_AT_ONCE: usize = 16;

/// Writes the bytes of each batch of items. The next batches are made meanwhile.
pub(crate) fn write_batches<T: Sync>(
    out: &mut dyn Write,
    items: &[T],
    batch: usize,
    bytes_of: impl Fn(&[T]) -> io::Result<Vec<u8>> + Sync,
) -> io::Result<()> {
    in_batches(items, batch, bytes_of, |bytes| out.write_all(&bytes))
}

/// Makes something of each batch of items, and has those taken in order. The next batches are made meanwhile.
pub(crate) fn in_batches<T: Sync, Made: Send, Failure: Send>(
    items: &[T],
    batch: usize,
    make: impl Fn(&[T]) -> Result<Made, Failure> + Sync,
    mut take: impl FnMut(Made) -> Result<(), Failure>,
) -> Result<(), Failure> {
    // A thread that waits for another takes up other work meanwhile, such as a whole site.
    if (1..=batch).contains(&items.len()) {
        return take(make(items)?);
    }
    let mut ready = Vec::new();
    for window in items.chunks(batch * BATCHES_AT_ONCE).chain([&[][..]]) {
        let mut next = Ok(Vec::new());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| next = window.par_chunks(batch).map(&make).collect());
            ready.drain(..).try_for_each(&mut take)
        })?;
        ready = next?;
    }
    Ok(())
}
