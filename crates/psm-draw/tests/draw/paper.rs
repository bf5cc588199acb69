//! DXF and SVG, read back as paths in metres.

use glam::{DVec2, dvec2};
use psm_draw::drawing::{write_dxf, write_svg};
use psm_geometry::Axis;

use crate::parts::{Part, assert_near};
use crate::with_spec;

/// Metres. An SVG holds thousandths of a millimetre of paper.
const PRECISION: f64 = 1e-3;

#[derive(Clone, Debug, Default)]
pub struct Path {
    pub layer: String,
    pub rings: Vec<Vec<DVec2>>,
    pub lines: Vec<Vec<DVec2>>,
    pub is_cut: bool,
}

#[derive(Debug)]
pub struct Paper {
    /// In the order of the file.
    pub paths: Vec<Path>,
    /// Of an SVG.
    pub title: String,
}

pub fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

pub fn dxf(parts: &[Part], cut: Option<(Axis, f64)>) -> Paper {
    let mut bytes = Vec::new();
    with_spec(parts, cut, |spec| write_dxf(&spec, &mut bytes)).unwrap();
    let text = String::from_utf8(bytes).unwrap();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    assert_eq!(lines.last(), Some(&"EOF"));
    let entities = lines.as_chunks::<2>().0.chunk_by(|_, [code, _]| *code != "0");
    let path = |groups: &[[&str; 2]]| {
        let values = |code: &'static str| groups.iter().filter(move |group| group[0] == code).map(|group| group[1]);
        let first = |code| values(code).next().unwrap();
        let points = values("10").zip(values("20")).map(|(x, y)| dvec2(x.parse().unwrap(), y.parse().unwrap()));
        let (points, mut path) = (points.collect::<Vec<_>>(), Path { layer: first("8").into(), ..Path::default() });
        assert_eq!(first("90"), points.len().to_string());
        if first("70") == "1" { &mut path.rings } else { &mut path.lines }.push(points);
        path
    };
    Paper { paths: entities.filter(|groups| groups[0][1] == "LWPOLYLINE").map(path).collect(), title: String::new() }
}

pub fn svg_text(parts: &[Part], cut: Option<(Axis, f64)>) -> String {
    let mut bytes = Vec::new();
    with_spec(parts, cut, |spec| write_svg(&spec, &mut bytes)).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Its fills, at the scale that the sheet states. A sheet has no origin, so their lower left is put at `corner`.
pub fn svg(parts: &[Part], cut: Option<(Axis, f64)>, corner: impl Into<DVec2>) -> Paper {
    read_svg(&svg_text(parts, cut), false, corner)
}

/// The same for its fills or for its lines.
pub fn read_svg(text: &str, wants_lines: bool, corner: impl Into<DVec2>) -> Paper {
    let (drawing, panel) = text.split_once(r#"<g id="title-block""#).unwrap();
    let metres = between(panel, ">1:", " on A").parse::<f64>().unwrap() / 1000.0;
    let point = |pair: &str| {
        let (x, y) = pair.split_once(' ').unwrap();
        dvec2(x.parse().unwrap(), -y.parse::<f64>().unwrap()) * metres
    };
    let mut paths = Vec::new();
    for layer in
        drawing.split("<g ").skip(1).filter(|layer| between(layer, "label=\"", "\"").contains(' ') == wants_lines)
    {
        let name = between(layer, "label=\"", "\"");
        let Some(name) = name.strip_suffix(if wants_lines { " lines" } else { "" }) else { continue };
        for element in layer.lines().filter(|line| line.starts_with("<path")) {
            let mut path = Path { layer: name.into(), is_cut: element.contains(r#"class="cut""#), ..Path::default() };
            for run in between(element, "d=\"M", "\"").split('M') {
                let points = run.trim_end_matches('Z').split('L').map(point).collect();
                if run.ends_with('Z') { &mut path.rings } else { &mut path.lines }.push(points);
            }
            paths.push(path);
        }
    }
    let mut paper = Paper { paths, title: between(text, "<title>main: ", "<").into() };
    let shift = corner.into() - paper.points().fold(DVec2::INFINITY, DVec2::min);
    let runs = paper.paths.iter_mut().flat_map(|path| path.rings.iter_mut().chain(&mut path.lines));
    runs.flatten().for_each(|point| *point += shift);
    paper
}

fn sides(ring: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

impl Paper {
    fn only(&self, is_wanted: impl Fn(&Path) -> bool) -> Paper {
        Paper { paths: self.paths.iter().filter(|path| is_wanted(path)).cloned().collect(), title: String::new() }
    }

    pub fn layer(&self, name: &str) -> Paper {
        self.only(|path| path.layer == name)
    }

    pub fn cut(&self) -> Paper {
        self.only(|path| path.is_cut)
    }

    pub fn beyond(&self) -> Paper {
        self.only(|path| !path.is_cut)
    }

    /// Those with something on them, in alphabetical order.
    pub fn layers(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.paths.iter().map(|path| &*path.layer).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn rings(&self) -> impl Iterator<Item = &Vec<DVec2>> {
        self.paths.iter().flat_map(|path| &path.rings)
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<DVec2>> {
        self.paths.iter().flat_map(|path| &path.lines)
    }

    fn points(&self) -> impl Iterator<Item = DVec2> {
        self.rings().chain(self.lines()).flatten().copied()
    }

    /// A hole runs clockwise, and so counts against it.
    pub fn area(&self) -> f64 {
        self.rings().flat_map(|ring| sides(ring)).map(|(from, to)| from.perp_dot(to) / 2.0).sum()
    }

    /// Of all its rings and lines.
    pub fn length(&self) -> f64 {
        let open = self.lines().flat_map(|line| line.windows(2)).map(|ends| ends[0].distance(ends[1]));
        self.rings().flat_map(|ring| sides(ring)).map(|(from, to)| from.distance(to)).chain(open).sum()
    }

    /// The layer of the last path of an SVG to fill this point.
    pub fn on_top(&self, x: f64, y: f64) -> Option<&str> {
        let crosses = |(a, b): &(DVec2, DVec2)| (a.y > y) != (b.y > y) && a.lerp(*b, (y - a.y) / (b.y - a.y)).x > x;
        let fills = |path: &&Path| path.rings.iter().flat_map(|ring| sides(ring)).filter(crosses).count() % 2 == 1;
        self.paths.iter().rfind(fills).map(|path| &*path.layer)
    }

    /// The bounds are left, bottom, right and top.
    #[track_caller]
    fn assert_bounds(&self, expected: [f64; 4]) {
        let low = self.points().fold(DVec2::INFINITY, DVec2::min);
        let high = self.points().fold(DVec2::NEG_INFINITY, DVec2::max);
        let found = [low.x, low.y, high.x, high.y];
        assert!((0..4).all(|at| (found[at] - expected[at]).abs() < PRECISION), "{found:?} is not {expected:?}");
    }

    #[track_caller]
    pub fn assert_area(&self, area: f64, bounds: [f64; 4]) {
        assert_near(self.area(), area, 3.0 * PRECISION);
        assert_eq!(self.lines().count(), 0);
        self.assert_bounds(bounds);
    }

    #[track_caller]
    pub fn assert_rectangle(&self, [left, bottom, right, top]: [f64; 4]) {
        self.assert_area((right - left) * (top - bottom), [left, bottom, right, top]);
    }

    #[track_caller]
    pub fn assert_lines(&self, length: f64, bounds: [f64; 4]) {
        assert_near(self.lines().map(|line| line[0].distance(line[1])).sum(), length, PRECISION);
        assert_eq!(self.rings().count(), 0);
        self.assert_bounds(bounds);
    }
}
