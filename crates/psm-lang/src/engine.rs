//! Loading programs.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use psm_eval::Loaded;

use crate::disk::Disk;
use crate::messages::Error;
use crate::program::Program;
use crate::shared::Shared;

/// Loads programs. Their runs use its threads, and share what it remembers of site and model files.
///
/// A file is read in every run, but one of the last few is only interpreted again if its bytes have changed. The
/// threads and that memory are freed with the last of the engine's clones, programs and derivations.
#[derive(Clone, Default)]
pub struct Engine {
    shared: Arc<Shared>,
    libraries: Vec<PathBuf>,
}

impl Engine {
    /// The most threads that an engine starts.
    pub const MOST_THREADS: usize = 256;

    /// With a thread for each core. They start when they are first needed.
    pub fn new() -> Engine {
        Engine::default()
    }

    /// With this many threads, or for zero one on each core. No result depends on their number.
    #[must_use]
    pub fn threads(self, count: usize) -> Engine {
        Engine { shared: Shared::new(count.min(Self::MOST_THREADS)).into(), ..self }
    }

    /// Adds a folder to look in for imports, as `--lib` does.
    #[must_use]
    pub fn library(mut self, folder: impl Into<PathBuf>) -> Engine {
        self.libraries.push(folder.into());
        self
    }

    /// Reads, parses and checks a file and all that it imports. Its runs look for other files beside this path, so give
    /// an absolute one if the working directory may change.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Program, Error> {
        self.load_from(&Disk::default(), path)
    }

    /// As if the file at `path` held `text`. Imports and other files are found beside it.
    pub fn load_text(&self, path: impl AsRef<Path>, text: impl Into<String>) -> Result<Program, Error> {
        self.load_from(&Disk::with_drafts([(path.as_ref().into(), text.into())]), path)
    }

    /// Reads through this disk, now and in every run, so that it can tell when a file has changed.
    pub fn load_from(&self, disk: &Disk, path: impl AsRef<Path>) -> Result<Program, Error> {
        Program::new(self.check(disk, path.as_ref()), disk.clone(), self.shared.clone())
    }

    pub(crate) fn check(&self, disk: &Disk, path: &Path) -> Loaded {
        #[cfg(target_os = "linux")]
        psm_geometry::memory::set_gauge(crate::memory::free_bytes);
        self.install(|| psm_eval::Program::load(disk, path, &self.libraries))
    }

    /// Runs `work` on the engine's threads, and waits for it. Rayon's iterators inside it use them too, so that many
    /// runs side by side need no others.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.shared.install(work)
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Engine").field("libraries", &self.libraries).finish_non_exhaustive()
    }
}
