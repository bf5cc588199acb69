//! A connected network of streets along the field, and the blocks between them.
//!
//! The centre lines divide the site into cells (`subdivision`). Each cell that is too large is cut by the best of many
//! routes (`search`, `trace`, `appraisal`), which is then carried on through its neighbours (`grow`). Since every cut
//! starts on a street and ends on a street or the boundary, the network is connected and has no loose ends.
//! The lines then become a graph (`network`), get their widths (`traffic`) and their ground (`surfaces`).

mod appraisal;
mod cell;
mod dimensions;
mod grow;
mod network;
mod roads;
mod search;
mod subdivision;
mod surfaces;
mod trace;
mod traffic;

use glam::DVec2;
use psm_geometry::memory::{self, Need};
use psm_geometry::planar::{Polygon, overlay, partition};
use psm_geometry::{BooleanOp, Error, Number, Result};

use crate::segments::Segments;
use crate::{Alignment, Site};
pub use dimensions::StreetRules;
use grow::Grower;
use network::Network;
use roads::Roads;
use subdivision::EdgeKind;

const MAX_BLOCKS: usize = 50_000;
const BYTES_PER_BLOCK: usize = 20_000;
/// Ground that a street cuts off is part of that street, if it is less than this share of a block.
const OFFCUT: f64 = 0.01;

/// Blocks and streets that add up to a site.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct StreetPlan {
    /// Part by part, from south to north.
    pub blocks: Vec<Block>,
    /// Part by part, the stretches and then the junctions.
    pub streets: Vec<Street>,
    /// The lengths of the site's edge that lie on an existing road. Blocks have corners where these end.
    pub roadside: Vec<[DVec2; 2]>,
    /// How many parts have streets that could not all be joined.
    pub disconnected_parts: usize,
    /// Whether roads were given, and none of them reaches the site.
    pub misses_roads: bool,
}

/// Ground between streets.
#[derive(Debug)]
#[non_exhaustive]
pub struct Block {
    /// In the plan.
    pub polygon: Polygon,
    /// The field at its centroid.
    pub angle: f64,
}

/// A stretch of street between two junctions, or a junction.
#[derive(Debug)]
#[non_exhaustive]
pub struct Street {
    /// In the plan.
    pub polygon: Polygon,
    /// Along it; for a junction, along its widest street.
    pub angle: f64,
    /// For a junction, that of its widest street.
    pub width: f64,
    /// Whether it is where streets meet.
    pub is_junction: bool,
    /// Whether it is on one of the streets that carry most through routes.
    pub is_main: bool,
}

/// Lays out each part of the site by itself. `roads` are the centre lines of existing roads, and `on_street` the edges
/// of the site that are already known to lie on one. If `should_stop` says so, the result is unfinished.
pub fn streets(
    site: &Site,
    alignment: Alignment,
    rules: &StreetRules,
    roads: &[Vec<DVec2>],
    on_street: &[[DVec2; 2]],
    should_stop: &dyn Fn() -> bool,
) -> Result<StreetPlan> {
    let count = site.area() / rules.block_area();
    if count > MAX_BLOCKS as f64 {
        let count = Number(count.round());
        return Err(Error::new(format!("the site has room for {count} blocks, and the limit is {MAX_BLOCKS}"))
            .with_hint("the sides of a block are in metres; make them longer, or divide the site first with `bsp`"));
    }
    let _room = memory::reserve(count as usize, BYTES_PER_BLOCK, Need::Shapes);
    let mut result = StreetPlan { misses_roads: !roads.is_empty(), ..StreetPlan::default() };
    let roads = Roads::new(roads, on_street, rules);
    for part in site.parts() {
        let mut plan = roads.subdivision(part);
        let is_roadside = |edge: &usize| plan.edges[*edge].kind == EdgeKind::Roadside;
        let roadside: Vec<_> = (0..plan.edges.len()).step_by(2).filter(is_roadside).map(|at| plan.ends(at)).collect();
        let has_roads = !roadside.is_empty() || plan.nodes.iter().any(|node| node.entry.is_some());
        result.misses_roads &= !has_roads;
        if part.area() >= 2.0 * rules.block_area() * (1.0 - 1e-9) {
            plan = Grower { plan, rules, alignment, has_roads, should_stop }.grow();
        }
        let mut networks = (0..plan.nodes.len()).filter(|&at| plan.nodes[at].streets > 0).map(|at| plan.network_of(at));
        result.disconnected_parts += usize::from(networks.next().is_some_and(|one| networks.any(|other| other != one)));

        let mut network = Network::new(&plan, rules);
        traffic::mark_main_streets(&mut network, rules.block_width / 2.0);
        let (streets, blocks) = trimmed(part, surfaces::surfaces(&network, rules), OFFCUT * rules.block_area());
        let marks = Segments::new(roadside.iter().copied());
        let block =
            |polygon: &Polygon| Block { polygon: marks.mark_ends(polygon), angle: alignment.angle(polygon.centroid()) };
        result.blocks.extend(blocks.iter().map(block));
        result.streets.extend(streets);
        result.roadside.extend(roadside);
    }
    Ok(result)
}

/// The streets within a part, and the blocks that they leave.
fn trimmed(part: &Polygon, mut streets: Vec<Street>, offcut: f64) -> (Vec<Street>, Vec<Polygon>) {
    if streets.is_empty() {
        return (streets, vec![part.clone()]);
    }
    let part = std::slice::from_ref(part);
    let tiles: Vec<_> = streets.iter_mut().map(|street| std::mem::take(&mut street.polygon)).collect();
    // A way out can reach into the site again, across an inlet.
    for (_, street, piece) in partition(part, &tiles) {
        if piece.area() > streets[street].polygon.area() {
            streets[street].polygon = piece;
        }
    }
    streets.retain(|street| !street.polygon.outer.is_empty());
    let paved: Vec<_> = streets.iter().map(|street| street.polygon.clone()).collect();
    let (mut blocks, offcuts): (Vec<_>, Vec<_>) =
        overlay(part, &paved, BooleanOp::Subtract).into_iter().partition(|block| block.area() >= offcut);
    let owners: Vec<_> = paved.iter().enumerate().flat_map(|(at, piece)| piece.edges().map(move |_| at)).collect();
    let kerbs = Segments::new(paved.iter().flat_map(Polygon::edges));
    for offcut in offcuts {
        let kerb = offcut.edges().find(|&edge| kerbs.carry(edge));
        let owner = kerb.and_then(|[from, to]| kerbs.nearest(from.midpoint(to))).map(|hit| owners[hit.segment]);
        match owner.and_then(|at| Some((at, crate::plane::joined(&streets[at].polygon, &offcut)?))) {
            Some((at, joined)) => streets[at].polygon = joined,
            None => blocks.push(offcut),
        }
    }
    blocks.sort_by_cached_key(|block| {
        let centre = (block.centroid() * 1e3).round();
        (centre.y as i64, centre.x as i64)
    });
    (streets, blocks)
}
