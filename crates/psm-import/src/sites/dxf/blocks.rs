//! Model space with its blocks put in place.

use std::rc::Rc;

use glam::{DAffine3, DMat3, DVec2, DVec3, dvec2, dvec3};
use rustc_hash::FxHashMap;

use super::Drawing;
use super::entity::figures;
use super::figure::Figure;
use super::layers::Layer;
use super::records::{Fields, Record, entities};
use crate::sites::layer_choice::folded;

const DEEPEST_NESTING: usize = 100;
/// The most points that blocks may add to a drawing.
const MOST_POINTS: f64 = 1e7;
/// An entity costs about as much time and memory as this many points.
const POINTS_PER_ENTITY: f64 = 10.0;

/// A figure in the plan of the drawing.
pub struct Placed<'d> {
    pub kind: &'d str,
    /// The entity in model space that draws it: itself, or an INSERT.
    pub owner: &'d Record<'d>,
    pub layer: &'d Layer,
    /// The layer that keeps it from being seen.
    pub hidden_by: Option<&'d Layer>,
    pub figure: Result<Figure<DVec2>, String>,
}

/// The figures on the wanted layers, and the kinds of what is there but draws none.
pub fn model_space<'d>(
    drawing: &'d Drawing<'d>,
    is_wanted: &dyn Fn(&Layer) -> bool,
) -> Result<(Vec<Placed<'d>>, Vec<String>), String> {
    let definitions = drawing.records.blocks.chunk_by(|_, next| next.kind != "BLOCK");
    let named = |block: &'d [Record<'d>]| Some((folded(&drawing.text(&block[0], 2)?), block));
    let blocks = definitions.filter(|block| block[0].kind == "BLOCK").filter_map(named).collect();
    let mut reader =
        Reader { drawing, is_wanted, blocks, known: FxHashMap::default(), open: Vec::new(), others: Vec::new() };
    let content = reader.content(drawing.model_space(), None)?;
    if content.inserted_points > MOST_POINTS {
        return Err(format!(
            "its blocks draw more than {} million points, which is the limit; choose layers with --layer",
            MOST_POINTS / 1e6
        ));
    }
    let mut placed = Vec::new();
    content.place(DAffine3::IDENTITY, None, &mut placed);
    Ok((placed, reader.others))
}

impl<'d> Placed<'d> {
    /// Of an entity in model space.
    pub fn new(entity: &'d Record<'d>, layer: &'d Layer, figure: Result<&Figure<DVec3>, &String>) -> Self {
        Placed::within(entity, Context::of(entity, layer, None), figure, DAffine3::IDENTITY)
    }

    fn within(
        entity: &'d Record<'d>,
        Context { owner, layer, frozen }: Context<'d>,
        figure: Result<&Figure<DVec3>, &String>,
        placement: DAffine3,
    ) -> Self {
        let path = |path: &Vec<DVec3>| path.iter().map(|&at| placement.transform_point3(at).truncate()).collect();
        let figure = figure.map_err(String::clone).map(|&Figure { role, ref paths, ref bows, is_curved }| Figure {
            role,
            paths: paths.iter().map(path).collect(),
            bows: bows.iter().map(|&bow| placement.transform_vector3(bow).truncate()).collect(),
            is_curved,
        });
        Placed { kind: &entity.kind, owner, layer, hidden_by: frozen.or(layer.is_off.then_some(layer)), figure }
    }
}

/// What an entity takes from the INSERTs around it.
#[derive(Clone, Copy)]
struct Context<'d> {
    owner: &'d Record<'d>,
    layer: &'d Layer,
    frozen: Option<&'d Layer>,
}

impl<'d> Context<'d> {
    fn of(entity: &'d Record<'d>, layer: &'d Layer, around: Option<Context<'d>>) -> Self {
        let layer = around.filter(|_| layer.key == "0").map_or(layer, |around| around.layer);
        let frozen = around.and_then(|around| around.frozen).or(layer.is_frozen.then_some(layer));
        Context { owner: around.map_or(entity, |around| around.owner), layer, frozen }
    }
}

/// What is wanted of a block, in its own coordinates. It is measured before anything is copied.
#[derive(Default)]
struct Content<'d> {
    items: Vec<(&'d Record<'d>, &'d Layer, Item<'d>)>,
    own_points: f64,
    inserted_points: f64,
    depth: usize,
}

enum Item<'d> {
    Figure(Result<Figure<DVec3>, String>),
    Insert(Rc<Content<'d>>, Box<Array>),
}

impl<'d> Content<'d> {
    fn place(&self, placement: DAffine3, around: Option<Context<'d>>, placed: &mut Vec<Placed<'d>>) {
        for (entity, layer, item) in &self.items {
            let context = Context::of(entity, layer, around);
            match item {
                Item::Figure(figure) => placed.push(Placed::within(entity, context, figure.as_ref(), placement)),
                Item::Insert(block, array) => {
                    array.placements().for_each(|own| block.place(placement * own, Some(context), placed));
                }
            }
        }
    }
}

/// The places of a block: one for an INSERT, and rows and columns for a MINSERT.
struct Array {
    first: DAffine3,
    steps: [DVec3; 2],
    counts: DVec2,
}

impl Array {
    fn new(insert: &Record, base: DVec3) -> Result<Array, String> {
        let number = |code, default| insert.groups.number_or(code, default);
        let axes = insert.groups.own_axes()?;
        let turned = axes * DMat3::from_rotation_z(number(50, 0.0)?.to_radians());
        let scaled = turned * DMat3::from_diagonal(dvec3(number(41, 1.0)?, number(42, 1.0)?, number(43, 1.0)?));
        let spacing = dvec2(number(44, 0.0)?, number(45, 0.0)?);
        let counts = dvec2(number(70, 1.0)?, number(71, 1.0)?).floor().max(DVec2::ONE);
        Ok(Array {
            first: DAffine3::from_mat3_translation(scaled, axes * insert.groups.vector(10)? - scaled * base),
            steps: [turned.x_axis * spacing.x, turned.y_axis * spacing.y],
            counts: DVec2::select(spacing.cmpeq(DVec2::ZERO), DVec2::ONE, counts),
        })
    }

    fn placements(&self) -> impl Iterator<Item = DAffine3> {
        let columns = self.counts.x as u32;
        (0..self.counts.element_product() as u32).map(move |at| {
            let shift = self.steps[0] * f64::from(at % columns) + self.steps[1] * f64::from(at / columns);
            DAffine3 { translation: self.first.translation + shift, ..self.first }
        })
    }
}

struct Reader<'d, 'w> {
    drawing: &'d Drawing<'d>,
    is_wanted: &'w dyn Fn(&Layer) -> bool,
    blocks: FxHashMap<String, &'d [Record<'d>]>,
    /// By the block, and by whether its layer 0 is wanted.
    known: FxHashMap<(String, bool), Rc<Content<'d>>>,
    /// The blocks that are being read, the outermost first.
    open: Vec<String>,
    others: Vec<String>,
}

impl<'d> Reader<'d, '_> {
    fn content(
        &mut self,
        entities: impl Iterator<Item = (&'d Record<'d>, &'d [Record<'d>])>,
        wants_layer_zero: Option<bool>,
    ) -> Result<Content<'d>, String> {
        let mut content = Content::default();
        // Invisible entities are the states of a dynamic block that are not shown.
        for (entity, members) in entities.filter(|(entity, _)| !entity.groups.has_flag(60, 1)) {
            let layer = self.drawing.layers.of(entity);
            let is_wanted = wants_layer_zero.filter(|_| layer.key == "0").unwrap_or_else(|| (self.is_wanted)(layer));
            if entity.kind == "INSERT" {
                let Some((block, array)) = self.insert(entity, is_wanted)? else { continue };
                let each = POINTS_PER_ENTITY + block.own_points + block.inserted_points;
                content.inserted_points += array.counts.element_product() * each;
                content.depth = content.depth.max(block.depth + 1);
                content.items.push((entity, layer, Item::Insert(block, array.into())));
            } else if is_wanted {
                let found = figures(entity, members, self.drawing.precision);
                let found: Vec<_> =
                    found.map_or_else(|fault| vec![Err(fault)], |found| found.into_iter().map(Ok).collect());
                self.others.extend(found.is_empty().then(|| entity.kind.clone()));
                for figure in found {
                    let points: usize = figure.iter().flat_map(|figure| &figure.paths).map(Vec::len).sum();
                    content.own_points += POINTS_PER_ENTITY + points as f64;
                    content.items.push((entity, layer, Item::Figure(figure)));
                }
            }
        }
        Ok(content)
    }

    /// `None` if it draws nothing that is wanted.
    fn insert(&mut self, insert: &Record, is_wanted: bool) -> Result<Option<(Rc<Content<'d>>, Array)>, String> {
        const EXTERNAL: u32 = 4;
        let name = self.drawing.text(insert, 2).unwrap_or_default();
        let key = (folded(&name), is_wanted);
        let definition = self.blocks.get(&key.0).and_then(|block| block.split_first());
        let Some((head, body)) =
            definition.filter(|(head, body)| body.len() > 1 || !head.groups.has_flag(70, EXTERNAL))
        else {
            self.others.extend(is_wanted.then(|| format!("INSERT of `{name}`, which is not in this file")));
            return Ok(None);
        };
        if self.open.contains(&key.0) {
            return Err(format!("its block `{name}` inserts itself"));
        }
        if self.open.len() + self.known.get(&key).map_or(0, |block| block.depth) >= DEEPEST_NESTING {
            return Err(format!("its blocks lie more than {DEEPEST_NESTING} deep in one another, at `{name}`"));
        }
        if !self.known.contains_key(&key) {
            self.open.push(key.0.clone());
            let drawn = entities(body).take_while(|(entity, _)| entity.kind != "ENDBLK");
            let content = self.content(drawn, Some(is_wanted))?;
            self.open.pop();
            self.known.insert(key.clone(), content.into());
        }
        let block = self.known[&key].clone();
        if block.items.is_empty() {
            return Ok(None);
        }
        Ok(Some((block, Array::new(insert, head.groups.vector(10)?)?)))
    }
}
