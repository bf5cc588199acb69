//! Keeping texts off each other.

use glam::DVec2;
use psm_geometry::planar::{extent, ring_edges};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::page::{Align, Extent, Mark, Purpose, Text, WHITE};

/// Anticlockwise.
pub type Quad = [DVec2; 4];

/// The parts of a sheet that are taken.
pub struct Labels {
    area: Extent,
    taken: RTree<GeomWithData<Rectangle<[f64; 2]>, Quad>>,
}

/// Lines of text that are placed as one.
#[derive(Clone)]
pub struct Label {
    pub lines: Vec<Text>,
    pub outline: Quad,
}

impl Labels {
    pub fn new(area: Extent) -> Labels {
        Labels { area, taken: RTree::new() }
    }

    pub fn is_free(&self, quad: &Quad) -> bool {
        let (min, max) = extent(quad);
        let is_beside = |one: &Quad, other: &Quad| {
            ring_edges(one).any(|[from, to]| other.iter().all(|&corner| (to - from).perp_dot(corner - from) <= 0.0))
        };
        let mut near = self.taken.locate_in_envelope_intersecting(AABB::from_corners(min.into(), max.into()));
        min.cmpge(self.area.0 - 3.0).all()
            && max.cmple(self.area.1 + 3.0).all()
            && near.all(|other| is_beside(quad, &other.data) || is_beside(&other.data, quad))
    }

    pub fn take(&mut self, mut quad: Quad) {
        let (min, max) = extent(&quad);
        if psm_geometry::planar::signed_area(&quad) < 0.0 {
            quad.reverse();
        }
        if (max - min).is_finite() {
            self.taken.insert(GeomWithData::new(Rectangle::from_corners(min.into(), max.into()), quad));
        }
    }

    /// Keeps texts off a line.
    pub fn take_line(&mut self, from: DVec2, to: DVec2, width: f64) {
        let aside = (to - from).normalize_or(DVec2::X).perp() * width / 2.0;
        self.take([from - aside, to - aside, to + aside, from + aside]);
    }

    /// The first of them that is free, which is then taken.
    pub fn place(&mut self, choices: impl IntoIterator<Item = Label>) -> Option<Label> {
        let label = choices.into_iter().find(|label| self.is_free(&label.outline))?;
        self.take(label.outline);
        Some(label)
    }
}

impl Label {
    /// The lines below each other, round the origin. Each keeps its size and weight.
    pub fn stacked(lines: impl IntoIterator<Item = Text>, align: Align) -> Label {
        let mut lines: Vec<_> = lines.into_iter().collect();
        let width = lines.iter().map(Text::width).fold(0.0, f64::max);
        let height: f64 = lines.iter().map(|line| 1.2 * line.size).sum();
        let mut top = height / 2.0;
        for line in &mut lines {
            (line.at, line.align) =
                (DVec2::new(width * (f64::from(align as u8) - 1.0) / 2.0, top - 0.95 * line.size), align);
            top -= 1.2 * line.size;
        }
        let half = DVec2::new(width / 2.0 + 0.3, height / 2.0);
        Label { lines, outline: crate::page::corners((-half, half)) }
    }

    pub fn single(text: Text) -> Label {
        Label::stacked([text], Align::Middle)
    }

    /// While it is still round the origin.
    pub fn half_size(&self) -> DVec2 {
        self.outline[2]
    }

    pub fn outline_at(&self, middle: DVec2, along: DVec2) -> Quad {
        self.outline.map(|corner| middle + along.rotate(corner))
    }

    pub fn at(&self, middle: DVec2, along: DVec2) -> Label {
        let lines = self.lines.iter().map(|line| Text { at: middle + along.rotate(line.at), along, ..line.clone() });
        Label { lines: lines.collect(), outline: self.outline_at(middle, along) }
    }

    pub fn marks(self) -> impl Iterator<Item = Mark> {
        self.lines.into_iter().map(Mark::Text)
    }

    /// On a patch of paper that covers what is under it.
    pub fn on_plate(self, alpha: f32) -> impl Iterator<Item = Mark> {
        let plate = crate::page::Fill { rings: vec![self.outline.into()], color: WHITE, alpha, purpose: Purpose::Tint };
        std::iter::once(Mark::Fill(plate)).chain(self.marks())
    }
}
