//! Operations that move, turn and size a shape, or its axes.

use glam::{DMat3, DVec3};
use psm_geometry::{ComponentKind, MeshKind, Number, Shape};
use psm_syntax::Diagnostic;

use super::declare::{Angle, Context, Rest, builtins, words};
use super::points::Point;
use super::sides::{Faces, Sides};
use crate::failure::{Failure, Result};
use crate::machine::room_for_components;

/// Beyond this, lengths have no meaning, and their cubes would not be finite.
const FARTHEST: f64 = 1e50;

builtins!(
    /// Moves along the shape's own axes, in metres.
    #[example("shape { T(0, 2, 0) }.y => 2")]
    #[operation(Motion)]
    fn T(context: &Context, x: f64, y: f64, z: f64) -> Result<Shape> {
        let frame = context.subject.frame.moved_to(DVec3::new(x, y, z));
        if !frame.origin.abs().cmplt(DVec3::splat(FARTHEST)).all() {
            return Err(Failure::new(format!("this moves the shape more than {} m away", Number(FARTHEST))));
        }
        Ok(Shape { frame, ..context.subject.clone() })
    }

    /// Turns about x, then y, then z, as they were before this call. It turns about the centre, or about the middle of a
    /// side, an edge or a corner: `about: "bottom left"`.
    #[example("shape { R(0, 90deg, 0) T(3, 0, 0) }.z => -3")]
    #[operation(Motion)]
    fn R(context: &Context, x: Angle, y: Angle, z: Angle, about: Option<Sides>) -> Result<Shape> {
        let frame = context.subject.frame.rotated(DVec3::new(x.0, y.0, z.0));
        Ok(pinned(Shape { frame, ..context.subject.clone() }, about, context))
    }

    /// Scales about the centre, or `about` a side, an edge or a corner. A negative factor mirrors.
    #[example(r#"shape { S(1, 3, 1, about: "bottom") }.max[1] => 2.5"#)]
    #[operation(Motion)]
    fn S(context: &Context, x: f64, y: f64, z: f64, about: Option<Sides>) -> Result<Shape> {
        let mut shape = context.subject.clone();
        shape.scale(DVec3::new(x, y, z))?;
        Ok(pinned(shape, about, context))
    }

    /// Scales to these sizes; one that is left out stays. The sides in `at` stay where they are, and otherwise the centre
    /// does. An axis with no extent keeps none.
    #[example(r#"shape { size(sx: 4, at: "left") }.max[0] => 3.5"#)]
    #[operation(Reshape)]
    fn size(
        context: &mut Context,
        sx: Option<f64>,
        sy: Option<f64>,
        sz: Option<f64>,
        at: Option<Sides>,
    ) -> Result<Shape> {
        let mut shape = context.subject.clone();
        shape.resize(match (sx, sy, sz) {
            (Some(x), Some(y), Some(z)) => DVec3::new(x, y, z),
            _ => completed(context, [sx, sy, sz]),
        })?;
        Ok(pinned(shape, at, context))
    }

    /// Moves the shape until these sides meet the same sides of the shape that the chain began with. They may be in one
    /// string.
    #[example(r#"shape { size(0.5, 0.5, 0.5) align("bottom left") }.min => {-0.5, -0.5, -0.25}"#)]
    #[operation(Reshape)]
    fn align(context: &Context, sides: Rest<Sides>) -> Result<Shape> {
        let mut shape = context.subject.clone();
        shape.align(&together(sides)?.directions(), context.here.start);
        Ok(shape)
    }

    /// As `align`, but outside: with `"front"`, its back meets the front of the shape that the chain began with.
    #[example(r#"shape { size(sz: 2) attach("front") }.max[2] => 2.5"#)]
    #[operation(Reshape)]
    fn attach(context: &Context, sides: Rest<Sides>) -> Result<Shape> {
        let mut shape = context.subject.clone();
        shape.attach(&together(sides)?.directions(), context.here.start);
        Ok(shape)
    }

    /// Goes on with the faces that a selector of `comp` matches, as one sheet. `"left right"` takes both.
    #[example(r#"shape { I("box", {4, 3, 2}) face("top") extrude(0.5) }.volume() => 4"#)]
    #[operation(Reshape)]
    fn face(context: &mut Context, selector: Faces) -> Result<Shape> {
        let (whole, segments) = (context.subject, context.segments());
        let _room = room_for_components(whole, ComponentKind::Face, segments);
        let all = whole.components(ComponentKind::Face, true, segments)?;
        let chosen: Vec<_> =
            all.iter().filter(|face| selector.include(face.selectors)).map(|face| &face.shape).collect();
        if chosen.is_empty() {
            context.warn(|| {
                Diagnostic::warning(
                    None,
                    format!("this {} has no such face, so nothing is left of it", whole.type_name()),
                )
                .with_hint("directions are those of the shape's own axes")
            });
        }
        Ok(whole.merge_components(&chosen, true, segments)?)
    }

    /// Turns the axes about y, and not the geometry: x to this plan angle, or else along the long side of the smallest
    /// enclosing rectangle.
    #[example(r#"shape { I("rect", {2, 5}) orient() }.sx => 5"#)]
    #[operation(Reshape)]
    fn orient(context: &Context, angle: Option<Angle>) -> Result<Shape> {
        Ok(context.subject.oriented(angle.map(|angle| angle.0), context.segments())?)
    }

    /// Turns the axes to those of the world, or stands y upright with x as near as it can stay.
    #[example(r#"shape { R(30deg, 0, 0) orient("up") }.axes[1] => {0, 1, 0}"#)]
    #[operation(Reshape)]
    fn orient(context: &Context, to: Bearing) -> Result<Shape> {
        Ok(match to {
            Bearing::World => context.subject.with_axes(DMat3::IDENTITY, context.segments()),
            Bearing::Up => context.subject.oriented_to(None, Some(DVec3::Y), context.segments())?,
        })
    }

    /// Turns x to a direction of the world, and y as near to another as it can be. One that is left out stays as near as
    /// it can.
    #[example(r#"shape { I("box", {1, 2, 3}) orient(x: {0, 0, 1}, y: {0, 1, 0}) }.sx => 3"#)]
    #[operation(Reshape)]
    fn orient(context: &Context, x: Option<Point>, y: Option<Point>) -> Result<Shape> {
        Ok(context.subject.oriented_to(x.map(|x| x.0), y.map(|y| y.0), context.segments())?)
    }
);

#[derive(Clone, Copy, PartialEq)]
enum Bearing {
    World,
    Up,
}

words!(Bearing { "world" => Bearing::World, "up" => Bearing::Up });

/// `shape` was made from the subject.
#[inline]
fn pinned(mut shape: Shape, sides: Option<Sides>, context: &Context) -> Shape {
    if let Some(sides) = sides {
        shape.pin(&sides.directions(), context.subject);
    }
    shape
}

fn together(sides: Rest<Sides>) -> Result<Sides> {
    sides.iter().try_fold(Sides::NONE, |all, more| all.and(more?))
}

/// With the subject's own for those that are left out. Only then is a size for a flat axis meant, and warned of; among
/// all three it merely fills its place.
fn completed(context: &mut Context, sizes: [Option<f64>; 3]) -> DVec3 {
    let shape = context.subject;
    let (own, least) = (shape.size(), if shape.kind() == MeshKind::Solid { 0.0 } else { shape.tolerance() });
    if let Some(axis) = (0..3).find(|&axis| own[axis] <= least && sizes[axis].is_some_and(|size| size > 0.0)) {
        context.warn(|| {
            let (kind, axis) = (shape.type_name(), ["x", "y", "z"][axis]);
            Diagnostic::warning(None, format!("this {kind} has no extent on {axis}, and `size` cannot give it one"))
                .with_hint("`extrude` gives a sheet a thickness")
        });
    }
    DVec3::from_array([0, 1, 2].map(|axis| sizes[axis].unwrap_or(own[axis])))
}
