//! Operations that make a shape.

use glam::DVec2;
use psm_geometry::memory::{self, Need};
use psm_geometry::planar::Polygon;
use psm_geometry::{Primitive, Shape};

use super::declare::{Array, Context, builtins, words};
use crate::failure::{Failure, Result, listed};
use crate::value::{LONGEST, quoted};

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
