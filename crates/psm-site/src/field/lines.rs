//! Lines that follow a field or picture it.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;
use psm_geometry::{Error, Number, Result};

use super::nodes::{EPSILON, mod_quarter_turn};
use super::{Field, MAX_NODES};
use crate::check;
use crate::plane::{direction, nearest_arm};

const MAX_POINTS: usize = 1_000_000;

impl Field {
    /// Up to `count` points, `step` apart, from `start` on the arm in [heading, heading + 90°) to the grid's edge.
    pub fn streamline(&self, start: DVec2, step: f64, heading: f64, count: usize) -> Result<Vec<DVec2>> {
        check::positive("the step", step)?;
        let turn = mod_quarter_turn(self.angle(start) - heading.rem_euclid(FRAC_PI_2));
        let mut heading = direction(heading + turn);
        let onward = |&point: &DVec2| {
            let next = point + step * self.rk4_direction(point, &mut heading, step);
            (self.covers(point) && self.covers(next)).then_some(next)
        };
        let points: Vec<DVec2> = std::iter::successors(Some(start), onward).take(count.min(MAX_POINTS + 1)).collect();
        if points.len() > MAX_POINTS {
            return Err(Error::new(format!("the streamline has more than {MAX_POINTS} points"))
                .with_hint("use a longer step or a smaller count"));
        }
        Ok(points)
    }

    /// The direction of one step from `point`, by the classic Runge-Kutta method. Turns `heading` to its end.
    pub(crate) fn rk4_direction(&self, point: DVec2, heading: &mut DVec2, step: f64) -> DVec2 {
        let mut sum = DVec2::ZERO;
        for (ahead, weight) in [(0.0, 1.0), (0.5, 2.0), (0.5, 2.0), (1.0, 1.0)] {
            *heading = nearest_arm(self.arm(point + *heading * (ahead * step)), *heading);
            sum += weight * *heading;
        }
        sum.normalize()
    }

    /// Two segments for each cross: by default one cross in each cell, a fifth of the spacing long.
    pub fn crosses(&self, spacing: Option<f64>, length: Option<f64>) -> Result<Vec<[DVec2; 2]>> {
        let spacing = spacing.unwrap_or(self.cell);
        let length = length.unwrap_or(spacing / 5.0);
        check::positive("the spacing", spacing)?;
        check::positive("the length", length)?;
        let counts = (self.size() / spacing + EPSILON).floor().max(DVec2::ONE);
        if counts.element_product() > MAX_NODES as f64 {
            let message = format!("a spacing of {} makes more than {MAX_NODES} crosses", Number(spacing));
            return Err(Error::new(message).with_hint("use a wider spacing"));
        }
        let first = self.origin + (self.size() - (counts - 1.0) * spacing) / 2.0;
        let mut segments = Vec::new();
        for row in 0..counts.y as usize {
            for column in 0..counts.x as usize {
                let centre = first + DVec2::new(column as f64, row as f64) * spacing;
                let arm = direction(self.angle(centre)) * (length / 2.0);
                segments.extend([arm, arm.perp()].map(|arm| [centre - arm, centre + arm]));
            }
        }
        Ok(segments)
    }
}
