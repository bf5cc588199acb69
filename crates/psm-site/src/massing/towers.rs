//! Square towers, spread evenly: in rows on a plain site, and otherwise each on its own share of the ground.

use glam::DVec2;
use psm_geometry::Result;

use super::brief::{Brief, Footprint, Trial};
use crate::outline::bearings;
use crate::plane::{aabb, angle_of, in_axes};
use crate::{Alignment, Field, FieldGuides, PackOptions, Packing, Rect, Site, Sizes, pack_with, random_rects};

/// Height over side. A lower building would hardly be a tower.
const SLENDERNESS: f64 = 1.5;
/// A site that fills this share of its box is taken for a rectangle.
const PLAIN: f64 = 0.88;
const ITERATIONS: usize = 100;

/// The storeys at which a building becomes a tower.
pub(super) fn slender(side: f64, brief: &Brief) -> usize {
    (SLENDERNESS * side / brief.floor_height).ceil() as usize
}

pub(super) fn lay_out(site: &Site, side: f64, count: Option<usize>, trial: &Trial) -> Result<Vec<Footprint>> {
    let floors = trial.brief.floor_area / (side * side);
    let needed = (floors / trial.storeys as f64 - 1e-9).ceil();
    let count = count.unwrap_or(needed.max(floors / slender(side, trial.brief) as f64) as usize);
    let count = count.min((trial.footprint.min(site.area()) / (side * side) + 1e-9) as usize);
    if count == 0 {
        return Ok(Vec::new());
    }
    let axis = bearings(site.parts(), 1)[0].axis;
    let towers = match in_rows(site, axis, side, count, trial) {
        Some(towers) => towers,
        None => packed(site, axis, side, count, trial)?,
    };
    Ok(towers.iter().map(|tower| Footprint { polygon: tower.polygon(), angle: tower.angle }).collect())
}

/// Each in the middle of an equal cell of the site's box, or as near to that as the distances allow.
fn in_rows(site: &Site, axis: DVec2, side: f64, count: usize, trial: &Trial) -> Option<Vec<Rect>> {
    let [low, high] = aabb(site.parts().iter().flat_map(|part| &part.outer).map(|&point| in_axes(axis, point)));
    let (size, least_pitch) = (high - low, side + trial.clearance);
    if site.area() < PLAIN * size.element_product() {
        return None;
    }
    let place = |at: usize, count: usize, length: f64| {
        (at as f64 - (count - 1) as f64 / 2.0) * (length / count as f64).max(least_pitch)
    };
    let layout = |rows: usize, is_across: bool| {
        let cells = if is_across { DVec2::new(size.y, size.x) } else { size };
        let mut towers = Vec::new();
        for row in 0..rows {
            let before = |row: usize| (row * count + rows / 2) / rows;
            let in_row = before(row + 1) - before(row);
            for at in 0..in_row {
                let (x, y) = (place(at, in_row, cells.x), place(row, rows, cells.y));
                let local = low.midpoint(high) + if is_across { DVec2::new(y, x) } else { DVec2::new(x, y) };
                towers.push(Rect { centre: axis.rotate(local), width: side, depth: side, angle: angle_of(axis) });
            }
        }
        // Square cells are the most even, and equal rows the most orderly.
        let aspect = cells.x / cells.y * (rows * rows) as f64 / count as f64;
        (aspect.max(1.0 / aspect) + if count.is_multiple_of(rows) { 0.0 } else { 0.5 }, towers)
    };
    let fits = |tower: &Rect| {
        site.contains(tower.centre) && site.penetration(&tower.oriented_box(), trial.brief.setback).is_none()
    };
    let candidates = [(size.y / size.x, false), (size.x / size.y, true)].into_iter().flat_map(|(ratio, is_across)| {
        let rows = (count as f64 * ratio).sqrt();
        [rows.floor(), rows.ceil()].map(|rows| layout((rows as usize).clamp(1, count), is_across))
    });
    let valid = candidates.filter(|(_, towers)| towers.iter().all(fits));
    valid.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, towers)| towers)
}

/// All parallel, unless more find a place by following the outline.
fn packed(site: &Site, axis: DVec2, side: f64, count: usize, trial: &Trial) -> Result<Vec<Rect>> {
    let Brief { setback, seed, .. } = *trial.brief;
    let packing =
        Packing { gap: trial.clearance, setback, iterations: ITERATIONS, seed, should_stop: trial.should_stop };
    let options = PackOptions { turn: false, spread: true, ..PackOptions::default() };
    let towers = random_rects(site, count, Sizes::Equal { width: side, depth: side }, seed)?;
    let parallel = pack_with(site, Alignment::Parallel(angle_of(axis)), &towers, &packing, options)?;
    if parallel.len() == count {
        return Ok(parallel);
    }
    let field = Field::of_site(site, &FieldGuides::default())?;
    let turned = pack_with(site, Alignment::Field(&field), &towers, &packing, PackOptions { turn: true, ..options })?;
    Ok(if turned.len() > parallel.len() { turned } else { parallel })
}
