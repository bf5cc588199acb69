//! Dividing a triangle into convex cells that no cut passes through.

use glam::DVec2;

use crate::planar::{ring_edges, signed_area};

type Segment = [DVec2; 2];

/// The middle of each cell of an anticlockwise triangle, but for those no wider than the tolerance.
pub(super) fn centres(triangle: [DVec2; 3], mut cuts: Vec<Segment>, tolerance: f64) -> impl Iterator<Item = DVec2> {
    for [from, to] in ring_edges(&triangle) {
        cuts = cuts_left_of([from, to], &cuts, tolerance);
    }
    let mut pending = vec![(triangle.to_vec(), cuts)];
    std::iter::from_fn(move || {
        loop {
            let (cell, mut cuts) = pending.pop()?;
            let perimeter: f64 = ring_edges(&cell).map(|[from, to]| from.distance(to)).sum();
            if 2.0 * signed_area(&cell) <= tolerance * perimeter {
                continue;
            }
            if cuts.is_empty() {
                return Some(cell.iter().sum::<DVec2>() / cell.len() as f64);
            }
            let [from, to] = halving_line(&cuts).unwrap_or_else(|| cuts.remove(cuts.len() / 2));
            for line in [[from, to], [to, from]] {
                pending.push((cell_left_of(line, &cell), cuts_left_of(line, &cuts, tolerance)));
            }
        }
    })
}

/// A line with many of the cuts on either side. Those round a convex outline all lie on one side of each other.
fn halving_line(cuts: &[Segment]) -> Option<Segment> {
    if cuts.len() < 32 {
        return None;
    }
    let centre = cuts.as_flattened().iter().sum::<DVec2>() / (2 * cuts.len()) as f64;
    let is_fair = |direction: &DVec2| {
        let clear_of =
            |side: DVec2| cuts.iter().filter(|cut| cut.iter().all(|&end| side.dot(end - centre) > 0.0)).count();
        4 * clear_of(direction.perp()).min(clear_of(-direction.perp())) > cuts.len()
    };
    DVec2::AXES.into_iter().find(is_fair).map(|direction| [centre, centre + direction])
}

fn cuts_left_of(line: Segment, cuts: &[Segment], tolerance: f64) -> Vec<Segment> {
    let height = height_above(line);
    let clear = cuts.iter().filter(|cut| cut.iter().any(|&end| height(end) > tolerance / 2.0));
    let parts = clear.filter_map(|&cut| part_above(cut, &height));
    parts.filter(|[from, to]| from.distance(*to) > tolerance).collect()
}

fn cell_left_of(line: Segment, cell: &[DVec2]) -> Vec<DVec2> {
    let height = height_above(line);
    let mut ring: Vec<_> =
        ring_edges(cell).filter_map(|[from, to]| part_above([from, to], &height)).flatten().collect();
    ring.dedup();
    ring
}

fn height_above([from, to]: Segment) -> impl Fn(DVec2) -> f64 {
    let along = (to - from).normalize_or_zero();
    move |point| along.perp_dot(point - from)
}

fn part_above([from, to]: Segment, height: impl Fn(DVec2) -> f64) -> Option<Segment> {
    let (first, second) = (height(from), height(to));
    let crossing = || from.lerp(to, first / (first - second));
    match (first > 0.0, second > 0.0) {
        (true, true) => Some([from, to]),
        (true, false) => Some([from, crossing()]),
        (false, true) => Some([crossing(), to]),
        (false, false) => None,
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, dvec2};

    use super::{centres, halving_line};
    use crate::planar::ring_edges;

    /// Up to seven squares are too few for a halving line.
    #[test]
    fn every_enclosed_area_gets_a_centre_with_halving_lines_and_without() {
        let triangle = [dvec2(-50.0, -50.0), dvec2(100.0, -50.0), dvec2(-50.0, 100.0)];
        for count in [7, 40] {
            let middles: Vec<_> = (0..count).map(|at| DVec2::from_angle(f64::from(at)) * 10.0).collect();
            let square = |&middle: &DVec2| [DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y].map(|arm| middle + arm / 10.0);
            let cuts: Vec<_> = middles.iter().map(square).flat_map(|ring| Vec::from_iter(ring_edges(&ring))).collect();
            assert_eq!(halving_line(&cuts).is_some(), count == 40);
            let found: Vec<_> = centres(triangle, cuts, 1e-9).collect();
            for middle in middles {
                assert!(found.iter().any(|&centre| (centre - middle).abs().element_sum() < 0.1), "{count}: {middle}");
            }
        }
    }
}
