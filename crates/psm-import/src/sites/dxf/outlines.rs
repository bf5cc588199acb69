//! From placed figures to polygons: lines are joined, copies are dropped, and holes are found.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::f64::consts::PI;

use glam::DVec2;
use psm_geometry::planar::extent;
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};

use super::blocks::Placed;
use super::figure::{Figure, Precision, Role};
use super::joining::{Area, Numbered, join};
use super::network::segment_tree;
use crate::sites::features::Rings;
use crate::sites::lines::{sides, width};
use crate::sites::nesting::{MayBeHoles, nest_if};

/// A polygon or a fault, with the position of the first figure that draws it.
pub type Outline = (usize, Result<Rings, String>);

/// Whether a ring is no more than a line in plan.
pub fn is_flat(ring: &[DVec2]) -> bool {
    let (min, max) = extent(ring);
    ring.len() < 3 || width(ring) <= 1e-9 * min.distance(max)
}

/// Each closed figure just as it is drawn, or as a hole of another on its layer.
pub fn as_drawn(placed: &[Placed], precision: Precision) -> Vec<Outline> {
    let areas = figures(placed).map(|(source, figure)| area(source, figure)).collect();
    in_order(placed, nested(placed, areas, precision, &|_, _| true))
}

/// All that the figures enclose, and the positions of those that enclose nothing. If the layers were not `chosen`, a
/// hatch is also the copy of an outline on another layer.
pub fn enclosed(placed: &[Placed], precision: Precision, chosen: bool) -> Result<(Vec<Outline>, Vec<usize>), String> {
    let (mut rings, mut hatches, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for (source, figure) in figures(placed) {
        match figure.role {
            Role::Closed if !is_flat(&figure.paths[0]) => rings.push(area(source, figure)),
            Role::Filled if !is_flat(&figure.paths[0]) => hatches.push(area(source, figure)),
            _ => open.push((source, figure)),
        }
    }

    let mut layers = BTreeMap::<&str, (Vec<Numbered>, Vec<Area>)>::new();
    open.into_iter().for_each(|one| layers.entry(&placed[one.0].layer.key).or_default().0.push(one));
    rings.drain(..).for_each(|ring| layers.entry(&placed[ring.source].layer.key).or_default().1.push(ring));
    let (mut loose, has_several_layers) = (Vec::new(), layers.len() > 1);
    for (open, mut outlines) in layers.into_values() {
        loose.extend(join(open, &mut outlines, precision)?);
        rings.append(&mut outlines);
    }
    if has_several_layers {
        // Unless it was chosen, a line that crosses another layer's outline is more likely a pipe than a boundary.
        let mut outlines = if chosen { std::mem::take(&mut rings) } else { Vec::new() };
        loose.sort_by_key(|&(source, _)| source);
        loose = join(loose, &mut outlines, precision)?;
        rings.append(&mut outlines);
    }

    let shares_layer = |a: &Area, b: &Area| placed[a.source].layer.key == placed[b.source].layer.key;
    rings.sort_by_key(|ring| ring.source);
    let rings = distinct(rings, |ring| precision.largest_gap(&ring.rings[0]), shares_layer);
    let mut areas = nested(placed, rings, precision, &|outer, inner| lie_clear(outer, inner, precision));
    if !hatches.is_empty() {
        // A hatch usually fills an outline that is drawn as well. Whichever has more holes stays.
        areas.extend(hatches);
        areas.sort_by_key(|area| Reverse(area.rings.len()));
        let is_hatch = |area: &Area| placed[area.source].figure.as_ref().is_ok_and(|own| own.role == Role::Filled);
        let may_repeat = |a: &Area, b: &Area| (is_hatch(a) || is_hatch(b)) && (!chosen || shares_layer(a, b));
        areas = distinct(areas, |area| precision.largest_gap(&area.rings[0]) + sag(area, precision), may_repeat);
    }
    Ok((in_order(placed, areas), loose.into_iter().map(|(source, _)| source).collect()))
}

fn figures<'p>(placed: &'p [Placed]) -> impl Iterator<Item = Numbered<'p>> {
    placed.iter().enumerate().filter_map(|(source, one)| Some((source, one.figure.as_ref().ok()?)))
}

fn area(source: usize, figure: &Figure<DVec2>) -> Area {
    Area { source, rings: figure.paths.clone(), is_curved: figure.is_curved }
}

fn nested(placed: &[Placed], rings: Vec<Area>, precision: Precision, may_be_holes: MayBeHoles) -> Vec<Area> {
    let on_layer = |mut layer: Vec<Area>| {
        let loose = layer.iter_mut().filter_map(|ring| ring.rings.pop()).collect();
        nest_if(loose, precision.largest_loop(), may_be_holes)
            .into_iter()
            .map(move |(at, rings)| Area { rings, ..layer[at] })
    };
    let mut layers = BTreeMap::<&str, Vec<Area>>::new();
    rings.into_iter().for_each(|ring| layers.entry(&placed[ring.source].layer.key).or_default().push(ring));
    layers.into_values().flat_map(on_layer).collect()
}

/// A ring that shares a side with the one around it is a plot in its estate, and no hole.
fn lie_clear(outer: &[DVec2], inner: &[&[DVec2]], precision: Precision) -> bool {
    let (tree, gap) = (segment_tree(sides(outer).filter(|[from, to]| from != to)), precision.largest_gap(outer));
    let mut middles = inner.iter().flat_map(|ring| sides(ring)).map(|[from, to]| from.midpoint(to));
    middles.all(|middle| tree.locate_within_distance(middle.into(), gap * gap).next().is_none())
}

/// With the figures that could not be read.
fn in_order(placed: &[Placed], areas: Vec<Area>) -> Vec<Outline> {
    let faults = placed.iter().enumerate().filter_map(|(at, one)| Some((at, Err(one.figure.as_ref().err()?.clone()))));
    let mut outlines: Vec<_> = areas.into_iter().map(|area| (area.source, Ok(area.rings))).chain(faults).collect();
    outlines.sort_by_key(|&(source, _)| source);
    outlines
}

/// How far the facets of an outline may lie from its true curves.
fn sag(area: &Area, precision: Precision) -> f64 {
    let (min, max) = extent(&area.rings[0]);
    if area.is_curved { min.distance(max) * (1.0 - libm::cos(PI / precision.segments)) } else { 0.0 }
}

/// Without those whose outer ring follows an earlier one's to within `tolerance`.
fn distinct(
    areas: Vec<Area>,
    tolerance: impl Fn(&Area) -> f64,
    may_repeat: impl Fn(&Area, &Area) -> bool,
) -> Vec<Area> {
    let (mut kept, mut boxes) = (Vec::<Area>::new(), RTree::<GeomWithData<[f64; 4], usize>>::new());
    for area in areas {
        let (ring, tolerance) = (&area.rings[0], tolerance(&area));
        let (min, max) = extent(ring);
        let corners = [min.x, min.y, max.x, max.y];
        // What is further out is refused later, and would overflow in the tree.
        if corners.iter().all(|number| number.abs() < 1e15) {
            let near = AABB::from_corners(corners.map(|at| at - tolerance), corners.map(|at| at + tolerance));
            let is_copy = |other: &Area| {
                may_repeat(&area, other)
                    && follows(ring, &other.rings[0], tolerance)
                    && follows(&other.rings[0], ring, tolerance)
            };
            if boxes.locate_in_envelope(near).any(|other| is_copy(&kept[other.data])) {
                continue;
            }
            boxes.insert(GeomWithData::new(corners, kept.len()));
        }
        kept.push(area);
    }
    kept
}

/// Whether each corner of a ring is close to another ring.
fn follows(ring: &[DVec2], other: &[DVec2], tolerance: f64) -> bool {
    let tree = segment_tree(sides(other).filter(|[from, to]| from != to));
    ring.iter().all(|&point| tree.locate_within_distance(point.into(), tolerance * tolerance).next().is_some())
}
