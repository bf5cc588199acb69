//! Operations that change a shape and go on with it.

use psm_geometry::memory::{self, Need};
use psm_geometry::{BooleanOp, Cleanup, ComponentKind, Shape, Tags};

use super::declare::{Context, Shapes, builtins, words};
use super::divide::Axes;
use crate::failure::Result;
use crate::machine::ir::{ArmsOptions, Inlining};

builtins!(
    /// With arms. Selects as `comp` does, runs each arm's chain on its component, and puts the results back into the
    /// shape, which stays closed. An arm may transform, divide and call rules, but not create, copy or discard.
    #[example(r#"shape { I("box", {2, 2, 2}) modify("f") { top: T(0, 1, 0) } }.volume() => 12"#)]
    #[operation(Arms, Modify)]
    fn modify(kind: ComponentKind, #[default(Axes::Aligned)] axes: Axes) -> Result<ArmsOptions> {
        Ok(ArmsOptions { components: kind, aligns: axes == Axes::Aligned, ..ArmsOptions::DEFAULT })
    }

    /// With `{ chain }`. Derives the chain now, and goes on with its terminals as one shape: joined again where they
    /// were divided, united, or merely together.
    #[example(r#"shape { inline("unify") { I("box", {3, 1, 1}) I("box", {1, 1, 3}) { arm. } } }.volume() => 5"#)]
    #[operation(Inline)]
    fn inline(how: Inlining) -> Result<Inlining> {
        Ok(how)
    }

    /// Takes `b` away from the current shape.
    #[example("shape { subtract(shape { T(0.75, 0, 0) }) }.volume() => 0.75")]
    #[operation(Reshape)]
    fn subtract(context: &mut Context, b: Shapes) -> Result<Shape> {
        combine(context, BooleanOp::Subtract, b)
    }

    /// Keeps what is also in `b`.
    #[example("shape { intersect(shape { T(0.75, 0, 0) }) }.volume() => 0.25")]
    #[operation(Reshape)]
    fn intersect(context: &mut Context, b: Shapes) -> Result<Shape> {
        combine(context, BooleanOp::Intersect, b)
    }

    /// Adds `b` to the current shape.
    #[example("shape { union(shape { T(0.75, 0, 0) }) }.volume() => 1.75")]
    #[operation(Reshape)]
    fn union(context: &mut Context, b: Shapes) -> Result<Shape> {
        combine(context, BooleanOp::Union, b)
    }

    /// Marks the shape's faces, or the edge or vertex that it is. Tags survive divisions, a face's tags select its
    /// edges, and a face grown from an edge takes the edge's tags.
    #[example(r#"shape { tag("stone") }.isTagged("stone") => true"#)]
    #[operation(Reshape)]
    fn tag(context: &Context, name: &str) -> Result<Shape> {
        let mut shape = context.subject.clone();
        memory::claim(name.len(), Need::Text);
        shape.tag(&Tags::one(name));
        Ok(shape)
    }

    /// Whether the current piece has this tag; for selectors and conditions.
    #[example(r#"shape { modify("f") { top: tag("lid") } comp("f") { isTagged("lid"): terminal } }.y => 0.5"#)]
    fn isTagged(context: &Context, name: &str) -> bool {
        context.here.shape.is_tagged(name)
    }

    /// `"vertices"` welds, and drops collinear vertices and edges of no length; `"edges"` merges faces in one plane;
    /// `"faces"` drops empty ones. Boundaries between tags stay.
    #[example(r#"shape { inline("recompose") { repeat("x", {25%}) { part. } } cleanupGeometry("all") }.area() => 6"#)]
    #[operation(Reshape)]
    fn cleanupGeometry(context: &Context, what: Cleanup, #[default(0.0)] tolerance: f64) -> Result<Shape> {
        Ok(context.subject.cleaned(what, tolerance)?)
    }
);

words!(Inlining { "recompose" => Inlining::Recompose, "unify" => Inlining::Unify, "append" => Inlining::Append });

words!(Cleanup {
    "vertices" => Cleanup::Vertices,
    "edges" => Cleanup::Edges,
    "faces" => Cleanup::Faces,
    "all" => Cleanup::All,
});

fn combine(context: &mut Context, op: BooleanOp, others: Shapes) -> Result<Shape> {
    let others = context.prepare(others);
    Ok(others.operands.apply(context.subject, op, None)?.unwrap_or_else(|| context.subject.clone()))
}
