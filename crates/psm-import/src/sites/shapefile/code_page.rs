//! The encoding of the text in a .dbf file.

use encoding_rs::{Encoding, WINDOWS_1252};
use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use oem_cp::code_table_type::TableType;

/// Code pages, each with the "language drivers" that stand for it in the header.
const DRIVERS: [(u16, &[u8]); 22] = [
    (437, &[1, 9, 11, 13, 15, 17, 21, 24, 25, 27]),
    (737, &[106]),
    (850, &[2, 10, 14, 16, 18, 20, 22, 26, 29, 37, 55]),
    (852, &[31, 34, 35, 64, 100, 135]),
    (857, &[107, 136]),
    (860, &[36]),
    (861, &[103]),
    (863, &[28, 108]),
    (865, &[8, 23, 102]),
    (866, &[38, 101]),
    (874, &[80, 124]),
    (932, &[19, 123]),
    (936, &[77, 122]),
    (949, &[78, 121]),
    (950, &[79, 120]),
    (1250, &[200]),
    (1251, &[201]),
    (1252, &[3, 87, 88, 89]),
    (1253, &[203]),
    (1254, &[202]),
    (1255, &[125]),
    (1257, &[204]),
];

pub enum CodePage {
    Common(&'static Encoding),
    Dos(&'static TableType),
    /// New programs then write UTF-8, and old ones Western European.
    Unstated,
}

impl CodePage {
    /// The `label` of the .cpg file counts before the `driver` of the header.
    pub fn of(label: Option<&str>, driver: u8) -> Result<CodePage, String> {
        match label.map(str::trim).filter(|label| !label.is_empty() && !label.eq_ignore_ascii_case("system")) {
            Some(label) => CodePage::labelled(label).ok_or_else(|| {
                format!("its .cpg file has the unknown encoding `{label:.40}`; write one such as UTF-8 or 1252 there")
            }),
            None => Ok(CodePage::of_driver(driver).unwrap_or(CodePage::Unstated)),
        }
    }

    /// Besides the usual names, there are `1252`, `ANSI 1252`, `OEM 850`, `ISO 88591` and `LDID/87`.
    fn labelled(label: &str) -> Option<CodePage> {
        if let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) {
            return Some(CodePage::Common(encoding.output_encoding()));
        }
        let digits = label.replace(|letter: char| !letter.is_ascii_digit(), "");
        match digits.strip_prefix("8859") {
            Some(part) => Encoding::for_label(format!("iso-8859-{part}").as_bytes()).map(CodePage::Common),
            None if label.starts_with("LDID") => CodePage::of_driver(digits.parse().ok()?),
            None => CodePage::numbered(digits.parse().ok()?),
        }
    }

    fn of_driver(driver: u8) -> Option<CodePage> {
        CodePage::numbered(DRIVERS.iter().find(|(_, drivers)| drivers.contains(&driver))?.0)
    }

    fn numbered(number: u16) -> Option<CodePage> {
        let common = codepage::to_encoding_no_replacement(number).map(CodePage::Common);
        common.or_else(|| DECODING_TABLE_CP_MAP.get(&number).map(CodePage::Dos))
    }

    pub fn decode(&self, bytes: &[u8]) -> String {
        match self {
            CodePage::Common(encoding) => encoding.decode_without_bom_handling(bytes).0.into(),
            CodePage::Dos(table) => table.decode_string_lossy(bytes),
            CodePage::Unstated => {
                str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode(bytes).0.into(), String::from)
            }
        }
    }
}
