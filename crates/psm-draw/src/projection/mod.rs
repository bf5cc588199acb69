//! What can be seen of some shapes in a parallel view, exactly and as vectors.
//!
//! All is in the view's own coordinates: x to the right, y up and z towards the viewer. `facets` cuts a shape and
//! flattens it into convex faces, `visibility` takes from each what nearer ones hide, and `borders` finds which of the
//! visible pieces meet along which lines. `chains` joins lines end to end.

mod borders;
mod chains;
mod convex;
mod facets;
mod visibility;

use glam::{DVec2, DVec3};
use psm_geometry::memory::Work;
use psm_geometry::planar::extent;
use psm_geometry::{Bounds, Frame, Shape};
use psm_import::Result;
use rayon::prelude::*;

use crate::page::{Extent, corners};
pub use borders::{Border, borders};
pub use chains::chains;
use convex::Ring;
pub use facets::{clipped_line, crossings, plan_lines};
use visibility::Occluders;

/// So many shapes at least are tried against what is known to hide, before more of that is known.
const SMALLEST_BATCH: usize = 256;

/// A view, and the part of it that is drawn.
#[derive(Clone, Copy)]
pub struct Window {
    pub frame: Frame,
    pub extent: Extent,
    /// Facets per full turn.
    pub segments: u32,
}

/// A shape to look at.
#[derive(Clone, Copy)]
pub struct Target {
    pub bounds: Bounds,
    /// All that is nearer is taken away.
    pub cut: f64,
    /// How much farther away it is taken to be.
    pub setback: f64,
    /// Of two that lie flush, the higher shows.
    pub rank: u64,
    pub is_opaque: bool,
}

/// A convex part of a flat face.
#[derive(Clone)]
pub struct Facet {
    /// Anticlockwise.
    pub ring: Ring,
    /// Its z is this times (x, y, 1).
    pub plane: DVec3,
    pub target: u32,
    pub is_cut: bool,
    rank: u64,
}

/// An edge for itself, or a sheet that is seen edge on or is cut.
#[derive(Clone, Copy)]
pub struct Wire {
    pub ends: [DVec3; 2],
    pub target: u32,
    pub is_cut: bool,
}

#[derive(Default)]
pub struct Seen {
    /// No two overlap.
    pub opaque: Vec<Facet>,
    /// Those of one target follow each other.
    pub clear: Vec<Facet>,
    pub wires: Vec<Wire>,
}

impl Window {
    /// Points that are nearer to each other are the same.
    pub fn tolerance(&self) -> f64 {
        let (min, max) = self.extent;
        (1e-8 * (max - min).max_element()).max(10.0 * psm_geometry::tolerance(self.frame.origin.abs().max_element()))
    }

    /// `shape_of` gives the target at a position, in the world.
    ///
    /// Shapes are taken from near to far, and only faces that show are kept to hide others. So the work for each shape
    /// does not grow with the number of those in front of it.
    pub fn see(&self, targets: &[Target], shape_of: impl Fn(usize) -> Shape + Sync) -> Result<Seen> {
        let tolerance = self.tolerance();
        let (min, max) = self.extent;
        let is_within = |Target { bounds, .. }: &Target| {
            bounds.min.truncate().cmple(max).all() && bounds.max.truncate().cmpge(min).all()
        };
        let nearest = |target: &Target| target.bounds.max.z.min(target.cut) - target.setback;
        let mut order: Vec<_> = (targets.iter().zip(0_u32..))
            .filter(|(target, _)| is_within(target))
            .map(|(target, at)| (if target.is_opaque { nearest(target) } else { f64::MIN }, at))
            .collect();
        order.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

        let (mut opaque, mut clear, mut wires) = (Occluders::new(tolerance), Vec::new(), Vec::new());
        let mut rest = &order[..];
        while !rest.is_empty() {
            let batch;
            (batch, rest) = rest.split_at(rest.len().min(opaque.facets().len().max(SMALLEST_BATCH)));
            let look_at = |&(_, at): &(f64, u32)| -> Result<(Vec<Facet>, Vec<Wire>)> {
                let target = &targets[at as usize];
                let outline = (target.bounds.min.truncate().max(min), target.bounds.max.truncate().min(max));
                let front = Facet {
                    ring: Ring::from_slice(&corners(outline)),
                    plane: DVec3::Z * nearest(target),
                    target: at,
                    is_cut: false,
                    rank: u64::MAX,
                };
                if (outline.1 - outline.0).min_element() > 100.0 * tolerance && opaque.hide(&front) {
                    return Ok(Default::default());
                }
                let (mut facets, wires) = facets::of(shape_of(at as usize), target, at, self)?;
                facets.retain(|facet| !opaque.hide(facet));
                Ok((facets, wires))
            };
            drop(Work::DrawnSurfaces.reserve(opaque.facets().len() + batch.len()));
            let found = batch.par_iter().map(look_at).collect::<Vec<_>>();
            let mut hiding = Vec::new();
            for (found, &(_, at)) in found.into_iter().zip(batch) {
                let (facets, own_wires) = found?;
                if targets[at as usize].is_opaque { &mut hiding } else { &mut clear }.extend(facets);
                wires.extend(own_wires);
            }
            opaque.extend(hiding);
        }
        drop(Work::DrawnSurfaces.reserve(opaque.facets().len() + clear.len()));
        let visible = |facets: &[Facet]| facets.par_iter().flat_map_iter(|facet| opaque.visible_parts(facet)).collect();
        let wires = wires.par_iter().flat_map_iter(|wire| opaque.visible_stretches(wire)).collect();
        Ok(Seen { opaque: visible(opaque.facets()), clear: visible(&clear), wires })
    }
}

impl AsRef<[DVec2]> for Facet {
    fn as_ref(&self) -> &[DVec2] {
        &self.ring
    }
}

impl Facet {
    /// The z of its plane, also beyond its edges.
    pub fn depth_at(&self, point: DVec2) -> f64 {
        self.plane.dot(point.extend(1.0))
    }

    /// Towards the viewer.
    pub fn normal(&self) -> DVec3 {
        (-self.plane).with_z(1.0).normalize()
    }

    pub fn extent(&self) -> Extent {
        extent(&self.ring)
    }

    /// A point well inside it.
    pub fn middle(&self) -> DVec2 {
        self.ring.iter().sum::<DVec2>() / self.ring.len() as f64
    }

    /// Its edge counts.
    pub fn contains(&self, point: DVec2) -> bool {
        convex::sides(&self.ring).all(|side| side(point) >= -1e-9)
    }

    /// The part of it where a linear function is 0.
    pub fn crossing(&self, function: impl Fn(DVec2) -> f64) -> Option<[DVec2; 2]> {
        let mut points = psm_geometry::planar::ring_edges(&self.ring).filter_map(|ends| {
            let [from, to] = ends.map(&function);
            ((from > 0.0) != (to > 0.0)).then(|| ends[0].lerp(ends[1], from / (from - to)))
        });
        Some([points.next()?, points.next()?])
    }
}
