//! The standard library and the showpieces, at several sizes and seeds.

use psm_eval::RunOptions;

use crate::Run;

const IMPORTS: &str =
    "import std.Building; import std.Facades; import std.Furniture; import std.Masonry; import std.Openings;
    import std.Roofs; import std.Stairs; import Expect; import office; import gate; import nave; import district; import house;";

/// Derives a chain, checks that no solids clash, and then runs `checks`.
fn derive(chain: &str, checks: &str, seed: u64) -> Run {
    let source =
        format!("{IMPORTS}\nrules {{ part :: {chain}; }}\nExpect.text(\"\" + clashes(solids()), \"{{}}\");\n{checks}");
    Run::of(&source, &RunOptions { seed: Some(seed), ..RunOptions::default() })
}

#[track_caller]
fn passes(chain: &str, checks: &str, seed: u64) {
    let run = derive(chain, checks, seed);
    assert!(
        run.diagnostics.iter().all(|diagnostic| !diagnostic.is_error()),
        "{chain}, seed {seed}: {}",
        run.messages()
    );
    assert!(run.model.terminals().next().is_some(), "{chain} made nothing");
}

#[test]
fn units_and_mortar_add_up_to_their_wall() {
    let walls = [
        (r#"I("box", {2.3, 1.1, 0.215})"#, "2.3 * 1.1 * 0.215"),
        (r#"R(0, 33deg, 0) T(40, 7, -3) I("box", {0.44, 0.9, 2})"#, "0.44 * 0.9 * 2"),
        (r#"I("box", {0.03, 0.02, 0.01})"#, "6e-6"),
        (r#"I("ramp", {2, 1, 0.6})"#, "0.6"),
        (r#"I("ring", {0.7, 1, 0.8})"#, "PI * 0.51 * 0.8"),
        (r#"I("conicRingSector", {0.9, 1.1, 0.6, 0.8, 0.7, 1, 3})"#, "0.7 * 0.2 * 0.85 * 2"),
        (r#"I("sphereShellSector", {0.6, 0.8, 0, 90deg})"#, "2 / 3 * PI * (0.512 - 0.216)"),
    ];
    for (seed, (wall, volume)) in (0..).zip(walls) {
        for bond in ["running", "english", "flemish", "ashlar", "rubble"] {
            passes(
                &format!("{wall} Masonry.{bond}()"),
                &format!("Expect.near(solids(\"brick|stone|mortar\").volume(), {volume});"),
                seed,
            );
        }
    }
}

#[test]
fn a_wall_of_whole_bricks_has_as_many_as_a_bricklayer_counts() {
    // Ten stretchers in one course; nine and two halves in the next. Four courses, two leaves.
    let wall = r#"I("box", {2.24, 0.29, 0.215}) Masonry.running(inStep: false)"#;
    passes(wall, r#"Expect.near(solids("brick").length, (10 + 11) * 2 * 2);"#, 0);
}

#[test]
fn parts_fit_boxes_of_any_size() {
    let inside = [
        "Openings.door",
        "Openings.window",
        "Openings.roundArch",
        "Openings.pointedArch",
        "Openings.tracery",
        "Roofs.battlements",
    ];
    let furniture = ["table", "chair", "shelves", "bed", "sofa"].map(|piece| format!("Furniture.{piece}"));
    for (seed, size) in (0..).zip(["1.2, 2.2, 0.3", "4, 3, 0.5", "0.05, 0.08, 0.02", "0.4, 6, 1"]) {
        let place = format!(r#"R(0, {seed}, 0) T({seed}, 0, 0) I("box", {{{size}}})"#);
        for part in inside.into_iter().chain(furniture.iter().map(String::as_str)) {
            passes(
                &format!("{place} {part}()"),
                &format!("for (Shape s : solids()) assert(shape {{ {place} }}.contains(s), s);"),
                seed,
            );
        }
    }
}

#[test]
fn an_arch_with_its_wall_and_opening_fills_its_piece() {
    for arch in ["roundArch", "pointedArch"] {
        passes(
            &format!(r#"I("box", {{3, 4, 0.4}}) Openings.{arch}(wall: Masonry.ashlar)"#),
            "Expect.near(terminals().volume(), 4.8);",
            0,
        );
    }
}

#[test]
fn rooms_are_furnished_within_their_walls() {
    for size in ["3.5, 2.8, 4.5", "7, 3, 9", "2.6, 2.4, 2.9"] {
        for room in ["office", "meeting", "bedroom", "living"] {
            let checks =
                format!(r#"for (Shape s : solids()) assert(shape {{ I("box", {{{size}}}) }}.contains(s), s);"#);
            passes(&format!(r#"I("box", {{{size}}}) Furniture.{room}()"#), &checks, 0);
        }
    }
}

#[test]
fn stairs_reach_the_top_in_steps_no_higher_than_asked() {
    for (width, height, depth) in [(2.4, 3.0, 4.5), (1.0, 0.5, 1.0), (3.0, 7.0, 3.0), (0.2, 0.1, 0.2)] {
        for kind in ["straight", "dogLeg", "spiral"] {
            let checks = format!(
                r#"double level = {height} / -2;
                for (Shape s : solids("tread").sortBy(piece.max[1])) {{ assert(s.max[1] - level < 0.18001); level = s.max[1]; }}
                Expect.near(level, {height} / 2);"#
            );
            passes(&format!(r#"I("box", {{{width}, {height}, {depth}}}) Stairs.{kind}()"#), &checks, 0);
        }
    }
}

#[test]
fn tiles_cover_every_kind_of_roof() {
    let ell = r#"I("polygon", {{0, 0}, {4, 0}, {4, 2}, {2.5, 2}, {2, 4}, {0, 4}})"#;
    for (seed, roof) in
        (0..).zip(["roofHip(40deg)", "roofGable(58deg, overhang: 0.2)", "roofShed(20deg)", "roofHip(12deg)"])
    {
        passes(&format!("R(0, {seed}, 0) {ell} {roof} Roofs.tiles()"), r#"assert(solids("tile").length > 150);"#, seed);
    }
    passes(r#"I("cone", {1.5, 3}) Roofs.tiles()"#, "Expect.near(solids().volume(), PI * 2.25);", 0);
    assert!(derive(&format!("{ell} roofHip(8deg) Roofs.tiles()"), "", 0).messages().contains("no slope steep enough"));
    passes("house()", "", 0);
}

#[test]
fn buildings_adapt_to_their_mass() {
    for size in ["20, 9, 12", "7, 6.5, 15", "5.7, 3, 5.7"] {
        let checks = r#"for (Shape room : voids("room")) assert(route(voids("entrance/doorway")[0], room, voids()).length > 0, room);"#;
        passes(&format!(r#"R(0, 10deg, 0) I("box", {{{size}}}) Building()"#), checks, 0);
    }
    passes(r#"I("polygon", {{0, 0}, {12, 1}, {14, 9}, {13, 9.5}, {2, 7}}) extrude(7) Building.shell()"#, "", 0);
}

#[test]
fn a_balcony_is_as_wide_as_its_wall_and_no_gap_in_its_railing_is_too_wide() {
    for (width, depth) in [(2.2, 1.2), (0.9, 0.4), (7.3, 2.0)] {
        let checks = format!(
            r#"Expect.near(solids("deck").volume(), {width} * {depth} * 0.18);
            Expect.near(solids("deck")[0].max[1], 0);
            Expect.near(solids("handrail")[0].max[1], 1.1);
            int bars = solids("baluster").length;
            double open = {width} + 2 * {depth} - 6 * 0.04 - bars * 0.016;
            assert(open / (bars + 3) <= 0.1 && open / bars > 0.07);"#
        );
        let wall = format!(r#"R(0, 25deg, 0) T(0, 1, 0) I("box", {{{width}, 2, 0.3}})"#);
        passes(&format!("{wall} Facades.balcony(depth: {depth})"), &checks, 0);
    }
}

#[test]
fn a_cornice_turns_every_corner() {
    // A course that stands out by d round a plan of right angles has the area perimeter × d + 4 d².
    let plans =
        [(r#"I("rect", {8, 5})"#, 26), (r#"I("polygon", {{0, 0}, {9, 0}, {9, 3}, {4, 3}, {4, 7}, {0, 7}})"#, 32)];
    for (plan, perimeter) in plans {
        let checks = format!(
            r#"Expect.near(solids("moulding").where(piece.min[1] > 0.39).volume(), 0.1 * ({perimeter} * 0.4 + 4 * 0.16));"#
        );
        passes(&format!("{plan} extrude(0.5) Facades.cornice()"), &checks, 0);
    }
    let checks = r#"for (Shape part : solids()) assert(part.max[0] < 4.001 && part.min[0] > -4.001);"#;
    passes(r#"I("box", {8, 0.5, 5}) Facades.cornice(party: true)"#, checks, 0);
}

#[test]
fn a_dormer_stands_on_its_slope_and_stays_out_of_the_roof() {
    for pitch in [30, 45, 60] {
        let slope = r#"split("y", {0.5, ~1}) { nil, split("x", {~1, 1.5, ~1}) { nil, Facades.dormer(), nil } }"#;
        let roof = format!(r#"R(0, 40deg, 0) I("rect", {{9, 10}}) roofGable({pitch}deg, ridge: "x")"#);
        let checks = format!(
            r#"Expect.near(elements("window").length, 2);
            Expect.near(solids("gable").volume(), 2 * 0.12 * 0.75 * 0.75 * tan(35deg));
            Expect.near(solids("cheek").volume(), 4 * 0.12 * pow(1.4 - 0.12 * tan({pitch}deg), 2) / tan({pitch}deg) / 2);"#
        );
        passes(&format!(r#"{roof} {{ attic., comp("f") {{ aslant: {slope} }} }}"#), &checks, 0);
    }
    assert!(derive(r#"I("box", {2, 2, 2}) Facades.dormer()"#, "", 0).messages().contains("a piece of a roof's slope"));
}

#[test]
fn the_office_is_sound_at_any_size() {
    for (seed, size) in (0..).zip([
        "width: 8, depth: 6, height: 6.5",
        "width: 11, depth: 10, height: 3.6",
        "width: 7, depth: 12, height: 7",
    ]) {
        passes(
            &format!("office({size})"),
            r#"assert(solids("brick").length > 3000 && solids("leg").length > 0);"#,
            seed,
        );
    }
}

#[test]
fn the_gate_has_doorways_exactly_when_the_walkway_meets_the_towers() {
    for (seed, (walkway, height, radius)) in
        (0..).zip([(7.44, 12.4, 3.0), (5.0, 9.0, 2.4), (12.4, 12.4, 3.0), (12.0, 16.0, 4.0), (9.0, 9.0, 3.5)])
    {
        let doorways = if walkway < height { 2 } else { 0 };
        let checks = format!(
            r#"Expect.near(voids("doorway").length, {doorways});
            Expect.near(instances("drum").intersecting(voids("walk")).length, {doorways});
            assert(!solids("drum|crown").intersects(voids("walk")));"#
        );
        passes(&format!("gate(walkway: {walkway}, height: {height}, radius: {radius})"), &checks, seed);
    }
}

#[test]
fn the_nave_and_the_district_have_no_clashes() {
    passes("nave(bays: 1, closed: true)", "", 0);
    passes("nave(bays: 2, span: 9, length: 6, spring: 8)", "", 1);
    passes("district(storeys: 1)", "", 2);
    passes("district(storeys: 1, density: 0.2, street: 14)", "", 3);
}
