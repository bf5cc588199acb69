//! The largest rectangle inside an area, with its sides along x and y.
//!
//! Its west side lies in one trapezoid and its east side in another, and the walls between them leave a window open.
//! For each such pair that could beat the best so far, the largest rectangle is found by formula.

use glam::{DVec2, DVec3, dvec2, dvec3};

use super::Polygon;
use super::trapezoids::{Trapezoid, trapezoids};

/// A rectangle must be larger by this factor to count as larger, so that rounding does not settle a tie.
const CLEARLY_LARGER: f64 = 1.0 + 1e-12;

/// Its lowest and its highest corner, unless there is no area.
pub(crate) fn largest_rectangle(parts: &[Polygon], tolerance: f64) -> Option<[DVec2; 2]> {
    let all = trapezoids(parts, tolerance);
    let mut furthest = vec![0.0; all.len()];
    for (at, one) in all.iter().enumerate().rev() {
        furthest[at] = one.onward.iter().map(|&next| furthest[next]).fold(one.x[1], f64::max);
    }
    let (mut best, mut to_beat, mut pending) = (None, 0.0, Vec::new());
    for (start, west) in all.iter().enumerate() {
        pending.push((start, [west.bottom[0].min(west.bottom[1]), west.top[0].max(west.top[1])]));
        while let Some((at, window @ [low, high])) = pending.pop() {
            let east = &all[at];
            if (east.x[1] - west.x[0]) * (high - low) > to_beat {
                let (area, corners) = Channel::new(west, east, window).largest();
                if area > to_beat {
                    (best, to_beat) = (Some(corners), area * CLEARLY_LARGER);
                }
            }
            for &next in &east.onward {
                let low = low.max(east.bottom[1]).max(all[next].bottom[0]);
                let high = high.min(east.top[1]).min(all[next].top[0]);
                if (furthest[next] - west.x[0]) * (high - low) > to_beat {
                    pending.push((next, [low, high]));
                }
            }
        }
    }
    best
}

/// What bounds a rectangle whose sides lie the fractions u and v of the way across two trapezoids.
/// Each is a linear function, held as its factors for u, v and 1.
struct Channel {
    sides: [DVec3; 2],
    bottoms: [DVec3; 3],
    tops: [DVec3; 3],
}

impl Channel {
    fn new(west: &Trapezoid, east: &Trapezoid, [low, high]: [f64; 2]) -> Channel {
        let of_u = |[from, to]: [f64; 2]| dvec3(to - from, 0.0, from);
        let of_v = |[from, to]: [f64; 2]| dvec3(0.0, to - from, from);
        Channel {
            sides: [of_u(west.x), of_v(east.x)],
            bottoms: [DVec3::Z * low, of_u(west.bottom), of_v(east.bottom)],
            tops: [DVec3::Z * high, of_u(west.top), of_v(east.top)],
        }
    }

    fn rectangle(&self, place: DVec3) -> (f64, [DVec2; 2]) {
        let [west, east] = self.sides.map(|side| side.dot(place));
        let low = dvec2(west, DVec3::from(self.bottoms.map(|bottom| bottom.dot(place))).max_element());
        let high = dvec2(east, DVec3::from(self.tops.map(|top| top.dot(place))).min_element());
        ((high - low).max(DVec2::ZERO).element_product(), [low, high])
    }

    /// Width times height has no peak where both are linear. So the best lies on a line where another bound takes
    /// over: at a crossing of two such lines, or at the top of a parabola along one.
    fn largest(&self) -> (f64, [DVec2; 2]) {
        let changes = |[a, b, c]: [DVec3; 3]| [a - b, a - c, b - c];
        let limits = [DVec3::X, DVec3::Y, DVec3::X - DVec3::Z, DVec3::Y - DVec3::Z];
        let lines = [&limits[..], &changes(self.bottoms), &changes(self.tops)].concat();
        let mut best = self.rectangle(dvec3(0.0, 1.0, 1.0));
        let mut try_crossing = |first: DVec3, second: DVec3| {
            let crossing = first.cross(second);
            let place = crossing / crossing.z;
            if place.is_finite() {
                let found = self.rectangle(place.clamp(DVec3::ZERO, DVec3::ONE));
                best = if found.0 > best.0 * CLEARLY_LARGER { found } else { best };
            }
        };
        let width = self.sides[1] - self.sides[0];
        for (at, &line) in lines.iter().enumerate() {
            lines[..at].iter().for_each(|&other| try_crossing(line, other));
            let along = dvec3(-line.y, line.x, 0.0);
            for height in self.tops.iter().flat_map(|&top| self.bottoms.map(|bottom| top - bottom)) {
                try_crossing(line, width * height.dot(along) + height * width.dot(along));
            }
        }
        best
    }
}
