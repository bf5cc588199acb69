//! psm as a program that embeds it sees it.

#![expect(clippy::disallowed_methods, reason = "the tests set up files, and read the outputs back")]

use std::fs;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use psm_lang::model::{AttributeValue, Kind};
use psm_lang::{
    Axis, Cut, Derivation, Disk, Engine, ErrorKind, Feature, Format, Host, Options, Output, OutputOptions, Program,
    SiteUnits, Value, View,
};
use rayon::prelude::*;
use tempfile::tempdir;

const TOWER: &str = r#"param double height = 12 range(3, 60);
rules {
    tower  :: I("box", {4, height, 5}) repeat("y", {3}) { storey };
    storey :: split("y", {10%, ~1}) { slab., void() room. };
}"#;
const EXTRUDED: &str = "rules { plot :: extrude(2) mass.; }";

fn load(source: &str) -> Program {
    Engine::new().threads(2).load_text("main.psm", source).unwrap()
}

#[track_caller]
fn assert_solids(derivation: &Derivation, count: u64, volume: f64) {
    let totals = derivation.summary().totals(Kind::Solid);
    assert!(totals.count == count && (totals.volume.value() - volume).abs() <= 1e-9 * volume, "{totals:?}");
}

/// Squares with these sides, in metres, whose ids are `a`, `b` and so on. A side of 0 gives no polygon.
fn squares(sides: &[f64]) -> String {
    let feature = |(at, side): (usize, &f64)| {
        let (id, x) = (char::from(b'a' + at as u8), 1000.0 * (at + 1) as f64);
        let ring = [[x, 0.0], [x + side, 0.0], [x + side, *side], [x, *side], [x, 0.0]];
        format!(
            r#"{{"type":"Feature","id":"{id}","properties":{{}},"geometry":{{"type":"Polygon","coordinates":[{ring:?}]}}}}"#
        )
    };
    let features: Vec<_> = sides.iter().enumerate().map(feature).collect();
    format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(","))
}

#[test]
fn typed_params_arrive_as_they_were_given() {
    let program = load(
        r#"param double d = 0; param int i = 0; param boolean b = false; param String s = ""; param double a = 0;
        param String[] names = {"x"}; param double[][] points = {{0, 0}};"#,
    );
    let text = "\"a\\b\"\n\t{1, 2} é ";
    let options = Options::new().param("d", 1).param("d", -1.0 / 3e7).param("i", (1_i64 << 53) - 1).param("b", true);
    let options = options.param("s", text).param("a", Value::degrees(-90.0)).param("names", ["1", text]);
    let run = program.run(&options.param("points", vec![[1.5, 1e30], [0.0, -2.0]])).unwrap();
    let (number, string) = (AttributeValue::Number, |text: &str| AttributeValue::Text(text.into()));
    let pair = |a, b| AttributeValue::List([a, b].into());
    let expected = [
        number(-1.0 / 3e7),
        number(9_007_199_254_740_991.0),
        AttributeValue::Boolean(true),
        string(text),
        number(-std::f64::consts::FRAC_PI_2),
        pair(string("1"), string(text)),
        pair(pair(number(1.5), number(1e30)), pair(number(0.0), number(-2.0))),
    ];
    assert_eq!(run.params().iter().map(|param| param.value.clone().unwrap()).collect::<Vec<_>>(), expected);
    let again =
        |options: Options, param: &psm_lang::ParamState| options.param(&param.name, param.value.clone().unwrap());
    assert_eq!(program.run(&run.params().iter().fold(Options::new(), again)).unwrap().params(), run.params());
}

#[test]
fn wrong_options_are_refused_with_their_cause() {
    let program = load(TOWER);
    let wrong = [
        (Options::new().param("hight", 9), "there is no param `hight`"),
        (Options::new().param("height", "tall"), "a double"),
        (Options::new().param("height", f64::NAN), "a double"),
        (Options::new().param("height", 61), "range"),
        (Options::new().segments(2), "`segments` must be from 3 to 4096, not 2"),
        (Options::new().max_shapes(u64::MAX), "`max_shapes` must be from 1 to 2000000000"),
        (Options::new().feature("a"), "no site file"),
        (Options::new().select("slab("), "slab("),
    ];
    let in_vain =
        [(Options::new().max_shapes(3), "shapes"), (Options::new().site("nowhere.geojson"), "nowhere.geojson")];
    let mut said = String::new();
    for (cases, kind) in [(&wrong[..], ErrorKind::Options), (&in_vain, ErrorKind::Run)] {
        for (options, cause) in cases {
            let error = program.run(options).unwrap_err();
            assert!(error.kind() == kind && error.message().contains(cause), "{cause}: {error}");
            let failed = program.attempt(options, &());
            assert!(!failed.has_model() && failed.terminals().len() == 0);
            assert_eq!(failed.messages().to_string(), error.to_string());
            said += &format!("{}\n", error.message());
        }
    }
    let (failed, tower) = (program.attempt(&wrong[0].0, &()), program.run(&Options::new()).unwrap());
    let nowhere = Output::new("a.svg").options(OutputOptions::new().cut(Cut { axis: Axis::X, position: f64::NAN }));
    let unwritten = [failed.write_to_memory("a.csv"), tower.write_to_memory("a.skp"), tower.write_to_memory(nowhere)];
    for error in unwritten.map(Result::unwrap_err) {
        assert_eq!(error.kind(), ErrorKind::Write);
        said += &format!("{error}\n");
    }
    insta::assert_snapshot!(said + program.features(&Options::new()).unwrap_err().message());
}

#[test]
fn an_error_shows_its_line() {
    let error = Engine::new().load_text("main.psm", "double a = 1;\nprint(b);").unwrap_err();
    assert!(format!("{error:?}").contains("main.psm:2:7") && error.to_string().contains("print(b);"), "{error}");
    let messages = error.messages();
    assert_eq!((error.kind(), messages.place(&messages.diagnostics()[0])), (ErrorKind::Load, Some(("main.psm", 2, 7))));
}

#[test]
fn selections_narrow_each_other_and_leave_the_whole_alone() {
    let tower = load(TOWER).run(&Options::new().param("height", 6).param_text("height", "9000mm")).unwrap();
    let slabs = tower.select("slab").unwrap();
    assert_solids(&slabs, 3, 3.0 * 4.0 * 0.3 * 5.0);
    assert_eq!([&tower, &slabs, &slabs.select("storey").unwrap()].map(|part| part.terminals().len()), [6, 3, 3]);
    assert!(slabs.select("room").unwrap().terminals().next().is_none());
    assert!(slabs.terminals().all(|slab| slab.label() == "slab"));
    assert!(slabs.is_selection() && !tower.is_selection() && slabs.messages().diagnostics().is_empty());
    let misspelt = tower.select("slap").unwrap().select("slab").unwrap();
    for warnings in [misspelt.messages(), misspelt.write_to_memory("a.csv").unwrap().warnings] {
        assert!(warnings.to_string().contains("named `slap`"));
    }
}

#[test]
fn runs_side_by_side_use_the_engines_threads() {
    struct Counter(AtomicUsize);
    impl Host for Counter {
        fn print(&self, _line: &str) {
            self.0.fetch_max(rayon::current_num_threads(), Ordering::Relaxed);
        }
    }
    for threads in [1, 5] {
        let (engine, counter) = (Engine::new().threads(threads), Counter(0.into()));
        let program = engine.load_text("main.psm", format!("{TOWER} print(1);")).unwrap();
        let run = |storeys: u64| program.run_with(&Options::new().param("height", 3 * storeys), &counter).unwrap();
        engine.install(|| (1..9_u64).into_par_iter().for_each(|n| assert_solids(&run(n), n, 6.0 * n as f64)));
        assert_solids(&run(2), 2, 12.0);
        assert_eq!(counter.0.into_inner(), threads);
    }
}

#[test]
fn a_host_hears_every_print_and_can_cancel() {
    struct Impatient(Mutex<Vec<String>>);
    impl Host for Impatient {
        fn print(&self, line: &str) {
            self.0.lock().unwrap().push(line.into());
        }

        fn is_cancelled(&self) -> bool {
            self.0.lock().unwrap().len() >= 600
        }
    }
    let host = Impatient(Mutex::default());
    let endless = load("for (int i = 0; true; i++) { if (i < 600) print(i); }");
    assert_eq!(
        endless.run_with(&Options::new(), &Impatient(Mutex::default())).unwrap_err().kind(),
        ErrorKind::Cancelled
    );
    let run = endless.attempt(&Options::new(), &host);
    assert!(run.was_cancelled() && !run.has_model());
    let all: Vec<_> = (0..600).map(|number| number.to_string()).collect();
    assert_eq!((&run.transcript().prints[..], run.transcript().more_prints), (&all[..500], 100));
    assert_eq!(host.0.into_inner().unwrap(), all);
}

#[test]
fn a_failed_site_is_an_error_but_the_others_can_be_had() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("plots.geojson");
    fs::write(&path, squares(&[10.0, 0.0, 20.0])).unwrap();
    let (program, options) = (load(EXTRUDED), Options::new().site(&path));
    assert!(program.run(&options).unwrap_err().message().starts_with("feature b"));
    assert_solids(&program.attempt(&options, &()), 2, 2.0 * (100.0 + 400.0));
    assert_solids(&program.run(&options.clone().feature("a")).unwrap(), 1, 200.0);

    let features = program.features(&options).unwrap();
    assert_eq!(features.iter().map(Feature::name).collect::<Vec<_>>(), ["a", "b", "c"]);
    let in_feet = features[2].options().force_units(SiteUnits::Feet);
    assert_solids(&program.run(&in_feet).unwrap(), 1, 800.0 * 0.3048 * 0.3048);
    let of_another_program = load(EXTRUDED).run(&features[2].options()).unwrap();
    assert!(of_another_program.write(&path).unwrap_err().message().contains("is an input"));
    fs::remove_file(&path).unwrap();
    assert_solids(&program.run(&features[2].options()).unwrap(), 1, 800.0);
}

#[test]
fn an_engine_that_has_read_a_file_gives_what_a_new_one_gives() {
    let folder = tempdir().unwrap();
    let (main, plots, roof) = ["main.psm", "plots.geojson", "roof.obj"].map(|name| folder.path().join(name)).into();
    fs::write(&main, r#"rules { plot :: extrude(6) loadModel("roof.obj") roof.; }"#).unwrap();
    let pyramid = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 0 1 0\nf 1 2 3 4\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n";
    let tetrahedron = "v 0 0 0\nv 1 0 0\nv 0 0 1\nv 0 1 0\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n";
    let engine = Engine::new().threads(1);
    let program = engine.load(&main).unwrap();
    // The site file keeps its length, and may well keep its time.
    for (side, model, share) in
        [(10.0, pyramid, 3.0), (10.0, pyramid, 3.0), (20.0, pyramid, 3.0), (20.0, tetrahedron, 6.0)]
    {
        fs::write(&plots, squares(&[side])).unwrap();
        fs::write(&roof, model).unwrap();
        for program in [&program, &Engine::new().threads(1).load(&main).unwrap()] {
            let run = program.run(&Options::new().site(&plots)).unwrap();
            assert_solids(&run, 1, side * side * 6.0 / share);
            assert_eq!(run.files_read().map(|(path, _)| path).collect::<Vec<_>>(), [&plots, &roof]);
        }
    }
    let in_feet = Options::new().site(&plots).force_units(SiteUnits::Feet);
    assert_solids(&program.run(&in_feet).unwrap(), 1, (20.0 * 0.3048_f64).powi(2));
    fs::remove_file(&roof).unwrap();
    assert!(program.run(&Options::new().site(&plots)).unwrap_err().message().contains("roof.obj"));
}

#[test]
fn a_disk_tells_when_an_import_is_saved_or_made() {
    let folder = tempdir().unwrap();
    let (main, library) = (folder.path().join("main.psm"), folder.path().join("lib"));
    fs::write(&main, "import Parts;").unwrap();
    fs::create_dir(&library).unwrap();
    let (engine, before, after) = (Engine::new().library(&library), Disk::default(), Disk::default());
    assert!(engine.load_from(&before, &main).is_err() && !before.has_changed());
    fs::write(library.join("Parts.psm"), "grammar Parts { }").unwrap();
    assert!(before.has_changed());
    assert_eq!(engine.load_from(&after, &main).unwrap().paths().count(), 2);
    assert!(!after.has_changed());
    fs::write(library.join("Parts.psm"), "grammar Parts { int n = 1; }").unwrap();
    assert!(after.has_changed());
}

#[test]
fn outputs_are_written_all_or_none_and_never_over_an_input() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("plots.geojson"), squares(&[10.0])).unwrap();
    fs::write(path("parts.csv"), "old").unwrap();
    let run = load(EXTRUDED).run(&Options::new().site(path("plots.geojson"))).unwrap();
    let nowhere = OutputOptions::new().view(View::Angles { azimuth: f64::NAN, elevation: 0.0 });
    let refused = [
        (Output::new(path("plots.geojson")), "is an input"),
        (Output::new(path("a.skp")), "must end in one of .glb"),
        (Output::new(path("a.png")).options(OutputOptions::new().size(0, 9)), "cannot be 0x9"),
        (Output::new(path("a.png")).options(nowhere), "finite"),
        (Output::new(path("a.txt")).format(Format::custom("txt", |_, _, _| Err("no ink".into()))), "a.txt: no ink"),
    ];
    for (output, cause) in refused {
        let error = run.write_all([path("parts.csv").into(), output]).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
        assert_eq!((fs::read_dir(&folder).unwrap().count(), &*fs::read(path("parts.csv")).unwrap()), (2, &b"old"[..]));
    }
    let count = Format::custom("txt", |run, _, out| Ok(write!(out, "{}", run.terminals().len())?));
    let beside = OutputOptions::new().cut(Cut { axis: Axis::Y, position: -1.0 });
    let outputs = [Output::new(path("new/n.txt")).format(count), Output::new(path("a.SVG")).options(beside)];
    assert!(run.write_all(outputs).unwrap().to_string().contains("a.SVG is empty"));
    assert_eq!(fs::read_to_string(path("new/n.txt")).unwrap(), "1");
}

#[test]
fn every_format_gives_in_memory_what_it_gives_the_disk() {
    let (folder, tower) = (tempdir().unwrap(), load(TOWER).run(&Options::new()).unwrap());
    for format in Format::all().filter(|format| format.extension() != "tiles") {
        let output = Output::new(folder.path().join("a").with_extension(format.extension()));
        let output = output.options(OutputOptions::new().size(40, 30));
        let memory = tower.write_to_memory(output.clone()).unwrap();
        tower.write(output.clone()).unwrap();
        // The header of an SQLite database counts how often its file has been changed.
        let start = if format.extension() == "gpkg" { 100 } else { 0 };
        assert!(!memory.bytes.is_empty(), "{format:?}");
        assert!(fs::read(output.path()).unwrap()[start..] == memory.bytes[start..], "{format:?}");
        let companions = Vec::from_iter(
            (format.extension() == "obj").then(|| ("a.mtl".into(), fs::read(folder.path().join("a.mtl")).unwrap())),
        );
        assert_eq!(Vec::from_iter(memory.companions), companions);
    }
}
