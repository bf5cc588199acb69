//! What holds for every built-in, however it is declared.

use psm_eval::{RunOptions, reference};
use psm_model::Summary;

use crate::Run;

/// Six pieces, each so slow that an idle thread would take it. `counted` makes every piece change a variable, so that no
/// fork is of use and they are all derived in turn.
fn on_slow_pieces(members: &str, chain: &str, counted: bool) -> Run {
    let turn = if counted { "turns++" } else { "turns" };
    let source = format!(
        "int turns = 0;
        int slowly() {{ for (int i = 0; i < 7000; i++) {{}} return 0 * {turn}; }}
        {members}
        rules {{ row :: I(\"box\", {{6, 1, 1}}) repeat(\"x\", {{1}}) T(slowly(), 0, 0) {chain}; }}"
    );
    Run::of(&source, &RunOptions::default())
}

/// The examples are those of the reference, so a new built-in is tried too. Printing would give up every fork, so the
/// result of each is made the name of a report instead.
#[test]
fn every_built_in_gives_on_forks_what_it_gives_in_turn() {
    let (mut wrong, mut finished) = (Vec::new(), 0);
    for builtin in reference::builtins() {
        let (example, _) = builtin.example();
        let example = match example.rsplit_once("print(").filter(|_| builtin.name() != "print") {
            Some((setup, last)) => format!("{setup}report(\"\" + ({}, 1);", last.trim_end_matches(';')),
            None => example.replace("2.5", "myShape.index"),
        };
        let [in_turn, forked] = [true, false].map(|counted| {
            let run = on_slow_pieces(&format!("method example() {{\n{example}\n}}"), "example()", counted);
            let counts: Vec<_> = run.diagnostics.iter().map(|diagnostic| diagnostic.count).collect();
            let model = format!("{:?} {:?}", Summary::of_all(&run.model), run.model.drawings);
            (run.diagnostics.iter().any(|one| one.is_error()), run.messages(), counts, run.prints, model)
        });
        finished += usize::from(!in_turn.0);
        if in_turn != forked {
            wrong.push(format!("{}\n  in turn: {in_turn:?}\n  forked: {forked:?}", builtin.signature()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(finished + 10 > reference::builtins().len(), "only {finished} examples ran to their end");
}

#[test]
fn a_warning_of_a_mark_does_not_count_the_forks() {
    let run = on_slow_pieces("", "useAttributes(\"long.properties\", \"plot\") terminal", false);
    assert!(run.messages().contains("more digits"), "{}", run.messages());
    assert_eq!(run.diagnostics[0].count, 1);
}

#[test]
fn a_member_with_no_value_is_not_taken_for_zero() {
    for call in ["sqrt(unset)", "max(-1, unset)", "rect({unset, 0}, 1, 1)", "\"a\".contains(unset)", "draw(fields[0])"]
    {
        let call = call.replace("unset", "(true ? choose(fields) : @x)").replace("fields[0]", "choose(fields)");
        let run = Run::of(&format!("Field[] fields = new Field[1];\n{call};"), &RunOptions::default());
        assert!(run.messages().contains("this has been given no value yet"), "{call}: {}", run.messages());
    }
}

#[test]
fn a_shape_made_from_the_piece_keeps_its_path_after_its_derivation_is_dropped() {
    for (member, path) in [("union()", "main/m/r"), ("plan()", "main/m/r"), ("parent", "main/m")] {
        let source = format!(
            "Shape kept;
            double keep(Shape made) {{ kept = made; return 0; }}
            method m() {{ rules {{ r :: T(keep(piece.{member}), 0, 0) terminal; }} }}
            Shape dropped = shape {{ m() }};
            print(kept.path);"
        );
        assert_eq!(Run::of(&source, &RunOptions::default()).prints, [path]);
    }
}
