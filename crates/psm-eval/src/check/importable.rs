//! Finding the file that an unknown name would mean if it were imported.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use psm_model::Files;
use unicode_normalization::UnicodeNormalization;

use crate::imports::{Module, folder_of};

/// More than this many folders beside a file are not looked into.
const MOST_FOLDERS: usize = 50;

pub struct Importable<'a> {
    files: &'a dyn Files,
    libraries: &'a [PathBuf],
    modules: &'a [Module],
    /// For each module, what it could write after `import`, the nearest first. Listed only after a mistake.
    paths: Vec<OnceCell<Vec<String>>>,
}

impl<'a> Importable<'a> {
    pub fn new(files: &'a dyn Files, libraries: &'a [PathBuf], modules: &'a [Module]) -> Self {
        Importable { files, libraries, modules, paths: vec![OnceCell::new(); modules.len()] }
    }

    /// The cure for a name, if it is that of a file which this module has not imported.
    pub fn hint(&self, unit: usize, name: &str) -> Option<String> {
        let last = |path: &str| path.rsplit('.').next().unwrap_or_default().to_owned();
        let imports = self.modules[unit].tree.imports.iter().filter_map(|import| import.path.last());
        let mut paths = self.paths[unit]
            .get_or_init(|| self.list(unit))
            .iter()
            .filter(|path| !imports.clone().any(|imported| imported.text == last(path)));
        if let Some(path) = paths.clone().find(|path| last(path) == name) {
            return Some(format!("add `import {path};` at the top"));
        }
        // A word in lower case is more likely a rule or a variable than a slip for one of `std`.
        let path = paths.find(|path| !path.starts_with("std.") && last(path).to_lowercase() == name.to_lowercase())?;
        Some(format!("for the file {0}.psm, write `{0}`, and add `import {path};` at the top", last(path)))
    }

    fn list(&self, unit: usize) -> Vec<String> {
        let own = &self.modules[unit].path;
        let mut roots = vec![folder_of(own), folder_of(&self.modules[0].path)];
        roots.extend(self.libraries.iter().map(PathBuf::as_path));
        roots.dedup();
        let (mut paths, mut deeper) = (Vec::new(), Vec::new());
        for root in roots {
            paths.extend(self.grammars_in(root, own));
            for folder in self.sorted(root).into_iter().filter(|name| is_name(name)).take(MOST_FOLDERS) {
                deeper.extend(self.grammars_in(&root.join(&folder), own).iter().map(|name| format!("{folder}.{name}")));
            }
        }
        paths.extend(crate::standard_grammars().iter().map(|(name, _)| format!("std.{name}")));
        [paths, deeper].concat()
    }

    fn grammars_in(&self, folder: &Path, own: &Path) -> Vec<String> {
        let others = self.sorted(folder).into_iter().filter(|file| folder.join(file) != own);
        others.filter_map(|file| Some(file.strip_suffix(".psm").filter(|name| is_name(name))?.into())).collect()
    }

    fn sorted(&self, folder: &Path) -> Vec<String> {
        let mut names = self.files.list(folder);
        // macOS may list an accent apart from its letter; in a name they are one.
        names.iter_mut().for_each(|name| *name = name.nfc().collect());
        names.sort_unstable();
        names
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric()) && text.chars().all(|one| one.is_alphanumeric() || one == '_')
}
