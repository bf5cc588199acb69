use std::collections::{HashMap, HashSet};

use crate::sweep::{as_excel_saves, rows};
use crate::{Desk, in_project, wait_until};

type Row = HashMap<String, String>;

/// A block has `floors * depth * 10` of floor area, and less light for each of them.
const BLOCK: &str = r#"param int floors = 4 range(1, 12);
param double depth = 12 range(8, 20);
param String roof = "flat" options("flat", "hip roof");
param boolean lift = false;
assert(lift || floors < 9, "too many stairs");
rules {
    block  :: I("box", {10, 3 * floors, depth}) repeat("y", {3}) storey;
    storey :: report("gfa", scope.planArea()) report("level", 3 * scope.index) floor.;
}
report("light", 100 / depth - floors / 4.0 - (roof == "flat" ? 1 : 0) + rand(0, 0.1));
"#;
const SEARCH: &str = "psm optimize main.psm --vary floors --vary depth --vary roof --vary lift --vary seed \
                      --max gfa --max light --require 'level.max <= 27'";

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn front(desk: &Desk) -> Vec<Row> {
    rows(desk, "runs.csv").into_iter().filter(|row| row["pareto"] == "1").collect()
}

#[test]
fn the_table_marks_what_is_feasible_and_what_no_run_beats() {
    let desk = Desk::with(BLOCK);
    desk.succeeds(&format!("{SEARCH} --runs 150 --table runs.csv -o 'best/{{run}}.json'"));
    let rows = rows(&desk, "runs.csv");
    assert_eq!(rows.len(), 150);
    assert_eq!(["floors", "depth", "roof", "lift"].map(|column| &*rows[0][column]), ["4", "12", "flat", "false"]);
    let fails = |row: &Row| row["lift"] == "false" && number(row, "floors") >= 9.0;
    let is_feasible = |row: &Row| !fails(row) && number(row, "floors") <= 10.0;
    let aims = |row: &Row| [number(row, "report.gfa"), number(row, "report.light")];
    let beats = |[a, b]: [f64; 2], [c, d]: [f64; 2]| a >= c && b >= d && (a > c || b > d);
    let mut kinds = HashSet::new();
    for row in &rows {
        let is_best = is_feasible(row) && !rows.iter().any(|other| is_feasible(other) && beats(aims(other), aims(row)));
        let marks = [row["error"].contains("stairs"), row["feasible"] == "1", row["pareto"] == "1"];
        assert_eq!(marks, [fails(row), is_feasible(row), is_best], "{row:?}");
        let output = format!("best/{}.json", row["run"]);
        assert_eq!(desk.path(&output).exists(), is_best);
        if is_best {
            let volume = desk.json(&output)["solids"]["volume"].clone();
            crate::assert_near(&volume, 30.0 * number(row, "floors") * number(row, "depth"), 1e-9);
        }
        kinds.insert(marks);
    }
    assert_eq!(kinds.len(), 4, "failed, infeasible, beaten and best");
}

#[test]
fn it_finds_the_tin_with_the_least_surface() {
    // For a volume V, that has the radius (V / 2π)^(1/3), and 6πr² of surface.
    let desk = Desk::with(
        r#"param double r = 9 range(0.1, 10); param double h = 9;
        report("volume", PI * r * r * h); report("surface", 2 * PI * r * (r + h));"#,
    );
    desk.succeeds("psm optimise main.psm --vary r --vary h=1..20 --min surface --require 'volume>=100' --table runs.csv -o best.json");
    let least = 6.0 * std::f64::consts::PI * (100.0 / std::f64::consts::TAU).powf(2.0 / 3.0);
    let found = number(&front(&desk)[0], "report.surface");
    assert!(least <= found && found < 1.005 * least, "{found} against {least}");
    crate::assert_near(&desk.json("best.json")["reports"]["surface"]["sum"], found, 1e-11);
}

#[test]
fn it_finds_the_whole_front_of_zdt1() {
    let names: Vec<_> = (0..8).map(|at| format!("x{at}")).collect();
    let params: String = names.iter().map(|name| format!("param double {name} = 1 range(0, 1);")).collect();
    let g = format!("(1 + 9 * ({}) / 7)", names[1..].join(" + "));
    let desk = Desk::with(&format!(r#"{params} report("a", x0); report("b", {g} - sqrt(x0 * {g}));"#));
    desk.succeeds(&format!(
        "psm optimize main.psm --vary {} --min a --min b --runs 600 --table runs.csv",
        names.join(" --vary ")
    ));
    let front: Vec<_> = front(&desk).iter().map(|row| (number(row, "report.a"), number(row, "report.b"))).collect();
    // The true front is b = 1 - √a.
    for root in (0..=20).map(|step| f64::from(step) / 20.0) {
        assert!(front.iter().any(|(a, b)| (a - root * root).hypot(b - 1.0 + root) < 0.04), "nothing near {root}²");
    }
}

#[test]
fn a_small_space_is_used_up_without_a_repeat() {
    let desk = Desk::with(BLOCK);
    let vary = "--vary floors=1..8 --vary depth=8..10:0.5,9.0 --vary roof --vary lift --vary seed=3..4";
    let said = desk.succeeds(&format!(
        "psm optimize main.psm {vary} --min floors --max solids.volume --runs 9999 --table runs.csv"
    ));
    assert!(said.contains("every combination"), "{said}");
    let rows = rows(&desk, "runs.csv");
    let different: HashSet<_> =
        rows.iter().map(|row| ["floors", "depth", "roof", "lift", "seed"].map(|column| &row[column])).collect();
    assert_eq!([rows.len(), different.len()], [8 * 5 * 2 * 2 * 2; 2]);
    assert!(rows.iter().all(|row| (row["pareto"] == "1") == (row["depth"] == "10")));
    assert_eq!(desk.succeeds("psm optimize main.psm --vary floors=3..3 --max gfa").lines().count(), 2);
}

#[test]
fn names_stand_for_sums_statistics_and_columns() {
    let desk = Desk::with(
        r#"param int n = 1 range(1, 6); param double turn = 10deg range(0deg, 90deg);
        for (int at = 1; at <= n; at++) { report("a.b c", 0.1 * at); }
        if (n == 6) { report("rare" + n, 1); }"#,
    );
    let cases = [
        // 0.1 + 0.2 is a little more than 0.3.
        ("--max n --require 'a.b c <= 30%'", "2"),
        ("--max n --require 'a.b c.sum < 0.3'", "1"),
        ("--max n --require 'report.a.b c.max ≤ 40cm'", "4"),
        ("--min n --require 'a.b c.mean >= 0.3'", "5"),
        ("--min n --require 'a.b c.count == 3' --require 'a.b c.min > 0'", "3"),
        ("--max rare6", "6"),
        ("--max n --require rare6=0", "5"),
    ];
    for (aims, best) in cases {
        desk.succeeds(&format!("psm optimize main.psm --vary n {aims} --table runs.csv"));
        assert_eq!(Vec::from_iter(front(&desk).iter().map(|row| &*row["n"])), [best], "{aims}");
    }
    desk.succeeds("psm optimize main.psm --vary turn --max turn --runs 100 --table runs.csv");
    assert_eq!(front(&desk)[0]["turn"], "90deg");
}

#[test]
fn the_features_of_a_site_count_together() {
    let desk = Desk::with("param int h = 1 range(1, 3); rules { lot :: extrude(h) mass.; }");
    desk.write("plots.geojson", std::fs::read(in_project("tests/files/plots.geojson")).unwrap());
    for (feature, area) in [("", 600.0 + 300.0), ("--feature east", 300.0)] {
        desk.succeeds(&format!(
            "psm optimize main.psm --site plots.geojson {feature} --vary h --max solids.volume --table runs.csv"
        ));
        assert_eq!(number(&front(&desk)[0], "solids.volume"), 3.0 * area);
    }
}

#[test]
fn the_seed_decides_the_result_and_threads_do_not() {
    let desk = Desk::with(BLOCK);
    let search = |options: &str| desk.succeeds(&format!("{SEARCH} --runs 500 {options}"));
    let alone = search("--seed 5 --threads 1");
    assert!(search("--seed 5 --threads 2") == alone && search("--seed 5 --threads 7") == alone);
    assert!(search("--seed 6").lines().nth(2) != alone.lines().nth(2));
}

#[test]
fn resuming_ends_as_an_unbroken_search_does() {
    let desk = Desk::with(BLOCK);
    let whole = desk.succeeds(&format!("{SEARCH} --runs 120"));
    let resume = |runs: u32, done: &str| {
        let said = desk.succeeds(&format!("{SEARCH} --runs {runs} --table runs.csv --resume"));
        assert!(said.starts_with(&format!("{done} runs done")), "{said}");
    };
    resume(45, "45");
    resume(120, "75");
    assert_eq!(desk.read("runs.csv"), whole);

    // Sorted otherwise, and with holes.
    let (heads, lines) = whole.split_once('\n').unwrap();
    let kept: Vec<_> = lines.lines().rev().step_by(3).collect();
    desk.write("runs.csv", format!("{heads}\n{}", kept.join("\n")));
    resume(10, "80");
    assert_eq!(desk.read("runs.csv"), whole);

    desk.succeeds(&format!("{SEARCH} --runs 50 --table runs.csv"));
    desk.write("runs.csv", as_excel_saves(&desk.read("runs.csv"), 7));
    resume(120, "70");
    desk.write("whole.csv", &whole);
    let steering = |name| {
        let cells =
            |row: &Row| ["depth", "lift", "seed", "feasible", "pareto", "run.inputs"].map(|head| row[head].clone());
        Vec::from_iter(rows(&desk, name).iter().map(cells))
    };
    assert_eq!(steering("runs.csv"), steering("whole.csv"));
}

#[test]
fn a_search_that_is_stopped_or_killed_goes_on() {
    for signal in ["INT", "KILL"] {
        let desk = Desk::with(BLOCK);
        let mut endless = desk.command(&format!("exec {SEARCH} --runs 10000000 --table runs.csv")).spawn().unwrap();
        wait_until(|| desk.path("runs.csv").exists());
        desk.succeeds(&format!("kill -{signal} {}", endless.id()));
        assert!(!endless.wait().unwrap().success());
        let kept = rows(&desk, "runs.csv").len();
        let search = format!("{SEARCH} --runs {}", 2 * kept + 150);
        let said = desk.succeeds(&format!("{search} --table runs.csv --resume"));
        assert!(kept > 0 && said.starts_with(&format!("{} runs done", kept + 150)), "{said}");
        assert!(desk.read("runs.csv") == desk.succeeds(&search));
    }
}

#[test]
fn resuming_another_search_is_refused_and_leaves_its_table() {
    let desk = Desk::with(BLOCK);
    desk.succeeds(&format!("{SEARCH} --runs 40 --table runs.csv"));
    let whole = desk.read("runs.csv");
    let changes = [
        (SEARCH.replace("--vary depth", "--vary depth=8..19"), "--vary"),
        (SEARCH.replace("--max light", "--min light"), "--max gfa,light"),
        (SEARCH.replace("27", "30"), "--require level.max <= 27"),
        (format!("{SEARCH} --seed 1"), "--seed 0"),
        (format!("{SEARCH} --segments 8"), "--segments"),
        (format!("sed -i s/100/99/ main.psm && {SEARCH}"), "another program"),
    ];
    for (search, mention) in changes {
        desk.fails(&format!("{search} --table runs.csv --resume"), 1, mention);
        assert_eq!(desk.read("runs.csv"), whole);
    }
}

#[test]
fn each_command_on_a_page_makes_its_run_again() {
    let desk = Desk::new();
    desk.write("plots.geojson", std::fs::read(in_project("tests/files/plots.geojson")).unwrap());
    desk.write(
        "my study.psm",
        r#"param double turn = 0deg range(-40deg, 40deg); param double[] sizes = {1};
        param String name = "=1+1" options("=1+1", "it's \"$x\" </script>", " a ");
        defaultSeed(9);
        rules { lot :: extrude(2 + turn + sizes[0] + name.length + rand(0, 1)) mass.; }"#,
    );
    let commands = [
        "optimize --vary turn --vary name --vary 'sizes={1, 2},{3}' --max solids.volume --runs 8",
        "optimize --vary turn --vary seed --feature 1 --max solids.volume --runs 3",
        "sweep -D turn=-5deg,5deg --seeds 1..2",
    ];
    for command in commands {
        desk.succeeds(&format!(
            "psm {command} 'my study.psm' --site plots.geojson --table runs.csv --page runs.html --pictures 2"
        ));
        let page = desk.read("runs.html");
        let data = page.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
        let data: serde_json::Value = serde_json::from_str(data).unwrap();
        let (runs, rows) = (data["runs"].as_array().unwrap(), rows(&desk, "runs.csv"));
        assert_eq!([runs.len(), runs.iter().filter(|run| run["picture"].is_string()).count()], [rows.len(), 2]);
        for (run, row) in runs.iter().zip(&rows) {
            desk.succeeds(&format!("{} -o again.json", run["command"].as_str().unwrap()));
            crate::assert_near(&desk.json("again.json")["solids"]["volume"], number(row, "solids.volume"), 1e-11);
            assert!(!row.values().any(|cell| cell.starts_with('=')));
        }
    }
}
