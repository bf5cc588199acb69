//! What could be written at the cursor.

use std::collections::HashSet;
use std::path::Path;

use lsp_types::{
    CompletionItem, CompletionItemKind as ItemKind, CompletionParams, CompletionTextEdit, Documentation, TextEdit,
};
use psm_eval::{Builtin, Definition, DefinitionKind, reference};
use psm_geometry::Primitive;
use psm_lang::Disk;
use psm_model::Files;
use psm_syntax::{FileId, KEYWORDS, Token};

use super::Answer;
use super::analysis::{Analysis, DOCUMENT};
use super::context::{self, Lexeme, parameter_name};
use super::positions::Lines;
use super::workspace::Workspace;

pub const QUERIES: [&str; 4] = ["instances", "terminals", "solids", "voids"];

pub fn complete(workspace: &Workspace, params: CompletionParams) -> Answer<Vec<CompletionItem>> {
    let (analysis, offset) = workspace.at(&params.text_document_position)?;
    let text = analysis.text();
    let word_start = text[..offset].trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_').len();
    let tokens = context::before(text, word_start);
    let dotted = tokens
        .iter()
        .rev()
        .take_while(|(token, word)| *token == Token::Dot || *token == Token::Word && *word != "import")
        .count();
    let (before_path, path) = tokens.split_at(tokens.len() - dotted);
    let path_text: String = path.iter().map(|(_, word)| *word).collect();
    let is_in_comment = |(token, comment): &Lexeme| {
        *token == Token::UnclosedComment
            || *token != Token::BlockComment && token.is_comment() && text[..word_start].ends_with(comment)
    };
    let mut items = match (before_path, &tokens[..]) {
        (_, [.., last]) if is_in_comment(last) => Vec::new(),
        (_, [earlier @ .., (Token::UnclosedText, _)]) => in_text(&analysis, earlier, offset),
        ([.., (_, "import")], _) => imports(&analysis, workspace, &path_text),
        ([.., (Token::At, _)], _) if text[..word_start].ends_with(&format!("@{path_text}")) => {
            let range = Lines::new(text).range(word_start - path_text.len()..offset);
            let whole_name = |name: String| CompletionItem {
                text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, name.clone()))),
                ..item(&name, ItemKind::PROPERTY)
            };
            attributes(&analysis).into_iter().map(whole_name).collect()
        }
        (_, [.., (_, owner), (Token::Dot, _)]) => after_dot(&analysis, owner, offset),
        _ => anywhere(&analysis, &tokens, offset),
    };
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.label.clone()));
    Ok(items)
}

fn item(label: &str, kind: ItemKind) -> CompletionItem {
    CompletionItem { label: label.into(), kind: Some(kind), ..CompletionItem::default() }
}

fn own(definition: &Definition) -> CompletionItem {
    let kind = match definition.kind {
        DefinitionKind::Grammar | DefinitionKind::Import(_) => ItemKind::MODULE,
        DefinitionKind::Param | DefinitionKind::Variable => ItemKind::VARIABLE,
        DefinitionKind::Constant => ItemKind::CONSTANT,
        DefinitionKind::Method | DefinitionKind::Rule => ItemKind::METHOD,
        DefinitionKind::Function => ItemKind::FUNCTION,
    };
    let (detail, documentation) = (Some(definition.detail.clone()), definition.doc.clone().map(Documentation::String));
    CompletionItem { detail, documentation, ..item(&definition.name, kind) }
}

fn built_in(builtin: &Builtin) -> CompletionItem {
    let (detail, documentation) = (Some(builtin.signature().into()), Some(Documentation::String(builtin.doc().into())));
    CompletionItem {
        detail,
        documentation,
        ..item(builtin.name(), if builtin.is_property() { ItemKind::PROPERTY } else { ItemKind::FUNCTION })
    }
}

fn anywhere(analysis: &Analysis, tokens: &[Lexeme], offset: usize) -> Vec<CompletionItem> {
    let starts_argument = matches!(tokens.last(), Some((Token::OpenParen | Token::Comma, _)));
    let signatures =
        context::open_call(tokens).filter(|_| starts_argument).map(|call| call.signatures(analysis, offset));
    let names = signatures.iter().flatten().flat_map(|one| {
        one.parameters.iter().map(|written| parameter_name(written)).chain(one.params.iter().map(String::as_str))
    });
    let labels = names.map(|name| CompletionItem {
        insert_text: Some(format!("{name}: ")),
        ..item(&format!("{name}:"), ItemKind::FIELD)
    });
    let builtins = reference::builtins().iter().filter(|one| !one.is_member()).map(built_in);
    let words = KEYWORDS.iter().copied().chain(reference::given_words()).map(|word| item(word, ItemKind::KEYWORD));
    labels.chain(analysis.visible(offset).map(own)).chain(builtins).chain(words).collect()
}

fn after_dot(analysis: &Analysis, owner: &str, offset: usize) -> Vec<CompletionItem> {
    let all = reference::builtins().iter();
    match analysis.visible(offset).find(|one| one.name == owner && one.kind != DefinitionKind::Rule) {
        Some(import) if matches!(import.kind, DefinitionKind::Import(Some(_))) => {
            analysis.members(analysis.behind(import)).map(own).collect()
        }
        Some(variable) => variable.members().map(built_in).collect(),
        None if matches!(owner, "piece" | "scope" | "myShape" | "parent") => {
            psm_eval::shape_members().map(built_in).collect()
        }
        None if owner == "Math" => all.filter(|one| one.is_function()).map(built_in).collect(),
        // A label such as `brick.` ends its chain.
        None if owner.starts_with(char::is_alphanumeric)
            && analysis.text()[..offset].ends_with('.')
            && !all.clone().any(|one| one.name() == owner) =>
        {
            Vec::new()
        }
        None => all.filter(|one| one.is_member()).map(built_in).collect(),
    }
}

/// Between quotes: a primitive, a rule in a query, or one of the words that the parameter takes.
fn in_text(analysis: &Analysis, tokens: &[Lexeme], offset: usize) -> Vec<CompletionItem> {
    let Some(call) = context::open_call(tokens) else { return Vec::new() };
    if call.name == "I" {
        return Primitive::ALL
            .iter()
            .map(|one| one.name())
            .chain(["polygon"])
            .map(|name| item(name, ItemKind::ENUM_MEMBER))
            .collect();
    }
    if QUERIES.contains(&call.name) {
        return analysis
            .definitions()
            .iter()
            .filter(|one| matches!(one.kind, DefinitionKind::Rule | DefinitionKind::Method))
            .map(own)
            .collect();
    }
    let signatures = call.signatures(analysis, offset);
    let parameters = signatures.iter().filter_map(|one| match call.label {
        Some(label) => one.parameters.iter().find(|written| parameter_name(written) == label),
        None => one.parameters.get(call.argument),
    });
    parameters
        .flat_map(|written| written.split('"').skip(1).step_by(2))
        .map(|word| item(word, ItemKind::ENUM_MEMBER))
        .collect()
}

fn imports(analysis: &Analysis, workspace: &Workspace, path: &str) -> Vec<CompletionItem> {
    if path == "std." {
        return psm_eval::standard_grammars().iter().map(|(name, _)| item(name, ItemKind::MODULE)).collect();
    }
    let document = analysis.path(DOCUMENT).unwrap_or_default();
    let mut items = Vec::from_iter(path.is_empty().then(|| item("std", ItemKind::FOLDER)));
    for folder in document
        .parent()
        .into_iter()
        .chain(workspace.libraries.iter().map(AsRef::as_ref))
        .map(|root| root.join(path.replace('.', "/")))
    {
        for name in Disk::default().list(&folder).into_iter().filter(|name| folder.join(name) != document) {
            match name.strip_suffix(".psm") {
                Some(grammar) => items.push(item(grammar, ItemKind::MODULE)),
                None if folder.join(&name).is_dir() && !name.contains('.') => items.push(item(&name, ItemKind::FOLDER)),
                None => {}
            }
        }
    }
    items
}

/// Those that the program names, and those in the attribute files that the document names.
fn attributes(analysis: &Analysis) -> Vec<String> {
    let (mut names, document) = (analysis.0.index.attributes.clone(), analysis.path(DOCUMENT).unwrap_or_default());
    for window in context::before(analysis.text(), analysis.text().len()).windows(3) {
        match window {
            [(_, "set"), _, (Token::Text, name)] => names.push(name.trim_matches('"').into()),
            [(_, "useAttributes"), _, (Token::Text, file)] => {
                let path = document.parent().unwrap_or(Path::new("")).join(file.trim_matches('"'));
                let text = psm_eval::read_text(&Disk::default(), &path).unwrap_or_default();
                let blocks = psm_syntax::parse_attributes(FileId::default(), &text).unwrap_or_default();
                names.extend(blocks.into_iter().flat_map(|block| block.entries).map(|(name, _)| name.text));
            }
            _ => {}
        }
    }
    names
}
