//! Where a straight strip of some depth can lie on a part of a site.

use glam::DVec2;
use psm_geometry::planar::{Polygon, ring_edges};
use psm_geometry::{Interval, tolerance};

use crate::plane::{aabb, aabb_in_axes, in_axes};

const MAX_BANDS: usize = 512;

/// A convex area that strips keep away from.
pub(crate) struct Obstacle {
    pub corners: Vec<DVec2>,
    pub clearance: f64,
}

/// A part of a site in axes where x runs along the strips. A strip is named by the y of its lower side.
pub(crate) struct Strips {
    depth: f64,
    setback: f64,
    tolerance: f64,
    aabb: [DVec2; 2],
    obstacles: Vec<Obstacle>,
    /// Equal stretches of y, with what a strip that starts there may meet.
    bands: Vec<Band>,
}

#[derive(Clone, Default)]
struct Band {
    edges: Vec<[DVec2; 2]>,
    obstacles: Vec<usize>,
}

impl Strips {
    pub fn new(part: &Polygon, axis: DVec2, depth: f64, setback: f64, obstacles: &[Obstacle]) -> Strips {
        let [low, high] = aabb_in_axes(axis, &part.outer);
        let count = (part.edges().count() + obstacles.len()).clamp(1, MAX_BANDS);
        let mut strips = Strips {
            depth,
            setback,
            tolerance: tolerance(low.abs().max(high.abs()).max_element()) / 4.0,
            aabb: [low, high],
            obstacles: Vec::new(),
            bands: vec![Band::default(); count],
        };
        for edge in part.edges().map(|edge| edge.map(|end| in_axes(axis, end))) {
            strips.bands_near(aabb(edge), setback).iter_mut().for_each(|band| band.edges.push(edge));
        }
        for &Obstacle { ref corners, clearance } in obstacles {
            let corners: Vec<_> = corners.iter().map(|&corner| in_axes(axis, corner)).collect();
            let (around, number) = (aabb(corners.iter().copied()), strips.obstacles.len());
            if around[0].cmplt(high + clearance).all() && around[1].cmpgt(low - clearance).all() {
                strips.bands_near(around, clearance).iter_mut().for_each(|band| band.obstacles.push(number));
                strips.obstacles.push(Obstacle { corners, clearance });
            }
        }
        strips
    }

    /// Where strips may start. Its length is negative if the part is too narrow for one.
    pub fn range(&self) -> Interval {
        Interval::new(self.aabb[0].y + self.setback, self.aabb[1].y - self.setback - self.depth)
    }

    /// The stretch of x that the part covers, less the setback.
    pub fn extent(&self) -> Interval {
        Interval::new(self.aabb[0].x + self.setback, self.aabb[1].x - self.setback)
    }

    /// The stretches of a strip that are inside by the setback and clear of the obstacles, in order.
    pub fn runs(&self, y: f64) -> Vec<Interval> {
        let band = &self.bands[self.band_at(y)];
        // A strip may touch what it keeps clear of.
        let slack = self.tolerance.min(self.depth / 2.0);
        let strip = Interval::new(y + slack, y + self.depth - slack);
        let mut blocked: Vec<(Interval, bool)> = Vec::new();
        for &edge in &band.edges {
            let crosses_middle = (edge[0].y > strip.middle()) != (edge[1].y > strip.middle());
            blocked.extend(shadow([edge], self.setback, strip).map(|stretch| (stretch, crosses_middle)));
        }
        for Obstacle { corners, clearance } in band.obstacles.iter().map(|&number| &self.obstacles[number]) {
            blocked.extend(shadow(ring_edges(corners), *clearance, strip).map(|stretch| (stretch, false)));
        }
        blocked.sort_by(|a, b| a.0.from.total_cmp(&b.0.from));
        let (mut runs, mut reached, mut is_inside) = (Vec::new(), f64::NEG_INFINITY, false);
        for (stretch, crosses_middle) in blocked {
            if is_inside && stretch.from > reached {
                runs.push(Interval::new(reached, stretch.from));
            }
            reached = reached.max(stretch.to);
            is_inside ^= crosses_middle;
        }
        runs
    }

    fn band_at(&self, y: f64) -> usize {
        let share = (y - self.aabb[0].y) / (self.aabb[1].y - self.aabb[0].y);
        ((share * self.bands.len() as f64) as usize).min(self.bands.len() - 1)
    }

    fn bands_near(&mut self, [low, high]: [DVec2; 2], clearance: f64) -> &mut [Band] {
        let range = self.band_at(low.y - clearance - self.depth)..=self.band_at(high.y + clearance);
        &mut self.bands[range]
    }
}

/// The stretch of x that holds all the points of a strip that are within `distance` of these edges.
fn shadow(edges: impl IntoIterator<Item = [DVec2; 2]>, distance: f64, strip: Interval) -> Option<Interval> {
    let mut shadow = Interval::new(f64::INFINITY, f64::NEG_INFINITY);
    let mut include = |x: f64| shadow = Interval::new(shadow.from.min(x), shadow.to.max(x));
    for [from, to] in edges {
        if from.y.min(to.y) - distance > strip.to || from.y.max(to.y) + distance < strip.from {
            continue;
        }
        for end in [from, to] {
            let away = (strip.from - end.y).max(end.y - strip.to).max(0.0);
            if away <= distance {
                let half_chord = (distance * distance - away * away).sqrt();
                include(end.x - half_chord);
                include(end.x + half_chord);
            }
        }
        let aside = (to - from).normalize_or_zero().perp() * distance;
        for [from, to] in [[from + aside, to + aside], [from - aside, to - aside]] {
            for y in [strip.from, strip.to].into_iter().filter(|&y| (from.y > y) != (to.y > y)) {
                include(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
            }
        }
    }
    (shadow.from <= shadow.to).then_some(shadow)
}
