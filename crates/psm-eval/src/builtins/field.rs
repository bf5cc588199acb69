//! Angle fields, and showing them.

use std::sync::Arc;

use glam::DVec2;
use psm_geometry::Number;
use psm_geometry::memory::{self, Need};
use psm_model::{Drawing, DrawingKind};
use psm_site::{Field, FieldAxis, FieldGuides, Radial};

use super::create::points;
use super::layout::site_of;
use super::{Call, Entry, function};
use crate::failure::{Failure, Result};
use crate::types::Base;
use crate::value::{Object, Value};

pub const ENTRIES: &[Entry] = &[
    function(
        "Field angleField(Shape site, double cell = auto, double buffer = auto, point[][] axes = {}, double[] axisBuffers = {}, double[][] radials = {})",
        "A smooth field that follows the site's outline and holes, then each axis `{from, to}`, then each radial \
         `{east, north, radius}`. `cell` is a twentieth of the site's longer side, and `buffer` two cells.",
        "angleField(shape { R(0, 30deg, 0) I(\"rect\", {200, 120}) }).angle({0, 0}) / 1deg => 30",
        angle_field,
    ),
    function(
        "Field angleGrid(int nx, int ny, double cell, point origin = {0, 0})",
        "A field of nx by ny cells, all 0° and none pinned.",
        "angleGrid(10, 4, 5).width => 50",
        |call| {
            let field = Field::grid(call.count(0, "nx")?, call.count(1, "ny")?, call.number(2), origin(call, 3)?)?;
            whole(call, field)
        },
    ),
    function(
        "Field angleGrid(angle[][] matrix, double cell, point origin = {0, 0})",
        "A field with the angle `matrix[i][j]` at each node; i runs east and j north.",
        "angleGrid({{86deg, 86deg}, {100deg, 100deg}}, 10).angle({5, 5}) / 1deg => 3",
        |call| {
            call.machine.weigh(&call.at(0).clone(), call.span)?;
            let angles: Vec<_> = call.at(0).members(|column| column.members(Value::number));
            Ok(Value::of_object(Field::from_angles(&angles, call.number(1), origin(call, 2)?)?))
        },
    ),
    function(
        "Field Field.pin(int i, int j, angle angle)",
        "A new field with this node fixed.",
        "angleGrid(2, 2, 1).pin(0, 1, 20deg).node(0, 1) / 1deg => 20",
        |call| {
            let (field, i, j) = node(call)?;
            Ok(Value::of_object(field.pin(i, j, call.number(3))?))
        },
    ),
    function(
        "Field Field.pinSegment(point from, point to, double buffer)",
        "A new field with the nodes within `buffer` to each side of the segment fixed to its direction.",
        "angleGrid(2, 2, 1).pinSegment({0, 0}, {2, 2}, 0.1).node(1, 1) / 1deg => 45",
        |call| whole(call, own(call)?.pin_segment([call.point(1)?, call.point(2)?], call.number(3))?),
    ),
    function(
        "Field Field.pinOutline(Shape shape, double buffer)",
        "The same for every edge of a shape's plan. A node near several takes the nearest.",
        "angleGrid(4, 4, 1).pinOutline(shape { I(\"rect\", {4, 4}) }, 0.1).isPinned(2, 1) => true",
        |call| {
            let site = site_of(call, 1)?;
            whole(call, own(call)?.pin_outline(&site, call.number(2))?)
        },
    ),
    function(
        "Field Field.pinRadial(point centre, double radius)",
        "A new field with the nodes within the radius fixed to point away from the centre.",
        "angleGrid(4, 4, 1).pinRadial({0, 0}, 3).node(1, 1) / 1deg => 45",
        |call| whole(call, own(call)?.pin_radial(Radial { centre: call.point(1)?, radius: call.number(2) })?),
    ),
    function(
        "Field Field.smooth()",
        "A new field in which the free nodes vary as little as the pinned ones allow.",
        "format(angleGrid(4, 4, 1).pin(0, 0, 20deg).smooth().node(4, 4) / 1deg, 3) => 20.000",
        |call| whole(call, own(call)?.smooth()?),
    ),
    function(
        "double Field.angle(point point)",
        "The angle at a plan point, from 0° up to 90°. Outside the grid, that at the nearest point of its edge.",
        "angleGrid(1, 1, 1).pin(1, 1, 10deg).angle({7, 7}) / 1deg => 10",
        |call| Ok(own(call)?.angle(call.point(1)?).into()),
    ),
    function(
        "double Field.node(int i, int j)",
        "The angle at a node.",
        "angleGrid(1, 1, 1).pin(0, 0, 100deg).node(0, 0) / 1deg => 10",
        |call| node(call).and_then(|(field, i, j)| Ok(field.node(i, j)?.into())),
    ),
    function(
        "point Field.point(int i, int j)",
        "Where a node is.",
        "angleGrid(4, 4, 5).point(1, 2) => {5, 10}",
        |call| node(call).and_then(|(field, i, j)| Ok(field.point(i, j)?.into())),
    ),
    function(
        "boolean Field.isPinned(int i, int j)",
        "Whether a node is fixed.",
        "angleGrid(1, 1, 1).isPinned(0, 0) => false",
        |call| node(call).and_then(|(field, i, j)| Ok(field.is_pinned(i, j)?.into())),
    ),
    function(
        "boolean Field.covers(point point)",
        "Whether the point is on the grid.",
        "angleGrid(2, 2, 5).covers({11, 0}) => false",
        |call| Ok(own(call)?.covers(call.point(1)?).into()),
    ),
    function("int Field.nx", "Its cells from west to east.", "angleGrid(10, 4, 5).nx => 10", |call| {
        Ok(own(call)?.nx().into())
    }),
    function("int Field.ny", "Its cells from south to north.", "angleGrid(10, 4, 5).ny => 4", |call| {
        Ok(own(call)?.ny().into())
    }),
    function("double Field.cell", "The side of a cell.", "angleGrid(10, 4, 5).cell => 5", |call| {
        Ok(own(call)?.cell().into())
    }),
    function(
        "point Field.origin",
        "Its south-west corner.",
        "angleGrid(1, 1, 1, origin: {3, 4}).origin => {3, 4}",
        |call| Ok(own(call)?.origin().into()),
    ),
    function("double Field.width", "Its extent from west to east.", "angleGrid(10, 4, 5).width => 50", |call| {
        Ok(own(call)?.size().x.into())
    }),
    function("double Field.height", "Its extent from south to north.", "angleGrid(10, 4, 5).height => 20", |call| {
        Ok(own(call)?.size().y.into())
    }),
    function(
        "point[] Field.streamline(point start, double step = 1, angle heading = 0, int count = 100)",
        "Up to `count` plan points along the field, the start included. It starts on the arm from `heading` up to \
         90° beyond it, and stops at the grid's edge.",
        "angleGrid(9, 9, 1).streamline({1, 1}, step: 2, count: 3) => {{1, 1}, {3, 1}, {5, 1}}",
        |call| {
            let line =
                own(call)?.streamline(call.point(1)?, call.number(2), call.number(3), call.count(4, "count")?)?;
            call.spend(line.len())?;
            Ok(Value::array(line))
        },
    ),
    function(
        "point[][] Field.crosses(double spacing = auto, double length = auto)",
        "Segments that picture the field, two for each cross: by default a cross in each cell, a fifth of it long.",
        "angleGrid(3, 2, 1).crosses().length => 12",
        |call| {
            let segments = own(call)?.crosses(call.optional_number(1), call.optional_number(2))?;
            call.spend(segments.len())?;
            Ok(Value::array(segments.into_iter().map(Value::array)))
        },
    ),
    function(
        "draw(Field|point[]|point[][] what)",
        "Shows a field, a line of plan points or several lines in the plan and the viewer. It is not part of the model.",
        "draw(angleGrid(3, 2, 1));\nterminals().length => 0",
        draw,
    ),
];

impl Object for Field {
    fn base(&self) -> Base {
        Base::Field
    }

    fn in_words(&self) -> String {
        format!("field of {} × {} cells of {} m", self.nx(), self.ny(), Number(self.cell()))
    }
}

fn own(call: &Call) -> Result<Arc<Field>> {
    call.object(0)
}

fn node(call: &Call) -> Result<(Arc<Field>, i64, i64)> {
    Ok((own(call)?, call.number(1) as i64, call.number(2) as i64))
}

fn origin(call: &Call, position: usize) -> Result<DVec2> {
    call.given(position).map_or(Ok(DVec2::ZERO), Value::point)
}

/// A field that took work on every node.
fn whole(call: &mut Call, field: Field) -> Result<Value> {
    call.spend(field.nx() * field.ny())?;
    Ok(Value::of_object(field))
}

fn angle_field(call: &mut Call) -> Result<Value> {
    let list = |position| call.given(position).map(|list| list.with_members(<[Value]>::to_vec)).unwrap_or_default();
    let (axes, buffers) = (list(3), list(4));
    if !buffers.is_empty() && buffers.len() != axes.len() {
        return Err(Failure::new(format!("`axes` has {} members but `axisBuffers` has {}", axes.len(), buffers.len())));
    }
    let axis = |(at, axis): (usize, &Value)| {
        let ends = points(axis)?.try_into().map_err(|_| Failure::new("an axis is two plan points, {from, to}"))?;
        Ok(FieldAxis { ends, buffer: buffers.get(at).map(Value::number) })
    };
    let radial = |radial: &Value| {
        let [east, north, radius] = radial.coordinates("a radial is {east, north, radius}")?;
        Ok(Radial { centre: DVec2::new(east, north), radius })
    };
    let guides = FieldGuides {
        cell: call.optional_number(1),
        buffer: call.optional_number(2),
        axes: axes.iter().enumerate().map(axis).collect::<Result<_>>()?,
        radials: list(5).iter().map(radial).collect::<Result<_>>()?,
    };
    let site = site_of(call, 0)?;
    whole(call, Field::of_site(&site, &guides)?)
}

fn draw(call: &mut Call) -> Result<Value> {
    let what = call.at(0).clone();
    if let Ok(field) = own(call) {
        // Two segments to a cell, first side by side and then each as a line of its own.
        drop(memory::reserve(field.nx() * field.ny(), 2 * (32 + 56), Need::Layout));
    }
    let holds_points =
        |list: &Value| list.with_members(|members| matches!(members.first(), None | Some(Value::Array(_))));
    let (kind, lines): (_, Vec<Vec<_>>) = match &what {
        Value::Object(_) => (DrawingKind::Field, own(call)?.crosses(None, None)?.into_iter().map(Vec::from).collect()),
        _ if what.with_members(|members| members.iter().all(holds_points)) => {
            (DrawingKind::Line, what.members::<_, Result<_>>(points)?)
        }
        _ => (DrawingKind::Line, vec![points(&what)?]),
    };
    call.spend(16 * lines.iter().map(Vec::len).sum::<usize>())?;
    memory::claim(lines.iter().map(|line| 24 + size_of_val(&line[..])).sum(), Need::Layout);
    let site = call.machine.job.site.map(|(at, _)| at);
    call.machine.needs_order()?;
    memory::grow(&mut call.machine.model.drawings, 1, Need::Layout);
    call.machine.model.drawings.push(Drawing { kind, lines, site });
    Ok(Value::Unset)
}
