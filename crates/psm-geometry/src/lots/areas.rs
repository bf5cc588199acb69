//! Where to cut a sheet so that its pieces have given areas.

use glam::{DVec2, dvec2};

use crate::flat::{Flat, in_plan};
use crate::memory::Algorithm;
use crate::planar::Polygon;
use crate::{Axis, Error, Number, Result, Shape, Size};

/// Keeps sums of sizes finite.
const LARGEST_SIZE: f64 = 1e100;

/// What [`Shape::lengths_for_areas`] gives.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AreaLengths {
    /// For a [`Division::split`](crate::Division::split): one for each of the areas.
    pub lengths: Vec<Size>,
    /// The area that the sizes cover and the whole area, if a rest is dropped.
    pub shortfall: Option<(f64, f64)>,
}

impl Shape {
    /// The lengths along `axis` of pieces with these areas. The area of a box or a prism is that of its base.
    pub fn lengths_for_areas(&self, axis: Axis, areas: &[Size]) -> Result<AreaLengths> {
        if self.is_empty() {
            return Ok(AreaLengths::default());
        }
        let _room = Algorithm::Outline.reserve(self.stored_point_count());
        let flat = Flat::of_sheet_or_prism(self, "splitArea")?;
        let gradient = in_plan(flat.plane.axes.row(axis.index()));
        let is_across = flat.thickness * flat.normal()[axis.index()].abs() <= flat.tolerance;
        if !is_across || gradient.length() * self.size().length() <= flat.tolerance {
            let name = ["x", "y", "z"][axis.index()];
            return Err(Error::new(format!("the area of this {} does not spread along {name}", self.type_name()))
                .with_hint("a level sheet or a storey divides by area on x and z, and a facade on x and y"));
        }
        // x is the shape's own coordinate, and y is scaled so that areas stay what they are.
        let unrolled = |point: DVec2| dvec2(gradient.dot(point), gradient.perp_dot(point) / gradient.length_squared());
        let outline = flat.outline();
        let edges: Vec<_> = outline.iter().flat_map(Polygon::edges).map(|edge| edge.map(unrolled)).collect();
        let profile = Profile::new(&edges);
        let (whole, length) = (profile.area(), profile.reach(f64::INFINITY));
        let (mut covered, mut reached, mut lengths) = (0.0, 0.0, Vec::with_capacity(areas.len()));
        // An area this close to the whole is the whole: at a tip, its rounding would move the cut a long way.
        let nearly_whole = whole * (1.0 - 1e-12);
        for area in resolved(areas, whole)? {
            covered += area;
            let reach = if covered >= nearly_whole { length } else { profile.reach(covered).max(reached) };
            lengths.push(Size::Fixed(reach - std::mem::replace(&mut reached, reach)));
        }
        Ok(AreaLengths { lengths, shortfall: (reached < length - flat.tolerance).then_some((covered, whole)) })
    }
}

/// Each size in m².
fn resolved(sizes: &[Size], whole: f64) -> Result<Vec<f64>> {
    let amount = |size: Size| match size {
        Size::Fixed(amount) | Size::Floating(amount) => amount.min(LARGEST_SIZE),
        Size::Share(share) => (share * whole).min(LARGEST_SIZE),
    };
    if let Some(slot) = sizes.iter().position(|&size| amount(size) < -crate::tolerance(whole)) {
        return Err(Error::new(format!("area {} of this division is negative", slot + 1))
            .with_hint(format!("the shape measures {} m²", Number(whole))));
    }
    let is_floating = |size: &Size| matches!(size, Size::Floating(_));
    let total = |floats: bool| -> f64 {
        sizes.iter().filter(|size| is_floating(size) == floats).map(|&size| amount(size).max(0.0)).sum()
    };
    let (room, weight) = ((whole - total(false)).max(0.0), total(true));
    let area = |size: &Size| match amount(*size) {
        ..=0.0 => 0.0,
        own if is_floating(size) => own / weight * room,
        own => own,
    };
    Ok(sizes.iter().map(area).collect())
}

/// How wide an area is along x. Between two of its corners, the width is linear.
struct Profile {
    /// The x of each corner, ascending.
    stops: Vec<f64>,
    /// The width at both ends of each slab between two stops.
    widths: Vec<DVec2>,
    /// The area before each stop.
    before: Vec<f64>,
}

impl Profile {
    fn new(edges: &[[DVec2; 2]]) -> Profile {
        let mut stops: Vec<f64> = edges.iter().map(|edge| edge[0].x).collect();
        stops.sort_by(f64::total_cmp);
        stops.dedup();
        let mut widths = Vec::with_capacity(stops.len());
        add_widths(&stops, edges, DVec2::ZERO, &mut widths);
        let mut before = vec![0.0];
        for (slab, width) in stops.windows(2).zip(&widths) {
            before.push(before[before.len() - 1] + (slab[1] - slab[0]) * width.element_sum() / 2.0);
        }
        Profile { stops, widths, before }
    }

    fn area(&self) -> f64 {
        self.before[self.widths.len()]
    }

    /// How far from the low end this much area is reached.
    fn reach(&self, area: f64) -> f64 {
        let slab = self.before[1..].partition_point(|&before| before < area);
        let start = self.stops.get(slab).map_or(0.0, |stop| stop - self.stops[0]);
        let Some(width) = self.widths.get(slab).filter(|_| area > self.before[slab]) else { return start };
        let (length, rest) = (self.stops[slab + 1] - self.stops[slab], area - self.before[slab]);
        let at_cut = (width.x * width.x + 2.0 * rest * (width.y - width.x) / length).max(0.0).sqrt();
        start + (2.0 * rest / (width.x + at_cut)).min(length)
    }
}

/// Halves the stops as a segment tree does, so that a long edge is added once for many slabs. `carried` is what the
/// edges that span all these stops give at their two ends.
fn add_widths(stops: &[f64], edges: &[[DVec2; 2]], mut carried: DVec2, widths: &mut Vec<DVec2>) {
    let [west, .., east] = *stops else { return };
    let mut partial = Vec::new();
    for &[from, to] in edges {
        let (low, high) = (from.x.min(to.x), from.x.max(to.x));
        if low <= west && high >= east {
            let heights = (dvec2(west, east) - from.x) / (to.x - from.x) * (to.y - from.y) + from.y;
            carried += if from.x > to.x { heights } else { -heights };
        } else if low < east && high > west && low < high {
            partial.push([from, to]);
        }
    }
    if stops.len() == 2 {
        return widths.push(carried.max(DVec2::ZERO));
    }
    let half = stops.len() / 2;
    let middle = carried.x + (carried.y - carried.x) * ((stops[half] - west) / (east - west));
    add_widths(&stops[..=half], &partial, carried.with_y(middle), widths);
    add_widths(&stops[half..], &partial, carried.with_x(middle), widths);
}
