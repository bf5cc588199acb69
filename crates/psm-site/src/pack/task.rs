//! A request to pack, prepared for the search.

use std::collections::BTreeMap;

use glam::DVec2;
use psm_geometry::planar::Polygon;

use crate::oriented_box::{OrientedBox, Penetration};
use crate::plane::direction;
use crate::{Alignment, Rect, Site};

/// Rectangles whose sides differ by less than this factor are much alike to place.
const CLASS_RATIO: f64 = 1.3;

/// The settings of [`pack`](crate::pack()).
#[derive(Clone, Copy)]
pub struct Packing<'a> {
    /// The least distance between two rectangles.
    pub gap: f64,
    /// The least distance to the outline and to holes.
    pub setback: f64,
    /// How long to search when the rectangles do not fit at once; 1000 is the usual effort.
    pub iterations: usize,
    /// The same seed gives the same layout, unless the search is stopped.
    pub seed: u64,
    /// Asked between steps; once it is true, the best layout so far is returned.
    pub should_stop: &'a dyn Fn() -> bool,
}

/// The further settings of [`pack_with`](crate::pack_with). The defaults are those of [`pack`](crate::pack()).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PackOptions<'a> {
    /// Ground that is taken. Rectangles keep the gap from it, as they do from each other.
    pub avoid: Option<&'a Site>,
    /// Whether a rectangle may stand across the alignment. If not, its width lies on the angle, or on the field's
    /// first arm.
    pub turn: bool,
    /// Whether rectangles that all find a place then share the ground evenly, however small the gap.
    pub spread: bool,
}

impl Default for PackOptions<'_> {
    fn default() -> Self {
        PackOptions { avoid: None, turn: true, spread: false }
    }
}

pub(super) struct Task<'a> {
    pub site: &'a Site,
    pub options: PackOptions<'a>,
    pub alignment: Alignment<'a>,
    /// The direction of every width, if the alignment is parallel.
    pub parallel_axis: DVec2,
    /// In the order given, without those for which there cannot be room.
    pub rects: Vec<Rect>,
    /// Their numbers by class of size, the largest class first.
    pub classes: Vec<Vec<usize>>,
    pub class_of: Vec<usize>,
    pub gap: f64,
    pub setback: f64,
    pub tolerance: f64,
    /// The origin and the spacing of the grid that indexes plots.
    pub corner: DVec2,
    pub cell: f64,
}

impl<'a> Task<'a> {
    pub fn new(
        site: &'a Site,
        alignment: Alignment<'a>,
        given: &[Rect],
        &Packing { gap, setback, .. }: &Packing,
        options: PackOptions<'a>,
    ) -> Self {
        let [low, high] = site.aabb();
        let tolerance = site.tolerance() / 2.0;
        let perimeter: f64 = site.parts().iter().flat_map(Polygon::edges).map(|[from, to]| from.distance(to)).sum();
        let room = site.area() + perimeter * gap / 2.0 + gap * gap * site.parts().len() as f64;
        let could_fit = |rect: &&Rect| {
            let (needed, available) = (rect.size() + 2.0 * setback - 4.0 * tolerance, high - low);
            needed.min_element() <= available.min_element()
                && needed.max_element() <= available.length()
                && rect.area() <= site.area() * (1.0 + 1e-9)
        };
        let mut rects = Vec::new();
        let mut classes = BTreeMap::<_, (f64, Vec<usize>)>::new();
        for rect in given.iter().filter(could_fit) {
            let padded = rect.size() + gap;
            let [long, short] = [padded.max_element(), padded.min_element()]
                .map(|side| (libm::log(side) / libm::log(CLASS_RATIO)).floor() as i32);
            let (taken, numbers) = classes.entry((long + short, long)).or_default();
            if *taken <= room {
                *taken += padded.element_product();
                numbers.push(rects.len());
                rects.push(*rect);
            }
        }
        let mut classes: Vec<Vec<usize>> = classes.into_values().rev().map(|(_, numbers)| numbers).collect();
        let mut class_of = vec![0; rects.len()];
        for (index, class) in classes.iter_mut().enumerate() {
            class.iter().for_each(|&number| class_of[number] = index);
            // A class is taken from its end. Rows of alike depths waste least.
            class.sort_by(|&a, &b| rects[a].size().min_element().total_cmp(&rects[b].size().min_element()));
        }
        let squares: f64 = rects.iter().map(|rect| (rect.size() + gap).length_squared()).sum();
        let cell = 1.5 * (squares / rects.len().max(1) as f64).sqrt();
        let parallel_axis = if let Alignment::Parallel(angle) = alignment { direction(angle) } else { DVec2::X };
        Task {
            site,
            options,
            alignment,
            parallel_axis,
            rects,
            classes,
            class_of,
            gap,
            setback,
            tolerance,
            corner: low,
            cell,
        }
    }

    /// The area that a rectangle takes, with its share of the gaps. The search places as much of it as it can.
    pub fn padded_area(&self, number: usize) -> f64 {
        (self.rects[number].size() + self.gap).element_product()
    }

    /// The gap at which the rectangles would take this share of the site; at least the one asked for.
    pub fn even_gap(&self, share: f64) -> f64 {
        let count = self.rects.len() as f64;
        let half_sides = self.rects.iter().map(|rect| rect.width + rect.depth).sum::<f64>() / count / 2.0;
        let spare = (share * self.site.area() - self.rects.iter().map(Rect::area).sum::<f64>()) / count;
        ((half_sides * half_sides + spare).sqrt() - half_sides).max(self.gap)
    }

    /// From one row of such rectangles to the next.
    pub fn pitch(&self, number: usize) -> f64 {
        self.rects[number].size().min_element() + self.gap
    }

    /// A rectangle with its long side along `long_axis`, before it is turned to the field.
    pub fn oriented(&self, number: usize, centre: DVec2, long_axis: DVec2) -> OrientedBox {
        let half = self.rects[number].size() / 2.0;
        OrientedBox { centre, half, axis: if half.x >= half.y { long_axis } else { long_axis.perp() } }
    }

    /// `None` if the plot is inside the site by the setback, and the gap away from what it avoids.
    pub fn boundary_penetration(&self, plot: &OrientedBox) -> Option<Penetration> {
        let way_out = |area: &Site, clearance: f64| {
            let (normal, length) = (area.nearest_boundary_point(plot.centre) - plot.centre).normalize_and_length();
            Some(Penetration { depth: length + plot.half.min_element() + clearance, normal })
        };
        if !self.site.contains(plot.centre) {
            return way_out(self.site, self.setback);
        }
        self.site.penetration(plot, self.setback).or_else(|| {
            let taken = self.options.avoid?;
            if taken.contains(plot.centre) { way_out(taken, self.gap) } else { taken.penetration(plot, self.gap) }
        })
    }
}
