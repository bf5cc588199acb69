//! The files that new outputs take the place of, kept until all outputs are there.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

/// For what lies beside a target for a while.
pub fn draft_names() -> tempfile::Builder<'static, 'static> {
    let mut names = tempfile::Builder::new();
    names.prefix(".psm-").suffix(".part");
    names
}

/// Dropping it deletes the earlier files.
#[derive(Default)]
pub struct Replaced(Vec<Target>);

struct Target {
    path: PathBuf,
    is_folder: bool,
    /// The folder beside it that has what was there before, if anything was.
    shelter: Option<TempDir>,
}

impl Replaced {
    /// `is_folder` says what is to take its place. Nothing of the other sort is touched.
    pub fn keep(&mut self, target: &Path, is_folder: bool) -> io::Result<()> {
        let is_there = if is_folder { target.is_dir() } else { target.is_file() };
        let shelter = is_there.then(|| draft_names().tempdir_in(target.parent().unwrap_or(target))).transpose()?;
        if let Some(kept) = shelter.as_ref().map(|shelter| place_in(shelter, target)) {
            // With a link the target is never missing. But Windows would link a locked file, and then not let go of it.
            if cfg!(windows) || is_folder || fs::hard_link(target, &kept).is_err() {
                fs::rename(target, &kept)?;
            }
        }
        self.0.push(Target { path: target.into(), is_folder, shelter });
        Ok(())
    }

    /// Puts back what was there. Gives the end of a message, which says what has become of it.
    pub fn restore(self) -> String {
        let mut troubles = String::new();
        for Target { path: target, is_folder, shelter } in self.0.into_iter().rev() {
            let shown = target.display();
            // Any earlier folder has been moved away, so this is the new one.
            let is_removed = !(is_folder && target.is_dir()) || fs::remove_dir_all(&target).is_ok();
            match shelter {
                Some(shelter) => {
                    let kept = place_in(&shelter, &target);
                    let is_untouched =
                        || fs::read(&kept).is_ok_and(|old| fs::read(&target).is_ok_and(|now| now == old));
                    if fs::rename(&kept, &target).is_err() && !is_untouched() {
                        troubles += &format!("; the earlier {shown} is now in {}", shelter.keep().display());
                    }
                }
                None if !is_removed || target.is_file() && fs::remove_file(&target).is_err() => {
                    troubles += &format!("; {shown} was written");
                }
                None => {}
            }
        }
        if troubles.is_empty() { "; no file has changed".into() } else { troubles }
    }
}

fn place_in(shelter: &TempDir, target: &Path) -> PathBuf {
    shelter.path().join(target.file_name().unwrap_or_default())
}
