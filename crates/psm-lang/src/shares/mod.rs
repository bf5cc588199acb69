//! A city in shares, which any number of processes derive and one joins. Nothing here schedules them.

mod areas;
mod file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use psm_eval::{Host, Status};
use psm_import::fingerprint;
use psm_model::Files;
use psm_syntax::Diagnostic;
use serde_bytes::ByteBuf;

use crate::derivation::Derivation;
use crate::disk::RecordReader;
use crate::export::Export;
use crate::messages::{Error, ErrorKind, Messages};
use crate::options::Options;
use crate::output::Output;
use crate::pieces::{Conveyor, Cutting, Destination, Joining};
use crate::program::Program;
use crate::write::unwritable;
use areas::Areas;
use file::{Receipt, ShareFile, SiteRecords};

/// Unless their size is given, there are at least so many shares, with at most so many sites each.
const USUAL: (usize, usize) = (32, 2000);
const MOST_ERRORS: usize = 50;

/// How the sites of a run are shared out.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sharing {
    folder: PathBuf,
    margin: f64,
    size: Option<usize>,
}

impl Sharing {
    /// With a file for each share in this folder, which all processes must see. There is no margin.
    pub fn new(folder: impl Into<PathBuf>) -> Sharing {
        Sharing { folder: folder.into(), margin: 0.0, size: None }
    }

    /// Each share also derives all stages but the last of the sites within so many metres, for its scenes.
    pub fn margin(self, metres: f64) -> Sharing {
        Sharing { margin: metres, ..self }
    }

    /// The most sites in a share. By default there are 32 shares, or as many as it takes at 2,000 sites each.
    pub fn sites_per_share(self, count: impl Into<Option<usize>>) -> Sharing {
        Sharing { size: count.into(), ..self }
    }
}

/// The shares of one run. Processes that make it from the same program, files and options get the same shares.
pub struct Shares {
    program: Program,
    options: Options,
    outputs: Vec<Output>,
    sharing: Sharing,
    areas: Areas,
    key: u64,
}

impl Program {
    /// Reads the site file, and shares its sites out by area. With a margin that is wide enough, the outputs are those
    /// of [`export`](Self::export).
    pub fn shares(
        &self,
        options: &Options,
        outputs: impl IntoIterator<Item = impl Into<Output>>,
        sharing: Sharing,
    ) -> Result<Shares, Error> {
        if !(sharing.margin >= 0.0 && sharing.size != Some(0)) {
            return Err(ErrorKind::Options.saying("a margin cannot be negative, and a share needs at least one site"));
        }
        if let Some(after) = self.0.checked.after() {
            let error =
                Diagnostic::error(after, "`after` needs all sites in one process, so they cannot be shared out")
                    .with_hint("leave it out, and work with the reports of the result");
            return Err(ErrorKind::Options.with(Messages::new(vec![error], self.sources())));
        }
        let read = self.0.shared.install(|| self.read_sites(options))?;
        let (sites, files) = read.ok_or_else(|| ErrorKind::Options.saying("there is no site file to share out"))?;
        let size = sharing.size.unwrap_or(sites.sites.len().div_ceil(USUAL.0).clamp(1, USUAL.1));
        let outputs: Vec<Output> = outputs.into_iter().map(Into::into).collect();
        let sources = Vec::from_iter(self.sources().iter().map(|(_, file)| &file.text));
        let settings = (options.settings(), Vec::from_iter(outputs.iter().map(Output::settings)), sharing.margin, size);
        let made_from = (env!("CARGO_PKG_VERSION"), sources, settings, Vec::from_iter(files.into_values()));
        let (areas, key) = (Areas::new(&sites.sites, size), fingerprint(format!("{made_from:?}").as_bytes()));
        let shares = Shares { program: self.clone(), options: options.with_sites(sites), outputs, sharing, areas, key };
        shares.cutting().map(|_| shares)
    }
}

impl Shares {
    /// They are numbered from 0.
    pub fn count(&self) -> usize {
        self.areas.count()
    }

    /// Fails if an output cannot even be started, which is better known before any share is derived.
    pub fn check_outputs(&self) -> Result<(), Error> {
        Joining::start(&self.cutting()?).map(drop)
    }

    /// Those that have no file yet, or one that was made from another program, other files or other options.
    pub fn pending(&self) -> Vec<usize> {
        let mut files = BTreeMap::new();
        (0..self.count()).filter(|&number| self.receipt(number, &mut files).is_none()).collect()
    }

    /// Derives one share unless it is done, and writes its file whole or not at all. A site that fails is told of when
    /// they are joined.
    pub fn derive(&self, number: usize, host: &dyn Host) -> Result<(), Error> {
        if self.receipt(number, &mut BTreeMap::new()).is_some() {
            return Ok(());
        }
        let no_such = || ErrorKind::Options.saying(format!("there is no share {number}; there are {}", self.count()));
        let (share, cutting) = (self.areas.share(number, self.sharing.margin).ok_or_else(no_such)?, self.cutting()?);
        self.program.0.shared.install(|| {
            let conveyor = Conveyor::new(&cutting, ShareFile::create(&self.path(number), number == 0)?);
            let run = self.program.run_for(Some(&conveyor), Some(&share), &self.options, host)?;
            let file = conveyor.into_destination()?;
            if matches!(run.outcome.status, Status::Done | Status::SomeSitesFailed) {
                return file.finish(self.key, &cutting, run);
            }
            self.program.failure(&Derivation::new(run, None), &self.options).map_or(Ok(()), Err)
        })
    }

    /// Makes the outputs from the files of all shares, in the order of the site file. `host` hears how far it is, and can
    /// cancel it. The files stay.
    pub fn join(&self, host: &dyn Host) -> Result<Export, Error> {
        let (cutting, mut files) = (self.cutting()?, BTreeMap::new());
        let (mut sites, mut diagnostics) = (Vec::new(), Vec::new());
        for number in 0..self.count() {
            let (mut reader, receipt) = self.receipt(number, &mut files).ok_or_else(|| self.missing(number))?;
            let mut add_pictures = || {
                reader.go_to(receipt.pictures)?;
                let mut pictures = reader.read::<Vec<ByteBuf>>()?.into_iter().zip(&cutting.outputs);
                pictures.try_for_each(|(packed, (_, cutter))| cutter.add_pictures(&packed)).map_err(io::Error::other)
            };
            add_pictures().map_err(|cause| self.damaged(number, cause))?;
            sites.extend(receipt.sites.into_iter().map(|records| (number, records)));
            receipt.diagnostics.into_iter().for_each(|one| add_diagnostic(&mut diagnostics, one));
        }
        sites.sort_unstable_by_key(|(_, records)| records.site);
        diagnostics.sort_by_key(Diagnostic::is_error);
        let joining = self.program.0.shared.install(|| self.read_all(&cutting, &sites, host))?;

        let status =
            match (sites.iter().any(|(_, one)| one.site.is_some()), diagnostics.iter().any(Diagnostic::is_error)) {
                (true, false) => Status::Done,
                (true, true) => Status::SomeSitesFailed,
                (false, _) => Status::Failed,
            };
        let mut run = self.program.run_without_model(status, diagnostics);
        self.program.judge_selection(&mut run, &self.options, joining.terminal_count == 0)?;
        Ok(Export::of_pieces(Derivation::new(run, None), &self.options, cutting, joining))
    }

    fn read_all(&self, cutting: &Cutting, sites: &[(usize, SiteRecords)], host: &dyn Host) -> Result<Joining, Error> {
        let (mut joining, mut done) = (Joining::start(cutting)?, 0);
        for of_one_share in sites.chunk_by(|a, b| a.0 == b.0) {
            let damaged = |cause| self.damaged(of_one_share[0].0, cause);
            let mut reader = RecordReader::open(&self.path(of_one_share[0].0)).map_err(damaged)?;
            for &(_, SiteRecords { site, position, count }) in of_one_share {
                if host.is_cancelled() {
                    return Err(Error::cancelled());
                }
                reader.go_to(position).map_err(damaged)?;
                (0..count).try_for_each(|_| joining.take(cutting, site, reader.read().map_err(damaged)?))?;
                done += 1;
                host.sites_done(done, sites.len());
            }
        }
        Ok(joining)
    }

    fn cutting(&self) -> Result<Cutting, Error> {
        let with_cutter = |output: &Output| {
            output.known_format().map_err(|cause| unwritable(output.path(), cause))?;
            let refusal = format!(
                "{} needs the whole model at once; shares can be joined into .tiles, .city.jsonl, .cityjson, .gpkg, \
                 .geojson, .obj, .csv and .json, without merging or colouring",
                output.name()
            );
            Ok((output.clone(), output.cutter().ok_or_else(|| ErrorKind::Options.saying(refusal))?))
        };
        let outputs = self.outputs.iter().map(with_cutter).collect::<Result<_, Error>>()?;
        Cutting::new(outputs, self.options.sites.clone().expect("they were read first"), &self.options, true)
    }

    fn path(&self, number: usize) -> PathBuf {
        self.sharing.folder.join(format!("{number}.share"))
    }

    /// Missing unless the share is done. `files` keeps the fingerprints that files have now.
    fn receipt(&self, number: usize, files: &mut BTreeMap<String, Option<u64>>) -> Option<(RecordReader, Receipt)> {
        let mut reader = RecordReader::open(&self.path(number)).ok()?;
        let receipt: Receipt = reader.last().ok()?;
        let now = |path: &String| {
            self.program.disk().read(Path::new(path), u32::MAX.into()).ok().map(|bytes| fingerprint(&bytes))
        };
        let is_same = |(path, then): &(String, Option<u64>)| files.entry(path.clone()).or_insert_with_key(now) == then;
        (receipt.key == self.key && receipt.files.iter().all(is_same)).then_some((reader, receipt))
    }

    fn missing(&self, number: usize) -> Error {
        let path = self.path(number);
        let error = Diagnostic::error(None, format!("{} is missing, or was made from other files", path.display()))
            .with_hint("every worker must see this folder, and the same program and site files, at the same paths");
        ErrorKind::Write.with(Messages::new(vec![error], self.program.sources()))
    }

    fn damaged(&self, number: usize, cause: io::Error) -> Error {
        let path = self.path(number);
        ErrorKind::Write.saying(format!("cannot read {}: {cause}; delete it, and it is derived again", path.display()))
    }
}

/// As in one run, a warning is shown once for its place, and errors are only counted after the first fifty.
fn add_diagnostic(all: &mut Vec<Diagnostic>, new: Diagnostic) {
    let known = match new.is_error() {
        true => all.iter_mut().filter(|one| one.is_error()).nth(MOST_ERRORS),
        false => {
            all.iter_mut().find(|one| !one.is_error() && one.span == new.span && (new.span.is_some() || **one == new))
        }
    };
    match known {
        Some(known) if new.is_error() || new.span.is_some() => known.count += new.count,
        Some(_) => {}
        None => all.push(new),
    }
}

impl fmt::Debug for Shares {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Shares").field("program", &self.program).field("count", &self.count()).finish_non_exhaustive()
    }
}
