//! A header and sections of numbers, as one block of bytes.

use serde_json::Value;

#[derive(Default)]
pub struct Packet {
    sections: Vec<Vec<u32>>,
    pub length: usize,
}

impl Packet {
    pub fn section(&mut self, numbers: Vec<u32>) -> [usize; 2] {
        let place = [self.length, numbers.len()];
        self.length += numbers.len();
        self.sections.push(numbers);
        place
    }

    pub fn finish(self, header: &Value) -> Vec<u8> {
        let mut header = header.to_string().into_bytes();
        header.resize(header.len().next_multiple_of(4), b' ');
        let mut bytes = Vec::with_capacity(4 + header.len() + 4 * self.length);
        bytes.extend((header.len() as u32).to_le_bytes().into_iter().chain(header));
        self.sections.into_iter().for_each(|section| bytes.extend(section.iter().flat_map(|one| one.to_le_bytes())));
        bytes
    }
}

pub fn bits<const N: usize>(numbers: impl Into<[f32; N]>) -> [u32; N] {
    numbers.into().map(f32::to_bits)
}
