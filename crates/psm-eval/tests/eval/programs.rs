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

#[test]
fn a_deferred_boolean_fails_at_its_own_line_before_its_result_is_shown() {
    // The pin gives the model enough points for the cut to wait. What is left is the lobe that is inside out.
    let source = r#"rules { tie :: size(4, 1, 6) inline("append") { { loadModel("bowtie.obj") a., pin } } terminal;
                            pin :: T(-3, 0, 0) I("cylinder", {0.01, 0.01}) terminal; }
        solids("tie").cut(shape { T(2, 0, 0) I("box", {5.8, 2, 7}) });
        print("waiting");"#;
    for reader in ["", "print(solids().volume());", "assert(solids().volume() < 1);"] {
        let run = Run::of(&format!("{source}\n{reader}"), &RunOptions::default());
        assert!(
            run.messages().starts_with("main.psm:3:") && run.messages().contains("inside out"),
            "{}",
            run.messages()
        );
        assert_eq!(run.prints, ["waiting"]);
    }
}
