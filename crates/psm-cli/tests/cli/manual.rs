//! The manual is true: its programs run, its REPL walk-through replays, and its generated pages are current.

use std::fs;
use std::path::PathBuf;

use crate::{Desk, files_under, in_project};

fn pages() -> Vec<(PathBuf, String)> {
    let paths = files_under(&in_project("docs"), "md").into_iter().chain([in_project("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let opening = format!("{language}\n");
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(&opening)).collect()
}

#[test]
fn every_program_runs_without_a_warning() {
    let desk = Desk::new();
    desk.succeeds(&format!("cp '{}' .", in_project("docs/plot.geojson").display()));
    desk.succeeds(&format!("cp '{}' .", in_project("docs/hill.asc").display()));
    desk.succeeds(&format!("cp -r '{}' .", in_project("docs/textures").display()));
    // The reference's examples are run, and their results checked, with the table that they come from.
    let pages = pages().into_iter().filter(|(path, _)| !path.ends_with("reference.md"));
    let programs: Vec<_> = pages
        .flat_map(|(path, page)| {
            blocks(&page, "psm").into_iter().map(|program| (path.clone(), program.to_owned())).collect::<Vec<_>>()
        })
        .collect();
    assert!(programs.len() > 15 && programs.iter().any(|(_, program)| program.contains("// prints ")));
    for (path, program) in programs {
        desk.write("main.psm", &program);
        let done = desk.run("psm run main.psm -q");
        assert_eq!((done.status, &*done.errors), (Some(0), ""), "in {}", path.display());
        let promised: Vec<_> = program.lines().filter_map(|line| Some(line.split_once("// prints ")?.1)).collect();
        assert!(promised.is_empty() || done.printed.lines().eq(promised), "{program}{}", done.printed);
    }
}

#[test]
fn the_repl_walk_through_replays() {
    let transcript = blocks(&fs::read_to_string(in_project("docs/repl.md")).unwrap(), "text").concat();
    let (typed, answers): (Vec<_>, Vec<_>) = transcript.lines().partition(|line| line.starts_with("psm> "));
    let done = Desk::new().feed("psm repl", &typed.join("\n").replace("psm> ", ""));
    assert!(typed.len() > 5);
    assert_eq!((done.printed.lines().collect::<Vec<_>>(), &*done.errors), (answers, ""));
}

#[test]
fn generated_pages_and_quoted_examples_are_current() {
    for (option, page) in [("--all", "docs/reference.md"), ("--std", "docs/library.md")] {
        let is_current =
            Desk::new().succeeds(&format!("psm doc {option}")) == fs::read_to_string(in_project(page)).unwrap();
        assert!(is_current, "run docs/redraw, which writes {page}");
    }
    let readme = fs::read_to_string(in_project("README.md")).unwrap();
    assert_eq!(blocks(&readme, "psm")[0], fs::read_to_string(in_project("examples/house.psm")).unwrap());
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        let prose: String = page.split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.starts_with("http")) {
            assert!(path.parent().unwrap().join(target).exists(), "{} links to {target}", path.display());
        }
    }
}

#[test]
fn examples_and_the_library_are_formatted_and_free_of_warnings() {
    let desk = Desk::new();
    for path in ["examples", "stdlib"].into_iter().flat_map(|folder| files_under(&in_project(folder), "psm")) {
        let done = desk.run(&format!("psm fmt --check '{0}' && psm check '{0}'", path.display()));
        assert_eq!((done.status, &*done.errors), (Some(0), ""));
    }
}
