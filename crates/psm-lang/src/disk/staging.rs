//! Files are written beside their targets and renamed together, so a target is always whole, and all change or none.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use psm_formats::Sink;
use tempfile::TempPath;

use super::replaced::{Replaced, draft_names};

const BUFFER: usize = 1 << 18;

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// For a process that is about to end: deletes every file that is still being written. No other is started or put in
/// place while the result is kept.
#[must_use]
pub fn discard_unfinished() -> impl Sized {
    let unfinished = UNFINISHED.lock();
    unfinished.iter().for_each(|path| drop(fs::remove_file(path)));
    unfinished
}

/// Dropping it deletes what was not committed.
#[derive(Default)]
pub struct Staging {
    /// Where [`Sink::create`] puts its files.
    pub folder: PathBuf,
    pub warnings: Vec<String>,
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
        let (file, draft) = draft_names().make_in(folder, |path| File::create_new(path))?.into_parts();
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

    /// If one file cannot be put in place, those before it are taken back. The error comes with that file's path.
    pub fn commit(mut self) -> Result<(), (PathBuf, io::Error)> {
        self.close().map_err(|error| (self.targets().last().unwrap_or(&self.folder).into(), error))?;
        let mut unfinished = UNFINISHED.lock();
        unfinished.retain(|path| self.files.iter().all(|(draft, _)| **draft != *path));
        let (mut replaced, count) = (Replaced::default(), self.files.len());
        for (number, (draft, target)) in (1..).zip(self.files.drain(..)) {
            // Nothing can fail after the last one.
            let kept = if number < count { replaced.keep(&target) } else { Ok(()) };
            if let Err(error) = kept.and_then(|()| Ok(draft.persist(&target)?)) {
                let cause = format!("{error}{}{}", lock_advice(&error), replaced.restore());
                return Err((target, io::Error::new(error.kind(), cause)));
            }
        }
        Ok(())
    }
}

fn lock_advice(error: &io::Error) -> &'static str {
    const SHARING_VIOLATION: i32 = 32;
    let may_be_locked = matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
        || cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION);
    if may_be_locked { "; if another program has it open, close it there" } else { "" }
}

impl Sink for Staging {
    fn create(&mut self, name: &str) -> io::Result<&mut dyn Write> {
        Ok(self.start(&self.folder.join(name))?)
    }

    fn warn(&mut self, message: String) {
        self.warnings.push(message);
    }
}

/// Replaces one file, whole or not at all.
pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut staging = Staging::default();
    staging.start(path)?.write_all(content)?;
    staging.commit().map_err(|(_, error)| error)
}
