//! Booleans between shapes: the pure ones, and those that edit terminals.

use std::sync::{Arc, OnceLock};

use psm_geometry::{BooleanOp, Deferral, Deferred, Error, Operands, Shape};
use psm_model::Model;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Call, Entry, function};
use crate::failure::Result;
use crate::machine::{deferred, geometry, settle};
use crate::value::{FreeShape, ShapeRef, Value};

/// How many shapes are cut between two looks at whether the run was cancelled.
const BATCH: usize = 2048;

pub const ENTRIES: &[Entry] = &[
    function(
        "Shape Shapes.union(Shapes b = {})",
        "A new shape of all of them together.",
        "myShape.union(shape { T(0.5, 0, 0) }).volume() => 1.5",
        |call| merge(call, Effect::None),
    ),
    function(
        "Shape Shape.subtract(Shapes b)",
        "A new shape: this one without `b`.",
        "myShape.subtract(shape { S(0.5, 2, 1) }).volume() => 0.5",
        |call| each(call, BooleanOp::Subtract, Effect::None),
    ),
    function(
        "Shape[] Shape[].subtract(Shapes b)",
        "The same for each member.",
        "Shape[] a = {myShape};\na.subtract(shape { S(0.5, 2, 1) }).volume() => 0.5",
        |call| each(call, BooleanOp::Subtract, Effect::None),
    ),
    function(
        "Shape Shape.intersect(Shapes b)",
        "A new shape: what this one shares with `b`.",
        "myShape.intersect(shape { T(0.5, 0.5, 0) }).volume() => 0.25",
        |call| each(call, BooleanOp::Intersect, Effect::None),
    ),
    function(
        "Shape[] Shape[].intersect(Shapes b)",
        "The same for each member.",
        "Shape[] a = {myShape};\na.intersect(shape { T(0.5, 0.5, 0) }).volume() => 0.25",
        |call| each(call, BooleanOp::Intersect, Effect::None),
    ),
    function(
        "Shape Shape.geometricBoolean(Shapes b, \"+\"|\"-\"|\"&&\" op)",
        "Unites, subtracts or intersects. A terminal changes in the model, and after `+` or `&&` the terminals in `b` \
         are deleted. Any other shape gives a new one, which `rules (…)` takes as its bounding box.",
        "rules { both :: I(\"box\", {2, 2, 2}) T(1, 1, 1) I(\"box\", {2, 2, 2}) { a., b. }; }\n\
         solids(\"a\")[0].geometricBoolean(solids(\"b\"), \"+\");\nsolids(\"both\").volume() => 15",
        geometric_boolean,
    ),
    function(
        "Shape[] Shape[].geometricBoolean(Shapes b, \"+\"|\"-\"|\"&&\" op)",
        "`-` and `&&` act on each member. `+` merges everything into the first, and gives that one `Shape`.",
        "rules { wall :: repeat(\"x\", {25%}) { brick. }; }\n\
         solids(\"brick\").geometricBoolean(shape { T(0.5, 0, 0) }, \"&&\");\nsolids(\"brick\").length => 2",
        geometric_boolean,
    ),
    function(
        "Shape Shape.cut(Shapes b)",
        "Short for `geometricBoolean(b, \"-\")`.",
        "rules { wall :: { terminal }; }\nsolids(\"wall\")[0].cut(shape { S(0.5, 0.5, 2) });\nsolids(\"wall\").volume() => 0.75",
        |call| each(call, BooleanOp::Subtract, Effect::Edits),
    ),
    function(
        "Shape[] Shape[].cut(Shapes b)",
        "The same for each member. One that is cut to nothing is deleted, and one that is not cut stays as it is.",
        "rules { wall :: repeat(\"x\", {25%}) { brick. }; }\nsolids(\"brick\").cut(shape { S(0.5, 2, 2) });\nsolids(\"brick\").length => 2",
        |call| each(call, BooleanOp::Subtract, Effect::Edits),
    ),
];

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    None,
    Edits,
}

fn geometric_boolean(call: &mut Call) -> Result<Value> {
    match call.pick(2, [BooleanOp::Union, BooleanOp::Subtract, BooleanOp::Intersect]) {
        BooleanOp::Union => merge(call, Effect::Edits),
        op => each(call, op, Effect::Edits),
    }
}

/// What a boolean makes of its first shape.
enum Change {
    None,
    Now(Shape),
    Later(Arc<Deferred>),
}

/// One boolean, for any number of first shapes.
#[derive(Clone, Copy)]
struct Boolean<'b> {
    op: BooleanOp,
    operands: &'b Operands,
    model: &'b Model,
    piece: &'b Shape,
    late_failure: &'b Arc<OnceLock<Error>>,
}

impl Boolean<'_> {
    fn apply(&self, first: &ShapeRef, skip: Option<usize>) -> psm_geometry::Result<Change> {
        let (Boolean { op, operands, model, piece, late_failure }, mut shape) = (*self, None);
        let deferral = match deferred(model, first) {
            Some(waiting) => operands.defer_more(waiting, op, skip, late_failure),
            None => operands.defer(shape.insert(geometry(model, first, piece)), op, skip, late_failure),
        };
        Ok(match deferral {
            Deferral::Missed => Change::None,
            Deferral::Waits(waiting) => Change::Later(waiting),
            _ => {
                let shape = shape.unwrap_or_else(|| geometry(model, first, piece));
                operands.apply(&shape, op, skip)?.map_or(Change::None, Change::Now)
            }
        })
    }
}

/// Each shape before the dot with all of `b` together.
fn each(call: &mut Call, op: BooleanOp, effect: Effect) -> Result<Value> {
    let second = call.at(1).clone();
    let others = call.machine.prepare(&second, call.here);
    // What a cutter misses matters only as a part of the result.
    let near = (op == BooleanOp::Subtract && !call.is_result_used && call.is_long_beside(&others))
        .then(|| call.machine.prepare_if_often_scanned(&call.at(0).clone(), call.here));
    let firsts = near.flatten().map_or_else(|| call.at(0).shapes(), |list| list.members_near(&others));
    call.spend(firsts.len())?;
    let (late_failure, has_array) = (call.machine.late_failure_at(call.span), call.has_array());
    let mut results = Vec::with_capacity(if call.is_result_used { firsts.len() } else { 0 });
    for batch in firsts.chunks(BATCH) {
        call.machine.check_cancelled()?;
        let (model, piece, operands) = (&call.machine.model, call.here.shape, &others.operands);
        let boolean = Boolean { op, operands, model, piece, late_failure: &late_failure };
        let is_alone = |first: &ShapeRef| {
            second.with_members(|all| all.iter().all(|one| one.shape().identity() == first.identity()))
        };
        let apply = |first| match others.skipped(first, has_array) {
            // With no operand but itself, there is nothing to do.
            Some(_) if is_alone(first) => Ok(Change::None),
            own => boolean.apply(first, own),
        };
        let changes: Vec<_> =
            if let [only] = batch { vec![apply(only)] } else { batch.par_iter().with_max_len(64).map(apply).collect() };
        for (first, change) in batch.iter().zip(changes) {
            results.extend(outcome(call, first, change?, effect));
        }
    }
    if op == BooleanOp::Intersect && firsts.iter().any(|first| edits(call, first, effect)) {
        let kept: FxHashSet<_> = firsts.iter().map(ShapeRef::identity).collect();
        delete(call, others.members.iter().filter(|member| !kept.contains(&member.identity())));
    }
    Ok(if let Value::Array(_) = call.at(0) {
        Value::array(results)
    } else {
        results.pop().map(Value::from).unwrap_or_default()
    })
}

/// Everything on both sides into the first shape that is not empty.
fn merge(call: &mut Call, effect: Effect) -> Result<Value> {
    call.arguments().iter().for_each(crate::value::check_room_to_compare);
    let mut all = [call.at(0).shapes(), call.given(1).map(Value::shapes).unwrap_or_default()].concat();
    call.spend(all.len())?;
    let late_failure = call.machine.late_failure_at(call.span);
    let (model, piece, mut seen) = (&call.machine.model, call.here.shape, FxHashSet::default());
    let is_empty = |shape: &ShapeRef| deferred(model, shape).is_none() && geometry(model, shape, piece).is_empty();
    all.retain(|shape| seen.insert(shape.identity()) && !is_empty(shape));
    let Some((first, others)) = all.split_first() else { return Ok(Shape::EMPTY.into()) };
    settle(model, others.iter());
    let shapes = others.iter().map(|other| geometry(model, other, piece).into_owned()).collect();
    let (op, operands) = (BooleanOp::Union, &Operands::new(shapes, call.segments()));
    let change = Boolean { op, operands, model, piece, late_failure: &late_failure }.apply(first, None)?;
    let is_receiver = call.at(0).shapes().iter().any(|receiver| receiver.identity() == first.identity());
    let effect = if is_receiver { effect } else { Effect::None };
    if edits(call, first, effect) {
        delete(call, others.iter());
    }
    Ok(outcome(call, first, change, effect).map(Value::from).unwrap_or_default())
}

fn edits(call: &Call, shape: &ShapeRef, effect: Effect) -> bool {
    effect == Effect::Edits && shape.terminal().is_some_and(|terminal| call.machine.may_edit(terminal))
}

/// Makes the change, and gives the result if it is used.
fn outcome(call: &mut Call, first: &ShapeRef, change: Change, effect: Effect) -> Option<ShapeRef> {
    if let Some(terminal) = first.terminal().filter(|_| edits(call, first, effect)) {
        match change {
            Change::None => {}
            Change::Now(shape) => call.machine.reshape(terminal, shape),
            Change::Later(shape) => call.machine.defer(terminal, shape),
        }
        return call.is_result_used.then(|| first.clone());
    }
    call.is_result_used.then(|| {
        let model = &call.machine.model;
        let (shape, deferred) = match (change, deferred(model, first)) {
            (Change::Now(shape), _) => (shape, None),
            (Change::Later(waiting), _) => (Shape::EMPTY, Some(waiting)),
            (Change::None, Some(waiting)) => (Shape::EMPTY, Some(waiting.clone())),
            (Change::None, None) => (geometry(model, first, call.here.shape).into_owned(), None),
        };
        let arrives_as_box = effect == Effect::Edits;
        ShapeRef::Free(
            FreeShape { arrives_as_box, deferred, ..call.machine.free_shape(shape, first, call.here) }.into(),
        )
    })
}

fn delete<'s>(call: &mut Call, shapes: impl Iterator<Item = &'s ShapeRef>) {
    for terminal in shapes.filter_map(ShapeRef::terminal) {
        if call.machine.may_edit(terminal) {
            call.machine.reshape(terminal, Shape::EMPTY);
        }
    }
}
