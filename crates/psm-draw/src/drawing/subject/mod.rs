//! A model as a draughtsman reads it: buildings with storeys, rooms, doors and stairs, on some ground.

pub mod block;
pub mod buildings;
pub mod openings;
pub mod rooms;
pub mod stairs;
pub mod storeys;

use glam::DVec2;
use psm_geometry::{Shape, in_plan};
use psm_import::Result;
use psm_model::{Element, ElementKind, Elements, Kind, Symbol, Terminal, TerminalId};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::layers::{Layers, layers};
use crate::coloring::Coloring;
use crate::palette::Look;
use crate::seams::{Seams, is_land};
use crate::spec::ExportSpec;
use buildings::Buildings;
use openings::Opening;
use rooms::Room;
use stairs::Stair;

/// A body that its parts fill less of than this would show what is not there.
const LEAST_FILLED: f64 = 0.8;

/// How a terminal is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    Built,
    /// Plans and sections draw the body of its wall or slab in its place.
    InBody,
    /// That body.
    Body,
    /// Plans draw the symbol of its door or window in its place.
    Filling,
    /// Plans do not cut it.
    Stair,
    /// Nor this.
    Furniture,
    /// A sheet that buildings stand on.
    Ground,
    Context,
    Void,
}

#[derive(Clone, Copy)]
pub struct Item {
    /// For a body, the part that it is labelled and coloured after.
    pub id: TerminalId,
    pub usage: Usage,
    pub building: Option<u32>,
}

pub struct Subject<'a> {
    pub export: ExportSpec<'a>,
    pub seams: Seams<'a>,
    pub layers: Layers<'a>,
    pub coloring: Option<Coloring>,
    /// The bodies, then the terminals.
    pub items: Vec<Item>,
    bodies: Vec<Shape>,
    pub buildings: Buildings<'a>,
    pub rooms: Vec<Room<'a>>,
    pub openings: Vec<Opening>,
    pub stairs: Vec<Stair>,
    /// The plan direction that is to the right on floor plans.
    pub along: DVec2,
    /// A plan point of the model. Views are measured from it, which keeps their digits.
    pub origin: DVec2,
}

impl<'a> Subject<'a> {
    pub fn new(export: &ExportSpec<'a>) -> Result<Self> {
        let (model, segments) = (export.model, export.segments);
        drop(psm_geometry::memory::Work::Drawing.reserve(export.terminals.len()));
        let (elements, coloring) = (Elements::new(model, export.terminals, segments), Coloring::of(export)?);
        elements.find_openings();
        let item = |&id| Item { id, usage: usage(&model.terminal(id)), building: None };
        let mut items: Vec<_> = export.terminals.par_iter().map(item).collect();
        let mut buildings = Buildings::find(export, &mut items);
        let rooms = rooms::find(export, &elements, &items, &buildings)?;
        storeys::find(export, &elements, &items, &rooms, &mut buildings);
        let openings = openings::find(&elements, &rooms, &buildings, segments);
        let stairs = stairs::find(&elements, &buildings, segments);

        let is_plain = |part: &Terminal| coloring.as_ref().is_none_or(|coloring| coloring.class(part).is_none());
        let has_body = |one: &Element| {
            one.has_body() && !matches!(one.kind(), ElementKind::Roof | ElementKind::Space) && !export.parts
        };
        let bodies = Vec::from_iter(elements.iter().filter(has_body))
            .into_par_iter()
            .map(|element| body(export, &elements, element));
        let mut bodies =
            bodies.collect::<Vec<_>>().into_iter().filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
        bodies.retain(|(_, part, _)| is_plain(part));
        let replaced: FxHashSet<_> = bodies.iter().map(|(element, ..)| element.id()).collect();
        items.par_iter_mut().filter(|item| item.usage == Usage::Built).for_each(|item| {
            let Some(element) = model.terminal(item.id).element().map(|element| element.id()) else { return };
            if replaced.contains(&element) {
                item.usage = Usage::InBody;
            } else if openings.binary_search_by_key(&element, |opening| opening.element).is_ok() {
                item.usage = Usage::Filling;
            }
        });
        items.retain(|item| export.voids || item.usage != Usage::Void);
        let of_body = |(element, part, _): &(Element, Terminal, _)| Item {
            id: part.id(),
            usage: Usage::Body,
            building: buildings.of(*element),
        };
        items.splice(..0, Vec::from_iter(bodies.iter().map(of_body)));

        let weighed =
            buildings.all.iter().map(|building| building.block.along * building.block.plan_size().element_product());
        let first = items.first().map(|item| in_plan(model.terminal(item.id).shape().frame.origin));
        Ok(Subject {
            export: *export,
            seams: Seams::new(model),
            layers: layers(export),
            coloring,
            items,
            bodies: bodies.into_iter().map(|(.., shape)| shape).collect(),
            along: block::main_direction(weighed),
            origin: buildings.all.first().map(|building| building.block.centre()).or(first).unwrap_or_default(),
            buildings,
            rooms,
            openings,
            stairs,
        })
    }

    pub fn terminal(&self, item: usize) -> Terminal<'a> {
        self.export.model.terminal(self.items[item].id)
    }

    pub fn shape(&self, item: usize) -> Shape {
        self.bodies.get(item).cloned().unwrap_or_else(|| self.terminal(item).shape())
    }

    /// Whether its buildings have an inside, or are only masses.
    pub fn is_detailed(&self) -> bool {
        !(self.rooms.is_empty() && self.openings.is_empty() && self.bodies.is_empty())
    }
}

fn usage(terminal: &Terminal) -> Usage {
    match (terminal.kind(), terminal.element().map(|element| element.kind())) {
        (Kind::Void, _) => Usage::Void,
        (Kind::Sheet, _) if is_land(terminal) => Usage::Ground,
        _ if terminal.is_context() => Usage::Context,
        (_, Some(ElementKind::Stair)) => Usage::Stair,
        (_, Some(ElementKind::Furniture | ElementKind::Railing)) => Usage::Furniture,
        _ => Usage::Built,
    }
}

/// With a part of the label that most of it has. It is missing if the parts tell more: if they are glass, or leave gaps,
/// or if only some are selected.
fn body<'a>(
    export: &ExportSpec,
    elements: &Elements<'a>,
    element: Element<'a>,
) -> Result<Option<(Element<'a>, Terminal<'a>, Shape)>> {
    let (mut labels, mut is_glazed) = (FxHashMap::<Symbol, (f64, Terminal)>::default(), false);
    for part in element.solids().filter(|part| export.terminals.binary_search(&part.id()).is_ok()) {
        labels.entry(part.symbol()).or_insert_with(|| (0.0, part)).0 += part.shape().volume();
        is_glazed |= part.appearance().transparency.is_some() && Look::of(&part).alpha < 1.0;
    }
    let mut labels: Vec<_> = labels.into_values().collect();
    labels.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.id().cmp(&b.1.id())));
    let Some(&(_, part)) = labels.first().filter(|_| !is_glazed) else { return Ok(None) };
    let (body, filled) = (elements.body(element)?, labels.iter().map(|(volume, _)| volume).sum::<f64>());
    Ok((!body.is_empty() && filled >= LEAST_FILLED * body.volume()).then_some((element, part, body)))
}
