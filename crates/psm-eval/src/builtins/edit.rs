//! Operations that change a shape and go on with it.

use psm_geometry::memory::{self, Need};
use psm_geometry::{BooleanOp, Cleanup, Shape, Tags};

use super::create::changed;
use super::{Action, Call, Entry, entry, function, reshape};
use crate::failure::Result;
use crate::ir::{ArmsKind, Inlining};

pub const ENTRIES: &[Entry] = &[
    entry(
        "modify(\"f\"|\"e\"|\"fe\"|\"v\" kind, \"align\"|\"noAlign\" axes = \"align\")",
        "With arms. Selects as `comp` does, runs each arm's chain on its component, and puts the results back into the \
         shape, which stays closed. An arm may transform, divide and call rules, but not create, copy or discard.",
        "shape { I(\"box\", {2, 2, 2}) modify(\"f\") { top: T(0, 1, 0) } }.volume() => 12",
        Action::Arms(ArmsKind::Modify, super::divide::components),
    ),
    entry(
        "inline(\"recompose\"|\"unify\"|\"append\" how)",
        "With `{ chain }`. Derives the chain now, and goes on with its terminals as one shape: joined again where they \
         were divided, united, or merely together.",
        "shape { inline(\"unify\") { I(\"box\", {3, 1, 1}) I(\"box\", {1, 1, 3}) { arm. } } }.volume() => 5",
        Action::Inline(|call| Ok(call.pick(0, [Inlining::Recompose, Inlining::Unify, Inlining::Append]))),
    ),
    reshape(
        "subtract(Shapes b)",
        "Takes `b` away from the current shape.",
        "shape { subtract(shape { T(0.75, 0, 0) }) }.volume() => 0.75",
        |call| combined(call, BooleanOp::Subtract),
    ),
    reshape(
        "intersect(Shapes b)",
        "Keeps what is also in `b`.",
        "shape { intersect(shape { T(0.75, 0, 0) }) }.volume() => 0.25",
        |call| combined(call, BooleanOp::Intersect),
    ),
    reshape(
        "union(Shapes b)",
        "Adds `b` to the current shape.",
        "shape { union(shape { T(0.75, 0, 0) }) }.volume() => 1.75",
        |call| combined(call, BooleanOp::Union),
    ),
    reshape(
        "tag(String name)",
        "Marks the shape's faces, or the edge or vertex that it is. Tags survive divisions, a face's tags select its \
         edges, and a face grown from an edge takes the edge's tags.",
        "shape { tag(\"stone\") }.isTagged(\"stone\") => true",
        |call| {
            changed(call, |shape| {
                memory::claim(call.text(0).len(), Need::Text);
                shape.tag(&Tags::one(call.text(0)));
                Ok(())
            })
        },
    ),
    function(
        "boolean isTagged(String name)",
        "Whether the current piece has this tag; for selectors and conditions.",
        "shape { modify(\"f\") { top: tag(\"lid\") } comp(\"f\") { isTagged(\"lid\"): terminal } }.y => 0.5",
        |call| Ok(call.here.shape.is_tagged(call.text(0)).into()),
    ),
    reshape(
        "cleanupGeometry(\"vertices\"|\"edges\"|\"faces\"|\"all\" what, double tolerance = 0)",
        "`\"vertices\"` welds, and drops collinear vertices and edges of no length; `\"edges\"` merges faces in one plane; \
         `\"faces\"` drops empty ones. Boundaries between tags stay.",
        "shape { inline(\"recompose\") { repeat(\"x\", {25%}) { part. } } cleanupGeometry(\"all\") }.area() => 6",
        |call| {
            let what = call.pick(0, [Cleanup::Vertices, Cleanup::Edges, Cleanup::Faces, Cleanup::All]);
            Ok(call.subject.cleaned(what, call.number(1))?)
        },
    ),
];

fn combined(call: &mut Call, op: BooleanOp) -> Result<Shape> {
    let prepared = call.machine.prepare(&call.at(0).clone(), call.here);
    Ok(prepared.operands.apply(call.subject, op, None)?.unwrap_or_else(|| call.subject.clone()))
}
