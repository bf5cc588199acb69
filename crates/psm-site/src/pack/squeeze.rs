//! Making room: a plot is forced in, and its neighbours give way. If they cannot, nothing changes.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use glam::DVec2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::layout::Layout;
use crate::oriented_box::OrientedBox;
use crate::plane::direction;

/// Pushes overshoot by this share of a row's pitch, or they would only ever approach a valid layout.
const MARGIN: f64 = 0.002;
const OVER_RELAXATION: f64 = 1.5;

impl Layout<'_> {
    /// Whether the plot went in, after at most `moves` moves of it and of others.
    pub fn squeeze(&mut self, number: usize, plot: OrientedBox, moves: usize) -> bool {
        let mut journal = vec![(number, self.set(number, Some(plot)))];
        let mut unsettled = VecDeque::from([number]);
        let mut contacts = Vec::new();
        let margin = MARGIN * self.task.pitch(number);
        while journal.len() <= moves {
            let Some(current) = unsettled.pop_front() else { return true };
            let Some(plot) = self.plot(current) else { continue };
            contacts.clear();
            self.neighbours(current, &plot, self.gap, |other, penetration| contacts.push((other, penetration)));
            let boundary = self.task.boundary_penetration(&plot);
            if contacts.is_empty() && boundary.is_none() {
                continue;
            }
            let mut shift = |number: usize, by: DVec2| {
                let moved = self.plot(number).map(|plot| self.moved(plot, plot.centre + by));
                journal.push((number, self.set(number, moved)));
                if !unsettled.contains(&number) {
                    unsettled.push_back(number);
                }
            };
            let mut own = boundary.map_or(DVec2::ZERO, |penetration| penetration.normal * (penetration.depth + margin));
            for &(other, penetration) in &contacts {
                let push = penetration.normal * (penetration.depth * OVER_RELAXATION / 2.0 + margin);
                shift(other, -push);
                own += push;
            }
            shift(current, own);
        }
        for (number, before) in journal.into_iter().rev() {
            self.set(number, before);
        }
        false
    }

    /// Of some random places for a rectangle, the one where least is in its way.
    pub fn least_crowded(&self, number: usize, samples: usize, random: &mut ChaCha8Rng) -> OrientedBox {
        let mut sample = || {
            let centre = self.task.site.random_point(random);
            let plot = self.task.oriented(number, centre, direction(random.random_range(0.0..TAU)));
            let plot = self.moved(plot, centre);
            let mut crowding = self.task.boundary_penetration(&plot).map_or(0.0, |it| it.depth.powi(2));
            self.neighbours(number, &plot, self.gap, |_, penetration| crowding += penetration.depth.powi(2));
            (crowding, plot)
        };
        let mut best = sample();
        for _ in 1..samples {
            if best.0 == 0.0 {
                break;
            }
            best = std::cmp::min_by(best, sample(), |a, b| a.0.total_cmp(&b.0));
        }
        best.1
    }
}
