//! Angle fields, and showing them.

use glam::DVec2;
use psm_geometry::Number;
use psm_geometry::memory::{self, Need};
use psm_model::DrawingKind;
use psm_site::{Alignment, Field, FieldAxis, FieldGuides, Radial};

use super::declare::{Accepts, Angle, Array, Context, FromValue, InOrder, NewArray, Role};
use super::declare::{builtins, coordinates, object, psm_type};
use crate::failure::{Failure, Result, counted};
use crate::types::{Base, Type};
use crate::value::{ShapeRef, Value};

builtins!(
    /// A smooth field that follows the site's outline and holes, then each axis `{from, to}`, then each radial `{east,
    /// north, radius}`. `cell` is a twentieth of the site's longer side, and `buffer` two cells.
    #[example(r#"angleField(shape { R(0, 30deg, 0) I("rect", {200, 120}) }).angle({0, 0}) / 1deg => 30"#)]
    fn angleField(
        context: &mut Context,
        site: &ShapeRef,
        cell: Option<f64>,
        buffer: Option<f64>,
        #[default(Array::empty())] axes: Array<Vec<DVec2>>,
        #[default(Array::empty())] axisBuffers: Array<f64>,
        #[default(Array::empty())] radials: Array<Radial>,
    ) -> Result<Field> {
        let (count, buffers) = (axes.len(), axisBuffers.to_vec()?);
        if !buffers.is_empty() && buffers.len() != count {
            let members = counted(count, "member");
            return Err(Failure::new(format!("`axes` has {members} but `axisBuffers` has {}", buffers.len())));
        }
        let axis = |(at, ends): (usize, Vec<DVec2>)| {
            let ends = ends.try_into().map_err(|_| Failure::new("an axis is two plan points, {from, to}"))?;
            Ok(FieldAxis { ends, buffer: buffers.get(at).copied() })
        };
        let axes = axes.to_vec()?.into_iter().enumerate().map(axis).collect::<Result<_>>()?;
        let guides = FieldGuides { cell, buffer, axes, radials: radials.to_vec()? };
        let site = context.site(site)?;
        paid_for(context, Field::of_site(&site, &guides)?)
    }

    /// A field of nx by ny cells, all 0° and none pinned.
    #[example("angleGrid(10, 4, 5).width => 50")]
    fn angleGrid(
        context: &mut Context,
        nx: usize,
        ny: usize,
        cell: f64,
        #[default(DVec2::ZERO)] origin: DVec2,
    ) -> Result<Field> {
        paid_for(context, Field::grid(nx, ny, cell, origin)?)
    }

    /// A field with the angle `matrix[i][j]` at each node; i runs east and j north.
    #[example("angleGrid({{86deg, 86deg}, {100deg, 100deg}}, 10).angle({5, 5}) / 1deg => 3")]
    fn angleGrid(
        context: &mut Context,
        matrix: Array<Vec<Angle>>,
        cell: f64,
        #[default(DVec2::ZERO)] origin: DVec2,
    ) -> Result<Field> {
        context.spend_on(matrix.as_value())?;
        let radians = |column: Vec<Angle>| column.into_iter().map(|angle| angle.0).collect();
        let columns: Vec<_> = matrix.to_vec()?.into_iter().map(radians).collect();
        Ok(Field::from_angles(&columns, cell, origin)?)
    }

    /// A new field with this node fixed.
    #[example("angleGrid(2, 2, 1).pin(0, 1, 20deg).node(0, 1) / 1deg => 20")]
    fn pin(this: &Field, i: i64, j: i64, angle: Angle) -> Result<Field> {
        Ok(this.pin(i, j, angle.0)?)
    }

    /// A new field with the nodes within `buffer` to each side of the segment fixed to its direction.
    #[example("angleGrid(2, 2, 1).pinSegment({0, 0}, {2, 2}, 0.1).node(1, 1) / 1deg => 45")]
    fn pinSegment(context: &mut Context, this: &Field, from: DVec2, to: DVec2, buffer: f64) -> Result<Field> {
        paid_for(context, this.pin_segment([from, to], buffer)?)
    }

    /// The same for every edge of a shape's plan. A node near several takes the nearest.
    #[example(r#"angleGrid(4, 4, 1).pinOutline(shape { I("rect", {4, 4}) }, 0.1).isPinned(2, 1) => true"#)]
    fn pinOutline(context: &mut Context, this: &Field, shape: &ShapeRef, buffer: f64) -> Result<Field> {
        let site = context.site(shape)?;
        paid_for(context, this.pin_outline(&site, buffer)?)
    }

    /// A new field with the nodes within the radius fixed to point away from the centre.
    #[example("angleGrid(4, 4, 1).pinRadial({0, 0}, 3).node(1, 1) / 1deg => 45")]
    fn pinRadial(context: &mut Context, this: &Field, centre: DVec2, radius: f64) -> Result<Field> {
        paid_for(context, this.pin_radial(Radial { centre, radius })?)
    }

    /// A new field in which the free nodes vary as little as the pinned ones allow.
    #[example("format(angleGrid(4, 4, 1).pin(0, 0, 20deg).smooth().node(4, 4) / 1deg, 3) => 20.000")]
    fn smooth(context: &mut Context, this: &Field) -> Result<Field> {
        paid_for(context, this.smooth()?)
    }

    /// The angle at a plan point, from 0° up to 90°. Outside the grid, that at the nearest point of its edge.
    #[example("angleGrid(1, 1, 1).pin(1, 1, 10deg).angle({7, 7}) / 1deg => 10")]
    fn angle(this: &Field, point: DVec2) -> f64 {
        this.angle(point)
    }

    /// The angle at a node.
    #[example("angleGrid(1, 1, 1).pin(0, 0, 100deg).node(0, 0) / 1deg => 10")]
    fn node(this: &Field, i: i64, j: i64) -> Result<f64> {
        Ok(this.node(i, j)?)
    }

    /// Where a node is.
    #[example("angleGrid(4, 4, 5).point(1, 2) => {5, 10}")]
    fn point(this: &Field, i: i64, j: i64) -> Result<DVec2> {
        Ok(this.point(i, j)?)
    }

    /// Whether a node is fixed.
    #[example("angleGrid(1, 1, 1).isPinned(0, 0) => false")]
    fn isPinned(this: &Field, i: i64, j: i64) -> Result<bool> {
        Ok(this.is_pinned(i, j)?)
    }

    /// Whether the point is on the grid.
    #[example("angleGrid(2, 2, 5).covers({11, 0}) => false")]
    fn covers(this: &Field, point: DVec2) -> bool {
        this.covers(point)
    }

    /// Its cells from west to east.
    #[example("angleGrid(10, 4, 5).nx => 10")]
    #[property]
    fn nx(this: &Field) -> usize {
        this.nx()
    }

    /// Its cells from south to north.
    #[example("angleGrid(10, 4, 5).ny => 4")]
    #[property]
    fn ny(this: &Field) -> usize {
        this.ny()
    }

    /// The side of a cell.
    #[example("angleGrid(10, 4, 5).cell => 5")]
    #[property]
    fn cell(this: &Field) -> f64 {
        this.cell()
    }

    /// Its south-west corner.
    #[example("angleGrid(1, 1, 1, origin: {3, 4}).origin => {3, 4}")]
    #[property]
    fn origin(this: &Field) -> DVec2 {
        this.origin()
    }

    /// Its extent from west to east.
    #[example("angleGrid(10, 4, 5).width => 50")]
    #[property]
    fn width(this: &Field) -> f64 {
        this.size().x
    }

    /// Its extent from south to north.
    #[example("angleGrid(10, 4, 5).height => 20")]
    #[property]
    fn height(this: &Field) -> f64 {
        this.size().y
    }

    /// Up to `count` plan points along the field, the start included. It starts on the arm from `heading` up to 90°
    /// beyond it, and stops at the grid's edge.
    #[example("angleGrid(9, 9, 1).streamline({1, 1}, step: 2, count: 3) => {{1, 1}, {3, 1}, {5, 1}}")]
    fn streamline(
        context: &mut Context,
        this: &Field,
        start: DVec2,
        #[default(1.0)] step: f64,
        #[default(Angle(0.0))] heading: Angle,
        #[default(100)] count: usize,
    ) -> Result<NewArray<DVec2>> {
        let line = this.streamline(start, step, heading.0, count)?;
        context.spend(line.len())?;
        Ok(NewArray::of(line))
    }

    /// Segments that picture the field, two for each cross: by default a cross in each cell, a fifth of it long.
    #[example("angleGrid(3, 2, 1).crosses().length => 12")]
    fn crosses(
        context: &mut Context,
        this: &Field,
        spacing: Option<f64>,
        length: Option<f64>,
    ) -> Result<NewArray<NewArray<DVec2>>> {
        let segments = this.crosses(spacing, length)?;
        context.spend(segments.len())?;
        Ok(NewArray::of(segments.into_iter().map(NewArray::of)))
    }

    /// Shows a field, a line of plan points or several lines in the plan and the viewer. It is not part of the model.
    #[example("draw(angleGrid(3, 2, 1));", "terminals().length => 0")]
    fn draw(context: &mut InOrder, what: Drawable) -> Result<()> {
        let (kind, lines) = match what {
            Drawable::Lines(lines) => (DrawingKind::Line, lines),
            Drawable::Field(field) => {
                // Two segments to a cell, first side by side and then each as a line of its own.
                drop(memory::reserve(field.nx() * field.ny(), 2 * (32 + 56), Need::Layout));
                (DrawingKind::Field, field.crosses(None, None)?.into_iter().map(Vec::from).collect())
            }
        };
        context.spend(16 * lines.iter().map(Vec::len).sum::<usize>())?;
        memory::claim(lines.iter().map(|line| 24 + size_of_val(&line[..])).sum(), Need::Layout);
        context.draw(kind, lines);
        Ok(())
    }
);

object!(Field, Field, |field| format!("field of {} × {} cells of {} m", field.nx(), field.ny(), Number(field.cell())), alike if Field::eq);

const FIELD: Type = Type::of(Base::Field);

psm_type!(Alignment<'_> => Accepts::one_of(&[FIELD, Type::DOUBLE]).called("Field|angle").in_role(Role::Angle));

impl<'v> FromValue<'v> for Alignment<'v> {
    fn from_value(value: &'v Value) -> Result<Self> {
        match value {
            Value::Number(angle) => Ok(Alignment::Parallel(*angle)),
            field => FromValue::from_value(field).map(Alignment::Field),
        }
    }
}

psm_type!(Radial => f64::ACCEPTS.array());

impl FromValue<'_> for Radial {
    fn from_value(value: &Value) -> Result<Radial> {
        let [east, north, radius] = coordinates(value, "a radial is {east, north, radius}")?;
        Ok(Radial { centre: DVec2::new(east, north), radius })
    }
}

enum Drawable<'v> {
    Field(&'v Field),
    Lines(Vec<Vec<DVec2>>),
}

const LINE: Type = Type::DOUBLE.array().array();

psm_type!(Drawable<'_> => Accepts::one_of(&[FIELD, LINE, LINE.array()]).called("Field|point[]|point[][]"));

impl<'v> FromValue<'v> for Drawable<'v> {
    fn from_value(value: &'v Value) -> Result<Self> {
        let is_line =
            |member: &Value| member.with_members(|points| matches!(points.first(), None | Some(Value::Array(_))));
        Ok(match value {
            Value::Array(lines) if lines.read().iter().all(is_line) => Drawable::Lines(Vec::from_value(value)?),
            Value::Array(_) => Drawable::Lines(vec![Vec::from_value(value)?]),
            field => Drawable::Field(FromValue::from_value(field)?),
        })
    }
}

/// Counts a step for each cell of a field that took work on all of them.
fn paid_for(context: &mut Context, field: Field) -> Result<Field> {
    context.spend(field.nx() * field.ny()).map(|()| field)
}
