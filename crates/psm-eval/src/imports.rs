//! Finding, reading and parsing a file and all that it imports.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use psm_model::Files;
use psm_syntax::{Diagnostic, FileId, MAX_SOURCE_BYTES, Sources, Span, ast};
use rustc_hash::FxHashMap;

use crate::failure::listed;

/// The grammars of `std`, each as its name and its source, in alphabetical order.
pub fn standard_grammars() -> Vec<(&'static str, &'static str)> {
    psm_stdlib::GRAMMARS.to_vec()
}

pub struct Module {
    pub file: FileId,
    pub path: PathBuf,
    pub is_standard: bool,
    pub tree: ast::File,
    /// The position of the module behind each of its imports, if that was found.
    pub imports: Vec<Option<usize>>,
}

#[derive(Default)]
pub struct Reading {
    pub sources: Sources,
    /// In the order of their files.
    pub modules: Vec<Module>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn read(files: &dyn Files, path: &Path, libraries: &[PathBuf]) -> Reading {
    let mut reader = Reader { files, libraries, reading: Reading::default(), known: FxHashMap::default() };
    match read_text(files, path) {
        Ok(text) => drop(reader.add(path.into(), false, text)),
        Err(error) => reader.reading.diagnostics.push(unreadable(files, path, &error, None)),
    }
    let mut next = 0;
    while let Some(module) = reader.reading.modules.get(next) {
        for import in module.tree.imports.clone() {
            let found = reader.import(next, &import).map_err(|error| reader.reading.diagnostics.push(error));
            reader.reading.modules[next].imports.push(found.ok());
        }
        next += 1;
    }
    reader.reading
}

/// The text of a source or attribute file: UTF-8, or whatever its byte order mark says.
pub fn read_text(files: &dyn Files, path: &Path) -> io::Result<String> {
    let bytes = files.read(path, MAX_SOURCE_BYTES as u64).map_err(|error| match error.kind() {
        ErrorKind::FileTooLarge => io::Error::other("it is larger than 16 MiB, the limit for a source file"),
        _ => error,
    })?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().matches('\n').count() + 1;
        return Err(io::Error::other(format!("line {line} is not UTF-8 text; save the file with the encoding UTF-8")));
    }
    Ok(text.into_owned())
}

/// Why a file could not be read, with the nearest name in its folder if it is not there.
pub fn unreadable(files: &dyn Files, path: &Path, error: &io::Error, span: Option<Span>) -> Diagnostic {
    if error.kind() != ErrorKind::NotFound {
        return Diagnostic::error(span, format!("cannot read {}: {error}", path.display()));
    }
    let mut neighbours = files.list(folder_of(path));
    neighbours.sort();
    let (name, names) = (path.file_name().unwrap_or_default().to_string_lossy(), neighbours.iter().map(String::as_str));
    let error = Diagnostic::error(span, format!("cannot find the file {}", path.display()));
    match names.clone().find(|other| other.strip_suffix(".psm") == Some(&name)) {
        Some(whole) => error.with_hint(format!("did you mean `{whole}`?")),
        None => error.suggesting(&name, names),
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Whether its folder has that name only in other capitals. Those of the extension do not count.
fn differs_in_case(files: &dyn Files, path: &Path) -> bool {
    let wanted = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut alike = files.list(folder_of(path));
    alike.retain(|name| name.to_lowercase() == wanted);
    !alike.is_empty() && alike.iter().all(|name| Path::new(name).file_stem() != path.file_stem())
}

struct Reader<'a> {
    files: &'a dyn Files,
    libraries: &'a [PathBuf],
    reading: Reading,
    known: FxHashMap<(PathBuf, bool), usize>,
}

impl Reader<'_> {
    fn add(&mut self, path: PathBuf, is_standard: bool, text: String) -> usize {
        let file = self.reading.sources.add(path.display().to_string(), text);
        let parsed = psm_syntax::parse(file, &self.reading.sources.file(file).text);
        self.reading.diagnostics.extend(parsed.diagnostics);
        self.known.insert((path.clone(), is_standard), self.reading.modules.len());
        self.reading.modules.push(Module { file, path, is_standard, tree: parsed.file, imports: Vec::new() });
        self.reading.modules.len() - 1
    }

    fn import(&mut self, importer: usize, import: &ast::Import) -> Result<usize, Diagnostic> {
        let names: Vec<_> = import.path.iter().map(|name| name.text.as_str()).collect();
        let places = self.places(importer, &names);
        // Where the disk ignores case, `Masonry.psm` also opens `masonry.psm`. That is only the last resort.
        let searched = places.iter().filter(|_| !self.reading.modules[importer].is_standard);
        let (other_case, exact): (Vec<_>, Vec<_>) = searched.partition(|path| differs_in_case(self.files, path));
        if let Some(module) = self.first_found(&exact, import.span)? {
            return Ok(module);
        }
        let standard = if let ["std", name] = names[..] { Some(self.standard(name, import.span)) } else { None };
        if !matches!(standard, Some(Ok(_)))
            && let Some(module) = self.first_found(&other_case, import.span)?
        {
            return Ok(module);
        }
        if let Some(result) = standard {
            return result;
        }
        let mut missing = unreadable(self.files, &places[0], &ErrorKind::NotFound.into(), Some(import.span));
        if let Some((name, _)) = standard_grammars().iter().find(|(name, _)| names.last() == Some(name)) {
            missing.hint = Some(format!("the built-in one is `import std.{name};`"));
        }
        missing
            .hint
            .get_or_insert_with(|| "an import is looked for beside this file, then under each --lib folder".into());
        Err(missing)
    }

    fn first_found(&mut self, places: &[&PathBuf], span: Span) -> Result<Option<usize>, Diagnostic> {
        for &path in places {
            if let Some(&module) = self.known.get(&(path.clone(), false)) {
                return Ok(Some(module));
            }
            match read_text(self.files, path) {
                Ok(text) => return Ok(Some(self.add(path.clone(), false, text))),
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                Err(error) => return Err(unreadable(self.files, path, &error, Some(span))),
            }
        }
        Ok(None)
    }

    /// Where an import may be, the likeliest first.
    fn places(&self, importer: usize, names: &[&str]) -> Vec<PathBuf> {
        let modules = &self.reading.modules;
        let file = |names: &[&str]| PathBuf::from(names.join("/") + ".psm");
        let beside = folder_of(&modules[importer].path);
        let package: Vec<_> = modules[importer].tree.package.iter().map(|name| name.text.as_str()).collect();
        let mut places = Vec::new();
        if !package.is_empty() {
            let shared = package.iter().zip(&names[..names.len() - 1]).take_while(|(a, b)| a == b).count();
            let mut root = beside.to_path_buf();
            for _ in shared..package.len() {
                if root.file_name().is_none() || !root.pop() {
                    root.push("..");
                }
            }
            places.push(root.join(file(&names[shared..])));
        }
        let roots =
            [beside, folder_of(&modules[0].path)].into_iter().chain(self.libraries.iter().map(PathBuf::as_path));
        places.extend(roots.map(|root| root.join(file(names))));
        places
    }

    fn standard(&mut self, name: &str, span: Span) -> Result<usize, Diagnostic> {
        let path = PathBuf::from(format!("std/{name}.psm"));
        if let Some(&module) = self.known.get(&(path.clone(), true)) {
            return Ok(module);
        }
        let grammars = standard_grammars();
        let names = || grammars.iter().map(|(name, _)| *name);
        match grammars.iter().find(|(known, _)| *known == name) {
            Some((_, text)) => Ok(self.add(path, true, text.to_string())),
            None => Err(Diagnostic::error(span, format!("the standard library has no {name}.psm"))
                .with_hint(format!("it has {}", listed(names(), "and")))
                .suggesting(name, names())),
        }
    }
}
