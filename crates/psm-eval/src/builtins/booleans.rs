//! Booleans between shapes: the pure ones, and those that edit terminals.

use std::sync::{Arc, OnceLock};

use psm_geometry::{BooleanOp, Deferral, Deferred, Error, Operands, Shape};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::bodies::note_cuts;
use super::declare::{Array, Context, FromValue, IfUsed, NewArray, ShapeReader, Shapes, builtins, psm_type, words};
use crate::failure::Result;
use crate::value::{FreeShape, ShapeRef, Value, reserve_operands};

/// How many shapes are cut between two looks at whether the run was cancelled.
const BATCH: usize = 2048;

builtins!(
    /// A new shape of all of them together.
    #[example("myShape.union(shape { T(0.5, 0, 0) }).volume() => 1.5")]
    fn union(context: &mut Context, this: Shapes, #[default(Shapes::none())] b: Shapes) -> Result<IfUsed<ShapeRef>> {
        unite(context, this, b, Effect::None)
    }

    /// A new shape: this one without `b`.
    #[example("myShape.subtract(shape { S(0.5, 2, 1) }).volume() => 0.5")]
    fn subtract(context: &mut Context, this: &ShapeRef, b: Shapes) -> Result<IfUsed<ShapeRef>> {
        combine_one(context, this, BooleanOp::Subtract, b, Effect::None)
    }

    /// The same for each member.
    #[example("Shape[] a = {myShape};", "a.subtract(shape { S(0.5, 2, 1) }).volume() => 0.5")]
    fn subtract(context: &mut Context, this: Array<ShapeRef>, b: Shapes) -> Result<NewArray<ShapeRef>> {
        combine_each(context, this.into(), BooleanOp::Subtract, b, Effect::None).map(NewArray::of)
    }

    /// A new shape: what this one shares with `b`.
    #[example("myShape.intersect(shape { T(0.5, 0.5, 0) }).volume() => 0.25")]
    fn intersect(context: &mut Context, this: &ShapeRef, b: Shapes) -> Result<IfUsed<ShapeRef>> {
        combine_one(context, this, BooleanOp::Intersect, b, Effect::None)
    }

    /// The same for each member.
    #[example("Shape[] a = {myShape};", "a.intersect(shape { T(0.5, 0.5, 0) }).volume() => 0.25")]
    fn intersect(context: &mut Context, this: Array<ShapeRef>, b: Shapes) -> Result<NewArray<ShapeRef>> {
        combine_each(context, this.into(), BooleanOp::Intersect, b, Effect::None).map(NewArray::of)
    }

    /// Unites, subtracts or intersects. A terminal changes in the model, and after `+` or `&&` the terminals in `b` are
    /// deleted. Any other shape gives a new one, which `rules (…)` takes as its bounding box.
    #[example(
        r#"rules { both :: I("box", {2, 2, 2}) T(1, 1, 1) I("box", {2, 2, 2}) { a., b. }; }"#,
        r#"solids("a")[0].geometricBoolean(solids("b"), "+");"#,
        r#"solids("both").volume() => 15"#
    )]
    fn geometricBoolean(context: &mut Context, this: &ShapeRef, b: Shapes, op: BooleanOp) -> Result<IfUsed<ShapeRef>> {
        match op {
            BooleanOp::Union => unite(context, Shapes::One(this), b, Effect::Edits),
            _ => combine_one(context, this, op, b, Effect::Edits),
        }
    }

    /// `-` and `&&` act on each member. `+` merges everything into the first, and gives that one `Shape`.
    #[example(
        r#"rules { wall :: repeat("x", {25%}) { brick. }; }"#,
        r#"solids("brick").geometricBoolean(shape { T(0.5, 0, 0) }, "&&");"#,
        r#"solids("brick").length => 2"#
    )]
    fn geometricBoolean(context: &mut Context, this: Array<ShapeRef>, b: Shapes, op: BooleanOp) -> Result<UnionOrEach> {
        Ok(UnionOrEach(match op {
            BooleanOp::Union => unite(context, this.into(), b, Effect::Edits)?.into(),
            _ => Value::array(combine_each(context, this.into(), op, b, Effect::Edits)?),
        }))
    }

    /// Short for `geometricBoolean(b, "-")`. A shape that is no terminal gives a new one, which `rules (…)` takes as its
    /// bounding box.
    #[example(
        "rules { wall :: { terminal }; }",
        r#"solids("wall")[0].cut(shape { S(0.5, 0.5, 2) });"#,
        r#"solids("wall").volume() => 0.75"#
    )]
    fn cut(context: &mut Context, this: &ShapeRef, b: Shapes) -> Result<IfUsed<ShapeRef>> {
        combine_one(context, this, BooleanOp::Subtract, b, Effect::Edits)
    }

    /// The same for each member. One that is cut to nothing is deleted, and one that is not cut stays as it is.
    #[example(
        r#"rules { wall :: repeat("x", {25%}) { brick. }; }"#,
        r#"solids("brick").cut(shape { S(0.5, 2, 2) });"#,
        r#"solids("brick").length => 2"#
    )]
    fn cut(context: &mut Context, this: Array<ShapeRef>, b: Shapes) -> Result<NewArray<ShapeRef>> {
        combine_each(context, this.into(), BooleanOp::Subtract, b, Effect::Edits).map(NewArray::of)
    }
);

words!(BooleanOp { "+" => BooleanOp::Union, "-" => BooleanOp::Subtract, "&&" => BooleanOp::Intersect });

/// Shown as an array, but one shape after `"+"`. The checker asks [`is_union`] which it will be.
struct UnionOrEach(Value);

psm_type!(UnionOrEach => ShapeRef::ACCEPTS.array());

impl From<UnionOrEach> for Value {
    fn from(result: UnionOrEach) -> Value {
        result.0
    }
}

/// Whether this `op` of `geometricBoolean` is `"+"`.
pub fn is_union(op: &Value) -> bool {
    matches!(BooleanOp::from_value(op), Ok(BooleanOp::Union))
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    None,
    Edits,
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
    reader: ShapeReader<'b>,
    late_failure: &'b Arc<OnceLock<Error>>,
}

impl Boolean<'_> {
    fn apply(&self, first: &ShapeRef, skip: Option<usize>) -> psm_geometry::Result<Change> {
        let (Boolean { op, operands, reader, late_failure }, mut shape) = (*self, None);
        let deferral = match reader.deferred(first) {
            Some(waiting) => operands.defer_more(waiting, op, skip, late_failure),
            None => operands.defer(shape.insert(reader.geometry(first)), op, skip, late_failure),
        };
        Ok(match deferral {
            Deferral::Missed => Change::None,
            Deferral::Waits(waiting) => Change::Later(waiting),
            _ => {
                let shape = shape.unwrap_or_else(|| reader.geometry(first));
                operands.apply(&shape, op, skip)?.map_or(Change::None, Change::Now)
            }
        })
    }
}

fn combine_one(
    context: &mut Context,
    first: &ShapeRef,
    op: BooleanOp,
    second: Shapes,
    effect: Effect,
) -> Result<IfUsed<ShapeRef>> {
    Ok(IfUsed(combine_each(context, Shapes::One(first), op, second, effect)?.pop()))
}

/// Each of `firsts` with all of `second` together. There are no results if they are not used.
fn combine_each(
    context: &mut Context,
    firsts: Shapes,
    op: BooleanOp,
    second: Shapes,
    effect: Effect,
) -> Result<Vec<ShapeRef>> {
    let (others, has_array) = (context.prepare(second), firsts.is_array() || second.is_array());
    // What a cutter misses matters only as a part of the result.
    let near = (op == BooleanOp::Subtract && !context.is_result_used && firsts.dwarfs(others.members.len()))
        .then(|| context.prepare_if_often_scanned(firsts));
    let firsts = near.flatten().map_or_else(|| firsts.to_vec(), |list| list.members_near(&others));
    context.spend(firsts.len())?;
    let late_failure = context.late_failure();
    let mut results = Vec::with_capacity(if context.is_result_used { firsts.len() } else { 0 });
    let mut changed = Vec::new();
    for batch in firsts.chunks(BATCH) {
        context.check_cancelled()?;
        let boolean = Boolean { op, operands: &others.operands, reader: context.shapes(), late_failure: &late_failure };
        let is_alone = |first: &ShapeRef| !second.any(|one| one.identity() != first.identity());
        let apply = |first| match others.skipped(first, has_array) {
            // With no operand but itself, there is nothing to do.
            Some(_) if is_alone(first) => Ok(Change::None),
            own => boolean.apply(first, own),
        };
        let changes: Vec<_> =
            if let [only] = batch { vec![apply(only)] } else { batch.par_iter().with_max_len(64).map(apply).collect() };
        for (first, change) in batch.iter().zip(changes) {
            let change = change?;
            if !matches!(change, Change::None) && edits(context, first, effect) {
                changed.extend(first.terminal().filter(|&part| context.body_with_part(part).is_some()));
            }
            results.extend(commit(context, first, change, effect));
        }
    }
    note_cuts(context, &changed, op, &others)?;
    if op == BooleanOp::Intersect && firsts.iter().any(|first| edits(context, first, effect)) {
        let kept: FxHashSet<_> = firsts.iter().map(ShapeRef::identity).collect();
        delete(context, others.members.iter().filter(|member| !kept.contains(&member.identity())));
    }
    Ok(results)
}

/// Everything on both sides into the first shape that is not empty.
fn unite(context: &mut Context, receivers: Shapes, more: Shapes, effect: Effect) -> Result<IfUsed<ShapeRef>> {
    [receivers, more].iter().for_each(|side| reserve_operands(&side.to_value()));
    let mut all = [receivers.to_vec(), more.to_vec()].concat();
    context.spend(all.len())?;
    let late_failure = context.late_failure();
    let (reader, mut seen) = (context.shapes(), FxHashSet::default());
    all.retain(|shape| seen.insert(shape.identity()) && !reader.is_empty(shape));
    let Some((first, others)) = all.split_first() else {
        return Ok(IfUsed(Some(ShapeRef::Free(FreeShape::new(Shape::EMPTY).into()))));
    };
    reader.settle(others.iter());
    let shapes = others.iter().map(|other| reader.geometry(other).into_owned()).collect();
    let (op, operands) = (BooleanOp::Union, &Operands::new(shapes, context.segments()));
    let change = Boolean { op, operands, reader, late_failure: &late_failure }.apply(first, None)?;
    let is_receiver = receivers.any(|receiver| receiver.identity() == first.identity());
    let effect = if is_receiver { effect } else { Effect::None };
    if edits(context, first, effect) {
        delete(context, others.iter());
    }
    Ok(IfUsed(commit(context, first, change, effect)))
}

fn edits(context: &Context, shape: &ShapeRef, effect: Effect) -> bool {
    effect == Effect::Edits && shape.terminal().is_some_and(|terminal| context.may_edit(terminal))
}

/// Makes the change, and gives the result if it is used.
fn commit(context: &mut Context, first: &ShapeRef, change: Change, effect: Effect) -> Option<ShapeRef> {
    if let Some(terminal) = first.terminal().filter(|_| edits(context, first, effect)) {
        match change {
            Change::None => {}
            Change::Now(shape) => context.reshape(terminal, shape),
            Change::Later(shape) => context.defer(terminal, shape),
        }
        return context.is_result_used.then(|| first.clone());
    }
    context.is_result_used.then(|| {
        let (shape, deferred) = match (change, context.shapes().deferred(first)) {
            (Change::Now(shape), _) => (shape, None),
            (Change::Later(waiting), _) => (Shape::EMPTY, Some(waiting)),
            (Change::None, Some(waiting)) => (Shape::EMPTY, Some(waiting.clone())),
            (Change::None, None) => (context.geometry(first).into_owned(), None),
        };
        let arrives_as_box = effect == Effect::Edits;
        ShapeRef::Free(FreeShape { arrives_as_box, deferred, ..context.free_shape(shape, first) }.into())
    })
}

fn delete<'s>(context: &mut Context, shapes: impl Iterator<Item = &'s ShapeRef>) {
    for terminal in shapes.filter_map(ShapeRef::terminal) {
        if context.may_edit(terminal) {
            context.reshape(terminal, Shape::EMPTY);
        }
    }
}
