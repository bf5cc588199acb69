//! Sharing sites out by where they lie.

use glam::DVec2;
use psm_eval::Share;
use psm_geometry::planar::extent;
use psm_import::Site;

type Extent = (DVec2, DVec2);

pub(super) struct Areas {
    /// Missing for a site that is broken.
    extents: Vec<Option<Extent>>,
    /// The sites of each share, ascending.
    shares: Vec<Vec<usize>>,
}

impl Areas {
    /// As few as have at most `size` sites each, all about equal.
    pub fn new(sites: &[Site], size: usize) -> Areas {
        let extents = sites.iter().map(|site| site.polygon.as_ref().ok().map(|plan| extent(&plan.outer))).collect();
        let mut areas = Areas { extents, shares: Vec::new() };
        areas.divide(&mut Vec::from_iter(0..sites.len()), sites.len().div_ceil(size));
        areas
    }

    pub fn count(&self) -> usize {
        self.shares.len()
    }

    /// With every other site that is within `margin` of the box round its own.
    pub fn share(&self, number: usize, margin: f64) -> Option<Share> {
        let mut share = Share::default();
        share.own = self.shares.get(number)?.clone();
        let (least, most) = self.extent_of(&share.own);
        let is_near = |(min, max): Extent| (min - most).max(least - max).max(DVec2::ZERO).length() <= margin;
        let near = (0..self.extents.len()).filter(|&at| self.extents[at].is_some_and(is_near));
        share.around = near.filter(|at| share.own.binary_search(at).is_err()).collect();
        Some(share)
    }

    fn extent_of(&self, sites: &[usize]) -> Extent {
        let extents = sites.iter().filter_map(|&at| self.extents[at]);
        extents.reduce(|(least, most), (min, max)| (least.min(min), most.max(max))).unwrap_or_default()
    }

    /// Across the longer side, so that shares are about square and have short edges.
    fn divide(&mut self, sites: &mut [usize], count: usize) {
        if count <= 1 {
            sites.sort_unstable();
            return self.shares.push(sites.into());
        }
        let ((min, max), first_count) = (self.extent_of(sites), count / 2);
        let (axis, middle) = ((max - min).max_position(), sites.len() * first_count / count);
        let along = |at: usize| self.extents[at].map_or(0.0, |(min, max)| (min + max)[axis]);
        sites.select_nth_unstable_by(middle, |&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
        let (first, second) = sites.split_at_mut(middle);
        self.divide(first, first_count);
        self.divide(second, count - first_count);
    }
}
