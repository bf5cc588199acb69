//! Which files to write, and how.

use std::borrow::Cow;
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use psm_draw::{Cut, ExportSpec, Merge, Sunlight, View};
use psm_formats::{Cutter, Sink, WRITERS, Writer};
use psm_model::{Model, Paper, Perspective, Scale};

use crate::derivation::Derivation;

/// A file to write. Any path converts into one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Output {
    path: PathBuf,
    format: Option<Format>,
    options: OutputOptions,
}

impl Output {
    /// In the format that its extension names.
    pub fn new(path: impl Into<PathBuf>) -> Output {
        let path: PathBuf = path.into();
        let format = Format::of_file(&path);
        Output { path, format, options: OutputOptions::new() }
    }

    /// In this format, whatever its extension.
    pub fn format(self, format: Format) -> Output {
        Output { format: Some(format), ..self }
    }

    /// With another view, size or cut.
    pub fn options(self, options: OutputOptions) -> Output {
        Output { options, ..self }
    }

    /// Where it goes. Missing folders are made.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl<P: AsRef<Path>> From<P> for Output {
    fn from(path: P) -> Output {
        Output::new(path.as_ref())
    }
}

/// How a model is shown in a file. These are flags of `psm run`, with the same defaults.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct OutputOptions {
    voids: bool,
    view: View,
    size: Option<(u32, u32)>,
    cut: Option<Cut>,
    instancing: Option<bool>,
    merge: Option<Merge>,
    parts: bool,
    camera: Option<String>,
    perspective: Option<Perspective>,
    sun: Sunlight,
    color_by: Option<String>,
    drawing: Option<String>,
    scale: Option<Scale>,
    paper: Option<Paper>,
    title: Option<String>,
}

impl OutputOptions {
    /// No voids and no cut, from the front right, 1600 by 1200 pixels.
    pub fn new() -> OutputOptions {
        OutputOptions::default()
    }

    /// Whether pictures, drawings and meshes show voids.
    pub fn voids(self, are_shown: bool) -> OutputOptions {
        OutputOptions { voids: are_shown, ..self }
    }

    /// The camera of a `.png`. A drawing has none: it is a plan, or looks at its cut.
    pub fn view(self, view: View) -> OutputOptions {
        OutputOptions { view, ..self }
    }

    /// The pixels of a `.png`, at most 16,384 each way.
    pub fn size(self, width: u32, height: u32) -> OutputOptions {
        OutputOptions { size: Some((width, height)), ..self }
    }

    /// A section, for `.png`, `.pdf`, `.svg` and `.dxf`.
    pub fn cut(self, cut: impl Into<Option<Cut>>) -> OutputOptions {
        OutputOptions { cut: cut.into(), ..self }
    }

    /// Whether glTF uses `EXT_mesh_gpu_instancing`. If this is not said, large models do.
    pub fn instancing(self, is_used: impl Into<Option<bool>>) -> OutputOptions {
        OutputOptions { instancing: is_used.into(), ..self }
    }

    /// Joins the meshes of glTF and OBJ into fewer objects.
    pub fn merge(self, merge: impl Into<Option<Merge>>) -> OutputOptions {
        OutputOptions { merge: merge.into(), ..self }
    }

    /// Whether IFC has the parts of each element too, aggregated under it, and drawings outline each part.
    pub fn parts(self, are_written: bool) -> OutputOptions {
        OutputOptions { parts: are_written, ..self }
    }

    /// One of the program's cameras for a `.png`, by its name, in place of the view.
    pub fn camera<'n>(self, name: impl Into<Option<&'n str>>) -> OutputOptions {
        OutputOptions { camera: name.into().map(String::from), ..self }
    }

    /// A camera of your own, in place of both.
    pub fn perspective(self, camera: impl Into<Option<Perspective>>) -> OutputOptions {
        OutputOptions { perspective: camera.into(), ..self }
    }

    /// The sun of a `.png`.
    pub fn sun(self, sun: Sunlight) -> OutputOptions {
        OutputOptions { sun, ..self }
    }

    /// Colours by an attribute, or by `label` or `material`.
    pub fn color_by<'n>(self, name: impl Into<Option<&'n str>>) -> OutputOptions {
        OutputOptions { color_by: name.into().map(String::from), ..self }
    }

    /// One drawing of the set, by its name, for `.pdf`, `.svg`, `.dxf` or `.png`.
    pub fn drawing<'n>(self, name: impl Into<Option<&'n str>>) -> OutputOptions {
        OutputOptions { drawing: name.into().map(String::from), ..self }
    }

    /// The scale of drawings. If this is not said, it is the program's, or the largest that fits.
    pub fn scale(self, scale: impl Into<Option<Scale>>) -> OutputOptions {
        OutputOptions { scale: scale.into(), ..self }
    }

    /// Their size of paper, likewise.
    pub fn sheet(self, paper: impl Into<Option<Paper>>) -> OutputOptions {
        OutputOptions { paper: paper.into(), ..self }
    }

    /// The name of the project in their title block.
    pub fn title<'n>(self, title: impl Into<Option<&'n str>>) -> OutputOptions {
        OutputOptions { title: title.into().map(String::from), ..self }
    }

    pub(crate) fn spec<'a>(&'a self, derivation: &'a Derivation) -> ExportSpec<'a> {
        let mut spec = ExportSpec::new(derivation.model(), &derivation.terminals);
        (spec.segments, spec.georeference) = (derivation.run.segments, derivation.run.outcome.georeference.as_ref());
        self.applied_to(spec)
    }

    fn applied_to<'a>(&'a self, mut spec: ExportSpec<'a>) -> ExportSpec<'a> {
        (spec.voids, spec.view, spec.cut, spec.instancing) = (self.voids, self.view, self.cut, self.instancing);
        (spec.merge, spec.parts) = (self.merge, self.parts);
        (spec.camera, spec.perspective, spec.sun) = (self.camera.as_deref(), self.perspective, self.sun);
        (spec.color_by, spec.drawing) = (self.color_by.as_deref(), self.drawing.as_deref());
        (spec.scale, spec.paper, spec.project) = (self.scale, self.paper, self.title.as_deref());
        spec.size = self.size.unwrap_or(spec.size);
        spec
    }

    fn is_finite(&self) -> bool {
        let has_angles =
            !matches!(self.view, View::Angles { azimuth, elevation } if !(azimuth + elevation).is_finite());
        has_angles && self.cut.is_none_or(|cut| cut.position.is_finite())
    }
}

type Failure = Box<dyn std::error::Error + Send + Sync>;
type CustomWriter = dyn Fn(&Derivation, &OutputOptions, &mut dyn Write) -> Result<(), Failure> + Send + Sync;

/// A kind of file.
#[derive(Clone)]
pub struct Format(Maker);

#[derive(Clone)]
enum Maker {
    BuiltIn(&'static Writer),
    Custom(String, Arc<CustomWriter>),
}

impl Format {
    /// The formats that are built in.
    pub fn all() -> impl Iterator<Item = Format> {
        WRITERS.iter().map(|writer| Format(Maker::BuiltIn(writer)))
    }

    /// One of those, by its extension without the dot, in any letter case.
    pub fn of(extension: &str) -> Option<Format> {
        Writer::of(extension).map(|writer| Format(Maker::BuiltIn(writer)))
    }

    /// The same for a file, by how its name ends. That may be two extensions, as in `.city.jsonl`.
    pub fn of_file(path: &Path) -> Option<Format> {
        Writer::of_file(&path.file_name()?.to_string_lossy()).map(|writer| Format(Maker::BuiltIn(writer)))
    }

    /// A format of your own, for [`Output::format`]. Its files are put in place like the others: all or none.
    pub fn custom<F>(extension: &str, write: F) -> Format
    where
        F: Fn(&Derivation, &OutputOptions, &mut dyn Write) -> Result<(), Box<dyn std::error::Error + Send + Sync>>,
        F: Send + Sync + 'static,
    {
        Format(Maker::Custom(extension.into(), Arc::new(write)))
    }

    /// Without the dot.
    pub fn extension(&self) -> &str {
        match &self.0 {
            Maker::BuiltIn(writer) => writer.extension(),
            Maker::Custom(extension, _) => extension,
        }
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Format").field(&self.extension()).finish()
    }
}

impl Output {
    pub(crate) fn name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    /// `plain` with its options.
    pub(crate) fn spec<'a>(&'a self, plain: ExportSpec<'a>) -> ExportSpec<'a> {
        self.options.applied_to(plain)
    }

    pub(crate) fn known_format(&self) -> Result<&Format, String> {
        self.format.as_ref().ok_or_else(|| {
            let known: Vec<_> = Format::all().map(|format| format!(".{}", format.extension())).collect();
            format!("its name must end in one of {}", known.join(", "))
        })
    }

    /// Missing if it needs the whole model.
    pub(crate) fn cutter(&self) -> Option<Cutter> {
        let Format(Maker::BuiltIn(writer)) = self.format.as_ref()? else { return None };
        writer.cutter(&self.spec(ExportSpec::new(&Model::default(), &[])))
    }

    /// All that its content depends on, besides the model.
    pub(crate) fn settings(&self) -> String {
        format!("{:?}", (&self.format, &self.options))
    }

    pub(crate) fn write(&self, derivation: &Derivation, sink: &mut dyn Sink) -> Result<(), Failure> {
        let Format(maker) = self.known_format()?;
        if !derivation.has_model() {
            return Err("the run has given no model".into());
        }
        if !self.options.is_finite() {
            return Err("the angles of its view and the position of its cut must be finite numbers".into());
        }
        let name = self.name();
        match maker {
            Maker::BuiltIn(writer) => Ok(writer.write(&self.options.spec(derivation), &name, sink)?),
            Maker::Custom(_, write) => write(derivation, &self.options, sink.create(&name)?),
        }
    }
}
