//! What correct programs are read as.

use std::f64::consts::PI;

use psm_syntax::ast::{Allowed, ExpressionKind, FunctionKind, Member, Number, Quantity, StatementKind};
use psm_syntax::{Token, is_incomplete, parse_expression, parse_rules, tokens};

use crate::{FILE, SAMPLES, sketch, tree};

#[track_caller]
pub fn expressions_read_as(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(sketch::expression(&parse_expression(FILE, text).unwrap()), *expected);
    }
}

#[track_caller]
fn chains_read_as(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(sketch::chain(&parse_rules(FILE, &format!("a :: {text};")).unwrap()[0].chain), *expected);
    }
}

fn number(text: &str) -> Number {
    let ExpressionKind::Number(number) = parse_expression(FILE, text).unwrap().kind else { panic!("{text}") };
    number
}

#[test]
fn operators_bind_as_in_java() {
    expressions_read_as(&[
        ("a - b + c * d % e", "[a Subtract b Add [c Multiply d Remainder e]]"),
        ("(a - b) - c", "[[a Subtract b] Subtract c]"),
        ("a || b && c | d ^ e & f", "[a Or [b And [c BitOr [d BitXor [e BitAnd f]]]]]"),
        ("a == b <= c << d + e", "[a Equal [b LessOrEqual [c ShiftLeft [d Add e]]]]"),
        ("!a && b instanceof Box", "[[Not a] And [b is Box]]"),
        ("a ? b : c ? d : e", "[a ? b : [c ? d : e]]"),
        ("a = b += c ? d : e", "[a = [b Add= [c ? d : e]]]"),
        ("a++ - --b", "[[a +1] Subtract [-1 b]]"),
        ("(int) -a * b", "[[[Minus a] as int] Multiply b]"),
        ("(W) - 1", "[W Subtract 1]"),
        ("(Shape) a", "[a as Shape]"),
    ]);
}

#[test]
fn psm_adds_its_own_operators() {
    expressions_read_as(&[
        ("-a ** b ** -c * d", "[[Minus [a Power [b Power [Minus c]]]] Multiply d]"),
        ("a || b ?? c ?? d ? e : f", "[[[a Or b] OrDefault [c OrDefault d]] ? e : f]"),
        (
            "{~a + b * 2, 25%, 7 % 3, 7%3, 5% }",
            "{[~ [a Add [b Multiply 2]]], 25%, [7 Remainder 3], [7 Remainder 3], 5%}",
        ),
        ("a ? ~1 : 2", "[a ? [~ 1] : 2]"),
    ]);
}

#[test]
fn operands() {
    expressions_read_as(&[
        ("f(a ? b : c, in: 2,)", "f([a ? b : c], in: 2)"),
        ("s.@brick.width", "s.@<brick.width>"),
        ("@a.b.volume()", "@<a.b>.volume()"),
        ("new double[n][2][]", "[double^3 n, 2]"),
        ("shape { T(1) a. }.volume()", "shape<T(1) leaf:a>.volume()"),
        (r#""a\n\"\\\u00e9 // b""#, r#""a\n\"\\é // b""#),
        ("fac\u{327}ade", "fa\u{e7}ade"),
    ]);
}

#[test]
fn units_are_rounded_once() {
    let lengths = [
        ("24cm", 0.24),
        ("1.1mm", 0.0011),
        ("0.07cm", 0.0007),
        ("1.005km", 1005.0),
        ("3ft", 0.9144),
        ("0.3in", 0.00762),
        ("2e1cm", 0.2),
    ];
    for (text, value) in lengths {
        assert_eq!(number(text), Number { value, unit: Some(Quantity::Length), is_integer: false });
    }
    assert_eq!(number("90deg"), Number { value: PI / 2.0, unit: Some(Quantity::Angle), is_integer: false });
    assert_eq!(number("1_000"), Number { value: 1000.0, unit: None, is_integer: true });
    assert!(["1.", "1e0", "1f", "1.f"].iter().all(|text| number(text).value == 1.0 && !number(text).is_integer));
}

#[test]
fn chains() {
    chains_read_as(&[
        ("T(1) b.", "T(1) leaf:b"),
        ("{ b., B.arch(7), T(1) c, nil, }", "{leaf:b, B/arch(7), T(1) c, nil}"),
        ("split(1) { top, side }", "split(1) {top, side}"),
        ("comp(1) { top: b., side && x = { c } }", "comp(1)<top : leaf:b, [side And x] = {c}>"),
        ("modify(1) { all: T(1) } { b. }", "modify(1)<all : T(1)> {leaf:b}"),
        ("inline(1) { b } { c }", "inline(1)<b> {c}"),
        ("inset(2)", "inset(2)"),
    ]);
}

#[test]
fn keywords_are_names_where_they_can_be() {
    let contextual =
        "shape rules method param range grammar in m top void import class final const options package inline";
    for word in contextual.split(' ') {
        let file = tree(&format!(
            "double {word} = 1; {word} = {word} * 2; int {word}(int {word}) {{ return {word}({word}); }}"
        ));
        assert!(
            matches!(file.members[..], [Member::Variables(_), Member::Statement(_), Member::Function(_)]),
            "{word}"
        );
    }
    for word in
        contextual.split(' ').chain(["if", "else", "new", "case", "default", "true", "return", "double", "comp"])
    {
        let rule = parse_rules(FILE, &format!("{word} :: void() {{ {word}, {word}. }};")).unwrap().remove(0);
        assert_eq!((&*rule.name.text, sketch::chain(&rule.chain)), (word, format!("void() {{{word}, leaf:{word}}}")));
    }
}

#[test]
fn a_condition_may_hold_a_choice() {
    let rule = parse_rules(FILE, "/// Why.\na(int n) : n > 0 ? b : c : d;").unwrap().remove(0);
    assert_eq!(sketch::expression(&rule.condition.unwrap()), "[[n Greater 0] ? b : c]");
    assert_eq!((rule.doc.as_deref(), rule.parameters.len(), &*sketch::chain(&rule.chain)), (Some("Why."), 1, "d"));
}

#[test]
fn members_of_a_grammar() {
    let file = tree(SAMPLES[0]);
    assert_eq!(file.doc.as_deref(), Some("A round tower.\nIt has a door."));
    assert_eq!(file.imports[0].path[1].text, "Masonry");
    let [
        Member::Param(height),
        Member::Param(bond),
        Member::Variables(wall),
        Member::Function(main),
        Member::Function(half),
    ] = &file.members[..]
    else {
        panic!("{file:?}")
    };
    assert_eq!(&SAMPLES[0][height.span.range()], "param double height = 12m range(3, 40);");
    assert!(matches!(height.allowed, Some(Allowed::Range(..))) && height.doc.is_some());
    assert!(matches!(&bond.allowed, Some(Allowed::Options(options)) if options.len() == 2));
    assert!(wall.constant && wall.names.len() == 2);
    assert_eq!(main.kind, FunctionKind::Method);
    assert!(matches!(half.kind, FunctionKind::Function(_)) && half.parameters[1].default.is_some());
}

#[test]
fn else_belongs_to_the_nearest_if() {
    let file = tree("if (a) if (b) c(); else if (d) e(); else f();");
    let [Member::Statement(outer)] = &file.members[..] else { panic!() };
    let StatementKind::If { branches, otherwise: None } = &outer.kind else { panic!() };
    assert!(matches!(&branches[0].1.kind, StatementKind::If { branches, otherwise: Some(_) } if branches.len() == 2));
}

#[test]
fn spans_leave_out_space_and_comments() {
    let text = " a + f(b) /* c */ ";
    assert_eq!(&text[parse_expression(FILE, text).unwrap().span.range()], "a + f(b)");
}

#[test]
fn files_as_people_save_them_give_the_same_tree() {
    for sample in SAMPLES {
        let saved =
            format!("\u{FEFF}{}", sample.replace('\n', "\r\n").replace("    ", "\t").replace(" = ", "\u{A0}= "));
        assert_eq!(sketch::without_spans(&tree(&saved)), sketch::without_spans(&tree(sample)));
    }
}

#[test]
fn tokens_include_comments() {
    let text = "/// a\n墙 :: 2.5cm /* b */ \"c\\\"\" <= “ \"d";
    let found: Vec<_> = tokens(text).map(|(token, range)| (token, &text[range])).collect();
    let expected = [
        (Token::DocComment, "/// a"),
        (Token::Word, "墙"),
        (Token::DoubleColon, "::"),
        (Token::Number, "2.5cm"),
        (Token::BlockComment, "/* b */"),
        (Token::Text, "\"c\\\"\""),
        (Token::Operator, "<="),
        (Token::Invalid, "“"),
        (Token::UnclosedText, "\"d"),
    ];
    assert_eq!(found, expected);
}

#[test]
fn open_brackets_and_comments_ask_for_more() {
    assert!(["rules {", "f(a,", "/* a"].into_iter().all(is_incomplete));
    assert!(!["f(\"(\") // {", "} {", "f(\"a"].into_iter().any(is_incomplete));
}
