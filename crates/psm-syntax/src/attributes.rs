//! Attribute files: named blocks of `name = value`.

use crate::ast::Name;
use crate::build::Builder;
use crate::grammar::{Children, Node, Rule};
use crate::parser::read_strictly;
use crate::{Diagnostic, FileId};

/// `sand { brick.width = 24cm; }`
#[derive(Clone, Debug, PartialEq)]
pub struct AttributeBlock {
    /// Without its quotes, if it had any.
    pub name: Name,
    /// In source order. A name holds its dots.
    pub entries: Vec<(Name, AttributeValue)>,
}

/// What follows an attribute's name.
#[derive(Clone, Debug, PartialEq)]
pub enum AttributeValue {
    /// In metres or radians if it had a unit.
    Number(f64),
    /// `true` or `false`, in any case.
    Boolean(bool),
    /// A quoted string or a bare word.
    Text(String),
    /// `{1, 2}`, which may nest.
    List(Vec<AttributeValue>),
}

/// Reads an attribute file. Gives its blocks in order, or else its mistakes.
pub fn parse_attributes(file: FileId, text: &str) -> Result<Vec<AttributeBlock>, Vec<Diagnostic>> {
    // Other `.properties` files have comments like `# this`. Blanks keep every other byte in its place.
    let is_comment =
        |line: &str| matches!(line.trim_start_matches('\u{FEFF}').split_whitespace().next(), Some("#" | "##"));
    let blanked = |line: &str| {
        let comment_end = if is_comment(line) { line.trim_end().len() } else { 0 };
        " ".repeat(comment_end) + &line[comment_end..]
    };
    let text = &text.split_inclusive(['\n', '\r']).map(blanked).collect::<String>();
    read_strictly(file, text, Rule::attribute_file, |builder, root| {
        Children::of(root).map(|node| block(builder, node)).collect()
    })
}

fn block(builder: &mut Builder, node: Node) -> AttributeBlock {
    let mut children = Children::of(node);
    let name = match children.optional(Rule::text) {
        Some(quoted) => Name { text: builder.text(&quoted), span: builder.span(&quoted) },
        None => builder.name(&children.required()),
    };
    let entries = children.map(|entry| {
        let mut children = Children::of(entry);
        let name = builder.name(&children.required());
        children.optional(Rule::equals);
        (name, value(builder, children.required()))
    });
    AttributeBlock { name, entries: entries.collect() }
}

fn value(builder: &mut Builder, node: Node) -> AttributeValue {
    match (node.as_rule(), node.as_str()) {
        (Rule::signed_number, written) => {
            let mut children = Children::of(node);
            children.optional(Rule::sign);
            let size = builder.number(&children.required()).value;
            AttributeValue::Number(if written.starts_with('-') { -size } else { size })
        }
        (Rule::text, _) => AttributeValue::Text(builder.text(&node)),
        (Rule::attribute_list, _) => {
            AttributeValue::List(Children::of(node).map(|item| value(builder, item)).collect())
        }
        (_, word) if word.eq_ignore_ascii_case("true") => AttributeValue::Boolean(true),
        (_, word) if word.eq_ignore_ascii_case("false") => AttributeValue::Boolean(false),
        _ => AttributeValue::Text(builder.name(&node).text),
    }
}
