//! The frame of a sheet, and the panel on its right.

use glam::{DVec2, dvec2};
use psm_geometry::Number;
use psm_model::{Paper, Scale};

use super::key_plan::{KEY_PLAN, KeyPlan};
use super::layout::{MARGIN, PANEL};
use super::legend::{self, Entry};
use super::subject::Subject;
use super::view::View;
use crate::page::{Align, Extent, INK, Mark, Pen, Purpose, Text, WHITE, circle, corners, font};

/// Millimetres, like the next.
const PADDING: f64 = 5.0;
/// From the foot of the panel: the tops of the numbers, the drawing's name, the project's, the scale bar and the key plan.
const ROWS: [f64; 5] = [13.0, 35.0, 55.0, 77.0, 117.0];
const RULE: Pen = Pen::new(0.25, INK);

pub struct TitleBlock<'t> {
    pub project: &'t str,
    pub name: &'t str,
    pub description: &'t str,
    pub paper: Paper,
    pub size: DVec2,
    /// Missing on a sheet of schedules.
    pub drawing: Option<(&'t View, Scale)>,
    /// Counted from 1, and of how many.
    pub number: (usize, usize),
    pub legend: &'t [Entry],
    pub remark: Option<String>,
}

impl TitleBlock<'_> {
    pub fn marks(&self, subject: &Subject, key_plan: Option<&KeyPlan>) -> Vec<Mark> {
        let (low, high) = (dvec2(self.size.x - MARGIN - PANEL, MARGIN), self.size - MARGIN);
        let (left, width) = (low.x + PADDING, PANEL - 2.0 * PADDING);
        let [numbers, drawing, project, scale, key] = ROWS.map(|row| low.y + row);
        let view = self.drawing.map(|(view, _)| view);
        let key_plan = key_plan.filter(|_| view.is_none_or(|view| !view.is_from_above()));
        let rules = [numbers, drawing, project, scale]
            .into_iter()
            .chain(key_plan.map(|_| key))
            .map(|y| vec![low.with_y(y), high.with_y(y)]);
        let divide = low.x + 0.58 * PANEL;
        let uprights = [vec![low, low.with_y(high.y)], vec![low.with_x(divide), dvec2(divide, numbers)]];
        let mut marks = vec![
            Pen::HEAVY.ring(&corners((DVec2::splat(MARGIN), high))),
            Mark::Stroke(rules.chain(uprights).collect(), RULE),
        ];

        let caption = |text: &str, x: f64, top: f64| Mark::from(Text::new(text, dvec2(x, top - 3.6), 1.8).grey());
        marks.extend([
            caption("Project", left, project),
            caption("Drawing", left, drawing),
            caption("Scale", left, numbers),
            caption("Sheet", divide + 3.0, numbers),
        ]);
        marks.extend(paragraph(
            self.project,
            4.6,
            true,
            (dvec2(left, drawing + 2.0), dvec2(left + width, project - 5.2)),
        ));
        marks.extend(paragraph(self.name, 4.0, true, (dvec2(left, numbers + 6.5), dvec2(left + width, drawing - 5.2))));
        marks.extend(paragraph(
            self.description,
            2.3,
            false,
            (dvec2(left, numbers + 1.2), dvec2(left + width, numbers + 6.0)),
        ));
        let stated = self
            .drawing
            .map_or_else(|| format!("None, on {}", self.paper), |(_, scale)| format!("{scale} on {}", self.paper));
        marks.extend(paragraph(&stated, 3.5, false, (dvec2(left, low.y + 2.0), dvec2(divide - 1.0, numbers - 5.4))));
        let number = format!("{} of {}", self.number.0, self.number.1);
        marks.extend(paragraph(
            &number,
            3.5,
            false,
            (dvec2(divide + 3.0, low.y + 2.0), dvec2(high.x - 2.0, numbers - 5.4)),
        ));

        let bar = self.drawing.map(|(_, scale)| scale).or(key_plan.map(|key_plan| key_plan.scale));
        marks.extend(bar.into_iter().flat_map(|bar| scale_bar(bar, dvec2(left + 1.0, project + 12.0), width - 6.0)));
        let remark = self.remark.clone().or_else(|| {
            key_plan.filter(|_| view.is_none()).map(|key| format!("The bar is for the key plan, at {}.", key.scale))
        });
        marks.extend(remark.map(|remark| Text::new(&remark, dvec2(left, project + 2.8), 2.0).grey().into()));

        let north = DVec2::from_angle(subject.export.north()).perp();
        let mut foot = scale + PADDING;
        if let Some(key_plan) = key_plan {
            marks.push(caption("Key plan", left, key));
            marks.extend(key_plan.marks(view, subject.origin, dvec2(left + KEY_PLAN.x / 2.0 + 2.0, scale + 18.0)));
            marks.extend(north_arrow(dvec2(high.x - 7.5, key - 9.0), north, 0.6));
            foot = key + PADDING;
        } else if let Some(view) = view.filter(|view| view.is_from_above()) {
            let on_paper = (view.of_plan(north) - view.of_plan(DVec2::ZERO)).truncate().normalize();
            marks.extend(north_arrow(dvec2(low.x + PANEL / 2.0, scale + 13.0), on_paper, 1.0));
            foot += 22.0;
        }
        let coloring = subject.coloring.as_ref().filter(|_| view.is_some());
        marks.extend(legend::marks(self.legend, coloring, (dvec2(left, foot), high - PADDING)));
        marks
    }
}

/// From the top of a box, in the largest size that fits.
fn paragraph(text: &str, largest: f64, is_bold: bool, (low, high): Extent) -> Vec<Mark> {
    let (width, height) = (high.x - low.x, high.y - low.y);
    let lines_at = |size: f64| font::wrapped(text, is_bold, width / size);
    let room = |size: f64| (((height + 0.3 * size) / (1.22 * size)) as usize).max(1);
    let breaks_no_word = |size: f64| text.split(' ').all(|word| font::width(word, is_bold) * size <= width);
    let size = [1.0, 0.85, 0.7]
        .map(|share| share * largest)
        .into_iter()
        .find(|&size| lines_at(size).len() <= room(size) && breaks_no_word(size))
        .unwrap_or(0.6 * largest);
    let mut lines = lines_at(size);
    if let Some(rest) = (lines.len() > room(size)).then(|| lines.split_off(room(size) - 1)) {
        lines.push(rest.join(" "));
    }
    let line = |(row, line): (usize, &String)| {
        Text { is_bold, ..Text::new(line, dvec2(low.x, high.y - size * (0.8 + 1.22 * row as f64)), size) }
            .shortened(width)
            .into()
    };
    lines.iter().enumerate().map(line).collect()
}

fn scale_bar(scale: Scale, at: DVec2, room: f64) -> Vec<Mark> {
    let longest = (room + 2.0) / scale.millimetres() * 1.0001;
    let decade = libm::exp10(libm::log10(longest).floor());
    let choices = [(5.0, 5), (4.0, 4), (2.5, 5), (2.0, 4)];
    let (digit, parts) = choices.into_iter().find(|(digit, _)| digit * decade <= longest).unwrap_or((1.0, 5));
    let metres = digit * decade;
    let (per_metre, unit) = match metres {
        ..1.0 => (1e3, "mm"),
        2000.0.. => (1e-3, "km"),
        _ => (1.0, "m"),
    };
    let along = |part: u32| at + DVec2::X * metres * scale.millimetres() * f64::from(part) / f64::from(parts);
    let black = (0..parts)
        .step_by(2)
        .map(|part| Mark::filled(corners((along(part), along(part + 1) + DVec2::Y * 1.6)), INK, Purpose::Solid));
    let figure = |part: u32| {
        let amount = Number(metres * per_metre * f64::from(part) / f64::from(parts));
        let text = if part == parts { format!("{amount} {unit}") } else { amount.to_string() };
        Text::new(&text, along(part) - DVec2::Y * 3.0, 2.0).aligned(Align::Middle).into()
    };
    black
        .chain([Pen::new(0.18, INK).ring(&corners((at, along(parts) + DVec2::Y * 1.6)))])
        .chain((0..=parts).map(figure))
        .collect()
}

fn north_arrow(middle: DVec2, north: DVec2, size: f64) -> [Mark; 5] {
    let at = |right: f64, ahead: f64| middle + (north * ahead - north.perp() * right) * size;
    let needle = [at(0.0, 6.0), at(-2.6, -5.4), at(0.0, -3.2), at(2.6, -5.4)];
    let letter = Text::new("N", at(0.0, 8.8), 3.4 * size.max(0.75)).bold().centred(DVec2::X);
    [
        Mark::filled(needle, WHITE, Purpose::Tint),
        Mark::filled(&needle[..3], INK, Purpose::Solid),
        Pen::THIN.ring(&circle(middle, 6.0 * size, 48)),
        RULE.ring(&needle),
        letter.into(),
    ]
}
