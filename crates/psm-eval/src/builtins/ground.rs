//! The ground.

use std::sync::Arc;

use psm_geometry::{MeshKind, Number, Shape, in_plan};
use psm_scene::terrain::{Earthworks, Footprint};

use super::declare::{Context, Ground, builtins, object, words};
use super::points::Point;
use crate::failure::{Failure, Result};
use crate::value::ShapeRef;

/// Making its faces takes about so much longer than measuring it.
const STEPS_A_DRAPED_CELL: usize = 10;

object!(Ground, Terrain, |ground| format!("the terrain of {}", ground.file), alike if Ground::is_same);

builtins!(
    /// The ground, from a GeoTIFF or an Esri ASCII grid, in the coordinates of `--site`. `heightUnit`, such as `1ft`, is
    /// for a file that does not say what its heights are in.
    #[example(r#"terrain("slope.asc").height({0, 0}) => 100"#)]
    fn terrain(context: &mut Context, file: &Arc<str>, heightUnit: Option<f64>) -> Result<Ground> {
        if let Some(unit) = heightUnit.filter(|&unit| unit <= 0.0) {
            return Err(Failure::new(format!("`heightUnit` must be a length such as 1ft, but is {}", Number(unit))));
        }
        context.read_ground(file, heightUnit)
    }

    /// The y of the ground at a plan point, or over or under a point of the world.
    #[example(r#"terrain("slope.asc").height({5, 0}) => 100.5"#)]
    fn height(this: &Ground, point: Point) -> Result<f64> {
        this.ask(|terrain| terrain.height(in_plan(point.0)))
    }

    /// The angle of the ground from level there, the steepest way.
    #[example(r#"tan(terrain("slope.asc").slope({5, 0})) => 0.1"#)]
    fn slope(this: &Ground, point: Point) -> Result<f64> {
        this.ask(|terrain| terrain.slope(in_plan(point.0)))
    }

    /// Moves the shape straight up or down, until its bottom is at that height of the ground under it.
    #[example(r#"shape { I("box", {10, 3, 10}) standOn(terrain("slope.asc"), "highest") }.min[1] => 100.5"#)]
    #[operation(Reshape)]
    fn standOn(context: &mut Context, ground: &Ground, #[default(Level::Lowest)] level: Level) -> Result<Shape> {
        let mut shape = context.subject.clone();
        let footprint = Footprint::of(&shape, context.segments());
        context.spend(ground.ask(|terrain| terrain.cells_under(&footprint))?)?;
        if let Some(heights) = ground.ask(|terrain| terrain.heights(&footprint))? {
            let above_bottom = shape.frame.origin.y - shape.world_bounds().min.y;
            shape.frame.origin.y = above_bottom
                + match level {
                    Level::Lowest => heights.lowest,
                    Level::Highest => heights.highest,
                    Level::Mean => heights.mean,
                };
        }
        Ok(shape)
    }

    /// A level sheet becomes the piece of the ground under it. Neighbouring pieces meet without cracks.
    #[example(r#"shape { I("rect", {20, 10}) drape(terrain("slope.asc")) }.sy => 2"#)]
    #[operation(Reshape)]
    fn drape(context: &mut Context, ground: &Ground) -> Result<Shape> {
        let (sheet, segments) = (context.subject, context.segments());
        if sheet.is_empty() {
            return Ok(sheet.clone());
        }
        if !sheet.is_level_sheet() {
            let (found, hint) = match sheet.kind() {
                MeshKind::Sheet => ("tilted or bent".into(), "lay it out in plan, and drape it last"),
                _ => (
                    kind_of(sheet),
                    "`standOn` moves any shape to the ground; to drape its outline, take face(\"bottom\")",
                ),
            };
            return Err(Failure::new(format!("drape needs a level sheet, but this is {found}")).hint(hint));
        }
        let cells = ground.ask(|terrain| terrain.cells_under(&Footprint::of(sheet, segments)))?;
        context.spend(cells.saturating_mul(STEPS_A_DRAPED_CELL))?;
        ground.ask(|terrain| terrain.drape(sheet, segments))
    }

    /// The volume to dig away where the ground is above a sheet, which may slope.
    #[example(r#"terrain("slope.asc").cut(shape { T(0, 100, 0) I("rect", {20, 10}) }) => 50"#)]
    fn cut(context: &mut Context, this: &Ground, sheet: &ShapeRef) -> Result<f64> {
        Ok(earthworks(context, this, sheet)?.cut)
    }

    /// The volume to add where the ground is below it.
    #[example(r#"terrain("slope.asc").fill(shape { T(0, 101, 0) I("rect", {20, 10}) }) => 200"#)]
    fn fill(context: &mut Context, this: &Ground, sheet: &ShapeRef) -> Result<f64> {
        Ok(earthworks(context, this, sheet)?.fill)
    }
);

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Lowest,
    Highest,
    Mean,
}

words!(Level { "lowest" => Level::Lowest, "highest" => Level::Highest, "mean" => Level::Mean });

/// Of anything but a sheet.
fn kind_of(shape: &Shape) -> String {
    match shape.kind() {
        MeshKind::Solid => format!("a solid {}", shape.type_name()),
        _ => "an edge or a vertex".into(),
    }
}

fn earthworks(context: &mut Context, ground: &Ground, sheet: &ShapeRef) -> Result<Earthworks> {
    let sheet = context.geometry(sheet).into_owned();
    let footprint = Footprint::of_sheet(&sheet, context.segments()).ok_or_else(|| {
        let found = if sheet.kind() == MeshKind::Sheet { "upright or folded over".into() } else { kind_of(&sheet) };
        Failure::new(format!("cut and fill are measured to a sheet that is seen from above, but this is {found}"))
            .hint("its .plan() is a level sheet at its bottom")
    })?;
    context.spend(ground.ask(|terrain| terrain.cells_under(&footprint))?)?;
    ground.ask(|terrain| terrain.earthworks(&footprint))
}
