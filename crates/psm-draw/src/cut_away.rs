//! A cut that takes the whole model away.

use psm_geometry::{Bounds, Interval, Shape};
use rayon::prelude::*;

use crate::spec::{Cut, ExportSpec};

/// If the cut leaves nothing: from where to where the model reaches on its axis.
pub fn extent_if_cut_away(export: &ExportSpec) -> Option<Interval> {
    let Cut { axis, position } = export.cut?;
    let axis = axis as usize;
    let survives = |shape: Shape| {
        let (bounds, tolerance) = (shape.world_bounds(), shape.tolerance());
        bounds.min[axis] < position - tolerance || bounds.max[axis] <= position + tolerance
    };
    let shapes = || export.terminals.par_iter().filter_map(|&id| Some(export.drawn(id)?.1));
    if shapes().any(survives) {
        return None;
    }
    let bounds = shapes().map(|shape| shape.world_bounds()).reduce_with(Bounds::join)?;
    Some(Interval::new(bounds.min[axis], bounds.max[axis]))
}
