//! Operations that find the room to build on a lot.

use psm_geometry::{Axis, Number, Shape, Size};
use psm_syntax::Diagnostic;

use super::declare::{Angle, Array, Context, Parts, Seeded, builtins, words};
use crate::failure::Result;
use crate::machine::Random;

builtins!(
    /// The largest rectangle inside a flat sheet, along the sheet's axes.
    #[example(r#"shape { I("polygon", {{0, 0}, {8, 0}, {0, 6}}) innerRect() }.area() => 12"#)]
    #[operation(Reshape)]
    fn innerRect(context: &Context) -> Result<Shape> {
        Ok(context.subject.inner_rect()?)
    }

    /// As `split`, with sizes that are areas in m², shares of the area, or floating. It divides a flat sheet, or a box
    /// or a prism by the area of its base.
    #[example(
        r#"rules { lot :: I("polygon", {{0, 0}, {8, 0}, {0, 6}}) splitArea("x", {18, ~1}) { a., b. }; }"#,
        r#"terminals("a")[0].sx => 4"#
    )]
    #[operation(Divide, Area)]
    fn splitArea(axis: StraightAxis, sizes: Array<Size>) {}

    /// Divides a flat sheet, a box or a prism into convex pieces, the largest first. Right angles give rectangles.
    #[example(
        r#"rules { lot :: I("polygon", {{0, 0}, {9, 0}, {9, 3}, {4, 3}, {4, 8}, {0, 8}}) convexify() wing.; }"#,
        r#"terminals("wing").length => 2"#
    )]
    #[operation(Parts)]
    fn convexify(context: &Context) -> Result<Parts> {
        Ok(Parts::Only(context.subject.convexify()?))
    }

    /// Divides a sheet into random points that are at least `gap` apart, each with the sheet's axes. It warns if fewer
    /// find a place. An optional second successor gets the sheet.
    #[example(
        r#"rules { park :: I("rect", {40, 30}) scatter(12, gap: 4) I("sphere", {2}) tree.; }"#,
        r#"solids("tree").length => 12"#
    )]
    #[operation(Parts)]
    fn scatter(context: &mut Seeded, count: usize, #[default(0.0)] gap: f64) -> Result<Parts> {
        let mut random = Random::new(context.draw_seed(), (0, 0));
        let points = context.subject.scatter(count, gap, || random.fraction())?;
        context.spend(points.len())?;
        if points.len() < count {
            let message = format!("only {} of {count} points found a place {} m apart", points.len(), Number(gap));
            context.warn(|| Diagnostic::warning(None, message).with_hint("ask for fewer points, or a smaller gap"));
        }
        Ok(Parts::Both([points, vec![context.subject.clone()]]))
    }

    /// A level sheet of any outline becomes the volume under `height`, and under planes that rise inward at `angle`
    /// from the height `base` above each edge.
    #[example(r#"shape { I("rect", {12, 12}) envelope(13, 10, 45deg) }.volume() => 1692"#)]
    #[operation(Reshape)]
    fn envelope(context: &Context, height: f64, base: f64, angle: Angle) -> Result<Shape> {
        Ok(context.subject.envelope(height, base, angle.0)?)
    }
);

/// Its words are in the order of `Axis::ALL`.
#[derive(Clone, Copy, PartialEq)]
struct StraightAxis(Axis);

words!(StraightAxis { "x" => StraightAxis(Axis::X), "y" => StraightAxis(Axis::Y), "z" => StraightAxis(Axis::Z) });
