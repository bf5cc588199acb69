//! The ground that a curve of some width covers.

use glam::DVec2;

use super::Curve;
use super::offset::Leg;
use crate::memory::Algorithm;
use crate::planar::{Polygon, overlay};
use crate::{BooleanOp, Error, Number, Result, Shape, Tags};

impl Curve {
    /// A level sheet at its lowest point, with square ends and mitred corners. Where it crosses itself, it is united.
    pub fn strip(&self, width: f64, segments: u32) -> Result<Shape> {
        if width <= 2.0 * self.tolerance {
            return Err(Error::new(format!("a strip needs a width above 0, but this one has {}", Number(width))));
        }
        let (legs, half) = (self.legs(width, segments, "a strip")?, width / 2.0);
        let _room = Algorithm::Plan.reserve(8 * legs.len());
        let band = |leg: &Leg| {
            let ([a, b], [d, c]) = (leg.moved(half), leg.moved(-half));
            vec![a, b, leg.ends[1], c, d, leg.ends[0]]
        };
        // What the two bands leave open on the outside of a bend.
        let wedge = |(leg, next): (&Leg, &Leg)| {
            let outward = half.copysign(leg.along.perp_dot(next.along));
            let [first, second] = leg.corner(next, outward, self.tolerance)?;
            let mut ring = vec![leg.ends[1], leg.moved(outward)[1], first, second, next.moved(outward)[0]];
            ring.dedup();
            if outward < 0.0 {
                ring.reverse();
            }
            (ring.len() > 2).then_some(ring)
        };
        let bends = legs.iter().zip(legs.iter().skip(1).chain(legs.first().filter(|_| self.is_closed)));
        let rings = legs.iter().map(band).chain(bends.filter_map(wedge));
        let parts: Vec<_> = rings.map(|outer: Vec<DVec2>| Polygon { outer, holes: Vec::new() }).collect();
        let lowest = legs.iter().flat_map(|leg| leg.heights).fold(f64::INFINITY, f64::min);
        Ok(Shape::from_plan(&overlay(&parts, &[], BooleanOp::Union), lowest, 0.0, |_| Tags::NONE))
    }
}
