//! Any text is checked or explained, and formatting changes neither its tokens nor, a second time, anything.
#![no_main]

use psm_eval::Program;
use psm_model::MemoryFiles;
use psm_syntax::{FileId, format, tokens};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let loaded = Program::load(&MemoryFiles::default().with("main.psm", text), "main.psm".as_ref(), &[]);
    for diagnostic in &loaded.diagnostics {
        assert!(!diagnostic.render(&loaded.sources, false).is_empty());
    }
    psm_eval::on_pool(|| {
        if let Ok(formatted) = format(FileId::default(), text) {
            assert!(tokens(text).map(|(token, _)| token).eq(tokens(&formatted).map(|(token, _)| token)));
            assert_eq!(format(FileId::default(), &formatted), Ok(formatted));
        }
    });
});
