//! What mistakes are told as, with the source beside the message.

use insta::assert_snapshot;
use psm_syntax::ast::{Member, StatementKind};
use psm_syntax::{Diagnostic, Sources, Span, parse, parse_expression};

use crate::{FILE, errors};

fn sources(text: &str) -> Sources {
    let mut sources = Sources::default();
    sources.add("a.psm", text);
    sources
}

/// Each program holds one mistake, and must get one message.
fn told(programs: &[&str]) -> String {
    let tell = |program: &&str| {
        let found = errors(program);
        let messages: Vec<_> = found.iter().map(|error| error.render_short(&sources(program))).collect();
        assert_eq!(found.len(), 1, "{program}\n{messages:#?}");
        format!("{program}\n=> {}\n\n", messages[0])
    };
    programs.iter().map(tell).collect()
}

#[test]
fn mistakes_in_rules() {
    let programs = [
        "rules {\n  a :: T(1, 0, 0) b // why\n  b :: c.;\n}",
        "rules {\n  a :: b.\n  b(int n) : n > 1 : c.;\n}",
        "rules { a :: { b }}",
        "rules { a : split(\"x\", {1, 2}) { b, c }; }",
        "rules { a : { b }; }",
        "rules { a : b.; }",
        "rules { a : comp(\"f\") { top: b }; }",
        "rules { a -> b; }",
        "rules { a --> b; }",
        "rules { a b; }",
        "rules { a : x > 1 :: b; }",
        "rules { a : x > 1 { b }; }",
        "rules { a : x > : b; }",
        "rules { a(n) :: b; }",
        "rules { a :: ; }",
        "rules { a :: b, c; }",
        "rules { a :: { b. c. }; }",
        "rules { a :: { b | c }; }",
        "rules { a :: split(\"x\" {1, 2}) b; }",
        "rules { a :: split(\"x\", {share%, ~1}) b; }",
        "rules { a :: split(\"x\", [1, 2]) b; }",
        "rules { a :: T(1, 2, 3 { b }; }",
        "rules { a :: comp(\"f\") { top: b side: c }; }",
        "rules { a :: comp(\"f\") { b, c }; }",
        "rules { a :: split(\"x\", {1}) { top: b }; }",
        "rules { print(1); a :: b; }",
        "a :: { b };",
    ];
    assert_snapshot!(told(&programs));
}

#[test]
fn mistakes_in_values() {
    let programs = [
        "print(\"one);\nprint(2);",
        "print(“one”);",
        "print('one');",
        "print(\"C:\\maps\");",
        "x = 3 cm;",
        "x = 3CM;",
        "x = 3yd;",
        "x = 90°;",
        "x = 1e999;",
        "x = 1e308km;",
        "x = 1 +\n;",
        "x = a ? b;",
        "x = a and b;",
        "x = a.;",
        "x = (1 + 2;",
        "x = 1 + 2);",
        "x = {1, 2);",
        "x = f(1,, 2);",
    ];
    assert_snapshot!(told(&programs));
}

#[test]
fn mistakes_in_statements_and_members() {
    let programs = [
        "f();\n/* g();\nh();",
        "method a() {\n  if (b) {\n    c();\n  d();\n}\nmethod e() { }",
        "method a() { b();",
        "a(); }",
        "if a > 1 { b(); } else { c(); }",
        "if (a); { b(); } else { c(); }",
        "for (s in all) { f(s); }",
        "for (int i = 0, i < 3, i++) { f(i); }",
        "do { f(); } (a);",
        "switch (a) { f(); }",
        "double default = 1;",
        "double a, b[];",
        "const a = 1;",
        "param a = 1;",
        "param double a;",
        "param double a = 1 range(2);",
        "method a() { param double b = 1; }",
        "method a() { method b() { } }",
        "method a { }",
        "tower(int floors) { }",
        "import \"Door.psm\";",
        "import parts.*;",
        "grammar A { rules { a :: b; } }",
        "grammar A { } f();",
        "grammar A { } grammar B { }",
    ];
    assert_snapshot!(told(&programs));
}

#[test]
fn a_lone_expression_has_its_own_ends() {
    let message = |text| parse_expression(FILE, text).unwrap_err().message;
    assert_eq!(message(""), "expected a value, found nothing");
    assert_eq!(message("1 2"), "expected nothing more, found `2`");
    assert_snapshot!(parse_expression(FILE, "1 2").unwrap_err().render_short(&sources("1 2")));
}

#[test]
fn several_mistakes_are_drawn_and_the_rest_is_kept() {
    let text = "double a = 1\r\nrules {\r\n\t墙 :: T(1 2) b;\r\n\tb :: c.\r\n\tc :: d.;\r\n}\r\nprint(a";
    let parsed = parse(FILE, text);
    assert_snapshot!(parsed.diagnostics.iter().map(|error| error.render(&sources(text), false)).collect::<String>());
    let [Member::Variables(_), Member::Statement(block)] = &parsed.file.members[..] else { panic!("{parsed:?}") };
    let StatementKind::Rules(block) = &block.kind else { panic!() };
    assert_eq!(block.rules.iter().map(|rule| &rule.name.text).collect::<Vec<_>>(), ["b", "c"]);
}

#[test]
fn every_part_of_a_diagnostic_is_drawn() {
    let text = format!("first\n{}wall{}", "é".repeat(5000), "x".repeat(5000));
    let mut warning = Diagnostic::warning(Span { file: FILE, start: 10_006, end: 10_010 }, "too\nthin \u{1b}[2J")
        .with_hint("widen it")
        .with_related(Span { file: FILE, start: 0, end: 8 }, "set here");
    warning.count = 3;
    warning.trail = (0..100).map(|level| format!("r{level}")).collect();
    let sources = sources(&text);
    assert_snapshot!(warning.render(&sources, false) + &warning.render_short(&sources));
    assert!(warning.render(&sources, true).contains("\u{1b}[33m"));
}

#[test]
fn a_diagnostic_needs_no_place() {
    let error = Diagnostic::error(None, "no such param").with_hint("try `height`");
    assert_eq!(error.render(&Sources::default(), false), "error: no such param\n  hint: try `height`\n");
    assert_eq!(error.render_short(&Sources::default()), "error: no such param; try `height`");
}
