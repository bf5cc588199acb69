//! Sites that wait for each other, see each other, and are summed up.

use crate::Desk;

/// Squares of 10 m in a row from the west, each with its height.
fn row(heights: &[u32]) -> String {
    let feature = |(at, height): (usize, &u32)| {
        let [west, east] = [10 * at, 10 * at + 10];
        format!(
            r#"{{"type": "Feature", "properties": {{"id": "h{height}", "height": {height}}}, "geometry": {{"type": "Polygon",
            "coordinates": [[[{west}, 0], [{east}, 0], [{east}, 10], [{west}, 10], [{west}, 0]]]}}}}"#
        )
    };
    format!(r#"{{"features": [{}]}}"#, Vec::from_iter(heights.iter().enumerate().map(feature)).join(","))
}

fn on_row(heights: &[u32], program: &str) -> Desk {
    let desk = Desk::with(program);
    desk.write("row.geojson", row(heights));
    desk
}

const RUN: &str = "psm run main.psm --site row.geojson --site-units m -q --diagnostics short";
const MASS: &str = "rules { lot :: extrude(@height) mass.; }";

fn lines(desk: &Desk) -> String {
    desk.succeeds(RUN).lines().collect::<Vec<_>>().join(", ")
}

#[test]
fn blocks_run_in_their_order_and_sites_keep_their_variables() {
    let script = r#"after { print("after", size); }
        param int size = 2;
        int kept = @height;
        print("main", kept);
        stage one { kept++; print("one", kept, myShape.area()); }
        int twice = 2 * kept;
        before { size++; print("before", size); }
        stage two { print("two", twice); }"#;
    assert_eq!(
        lines(&on_row(&[3, 6], script)),
        "before 3, main 3, main 6, one 4 100, one 7 100, two 8, two 14, after 2"
    );
    let grammar = r#"grammar Row {
        int kept = 1;
        stage one { print(kept, solids("mass").volume()); }
        method main() { kept = @height; build(); return; }
        method build() { rules { lot :: extrude(kept) mass.; } }
    }"#;
    assert_eq!(lines(&on_row(&[3, 6], grammar)), "3 300, 6 600");
}

#[test]
fn a_scene_holds_this_site_now_and_the_others_as_the_stage_began() {
    let program = format!(
        r#"before {{ rules {{ old :: T(0, 0, 50) I("box", {{2, 2, 2}}) context() set("height", 2) shed.; }} }}
        String heights() {{ String all = ""; for (Shape one : scene().solids()) all += one.sy + " "; return all + "m"; }}
        {MASS}
        print(heights());
        stage grow {{
            print(heights());
            rules (solids("mass")) {{ taller :: S(1, 2, 1) mass.; }}
            print(heights());
        }}
        stage look {{ print(heights(), scene("shed").near(myShape, 100)[0].@height); }}
        after {{ print(heights(), solids("before").length); }}"#
    );
    assert_eq!(
        lines(&on_row(&[3, 5], &program)),
        "2 3 m, 2 5 m, 2 3 5 m, 2 6 5 m, 2 3 5 m, 2 3 10 m, 2 6 10 m 2, 2 6 10 m 2, 2 6 10 m 1"
    );
}

#[test]
fn a_site_that_fails_is_in_no_later_stage_and_no_total() {
    let program = format!(
        r#"{MASS} report("n", 1);
        stage one {{ assert(@height != 5, "too tall"); }}
        stage two {{ print(scene().solids().length); }}
        after {{ print(total("n"), solids().volume()); }}"#
    );
    let done = on_row(&[3, 5, 7], &program).run(RUN);
    assert_eq!((done.status, &*done.printed), (Some(1), "2\n2\n2 1000\n"));
    assert!(done.errors.starts_with("main.psm:2:") && done.errors.contains("feature h5: "), "{}", done.errors);
    assert_eq!(on_row(&[5], &program).run(RUN).printed, "");
}

#[test]
fn after_reads_only_what_all_sites_agree_on() {
    let program = r#"location(50deg, 0); Sun day = sunPath("06-21", from: "10:00", to: "12:00");
        double own = @height; double[] same = {1, 2};
        after { print(day.hours, same, sunPath("03-21", to: "01:00").hours); print(own); }"#;
    assert_eq!(lines(&on_row(&[4, 4], program)), "2 {1, 2} 0, 4");
    let done = on_row(&[4, 5], program).run(RUN);
    assert!(done.errors.contains("cannot read `own`"), "{}", done.errors);
}

#[test]
fn before_works_out_only_the_variables_that_it_needs_and_shares_its_place_and_seed() {
    let program = r#"defaultSeed(7); param double a = 1; double b = 2 * a; double own = @height;
        double more() { return b + 1; }
        before { location(0, 0); print(more(), rand()); }
        print(sunPath("03-21").hours);"#;
    let desk = on_row(&[3], program);
    let [own, given, other] = ["", "--seed 7", "--seed 8"].map(|seed| desk.succeeds(&format!("{RUN} -D a=5 {seed}")));
    assert!(own.starts_with("11 0.") && own.ends_with("\n12\n") && own == given && own != other, "{own}{given}");
}

#[test]
fn the_limit_on_shapes_holds_in_every_stage_for_all_sites_that_are_kept() {
    let desk =
        on_row(&[3; 6], &format!(r#"{MASS} stage cut {{ rules (solids()) {{ a :: repeat("x", {{0.1}}) b.; }} }}"#));
    desk.succeeds(&format!("{RUN} -o a.glb --max-shapes 700 && {RUN} -o a.csv --max-shapes 300"));
    let [one, three] =
        [1, 3].map(|threads| desk.run(&format!("{RUN} -o a.glb --max-shapes 300 --threads {threads}")).errors);
    assert!(one.contains("limit of 300 shapes") && one == three, "{one}{three}");
}

#[test]
fn sunlight_is_the_same_on_any_number_of_threads_and_in_any_order_of_sites() {
    let program = r#"location(48deg, 0);
        rules { lot :: S(0.8, 1, 1) T(0, 0, @height % 3 * 6) extrude(@height) mass.; }
        stage facades {
            Scene town = scene();
            Sun day = sunPath("03-21", step: 2);
            rules (solids("mass")) {
                body :: comp("f") { side: repeat("y", {~0.5}) repeat("x", {~0.5}) tile };
                tile :: set("sun", town.sunHours(scope, day)) set("at", scope.centre) terminal;
            }
        }
        after { print(terminals("tile").sum(piece.@sun), terminals("tile").length); }"#;
    for heights in [&[31][..], &[4, 20, 9, 13, 5]] {
        let desk = on_row(heights, program);
        let results =
            [1, 2, 5].map(|threads| desk.succeeds(&format!("{RUN} --threads {threads} -o a.csv && cksum a.csv")));
        assert!(results.iter().all(|result| *result == results[0]), "{results:?}");

        let mut sites: serde_json::Value = serde_json::from_str(&row(heights)).unwrap();
        sites["features"].as_array_mut().unwrap().reverse();
        desk.write("row.geojson", sites.to_string());
        assert_eq!(desk.succeeds(RUN).lines().next(), results[0].lines().next());
    }
}

#[test]
fn sites_that_are_only_set_side_by_side_are_no_neighbours_and_each_has_its_own_sun() {
    let square = |[east, north]: [f64; 2]| {
        let ring = [[0.0, 0.0], [1e-3, 0.0], [1e-3, 1e-3], [0.0, 0.0]].map(|[x, y]| [east + x, north + y]);
        format!(r#"{{"type": "Polygon", "coordinates": [{ring:?}]}}"#)
    };
    let desk = Desk::with(
        r#"rules { lot :: extrude(9) mass.; }
        stage look { print(scene().solids().length, round(asin(sunDirection("06-21 12:00")[1]) / 1deg)); }"#,
    );
    desk.write("far.geojson", format!("[{}, {}]", square([25.0, 60.0]), square([151.0, -34.0])));
    assert_eq!(desk.run("psm run main.psm --site far.geojson -q").printed, "1 53\n1 33\n");
}

#[test]
fn context_is_drawn_but_is_in_no_quantity_and_no_ifc() {
    let desk = Desk::with(
        r#"rules {
            all :: { context() T(5, 0, 0) appearance("color", "red", "material", "oldBrick")
                         element("building") element("wall") old.,
                     T(9, 0, 0) element("wall") context() older., T(-5, 0, 0) context() loose., element("wall") fresh. };
        }
        schedule("Walls", solids()).by(label: piece.label);"#,
    );
    desk.succeeds("psm run main.psm -o a.json -o a.ifc -o a.obj -o a.csv -o a.geojson -o a.xlsx");
    let json: serde_json::Value = serde_json::from_str(&desk.succeeds("cat a.json")).unwrap();
    assert_eq!((&json["solids"]["count"], &json["elements"][0]["count"]), (&1.into(), &1.into()));
    assert_eq!((&json["bounds"]["max"][0], &json["materials"]), (&0.5.into(), &serde_json::json!([])));
    assert_eq!(json["schedules"]["Walls"], serde_json::json!([{"label": "fresh", "count": 1}]));
    assert_eq!(desk.succeeds("grep -c -E '=IFC(WALL|BUILDINGELEMENTPROXY|BUILDING)[(]' a.ifc"), "2\n");
    assert_eq!(desk.succeeds("grep -c '^o ' a.obj && grep -c ,context, a.csv"), "4\n3\n");
    let material = desk.succeeds("grep -A 3 'newmtl context_oldBrick' a.mtl | grep Kd");
    assert!(material.split_whitespace().skip(1).all(|part| part.parse::<f64>().unwrap() > 0.3), "{material}");
}

#[test]
fn the_repl_keeps_stages_and_answers_after_them() {
    let typed = r#"stage top { rules (solids("mass")) { cap :: split("y", {~1, 1}) { body., lid. }; } }
        lot :: extrude(@height) mass.
        before { rules { old :: context() shed.; } }
        scene().solids().length
        stage top { rules (solids("mass")) { cap :: split("y", {~1, 1, 1}) { body., lid., lid. }; } }
        solids("lid").length
        after { report("lids", solids("lid").length); }
        total("lids")
        :sites @height
        :save kept.psm"#;
    let desk = on_row(&[3, 6], "");
    let done = desk.feed("psm repl --site row.geojson --site-units m -q", typed);
    assert!(done.printed.starts_with("4\n4\n2\n2\n4\n3\n6\n"), "{}{}", done.printed, done.errors);
    assert_eq!(desk.succeeds("grep -o -E '^(before|rules|stage)' kept.psm"), "before\nrules\nstage\n");
}

#[test]
fn a_sweep_keeps_the_sites_of_a_staged_program_together() {
    let program = format!(
        r#"param double k = 1; {MASS}
        stage look {{ report("seen", scene().solids().length); }}
        after {{ report("all", k * solids().volume()); }}"#
    );
    let desk = on_row(&[3, 6], &program);
    let sweep = "psm sweep main.psm --site row.geojson --site-units m -D k=1,2 -q";
    let reports = |options: &str| {
        let table = desk.succeeds(&format!("{sweep} {options}"));
        let rows: Vec<Vec<_>> = table.lines().map(|row| row.split(',').collect()).collect();
        let columns = ["report.seen", "report.all"].map(|name| rows[0].iter().position(|&own| own == name).unwrap());
        Vec::from_iter(rows[1..].iter().map(|row| columns.map(|at| row[at]).join(" ")))
    };
    assert_eq!(reports(""), ["4 900", "4 1800"]);
    assert_eq!(reports("--feature h6"), ["1 600", "1 1200"]);

    desk.succeeds(&format!("{sweep} --table t.csv && {sweep} --table t.csv --resume"));
    desk.write("row.geojson", row(&[3, 9]));
    assert_eq!(desk.run(&format!("{sweep} --table t.csv --resume")).status, Some(1));
}

#[test]
fn the_repl_answers_about_the_ground_and_about_elements() {
    let typed = r#"Terrain ground = terrain("flat.asc");
        lot :: I("rect", {4, 5}) element("slab") pad.
        Shape[] slabs = elements("slab");
        ground.cut(slabs[0])"#;
    let desk = Desk::new();
    desk.write("flat.asc", "ncols 1 nrows 1 xllcorner -5 yllcorner -5 cellsize 10 3");
    let done = desk.feed("psm repl -q", typed);
    assert_eq!(done.printed, "60\n", "{}", done.errors);
}

#[test]
fn in_a_grammar_the_repl_edits_the_model_after_the_last_stage() {
    let desk = Desk::with(
        r#"grammar Row {
            method main() { rules { lot :: mass.; } }
            stage top { rules (solids("mass")) { body :: repeat("y", {25%}) lid.; } }
        }"#,
    );
    let typed = r#"Shape[] lids = solids("lid");
        Shape first = lids[0];
        first.remove();
        solids("lid").length
        stage more { rules { a :: later; } }
        :delete more
        :rules"#;
    let done = desk.feed("psm repl main.psm -q", typed);
    assert!(done.printed.starts_with("3\n") && !done.printed.contains("//"), "{}{}", done.printed, done.errors);
}
