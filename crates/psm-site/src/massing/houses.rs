//! Terraced houses, one to a lot, each from side to side of it.

use glam::DVec2;
use psm_geometry::planar::{Polygon, signed_area};
use psm_geometry::{Interval, Result};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::brief::{Brief, Footprint, Mass};
use super::storeys::share_storeys;
use crate::convex::HalfPlane;
use crate::oriented_box::OrientedBox;
use crate::plane::{aabb_in_axes, direction};
use crate::strips::Strips;
use crate::{Site, check};

/// In metres: the narrowest house, and the least garden behind one.
const LEAST_WIDTH: f64 = 4.0;
const LEAST_GARDEN: f64 = 3.0;
/// A house is no wider than this many times the usual lot.
const WIDEST: f64 = 1.3;
/// On a short lot, a house has this share of the depth.
const SHALLOWEST: f64 = 0.75;
/// On a bend, a house follows the sides of its lot if a rectangle would fill this share of the space between them.
const NEARLY_SQUARE: f64 = 0.85;
/// Where lots must stay empty, those that are built on come in terraces of about so many.
const TERRACE: f64 = 4.0;

/// A house or none for each lot, `yard` behind its front. A lot is a polygon and an angle, with the street to the
/// right of that. Of the brief, the gap does not apply.
pub fn houses(site: &Site, lots: &[(Polygon, f64)], yard: f64, depth: f64, brief: &Brief) -> Result<Vec<Option<Mass>>> {
    brief.check()?;
    check::not_negative("the yard", yard)?;
    check::at_least("the depth", depth, LEAST_WIDTH)?;
    let mut widths: Vec<f64> =
        lots.iter().map(|(lot, angle)| extent_along(&lot.outer, direction(*angle)).length()).collect();
    widths.sort_by(f64::total_cmp);
    let widest = WIDEST * widths.get(widths.len() / 2).unwrap_or(&0.0);
    let siting = Siting { yard, depth, widest, setback: brief.setback };
    let house = |at: usize| {
        let of_depth = |depth| House::on(&lots[at], towards_its_row(lots, at), site, Siting { depth, ..siting });
        of_depth(depth).or_else(|| of_depth(SHALLOWEST * depth))
    };
    let mut houses: Vec<_> = (0..lots.len()).map(house).collect();
    if brief.spacing > 0.0 {
        keep_apart(&mut houses, brief.spacing * brief.floor_height * brief.storeys as f64);
    }
    thin_out(&mut houses, brief.footprint.min(brief.floor_area));
    let areas: Vec<f64> = houses.iter().flatten().map(House::area).collect();
    let mut storeys = share_storeys(&areas, brief.floor_area, brief.storeys).into_iter();
    Ok(houses.into_iter().map(|house| house?.footprint.raised(storeys.next()?)).collect())
}

/// The way along a lot to the nearest that is listed beside it and faces the same street.
fn towards_its_row(lots: &[(Polygon, f64)], at: usize) -> f64 {
    let (centre, axis) = (lots[at].0.centroid(), direction(lots[at].1));
    let beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|other| lots.get(other));
    let ways = beside.filter(|(_, angle)| direction(*angle).dot(axis) > 0.9).map(|(lot, _)| lot.centroid() - centre);
    ways.min_by(|a, b| a.length().total_cmp(&b.length())).map_or(0.0, |way| way.dot(axis))
}

fn extent_along(points: &[DVec2], axis: DVec2) -> Interval {
    let [low, high] = aabb_in_axes(axis, points);
    Interval::new(low.x, high.x)
}

#[derive(Clone, Copy)]
struct Siting {
    yard: f64,
    depth: f64,
    widest: f64,
    setback: f64,
}

struct House {
    footprint: Footprint,
    /// Round the footprint.
    bounds: OrientedBox,
}

impl House {
    fn on(
        &(ref lot, angle): &(Polygon, f64),
        row: f64,
        site: &Site,
        Siting { yard, depth, widest, setback }: Siting,
    ) -> Option<House> {
        let axis = direction(angle);
        let strips = Strips::new(lot, axis, depth + LEAST_GARDEN, 0.0, &[]);
        let across = Interval::new(strips.range().from + yard, strips.range().from + yard + depth);
        let run = strips.runs(across.from).into_iter().max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let house = |polygon, bounds: OrientedBox| {
            let is_clear = site.penetration(&bounds, setback).is_none();
            is_clear.then_some(House { footprint: Footprint { polygon, angle }, bounds })
        };
        let faces = [(-axis.perp(), -across.from), (axis.perp(), across.to)];
        let band = faces
            .into_iter()
            .fold(lot.outer.clone(), |ring, (normal, offset)| HalfPlane { normal, offset }.clip_ring(&ring));
        let is_plain = lot.holes.is_empty() && run.length() * depth >= NEARLY_SQUARE * signed_area(&band);
        if is_plain
            && (LEAST_WIDTH..=widest).contains(&run.length())
            && let bounds = OrientedBox::spanning(axis, extent_along(&band, axis), across)
            && let Some(house) = house(Polygon { outer: band, holes: Vec::new() }, bounds)
        {
            return Some(house);
        }
        // A house that does not fill its lot adjoins the rest of its row.
        let widest = run.length().min(widest);
        let widths = (0..16).map(|step| widest * (1.0 - f64::from(step) / 16.0)).filter(|&width| width >= LEAST_WIDTH);
        let ends = widths.flat_map(|width| {
            let [first, last] = [Interval::new(run.from, run.from + width), Interval::new(run.to - width, run.to)];
            if row > 0.0 { [last, first] } else { [first, last] }
        });
        ends.map(|along| OrientedBox::spanning(axis, along, across)).find_map(|bounds| house(bounds.polygon(), bounds))
    }

    fn area(&self) -> f64 {
        self.footprint.polygon.area()
    }

    /// Whether the other stands within this distance before the middle of its front or its back.
    fn looks_onto(&self, other: &House, distance: f64) -> bool {
        let OrientedBox { centre, axis, half } = self.bounds;
        [-1.0, 1.0].into_iter().any(|sense| {
            let centre = centre + axis.perp() * sense * (half.y + distance / 2.0);
            let view = OrientedBox { centre, axis, half: DVec2::new(half.x * NEARLY_SQUARE, distance / 2.0) };
            view.penetration(&other.bounds, 0.0, 1e-6).is_some()
        })
    }
}

/// Leaves out each house that would look onto an earlier one, or be looked onto.
fn keep_apart(houses: &mut [Option<House>], distance: f64) {
    let mut kept: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>> = RTree::new();
    for number in 0..houses.len() {
        let Some(house) = &houses[number] else { continue };
        let [[from, to], [low, high]] = [distance, 0.0].map(|margin| house.bounds.aabb(margin).map(<[f64; 2]>::from));
        let is_too_near = |other: &House| house.looks_onto(other, distance) || other.looks_onto(house, distance);
        let around = AABB::from_corners(from, to);
        if kept.locate_in_envelope_intersecting(around).filter_map(|it| houses[it.data].as_ref()).any(is_too_near) {
            houses[number] = None;
        } else {
            kept.insert(GeomWithData::new(Rectangle::from_corners(low, high), number));
        }
    }
}

/// Leaves lots empty, evenly along the streets, until the houses cover no more than `footprint`.
fn thin_out(houses: &mut [Option<House>], footprint: f64) {
    let mut ahead: f64 = houses.iter().flatten().map(House::area).sum();
    let share = footprint / ahead;
    let (mut left, mut is_building) = (footprint * (1.0 + 1e-12), true);
    for place in houses {
        let Some(area) = place.as_ref().map(House::area) else { continue };
        ahead -= area;
        // A terrace goes on until it is some way ahead of an even spread, and the next starts as far behind.
        let credit = left - share * ahead - area / 2.0;
        let swing = (TERRACE - 1.0) * area * (1.0 - share).max(0.0) / 2.0;
        is_building = area <= left && (left >= ahead + area || credit >= if is_building { -swing } else { swing });
        if is_building {
            left -= area;
        } else {
            *place = None;
        }
    }
}
