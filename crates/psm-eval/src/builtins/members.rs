//! What can be read of a shape.

use std::borrow::Cow;

use psm_geometry::{Deferred, RoundMeasures, Shape};
use psm_model::{Appearance, Sum};

use super::{Call, Entry, function};
use crate::failure::{Failure, Result};
use crate::machine::{Facts, deferred};
use crate::value::{ShapeRef, Value};

pub const ENTRIES: &[Entry] = &[
    function("double Shape.sx", "Its size along its own x.", "shape { size(2, 3, 4) }.sx => 2", |call| {
        Ok(boxed_alike(call).size().x.into())
    }),
    function("double Shape.sy", "Its size along its own y.", "shape { size(2, 3, 4) }.sy => 3", |call| {
        Ok(boxed_alike(call).size().y.into())
    }),
    function("double Shape.sz", "Its size along its own z.", "shape { size(2, 3, 4) }.sz => 4", |call| {
        Ok(boxed_alike(call).size().z.into())
    }),
    function("double Shape.x", "The x of its centre, in the world.", "shape { T(1, 2, 3) }.x => 1", |call| {
        Ok(boxed_alike(call).frame.origin.x.into())
    }),
    function("double Shape.y", "The y of its centre, in the world.", "shape { T(1, 2, 3) }.y => 2", |call| {
        Ok(boxed_alike(call).frame.origin.y.into())
    }),
    function("double Shape.z", "The z of its centre, in the world.", "shape { T(1, 2, 3) }.z => 3", |call| {
        Ok(boxed_alike(call).frame.origin.z.into())
    }),
    function(
        "double[] Shape.min",
        "The low corner of its bounding box in the world.",
        "myShape.min => {-0.5, -0.5, -0.5}",
        |call| Ok(present(&boxed_alike(call))?.world_bounds().min.into()),
    ),
    function(
        "double[] Shape.max",
        "The high corner of its bounding box in the world.",
        "myShape.max => {0.5, 0.5, 0.5}",
        |call| Ok(present(&boxed_alike(call))?.world_bounds().max.into()),
    ),
    function(
        "double[][] Shape.axes",
        "Its three unit axes, in the world.",
        "shape { R(0, 90deg, 0) }.axes[0] => {0, 0, -1}",
        |call| {
            let axes = boxed_alike(call).frame.axes;
            Ok(Value::array([axes.x_axis, axes.y_axis, axes.z_axis]))
        },
    ),
    function(
        "double Shape.angle",
        "The plan angle of its x, anticlockwise from east.",
        "shape { R(0, 30deg, 0) }.angle / 1deg => 30",
        |call| Ok(boxed_alike(call).frame.plan_angle().into()),
    ),
    function(
        "double[] Shape.toLocal(double[] p)",
        "A point of the world in its own axes.",
        "shape { T(1, 0, 0) }.toLocal({3, 0, 0}) => {2, 0, 0}",
        |call| Value::finite(boxed_alike(call).frame.to_local(call.at(1).point_in_space()?).to_array()),
    ),
    function(
        "double[] Shape.toWorld(double[] p)",
        "A point of its own axes in the world.",
        "shape { T(1, 0, 0) }.toWorld({3, 0, 0}) => {4, 0, 0}",
        |call| Value::finite(boxed_alike(call).frame.to_world(call.at(1).point_in_space()?).to_array()),
    ),
    function(
        "double Shape.r",
        "A round shape's outer radius, at its wider end.",
        "shape { I(\"ring\", {1, 2, 3}) }.r => 2",
        |call| round(call, "r", |round| Some(round.radius)),
    ),
    function(
        "double Shape.innerR",
        "A round shape's inner radius, at its wider end.",
        "shape { I(\"ring\", {1, 2, 3}) }.innerR => 1",
        |call| round(call, "innerR", |round| Some(round.inner_radius)),
    ),
    function("double Shape.h", "A round shape's height.", "shape { I(\"ring\", {1, 2, 3}) }.h => 3", |call| {
        round(call, "h", |round| Some(round.height))
    }),
    function(
        "double Shape.theta",
        "The angle that a round shape spans about its y.",
        "shape { I(\"cone\", {1, 2}) }.theta / 1deg => 360",
        |call| round(call, "theta", |round| Some(round.theta)),
    ),
    function(
        "double Shape.phi",
        "The angle that a spherical shape spans from top to bottom.",
        "shape { I(\"sphere\", {1}) }.phi / 1deg => 180",
        |call| round(call, "phi", |round| round.phi),
    ),
    function(
        "double[] Shape.params",
        "The params that `I` would need to make this primitive.",
        "shape { I(\"cone\", {1, 2}) S(2, 2, 2) }.params => {2, 4}",
        |call| {
            let shape = call.shape(0);
            let lacks =
                || Failure::new(format!("this {} has no params: `I` cannot make it from numbers", shape.type_name()));
            shape.params().map(Value::array).ok_or_else(lacks)
        },
    ),
    function(
        "String Shape.type",
        "A primitive's name, or `polygon`, `prism`, `mesh`, `edge`, `vertex` or `empty`.",
        "myShape.type => box",
        |call| Ok(call.shape(0).type_name().into()),
    ),
    function(
        "String Shape.label",
        "The name of its node.",
        "rules { wall :: { brick. }; }\nterminals(\"wall\")[0].label => brick",
        |call| Ok(facts(call).node.map_or("", |node| call.machine.model.name(node)).into()),
    ),
    function(
        "String Shape.path",
        "The names from the root to its node.",
        "rules { wall :: { brick. }; }\nterminals(\"wall\")[0].path => main/wall/brick",
        |call| Ok(facts(call).node.map(|node| call.machine.model.path(node)).unwrap_or_default().into()),
    ),
    function(
        "int Shape.index",
        "Its place among the pieces of the division that made it, from 0.",
        "rules { bar :: repeat(\"x\", {25%}) { bay. }; }\nterminals(\"bay\")[3].index => 3",
        |call| Ok(facts(call).place.index.into()),
    ),
    function(
        "int Shape.count",
        "How many pieces that division made.",
        "rules { bar :: repeat(\"x\", {25%}) { bay. }; }\nterminals(\"bay\")[0].count => 4",
        |call| Ok(facts(call).place.count.into()),
    ),
    function(
        "int Shape.cycle",
        "Which repetition of a `repeat` pattern it is in, from 0.",
        "rules { bar :: repeat(\"x\", {0.4, 0.1}) { bay., post. }; }\nterminals(\"post\")[1].cycle => 1",
        |call| Ok(facts(call).place.cycle.into()),
    ),
    function("boolean Shape.isVoid", "Whether it is empty space.", "myShape.isVoid => false", |call| {
        Ok(call.machine.model.styles.get(facts(call).style).is_void.into())
    }),
    function(
        "boolean Shape.isEmpty",
        "Whether nothing is left of it.",
        "myShape.subtract(shape { S(2, 2, 2) }).isEmpty => true",
        |call| Ok((waiting(call).is_none() && call.shape(0).is_empty()).into()),
    ),
    function(
        "Shape Shape.parent",
        "What the node above its own received. Above the root is an empty shape.",
        "rules { wall :: { brick. }; }\nterminals(\"brick\")[0].parent.label => wall",
        |call| {
            call.machine.let_escape();
            let parent = facts(call).node.and_then(|node| call.machine.model.parent(node));
            Ok(parent.map_or_else(|| Shape::EMPTY.into(), |node| ShapeRef::Node(node).into()))
        },
    ),
    function(
        "String Shape.material",
        "The name of its material, or an empty string.",
        "rules { top :: appearance(\"material\", \"oak\") { terminal }; }\nsolids(\"top\")[0].material => oak",
        |call| Ok(look(call).material.as_deref().unwrap_or_default().into()),
    ),
    function(
        "String Shape.color",
        "Its colour as `#rrggbb`, or an empty string.",
        "rules { top :: appearance(\"color\", 1, 0, 0) { terminal }; }\nsolids(\"top\")[0].color => #ff0000",
        |call| Ok(look(call).color.map(|color| color.hex()).unwrap_or_default().into()),
    ),
    function(
        "boolean Shape.isTagged(String name)",
        "Whether any of its faces has this tag.",
        "myShape.isTagged(\"x\") => false",
        |call| Ok(call.shape(0).is_tagged(call.text(1)).into()),
    ),
    function(
        "double Shapes.volume()",
        "Its exact volume, or the sum for an array.",
        "shape { I(\"cone\", {1, 3}) }.volume() / PI => 1",
        |call| sum(call, Shape::volume),
    ),
    function(
        "double Shapes.area()",
        "A solid's whole surface or a sheet's one side, or the sum for an array.",
        "myShape.area() => 6",
        |call| sum(call, Shape::area),
    ),
    function(
        "double Shapes.planArea()",
        "The area that it covers seen from above, or the sum for an array.",
        "shape { size(2, 3, 4) }.planArea() => 8",
        |call| {
            let segments = call.segments();
            sum(call, |shape| shape.plan_area(segments))
        },
    ),
    function(
        "double[] Shape.centroid()",
        "Its centre of mass, in the world.",
        "shape { I(\"cone\", {1, 4}) }.centroid() => {0, -1, 0}",
        |call| Ok(present(&call.shape(0))?.centroid().into()),
    ),
    function(
        "Shape Shape.plan()",
        "What it covers seen from above, as a level sheet at its lowest point.",
        "myShape.plan().y => -0.5",
        |call| {
            let plan = call.shape(0).plan(call.segments());
            call.machine.let_escape();
            Ok(call.machine.free_shape(plan, &call.at(0).shape(), call.here).into())
        },
    ),
    function(
        "point[] Shape.outline()",
        "The outer ring of its plan, anticlockwise, in the world.",
        "myShape.outline().length => 4",
        |call| {
            let largest = call.shape(0).plan_polygons(call.segments()).into_iter().next();
            Ok(Value::array(largest.map(|polygon| polygon.outer).unwrap_or_default()))
        },
    ),
];

#[inline]
fn waiting<'c>(call: &'c Call) -> Option<&'c Deferred> {
    let Value::Shape(shape) = call.at(0) else { return None };
    deferred(&call.machine.model, shape).map(|waiting| &**waiting)
}

/// A shape with the receiver's axes and bounds, which spares a deferred one its booleans where it can.
#[inline]
fn boxed_alike<'c>(call: &'c Call) -> Cow<'c, Shape> {
    waiting(call).map_or_else(|| call.shape(0), |waiting| Cow::Borrowed(waiting.boxed_alike()))
}

fn present(shape: &Shape) -> Result<&Shape> {
    if shape.is_empty() {
        return Err(Failure::new("this shape is empty, so it is nowhere").hint("test its .isEmpty first"));
    }
    Ok(shape)
}

#[inline]
fn facts(call: &Call) -> Facts {
    call.machine.facts(&call.at(0).shape(), call.here)
}

fn look<'c>(call: &'c Call) -> &'c Appearance {
    let styles = &call.machine.model.styles;
    styles.appearance(styles.get(facts(call).style).appearance)
}

fn round(call: &Call, name: &str, read: fn(RoundMeasures) -> Option<f64>) -> Result<Value> {
    let shape = call.shape(0);
    shape.round_measures().and_then(read).map(Value::from).ok_or_else(|| {
        let family = if name == "phi" { "spherical" } else { "round" };
        Failure::new(format!("`{name}` is for {family} shapes, but this is a {}", shape.type_name()))
            .hint("every shape has sx, sy and sz; `instanceof Cylindrical` and `instanceof Spherical` tell them apart")
    })
}

fn sum(call: &mut Call, measure: impl Fn(&Shape) -> f64) -> Result<Value> {
    call.spend_on(0)?;
    call.settle(0);
    Ok(call.at(0).with_members(|members| Sum::of(members.iter().map(|member| measure(&call.geometry(member))))).into())
}
