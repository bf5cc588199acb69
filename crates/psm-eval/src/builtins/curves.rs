//! Curves, and dividing along them.

use glam::DVec3;
use psm_geometry::{Curve, Number, Size};

use super::declare::{Array, Context, NewArray, builtins, object};
use super::points::Point;
use crate::failure::Result;
use crate::value::{FreeShape, ShapeRef};

object!(Curve, Curve, |curve| {
    format!("{} curve {} m long", if curve.is_closed() { "a closed" } else { "a" }, Number(curve.length()))
}, alike if Curve::eq);

builtins!(
    /// Straight from point to point. A point of two numbers is a plan point, and one of three a point of the world.
    #[example("polyline({{0, 0}, {6, 0}, {6, 4}}).length => 10")]
    fn polyline(context: &mut Context, points: Vec<Point>, #[default(false)] closed: bool) -> Result<Curve> {
        Ok(Curve::polyline(&in_world(context, points)?, closed)?)
    }

    /// Smoothly through the points: a centripetal Catmull-Rom spline, which makes no loop between two of them.
    #[example("spline({{0, 0}, {5, 2}, {10, 0}}).tangent(0)[0] > 0.9 => true")]
    fn spline(context: &mut Context, points: Vec<Point>, #[default(false)] closed: bool) -> Result<Curve> {
        Ok(Curve::spline(&in_world(context, points)?, closed)?)
    }

    /// The outer edge of a sheet, or of a solid's plan, as a closed curve. It runs anticlockwise, so the pieces along it
    /// have z outward.
    #[example(r#"shape { I("rect", {4, 5}) }.boundary().length => 18"#)]
    fn boundary(context: &Context, this: &ShapeRef) -> Result<Curve> {
        Ok(context.geometry(this).boundary(context.segments())?)
    }

    /// How long it is.
    #[example("polyline({{0, 0, 0}, {3, 4, 0}}).length => 5")]
    #[property]
    fn length(this: &Curve) -> f64 {
        this.length()
    }

    /// The point of the world that lies `s` along it. A closed curve goes round again.
    #[example("polyline({{0, 0}, {6, 0}, {6, 4}}).point(7) => {6, 0, -1}")]
    fn point(this: &Curve, s: f64) -> Result<DVec3> {
        Ok(this.point(s)?)
    }

    /// Its unit direction there. At a corner it is the one in which the curve leaves.
    #[example("polyline({{0, 0}, {6, 0}, {6, 4}}).tangent(7) => {0, 0, -1}")]
    fn tangent(this: &Curve, s: f64) -> Result<DVec3> {
        Ok(this.tangent(s)?)
    }

    /// Its corners in the world; of a spline, points at `--segments` to the full turn. `sweep` takes them.
    #[example("polyline({{0, 0}, {6, 0}}).points() => {{0, 0, 0}, {6, 0, 0}}")]
    fn points(context: &mut Context, this: &Curve) -> Result<NewArray<DVec3>> {
        context.spend(this.span_count())?;
        Ok(NewArray::of(this.points(context.segments())))
    }

    /// The curve `d` to its right in plan, or outside it if it is closed; the other way if `d` is negative. It keeps its
    /// heights, and its corners are mitred.
    #[example("polyline({{0, 0}, {6, 0}, {6, 4}}).offset(1).length => 12")]
    fn offset(context: &mut Context, this: &Curve, d: f64) -> Result<Curve> {
        context.spend(this.span_count())?;
        Ok(this.offset(d, context.segments())?)
    }

    /// A level sheet of this width with the curve in its middle, at the curve's lowest point.
    #[example("polyline({{0, 0}, {6, 0}, {6, 4}}).strip(2).area() => 20")]
    fn strip(context: &mut Context, this: &Curve, width: f64) -> Result<FreeShape> {
        context.spend(this.span_count())?;
        Ok(FreeShape { style: context.here.style, ..FreeShape::new(this.strip(width, context.segments())?) })
    }

    /// Divides a curve as `repeat` divides a shape. Each piece is a box about its chord, with x along it and y up, and
    /// with the `sy` and `sz` of the current shape.
    #[example(
        r#"rules { fence :: I("box", {1, 2, 0.1}) along(polyline({{0, 0}, {6, 0}, {6, 4}}), {~2}) panel.; }"#,
        r#"solids("panel").length => 5"#
    )]
    #[operation(Divide, Curve)]
    fn along(curve: &Curve, sizes: Array<Size>, #[default(0.0)] offset: f64) {}
);

fn in_world(context: &mut Context, points: Vec<Point>) -> Result<Vec<DVec3>> {
    context.spend(points.len())?;
    Ok(points.into_iter().map(|point| point.0).collect())
}
