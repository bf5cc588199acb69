//! Agents that turn as well as slide.

use glam::DVec2;

use crate::oriented_box::OrientedBox;
use crate::{Agent, Alignment, Rect, Site};

/// A corner this many metres inside what it should keep clear of is pushed with the full strength.
const FULL_CONTACT: f64 = 1.0;

/// An [`Agent`] that also turns, as a rigid plate of mass one. Twists are in radians a step, each step, anticlockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TurningAgent {
    /// Its rectangle, and how that slides.
    pub agent: Agent,
    /// In radians a step.
    pub spin: f64,
    /// The sum of the twists since the last step.
    pub twist: f64,
}

impl TurningAgent {
    /// At rest.
    pub fn new(rect: Rect) -> TurningAgent {
        TurningAgent { agent: Agent::new(rect), spin: 0.0, twist: 0.0 }
    }

    /// Of a force that acts at a point of the plan: its moment over the plate's moment of inertia.
    pub fn twist_of(&self, force: DVec2, point: DVec2) -> f64 {
        let rect = &self.agent.rect;
        (point - rect.centre).perp_dot(force) / (rect.size().length_squared() / 12.0)
    }

    /// Towards the arm within 45° of its angle, by `strength` times the angle between them.
    pub fn aligning_twist(&self, alignment: Alignment, strength: f64) -> f64 {
        let Rect { centre, angle, .. } = self.agent.rect;
        strength * (alignment.angle_near(centre, angle) - angle)
    }

    /// From the boundary, which pushes at the corners that are outside or within the setback.
    pub fn inside_twist(&self, site: &Site, strength: f64, setback: f64) -> f64 {
        let contacts = self.agent.rect.oriented_box().corners().map(|corner| {
            let sense = if site.contains(corner) { 1.0 } else { -1.0 };
            let from_boundary = corner - site.nearest_boundary_point(corner);
            let inward = (from_boundary * sense).try_normalize().unwrap_or_else(|| site.inward_at(corner));
            (corner, inward, setback - sense * from_boundary.length())
        });
        strength * self.contact_twist(contacts)
    }

    /// From another agent, which pushes where a corner of either is within `gap` of the other.
    pub fn distance_twist(&self, other: &Agent, strength: f64, gap: f64) -> f64 {
        let (own, other) = (self.agent.rect.oriented_box(), other.rect.oriented_box());
        let Some(contact) = own.penetration(&other, gap, 0.0) else { return 0.0 };
        let corners_in = |plate: OrientedBox, other: OrientedBox| {
            plate.corners().map(|corner| (corner, contact.normal, gap - other.signed_distance(corner)))
        };
        strength * self.contact_twist(corners_in(own, other).into_iter().chain(corners_in(other, own)))
    }

    /// One step, which uses up the acceleration and the twist.
    pub fn advance(&mut self) {
        self.agent.advance();
        self.spin += std::mem::take(&mut self.twist);
        self.agent.rect.angle += self.spin;
    }

    /// Of a unit force shared among contacts by their depths, so that a side that lies flat is not turned.
    fn contact_twist(&self, contacts: impl IntoIterator<Item = (DVec2, DVec2, f64)>) -> f64 {
        let (mut twist, mut depths) = (0.0, 0.0);
        for (point, normal, depth) in contacts.into_iter().filter(|contact| contact.2 > 0.0) {
            twist += self.twist_of(normal * depth, point);
            depths += depth;
        }
        twist / f64::max(depths, FULL_CONTACT)
    }
}
