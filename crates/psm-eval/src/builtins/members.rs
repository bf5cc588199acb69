//! What can be read of a shape.

use std::borrow::Cow;

use glam::{DVec2, DVec3};
use psm_geometry::{Component, ComponentKind, RoundMeasures, Shape};
use psm_model::{Appearance, Place, Sum};

use super::declare::{Context, Finite, NewArray, Shapes, Text, builtins};
use crate::failure::{Failure, Result};
use crate::machine::room_for_components;
use crate::value::{FreeShape, ShapeRef};

builtins!(
    /// Its size along its own x.
    #[example("shape { size(2, 3, 4) }.sx => 2")]
    #[property]
    fn sx(context: &Context, this: &ShapeRef) -> f64 {
        extent(context, this).size().x
    }

    /// Its size along its own y.
    #[example("shape { size(2, 3, 4) }.sy => 3")]
    #[property]
    fn sy(context: &Context, this: &ShapeRef) -> f64 {
        extent(context, this).size().y
    }

    /// Its size along its own z.
    #[example("shape { size(2, 3, 4) }.sz => 4")]
    #[property]
    fn sz(context: &Context, this: &ShapeRef) -> f64 {
        extent(context, this).size().z
    }

    /// The x of its centre, in the world.
    #[example("shape { T(1, 2, 3) }.x => 1")]
    #[property]
    fn x(context: &Context, this: &ShapeRef) -> f64 {
        extent(context, this).frame.origin.x
    }

    /// The y of its centre, in the world.
    #[example("shape { T(1, 2, 3) }.y => 2")]
    #[property]
    fn y(context: &Context, this: &ShapeRef) -> f64 {
        extent(context, this).frame.origin.y
    }

    /// The z of its centre, in the world.
    #[example("shape { T(1, 2, 3) }.z => 3")]
    #[property]
    fn z(context: &Context, this: &ShapeRef) -> f64 {
        extent(context, this).frame.origin.z
    }

    /// Those three as a point.
    #[example("shape { T(1, 2, 3) }.centre => {1, 2, 3}")]
    #[property]
    fn centre(context: &Context, this: &ShapeRef) -> DVec3 {
        extent(context, this).frame.origin + 0.0
    }

    /// The low corner of its bounding box in the world.
    #[example("myShape.min => {-0.5, -0.5, -0.5}")]
    #[property]
    fn min(context: &Context, this: &ShapeRef) -> Result<DVec3> {
        Ok(non_empty(&extent(context, this))?.world_bounds().min)
    }

    /// The high corner of its bounding box in the world.
    #[example("myShape.max => {0.5, 0.5, 0.5}")]
    #[property]
    fn max(context: &Context, this: &ShapeRef) -> Result<DVec3> {
        Ok(non_empty(&extent(context, this))?.world_bounds().max)
    }

    /// Its three unit axes, in the world.
    #[example("shape { R(0, 90deg, 0) }.axes[0] => {0, 0, -1}")]
    #[property]
    fn axes(context: &Context, this: &ShapeRef) -> NewArray<DVec3> {
        let axes = extent(context, this).frame.axes;
        NewArray::of([axes.x_axis, axes.y_axis, axes.z_axis])
    }

    /// The plan angle of its x, anticlockwise from east.
    #[example("shape { R(0, 30deg, 0) }.angle / 1deg => 30")]
    #[property]
    fn angle(context: &Context, this: &ShapeRef) -> f64 {
        extent(context, this).frame.plan_angle()
    }

    /// The unit direction in which a flat sheet faces, in the world.
    #[example(r#"shape { face("front") }.normal => {0, 0, 1}"#)]
    #[property]
    fn normal(context: &Context, this: &ShapeRef) -> Result<DVec3> {
        Ok(context.geometry(this).normal("`normal`")?)
    }

    /// How steep a flat sheet or an edge is, from 0 if it is level to 90° if it is upright.
    #[example(r#"shape { I("rect", {4, 3}) roofShed(20deg) face("aslant") }.slope / 1deg => 20"#)]
    #[property]
    fn slope(context: &Context, this: &ShapeRef) -> Result<f64> {
        Ok(context.geometry(this).slope()?)
    }

    /// Whether it is a flat sheet with four square corners, whichever way its axes lie.
    #[example(r#"shape { I("polygon", {{0, 0}, {2, 2}, {1, 3}, {-1, 1}}) }.isRectangle => true"#)]
    #[property]
    fn isRectangle(context: &Context, this: &ShapeRef) -> bool {
        context.geometry(this).is_rectangle()
    }

    /// Its corners, as points of the world. Those of a sheet come in order round it.
    #[example("myShape.vertices().length => 8")]
    fn vertices(context: &mut Context, this: &ShapeRef) -> Result<NewArray<DVec3>> {
        let corners = context.geometry(this).corners(context.segments());
        context.spend(corners.len())?;
        Ok(NewArray::of(corners))
    }

    /// Its edges as shapes, as `comp("e")` gives them: each has x along it, and `sx` is its length.
    #[example(r#"shape { I("rect", {4, 3}) }.edges().sum(piece.sx) => 14"#)]
    fn edges(context: &mut Context, this: &ShapeRef) -> Result<NewArray<FreeShape>> {
        let (shape, segments) = (context.geometry(this).into_owned(), context.segments());
        let _room = room_for_components(&shape, ComponentKind::Edge, segments);
        let edges = shape.components(ComponentKind::Edge, true, segments)?;
        context.spend(edges.len())?;
        let count = edges.len() as u32;
        let edge = |(index, edge): (u32, Component)| FreeShape {
            place: Place { index, count, cycle: 0 },
            ..context.free_shape(edge.shape, this)
        };
        Ok(NewArray::of((0..).zip(edges).map(edge)))
    }

    /// A point of the world in its own axes.
    #[example("shape { T(1, 0, 0) }.toLocal({3, 0, 0}) => {2, 0, 0}")]
    fn toLocal(context: &Context, this: &ShapeRef, p: DVec3) -> Finite<DVec3> {
        Finite(extent(context, this).frame.to_local(p))
    }

    /// A point of its own axes in the world.
    #[example("shape { T(1, 0, 0) }.toWorld({3, 0, 0}) => {4, 0, 0}")]
    fn toWorld(context: &Context, this: &ShapeRef, p: DVec3) -> Finite<DVec3> {
        Finite(extent(context, this).frame.to_world(p))
    }

    /// A round shape's outer radius, at its wider end.
    #[example(r#"shape { I("ring", {1, 2, 3}) }.r => 2"#)]
    #[property]
    fn r(context: &Context, this: &ShapeRef) -> Result<f64> {
        round_measure(&context.geometry(this), "r", |round| Some(round.radius))
    }

    /// A round shape's inner radius, at its wider end.
    #[example(r#"shape { I("ring", {1, 2, 3}) }.innerR => 1"#)]
    #[property]
    fn innerR(context: &Context, this: &ShapeRef) -> Result<f64> {
        round_measure(&context.geometry(this), "innerR", |round| Some(round.inner_radius))
    }

    /// A round shape's height.
    #[example(r#"shape { I("ring", {1, 2, 3}) }.h => 3"#)]
    #[property]
    fn h(context: &Context, this: &ShapeRef) -> Result<f64> {
        round_measure(&context.geometry(this), "h", |round| Some(round.height))
    }

    /// The angle that a round shape spans about its y.
    #[example(r#"shape { I("cone", {1, 2}) }.theta / 1deg => 360"#)]
    #[property]
    fn theta(context: &Context, this: &ShapeRef) -> Result<f64> {
        round_measure(&context.geometry(this), "theta", |round| Some(round.theta))
    }

    /// The angle that a spherical shape spans from top to bottom.
    #[example(r#"shape { I("sphere", {1}) }.phi / 1deg => 180"#)]
    #[property]
    fn phi(context: &Context, this: &ShapeRef) -> Result<f64> {
        round_measure(&context.geometry(this), "phi", |round| round.phi)
    }

    /// The params that `I` would need to make this primitive.
    #[example(r#"shape { I("cone", {1, 2}) S(2, 2, 2) }.params => {2, 4}"#)]
    #[property]
    fn params(context: &Context, this: &ShapeRef) -> Result<NewArray<f64>> {
        let shape = context.geometry(this);
        shape.params().map(NewArray::of).ok_or_else(|| {
            Failure::new(format!("this {} has no params: `I` cannot make it from numbers", shape.type_name()))
        })
    }

    /// A primitive's name, or `polygon`, `prism`, `mesh`, `edge`, `vertex` or `empty`.
    #[example("myShape.type => box")]
    #[property]
    fn r#type(context: &Context, this: &ShapeRef) -> Text {
        context.geometry(this).type_name().into()
    }

    /// The name of its node.
    #[example("rules { wall :: { brick. }; }", r#"terminals("wall")[0].label => brick"#)]
    #[property]
    fn label(context: &Context, this: &ShapeRef) -> Text {
        context.label_of(this).into()
    }

    /// The names from the root to its node.
    #[example("rules { wall :: { brick. }; }", r#"terminals("wall")[0].path => main/wall/brick"#)]
    #[property]
    fn path(context: &Context, this: &ShapeRef) -> String {
        context.path_of(this)
    }

    /// Its place among the pieces of the division that made it, from 0.
    #[example(r#"rules { bar :: repeat("x", {25%}) { bay. }; }"#, r#"terminals("bay")[3].index => 3"#)]
    #[property]
    fn index(context: &Context, this: &ShapeRef) -> u32 {
        context.facts(this).place.index
    }

    /// How many pieces that division made.
    #[example(r#"rules { bar :: repeat("x", {25%}) { bay. }; }"#, r#"terminals("bay")[0].count => 4"#)]
    #[property]
    fn count(context: &Context, this: &ShapeRef) -> u32 {
        context.facts(this).place.count
    }

    /// Which repetition of a `repeat` pattern it is in, from 0.
    #[example(r#"rules { bar :: repeat("x", {0.4, 0.1}) { bay., post. }; }"#, r#"terminals("post")[1].cycle => 1"#)]
    #[property]
    fn cycle(context: &Context, this: &ShapeRef) -> u32 {
        context.facts(this).place.cycle
    }

    /// Whether it is empty space.
    #[example("myShape.isVoid => false")]
    #[property]
    fn isVoid(context: &Context, this: &ShapeRef) -> bool {
        context.styles().get(context.facts(this).style).is_void
    }

    /// Whether it was marked with `context()`.
    #[example("rules { old :: context() house.; }", r#"solids("house")[0].isContext => true"#)]
    #[property]
    fn isContext(context: &Context, this: &ShapeRef) -> bool {
        context.styles().get(context.facts(this).style).is_context()
    }

    /// Whether nothing is left of it.
    #[example("myShape.subtract(shape { S(2, 2, 2) }).isEmpty => true")]
    #[property]
    fn isEmpty(context: &Context, this: &ShapeRef) -> bool {
        context.shapes().is_empty(this)
    }

    /// What the node above its own received. Above the root is an empty shape.
    #[example("rules { wall :: { brick. }; }", r#"terminals("brick")[0].parent.label => wall"#)]
    #[property]
    fn parent(context: &Context, this: &ShapeRef) -> ShapeRef {
        context
            .facts(this)
            .node
            .and_then(|node| context.parent(node))
            .map_or_else(|| ShapeRef::Free(FreeShape::new(Shape::EMPTY).into()), ShapeRef::Node)
    }

    /// The name of its material, or an empty string.
    #[example(r#"rules { top :: appearance("material", "oak") { terminal }; }"#, r#"solids("top")[0].material => oak"#)]
    #[property]
    fn material(context: &Context, this: &ShapeRef) -> Text {
        appearance(context, this).material.as_deref().unwrap_or_default().into()
    }

    /// Its colour as `#rrggbb`, or an empty string.
    #[example(r#"rules { top :: appearance("color", 1, 0, 0) { terminal }; }"#, r#"solids("top")[0].color => #ff0000"#)]
    #[property]
    fn color(context: &Context, this: &ShapeRef) -> String {
        appearance(context, this).color.map(|color| color.hex()).unwrap_or_default()
    }

    /// Whether any of its faces has this tag.
    #[example(r#"myShape.isTagged("x") => false"#)]
    fn isTagged(context: &Context, this: &ShapeRef, name: &str) -> bool {
        context.geometry(this).is_tagged(name)
    }

    /// Its exact volume, or the sum for an array.
    #[example(r#"shape { I("cone", {1, 3}) }.volume() / PI => 1"#)]
    fn volume(context: &mut Context, this: Shapes) -> Result<f64> {
        sum(context, this, Shape::volume)
    }

    /// A solid's whole surface or a sheet's one side, or the sum for an array.
    #[example("myShape.area() => 6")]
    fn area(context: &mut Context, this: Shapes) -> Result<f64> {
        sum(context, this, Shape::area)
    }

    /// The area that it covers seen from above, or the sum for an array.
    #[example("shape { size(2, 3, 4) }.planArea() => 8")]
    fn planArea(context: &mut Context, this: Shapes) -> Result<f64> {
        let segments = context.segments();
        sum(context, this, |shape| shape.plan_area(segments))
    }

    /// Its centre of mass, in the world.
    #[example(r#"shape { I("cone", {1, 4}) }.centroid() => {0, -1, 0}"#)]
    fn centroid(context: &Context, this: &ShapeRef) -> Result<DVec3> {
        Ok(non_empty(&context.geometry(this))?.centroid())
    }

    /// What it covers seen from above, as a level sheet at its lowest point.
    #[example("myShape.plan().y => -0.5")]
    fn plan(context: &Context, this: &ShapeRef) -> FreeShape {
        context.free_shape(context.geometry(this).plan(context.segments()), this)
    }

    /// The outer ring of its plan, anticlockwise, in the world.
    #[example("myShape.outline().length => 4")]
    fn outline(context: &Context, this: &ShapeRef) -> NewArray<DVec2> {
        let largest = context.geometry(this).plan_polygons(context.segments()).into_iter().next();
        NewArray::of(largest.map(|polygon| polygon.outer).unwrap_or_default())
    }
);

/// A shape with the same axes and bounds, which spares a deferred one its booleans where it can.
#[inline]
fn extent<'s>(context: &'s Context, shape: &'s ShapeRef) -> Cow<'s, Shape> {
    let reader = context.shapes();
    reader.deferred(shape).map_or_else(|| reader.geometry(shape), |deferred| Cow::Borrowed(deferred.boxed_alike()))
}

fn non_empty(shape: &Shape) -> Result<&Shape> {
    if shape.is_empty() {
        return Err(Failure::new("this shape is empty, so it is nowhere").hint("test its .isEmpty first"));
    }
    Ok(shape)
}

fn appearance<'c>(context: &'c Context, shape: &ShapeRef) -> &'c Appearance {
    let styles = context.styles();
    styles.appearance(styles.get(context.facts(shape).style).appearance)
}

fn round_measure(shape: &Shape, name: &str, read: fn(RoundMeasures) -> Option<f64>) -> Result<f64> {
    shape.round_measures().and_then(read).ok_or_else(|| {
        let family = if name == "phi" { "spherical" } else { "round" };
        Failure::new(format!("`{name}` is for {family} shapes, but this is a {}", shape.type_name()))
            .hint("every shape has sx, sy and sz; `instanceof Cylindrical` and `instanceof Spherical` tell them apart")
    })
}

fn sum(context: &mut Context, shapes: Shapes, measure: impl Fn(&Shape) -> f64) -> Result<f64> {
    context.spend(shapes.len())?;
    context.settle(shapes);
    Ok(shapes.with_iter(|shapes| Sum::of(shapes.map(|shape| measure(&context.geometry(shape))))))
}
