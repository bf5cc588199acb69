//! Operations that grow a sheet.

use glam::DVec3;
use psm_geometry::memory::{self, Need};
use psm_geometry::{Axis, Shape};

use super::declare::{Angle, Context, builtins, words};
use crate::failure::Result;
use crate::value::{FreeShape, ShapeRef};

const BYTES_A_SWEPT_FACET: usize = 300;

builtins!(
    /// A sheet becomes a solid along its normal, backwards if `h` is negative. It keeps its axes.
    #[example(r#"shape { I("rect", {4, 5}) extrude(3) }.volume() => 60"#)]
    #[operation(Reshape)]
    fn extrude(context: &Context, h: f64) -> Result<Shape> {
        Ok(context.subject.extrude(h)?)
    }

    /// Grows a sheet's outline, mitred; shrinks it if `d` is negative. Corners sharper than 23° are cut off.
    #[example(r#"shape { I("rect", {4, 5}) offset(-1) }.area() => 6"#)]
    #[operation(Reshape)]
    fn offset(context: &Context, d: f64) -> Result<Shape> {
        Ok(context.subject.offset(d)?)
    }

    /// The same as a new shape.
    #[example("myShape.plan().offset(1).area() => 9")]
    fn offset(context: &Context, this: &ShapeRef, d: f64) -> Result<FreeShape> {
        Ok(context.free_shape(context.geometry(this).offset(d)?, this))
    }

    /// Carries a sheet along a line of points `{x, y, z}` in its own axes, mitred at the bends, and united where it
    /// crosses itself.
    #[example(r#"shape { I("rect", {1, 1}) sweep({{0, 0, 0}, {0, 2, 0}, {3, 2, 0}}) }.volume() => 5"#)]
    #[operation(Reshape)]
    fn sweep(context: &Context, points: Vec<DVec3>) -> Result<Shape> {
        let facets = points.len().saturating_mul(context.subject.form.facet_count(context.segments()));
        drop(memory::reserve(facets, BYTES_A_SWEPT_FACET, Need::Facets));
        Ok(context.subject.sweep(&points)?)
    }

    /// A level sheet of any outline becomes a closed roof that slopes up from every edge.
    #[example(r#"shape { I("rect", {10, 6}) roofHip(45deg) }.volume() => 72"#)]
    #[operation(Reshape)]
    fn roofHip(context: &Context, angle: Angle, #[default(0.0)] overhang: f64) -> Result<Shape> {
        Ok(context.subject.roof_hip(angle.0, overhang)?)
    }

    /// A hip roof with its triangular ends stood upright. On a rectangle the ridge runs the long way, unless `ridge`
    /// says otherwise.
    #[example(r#"shape { I("rect", {10, 6}) roofGable(45deg) }.volume() => 90"#)]
    #[operation(Reshape)]
    fn roofGable(
        context: &Context,
        angle: Angle,
        #[default(0.0)] overhang: f64,
        #[default(Ridge(None))] ridge: Ridge,
    ) -> Result<Shape> {
        Ok(context.subject.roof_gable(angle.0, overhang, ridge.0)?)
    }

    /// One plane, rising from the front.
    #[example(r#"shape { I("rect", {10, 6}) roofShed(45deg) }.volume() => 180"#)]
    #[operation(Reshape)]
    fn roofShed(context: &Context, angle: Angle) -> Result<Shape> {
        Ok(context.subject.roof_shed(angle.0)?)
    }
);

#[derive(Clone, Copy, PartialEq)]
struct Ridge(Option<Axis>);

words!(Ridge { "auto" => Ridge(None), "x" => Ridge(Some(Axis::X)), "z" => Ridge(Some(Axis::Z)) });
