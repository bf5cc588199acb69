//! Operations that grow a sheet.

use psm_geometry::Axis;
use psm_geometry::memory::{self, Need};

use super::{Entry, function, reshape};
use crate::failure::Result;
use crate::value::Value;

const BYTES_A_SWEPT_FACET: usize = 300;

pub const ENTRIES: &[Entry] = &[
    reshape(
        "extrude(double h)",
        "A sheet becomes a solid along its normal, backwards if `h` is negative. It keeps its axes.",
        "shape { I(\"rect\", {4, 5}) extrude(3) }.volume() => 60",
        |call| Ok(call.subject.extrude(call.number(0))?),
    ),
    reshape(
        "offset(double d)",
        "Grows a sheet's outline, mitred; shrinks it if `d` is negative. Corners sharper than 23° are cut off.",
        "shape { I(\"rect\", {4, 5}) offset(-1) }.area() => 6",
        |call| Ok(call.subject.offset(call.number(0))?),
    ),
    function(
        "Shape Shape.offset(double d)",
        "The same as a new shape.",
        "myShape.plan().offset(1).area() => 9",
        |call| {
            let grown = call.shape(0).offset(call.number(1))?;
            Ok(call.machine.free_shape(grown, &call.at(0).shape(), call.here).into())
        },
    ),
    reshape(
        "sweep(double[][] points)",
        "Carries a sheet along a line of points `{x, y, z}` in its own axes, mitred at the bends, and united \
         where it crosses itself.",
        "shape { I(\"rect\", {1, 1}) sweep({{0, 0, 0}, {0, 2, 0}, {3, 2, 0}}) }.volume() => 5",
        |call| {
            let path = call.at(0).members::<_, Result<Vec<_>>>(Value::point_in_space)?;
            let facets = path.len().saturating_mul(call.subject.form.facet_count(call.segments()));
            drop(memory::reserve(facets, BYTES_A_SWEPT_FACET, Need::Facets));
            Ok(call.subject.sweep(&path)?)
        },
    ),
    reshape(
        "roofHip(angle angle, double overhang = 0)",
        "A level sheet of any outline becomes a closed roof that slopes up from every edge.",
        "shape { I(\"rect\", {10, 6}) roofHip(45deg) }.volume() => 72",
        |call| Ok(call.subject.roof_hip(call.number(0), call.number(1))?),
    ),
    reshape(
        "roofGable(angle angle, double overhang = 0, \"auto\"|\"x\"|\"z\" ridge = \"auto\")",
        "A hip roof with its triangular ends stood upright. On a rectangle the ridge runs the long way, unless `ridge` \
         says otherwise.",
        "shape { I(\"rect\", {10, 6}) roofGable(45deg) }.volume() => 90",
        |call| {
            Ok(call.subject.roof_gable(
                call.number(0),
                call.number(1),
                call.pick(2, [None, Some(Axis::X), Some(Axis::Z)]),
            )?)
        },
    ),
    reshape(
        "roofShed(angle angle)",
        "One plane, rising from the front.",
        "shape { I(\"rect\", {10, 6}) roofShed(45deg) }.volume() => 180",
        |call| Ok(call.subject.roof_shed(call.number(0))?),
    ),
];
