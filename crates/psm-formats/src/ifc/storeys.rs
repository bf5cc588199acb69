//! Which building and storey each terminal belongs to, going by the names of the rules above it.

use std::collections::BTreeMap;

use psm_draw::ExportSpec;
use psm_model::{Model, NodeId, Terminal, TerminalId};
use rustc_hash::FxHashMap;

const STOREY_NAMES: [&str; 4] = ["storey", "story", "floor", "level"];

/// For each building, its storeys by their elevation in millimetres, with their terminals.
pub type Buildings = BTreeMap<NodeId, BTreeMap<i64, Vec<TerminalId>>>;

#[derive(Clone, Copy)]
struct Container {
    /// The outermost `building`, or else the root.
    building: NodeId,
    /// That of the outermost storey.
    elevation: Option<i64>,
}

pub fn sort(export: &ExportSpec, terminals: &[Terminal]) -> Buildings {
    let containers = containers(export.model);
    // A terminal that is itself labelled `floor` is a part of a storey, not one of its own.
    let container = |terminal: &Terminal| Container {
        elevation: export.model.parent(terminal.node()).and_then(|parent| containers[&parent].elevation),
        ..containers[&terminal.node()]
    };
    let mut buildings = Buildings::new();
    for Container { building, elevation } in terminals.iter().map(container) {
        buildings.entry(building).or_default().extend(elevation.map(|elevation| (elevation, Vec::new())));
    }
    for terminal in terminals {
        let Container { building, elevation } = container(terminal);
        let storeys = buildings.entry(building).or_default();
        let elevation = elevation.or_else(|| {
            let below = storeys.range(..=millimetres(terminal.shape().world_bounds().min.y)).next_back();
            below.or(storeys.first_key_value()).map(|(&elevation, _)| elevation)
        });
        storeys.entry(elevation.unwrap_or(0)).or_default().push(terminal.id());
    }
    buildings
}

fn containers(model: &Model) -> FxHashMap<NodeId, Container> {
    let mut containers = FxHashMap::<NodeId, Container>::default();
    for node in model.nodes() {
        let is_named = |name: &&str| model.name(node).eq_ignore_ascii_case(name);
        let mut container =
            model.parent(node).map_or(Container { building: node, elevation: None }, |parent| containers[&parent]);
        if is_named(&"building") && container.elevation.is_none() && model.parent(container.building).is_none() {
            container.building = node;
        }
        if container.elevation.is_none() && STOREY_NAMES.iter().any(is_named) {
            container.elevation = Some(millimetres(model.shape(node).world_bounds().min.y));
        }
        containers.insert(node, container);
    }
    containers
}

fn millimetres(metres: f64) -> i64 {
    (metres * 1e3).round() as i64
}
