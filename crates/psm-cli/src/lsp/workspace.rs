//! The documents that the editor has open, and the files around them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{
    Diagnostic, DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DocumentFormattingParams, InitializeParams, TextDocumentPositionParams, TextEdit, Uri,
};
use psm_syntax::FileId;

use super::Answer;
use super::analysis::Analysis;
use super::positions::{Lines, path_of, uri_of};
use crate::disk::Disk;

/// An editor may have a whole home folder open.
const MOST_ENTRIES_SEARCHED: usize = 20_000;

pub struct Workspace {
    open: BTreeMap<PathBuf, (Uri, String)>,
    /// Since diagnostics were last published.
    closed: Vec<Uri>,
    roots: Vec<PathBuf>,
    /// As for `--lib`, from the option `lib`.
    pub libraries: Vec<PathBuf>,
}

impl Workspace {
    pub fn new(start: &InitializeParams) -> Workspace {
        #[expect(deprecated, reason = "some editors send nothing else")]
        let roots = start.workspace_folders.iter().flatten().map(|folder| &folder.uri).chain(&start.root_uri);
        let roots: Vec<_> = roots.map(path_of).collect();
        let libraries = start.initialization_options.as_ref().and_then(|options| options["lib"].as_array());
        let beside_root = |folder: &str| roots.first().map_or(folder.into(), |root| root.join(folder));
        let libraries = libraries.into_iter().flatten().filter_map(|folder| folder.as_str()).map(beside_root).collect();
        Workspace { open: BTreeMap::new(), closed: Vec::new(), roots, libraries }
    }

    pub fn open(&mut self, DidOpenTextDocumentParams { text_document: document }: DidOpenTextDocumentParams) {
        self.open.insert(path_of(&document.uri), (document.uri, document.text));
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let Some((_, text)) = self.open.get_mut(&path_of(&params.text_document.uri)) else { return };
        for change in params.content_changes {
            let lines = Lines::new(text);
            let (start, end) =
                change.range.map_or((0, text.len()), |range| (lines.offset(range.start), lines.offset(range.end)));
            text.replace_range(start..end.max(start), &change.text);
        }
    }

    pub fn close(&mut self, params: &DidCloseTextDocumentParams) {
        self.closed.extend(self.open.remove(&path_of(&params.text_document.uri)).map(|(uri, _)| uri));
    }

    /// Of every open document, since any may import the one that changed.
    pub fn diagnostics(&mut self) -> Vec<(Uri, Vec<Diagnostic>)> {
        let cleared: Vec<_> = self.closed.drain(..).map(|uri| (uri, Vec::new())).collect();
        let open = self.open.iter().map(|(path, (uri, _))| (uri.clone(), self.analyse(path).diagnostics(self)));
        cleared.into_iter().chain(open).collect()
    }

    pub fn analyse(&self, path: &Path) -> Analysis {
        self.analyse_with(path, &BTreeMap::new())
    }

    /// As if some files had other texts.
    pub fn analyse_with(&self, path: &Path, changed: &BTreeMap<PathBuf, String>) -> Analysis {
        let texts = self.open.iter().map(|(path, (_, text))| (path, text)).chain(changed);
        // Reading drops a byte order mark, and the editor counts it. A space without width is as long.
        let disk =
            Disk::with_drafts(texts.map(|(path, text)| (path.clone(), text.replacen('\u{FEFF}', "\u{200B}", 1))));
        Analysis(psm_eval::Program::load(&disk, path, &self.libraries))
    }

    /// A document, and a place in it in bytes.
    pub fn at(&self, place: &TextDocumentPositionParams) -> Answer<(Analysis, usize)> {
        let analysis = self.document(&place.text_document.uri)?;
        let offset = Lines::new(analysis.text()).offset(place.position);
        Ok((analysis, offset))
    }

    pub fn document(&self, uri: &Uri) -> Answer<Analysis> {
        let analysis = self.analyse(&path_of(uri));
        if analysis.0.paths.is_empty() { Err(format!("{} is not open", uri.as_str())) } else { Ok(analysis) }
    }

    pub fn uri(&self, path: &Path) -> Option<Uri> {
        self.open.get(path).map(|(uri, _)| uri.clone()).or_else(|| uri_of(path))
    }

    /// The source files that could use something in `path`.
    pub fn files_around(&self, path: &Path) -> BTreeSet<PathBuf> {
        let mut files: BTreeSet<_> = self.open.keys().cloned().chain([path.into()]).collect();
        let (mut folders, mut searched) = (self.roots.clone(), 0);
        folders.extend(
            path.parent().filter(|folder| !self.roots.iter().any(|root| folder.starts_with(root))).map(PathBuf::from),
        );
        while let Some(folder) = folders.pop().filter(|_| searched < MOST_ENTRIES_SEARCHED) {
            for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
                searched += 1;
                if entry.file_type().is_ok_and(|kind| kind.is_dir())
                    && !entry.file_name().to_string_lossy().starts_with('.')
                {
                    folders.push(entry.path());
                } else if entry.path().extension().is_some_and(|extension| extension == "psm") {
                    files.insert(entry.path());
                }
            }
        }
        files
    }

    pub fn format(&self, params: DocumentFormattingParams) -> Answer<Vec<TextEdit>> {
        let (_, text) = self.open.get(&path_of(&params.text_document.uri)).ok_or("that document is not open")?;
        let formatted = psm_syntax::format(FileId::default(), text).ok().filter(|formatted| formatted != text);
        Ok(formatted
            .map(|formatted| TextEdit::new(Lines::new(text).range(0..text.len()), formatted))
            .into_iter()
            .collect())
    }
}
