//! Cutting a site into blocks and streets along the field, in two again and again.

mod cut;
mod polyline;

use psm_geometry::planar::{Polygon, smallest_rectangle};
use psm_geometry::{Error, Number, Result};

use crate::plane::{aabb_in_axes, direction};
use crate::{Alignment, Site, check};
use cut::{Arm, Cut, area, cut};

const MAX_BLOCKS: usize = 1 << 17;
/// A factor on limits, so that one that is missed by no more than rounding is met.
const LIMIT_SLACK: f64 = 1.0 - 1e-9;

/// How [`divide`] cuts a site.
#[derive(Clone, Copy, Debug)]
pub struct Division<'a> {
    /// Which blocks are cut, and along which arm.
    pub cuts: Cuts<'a>,
    /// The share of the area on the first side of each cut: south or west, in a field of 0°.
    pub ratio: f64,
    /// The width of the strip taken out along each cut.
    pub street: f64,
}

/// What decides the cuts.
#[derive(Clone, Copy, Debug)]
pub enum Cuts<'a> {
    /// Each block across its long direction, as far as the limits allow.
    Adaptive(Limits),
    /// The tree in pre-order: `0` cuts along the [0°, 90°) arm, `1` along the other, `2` is a block.
    Code(&'a str),
}

/// When adaptive cutting stops.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most cuts on the way to any block.
    pub depth: usize,
    /// No cut may leave a block smaller than this, in m².
    pub min_area: f64,
    /// Of short side over long side, unless the block that was cut was worse.
    pub min_elongation: f64,
}

/// What a [`Part`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    /// Ground between cuts.
    Block,
    /// The strip along a cut.
    Street,
}

/// One connected piece of the site. [`Site::is_on_boundary`] tells its old edges from the new ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// A block or a street.
    pub kind: PartKind,
    /// In the plan.
    pub polygon: Polygon,
    /// The field at its centroid.
    pub angle: f64,
}

/// The blocks, first sides before second sides, and then the streets in the order they were cut.
pub fn divide(site: &Site, alignment: Alignment, division: &Division) -> Result<Vec<Part>> {
    check::not_negative("the street's width", division.street)?;
    if !(division.ratio > 0.0 && division.ratio < 1.0) {
        return Err(Error::new(format!("the ratio must be between 0 and 1, but is {}", Number(division.ratio)))
            .with_hint("it is the share of the area on the first side of each cut"));
    }
    let mut divider = Divider { alignment, division, blocks: Vec::new(), streets: Vec::new() };
    match division.cuts {
        Cuts::Adaptive(limits) => divider.adaptively(site, limits)?,
        Cuts::Code(code) => divider.by_code(site, code)?,
    }
    let part = |kind| move |polygon: Polygon| Part { kind, angle: alignment.angle(polygon.centroid()), polygon };
    let blocks = divider.blocks.into_iter().map(part(PartKind::Block));
    Ok(blocks.chain(divider.streets.into_iter().map(part(PartKind::Street))).collect())
}

struct Divider<'a> {
    alignment: Alignment<'a>,
    division: &'a Division<'a>,
    blocks: Vec<Polygon>,
    streets: Vec<Polygon>,
}

impl Divider<'_> {
    fn adaptively(&mut self, site: &Site, limits: Limits) -> Result<()> {
        check::not_negative("minArea", limits.min_area)?;
        if !(0.0..=1.0).contains(&limits.min_elongation) {
            let message = format!("minElongation must be from 0 to 1, but is {}", Number(limits.min_elongation));
            return Err(Error::new(message).with_hint("it is a block's short side over its long side"));
        }
        let too_many = || {
            Error::new(format!("a depth of {} could make more than {MAX_BLOCKS} blocks", limits.depth))
                .with_hint("each level doubles the blocks: lower the depth, or set minArea")
        };
        let room_for = site.area() / limits.min_area.max(self.division.street.powi(2));
        if limits.depth > MAX_BLOCKS.ilog2() as usize && room_for > MAX_BLOCKS as f64 {
            return Err(too_many());
        }
        let mut pending: Vec<_> = site.parts().iter().rev().map(|part| (part.clone(), limits.depth)).collect();
        while let Some((block, depth)) = pending.pop() {
            match (depth > 0).then(|| self.allowed_cut(&block, limits)).flatten() {
                Some(Cut { sides, streets }) => {
                    self.streets.extend(streets);
                    pending.extend(sides.into_iter().flatten().rev().map(|part| (part, depth - 1)));
                }
                None => self.blocks.push(block),
            }
            if self.blocks.len() + pending.len() > MAX_BLOCKS {
                return Err(too_many());
            }
        }
        Ok(())
    }

    fn allowed_cut(&self, block: &Polygon, limits: Limits) -> Option<Cut> {
        if block.area() < 2.0 * limits.min_area * LIMIT_SLACK {
            return None;
        }
        let first_arm = direction(self.alignment.angle(block.centroid()));
        let [low, high] = aabb_in_axes(first_arm, &block.outer);
        let size = high - low;
        let arms = if size.x >= size.y * LIMIT_SLACK { [Arm::Second, Arm::First] } else { [Arm::First, Arm::Second] };
        let own = elongation(block);
        arms.into_iter().find_map(|arm| {
            // A block that is already too thin may always be cut across: the tail of a tapered one gets thinner first.
            let is_remedy = own < limits.min_elongation * LIMIT_SLACK && arm == arms[0];
            let least = if is_remedy { 0.0 } else { limits.min_elongation.min(own) * LIMIT_SLACK };
            let allowed = |part: &Polygon| part.area() >= limits.min_area * LIMIT_SLACK && elongation(part) >= least;
            let cut = cut(std::slice::from_ref(block), self.alignment, arm, self.division.ratio, self.division.street);
            cut.sides.iter().all(|side| !side.is_empty() && side.iter().all(allowed)).then_some(cut)
        })
    }

    fn by_code(&mut self, site: &Site, code: &str) -> Result<()> {
        let mut pending = vec![site.parts().to_vec()];
        for (at, arm) in parse(code)?.into_iter().enumerate() {
            let parts = pending.pop().unwrap_or_default();
            let Some(arm) = arm else {
                self.blocks.extend(parts);
                continue;
            };
            let Cut { sides: [first, second], streets } =
                cut(&parts, self.alignment, arm, self.division.ratio, self.division.street);
            if first.is_empty() || second.is_empty() {
                let (position, area) = (at + 1, Number(area(&parts)));
                let message =
                    format!("digit {position} of the code cuts a block of {area} m², leaving nothing on one side");
                return Err(Error::new(message).with_hint("use a narrower street, or a 2 there"));
            }
            self.streets.extend(streets);
            pending.extend([second, first]);
        }
        self.blocks.extend(pending.into_iter().rev().flatten());
        Ok(())
    }
}

/// The arm of each cut, or `None` for a block.
fn parse(code: &str) -> Result<Vec<Option<Arm>>> {
    const DIGITS: &str = "0 cuts along the field's first arm, 1 along the other, and 2 is a block";
    if code.len() > 2 * MAX_BLOCKS {
        return Err(Error::new(format!("the code is too long: the limit is {} digits", 2 * MAX_BLOCKS)));
    }
    let mut open = 1;
    let mut steps = Vec::new();
    for (at, digit) in code.chars().enumerate() {
        let arm = match digit {
            '0' => Some(Arm::First),
            '1' => Some(Arm::Second),
            '2' => None,
            _ => return Err(Error::new(format!("the code has {digit:?} at position {}", at + 1)).with_hint(DIGITS)),
        };
        if open == 0 && arm.is_some() {
            let message = format!("digit {} of the code is a cut, but every block is finished before it", at + 1);
            return Err(Error::new(message).with_hint(DIGITS));
        }
        open = if arm.is_some() { open + 1 } else { usize::saturating_sub(open, 1) };
        steps.push(arm);
    }
    Ok(steps)
}

/// Short side over long side of the smallest enclosing rectangle.
fn elongation(polygon: &Polygon) -> f64 {
    let size = smallest_rectangle(&polygon.outer).size;
    size.y / size.x
}
