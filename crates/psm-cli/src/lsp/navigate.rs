//! Definitions, references and renaming, across files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{
    GotoDefinitionParams, Location, Range, ReferenceParams, RenameParams, TextDocumentPositionParams, TextEdit,
};
use psm_eval::{Definition, DefinitionKind, Referent};
use psm_syntax::{Span, Token};
use serde_json::{Map, Value, json};

use super::Answer;
use super::analysis::{Analysis, DOCUMENT};
use super::completion::QUERIES;
use super::positions::Lines;
use super::wire;
use super::workspace::{Workspace, address};

/// For each file, its text and the first and last byte of some names in it.
type Mentions = BTreeMap<PathBuf, (String, BTreeSet<(usize, usize)>)>;

fn definition_at(analysis: &Analysis, offset: usize) -> Option<(Span, &Definition)> {
    let (span, Referent::Definition(at)) = analysis.use_at(offset)? else { return None };
    Some((span, analysis.behind(&analysis.definitions()[at])))
}

pub fn definition(workspace: &Workspace, params: GotoDefinitionParams) -> Answer<Option<Location>> {
    let (analysis, offset) = workspace.at(&params.text_document_position_params)?;
    Ok(definition_at(&analysis, offset).and_then(|(_, definition)| analysis.location(definition.span, workspace)))
}

/// Where a definition is named, in the files around its own.
fn mentions(workspace: &Workspace, analysis: &Analysis, wanted: &Definition) -> Mentions {
    let (mut mentions, home) = (Mentions::new(), analysis.path(wanted.span.file).unwrap_or_default());
    let is_local = !wanted.is_member && wanted.kind != DefinitionKind::Grammar;
    let document = analysis.path(DOCUMENT).unwrap_or_default();
    for path in if is_local { [home.clone()].into() } else { workspace.files_around(analysis.origin(), &document) } {
        let other = workspace.analyse(analysis.origin(), &path);
        let is_wanted = |one: &Definition| {
            (&one.name, one.span.start) == (&wanted.name, wanted.span.start)
                && other.path(one.span.file).as_ref() == Some(&home)
        };
        let same: Vec<_> = other.definitions().iter().map(|one| is_wanted(other.behind(one))).collect();
        for (span, _) in other.0.index.uses.iter().filter(|(span, referent)| {
            span.start < span.end && matches!(referent, Referent::Definition(at) if same[*at])
        }) {
            let new = || (other.0.sources.file(span.file).text.clone(), BTreeSet::new());
            mentions
                .entry(other.path(span.file).unwrap_or_default())
                .or_insert_with(new)
                .1
                .insert((span.start as usize, span.end as usize));
        }
    }
    mentions
}

pub fn references(workspace: &Workspace, params: ReferenceParams) -> Answer<Vec<Location>> {
    let (analysis, offset) = workspace.at(&params.text_document_position)?;
    let Some((_, definition)) = definition_at(&analysis, offset) else { return Ok(Vec::new()) };
    let left_out = analysis.location(definition.span, workspace).filter(|_| !params.context.include_declaration);
    let mut locations = Vec::new();
    for (path, (text, names)) in mentions(workspace, &analysis, definition) {
        let (lines, Some(uri)) = (Lines::new(&text), workspace.uri(analysis.origin(), &path)) else { continue };
        locations.extend(names.into_iter().map(|(start, end)| Location::new(uri.clone(), lines.range(start..end))));
    }
    locations.retain(|location| Some(location) != left_out.as_ref());
    Ok(locations)
}

fn renamable(analysis: &Analysis, offset: usize) -> Answer<(Span, &Definition)> {
    match definition_at(analysis, offset) {
        None => Err("only a name that a file declares can be renamed".into()),
        Some((_, one)) if analysis.0.paths[one.span.file.0 as usize].is_none() => {
            Err("that is part of the standard library".into())
        }
        Some((_, one)) if matches!(one.kind, DefinitionKind::Grammar | DefinitionKind::Import(_)) => {
            Err("a grammar is imported by its file's name; rename the file".into())
        }
        Some((_, one)) if one.name == "main" && one.is_member => {
            Err("a run starts at `main`, so it keeps that name".into())
        }
        Some(found) => Ok(found),
    }
}

pub fn prepare_rename(workspace: &Workspace, place: TextDocumentPositionParams) -> Answer<Range> {
    let (analysis, offset) = workspace.at(&place)?;
    Ok(Lines::new(analysis.text()).range(renamable(&analysis, offset)?.0.range()))
}

pub fn rename(workspace: &Workspace, params: RenameParams) -> Answer<Value> {
    let ((analysis, offset), new) = (workspace.at(&params.text_document_position)?, params.new_name.trim());
    let (_, definition) = renamable(&analysis, offset)?;
    if psm_syntax::tokens(new).collect::<Vec<_>>() != [(Token::Word, 0..new.len())] {
        return Err(format!("`{new}` is not a name"));
    }
    let mut mentions = mentions(workspace, &analysis, definition);
    let (mut changes, mut texts, origin) = (Map::new(), BTreeMap::new(), analysis.origin());
    for (path, (text, names)) in &mut mentions {
        // A statement that does not parse may hold the name too.
        if !psm_syntax::parse(DOCUMENT, text).diagnostics.is_empty() {
            return Err(format!("{} has a syntax error; mend that first", path.display()));
        }
        let is_only_one = analysis
            .definitions()
            .iter()
            .filter(|one| one.name == definition.name && one.kind == definition.kind)
            .count()
            == 1;
        if is_only_one && matches!(definition.kind, DefinitionKind::Rule | DefinitionKind::Method) {
            names.extend(in_queries(text, &definition.name));
        }
        let (lines, mut renamed) = (Lines::new(text), text.clone());
        names.iter().rev().for_each(|&(start, end)| renamed.replace_range(start..end, new));
        texts.insert(path.clone(), renamed);
        let edits: Vec<_> =
            names.iter().map(|&(start, end)| TextEdit::new(lines.range(start..end), new.into())).collect();
        // Another version of a file, as from a commit, must not rewrite those on the disk.
        let uri = workspace.uri(origin, path).filter(|uri| address(uri).origin == *origin);
        let uri = uri.ok_or_else(|| format!("{} uses it too; rename it from a file on the disk", path.display()))?;
        changes.insert(wire::text_of(&uri), json!(edits));
    }
    let changes_meaning = |path: &Path| {
        let (before, after) = (workspace.analyse(origin, path), workspace.analyse_with(origin, path, &texts));
        after.error_count() > before.error_count() || !bindings(&before).eq(bindings(&after))
    };
    if texts.keys().any(|path| changes_meaning(path)) {
        return Err(format!("`{new}` already means something else where this name is used"));
    }
    Ok(json!({"changes": changes}))
}

/// For each use of a name in turn, its definition.
fn bindings(analysis: &Analysis) -> impl Iterator<Item = Option<usize>> {
    analysis
        .0
        .index
        .uses
        .iter()
        .map(|(_, referent)| if let Referent::Definition(at) = referent { Some(*at) } else { None })
}

/// Where a name stands in the text of a query.
fn in_queries(text: &str, name: &str) -> Vec<(usize, usize)> {
    let (tokens, mut found) = (psm_syntax::tokens(text).collect::<Vec<_>>(), Vec::new());
    for window in tokens.windows(3) {
        if let [(_, call), (Token::OpenParen, _), (Token::Text, query)] = window
            && QUERIES.contains(&&text[call.clone()])
        {
            let mut start = query.start;
            for part in text[query.clone()].split(['"', '/', '>', '|', ' ']) {
                found.extend((part == name).then_some((start, start + part.len())));
                start += part.len() + 1;
            }
        }
    }
    found
}
