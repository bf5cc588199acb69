//! Each limit under a cap on memory and on processor time, in `run`, the REPL and the viewer.

use crate::Desk;
use crate::view::Viewer;

const CAPPED: &str = "ulimit -v 6000000 -t 100; exec psm";
const OPTIONS: &str = "--threads 2 --max-steps 20000000";

/// Each program, and what its error mentions.
fn beyond_limits() -> Vec<(String, &'static str)> {
    let plain = [
        (r#"rules { a :: repeat("x", {1e-8}) b.; }"#, "--max-shapes"),
        ("rules { a :: T(1, 0, 0) a; }", "10000"),
        ("int f(int n) { return f(n + 1) + 1; } print(f(0));", "10000"),
        (r#"rules { a :: split("x", {~1, ~1}) { a }; }"#, "thinner"),
        ("while (true) {}", "--max-steps"),
        ("print(new double[100000001]);", "array"),
        (r#"String s = "ab"; while (true) s += s;"#, "string"),
        ("draw(angleGrid(2000, 2000, 1));", "nodes"),
        (r#"print(load("large.geojson"));"#, "1 GiB"),
        (r#"rules { a :: loadModel("large.obj") b.; }"#, "1 GiB"),
    ];
    let nested = [("(", ")"), ("{", "}"), ("-", ""), ("true ? 1 : ", ""), ("2 ** ", "")];
    let nested = nested
        .map(|(open, close)| (format!("print({}1{});", format!("{open} ").repeat(5000), close.repeat(5000)), "200"));
    plain.into_iter().map(|(source, mention)| (source.into(), mention)).chain(nested).collect()
}

fn desk() -> Desk {
    let desk = Desk::with("");
    desk.succeeds("truncate -s 1025M large.geojson large.obj");
    desk
}

#[test]
fn a_run_stops_at_each_limit_and_names_it() {
    let desk = desk();
    let after = |first: &str, next: fn(u32) -> String| (1..300).map(next).fold(first.to_owned(), |all, one| all + &one);
    let long = [
        (" ".repeat((16 << 20) + 1), "16 MiB"),
        (after("operation o0() :: T(0, 1, 0);", |at| format!("operation o{at}() :: o{}();", at - 1)), "200"),
        (after("var a0 = {1};", |at| format!("var a{at} = a{}.groupBy(1);", at - 1)), "too deeply"),
    ];
    for (source, mention) in beyond_limits().into_iter().chain(long) {
        desk.write("main.psm", source);
        desk.fails(&format!("{CAPPED} run main.psm {OPTIONS} --diagnostics short"), 1, mention);
    }
    desk.write("main.psm", r#"rules { a :: repeat("x", {1%}) b.; }"#);
    desk.fails("psm run main.psm --max-shapes 50", 1, "50 shapes");
}

#[test]
fn the_repl_goes_on_after_each_limit() {
    let typed: String = beyond_limits().into_iter().map(|(source, _)| source + "\n").collect();
    let done = desk().feed(&format!("{CAPPED} repl {OPTIONS} --diagnostics short"), &(typed + "6 * 7"));
    assert_eq!((done.printed.trim(), done.errors.lines().count()), ("42", beyond_limits().len()), "{}", done.errors);
    assert!(
        done.errors.lines().zip(beyond_limits()).all(|(error, (_, mention))| error.contains(mention)),
        "{}",
        done.errors
    );
}

#[test]
fn the_viewer_goes_on_after_each_limit() {
    let desk = desk();
    let viewer = Viewer::start(&desk, &format!("{CAPPED} view main.psm --no-open {OPTIONS}"));
    for (source, mention) in beyond_limits() {
        desk.write("main.psm", source);
        viewer.status_when(|status| {
            status["messages"]["errors"][0].as_str().is_some_and(|error| error.contains(mention))
        });
        desk.write("main.psm", "print(6 * 7);");
        viewer.status_when(|status| status["messages"]["prints"][0] == "42");
    }
}

#[test]
fn long_and_deep_programs_within_the_limits_run() {
    let long = [
        (format!("print(0{});", " + 1".repeat(100_000)), "100000"),
        (format!("rules {{ a :: {} b.; }} print(solids()[0].x);", "T(1, 0, 0) ".repeat(20_000)), "20000"),
        (format!("print({}1{});", "(".repeat(190), ")".repeat(190)), "1"),
        ("int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; } print(f(9990));".into(), "9990"),
    ];
    for (source, expected) in long {
        assert_eq!(Desk::with(&source).succeeds(&format!("{CAPPED} run main.psm -q {OPTIONS}")).trim(), expected);
    }
}
