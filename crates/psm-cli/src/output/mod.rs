//! Writing a derived model to the files that were asked for.

mod replaced;
pub mod staging;

use std::path::{Path, PathBuf};

use psm_formats::{Format, Sink};

use crate::derivation::Derivation;
use crate::view;
use staging::Staging;

#[derive(Clone)]
pub struct Target {
    pub path: PathBuf,
    /// Missing for the viewer's own page.
    format: Option<Format>,
}

impl Target {
    pub fn parse(text: &str) -> Result<Target, String> {
        let extension = Path::new(text).extension().unwrap_or_default().to_string_lossy();
        let format = Format::from_extension(&extension);
        if format.is_none() && !extension.eq_ignore_ascii_case("html") {
            let known: Vec<_> = Format::EXTENSIONS.iter().map(|(known, _)| format!(".{known}")).collect();
            return Err(format!("an output's name ends in {} or .html", known.join(", ")));
        }
        Ok(Target { path: text.into(), format })
    }

    pub fn is(&self, format: Format) -> bool {
        self.format == Some(format)
    }

    /// Whether it holds shapes, and not only their quantities.
    pub fn shows_shapes(&self) -> bool {
        !self.is(Format::Csv) && !self.is(Format::Json)
    }

    pub fn at(&self, path: PathBuf) -> Target {
        Target { path, ..*self }
    }

    pub fn write(&self, derivation: &Derivation, sink: &mut dyn Sink) -> psm_formats::Result<()> {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        match self.format {
            Some(format) => derivation.export().write(format, &name, sink),
            None => view::write_page(derivation, sink.create(&name)?),
        }
    }
}

/// Writes all of the targets, or none, and gives the writers' warnings. The run's inputs are never written over.
pub fn write(targets: &[Target], derivation: &Derivation) -> Result<Vec<String>, String> {
    psm_eval::on_pool(|| {
        let mut staging = Staging::default();
        for target in targets {
            staging.folder = target.path.parent().unwrap_or(&target.path).into();
            let written = target.write(derivation, &mut staging).and_then(|()| Ok(staging.close()?));
            written.map_err(|error| format!("cannot write {}: {error}", target.path.display()))?;
        }
        if let Some(input) = staging.targets().find(|path| derivation.inputs.has_read(path)) {
            return Err(format!("{} is an input of this run; give the output another name", input.display()));
        }
        let warnings = std::mem::take(&mut staging.warnings);
        staging.commit().map_err(|(path, error)| format!("cannot write {}: {error}", path.display()))?;
        Ok(warnings)
    })
}
