//! A connected network of streets along the field, and the blocks between them.
//!
//! The centre lines divide the site into cells (`subdivision`). Each cell that is too large is cut by the best of many
//! routes (`search`, `trace`, `passage`, `appraisal`), which is then carried on through its neighbours (`grow`). Since every cut
//! starts on a street, the network is connected.
//! The lines then become a graph (`network`), get their widths (`traffic`) and their ground (`surfaces`, `trim`).

mod appraisal;
mod cell;
mod dimensions;
mod grow;
mod network;
mod passage;
mod roads;
mod search;
mod subdivision;
mod surfaces;
mod trace;
mod traffic;
mod trim;

use glam::DVec2;
use psm_geometry::memory::{self, Need};
use psm_geometry::planar::Polygon;
use psm_geometry::{Error, Number, Result};

use crate::segments::Segments;
use crate::{Alignment, Site};
pub use dimensions::StreetRules;
use grow::Grower;
use network::Network;
use roads::Roads;
use subdivision::{EdgeKind, Subdivision};

const MAX_BLOCKS: usize = 50_000;
const BYTES_PER_BLOCK: usize = 20_000;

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
    /// How many roads are not carried in, since no street could join them to the rest.
    pub stranded_roads: usize,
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
    /// Whether it is the last stretch of a cul-de-sac. Its `angle` then points to the closed end.
    pub is_dead_end: bool,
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
            let grow =
                |plan: &Subdivision| Grower { plan: plan.clone(), rules, alignment, has_roads, should_stop }.grow();
            let mut grown = grow(&plan);
            while let stranded @ [_, ..] = &grown.stranded_entries()[..] {
                result.stranded_roads += stranded.len();
                stranded.iter().for_each(|&node| plan.nodes[node].entry = None);
                grown = grow(&plan);
            }
            plan = grown;
        }
        let mut network = Network::new(&plan, rules);
        traffic::mark_main_streets(&mut network, rules.block_width / 2.0);
        let (streets, blocks) = trim::trimmed(part, surfaces::surfaces(&network, rules), rules);
        let marks = Segments::new(roadside.iter().copied());
        let block =
            |polygon: &Polygon| Block { polygon: marks.mark_ends(polygon), angle: alignment.angle(polygon.centroid()) };
        result.blocks.extend(blocks.iter().map(block));
        result.streets.extend(streets);
        result.roadside.extend(roadside);
    }
    Ok(result)
}
