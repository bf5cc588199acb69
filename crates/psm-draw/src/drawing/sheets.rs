//! From a choice of drawings to their pages.

use glam::DVec3;
use psm_geometry::Number;
use psm_import::{Error, Result};
use rustc_hash::FxHashSet;

use super::annotation::{Unit, annotate};
use super::figure::Figure;
use super::framing::extent_of;
use super::key_plan::KeyPlan;
use super::layout::{Format, Layout, Need};
use super::paint::Paints;
use super::staging::Stage;
use super::subject::Subject;
use super::title_block::TitleBlock;
use super::view::{View, ViewKind};
use super::{legend, schedules, set};
use crate::page::{Layer, Page, font};
use crate::spec::{ExportSpec, position_of};

const MOST_DRAWINGS: usize = 300;
/// The reductions that a larger sheet is taken for: of buildings with an inside, of masses, and of a site.
const WANTED: [f64; 3] = [100.0, 500.0, 1250.0];

/// One drawing on its page.
pub struct Sheet {
    pub page: Page,
    pub view: View,
    pub layout: Layout,
    pub unit: Option<Unit>,
}

/// The drawings that an output is to hold.
pub struct Sheets<'a> {
    pub subject: Subject<'a>,
    /// With those that they refer to.
    set: Vec<View>,
    /// Positions in the set.
    chosen: std::ops::Range<usize>,
    is_whole_set: bool,
    /// A single file with `--cut` in front of the model is the short way to an elevation.
    expects_cuts: bool,
    /// The positions of the notes and of the dimensions that some sheet has shown.
    told: [FxHashSet<usize>; 2],
    pub warnings: Vec<String>,
}

impl<'a> Sheets<'a> {
    /// The one that `--drawing` or `--cut` gives. Without those it is the whole set if that `may_be_many`, or else a plan.
    pub fn new(export: &ExportSpec<'a>, may_be_many: bool) -> Result<Self> {
        let subject = Subject::new(export)?;
        let is_whole_set = export.drawing.is_none() && export.cut.is_none() && may_be_many;
        let mut set = vec![set::of_cut(&subject, export.cut)];
        let (mut chosen, mut warnings) = (0..1, Vec::new());
        if is_whole_set || export.drawing.is_some() {
            let standard = set::standard(&subject);
            let listed = set::listed(&subject, &standard);
            warnings = set::unknown_names(&subject, &standard);
            let others = standard
                .iter()
                .filter(|one| listed.iter().all(|own| own.name.to_lowercase() != one.name.to_lowercase()));
            let names: Vec<_> = listed.iter().chain(others).map(|view| &*view.name).collect();
            let name = export
                .drawing
                .map(|name| position_of(name, &names, "drawing"))
                .transpose()?
                .map(|at| names[at].to_owned());
            let is_listed =
                !listed.is_empty() && name.as_ref().is_none_or(|name| listed.iter().any(|view| view.name == *name));
            set = if is_listed { listed } else { standard };
            chosen =
                set.iter().position(|view| Some(&view.name) == name.as_ref()).map_or(0..set.len(), |at| at..at + 1);
        }
        if chosen.len() > MOST_DRAWINGS {
            let count = chosen.len();
            return Err(Error::Content(format!(
                "a set has at most {MOST_DRAWINGS} drawings, and this would have {count}; list fewer with `drawing`, or pick one with --drawing"
            )));
        }
        Ok(Sheets {
            subject,
            set,
            chosen,
            is_whole_set,
            expects_cuts: may_be_many || export.drawing.is_some(),
            told: Default::default(),
            warnings,
        })
    }

    /// The drawings, and after those of a whole set its schedules.
    pub fn pages(&mut self) -> Result<Vec<Page>> {
        let (layouts, usual) = self.layouts()?;
        let tables = if self.is_whole_set {
            schedules::sheets(&self.subject.export, usual.size, &mut self.warnings)?
        } else {
            Vec::new()
        };
        let needs_key_plan = self.is_whole_set || !self.set[self.chosen.start].is_from_above();
        let key_plan = if needs_key_plan { KeyPlan::new(&self.subject)? } else { None };
        let count = self.chosen.len() + tables.len();
        let mut pages = Vec::new();
        for (at, layout) in self.chosen.clone().zip(layouts) {
            pages.push(self.sheet(at, layout, key_plan.as_ref(), (pages.len() + 1, count))?.page);
        }
        if self.is_whole_set {
            self.warn_of_what_no_sheet_shows();
        }
        for marks in tables {
            let (name, number) = ("Schedules", (pages.len() + 1, count));
            let block = TitleBlock {
                project: self.project(),
                name,
                description: "",
                paper: usual.paper,
                size: usual.size,
                drawing: None,
                number,
                legend: &[],
                remark: None,
            };
            let mut page = Page { size: usual.size, titles: [self.project().into(), name.into()], groups: Vec::new() };
            page.add(Layer::TEXT, marks);
            page.add(Layer::TITLE_BLOCK, block.marks(&self.subject, key_plan.as_ref()));
            pages.push(page);
        }
        Ok(pages)
    }

    /// The first of them.
    pub fn single(&mut self) -> Result<Sheet> {
        let (layout, at) = (self.layouts()?.0[0], self.chosen.start);
        let key_plan = if self.set[at].is_from_above() { None } else { KeyPlan::new(&self.subject)? };
        self.sheet(at, layout, key_plan.as_ref(), (1, 1))
    }

    pub fn warn_of_lacking_letters(&mut self, pages: &[Page]) {
        let lacking = font::lacking(pages.iter().flat_map(Page::texts).map(|text| &*text.text));
        if !lacking.is_empty() {
            let letters: Vec<_> =
                lacking.iter().take(12).map(|&letter| format!("{letter} (U+{:04X})", u32::from(letter))).collect();
            let more = if lacking.len() > letters.len() { " and more" } else { "" };
            self.warnings.push(format!(
                "the font lacks {}{more}; it has Latin, Greek and Cyrillic letters, and others may show as boxes",
                letters.join(", ")
            ));
        }
    }

    fn warn_of_what_no_sheet_shows(&mut self) {
        let listed = self.subject.export.model.presentation();
        let untold = |told: &FxHashSet<usize>, count| (0..count).find(|number| !told.contains(number));
        if let Some(note) = untold(&self.told[0], listed.notes.len()).map(|at| font::one_line(&listed.notes[at].text)) {
            self.warnings.push(format!("the note \"{note:.40}\" is on no sheet, since none shows its shape"));
        }
        if let Some(ends) = untold(&self.told[1], listed.dimensions.len()).map(|at| listed.dimensions[at]) {
            let [from, to] = ends.map(|DVec3 { x, y, z }| format!("{{{}, {}, {}}}", Number(x), Number(y), Number(z)));
            self.warnings.push(format!(
                "the dimension from {from} to {to} is on no sheet; one must face it squarely, and have room for it"
            ));
        }
    }

    fn project(&self) -> &'a str {
        self.subject.export.project.unwrap_or(self.subject.export.title())
    }

    /// For the chosen drawings, and the format of the set. Those that say nothing of their own share a sheet and a scale,
    /// except that the site has its own scale.
    fn layouts(&self) -> Result<(Vec<Layout>, Format)> {
        let (export, mut needs) = (&self.subject.export, Vec::<Need>::new());
        // A drawing that is picked from a very long list need not match all the others.
        let first = if self.set.len() > MOST_DRAWINGS { self.chosen.start } else { 0 };
        for view in self.set[first..].iter().take(MOST_DRAWINGS) {
            let is_alike =
                |need: &&Need| matches!((need.view.kind, view.kind), (ViewKind::Storey(_), ViewKind::Storey(_)));
            needs.push(Need {
                view,
                extent: needs
                    .last()
                    .filter(is_alike)
                    .map_or_else(|| extent_of(&self.subject, view), |need| need.extent),
            });
        }
        let is_usual =
            |need: &Need| need.view.kind != ViewKind::Site && need.view.scale.is_none() && need.view.paper.is_none();
        let wanted = WANTED[usize::from(!self.subject.is_detailed())];
        let usual = Vec::from_iter(needs.iter().copied().filter(is_usual));
        let shared = if self.is_whole_set { export.scale } else { None };
        let shared = Format::fitting(&usual, export.paper, shared, wanted)?;
        let layout = |need: &Need| {
            let (view, alone) = (need.view, std::slice::from_ref(need));
            let is_site = view.kind == ViewKind::Site;
            let scale = export.scale.filter(|_| !(is_site && self.is_whole_set && self.set.len() > 1)).or(view.scale);
            let format = match (export.paper.or(view.paper), scale) {
                _ if is_usual(need) && (self.is_whole_set || scale.is_none()) => shared,
                (None, None) if is_site && !usual.is_empty() => {
                    Format::fitting(alone, Some(shared.paper), None, wanted)?
                }
                (paper, scale) => Format::fitting(alone, paper, scale, if is_site { WANTED[2] } else { wanted })?,
            };
            Ok(Layout::new(format, need.extent))
        };
        let layouts =
            needs[self.chosen.start - first..][..self.chosen.len()].iter().map(layout).collect::<Result<Vec<_>>>()?;
        let paper = if usual.is_empty() { layouts[0].format.paper } else { shared.paper };
        Ok((layouts, Format { paper, size: paper.size(), ..shared }))
    }

    fn sheet(
        &mut self,
        at: usize,
        layout: Layout,
        key_plan: Option<&KeyPlan>,
        number: (usize, usize),
    ) -> Result<Sheet> {
        let (subject, view, format) = (&self.subject, &self.set[at], layout.format);
        let stage = Stage::new(subject, view, &layout)?;
        let figure = Figure::new(&stage, &Paints::new(subject, view, &stage, layout.millimetres())?, &layout);
        let annotation = annotate(subject, view, &self.set, &layout, &stage, &figure);
        self.warnings.extend(annotation.warnings);
        self.told[0].extend(annotation.told_notes);
        self.told[1].extend(annotation.told_dimensions);
        self.warnings.extend(stage.missed_cut(subject, view).filter(|_| self.expects_cuts));

        let legend = legend::entries(&figure, annotation.legend);
        let (project, remark) =
            (self.project(), annotation.unit.map(|unit| format!("Dimensions are in {}.", unit.name)));
        let (name, description, drawing) = (&*view.name, &*view.description, Some((view, format.scale)));
        let block = TitleBlock {
            project,
            name,
            description,
            paper: format.paper,
            size: format.size,
            drawing,
            number,
            legend: &legend,
            remark,
        };

        let mut page = Page {
            size: format.size,
            titles: [project, if view.shows_all { description } else { name }].map(String::from),
            groups: Vec::new(),
        };
        let groups = [figure.fills, annotation.under, figure.lines, annotation.over].into_iter().flatten();
        groups.for_each(|group| page.add(group.layer, group.marks));
        page.add(Layer::TITLE_BLOCK, block.marks(subject, key_plan));
        Ok(Sheet { page, view: view.clone(), layout, unit: annotation.unit })
    }
}
