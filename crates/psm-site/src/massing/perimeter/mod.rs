//! Perimeter blocks.
//!
//! Streets cut the site into `cells`. In each, `inscribe` finds a plain convex outline, `block` draws the court, and
//! `wings` divides the ring into buildings and opens it. Ground too narrow for a court gets single bars.

mod block;
mod cells;
mod inscribe;
mod wings;

use psm_geometry::BooleanOp;
use psm_geometry::planar::{Polygon, overlay};

use super::brief::{Footprint, Trial, area_of};
use super::slabs::Slabs;
use crate::convex::Convex;
use crate::outline::smoothed;
use crate::plane::aabb;
use crate::strips::Obstacle;
use block::{Block, Section};

/// The side of a block and the width of a street, in depths of a building, from the most open layout to the densest.
const GRIDS: [(f64, f64); 7] = [(11.0, 1.5), (9.5, 1.5), (8.0, 1.5), (6.8, 1.5), (6.8, 1.0), (5.6, 1.0), (5.6, 0.5)];
/// A court is as wide as the buildings will be high, but within these bounds, likewise.
const COURT: [f64; 2] = [1.5, 3.0];
/// The longest bar, likewise.
const BAR: f64 = 10.0;
/// No denser grid is tried, and no bars are added, once the blocks give this share of the footprint.
const ENOUGH: f64 = 0.92;
/// A denser grid must give this many times as much.
const WORTHWHILE: f64 = 1.08;
/// A block that would keep less of its ring than this is made smaller, down to a court of so many depths.
const SHRUNK_RING: f64 = 0.7;
const SHRUNK_COURT: f64 = 2.5;
/// With less of its ring than this, a block no longer encloses a court. It is better to build fewer.
const LEAST_RING: f64 = 0.6;
const MAX_BLOCKS_IN_CELL: usize = 4;

pub(super) fn lay_out(parts: &[Polygon], depth: f64, trial: &Trial) -> Vec<Footprint> {
    let height = trial.brief.floor_height * (trial.brief.floor_area / trial.footprint).min(trial.storeys as f64);
    let court = height.clamp(COURT[0] * depth, COURT[1] * depth).max(trial.clearance);
    let section = Section { depth, court, court_end: trial.clearance.max(depth) };
    let smooth: Vec<_> = parts.iter().map(smoothed).collect();
    let mut best = Vec::new();
    for (side, street) in GRIDS {
        let street = trial.clearance.max(street * depth);
        let side = (side * depth).max(1.3 * (section.width() + street));
        let mut blocks = Vec::new();
        for (part, intrusion) in &smooth {
            let setback = trial.brief.setback + intrusion;
            for cell in cells::cut(part, side, (street - 2.0 * setback).max(0.0)) {
                fill(cell, section, setback, street, &mut blocks);
            }
        }
        let is_enough = ring_area(&blocks) >= ENOUGH * trial.footprint;
        if is_enough || ring_area(&blocks) > WORTHWHILE * ring_area(&best) {
            best = blocks;
        }
        if is_enough || (trial.should_stop)() {
            break;
        }
    }
    let clearance = trial.clearance.max(depth);
    let obstacles = best.iter().map(|block| Obstacle { corners: block.outline.corners.clone(), clearance }).collect();
    let is_short = ring_area(&best) < ENOUGH * trial.footprint;
    let kept = trial.footprint / ring_area(&best) / SHRUNK_RING;
    if kept < 1.0 {
        let section = Section { court: section.court.max(SHRUNK_COURT * depth), ..section };
        let holes: Vec<_> =
            smooth.iter().flat_map(|(part, by)| part.holes.iter().map(move |hole| (hole, by))).collect();
        for block in &mut best {
            let smaller = block.shrunk(kept * block.ring_area(), section);
            if holes.iter().all(|&(hole, intrusion)| smaller.is_clear_of(hole, trial.brief.setback + intrusion)) {
                *block = smaller;
            }
        }
    }
    let mut buildings = opened(best, depth, trial);
    if is_short {
        let rest = Trial { footprint: trial.footprint - area_of(&buildings), ..*trial };
        buildings.extend(Slabs { depth, length: BAR * depth, facing: None }.lay_out(parts, &rest, obstacles));
    }
    buildings
}

/// Adds the largest block that a cell holds, and then those in what it leaves.
fn fill(cell: Polygon, section: Section, setback: f64, street: f64, blocks: &mut Vec<Block>) {
    let [low, high] = aabb(cell.outer.iter().copied());
    // A hair less than a street, so that the neighbours across one leave the cell as it is.
    let margin = street - setback - 1e-4;
    let is_near = |block: &&Block| {
        let [from, to] = aabb(block.outline.corners.iter().copied());
        from.cmplt(high + street).all() && to.cmpgt(low - street).all()
    };
    let with_street = |outline: &Convex| outline.outset(margin.max(0.0)).into_polygon();
    let taken: Vec<_> = blocks.iter().filter(is_near).map(|block| with_street(&block.outline)).collect();
    let mut waiting = overlay(&[cell], &taken, BooleanOp::Subtract);
    let before = blocks.len();
    while let Some(ground) = waiting.pop().filter(|_| blocks.len() - before < MAX_BLOCKS_IN_CELL) {
        if let Some(block) = block_on(&ground, section, setback) {
            waiting.push(ground);
            waiting = overlay(&waiting, &[with_street(&block.outline)], BooleanOp::Subtract);
            blocks.push(block);
        }
    }
}

/// One that has holes of the ground in its court, or else one that stands beside them.
fn block_on(ground: &Polygon, section: Section, setback: f64) -> Option<Block> {
    let blocks = |ground: &Polygon| {
        let outlines = inscribe::outlines(ground, section.width() + 2.0 * setback).into_iter();
        outlines.filter_map(move |outline| Block::within(&outline.inset(setback), section))
    };
    let around = blocks(&Polygon { outer: ground.outer.clone(), holes: Vec::new() })
        .find(|block| ground.holes.iter().all(|hole| block.is_clear_of(hole, setback)));
    if around.is_some() || ground.holes.is_empty() { around } else { blocks(ground).next() }
}

fn ring_area(blocks: &[Block]) -> f64 {
    blocks.iter().map(Block::ring_area).sum()
}

/// The buildings of the blocks, with as much taken out of their rings as the footprint demands.
fn opened(mut blocks: Vec<Block>, depth: f64, trial: &Trial) -> Vec<Footprint> {
    blocks.sort_by(|a, b| b.ring_area().total_cmp(&a.ring_area()));
    let mut standing = ring_area(&blocks);
    while let Some(smallest) = blocks.last().map(Block::ring_area)
        && LEAST_RING * standing > trial.footprint
        && standing - smallest >= trial.footprint
    {
        standing -= smallest;
        blocks.pop();
    }
    let least_opening = depth * depth.max(trial.brief.gap);
    let (mut buildings, mut excess) = (Vec::new(), standing - trial.footprint);
    for (larger, block) in blocks.iter().enumerate().rev() {
        let share = if larger == 0 { excess } else { excess * block.ring_area() / standing };
        let must_open = share >= least_opening || (larger == 0 && share > 0.0);
        let own = wings::buildings(block, depth, must_open.then_some(share.max(least_opening)));
        excess -= block.ring_area() - area_of(&own);
        standing -= block.ring_area();
        buildings.extend(own);
    }
    buildings
}
