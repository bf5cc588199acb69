//! Which building and storey each terminal belongs to, going by the names of the rules above it.

use std::collections::BTreeMap;

use psm_draw::ExportSpec;
use psm_model::{Model, NodeId, Terminal, TerminalId};
use rustc_hash::FxHashMap;

const STOREY_NAMES: [&str; 4] = ["storey", "story", "floor", "level"];

/// For each building, its storeys by their elevation in millimetres, with their terminals.
pub type Buildings = BTreeMap<NodeId, BTreeMap<i64, Vec<TerminalId>>>;

#[derive(Clone, Copy)]
struct Home {
    /// The outermost `building`, or else the root.
    building: NodeId,
    /// That of the outermost storey.
    elevation: Option<i64>,
}

pub fn sort(export: &ExportSpec, terminals: &[Terminal]) -> Buildings {
    let homes = homes(export.model);
    // A terminal that is itself labelled `floor` is a part of a storey, not one of its own.
    let home = |terminal: &Terminal| Home {
        elevation: export.model.parent(terminal.node()).and_then(|parent| homes[&parent].elevation),
        ..homes[&terminal.node()]
    };
    let mut buildings = Buildings::new();
    for Home { building, elevation } in terminals.iter().map(home) {
        buildings.entry(building).or_default().extend(elevation.map(|elevation| (elevation, Vec::new())));
    }
    for terminal in terminals {
        let Home { building, elevation } = home(terminal);
        let storeys = buildings.entry(building).or_default();
        let elevation = elevation.or_else(|| {
            let below = storeys.range(..=millimetres(terminal.shape().world_bounds().min.y)).next_back();
            below.or(storeys.first_key_value()).map(|(&elevation, _)| elevation)
        });
        storeys.entry(elevation.unwrap_or(0)).or_default().push(terminal.id());
    }
    buildings
}

fn homes(model: &Model) -> FxHashMap<NodeId, Home> {
    let mut homes = FxHashMap::<NodeId, Home>::default();
    for node in model.nodes() {
        let is_named = |name: &&str| model.name(node).eq_ignore_ascii_case(name);
        let mut home = model.parent(node).map_or(Home { building: node, elevation: None }, |parent| homes[&parent]);
        if is_named(&"building") && home.elevation.is_none() && model.parent(home.building).is_none() {
            home.building = node;
        }
        if home.elevation.is_none() && STOREY_NAMES.iter().any(is_named) {
            home.elevation = Some(millimetres(model.shape(node).world_bounds().min.y));
        }
        homes.insert(node, home);
    }
    homes
}

fn millimetres(metres: f64) -> i64 {
    (metres * 1e3).round() as i64
}
