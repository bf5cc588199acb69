//! Drawings, cameras, notes and dimensions.

use std::sync::Arc;

use glam::DVec3;
use indexmap::IndexMap;
use psm_geometry::memory::{self, Need};
use psm_model::{ListedDrawing, Perspective, Projection, Scale};
use rustc_hash::FxBuildHasher;

use super::declare::{Context, InOrder, Printed, builtins};
use crate::failure::{Failure, Result};
use crate::value::quoted;

builtins!(
    /// Lists a sheet for `-o set.pdf`, which then has these in place of its standard drawings. `plan` is the height at
    /// which a floor plan is cut. `looking` is the direction of an elevation, and `through` a point that makes it a
    /// section. With neither, it is the standard drawing of this name, or else a view from above. `scale` is 100 for
    /// 1:100, and `sheet` a size such as `"A1"`.
    #[example(r#"drawing("Garden side", looking: {0, 0, 1}, scale: 100);"#, "terminals().length => 0")]
    fn drawing(
        context: &mut InOrder,
        name: &Arc<str>,
        plan: Option<f64>,
        looking: Option<DVec3>,
        through: Option<DVec3>,
        scale: Option<f64>,
        sheet: Option<&str>,
    ) -> Result<()> {
        let (scale, paper) = (scale.map(Scale::new).transpose()?, sheet.map(str::parse).transpose()?);
        let drawing = ListedDrawing::new(projection(plan, looking, through)?, scale, paper);
        context.presentation().map_or(Ok(()), |all| add_named(&mut all.drawings, name, drawing, "drawing"))
    }

    /// Names a perspective for `--camera` and the live view. It stands at `eye`, with `at` in the middle of its picture.
    /// `lens` is the focal length on a film 36 mm wide.
    #[example(r#"camera("street", eye: {30, 1.6, 25}, at: {10, 6, 0}, lens: 28mm);"#, "terminals().length => 0")]
    fn camera(
        context: &mut InOrder,
        name: &Arc<str>,
        eye: DVec3,
        at: DVec3,
        #[default(Perspective::USUAL_LENS)] lens: f64,
    ) -> Result<()> {
        let camera = Perspective::new(eye, at, lens)?;
        context.presentation().map_or(Ok(()), |all| add_named(&mut all.cameras, name, camera, "camera"))
    }

    /// Writes on the current shape, in each drawing where that can be seen.
    #[example(r#"rules { side :: note("Reclaimed brick") wall.; }"#, "terminals().length => 1")]
    fn note(context: &mut Context, text: Printed) -> Result<()> {
        let text = super::messages::show(context, &[text])?;
        memory::claim(text.len(), Need::Text);
        let (shape, node) = (context.subject.clone(), context.here.node);
        if let Some(all) = context.presentation().filter(|_| !shape.is_empty() && !text.trim().is_empty()) {
            all.add_note(text.into(), shape, node);
        }
        Ok(())
    }

    /// Adds a dimension between two points of the world, in the drawings that show its true length.
    #[example("dimension({0, 0, 0}, {4, 0, 0});", "terminals().length => 0")]
    fn dimension(context: &mut Context, from: DVec3, to: DVec3) -> Result<()> {
        if !(1e-6..1e9).contains(&from.distance(to)) {
            return Err(Failure::new("the ends of a dimension must be apart, by less than a million kilometres"));
        }
        if let Some(all) = context.presentation() {
            memory::grow(&mut all.dimensions, 1, Need::Values);
            all.dimensions.push([from, to]);
        }
        Ok(())
    }
);

fn projection(plan: Option<f64>, looking: Option<DVec3>, through: Option<DVec3>) -> Result<Projection> {
    match (plan, looking, through) {
        (None, None, None) => Ok(Projection::Standard),
        (Some(height), None, None) => Ok(Projection::Plan(height)),
        (Some(_), ..) => Err(Failure::new("a drawing with `plan` looks down, so it takes no `looking` or `through`")),
        (None, None, Some(_)) => Err(Failure::new("a section needs `looking` as well as `through`")
            .hint("to look east, write looking: {1, 0, 0}")),
        (None, Some(direction), through) => {
            let direction = (direction / direction.abs().max_element()).try_normalize();
            let direction =
                direction.ok_or_else(|| Failure::new("`looking` is a direction, so it cannot be {0, 0, 0}"))?;
            Ok(Projection::Looking { direction, through })
        }
    }
}

/// Saying the same twice does no harm.
fn add_named<T: PartialEq + Copy>(
    all: &mut IndexMap<Arc<str>, T, FxBuildHasher>,
    name: &Arc<str>,
    new: T,
    what: &str,
) -> Result<()> {
    if name.trim().is_empty() {
        return Err(Failure::new(format!("a {what} needs a name")));
    }
    memory::claim(2 * size_of::<(Arc<str>, T)>(), Need::Values);
    if *all.entry(name.clone()).or_insert(new) != new {
        return Err(Failure::new(format!("there is already another {what} named {}", quoted(name))));
    }
    Ok(())
}
