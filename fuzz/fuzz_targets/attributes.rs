//! Any text is read as an attribute file, or refused with a place.
#![no_main]

use psm_syntax::{Sources, parse_attributes};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut sources = Sources::default();
    let file = sources.add("fuzz.properties", text);
    for diagnostic in parse_attributes(file, text).err().unwrap_or_default() {
        assert!(diagnostic.span.is_some() && !diagnostic.render(&sources, false).is_empty());
    }
});
