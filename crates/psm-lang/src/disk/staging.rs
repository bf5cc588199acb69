//! Files are written beside their targets and renamed together, so a target is always whole, and all change or none.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use psm_formats::{OpenSink, Scratch, Sink};
use tempfile::{TempDir, TempPath};

use super::replaced::{Replaced, draft_names};

const BUFFER: usize = 1 << 18;

/// What Finder and Explorer leave in a folder that is looked at.
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// For a process that is about to end: deletes every file that is still being written. No other is started or put in
/// place while the result is kept.
#[must_use]
pub fn discard_unfinished() -> impl Sized {
    let unfinished = UNFINISHED.lock();
    unfinished
        .iter()
        .for_each(|path| drop(if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }));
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
    files: Vec<(Draft, PathBuf)>,
}

enum Draft {
    File(TempPath),
    /// It holds the folder of this name.
    Folder(TempDir, String),
}

impl Draft {
    fn path(&self) -> &Path {
        match self {
            Draft::File(path) => path,
            Draft::Folder(around, _) => around.path(),
        }
    }

    fn persist(self, target: &Path) -> io::Result<()> {
        match self {
            Draft::File(path) => Ok(path.persist(target)?),
            Draft::Folder(around, name) => fs::rename(around.path().join(name), target),
        }
    }
}

/// A link stays a link, and what it names is replaced.
fn resolved(target: &Path) -> PathBuf {
    target.canonicalize().unwrap_or_else(|_| Path::new(".").join(target))
}

impl Staging {
    /// For the files of the output at this path.
    pub fn beside(output: &Path) -> Staging {
        Staging { folder: output.parent().unwrap_or(output).into(), ..Staging::default() }
    }

    pub fn start(&mut self, target: &Path) -> io::Result<&mut BufWriter<File>> {
        self.close()?;
        let target = resolved(target);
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
        self.files.push((Draft::File(draft), target));
        Ok(self.open.insert(BufWriter::with_capacity(BUFFER, file)))
    }

    pub fn close(&mut self) -> io::Result<()> {
        self.open.take().map_or(Ok(()), |mut open| open.flush())
    }

    /// Takes over the drafts and warnings of another, so that all are put in place together.
    pub fn append(&mut self, mut other: Staging) -> io::Result<()> {
        other.close()?;
        self.files.append(&mut other.files);
        self.warnings.append(&mut other.warnings);
        Ok(())
    }

    pub fn targets(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(_, target)| target.as_path())
    }

    /// If one file cannot be put in place, those before it are taken back. The error comes with that file's path.
    pub fn commit(mut self) -> Result<(), (PathBuf, io::Error)> {
        self.close().map_err(|error| (self.targets().last().unwrap_or(&self.folder).into(), error))?;
        let mut unfinished = UNFINISHED.lock();
        unfinished.retain(|path| self.files.iter().all(|(draft, _)| draft.path() != path));
        let (mut replaced, count) = (Replaced::default(), self.files.len());
        for (number, (draft, target)) in (1..).zip(self.files.drain(..)) {
            // Nothing can fail after the last one. A folder cannot be renamed over another.
            let is_folder = matches!(draft, Draft::Folder(..));
            let kept = if number < count || is_folder { replaced.keep(&target, is_folder) } else { Ok(()) };
            if let Err(error) = kept.and_then(|()| draft.persist(&target)) {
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
        let in_draft = name.split_once('/').and_then(|(wanted, _)| {
            self.files.iter().rev().find_map(|(draft, _)| match draft {
                Draft::Folder(around, folder) if folder == wanted => Some(around.path().join(name)),
                _ => None,
            })
        });
        let Some(path) = in_draft else { return Ok(self.start(&self.folder.join(name))?) };
        self.close()?;
        let _not_discarded = UNFINISHED.lock();
        Ok(self.open.insert(BufWriter::with_capacity(BUFFER, File::create_new(path)?)))
    }

    fn warn(&mut self, message: String) {
        self.warnings.push(message);
    }

    fn create_folder(&mut self, name: &str, is_own: fn(&str) -> bool) -> io::Result<()> {
        let target = resolved(&self.folder.join(name));
        if target.exists() && !target.is_dir() {
            return Err(io::Error::other("it is a file, and this format is a folder"));
        }
        for entry in fs::read_dir(&target).into_iter().flatten() {
            let (path, file) = entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().into_owned()))?;
            if !(path.is_file() && (is_own(&file) || LITTER.contains(&&*file) || file.starts_with("._"))) {
                return Err(io::Error::other(format!(
                    "it would be replaced whole, but {file} in it is not from psm; move that out"
                )));
            }
        }
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let mut unfinished = UNFINISHED.lock();
        let around = draft_names().tempdir_in(folder)?;
        fs::create_dir(around.path().join(name))?;
        unfinished.push(around.path().into());
        self.files.push((Draft::Folder(around, name.into()), target));
        Ok(())
    }

    fn create_at_path(&mut self, name: &str) -> io::Result<Option<PathBuf>> {
        self.create(name)?;
        self.close()?;
        Ok(self.files.last().map(|(draft, _)| draft.path().into()))
    }

    /// Beside the output, whose disk has room for it, where that of temporary files may be memory.
    fn scratch(&mut self) -> io::Result<Box<dyn Scratch>> {
        let folder = Path::new(".").join(&self.folder);
        fs::create_dir_all(&folder)?;
        Ok(Box::new(tempfile::tempfile_in(folder)?))
    }
}

impl OpenSink for Staging {
    fn resume(&mut self) -> io::Result<&mut dyn Write> {
        Ok(self.open.as_mut().ok_or(ErrorKind::NotFound)?)
    }
}

/// Replaces one file, whole or not at all.
pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut staging = Staging::default();
    staging.start(path)?.write_all(content)?;
    staging.commit().map_err(|(_, error)| error)
}
