//! How shapes lie to each other, on their real geometry.

use psm_geometry::{Shape, ShapeSet};
use rayon::prelude::*;

use super::{Call, Entry, function};
use crate::failure::{Failure, Result};
use crate::machine::geometry;
use crate::value::{ShapeRef, Value};

/// A list this long is worth an index, which a loop then uses again.
const WORTH_AN_INDEX: usize = 64;

pub const ENTRIES: &[Entry] = &[
    function(
        "boolean Shapes.intersects(Shapes b)",
        "Whether they share volume; for sheets, area. With arrays, whether any do.",
        "myShape.intersects(shape { T(0.9, 0, 0) }) => true",
        |call| Ok((!those_that(call, ShapeSet::intersects)?.is_empty()).into()),
    ),
    function(
        "boolean Shapes.touches(Shapes b)",
        "Whether they share surface but no volume; for sheets, a length of edge.",
        "myShape.touches(shape { T(1, 0, 0) }) => true",
        |call| Ok((!those_that(call, ShapeSet::touches)?.is_empty()).into()),
    ),
    function(
        "boolean Shapes.contains(Shapes b)",
        "Whether it encloses `b`, or any of them.",
        "myShape.contains(shape { S(0.5, 1, 1) }) => true",
        |call| Ok((!those_that(call, ShapeSet::contained_in)?.is_empty()).into()),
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
        |call| Ok(Value::array(those_that(call, ShapeSet::intersects)?)),
    ),
    function(
        "Shape[] Shape[].touching(Shapes b)",
        "The members that touch `b`.",
        "rules { wall :: repeat(\"x\", {25%}) { brick. }; }\nsolids(\"brick\").touching(solids(\"brick\")[1]).length => 2",
        |call| Ok(Value::array(those_that(call, ShapeSet::touches)?)),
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

type Test = fn(&ShapeSet, &Shape, Option<usize>) -> psm_geometry::Result<bool>;

/// The shapes before the dot that pass the test against `b`.
fn those_that(call: &mut Call, test: Test) -> Result<Vec<ShapeRef>> {
    let others = call.machine.prepare(&call.at(1).clone(), call.here);
    let is_long = call.at(0).with_members(<[Value]>::len) > WORTH_AN_INDEX * others.members.len();
    let candidates = if is_long {
        let list = call.machine.prepare(&call.at(0).clone(), call.here);
        list.operands.set().near_any(others.operands.set()).into_iter().map(|at| list.members[at].clone()).collect()
    } else {
        call.at(0).shapes()
    };
    call.spend(candidates.len())?;
    let (model, piece) = (&call.machine.model, call.here.shape);
    let passes = |shape| test(others.operands.set(), &geometry(model, shape, piece), others.position(shape));
    let results: Vec<_> = candidates.par_iter().with_min_len(16).map(passes).collect();
    let passed = candidates.iter().zip(results).map(|(shape, result)| Ok(result?.then(|| shape.clone())));
    passed.filter_map(Result::transpose).collect()
}

fn distance(call: &mut Call) -> Result<Value> {
    call.spend_on(0)?;
    let others = call.machine.prepare(&call.at(1).clone(), call.here);
    let is_single = !matches!(call.at(1), Value::Array(_));
    let mut least = f64::INFINITY;
    for shape in call.at(0).shapes() {
        let skip = others.position(&shape).filter(|_| !is_single);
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
