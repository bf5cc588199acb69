//! Where a document is, from its URI.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// What holds a document: the disk, another machine, a commit, an editor's memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    #[default]
    Disk,
    /// Its URI without the path.
    Other(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub origin: Origin,
    pub path: PathBuf,
}

impl Address {
    pub fn of(uri: &str) -> Address {
        let (origin, path) = split(uri, cfg!(windows));
        Address { origin, path: path.into() }
    }
}

pub fn file_uri(path: &Path) -> Option<String> {
    Some(joined(&std::path::absolute(path).ok()?.to_string_lossy(), cfg!(windows)))
}

fn split(uri: &str, on_windows: bool) -> (Origin, String) {
    let (scheme, rest) = uri.split_once(':').unwrap_or(("file", uri));
    let (rest, tail) = rest.split_at(rest.find(['?', '#']).unwrap_or(rest.len()));
    let (host, path) =
        rest.strip_prefix("//").map_or(("", rest), |rest| rest.split_at(rest.find('/').unwrap_or(rest.len())));
    let [host, path] = [host, path].map(|part| percent_decode_str(part).decode_utf8_lossy());
    let (scheme, is_local) = (scheme.to_lowercase(), host.is_empty() || host.eq_ignore_ascii_case("localhost"));
    let origin = match scheme == "file" && (is_local || on_windows) {
        true => Origin::Disk,
        false => Origin::Other(format!("{scheme}://{}{tail}", host.to_lowercase())),
    };
    if !on_windows {
        return (origin, path.into());
    }
    let whole = if is_local || scheme != "file" { path.into() } else { format!("//{host}{path}") };
    let on_drive = after_drive(whole.trim_start_matches('/')).map(|(letter, rest)| format!("{letter}:{rest}"));
    (origin, on_drive.unwrap_or(whole).replace('/', "\\"))
}

fn joined(path: &str, on_windows: bool) -> String {
    let escaped = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
    if !on_windows {
        return format!("file://{}", escaped(path));
    }
    let path = path.replace('\\', "/").replacen("//?/UNC/", "//", 1).replacen("//?/", "", 1);
    match after_drive(&path) {
        Some((letter, rest)) => format!("file:///{letter}:{}", escaped(rest)),
        None => format!("file://{}", escaped(path.trim_start_matches('/'))),
    }
}

/// The letter as a capital, since editors differ in that.
fn after_drive(path: &str) -> Option<(char, &str)> {
    let letter = path.chars().next().filter(char::is_ascii_alphabetic)?;
    Some((letter.to_ascii_uppercase(), path[1..].strip_prefix([':', '|'])?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_has_drives_and_shares() {
        let drive =
            ["file:///c%3A/a%20b/x.psm", "file:///C:/a b/x.psm", "FILE:/C:/a%20b/x.psm", "file://c:/a%20b/x.psm"];
        for uri in drive {
            assert_eq!(split(uri, true), (Origin::Disk, r"C:\a b\x.psm".into()), "{uri}");
        }
        for uri in ["file://office/jobs/x.psm", "file:////office/jobs/x.psm"] {
            assert_eq!(split(uri, true), (Origin::Disk, r"\\office\jobs\x.psm".into()), "{uri}");
        }
        assert_eq!(split("git:/c%3A/x.psm?1", true), (Origin::Other("git://?1".into()), r"C:\x.psm".into()));
        for path in [r"c:\a b\[x].psm", r"\\?\C:\a b\[x].psm"] {
            assert_eq!(joined(path, true), "file:///C:/a%20b/%5Bx%5D.psm");
        }
        for path in [r"\\office\jobs\x.psm", r"\\?\UNC\office\jobs\x.psm"] {
            assert_eq!(joined(path, true), "file://office/jobs/x.psm");
        }
    }

    #[test]
    fn elsewhere_a_host_is_another_machine() {
        for uri in ["file:///a/c:/%23.psm", "file://localhost/a/c%3A/%23.psm", "file:/a/c:/%23.psm"] {
            assert_eq!(split(uri, false), (Origin::Disk, "/a/c:/#.psm".into()), "{uri}");
        }
        assert_eq!(split("file://office/x.psm", false), (Origin::Other("file://office".into()), "/x.psm".into()));
    }
}
