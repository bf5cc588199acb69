//! A model as the arrays that the viewer's page uses as they are.
//!
//! A parcel is the length of its header as four bytes, the header as JSON, and then sections of 32-bit numbers, all
//! little-endian. The header gives each section as `[first, count]`, counted in those numbers.
//!
//! Terminals are numbered from 0 in the order of the export, so that a parcel tells nothing of those left out.

mod compat;
mod facts;
mod scene;

use serde_json::Value;

pub use compat::{facts, scene};
pub use facts::facts_with;
pub use scene::scene_with;

#[derive(Default)]
struct Parcel {
    sections: Vec<Vec<u32>>,
    length: usize,
}

impl Parcel {
    fn section(&mut self, numbers: Vec<u32>) -> [usize; 2] {
        let place = [self.length, numbers.len()];
        self.length += numbers.len();
        self.sections.push(numbers);
        place
    }

    fn finish(self, header: &Value) -> Vec<u8> {
        let mut header = header.to_string().into_bytes();
        header.resize(header.len().next_multiple_of(4), b' ');
        let mut bytes = Vec::with_capacity(4 + header.len() + 4 * self.length);
        bytes.extend((header.len() as u32).to_le_bytes().into_iter().chain(header));
        self.sections.into_iter().for_each(|section| bytes.extend(section.iter().flat_map(|one| one.to_le_bytes())));
        bytes
    }
}

fn bits<const N: usize>(numbers: impl Into<[f32; N]>) -> [u32; N] {
    numbers.into().map(f32::to_bits)
}
