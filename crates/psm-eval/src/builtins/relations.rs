//! How shapes lie to each other, on their real geometry.

use std::borrow::Cow;

use rayon::prelude::*;

use super::{Call, Entry, function};
use crate::failure::{Failure, Result};
use crate::machine::{deferred, geometry};
use crate::value::{ShapeRef, Value};

pub const ENTRIES: &[Entry] = &[
    function(
        "boolean Shapes.intersects(Shapes b)",
        "Whether they share volume; for sheets, area. With arrays, whether any do.",
        "myShape.intersects(shape { T(0.9, 0, 0) }) => true",
        |call| Ok((!those_that(call, Relation::Intersects)?.is_empty()).into()),
    ),
    function(
        "boolean Shapes.touches(Shapes b)",
        "Whether they share surface but no volume; for sheets, a length of edge.",
        "myShape.touches(shape { T(1, 0, 0) }) => true",
        |call| Ok((!those_that(call, Relation::Touches)?.is_empty()).into()),
    ),
    function(
        "boolean Shapes.contains(Shapes b)",
        "Whether it encloses `b`, or any of them.",
        "myShape.contains(shape { S(0.5, 1, 1) }) => true",
        |call| Ok((!those_that(call, Relation::Contains)?.is_empty()).into()),
    ),
    function(
        "double Shapes.distance(Shapes b)",
        "The least gap to `b`, or to the nearest of them.",
        "myShape.distance(shape { T(4, 5, 0) }) => 5",
        distance,
    ),
    function(
        "Shape[] Shape[].intersecting(Shapes b)",
        "The members that intersect `b`.",
        "rules { wall :: repeat(\"x\", {25%}) { brick. }; }\nsolids(\"brick\").intersecting(shape { T(0.5, 0, 0) }).length => 2",
        |call| Ok(Value::array(those_that(call, Relation::Intersects)?)),
    ),
    function(
        "Shape[] Shape[].touching(Shapes b)",
        "The members that touch `b`.",
        "rules { wall :: repeat(\"x\", {25%}) { brick. }; }\nsolids(\"brick\").touching(solids(\"brick\")[1]).length => 2",
        |call| Ok(Value::array(those_that(call, Relation::Touches)?)),
    ),
    function(
        "Shape[][] clashes(Shape[] list)",
        "The pairs of members that share volume.",
        "clashes({myShape, shape { T(0.5, 0, 0) }, shape { T(1.5, 0, 0) }}).length => 1",
        |call| {
            call.spend_on(0)?;
            let list = call.machine.prepare(&call.at(0).clone(), call.here);
            let pairs = list.operands.set().clashes()?.into_iter();
            Ok(Value::array(pairs.map(|(a, b)| Value::array([a, b].map(|at| list.members[at].clone())))))
        },
    ),
    function(
        "Shape[] route(Shape from, Shape to, Shape[] through)",
        "The shortest chain of shapes from one to the other, both included, each touching or intersecting the next. \
         Empty if there is none.",
        "rules { flat :: repeat(\"x\", {25%}) { void() room. }; }\nShape[] rooms = voids(\"room\");\nroute(rooms[0], rooms[2], rooms).length => 3",
        route,
    ),
];

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Intersects,
    Touches,
    Contains,
}

fn only_shape(shapes: &Value) -> Option<ShapeRef> {
    shapes.with_members(|members| if let [only] = members { Some(only.shape()) } else { None })
}

/// The shapes before the dot that stand in this relation to `b`.
fn those_that(call: &mut Call, relation: Relation) -> Result<Vec<ShapeRef>> {
    let (own, second) = (call.at(0).clone(), call.at(1).clone());
    // What waits need be worked out only around the other side, unless the whole of it is to be enclosed.
    let others = match only_shape(&own) {
        Some(only) if relation != Relation::Contains => call.machine.prepare_around(&second, &only, call.here)?,
        _ => call.machine.prepare(&second, call.here),
    };
    let candidates = if call.is_long_beside(&others) {
        call.machine.prepare_roughly(&own, call.here).members_near(&others)
    } else {
        own.shapes()
    };
    call.spend(candidates.len())?;
    let (model, piece, set, has_array) =
        (&call.machine.model, call.here.shape, others.operands.set(), call.has_array());
    let passes = |candidate| {
        let shape = match deferred(model, candidate) {
            Some(waiting) if others.members.len() == 1 => Cow::Owned(waiting.around(set.shape(0))?),
            _ => geometry(model, candidate, piece),
        };
        let skip = others.skipped(candidate, has_array);
        match relation {
            Relation::Intersects => set.intersects(&shape, skip),
            Relation::Touches => set.touches(&shape, skip),
            Relation::Contains => set.contained_in(&shape, skip),
        }
    };
    let results: Vec<_> = candidates.par_iter().with_min_len(16).map(passes).collect();
    let passed = candidates.iter().zip(results).map(|(shape, result)| Ok(result?.then(|| shape.clone())));
    passed.filter_map(Result::transpose).collect()
}

fn distance(call: &mut Call) -> Result<Value> {
    let (model, piece) = (&call.machine.model, call.here.shape);
    if let [Some(a), Some(b)] = [0, 1].map(|side| only_shape(call.at(side)))
        && a.identity() != b.identity()
        && let Some((waiting, other)) =
            [(&a, &b), (&b, &a)].into_iter().find_map(|(a, b)| Some((deferred(model, a)?, b)))
        && let Some(gap) = waiting.distance(&geometry(model, other, piece))?
    {
        return Ok(gap.into());
    }
    let skips_itself = matches!(call.at(1), Value::Array(_));
    let mut others = call.machine.prepare(&call.at(1).clone(), call.here);
    let mut shapes = call.at(0).clone();
    if call.is_long_beside(&others) && call.machine.prepare_if_often_scanned(&shapes, call.here).is_some() {
        (others, shapes) = (call.machine.prepare(&shapes, call.here), call.at(1).clone());
    }
    let mut least = f64::INFINITY;
    for shape in shapes.shapes() {
        call.spend(1)?;
        let skip = others.position(&shape).filter(|_| skips_itself);
        let gap = others.operands.set().distance(&geometry(&call.machine.model, &shape, call.here.shape), skip)?;
        least = least.min(gap.unwrap_or(least));
    }
    let nothing = || {
        Failure::new("there is no distance to measure: one side is empty").hint("test its .length or .isEmpty first")
    };
    least.is_finite().then_some(least.into()).ok_or_else(nothing)
}

fn route(call: &mut Call) -> Result<Value> {
    let (from, to) = (call.at(0).shape(), call.at(1).shape());
    if from.identity() == to.identity() {
        return Ok(Value::array([from]));
    }
    call.spend_on(2)?;
    let through = call.machine.prepare(&call.at(2).clone(), call.here);
    let between = through.operands.set().route(&call.shape(0), &call.shape(1))?;
    let whole =
        between.map(|between| [vec![from], between.iter().map(|&at| through.members[at].clone()).collect(), vec![to]]);
    Ok(Value::array(whole.unwrap_or_default().concat()))
}
