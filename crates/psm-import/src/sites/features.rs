//! What a site file holds, whatever its format, in its own coordinates.

use std::collections::BTreeMap;

use glam::DVec2;
use psm_model::AttributeValue;
use serde_json::{Value, json};

use crate::crs::wkt;
use crate::{Error, Result};

const UNCLOSED: &str = "; draw the site as a closed polyline, or as lines whose ends meet";

/// An outer ring and its holes, unchecked. A line is one open run of points, and a point a run of one.
pub type Rings = Vec<Vec<DVec2>>;

/// One polygon, line or point of a feature, or why it cannot be read.
pub type Part = std::result::Result<Rings, String>;

/// What is taken from a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FeatureKind {
    /// Areas, with their holes.
    Polygon,
    /// Open or closed.
    Line,
    /// Single places.
    Point,
}

impl FeatureKind {
    /// How many kinds there are. Each, as a number, is less.
    pub const COUNT: usize = 3;

    pub(super) fn noun(self) -> &'static str {
        ["polygon", "line", "point"][self as usize]
    }
}

#[derive(Default)]
pub struct Feature {
    /// Any of these selects it, and the first names it.
    pub ids: Vec<String>,
    /// Its polygons, or why they cannot be read.
    pub parts: Vec<Part>,
    pub lines: Vec<Part>,
    pub points: Vec<Part>,
    /// The kinds of all its geometry that is no polygon.
    pub others: Vec<String>,
    pub attributes: Vec<(String, AttributeValue)>,
}

impl Feature {
    pub fn name(&self, position: usize) -> String {
        self.ids.first().cloned().unwrap_or_else(|| position.to_string())
    }

    pub fn part_name(&self, kind: FeatureKind, (position, part): (usize, usize)) -> String {
        match self.parts_of(kind).len() {
            1 => self.name(position),
            count => format!("{} (part {} of {count})", self.name(position), part + 1),
        }
    }

    pub fn parts_of(&self, kind: FeatureKind) -> &[Part] {
        [&self.parts, &self.lines, &self.points][kind as usize]
    }

    pub fn add_line(&mut self, points: std::result::Result<Vec<DVec2>, String>) {
        self.lines.push(points.map(|points| vec![points]));
        self.others.push("LineString".into());
    }

    pub fn add_point(&mut self, point: std::result::Result<DVec2, String>) {
        self.points.push(point.map(|point| vec![vec![point]]));
        self.others.push("Point".into());
    }
}

/// What a file says about its coordinates.
#[derive(PartialEq)]
pub enum Stated {
    /// GeoJSON's `crs` member.
    Crs(Option<Value>),
    /// The metres in a unit of a drawing.
    Drawing(Option<f64>),
    /// Why nothing is known, in a format that has no default.
    Nothing(String),
}

impl Stated {
    /// For a code such as `EPSG:3879`.
    pub fn named(name: &str) -> Stated {
        Stated::Crs(Some(crs_named(name)))
    }

    fn differs_from(&self, other: &Stated) -> bool {
        self != other && !matches!((self, other), (Stated::Nothing(_), Stated::Nothing(_)))
    }

    /// `source` is what a message calls the place of the text.
    pub fn in_wkt(text: &str, source: &str) -> Stated {
        match (wkt::identify(text), wkt::title(text)) {
            (Some(name), _) => Stated::named(&name),
            (None, Some(title)) => Stated::Nothing(format!("{source} has the unknown coordinate system `{title}`")),
            (None, None) => Stated::Nothing(format!("{source} describes no coordinate system")),
        }
    }
}

/// The `crs` member of a GeoJSON file, as GDAL writes it.
pub fn crs_named(name: &str) -> Value {
    let name = name.strip_prefix("EPSG:").map_or(name.into(), |code| format!("urn:ogc:def:crs:EPSG::{code}"));
    json!({"type": "name", "properties": {"name": name}})
}

pub struct SiteFile {
    pub features: Vec<Feature>,
    /// The kinds of geometry that belong to no feature.
    pub others: Vec<String>,
    /// Whether some of those could give outlines if layers were named.
    pub may_have_more_outlines: bool,
    pub stated: Stated,
    pub warnings: Vec<String>,
}

impl SiteFile {
    pub fn new(features: Vec<Feature>, stated: Stated) -> SiteFile {
        SiteFile { features, others: Vec::new(), may_have_more_outlines: false, stated, warnings: Vec::new() }
    }

    /// Several layers as one. Each feature gets the attribute `layer` if they `were_named`.
    pub fn of_layers(layers: Vec<(&str, SiteFile)>, were_named: bool) -> std::result::Result<SiteFile, String> {
        let mut joined: Option<(&str, SiteFile)> = None;
        for (name, mut layer) in layers {
            layer.features.iter_mut().filter(|_| were_named).for_each(|feature| feature.add_fallback("layer", name));
            match &mut joined {
                None => joined = Some((name, layer)),
                Some((first, all)) if all.stated.differs_from(&layer.stated) => {
                    return Err(format!(
                        "its layers `{first}` and `{name}` are in different coordinate systems; load each alone"
                    ));
                }
                Some((_, all)) => all.features.append(&mut layer.features),
            }
        }
        Ok(joined.expect("a layer is chosen").1)
    }

    /// The features with this id, else the one at this position; all of them if none is asked for.
    pub fn choose(&self, wanted: Option<&str>) -> Result<Vec<(usize, &Feature)>> {
        let all = self.features.iter().enumerate();
        let Some(wanted) = wanted.filter(|_| !self.features.is_empty()) else { return Ok(all.collect()) };
        let named: Vec<_> = all.clone().filter(|(_, feature)| feature.ids.iter().any(|id| id == wanted)).collect();
        if !named.is_empty() {
            return Ok(named);
        }
        let placed = wanted.parse().ok().and_then(|position| all.clone().nth(position));
        placed.map(|feature| vec![feature]).ok_or_else(|| self.unknown_feature(wanted))
    }

    fn unknown_feature(&self, wanted: &str) -> Error {
        const LISTED: usize = 8;
        let mut ids: Vec<&str> = self.features.iter().filter_map(|feature| Some(&**feature.ids.first()?)).collect();
        let shared_start =
            |id: &str| id.chars().zip(wanted.chars()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
        ids.sort_by_key(|id| std::cmp::Reverse(shared_start(id)));
        let known = match ids.len() {
            0 => "its features have no ids".into(),
            1..=LISTED => format!("its ids are {}", ids.join(", ")),
            count => format!("its ids are {} and {} more", ids[..LISTED].join(", "), count - LISTED),
        };
        let last = self.features.len() - 1;
        Error::Content(format!("it has no feature `{wanted}`: {known}, and positions run from 0 to {last}"))
    }

    /// A warning about what is no polygon, or an error if that is all there is.
    pub fn skipped(&self, chosen: &[(usize, &Feature)], wanted: Option<&str>) -> Result<Option<String>> {
        let wanted = wanted.filter(|_| !chosen.is_empty());
        let loose = self.others.iter().filter(|_| wanted.is_none());
        let list = tally(chosen.iter().flat_map(|(_, feature)| &feature.others).chain(loose));
        if chosen.iter().any(|(_, feature)| !feature.parts.is_empty()) {
            let hint = if self.may_have_more_outlines { "; --layer also reads hatches, blocks and loops" } else { "" };
            return Ok((!list.is_empty()).then(|| format!("skipped what is no polygon: {list}{hint}")));
        }
        let subject = wanted.map_or("it".into(), |id| format!("feature `{id}`"));
        let content = if list.is_empty() { "and no other geometry".into() } else { format!("only {list}") };
        let hint = if matches!(self.stated, Stated::Drawing(_)) { UNCLOSED } else { "" };
        Err(Error::Content(format!("{subject} holds no polygon, {content}{hint}")))
    }
}

/// Such as `2 × LINE, 1 × TEXT`.
pub fn tally<'a>(kinds: impl IntoIterator<Item = &'a String>) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    kinds.into_iter().for_each(|kind| *counts.entry(kind).or_default() += 1);
    counts.iter().map(|(kind, count)| format!("{count} × {kind}")).collect::<Vec<_>>().join(", ")
}
