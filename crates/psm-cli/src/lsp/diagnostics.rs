//! Errors, warnings and places, as the editor is told of them.

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, Uri};
use psm_eval::DefinitionKind;
use psm_syntax::{Diagnostic, Span};

use super::address::Address;
use super::analysis::{Analysis, DOCUMENT};
use super::positions::Lines;
use super::workspace::Workspace;

impl Workspace {
    /// Of every open document, since any may import the one that changed.
    pub fn diagnostics(&mut self) -> Vec<(Uri, Vec<lsp_types::Diagnostic>)> {
        let cleared: Vec<_> = self.closed.drain(..).map(|uri| (uri, Vec::new())).collect();
        let open = self
            .open
            .iter()
            .map(|(Address { origin, path }, (uri, _))| (uri.clone(), self.analyse(origin, path).diagnostics(self)));
        cleared.into_iter().chain(open).collect()
    }
}

impl Analysis {
    pub fn location(&self, span: Span, workspace: &Workspace) -> Option<Location> {
        let range = Lines::new(&self.0.sources.file(span.file).text).range(span.range());
        Some(Location::new(workspace.uri(self.origin(), &self.path(span.file)?)?, range))
    }

    /// An error in another file is shown at the import that leads to it, or else at the first import.
    pub fn diagnostics(&self, workspace: &Workspace) -> Vec<lsp_types::Diagnostic> {
        let lines = Lines::new(self.0.sources.iter().next().map_or("", |(_, file)| &file.text));
        let imports = || {
            self.definitions()
                .iter()
                .filter(|one| one.span.file == DOCUMENT && matches!(one.kind, DefinitionKind::Import(_)))
        };
        let convert = |diagnostic: &Diagnostic| {
            let (mut span, mut related) = (diagnostic.span.unwrap_or_default(), diagnostic.related.clone());
            let mut message = diagnostic.message.clone()
                + &diagnostic.hint.as_ref().map(|hint| format!("\n{hint}")).unwrap_or_default();
            if span.file != DOCUMENT {
                message = format!("in {}: {message}", self.0.sources.file(span.file).name);
                related.push((span, "the mistake is here".into()));
                let import = imports().find(|import| self.behind(import).span.file == span.file).or(imports().next());
                span = import.filter(|_| diagnostic.is_error())?.extent;
            }
            let related = related.into_iter().filter_map(|(span, message)| {
                Some(DiagnosticRelatedInformation { location: self.location(span, workspace)?, message })
            });
            Some(lsp_types::Diagnostic {
                range: lines.range(span.range()),
                severity: Some(if diagnostic.is_error() {
                    DiagnosticSeverity::ERROR
                } else {
                    DiagnosticSeverity::WARNING
                }),
                source: Some("psm".into()),
                message,
                related_information: Some(related.collect()),
                ..Default::default()
            })
        };
        self.0.remarks().iter().filter_map(convert).collect()
    }
}
