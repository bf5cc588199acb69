//! Reads the outlines, lines or points of a CAD drawing.

mod blocks;
mod curves;
mod entity;
mod figure;
mod groups;
mod hatch;
mod joining;
mod junctions;
mod layers;
mod lines_and_points;
mod loops;
mod network;
mod outlines;
mod records;
mod spline;
mod text;

use encoding_rs::Encoding;
use psm_model::AttributeValue;
use rustc_hash::{FxHashMap, FxHashSet};

use super::features::{Feature, FeatureKind, Part, SiteFile, Stated, tally};
use super::layer_choice::folded;
use super::site_units::SiteUnits;
use crate::crs::units::DRAWING_UNITS;
use blocks::Placed;
use entity::{figures, is_polyline};
use figure::{Precision, Role};
use layers::{Layer, Layers, listed};
use outlines::{Outline, is_flat};
use records::{Fields, Record, Records, entities};

struct Drawing<'a> {
    records: Records<'a>,
    layers: Layers<'a>,
    encoding: &'static Encoding,
    precision: Precision,
}

struct Found<'d> {
    placed: Vec<Placed<'d>>,
    outlines: Vec<Outline>,
    /// The positions of the placed figures that are part of no outline.
    loose: Vec<usize>,
    /// The kinds of what gives no outline.
    others: Vec<String>,
}

/// The `forced` unit counts before the drawing's own, and the `assumed` one after it.
pub fn read(
    bytes: &[u8],
    kind: FeatureKind,
    layers: &[String],
    [forced, assumed]: [Option<SiteUnits>; 2],
    segments: u32,
) -> Result<SiteFile, String> {
    let records = Records::read(bytes)?;
    let code = records.variable("$INSUNITS").map(|units| units.number()).transpose()?;
    let metres = DRAWING_UNITS.iter().find(|unit| Some(f64::from(unit.code)) == code).map(|unit| unit.metres);
    let unit = forced.map(SiteUnits::metres).or(metres).or(assumed.map(SiteUnits::metres));
    let precision = Precision { segments: segments.into(), unit: unit.unwrap_or(1.0) };
    let encoding = text::encoding(&records);
    let drawing = Drawing { layers: Layers::new(&records, encoding), records, encoding, precision };

    if kind != FeatureKind::Polygon {
        return Ok(SiteFile::new(drawing.lines_or_points(kind, layers)?, Stated::Drawing(metres)));
    }
    let (mut warnings, mut may_have_more_outlines) = (Vec::new(), false);
    let found = if layers.is_empty() {
        let polylines = drawing.closed_polylines();
        let may_enclose =
            |kind: &String| matches!(&**kind, "HATCH" | "MPOLYGON" | "INSERT" | "SPLINE" | "LINE" | "ARC");
        may_have_more_outlines = polylines.iter().flat_map(|found| &found.others).any(may_enclose);
        let found = polylines.map_or_else(|| drawing.enclosed(&|_| true, false), Ok)?;
        warnings.extend(found.hidden_warning());
        found
    } else {
        drawing.on_layers(&drawing.layers.separated(layers), &mut warnings)?
    };
    let features = drawing
        .features(&found.placed, found.outlines, |polygon| Feature { parts: vec![polygon], ..Feature::default() });
    Ok(SiteFile { features, others: found.others, may_have_more_outlines, stated: Stated::Drawing(metres), warnings })
}

impl<'d> Drawing<'d> {
    fn text(&self, record: &Record, code: i32) -> Option<String> {
        record.groups.find(code).map(|group| text::decode(group.text(), self.encoding))
    }

    fn model_space(&self) -> impl Iterator<Item = (&Record<'d>, &[Record<'d>])> {
        const PAPER_SPACE: i32 = 67;
        entities(&self.records.entities).filter(|(entity, _)| !entity.groups.has_flag(PAPER_SPACE, 1))
    }

    /// If model space has a closed polyline: those, its circles and its ellipses. The rest is taken for decoration.
    fn closed_polylines(&'d self) -> Option<Found<'d>> {
        let (mut placed, mut others, mut has_polyline) = (Vec::new(), Vec::new(), false);
        for (entity, members) in self.model_space() {
            if !is_polyline(entity) && !matches!(&*entity.kind, "CIRCLE" | "ELLIPSE") {
                others.push(entity.kind.clone());
                continue;
            }
            let figures = figures(entity, members, self.precision);
            let one = Placed::new(entity, self.layers.of(entity), figures.as_ref().map(|figures| &figures[0]));
            match &one.figure {
                Ok(figure) if figure.role == Role::Open => others.push(format!("open {}", entity.kind)),
                figure => {
                    has_polyline |= is_polyline(entity) && !figure.as_ref().is_ok_and(|ring| is_flat(&ring.paths[0]));
                    placed.push(one);
                }
            }
        }
        let outlines = has_polyline.then(|| outlines::as_drawn(&placed, self.precision))?;
        Some(Found { placed, outlines, loose: Vec::new(), others })
    }

    fn enclosed(&'d self, is_wanted: &dyn Fn(&Layer) -> bool, are_chosen: bool) -> Result<Found<'d>, String> {
        let (mut placed, mut others) = blocks::model_space(self, is_wanted)?;
        junctions::add_corners(&mut placed, self.precision, are_chosen);
        let (outlines, loose) = outlines::enclosed(&placed, self.precision, are_chosen)?;
        others.extend(loose.iter().map(|&at| match (placed[at].kind, &placed[at].figure) {
            (kind, Ok(figure)) if figure.role != Role::Open => format!("{kind} without area"),
            (kind @ ("LINE" | "ARC"), _) => kind.into(),
            (kind, _) => format!("open {kind}"),
        }));
        Ok(Found { placed, outlines, loose, others })
    }

    fn on_layers(&'d self, names: &[&str], warnings: &mut Vec<String>) -> Result<Found<'d>, String> {
        if let Some(unknown) = names.iter().find(|name| !self.layers.has(name)) {
            return Err(format!("it has no layer `{unknown}`{}", self.layers_with_outlines()));
        }
        let keys: FxHashSet<_> = names.iter().map(|name| folded(name)).collect();
        let found = self.enclosed(&|layer| keys.contains(&layer.key), true)?;
        let no_outline = |names: &[&str]| format!("it has no outline on the layer `{}`", names.join("` or `"));
        if found.outlines.is_empty() {
            let only = if found.others.is_empty() { String::new() } else { format!(", only {}", tally(&found.others)) };
            return Err(format!("{}{only}{}", no_outline(names), self.layers_with_outlines()));
        }
        let drawn: FxHashSet<_> = found.placed.iter().map(|one| &one.layer.key).collect();
        let empty: Vec<_> = names.iter().copied().filter(|name| !drawn.contains(&folded(name))).collect();
        warnings.extend((!empty.is_empty()).then(|| no_outline(&empty)));
        Ok(found)
    }

    /// The end of a message.
    fn layers_with_outlines(&'d self) -> String {
        match self.enclosed(&|_| true, true).ok().or_else(|| self.closed_polylines()) {
            Some(found) if found.outlines.is_empty() => "; no layer has an outline".into(),
            Some(found) => found.layers_to_choose(self.precision),
            None => String::new(),
        }
    }

    /// Outlines that share a handle, as those of one INSERT do, are told apart by a number after it.
    fn features(&self, placed: &[Placed], outlines: Vec<Outline>, feature: impl Fn(Part) -> Feature) -> Vec<Feature> {
        let mut features = Vec::new();
        let mut counts = FxHashMap::<*const Record, (usize, usize)>::default();
        outlines.iter().for_each(|&(source, _)| counts.entry(placed[source].owner).or_default().1 += 1);
        for (source, part) in outlines {
            let Placed { owner, layer, .. } = placed[source];
            let (number, count) = counts.entry(owner).or_default();
            *number += 1;
            let handle = self.text(owner, 5);
            let numbered = handle.as_ref().filter(|_| *count > 1).map(|handle| format!("{handle}.{number}"));
            let ids: Vec<_> = numbered.into_iter().chain(handle).collect();
            features.push(Feature { attributes: attributes(&ids, layer), ids, ..feature(part) });
        }
        features
    }
}

fn attributes(ids: &[String], layer: &Layer) -> Vec<(String, AttributeValue)> {
    let texts = [("id", ids.first()), ("layer", Some(&layer.name))].into_iter();
    texts.filter_map(|(name, text)| Some((name.into(), AttributeValue::Text(text?[..].into())))).collect()
}

impl<'d> Found<'d> {
    fn sources(&self) -> impl Iterator<Item = &Placed<'d>> {
        self.outlines.iter().map(|&(source, _)| &self.placed[source])
    }

    /// The end of a message. An outline of lines from several layers is on none of them alone.
    fn layers_to_choose(mut self, precision: Precision) -> String {
        let sources: Vec<_> = self.sources().map(|one| one.layer).collect();
        let loose = FxHashSet::from_iter(self.loose);
        let used = self.placed.iter().enumerate().filter(|(at, _)| !loose.contains(at));
        let used: Vec<_> = used.map(|(_, one)| one.layer).collect();

        self.placed.sort_by_key(|one| &one.layer.key);
        let layers = self.placed.chunk_by(|one, next| one.layer.key == next.layer.key);
        let open = layers.filter(|layer| outlines::enclosed(layer, precision, true).is_ok_and(|own| own.0.is_empty()));
        let open: FxHashSet<_> = open.map(|layer| &layer[0].layer.key).collect();
        let is_open = |layer: &&Layer| open.contains(&layer.key);

        let (shared, whole): (Vec<_>, Vec<_>) = sources.into_iter().partition(is_open);
        let mut text = String::new();
        if !whole.is_empty() {
            text += &format!("; the layers with outlines are {}", listed(whole));
        }
        if !shared.is_empty() {
            let layers = listed(used.into_iter().filter(is_open));
            text += &format!("; the lines on {layers} close an outline only if several layers are chosen together");
        }
        text
    }

    fn hidden_warning(&self) -> Option<String> {
        let hidden: Vec<_> = self.sources().filter_map(|one| one.hidden_by).collect();
        let count = hidden.len();
        let verb = if count == 1 { "lies" } else { "lie" };
        (count > 0).then(|| {
            let layers = listed(hidden);
            format!("{count} of its outlines {verb} on frozen or hidden layers: {layers}; choose layers with --layer")
        })
    }
}
