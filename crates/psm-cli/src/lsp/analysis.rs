//! A checked document with its imports, as the editor asks about it.

use std::path::PathBuf;

use psm_eval::{Definition, DefinitionKind, Loaded, Referent};
use psm_lang::tools;
use psm_syntax::{FileId, Span};

use super::address::Origin;

pub const DOCUMENT: FileId = FileId(0);

pub struct Analysis(pub Loaded, pub Origin);

impl Analysis {
    pub fn text(&self) -> &str {
        &self.0.sources.file(DOCUMENT).text
    }

    pub fn origin(&self) -> &Origin {
        &self.1
    }

    pub fn definitions(&self) -> &[Definition] {
        &self.0.index.definitions
    }

    /// The name at a place in the document, and what it stands for.
    pub fn use_at(&self, offset: usize) -> Option<(Span, Referent)> {
        let is_here = |span: &Span| {
            span.file == DOCUMENT && span.start < span.end && (span.start..=span.end).contains(&(offset as u32))
        };
        self.0.index.uses.iter().copied().filter(|(span, _)| is_here(span)).max_by_key(|(span, _)| span.start)
    }

    /// The definitions that need no dot at a place in the document, the innermost first.
    pub fn visible(&self, offset: usize) -> impl Iterator<Item = &Definition> {
        let is_visible = move |one: &&Definition| {
            one.visible.file == DOCUMENT
                && one.kind != DefinitionKind::Grammar
                && (one.visible.start..=one.visible.end).contains(&(offset as u32))
        };
        self.definitions().iter().rev().filter(is_visible)
    }

    /// For an import, the grammar that it names.
    pub fn behind<'a>(&'a self, definition: &'a Definition) -> &'a Definition {
        if let DefinitionKind::Import(Some(grammar)) = definition.kind {
            &self.definitions()[grammar]
        } else {
            definition
        }
    }

    pub fn members(&self, grammar: &Definition) -> impl Iterator<Item = &Definition> {
        let file = grammar.span.file;
        self.definitions().iter().filter(move |one| one.is_member && one.span.file == file)
    }

    /// A grammar of `std` is copied to a folder of its own, where the editor can open it.
    pub fn path(&self, file: FileId) -> Option<PathBuf> {
        self.0.paths.get(file.0 as usize)?.clone().or_else(|| {
            let source = self.0.sources.file(file);
            let folder =
                dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join(concat!("psm-", env!("CARGO_PKG_VERSION")));
            let path = folder.join(&source.name);
            if !std::fs::read(&path).is_ok_and(|old| old == source.text.as_bytes()) {
                tools::replace_file(&path, source.text.as_bytes()).ok()?;
            }
            Some(path)
        })
    }

    pub fn error_count(&self) -> usize {
        self.0.diagnostics.iter().filter(|one| one.is_error()).count()
    }
}
