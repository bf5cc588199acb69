//! The ground that each junction and each stretch covers, before it is trimmed to the site.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use psm_geometry::planar::{Polygon, ring_edges};

use super::Street;
use super::dimensions::StreetRules;
use super::network::{Arm, Junction, Network, Stretch};
use crate::path::{self, turn};
use crate::plane::{angle_of, direction};
use crate::segments::TOUCH;

/// Two arms further apart than this have no corner between them, but a kerb that runs on.
const RUNS_ON: f64 = 0.85 * PI;
/// The share of an arm's straight length that a junction may take.
const MAX_SHARE: f64 = 0.48;

/// The stretches, and then the junctions. They do not overlap, unless a road had to be carried in at a bad place.
pub(super) fn surfaces(network: &Network, rules: &StreetRules) -> Vec<Street> {
    let builder = Builder { network, rules };
    // How far each end of each stretch gives way to its junction. A way out reaches well past the boundary.
    let overshoot =
        |junction: usize| if network.junctions[junction].rim.is_some() { -2.0 * rules.widest() } else { 0.0 };
    let mut setbacks: Vec<_> = network.stretches.iter().map(|stretch| stretch.junctions.map(overshoot)).collect();
    let crossings = network.junctions.iter().filter(|junction| junction.arms.len() > 1);
    let junctions: Vec<_> = crossings.map(|junction| builder.junction(junction, &mut setbacks)).collect();
    let stretches = setbacks.iter().enumerate().map(|(stretch, &setbacks)| builder.stretch(stretch, setbacks));
    stretches.chain(junctions).collect()
}

struct Builder<'a> {
    network: &'a Network,
    rules: &'a StreetRules,
}

/// The kerb from the left of one arm to the right of the next.
#[derive(Default)]
struct Corner {
    points: Vec<DVec2>,
    /// How far it reaches along each of the two.
    reach: [f64; 2],
}

impl Builder<'_> {
    fn width(&self, stretch: usize) -> f64 {
        if self.network.stretches[stretch].is_main { self.rules.main } else { self.rules.width }
    }

    fn room(&self, arm: Arm) -> f64 {
        let is_straight = self.network.stretches[arm.stretch].points.len() == 2;
        self.network.lead(arm).length() * if is_straight { MAX_SHARE } else { 2.0 * MAX_SHARE }
    }

    fn stretch(&self, stretch: usize, setbacks: [f64; 2]) -> Street {
        let mut points = self.network.stretches[stretch].points.clone();
        let (last, width) = (points.len() - 1, self.width(stretch));
        for (end, at) in [0, last].into_iter().enumerate() {
            points[at] += self.network.heading(Arm { stretch, end }) * setbacks[end];
        }
        let mut outer = path::offset(&points, -width / 2.0);
        outer.extend(path::offset(&points, width / 2.0).into_iter().rev());
        let Stretch { is_main, is_dead_end, .. } = self.network.stretches[stretch];
        let angle = angle_of(points[last] - points[0]);
        Street { polygon: Polygon { outer, holes: Vec::new() }, angle, width, is_junction: false, is_main, is_dead_end }
    }

    fn junction(&self, junction: &Junction, setbacks: &mut [[f64; 2]]) -> Street {
        let (arms, network) = (&junction.arms, self.network);
        let corners: Vec<_> = ring_edges(arms).map(|pair| self.corner(pair)).collect();
        let mut outer = Vec::new();
        for (at, &arm) in arms.iter().enumerate() {
            let before = &corners[(at + arms.len() - 1) % arms.len()];
            let setback = before.reach[1].max(corners[at].reach[0]).clamp(0.0, self.room(arm));
            setbacks[arm.stretch][arm.end] = setback;
            let (along, half) = (network.heading(arm), self.width(arm.stretch) / 2.0);
            outer.extend([-half, half].map(|aside| along * setback + along.perp() * aside));
            outer.extend(&corners[at].points);
        }
        outer.dedup_by(|later, kept| later.distance(*kept) <= TOUCH / 1000.0);
        outer.iter_mut().for_each(|point| *point += junction.point);
        // The widest arm, and of those one that has another straight opposite.
        let rank = |&arm: &Arm| {
            let opposite = arms.iter().map(|&other| -network.heading(other).dot(network.heading(arm)));
            (self.width(arm.stretch).to_bits(), (opposite.fold(0.0, f64::max) * 1e6).round() as u64)
        };
        let chief = arms.iter().copied().max_by_key(rank).expect("a junction has arms");
        Street {
            polygon: Polygon { outer, holes: Vec::new() },
            angle: angle_of(network.heading(chief)),
            width: self.width(chief.stretch),
            is_junction: true,
            is_dead_end: false,
            is_main: arms.iter().any(|arm| network.stretches[arm.stretch].is_main),
        }
    }

    /// Measured from the junction.
    fn corner(&self, arms: [Arm; 2]) -> Corner {
        let [first, second] = arms.map(|arm| self.network.heading(arm));
        let halves = arms.map(|arm| self.width(arm.stretch) / 2.0);
        let (angle, sine, cosine) = (turn(first, second).rem_euclid(TAU), first.perp_dot(second), first.dot(second));
        if angle > RUNS_ON && (halves[0] != halves[1] || sine.abs() < 1e-9) {
            return Corner::default();
        }
        let sharp = [(halves[1] + halves[0] * cosine) / sine, (halves[0] + halves[1] * cosine) / sine];
        let room = (self.room(arms[0]) - sharp[0]).min(self.room(arms[1]) - sharp[1]);
        if room < 0.0 {
            return Corner { points: Vec::new(), reach: sharp };
        }
        let point = first * sharp[0] + first.perp() * halves[0];
        let slope = libm::tan(angle / 2.0);
        let tangent =
            if angle > RUNS_ON { 0.0 } else { (self.rules.radius / slope).min(room).min(self.rules.block_width / 3.0) };
        let centre = point + first * tangent + first.perp() * (tangent * slope);
        let count = if tangent > 0.0 { ((PI - angle) / self.rules.arc_step - 1e-9).ceil() } else { 0.0 };
        let on_arc = |step: usize| {
            centre - first.perp().rotate(direction((angle - PI) * step as f64 / count.max(1.0))) * (tangent * slope)
        };
        Corner { points: (0..=count as usize).map(on_arc).collect(), reach: sharp.map(|sharp| sharp + tangent) }
    }
}
