//! The messages that need files or a command line, from the cases in `messages`. The snapshots hold them whole.
//!
//! A case starts with `=== its name`. In it, `--- name` starts a file and `$ ` a shell command; the files above the
//! first case are in every case. A command under test ends in `  # 1: word`, with its status and a word that it must
//! mention. Any other command prepares the next, and must succeed.

mod coverage;
mod editor;
mod viewer;

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::{Desk, files_under};

/// Without what differs between systems and between runs.
fn portable(text: &str, desk: &Desk) -> String {
    static VARYING: LazyLock<[(Regex, &str); 2]> = LazyLock::new(|| {
        [(r"[^:\n]+ \(os error \d+\)", " [the system's words]"), (r"about [\d.]+ ([MG]B) more", "about [some] $1 more")]
            .map(|(pattern, mask)| (Regex::new(pattern).unwrap(), mask))
    });
    let folder = desk.0.path();
    let folders = [folder.canonicalize().unwrap(), folder.into()];
    let text = folders.iter().fold(text.to_owned(), |text, folder| text.replace(folder.to_str().unwrap(), "[folder]"));
    VARYING.iter().fold(text, |text, (pattern, mask)| pattern.replace_all(&text, *mask).into())
}

/// The commands under test with what they said, or how one differs from its note.
fn transcript(case: &str) -> Result<String, String> {
    let (desk, mut transcript) = (Desk::new(), String::new());
    let mut lines = case.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(name) = line.strip_prefix("--- ") {
            let text =
                std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("--- ") && !line.starts_with("$ ")));
            desk.write(name, text.flat_map(|line| [line, "\n"]).collect::<String>());
            continue;
        }
        let line = line.strip_prefix("$ ").ok_or(format!("`{line}` is in no file"))?;
        let (command, note) = line.split_once("  # ").unwrap_or((line, "0: "));
        let (status, mention) = note.split_once(": ").ok_or(format!("`{line}` names no status"))?;
        let done = desk.run(command);
        let said = portable(&(done.printed + &done.errors), &desk);
        if done.status != status.parse().ok() || !said.contains(mention) {
            return Err(format!("`{line}` ended with {:?}:\n{said}", done.status));
        }
        if !mention.is_empty() {
            transcript += &format!("$ {command}\n{said}");
        }
    }
    Ok(transcript)
}

#[test]
fn commands_say_what_is_wrong() {
    let (mut snapshots, mut wrong) = (Vec::new(), Vec::new());
    for path in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/messages"), "cases") {
        let topic = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let text = format!("\n{}", std::fs::read_to_string(path).unwrap());
        let mut cases = text.split("\n=== ");
        let (shared_files, mut told) = (cases.next().unwrap(), String::new());
        for (name, case) in cases.map(|case| case.split_once('\n').unwrap()) {
            match transcript(format!("{shared_files}\n{case}").trim_start()) {
                Ok(transcript) => told += &format!("=== {name}\n{transcript}\n"),
                Err(fault) => wrong.push(format!("{topic}.cases, {name}: {fault}")),
            }
        }
        snapshots.push((topic, told));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    for (topic, told) in snapshots {
        insta::assert_snapshot!(topic, told);
    }
}
