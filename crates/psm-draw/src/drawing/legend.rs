//! The list of what a sheet shows.

use glam::{DVec2, UVec2, dvec2};
use image::RgbImage;
use indexmap::IndexMap;
use psm_model::Color;
use rustc_hash::FxBuildHasher;

use super::annotation::{arrow, door_swing, glazing, level_sign, section_mark};
use super::figure::Figure;
use super::paint::{CONTEXT, MASS, POCHE};
use crate::coloring::{Coloring, Legend};
use crate::page::{Extent, Layer, Mark, Page, Pen, Purpose, Text, corners, font, raster};

/// Millimetres, like the next two.
const ROW: f64 = 5.6;
const SWATCH: DVec2 = dvec2(8.0, 3.8);
const RAMP: f64 = 44.0;
/// Square millimetres of paper. The legend leaves out what shows less.
const LEAST_LISTED: f64 = 3.0;

#[derive(Clone)]
pub struct Entry {
    pub swatch: Swatch,
    pub name: String,
}

#[derive(Clone, Copy)]
pub enum Swatch {
    Fill(Color),
    Line(Pen),
    Door,
    Window,
    Stair,
    Section,
    Level,
}

impl Entry {
    pub fn new(swatch: Swatch, name: &str) -> Entry {
        Entry { swatch, name: name.into() }
    }
}

impl Swatch {
    fn marks(self, low: DVec2) -> Vec<Mark> {
        let (outline, middle, half) = (corners((low, low + SWATCH)), low + SWATCH / 2.0, DVec2::X * SWATCH.x / 2.0);
        match self {
            Swatch::Fill(color) => vec![Mark::filled(outline, color, Purpose::Solid), Pen::THIN.ring(&outline)],
            Swatch::Line(pen) => vec![pen.line([middle - half, middle + half])],
            Swatch::Door => door_swing(low + DVec2::X * 2.0, DVec2::X * SWATCH.y, DVec2::Y * SWATCH.y).into(),
            Swatch::Window => vec![
                Pen::THIN.ring(&corners((middle - half - DVec2::Y, middle + half + DVec2::Y))),
                glazing(middle, half, DVec2::Y),
            ],
            Swatch::Stair => arrow(vec![middle - half * 0.9, middle + half]).into(),
            Swatch::Section => section_mark(middle + half * 0.75 - DVec2::Y, DVec2::X, DVec2::Y).into(),
            Swatch::Level => vec![
                Pen::THIN.line([middle - half - DVec2::Y, middle + half - DVec2::Y]),
                level_sign(middle - DVec2::Y),
            ],
        }
    }
}

/// What is cut, then the symbols, then the materials from the one that shows most.
pub fn entries(figure: &Figure, symbols: Vec<Entry>) -> Vec<Entry> {
    let mut materials: Vec<_> = figure.materials.iter().filter(|(_, (area, ..))| *area >= LEAST_LISTED).collect();
    materials.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
    let cuts = [(POCHE, "Cut"), (MASS, "Cut through a solid mass")].into_iter().zip(figure.shows_cuts);
    let mut legend =
        Vec::from_iter(cuts.filter(|cut| cut.1).map(|((color, name), _)| Entry::new(Swatch::Fill(color), name)));
    legend.extend(symbols);
    legend.extend(figure.shows_context.then(|| Entry::new(Swatch::Fill(CONTEXT), "Existing")));
    // Names that have one colour share a row.
    let mut rows = IndexMap::<String, (Color, Vec<&str>), FxBuildHasher>::default();
    materials
        .into_iter()
        .for_each(|(name, &(_, color, _))| rows.entry(color.hex()).or_insert((color, Vec::new())).1.push(name));
    legend.extend(rows.into_values().map(|(color, names)| Entry::new(Swatch::Fill(color), &names.join(", "))));
    legend
}

/// From the top of a box down, as far as there is room.
pub fn marks(entries: &[Entry], coloring: Option<&Coloring>, (low, high): Extent) -> Vec<Mark> {
    let (mut marks, mut top) = (Vec::new(), high.y);
    if let Some(coloring) = coloring {
        top = color_scale(coloring, (low, high), &mut marks) - 4.0;
    }
    if !entries.is_empty() && top - low.y > 3.0 * ROW {
        rows("Legend", entries, (low, high.with_y(top)), &mut marks);
    }
    marks
}

/// Draws the legend of a picture into the strip on its right, which is so many pixels wide.
pub fn stamp(coloring: &Coloring, picture: &mut RgbImage, strip: u32) {
    const WIDTH: f64 = 34.0;
    let size = UVec2::from(picture.dimensions()).as_dvec2();
    let page_size = size * (WIDTH / f64::from(strip.max(1))).max(90.0 / size.y);
    let mut marks = Vec::new();
    color_scale(coloring, (dvec2(page_size.x - WIDTH + 1.0, 2.0), page_size - dvec2(1.5, 6.0)), &mut marks);
    let mut page = Page { size: page_size, ..Page::default() };
    page.add(Layer::TITLE_BLOCK, marks);
    raster::paint(&page, picture);
}

fn heading(name: &str, (low, high): Extent) -> Mark {
    Text::new(name, dvec2(low.x, high.y - 2.4), 3.0).bold().shortened(high.x - low.x).into()
}

/// It gives the height at which they end.
fn rows(name: &str, entries: &[Entry], (low, high): Extent, marks: &mut Vec<Mark>) -> f64 {
    marks.push(heading(name, (low, high)));
    let room = (((high.y - low.y) / ROW) as usize).saturating_sub(1).max(1);
    let shown = if entries.len() > room { room - 1 } else { entries.len() };
    let foot = |row: usize| dvec2(low.x, high.y - 3.6 - ROW * (row + 1) as f64);
    let text = |name: &str, row: usize| {
        Text::new(name, foot(row) + dvec2(SWATCH.x + 2.5, (SWATCH.y - 2.5 * font::CAP_HEIGHT) / 2.0), 2.5)
    };
    for (row, entry) in entries[..shown].iter().enumerate() {
        marks.extend(entry.swatch.marks(foot(row)));
        marks.push(text(&entry.name, row).shortened(high.x - low.x - SWATCH.x - 2.5).into());
    }
    marks.extend(
        (shown < entries.len()).then(|| text(&format!("and {} more", entries.len() - shown), shown).grey().into()),
    );
    foot(entries.len().min(room)).y + ROW
}

fn color_scale(coloring: &Coloring, (low, high): Extent, marks: &mut Vec<Mark>) -> f64 {
    let colors = coloring.colors();
    let ticks = match coloring.legend() {
        Legend::Ramp(ticks) => ticks,
        Legend::Classes(names) => {
            let entries = names.iter().zip(colors).map(|(name, &color)| Entry::new(Swatch::Fill(color), name));
            return rows(coloring.name(), &Vec::from_iter(entries), (low, high), marks);
        }
    };
    let at = |share: f64| dvec2(low.x, high.y - 6.0 - RAMP * (1.0 - share));
    let corner = at(1.0) + DVec2::X * 6.0;
    marks.push(heading(coloring.name(), (low, high)));
    // Each step covers all above it, so that no paper shows between two.
    let step = |(step, &color): (usize, &Color)| {
        Mark::filled(corners((at(step as f64 / colors.len() as f64), corner)), color, Purpose::Solid)
    };
    marks.extend(colors.iter().enumerate().map(step).chain([Pen::THIN.ring(&corners((at(0.0), corner)))]));
    for (share, figure) in ticks {
        let tick = at(*share).with_x(corner.x);
        let figure =
            Text::new(figure, tick + dvec2(2.2, -1.25 * font::CAP_HEIGHT), 2.5).shortened(high.x - tick.x - 2.2);
        marks.extend([Pen::THIN.line([tick, tick + DVec2::X * 1.2]), figure.into()]);
    }
    at(0.0).y
}
