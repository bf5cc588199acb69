//! The protocol's places in a text: lines, with columns in UTF-16 units.

use lsp_types::{Position, Range};

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at).filter(|&at| !text[at..].starts_with("\r\n"));
        Lines { text, starts: [0].into_iter().chain(breaks.map(|at| at + 1)).collect() }
    }

    /// A place beyond its line is the end of that line.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut units = 0;
        let is_there = |letter: char| {
            units += letter.len_utf16();
            units > position.character as usize || matches!(letter, '\n' | '\r')
        };
        self.text[start..].find(is_there).map_or(self.text.len(), |at| start + at)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, self.text[self.starts[line]..offset].encode_utf16().count() as u32)
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }
}
