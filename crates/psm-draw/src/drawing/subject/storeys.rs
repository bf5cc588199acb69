//! The floors of each building: by its marks, or else by the names of its rules, or else by its rooms.

use psm_geometry::{Bounds, in_plan};
use psm_model::{ElementKind, Elements, STOREY_NAMES};

use super::Item;
use super::buildings::{Building, Buildings};
use super::rooms::Room;
use crate::seams::last_word;
use crate::spec::ExportSpec;

/// Metres. Floors that are nearer to each other are one, and what is lower is no storey.
const LOWEST_STOREY: f64 = 1.8;
/// Metres. A slab or a room that starts within this of the foot of a storey gives its floor level.
const THICKEST_FLOOR: f64 = 0.8;
/// Metres above the floor.
const PLAN_HEIGHT: f64 = 1.2;

#[derive(Clone, Copy)]
pub struct Storey<'a> {
    /// It may be empty.
    pub name: &'a str,
    /// The height of its finished floor.
    pub floor: f64,
    /// The height at which its plan is cut.
    pub cut: f64,
}

/// For one building.
#[derive(Clone, Default)]
struct Evidence<'a> {
    marked: Vec<(f64, &'a str)>,
    named: Vec<(f64, &'a str)>,
    /// The foot of each, and its area.
    rooms: Vec<(f64, f64)>,
    /// The foot of each, and its top.
    slabs: Vec<(f64, f64)>,
    roofs: Vec<Bounds>,
}

pub fn find<'a>(
    export: &ExportSpec<'a>,
    elements: &Elements<'a>,
    items: &[Item],
    rooms: &[Room],
    buildings: &mut Buildings<'a>,
) {
    let (model, mut evidence) = (export.model, vec![Evidence::default(); buildings.all.len()]);
    for element in elements
        .iter()
        .filter(|element| matches!(element.kind(), ElementKind::Storey | ElementKind::Slab | ElementKind::Roof))
    {
        let Some(own) = buildings.of(element).map(|at| &mut evidence[at as usize]) else { continue };
        let Bounds { min, max } = element.marking().shape.world_bounds();
        match element.kind() {
            ElementKind::Storey => own.marked.push((min.y, &element.marking().name)),
            ElementKind::Slab => own.slabs.push((min.y, max.y)),
            // Tiles stand above the shape that was marked.
            _ => {
                let ridge = element.parts().map(|part| part.shape().world_bounds().max.y).reduce(f64::max);
                own.roofs.push(Bounds { min, max: max.with_y(ridge.unwrap_or(max.y)) });
            }
        }
    }
    let is_roof: Vec<_> = model.names.iter().map(|name| last_word(name) == "roof").collect();
    for (terminal, building) in items
        .iter()
        .take_while(|_| is_roof.contains(&true))
        .filter_map(|item| Some((model.terminal(item.id), item.building?)))
    {
        if is_roof[terminal.symbol().index()] && terminal.whole().is_none() {
            evidence[building as usize].roofs.push(terminal.shape().world_bounds());
        }
    }
    let is_named =
        Vec::from_iter(model.names.iter().map(|name| STOREY_NAMES.iter().any(|one| one.eq_ignore_ascii_case(name))));
    let is_needed = is_named.contains(&true) && evidence.iter().any(|own| own.marked.is_empty());
    for node in model.nodes().take_while(|_| is_needed).filter(|&node| is_named[model.symbol(node).index()]) {
        let bounds = model.shape(node).world_bounds();
        let building = buildings.at(in_plan(bounds.centre())).filter(|_| bounds.size().y >= LOWEST_STOREY);
        building.into_iter().for_each(|at| evidence[at as usize].named.push((bounds.min.y, "")));
    }
    for room in rooms.iter().filter(|room| room.is_full_height && room.top - room.floor >= LOWEST_STOREY) {
        room.building.into_iter().for_each(|at| evidence[at as usize].rooms.push((room.floor, room.area)));
    }
    buildings.all.iter_mut().zip(evidence).for_each(|(building, evidence)| building.settle(evidence));
}

impl<'a> Building<'a> {
    fn settle(&mut self, mut evidence: Evidence<'a>) {
        let [bottom, top] = [self.block.bounds.min.z, self.block.bounds.max.z];
        evidence.rooms.sort_by(|a, b| a.0.total_cmp(&b.0));
        evidence.slabs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let levels = Vec::from_iter(
            evidence
                .rooms
                .chunk_by(|a, b| b.0 - a.0 < 0.01)
                .map(|rooms| (rooms[0].0, rooms.iter().map(|room| room.1).sum::<f64>())),
        );
        let largest = levels.iter().map(|level| level.1).fold(0.0, f64::max);
        // A shaft or a cupboard is no storey.
        let of_rooms = levels.iter().filter(|level| level.1 >= 0.15 * largest).map(|level| (level.0, "")).collect();
        let is_marked = !evidence.marked.is_empty();
        let mut feet =
            [evidence.marked, evidence.named, of_rooms].into_iter().find(|feet| !feet.is_empty()).unwrap_or_default();
        feet.retain(|(foot, _)| (bottom - LOWEST_STOREY..top).contains(foot));
        feet.sort_by(|a, b| a.0.total_cmp(&b.0));
        feet.dedup_by(|upper, lower| upper.0 - lower.0 < if is_marked { 0.01 } else { LOWEST_STOREY });

        // A model about the origin has no basement.
        self.ground = if bottom < 0.0 && top > -1.5 * bottom { 0.0 } else { bottom };
        let pitched = evidence.roofs.iter().filter(|roof| roof.size().y > THICKEST_FLOOR);
        self.roof =
            pitched.max_by(|a, b| a.size().length().total_cmp(&b.size().length())).map(|roof| [roof.min.y, roof.max.y]);
        self.has_storeys = !feet.is_empty();
        feet.extend(feet.is_empty().then_some((self.ground, "")));
        let first_from = |all: &[(f64, f64)], foot: f64| {
            let first = all.get(all.partition_point(|one| one.0 < foot - 0.01));
            first.copied().filter(|one| one.0 < foot + THICKEST_FLOOR)
        };
        let storey = |(at, &(foot, name)): (usize, &(f64, &'a str))| {
            let on_slab =
                || first_from(&evidence.slabs, foot).map(|slab| slab.1).filter(|&top| top < foot + THICKEST_FLOOR);
            let floor = first_from(&evidence.rooms, foot).map(|room| room.0).or_else(on_slab).unwrap_or(foot);
            let ceiling = feet.get(at + 1).map_or(top, |next| next.0);
            Storey { name, floor, cut: floor + PLAN_HEIGHT.min((ceiling - floor) / 2.0) }
        };
        self.storeys = feet.iter().enumerate().map(storey).collect();
        let basements = self.storeys.partition_point(|storey| storey.floor < self.ground - LOWEST_STOREY);
        self.ground_floor = basements.min(self.storeys.len() - 1);
    }

    /// Counted from the ground floor, which is 0.
    pub fn storey(&self, level: isize) -> Option<&Storey<'a>> {
        self.storeys.get(self.ground_floor.checked_add_signed(level)?)
    }

    pub fn levels(&self) -> std::ops::Range<isize> {
        -(self.ground_floor as isize)..(self.storeys.len() - self.ground_floor) as isize
    }
}

/// For a storey that has no name of its own.
pub fn level_name(level: isize) -> String {
    const ORDINALS: [&str; 10] =
        ["Ground", "First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth"];
    match level {
        -1 => "Basement".into(),
        ..0 => format!("Basement {}", -level),
        _ => ORDINALS.get(level as usize).map_or_else(|| format!("Floor {level}"), |word| format!("{word} floor")),
    }
}

/// A level, as `+3.225`, `±0.000` or `-2.700`.
pub fn signed(height: f64) -> String {
    let sign = match (height * 1e3).round() {
        0.0 => '±',
        ..0.0 => '-',
        _ => '+',
    };
    format!("{sign}{:.3}", height.abs())
}
