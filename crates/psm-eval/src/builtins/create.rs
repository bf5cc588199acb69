//! Operations that make a shape or place it.

use glam::{DVec2, DVec3};
use psm_geometry::memory::{self, Need};
use psm_geometry::planar::Polygon;
use psm_geometry::{Direction, Number, Primitive, Shape};

use super::{Action, Call, Entry, entry, reshape};
use crate::failure::{Failure, Result, listed};
use crate::value::{LONGEST, Value, quoted};

/// Beyond this, lengths have no meaning, and their cubes would not be finite.
const FARTHEST: f64 = 1e50;
/// While an outline is checked for crossings.
const BYTES_A_CORNER: usize = 220;

pub const ENTRIES: &[Entry] = &[
    entry(
        "I(String type, double[] params)",
        "A new shape at the predecessor's centre, with its axes but not its scale. The first `I` of a chain replaces \
         the predecessor; each further one adds a shape. A run of `T`, `R` and `S` just before it places the new shape \
         alone. The table of primitives gives each type's params.",
        "shape { I(\"box\", {2, 3, 4}) }.volume() => 24",
        Action::Create(|call| {
            let params: Vec<_> = call.at(1).members(Value::number);
            Ok(primitive_named(call.text(0))?.build(call.subject.frame, &params)?)
        }),
    ),
    entry(
        "I(\"polygon\" type, point[] outline, point[][] holes = {})",
        "A sheet through plan points `{east, north}`, in either winding, with any holes.",
        "shape { I(\"polygon\", {{0, 0}, {4, 0}, {0, 3}}) }.area() => 6",
        Action::Create(polygon),
    ),
    entry(
        "T(double x, double y, double z)",
        "Moves along the shape's own axes, in metres.",
        "shape { T(0, 2, 0) }.y => 2",
        Action::Motion(translate),
    ),
    entry(
        "R(angle x, angle y, angle z)",
        "Turns about the centre: about x, then y, then z, as they were before this call.",
        "shape { R(0, 90deg, 0) T(3, 0, 0) }.z => -3",
        Action::Motion(|call| Ok(Shape { frame: call.subject.frame.rotated(call.vector()), ..call.subject.clone() })),
    ),
    entry(
        "S(double x, double y, double z)",
        "Scales about the centre. A negative factor mirrors.",
        "shape { S(2, 3, 1) }.volume() => 6",
        Action::Motion(|call| changed(call, |shape| Ok(shape.scale(call.vector())?))),
    ),
    reshape(
        "size(double sx, double sy, double sz)",
        "Scales to these sizes, about the centre. An axis with no extent keeps none.",
        "shape { size(4, 1, 0.5) }.sx => 4",
        |call| changed(call, |shape| Ok(shape.resize(call.vector())?)),
    ),
    reshape(
        "align(\"left\"|\"right\"|\"bottom\"|\"top\"|\"back\"|\"front\" sides...)",
        "Moves the shape until these sides meet the same sides of the shape that the chain began with.",
        "shape { size(0.5, 0.5, 0.5) align(\"bottom\", \"left\") }.min => {-0.5, -0.5, -0.25}",
        align,
    ),
    reshape(
        "orient(angle angle = auto)",
        "Turns the axes about y, and not the geometry: x to this plan angle, or else along the long side of the \
         smallest enclosing rectangle.",
        "shape { I(\"rect\", {2, 5}) orient() }.sx => 5",
        |call| Ok(call.subject.oriented(call.optional_number(0), call.segments())?),
    ),
    reshape(
        "bounds()",
        "Replaces the shape by its bounding box. A sector's box is turned to it, with z outward.",
        "shape { I(\"sphere\", {1}) bounds() }.volume() => 8",
        |call| Ok(call.subject.bounding_box()),
    ),
    reshape(
        "loadModel(String file, \"stretch\"|\"keep\" fit = \"stretch\")",
        "An OBJ, STL or glTF model in place of the shape, stretched to fill its box or with its proportions kept.",
        "shape { size(1, 2, 3) loadModel(\"wedge.obj\") }.volume() => 1",
        |call| {
            let model = call.read(call.text(0), |resources, name| resources.model(name))?;
            Ok(call.subject.filled_with(&model, call.pick(1, [false, true]))?)
        },
    ),
];

pub fn primitive_named(name: &str) -> Result<Primitive> {
    Primitive::named(name).ok_or_else(|| {
        if name.eq_ignore_ascii_case("polygon") {
            return Failure::new("a polygon is made from plan points, not from single numbers")
                .hint("write I(\"polygon\", {{0, 0}, {4, 0}, {0, 3}})");
        }
        let names = || Primitive::ALL.iter().map(|one| one.name()).chain(["polygon"]);
        Failure::new(format!("there is no type of shape {}", quoted(name)))
            .hint(format!("the types are {}", listed(names(), "and")))
            .suggesting(name, names())
    })
}

pub fn points(list: &Value) -> Result<Vec<DVec2>> {
    list.members(Value::point)
}

fn polygon(call: &mut Call) -> Result<Shape> {
    call.spend_on(1)?;
    let corners = call.arguments()[1..].iter().map(|ring| ring.weight(LONGEST) / 3).sum();
    let _room = memory::reserve(corners, BYTES_A_CORNER, Need::Facets);
    let holes = call.given(2).map_or(Ok(Vec::new()), |holes| holes.members(points))?;
    Ok(Shape::polygon(call.subject.frame, &Polygon::new(points(call.at(1))?, holes)?))
}

fn translate(call: &mut Call) -> Result<Shape> {
    let frame = call.subject.frame.moved_to(call.vector());
    if !frame.origin.abs().cmplt(DVec3::splat(FARTHEST)).all() {
        return Err(Failure::new(format!("this moves the shape more than {} m away", Number(FARTHEST))));
    }
    Ok(Shape { frame, ..call.subject.clone() })
}

fn align(call: &mut Call) -> Result<Shape> {
    use Direction as To;
    let meanings = [To::LEFT, To::RIGHT, To::BOTTOM, To::TOP, To::BACK, To::FRONT];
    let sides: Vec<_> = (0..call.arguments().len()).map(|at| call.pick(at, meanings)).collect();
    if sides.iter().any(|one| sides.iter().any(|other| one.axis == other.axis && one.positive != other.positive)) {
        return Err(Failure::new("a shape cannot be aligned with two opposite sides").hint("`size` changes its size"));
    }
    changed(call, |shape| {
        shape.align(&sides, call.here.start);
        Ok(())
    })
}

pub fn changed(call: &Call, change: impl FnOnce(&mut Shape) -> Result<()>) -> Result<Shape> {
    let mut shape = call.subject.clone();
    change(&mut shape).map(|()| shape)
}
