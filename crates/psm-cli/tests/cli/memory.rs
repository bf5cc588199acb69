//! Programs that keep within every limit but cannot fit, under a cap that leaves about a gigabyte for them.

use crate::Desk;
use crate::view::Viewer;

const CAPPED: &str = "ulimit -v 1700000 -t 200; exec psm";
const OPTIONS: &str = "--threads 2 --segments 2048";
const BALL: &str = r#"shape { I("sphere", {1}) }"#;

/// Each program, and what it is told that there is no memory for.
fn too_large() -> Vec<(String, &'static str)> {
    let plain = [
        ("double[] a = new double[20000000], b = new double[20000000], c = new double[20000000];", "arrays"),
        ("print(new double[30000000][1].length);", "arrays"),
        ("double[][] a; while (true) a.append(new double[1000]);", "arrays"),
        ("double[] a = new double[20000000]; print(a.concat(a).length);", "arrays"),
        (
            r#"String s = "ab"; for (int i = 0; i < 22; i++) s += s; String[] a; while (true) a.append(s + "c");"#,
            "text",
        ),
        (
            r#"String s = "ab"; for (int i = 0; i < 21; i++) s += s; Shape[] a; while (true) a.append(shape { tag(s) });"#,
            "memory",
        ),
        ("Field[] f; while (true) f.append(angleGrid(1500, 1500, 1));", "layout"),
        (r#"rules { a :: size(2000, 1000, 1) repeat("x", {0.1}) repeat("y", {1}) b.; }"#, "shapes"),
        (r#"rules { a :: I("sphere", {1000}) repeat("x", {1mm}) b.; }"#, "shapes"),
        (r#"rules { a :: I("sphere", {1}) comp("f") { all: b. }; }"#, "facets"),
    ];
    let round = [
        format!("print({BALL}.subtract(shape {{ T(1, 0, 0) I(\"sphere\", {{1}}) }}));"),
        format!("print({BALL}.contains(shape {{ I(\"sphere\", {{0.9}}) }}));"),
    ];
    plain
        .map(|(source, what)| (source.into(), what))
        .into_iter()
        .chain(round.map(|source| (source, "facets")))
        .collect()
}

#[test]
fn what_cannot_fit_is_refused_at_its_place() {
    for (source, what) in too_large() {
        let done = Desk::with(&source).run(&format!("{CAPPED} run main.psm {OPTIONS} --diagnostics short"));
        let is_named = done.errors.contains("error: there is not enough memory") && done.errors.contains(what);
        assert!(
            done.status == Some(1) && done.errors.starts_with("main.psm:1:") && is_named,
            "{source} {}",
            done.errors
        );
    }
}

#[test]
fn what_fits_still_runs() {
    let fitting = [
        ("print(new double[30000000].length);".into(), "30000000"),
        ("double n = 0; for (int i = 0; i < 5; i++) n += new double[15000000].length; print(n);".into(), "75000000"),
        // Shapes that are far apart need no facets.
        (format!("print({BALL}.intersects(shape {{ T(5, 0, 0) I(\"sphere\", {{1}}) }}));"), "false"),
    ];
    for (source, expected) in fitting {
        assert_eq!(Desk::with(&source).succeeds(&format!("{CAPPED} run main.psm -q {OPTIONS}")).trim(), expected);
    }
    assert_eq!(Desk::with("print(6 * 7);").succeeds(&format!("{CAPPED} run main.psm -q --threads 64")).trim(), "42");
}

#[test]
fn an_output_that_cannot_fit_leaves_no_file() {
    let desk = Desk::with(r#"rules { a :: I("sphere", {1}) b.; }"#);
    for format in ["glb", "obj", "stl", "png", "svg", "html"] {
        desk.fails(
            &format!("{CAPPED} run main.psm -q --threads 2 --segments 4096 -o a.{format}"),
            1,
            "not enough memory",
        );
        assert_eq!(desk.names(), ["main.psm"]);
    }
}

#[test]
fn the_repl_goes_on_after_each_refusal() {
    let typed: String = too_large().into_iter().map(|(source, _)| source + "\n").collect();
    let done = Desk::new().feed(&format!("{CAPPED} repl {OPTIONS} --diagnostics short"), &(typed + "6 * 7"));
    let refusals = done.errors.lines().filter(|line| line.contains("not enough memory")).count();
    assert_eq!((done.printed.trim(), refusals), ("42", too_large().len()), "{}", done.errors);
}

#[test]
fn the_viewer_goes_on_after_a_run_or_a_scene_that_cannot_fit() {
    let desk = Desk::with("");
    // The server's own threads take some 500 MB of address space.
    let viewer = Viewer::start(&desk, &format!("ulimit -v 2500000 -t 200; exec psm view main.psm --no-open {OPTIONS}"));
    for source in [&too_large()[2].0, r#"rules { a :: I("sphereShell", {1, 2}) b.; }"#] {
        desk.write("main.psm", source);
        viewer.status_when(|status| {
            status["messages"]["errors"][0].as_str().is_some_and(|error| error.contains("not enough memory"))
        });
        desk.write("main.psm", "print(6 * 7);");
        viewer.status_when(|status| status["messages"]["prints"][0] == "42");
    }
}
