//! How shapes lie to each other, on their real geometry.

use std::borrow::Cow;

use rayon::prelude::*;

use super::declare::{Array, Context, NewArray, Shapes, builtins};
use crate::failure::{Failure, Result};
use crate::machine::united;
use crate::value::{FreeShape, ShapeRef};

builtins!(
    /// Whether they share volume; for sheets, area. With arrays, whether any do.
    #[example("myShape.intersects(shape { T(0.9, 0, 0) }) => true")]
    fn intersects(context: &mut Context, this: Shapes, b: Shapes) -> Result<bool> {
        Ok(!related(context, this, Relation::Intersects, b)?.is_empty())
    }

    /// Whether they share surface but no volume; for sheets, a length of edge.
    #[example("myShape.touches(shape { T(1, 0, 0) }) => true")]
    fn touches(context: &mut Context, this: Shapes, b: Shapes) -> Result<bool> {
        Ok(!related(context, this, Relation::Touches, b)?.is_empty())
    }

    /// Whether it encloses `b`, or any of them.
    #[example("myShape.contains(shape { S(0.5, 1, 1) }) => true")]
    fn contains(context: &mut Context, this: Shapes, b: Shapes) -> Result<bool> {
        Ok(!related(context, this, Relation::Contains, b)?.is_empty())
    }

    /// The least gap to `b`, or to the nearest of them.
    #[example("myShape.distance(shape { T(4, 5, 0) }) => 5")]
    fn distance(context: &mut Context, this: Shapes, b: Shapes) -> Result<f64> {
        if let Some(gap) = distance_to_deferred(context, this, b)? {
            return Ok(gap);
        }
        let (mut scanned, mut indexed) = (this, context.prepare(b));
        if this.dwarfs(indexed.members.len()) && context.prepare_if_often_scanned(this).is_some() {
            (scanned, indexed) = (b, context.prepare(this));
        }
        let mut least = f64::INFINITY;
        for shape in scanned.to_vec() {
            context.spend(1)?;
            let skip = indexed.position(&shape).filter(|_| b.is_array());
            let gap = indexed.operands.set().distance(&context.geometry(&shape), skip)?;
            least = least.min(gap.unwrap_or(least));
        }
        least.is_finite().then_some(least).ok_or_else(|| {
            Failure::new("there is no distance to measure: one side is empty")
                .hint("test its .length or .isEmpty first")
        })
    }

    /// The members that intersect `b`.
    #[example(
        r#"rules { wall :: repeat("x", {25%}) { brick. }; }"#,
        r#"solids("brick").intersecting(shape { T(0.5, 0, 0) }).length => 2"#
    )]
    fn intersecting(context: &mut Context, this: Array<ShapeRef>, b: Shapes) -> Result<NewArray<ShapeRef>> {
        related(context, this.into(), Relation::Intersects, b).map(NewArray::of)
    }

    /// The members that touch `b`.
    #[example(
        r#"rules { wall :: repeat("x", {25%}) { brick. }; }"#,
        r#"solids("brick").touching(solids("brick")[1]).length => 2"#
    )]
    fn touching(context: &mut Context, this: Array<ShapeRef>, b: Shapes) -> Result<NewArray<ShapeRef>> {
        related(context, this.into(), Relation::Touches, b).map(NewArray::of)
    }

    /// A new shape for each group of members that hang together, by touching or intersecting. It has the label and the
    /// attributes of the group's first member.
    #[example(
        r#"rules { row :: split("x", {20%, 20%, 10%, ~1}) { bay., bay., nil, bay. }; }"#,
        r#"solids("bay").connected().map(piece.sx) => {0.4, 0.5}"#
    )]
    fn connected(context: &mut Context, this: Array<ShapeRef>) -> Result<NewArray<FreeShape>> {
        context.spend(this.len())?;
        let (list, segments) = (context.prepare(this.into()), context.segments());
        let set = list.operands.set();
        let unite = |group: Vec<usize>| {
            Ok((group[0], united(group.iter().map(|&at| set.shape(at).clone()).collect(), segments)?))
        };
        let unions: Vec<Result<_>> = set.connected_groups().into_par_iter().map(unite).collect();
        let shapes =
            unions.into_iter().map(|union| union.map(|(first, shape)| context.free_shape(shape, &list.members[first])));
        Ok(NewArray::of(shapes.collect::<Result<Vec<_>>>()?))
    }

    /// The pairs of members that share volume.
    #[example("clashes({myShape, shape { T(0.5, 0, 0) }, shape { T(1.5, 0, 0) }}).length => 1")]
    fn clashes(context: &mut Context, list: Array<ShapeRef>) -> Result<NewArray<NewArray<ShapeRef>>> {
        context.spend(list.len())?;
        let list = context.prepare(list.into());
        let pairs = list.operands.set().clashes()?.into_iter();
        Ok(NewArray::of(pairs.map(|(a, b)| NewArray::of([a, b].map(|at| list.members[at].clone())))))
    }

    /// The shortest chain of shapes from one to the other, both included, each touching or intersecting the next. Empty
    /// if there is none.
    #[example(
        r#"rules { flat :: repeat("x", {25%}) { void() room. }; }"#,
        r#"Shape[] rooms = voids("room");"#,
        "route(rooms[0], rooms[2], rooms).length => 3"
    )]
    fn route(
        context: &mut Context,
        from: ShapeRef,
        to: ShapeRef,
        through: Array<ShapeRef>,
    ) -> Result<NewArray<ShapeRef>> {
        if from.identity() == to.identity() {
            return Ok(NewArray::of([from]));
        }
        context.spend(through.len())?;
        let through = context.prepare(through.into());
        let Some(between) = through.operands.set().route(&context.geometry(&from), &context.geometry(&to))? else {
            return Ok(NewArray::of([]));
        };
        let between = between.iter().map(|&at| through.members[at].clone());
        Ok(NewArray::of([from].into_iter().chain(between).chain([to])))
    }
);

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Intersects,
    Touches,
    Contains,
}

/// Those of `shapes` that stand in this relation to any of `others`.
fn related(context: &mut Context, shapes: Shapes, relation: Relation, others: Shapes) -> Result<Vec<ShapeRef>> {
    let has_array = shapes.is_array() || others.is_array();
    // What waits need be worked out only around the other side, unless the whole of it is to be enclosed.
    let others = match shapes.only() {
        Some(only) if relation != Relation::Contains => context.prepare_around(others, &only)?,
        _ => context.prepare(others),
    };
    let candidates = if shapes.dwarfs(others.members.len()) {
        context.prepare_roughly(shapes).members_near(&others)
    } else {
        shapes.to_vec()
    };
    context.spend(candidates.len())?;
    let (reader, set) = (context.shapes(), others.operands.set());
    let passes = |candidate| {
        let shape = match reader.deferred(candidate) {
            Some(deferred) if others.members.len() == 1 => Cow::Owned(deferred.around(set.shape(0))?),
            _ => reader.geometry(candidate),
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

/// Between two single shapes, if the booleans of one wait and it can tell without doing them all.
fn distance_to_deferred(context: &Context, a: Shapes, b: Shapes) -> Result<Option<f64>> {
    let reader = context.shapes();
    if let (Some(a), Some(b)) = (a.only(), b.only())
        && a.identity() != b.identity()
        && let Some((deferred, other)) =
            [(&a, &b), (&b, &a)].into_iter().find_map(|(a, b)| Some((reader.deferred(a)?, b)))
    {
        return Ok(deferred.distance(&reader.geometry(other))?);
    }
    Ok(None)
}
