use psm_eval::{RunOptions, reference};

use crate::{Run, files_in};

#[test]
fn the_programs_meet_their_expectations() {
    let programs = files_in("tests/programs").into_iter().filter(|(name, _)| name != "Expect.psm");
    let messages: String = programs
        .map(|(name, source)| Run::of(&source, &RunOptions::default()).messages().replace("main.psm", &name))
        .collect();
    assert_eq!(messages, "");
}

#[test]
fn an_expectation_can_fail() {
    for check in ["near(1.001, 1)", "text(\"a\", \"b\")", "parts({myShape}, 1, 2)"] {
        assert!(
            Run::of(&format!("import Expect; Expect.{check};"), &RunOptions::default()).messages().contains("expected")
        );
    }
}

#[test]
fn every_example_in_the_reference_gives_what_it_says() {
    let mut wrong = Vec::new();
    for (source, expected) in reference::builtins().iter().map(|builtin| builtin.example()) {
        let run = Run::of(&source, &RunOptions::default());
        let is_message = expected.starts_with("error: ") || expected.starts_with("warning: ");
        if !if is_message {
            run.messages().contains(expected)
        } else {
            run.prints == [expected] && run.diagnostics.is_empty()
        } {
            wrong.push(format!("{source}\n  expected {expected}, got {:?} {}", run.prints, run.messages()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
