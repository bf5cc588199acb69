//! Scenes: what stands around a site, and lines of sight through it.

use glam::DVec3;
use psm_geometry::Number;
use psm_model::Kind;
use psm_scene::{Face, Scene};

use super::declare::{Accepts, Context, FromValue, InOrder, NewArray, QueryText, builtins, object, psm_type};
use super::points::Point;
use super::queries::{EVERYTHING, parse_and_check};
use crate::failure::{Failure, Result, counted};
use crate::types::Type;
use crate::value::{FreeShape, ShapeRef, Value};

/// One ray, or one flat face that is looked for in a scene, is worth about so many steps.
const STEPS_PER_RAY: usize = 20;
const STEPS_PER_PATCH: usize = 100;

object!(Scene, Scene, |scene| format!("a scene of {}", counted(scene.terminal_count(), "shape")), alike if Scene::eq);

builtins!(
    /// A frozen view of the terminals that a query finds: this site's as they stand now, and those of `before` and of
    /// all other sites as they stood when this stage began. Voids are not in it.
    #[example("rules { a :: { wall., void() room. }; }", "scene() => a scene of 1 shape")]
    fn scene(context: &mut InOrder, #[default(EVERYTHING)] query: QueryText) -> Result<Scene> {
        let parsed = parse_and_check(context, &query, false)?;
        context.scene(query.0, &parsed)
    }

    /// Copies of those of its terminals that a query finds, with their attributes.
    #[example(r#"rules { a :: set("year", 1890) wall.; }"#, r#"scene().terminals("wall")[0].@year => 1890"#)]
    fn terminals(
        context: &mut Context,
        this: &Scene,
        #[default(EVERYTHING)] query: QueryText,
    ) -> Result<NewArray<FreeShape>> {
        let found = this.terminals(query.0, &*parse_and_check(context, &query, false)?);
        context.copies(found).map(NewArray::of)
    }

    /// Those of them that are solid.
    #[example(r#"rules { a :: { wall., face("top") roof. }; }"#, "scene().solids()[0].label => wall")]
    fn solids(
        context: &mut Context,
        this: &Scene,
        #[default(EVERYTHING)] query: QueryText,
    ) -> Result<NewArray<FreeShape>> {
        let mut found = this.terminals(query.0, &*parse_and_check(context, &query, false)?);
        found.retain(|terminal| terminal.kind() == Kind::Solid);
        context.copies(found).map(NewArray::of)
    }

    /// Copies of its terminals that are at most this far from a shape. If the shape is in the scene, it is among them.
    #[example("rules { a :: T(5, 0, 0) shed.; }", "scene().near(myShape, 4).length => 1")]
    fn near(context: &mut Context, this: &Scene, shape: &ShapeRef, distance: f64) -> Result<NewArray<FreeShape>> {
        context.spend(STEPS_PER_PATCH)?;
        let found = this.near(&context.geometry(shape), not_negative(distance, "distance")?)?;
        context.copies(found).map(NewArray::of)
    }

    /// The share of a shape's face, from 0 to 1, that has a solid straight in front of it within this distance. The
    /// face of a sheet is the sheet, and that of a solid is its front.
    #[example("rules { a :: T(0.25, 0, 1) shed.; }", "scene().covered(myShape) => 0.75")]
    fn covered(context: &mut Context, this: &Scene, shape: &ShapeRef, #[default(0.1)] within: f64) -> Result<f64> {
        let face = face_of(context, shape)?;
        context.spend(face.patch_count() * STEPS_PER_PATCH)?;
        Ok(this.covered(&face, not_negative(within, "within")?))
    }

    /// Whether the line between two points is free. A shape stands for the middle of its face.
    #[example("rules { a :: shed.; }", "scene().sees({-2, 0, 0}, {2, 0, 0}) => false")]
    fn sees(context: &mut Context, this: &Scene, from: Viewpoint, to: Viewpoint) -> Result<bool> {
        context.spend(STEPS_PER_RAY)?;
        Ok(this.sees(from.point(context)?, to.point(context)?))
    }

    /// The distance from a point to the first surface in a direction, or −1 if there is none.
    #[example("rules { a :: shed.; }", "scene().reach({-2, 0, 0}, {1, 0, 0}) => 1.5")]
    fn reach(context: &mut Context, this: &Scene, from: Viewpoint, direction: Point) -> Result<f64> {
        context.spend(STEPS_PER_RAY)?;
        let direction = (direction.0 / direction.0.abs().max_element()).try_normalize().ok_or_else(|| {
            Failure::new("this direction has no length, so it points nowhere").hint("{0, 1, 0} points up")
        })?;
        let start = match from {
            Viewpoint::Point(point) => point,
            Viewpoint::Shape(shape) => face_of(context, &shape)?.centre()?.point_towards(direction),
        };
        Ok(this.reach(start, direction).unwrap_or(-1.0))
    }
);

pub fn face_of(context: &Context, shape: &ShapeRef) -> Result<Face> {
    Ok(Face::of(&context.geometry(shape), context.segments())?)
}

pub fn not_negative(number: f64, name: &str) -> Result<f64> {
    if number < 0.0 {
        return Err(Failure::new(format!("`{name}` cannot be negative, but is {}", Number(number))));
    }
    Ok(number)
}

enum Viewpoint {
    Point(DVec3),
    Shape(ShapeRef),
}

psm_type!(Viewpoint => Accepts::one_of(&[Type::DOUBLE.array(), Type::SHAPE]));

impl FromValue<'_> for Viewpoint {
    fn from_value(value: &Value) -> Result<Viewpoint> {
        match value {
            Value::Shape(shape) => Ok(Viewpoint::Shape(shape.clone())),
            other => Point::from_value(other).map(|point| Viewpoint::Point(point.0)),
        }
    }
}

impl Viewpoint {
    fn point(&self, context: &Context) -> Result<DVec3> {
        match self {
            Viewpoint::Point(point) => Ok(*point),
            Viewpoint::Shape(shape) => Ok(face_of(context, shape)?.centre()?.point()),
        }
    }
}
