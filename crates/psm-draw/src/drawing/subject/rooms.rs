//! The spaces that a plan names.

use psm_geometry::planar::Polygon;
use psm_geometry::{Shape, in_plan};
use psm_import::Result;
use psm_model::{Element, ElementId, ElementKind, Elements, Terminal, TerminalId};
use rayon::prelude::*;

use super::buildings::Buildings;
use super::{Item, Usage};
use crate::spec::ExportSpec;

pub struct Room<'a> {
    pub name: &'a str,
    /// Its flat or department, and the name of that.
    pub zone: Option<(ElementId, &'a str)>,
    /// The largest part first.
    pub plan: Vec<Polygon>,
    pub area: f64,
    pub floor: f64,
    pub top: f64,
    /// A loft is not.
    pub is_full_height: bool,
    pub is_marked: bool,
    pub void: Option<TerminalId>,
    pub building: Option<u32>,
}

/// The marked spaces, and the voids that are part of no element.
pub fn find<'a>(
    export: &ExportSpec<'a>,
    elements: &Elements<'a>,
    items: &[Item],
    buildings: &Buildings,
) -> Result<Vec<Room<'a>>> {
    let room = |name, shape: &Shape, within: Option<Element<'a>>, void: Option<Terminal>| {
        let (bounds, area) = (shape.world_bounds(), shape.plan_area(export.segments));
        let zone = within.and_then(|element| element.enclosing(ElementKind::Zone));
        Room {
            name,
            zone: zone.map(|zone| (zone.id(), &*zone.marking().name)).filter(|(_, name)| !name.is_empty()),
            plan: shape.plan_polygons(export.segments),
            area,
            floor: bounds.min.y,
            top: bounds.max.y,
            is_full_height: shape.volume() > 0.7 * area * bounds.size().y,
            is_marked: within.is_some_and(|element| element.kind() == ElementKind::Space),
            void: void.map(|void| void.id()),
            building: within.map_or_else(|| buildings.at(in_plan(bounds.centre())), |element| buildings.of(element)),
        }
    };
    let spaces: Vec<_> = elements.iter().filter(|element| element.kind() == ElementKind::Space).collect();
    let marked = spaces.par_iter().map(|&space| {
        Ok(room(space.title(), &elements.body(space)?, Some(space), space.parts().find(Terminal::is_void)))
    });
    let mut rooms = marked.collect::<Vec<Result<_>>>().into_iter().collect::<Result<Vec<_>>>()?;
    let voids = items.par_iter().filter(|item| item.usage == Usage::Void).map(|item| export.model.terminal(item.id));
    let voids = voids.filter(|void| void.element().is_none_or(|element| element.kind().is_container()));
    rooms.par_extend(voids.map(|void| room(void.label(), &void.shape(), void.element(), Some(void))));
    rooms.retain(|room| !room.plan.is_empty());
    Ok(rooms)
}
