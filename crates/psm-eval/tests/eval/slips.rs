//! Programs that come close to a warning and are right. Those that are wrong are in `tests/mistakes/slips.cases`.

use psm_eval::{Program, RunOptions};
use psm_model::MemoryFiles;

use crate::Run;

#[test]
fn correct_programs_are_not_warned_of() {
    let numbered = r#"rules { a :: repeat("x", {25%}) set("n", piece.index) m.; } Shape[] all = solids("m");"#;
    let sources = [
        &format!("{numbered} print(all.where(@n > 1).length, all.where(piece.@n > 0 && @n < 3).length);"),
        &format!("{numbered} rules (all[0]) {{ r :: print(all.where(@n > scope.@n).length) terminal; }}"),
        &format!("{numbered} print(all.sortBy(rand() - rand()).where(piece.x > piece.y).length);"),
        r#"rules { a :: set("zone", 2) repeat("x", {25%}) m.; } rules (solids()[0]) { r :: print(solids().where(@zone == 2).length) nil; }"#,
        r#"rules { a :: comp("f") { front: b., aslant: c., side: d., horizontal: e., all: nil }; }"#,
        r#"rules { a :: comp("f") { side && piece.sx > 4: b., side: c., chance(0.5): d., chance(0.5): e., false: f. }; }"#,
        r#"Shape lot = shape { I("rect", {90, 90}) };
           rules { a :: comp("f") { randomRects(lot, 1, 9, 9)[0].angle > 0: b., randomRects(lot, 1, 9, 9)[0].angle > 0: c. }; }"#,
        r#"rules { a :: comp("f") { front: b, top: b }; b :: inset(0.1) { top: c., back: d., all: e. }; }"#,
        r#"rules { a :: I("rect", {2, 2}) extrude(1) comp("f") { side: b. }; }"#,
        r#"rules { a :: I("box", {1, 1, 1}) modify("f") { top: S(0.5, 1, 0.5) } comp("f") { aslant: b. }; }"#,
        r#"rules { a :: I("ramp", {1, 1, 1}) I("box", {1, 1, 1}) comp("f") { aslant: b. }; }"#,
        "rules { a :: b(1, 2); b(int i, int j) : i > 1 : c.; b(int j, int i) : i > 1 : d.; }",
        r#"rules { a :: { wall. }; } print(voids().length, solids("wall").length);"#,
        r#"rules { wall : false : { void() door. }; wall :: terminal; } print(voids("wall").length);"#,
        r#"rules { a : false : void() cell.; a :: cell.; } print(voids("cell").length);"#,
        r#"method bay(boolean open) { if (open) rules { b :: void() terminal; } else rules { b :: terminal; } }
           rules { wall :: bay(false); } print(voids("wall").length);"#,
        r#"for (int i = 0; i < 2; i++) { if (i == 0) rules { a :: comp("f") { top: p. }; } else rules { b :: p.; }
           print(solids("p").length); }"#,
        r#"import std.Site; rules { a :: I("rect", {90, 80}) Site.repeats(density: 0.2, far: 1.05); }"#,
        r#"rules { a :: I("rect", {200, 100}) bsp(0, depth: 3, ratio: 0.15, minElongation: 0) b.; }"#,
        r#"rules { a :: I("rect", {200, 100}) bsp(0, depth: 12, minArea: 300) b.; }"#,
        r#"rules { a :: I("rect", {200, 100}) bsp(0, code: "12020202022") b.; }"#,
    ];
    for source in sources {
        assert_eq!(Run::of(source, &RunOptions::default()).messages(), "", "{source}");
    }
}

/// The selectors that the checker thinks possible are held against those that real pieces have.
#[test]
fn an_arm_that_matches_is_never_called_idle() {
    let shapes = [
        r#"I("box", {1, 2, 3})"#,
        r#"I("rect", {2, 3})"#,
        r#"I("sphere", {1})"#,
        r#"I("polygon", {{0, 0}, {9, 0}, {9, 4}, {4, 4}, {4, 9}, {0, 9}})"#,
        r#"I("polygon", {{0, 0}, {9, 0}, {9, 4}, {4, 4}, {4, 9}, {0, 9}}) roofHip(35deg)"#,
    ];
    let operations = [r#"comp("f")"#, r#"comp("e")"#, r#"comp("fe")"#, r#"comp("v")"#, "inset(0.2)", "setback(0.2)"];
    let words = psm_geometry::Selector::NAMES.map(|(word, _)| word);
    let pairs = words.iter().flat_map(|a| words.iter().map(move |b| format!("{a} && {b}")));
    let rules: Vec<_> = pairs.chain(words.iter().map(|word| format!("!{word} && all"))).collect();
    let mut matched = 0;
    for (shape, operation) in shapes.iter().flat_map(|shape| operations.map(|operation| (shape, operation))) {
        // Few enough at a time that no warning is left out, each on the line after its number.
        for rules in rules.chunks(90) {
            let line = |(at, selector)| format!("rules {{ a :: {shape} {operation} {{ {selector}: n{at}. }}; }}\n");
            let source: String = rules.iter().enumerate().map(line).collect();
            let run = Run::of(&source, &RunOptions { segments: 8, ..RunOptions::default() });
            let labels: std::collections::HashSet<_> = run.model.terminals().map(|one| one.label()).collect();
            matched += labels.len();
            for warning in run.diagnostics.iter().filter(|one| one.message.contains("can never match")) {
                let at = run.sources.line_and_column(warning.span.unwrap()).0 - 1;
                assert!(!labels.contains(&*format!("n{at}")), "{shape} {operation} {}", rules[at]);
            }
        }
    }
    assert!(matched > 500, "{matched}");
}

#[test]
fn an_unknown_name_that_is_a_file_suggests_its_import() {
    let grammar = "grammar Any { method main() {} }";
    let cases = [
        ("rules { a :: Porch(); }", "import Porch;"),
        ("rules { a :: Porch.open(); }", "import Porch;"),
        ("rules { a :: porch; }", "import Porch;"),
        ("print(Porch.width);", "import Porch;"),
        ("Porch();", "import Porch;"),
        ("Method m = Porch;", "import Porch;"),
        ("Shape s = new Porch();", "import Porch;"),
        ("rules { a :: Café(); }", "import Café;"),
        ("rules { a :: Shared(); }", "import Shared;"),
        ("print(Materials.oak);", "import std.Materials;"),
    ];
    let hint = |source: &str| {
        let names = ["work/Porch.psm", "work/Cafe\u{301}.psm", "lib/Shared.psm"];
        let files = names.iter().fold(MemoryFiles::default(), |files, name| files.with(name, grammar));
        let loaded = Program::load(&files.with("work/main.psm", source), "work/main.psm".as_ref(), &["lib".into()]);
        loaded.diagnostics[0].hint.clone().unwrap_or_default()
    };
    for (source, import) in cases {
        assert!(hint(source).contains(import), "{source}: {}", hint(source));
    }
    assert!(!hint("rules { a :: Veranda(); }").contains("import"));
    assert!(!hint("print(Main);").contains("import"));
}

#[test]
fn an_attribute_with_too_many_digits_is_warned_of() {
    let messages = |value: &str| {
        let files = MemoryFiles::default().with("a.properties", format!("a {{ id = {value} }}"));
        let files = files.with("main.psm", r#"rules { a :: useAttributes("a.properties", "a") b.; }"#);
        let program = Program::load(&files, "main.psm".as_ref(), &[]).program.unwrap();
        program.run(&files, &RunOptions::default(), &()).diagnostics
    };
    assert!(messages("9007199254740993")[0].message.contains("`id`"));
    assert!(["1e20", "9007199254740991", "\"9007199254740993\""].iter().all(|value| messages(value).is_empty()));
}
