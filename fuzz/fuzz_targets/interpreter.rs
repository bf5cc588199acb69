//! Any valid program ends with closed solids, or with an error.
#![no_main]

#[path = "../src/programs.rs"]
mod programs;
#[path = "../src/soundness.rs"]
mod soundness;

use psm_eval::{Program, RunOptions};
use psm_model::MemoryFiles;

libfuzzer_sys::fuzz_target!(|choices: &[u8]| {
    let source = programs::generate(choices);
    let files = MemoryFiles::default().with("main.psm", &*source);
    let loaded = Program::load(&files, "main.psm".as_ref(), &[]);
    let Some(program) = loaded.program else { return };
    let options = RunOptions { segments: 12, max_shapes: 500, max_steps: 5000, ..RunOptions::default() };
    assert_eq!(soundness::fault(&program.run(&files, &options, &()).model), None, "{source}");
});
