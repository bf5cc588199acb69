//! How a program wants its model shown: drawings, cameras, notes and dimensions, and where on the globe it is.

mod paper;
mod perspective;

use std::sync::Arc;

use glam::DVec3;
use indexmap::IndexMap;
use psm_geometry::Shape;
use psm_geometry::memory::{self, Need};
use rustc_hash::FxBuildHasher;

use crate::NodeId;
pub use paper::{Paper, Scale};
pub use perspective::Perspective;

/// What a drawing shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// What the standard drawing of its name does, or else all from above.
    Standard,
    /// A floor plan, cut at this height.
    Plan(f64),
    /// An elevation, or a section through a point.
    Looking {
        /// Of unit length.
        direction: DVec3,
        /// A point of the plane that cuts.
        through: Option<DVec3>,
    },
}

/// One call of `drawing`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ListedDrawing {
    /// What it shows.
    pub projection: Projection,
    /// Chosen to fit, if it is missing.
    pub scale: Option<Scale>,
    /// Likewise.
    pub paper: Option<Paper>,
}

impl ListedDrawing {
    /// From the arguments of `drawing`.
    pub fn new(projection: Projection, scale: Option<Scale>, paper: Option<Paper>) -> ListedDrawing {
        ListedDrawing { projection, scale, paper }
    }
}

/// One call of `note`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// As the program gave it.
    pub text: Arc<str>,
    /// What it is written on.
    pub shape: Shape,
    /// The node that had that shape.
    pub node: NodeId,
}

/// Where a plan lies on the globe, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location {
    /// North of the equator.
    pub latitude: f64,
    /// East of Greenwich.
    pub longitude: f64,
    /// From the plan's north to true north, anticlockwise.
    pub north: f64,
}

/// All that a program has said about showing its model. None of it is in any count.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Presentation {
    /// By name, in the order of their sheets.
    pub drawings: IndexMap<Arc<str>, ListedDrawing, FxBuildHasher>,
    /// By name.
    pub cameras: IndexMap<Arc<str>, Perspective, FxBuildHasher>,
    /// In the order of derivation.
    pub notes: Vec<Note>,
    /// The two ends of each.
    pub dimensions: Vec<[DVec3; 2]>,
    /// As `location` has set it; with several sites, on the first.
    pub location: Option<Location>,
}

impl Presentation {
    /// Writes on a shape.
    pub fn add_note(&mut self, text: Arc<str>, shape: Shape, node: NodeId) {
        memory::grow(&mut self.notes, 1, Need::Values);
        self.notes.push(Note { text, shape, node });
    }

    /// Every site runs the same program, so of those with one name the first counts.
    pub(crate) fn append(&mut self, later: Presentation, relocated: impl Fn(NodeId) -> NodeId) {
        later.drawings.into_iter().for_each(|(name, drawing)| _ = self.drawings.entry(name).or_insert(drawing));
        later.cameras.into_iter().for_each(|(name, camera)| _ = self.cameras.entry(name).or_insert(camera));
        self.notes.extend(later.notes.into_iter().map(|note| Note { node: relocated(note.node), ..note }));
        self.dimensions.extend(later.dimensions);
        self.location = self.location.or(later.location);
    }
}
