//! Where the points of a shape came from, while it is inside a `modify` or a `recompose`.

use glam::DVec3;

/// A point's place in the shape that an edit opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Origin {
    /// In that shape's coordinates, before anything moved.
    pub rest: DVec3,
    /// The vertex it is a copy of, unless a division made it.
    pub vertex: Option<u32>,
    /// The connected part it belongs to. Parts that merely touch are never joined.
    pub island: u32,
}

/// For each point of a mesh, its origin in every edit that is open around it, outermost first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origins {
    depth: usize,
    entries: Vec<Origin>,
}

impl Origins {
    /// How many edits are open.
    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.depth == 0
    }

    pub(crate) fn of(&self, point: u32) -> &[Origin] {
        &self.entries[point as usize * self.depth..][..self.depth]
    }

    /// Its origin in the innermost edit, of which there must be one.
    pub(crate) fn innermost(&self, point: u32) -> Origin {
        self.of(point)[self.depth - 1]
    }

    /// Whether an open edit needs this point to match its pieces up again.
    pub(crate) fn is_anchor(&self, point: u32) -> bool {
        self.of(point).iter().any(|origin| origin.vertex.is_some())
    }

    pub(crate) fn select(&self, points: &[u32]) -> Origins {
        Origins { depth: self.depth, entries: points.iter().flat_map(|&point| self.of(point)).copied().collect() }
    }

    /// With one more edit open, in which the points have these origins.
    pub(crate) fn deepened(&self, innermost: impl Iterator<Item = Origin>) -> Origins {
        let entries = (0..).zip(innermost).flat_map(|(point, last)| self.of(point).iter().copied().chain([last]));
        Origins { depth: self.depth + 1, entries: entries.collect() }
    }

    /// Forgets all but the outermost `depth` edits.
    pub(crate) fn truncate(&mut self, depth: usize) {
        if depth < self.depth {
            self.entries = self.entries.chunks(self.depth).flat_map(|point| &point[..depth]).copied().collect();
            self.depth = depth;
        }
    }

    /// Adds the origins of further points, keeping only the edits that both sides know.
    pub(super) fn extend(&mut self, more: &Origins) {
        self.truncate(more.depth);
        self.entries.extend(more.entries.chunks(more.depth.max(1)).flat_map(|point| &point[..self.depth]));
    }

    /// Adds the origins of a point that is interpolated as in `Mesh::add_blend`.
    pub(super) fn add_blend(&mut self, start: u32, weights: &[(u32, f64)]) {
        for level in 0..self.depth {
            let rest = blend(start, weights, |point| self.of(point)[level].rest);
            self.entries.push(Origin { rest, vertex: None, island: self.of(start)[level].island });
        }
    }
}

/// From `start`, the given fraction of the way towards each of some other points.
pub(super) fn blend(start: u32, weights: &[(u32, f64)], position: impl Fn(u32) -> DVec3) -> DVec3 {
    position(start) + weights.iter().map(|&(other, weight)| (position(other) - position(start)) * weight).sum::<DVec3>()
}
