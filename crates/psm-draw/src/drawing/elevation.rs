//! A cut that meets no solid shows the model from outside.

use psm_geometry::{Bounds, Interval, Shape};
use psm_import::Result;
use psm_model::{Kind, TerminalId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::figures::{ClippedShape, Figure, is_plan};
use super::hidden_lines::Occluders;
use crate::spec::{Cut, ExportSpec};

/// From above, that is a plan of the roofs. A plan of sheets alone stays one of their whole outlines.
pub fn is_elevation(export: &ExportSpec) -> bool {
    let solids =
        || export.terminals.par_iter().filter_map(|&id| export.drawn(id)).filter(|(.., kind)| has_volume(*kind));
    let is_cut = |shape| {
        ClippedShape::of(shape, export).is_ok_and(|clipped| clipped.is_some_and(|clipped| clipped.section().is_some()))
    };
    export.cut.is_some()
        && !solids().any(|(_, shape, _)| is_cut(shape))
        && (!is_plan(export) || solids().any(|(_, shape, _)| survives_cut(&shape, export)))
}

fn has_volume(kind: Kind) -> bool {
    matches!(kind, Kind::Solid | Kind::Void)
}

/// Whether the cut leaves some of it.
fn survives_cut(shape: &Shape, export: &ExportSpec) -> bool {
    export.cut.is_none_or(|Cut { axis, position }| {
        let (bounds, tolerance) = (shape.world_bounds(), shape.tolerance());
        bounds.min[axis as usize] < position - tolerance || bounds.max[axis as usize] <= position + tolerance
    })
}

/// If the cut takes the whole model away: from where to where the model reaches on its axis.
pub fn extent_if_cut_away(export: &ExportSpec) -> Option<Interval> {
    let axis = export.cut?.axis as usize;
    let shapes = || export.terminals.par_iter().filter_map(|&id| Some(export.drawn(id)?.1));
    if shapes().any(|shape| survives_cut(&shape, export)) {
        return None;
    }
    let bounds = shapes().map(|shape| shape.world_bounds()).reduce_with(Bounds::join)?;
    Some(Interval::new(bounds.min[axis], bounds.max[axis]))
}

/// What can be seen of each terminal, if the drawing is an elevation.
pub fn elevation(export: &ExportSpec) -> Result<Option<FxHashMap<TerminalId, Figure>>> {
    if !is_elevation(export) {
        return Ok(None);
    }
    let facets = export.terminals.par_iter().filter_map(|&id| {
        let (_, shape, kind) = export.drawn(id)?;
        let clipped = ClippedShape::of(shape, export).transpose()?;
        Some(clipped.map(|clipped| (id, kind, clipped.facets())))
    });
    let terminals = facets.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>>>()?;
    let opaque = terminals.iter().filter(|(_, kind, _)| *kind != Kind::Void);
    let occluders = Occluders::new(opaque.flat_map(|(.., surfaces)| surfaces.iter().flatten()));
    let seen = terminals.par_iter().map(|(id, _, surfaces)| {
        let mut seen = Figure::default();
        for facets in surfaces {
            let surface = Figure::joining(facets.iter().map(|facet| occluders.visible_part(facet)).collect());
            seen.polygons.extend(surface.polygons);
            seen.lines.extend(surface.lines);
        }
        (*id, seen)
    });
    Ok(Some(seen.collect()))
}
