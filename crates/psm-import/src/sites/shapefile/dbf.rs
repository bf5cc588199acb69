//! The dBASE table that holds the attributes of a Shapefile.

use std::ops::Range;

use serde_json::Value;

use super::code_page::CodePage;
use super::damaged;
use crate::sites::features::Feature;

/// The length of the header's fixed part, and of the description of each column.
const BLOCK: usize = 32;
const END_OF_COLUMNS: u8 = b'\r';

pub struct Dbf<'a> {
    columns: Vec<Column>,
    rows: &'a [u8],
    row_length: usize,
    code_page: CodePage,
}

struct Column {
    name: String,
    kind: u8,
    place: Range<usize>,
}

impl<'a> Dbf<'a> {
    /// `label` is the text of the .cpg file.
    pub fn new(bytes: &'a [u8], label: Option<&str>) -> Result<Self, String> {
        let header = bytes.first_chunk::<BLOCK>().ok_or_else(|| damaged("dbf"))?;
        let code_page = CodePage::of(label, header[29])?;
        Dbf::laid_out(bytes, header, code_page).ok_or_else(|| damaged("dbf"))
    }

    fn laid_out(bytes: &'a [u8], header: &[u8; BLOCK], code_page: CodePage) -> Option<Self> {
        let number = |place: Range<usize>| header[place].iter().rfold(0, |sum, &byte| sum << 8 | usize::from(byte));
        let (row_count, header_length, row_length) = (number(4..8), number(8..10), number(10..12));
        let rows = bytes.get(header_length..)?.get(..row_count.checked_mul(row_length)?)?;
        let (mut columns, mut end) = (Vec::new(), 1);
        let descriptions = bytes.get(BLOCK..header_length)?.as_chunks::<BLOCK>().0;
        for description in descriptions.iter().take_while(|description| description[0] != END_OF_COLUMNS) {
            let place = end..end + usize::from(description[16]);
            end = place.end;
            let name = code_page.decode(trimmed(&description[..11]));
            columns.extend((!place.is_empty()).then_some(Column { name, kind: description[11], place }));
        }
        (end <= row_length).then_some(Dbf { columns, rows, row_length, code_page })
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &'a [u8]> {
        self.rows.chunks(self.row_length)
    }

    pub fn add_properties(&self, row: &[u8], feature: &mut Feature) {
        for column in &self.columns {
            feature.add_property(&column.name, &self.value(column.kind, &row[column.place.clone()]));
        }
    }

    fn value(&self, kind: u8, cell: &[u8]) -> Value {
        let text = self.code_page.decode(trimmed(cell));
        match kind {
            b'I' => cell.try_into().ok().map(i32::from_le_bytes).into(),
            _ if text.is_empty() => Value::Null,
            b'C' => text.into(),
            // A missing number is a row of stars.
            b'N' | b'F' => {
                text.parse::<i64>().map_or_else(|_| text.replace(',', ".").parse::<f64>().ok().into(), Value::from)
            }
            b'L' if text != "?" => text.starts_with(['T', 't', 'Y', 'y']).into(),
            b'D' if text.len() == 8 && text.is_ascii() && text != "00000000" => {
                format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..]).into()
            }
            _ => Value::Null,
        }
    }
}

pub fn is_deleted(row: &[u8]) -> bool {
    row[0] == b'*'
}

/// Cells are padded with spaces or zeros.
fn trimmed(cell: &[u8]) -> &[u8] {
    cell.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii()
}
