//! No result depends on the number of threads.

#[path = "../../../../fuzz/src/programs.rs"]
mod programs;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Desk, files_under, in_project};

#[test]
fn pieces_that_depend_on_each_other_give_the_same_on_any_number_of_threads() {
    let effects = [
        "tag(\"none\")",
        "T(count++, 0, 0)",
        "T(0, 0, tally[0] += 1)",
        "T(last(), 0, 0)",
        "report(\"sum\", rand()) T(total(\"sum\"), 0, 0)",
        "T(piece.index == 9 ? solids().length : 0, 0, 0)",
        "T(earlier.x + (piece.index == 7 ? count = 5 : count), 0, 0)",
        "report(\"n\" + piece.index % 3, 1e16 * rand()) report(\"all\", piece.index == 11 ? 1e200 : rand())",
        "report(\"huge\", piece.index > 9 ? 1e308 : 1)",
        "print(piece.index)",
        "split(\"z\", {piece.index > 10 ? 0.5 : 1})",
        "assert(piece.index % 7 != 6, piece.index)",
        "T(useUp(piece.index), 0, 0)",
    ];
    for effect in effects {
        let desk = Desk::with(&format!(
            r#"int count = 0;
            double[] tally = {{0}};
            double[] alias = tally;
            double last() {{ tally[0]++; double seen = alias[0]; tally[0]--; return seen; }}
            int useUp(int index) {{ while (index == 8) {{}} return 0; }}
            rules {{ first :: T(3, 0, 0) mark.; }}
            Shape earlier = solids()[0];
            rules {{
                all :: repeat("x", {{1 / 16}}) {effect} repeat("y", {{0.02}}) row;
                row :: appearance("color", rand() < 0.5 ? "red" : "blue") repeat("z", {{0.05, 0.02}}) {{ a., terminal }};
            }}"#
        ));
        let results = [1, 2, 5].map(|threads| {
            let done = desk.run(&format!(
                "psm run main.psm --max-steps 2000000 --threads {threads} -o a.csv -o a.json && cksum a.csv a.json"
            ));
            (done.printed, done.errors)
        });
        assert!(results[0].0.contains("a.csv") || results[0].1.contains("in all"), "{effect}: {}", results[0].1);
        assert!(results.iter().all(|result| *result == results[0]), "{effect}");
    }
}

#[test]
fn forks_of_forks_and_of_packed_plots_add_up_as_on_one_thread() {
    let desk = Desk::with(
        r#"rules {
            land        :: I("rect", {100, 100}) pack(angleField(piece), randomRects(piece, 5, 10, 10)) plot;
            plot        :: I("box", {8, 8, 8}) half(0);
            half(int n) : n < 13 : split(n % 2 == 0 ? "x" : "z", {~rand(1, 2), ~1}) half(n + 1);
            half(int n) :: report("cells", piece.volume()) split("y", {50%}) cell.;
        }"#,
    );
    let results = [1, 2, 7].map(|threads| {
        let done =
            desk.run(&format!("psm run main.psm --threads {threads} -o a.csv -o a.json && cat a.json && cksum a.csv"));
        (done.printed, done.errors)
    });
    // Five cubes of 512 m³ in 2 ** 13 cells each, whose upper halves are dropped with a warning.
    let (printed, warned) = &results[0];
    assert!(["40,960", "1280.000", "2560.000"].iter().all(|figure| printed.contains(figure)), "{printed}");
    assert!(warned.contains("(40960 times)"), "{warned}");
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn large_forks_keep_their_strings_and_can_be_taken_out_of_the_tree_again() {
    let desk = Desk::with(
        r#"String along = "z";
        rules {
            all   :: I("box", {8, 100, 100}) { probe, block };
            probe :: inline("append") { repeat("x", {4}) repeat("y", {2}) repeat(along, {1}) } T(9, 0, 0) joined.;
            block :: repeat("x", {1}) repeat("y", {1}) repeat(along = "z", {1}) cell(piece.index < 25 ? "low" : "high");
            cell(String part) :: set("part", part) { terminal, T(20, 0, 0) twin. };
        }
        print(solids("cell").where(@part == "low").length, solids("twin").length, solids("joined").volume());"#,
    );
    let results = [1, 2, 7]
        .map(|threads| desk.succeeds(&format!("psm run main.psm -q --threads {threads} -o a.csv && cksum a.csv")));
    // 8 × 100 × 100 cubes, each with a twin below its rule. A quarter of them are low.
    assert!(results[0].starts_with("40000 80000 80000\n"), "{}", results[0]);
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn the_limits_count_the_work_of_all_threads_together() {
    // Sixteen pieces, each of 1,000 shapes and a little over 11,000 steps.
    let desk = Desk::with(
        r#"int slowly() { for (int i = 0; i < 10000; i++) {} return 0; }
        rules {
            all :: repeat("x", {1 / 16}) T(slowly(), 0, 0) repeat("y", {0.001}) cell;
            cell :: terminal;
        }"#,
    );
    for threads in [1, 2, 5] {
        let run = format!("psm run main.psm --threads {threads}");
        desk.fails(&format!("{run} --max-steps 165000"), 1, "--max-steps");
        desk.fails(&format!("{run} --max-shapes 15500"), 1, "--max-shapes");
        assert!(desk.succeeds(&format!("{run} --max-steps 200000 --max-shapes 16500")).contains("16,000"));
    }
}

/// Every terminal takes so many steps that any division is worth sharing.
const COSTLY_ROW: &str = r#"int slowly() { int sum = 0; for (int i = 0; i < 4000; i++) sum += i; return 0; }
rules {
    row :: I("box", {40, 1, 1}) repeat("x", {10}) T(slowly(), 0, 0) start;"#;

#[test]
fn generated_programs_give_the_same_on_any_number_of_threads() {
    let (desk, mut derived) = (Desk::new(), 0);
    let count = 60 * std::env::var("PSM_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    for seed in 0..count {
        let choices: Vec<u8> = ChaCha8Rng::seed_from_u64(seed).random_iter().take(300).collect();
        let source = programs::generate(&choices).replace("terminal;", "T(slowly(), 0, 0) terminal;");
        let source = source.replace("leaf.", "T(slowly(), 0, 0) leaf.").replacen("rules {", COSTLY_ROW, 1);
        desk.write("main.psm", &source);
        let [alone, shared] = [1, 4].map(|threads| {
            let limits = "--segments 12 --max-shapes 1000 --max-steps 1000000";
            let done = desk.run(&format!("psm run main.psm {limits} --threads {threads} -o a.csv && cat a.csv"));
            (done.status, done.printed, done.errors)
        });
        assert!(matches!(alone.0, Some(0 | 1)), "seed {seed}: {}\n{source}", alone.2);
        assert_eq!(alone, shared, "seed {seed}:\n{source}");
        derived += u64::from(alone.0 == Some(0));
    }
    assert!(derived > count / 10, "only {derived} of {count} programs ran to their end");
}

#[test]
#[ignore = "takes minutes; run by .ci/run"]
fn every_output_of_every_example_is_the_same_on_any_number_of_threads() {
    let formats = ["glb", "gltf", "obj", "stl", "ifc", "png", "pdf", "svg", "dxf", "geojson", "html", "csv", "json"];
    let outputs = formats.map(|format| format!("-o $threads/a.{format}")).join(" ");
    for example in files_under(&in_project("examples"), "psm") {
        let run = format!("psm run '{}' --size 240x180 --threads $threads {outputs}", example.display());
        Desk::new().succeeds(&format!("set -e; for threads in 1 2 8; do mkdir $threads; {run} -q > $threads/prints; done; diff -rq 1 2 >&2; diff -rq 1 8 >&2"));
    }
}

#[test]
fn rules_on_an_array_give_what_a_loop_does_on_any_number_of_threads() {
    let effects = [
        "element(\"opening\")",
        "let(d: rand()) Lifts.byStep(step: d)",
        "T(count++, 0, 0)",
        "T(drop(scope.index), 0, 0)",
        "report(\"sum\", rand())",
        "assert(scope.index != 5 || scope.y < 0.3, scope.y)",
    ];
    for effect in effects {
        let program = |head: &str| {
            format!(
                r#"import Lifts;
                int count = 0;
                rules {{
                    all    :: repeat("y", {{0.2}}) element("storey") storey;
                    storey :: repeat("x", {{0.125}}) oneOf {{ 3: element("wall") wall., 1: void() room. }};
                }}
                Shape[] parts = terminals();
                int drop(int index) {{ if (index == 3) parts[37].remove(); return 0; }}
                {head} {{
                    part :: {effect} Lifts.slices(step: 0.05) repeat("z", {{0.004}}) oneOf {{ 1: a., 1: b. }};
                }}"#
            )
        };
        let run = |head: &str, threads: u32| {
            let desk = Desk::with(&program(head));
            desk.write("Lifts.psm", std::fs::read(in_project("tests/files/Lifts.psm")).unwrap());
            let done =
                desk.run(&format!("psm run main.psm --threads {threads} -o a.csv -o a.json && cksum a.csv a.json"));
            (done.printed, done.errors.lines().filter(|line| !line.contains("in all")).collect::<String>())
        };
        let in_a_loop = run("for (Shape one : parts) rules (one)", 1);
        assert!(in_a_loop.0.contains("a.csv") || effect.starts_with("assert"), "{effect}: {}", in_a_loop.1);
        for threads in [1, 2, 5] {
            assert_eq!(run("rules (parts)", threads), in_a_loop, "{effect} on {threads}");
        }
    }
}
