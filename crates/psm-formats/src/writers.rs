//! The one table of formats.

use std::io::Write;

use psm_draw::coloring::Coloring;
use psm_draw::{ExportSpec, drawing};
use psm_geometry::Number;
use psm_import::{Error, Result};

use crate::pieces::{Cutter, Piecewise};
use crate::sink::Sink;
use crate::{cityjson, geojson, geopackage, glb, ifc, obj, stl, summary, table, tiles, xlsx};

/// Every format, in the order in which messages list them.
pub const WRITERS: &[Writer] = &[
    Writer::new("glb", Action::Stream(glb::write_glb)),
    Writer::new("gltf", Action::Stream(glb::write_gltf)),
    Writer::new("obj", Action::Files(obj::write)).or_in(&obj::PIECES),
    Writer::new("stl", Action::Files(stl::write)),
    Writer::new("ifc", Action::Stream(ifc::write)),
    Writer::new("png", Action::Section(psm_draw::write_png)),
    Writer::new("pdf", Action::Section(drawing::write_pdf)),
    Writer::new("svg", Action::Section(drawing::write_svg)),
    Writer::new("dxf", Action::Section(drawing::write_dxf)),
    Writer::of_pieces("geojson", &geojson::PIECES),
    Writer::of_pieces("gpkg", &geopackage::PIECES),
    Writer::of_pieces("cityjson", &cityjson::WHOLE),
    Writer::of_pieces("city.jsonl", &cityjson::SEQUENCE),
    Writer::of_pieces("tiles", &tiles::PIECES),
    Writer::new("csv", Action::Stream(table::write)).or_in(&table::PIECES),
    Writer::new("xlsx", Action::Stream(xlsx::write)),
    Writer::new("json", Action::Files(summary::write)).or_in(&summary::PIECES),
];

/// One format.
#[derive(Debug)]
pub struct Writer {
    extension: &'static str,
    action: Action,
    pieces: Option<&'static Piecewise>,
}

#[derive(Debug)]
enum Action {
    /// Writes one file.
    Stream(fn(&ExportSpec, &mut dyn Write) -> Result<()>),
    /// Writes one file, which shows the cut, and gives warnings about it.
    Section(fn(&ExportSpec, &mut dyn Write) -> Result<Vec<String>>),
    /// Is given the name of its file, so that it can put others beside it, or warn of it.
    Files(fn(&ExportSpec, &str, &mut dyn Sink) -> Result<()>),
    /// Takes the whole model for one piece.
    Pieces(&'static Piecewise),
}

impl Writer {
    const fn new(extension: &'static str, action: Action) -> Writer {
        Writer { extension, action, pieces: None }
    }

    const fn of_pieces(extension: &'static str, pieces: &'static Piecewise) -> Writer {
        Writer::new(extension, Action::Pieces(pieces)).or_in(pieces)
    }

    /// The pieces must give the same bytes as the whole.
    const fn or_in(self, pieces: &'static Piecewise) -> Writer {
        Writer { pieces: Some(pieces), ..self }
    }

    /// For the name of a file, by how it ends.
    pub fn of_file(name: &str) -> Option<&'static Writer> {
        let endings = name.match_indices('.').filter(|&(at, _)| at > 0).map(|(at, _)| &name[at + 1..]);
        endings.filter_map(Writer::of).next()
    }

    /// For writing it site by site. Missing if the format, or one of the options of `export`, needs the whole model.
    pub fn cutter(&self, export: &ExportSpec) -> Option<Cutter> {
        self.pieces.filter(|pieces| (pieces.is_possible)(export)).map(Cutter::new)
    }

    /// For an extension without its dot, in any letter case.
    pub fn of(extension: &str) -> Option<&'static Writer> {
        WRITERS.iter().find(|writer| writer.extension.eq_ignore_ascii_case(extension))
    }

    /// In lower case, without the dot.
    pub fn extension(&self) -> &'static str {
        self.extension
    }

    /// Writes the file `name`, and any that go with it.
    pub fn write(&self, export: &ExportSpec, name: &str, sink: &mut dyn Sink) -> Result<()> {
        if let (Action::Section(_), Some(cut)) = (&self.action, export.cut)
            && let Some(extent) = psm_draw::extent_if_cut_away(export)
        {
            let axis = ["x", "y", "z"][cut.axis as usize];
            sink.warn(format!(
                "{name} is empty: the cut takes away all with a greater {axis}, which is the whole model; \
                 that ends at {axis} = {} and starts at {axis} = {}",
                Number(extent.to),
                Number(extent.from)
            ));
        }
        if matches!(self.extension, "glb" | "gltf" | "obj" | "tiles") {
            let warning = Coloring::of(export)?.and_then(|coloring| coloring.warning(export));
            warning.into_iter().for_each(|text| sink.warn(format!("{name}: {text}")));
        }
        Error::unless_out_of_memory(|| match self.action {
            Action::Stream(write) => write(export, sink.create(name)?),
            Action::Section(write) => {
                write(export, sink.create(name)?)?.into_iter().for_each(|text| sink.warn(format!("{name}: {text}")));
                Ok(())
            }
            Action::Files(write) => write(export, name, sink),
            Action::Pieces(pieces) => pieces.write(export, name, sink),
        })
    }
}
