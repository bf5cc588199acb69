//! A DXF file as records of numbered values.
//!
//! The `dxf` crate is not used for reading: it drops the entities it does not know and the cause of a broken one, and
//! both must be reported.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub code: i32,
    pub value: &'a [u8],
    line: usize,
}

impl Group<'_> {
    pub fn number(&self) -> Result<f64, String> {
        let text = String::from_utf8_lossy(self.value);
        let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
        number.ok_or_else(|| format!("line {} has `{text:.40}` where a number belongs", self.line))
    }
}

/// An entity, or the start of a section with its loose values.
#[derive(Default)]
pub struct Record<'a> {
    pub kind: String,
    pub groups: Vec<Group<'a>>,
}

impl<'a> Record<'a> {
    pub fn find(&self, code: i32) -> Option<&Group<'a>> {
        self.groups.iter().find(|group| group.code == code)
    }

    pub fn number_or(&self, code: i32, default: f64) -> Result<f64, String> {
        self.find(code).map_or(Ok(default), Group::number)
    }

    pub fn has_flag(&self, code: i32, mask: u32) -> bool {
        self.number_or(code, 0.0).is_ok_and(|flags| flags as u32 & mask != 0)
    }
}

#[derive(Default)]
pub struct Records<'a> {
    header: Record<'a>,
    pub entities: Vec<Record<'a>>,
}

impl<'a> Records<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, String> {
        if bytes.starts_with(b"AutoCAD Binary DXF") || bytes.starts_with(b"AC10") {
            return Err("it is a binary drawing; save it as ASCII DXF".into());
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let lines = bytes.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let mut lines = lines.zip(1_usize..).skip_while(|(line, _)| line.is_empty());
        let (mut records, mut record, mut in_entities) = (Records::default(), Record::default(), false);
        while let (Some((code, code_line)), Some((value, line))) = (lines.next(), lines.next()) {
            let code = String::from_utf8_lossy(code);
            let Ok(code) = code.parse() else {
                let found = code.chars().take(40).collect::<String>();
                return Err(format!("it is not valid DXF: line {code_line} has {found:?} where a group code belongs"));
            };
            if code != 0 {
                record.groups.push(Group { code, value, line });
                continue;
            }
            let kind = String::from_utf8_lossy(value).to_uppercase();
            let ended = std::mem::replace(&mut record, Record { kind, groups: Vec::new() });
            match ended.find(2).filter(|_| ended.kind == "SECTION").map(|name| name.value) {
                Some(name) if name.eq_ignore_ascii_case(b"HEADER") => records.header = ended,
                Some(name) => in_entities = name.eq_ignore_ascii_case(b"ENTITIES"),
                None if in_entities => records.entities.push(ended),
                None => {}
            }
            if in_entities && matches!(&*record.kind, "ENDSEC" | "EOF") {
                return Ok(records);
            }
        }
        Err(if in_entities { "it ends in the middle of its entities" } else { "it has no ENTITIES section" }.into())
    }

    pub fn variable(&self, name: &str) -> Option<&Group<'a>> {
        let at = self.header.groups.iter().position(|group| group.value.eq_ignore_ascii_case(name.as_bytes()))?;
        self.header.groups.get(at + 1)
    }

    /// Before AutoCAD 2007, text is in the code page that the header names.
    pub fn encoding(&self) -> &'static Encoding {
        if self.variable("$ACADVER").is_none_or(|version| version.value >= b"AC1021".as_slice()) {
            return UTF_8;
        }
        let page = self.variable("$DWGCODEPAGE").and_then(|page| page.value.get("ANSI_".len()..));
        match page.unwrap_or_default() {
            b"932" => encoding_rs::SHIFT_JIS,
            b"936" => encoding_rs::GBK,
            b"949" => encoding_rs::EUC_KR,
            b"950" => encoding_rs::BIG5,
            number => Encoding::for_label(&[b"windows-", number].concat()).unwrap_or(WINDOWS_1252),
        }
    }
}

/// Text with its `\U+00E9` escapes resolved.
pub fn decode(value: &[u8], encoding: &'static Encoding) -> String {
    let text = encoding.decode(value).0;
    let mut pieces = text.split("\\U+");
    let mut decoded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.get(..4).and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)) {
            Some(letter) => decoded += &format!("{letter}{}", &piece[4..]),
            None => decoded += &format!("\\U+{piece}"),
        }
    }
    decoded
}
