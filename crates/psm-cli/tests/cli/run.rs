use std::fs;

use crate::{Desk, TOWER, assert_near, in_project, wait_until};

#[test]
fn a_run_shows_prints_then_quantities() {
    let desk = Desk::with(&format!("{TOWER}print(style);"));
    let printed = desk.succeeds("psm run main.psm -D height=600cm -D style=rock -o out/bill.json");
    let words: Vec<_> = printed.split_whitespace().collect();
    assert_eq!(
        words.join(" "),
        "rock solids count volume m³ slab 2 12.000 voids count volume m³ room 2 108.000 wrote out/bill.json"
    );
    assert_near(&desk.json("out/bill.json")["voids"]["volume"], 108.0, 1e-12);
    assert_eq!(desk.succeeds("psm run main.psm --quiet --select slab -o slabs.json"), "sand\n");
    assert_eq!(desk.json("slabs.json")["voids"]["count"], 0);
}

#[test]
fn the_status_tells_a_wrong_program_from_a_wrong_command_line() {
    let desk = Desk::with(TOWER);
    desk.fails("psm run main.psm -D heigth=3 --diagnostics short", 1, "height");
    desk.fails("psm run main.psm -D height=99", 1, "3 to 60");
    desk.fails("psm run main.psm -D style=mud --diagnostics short", 1, "rock");
    desk.fails("psm run mian.psm", 1, "main.psm");
    desk.fails("psm doc spilt", 1, "split");
    for wrong in ["-o a.xyz", "-D height", "--segments 2", "--size 0x9", "--cut w=1", "--view up", "--select '('"] {
        desk.fails(&format!("psm run main.psm {wrong}"), 2, "invalid value");
    }
}

#[test]
fn files_as_people_save_them_give_the_same_model() {
    let desk = Desk::with(TOWER);
    let expected = desk.succeeds("psm run main.psm");
    let windows = format!("\u{FEFF}{}", TOWER.replace('\n', "\r\n").replace("    ", "\t"));
    desk.write("main.psm", &windows);
    assert_eq!(desk.succeeds("psm run main.psm"), expected);
    desk.write("main.psm", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(desk.succeeds("psm run main.psm"), expected);
    desk.write("main.psm", b"// fa\xe7ade");
    desk.fails("psm run main.psm", 1, "UTF-8");
}

#[test]
fn imports_are_found_beside_the_file_and_in_libraries_also_in_a_cycle() {
    let desk = Desk::with("import parts.Even; print(Even.holds(7));");
    desk.write(
        "lib/parts/Even.psm",
        "import Odd; grammar Even { boolean holds(int n) { return n == 0 || Odd.holds(n - 1); } }",
    );
    desk.write(
        "lib/parts/Odd.psm",
        "import Even; grammar Odd { boolean holds(int n) { return n != 0 && Even.holds(n - 1); } }",
    );
    desk.fails("psm check main.psm", 1, "--lib");
    assert_eq!(desk.succeeds("psm run main.psm -q --lib lib"), "false\n");
}

#[test]
fn a_check_points_out_a_rule_that_a_dot_has_cut_off() {
    Desk::with("rules { a :: wall.; wall :: b.; }").fails("psm check main.psm", 0, "no chain leads to the rule `wall`");
}

#[test]
fn a_failure_leaves_earlier_outputs_whole() {
    let desk =
        Desk::with(r#"param boolean broken = false; rules { a :: repeat("x", {0.01%}) b.; } assert(!broken, "stop");"#);
    ["a.json", "a.obj"].into_iter().for_each(|name| desk.write(name, "earlier"));
    desk.fails("psm run main.psm -D broken=true -o a.json -o a.obj", 1, "stop");
    // A limit on the size of files stands in for a full disk.
    desk.fails("trap '' XFSZ; ulimit -f 64; psm run main.psm -o a.json -o a.obj", 1, "cannot write a.obj");
    desk.fails("psm run main.psm > /dev/full", 1, "standard output");
    assert_eq!([desk.read("a.json"), desk.read("a.obj")], ["earlier"; 2]);
    assert_eq!(desk.names(), ["a.json", "a.obj", "main.psm"]);
}

#[test]
fn a_signal_during_writing_leaves_the_earlier_output_whole() {
    for signal in ["INT", "KILL"] {
        let desk = Desk::with(r#"rules { a :: repeat("x", {0.1%}) repeat("y", {0.1%}) b.; }"#);
        desk.write("a.obj", "earlier");
        let mut child = desk.command("exec psm run main.psm -q -o a.obj").spawn().unwrap();
        wait_until(|| desk.names().len() > 2);
        desk.succeeds(&format!("kill -{signal} {}", child.id()));
        assert!(!child.wait().unwrap().success());
        assert_eq!(desk.read("a.obj"), "earlier");
        assert!(signal == "KILL" || desk.names() == ["a.obj", "main.psm"]);
    }
}

#[test]
fn a_closed_pipe_is_no_error_and_outputs_are_still_written() {
    let desk = Desk::with("for (int i = 0; i < 100000; i++) print(i);");
    let done = desk.run("set -o pipefail; psm run main.psm -o a.json | head -1");
    assert_eq!((done.status, &*done.printed, &*done.errors), (Some(0), "0\n", ""));
    assert_eq!(desk.json("a.json")["format"], 1);
}

#[test]
fn an_input_is_never_written_over() {
    let desk = Desk::with(r#"rules { a :: loadModel("wedge.obj") b.; }"#);
    fs::copy(in_project("tests/files/wedge.obj"), desk.path("wedge.obj")).unwrap();
    desk.fails("psm run main.psm -o ./wedge.obj", 1, "is an input");
}

#[test]
fn the_starter_file_runs_and_is_never_replaced() {
    let desk = Desk::new();
    desk.succeeds("psm new 'town house' && psm fmt --check 'town house.psm'");
    assert!(desk.succeeds("psm run 'town house.psm'").contains("brick"));
    desk.fails("psm new 'town house.psm'", 1, "already exists");
}

#[test]
fn formatting_keeps_the_model_and_leaves_a_broken_file_alone() {
    let desk = Desk::with(&TOWER.replace("    ", "").replace(", ", ","));
    let model = desk.succeeds("psm run main.psm");
    desk.fails("psm fmt --check main.psm", 1, "not formatted");
    desk.succeeds("psm fmt main.psm");
    assert_eq!((desk.read("main.psm"), desk.succeeds("psm run main.psm")), (TOWER.into(), model));
    desk.write("main.psm", "rules {   a :: ; ");
    desk.fails("psm fmt main.psm", 1, "main.psm:1");
    assert_eq!(desk.read("main.psm"), "rules {   a :: ; ");
}

#[test]
fn completions_name_the_commands() {
    assert_eq!(
        Desk::new().succeeds(
            "source <(psm completions bash); COMP_WORDS=(psm sw); COMP_CWORD=1; _psm psm sw psm; echo $COMPREPLY"
        ),
        "sweep\n"
    );
}
