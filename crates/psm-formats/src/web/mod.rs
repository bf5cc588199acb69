//! A model as the arrays that the viewer's page uses as they are.
//!
//! A parcel is the length of its header as four bytes, the header as JSON, and then sections of 32-bit numbers, all
//! little-endian. The header gives each section as `[first, count]`, counted in those numbers.

mod facts;
mod scene;

use serde_json::Value;

pub use facts::facts;
pub use scene::scene;

#[derive(Default)]
struct Parcel(Vec<u32>);

impl Parcel {
    fn section(&mut self, numbers: &[u32]) -> [usize; 2] {
        self.0.extend_from_slice(numbers);
        [self.0.len() - numbers.len(), numbers.len()]
    }

    fn finish(self, header: &Value) -> Vec<u8> {
        let mut header = header.to_string().into_bytes();
        header.resize(header.len().next_multiple_of(4), b' ');
        let mut bytes = Vec::with_capacity(4 + header.len() + 4 * self.0.len());
        bytes.extend((header.len() as u32).to_le_bytes().into_iter().chain(header));
        bytes.extend(self.0.iter().flat_map(|number| number.to_le_bytes()));
        bytes
    }
}

fn bits<const N: usize>(numbers: impl Into<[f32; N]>) -> [u32; N] {
    numbers.into().map(f32::to_bits)
}
