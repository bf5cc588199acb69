//! Colours that stand for the values of an attribute.

use std::collections::BTreeSet;

use psm_geometry::Number;
use psm_import::{Error, Result};
use psm_model::{AttributeValue, Color, Kind, Model, StyleId, Symbol, Terminal};
use rustc_hash::FxHashMap;

use crate::spec::ExportSpec;
use crate::text::attribute_text;

/// So many colours make up a scale of numbers.
const STEPS: usize = 64;
/// Whole numbers with no more values than this are listed one by one.
const FEW_NUMBERS: usize = 10;
/// Further names share the last colour.
const MOST_NAMES: usize = 12;
/// Okabe and Ito's colours, then some of Paul Tol's. People with any common colour blindness can tell them apart.
const DISTINCT: [u32; MOST_NAMES] = [
    0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xf0e442, 0x332288, 0x882255, 0x999933, 0x663300,
    0x444444,
];

/// What `--color-by` gives each terminal.
#[derive(Clone, Debug)]
pub struct Coloring {
    name: String,
    source: Source,
    classes: FxHashMap<(StyleId, Option<Symbol>), u8>,
    colors: Vec<Color>,
    legend: Legend,
    /// The numbers at the ends of a ramp.
    range: [f64; 2],
    is_of_voids: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Attribute(Symbol),
    Label,
    Material,
}

/// How to read the colours.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Legend {
    /// The colours run evenly from the least number to the greatest. Each tick is a share of that way, and its number.
    Ramp(Vec<(f64, String)>),
    /// A name for each colour.
    Classes(Vec<String>),
}

impl Coloring {
    /// The colour of all that has no value.
    pub const NO_VALUE: Color = Color([0.86; 3]);

    /// Missing unless the export asks for it.
    pub fn of(export: &ExportSpec) -> Result<Option<Coloring>> {
        let Some(name) = export.color_by else { return Ok(None) };
        let (model, known) = (export.model, Coloring::choices(export));
        let found = known.iter().find(|one| **one == name).or(known.iter().find(|one| one.eq_ignore_ascii_case(name)));
        let Some(&name) = found else {
            return Err(Error::Content(format!(
                "no shape has an attribute `{name}`; --color-by takes {}",
                known.join(", ")
            )));
        };
        let looks = distinct_looks(export, true);
        let is_set = |symbol: &Symbol| looks.iter().any(|one| model.styles.attribute(one.style(), *symbol).is_some());
        let source = match model.names.find(name).filter(is_set) {
            Some(symbol) => Source::Attribute(symbol),
            None if name == "label" => Source::Label,
            None => Source::Material,
        };
        let mut values: Vec<_> = looks.iter().filter_map(|one| Some((one, source.value(model, one)?))).collect();
        let is_of_voids = !values.is_empty() && values.iter().all(|(one, _)| one.kind() == Kind::Void);
        // What is not shown must not stretch the scale.
        values.retain(|(one, _)| is_of_voids || export.voids || one.kind() != Kind::Void);
        let (legend, range, colors, classes) = classify(&values.iter().map(|(_, value)| value).collect::<Vec<_>>());
        let classes = values.iter().map(|(one, _)| source.key(one)).zip(classes).collect();
        Ok(Some(Coloring { name: name.into(), source, classes, colors, legend, range, is_of_voids }))
    }

    /// The names that it can colour by: the attributes in alphabetical order, then `label` and `material`.
    pub fn choices<'a>(export: &ExportSpec<'a>) -> Vec<&'a str> {
        let (model, looks) = (export.model, distinct_looks(export, false));
        let names = looks.iter().flat_map(|one| model.styles.attribute_names(one.style()));
        let names: BTreeSet<_> = names.map(|name| model.names.text(name)).collect();
        let has_materials = looks.iter().any(|one| one.appearance().material.is_some());
        let others = std::iter::once("label").chain(has_materials.then_some("material"));
        names.iter().copied().chain(others.filter(|name| !names.contains(name))).collect()
    }

    /// Of the attribute.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A position among [`Coloring::colors`], unless the terminal has no value.
    pub fn class(&self, terminal: &Terminal) -> Option<u8> {
        self.classes.get(&self.source.key(terminal)).copied()
    }

    /// In the order of the legend.
    pub fn colors(&self) -> &[Color] {
        &self.colors
    }

    /// Its line in the legend, or on a ramp the numbers that it spans, as in `2.5 to 2.625`.
    pub fn class_name(&self, class: u8) -> String {
        match &self.legend {
            Legend::Classes(names) => names[usize::from(class)].clone(),
            Legend::Ramp(_) => {
                let [least, greatest] = self.range;
                let bound = |at: f64| Number(least + (greatest - least) * at / STEPS as f64);
                format!("{} to {}", bound(class.into()), bound(f64::from(class) + 1.0))
            }
        }
    }

    /// That of its class, or [`Coloring::NO_VALUE`].
    pub fn color(&self, terminal: &Terminal) -> Color {
        self.class(terminal).map_or(Coloring::NO_VALUE, |class| self.colors[usize::from(class)])
    }

    /// How to read its colours.
    pub fn legend(&self) -> &Legend {
        &self.legend
    }

    /// Whether only voids have a value, so that it shows only with them.
    pub fn is_of_voids(&self) -> bool {
        self.is_of_voids
    }

    /// What to tell the user if the export shows none of its colours.
    pub fn warning(&self, export: &ExportSpec) -> Option<String> {
        (self.is_of_voids && !export.voids)
            .then(|| format!("only voids have the attribute `{}`, so nothing is coloured; add --voids", self.name))
    }
}

impl Source {
    fn key(self, terminal: &Terminal) -> (StyleId, Option<Symbol>) {
        (terminal.style(), (self == Source::Label).then(|| terminal.symbol()))
    }

    fn value(self, model: &Model, terminal: &Terminal) -> Option<AttributeValue> {
        match self {
            Source::Attribute(name) => model.styles.attribute(terminal.style(), name).cloned(),
            Source::Label => Some(AttributeValue::Text(terminal.label().into())),
            Source::Material => terminal.appearance().material.clone().map(AttributeValue::Text),
        }
    }
}

/// One terminal for each style, and for each label too if that is asked for.
fn distinct_looks<'a>(export: &ExportSpec<'a>, by_label: bool) -> Vec<Terminal<'a>> {
    let mut seen = rustc_hash::FxHashSet::default();
    let terminals = export.terminals.iter().map(|&id| export.model.terminal(id));
    terminals.filter(|one| seen.insert((one.style(), by_label.then(|| one.symbol())))).collect()
}

/// The legend, the range of a ramp, its colours, and the class of each value.
fn classify(values: &[&AttributeValue]) -> (Legend, [f64; 2], Vec<Color>, Vec<u8>) {
    let Some(numbers) = values.iter().map(|value| value.as_number()).collect::<Option<Vec<_>>>() else {
        let texts: Vec<_> = values.iter().map(|value| attribute_text(value)).collect();
        let sorted: Vec<_> = texts.iter().collect::<BTreeSet<_>>().into_iter().collect();
        let mut names: Vec<String> = sorted.iter().take(MOST_NAMES).map(|name| name.to_string()).collect();
        if sorted.len() > MOST_NAMES {
            names[MOST_NAMES - 1] = format!("{} others", sorted.len() + 1 - MOST_NAMES);
        }
        let color = |hex: &u32| Color([16, 8, 0].map(|shift| f32::from((hex >> shift) as u8) / 255.0));
        let class = |text| sorted.partition_point(|&other| other < text).min(MOST_NAMES - 1) as u8;
        let colors = DISTINCT[..names.len()].iter().map(color).collect();
        return (Legend::Classes(names), [0.0; 2], colors, texts.iter().map(class).collect());
    };
    let mut sorted = numbers.clone();
    sorted.sort_by(f64::total_cmp);
    sorted.dedup();
    if sorted.len() == 1 || sorted.len() <= FEW_NUMBERS && sorted.iter().all(|number| number.fract() == 0.0) {
        let names = sorted.iter().map(|&number| Number(number).to_string()).collect();
        let class = |number: &f64| sorted.partition_point(|other| other < number) as u8;
        return (Legend::Classes(names), [0.0; 2], viridis(sorted.len()), numbers.iter().map(class).collect());
    }
    let (least, greatest) = (sorted[0].max(-1e300), sorted[sorted.len() - 1].min(1e300));
    let step = round_step((greatest - least) / 8.0);
    // Rounding must not add a whole step at either end.
    let (first, last) = ((least / step + 1e-9).floor(), (greatest / step - 1e-9).ceil());
    let count = (last - first).clamp(1.0, 10.0);
    let tick = |at: u8| (f64::from(at) / count, Number((first + f64::from(at)) * step).to_string());
    let class = |number: &f64| (((number / step - first) / count * STEPS as f64) as usize).min(STEPS - 1) as u8;
    let range = [first * step, (first + count) * step];
    (Legend::Ramp((0..=count as u8).map(tick).collect()), range, viridis(STEPS), numbers.iter().map(class).collect())
}

/// The next 1, 2 or 5 times a power of ten.
pub(crate) fn round_step(least: f64) -> f64 {
    let decade = libm::exp10(libm::log10(least).floor());
    [1.0, 2.0, 5.0].into_iter().find(|digit| digit * decade >= least).unwrap_or(10.0) * decade
}

fn viridis(count: usize) -> Vec<Color> {
    let color =
        |at: usize| colorous::VIRIDIS.eval_continuous(if count == 1 { 0.5 } else { at as f64 / (count - 1) as f64 });
    (0..count).map(|at| Color(color(at).into_array().map(|part| f32::from(part) / 255.0))).collect()
}
