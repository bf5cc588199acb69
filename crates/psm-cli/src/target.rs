//! The file that `-o` or `:export` names.

use std::path::{Path, PathBuf};

use psm_lang::Format;

#[derive(Clone)]
pub struct Target {
    pub path: PathBuf,
    pub format: Format,
}

impl Target {
    pub fn parse(text: &str) -> Result<Target, String> {
        let extension = Path::new(text).extension().unwrap_or_default().to_string_lossy();
        let format = Format::of_file(text.as_ref()).or_else(|| psm_view::format_of(&extension)).ok_or_else(|| {
            let known: Vec<_> = Format::all().map(|format| format!(".{}", format.extension())).collect();
            format!("an output's name ends in {} or .html", known.join(", "))
        })?;
        Ok(Target { path: text.into(), format })
    }

    /// Whether it holds shapes, and not only their quantities.
    pub fn shows_shapes(&self) -> bool {
        !matches!(self.format.extension(), "csv" | "xlsx" | "json")
    }
}
