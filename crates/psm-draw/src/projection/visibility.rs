//! Taking from a face what nearer ones hide.

use std::borrow::Cow;
use std::ops::ControlFlow;

use glam::DVec2;
use psm_geometry::planar::{extent, ring_edges};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::convex::{self, Ring};
use super::{Facet, Wire};
use crate::page::Extent;

/// Faces within so many tolerances of each other lie flush.
const FLUSH: f64 = 10.0;

type Entry = GeomWithData<Rectangle<[f64; 2]>, u32>;

/// Opaque faces, by their places on the paper.
pub struct Occluders {
    facets: Vec<Facet>,
    index: RTree<Entry>,
    tolerance: f64,
}

/// The part of an occluder that is in front of one face.
struct Cover<'o> {
    ring: Cow<'o, Ring>,
    extent: Extent,
}

impl Occluders {
    pub fn new(tolerance: f64) -> Occluders {
        Occluders { facets: Vec::new(), index: RTree::new(), tolerance }
    }

    pub fn facets(&self) -> &[Facet] {
        &self.facets
    }

    pub fn extend(&mut self, facets: Vec<Facet>) {
        let entry = |(facet, at): (&Facet, u32)| {
            let (min, max) = facet.extent();
            Entry::new(Rectangle::from_corners(min.into(), max.into()), at)
        };
        let known = self.facets.len();
        self.facets.extend(facets);
        if self.facets.len() - known < known / 16 {
            self.facets.iter().zip(0..).skip(known).for_each(|new| self.index.insert(entry(new)));
        } else {
            self.index = RTree::bulk_load(self.facets.iter().zip(0..).map(entry).collect());
        }
    }

    /// Whether nothing of it shows.
    pub fn hide(&self, facet: &Facet) -> bool {
        self.each_visible(facet, |_| ControlFlow::Break(())).is_continue()
    }

    pub fn visible_parts(&self, facet: &Facet) -> Vec<Facet> {
        let mut parts = Vec::new();
        _ = self.each_visible(facet, |ring| {
            parts.push(Facet { ring, ..*facet });
            ControlFlow::Continue(())
        });
        parts
    }

    /// A wire along the edge of a nearer face is hidden, since that edge is drawn.
    pub fn visible_stretches(&self, wire: &Wire) -> Vec<Wire> {
        let ([from, to], flat) = (wire.ends, wire.ends.map(|end| end.truncate()));
        let (min, max) = extent(&flat);
        let hidden = self.around((min - self.tolerance, max + self.tolerance)).filter_map(|occluder| {
            let insides = convex::sides(&occluder.ring).map(|side| flat.map(|end| side(end) + self.tolerance));
            let lead = wire.ends.map(|end| occluder.depth_at(end.truncate()) - end.z - self.flush(occluder));
            convex::stretch_inside(insides.chain([lead]))
        });
        let mut hidden: Vec<_> = hidden.filter(|[start, end]| start < end).collect();
        hidden.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut stretches, mut reached) = (Vec::new(), 0.0_f64);
        for [start, end] in hidden.into_iter().chain([[1.0; 2]]) {
            if (start - reached) * flat[0].distance(flat[1]) > FLUSH * self.tolerance {
                stretches.push(Wire { ends: [from.lerp(to, reached), from.lerp(to, start)], ..*wire });
            }
            reached = reached.max(end);
        }
        stretches
    }

    fn around(&self, (min, max): Extent) -> impl Iterator<Item = &Facet> {
        let entries = self.index.locate_in_envelope_intersecting(AABB::from_corners(min.into(), max.into()));
        entries.map(|entry| &self.facets[entry.data as usize])
    }

    /// Depth is less certain on a steep face.
    fn flush(&self, facet: &Facet) -> f64 {
        FLUSH * self.tolerance * (1.0 + facet.plane.truncate().abs().max_element().min(100.0))
    }

    /// Each cover splits what is left into a few parts, which then meet only the covers that reach them.
    fn each_visible(&self, facet: &Facet, mut visit: impl FnMut(Ring) -> ControlFlow<()>) -> ControlFlow<()> {
        let (tolerance, (min, max)) = (self.tolerance, facet.extent());
        // Neighbours that only touch its box are left out.
        let margin = ((max - min) / 2.0).min(DVec2::splat(tolerance));
        let covers = self.around((min + margin, max - margin)).filter_map(|occluder| self.cover(occluder, facet));
        let covers: Vec<_> = covers.collect();
        let mut waiting = vec![(facet.ring.clone(), Vec::from_iter(&covers))];
        while let Some((ring, mut covers)) = waiting.pop() {
            let (min, max) = extent(&ring);
            let (middle, size) = (min.midpoint(max), (max - min).max(DVec2::splat(tolerance)));
            // A large cover leaves little, and one in the middle shares the others out evenly.
            let merit = |Cover { extent: (low, high), .. }: &Cover| {
                let (low, high) = (low.max(min), high.min(max));
                (high - low).element_product() / (1.0 + 16.0 * ((low.midpoint(high) - middle) / size).length_squared())
            };
            let merits = covers.iter().map(|cover| merit(cover)).enumerate();
            let Some((best, _)) = merits.max_by(|a, b| a.1.total_cmp(&b.1)) else {
                if convex::is_wide(&ring, 2.0 * tolerance) {
                    visit(ring)?;
                }
                continue;
            };
            let Some(parts) = convex::subtract(&ring, &covers.swap_remove(best).ring, tolerance) else {
                let covers = self.reaching(&ring, &covers);
                waiting.push((ring, covers));
                continue;
            };
            waiting.extend(parts.into_iter().map(|part| {
                let covers = self.reaching(&part, &covers);
                (part, covers)
            }));
        }
        ControlFlow::Continue(())
    }

    fn reaching<'c>(&self, ring: &Ring, covers: &[&'c Cover<'c>]) -> Vec<&'c Cover<'c>> {
        let (min, max) = extent(ring);
        let overlaps =
            |cover: &&Cover| (cover.extent.1.min(max) - cover.extent.0.max(min)).min_element() > self.tolerance;
        let mut reaching: Vec<_> = covers.iter().copied().filter(overlaps).collect();
        // The boxes have settled it for sides that are level or upright.
        for [from, to] in ring_edges(ring).filter(|[from, to]| (to - from).abs().min_element() > self.tolerance) {
            let side = convex::side([from, to]);
            reaching.retain(|cover| cover.ring.iter().any(|&corner| side(corner) > self.tolerance));
        }
        reaching
    }

    fn cover<'o>(&self, occluder: &'o Facet, facet: &Facet) -> Option<Cover<'o>> {
        let (difference, flush) = (occluder.plane - facet.plane, self.flush(facet).min(self.flush(occluder)));
        let lead = |point: DVec2| difference.dot(point.extend(1.0));
        let range = |ring: &Ring| {
            ring.iter().fold((f64::MAX, f64::MIN), |(low, high), &at| (low.min(lead(at)), high.max(lead(at))))
        };
        // Where they overlap, the lead lies within both ranges.
        let (own, other) = (range(&facet.ring), range(&occluder.ring));
        let (least, most) = (own.0.max(other.0), own.1.min(other.1));
        let ring = if most <= flush {
            let precedence = |one: &Facet| (one.is_cut, one.rank);
            (least >= -flush && precedence(occluder) > precedence(facet)).then_some(Cow::Borrowed(&occluder.ring))?
        } else if least >= -flush {
            Cow::Borrowed(&occluder.ring)
        } else {
            let per_metre = difference.truncate().length();
            let [ahead, _] = convex::split(occluder.ring.clone(), |point| lead(point) / per_metre, self.tolerance);
            Cow::Owned(ahead)
        };
        (!ring.is_empty()).then(|| Cover { extent: extent(&*ring), ring })
    }
}
