//! Writing a derived model to the files that were asked for.

pub mod staging;

use std::path::{Path, PathBuf};

use psm_eval::Outcome;
use psm_formats::{Export, Format, Sink};
use psm_model::TerminalId;

use crate::disk::Disk;
use crate::options::Common;
use staging::Staging;

#[derive(Clone)]
pub struct Target {
    pub path: PathBuf,
    format: Format,
}

impl Target {
    pub fn parse(text: &str) -> Result<Target, String> {
        let extension = Path::new(text).extension().unwrap_or_default().to_string_lossy();
        let format = Format::from_extension(&extension).ok_or_else(|| {
            let known: Vec<_> = Format::EXTENSIONS.iter().map(|(known, _)| format!(".{known}")).collect();
            format!("an output's name ends in one of {}", known.join(" "))
        })?;
        Ok(Target { path: text.into(), format })
    }

    pub fn write(&self, export: &Export, sink: &mut dyn Sink) -> psm_formats::Result<()> {
        export.write(self.format, &self.path.file_name().unwrap_or_default().to_string_lossy(), sink)
    }
}

/// The terminals that `--select` leaves.
pub fn selected(outcome: &Outcome, options: &Common) -> Vec<TerminalId> {
    match &options.select {
        Some(selection) => selection.query.terminals(&outcome.model, None),
        None => outcome.model.terminals().map(|terminal| terminal.id()).collect(),
    }
}

pub fn export<'a>(outcome: &'a Outcome, terminals: &'a [TerminalId], options: &Common) -> Export<'a> {
    let Common { voids, segments, instancing, view, size, cut, .. } = *options;
    let (model, georeference) = (&outcome.model, outcome.georeference.as_ref());
    Export { model, terminals, voids, segments, instancing, view, size, cut, georeference }
}

/// Writes all of the targets, or none. `inputs` are never written over.
pub fn write(targets: &[Target], export: &Export, inputs: &Disk) -> Result<(), String> {
    psm_eval::on_pool(|| {
        let mut staging = Staging::default();
        for target in targets {
            staging.folder = target.path.parent().unwrap_or(&target.path).into();
            let written = target.write(export, &mut staging).and_then(|()| Ok(staging.close()?));
            written.map_err(|error| format!("cannot write {}: {error}", target.path.display()))?;
        }
        if let Some(input) = staging.targets().find(|path| inputs.has_read(path)) {
            return Err(format!("{} is an input of this run; give the output another name", input.display()));
        }
        staging.commit().map_err(|error| format!("cannot put the outputs in place: {error}"))
    })
}
