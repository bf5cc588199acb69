//! What every picture and every writer is given.

use psm_geometry::{Axis, Shape};
use psm_import::{Error, Georeference, Result};
use psm_model::{Kind, Model, Paper, Perspective, Scale, Terminal, TerminalId};

use crate::sunlight::Sunlight;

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

impl Cut {
    /// Whether it gives a plan.
    pub(crate) fn is_level(self) -> bool {
        self.axis == Axis::Y
    }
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
    /// Whether IFC has the parts of each element too, and drawings outline each part.
    pub parts: bool,
    /// Of a picture.
    pub view: View,
    /// Of a picture, in pixels.
    pub size: (u32, u32),
    /// For pictures and drawings.
    pub cut: Option<Cut>,
    /// How the plan lies on the map.
    pub georeference: Option<&'a Georeference>,
    /// The name of one of the program's cameras, in place of the view.
    pub camera: Option<&'a str>,
    /// In place of both.
    pub perspective: Option<Perspective>,
    /// Of a picture.
    pub sun: Sunlight,
    /// The attribute that gives the colours.
    pub color_by: Option<&'a str>,
    /// The name of the one drawing to write.
    pub drawing: Option<&'a str>,
    /// Of drawings, whatever the program says.
    pub scale: Option<Scale>,
    /// Likewise.
    pub paper: Option<Paper>,
    /// The name of the project, for the title block.
    pub project: Option<&'a str>,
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
            camera: None,
            perspective: None,
            sun: Sunlight::Studio,
            color_by: None,
            drawing: None,
            scale: None,
            paper: None,
            project: None,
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

    /// The camera of a picture, unless that is a parallel view.
    pub fn chosen_camera(&self) -> Result<Option<Perspective>> {
        let Some(name) = self.camera.filter(|_| self.perspective.is_none()) else { return Ok(self.perspective) };
        let cameras = &self.model.presentation().cameras;
        if cameras.is_empty() {
            let way =
                "add a line such as camera(\"street\", eye: {30, 1.6, 25}, at: {0, 5, 0}); or give --eye and --at";
            return Err(Error::Content(format!("there is no camera \"{name}\", nor any other; {way}")));
        }
        let names: Vec<_> = cameras.keys().map(|name| &**name).collect();
        position_of(name, &names, "camera").map(|at| Some(cameras[at]))
    }

    /// The name of the grammar that was run.
    pub fn title(&self) -> &'a str {
        self.model.roots().last().map_or("Model", |root| self.model.name(root))
    }
}

/// Letter case matters only where it tells two names apart.
pub(crate) fn position_of(name: &str, known: &[&str], what: &str) -> Result<usize> {
    const MOST_LISTED: usize = 30;
    let like = || known.iter().position(|one| one.to_lowercase() == name.trim().to_lowercase());
    known.iter().position(|one| *one == name).or_else(like).ok_or_else(|| {
        let mut names: Vec<_> = known.iter().take(MOST_LISTED).map(|name| format!("\"{name}\"")).collect();
        names.extend((known.len() > MOST_LISTED).then(|| format!("and {} more", known.len() - MOST_LISTED)));
        Error::Content(format!("there is no {what} \"{name}\"; the {what}s are {}", names.join(", ")))
    })
}
