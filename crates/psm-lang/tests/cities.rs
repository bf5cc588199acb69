//! Sites that are written as they finish, and shares of them, must give the files of one whole model.

#![expect(clippy::disallowed_methods, reason = "the tests set up files, and read the outputs back")]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use psm_lang::model::Kind;
use psm_lang::{
    Engine, Error, ErrorKind, Export, Host, Merge, Options, Output, OutputOptions, Program, Shares, Sharing,
};
use tempfile::TempDir;

const NAMES: [&str; 8] = ["a.json", "a.csv", "a.geojson", "a.obj", "a.gpkg", "a.cityjson", "a.city.jsonl", "a.tiles"];
const SIDE: usize = 5;

const MASSES: &str = "rules { lot :: extrude(@height) mass.; }";
/// With all that is counted on from site to site: types, numbers, materials, columns, schedules and random draws.
const HOUSES: &str = r#"import std.Openings;
    before { rules { old :: T(0, 0, 80) I("box", {9, 9, 9}) context() barn.; } report("barns", 1); }
    rules {
        lot    :: element("building") extrude(@height) repeat("y", {~3}) element("storey") storey;
        storey :: inset(0.3) { border: element("wall") facade, inside: element("space") void() room. };
        facade :: split("x", {~1, @height / 10, ~1}) { wall, split("y", {1, 1.2, ~1}) { wall, Openings.window(), wall }, wall };
        wall : rand() < 0.3 : appearance("material", "brick") appearance("texture", "brick.png") set("late", true) brick.;
        wall :: appearance("material", "render") plaster.;
    }
    report("height", @height);
    if (@height > 9) schedule("Tall", elements("window")).by(sill: piece.y).sum(volume: piece.volume());
    schedule("Rooms", voids("room")).by(height: piece.sy).sum(area: piece.sx * piece.sz);"#;
/// Each site's sun depends on its neighbours, and on what they have drawn.
const SUNLIT: &str = r#"location(52deg, 9deg);
    rules { lot :: extrude(@height + rand(0, 9)) mass.; }
    stage sun {
        Scene town = scene("mass");
        Sun day = sunPath("03-21");
        rules (solids("mass")) {
            body :: comp("f") { side: repeat("y", {~3}) tile };
            tile :: set("sun", town.sunHours(scope, day)) report("sun", @sun) panel.;
        }
    }"#;

/// A folder with a grid of 10 m squares, 14 m apart, which are listed in no order of place.
struct Town(TempDir);

impl Town {
    fn new() -> Town {
        let feature = |number: usize| {
            let at = number * 7 % (SIDE * SIDE);
            let (x, y) = (500_000 + 14 * (at % SIDE), 5_800_000 + 14 * (at / SIDE));
            let ring = [[x, y], [x + 10, y], [x + 10, y + 10], [x, y + 10], [x, y]];
            let named = if number % 6 == 5 { r#", "street": "Mill \"Lane\", 3""# } else { "" };
            format!(
                r#"{{"type": "Feature", "properties": {{"id": "p{number}", "height": {}{named}}},
                "geometry": {{"type": "Polygon", "coordinates": [{ring:?}]}}}}"#,
                Town::height(number)
            )
        };
        let features = Vec::from_iter((0..SIDE * SIDE).map(feature)).join(",");
        let town = Town(TempDir::with_prefix("psm cité ").unwrap());
        let crs = r#"{"type": "name", "properties": {"name": "EPSG:25832"}}"#;
        fs::write(town.path("plots.geojson"), format!(r#"{{"crs": {crs}, "features": [{features}]}}"#)).unwrap();
        let picture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/textures/brick.png");
        fs::copy(picture, town.path("brick.png")).unwrap();
        town
    }

    fn height(site: usize) -> usize {
        6 + 3 * (site % 4)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn load(&self, source: &str) -> Program {
        Engine::new().threads(3).load_text(self.path("main.psm"), source).unwrap()
    }

    fn options(&self) -> Options {
        Options::new().site(self.path("plots.geojson")).seed(5)
    }

    fn outputs(&self, folder: &str) -> [PathBuf; 8] {
        NAMES.map(|name| self.path(folder).join(name))
    }

    fn shares(&self, program: &Program, options: &Options, margin: f64) -> Shares {
        let sharing = Sharing::new(self.path("shares")).margin(margin).sites_per_share(4);
        program.shares(options, self.outputs("shared"), sharing).unwrap()
    }

    fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![self.path(folder)]);
        while let Some(inner) = folders.pop() {
            for path in fs::read_dir(inner).unwrap().map(|entry| entry.unwrap().path()) {
                match fs::read(&path) {
                    Ok(bytes) => drop(files.insert(path.strip_prefix(self.path(folder)).unwrap().into(), bytes)),
                    Err(_) => folders.push(path),
                }
            }
        }
        files
    }

    #[track_caller]
    fn assert_same(&self, one: &str, other: &str) {
        let (one, other) = (self.files(one), self.files(other));
        assert_eq!(Vec::from_iter(one.keys()), Vec::from_iter(other.keys()));
        assert!(one.len() > NAMES.len());
        one.iter().for_each(|(name, bytes)| assert!(other[name] == *bytes, "{name:?} differs"));
    }
}

fn joined(shares: &Shares) -> Export {
    shares.pending().into_iter().rev().for_each(|number| shares.derive(number, &()).unwrap());
    shares.join(&()).unwrap()
}

#[test]
fn pieces_and_shares_give_the_files_of_the_whole() {
    for (source, selection) in [(MASSES, None), (HOUSES, None), (HOUSES, Some("brick")), (SUNLIT, None)] {
        let town = Town::new();
        let (program, options) = (town.load(source), selection.into_iter().fold(town.options(), Options::select));
        let whole = program.run(&options).unwrap();
        whole.write_all(town.outputs("whole")).unwrap();
        let pieces = program.export(&options, town.outputs("pieces"), &()).unwrap();
        for (mut export, folder) in [(pieces, "pieces"), (joined(&town.shares(&program, &options, 100.0)), "shared")] {
            export.finish().unwrap();
            town.assert_same("whole", folder);
            assert_eq!(export.messages().to_string(), whole.messages().to_string());
        }
    }
}

#[test]
fn the_quantities_are_those_of_the_formula() {
    let town = Town::new();
    let quantities = town.load(HOUSES).export(&town.options(), [""; 0], &()).unwrap().quantities().unwrap();
    let heights = || (0..SIDE * SIDE).map(Town::height);
    let windows = quantities.elements.iter().filter(|row| row.kind.name() == "window");
    // A window is a tenth of its building's height wide, and there are four to a storey.
    let expected = (0..4).map(|at| {
        let height = Town::height(at);
        (format!("W{}", at + 1), (heights().filter(|&own| own == height).count() * 4 * height / 3) as u64)
    });
    assert_eq!(Vec::from_iter(windows.map(|row| (row.type_name.clone(), row.count))), Vec::from_iter(expected));
    let rooms = quantities.schedules.iter().find(|schedule| &*schedule.name == "Rooms").unwrap();
    assert!((rooms.total(2).unwrap() - 9.4 * 9.4 * heights().sum::<usize>() as f64 / 3.0).abs() < 1e-6);
    let reports = quantities.pieces.reports.iter().map(|(name, report)| (&**name, report.sum.value() as usize));
    assert_eq!(Vec::from_iter(reports), [("barns", 1), ("height", heights().sum())]);
}

#[test]
fn a_site_too_large_to_cut_ahead_is_written_alike() {
    let town = Town::new();
    let program = town.load(
        r#"rules { lot : @id == "p1" : extrude(11) repeat("x", {0.1}) repeat("y", {0.1}) repeat("z", {1}) brick;
                   lot :: extrude(3) mass.; brick : piece.index == 3 && rand() < 0.1 : kept.; brick :: nil; }"#,
    );
    let whole = program.run(&town.options()).unwrap();
    assert!(whole.model().shape_count() > 110_000);
    whole.write_all(town.outputs("whole")).unwrap();
    program.export(&town.options(), town.outputs("pieces"), &()).unwrap().finish().unwrap();
    town.assert_same("whole", "pieces");
}

#[test]
fn the_limit_counts_only_the_shapes_that_are_held() {
    let town = Town::new();
    let bricks = r#"repeat("x", {1}) repeat("z", {1}) brick."#;
    let in_main = format!("rules {{ lot :: extrude(1) {bricks}; }}");
    let in_stage =
        format!("rules {{ lot :: extrude(1) mass.; }} stage last {{ rules (solids()) {{ a :: {bricks}; }} }}");
    let options = town.options().max_shapes(500);
    let count = |source: &str, output: Output| {
        let export = town.load(source).export(&options, [output], &()).unwrap();
        let solids = export.quantities().unwrap().pieces.totals(Kind::Solid).count;
        export.failure().map_or(Ok(solids), |error| Err(error.message().contains("limit of 500 shapes")))
    };
    let merged = Output::new(town.path("a.obj")).options(OutputOptions::new().merge(Merge::Look));
    for source in [in_main, in_stage] {
        let to = |name| Output::new(town.path(name));
        assert_eq!(count(&source, to("a.csv")), Ok(2500));
        assert_eq!(count(&format!(r#"{source} after {{ print(total("x")); }}"#), to("a.csv")), Ok(2500));
        assert_eq!(count(&source, to("a.glb")), Err(true));
        assert_eq!(count(&source, merged.clone()), Err(true));
        let reading = format!("int all() {{ return solids().length; }} {source} after {{ print(all()); }}");
        assert_eq!(count(&reading, to("a.csv")), Err(true));
        assert_eq!(count(&source.replace("{1}", "{0.2}"), to("a.csv")), Err(true));
    }
}

#[test]
fn an_after_that_only_computes_sees_all_reports() {
    let town = Town::new();
    let source = format!(
        r#"param double share = 2; before {{ report("h", 1000); }} {MASSES} report("h", @height);
        double part(double all) {{ return all / share; }}
        after {{ print(format(part(total("h")), 1)); report("half", part(total("h"))); }}"#
    );
    let (program, printed) = (town.load(&source), Printed::default());
    program.run(&town.options()).unwrap().write_all(town.outputs("whole")).unwrap();
    program.export(&town.options(), town.outputs("pieces"), &printed).unwrap().finish().unwrap();
    town.assert_same("whole", "pieces");
    let half = (1000 + (0..SIDE * SIDE).map(Town::height).sum::<usize>()) as f64 / 2.0;
    assert_eq!(printed.0.into_inner().unwrap(), [format!("{half:.1}")]);
}

#[derive(Default)]
struct Printed(Mutex<Vec<String>>);

impl Host for Printed {
    fn print(&self, line: &str) {
        self.0.lock().unwrap().push(line.into());
    }
}

#[test]
fn without_a_margin_the_sun_comes_in_at_the_edges() {
    let town = Town::new();
    let (program, options) = (town.load(SUNLIT), town.options());
    let sun = |export: Export| export.quantities().unwrap().pieces.reports[0].1.sum.value();
    let [none, near, all] = [0.0, 6.0, 100.0].map(|margin| sun(joined(&town.shares(&program, &options, margin))));
    assert!(none > near && near > all, "{none} {near} {all}");
    assert_eq!(all, sun(program.export(&options, [""; 0], &()).unwrap()));
}

#[test]
fn a_share_tells_only_of_its_own_sites() {
    let town = Town::new();
    let source = r#"print(@id); assert(@id != "p3", "too wet"); warn("dry enough");
        rules { lot :: extrude(3) mass.; }
        stage look { Scene town = scene(); print(@id + "!"); assert(@id != "p9", "too dark"); }"#;
    let (program, options, printed) = (town.load(source), town.options(), Printed::default());
    let shares = town.shares(&program, &options, 100.0);
    (0..shares.count()).for_each(|number| shares.derive(number, &printed).unwrap());
    assert_eq!(printed.0.lock().unwrap().len(), 2 * SIDE * SIDE - 1);
    let export = shares.join(&()).unwrap();
    let messages = export.messages();
    let mut told = Vec::from_iter(messages.diagnostics().iter().map(|one| (one.message.split(": ").last(), one.count)));
    told.sort();
    assert_eq!(told, [(Some("dry enough"), 24), (Some("too dark"), 1), (Some("too wet"), 1)]);
    assert!(export.has_model() && export.failure().is_some());
    assert_eq!(export.quantities().unwrap().pieces.totals(Kind::Solid).count, 23);
}

#[test]
fn a_share_is_done_until_something_that_it_was_made_from_changes() {
    let town = Town::new();
    let (program, options) = (town.load(HOUSES), town.options());
    let shares = town.shares(&program, &options, 9.0);
    let all = Vec::from_iter(0..(SIDE * SIDE).div_ceil(4));
    assert_eq!(shares.pending(), all);
    joined(&shares);
    assert_eq!(town.shares(&town.load(HOUSES), &options.clone().max_shapes(99_999), 9.0).pending(), [0; 0]);
    for other in [
        town.shares(&program, &options.clone().seed(6), 9.0),
        town.shares(&program, &options, 10.0),
        town.shares(&town.load(&HOUSES.replace("0.3", "0.4")), &options, 9.0),
    ] {
        assert_eq!(other.pending(), all);
    }

    let whole = fs::read(town.path("shares/2.share")).unwrap();
    fs::write(town.path("shares/2.share"), &whole[..whole.len() / 2]).unwrap();
    fs::remove_file(town.path("shares/4.share")).unwrap();
    assert_eq!(shares.pending(), [2, 4]);
    joined(&shares);
    assert!(fs::read(town.path("shares/2.share")).unwrap() == whole);

    let append = |name| fs::write(town.path(name), [fs::read(town.path(name)).unwrap(), vec![b' ']].concat()).unwrap();
    append("brick.png");
    assert_eq!(shares.pending(), all);
    joined(&shares);
    append("plots.geojson");
    assert_eq!(town.shares(&program, &options, 9.0).pending(), all);
}

/// Cancels a run when so many sites are done.
struct Impatient(AtomicUsize, usize);

impl Host for Impatient {
    fn sites_done(&self, done: usize, _: usize) {
        self.0.store(done, SeqCst);
    }

    fn is_cancelled(&self) -> bool {
        self.0.load(SeqCst) >= self.1
    }
}

#[test]
fn a_run_that_fails_leaves_the_earlier_outputs_and_one_that_ends_well_leaves_none_of_them() {
    let town = Town::new();
    let (houses, options) = (town.load(HOUSES), town.options());
    houses.export(&options, town.outputs("out"), &()).unwrap().finish().unwrap();
    let earlier = town.files("out");

    let masses = Engine::new().threads(1).load_text("main.psm", MASSES).unwrap();
    let mut cancelled = masses.export(&options, town.outputs("out"), &Impatient(0.into(), 3)).unwrap();
    assert_eq!(cancelled.finish().unwrap_err().kind(), ErrorKind::Cancelled);
    drop(masses.export(&options, town.outputs("out"), &()).unwrap());
    // The last file cannot be put in place, when the folder already is.
    let late = ["out/a.tiles", "out/b.json", "out/b.json/a.csv"].map(|name| town.path(name));
    assert!(masses.run(&options).unwrap().write_all(late).unwrap_err().message().ends_with("no file has changed"));
    assert!(town.files("out") == earlier);

    let tiles = |folder: &str| [town.path(folder).join("a.tiles")];
    fs::write(town.path("out/a.tiles/.DS_Store"), "").unwrap();
    for folder in ["out", "fresh"] {
        masses.export(&options, tiles(folder), &()).unwrap().finish().unwrap();
    }
    assert!(town.files("out/a.tiles") == town.files("fresh/a.tiles"));
    assert!(earlier.keys().any(|name| !town.path("out").join(name).exists()));
}

#[test]
fn what_cannot_be_shared_is_refused_with_its_cause() {
    let town = Town::new();
    let (masses, options, sharing) = (town.load(MASSES), town.options(), || Sharing::new(town.path("shares")));
    let after = Engine::new().load_text("main.psm", "after { print(1); }").unwrap();
    let shares = town.shares(&masses, &options, 0.0);
    let mut errors: Vec<Error> = vec![
        masses.shares(&options, ["a.csv"], sharing().margin(-1.0)).unwrap_err(),
        masses.shares(&options, ["a.csv"], sharing().sites_per_share(0)).unwrap_err(),
        masses.shares(&Options::new(), ["a.csv"], sharing()).unwrap_err(),
        masses.shares(&options, ["a.ifc"], sharing()).unwrap_err(),
        after.shares(&options, ["a.csv"], sharing()).unwrap_err(),
        shares.derive(7, &()).unwrap_err(),
        shares.join(&()).unwrap_err(),
    ];
    joined(&shares);
    let mut bytes = fs::read(town.path("shares/1.share")).unwrap();
    bytes[40] ^= 1;
    fs::write(town.path("shares/1.share"), bytes).unwrap();
    errors.push(shares.join(&()).unwrap_err());
    let said = errors.iter().map(|error| format!("{error}\n")).collect::<String>();
    insta::assert_snapshot!(said.replace(town.0.path().to_str().unwrap(), "[folder]").replace('\\', "/"));
}
