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

/// Numbers as text, at the end of a buffer.
pub(crate) trait PushText {
    fn push_text(&mut self, text: &str);

    fn push_integer(&mut self, number: usize) {
        self.push_text(itoa::Buffer::new().format(number));
    }

    /// The shortest text that reads back as this number.
    fn push_number(&mut self, number: f64) {
        let mut buffer = ryu::Buffer::new();
        let text = buffer.format(number + 0.0);
        self.push_text(text.strip_suffix(".0").unwrap_or(text));
    }

    fn push_rounded(&mut self, number: f64) {
        self.push_number(rounded(number));
    }
}

/// To twelve decimals, which drops the noise of rounding: 0.3, not 0.30000000000000004.
#[inline]
pub(crate) fn rounded(number: f64) -> f64 {
    if number.abs() < 1e3 { (number * 1e12).round() / 1e12 } else { number }
}

impl PushText for Vec<u8> {
    #[inline]
    fn push_text(&mut self, text: &str) {
        self.extend_from_slice(text.as_bytes());
    }
}
