//! Mistakes with a known cause: habits from other languages and from word processors.

use super::failure::Failure;
use super::outline::{Content, Lexeme};
use crate::grammar::Rule;
use crate::units::is_unit;
use crate::unsupported::{class_library, not_part_of_psm, unsupported_java};
use crate::{Diagnostic, Token};

pub(super) fn stray_character(failure: &Failure) -> Option<Diagnostic> {
    let error = |message: &str, hint: &str| Some(Diagnostic::error(failure.span(failure.at), message).with_hint(hint));
    if failure.is(0, Token::UnclosedText) {
        return error("this string is never closed", "end it with `\"` on the same line");
    }
    let character = failure.text(0).chars().next().filter(|_| failure.is(0, Token::Invalid))?;
    let hint = match character {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => {
            return error(&format!("`{character}` is a curly quote"), "write a string between straight quotes: \"…\"");
        }
        '\'' | '`' => "write a string between double quotes: \"…\"",
        '#' => "a comment starts with `//`, and a colour goes in quotes: \"#b5651d\"",
        '°' => "write degrees as in `90deg`",
        '−' | '–' | '—' => "write a minus sign as `-`",
        '×' | '·' => "multiply with `*`",
        '÷' => "divide with `/`",
        '²' | '³' => "write a power as in `x ** 2`",
        '≤' | '≥' | '≠' => "compare with `<=`, `>=` and `!=`",
        '→' => "a rule is `name :: chain;`",
        '！'..='～' | '。' | '、' => "this is a full-width character: type the plain one",
        '\0' | '\u{FFFD}' => "save the file as UTF-8 text",
        _ => "remove it, or put it in a string or a comment",
    };
    error(
        &format!(
            "unexpected character `{}` (U+{:04X})",
            character.escape_debug().to_string().replace("\\'", "'"),
            character as u32
        ),
        hint,
    )
}

pub(super) fn recognise(failure: &Failure) -> Option<Diagnostic> {
    let outline = failure.outline();
    let block = outline.block();
    let so_far = &failure.lexemes[block.start..failure.at];
    in_value(failure).or_else(|| match block.content {
        Content::Rules => in_rule(failure, so_far),
        _ if failure.entry == Rule::file => java(failure, block.start).or_else(|| in_statement(failure, so_far)),
        _ => None,
    })
}

/// An error at the lexeme `offset` places after the one that does not fit.
fn error(failure: &Failure, offset: isize, message: &str, hint: &str) -> Option<Diagnostic> {
    Some(Diagnostic::error(failure.span(failure.at.saturating_add_signed(offset)), message).with_hint(hint))
}

fn in_value(failure: &Failure) -> Option<Diagnostic> {
    let (before, here) = (failure.text(-1), failure.text(0));
    let wants_value = [Rule::number, Rule::expression, Rule::argument].into_iter().any(|rule| failure.expects(rule));
    if before == "%" && matches!(here, "," | ")" | "}" | ";" | "") {
        let hint = "write `25%`; to work a share out, multiply the whole length, as in `scope.sx * share / 100`";
        error(failure, -1, "`%` makes a share only directly after a plain number", hint)
    } else if failure.is(-1, Token::Number) && is_unit(here) && !failure.starts_line(failure.at) {
        error(failure, 0, "expected no space between a number and its unit", &format!("write `{before}{here}`"))
    } else if is_unit(here) && failure.expects(Rule::operator) && before == ")" {
        error(failure, 0, "a unit can only follow a number", &format!("multiply by it: `… * 1{here}`"))
    } else if here == "[" && wants_value {
        error(failure, 0, "expected a value, found `[`", "a list goes in braces: `{1, 2, 3}`")
    } else if matches!(here, "and" | "or") && failure.expects(Rule::operator) {
        error(
            failure,
            0,
            &format!("expected an operator, found `{here}`"),
            "write `&&` for and, `||` for or, and `!` for not",
        )
    } else if let Some(arrow) = lambda_arrow(failure) {
        unsupported_java("->", failure.span(arrow))
    } else {
        None
    }
}

/// The arrow of `s -> …` or `(a, b) -> …` among arguments.
fn lambda_arrow(failure: &Failure) -> Option<usize> {
    let mut rest = failure.lexemes[failure.at..].iter();
    let after_parameters =
        rest.position(|lexeme| !matches!(lexeme.token, Token::Word | Token::Comma | Token::CloseParen))?;
    let list = failure.outline().innermost();
    let in_arguments = list.content == Content::List && failure.lexemes[list.opener].text == "(";
    Some(failure.at + after_parameters).filter(|arrow| in_arguments && failure.lexemes[*arrow].token == Token::Arrow)
}

fn is_arrow(failure: &Failure) -> bool {
    matches!((failure.text(0), failure.text(1)), ("->", _) | ("--" | "=", ">") | ("=", _))
}

fn in_rule(failure: &Failure, so_far: &[Lexeme]) -> Option<Diagnostic> {
    let marks: Vec<usize> =
        (0..so_far.len()).filter(|at| matches!(so_far[*at].token, Token::Colon | Token::DoubleColon)).collect();
    let at_mark = |mark: usize| mark as isize - so_far.len() as isize;
    let follows_name = marks.first().copied().filter(|mark| *mark == 1 || *mark > 1 && so_far[mark - 1].text == ")");
    let in_list = failure.outline().innermost().content == Content::List;
    let is_statement = so_far.first().is_some_and(|first| {
        matches!(
            first.text,
            "if" | "for" | "while" | "print" | "double" | "int" | "var" | "String" | "Shape" | "boolean"
        )
    });
    if so_far.len() == 1 && so_far[0].text == "operation" && failure.is(0, Token::Word) {
        return error(failure, -1, "an operation is declared beside the methods, not inside a block", "move it out");
    }
    if is_statement && marks.is_empty() && !is_arrow(failure) {
        let hint = "put statements before or after the block; give a rule a condition with `name : condition : chain;`";
        return error(failure, at_mark(0), "expected a rule: a `rules` block holds nothing else", hint);
    }
    if failure.expects(Rule::double_colon) && is_arrow(failure) {
        return error(failure, 0, "expected `::` between the rule's name and its chain", "a rule is `name :: chain;`");
    }
    let mark = follows_name?;
    if so_far[mark].token == Token::Colon && failure.expects(Rule::colon) && !in_list {
        if failure.is(0, Token::DoubleColon) {
            return error(
                failure,
                0,
                "expected `:` after the condition, found `::`",
                "write `name : condition : chain;`",
            );
        }
        let has_operator =
            so_far.iter().any(|lexeme| matches!(lexeme.text, "<" | ">" | "<=" | ">=" | "==" | "!=" | "&&" | "||"));
        if has_operator {
            return error(failure, 0, "expected `:` after the condition", "write `name : condition : chain;`");
        }
    }
    let rest = &failure.lexemes[failure.at..failure.outline().statement_end().max(failure.at)];
    let has_second_colon = marks.len() > 1 || rest.iter().any(|lexeme| lexeme.token == Token::Colon);
    if so_far[mark].token == Token::Colon
        && (!has_second_colon || failure.expects(Rule::colon) && failure.text(0) == "{")
    {
        let hint = "write `name :: chain;`; single colons go round a condition, as in `name : condition : chain;`";
        return error(failure, at_mark(mark), "expected `::` after the rule's name, found `:`", hint);
    }
    let starts_arm = failure.text(1) == ":" && matches!(failure.text(-1), "{" | ",");
    if in_list && starts_arm && failure.expects(Rule::chain) {
        return error(
            failure,
            0,
            "expected a successor, found a selector",
            "only `comp`, `modify`, `inset` and `setback` take `selector: chain`, and `oneOf` takes `30%: chain`",
        );
    }
    if failure.text(0) == "else" && failure.expects(Rule::semicolon) {
        return error(failure, 0, "this `else` has no `if` before it", "write `if (condition) a else b`");
    }
    if failure.text(0) == "|" || failure.text(1) == "|" && failure.expects(Rule::comma) {
        return error(failure, 0, "expected `,` or `}`, found `|`", "successors and arms are parted by commas");
    }
    None
}

fn is_capitalised(lexeme: &Lexeme) -> bool {
    lexeme.token == Token::Word && lexeme.text.starts_with(char::is_uppercase)
}

fn java(failure: &Failure, start: usize) -> Option<Diagnostic> {
    let statement = &failure.lexemes[start..(failure.at + 1).min(failure.lexemes.len())];
    let is_nested = failure.outline().block_depth() > 0;
    let texts = |count: usize| statement.iter().take(count).map(|lexeme| lexeme.text).collect::<Vec<_>>();
    if let ["import", "java" | "javax", "."] = texts(3)[..] {
        return Some(class_library(failure.span(start)));
    }
    if let ["@"] = texts(1)[..]
        && statement.get(1).is_some_and(is_capitalised)
    {
        return Some(not_part_of_psm(failure.span(start), "an annotation", "remove it"));
    }
    (0..statement.len()).find_map(|at| {
        let next = failure.lexemes.get(start + at + 1);
        let is_generic = at > 0
            && is_capitalised(&statement[at - 1])
            && next.is_some_and(|next| is_capitalised(next) || next.text == ">");
        match statement[at].text {
            "<" if !is_generic => None,
            "->" | "null" | "extends" => None,
            "class" if at + 1 < statement.len() && is_nested => Some(not_part_of_psm(
                failure.span(start + at),
                "a class inside another",
                "move it to a file of its own, and import it",
            )),
            word => unsupported_java(word, failure.span(start + at)),
        }
    })
}

fn in_statement(failure: &Failure, so_far: &[Lexeme]) -> Option<Diagnostic> {
    let first = -(so_far.len() as isize);
    let (before, here) = (failure.text(-1), failure.text(0));
    let is_nested = failure.outline().block_depth() > 0;
    let declares = failure.expects(Rule::declared) || failure.expects(Rule::variable);
    match (failure.text(first), so_far.len(), here) {
        ("operation", 2, "(" | "::") if is_nested => {
            error(failure, first, "an operation is declared beside the methods, not inside a block", "move it out")
        }
        ("operation", 2.., _) if so_far.iter().any(|lexeme| lexeme.token == Token::DoubleColon) => None,
        (_, 1, "::" | ":") | (_, _, "::") => {
            error(failure, first, "a rule belongs inside a `rules` block", "put `rules { … }` around the rules")
        }
        ("import", _, "*") => error(
            failure,
            0,
            "expected a grammar's name, found `*`",
            "import each grammar by name, as in `import parts.Door;`",
        ),
        ("import", 1, _) if failure.is(0, Token::Text) => {
            error(failure, 0, "expected a grammar's name", "`import parts.Door;` reads parts/Door.psm")
        }
        ("import", ..) if is_nested => {
            error(failure, first, "an import belongs at the top of the file", "move it above the grammar")
        }
        ("const", 2, "=") => {
            error(failure, first, "expected a type after `const`", "write it as in `const double height = 3;`")
        }
        ("method", 2, "{") => {
            error(failure, 0, "expected `(` after the method's name", &format!("write `method {before}() {{ … }}`"))
        }
        ("param", 2, _) if is_nested && failure.is(0, Token::Word) => error(
            failure,
            first,
            "a param belongs at the top level of the grammar or script",
            "move it out of this block",
        ),
        (_, 2, "(")
            if is_nested
                && failure.is(-1, Token::Word)
                && failure.is(-2, Token::Word)
                && !failure.starts_line(failure.at - 1) =>
        {
            error(
                failure,
                -1,
                "a method or function cannot be declared inside a block",
                "move it out, or add the `}` that is missing above it",
            )
        }
        (_, _, "else") => {
            error(failure, 0, "this `else` has no `if` before it", "look for a stray `;` or missing braces in the `if`")
        }
        ("for", ..) if here == "in" || before == "in" => {
            error(failure, -isize::from(before == "in"), "expected `:`, found `in`", "write `for (Shape s : list)`")
        }
        _ if declares && failure.is(0, Token::Word) && !failure.starts_line(failure.at) => {
            error(failure, 0, &format!("expected a name, found the keyword `{here}`"), "choose another name")
        }
        _ => None,
    }
}
