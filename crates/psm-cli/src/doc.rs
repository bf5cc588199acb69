//! `psm doc`

use psm_eval::reference;
use psm_syntax::Diagnostic;

use crate::console::{Console, Failed};
use crate::options::Doc;

pub fn show(options: &Doc, console: &Console) -> Result<(), Failed> {
    console.write(&match options {
        Doc { all: true, .. } => reference::builtins_page(),
        Doc { std: true, .. } => reference::library_page(),
        Doc { name: Some(name), .. } => entry(name).map_err(|unknown| console.tell(unknown))?,
        Doc { name: None, .. } => reference::contents(),
    });
    Ok(())
}

/// A name's page as plain text, with its code indented.
pub fn entry(name: &str) -> Result<String, Diagnostic> {
    let page = reference::look_up(name).ok_or_else(|| {
        let names = reference::names();
        Diagnostic::error(None, format!("nothing built in is named `{name}`"))
            .with_hint("`psm doc` lists every name")
            .suggesting(name, names.iter().map(|known| known.trim_start_matches("std.")))
    })?;
    let (mut text, mut is_code) = (String::new(), false);
    for line in page.lines() {
        if line.starts_with("```") {
            is_code = !is_code;
        } else {
            text += &if is_code { format!("    {line}\n") } else { line.replace('`', "") + "\n" };
        }
    }
    Ok(text)
}
