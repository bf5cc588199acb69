//! The areas that open figures enclose, among themselves and with the outlines that they run up to.

use glam::DVec2;
use psm_geometry::planar::Polygon;
use rstar::AABB;

use super::figure::{Figure, Precision};
use super::loops::loops;
use super::network::segment_tree;
use crate::sites::features::Rings;
use crate::sites::lines::sides;

pub struct Area {
    /// The position of the first figure that draws it.
    pub source: usize,
    pub rings: Rings,
    pub is_curved: bool,
}

pub type Numbered<'p> = (usize, &'p Figure<DVec2>);

/// Adds the loops to `outlines`, where they take the place of an outline that they divide. Gives the figures that are
/// part of none.
pub fn join<'p>(
    open: Vec<Numbered<'p>>,
    outlines: &mut Vec<Area>,
    precision: Precision,
) -> Result<Vec<Numbered<'p>>, String> {
    let mut paths: Vec<_> = open.iter().map(|(_, figure)| &figure.paths[0][..]).collect();
    let near = near(outlines, &paths, precision);
    let closed: Vec<_> =
        near.iter().map(|&at| &outlines[at].rings[0]).map(|ring| [ring, &ring[..1]].concat()).collect();
    paths.extend(closed.iter().map(Vec::as_slice));
    let gap = precision.largest_gap(paths.iter().copied().flatten());
    let found = loops(&paths, gap)?;

    // For each loop, those of the near outlines that it both runs along and lies in.
    let filled: Vec<_> = closed.iter().map(|ring| Polygon { outer: ring.clone(), holes: Vec::new() }).collect();
    let around = found.iter().map(|one| {
        let along = one.paths.iter().filter_map(|path| path.checked_sub(open.len()));
        along.filter(|&at| filled[at].contains(just_inside(&one.ring, gap))).collect()
    });
    let around: Vec<Vec<usize>> = around.collect();
    let is_new: Vec<_> = found.iter().map(|one| one.first_needed < open.len()).collect();
    let mut is_divided = vec![false; outlines.len()];
    for (around, _) in around.iter().zip(&is_new).filter(|(_, is_new)| **is_new) {
        around.iter().for_each(|&at| is_divided[near[at]] = true);
    }

    let drawn = |path: usize| match path.checked_sub(open.len()) {
        Some(at) => (outlines[near[at]].source, outlines[near[at]].is_curved),
        None => (open[path].0, open[path].1.is_curved),
    };
    let (mut is_used, mut areas) = (vec![false; paths.len()], Vec::new());
    for ((one, around), is_new) in found.into_iter().zip(around).zip(is_new) {
        one.paths.iter().for_each(|&path| is_used[path] = true);
        if is_new || around.iter().any(|&at| is_divided[near[at]]) {
            let source = drawn(around.first().map_or(one.paths[0], |at| open.len() + at)).0;
            areas.push(Area { source, rings: vec![one.ring], is_curved: one.paths.iter().any(|&path| drawn(path).1) });
        }
    }
    let mut is_divided = is_divided.into_iter();
    outlines.retain(|_| is_divided.next() == Some(false));
    outlines.extend(areas);
    Ok(open.into_iter().zip(is_used).filter_map(|(figure, is_used)| (!is_used).then_some(figure)).collect())
}

/// The positions of the outlines that some path may meet.
fn near(outlines: &[Area], paths: &[&[DVec2]], precision: Precision) -> Vec<usize> {
    let is_on_earth = |line: &[DVec2; 2]| line.iter().all(|end| end.abs().max_element() < 1e15);
    let lines = paths.iter().flat_map(|path| path.windows(2)).map(|pair| [pair[0], pair[1]]);
    let tree = segment_tree(lines.filter(is_on_earth));
    let is_near = |ring: &[DVec2]| {
        let gap = precision.largest_gap(ring);
        let mut boxes = sides(ring).map(|[a, b]| AABB::from_corners((a.min(b) - gap).into(), (a.max(b) + gap).into()));
        sides(ring).all(|side| is_on_earth(&side))
            && boxes.any(|around| tree.locate_in_envelope_intersecting(around).next().is_some())
    };
    (0..outlines.len()).filter(|&at| is_near(&outlines[at].rings[0])).collect()
}

/// Of a ring that runs anticlockwise.
fn just_inside(ring: &[DVec2], gap: f64) -> DVec2 {
    let longest = sides(ring).max_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])));
    longest.map_or(DVec2::NAN, |[from, to]| from.midpoint(to) + (to - from).perp().normalize() * gap / 4.0)
}
