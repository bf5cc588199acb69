//! Tells outlines from holes where a file gives only loose rings.

use glam::DVec2;
use psm_geometry::planar::{Polygon, extent};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::features::Rings;
use super::lines::{sides, signed_area};
use super::mending::{self, LARGEST_LOOP};
use crate::crs::projection::DEGREE;

/// Polygons in the order of their outer rings, each with that ring's position.
///
/// A ring inside an outline is its hole, and a ring inside a hole is an outline again. Rings that cannot all be holes
/// of the ring around them, such as plots that share their edges, stay outlines. A ring with a loop
/// narrower than `largest_loop` counts as sound.
pub fn nest(rings: Vec<Vec<DVec2>>, largest_loop: f64) -> Vec<(usize, Rings)> {
    nest_if(rings, largest_loop, &|_, _| true)
}

/// As a Shapefile has them: outlines run clockwise and holes the other way. So a hole may touch its outline.
pub fn nest_by_winding(rings: Vec<Vec<DVec2>>, largest_loop: f64) -> Vec<Rings> {
    if rings.len() == 1 {
        return vec![rings];
    }
    let (mut outlines, holes): (Vec<_>, Vec<_>) = rings.into_iter().partition(|ring| signed_area(ring) < 0.0);
    if outlines.is_empty() || holes.is_empty() {
        // Not every program keeps to the rule.
        outlines.extend(holes);
        return nest(outlines, largest_loop).into_iter().map(|(_, rings)| rings).collect();
    }
    let mut polygons: Vec<_> = outlines.into_iter().map(|outer| Polygon { outer, holes: Vec::new() }).collect();
    let sizes: Vec<_> = polygons.iter().map(|polygon| -signed_area(&polygon.outer)).collect();
    let boxes = polygons.iter().map(|polygon| extent(&polygon.outer)).enumerate();
    let boxes =
        boxes.map(|(at, (min, max))| GeomWithData::new(Rectangle::from_corners(min.to_array(), max.to_array()), at));
    let index = RTree::bulk_load(boxes.collect());
    let owner = |hole: &Vec<DVec2>| {
        let (inner, size) =
            (Vec::from_iter(sides(hole).take(3).map(|[from, to]| from.midpoint(to))), signed_area(hole));
        let near = index.locate_all_at_point(inner.first()?.to_array()).map(|found| found.data);
        let mut larger: Vec<_> = near.filter(|&at| sizes[at] > size).collect();
        larger.sort_by(|&a, &b| sizes[a].total_cmp(&sizes[b]).then(a.cmp(&b)));
        larger.into_iter().find(|&at| inner.iter().filter(|&&point| polygons[at].contains(point)).count() >= 2)
    };
    let owners: Vec<_> = holes.iter().map(owner).collect();
    let mut strays = Vec::new();
    for (hole, owner) in holes.into_iter().zip(owners) {
        owner.map_or(&mut strays, |at| &mut polygons[at].holes).push(hole);
    }
    let nested =
        polygons.into_iter().map(|Polygon { outer, holes }| Rings::from_iter([outer].into_iter().chain(holes)));
    if strays.is_empty() {
        return nested.collect();
    }
    // A hole in no outline shows that the winding means nothing here.
    let all = nested.flatten().chain(strays).collect();
    nest(all, largest_loop).into_iter().map(|(_, rings)| rings).collect()
}

/// The widest loop that is mended, for rings whose unit is not yet known.
pub fn largest_loop_in(rings: &Rings) -> f64 {
    let may_be_degrees = rings.iter().flatten().all(|point| point.abs().max_element() <= 360.0);
    LARGEST_LOOP / if may_be_degrees { DEGREE } else { 1.0 }
}

/// Given a ring, and those that lie directly inside it.
pub type MayBeHoles<'a> = &'a dyn Fn(&[DVec2], &[&[DVec2]]) -> bool;

pub fn nest_if(rings: Vec<Vec<DVec2>>, largest_loop: f64, may_be_holes: MayBeHoles) -> Vec<(usize, Rings)> {
    let filled = filled(&rings, largest_loop);
    let (by_size, inside) = containment(&filled);
    let mut polygons: Vec<_> = rings.iter().map(|ring| Some(vec![ring.clone()])).collect();
    let mended = |at: usize| filled[at].as_ref().map_or_else(Vec::new, |ring| ring.outer.clone());
    for at in by_size {
        if let Some(polygon) = &mut polygons[at]
            && !inside[at].is_empty()
            && may_be_holes(&rings[at], &Vec::from_iter(inside[at].iter().map(|&hole| &rings[hole][..])))
            && Polygon::new(mended(at), inside[at].iter().map(|&hole| mended(hole)).collect()).is_ok()
        {
            polygon.extend(inside[at].iter().map(|&hole| rings[hole].clone()));
            inside[at].iter().for_each(|&hole| polygons[hole] = None);
        }
    }
    polygons.into_iter().enumerate().filter_map(|(at, polygon)| Some((at, polygon?))).collect()
}

/// For each ring, whether it lies inside another.
pub fn enclosed(rings: Vec<Vec<DVec2>>, largest_loop: f64) -> Vec<bool> {
    let mut is_enclosed = vec![false; rings.len()];
    containment(&filled(&rings, largest_loop)).1.into_iter().flatten().for_each(|at| is_enclosed[at] = true);
    is_enclosed
}

fn filled(rings: &[Vec<DVec2>], largest_loop: f64) -> Vec<Option<Polygon>> {
    rings.iter().map(|ring| mending::polygon(&vec![ring.clone()], largest_loop).ok()).collect()
}

/// The sound rings from the largest down, and for each ring those that lie directly inside it.
fn containment(filled: &[Option<Polygon>]) -> (Vec<usize>, Vec<Vec<usize>>) {
    let mut by_size: Vec<_> =
        filled.iter().enumerate().filter_map(|(at, ring)| ring.as_ref().map(|ring| (at, ring, ring.area()))).collect();
    by_size.sort_by(|a, b| b.2.total_cmp(&a.2));
    let envelope = |ring: &Polygon| {
        let (min, max) = extent(&ring.outer);
        AABB::from_corners(min.to_array(), max.to_array())
    };
    let boxes = by_size.iter().enumerate();
    let boxes = boxes.map(|(rank, (_, ring, _))| GeomWithData::new(Rectangle::from_aabb(envelope(ring)), rank));
    let index = RTree::bulk_load(boxes.collect());

    let mut inside = vec![Vec::new(); filled.len()];
    for (rank, &(at, ring, _)) in by_size.iter().enumerate() {
        let near = index.locate_all_at_point(ring.outer[0].to_array()).map(|found| found.data);
        let mut larger: Vec<_> = near.filter(|&other| other < rank).collect();
        larger.sort_unstable();
        let encloses = |other: &Polygon| Polygon::new(other.outer.clone(), vec![ring.outer.clone()]).is_ok();
        if let Some(&parent) = larger.iter().rfind(|&&other| encloses(by_size[other].1)) {
            inside[by_size[parent].0].push(at);
        }
    }
    (by_size.into_iter().map(|(at, ..)| at).collect(), inside)
}
