use std::collections::HashMap;

use crate::{Desk, TOWER};

const SWEEP: &str = "psm sweep main.psm -D height=3..9:3 -D style=sand,rock --seeds 0..1";

fn rows(desk: &Desk, name: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(desk.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn every_combination_has_a_row_and_an_output() {
    let desk = Desk::with(TOWER);
    desk.succeeds(&format!(
        "{SWEEP} --table runs.csv -o 'out/{{run}}.json' -o 'out/{{style}}-{{height}}-{{seed}}.csv'"
    ));
    let rows = rows(&desk, "runs.csv");
    assert_eq!(rows.len(), 3 * 2 * 2);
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
#[ignore = "needs GNU parallel; run by .ci/run"]
fn shards_under_gnu_parallel_make_up_the_whole() {
    let desk = Desk::with(TOWER);
    desk.succeeds(&format!("parallel --will-cite {SWEEP} --shard {{}}/5 --table runs-{{}}.csv ::: 1 2 3 4 5"));
    assert_eq!(desk.succeeds("tail -qn +2 runs-*.csv | sort -n"), desk.succeeds(&format!("{SWEEP} | tail -n +2")));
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
