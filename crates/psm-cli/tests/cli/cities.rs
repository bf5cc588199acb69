//! A run that writes a folder of tiles, and is stopped on the way.

use std::io::{BufRead, BufReader};

use crate::Desk;

const RUN: &str = "psm run main.psm --site plots.geojson --crs EPSG:25832 -q -o town.tiles -o town.gpkg";
const LISTING: &str = "cksum town.tiles/* town.gpkg";

#[test]
fn a_run_that_is_killed_or_interrupted_leaves_the_earlier_tiles_whole() {
    let plot = |at: usize| {
        let [west, east] = [500_000 + 20 * at, 500_010 + 20 * at];
        let ring = [[west, 5_800_000], [east, 5_800_000], [east, 5_800_010], [west, 5_800_000]];
        format!(r#"{{"properties": {{"n": {at}}}, "geometry": {{"type": "Polygon", "coordinates": [{ring:?}]}}}}"#)
    };
    let desk = Desk::with("rules { lot :: extrude(9) mass.; }");
    desk.write("plots.geojson", format!(r#"{{"features": [{}]}}"#, Vec::from_iter((0..40).map(plot)).join(",")));
    let (earlier, names) = (desk.succeeds(&format!("{RUN} && {LISTING}")), desk.names());

    // The first prints fill the buffer, so that they are seen. The last site never ends.
    let endless = "rules { lot :: extrude(5) mass.; } for (int i = 0; i < 999; i++) print(i); while (@n == 39) { }";
    desk.write("main.psm", endless);
    for (signal, leaves_draft) in [("INT", false), ("KILL", true)] {
        let mut run = desk.command(&format!("exec {RUN} --max-steps 999999999999")).spawn().unwrap();
        let mut lines = BufReader::new(run.stdout.take().unwrap()).lines();
        assert!(lines.nth(20_000).is_some() && desk.names() != names);
        desk.succeeds(&format!("kill -{signal} {}", run.id()));
        assert!(!run.wait().unwrap().success());
        assert_eq!((desk.succeeds(LISTING), desk.names() != names), (earlier.clone(), leaves_draft));
    }
}
