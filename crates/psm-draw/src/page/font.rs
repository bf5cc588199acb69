//! The font that the binary carries: Noto Sans, under the Apache licence. It has Latin, Greek and Cyrillic letters.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};
use unicode_normalization::UnicodeNormalization;

/// As a share of the em.
pub const CAP_HEIGHT: f64 = 0.714;
/// The regular font, then the bold.
pub const FILES: [&[u8]; 2] = [ttf_noto_sans::REGULAR, ttf_noto_sans::BOLD];
/// No sheet has room for more letters in one text.
const LONGEST: usize = 2000;

static FACES: LazyLock<[Face; 2]> =
    LazyLock::new(|| FILES.map(|file| Face::parse(file, 0).expect("the built-in fonts are sound")));

pub fn face(is_bold: bool) -> &'static Face<'static> {
    &FACES[usize::from(is_bold)]
}

/// A letter that the font lacks is its empty box.
pub fn glyph(letter: char, is_bold: bool) -> GlyphId {
    face(is_bold).glyph_index(letter).unwrap_or_default()
}

/// In ems.
pub fn advance(letter: char, is_bold: bool) -> f64 {
    let face = face(is_bold);
    f64::from(face.glyph_hor_advance(glyph(letter, is_bold)).unwrap_or_default()) / f64::from(face.units_per_em())
}

/// In ems.
pub fn width(text: &str, is_bold: bool) -> f64 {
    text.chars().map(|letter| advance(letter, is_bold)).sum()
}

/// How many bytes of a text are no wider than so many ems.
pub fn fitting(text: &str, is_bold: bool, mut ems: f64) -> usize {
    let overflows = |&(_, letter): &(usize, char)| {
        ems -= advance(letter, is_bold);
        ems < 0.0
    };
    text.char_indices().find(overflows).map_or(text.len(), |(at, _)| at)
}

/// Lines no wider than so many ems, broken between words where they can be.
pub fn wrapped(text: &str, is_bold: bool, ems: f64) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines().take(LONGEST).map(one_line) {
        let mut rest = paragraph.trim();
        while let Some(first) = rest.chars().next() {
            let most = fitting(rest, is_bold, ems).max(first.len_utf8());
            let is_at_gap = most == rest.len() || rest[most..].starts_with(' ');
            let end = if is_at_gap { most } else { rest[..most].rfind(' ').unwrap_or(most) };
            lines.push(rest[..end].to_owned());
            rest = rest[end..].trim_start();
        }
    }
    lines
}

/// Accents are joined to their letters, since macOS may keep them apart and nothing here places them.
pub fn one_line(text: &str) -> String {
    let is_unprintable = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.chars().take(LONGEST).nfc().map(|letter| if is_unprintable(letter) { ' ' } else { letter }).collect()
}

/// In the order of their code points.
pub fn lacking<'a>(texts: impl Iterator<Item = &'a str>) -> BTreeSet<char> {
    texts.flat_map(str::chars).filter(|&letter| face(false).glyph_index(letter).is_none()).collect()
}
