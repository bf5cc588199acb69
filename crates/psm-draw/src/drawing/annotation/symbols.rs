//! Doors, windows and stairs in plan.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;
use psm_geometry::planar::Polygon;

use super::labels::Label;
use super::{Annotator, SMALL_TEXT};
use crate::drawing::legend::{Entry, Swatch};
use crate::drawing::subject::openings::{Filling, Opening};
use crate::page::{Fill, GREY_INK, Group, INK, Layer, Mark, Pen, Purpose, Text, WHITE, circle};

/// Metres, like the next. A wider door has two leaves.
const WIDEST_LEAF: f64 = 1.35;
const DOOR_FRAME: f64 = 0.05;
/// Millimetres of paper. A narrower opening has no tag.
const NARROWEST_TAGGED: f64 = 4.5;

/// A leaf that stands open, and the arc of its edge. It is `shut` from the hinge, or `open`.
pub fn door_swing(hinge: DVec2, shut: DVec2, open: DVec2) -> [Mark; 2] {
    let arc = (0..=16)
        .map(|step| DVec2::from_angle(FRAC_PI_2 * f64::from(step) / 16.0))
        .map(|turn| hinge + shut * turn.x + open * turn.y);
    [Pen::new(0.13, GREY_INK).line(Vec::from_iter(arc)), Pen::MEDIUM.line([hinge, hinge + open])]
}

/// The two lines of the glass.
pub fn glazing(middle: DVec2, half_width: DVec2, half_depth: DVec2) -> Mark {
    let gap = half_depth.clamp_length_max(1.2) * 0.25;
    Mark::Stroke(
        [gap, -gap].map(|aside| vec![middle + aside - half_width, middle + aside + half_width]).into(),
        Pen::THIN,
    )
}

/// With a dot where it starts.
pub fn arrow(points: Vec<DVec2>) -> [Mark; 3] {
    let (start, tip) = (points[0], points[points.len() - 1]);
    let back = (points[points.len() - 2] - tip).normalize_or(DVec2::X);
    let head = [tip, tip + back * 1.8 - back.perp() * 0.55, tip + back * 1.8 + back.perp() * 0.55];
    [
        Pen::new(0.18, INK).line(points),
        Mark::filled(circle(start, 0.45, 12), INK, Purpose::Solid),
        Mark::filled(head, INK, Purpose::Solid),
    ]
}

impl<'s> Annotator<'s, '_> {
    fn cut_openings(&self) -> impl Iterator<Item = &'s Opening> + use<'s> {
        let is_cut = |opening: &&Opening| {
            let storey = self.view.storey_of(self.subject, opening.building);
            storey.is_some_and(|storey| (opening.bottom..=opening.top).contains(&storey.cut))
        };
        Vec::from_iter(self.subject.openings.iter().filter(is_cut)).into_iter()
    }

    /// Its middle, and the ways from there to a jamb and to a face, on paper.
    fn axes_of(&self, opening: &Opening) -> [DVec2; 3] {
        let middle = self.place(opening.centre);
        [
            middle,
            self.place(opening.centre + opening.half_width) - middle,
            self.place(opening.centre + opening.half_depth) - middle,
        ]
    }

    pub(super) fn draw_openings(&mut self) {
        let mut gaps = Vec::new();
        for opening in self.cut_openings() {
            let [middle, half_width, half_depth] = self.axes_of(opening);
            let rings: Vec<_> = opening.plan.iter().flat_map(Polygon::rings).map(|ring| self.place_all(ring)).collect();
            self.labels.take_line(middle - half_width, middle + half_width, 2.0 * half_depth.length());
            match opening.filling {
                Filling::Window => {
                    self.symbols.extend(rings.iter().map(|ring| Pen::THIN.ring(ring)));
                    self.symbols.push(glazing(middle, half_width, half_depth));
                    self.list(Entry::new(Swatch::Window, "Window, with its type"));
                }
                Filling::SlidingDoor => {
                    let gap = half_depth.clamp_length_max(0.3);
                    let leaves = [1.0, -1.0]
                        .map(|side| vec![middle + (gap + half_width) * side, middle + (gap - half_width * 0.1) * side]);
                    self.symbols.push(Mark::Stroke(leaves.into(), Pen::MEDIUM));
                }
                Filling::HingedDoor => {
                    let clear = half_width * (1.0 - DOOR_FRAME / opening.half_width.length()).max(0.8);
                    let hands: &[f64] =
                        if 2.0 * opening.half_width.length() > WIDEST_LEAF { &[1.0, -1.0] } else { &[1.0] };
                    for hand in hands {
                        let (hinge, shut) =
                            (middle + half_depth + clear * *hand, -clear * *hand * 2.0 / hands.len() as f64);
                        let open = half_depth.normalize() * shut.length();
                        self.symbols.extend(door_swing(hinge, shut, open));
                        self.labels.take([hinge, hinge + shut, hinge + (shut + open) * 0.75, hinge + open]);
                    }
                    self.list(Entry::new(Swatch::Door, "Door, with its type"));
                }
            }
            gaps.extend(rings.into_iter().filter(|_| opening.filling == Filling::Window));
        }
        let marks = Vec::from_iter((!gaps.is_empty()).then_some(Mark::Fill(Fill {
            rings: gaps,
            color: WHITE,
            alpha: 1.0,
            purpose: Purpose::Tint,
        })));
        self.done.under.push(Group { layer: Layer::Added("window openings"), marks });
    }

    /// Beside each door and window, the type that the schedules list it under.
    pub(super) fn tag_openings(&mut self) {
        for opening in self.cut_openings() {
            let [middle, half_width, half_depth] = self.axes_of(opening);
            let size = if half_width.length() > 7.0 { SMALL_TEXT } else { 1.7 };
            let label = Label::single(Text::new(&opening.type_name, DVec2::ZERO, size).grey().shortened(14.0));
            let (along, outward) = (super::readable(half_width.normalize()), -half_depth.normalize());
            let beside = |side: f64| {
                label.at(middle + outward * side * (half_depth.length() + label.half_size().y + 0.3), along)
            };
            if 2.0 * half_width.length() >= NARROWEST_TAGGED {
                self.texts.extend(self.labels.place([1.0, -1.0].map(beside)).into_iter().flat_map(Label::marks));
            }
        }
    }

    /// Those that rise from this floor, and those that only come up to it.
    pub(super) fn draw_stairs(&mut self) {
        let mut stairs: Vec<_> = self.subject.stairs.iter().collect();
        stairs.sort_by(|a, b| b.bottom.total_cmp(&a.bottom));
        for stair in stairs {
            let Some(storey) = self.view.storey_of(self.subject, stair.building) else { continue };
            let rises = stair.bottom < storey.cut && stair.top > storey.floor + 0.3;
            // A stair from below shows only through its well.
            let shows = |point: &DVec2| {
                let facet = self.facet_at(self.view.of_plan(*point).truncate());
                facet.is_some_and(|facet| facet.depth_at(self.view.of_plan(*point).truncate()) < stair.top + 0.01)
            };
            let falls = (stair.top - storey.floor).abs() <= 0.5
                && stair.walk.iter().filter(|point| shows(point)).count() > stair.walk.len() / 2;
            let mut walk = self.place_all(&stair.walk);
            if !(rises || falls) || walk.array_windows().map(|[from, to]| from.distance(*to)).sum::<f64>() < 5.0 {
                continue;
            }
            if !rises {
                walk.reverse();
            }
            walk.array_windows().for_each(|&[from, to]| self.labels.take_line(from, to, 1.0));
            let (label, back) = (
                Label::single(Text::new(if rises { "Up" } else { "Down" }, DVec2::ZERO, 1.7)),
                (walk[0] - walk[1]).normalize(),
            );
            let beside =
                |way: DVec2| label.at(walk[0] + way * (0.9 + (label.half_size() * way).abs().element_sum()), DVec2::X);
            self.texts.extend(
                self.labels
                    .place([back, back.perp(), -back.perp()].map(beside))
                    .into_iter()
                    .flat_map(|label| label.on_plate(0.85)),
            );
            self.symbols.extend(arrow(walk));
            self.list(Entry::new(Swatch::Stair, "Stair, from this floor"));
        }
    }
}
