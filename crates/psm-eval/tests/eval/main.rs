//! Runs psm programs: those in `tests/`, the examples of the reference, and the standard library.

#![expect(clippy::disallowed_methods, reason = "the tests read their programs from the repository")]

mod builtins;
mod generated;
mod integers;
mod library;
mod loading;
mod mistakes;
mod programs;
mod slips;

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use psm_eval::{Program, RunOptions};
use psm_model::{MemoryFiles, Model};
use psm_syntax::{Diagnostic, Sources};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The name and the text of each file in a folder of the project.
fn files_in(folder: &str) -> Vec<(String, String)> {
    bytes_in(folder).into_iter().map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}

fn bytes_in(folder: &str) -> Vec<(String, Vec<u8>)> {
    let paths =
        std::fs::read_dir(in_project(folder)).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    let mut files: Vec<_> =
        paths.map(|path| (path.file_name().unwrap().to_str().unwrap().into(), std::fs::read(path).unwrap())).collect();
    files.sort();
    files
}

/// On the equator, with 100 W/m² from the sky by day and by night, and no sun.
fn even_weather(years: usize) -> String {
    let days = (1..).zip([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]);
    let days = days.flat_map(|(month, count)| (1..=count).map(move |day| (month, day)));
    let rows =
        days.flat_map(|(month, day)| (1..=24).map(move |hour| format!("1999,{month},{day},{hour},,,,,,,,,,,0,100\n")));
    format!("LOCATION,Even,,,,,0,0,0,0\n{}", rows.collect::<String>().repeat(years))
}

struct Run {
    prints: Vec<String>,
    diagnostics: Vec<Diagnostic>,
    sources: Sources,
    model: Model,
}

impl Run {
    /// As `main.psm`, beside the files of `examples`, `tests/programs` and `tests/files`.
    fn of(source: &str, options: &RunOptions) -> Run {
        Run::of_files(&[("main.psm", source)], options)
    }

    /// The names and texts of `main.psm` and of further files.
    fn of_files(own: &[(&str, &str)], options: &RunOptions) -> Run {
        let beside = ["examples", "tests/programs", "tests/files"].into_iter().flat_map(bytes_in);
        let files = beside.fold(MemoryFiles::default(), |files, (name, text)| files.with(name, text));
        let weathers = [("even.epw", 1), ("twice.epw", 2)].into_iter().filter(|(name, _)| own[0].1.contains(name));
        let files = weathers.fold(files, |files, (name, years)| files.with(name, even_weather(years)));
        let files = own.iter().fold(files, |files, &(name, text)| files.with(name, text));
        let loaded = Program::load(&files, "main.psm".as_ref(), &[]);
        let Some(program) = loaded.program else {
            return Run {
                prints: Vec::new(),
                diagnostics: loaded.diagnostics,
                sources: loaded.sources,
                model: Model::default(),
            };
        };
        let prints = Mutex::new(Vec::new());
        let outcome = program.run(&files, options, &prints);
        let diagnostics = [loaded.diagnostics, outcome.diagnostics].concat();
        Run { prints: prints.into_inner(), diagnostics, sources: outcome.sources, model: outcome.model }
    }

    fn messages(&self) -> String {
        self.diagnostics.iter().map(|diagnostic| diagnostic.render_short(&self.sources) + "\n").collect()
    }
}
