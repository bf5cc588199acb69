//! Cutting away what nearer faces hide, for drawings that have no fills to do it.

use glam::DVec2;
use psm_geometry::BooleanOp;
use psm_geometry::planar::{Polygon, extent, overlay};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::figures::{FLUSH, Figure};

/// Boxes round this many pieces of a face are tried one by one.
const FEW_PIECES: usize = 16;

type Extent = (DVec2, DVec2);
type Occluder<'a> = GeomWithData<Rectangle<[f64; 3]>, &'a Figure>;

/// Flat faces, by their places on the paper and their heights above it.
pub struct Occluders<'a>(RTree<Occluder<'a>>);

impl<'a> Occluders<'a> {
    pub fn new(facets: impl Iterator<Item = &'a Figure>) -> Self {
        let entry = |facet: &'a Figure| {
            let (min, max) = extent(facet.points());
            let [low, high] = [min, max].map(|corner| corner.extend(facet.height).to_array());
            GeomWithData::new(Rectangle::from_corners(low, high), facet)
        };
        Occluders(RTree::bulk_load(facets.filter(|facet| !facet.polygons.is_empty()).map(entry).collect()))
    }

    /// Of one flat face, or of lines.
    pub fn visible_part(&self, facet: &Figure) -> Figure {
        let lines = facet.lines.iter().flat_map(|&line| {
            let occluders: Vec<_> =
                self.candidates(facet, &line).flat_map(|occluder| part_in_front(occluder.data, facet, &line)).collect();
            visible_segments(line, &occluders)
        });
        let polygons = facet.polygons.iter().flat_map(|polygon| self.visible_areas(facet, polygon));
        Figure { polygons: polygons.collect(), lines: lines.collect(), ..Figure::default() }
    }

    /// Occluders that overlap each other are costly together, and most faces are gone after a few of their many. So they
    /// come in growing batches, the largest first, and only while they lie over something that is left.
    fn visible_areas(&self, facet: &Figure, polygon: &Polygon) -> Vec<Polygon> {
        let (mut seen, whole) = (vec![polygon.clone()], extent(&polygon.outer));
        let (mut unread, mut waiting, mut batch_size) = (self.candidates(facet, &polygon.outer), Vec::new(), 1);
        while !seen.is_empty() {
            let left: Vec<_> = match seen.len() {
                ..=FEW_PIECES => seen.iter().map(|piece| extent(&piece.outer)).collect(),
                _ => vec![extent(seen.iter().flat_map(|piece| &piece.outer))],
            };
            let matters =
                |occluder: &&Occluder| left.iter().any(|&piece| overlap(occluder, piece).min_element() > FLUSH / 2.0);
            waiting.retain(matters);
            waiting.extend(unread.by_ref().filter(matters).take(32 * batch_size - waiting.len()));
            if waiting.is_empty() {
                break;
            }
            waiting.sort_by(|a, b| overlap(a, whole).element_product().total_cmp(&overlap(b, whole).element_product()));
            let largest = waiting.drain(waiting.len().saturating_sub(batch_size)..);
            let batch: Vec<_> =
                largest.flat_map(|occluder| part_in_front(occluder.data, facet, &polygon.outer)).collect();
            if !batch.is_empty() {
                seen = overlay(&seen, &batch, BooleanOp::Subtract);
                seen.retain(is_wide);
            }
            batch_size += batch_size.div_ceil(2);
        }
        seen
    }

    /// The faces that may be nearer than this one, around these of its corners.
    fn candidates(&self, facet: &Figure, corners: &[DVec2]) -> impl Iterator<Item = &Occluder<'a>> {
        let (min, max) = extent(corners);
        let lowest = corners.iter().map(|&corner| facet.plane_height(corner)).fold(f64::INFINITY, f64::min);
        // Neighbours that only touch its box are left out.
        let margin = ((max - min) / 2.0).min(DVec2::splat(FLUSH));
        let nearer = AABB::from_corners(
            (min + margin).extend(lowest + FLUSH).to_array(),
            (max - margin).extend(f64::MAX).to_array(),
        );
        self.0.locate_in_envelope_intersecting(nearer)
    }
}

/// The width and height that an occluder's box shares with another.
fn overlap(occluder: &Occluder, (min, max): Extent) -> DVec2 {
    let [low, high] = [occluder.geom().lower(), occluder.geom().upper()].map(|corner| DVec2::from_slice(&corner));
    high.min(max) - low.max(min)
}

/// The part of an occluder that is nearer than a face, around these of its corners.
fn part_in_front(occluder: &Figure, facet: &Figure, corners: &[DVec2]) -> Vec<Polygon> {
    let lead = |point: DVec2| occluder.plane_height(point) - facet.plane_height(point);
    let leads = || corners.iter().map(|&corner| lead(corner));
    if leads().all(|lead| lead <= FLUSH) {
        Vec::new()
    } else if leads().all(|lead| lead >= -FLUSH) {
        occluder.polygons.clone()
    } else {
        let (min, max) = extent(corners);
        let ahead = Polygon { outer: clip_box((min - 1.0, max + 1.0), lead), holes: Vec::new() };
        overlay(&occluder.polygons, &[ahead], BooleanOp::Intersect)
    }
}

/// A strip narrower than [`FLUSH`] is not drawn.
fn is_wide(polygon: &Polygon) -> bool {
    2.0 * polygon.area() > FLUSH * polygon.edges().map(|[from, to]| from.distance(to)).sum::<f64>()
}

/// The ring round the part of a box in which a linear function is positive.
fn clip_box((min, max): Extent, function: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let corners = [min, min.with_x(max.x), max, min.with_y(max.y), min].map(|corner| (corner, function(corner)));
    let mut ring = Vec::new();
    for &[(from, here), (to, there)] in corners.array_windows() {
        ring.extend((here >= 0.0).then_some(from));
        ring.extend((here * there < 0.0).then(|| from.lerp(to, here / (here - there))));
    }
    ring
}

/// A line along the joint between two occluders is hidden; one along the edge of a single one is not.
fn visible_segments([from, to]: [DVec2; 2], occluders: &[Polygon]) -> Vec<[DVec2; 2]> {
    let (along, length) = (to - from).normalize_and_length();
    let mut events = Vec::new();
    for (side, offset) in [-FLUSH, FLUSH].into_iter().enumerate() {
        for edge in occluders.iter().flat_map(Polygon::edges) {
            let [a, b] = edge.map(|end| DVec2::new(along.dot(end - from), along.perp_dot(end - from) - offset));
            if (a.y > 0.0) != (b.y > 0.0) {
                let at = a.x + (b.x - a.x) * a.y / (a.y - b.y);
                events.push((at.clamp(0.0, length), side, if a.y > 0.0 { 1 } else { -1 }));
            }
        }
    }
    events.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut segments, mut depths, mut last) = (Vec::<[f64; 2]>::new(), [0; 2], 0.0);
    for (at, side, change) in events.into_iter().chain([(length, 0, 0)]) {
        if depths.contains(&0) {
            match segments.last_mut() {
                Some([_, end]) if *end == last => *end = at,
                _ => segments.push([last, at]),
            }
        }
        depths[side] += change;
        last = at;
    }
    segments.retain(|[start, end]| end - start > FLUSH);
    segments.into_iter().map(|segment| segment.map(|at| from + along * at)).collect()
}
