//! `psm new`

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::console::{Console, Failed};

const STARTER: &str = include_str!("starter.psm");

pub fn create(name: &Path, console: &Console) -> Result<(), Failed> {
    let mut path = PathBuf::from(name);
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("psm")) {
        path.as_mut_os_string().push(".psm");
    }
    let shown = path.display();
    let text = STARTER.replace("Starter", &grammar_name(&path.file_stem().unwrap_or_default().to_string_lossy()));
    let folder = fs::create_dir_all(path.parent().unwrap_or(&path));
    folder.and_then(|()| File::create_new(&path)?.write_all(text.as_bytes())).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => console.fail(format!("{shown} already exists; choose another name")),
        _ => console.fail(format!("cannot write {shown}: {error}")),
    })?;
    let quoted = crate::values::shell_word(&shown.to_string());
    console.print(&format!("wrote {shown}\nsee it with: psm view {quoted}"));
    Ok(())
}

/// `town house` gives `TownHouse`.
fn grammar_name(stem: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let name: String = stem.split(|letter: char| !letter.is_alphanumeric()).map(capitalised).collect();
    let is_word = matches!(psm_syntax::tokens(&name).collect::<Vec<_>>()[..], [(psm_syntax::Token::Word, _)]);
    if is_word { name } else { "Model".into() }
}
