//! What every picture and every writer is given.

use psm_geometry::{Axis, Shape};
use psm_import::Georeference;
use psm_model::{Kind, Model, Terminal, TerminalId};

/// Where the camera of a picture stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    /// From the front right, along the diagonal of a cube.
    #[default]
    Iso,
    /// From above, with north up.
    Top,
    /// From the south.
    Front,
    /// From the east.
    Right,
    /// From any direction.
    Angles {
        /// In degrees, from the front towards the right.
        azimuth: f64,
        /// In degrees above the horizon.
        elevation: f64,
    },
}

/// A section: all beyond `position` along a world axis is taken away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// The axis that the plane is square to.
    pub axis: Axis,
    /// In metres.
    pub position: f64,
}

/// Which terminals make one object of a glTF or OBJ file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Merge {
    /// The parts of one element. Other terminals are joined by their label, within their room or storey.
    Element,
    /// All that look the same.
    Look,
}

/// What to draw or write, and how. Start from [`ExportSpec::new`], and set its fields.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct ExportSpec<'a> {
    /// The tree that the terminals belong to.
    pub model: &'a Model,
    /// What to write, in order; voids included.
    pub terminals: &'a [TerminalId],
    /// Whether pictures and meshes show voids.
    pub voids: bool,
    /// Facets per full turn.
    pub segments: u32,
    /// Forces `EXT_mesh_gpu_instancing` on or off.
    pub instancing: Option<bool>,
    /// Joins the meshes of glTF and OBJ, which are then not instanced.
    pub merge: Option<Merge>,
    /// Whether IFC has the parts of each element too.
    pub parts: bool,
    /// Of a picture.
    pub view: View,
    /// Of a picture, in pixels.
    pub size: (u32, u32),
    /// For pictures and drawings.
    pub cut: Option<Cut>,
    /// How the plan lies on the map.
    pub georeference: Option<&'a Georeference>,
}

impl<'a> ExportSpec<'a> {
    /// With the defaults of `psm run`.
    pub fn new(model: &'a Model, terminals: &'a [TerminalId]) -> Self {
        ExportSpec {
            model,
            terminals,
            voids: false,
            segments: 64,
            instancing: None,
            merge: None,
            parts: false,
            view: View::Iso,
            size: (1600, 1200),
            cut: None,
            georeference: None,
        }
    }

    /// A terminal with its shape and kind, unless it is a void that is not to be shown.
    #[inline]
    pub fn drawn(&self, id: TerminalId) -> Option<(Terminal<'a>, Shape, Kind)> {
        let terminal = self.model.terminal(id);
        if terminal.is_void() && !self.voids {
            return None;
        }
        let shape = terminal.shape();
        let kind = Kind::of(&shape, terminal.is_void());
        Some((terminal, shape, kind))
    }

    /// The name of the grammar that was run.
    pub fn title(&self) -> &'a str {
        self.model.roots().last().map_or("Model", |root| self.model.name(root))
    }
}
