//! What a share leaves in its file: the parts of its sites, and a receipt.

use std::io;
use std::path::{Path, PathBuf};

use psm_syntax::Diagnostic;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::derivation::Run;
use crate::disk::RecordWriter;
use crate::messages::Error;
use crate::pieces::{Cutting, Destination, Part};
use crate::write::unwritable;

/// The last record.
#[derive(Serialize, Deserialize)]
pub(super) struct Receipt {
    /// Of all that the share was made from, but for `files`.
    pub key: u64,
    /// What its run has read, with the fingerprints. One that it looked for in vain has none.
    pub files: Vec<(String, Option<u64>)>,
    pub sites: Vec<SiteRecords>,
    /// The position of a record with the pictures of each output.
    pub pictures: u64,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct SiteRecords {
    /// Missing for `before`.
    pub site: Option<usize>,
    pub position: u64,
    pub count: u32,
}

pub(super) struct ShareFile {
    path: PathBuf,
    records: RecordWriter,
    sites: Vec<SiteRecords>,
    /// Every share derives `before`, and one of them keeps it.
    keeps_before: bool,
}

impl ShareFile {
    pub fn create(path: &Path, keeps_before: bool) -> Result<ShareFile, Error> {
        let records = RecordWriter::create(path).map_err(|cause| unwritable(path, cause))?;
        Ok(ShareFile { path: path.into(), records, sites: Vec::new(), keeps_before })
    }

    pub fn finish(self, key: u64, cutting: &Cutting, run: Run) -> Result<(), Error> {
        let ShareFile { path, mut records, sites, .. } = self;
        let files = run.fingerprints.iter().map(|(path, found)| (path.to_string_lossy().into(), *found)).collect();
        let (mut diagnostics, own_files) = (run.outcome.diagnostics, run.program.sources().iter().count());
        // Attribute files are numbered as a run comes to them.
        for diagnostic in &mut diagnostics {
            diagnostic.span = diagnostic.span.filter(|span| (span.file.0 as usize) < own_files);
            diagnostic.related.retain(|(span, _)| (span.file.0 as usize) < own_files);
        }
        let write = || {
            let pictures = cutting.outputs.iter().map(|(_, cutter)| cutter.pictures().map(ByteBuf::from));
            let pictures = records.push(&pictures.collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?)?;
            records.finish(&Receipt { key, files, sites, pictures, diagnostics })
        };
        write().map_err(|cause| unwritable(&path, cause))
    }
}

impl Destination for ShareFile {
    fn take(&mut self, _: &Cutting, site: Option<usize>, part: Part) -> Result<(), Error> {
        if site.is_some() || self.keeps_before {
            let position = self.records.push(&part).map_err(|cause| unwritable(&self.path, cause))?;
            match self.sites.last_mut().filter(|last| last.site == site) {
                Some(records) => records.count += 1,
                None => self.sites.push(SiteRecords { site, position, count: 1 }),
            }
        }
        Ok(())
    }
}
