//! Tells outlines from holes where a file gives only loose rings.

use glam::DVec2;
use psm_geometry::planar::Polygon;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::features::{Rings, extent};

/// Polygons in the order of their outer rings, each with that ring's position.
///
/// A ring inside an outline is its hole, and a ring inside a hole is an outline again. Rings that cannot all be holes
/// of the ring around them, such as plots that share their edges, stay outlines.
pub fn nest(rings: Vec<Vec<DVec2>>) -> Vec<(usize, Rings)> {
    let filled: Vec<_> = rings.iter().map(|ring| Polygon::new(ring.clone(), Vec::new()).ok()).collect();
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

    let mut inside = vec![Vec::new(); rings.len()];
    for (rank, &(at, ring, _)) in by_size.iter().enumerate() {
        let near = index.locate_all_at_point(ring.outer[0].to_array()).map(|found| found.data);
        let mut larger: Vec<_> = near.filter(|&other| other < rank).collect();
        larger.sort_unstable();
        let encloses = |other: &Polygon| Polygon::new(other.outer.clone(), vec![ring.outer.clone()]).is_ok();
        if let Some(&parent) = larger.iter().rfind(|&&other| encloses(by_size[other].1)) {
            inside[by_size[parent].0].push(at);
        }
    }

    let mut polygons: Vec<_> = rings.iter().map(|ring| Some(vec![ring.clone()])).collect();
    for &(at, ring, _) in &by_size {
        let holes: Vec<_> = inside[at].iter().map(|&hole| rings[hole].clone()).collect();
        if let Some(polygon) = &mut polygons[at]
            && !holes.is_empty()
            && Polygon::new(ring.outer.clone(), holes.clone()).is_ok()
        {
            polygon.extend(holes);
            inside[at].iter().for_each(|&hole| polygons[hole] = None);
        }
    }
    polygons.into_iter().enumerate().filter_map(|(at, polygon)| Some((at, polygon?))).collect()
}
