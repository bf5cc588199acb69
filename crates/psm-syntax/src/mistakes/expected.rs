//! Says what the grammar expected, in a designer's words.

use super::failure::{Failure, Mistake};
use super::outline::Content;
use crate::grammar::Rule;
use crate::{Diagnostic, Span, Token};

const RULE_HINT: &str = "a rule is `name :: chain;` or `name : condition : chain;`";
const LOTS_HINT: &str = "write it as in `oneOf { 30%: balcony, else: window }`";
const ATTRIBUTE_HINT: &str = "an attribute file holds blocks such as `sand { brick.width = 24cm; }`";

/// The first row with a rule that the grammar tried says what was expected, and gives the hint.
const EXPECTATIONS: &[(&[Rule], &str, &str)] = &[
    (&[Rule::double_colon], "`::` after the rule's name", RULE_HINT),
    (&[Rule::chain_mark], "`::` before the operation's chain", "write `operation lift(double h) :: T(0, h, 0);`"),
    (
        &[Rule::otherwise_word],
        "`else`",
        "an `if` in a chain says what becomes of every shape: add `else terminal` or `else nil`",
    ),
    (&[Rule::lot, Rule::rest_word], "a share, a weight or `else`", LOTS_HINT),
    (&[Rule::group_name], "the group's name in quotes", "write it as in `group(\"Facade\")`"),
    (&[Rule::stage_name], "the stage's name", "write it as in `stage facades { … }`"),
    (&[Rule::shape_rule, Rule::bare_rules], "a rule", RULE_HINT),
    (&[Rule::attribute_entry], "an attribute's name or `}`", ATTRIBUTE_HINT),
    (&[Rule::attribute_block, Rule::attribute_file, Rule::block_name], "the name of a block", ATTRIBUTE_HINT),
    (&[Rule::bare_word], "a value", "give a number, `true`, `false`, a quoted string, a word, or a list in `{ }`"),
    (&[Rule::case], "`case`, `default` or `}`", "a switch holds cases such as `case 1: …`"),
    (
        &[Rule::expression_statement, Rule::file],
        "a statement",
        "start with a declaration, a call, `if`, `for` or `rules { … }`",
    ),
    (&[Rule::chain], "an operation or a successor", "`terminal` or `name.` keeps the shape, and `nil` discards it"),
    (&[Rule::arm, Rule::selector], "a selector", "an arm is `selector: chain`, as in `top: roof`"),
    (&[Rule::parameter], "a parameter", "a parameter is a type and a name, as in `int floors`"),
    (
        &[Rule::expression, Rule::number, Rule::argument, Rule::lone_expression],
        "a value",
        "a value is a number, a name, a \"string\", a call or a list in `{ }`",
    ),
    (&[Rule::while_word], "`while`", "this loop is written `do { … } while (condition);`"),
    (&[Rule::open_paren, Rule::branch], "`(`", "conditions and limits go in parentheses, as in `if (n > 0)`"),
    (&[Rule::open_brace, Rule::block, Rule::arms, Rule::inlined], "`{`", "the body goes between `{` and `}`"),
    (
        &[Rule::colon],
        "`:`",
        "`:` follows a condition, a selector, a share or a case, and parts the two values of `a ? b : c`",
    ),
    (&[Rule::equals], "`=` and a value", "write it as in `height = 3;`"),
    (&[Rule::declared, Rule::variable], "a name", "a declaration is a type and a name, as in `double height`"),
    (
        &[Rule::word, Rule::name, Rule::path, Rule::attribute_name, Rule::type_name],
        "a name",
        "a name starts with a letter",
    ),
    (&[Rule::arguments, Rule::parameters], "`(`", "the parentheses are needed even when they are empty"),
    (&[Rule::array], "`{` and the array's items", "write `new double[3]` or `{1, 2, 3}`"),
    (&[Rule::comma], "`,` and another value", "write it as in `range(2, 5)`"),
    (&[Rule::EOI], "nothing more", "remove it, or join it on with an operator"),
];

pub(super) fn explain(failure: &Failure) -> Mistake {
    if failure.expects(Rule::semicolon) && !failure.expects(Rule::stage_name) && failure.entry != Rule::attribute_file {
        return missing_semicolon(failure);
    }
    if !failure.expects(Rule::otherwise_word)
        && let Some(mistake) = unfinished_list(failure)
    {
        return mistake;
    }
    let row = EXPECTATIONS.iter().find(|(rules, ..)| rules.iter().any(|rule| failure.expects(*rule)));
    let (wanted, hint) = row.map_or(("something else", "check the punctuation just before this"), |row| (row.1, row.2));
    let cut_short = failure.at > 0 && failure.starts_line(failure.at) && failure.outline().block().start < failure.at;
    let span = if cut_short { end_of_previous(failure) } else { failure.span(failure.at) };
    failure.skip(Diagnostic::error(span, format!("expected {wanted}, found {}", found(failure))).with_hint(hint))
}

fn found(failure: &Failure) -> String {
    const LONGEST: usize = 40;
    match failure.text(0) {
        "" if failure.entry == Rule::lone_expression => "nothing".into(),
        "" => "the end of the file".into(),
        text if text.len() > LONGEST => format!("`{}…`", &text[..text.floor_char_boundary(LONGEST)]),
        text => format!("`{text}`"),
    }
}

fn end_of_previous(failure: &Failure) -> Span {
    let previous = failure.span(failure.at.saturating_sub(1));
    Span { start: previous.end, ..previous }
}

fn missing_semicolon(failure: &Failure) -> Mistake {
    let outline = failure.outline();
    let what = if outline.block().content == Content::Rules { "rule" } else { "statement" };
    if outline.innermost().content == Content::LoopHeader {
        let diagnostic = Diagnostic::error(failure.span(failure.at), format!("expected `;`, found {}", found(failure)));
        return failure
            .skip(diagnostic.with_hint("a loop starts `for (int i = 0; i < n; i++)` or `for (Shape s : list)`"));
    }
    let ends_here = failure.starts_line(failure.at) || matches!(failure.text(0), "" | "}");
    if ends_here || failure.is(0, Token::Word) && matches!(failure.text(-1), ")" | "}" | ".") {
        let diagnostic = Diagnostic::error(end_of_previous(failure), format!("expected `;` at the end of this {what}"));
        return failure.repaired(
            diagnostic.with_hint(format!("add `;`: every {what} ends with one")),
            failure.insert(failure.at, ";"),
        );
    }
    let hint = match (failure.text(0), what) {
        (")" | "]", _) => "this bracket closes nothing: remove it, or add the one that opens it",
        (",", "rule") => "several successors go in braces, as in `{ left, right }`",
        (_, "rule") => "a chain is operations and then successors, as in `split(\"x\", {1, ~1}) { left, right };`",
        _ => "an operator or a `;` may be missing before it",
    };
    let message = format!("expected `;` at the end of this {what}, found {}", found(failure));
    failure.skip(Diagnostic::error(failure.span(failure.at), message).with_hint(hint))
}

/// After a whole item in brackets: either a comma or the closing bracket is missing.
fn unfinished_list(failure: &Failure) -> Option<Mistake> {
    let closers = [(Rule::close_paren, ")"), (Rule::close_bracket, "]"), (Rule::close_brace, "}")];
    let (_, closer) = closers.into_iter().find(|(rule, _)| failure.expects(*rule))?;
    let list = failure.outline().innermost();
    let after_item = failure.expects(Rule::comma) || failure.expects(Rule::operator);
    let ends_here = matches!(failure.text(0), "" | ";" | ")" | "]" | "}");
    if list.is_block() || !(after_item || ends_here) {
        return None;
    }
    let opener = failure.lexemes[list.opener].text;
    let is_left_open = !failure.outline().closes_innermost();
    let diagnostic = if ends_here || is_left_open || !failure.expects(Rule::comma) {
        let span = if failure.starts_line(failure.at) { end_of_previous(failure) } else { failure.span(failure.at) };
        Diagnostic::error(span, format!("expected `{closer}`, found {}", found(failure)))
            .with_hint(format!("every `{opener}` needs its `{closer}`"))
            .with_related(failure.span(list.opener), format!("this `{opener}` is not closed"))
    } else {
        Diagnostic::error(end_of_previous(failure), format!("expected `,` or `{closer}`, found {}", found(failure)))
            .with_hint("put a comma between the items")
    };
    Some(failure.skip(diagnostic))
}
