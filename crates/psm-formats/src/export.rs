//! What to write, and in which format.

use std::io::{self, Write};

use psm_geometry::{Axis, Number, Shape};
use psm_model::{Kind, Model, Terminal, TerminalId};

use crate::{Error, Georeference, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Glb,
    Gltf,
    Obj,
    Stl,
    Ifc,
    Png,
    Svg,
    Dxf,
    GeoJson,
    Csv,
    Json,
}

impl Format {
    pub const EXTENSIONS: [(&str, Format); 11] = [
        ("glb", Format::Glb),
        ("gltf", Format::Gltf),
        ("obj", Format::Obj),
        ("stl", Format::Stl),
        ("ifc", Format::Ifc),
        ("png", Format::Png),
        ("svg", Format::Svg),
        ("dxf", Format::Dxf),
        ("geojson", Format::GeoJson),
        ("csv", Format::Csv),
        ("json", Format::Json),
    ];

    pub fn from_extension(extension: &str) -> Option<Format> {
        Self::EXTENSIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)).map(|&(_, format)| format)
    }
}

/// Where the camera of a picture stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    #[default]
    Iso,
    Top,
    Front,
    Right,
    /// In degrees: from the front towards the right, and above the horizon.
    Angles {
        azimuth: f64,
        elevation: f64,
    },
}

/// A section: all beyond `position` along a world axis is taken away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub axis: Axis,
    pub position: f64,
}

/// Receives an output and the files that go beside it.
pub trait Sink {
    /// Starts a file in the output's folder, and ends the one before. Writes to it are buffered.
    fn create(&mut self, name: &str) -> io::Result<&mut dyn Write>;

    /// Hears what the output could not hold as it is in the model. The message starts with the file's name.
    fn warn(&mut self, _message: String) {}
}

#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub model: &'a Model,
    /// What to write, in order; voids included.
    pub terminals: &'a [TerminalId],
    /// Whether pictures and meshes show voids.
    pub voids: bool,
    pub segments: u32,
    /// Forces `EXT_mesh_gpu_instancing` on or off.
    pub instancing: Option<bool>,
    pub view: View,
    /// Of a picture, in pixels.
    pub size: (u32, u32),
    pub cut: Option<Cut>,
    pub georeference: Option<&'a Georeference>,
}

impl<'a> Export<'a> {
    pub fn new(model: &'a Model, terminals: &'a [TerminalId]) -> Self {
        Export {
            model,
            terminals,
            voids: false,
            segments: 64,
            instancing: None,
            view: View::Iso,
            size: (1600, 1200),
            cut: None,
            georeference: None,
        }
    }

    /// A terminal with its shape and kind, unless it is a void that is not to be shown.
    #[inline]
    pub(crate) fn drawn(&self, id: TerminalId) -> Option<(Terminal<'a>, Shape, Kind)> {
        let terminal = self.model.terminal(id);
        if terminal.is_void() && !self.voids {
            return None;
        }
        let shape = terminal.shape();
        let kind = Kind::of(&shape, terminal.is_void());
        Some((terminal, shape, kind))
    }

    /// The name of the grammar that was run.
    pub(crate) fn title(&self) -> &'a str {
        self.model.roots().last().map_or("Model", |root| self.model.name(root))
    }

    /// Writes the file `name`, and any that go with it.
    pub fn write(&self, format: Format, name: &str, sink: &mut dyn Sink) -> Result<()> {
        if let (Some(cut), Format::Png | Format::Svg | Format::Dxf) = (self.cut, format)
            && let Some(end) = crate::drawing::lost_model_end(self)
        {
            let axis = ["x", "y", "z"][cut.axis as usize];
            sink.warn(format!(
                "{name} is empty: the cut takes away all with a greater {axis}, which is the whole model; \
                 that ends at {axis} = {}",
                Number(end)
            ));
        }
        Error::unless_out_of_memory(|| self.write_unguarded(format, name, sink))
    }

    fn write_unguarded(&self, format: Format, name: &str, sink: &mut dyn Sink) -> Result<()> {
        match format {
            Format::Glb => crate::glb::write_glb(self, sink.create(name)?),
            Format::Gltf => crate::glb::write_gltf(self, sink.create(name)?),
            Format::Obj => crate::obj::write(self, name, sink),
            Format::Stl => crate::stl::write(self, name, sink),
            Format::Png => crate::render::write(self, sink.create(name)?),
            Format::Csv => crate::table::write(self, sink.create(name)?),
            Format::Json => crate::summary::write(self, sink.create(name)?),

            Format::Svg => crate::drawing::write_svg(self, sink.create(name)?),
            Format::Dxf => crate::drawing::write_dxf(self, sink.create(name)?),
            Format::GeoJson => crate::geojson::write(self, sink.create(name)?),
            Format::Ifc => crate::ifc::write(self, sink.create(name)?),
        }
    }
}
