//! Cutting areas along the edges of a tiling.

use rustc_hash::FxHashMap;

use super::{Arrangement, Polygon, tolerance_among};

/// What each area has in common with each tile, with the positions of both in their lists.
///
/// Neither the areas nor the tiles may overlap among themselves. Pieces that meet have the same points along their
/// common edge, and the corners of the tiles come back unrounded.
pub fn partition(areas: &[Polygon], tiles: &[Polygon]) -> Vec<(usize, usize, Polygon)> {
    let operands = || tiles.iter().chain(areas);
    let tolerance = tolerance_among(operands().flat_map(|polygon| &polygon.outer));
    let arrangement = Arrangement::of_operands(operands().map(std::slice::from_ref), tolerance);
    let (mut pairs, mut labels) = (Vec::new(), FxHashMap::default());
    let pieces = arrangement.areas(|winding| {
        let covering = || winding.covering().map(|operand| operand as usize);
        let tile = covering().find(|&operand| operand < tiles.len())?;
        let area = covering().find_map(|operand| operand.checked_sub(tiles.len()))?;
        Some(*labels.entry((area, tile)).or_insert_with(|| {
            pairs.push((area, tile));
            pairs.len() as u32 - 1
        }))
    });
    let labelled = |(label, parts): (u32, Vec<Polygon>)| {
        let (area, tile) = pairs[label as usize];
        parts.into_iter().map(move |part| (area, tile, part))
    };
    pieces.into_iter().flat_map(labelled).collect()
}
