//! Operations that divide a shape. The machine runs them, since their pieces go on through the chain.

use psm_geometry::{Axis, ComponentKind, Corners, DivisionAxis, Number, Selector, Size};

use super::declare::{Array, FromValue, Rest, builtins, object, words};
use crate::failure::{Failure, Result};
use crate::machine::ir::ArmsOptions;
use crate::value::{Repeating, Value};

object!(Repeating, Size, |group| {
    let shown = |size: &Size| match *size {
        Size::Fixed(length) => Number(length).to_string(),
        Size::Share(share) => format!("{}%", Number(share * 100.0)),
        Size::Floating(weight) => format!("~{}", Number(weight)),
    };
    format!("repeating({})", Vec::from_iter(group.0.iter().map(shown)).join(", "))
});

builtins!(
    /// Cuts from the low end. A size is a length or angle (`2`), a share (`25%`), or floating (`~1`); floating sizes
    /// share what the others leave. Sizes that overflow are cut short; a rest that nothing takes is dropped, with a
    /// warning. Give one successor for all pieces, or one for each size.
    #[example(
        r#"rules { bar :: I("box", {10, 1, 1}) split("x", {2, ~1, 25%}) { a., b., c. }; }"#,
        r#"terminals("b")[0].sx => 5.5"#
    )]
    #[operation(Divide, Length)]
    fn split(axis: DivisionAxis, sizes: Array<Size>) {}

    /// A group among the sizes of a `split`, with a successor for each size in it. The other sizes take their nominal
    /// lengths first. A group with a floating size then fills the rest, as `repeat` does. One without repeats as often as
    /// it fits whole, and the floating sizes outside share what is left.
    #[example(
        r#"rules { wall :: I("box", {10, 3, 1}) split("x", {1, repeating(~1.7, 0.3), 1}) { end., window., pier., end. }; }"#,
        r#"solids("window").length => 4"#
    )]
    fn repeating(sizes: Rest<Size>) -> Result<Repeating> {
        sizes.iter().collect::<Result<_>>().map(Repeating)
    }

    /// Repeats a pattern of sizes to the end. Without floating sizes the last piece is cut short, and `offset` starts
    /// the pattern that far before the low end. With them, the pattern is stretched to fit a whole number of times.
    #[example(
        r#"rules { bar :: I("box", {10, 1, 1}) repeat("x", {~2.4}) { bay. }; }"#,
        r#"terminals("bay")[0].sx => 2.5"#
    )]
    #[operation(Divide, Length)]
    fn repeat(axis: DivisionAxis, sizes: Array<Size>, #[default(0.0)] offset: f64) {}

    /// With arms `{ selector: chain, … }`. Divides a flat sheet, a box or a prism into a `border` piece for each side
    /// and the `inside`. A border piece has x along its side and z outward. With `corners`, each corner goes whole to
    /// the side that starts or ends there, or is a piece `"apart"`, which the selector `corner` matches.
    #[example(
        r#"rules { mass :: I("box", {6, 1, 4}) inset(1) { border: wall., inside: void() room. }; }"#,
        r#"voids("room").volume() => 8"#
    )]
    #[operation(Arms, Inset)]
    fn inset(d: f64, #[default(Joints(Some(Corners::Mitred)))] corners: Joints) -> Result<ArmsOptions> {
        Ok(ArmsOptions { distance: d, corners: corners.0, ..ArmsOptions::DEFAULT })
    }

    /// With arms. Takes from a sheet the strips within `d` of the edges that an arm selects; `inside` is the rest.
    /// A side that is named has a strip of its own depth, whether an arm selects it or not.
    #[example(
        r#"rules { lot :: I("rect", {20, 30}) setback(5) { front: yard., inside: plot. }; }"#,
        r#"terminals("plot").area() => 500"#
    )]
    #[operation(Arms, Setback)]
    fn setback(
        d: Option<f64>,
        front: Option<f64>,
        back: Option<f64>,
        left: Option<f64>,
        right: Option<f64>,
        top: Option<f64>,
        bottom: Option<f64>,
    ) -> Result<ArmsOptions> {
        use Selector::{Back, Bottom, Front, Left, Right, Top};
        let sides = [(Front, front), (Back, back), (Left, left), (Right, right), (Top, top), (Bottom, bottom)];
        let sides = sides.map(|(side, distance)| Some((side, distance?)));
        if d.is_none() && sides == [None; 6] {
            return Err(
                Failure::new("`setback` needs a distance").hint("write setback(5), or setback(front: 3, back: 10)")
            );
        }
        Ok(ArmsOptions { distance: d.unwrap_or(0.0), sides, ..ArmsOptions::DEFAULT })
    }

    /// With arms. Gives the faces, edges, edges of each face, or vertices to the first arm that selects them. With `=`
    /// for `:`, all that an arm matches form one shape. `"noAlign"` keeps the parent's axes.
    #[example(
        r#"rules { mass :: I("box", {4, 3, 2}) comp("f") { top: roof., side: facade. }; }"#,
        r#"terminals("facade").area() => 36"#
    )]
    #[operation(Arms, Comp)]
    fn comp(kind: ComponentKind, #[default(Axes::Aligned)] axes: Axes) -> Result<ArmsOptions> {
        Ok(ArmsOptions { components: kind, aligns: axes == Axes::Aligned, ..ArmsOptions::DEFAULT })
    }
);

words!(DivisionAxis {
    "x" => DivisionAxis::Straight(Axis::X),
    "y" => DivisionAxis::Straight(Axis::Y),
    "z" => DivisionAxis::Straight(Axis::Z),
    "r" => DivisionAxis::R,
    "theta" => DivisionAxis::Theta,
    "phi" => DivisionAxis::Phi,
});

/// How the sides of an inset share its corners, unless those are pieces of their own.
#[derive(Clone, Copy, PartialEq)]
struct Joints(Option<Corners>);

words!(Joints {
    "mitred" => Joints(Some(Corners::Mitred)),
    "start" => Joints(Some(Corners::Start)),
    "end" => Joints(Some(Corners::End)),
    "apart" => Joints(None),
});

/// For the `corners` of an `inset`.
pub fn is_apart(word: &Value) -> bool {
    Joints::from_value(word).is_ok_and(|joints| joints.0.is_none())
}

words!(ComponentKind {
    "f" => ComponentKind::Face,
    "e" => ComponentKind::Edge,
    "fe" => ComponentKind::FaceEdge,
    "v" => ComponentKind::Vertex,
});

/// Those that a component gets.
#[derive(Clone, Copy, PartialEq)]
pub enum Axes {
    Aligned,
    Inherited,
}

words!(Axes { "align" => Axes::Aligned, "noAlign" => Axes::Inherited });
