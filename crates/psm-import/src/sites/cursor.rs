//! Numbers from a binary file whose counts may lie. Each read gives `None` where the bytes run out.

use glam::{DVec2, dvec2};
use psm_geometry::memory::{self, Need};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a [u8],
    pub is_big_endian: bool,
}

impl<'a> Cursor<'a> {
    pub fn little_endian(rest: &'a [u8]) -> Self {
        Cursor { rest, is_big_endian: false }
    }

    pub fn big_endian(rest: &'a [u8]) -> Self {
        Cursor { rest, is_big_endian: true }
    }

    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    pub fn count(&mut self) -> Option<usize> {
        self.ordered().map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    /// Each has `numbers` coordinates, of which the first two are kept.
    pub fn points(&mut self, count: usize, numbers: usize) -> Option<Vec<DVec2>> {
        let bytes = self.take(count.checked_mul(8 * numbers)?)?;
        memory::claim(100 + count * size_of::<DVec2>(), Need::Facets);
        let point = |rest| {
            let mut own = Cursor { rest, ..*self };
            Some(dvec2(f64::from_le_bytes(own.ordered()?), f64::from_le_bytes(own.ordered()?)))
        };
        bytes.chunks(8 * numbers).map(point).collect()
    }

    /// The least significant first.
    fn ordered<const N: usize>(&mut self) -> Option<[u8; N]> {
        let mut bytes: [u8; N] = self.take(N)?.try_into().ok()?;
        if self.is_big_endian {
            bytes.reverse();
        }
        Some(bytes)
    }
}

/// Refuses what would overflow in an index.
pub fn checked(points: Vec<DVec2>) -> Result<Vec<DVec2>, String> {
    let is_sound = points.iter().all(|point| point.abs().cmplt(DVec2::splat(1e15)).all());
    if is_sound { Ok(points) } else { Err("one of its coordinates is not a number, or is far too large".into()) }
}
