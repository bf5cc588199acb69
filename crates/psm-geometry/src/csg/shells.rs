//! A mesh whose closed shells overlap or lie against each other, as the one solid that they fill; likewise a sheet
//! whose parts overlap.
//!
//! `inline("append")` and loaded models make such meshes. Booleans and relations need a surface with the solid on one
//! side only.

use super::pair::Solver;
use super::routes::Routes;
use super::stitch::covered_once;
use super::tag_transfer;
use crate::body::{Body, PatchSet, PlacedBody};
use crate::spatial::AabbTree;
use crate::{BooleanOp, Face, Mesh, MeshKind};

/// `None` if its shells are apart already, or make no solid.
pub(crate) fn united_shells(mesh: &Mesh, tolerance: f64) -> Option<Mesh> {
    let shells = mesh.shells()?;
    let mut united = match mesh.kind {
        MeshKind::Solid => united_solids(shells, tolerance)?,
        _ => united_sheets(mesh, &shells, tolerance)?,
    };
    tag_transfer::transfer_tags(mesh, &mut united, tolerance);
    Some(united.simplified(tolerance))
}

fn united_sheets(mesh: &Mesh, parts: &[Mesh], tolerance: f64) -> Option<Mesh> {
    let index = AabbTree::new(parts.iter().map(|part| part.bounds().grown(tolerance)));
    parts.iter().find(|part| index.overlapping(part.bounds()).nth(1).is_some())?;
    let slack = mesh.area_tolerance(tolerance);
    Some(covered_once(PatchSet::of_mesh(mesh), tolerance)).filter(|once| once.area() < mesh.area() - slack)
}

fn united_solids(shells: Vec<Mesh>, tolerance: f64) -> Option<Mesh> {
    let (outers, cavities): (Vec<_>, Vec<_>) = shells.into_iter().partition(|shell| shell.volume() > 0.0);
    let index = AabbTree::new(outers.iter().map(|outer| outer.bounds().grown(tolerance)));
    let neighbours = |at: usize| index.overlapping(outers[at].bounds()).filter(move |&other| other < at);
    (0..outers.len()).flat_map(neighbours).next()?;

    let solver = Solver { tolerance, routes: Routes::Quickest, may_use_threads: false };
    let solids = with_cavities(&outers, cavities, &index, &solver)?;
    let solids: Vec<_> = solids.iter().map(PlacedBody::in_place).collect();
    let are_joined = |a: &PlacedBody, b: &PlacedBody| a.intersects(b, tolerance) || a.meets(b, tolerance);
    (0..solids.len()).find(|&at| neighbours(at).any(|other| are_joined(&solids[at], &solids[other])))?;
    solver.unite(&solids).ok()
}

/// Each outer shell without its cavities. It does not matter which of the shells around a cavity gets it, unless that
/// one is hollow there already.
fn with_cavities(outers: &[Mesh], mut cavities: Vec<Mesh>, index: &AabbTree, solver: &Solver) -> Option<Vec<Body>> {
    let tolerance = solver.tolerance;
    let volumes: Vec<_> = outers.iter().map(Mesh::volume).collect();
    let outers: Vec<_> = outers.iter().cloned().map(Body::new).collect();
    cavities.iter_mut().flat_map(|cavity| &mut cavity.faces).for_each(Face::reverse);
    cavities.sort_by(|a, b| b.volume().total_cmp(&a.volume()));
    let cavities: Vec<_> = cavities.into_iter().map(Body::new).collect();
    let cavity_index = AabbTree::new(cavities.iter().map(|cavity| cavity.bounds));

    let (mut owners, mut hollows) = (Vec::new(), vec![Vec::new(); outers.len()]);
    for cavity in cavities.iter().map(PlacedBody::in_place) {
        let least_volume = cavity.body.mesh.volume() + tolerance * cavity.body.mesh.area();
        let is_hollow_there = |outer: usize| {
            let mut own = cavity_index.overlapping(cavity.bounds()).filter(|&other| owners.get(other) == Some(&outer));
            own.any(|other| PlacedBody::in_place(&cavities[other]).intersects(&cavity, tolerance))
        };
        let owner = (index.overlapping(cavity.bounds()))
            .filter(|&at| volumes[at] > least_volume && PlacedBody::in_place(&outers[at]).encloses(&cavity, tolerance))
            .min_by_key(|&at| (is_hollow_there(at), volumes[at].to_bits(), at))?;
        owners.push(owner);
        hollows[owner].push(cavity);
    }
    let without = |(outer, hollows): (Body, Vec<PlacedBody>)| {
        let rest = solver.solve(&PlacedBody::in_place(&outer), &hollows, BooleanOp::Subtract).ok()?;
        Some(rest.map_or(outer, |rest| Body::new(rest.compacted())))
    };
    outers.into_iter().zip(hollows).map(without).collect()
}
