//! Finding the files whose names match a pattern.

use std::path::Path;

use glob::{MatchOptions, Pattern};
use psm_model::Files;
use unicode_normalization::UnicodeNormalization;

use crate::failure::{Failure, Result};
use crate::value::quoted;

/// Links can make a folder hold itself.
const MOST_MATCHES: usize = 100_000;

/// Their paths from `folder`, with `/`, sorted. Hidden files are left out, such as those that macOS puts beside others.
pub fn matching(files: &dyn Files, folder: &Path, pattern: &str) -> Result<Vec<String>> {
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let folded = |name: &str| name.nfc().flat_map(char::to_lowercase).collect::<String>();
    let (parts, mut found) = (Vec::from_iter(pattern.split(['/', '\\'])), vec![String::new()]);
    for (at, part) in parts.iter().enumerate() {
        let end = if at + 1 < parts.len() { "/" } else { "" };
        if !end.is_empty() && !part.contains(['*', '?']) {
            found.iter_mut().for_each(|path| path.extend([part, end]));
            continue;
        }
        // Brackets are common in the names of files, and mean themselves.
        let wanted =
            Pattern::new(&folded(part).replace('[', "[[]")).ok().filter(|_| !part.contains("**")).ok_or_else(|| {
                Failure::new(format!("{} has two `*` together", quoted(pattern)))
                    .hint("give one for each folder, as in \"*/*.jpg\"")
            })?;
        let inside = |path: String| {
            let names =
                files.list(&folder.join(&path)).into_iter().filter(|name| wanted.matches_with(&folded(name), options));
            names.map(move |name| format!("{path}{name}{end}"))
        };
        found = found.into_iter().flat_map(inside).take(MOST_MATCHES + 1).collect();
        if found.len() > MOST_MATCHES {
            return Err(Failure::new(format!("more than {MOST_MATCHES} files match {}", quoted(pattern))));
        }
    }
    found.sort_by_cached_key(|path| (folded(path), path.clone()));
    Ok(found)
}
