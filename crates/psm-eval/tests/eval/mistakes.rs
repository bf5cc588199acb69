//! Each case says beside the line at fault what its message must mention. The snapshots hold the whole messages.

use psm_eval::RunOptions;

use crate::{Run, files_in};

#[test]
fn mistakes_are_named_at_their_line() {
    for (file, cases) in files_in("tests/mistakes") {
        let mut drawn = String::new();
        for (name, source) in cases.split("=== ").skip(1).map(|case| case.split_once('\n').unwrap()) {
            let (line, (_, note)) =
                (1..).zip(source.lines()).find_map(|(line, text)| Some((line, text.split_once("  // ")?))).unwrap();
            let (severity, mention) = note.split_once(": ").unwrap();
            let run = Run::of(&source.replace(&format!("  // {note}"), ""), &RunOptions::default());
            let first = run.messages().lines().next().unwrap_or_default().to_owned();
            let said = first
                .strip_prefix(&format!("main.psm:{line}:"))
                .and_then(|rest| rest.split_once(&format!(" {severity}: ")));
            assert!(said.is_some_and(|(_, message)| message.contains(mention)), "{name}: {first}");
            drawn += &format!("=== {name}\n{}\n", run.diagnostics[0].render(&run.sources, false));
        }
        insta::assert_snapshot!(file.trim_end_matches(".cases"), drawn);
    }
}
