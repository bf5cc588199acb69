//! Mends the flaws of less than a millimetre that rounding and tracing leave in an outline.

use glam::DVec2;
use psm_geometry::BooleanOp;
use psm_geometry::planar::{Polygon, extent, overlay};

use super::features::Rings;
use super::lines::{crossing, signed_area, width};

/// The widest loop that is mended, in metres.
pub const LARGEST_LOOP: f64 = 0.001;
/// The most corners in such a loop.
const MOST_CORNERS: usize = 32;

/// A polygon of an outer ring and its holes. `limit` is [`LARGEST_LOOP`] in their unit.
pub fn polygon(rings: &Rings, limit: f64) -> Result<Polygon, String> {
    let checked = |rings: Rings| {
        let mut rings = rings.into_iter();
        Polygon::new(rings.next().unwrap_or_default(), rings.collect()).map_err(|error| error.message)
    };
    checked(rings.clone()).or_else(|_| {
        let is_speck = |ring: &Vec<DVec2>| {
            let (min, max) = extent(ring);
            min.distance(max) < limit
        };
        let kept = rings.iter().enumerate().filter(|&(at, ring)| at == 0 || !is_speck(ring));
        let mended: Rings = kept.map(|(_, ring)| without_loops(ring, limit)).collect();
        checked(mended.clone()).or_else(|fault| with_holes_trimmed(mended, limit).ok_or(fault))
    })
}

fn without_loops(ring: &[DVec2], limit: f64) -> Vec<DVec2> {
    let mut mended = ring.to_vec();
    mended.dedup();
    // A walk misses the loop that it starts in, and no loop is outermost in every direction.
    for direction in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        let reach = |&at: &usize| mended[at].dot(direction);
        let Some(start) = (0..mended.len()).max_by(|a, b| reach(a).total_cmp(&reach(b))) else { break };
        mended.rotate_left(start);
        let mut walk = vec![mended[0]];
        for &point in mended[1..].iter().chain(&mended[..1]) {
            let last = walk.len() - 1;
            let closes_loop = |at: usize| {
                let knot = crossing([walk[at], walk[at + 1]], [walk[last], point])?;
                (width(&[&[knot], &walk[at + 1..]].concat()) < limit).then_some((at, knot))
            };
            if let Some((at, knot)) = (last.saturating_sub(MOST_CORNERS)..last.saturating_sub(1)).find_map(closes_loop)
            {
                walk.truncate(at + 1);
                walk.push(knot);
            }
            walk.push(point);
        }
        walk.pop();
        walk.dedup();
        mended = walk;
    }
    // In an outline that is itself so thin, a loop is no detail.
    let area = signed_area(&mended);
    if (area - signed_area(ring)).abs() < 0.01 * area.abs() { mended } else { ring.to_vec() }
}

/// For holes that reach over the outline by less than `limit`.
fn with_holes_trimmed(rings: Rings, limit: f64) -> Option<Polygon> {
    let filled: Vec<_> = rings.into_iter().map(|ring| Polygon::new(ring, Vec::new()).ok()).collect::<Option<_>>()?;
    let (outer, holes) = filled.split_at_checked(1)?;
    let outside = overlay(holes, outer, BooleanOp::Subtract);
    let [trimmed] = <[Polygon; 1]>::try_from(overlay(outer, holes, BooleanOp::Subtract)).ok()?;
    let area = |polygons: &[Polygon]| polygons.iter().map(Polygon::area).sum::<f64>();
    let overlap = trimmed.area() - (area(outer) - area(holes) + area(&outside));
    (overlap < limit * limit && outside.iter().all(|part| width(&part.outer) < limit)).then_some(trimmed)
}
