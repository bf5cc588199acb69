//! `psm fmt`

use std::path::{Path, PathBuf};

use psm_lang::{Disk, tools};
use psm_syntax::Sources;

use crate::console::{Console, Failed};

pub fn format(files: &[PathBuf], only_checks: bool, console: &Console) -> Result<(), Failed> {
    let failures = files.iter().filter(|file| format_file(file, only_checks, console).is_err()).count();
    if failures == 0 { Ok(()) } else { Err(Failed) }
}

fn format_file(path: &Path, only_checks: bool, console: &Console) -> Result<(), Failed> {
    let (disk, shown) = (Disk::default(), path.display());
    let text = psm_eval::read_text(&disk, path)
        .map_err(|error| console.tell(psm_eval::unreadable(&disk, path, &error, None)))?;
    let mut sources = Sources::default();
    let file = sources.add(shown.to_string(), &text);
    match psm_eval::on_pool(|| psm_syntax::format(file, &text)) {
        Err(mistakes) => console.report(&mistakes, &sources),
        Ok(formatted) if formatted == text => Ok(()),
        Ok(_) if only_checks => Err(console.fail(format!("{shown} is not formatted; `psm fmt` would change it"))),
        Ok(formatted) => tools::replace_file(path, formatted.as_bytes())
            .map_err(|error| console.fail(format!("cannot write {shown}: {error}"))),
    }
}
