//! The names in a drawing.

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};

use super::records::Records;

/// Before AutoCAD 2007, text is in the code page that the header names.
pub fn encoding(records: &Records) -> &'static Encoding {
    let page = records.variable("$DWGCODEPAGE").map(|page| page.text().to_ascii_uppercase());
    if records.variable("$ACADVER").is_none_or(|version| version.text() >= b"AC1021".as_slice()) {
        return UTF_8;
    }
    let page = page.unwrap_or_default();
    match page.strip_prefix(b"ANSI_").or(page.strip_prefix(b"DOS")).unwrap_or_default() {
        b"866" => encoding_rs::IBM866,
        b"932" => SHIFT_JIS,
        b"936" => GBK,
        b"949" => EUC_KR,
        b"950" => BIG5,
        number => Encoding::for_label(&[b"windows-", number].concat()).unwrap_or(WINDOWS_1252),
    }
}

/// Text with its escapes resolved.
pub fn decode(value: &[u8], encoding: &'static Encoding) -> String {
    let text = encoding.decode(value).0;
    let mut pieces = text.split('\\');
    let mut decoded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        decoded += &unescaped(piece).unwrap_or_else(|| format!("\\{piece}"));
    }
    decoded
}

/// After the backslash, `U+00E9` is a code point, and `M+18C9A` is two bytes in the first of the Asian code pages.
fn unescaped(piece: &str) -> Option<String> {
    let hex = |text: &str| u16::from_str_radix(text.get(..4)?, 16).ok();
    if let Some(rest) = piece.strip_prefix("U+") {
        return Some(format!("{}{}", char::from_u32(hex(rest)?.into())?, &rest[4..]));
    }
    let pages = [("M+1", SHIFT_JIS), ("M+2", BIG5), ("M+3", EUC_KR), ("M+5", GBK)];
    let (rest, page) = pages.into_iter().find_map(|(start, page)| Some((piece.strip_prefix(start)?, page)))?;
    Some(format!("{}{}", page.decode_without_bom_handling(&hex(rest)?.to_be_bytes()).0, &rest[4..]))
}
