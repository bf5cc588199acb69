//! Operations that grow a sheet.

use glam::DVec3;
use psm_geometry::memory::{self, Need};
use psm_geometry::{Axis, Pitch, Shape};

use super::declare::{Angle, Context, builtins, words};
use super::points::Point;
use crate::failure::{Failure, Result};
use crate::value::{FreeShape, ShapeRef};

const BYTES_A_SWEPT_FACET: usize = 300;

builtins!(
    /// A sheet becomes a solid along its normal, backwards if `h` is negative. It keeps its axes. `along` is a
    /// direction of the world to go in instead, such as `{0, 1, 0}` for straight up.
    #[example(r#"shape { I("rect", {4, 5}) extrude(3) }.volume() => 60"#)]
    #[operation(Reshape)]
    fn extrude(context: &Context, h: f64, along: Option<Point>) -> Result<Shape> {
        Ok(along.map_or_else(|| context.subject.extrude(h), |along| context.subject.extrude_along(h, along.0))?)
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

    /// A closed solid through flat sheets in order, with the axes and the looks of the first. Their outlines may
    /// differ, but each must have the same number of holes.
    #[example(r#"loft({shape { I("rect", {4, 4}) }, shape { T(0, 3, 0) I("rect", {2, 2}) }}).volume() => 28"#)]
    fn loft(context: &mut Context, sheets: Vec<ShapeRef>) -> Result<FreeShape> {
        context.spend(100 * sheets.len())?;
        drop(memory::reserve(sheets.len(), size_of::<Shape>(), Need::Shapes));
        let shapes: Vec<_> = sheets.iter().map(|sheet| context.geometry(sheet).into_owned()).collect();
        let solid = Shape::loft(&shapes, context.segments())?;
        Ok(context.free_shape(solid, &sheets[0]))
    }

    /// A level sheet of any outline becomes a closed roof that slopes up from every edge. Give either the `angle` of
    /// its slopes or its `height`.
    #[example(r#"shape { I("rect", {10, 6}) roofHip(45deg) }.volume() => 72"#)]
    #[operation(Reshape)]
    fn roofHip(
        context: &Context,
        angle: Option<Angle>,
        #[default(0.0)] overhang: f64,
        height: Option<f64>,
    ) -> Result<Shape> {
        Ok(context.subject.hip_roof(pitch(angle, height)?, overhang)?)
    }

    /// A hip roof with its triangular ends stood upright. On a rectangle the ridge runs the long way, unless `ridge`
    /// says otherwise. `verge` is the overhang at the gables, if that is to differ.
    #[example(r#"shape { I("rect", {10, 6}) roofGable(45deg) }.volume() => 90"#)]
    #[operation(Reshape)]
    fn roofGable(
        context: &Context,
        angle: Option<Angle>,
        #[default(0.0)] overhang: f64,
        #[default(Ridge(None))] ridge: Ridge,
        height: Option<f64>,
        verge: Option<f64>,
    ) -> Result<Shape> {
        Ok(context.subject.gable_roof(pitch(angle, height)?, overhang, verge.unwrap_or(overhang), ridge.0)?)
    }

    /// One plane, rising from the front.
    #[example(r#"shape { I("rect", {10, 6}) roofShed(45deg) }.volume() => 180"#)]
    #[operation(Reshape)]
    fn roofShed(context: &Context, angle: Option<Angle>, height: Option<f64>) -> Result<Shape> {
        Ok(context.subject.shed_roof(pitch(angle, height)?)?)
    }

    /// A triangle from every edge to one apex. `angle` is that of the steepest.
    #[example(r#"shape { I("rect", {10, 6}) roofPyramid(height: 3) }.volume() => 60"#)]
    #[operation(Reshape)]
    fn roofPyramid(
        context: &Context,
        angle: Option<Angle>,
        #[default(0.0)] overhang: f64,
        height: Option<f64>,
    ) -> Result<Shape> {
        Ok(context.subject.pyramid_roof(pitch(angle, height)?, overhang)?)
    }
);

fn pitch(angle: Option<Angle>, height: Option<f64>) -> Result<Pitch> {
    match (angle, height) {
        (Some(Angle(angle)), None) => Ok(Pitch::Angle(angle)),
        (None, Some(height)) => Ok(Pitch::Height(height)),
        _ => {
            let found = if angle.is_some() { "both" } else { "neither" };
            Err(Failure::new(format!("a roof needs either an angle or a height, but this one has {found}"))
                .hint("write (30deg), or (height: 3)"))
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Ridge(Option<Axis>);

words!(Ridge { "auto" => Ridge(None), "x" => Ridge(Some(Axis::X)), "z" => Ridge(Some(Axis::Z)) });
