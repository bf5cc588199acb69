//! Where pictures lie on a shape: what `project` sets.

use std::hash::{Hash, Hasher};

use glam::{DVec2, DVec3, UVec2};
use psm_geometry::{Frame, Shape};

/// How a shape gets its texture coordinates. No number is NaN.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mapping {
    /// Fixed to the world, at the picture's own size.
    #[default]
    World,
    /// Fixed to where some shape once was.
    Planar(Box<Planar>),
    /// Stretched over each terminal.
    Fit(AtlasTile),
}

/// A picture that repeats over the front of a box.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Planar {
    /// At the lower left corner of the front, and never mirrored.
    pub frame: Frame,
    /// Of the box.
    pub size: DVec3,
    /// The width and the height of the picture, in metres.
    pub repetition: DVec2,
    /// From the corner of the box to that of the picture, in metres.
    pub offset: DVec2,
}

impl Planar {
    /// On the bounding box of a shape.
    pub fn new(shape: &Shape, repetition: DVec2, offset: DVec2) -> Planar {
        let frame = readable(shape.frame);
        let bounds = shape.bounds_in(&frame);
        Planar { frame: frame.moved_to(bounds.min.with_z(bounds.max.z)), size: bounds.size(), repetition, offset }
    }

    /// Whether a mirror has stood this frame on its head, which a picture does not follow.
    pub fn is_upside_down(frame: &Frame) -> bool {
        frame.is_mirrored() && frame.axes.y_axis.y < -1e-6
    }
}

/// Without its mirroring.
fn readable(mut frame: Frame) -> Frame {
    if Planar::is_upside_down(&frame) {
        frame.axes.y_axis = -frame.axes.y_axis;
    }
    frame.unmirrored()
}

impl Eq for Planar {}

impl Hash for Planar {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let vectors = [self.frame.origin, self.frame.axes.x_axis, self.repetition.extend(0.0), self.offset.extend(0.0)];
        vectors.map(|vector| (vector + 0.0).to_array().map(f64::to_bits)).hash(hasher);
    }
}

/// One cell of a picture that is divided evenly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AtlasTile {
    cell: UVec2,
    counts: UVec2,
}

impl AtlasTile {
    /// All of the picture.
    pub const WHOLE: AtlasTile = AtlasTile { cell: UVec2::ZERO, counts: UVec2::ONE };

    /// The column and the row count from 0 at the lower left. `None` if there is no such cell.
    pub fn new(cell: UVec2, counts: UVec2) -> Option<AtlasTile> {
        cell.cmplt(counts).all().then_some(AtlasTile { cell, counts })
    }

    /// Its column and row, and the numbers of columns and rows.
    pub fn to_array(self) -> [u32; 4] {
        [self.cell.x, self.cell.y, self.counts.x, self.counts.y]
    }

    /// From shares of the tile to shares of the picture, both to the right and upward.
    pub fn in_picture(self, place: DVec2) -> DVec2 {
        (self.cell.as_dvec2() + place) / self.counts.as_dvec2()
    }
}
