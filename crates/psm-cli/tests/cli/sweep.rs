use std::collections::{HashMap, HashSet};

use crate::{Desk, TOWER, in_project};

const SWEEP: &str = "psm sweep main.psm -D height=3..9:3 -D style=sand,rock --seeds 0..1";

pub fn rows(desk: &Desk, name: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(desk.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

/// With a byte order mark, semicolons, decimal commas, so many digits, capitals for truths, CRLF and an empty last row.
pub fn as_excel_saves(csv: &str, digits: usize) -> Vec<u8> {
    let mut saved = csv::WriterBuilder::new();
    let mut saved = saved.delimiter(b';').terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
    let cell = |cell: &str| match cell.parse::<f64>() {
        Ok(number) => format!("{number:.*e}", digits - 1).parse::<f64>().unwrap().to_string().replace('.', ","),
        Err(_) if cell.parse::<bool>().is_ok() => cell.to_uppercase(),
        Err(_) => cell.into(),
    };
    let records: Vec<_> = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes()).records().collect();
    for record in records.iter().flatten() {
        saved.write_record(record.iter().map(cell)).unwrap();
    }
    saved.write_record(records[0].iter().flatten().map(|_| "")).unwrap();
    saved.into_inner().unwrap()
}

#[test]
fn every_combination_has_a_row_and_an_output() {
    let desk = Desk::with(TOWER);
    desk.succeeds(&format!(
        "{SWEEP} --table runs.csv -o 'out/{{run}}.json' -o 'out/{{style}}-{{height}}-{{seed}}.csv'"
    ));
    let rows = rows(&desk, "runs.csv");
    let combinations: HashSet<_> = rows.iter().map(|row| [&row["height"], &row["style"], &row["seed"]]).collect();
    assert_eq!([rows.len(), combinations.len()], [3 * 2 * 2; 2]);
    for row in rows {
        let [height, volume] = ["height", "voids.volume"].map(|column| row[column].parse::<f64>().unwrap());
        assert!((volume - 18.0 * height).abs() < 1e-9);
        assert_eq!(desk.json(&format!("out/{}.json", row["run"]))["voids"]["volume"], volume);
    }
    assert!(desk.path("out/rock-9-1.csv").exists());
    desk.fails(&format!("{SWEEP} -o same.json"), 2, "{run}");
    desk.fails("psm sweep main.psm -D height=1..1e12", 2, "at most");
}

#[test]
fn a_failed_run_is_a_row_with_its_error() {
    let desk = Desk::with(TOWER);
    desk.fails("psm sweep main.psm -D height=3,99,6 --table runs.csv", 1, "1 of 3 runs failed");
    let has_error: Vec<_> = rows(&desk, "runs.csv").iter().map(|row| row["error"].contains("range")).collect();
    assert_eq!(has_error, [false, true, false]);
}

#[test]
fn resuming_does_only_what_is_missing() {
    let desk = Desk::with(TOWER);
    let whole = desk.succeeds(SWEEP);
    desk.succeeds(&format!("{SWEEP} --table runs.csv --shard 2/3"));
    assert!(desk.succeeds(&format!("{SWEEP} --table runs.csv --resume")).starts_with("8 runs done"));
    assert_eq!(desk.read("runs.csv"), whole);
    desk.fails("psm sweep main.psm -D height=4 -D style=sand --table runs.csv --resume", 1, "no run of this sweep");
    assert_eq!(desk.read("runs.csv"), whole);
}

#[test]
fn resuming_reads_a_table_that_a_spreadsheet_has_saved() {
    let desk = Desk::with(&format!("param boolean lit = true; {TOWER}"));
    let sweep = "psm sweep main.psm -D height=3.25,4.50 -D lit=true,false --table runs.csv --resume";
    desk.succeeds(sweep);
    let whole = desk.read("runs.csv");
    desk.write("runs.csv", as_excel_saves(&whole.replace("4.50", "4.5"), 17));
    assert!(desk.succeeds(sweep).starts_with("0 runs done"));
    assert_eq!(desk.read("runs.csv"), whole);
}

#[test]
#[ignore = "needs GNU parallel; run by .ci/run"]
fn shards_under_gnu_parallel_make_up_the_whole() {
    let desk = Desk::with(TOWER);
    desk.succeeds(&format!("parallel --will-cite {SWEEP} --shard {{}}/5 --table runs-{{}}.csv ::: 1 2 3 4 5"));
    let rows = desk.succeeds("tail -qn +2 runs-*.csv | sort -n");
    assert_eq!(rows.lines().count(), 3 * 2 * 2);
    assert_eq!(rows, desk.succeeds(&format!("{SWEEP} | tail -n +2")));
}

/// A project in the folder `job`, of which half the runs are done.
fn half_done(options: &str) -> (Desk, String) {
    let desk = Desk::new();
    let main =
        r#"import Part; defaultSeed(7); rules { a :: useAttributes("a b.properties", "x") extrude(@h) Part(); }"#;
    desk.write("job/main.psm", main);
    desk.write("job/a b.properties", "x { h = 2; }");
    desk.write(
        "job/lib/Part.psm",
        r#"grammar Part { param int n = 1; method main() { rules { p :: loadModel("m.obj") q.; } } }"#,
    );
    desk.write("job/lib/m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
    desk.write("job/plots.geojson", std::fs::read(in_project("tests/files/plots.geojson")).unwrap());
    let sweep =
        format!("cd job && psm sweep main.psm --lib lib --site plots.geojson --table ../runs.csv --resume {options}");
    desk.succeeds(&format!("{sweep} --shard 2/2"));
    (desk, sweep)
}

#[test]
fn resuming_is_refused_when_the_results_could_differ() {
    let changes = [
        ("true", "--segments 4", "made with --segments 64, and this sweep has --segments 4"),
        ("true", "--select q", "made with no --select"),
        ("true", "--site-units mm", "--site-units"),
        ("true", "--seed 0", "defaultSeed"),
        ("true", "--voids", "its outputs"),
        ("sed -i s/7/8/ main.psm", "", "another program"),
        ("sed -i s/q/r/ lib/Part.psm", "", "imports"),
        ("cp lib/Part.psm lib/m.obj . && echo v 1 1 1 >>m.obj", "", "m.obj has changed"),
        ("sed -i s/2/3/ *.properties", "", "a b.properties has changed"),
        ("rm lib/m.obj", "", "m.obj has changed"),
        ("sed -i s/500030/500031/g plots.geojson", "", "site file"),
    ];
    for (change, options, mention) in changes {
        let (desk, sweep) = half_done("-o '{run}.stl'");
        let before = desk.read("runs.csv");
        desk.fails(&format!("(cd job && {change}) && {sweep} {options}"), 1, mention);
        assert_eq!(desk.read("runs.csv"), before);
    }
}

#[test]
fn resuming_minds_neither_comments_nor_limits_nor_where_the_project_is() {
    let (desk, _) = half_done("");
    let moved = "psm sweep moved/main.psm --lib moved/lib --site moved/plots.geojson --threads 1 --max-steps 99999";
    let changes = "mv job moved && psm fmt moved/main.psm && echo '// A note.' >>moved/main.psm";
    let done = desk.run(&format!("{changes} && {moved} --table runs.csv --resume"));
    assert_eq!((done.errors.as_str(), done.printed.as_str()), ("", "1 runs done; runs.csv has 2 rows\n"));
    assert_eq!(desk.read("runs.csv"), desk.succeeds(moved));
}

#[test]
fn a_table_that_does_not_record_its_inputs_resumes_if_its_rows_still_hold() {
    let desk = Desk::with(TOWER);
    let earlier =
        "run,height,seed,error,solids,solids.volume,voids,voids.volume,sheets,sheets.area\n0,3,0,,1,6,1,54,0,0\n";
    desk.write("runs.csv", earlier);
    let sweep = "psm sweep main.psm -D height=3,6 --table runs.csv --resume";
    desk.fails(&format!("{sweep} --select slab"), 1, "has 1 for `voids` there, and now gives 0");
    assert!(desk.succeeds(sweep).starts_with("1 runs done"));
    assert!(desk.read("runs.csv").contains("\n0,3,0,,1,6,1,54,0,0,"));
    assert!(desk.succeeds(sweep).starts_with("0 runs done"));
}

#[test]
fn a_range_of_long_ints_keeps_every_digit() {
    let desk = Desk::with("param int n = 0;");
    desk.succeeds("psm sweep main.psm -D n=4000000000001..4000000000002 --table a.csv");
    assert!(["0,4000000000001,", "1,4000000000002,"].iter().all(|row| desk.read("a.csv").contains(row)));
    assert!(
        desk.run("psm sweep main.psm -D n=9007199254740991..9007199254740993 --table b.csv")
            .errors
            .contains("overflow")
    );
}
