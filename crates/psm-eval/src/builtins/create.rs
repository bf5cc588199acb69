//! Operations that make a shape or place it.

use glam::{DVec2, DVec3};
use psm_geometry::memory::{self, Need};
use psm_geometry::planar::Polygon;
use psm_geometry::{Direction, Number, Primitive, Shape};

use super::declare::{Angle, Array, Context, Rest, builtins, words};
use crate::failure::{Failure, Result, listed};
use crate::value::{LONGEST, quoted};

/// Beyond this, lengths have no meaning, and their cubes would not be finite.
const FARTHEST: f64 = 1e50;
/// While an outline is checked for crossings.
const BYTES_A_CORNER: usize = 220;

builtins!(
    /// A new shape at the predecessor's centre, with its axes but not its scale. The first `I` of a chain replaces the
    /// predecessor; each further one adds a shape. A run of `T`, `R` and `S` just before it places the new shape alone.
    /// The table of primitives gives each type's params.
    #[example(r#"shape { I("box", {2, 3, 4}) }.volume() => 24"#)]
    #[operation(Create)]
    fn I(context: &Context, r#type: &str, params: Vec<f64>) -> Result<Shape> {
        Ok(primitive_named(r#type)?.build(context.subject.frame, &params)?)
    }

    /// A sheet through plan points `{east, north}`, in either winding, with any holes.
    #[example(r#"shape { I("polygon", {{0, 0}, {4, 0}, {0, 3}}) }.area() => 6"#)]
    #[operation(Create)]
    fn I(
        context: &mut Context,
        r#type: Outlined,
        outline: Array<DVec2>,
        #[default(Array::empty())] holes: Array<Vec<DVec2>>,
    ) -> Result<Shape> {
        let Outlined::Polygon = r#type;
        context.spend(outline.len())?;
        let corners = [outline.as_value(), holes.as_value()].map(|rings| rings.weight(LONGEST) / 3).iter().sum();
        let _room = memory::reserve(corners, BYTES_A_CORNER, Need::Facets);
        let holes = holes.to_vec()?;
        Ok(Shape::polygon(context.subject.frame, &Polygon::new(outline.to_vec()?, holes)?))
    }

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

    /// Turns about the centre: about x, then y, then z, as they were before this call.
    #[example("shape { R(0, 90deg, 0) T(3, 0, 0) }.z => -3")]
    #[operation(Motion)]
    fn R(context: &Context, x: Angle, y: Angle, z: Angle) -> Result<Shape> {
        Ok(Shape { frame: context.subject.frame.rotated(DVec3::new(x.0, y.0, z.0)), ..context.subject.clone() })
    }

    /// Scales about the centre. A negative factor mirrors.
    #[example("shape { S(2, 3, 1) }.volume() => 6")]
    #[operation(Motion)]
    fn S(context: &Context, x: f64, y: f64, z: f64) -> Result<Shape> {
        let mut shape = context.subject.clone();
        shape.scale(DVec3::new(x, y, z))?;
        Ok(shape)
    }

    /// Scales to these sizes, about the centre. An axis with no extent keeps none.
    #[example("shape { size(4, 1, 0.5) }.sx => 4")]
    #[operation(Reshape)]
    fn size(context: &Context, sx: f64, sy: f64, sz: f64) -> Result<Shape> {
        let mut shape = context.subject.clone();
        shape.resize(DVec3::new(sx, sy, sz))?;
        Ok(shape)
    }

    /// Moves the shape until these sides meet the same sides of the shape that the chain began with.
    #[example(r#"shape { size(0.5, 0.5, 0.5) align("bottom", "left") }.min => {-0.5, -0.5, -0.25}"#)]
    #[operation(Reshape)]
    fn align(context: &Context, sides: Rest<Direction>) -> Result<Shape> {
        let sides = sides.iter().collect::<Result<Vec<_>>>()?;
        if sides.iter().any(|one| sides.iter().any(|other| one.axis == other.axis && one.positive != other.positive)) {
            return Err(
                Failure::new("a shape cannot be aligned with two opposite sides").hint("`size` changes its size")
            );
        }
        let mut shape = context.subject.clone();
        shape.align(&sides, context.here.start);
        Ok(shape)
    }

    /// Turns the axes about y, and not the geometry: x to this plan angle, or else along the long side of the smallest
    /// enclosing rectangle.
    #[example(r#"shape { I("rect", {2, 5}) orient() }.sx => 5"#)]
    #[operation(Reshape)]
    fn orient(context: &Context, angle: Option<Angle>) -> Result<Shape> {
        Ok(context.subject.oriented(angle.map(|angle| angle.0), context.segments())?)
    }

    /// Replaces the shape by its bounding box. A sector's box is turned to it, with z outward.
    #[example(r#"shape { I("sphere", {1}) bounds() }.volume() => 8"#)]
    #[operation(Reshape)]
    fn bounds(context: &Context) -> Result<Shape> {
        Ok(context.subject.bounding_box())
    }

    /// An OBJ, STL or glTF model in place of the shape, stretched to fill its box or with its proportions kept. With
    /// `looks`, it keeps the file's texture coordinates, materials and textures until it is cut.
    #[example(r#"shape { size(1, 2, 3) loadModel("wedge.obj") }.volume() => 1"#)]
    #[operation(Restyle)]
    fn loadModel(
        context: &mut Context,
        file: &str,
        #[default(Fitting::Stretch)] fit: Fitting,
        #[default(false)] looks: bool,
    ) -> Result<super::declare::Restyled> {
        let (style, keeps_proportions) = (context.here.style, fit == Fitting::KeepProportions);
        if !looks {
            let shape = context.subject.filled_with(&*context.read_model(file)?, keeps_proportions)?;
            return Ok((Some(shape), context.styles_mut().without_skin(style)));
        }
        let skin = context.read_skin(file)?;
        let shape = context.subject.filled_with(skin.mesh(), keeps_proportions)?;
        let (styles, inherited) = (context.styles(), context.styles().get(style));
        let texturing =
            styles.texturing(inherited.texturing()).with_skin(skin, styles.appearance(inherited.appearance));
        Ok((Some(shape), context.styles_mut().with_texturing(style, texturing)))
    }
);

/// The types of shape that are made from points.
#[derive(Clone, Copy, PartialEq)]
enum Outlined {
    Polygon,
}

words!(Outlined { "polygon" => Outlined::Polygon });

words!(Direction {
    "left" => Direction::LEFT,
    "right" => Direction::RIGHT,
    "bottom" => Direction::BOTTOM,
    "top" => Direction::TOP,
    "back" => Direction::BACK,
    "front" => Direction::FRONT,
});

#[derive(Clone, Copy, PartialEq)]
enum Fitting {
    Stretch,
    KeepProportions,
}

words!(Fitting { "stretch" => Fitting::Stretch, "keep" => Fitting::KeepProportions });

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
