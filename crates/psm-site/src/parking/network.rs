//! Parallel aisles, the cross aisles that link them, and their bays. All is in axes where x runs along the aisles.

use std::collections::BTreeMap;

use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_geometry::{Interval, connected_components};

use super::ParkingSizes;
use super::entrance::{Boundary, Patch};
use crate::Rect;
use crate::oriented_box::OrientedBox;
use crate::plane::angle_of;
use crate::strips::Strips;

/// The longest way between two cross aisles, in bays.
const LONGEST_RUN: f64 = 40.0;
/// In bays, for any network but the largest.
const WORTH_AN_ENTRANCE: usize = 12;
/// In metres.
const SLACK: f64 = 1e-6;

/// A part of a site, for aisles in one direction.
pub(super) struct Lot {
    axis: DVec2,
    sizes: ParkingSizes,
    boundary: Boundary,
    aisles: Strips,
    bays: Strips,
    /// Two aisles and the bays between them.
    pairs: Strips,
}

impl Lot {
    pub fn new(part: &Polygon, axis: DVec2, sizes: ParkingSizes, streets: &[[DVec2; 2]]) -> Lot {
        let depths = [sizes.aisle, sizes.bay.y, 2.0 * (sizes.aisle + sizes.bay.y)];
        let [aisles, bays, pairs] = depths.map(|depth| Strips::new(part, axis, depth, sizes.setback, &[]));
        Lot { axis, sizes, boundary: Boundary::new(part, axis, streets), aisles, bays, pairs }
    }

    /// At phase 0 the first row of bays lies along the edge; at 1 all has moved on by one aisle.
    pub fn layout(&self, phase: f64) -> Layout<'_> {
        let (ParkingSizes { bay, aisle, .. }, range) = (self.sizes, self.aisles.range());
        let pitch = aisle + 2.0 * bay.y;
        let first = range.from + (bay.y + phase * pitch) % pitch;
        let places = (0..).map(|row| first + f64::from(row) * pitch).take_while(|&y| y <= range.to + SLACK);
        let row = |y: f64| {
            let sides = [self.bays.runs(y - bay.y), self.bays.runs(y + aisle)];
            let runs = self.aisles.runs(y).into_iter().filter(|run| run.length() >= aisle);
            let aisles =
                runs.map(|run| Aisle { run, y, sides: sides.each_ref().map(|side| self.whole_bays(side, run)) });
            aisles.filter(|aisle| aisle.sides.iter().any(|side| !side.is_empty())).collect()
        };
        Layout { lot: self, rows: places.map(row).collect() }
    }

    /// What the stretches have within a run, in whole bays of one grid, so that rows line up back to back.
    fn whole_bays(&self, stretches: &[Interval], run: Interval) -> Vec<Interval> {
        let (origin, width) = (self.aisles.extent().from + self.sizes.aisle, self.sizes.bay.x);
        let snapped = stretches.iter().map(|stretch| {
            let first = ((stretch.from.max(run.from) - origin - SLACK) / width).ceil();
            let last = ((stretch.to.min(run.to) - origin + SLACK) / width).floor();
            Interval::new(origin + first * width, origin + last * width)
        });
        snapped.filter(|bays| bays.length() > 1.5 * width).collect()
    }
}

#[derive(Clone)]
struct Aisle {
    run: Interval,
    y: f64,
    /// The stretches of bays below it and above it.
    sides: [Vec<Interval>; 2],
}

/// Aisles that are not yet linked.
pub(super) struct Layout<'a> {
    lot: &'a Lot,
    rows: Vec<Vec<Aisle>>,
}

impl Layout<'_> {
    /// About how many bays there will be, when cross aisles have taken some.
    pub fn room(&self) -> usize {
        let ParkingSizes { bay, aisle, .. } = self.lot.sizes;
        let stretches = self.rows.iter().flatten().flat_map(|aisle| aisle.sides.iter().flatten());
        stretches.map(|bays| ((bays.length() - aisle) / bay.x).round() as usize).sum()
    }

    /// Those that a car can reach.
    pub fn networks(&self) -> Vec<Network> {
        let (aisles, links): (Vec<_>, _) = (self.rows.iter().flatten().collect(), self.links());
        let groups = connected_components(aisles.len(), links.iter().map(|link| link.0));
        let mut members = BTreeMap::<u32, (Vec<Aisle>, Vec<Patch>)>::new();
        for (&aisle, &group) in aisles.iter().zip(&groups) {
            members.entry(group).or_default().0.push(aisle.clone());
        }
        for ([aisle, _], link) in links {
            members.entry(groups[aisle as usize]).or_default().1.push(link);
        }
        let mut found: Vec<_> =
            members.into_values().filter_map(|(aisles, links)| Network::new(self.lot, aisles, links)).collect();
        found.sort_by_cached_key(|network| std::cmp::Reverse(network.bay_count()));
        let mut kept: Vec<Network> = Vec::new();
        for network in found {
            let is_clear = |other: &Network| !network.drives_over(other) && !other.drives_over(&network);
            if kept.is_empty() || (network.bay_count() >= WORTH_AN_ENTRANCE && kept.iter().all(is_clear)) {
                kept.push(network);
            }
        }
        kept
    }

    /// Cross aisles at both ends of every stretch that two aisles share, and between if it is long.
    fn links(&self) -> Vec<([u32; 2], Patch)> {
        let ParkingSizes { bay, aisle: width, .. } = self.lot.sizes;
        let (mut links, mut before) = (Vec::new(), 0);
        for pair in self.rows.windows(2) {
            let shared = pair[0].first().map_or_else(Vec::new, |aisle| self.lot.pairs.runs(aisle.y));
            for run in shared.into_iter().filter(|run| run.length() >= width) {
                let beside = |row: &[Aisle]| row.iter().position(|it| (it.run.from..it.run.to).contains(&run.middle()));
                let (Some(lower), Some(upper)) = (beside(&pair[0]), beside(&pair[1])) else { continue };
                let numbers = [before + lower, before + pair[0].len() + upper].map(|number| number as u32);
                let (low, high) = (pair[0][lower].y, pair[1][upper].y + width);
                let patch = |x: f64| [DVec2::new(x, low), DVec2::new(x + width, high)];
                links.extend(self.crossings(run, bay.x, width).into_iter().map(|x| (numbers, patch(x))));
            }
            before += pair[0].len();
        }
        links
    }

    /// Where the cross aisles of a stretch start: flush with the grid of bays, and so in line from row to row.
    fn crossings(&self, run: Interval, bay: f64, width: f64) -> Vec<f64> {
        let extent = self.lot.aisles.extent();
        let first = extent.from + ((run.from - extent.from - SLACK) / bay).ceil() * bay;
        if run.length() < 2.0 * width + 6.0 * bay {
            return vec![first.min(run.to - width)];
        }
        let on_grid = |x: f64| extent.from + width + ((x - extent.from - width + SLACK) / bay).floor() * bay;
        let (last, count) = (on_grid(run.to - width), (extent.length() / (LONGEST_RUN * bay)).ceil());
        let between = (1..count as usize).map(|at| on_grid(extent.from + extent.length() * at as f64 / count));
        let margin = LONGEST_RUN * bay / 4.0;
        between.filter(|x| (first + margin..last - margin).contains(x)).chain([first, last]).collect()
    }
}

/// Linked aisles with an entrance.
pub(super) struct Network {
    axis: DVec2,
    sizes: ParkingSizes,
    aisles: Vec<Aisle>,
    /// The cross aisles, and last the drive.
    links: Vec<Patch>,
}

impl Network {
    fn new(lot: &Lot, mut aisles: Vec<Aisle>, mut links: Vec<Patch>) -> Option<Network> {
        let ParkingSizes { bay, aisle: width, .. } = lot.sizes;
        let patches: Vec<Patch> = aisles.iter().map(|aisle| patch(aisle.run, aisle.y, width)).collect();
        links.push(lot.boundary.entrance(&patches, width)?);
        for aisle in &mut aisles {
            let crossing = |y: f64, depth: f64| {
                let met = links.iter().filter(move |[low, high]| low.y < y + depth - SLACK && high.y > y + SLACK);
                met.map(|[low, high]| Interval::new(low.x, high.x))
            };
            for (side, y) in aisle.sides.iter_mut().zip([aisle.y - bay.y, aisle.y + width]) {
                for link in crossing(y, bay.y) {
                    let around = [Interval::new(f64::NEG_INFINITY, link.from), Interval::new(link.to, f64::INFINITY)];
                    *side = side.iter().flat_map(|&bays| lot.whole_bays(&around, bays)).collect();
                }
            }
            // It goes no further than to its last bay or junction.
            let Interval { from, to } = aisle.run;
            let junctions = crossing(aisle.y, width).filter(|link| link.from < to && link.to > from);
            let used = aisle.sides.iter().flatten().copied().chain(junctions);
            let used = used.fold([to, from], |[first, last], it| [first.min(it.from), last.max(it.to)]);
            aisle.run = Interval::new(used[0].max(from), used[1].min(to));
        }
        Some(Network { axis: lot.axis, sizes: lot.sizes, aisles, links }).filter(|network| network.bay_count() > 0)
    }

    fn drives_over(&self, other: &Network) -> bool {
        let meets =
            |[low, high]: Patch, [from, to]: Patch| low.cmplt(to - SLACK).all() && from.cmplt(high - SLACK).all();
        let mut rows = other.stretches().map(|(bays, y, _)| patch(bays, y, self.sizes.bay.y));
        self.links.last().is_some_and(|&drive| rows.any(|row| meets(drive, row)))
    }

    pub fn bay_count(&self) -> usize {
        self.stretches().map(|(bays, ..)| (bays.length() / self.sizes.bay.x).round() as usize).sum()
    }

    pub fn bays(&self) -> impl Iterator<Item = Rect> {
        let size = self.sizes.bay;
        self.stretches().flat_map(move |(bays, y, sense)| {
            let angle = angle_of(self.axis * sense);
            (0..(bays.length() / size.x).round() as usize).map(move |at| {
                let centre = DVec2::new(bays.from + at as f64 * size.x, y) + size / 2.0;
                Rect { centre: self.axis.rotate(centre), width: size.x, depth: size.y, angle }
            })
        })
    }

    pub fn rows_of_bays(&self) -> impl Iterator<Item = Polygon> {
        self.stretches().map(|(bays, y, _)| self.in_plan(patch(bays, y, self.sizes.bay.y)))
    }

    /// They overlap, and the drive goes beyond the site.
    pub fn roads(&self) -> impl Iterator<Item = Polygon> {
        let aisles = self.aisles.iter().map(|aisle| patch(aisle.run, aisle.y, self.sizes.aisle));
        aisles.chain(self.links.iter().copied()).map(|patch| self.in_plan(patch))
    }

    /// Each stretch of bays with its y, and 1 if its aisle lies below it or else −1.
    fn stretches(&self) -> impl Iterator<Item = (Interval, f64, f64)> {
        self.aisles.iter().flat_map(move |Aisle { y, sides: [below, above], .. }| {
            let below = below.iter().map(move |&bays| (bays, y - self.sizes.bay.y, -1.0));
            below.chain(above.iter().map(move |&bays| (bays, y + self.sizes.aisle, 1.0)))
        })
    }

    fn in_plan(&self, [low, high]: Patch) -> Polygon {
        OrientedBox::spanning(self.axis, Interval::new(low.x, high.x), Interval::new(low.y, high.y)).polygon()
    }
}

fn patch(run: Interval, y: f64, depth: f64) -> Patch {
    [DVec2::new(run.from, y), DVec2::new(run.to, y + depth)]
}
