//! Chains of dimensions round a plan, and those that a program adds.

use glam::{DVec2, DVec3};
use psm_geometry::Bounds;
use psm_geometry::planar::extent;
use psm_model::Scale;
use rstar::primitives::Rectangle;
use rstar::{AABB, RTree};
use rustc_hash::FxHashMap;

use super::labels::Label;
use super::{Annotator, readable};
use crate::drawing::figure::Figure;
use crate::drawing::subject::block::Block;
use crate::drawing::view::ViewKind;
use crate::page::{Dimension, INK, Mark, Pen, Text};

/// Millimetres of paper, like the next four: from a building to its first chain, and on to the next.
const FIRST_CHAIN: f64 = 9.0;
const NEXT_CHAIN: f64 = 7.0;
const FIGURES: f64 = 2.2;
/// A building that is smaller gets no dimensions.
const SMALLEST: f64 = 12.0;
/// A chain whose parts are shorter than this on average could not be read.
const SHORTEST_PART: f64 = 5.0;

/// What the figures of dimensions count.
#[derive(Clone, Copy, PartialEq)]
pub struct Unit {
    pub name: &'static str,
    pub per_metre: f64,
    pub decimals: usize,
}

impl Unit {
    pub fn at(scale: Scale) -> Unit {
        match scale.reduction() {
            ..2.0 => Unit { name: "millimetres", per_metre: 1e3, decimals: 1 },
            ..300.0 => Unit { name: "millimetres", per_metre: 1e3, decimals: 0 },
            _ => Unit { name: "metres", per_metre: 1.0, decimals: 2 },
        }
    }

    /// In its last digits. Halves go up, whichever way rounding has left them.
    fn digits(self, metres: f64) -> f64 {
        (metres * self.per_metre * libm::exp10(self.decimals as f64) + 1e-6).round()
    }

    /// Between two stops of a chain. It is the stops that are rounded, so that the figures add up to the whole.
    fn figure(self, [from, to]: [f64; 2]) -> String {
        format!("{:.*}", self.decimals, (self.digits(to) - self.digits(from)) / libm::exp10(self.decimals as f64))
    }
}

/// A line of dimensions on paper.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    /// Of unit length, and away from what it measures.
    pub outward: DVec2,
    /// How far it is along `outward`.
    pub offset: f64,
    /// No extension line is longer.
    pub reach: f64,
}

impl Annotator<'_, '_> {
    /// Its overall size on each side, and within that the piers and the openings that face that way.
    pub(super) fn dimension_buildings(&mut self, figure: &Figure) {
        let per_metre = self.layout.millimetres();
        let mut openings = FxHashMap::<u32, Vec<_>>::default();
        self.subject
            .openings
            .iter()
            .for_each(|one| one.building.into_iter().for_each(|at| openings.entry(at).or_default().push(one)));
        for (&number, walls) in &figure.walls {
            let block = self.subject.buildings.all[number as usize].block;
            let in_block =
                |point: DVec2| block.local(psm_geometry::in_plan(self.view.frame.to_world(point.extend(0.0))));
            let walls: Vec<_> = walls.iter().map(|ends| ends.map(in_block)).collect();
            let cut = self.view.storey_of(self.subject, Some(number)).map_or(0.0, |storey| storey.cut);
            let fillings =
                openings.get(&number).into_iter().flatten().filter(|one| (one.bottom..=one.top).contains(&cut));
            let outlines = fillings.clone().flat_map(|one| &one.plan).flat_map(|part| &part.outer);
            let (min, max) =
                extent(walls.as_flattened().iter().chain(&Vec::from_iter(outlines.map(|&corner| block.local(corner)))));
            if (max - min).max_element() * per_metre < SMALLEST {
                continue;
            }
            let fillings = fillings
                .map(|one| [one.centre - one.half_width, one.centre + one.half_width].map(|end| block.local(end)));
            let obstacles = walls
                .iter()
                .copied()
                .chain(fillings)
                .map(|[from, to]| Rectangle::from_corners(from.to_array(), to.to_array()));
            let obstacles = RTree::bulk_load(obstacles.collect());
            let is_alone = figure.walls.len() == 1;
            let mut is_measured = [false; 2];
            for (side, outward) in [DVec2::NEG_Y, DVec2::NEG_X, DVec2::Y, DVec2::X].into_iter().enumerate() {
                let face = min.dot(outward).max(max.dot(outward));
                let edge = [block.bounds.min, block.bounds.max]
                    .iter()
                    .map(|corner| corner.truncate().dot(outward))
                    .fold(face, f64::max);
                let along = outward.perp();
                let ends = [min.dot(along).min(max.dot(along)), min.dot(along).max(max.dot(along))];
                let stops = stops(&walls, &obstacles, outward, ends, 1.0 / per_metre)
                    .filter(|stops| (ends[1] - ends[0]) * per_metre > SHORTEST_PART * stops.len() as f64);
                let strip = [
                    along * (ends[0] + 0.01) + outward * (edge + 0.01),
                    along * (ends[1] - 0.01) + outward * (edge + (FIRST_CHAIN + NEXT_CHAIN + 3.0) / per_metre),
                ];
                let strip = Block { bounds: Bounds::of_points(strip.map(|corner| corner.extend(0.0))), ..block };
                if self.subject.buildings.meet(&strip, |other| other != number && figure.walls.contains_key(&other))
                    || !is_alone && stops.is_none() && is_measured[side % 2]
                {
                    continue;
                }
                is_measured[side % 2] = true;
                let on_paper =
                    |along_side: f64, out: f64| self.place(block.along.rotate(along * along_side + outward * out));
                let way = (on_paper(0.0, 1.0) - on_paper(0.0, 0.0)).normalize();
                let first = Chain {
                    outward: way,
                    offset: on_paper(0.0, edge).dot(way) + FIRST_CHAIN,
                    reach: FIRST_CHAIN - 4.0,
                };
                let rows = Vec::from_iter(
                    stops
                        .into_iter()
                        .chain([ends.into()])
                        .map(|row: Vec<f64>| Vec::from_iter(row.iter().map(|&at| on_paper(at, face)))),
                );
                for (row, step) in rows.iter().zip([0.0, NEXT_CHAIN]) {
                    self.add_chain(row, Chain { offset: first.offset + step, reach: first.reach + step, ..first });
                }
            }
        }
    }

    /// On the site plan, the overall size of each, if they are few.
    pub(super) fn dimension_roofs(&mut self) {
        const MOST: usize = 4;
        let buildings = &self.subject.buildings.all;
        for (building, number) in buildings.iter().zip(0..).filter(|_| buildings.len() <= MOST && !self.view.shows_all)
        {
            let (block, [first, second, _, last]) = (building.block, building.block.corners());
            for (ends, outward) in [([first, second], -block.along.perp()), ([first, last], -block.along)] {
                let beside = ends.map(|end| end + outward * FIRST_CHAIN / self.layout.millimetres());
                let [from, to] = ends.map(|end| self.place(end));
                if from.distance(to) > SMALLEST
                    && beside.iter().all(|&end| self.subject.buildings.at(end).is_none_or(|at| at == number))
                {
                    self.add_chain(
                        &[from, to],
                        Chain { outward, offset: from.dot(outward) + NEXT_CHAIN, reach: NEXT_CHAIN },
                    );
                }
            }
        }
    }

    pub(super) fn add_own_dimensions(&mut self) {
        let middle = self.layout.area().0.midpoint(self.layout.area().1);
        for (number, ends) in self.subject.export.model.presentation().dimensions.iter().enumerate() {
            let seen = ends.map(|end| self.view.frame.to_local(end));
            let [from, to] = seen.map(|end| self.layout.on_paper(end.truncate()));
            let is_on_sheet = |end: DVec2| end.clamp(self.layout.area().0, self.layout.area().1) == end;
            if !(is_on_sheet(from) && is_on_sheet(to) && self.shows_dimension(*ends, seen)) {
                continue;
            }
            let aside = (to - from).normalize().perp();
            let outward = if aside.dot(from - middle) < 0.0 { -aside } else { aside };
            let chains = (0..6).flat_map(|step| {
                [outward, -outward].map(|outward| Chain {
                    outward,
                    offset: from.dot(outward) + 4.0 + NEXT_CHAIN * f64::from(step),
                    reach: f64::MAX,
                })
            });
            let mut chains: Vec<_> = chains.collect();
            chains.sort_by_key(|chain| chain.outward != outward);
            let is_free = |chain: &Chain| {
                let [from, to] = [from.lerp(to, 0.3), from.lerp(to, 0.7)].map(|end| chain.foot(end));
                self.labels.is_free(
                    &Label::single(Text::new("00000", DVec2::ZERO, 2.0 * FIGURES))
                        .outline_at(from.midpoint(to), readable(aside.perp())),
                )
            };
            let chain = chains.iter().copied().find(is_free).unwrap_or(chains[0]);
            let before = self.dimensions.len();
            self.add_chain(&[from, to], chain);
            self.done.told_dimensions.extend((self.dimensions.len() > before).then_some(number));
        }
    }

    /// One is shown where it has its true length: on the plan of its storey, or on the side from which it can be seen.
    fn shows_dimension(&self, ends: [DVec3; 2], [from, to]: [DVec3; 2]) -> bool {
        let (depth, buildings) = (from.z, ends.map(|end| self.subject.buildings.at(psm_geometry::in_plan(end))));
        // A little above it, since one on the ground lies on an edge.
        let middle = from.midpoint(to).truncate() + DVec2::Y * 0.3;
        (from.z - to.z).abs() < 1e-3 * from.distance(to)
            && match self.view.kind {
                ViewKind::Site => buildings.contains(&None),
                ViewKind::Plan | ViewKind::Storey(_) => {
                    let of_first = self.subject.buildings.all.first().map(|_| 0);
                    let storey = self.view.storey_of(self.subject, buildings[0].or(buildings[1]).or(of_first));
                    storey.is_some_and(|storey| (storey.floor - 0.5..storey.cut + 1.2).contains(&depth))
                }
                ViewKind::Elevation => {
                    let facet = self.facet_at(middle).filter(|facet| self.stage.item(facet.target).is_some());
                    depth >= self.stage.built.centre().z - 1e-6
                        && facet.is_none_or(|facet| facet.depth_at(middle) < depth + 0.2)
                }
                ViewKind::Section | ViewKind::Oblique => {
                    buildings.contains(&None) || self.view.cut.is_none_or(|cut| depth <= cut + 1e-6)
                }
            }
    }

    /// A dimension between each two points of the paper.
    pub(super) fn add_chain(&mut self, points: &[DVec2], chain: Chain) {
        let (unit, along) = (Unit::at(self.layout.format.scale), readable(chain.outward.perp()));
        for &ends in points.array_windows() {
            let feet = ends.map(|end| chain.foot(end));
            let length = feet[0].distance(feet[1]);
            let figure = unit.figure(feet.map(|foot| foot.distance(chain.foot(points[0])) / self.layout.millimetres()));
            let figure = |size| Label::single(Text::new(&figure, DVec2::ZERO, size));
            let label =
                Some(figure(FIGURES)).filter(|label| 2.0 * label.half_size().x < length).unwrap_or_else(|| figure(1.7));
            // A figure that is longer than its dimension stands clear of the ticks.
            let rows = if 2.0 * label.half_size().x < length { [1.0, -1.0, 2.8] } else { [2.0, -2.0, 4.0] };
            let rows = rows.map(|row| {
                label.at(feet[0].midpoint(feet[1]) + along.perp() * row * (label.half_size().y + 0.1), along)
            });
            let Some(label) = self.labels.place(rows) else { continue };
            let extension = |(end, foot): (DVec2, DVec2)| {
                vec![foot - chain.outward * (foot.distance(end) - 1.0).clamp(0.0, chain.reach), foot + chain.outward]
            };
            let tick = |foot: DVec2| vec![foot - (along + along.perp()) * 0.65, foot + (along + along.perp()) * 0.65];
            let lines = ends.into_iter().zip(feet).map(extension).chain([feet.into()]).collect();
            let marks =
                [Mark::Stroke(lines, Pen::new(0.1, INK)), Mark::Stroke(feet.map(tick).into(), Pen::new(0.3, INK))];
            self.reach_to(&label.outline);
            self.reach_to(&feet);
            self.dimensions.push(Mark::Dimension(Dimension {
                ends,
                corner: feet[1],
                along,
                marks: marks.into_iter().chain(label.marks()).collect(),
            }));
        }
        if let [first, .., last] = *points {
            self.labels.take_line(chain.foot(first), chain.foot(last), 0.1);
        }
    }
}

impl Chain {
    fn foot(&self, point: DVec2) -> DVec2 {
        point + self.outward * (self.offset - point.dot(self.outward))
    }
}

/// Along one side, from one end to the other: where the walls that can be seen from there begin and end. It is missing if
/// there is nothing between the ends. Stops that are no more than `least` apart are one.
fn stops(
    walls: &[[DVec2; 2]],
    obstacles: &RTree<Rectangle<[f64; 2]>>,
    outward: DVec2,
    ends: [f64; 2],
    least: f64,
) -> Option<Vec<f64>> {
    let along = outward.perp();
    let is_open = |point: DVec2| {
        let ray = AABB::from_corners((point + outward * least / 100.0).to_array(), (point + outward * 1e12).to_array());
        obstacles.locate_in_envelope_intersecting(ray).next().is_none()
    };
    let faces_out = |&&[from, to]: &&[DVec2; 2]| {
        (to - from).normalize().dot(along) > 1.0 - 1e-9
            && [0.1, 0.5, 0.9].iter().all(|&share| is_open(from.lerp(to, share)))
    };
    let inner = walls.iter().filter(faces_out).flatten().map(|end| end.dot(along));
    let mut stops: Vec<_> = inner.filter(|&at| at > ends[0] + least && at < ends[1] - least).collect();
    stops.sort_by(f64::total_cmp);
    stops.dedup_by(|later, earlier| *later - *earlier <= least);
    (!stops.is_empty()).then(|| [&ends[..1], &stops, &ends[1..]].concat())
}
