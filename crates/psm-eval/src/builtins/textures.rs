//! Operations that say where pictures lie.

use glam::{DVec2, UVec2};
use psm_geometry::Number;
use psm_model::{AtlasTile, Mapping, Planar, StyleId};

use super::appearance::SMALLEST_PICTURE;
use super::declare::{Context, FromValue, Literal, Restyled, builtins, coordinates, psm_type, words};
use crate::failure::{Failure, Result};
use crate::value::Value;

/// Metres; texture coordinates must fit single precision.
const LARGEST_OFFSET: f64 = 1e9;
/// No picture has more pixels a side.
const MOST_TILES: f64 = 16_384.0;

builtins!(
    /// Fixes the texture to the shape's present x and y, with a picture of this size at its lower left corner, or
    /// `offset` metres to the right of it and above. Its pieces carry the texture on unbroken.
    #[example(
        r#"rules { wall :: project(0.9, 0.6) repeat("x", {25%}) { panel. }; }"#,
        r#"solids("panel").length => 4"#
    )]
    #[operation(Restyle)]
    fn project(
        context: &mut Context,
        width: f64,
        height: f64,
        #[default(Offset(DVec2::ZERO))] offset: Offset,
    ) -> Result<Restyled> {
        if let Some((name, size)) =
            [("width", width), ("height", height)].into_iter().find(|(_, size)| *size < SMALLEST_PICTURE)
        {
            return Err(Failure::new(format!("the {name} of a picture must be above zero, but is {}", Number(size)))
                .hint("give the size of one picture in metres; it repeats from there"));
        }
        if context.subject.is_empty() {
            return Ok((None, context.here.style));
        }
        let planar = Planar::new(context.subject, DVec2::new(width, height), offset.0);
        Ok((None, with_mapping(context, Mapping::Planar(planar.into()))))
    }

    /// Stretches one picture over each side of each terminal. `tile` is `{column, row, columns, rows}`, and takes one
    /// cell of an atlas, counted from 0 at the lower left.
    #[example(r#"rules { wall :: project("fit", tile: {2, 0, 4, 4}) { pane. }; }"#, r#"solids("pane").length => 1"#)]
    #[operation(Mark)]
    fn project(context: &mut Context, how: Fitted, #[default(AtlasTile::WHOLE)] tile: AtlasTile) -> Result<StyleId> {
        let Fitted::Fit = how;
        Ok(with_mapping(context, Mapping::Fit(tile)))
    }
);

/// It also replaces the looks of a loaded model, whose pictures belong to their own coordinates.
fn with_mapping(context: &mut Context, mapping: Mapping) -> StyleId {
    let style = context.here.style;
    let style = context.styles_mut().without_skin(style);
    context.styles_mut().with_mapping(style, mapping)
}

#[derive(Clone, Copy, PartialEq)]
enum Fitted {
    Fit,
}

words!(Fitted { "fit" => Fitted::Fit });

struct Offset(DVec2);

psm_type!(Offset, AtlasTile => f64::ACCEPTS.array());

impl FromValue<'_> for Offset {
    fn from_value(value: &Value) -> Result<Self> {
        let offset = DVec2::from_array(coordinates(value, "an offset is {right, up}")?);
        if offset.abs().max_element() > LARGEST_OFFSET {
            return Err(Failure::new(format!("a picture cannot be offset by more than {} m", Number(LARGEST_OFFSET))));
        }
        Ok(Offset(offset))
    }
}

impl Literal for Offset {
    fn literal(&self) -> String {
        self.0.literal()
    }
}

impl FromValue<'_> for AtlasTile {
    fn from_value(value: &Value) -> Result<Self> {
        let numbers: [f64; 4] = coordinates(value, "a tile is {column, row, columns, rows}")?;
        if let Some(number) = numbers.iter().find(|number| number.fract() != 0.0) {
            return Err(Failure::new(format!("a tile is given in whole numbers, not {}", Number(*number))));
        }
        let [column, row, columns, rows] = numbers.map(Number);
        let (cell, counts) = (DVec2::new(column.0, row.0), DVec2::new(columns.0, rows.0));
        if counts.min_element() < 1.0 || counts.max_element() > MOST_TILES {
            return Err(Failure::new(format!(
                "an atlas has from 1 to {MOST_TILES} columns and rows, not {columns} by {rows}"
            )));
        }
        let cell = if cell.min_element() < 0.0 { UVec2::MAX } else { cell.as_uvec2() };
        AtlasTile::new(cell, counts.as_uvec2()).ok_or_else(|| {
            Failure::new(format!("column {column}, row {row} is outside an atlas of {columns} by {rows} tiles"))
                .hint("columns and rows count from 0, at the lower left")
        })
    }
}

impl Literal for AtlasTile {
    fn literal(&self) -> String {
        format!("{{{}}}", self.to_array().map(|number| number.to_string()).join(", "))
    }
}
