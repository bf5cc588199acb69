//! Huge and deep input. A parser that backtracked or recursed without bound would never finish these.

use psm_syntax::{MAX_NESTING, MAX_SOURCE_BYTES, format};

use crate::{FILE, errors, on_large_stack, tree};

const MANY: usize = 100_000;

#[track_caller]
fn is_refused(text: &str, cause: &str) {
    let found = errors(text);
    assert!(matches!(&found[..], [only] if only.message.contains(cause)), "{}…: {found:?}", &text[..40]);
}

#[test]
fn a_file_has_a_size_limit() {
    is_refused(&" ".repeat(MAX_SOURCE_BYTES + 1), "16 MiB");
}

#[test]
fn brackets_nest_to_the_limit_and_no_further() {
    on_large_stack(|| {
        let kinds = [
            ("x = ", "(", "1", ")", ";"),
            ("x = ", "{", "1", "}", ";"),
            ("x = ", "a.f(b: ", "1", ")", ";"),
            ("x = ", "a[", "1", "]", ";"),
            ("", "{", "f;", "}", ""),
            ("", "if (a) {", "f;", "} else f;", ""),
            ("", "switch (a) { case 1: ", "f;", "}", ""),
            ("x = ", "shape { T(", "1", ") b }", ";"),
            ("x = shape ", "{ comp(1) { top: ", "b", "} }", ";"),
            ("x = shape ", "{ inline(1) ", "b", "}", ";"),
            ("x = shape ", "{ a, T(1) ", "b", "}", ";"),
        ];
        for (start, open, core, close, end) in kinds {
            // One level is left for the `(1)` in the innermost step.
            let deepest = MAX_NESTING / close.matches([')', ']', '}']).count() - usize::from(open.contains("(1)"));
            let nest =
                |levels: usize, core: &str| [start, &open.repeat(levels), core, &close.repeat(levels), end].concat();
            tree(&nest(deepest, core));
            is_refused(&nest(deepest, "a * * b"), "expected");
            is_refused(&nest(MAX_NESTING + 1, core), "200 levels");
        }
    });
}

#[test]
fn nesting_without_brackets_has_the_same_limit() {
    on_large_stack(|| {
        for opening in [
            "-",
            "!",
            "~",
            "(int) ",
            "a.",
            "a ** ",
            "a ?? ",
            "a = ",
            "a ? b : ",
            "if (a) ",
            "while (a) ",
            "if (a) b; else for (;;) ",
        ] {
            tree(&(opening.repeat(MAX_NESTING / 2) + "a;"));
            is_refused(&(opening.repeat(MANY) + "a;"), "200 levels");
        }
        is_refused(&["a ? ".repeat(MANY), "a".into(), " : a".repeat(MANY), ";".into()].concat(), "200 levels");
        is_refused(&format!("a{};", " instanceof B".repeat(MANY)), "200 levels");
        is_refused(&format!("int{} a;", "[]".repeat(MANY)), "200 levels");
        is_refused(&format!("{}a{};", "(".repeat(100), format!("{})", ".b".repeat(100)).repeat(100)), "200 levels");
    });
}

#[test]
fn long_flat_programs_work_on_an_ordinary_stack() {
    let programs = [
        format!("x = 1{};", " + 1".repeat(MANY)),
        format!("{} f();", "if (a) f(); else ".repeat(MANY / 5)),
        format!("rules {{ a :: {}b; }}", "T(1) ".repeat(MANY / 5)),
        format!("/*{0}*/ {0} = \"{0}\" + 0.{1}cm; // {0}", "é".repeat(MANY), "1".repeat(MANY)),
    ];
    for program in programs {
        assert_eq!(format(FILE, &program).unwrap().trim_end().replace(' ', ""), program.replace(' ', ""));
    }
}

#[test]
fn a_flood_of_mistakes_is_cut_short() {
    for line in ["a b c;\n", "x = 1cmm;\n", "\";\n", "}\n"] {
        assert_eq!(errors(&line.repeat(2000)).len(), 25, "{line}");
    }
}
