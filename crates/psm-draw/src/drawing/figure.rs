//! The fills and the lines of what a drawing shows.

use glam::DVec2;
use indexmap::IndexMap;
use psm_geometry::planar::signed_area;
use psm_model::Color;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::layout::Layout;
use super::paint::{Join, MASS, POCHE, Paint, Paints};
use super::staging::Stage;
use super::subject::Usage;
use super::view::smoothness;
use crate::page::{Fill, GREY_INK, Group, INK, Layer, Mark, Pen, Purpose};
use crate::palette::VOID_ALPHA;
use crate::projection::{Border, Facet, borders, chains};
use crate::seams::Role;

const CONTEXT_PEN: Pen = Pen::new(0.13, Color([0.62, 0.63, 0.66]));
/// Metres. A face that stands further out than this is outlined more strongly. It is no round number, since eaves are.
const DEEP: f64 = 0.387;
/// Millimetres of paper. What is narrower gets the finest line, or it would be all line.
const NARROW: f64 = 0.7;
/// Millimetres of paper. Round pieces with different facets meet within this.
const UNSEEN_STEP: f64 = 0.1;

/// From the faintest, which is also the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Line {
    Joint,
    Context,
    Edge,
    Outline,
    /// Between two dark fills, where a viewer would let the paper through.
    Weld,
    CutContext,
    BetweenCuts,
    CutFitting,
    CutSheet,
    Cut,
}

type Segments<Key> = IndexMap<Key, Vec<[DVec2; 2]>, FxBuildHasher>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Area<'a> {
    label: &'a str,
    color: [u32; 3],
    purpose: Purpose,
    /// Set for what keeps an outline of its own in CAD.
    join: Option<Join>,
}

pub struct Figure<'a> {
    pub fills: Vec<Group>,
    pub lines: Vec<Group>,
    /// For each name: the square millimetres that show, and the colour of its largest piece with the size of that.
    pub materials: IndexMap<&'a str, (f64, Color, f64), FxBuildHasher>,
    /// For each building, the outline of its cut in the view's coordinates, with the solid on the left.
    pub walls: Segments<u32>,
    /// Whether it shows cut walls, and cut masses.
    pub shows_cuts: [bool; 2],
    pub shows_context: bool,
}

struct Draughtsman<'s, 'a> {
    stage: &'s Stage,
    paints: &'s Paints<'a>,
    layout: &'s Layout,
    /// The cosine of the sharpest bend that is no edge.
    smooth: f64,
}

impl<'a> Figure<'a> {
    pub fn new(stage: &Stage, paints: &Paints<'a>, layout: &Layout) -> Self {
        let smooth = smoothness(stage.window.segments);
        let (hand, tolerance) = (Draughtsman { stage, paints, layout, smooth }, stage.window.tolerance());
        let (mut areas, mut lines, mut walls) = (Segments::default(), Segments::default(), Segments::default());
        let facets = &stage.seen.opaque;
        // Each has about four edges and two borders.
        drop(psm_geometry::memory::Work::DrawnSurfaces.reserve(2 * facets.len()));
        for border in borders(facets, tolerance).iter().flatten() {
            let sides = border.sides.map(|side| side.map(|at| &facets[at as usize]));
            let ([from, to], fills) = (border.ends, sides.map(|side| side.map(|facet| hand.area(facet))));
            for (area, ends) in fills.into_iter().zip([[from, to], [to, from]]).filter(|_| fills[0] != fills[1]) {
                area.into_iter().for_each(|area| extend(&mut areas, area, ends));
            }
            let Some((line, side)) = hand.line(border, sides) else { continue };
            let paint = &paints[sides[side].map_or(0, |facet| facet.target)];
            extend(&mut lines, (line, paint.label), border.ends);
            if let (Line::Cut, Some(building)) = (line, paint.building) {
                extend(&mut walls, building, if side == 0 { [from, to] } else { [to, from] });
            }
        }
        for wire in &stage.seen.wires {
            let paint = &paints[wire.target];
            let line = if paint.is_context {
                Line::Context
            } else if wire.is_cut {
                Line::CutSheet
            } else {
                Line::Edge
            };
            // The ground has a line of its own.
            if stage.ground.is_none() || paint.usage != Usage::Ground {
                lines.entry((line, paint.label)).or_default().push(wire.ends.map(|end| end.truncate()));
            }
        }

        let fill = |(area, segments): (&Area<'a>, &Vec<_>)| (area.label, hand.fill(area, segments, 1.0));
        let mut fills = Vec::from_iter(&areas).into_par_iter().map(fill).collect::<Vec<_>>();
        let mut voids = Vec::new();
        for facets in stage.seen.clear.chunk_by(|a, b| a.target == b.target) {
            let outline = borders(facets, tolerance).into_iter().flatten().filter_map(|border| border.outline());
            let (outline, paint): (Vec<_>, _) = (outline.collect(), &paints[facets[0].target]);
            voids.push((
                paint.label,
                hand.fill(&Area { purpose: Purpose::Tint, ..hand.area(&facets[0]) }, &outline, VOID_ALPHA),
            ));
            lines.entry((Line::Edge, paint.label)).or_default().extend(outline);
        }
        fills.append(&mut voids);
        lines.sort_by(|a, _, b, _| a.0.cmp(&b.0));
        let stroke = |(&(line, label), segments): (&(Line, &'a str), &Vec<_>)| (label, hand.stroke(line, segments));
        let lines = Vec::from_iter(&lines).into_par_iter().map(stroke).collect::<Vec<_>>();

        let mut figure = Figure {
            fills: grouped(fills, Layer::Fills),
            lines: grouped(lines, Layer::Lines),
            materials: IndexMap::default(),
            walls,
            shows_cuts: [false; 2],
            shows_context: false,
        };
        facets.iter().chain(&stage.seen.clear).for_each(|facet| figure.count(facet, &paints[facet.target], layout));
        figure
    }

    fn count(&mut self, facet: &Facet, paint: &Paint<'a>, layout: &Layout) {
        self.shows_context |= paint.usage == Usage::Context;
        let dark = [POCHE, MASS].iter().position(|&dark| facet.is_cut && paint.cut_fill == dark);
        dark.into_iter().for_each(|at| self.shows_cuts[at] = true);
        if let Some(name) = paint.name.filter(|_| dark.is_none()) {
            let (area, color) = (
                signed_area(&facet.ring) * layout.millimetres().powi(2),
                if facet.is_cut { paint.cut_fill } else { paint.fill },
            );
            let (all, main, largest) = self.materials.entry(name).or_insert((0.0, color, 0.0));
            *all += area;
            if area > *largest {
                (*main, *largest) = (color, area);
            }
        }
    }
}

impl<'a> Draughtsman<'_, 'a> {
    fn area(&self, facet: &Facet) -> Area<'a> {
        let paint = &self.paints[facet.target];
        let (color, purpose) = if facet.is_cut { (paint.cut_fill, Purpose::Cut) } else { (paint.fill, Purpose::Tint) };
        Area {
            label: paint.label,
            color: color.0.map(f32::to_bits),
            purpose,
            join: (facet.is_cut && color != POCHE).then_some(paint.join),
        }
    }

    /// The line on a border, and the side that it belongs to.
    fn line(&self, border: &Border, sides: [Option<&Facet>; 2]) -> Option<(Line, usize)> {
        let middle = border.ends[0].midpoint(border.ends[1]);
        let standing = sides.map(|side| {
            side.map(|facet| (facet.is_cut, self.paints[facet.target].join != Join::Earth, facet.depth_at(middle)))
        });
        let side = usize::from(standing[1] > standing[0]);
        let (front, paint) = sides[side].map(|facet| (facet, &self.paints[facet.target]))?;
        let behind = sides[1 - side].map(|facet| (facet, &self.paints[facet.target]));
        let (min, max) = self.stage.window.extent;
        if behind.is_none() && (middle - min).min(max - middle).min_element() < 8.0 * self.stage.window.tolerance() {
            return None;
        }
        if front.is_cut {
            return match behind.filter(|(facet, _)| facet.is_cut) {
                Some((_, other)) if [paint, other].map(|one| one.cut_fill) == [POCHE; 2] => {
                    (paint.label != other.label).then_some((Line::Weld, side))
                }
                Some((_, other)) if other.join == paint.join => None,
                Some((_, other)) if paint.is_structure == other.is_structure || paint.is_context => {
                    Some((Line::BetweenCuts, side))
                }
                Some(_) => Some((Line::Cut, if paint.is_structure { side } else { 1 - side })),
                None if paint.is_context => Some((Line::CutContext, side)),
                None => Some((if paint.is_structure { Line::Cut } else { Line::CutFitting }, side)),
            };
        }
        let line = match behind {
            _ if paint.join == Join::Earth || behind.is_some_and(|(_, other)| other.join == Join::Earth) => {
                return None;
            }
            Some(behind) => self.line_between(border, (front, paint), behind)?,
            None => Line::Outline,
        };
        let is_narrow = |paint: &Paint| paint.girth < NARROW && paint.role == Role::Plain;
        let line = match line {
            _ if paint.is_context => Line::Context,
            Line::Outline if matches!(paint.usage, Usage::Ground | Usage::Furniture | Usage::Stair) => Line::Edge,
            _ => line,
        };
        Some((if is_narrow(paint) && line != Line::Context { Line::Joint } else { line }, side))
    }

    fn line_between(
        &self,
        border: &Border,
        (front, paint): (&Facet, &Paint),
        (back, other): (&Facet, &Paint),
    ) -> Option<Line> {
        let step =
            border.ends.map(|end| (front.depth_at(end) - back.depth_at(end)).abs()).into_iter().fold(0.0, f64::max);
        let (normals, is_same) = ([front.normal(), back.normal()], paint.join == other.join);
        let is_level = step * normals[0].z.min(normals[1].z) * self.layout.millimetres()
            < if is_same { UNSEEN_STEP } else { 1e-3 };
        let is_smooth = normals[0].dot(normals[1]) >= self.smooth;
        let is_laid = |paint: &Paint| matches!(paint.role, Role::Unit | Role::Mortar);
        let is_rim =
            |paint: &Paint, side: usize| paint.thin_axis.is_some_and(|axis| axis.dot(normals[side]).abs() < 0.5);
        match paint.join {
            _ if step > DEEP && !is_level => Some(Line::Outline),
            Join::Fine(_) if is_same && (is_smooth || is_rim(paint, 0) || is_rim(other, 1)) => None,
            _ if is_same && is_level && (is_smooth || paint.usage == Usage::Ground) => None,
            Join::Fine(_) => Some(Line::Edge),
            _ if is_laid(paint) && is_laid(other) && (is_smooth || is_rim(paint, 0) || is_rim(other, 1)) => {
                (paint.role == Role::Unit || other.role == Role::Unit).then_some(Line::Joint)
            }
            _ => Some(Line::Edge),
        }
    }

    fn on_paper(&self, mut lines: Vec<Vec<DVec2>>) -> Vec<Vec<DVec2>> {
        lines.iter_mut().flatten().for_each(|point| *point = self.layout.on_paper(*point));
        lines
    }

    fn fill(&self, area: &Area, outline: &[[DVec2; 2]], alpha: f32) -> Mark {
        let mut rings = self.on_paper(chains(outline, true, self.stage.window.tolerance()));
        rings.iter_mut().filter(|ring| ring.first() == ring.last()).for_each(|ring| _ = ring.pop());
        rings.retain(|ring| ring.len() > 2);
        Mark::Fill(Fill { rings, color: Color(area.color.map(f32::from_bits)), alpha, purpose: area.purpose })
    }

    fn stroke(&self, line: Line, segments: &[[DVec2; 2]]) -> Mark {
        // A small scale has more lines to the square centimetre.
        let [fine, medium, heavy] = match self.layout.format.scale.reduction() {
            ..150.0 => [0.13, 0.25, 0.5],
            ..400.0 => [0.09, 0.18, 0.35],
            _ => [0.09, 0.13, 0.25],
        };
        let pen = match line {
            Line::Joint => Pen::new(0.05, Color([0.38; 3])),
            Line::Context => CONTEXT_PEN,
            Line::Edge | Line::BetweenCuts | Line::CutFitting => Pen::new(fine, INK),
            Line::Outline => Pen::new(medium, INK),
            Line::Weld => Pen::new(medium, POCHE),
            Line::CutContext => Pen::new(medium, GREY_INK),
            Line::CutSheet | Line::Cut => Pen::new(heavy, INK),
        };
        let pen = Pen { is_cut: line >= Line::Weld && line != Line::CutSheet, ..pen };
        Mark::Stroke(self.on_paper(chains(segments, false, self.stage.window.tolerance())), pen)
    }
}

/// Borders come in order along their line, so one that goes on from the last makes that longer.
fn extend<Key: std::hash::Hash + Eq>(all: &mut Segments<Key>, key: Key, [from, to]: [DVec2; 2]) {
    let segments = all.entry(key).or_default();
    let is_in_line = |[start, end]: [DVec2; 2]| (end - start).normalize().dot((to - from).normalize()) > 1.0 - 1e-13;
    match segments.last_mut() {
        Some(last) if last[1] == from && is_in_line(*last) => last[1] = to,
        Some(last) if last[0] == to && is_in_line(*last) => last[0] = from,
        _ => segments.push([from, to]),
    }
}

/// A group for each label, in the order of its last mark.
fn grouped(marks: Vec<(&str, Mark)>, layer: fn(String) -> Layer) -> Vec<Group> {
    let mut labels = IndexMap::<_, Vec<Mark>, FxBuildHasher>::default();
    marks.into_iter().rev().for_each(|(label, mark)| labels.entry(label).or_default().push(mark));
    let group = |(label, marks): (&str, Vec<Mark>)| Group {
        layer: layer(label.into()),
        marks: marks.into_iter().rev().collect(),
    };
    labels.into_iter().rev().map(group).collect()
}
