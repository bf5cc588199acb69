//! Attribute files.

use psm_syntax::AttributeValue::{Boolean, List, Number, Text};
use psm_syntax::parse_attributes;

use crate::FILE;

#[test]
fn every_kind_of_value() {
    let text = "\u{FEFF}// Looks.\r\nattributes sand {\r\n brick.width = -24cm; rough = true\r\n name = \"a b\"\r\n\
                map = maps/sand-2.png tint = #d8c49a\r\n rgb = {1, .5, [0],} }\r\nattributes { }";
    let blocks = parse_attributes(FILE, text).unwrap();
    let entries: Vec<_> = blocks[0].entries.iter().map(|(name, value)| (&*name.text, value.clone())).collect();
    let expected = [
        ("brick.width", Number(-0.24)),
        ("rough", Boolean(true)),
        ("name", Text("a b".into())),
        ("map", Text("maps/sand-2.png".into())),
        ("tint", Text("#d8c49a".into())),
        ("rgb", List(vec![Number(1.0), Number(0.5), List(vec![Number(0.0)])])),
    ];
    assert_eq!(entries, expected);
    assert_eq!([&blocks[0].name.text, &blocks[1].name.text], ["sand", "attributes"]);
}

#[test]
fn mistakes_are_reported_together() {
    let found = parse_attributes(FILE, "a { x = ; y 2; z = 3cmm; }\nb { x = 1").unwrap_err();
    let messages: Vec<_> = found.iter().map(|error| &*error.message).collect();
    let expected = [
        "expected a value, found `;`",
        "expected `=` and a value, found `2`",
        "unknown unit `cmm`",
        "this `{` is never closed: expected a `}` for it",
    ];
    assert_eq!(messages, expected);
}

#[test]
fn a_comment_ends_with_any_kind_of_line_end() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = ["# Größen", "sand {", "  # Width", "  width = 2", "}"].join(line_end);
        assert_eq!(parse_attributes(FILE, &text).unwrap()[0].entries[0].1, Number(2.0));
    }
}
