//! The parts of the classic pushing loop, for designers who write their own.

use std::f64::consts::TAU;

use glam::DVec2;
use psm_geometry::tolerance;

use crate::plane::direction;
use crate::{Alignment, Rect, Site};

/// A rectangle that slides like a point mass. Forces never resize or twist it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    /// Where it is now.
    pub rect: Rect,
    /// In metres a step.
    pub velocity: DVec2,
    /// The sum of the pushes since the last step; the mass is one.
    pub acceleration: DVec2,
}

impl Agent {
    /// At rest.
    pub fn new(rect: Rect) -> Agent {
        Agent { rect, velocity: DVec2::ZERO, acceleration: DVec2::ZERO }
    }

    /// Inward, along the line through the nearest boundary point, if any of it is outside or within the setback.
    pub fn inside_force(&self, site: &Site, strength: f64, setback: f64) -> DVec2 {
        let centre = self.rect.centre;
        let inside = site.contains(centre);
        if inside && site.penetration(&self.rect.oriented_box(), setback).is_none() {
            return DVec2::ZERO;
        }
        let from_boundary = centre - site.nearest_boundary_point(centre);
        if from_boundary.length() > site.tolerance() {
            return from_boundary.normalize() * if inside { strength } else { -strength };
        }
        site.inward_at(centre) * strength
    }

    /// Away from the other's centre, if the two are closer than `gap`; with a gap of 0, if they overlap.
    /// Where the centres coincide, `random` is asked for a number in [0, 1) to pick the direction.
    pub fn distance_force(&self, other: &Agent, strength: f64, gap: f64, random: impl FnOnce() -> f64) -> DVec2 {
        let tolerance = tolerance(self.rect.centre.abs().max_element());
        if self.rect.oriented_box().penetration(&other.rect.oriented_box(), gap, tolerance).is_none() {
            return DVec2::ZERO;
        }
        let between = self.rect.centre - other.rect.centre;
        strength * if between.length() > tolerance { between.normalize() } else { direction(TAU * random()) }
    }

    /// Against its velocity. Pushed at each step, it takes the share `rate` of that away.
    pub fn damp_force(&self, rate: f64) -> DVec2 {
        -rate * self.velocity
    }

    /// Takes effect at the next [`Agent::advance`].
    pub fn push(&mut self, force: DVec2) {
        self.acceleration += force;
    }

    /// One step, which uses up the acceleration.
    pub fn advance(&mut self) {
        self.velocity += std::mem::take(&mut self.acceleration);
        self.rect.centre += self.velocity;
    }

    /// Turns to the arm within 45° of its present angle.
    pub fn turn(&mut self, alignment: Alignment) {
        self.rect.angle = alignment.angle_near(self.rect.centre, self.rect.angle);
    }
}
