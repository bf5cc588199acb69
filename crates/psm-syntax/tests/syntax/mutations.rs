//! Damaged copies of the samples.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use psm_syntax::{Sources, format, parse, parse_attributes, parse_expression, parse_rules, tokens};

use crate::{FILE, SAMPLES, errors, sketch, tree};

const SCRAPS: &[&str] = &[
    "", " ", "\n", "\r", "\r\n", "{", "}", "(", ")", "[", "]", ";", ",", ".", ":", "::", "?", "\"", "\\", "/*", "*/",
    "//", "%", "-", "+", "@", "=", "1", "e", "é", "“", "\u{A0}", "\u{FEFF}", "\0", " else ", " rules ", " shape ",
    " new ", " class ",
];
const GAPS: &[&str] = &["", " ", "\t  ", "\n", "\n\n\n", " // c\n", "/* c */", "\n/* c\n  * d */\n", " /* c\nd */ "];

fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

fn damaged() -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), 0..4usize, select(SCRAPS)), 1..6);
    (select(&SAMPLES[..]), edits).prop_map(|(sample, edits)| {
        let mut text = sample.to_owned();
        for (at, length, scrap) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), scrap);
        }
        text
    })
}

/// A sample with other space between some of its tokens.
fn respaced() -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), select(GAPS)), 1..40);
    (select(&SAMPLES[..]), edits).prop_map(|(sample, edits)| {
        edits.into_iter().fold(sample.to_owned(), |text, (at, gap)| {
            let ranges: Vec<_> = tokens(&text).map(|(_, range)| range).collect();
            let at = at.index(ranges.len() - 1);
            let edited = [&text[..ranges[at].end], gap, &text[ranges[at + 1].start..]].concat();
            if errors(&edited).is_empty() { edited } else { text }
        })
    })
}

fn check_formatting(text: &str) {
    let Ok(formatted) = format(FILE, text) else { return assert_ne!(errors(text), []) };
    let ink = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '\u{FEFF}', "");
    assert_eq!(ink(&formatted), ink(text));
    assert_eq!(sketch::without_spans(&tree(&formatted)), sketch::without_spans(&tree(text)));
    assert_eq!(format(FILE, &formatted).unwrap(), formatted);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damage_gives_messages_that_can_be_drawn(text in damaged(), cut in any::<Index>()) {
        let (head, tail) = text.split_at(text.floor_char_boundary(cut.index(text.len())));
        for text in [&text, head, tail] {
            let mut sources = Sources::default();
            sources.add("a.psm", text);
            let mut found = parse(FILE, text).diagnostics;
            found.extend(parse_expression(FILE, text).err());
            if text.len() < 200 {
                for refusal in [parse_rules(FILE, text).err(), parse_attributes(FILE, text).err()].into_iter().flatten() {
                    prop_assert!(!refusal.is_empty());
                    found.extend(refusal);
                }
            }
            for diagnostic in found {
                prop_assert!(diagnostic.hint.is_some() && diagnostic.render(&sources, false).contains("a.psm:"));
                prop_assert!(!diagnostic.render_short(&sources).contains(['\n', '\r']));
            }
        }
    }

    #[test]
    fn formatting_damaged_text_keeps_its_tree(text in damaged()) {
        check_formatting(&text);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, ..seeded() })]

    #[test]
    fn formatting_any_layout_keeps_its_tree(text in respaced()) {
        check_formatting(&text);
    }
}

#[test]
fn one_lost_mark_gives_one_error() {
    let mut cascades = Vec::new();
    for sample in SAMPLES {
        for (_, range) in
            tokens(sample).filter(|(_, range)| [";", ",", ")", "]", "}", "::"].contains(&&sample[range.clone()]))
        {
            let found = errors(&[&sample[..range.start], " ", &sample[range.end..]].concat());
            if found.len() > 1 {
                cascades.push((
                    &sample[sample.floor_char_boundary(range.start.saturating_sub(30))..range.end],
                    found.into_iter().map(|error| error.message).collect::<Vec<_>>(),
                ));
            }
        }
    }
    assert!(cascades.is_empty(), "{cascades:#?}");
}
