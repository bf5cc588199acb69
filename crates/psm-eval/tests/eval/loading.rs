//! `load`, `loadLines`, `loadPoints` and `table`, when many sites ask.

use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use psm_eval::{Pool, Program, RunOptions, SiteSource};
use psm_model::{Files, MemoryFiles};

use crate::Run;

/// Notes each reading, and lets other threads catch up with it.
struct Watched(MemoryFiles, Mutex<Vec<PathBuf>>);

impl Files for Watched {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.1.lock().push(path.into());
        std::thread::sleep(std::time::Duration::from_millis(20));
        self.0.read(path, limit)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.0.list(folder)
    }
}

fn collection(geometries: impl Iterator<Item = String>) -> String {
    let features: Vec<_> = geometries.map(|geometry| format!(r#"{{"geometry": {geometry}}}"#)).collect();
    format!(r#"{{"features": [{}]}}"#, features.join(","))
}

/// Of 10 m, in a row.
fn square(number: u32) -> String {
    let (west, east) = (1000 + 10 * number, 1010 + 10 * number);
    format!(r#"{{"type": "Polygon", "coordinates": [[[{west}, 0], [{east}, 0], [{east}, 10], [{west}, 10]]]}}"#)
}

fn on_sites() -> RunOptions {
    RunOptions { site: Some(SiteSource { path: "row.geojson".into(), feature: None }), ..RunOptions::default() }
}

#[test]
fn a_file_is_read_once_however_many_sites_ask_at_once() {
    let source = r#"print(load("town.geojson").length, load("town.geojson", within: myShape).length,
        table("brief.csv").length);"#;
    let row = collection((0..200).map(square));
    let files = MemoryFiles::default().with("main.psm", source).with("brief.csv", "area\n50\n");
    let files = Watched(files.with("row.geojson", &*row).with("town.geojson", row), Mutex::default());
    let (program, prints) = (Program::load(&files, "main.psm".as_ref(), &[]).program.unwrap(), Mutex::new(Vec::new()));
    files.1.lock().clear();
    Pool::new(8).install(|| program.run(&files, &on_sites(), &prints));

    // Each square meets itself and those on either side.
    let expected = (0..200).map(|at| format!("200 {} 1", if at % 199 == 0 { 2 } else { 3 }));
    assert_eq!(prints.into_inner(), Vec::from_iter(expected));
    assert_eq!(files.1.into_inner(), ["row.geojson", "town.geojson", "brief.csv"].map(PathBuf::from));
}

#[test]
fn within_takes_whole_features_and_is_silent_about_the_rest() {
    let town = [
        r#"{"type": "MultiPolygon", "coordinates": [[[[1005, 5], [1025, 5], [1005, 9]]], [[[2000, 0], [2002, 0], [2000, 3]]]]}"#,
        r#"{"type": "Polygon", "coordinates": [[[1009, 19], [1019, 9], [1019, 19]]]}"#,
        r#"{"type": "Polygon", "coordinates": [[[3000, 0], [3009, 9], [3009, 0], [3000, 9]]]}"#,
        r#"{"type": "LineString", "coordinates": [[990, 5], [1020, 5]]}"#,
        r#"{"type": "LineString", "coordinates": [[990, 5], [990, 25], [1020, 25], [1020, 5]]}"#,
        r#"{"type": "MultiPoint", "coordinates": [[1008, 6]]}"#,
        r#"{"type": "Point", "coordinates": [1011, 6]}"#,
    ];
    let source = r#"print(load("town.geojson", within: myShape).sum(piece.area()));
        for (Curve line : loadLines("town.geojson", within: myShape)) print(line.length, line.@name ?? "nameless");
        rules (loadPoints("town.geojson", within: myShape)) { tree :: I("sphere", {1}) crown.; }
        for (Shape crown : solids("crown")) print(crown.x, crown.y, crown.z);"#;
    let town = collection(town.into_iter().map(String::from));
    let run = Run::of_files(&[("main.psm", source), ("row.geojson", &square(0)), ("town.geojson", &town)], &on_sites());
    assert_eq!((run.messages(), run.prints), (String::new(), ["43", "30 nameless", "3 0 -1"].map(String::from).into()));
}
