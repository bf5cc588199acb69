use std::io::{Read, Write};
use std::sync::Arc;

use parking_lot::Mutex;
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::{Desk, PSM, TOWER, wait_until};

/// The last line printed.
#[track_caller]
fn answer(desk: &Desk, file: &str, input: &str) -> String {
    let done = desk.feed(&format!("psm repl {file}"), input);
    assert_eq!((done.status, &*done.errors), (Some(0), ""));
    done.printed.lines().last().unwrap().into()
}

#[test]
fn a_grammar_grows_from_the_top_down() {
    let typed = "a :: I(\"box\", {1, 6, 1})\n  repeat(\"y\", {2}) { floor(7) };\nfloor(int n) :: S(n, 1, 1) slab.\n";
    let expected = "3 solids, 6 m³: +3 floor (6 m³)\npending: floor\n3 solids, 42 m³: +3 slab (42 m³), -3 floor\n";
    assert_eq!(Desk::new().feed("psm repl", typed).printed, expected);
}

#[test]
fn a_rule_replaces_only_the_one_with_its_condition() {
    let typed = "a :: repeat(\"x\", {25%}) b;\nb :: old.;\nb : scope.index<1 : nil;\nb :: new.;\nb : scope.index < 1 : first.;\n";
    assert_eq!(
        answer(
            &Desk::new(),
            "",
            &format!("{typed}\"\" + solids(\"new\").length + solids(\"first\").length + solids().length")
        ),
        "314"
    );
}

#[test]
fn variables_reach_the_rules_and_queries_see_the_model() {
    let typed = "a :: b.;\ndouble h = 2;\nvar all = solids();\na :: S(1, h, 1) b.;\nh = 5\nall.cut(shape { S(2, 1, 2) })\nall.volume()";
    assert_eq!(answer(&Desk::new(), "", typed), "4");
}

#[test]
fn a_block_replaces_the_one_that_starts_alike() {
    let typed =
        "a :: void() room.;\nrules (voids()[0]) { fill :: bed.; }\nrules (voids()[0]) { fill :: desk.; }\nsolids()";
    assert_eq!(answer(&Desk::new(), "", typed), "{desk: box 1 × 1 × 1 at (0, 0, 0)}");
}

#[test]
fn an_error_loses_nothing() {
    let typed = "a :: S(2, 2, 2) b.;\na :: split(\"x\" {1});\na :: S(1 / 0, 1, 1) c.;\n:nonsense\n:load missing.psm\nsolids(\"b\").volume()";
    let done = Desk::new().feed("psm repl", typed);
    assert_eq!((done.errors.matches("error:").count(), done.printed.lines().last()), (4, Some("8")));
    assert!(!done.errors.contains('\u{1b}'));
}

#[test]
fn commands_change_the_work_and_undo_takes_them_back() {
    let desk = Desk::with(TOWER);
    let after = |commands: &str| answer(&desk, "main.psm", &format!("{commands}\nterminals().length"));
    assert_eq!(
        [":set height=6", ":delete storey", ":reset", ":reset\n:undo", ":set height=3\n:set height=9\n:undo"]
            .map(after),
        ["4", "4", "0", "8", "2"]
    );
    assert_eq!(answer(&desk, "main.psm", ":tree storey/room\n:quit\n1"), "room × 4  void, 216 m³");
}

#[test]
fn what_is_saved_gives_the_same_model_under_run() {
    let grammar = "// Keep me.\ngrammar Main {\n    param double h = 1;\n    method main() {\n        rules { a :: S(1, h, rand(1, 2)) b.; }\n    }\n}\n";
    let desk = Desk::with(grammar);
    let typed = "import std.Masonry;\ndouble k = 3;\nmethod part() {\n rules { p :: S(k, 1, 1) Masonry.rubble(); }\n}\n\
        a :: S(1, h, rand(1, 2)) split(\"x\", {~1, ~1}) { part, later };\n:seed 9\n:set h=2\n:export live.csv\n:save main.psm\n";
    answer(&desk, "main.psm", typed);
    desk.succeeds("psm run main.psm -o saved.csv && psm run main.psm --seed 1 -o other.csv");
    assert_eq!(desk.read("saved.csv"), desk.read("live.csv"));
    assert_ne!(desk.read("other.csv"), desk.read("live.csv"));
    assert!(desk.read("main.psm").contains("// Keep me."));
    assert_eq!(desk.read("main.psm.1.bak"), grammar);
}

#[test]
fn on_a_terminal_it_completes_survives_ctrl_c_and_keeps_its_history() {
    let desk = Desk::new();
    let pair = native_pty_system().openpty(PtySize { rows: 40, cols: 120, ..PtySize::default() }).unwrap();
    let mut command = CommandBuilder::new(PSM);
    command.args(["repl", "--max-steps", "1000000000000000"]);
    command.env("TERM", "xterm");
    command.env("XDG_DATA_HOME", desk.path("data"));
    command.env_remove("NO_COLOR");
    let mut child = pair.slave.spawn_command(command).unwrap();
    let (mut screen, keyboard) =
        (pair.master.try_clone_reader().unwrap(), Arc::new(Mutex::new(pair.master.take_writer().unwrap())));
    let shown = Arc::new(Mutex::new(String::new()));
    let (terminal, seen) = (keyboard.clone(), shown.clone());
    std::thread::spawn(move || {
        let mut bytes = [0; 4096];
        while let Ok(count @ 1..) = screen.read(&mut bytes) {
            let text = String::from_utf8_lossy(&bytes[..count]);
            // The line editor asks where the cursor is.
            text.matches("\u{1b}[6n").for_each(|_| drop(terminal.lock().write_all(b"\x1b[1;1R")));
            seen.lock().push_str(&text);
        }
    });
    let types = |keys: &str, expected: &[&str]| {
        keyboard.lock().write_all(keys.as_bytes()).unwrap();
        for part in expected {
            wait_until(|| shown.lock().contains(part));
            let mut shown = shown.lock();
            *shown = shown.split_once(part).unwrap().1.into();
        }
    };
    let prompt = "psm\u{1b}[96m> ";
    types("", &[prompt]);
    types("a :: S(2, 3, 4) {\r", &[":::"]);
    types("block. };\r", &["+1 block", prompt]);
    types("while (true) {}\r", &["shapes"]);
    types("\x03", &["interrupted", prompt]);
    types("solids().volu\t", &["volume"]);
    types("() + 1000\r", &["\u{1b}[36m1000", "1024", prompt]);
    types("\x04", &[]);
    assert!(child.wait().unwrap().success());
    assert!(desk.read("data/psm/history.txt").contains("solids().volume() + 1000"));
}

/// The file after these entries.
#[track_caller]
fn saved(file: &str, typed: &str) -> String {
    let desk = Desk::with(file);
    let done = desk.feed("psm repl main.psm", &format!("{typed}\n:save main.psm\n"));
    assert!(!done.errors.contains("error"), "{typed}: {}", done.errors);
    desk.succeeds("psm check main.psm");
    desk.read("main.psm")
}

#[test]
fn comments_keep_their_places_among_pending_rules() {
    let file = "rules {\n    a :: b; // first\n    // the end\n}\n";
    assert_eq!(
        saved(file, "b :: c;\nc :: d.;"),
        "rules {\n    a :: b; // first\n    b :: c;\n    c :: d.;\n    // the end\n}\n"
    );
    let described = "rules {\n    a :: b;\n    // of b\n    b :: { terminal }; // no rule yet\n}\n";
    assert_eq!(saved(described, ":seed 1"), format!("defaultSeed(1);\n{described}"));
    assert_eq!(saved(described, "b :: c.;"), "rules {\n    a :: b;\n    // of b\n    b :: c.;\n}\n");
    let filled_in = described.replace("{ terminal }", "S(2, 2, 2) c.");
    assert_eq!(saved(&filled_in, ""), filled_in);
}

#[test]
fn no_entry_loses_or_repeats_a_comment() {
    // Each # is a place for a comment.
    let file = "#import std.Roofs;# #param double[] h = {1, #2};# #double k = 1;# #method m() {#}# #defaultSeed(#1);# \
        #rules {# #a :: #b;# #b : k > 5 : later;# #b :: c.;#}#";
    let entries = [
        "#a :: #other;#",
        "#later :: more;#\n#more :: nil;#",
        "#b : k > 6 : nil;#",
        "#import std.Roofs;# #import std.Stairs;#",
        "#param double[] h = {3};# #double k = 2;# #method m() {#}#",
        "#rules {# a :: b.;#}#",
        "#k = 2;#",
        ":set h={4}\n:seed 2",
        ":delete a\n:delete b\n:delete h\n:delete k\n:delete m\n:delete Roofs",
    ];
    for style in ["// @\n", "\n/// @\n", "/* @ */", "\n/* @\n// */\n", "\n\n// @\n\n"] {
        for entry in entries {
            let mut count = 0;
            let [file, typed] = [file, entry].map(|text| {
                let with_comment = |part: &str| {
                    count += usize::from(part.ends_with('#'));
                    part.replace('#', &style.replace('@', &format!("<{count}>")))
                };
                text.split_inclusive('#').map(with_comment).collect::<String>()
            });
            // An empty line would end the entry.
            let saved = saved(&file, &typed.replace("\n\n", "\n").replace(":: \n", ":: "));
            for number in 1..=count {
                assert_eq!(saved.matches(&format!("<{number}>")).count(), 1, "{number} of {typed}\n{saved}");
            }
        }
    }
}

#[test]
fn operations_and_choices_can_be_typed_and_typed_again() {
    let typed = "operation tall(double h) ::\n S(1, h, 1)\nrow :: repeat(\"x\", {50%}) if (piece.index == 0) tall(3) high\n\
                 else oneOf { 1: low. }\noperation tall(double h) :: S(1, 2 * h, 1);\n\
                 \"\" + solids(\"high\").volume() + solids(\"low\").length";
    assert_eq!(answer(&Desk::new(), "", typed), "31");
}
