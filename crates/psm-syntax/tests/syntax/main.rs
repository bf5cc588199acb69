mod attributes;
mod formatting;
mod java;
mod limits;
mod messages;
mod mutations;
mod sketch;
mod trees;

use psm_syntax::{Diagnostic, FileId, ast};

const FILE: FileId = FileId(0);
/// Programs that between them use every construct.
const SAMPLES: [&str; 3] =
    [include_str!("samples/tower.psm"), include_str!("samples/script.psm"), include_str!("samples/Shed.psm")];

#[track_caller]
fn tree(text: &str) -> ast::File {
    let parsed = psm_syntax::parse(FILE, text);
    assert_eq!(parsed.diagnostics, [], "in {text}");
    parsed.file
}

fn errors(text: &str) -> Vec<Diagnostic> {
    psm_syntax::parse(FILE, text).diagnostics
}

/// Runs on a stack as large as the one that the parser's callers give it.
fn on_large_stack(test: impl FnOnce() + Send + 'static) {
    let thread = std::thread::Builder::new().stack_size(256 << 20).spawn(test).unwrap();
    thread.join().unwrap();
}
