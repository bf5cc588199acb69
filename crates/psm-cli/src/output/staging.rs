//! Files are written beside their targets and renamed together, so a target is always whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use parking_lot::{Mutex, MutexGuard};
use psm_formats::Sink;
use tempfile::TempPath;

const BUFFER: usize = 1 << 18;

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Deletes every file that is still being written. No other is started or renamed while the guard lives.
pub fn discard_all() -> MutexGuard<'static, Vec<PathBuf>> {
    let unfinished = UNFINISHED.lock();
    unfinished.iter().for_each(|path| drop(fs::remove_file(path)));
    unfinished
}

/// Dropping it deletes what was not committed.
#[derive(Default)]
pub struct Staging {
    /// Where [`Sink::create`] puts its files.
    pub folder: PathBuf,
    open: Option<BufWriter<File>>,
    /// Each draft with its target.
    files: Vec<(TempPath, PathBuf)>,
}

impl Staging {
    pub fn start(&mut self, target: &Path) -> io::Result<&mut BufWriter<File>> {
        self.close()?;
        // A link stays a link, and the file that it names is replaced.
        let target = target.canonicalize().unwrap_or_else(|_| Path::new(".").join(target));
        let old = fs::metadata(&target).ok();
        match &old {
            Some(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
            Some(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
            Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => {}
        }
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let mut unfinished = UNFINISHED.lock();
        let draft =
            tempfile::Builder::new().prefix(".psm-").suffix(".part").make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        unfinished.push(draft.to_path_buf());
        self.files.push((draft, target));
        Ok(self.open.insert(BufWriter::with_capacity(BUFFER, file)))
    }

    pub fn close(&mut self) -> io::Result<()> {
        self.open.take().map_or(Ok(()), |mut open| open.flush())
    }

    pub fn targets(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(_, target)| target.as_path())
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.close()?;
        let mut unfinished = UNFINISHED.lock();
        self.files.drain(..).try_for_each(|(draft, target)| {
            unfinished.retain(|path| *path != *draft);
            Ok(draft.persist(target)?)
        })
    }
}

impl Sink for Staging {
    fn create(&mut self, name: &str) -> io::Result<&mut dyn Write> {
        Ok(self.start(&self.folder.join(name))?)
    }
}

/// Replaces one file, whole or not at all.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut staging = Staging::default();
    staging.start(path)?.write_all(content)?;
    staging.commit()
}
