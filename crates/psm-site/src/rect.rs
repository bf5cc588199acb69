//! Rectangles in the plan, and random ones to start a layout from.

use std::f64::consts::TAU;

use glam::{DVec2, FloatExt};
use psm_geometry::planar::Polygon;
use psm_geometry::{Error, Number, Result};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::oriented_box::OrientedBox;
use crate::plane::direction;
use crate::{Site, check};

/// The most rectangles that [`random_rects`] makes at once.
pub const MAX_RECTS: usize = 2_000_000;

/// A rectangle at any angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// In the plan.
    pub centre: DVec2,
    /// The side that lies along `angle`.
    pub width: f64,
    /// The side across it.
    pub depth: f64,
    /// Of the width.
    pub angle: f64,
}

impl Rect {
    /// Fails unless both sides are more than zero and at most 10¹² m.
    pub fn new(centre: DVec2, width: f64, depth: f64, angle: f64) -> Result<Rect> {
        check::positive("a rectangle's width", width)?;
        check::positive("a rectangle's depth", depth)?;
        Ok(Rect { centre, width, depth, angle })
    }

    /// In m².
    pub fn area(&self) -> f64 {
        self.width * self.depth
    }

    /// Its four corners, anticlockwise.
    pub fn polygon(&self) -> Polygon {
        self.oriented_box().polygon()
    }

    pub(crate) fn size(&self) -> DVec2 {
        DVec2::new(self.width, self.depth)
    }

    pub(crate) fn oriented_box(&self) -> OrientedBox {
        OrientedBox { centre: self.centre, axis: direction(self.angle), half: self.size() / 2.0 }
    }
}

/// The sizes of [`random_rects`].
#[derive(Clone, Copy, Debug)]
pub enum Sizes {
    /// All alike.
    Equal {
        /// As [`Rect::width`].
        width: f64,
        /// As [`Rect::depth`].
        depth: f64,
    },
    /// Areas within 25% of `area`, and width over depth between the two `aspect`s.
    Varied {
        /// The mean, in m².
        area: f64,
        /// The least and the greatest.
        aspect: [f64; 2],
    },
}

impl Sizes {
    fn draw(self, random: &mut ChaCha8Rng) -> [f64; 2] {
        match self {
            Sizes::Equal { width, depth } => [width, depth],
            Sizes::Varied { area, aspect: [least, most] } => {
                let area = area * random.random_range(0.75..1.25);
                // Even in the logarithm, so that 1 : 2 is as likely as 2 : 1.
                let aspect = libm::exp(libm::log(least).lerp(libm::log(most), random.random()));
                [(area * aspect).sqrt(), (area / aspect).sqrt()]
            }
        }
    }
}

/// Rectangles at random points of the site and at random angles. They may overlap each other and the boundary.
pub fn random_rects(site: &Site, count: usize, sizes: Sizes, seed: u64) -> Result<Vec<Rect>> {
    if count > MAX_RECTS {
        return Err(Error::new(format!("{count} rectangles are too many: the limit is {MAX_RECTS}")));
    }
    if let Sizes::Varied { area, aspect: [least, most] } = sizes {
        check::positive("the area", area)?;
        check::positive("an aspect", least)?;
        if most < least {
            let (least, most) = (Number(least), Number(most));
            return Err(Error::new(format!("the aspect range runs backwards, from {least} to {most}"))
                .with_hint(format!("write {{{most}, {least}}}")));
        }
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let draw = |_| {
        let [width, depth] = sizes.draw(&mut random);
        Rect::new(site.random_point(&mut random), width, depth, random.random_range(0.0..TAU))
    };
    (0..count).map(draw).collect()
}
