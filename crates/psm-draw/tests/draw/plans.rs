//! Drawings without a cut, and the sheet around them.

use psm_geometry::{Axis, Frame, Primitive};

use crate::paper::{between, dxf, read_svg, svg, svg_text};
use crate::parts::{Part, assert_near, at, disc_area};
use crate::{SEGMENTS, facing};

#[test]
fn a_plan_has_north_up_and_only_for_cad_the_outlines_of_what_is_hidden() {
    let parts = [
        Part::block("house", [1.0, 0.0, -5.0], [4.0, 3.0, -3.0]),
        Part::block("cellar", [2.0, -2.0, -4.0], [3.0, 0.0, -3.0]),
        Part::primitive("well", Primitive::Ring, at([6.0, 0.0, 1.0]), &[0.5, 1.0, 1.0]),
        Part::sheet("fence", &[[0.0, 0.0, 0.0], [3.0, 0.0, 4.0], [1.5, 2.0, 2.0]]),
        Part::edge("wire", [0.0, 0.0, -1.0], [2.0, 9.0, -1.0]),
        Part::edge("mast", [1.0, 0.0, 0.0], [1.0, 9.0, 0.0]),
    ];
    let paper = dxf(&parts, None);
    assert_eq!(paper.layers(), ["cellar", "fence", "house", "well", "wire"]);
    paper.layer("cellar").assert_rectangle([2.0, 3.0, 3.0, 4.0]);
    let text = svg_text(&parts, None);
    let (fills, lines) = (read_svg(&text, false, [1.0, -2.0]), read_svg(&text, true, [0.0, -4.0]));
    assert_eq!(lines.layers(), ["fence", "house", "well", "wire"]);
    for (areas, lines) in [(&paper, &paper), (&fills, &lines)] {
        areas.layer("house").assert_rectangle([1.0, 3.0, 4.0, 5.0]);
        areas.layer("well").assert_area(0.75 * disc_area(1.0, SEGMENTS), [5.0, -2.0, 7.0, 0.0]);
        lines.layer("fence").assert_lines(5.0, [0.0, -4.0, 3.0, 0.0]);
        lines.layer("wire").assert_lines(2.0, [0.0, 1.0, 2.0, 1.0]);
    }
}

#[test]
fn the_higher_part_shows_whichever_layer_is_painted_last() {
    let block = |label, left: f64, top| facing(Axis::Y, label, [left, 0.0, left + 2.0, 1.0], [0.0, top]);
    let parts = [block("a", 0.0, 1.0), block("b", 1.0, 2.0), block("a", 2.0, 3.0), block("b", 3.0, 4.0)];
    let drawn = svg(&parts, None, [0.0; 2]);
    assert_eq!([0.5, 1.5, 2.5, 3.5].map(|x| drawn.on_top(x, 0.5).unwrap()), ["a", "b", "a", "b"]);
}

#[test]
fn a_millimetre_of_height_is_enough_to_hide() {
    let parts = [
        facing(Axis::Y, "rug", [1.0, 0.0, 2.0, 1.0], [0.0, 0.002]),
        facing(Axis::Y, "floor", [0.0, 0.0, 3.0, 1.0], [0.0, 0.001]),
    ];
    let drawn = svg(&parts, None, [0.0; 2]);
    assert_eq!(drawn.on_top(1.5, 0.5), Some("rug"));
    drawn.layer("floor").assert_area(2.0, [0.0, 0.0, 3.0, 1.0]);
}

#[test]
fn a_stone_on_the_foot_of_a_slope_shows_although_the_slope_rises_higher() {
    let parts = [
        Part::primitive("slope", Primitive::Ramp, at([1.0, 2.0, -4.0]), &[2.0, 4.0, 8.0]),
        facing(Axis::Y, "stone", [0.5, 0.5, 1.5, 1.5], [0.0, 1.0]),
        facing(Axis::Y, "buried", [0.5, 6.5, 1.5, 7.5], [0.0, 1.0]),
    ];
    let drawn = svg(&parts, None, [0.0; 2]);
    assert_eq!([1.0, 4.0, 7.0].map(|y| drawn.on_top(1.0, y).unwrap()), ["stone", "slope", "slope"]);
}

#[test]
fn a_round_roof_covers_what_is_under_it() {
    let parts = [
        Part::primitive("roof", Primitive::Cone, at([0.0, 5.0, 0.0]), &[2.0, 2.0]),
        Part::block("floor", [-3.0, 0.0, -3.0], [3.0, 1.0, 3.0]),
    ];
    let drawn = svg(&parts, None, [-3.0; 2]);
    assert_eq!([drawn.on_top(0.3, 0.2), drawn.on_top(2.5, 2.5)], [Some("roof"), Some("floor")]);
}

#[test]
fn the_scale_is_the_largest_that_fits_and_its_bar_agrees() {
    // A3 has 324 mm beside the panel, A2 has 498 and A1 has 745. A larger sheet is taken to keep a site at 1:1250.
    for (length, scale, paper) in
        [(16.0, 50.0, "A3"), (17.0, 100.0, "A3"), (400.0, 1250.0, "A3"), (410.0, 1000.0, "A2"), (1400.0, 2000.0, "A1")]
    {
        let text = svg_text(&[Part::block("wall", [0.0; 3], [length, 1.0, 1.0])], None);
        assert!(text.contains(&format!(">1:{scale} on {paper}<")), "{length}");
        let figures =
            text.split_once("title-block").unwrap().1.lines().filter(|line| line.contains(r#"text-anchor="middle">"#));
        let figures: Vec<_> = figures
            .map(|line| (between(line, " x=\"", "\"").parse::<f64>().unwrap(), between(line, ">", "<")))
            .collect();
        let ((start, zero), (end, stated)) = (figures[0], figures[figures.len() - 1]);
        assert_eq!(zero, "0");
        assert_near((end - start) * scale / 1000.0, stated.strip_suffix(" m").unwrap().parse().unwrap(), 1e-6);
    }
}

#[test]
fn labels_that_cad_would_confuse_get_layers_of_their_own() {
    let parts =
        ["wall", "Wall", "a<b", "0"].map(|label| Part::primitive(label, Primitive::Rect, Frame::WORLD, &[1.0; 2]));
    assert_eq!(dxf(&parts, None).layers(), ["0.2", "Wall.2", "a_b", "wall"]);
}
