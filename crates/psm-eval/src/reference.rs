//! The reference, made from the table of built-ins and from the grammars of `std`.

use std::fmt::Write;

use psm_geometry::{Primitive, Selector};
use psm_syntax::ast::{self, Member};
use psm_syntax::{FileId, KEYWORDS, Span};

use crate::builtins::{self, Builtin};
use crate::standard_grammars;
use crate::types::Base;

impl Builtin {
    /// Its text in the reference.
    pub fn doc(&self) -> &'static str {
        self.entry.doc
    }

    /// A whole program, and what it prints or the diagnostic that it gives.
    pub fn example(&self) -> (String, &'static str) {
        let (code, result) = self.entry.example.rsplit_once(" => ").unwrap_or_default();
        let (setup, last) = code.split_at(code.rfind('\n').map_or(0, |at| at + 1));
        let is_statement = self.is_operation() && last.starts_with(&format!("{}(", self.name()));
        (if is_statement { format!("{setup}{last};") } else { format!("{setup}print({last});") }, result)
    }

    /// In Markdown.
    pub fn page(&self) -> String {
        let (program, result) = self.example();
        format!("`{}`\n\n{}\n\n```psm\n{program}  // {result}\n```\n", self.signature(), self.doc())
    }
}

/// All of them, topic by topic.
pub fn builtins() -> &'static [Builtin] {
    &builtins::ALL
}

/// The names that are neither keywords nor built-ins: the three shapes, the types and the selectors.
pub fn given_words() -> impl Iterator<Item = &'static str> {
    let (types, selectors) = (Base::NAMES.map(|(name, _)| name), Selector::NAMES.map(|(name, _)| name));
    ["myShape", "scope", "piece"].into_iter().chain(types).chain(selectors).chain(["corner"])
}

/// Every name that [`look_up`] knows.
pub fn names() -> Vec<String> {
    let primitives = Primitive::ALL.iter().map(|primitive| primitive.name());
    let plain = builtins().iter().map(Builtin::name).chain(primitives).map(String::from);
    plain.chain(standard_grammars().iter().map(|(name, _)| format!("std.{name}"))).collect()
}

/// The page of a built-in, a primitive, a `std` grammar or one of its members, in Markdown.
pub fn look_up(name: &str) -> Option<String> {
    let path = name.strip_prefix("std.").unwrap_or(name).trim_end_matches("()");
    let (owner, last) = path.rsplit_once('.').unwrap_or((path, path));
    if let Some((grammar, text)) =
        standard_grammars().into_iter().find(|(grammar, _)| grammar.eq_ignore_ascii_case(owner))
    {
        return Some(grammar_page(grammar, text, Some(last).filter(|_| path.contains('.'))))
            .filter(|page| !page.is_empty());
    }
    let mut pages: Vec<_> = builtins::named(last).map(Builtin::page).collect();
    if last == "I" || Primitive::named(last).is_some() {
        pages.push(primitives(Primitive::named(last)));
    }
    let members =
        standard_grammars().into_iter().map(|(grammar, text)| (grammar, grammar_page(grammar, text, Some(last))));
    pages.extend(
        members.filter(|(_, page)| !page.is_empty()).map(|(grammar, page)| format!("In `std.{grammar}`:\n\n{page}")),
    );
    if KEYWORDS.contains(&last) && pages.is_empty() {
        pages.push(format!("`{last}` is a word of the language itself; see `docs/language.md`.\n"));
    }
    (!pages.is_empty()).then(|| pages.join("\n"))
}

/// The names of everything, by topic.
pub fn contents() -> String {
    let mut text = String::new();
    for topic in builtins().chunk_by(|a, b| a.topic == b.topic) {
        let mut names: Vec<_> = topic.iter().map(Builtin::name).collect();
        names.dedup();
        let _ = writeln!(text, "{}\n  {}\n", topic[0].topic, names.join(" "));
    }
    let grammars: Vec<_> = standard_grammars().iter().map(|(name, _)| format!("std.{name}")).collect();
    text + "Standard library\n  " + &grammars.join(" ") + "\n"
}

/// The manual's page on the built-ins.
pub fn builtins_page() -> String {
    let mut text = String::from(
        "# Reference\n\n`psm doc --all` writes this page, and `psm doc NAME` shows one entry.\n\n\
         In the signatures, an `angle` is a `double` in radians, a `point` is `{east, north}`, a `query` is a `String`, \
         `Shapes` is a shape or an array of shapes, and `T` is any type. An entry with no result can be a step of a chain.\n",
    );
    let _ = write!(text, "\n## Primitives\n\n{}", primitives(None));
    for topic in builtins().chunk_by(|a, b| a.topic == b.topic) {
        let _ = write!(text, "\n## {}\n", topic[0].topic);
        for namesakes in topic.chunk_by(|a, b| a.name() == b.name()) {
            let pages: Vec<_> = namesakes.iter().map(Builtin::page).collect();
            let _ = write!(text, "\n### {}\n\n{}", namesakes[0].name(), pages.join("\n"));
        }
    }
    text
}

/// The manual's page on `std`.
pub fn library_page() -> String {
    let mut text = String::from(
        "# The standard library\n\n`psm doc --std` writes this page, and `psm doc Masonry` shows one grammar.\n\n\
         Import a grammar with `import std.Masonry;`, and use a method as a successor: `Masonry.flemish()`. Named \
         arguments set its params: `Masonry.flemish(joint: 12mm)`. Each part fits the shape that it is given. \
         Members that are not listed here are the grammar's own business, and may change.\n",
    );
    for (name, source) in standard_grammars() {
        let picture = format!("![std.{name}](pictures/std-{}.png)", name.to_lowercase());
        let _ = write!(text, "\n## std.{name}\n\n{picture}\n\n{}", grammar_page(name, source, None));
    }
    text
}

fn primitives(only: Option<Primitive>) -> String {
    let mut table = String::from("| Type | Params | Exact on |\n|---|---|---|\n");
    for primitive in Primitive::ALL.into_iter().filter(|one| only.is_none_or(|only| only == *one)) {
        let (needed, optional) = primitive.param_names().split_at(primitive.required_params());
        let optional =
            if optional.is_empty() { String::new() } else { format!(", and optionally {}", optional.join(", ")) };
        let _ = writeln!(
            table,
            "| `{}` | {}{optional} | {} |",
            primitive.name(),
            needed.join(", "),
            primitive.axis_names().join(" ")
        );
    }
    table
}

/// The members that have a `///` comment; the others are the grammar's own business.
fn grammar_page(name: &str, source: &str, only: Option<&str>) -> String {
    let file = psm_syntax::parse(FileId::default(), source).file;
    let written = |span: Span| source[span.range()].split_whitespace().collect::<Vec<_>>().join(" ");
    let entry = |member: &Member| -> Option<(ast::Name, String, String)> {
        Some(match member {
            Member::Param(param) => {
                (param.name.clone(), written(param.span).trim_end_matches(';').into(), param.doc.clone()?)
            }
            Member::Function(function) => {
                let head = written(Span { end: function.body.span.start, ..function.span });
                let own = &function.name.text;
                let called = if own == "main" { name.into() } else { format!("{name}.{own}") };
                (
                    function.name.clone(),
                    head.replacen(&format!("{own}("), &format!("{called}("), 1).replacen("method ", "", 1),
                    function.doc.clone()?,
                )
            }
            Member::Variables(variables) => {
                let (own, _) = variables.names.first()?;
                (own.clone(), format!("{name}.{}", own.text), variables.doc.clone()?)
            }
            Member::Statement(_) => return None,
        })
    };
    let entries = file.members.iter().filter_map(entry).filter(|(own, ..)| only.is_none_or(|only| own.text == only));
    let list: String = entries.map(|(_, head, doc)| format!("- `{head}`: {}\n", doc.replace('\n', " "))).collect();
    file.doc.filter(|_| only.is_none()).map(|doc| doc + "\n\n").unwrap_or_default() + &list
}
