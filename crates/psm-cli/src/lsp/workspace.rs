//! The documents that the editor has open, and the files around them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, DocumentFormattingParams,
    TextDocumentPositionParams, TextEdit, Uri,
};
use psm_lang::Disk;
use psm_syntax::FileId;
use serde_json::Value;

use super::address::{Address, Origin, file_uri};
use super::analysis::Analysis;
use super::positions::Lines;
use super::{Answer, wire};

/// An editor may have a whole home folder open.
const MOST_ENTRIES_SEARCHED: usize = 20_000;

/// A document sees those of its own origin, and behind them those of the disk. No other stands in for a file.
pub struct Workspace {
    pub open: BTreeMap<Address, (Uri, String)>,
    /// Since diagnostics were last published.
    pub closed: Vec<Uri>,
    roots: Vec<PathBuf>,
    /// As for `--lib`, from the option `lib`.
    pub libraries: Vec<PathBuf>,
}

impl Workspace {
    /// From the params of `initialize`.
    pub fn new(start: &Value) -> Workspace {
        let folders = start["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let roots = folders.chain([&start["rootUri"]]).filter_map(|uri| Some(address(&uri.as_str()?.parse().ok()?)));
        let roots: Vec<_> = roots.map(|root| root.path).collect();
        let libraries = start["initializationOptions"]["lib"].as_array();
        let beside_root = |folder: &str| roots.first().map_or(folder.into(), |root| root.join(folder));
        let libraries = libraries.into_iter().flatten().filter_map(|folder| folder.as_str()).map(beside_root).collect();
        Workspace { open: BTreeMap::new(), closed: Vec::new(), roots, libraries }
    }

    pub fn open(&mut self, DidOpenTextDocumentParams { text_document: document }: DidOpenTextDocumentParams) {
        self.open.insert(address(&document.uri), (document.uri, document.text));
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let Some((_, text)) = self.open.get_mut(&address(&params.text_document.uri)) else { return };
        for change in params.content_changes {
            let lines = Lines::new(text);
            let (start, end) =
                change.range.map_or((0, text.len()), |range| (lines.offset(range.start), lines.offset(range.end)));
            text.replace_range(start..end.max(start), &change.text);
        }
    }

    pub fn close(&mut self, params: &DidCloseTextDocumentParams) {
        self.closed.extend(self.open.remove(&address(&params.text_document.uri)).map(|(uri, _)| uri));
    }

    /// The open documents that can be seen from an origin. Of two with one path, the later hides the earlier.
    fn seen_from<'a>(&'a self, origin: &Origin) -> impl Iterator<Item = (&'a PathBuf, &'a (Uri, String))> {
        let is_seen = move |(address, _): &(&Address, _)| address.origin == Origin::Disk || address.origin == *origin;
        self.open.iter().filter(is_seen).map(|(address, document)| (&address.path, document))
    }

    pub fn analyse(&self, origin: &Origin, path: &Path) -> Analysis {
        self.analyse_with(origin, path, &BTreeMap::new())
    }

    /// As if some files had other texts.
    pub fn analyse_with(&self, origin: &Origin, path: &Path, changed: &BTreeMap<PathBuf, String>) -> Analysis {
        let texts = self.seen_from(origin).map(|(path, (_, text))| (path, text)).chain(changed);
        // Reading drops a byte order mark, and the editor counts it. A space without width is as long.
        let disk =
            Disk::with_drafts(texts.map(|(path, text)| (path.clone(), text.replacen('\u{FEFF}', "\u{200B}", 1))));
        Analysis(psm_eval::Program::load(&disk, path, &self.libraries), origin.clone())
    }

    /// A document, and a place in it in bytes.
    pub fn at(&self, place: &TextDocumentPositionParams) -> Answer<(Analysis, usize)> {
        let analysis = self.document(&place.text_document.uri)?;
        let offset = Lines::new(analysis.text()).offset(place.position);
        Ok((analysis, offset))
    }

    pub fn document(&self, uri: &Uri) -> Answer<Analysis> {
        let document = address(uri);
        let is_known = document.origin == Origin::Disk || self.open.contains_key(&document);
        let analysis = is_known.then(|| self.analyse(&document.origin, &document.path));
        analysis.filter(|analysis| !analysis.0.paths.is_empty()).ok_or(format!("{} is not open", wire::text_of(uri)))
    }

    /// In the editor's own spelling, if it has the document open.
    pub fn uri(&self, origin: &Origin, path: &Path) -> Option<Uri> {
        let open = self.seen_from(origin).filter(|(own, _)| *own == path).last();
        open.map(|(_, (uri, _))| uri.clone()).or_else(|| wire::uri_of(&file_uri(path)?))
    }

    /// The source files that could use something in `path`.
    pub fn files_around(&self, origin: &Origin, path: &Path) -> BTreeSet<PathBuf> {
        let open = self.seen_from(origin).map(|(path, _)| path.clone());
        let mut files: BTreeSet<_> = open.chain([path.into()]).collect();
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
        let (_, text) = self.open.get(&address(&params.text_document.uri)).ok_or("that document is not open")?;
        let formatted = psm_syntax::format(FileId::default(), text).ok().filter(|formatted| formatted != text);
        Ok(formatted
            .map(|formatted| TextEdit::new(Lines::new(text).range(0..text.len()), formatted))
            .into_iter()
            .collect())
    }
}

pub fn address(uri: &Uri) -> Address {
    Address::of(&wire::text_of(uri))
}
