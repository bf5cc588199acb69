//! The ground line and the levels of a section or an elevation.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use glam::{DVec2, dvec2};
use rustc_hash::FxHashSet;

use super::dimensions::Chain;
use super::labels::Label;
use super::{Annotator, SMALL_TEXT};
use crate::drawing::legend::{Entry, Swatch};
use crate::drawing::paint::EARTH;
use crate::drawing::subject::buildings::Building;
use crate::drawing::subject::storeys::{level_name, signed};
use crate::drawing::view::ViewKind;
use crate::page::{Align, Group, INK, Layer, Mark, Pen, Purpose, Text};

const GROUND_PEN: Pen = Pen::new(0.7, INK);
/// Millimetres of paper: from the building to its levels, and the length of their lines.
const GAP: f64 = 4.0;
const LENGTH: f64 = 32.0;
/// Of more buildings than this, only one has its height marked.
const MOST_TOPS: usize = 12;

/// A triangle that stands on its tip.
pub fn level_sign(tip: DVec2) -> Mark {
    Mark::filled([tip, tip + dvec2(1.1, 1.7), tip + dvec2(-1.1, 1.7)], INK, Purpose::Solid)
}

impl Annotator<'_, '_> {
    /// Those of the building that they stand beside: their heights on the right, and the dimensions between them.
    pub(super) fn draw_levels(&mut self) {
        let Some(ground) = &self.stage.ground else { return };
        let (low, high) = self.layout.area();
        let lines = ground
            .lines
            .iter()
            .map(|line| line.iter().map(|&point| self.layout.on_paper(point).clamp(low, high)).collect());
        self.done.over.push(Group { layer: Layer::GROUND, marks: vec![Mark::Stroke(lines.collect(), GROUND_PEN)] });
        self.list(Entry::new(
            Swatch::Fill(EARTH),
            if ground.is_surveyed { "Ground" } else { "Ground, taken as level" },
        ));

        let shown = self.shown_buildings();
        // A garage does not speak for its house.
        let height = |number: &u32| self.subject.buildings.all[*number as usize].block.bounds.size().z;
        let tallest = shown.keys().map(height).fold(0.0, f64::max);
        let rank = |(number, one): (&u32, &Shown)| (one.is_cut, height(number) > tallest / 2.0, one.right);
        let rightmost = shown.iter().max_by(|&a, &b| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal));
        let Some((&number, _)) = rightmost else { return };
        let building = &self.subject.buildings.all[number as usize];
        let (left, right) = (self.reach.0.x, self.reach.1.x + GAP);
        let mut levels = levels_of(building, ground.level());
        let is_buried = |height: f64| {
            self.view.kind == ViewKind::Elevation && ground.level().is_some_and(|level| height < level - 1e-3)
        };
        levels.retain(|(height, _)| !is_buried(*height));
        if shown.len() > 1 && !building.name.is_empty() {
            levels[0].1 = format!("Top of {}", building.name);
        }
        levels.retain(|(height, name)| {
            let y = self.layout.on_paper(dvec2(0.0, *height)).y;
            let text = Text::new(&format!("{}  {name}", signed(*height)), DVec2::ZERO, SMALL_TEXT);
            let label = Label::stacked([text.shortened(LENGTH - 3.5)], Align::Start);
            let beside =
                |side: f64| label.at(dvec2(right + 3.2, y) + label.half_size() * dvec2(1.0, side * 1.25), DVec2::X);
            let Some(label) = self.labels.place([1.0, -1.0].map(beside)) else { return false };
            self.symbols.push(Pen::THIN.line([dvec2(right - GAP / 2.0, y), dvec2(label.outline[1].x, y)]));
            self.symbols.extend((label.outline[0].y > y).then(|| level_sign(dvec2(right + 1.5, y))));
            self.texts.extend(label.on_plate(0.7));
            true
        });
        self.list(Entry::new(Swatch::Level, "Level, in metres"));

        let mut points: Vec<_> =
            levels.iter().map(|(height, _)| self.layout.on_paper(dvec2(0.0, *height)).with_x(left)).collect();
        points.sort_by(|a, b| a.y.total_cmp(&b.y));
        for (&other, Shown { peak, .. }) in
            shown.iter().filter(|&(&other, _)| other != number && shown.len() <= MOST_TOPS)
        {
            self.mark_top(&self.subject.buildings.all[other as usize], *peak);
        }
        // On the far side of another building, they would be taken for its own.
        if shown.values().any(|other| other.left < shown[&number].left) {
            return;
        }
        let chain = Chain { outward: DVec2::NEG_X, offset: 8.0 - left, reach: 6.0 };
        self.add_chain(&points, chain);
        if let [first, _, .., last] = points[..] {
            self.add_chain(&[first, last], Chain { offset: chain.offset + 7.0, reach: 13.0, ..chain });
        }
    }
}

/// What a drawing shows of one building, in the view's coordinates.
struct Shown {
    is_cut: bool,
    left: f64,
    right: f64,
    /// The leftmost of its highest points.
    peak: DVec2,
}

impl Annotator<'_, '_> {
    fn shown_buildings(&self) -> BTreeMap<u32, Shown> {
        let mut all = BTreeMap::new();
        for facet in &self.stage.seen.opaque {
            let Some(building) = self.stage.item(facet.target).and_then(|item| self.subject.items[item].building)
            else {
                continue;
            };
            let shown = all.entry(building).or_insert(Shown {
                is_cut: false,
                left: f64::MAX,
                right: f64::MIN,
                peak: DVec2::MIN,
            });
            shown.is_cut |= facet.is_cut;
            for &corner in &facet.ring {
                (shown.left, shown.right) = (shown.left.min(corner.x), shown.right.max(corner.x));
                if corner.y > shown.peak.y + 1e-6 || corner.y > shown.peak.y - 1e-6 && corner.x < shown.peak.x {
                    shown.peak = corner;
                }
            }
        }
        all
    }

    /// On the building itself, if its top shows.
    fn mark_top(&mut self, building: &Building, peak: DVec2) {
        let text = Text::new(format!("{}  {}", signed(peak.y), building.name).trim_end(), DVec2::ZERO, SMALL_TEXT);
        let (label, tip) = (Label::stacked([text.shortened(LENGTH)], Align::Start), self.layout.on_paper(peak));
        let place = (peak.y > building.block.bounds.max.z - 1e-3)
            .then(|| label.at(tip + dvec2(1.5, 0.4) + label.half_size(), DVec2::X));
        if let Some(label) = self.labels.place(place) {
            self.symbols.push(level_sign(tip));
            self.texts.extend(label.on_plate(0.8));
        }
    }
}

/// The more important come first.
fn levels_of(building: &Building, ground: Option<f64>) -> Vec<(f64, String)> {
    let floors = building.levels().zip(&building.storeys).filter(|_| building.has_storeys);
    let floors = floors.map(|(level, storey)| {
        (storey.floor, if storey.name.is_empty() { level_name(level) } else { storey.name.into() })
    });
    let foot = ground.map_or((building.block.bounds.min.z, "Base"), |level| (level, "Ground"));
    let others = [foot]
        .into_iter()
        .chain(building.roof.into_iter().flat_map(|[eaves, ridge]| [(ridge, "Ridge"), (eaves, "Eaves")]))
        .map(|(height, name)| (height, name.into()));
    let mut heights = FxHashSet::default();
    let all = [(building.block.bounds.max.z, "Top".into())].into_iter().chain(floors).chain(others);
    all.filter(|(height, _)| heights.insert((height * 1e3).round() as i64)).collect()
}
