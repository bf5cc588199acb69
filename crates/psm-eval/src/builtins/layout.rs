//! Laying out a site: reading it, packing plots into it and cutting streets through it.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use parking_lot::Mutex;
use psm_geometry::{BooleanOp, Frame, Number, Operands, Primitive, Shape, Tags};
use psm_site::{Agent, Alignment, Cuts, Division, Field, Limits, Packing, PartKind, Rect, Site, Sizes};
use psm_syntax::Diagnostic;

use super::{Action, Call, Entry, entry, function};
use crate::failure::{Failure, Result};
use crate::machine::site_shape;
use crate::types::Base;
use crate::value::{FreeShape, Object, Value};

pub const ENTRIES: &[Entry] = &[
    function(
        "Shape[] load(String file, String|String[] layer = auto)",
        "The polygons of a GeoJSON or DXF file as level sheets, with their attributes, in the projection of `--site`. With `layer`, every outline on those layers of a DXF file.",
        "load(\"plots.geojson\")[0].area() => 600",
        load,
    ),
    function(
        "Rect rect(point centre, double width, double depth, angle angle = 0)",
        "A rectangle in plan.",
        "rect({0, 0}, 30, 14).area => 420",
        |call| Ok(Value::of_object(Rect::new(call.point(0)?, call.number(1), call.number(2), call.number(3))?)),
    ),
    function("point Rect|Agent.centre", "Its middle.", "rect({1, 2}, 30, 14).centre => {1, 2}", |call| {
        Ok(rect(call.at(0))?.centre.into())
    }),
    function("double Rect|Agent.width", "Its side along its angle.", "rect({1, 2}, 30, 14).width => 30", |call| {
        Ok(rect(call.at(0))?.width.into())
    }),
    function("double Rect|Agent.depth", "Its other side.", "rect({1, 2}, 30, 14).depth => 14", |call| {
        Ok(rect(call.at(0))?.depth.into())
    }),
    function(
        "double Rect|Agent.angle",
        "The plan angle of its width.",
        "rect({0, 0}, 3, 1, 20deg).angle / 1deg => 20",
        |call| Ok(rect(call.at(0))?.angle.into()),
    ),
    function("double Rect|Agent.area", "Width times depth.", "rect({0, 0}, 3, 2).area => 6", |call| {
        Ok(rect(call.at(0))?.area().into())
    }),
    function(
        "Shape Rect|Agent.sheet()",
        "It as a shape at height 0.",
        "rect({1, 2}, 30, 14).sheet().z => -2",
        |call| Ok(sheet(&rect(call.at(0))?, 0.0)?.into()),
    ),
    function(
        "Rect[] randomRects(Shape site, int count, double width, double depth)",
        "Equal rectangles at random points of the site, and at random angles.",
        "randomRects(shape { I(\"rect\", {90, 90}) }, 5, 30, 14).length => 5",
        |call| random_rects(call, Sizes::Equal { width: call.number(2), depth: call.number(3) }),
    ),
    function(
        "Rect[] randomRects(Shape site, int count, double area, double[] aspect = {0.5, 2})",
        "The same with areas within 25% of `area`, and width over depth in the range `aspect`.",
        "abs(randomRects(myShape, 1, area: 400)[0].area - 400) <= 100 => true",
        |call| {
            let aspect =
                call.given(3).map_or(Ok([0.5, 2.0]), |range| range.coordinates("an aspect is {least, greatest}"))?;
            random_rects(call, Sizes::Varied { area: call.number(2), aspect })
        },
    ),
    function(
        "Rect[] packRects(Shape site, Field|angle field, Rect[] rects, double gap = 4, double setback = 2, int iterations = 1000)",
        "The rectangles laid out: inside the site by `setback`, apart by `gap`, and turned to the field or all to one \
         angle. Those that find no place are left out, with a warning.",
        "Shape site = shape { I(\"rect\", {100, 60}) };\npackRects(site, 0, randomRects(site, 4, 30, 14)).length => 4",
        |call| {
            let site = site_of(call, 0)?;
            Ok(Value::array(packed(call, &site, 1)?.into_iter().map(Value::of_object)))
        },
    ),
    entry(
        "pack(Field|angle field, Rect[] rects, double gap = 4, double setback = 2, int iterations = 1000)",
        "Packs the rectangles into the current sheet, as `packRects` does. The first successor gets each plot, with x \
         along its width; an optional second gets the remaining ground.",
        "rules { site :: I(\"rect\", {100, 60}) pack(0, randomRects(piece, 4, 30, 14)) { plot., garden. }; }\nterminals(\"garden\").area() => 4320",
        Action::Parts(|call, wants_rest| {
            let site = ground(call, "pack")?;
            let rects = packed(call, &site, 0)?;
            plots(call, &rects, wants_rest)
        }),
    ),
    entry(
        "place(Rect[] rects)",
        "The same for rectangles that are already laid out.",
        "rules { site :: I(\"rect\", {20, 10}) place({rect({0, 0}, 4, 5)}) { plot., garden. }; }\nterminals(\"garden\").area() => 180",
        Action::Parts(|call, wants_rest| {
            ground(call, "place")?;
            plots(call, &rects(call.at(0))?, wants_rest)
        }),
    ),
    entry(
        "bsp(Field|angle field, int depth = 3, double minArea = 0, double minElongation = 0.28, double ratio = 0.5, double street = 0, String code = auto)",
        "Cuts the current sheet in two along the field, again and again. The first successor gets each block, whose new \
         edges are tagged `street`; an optional second gets the strips of width `street`. No cut leaves a block below \
         `minArea`, or with short over long side below `minElongation`. `ratio` is the share on the first side. `code` \
         gives the tree instead, in pre-order: 0 cuts along the field's first arm, 1 along the other, 2 is a block.",
        "rules { site :: I(\"rect\", {210, 100}) bsp(0, depth: 1, street: 10) { block., street. }; }\nround(terminals(\"block\")[0].area()) => 10000",
        Action::Parts(bsp),
    ),
];

impl Object for Rect {
    fn base(&self) -> Base {
        Base::Rect
    }

    fn in_words(&self) -> String {
        let [east, north, width, depth, angle] =
            [self.centre.x, self.centre.y, self.width, self.depth, self.angle.to_degrees()].map(Number);
        format!("rect({{{east}, {north}}}, {width}, {depth}, {angle}deg)")
    }
}

/// That of a `Rect` or an `Agent`.
pub fn rect(value: &Value) -> Result<Rect> {
    value.object::<Mutex<Agent>>().map(|agent| agent.lock().rect).or_else(|_| Ok(*value.object::<Rect>()?))
}

pub fn rects(list: &Value) -> Result<Vec<Rect>> {
    list.members(rect)
}

pub fn site_of(call: &mut Call, position: usize) -> Result<Arc<Site>> {
    let shape = call.shape(position).into_owned();
    indexed(call, shape)
}

/// An agent loop asks for the same site again and again.
fn indexed(call: &mut Call, shape: Shape) -> Result<Arc<Site>> {
    if let Some((_, site)) = call.machine.last_site.as_ref().filter(|(known, _)| *known == shape) {
        return Ok(site.clone());
    }
    let site = Arc::new(Site::new(shape.plan_polygons(call.segments()))?);
    call.machine.last_site = Some((shape, site.clone()));
    Ok(site)
}

fn ground(call: &mut Call, operation: &str) -> Result<Arc<Site>> {
    if !call.subject.is_level_sheet() {
        return Err(Failure::new(format!(
            "`{operation}` needs a level sheet, but this is a {}",
            call.subject.type_name()
        ))
        .hint("draw one with I(\"rect\", …) or I(\"polygon\", …), or give one with --site"));
    }
    indexed(call, call.subject.clone())
}

pub fn aligned<T>(value: &Value, act: impl FnOnce(Alignment) -> T) -> Result<T> {
    Ok(match value {
        Value::Number(angle) => act(Alignment::Parallel(*angle)),
        field => act(Alignment::Field(&*field.object::<Field>()?)),
    })
}

fn sheet(rect: &Rect, height: f64) -> Result<Shape> {
    let frame = Frame::WORLD.moved_to(DVec3::new(rect.centre.x, height, -rect.centre.y)).rotated(DVec3::Y * rect.angle);
    Ok(Primitive::Rect.build(frame, &[rect.width, rect.depth])?)
}

fn load(call: &mut Call) -> Result<Value> {
    call.machine.needs_order()?;
    let (name, options) = (call.text(0).to_owned(), call.machine.job.options);
    let layers: Option<Vec<_>> = call.given(1).map(|layers| layers.members(|layer| layer.text().to_owned()));
    if layers.as_ref().is_some_and(Vec::is_empty) {
        return Err(Failure::new("`layer` names no layer"));
    }
    let file = call.read(&name, |resources, name| resources.sites(name, layers.unwrap_or_default(), options))?;
    let (mut shapes, mut faults) = (Vec::new(), file.warnings.clone());
    for site in &file.sites {
        match site_shape(site, &mut call.machine.model) {
            Ok((shape, style)) => shapes.push(FreeShape { style, ..FreeShape::new(shape) }),
            Err(failure) => faults.push(format!("feature {} is left out: {}", site.name, failure.0.diagnostic.message)),
        }
    }
    if !faults.is_empty() {
        call.warn(|| Diagnostic::warning(None, format!("{name}: {}", faults[..faults.len().min(5)].join("; "))));
    }
    call.spend(shapes.len())?;
    Ok(Value::array(shapes))
}

fn random_rects(call: &mut Call, sizes: Sizes) -> Result<Value> {
    let (site, count) = (site_of(call, 0)?, call.count(1, "count")?);
    let rects = psm_site::random_rects(&site, count, sizes, call.machine.random.bits())?;
    call.spend(count)?;
    Ok(Value::array(rects.into_iter().map(Value::of_object)))
}

/// The field is the argument at `first`, and the others follow it.
fn packed(call: &mut Call, site: &Site, first: usize) -> Result<Vec<Rect>> {
    let (asked, seed, host) = (rects(call.at(first + 1))?, call.machine.random.bits(), call.machine.job.host);
    let (gap, setback, iterations) =
        (call.number(first + 2), call.number(first + 3), call.count(first + 4, "iterations")?);
    let packing = Packing { gap, setback, iterations, seed, should_stop: &|| host.is_cancelled() };
    let placed = aligned(call.at(first), |alignment| psm_site::pack(site, alignment, &asked, &packing))??;
    call.machine.check_cancelled()?;
    call.spend(100 * asked.len())?;
    if placed.len() < asked.len() {
        let message =
            format!("{} of {} rectangles found no place, and are left out", asked.len() - placed.len(), asked.len());
        call.warn(|| {
            Diagnostic::warning(None, message).with_hint("ask for fewer or smaller ones, or less gap or setback")
        });
    }
    Ok(placed)
}

fn plots(call: &Call, rects: &[Rect], wants_rest: bool) -> Result<[Vec<Shape>; 2]> {
    let plots = rects.iter().map(|rect| sheet(rect, call.subject.frame.origin.y)).collect::<Result<Vec<_>>>()?;
    let mut rest = Vec::new();
    if wants_rest {
        let left = Operands::new(plots.clone(), call.segments()).apply(call.subject, BooleanOp::Subtract, None)?;
        rest.extend(Some(left.unwrap_or_else(|| call.subject.clone())).filter(|left| !left.is_empty()));
    }
    Ok([plots, rest])
}

fn bsp(call: &mut Call, _wants_streets: bool) -> Result<[Vec<Shape>; 2]> {
    let site = ground(call, "bsp")?;
    let limits = Limits { depth: call.count(1, "depth")?, min_area: call.number(2), min_elongation: call.number(3) };
    let cuts = call.given(6).map_or(Cuts::Adaptive(limits), |code| Cuts::Code(code.text()));
    let division = Division { cuts, ratio: call.number(4), street: call.number(5) };
    let parts = aligned(call.at(0), |alignment| psm_site::divide(&site, alignment, &division))??;
    if let Some(warning) = super::uneven_blocks::oversized_block(site.area(), &division, &parts) {
        call.warn(|| warning);
    }
    call.spend(100 * parts.len())?;

    let (old_tags, street) = (tagged_edges(call.subject, call.segments()), Tags::one("street"));
    let edge_tags = |edge: [DVec2; 2]| {
        if !site.is_on_boundary(edge) {
            return street.clone();
        }
        let middle = edge[0].midpoint(edge[1]);
        let lies_on = |[from, to]: [DVec2; 2]| from.distance(middle) + middle.distance(to) < from.distance(to) + 1e-9;
        old_tags.iter().find(|(old, _)| lies_on(*old)).map_or(Tags::NONE, |(_, tags)| tags.clone())
    };
    let mut kinds = [Vec::new(), Vec::new()];
    for part in parts {
        let mut shape = Shape::from_plan(&[part.polygon], call.subject.frame.origin.y, part.angle, edge_tags);
        shape.tag(&call.subject.tags);
        kinds[usize::from(part.kind == PartKind::Street)].push(shape);
    }
    Ok(kinds)
}

fn tagged_edges(sheet: &Shape, segments: u32) -> Vec<([DVec2; 2], Tags)> {
    let mesh = sheet.to_mesh(segments).out_of(&sheet.frame);
    let in_plan = |index: u32| DVec2::new(mesh.point(index).x, -mesh.point(index).z);
    mesh.edge_tags.iter().map(|(edge, tags)| (edge.map(in_plan), tags.clone())).collect()
}
