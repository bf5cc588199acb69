//! What differs on Windows and macOS.

use std::io::{self, ErrorKind};
use std::path::Path;

use psm_eval::Program;
use psm_model::{Files, MemoryFiles};

use crate::Desk;

struct IgnoringCase(MemoryFiles);

impl Files for IgnoringCase {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let names = self.list(path.parent().unwrap());
        let name = names.iter().find(|name| path.file_name().unwrap().eq_ignore_ascii_case(name));
        self.0.read(&path.with_file_name(name.ok_or(ErrorKind::NotFound)?), limit)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.0.list(folder)
    }
}

#[test]
fn on_a_disk_that_ignores_case_an_import_prefers_its_own_spelling() {
    // Gives the text that is imported, unless that is built in. Each file's text is a comment with its name.
    let imported = |import: &str, names: &[&str]| {
        let main = MemoryFiles::default().with("main.psm", format!("import {import};"));
        let files = names.iter().fold(main, |files, name| files.with(name, format!("//{name}")));
        let loaded = Program::load(&IgnoringCase(files), "main.psm".as_ref(), &["lib".into()]);
        loaded.paths[1].as_ref().map(|_| loaded.sources.file(psm_syntax::FileId(1)).text[2..].to_owned())
    };
    assert_eq!(imported("std.Masonry", &["std/masonry.psm"]), None);
    for (import, names) in [
        ("std.Masonry", &["std/Masonry.psm"][..]),
        ("std.Masonry", &["std/Masonry.PSM"]),
        ("std.Masonry", &["lib/std/Masonry.psm", "std/masonry.psm"]),
        ("Door", &["lib/Door.psm", "door.psm"]),
        ("Door", &["door.psm"]),
    ] {
        assert_eq!(imported(import, names).as_deref(), Some(names[0]));
    }
}

#[test]
fn when_one_output_cannot_be_put_in_place_none_changes() {
    let desk = Desk::with("rules { a :: b.; }");
    desk.write("old.csv", "kept");
    // The last output makes a folder of the one before, which fails as late as a file that is open in Excel.
    let outputs = "-o old.csv -o new.obj -o old.csv -o held.json -o held.json/a.csv";
    desk.fails(&format!("psm run main.psm {outputs}"), 1, "held.json");
    assert_eq!(desk.read("old.csv"), "kept");
    assert_eq!(desk.succeeds("find . -type f | sort; find . -name '.psm-*'"), "./main.psm\n./old.csv\n");
    desk.succeeds("rmdir held.json && psm run main.psm -o old.csv -o held.json");
    assert_eq!(desk.names(), ["held.json", "main.psm", "old.csv"]);
    assert!(desk.read("old.csv").starts_with("path,"));
}
