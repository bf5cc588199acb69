//! Every message in the source has a snapshot.
//!
//! Messages reach an error through tables, tuples and closures, so they cannot be told by the function that gets them.
//! Instead, any string of two words or more counts, unless it is plainly something else or `exempt.txt` says why not.

use std::fs;

use proc_macro2::{TokenStream, TokenTree};
use regex::Regex;

use crate::{Desk, files_under, in_project};

/// What these are given is for programmers.
const PANICS: [&str; 7] = ["expect", "panic", "unreachable", "assert", "assert_eq", "debug_assert", "debug_assert_eq"];

/// The strings in some Rust, each with its line. Tests, panics and attributes other than `#[error]` are left out.
fn strings(code: TokenStream) -> Vec<(usize, String)> {
    let (mut found, mut tokens) = (Vec::new(), code.into_iter().peekable());
    let is_mark = |token: &TokenTree, mark| matches!(token, TokenTree::Punct(own) if own.as_char() == mark);
    let is_group = |token: &TokenTree| matches!(token, TokenTree::Group(_));
    while let Some(token) = tokens.next() {
        match token {
            _ if is_mark(&token, '#') => {
                tokens.next_if(|next| is_mark(next, '!'));
                let Some(TokenTree::Group(attribute)) = tokens.next_if(is_group) else { continue };
                let text = attribute.stream().to_string().replace(' ', "");
                if text.starts_with("error(") {
                    found.extend(strings(attribute.stream()));
                } else if text == "cfg(test)" {
                    tokens.find(|token| is_mark(token, ';') || is_group(token) && token.to_string().starts_with('{'));
                }
            }
            TokenTree::Ident(name) if PANICS.iter().any(|panic| name == panic) => {
                tokens.next_if(|next| is_mark(next, '!'));
                tokens.next_if(is_group);
            }
            TokenTree::Group(group) => found.extend(strings(group.stream())),
            TokenTree::Literal(literal) => {
                if let syn::Lit::Str(text) = syn::Lit::new(literal.clone()) {
                    found.push((literal.span().start().line, text.value()));
                }
            }
            _ => {}
        }
    }
    found
}

/// One line of a string, as the fixed parts between its placeholders.
struct Wording(Vec<String>);

impl Wording {
    /// `placeholder` also finds a doubled brace, which stands for a single one in a format string.
    fn of(line: &str, placeholder: &Regex) -> Wording {
        let marked = placeholder.replace_all(line, |found: &regex::Captures| match &found[0] {
            "{{" => "{",
            "}}" => "}",
            _ => "\0",
        });
        Wording(marked.split('\0').map(String::from).collect())
    }

    fn is_prose(&self) -> bool {
        let text = self.0.join("{}");
        let words = text.split(' ').map(|word| word.trim_end_matches([',', ';', ':', '.']));
        words.filter(|word| !word.is_empty() && word.chars().all(char::is_alphabetic)).count() >= 2
    }

    fn is_in(&self, line: &str) -> bool {
        self.0.iter().try_fold(line, |rest, part| Some(rest.split_once(part.as_str())?.1)).is_some()
    }
}

/// Each line of prose in some Rust that is in none of the lines `said`, with the number of the line that holds it.
fn unsaid(code: &str, said: &[&str], placeholder: &Regex) -> Vec<(usize, String)> {
    let is_unsaid = |line: &&str| {
        let wording = Wording::of(line, placeholder);
        wording.is_prose() && !said.iter().any(|said| wording.is_in(said) || said.contains(line))
    };
    let strings = strings(code.parse().unwrap());
    let lines = strings.iter().flat_map(|(number, text)| {
        text.lines().map(str::trim).filter(is_unsaid).map(move |line| (*number, line.to_owned()))
    });
    lines.collect()
}

fn placeholder() -> Regex {
    Regex::new(r"\{\{|\}\}|\{\w*(:[^{} ]*)?\}").unwrap()
}

/// The lines of a snapshot that psm wrote: not insta's header, a case's name, a command or a quoted line of source.
fn said_in(snapshot: &str) -> impl Iterator<Item = &str> {
    let is_quoted = |line: &str| line.split_once(" │").is_some_and(|(number, _)| number.trim().parse::<u32>().is_ok());
    let lines = snapshot.split_once("\n---\n").unwrap().1.lines();
    lines.filter(move |line| !line.starts_with("=== ") && !line.starts_with("$ ") && !is_quoted(line))
}

#[test]
fn every_message_has_a_snapshot() {
    let (crates, placeholder) = (in_project("crates"), placeholder());
    let snapshots: Vec<_> = files_under(&crates, "snap").iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let mut said: Vec<_> = snapshots.iter().flat_map(|snapshot| said_in(snapshot)).collect();
    said.sort_unstable();
    said.dedup();

    // The signatures, texts and examples of the built-ins.
    let reference = Desk::new().succeeds("psm doc --all && psm doc --std && psm doc");
    let is_reference = |text: &str| text.trim_start_matches("void ").split(" => ").all(|part| reference.contains(part));

    let exempt: Vec<_> =
        include_str!("exempt.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("// ")).collect();
    let (mut stale, mut faults) = (exempt.clone(), Vec::new());
    for path in files_under(&crates, "rs") {
        let name = path.strip_prefix(&crates).unwrap();
        if name.iter().nth(1) != Some("src".as_ref()) || name.ends_with("tests.rs") {
            continue;
        }
        for (line, text) in unsaid(&fs::read_to_string(&path).unwrap(), &said, &placeholder) {
            // The names in its placeholders may change.
            let text = if is_reference(&text) { continue } else { Wording::of(&text, &placeholder).0.join("{}") };
            stale.retain(|exempt| *exempt != text);
            if !exempt.contains(&text.as_str()) {
                faults.push(format!("crates/{}:{line}: no snapshot shows: {text}", name.display()));
            }
        }
    }
    faults.extend(stale.iter().map(|text| format!("exempt.txt: this is gone, or has a snapshot: {text}")));
    let cure = "add a case to tests/mistakes or tests/cli/messages, or else the text and a reason to exempt.txt";
    assert!(faults.is_empty(), "{}\n{cure}", faults.join("\n"));
}

#[test]
fn a_message_without_a_snapshot_is_found_wherever_it_stands() {
    let code = r#"
        /// A comment is no message.
        #[error("the {0} is \
                 too thin")]
        struct Thin(String);
        const HINTS: [&str; 2] = ["widen the wall", "thickness"];
        #[cfg(test)]
        mod tests { const NAME: &str = "only for tests"; }
        fn check() {
            walls.first().expect("a room has walls");
            fail(format!("{name} needs {{x, z}}, not {count:.0} numbers"));
            fail(format!("{name} needs {{x, y}}, not {count:.0} numbers"));
        }"#;
    let snapshot = "---\nsource: widen the wall\n---\n=== widen the wall\n 1 │ // widen the wall\n\
                    error: `at` needs {x, z}, not 3 numbers\nerror: too thin is the wall\n";
    let found = unsaid(code, &said_in(snapshot).collect::<Vec<_>>(), &placeholder());
    let expected =
        [(3, "the {0} is too thin"), (6, "widen the wall"), (12, "{name} needs {{x, y}}, not {count:.0} numbers")];
    assert_eq!(found, expected.map(|(line, text)| (line, text.to_owned())));
}
