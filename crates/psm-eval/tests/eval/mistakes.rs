//! The programs in `tests/mistakes`. The snapshots hold their whole messages.
//!
//! A case starts with `=== its name` and is `main.psm`, up to any `--- name` that starts another file. The line at
//! fault ends in `  // error: word` or `  // warning: word`, with a word that the first message must mention.

use psm_eval::RunOptions;

use crate::{Run, files_in};

/// The heading and the text of each part that starts with a line `marker heading`.
fn parts<'t>(text: &'t str, marker: &str) -> Vec<(&'t str, &'t str)> {
    let starts: Vec<_> =
        text.match_indices(marker).map(|(at, _)| at).filter(|&at| at == 0 || text[..at].ends_with('\n')).collect();
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    starts.iter().zip(ends).map(|(start, end)| text[start + marker.len()..end].split_once('\n').unwrap()).collect()
}

/// All its messages as they are drawn, or how the first differs from the case's note.
fn told(case: &str) -> Result<String, String> {
    let case = format!("--- main.psm\n{case}");
    let mut lines = parts(&case, "--- ").into_iter().flat_map(|(file, text)| {
        (1..).zip(text.lines()).map(move |(line, text)| (format!("{file}:{line}:"), text.split_once("  // ")))
    });
    let (place, note) = lines.find_map(|(place, split)| Some((place, split?.1))).ok_or("it has no note")?;
    let (severity, mention) = note.split_once(": ").ok_or("its note names no severity")?;

    // A message quotes its line, which must not give the answer away.
    let case = case.replace(&format!("  // {note}"), "");
    let run = Run::of_files(&parts(&case, "--- "), &RunOptions::default());
    let first = run.messages().lines().next().unwrap_or("no message").to_owned();
    let said = first.strip_prefix(&place).and_then(|rest| rest.split_once(&format!(" {severity}: ")));
    if !said.is_some_and(|(_, message)| message.contains(mention)) {
        return Err(format!("expected {place} {note}, found {first}"));
    }
    Ok(run.diagnostics.iter().map(|diagnostic| diagnostic.render(&run.sources, false)).collect())
}

#[test]
fn mistakes_are_named_at_their_line() {
    let (mut snapshots, mut wrong) = (Vec::new(), Vec::new());
    for (file, cases) in files_in("tests/mistakes") {
        let mut drawn = String::new();
        for (name, case) in parts(&cases, "=== ") {
            match told(case) {
                Ok(messages) => drawn += &format!("=== {name}\n{messages}\n"),
                Err(fault) => wrong.push(format!("{file}, {name}: {fault}")),
            }
        }
        snapshots.push((file, drawn));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    for (file, drawn) in snapshots {
        insta::assert_snapshot!(file.trim_end_matches(".cases"), drawn);
    }
}
