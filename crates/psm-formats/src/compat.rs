//! Released names that have moved to other crates, or that others have superseded. Their types cannot grow.

#![expect(missing_docs, reason = "each type points to its successor, which has the details")]

pub use psm_draw::palette;
use psm_draw::{Cut, ExportSpec, View};
use psm_import::Result;
pub use psm_import::picture::check_picture;
pub use psm_import::{Georeference, Site, SiteOptions, SiteUnits, Sites, read_features, read_model, read_sites};
use psm_model::{Model, TerminalId};

use crate::sink::Sink;
use crate::writers::Writer;

/// The first formats. [`Writer`] knows all.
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

/// [`ExportSpec`] with its first fields.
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
        let ExportSpec { voids, segments, instancing, view, size, cut, georeference, .. } =
            ExportSpec::new(model, terminals);
        Export { model, terminals, voids, segments, instancing, view, size, cut, georeference }
    }

    /// Writes the file `name`, and any that go with it.
    pub fn write(&self, format: Format, name: &str, sink: &mut dyn Sink) -> Result<()> {
        let (extension, _) = Format::EXTENSIONS[format as usize];
        Writer::of(extension).expect("no format is ever dropped").write(&self.spec(), name, sink)
    }

    fn spec(&self) -> ExportSpec<'a> {
        let mut spec = ExportSpec::new(self.model, self.terminals);
        (spec.voids, spec.segments, spec.instancing) = (self.voids, self.segments, self.instancing);
        (spec.view, spec.size, spec.cut, spec.georeference) = (self.view, self.size, self.cut, self.georeference);
        spec
    }
}

/// Parts of [`psm_import::picture`] and [`psm_draw::texture`].
pub mod picture {
    pub use psm_draw::texture::{normal_map, repetition};
    pub use psm_import::picture::check_picture;
}

/// [`psm_draw::scene`], made from an [`Export`].
pub mod scene {
    use glam::DVec3;
    use psm_draw::palette::Palette;
    pub use psm_draw::scene::{Group, Instance, SharedMesh, Topology};

    use super::{Export, Result};

    #[derive(Clone, Debug)]
    pub struct Scene<'a> {
        pub origin: DVec3,
        pub palette: Palette<'a>,
        pub meshes: Vec<SharedMesh>,
        pub groups: Vec<Group>,
    }

    impl<'a> Scene<'a> {
        pub fn new(export: &Export<'a>) -> Result<Self> {
            psm_draw::scene::Scene::new(&export.spec()).map(Scene::of)
        }

        pub fn textured(export: &Export<'a>) -> Result<Self> {
            psm_draw::scene::Scene::textured(&export.spec()).map(Scene::of)
        }

        pub fn instance_count(&self) -> usize {
            self.groups.iter().map(|group| group.instances.len()).sum()
        }

        fn of(psm_draw::scene::Scene { origin, palette, meshes, groups, .. }: psm_draw::scene::Scene<'a>) -> Self {
            Scene { origin, palette, meshes, groups }
        }
    }
}

/// [`crate::viewer`], in its first layout.
pub mod web {
    use psm_geometry::memory::{self, Need};
    use serde_json::Value;

    use super::Export;
    use crate::viewer::{self, INSTANCE, LOOK};
    use crate::{Error, Result};

    /// With all of the model's drawings, and with each instance's look written out in place of its number. A
    /// texture counts with its average colour.
    pub fn scene(export: &Export) -> Result<Vec<u8>> {
        let written_out = |instances: Vec<u32>, looks: &[u32]| {
            let mut rows = Vec::new();
            memory::grow(&mut rows, instances.len() / INSTANCE * (INSTANCE + LOOK - 1), Need::Output);
            for &[x, y, z, look, terminal] in instances.as_chunks().0 {
                rows.extend([x, y, z].iter().chain(&looks[LOOK * look as usize..][..LOOK]).chain([&terminal]));
            }
            rows
        };
        Error::unless_out_of_memory(|| {
            viewer::pack_untextured_scene(&export.spec(), &export.model.drawings, written_out)
        })
    }

    /// With a description that takes no notice of what is left out.
    pub fn facts(export: &Export, describe: impl Fn(u32) -> Value) -> Vec<u8> {
        viewer::facts(&export.spec(), |source, _| describe(source))
    }
}
