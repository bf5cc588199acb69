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
    let mut ready: Vec<Vec<u8>> = Vec::new();
    for window in items.chunks(batch * BATCHES_AT_ONCE).chain([&[][..]]) {
        let mut next = Ok(Vec::new());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| next = window.par_chunks(batch).map(&bytes_of).collect());
            ready.iter().try_for_each(|bytes| out.write_all(bytes))
        })?;
        ready = next?;
    }
    Ok(())
}
