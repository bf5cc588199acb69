//! The areas that a HATCH or an MPOLYGON fills.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use psm_geometry::BooleanOp;
use psm_geometry::planar::{Polygon, overlay};

use super::curves::{Oval, corners, polyline};
use super::figure::{Figure, Precision, Role};
use super::groups::Group;
use super::loops::loops;
use super::records::{Fields, runs_from};
use super::spline::{self, Codes};
use crate::sites::features::Rings;
use crate::sites::mending;
use crate::sites::nesting::{enclosed, nest};

const PATH_FLAGS: i32 = 92;
const EXTERNAL: u32 = 1;
const POLYLINE: u32 = 2;
const TEXT_BOX: u32 = 8;
const OUTERMOST: u32 = 16;

const STYLE: i32 = 75;
const FIRST_ISLANDS_ONLY: u32 = 1;
const NO_ISLANDS: u32 = 2;

pub fn areas(groups: &[Group], precision: Precision) -> Result<Vec<Figure<DVec3>>, String> {
    let (head, rest) = groups.split_at(groups.iter().position(|group| group.code == 91).unwrap_or(groups.len()));
    // The pattern and the seed points use the same codes as the paths.
    let end = rest.iter().position(|group| matches!(group.code, STYLE | 76 | 78 | 98)).unwrap_or(rest.len());
    let (paths, tail) = rest.split_at(end);

    let (mut rings, mut is_always_filled, mut is_curved) = (Vec::new(), Vec::new(), false);
    for path in runs_from(paths, PATH_FLAGS).filter(|path| !path.has_flag(PATH_FLAGS, TEXT_BOX)) {
        if path.has_flag(PATH_FLAGS, POLYLINE) {
            let corners = corners(path)?;
            is_curved |= corners.iter().any(|corner| corner.bulge != 0.0);
            rings.push(flat(polyline(&corners, true, precision.segments)));
        } else {
            is_curved |= runs_from(path, 72).any(|edge| edge.number_or(72, 1.0) != Ok(1.0));
            let edges = runs_from(path, 72).map(|groups| edge(groups, precision.segments).map(flat));
            rings.extend(joined(edges.collect::<Result<_, _>>()?, precision)?);
        }
        is_always_filled.resize(rings.len(), path.has_flag(PATH_FLAGS, EXTERNAL | OUTERMOST));
    }

    let largest_loop = precision.largest_loop();
    let (outer_paths, mut areas): (Vec<_>, Vec<_>) = nest(rings, largest_loop).into_iter().unzip();
    let has_no_islands = tail.has_flag(STYLE, NO_ISLANDS);
    if let Some(parts) = untangled(&areas, largest_loop).filter(|_| !has_no_islands) {
        areas = parts;
    } else if tail.has_flag(STYLE, FIRST_ISLANDS_ONLY | NO_ISLANDS) {
        let is_inner = enclosed(areas.iter().map(|rings| rings[0].clone()).collect(), largest_loop);
        let is_filled = |at: usize| !is_inner[at] || (is_always_filled[outer_paths[at]] && !has_no_islands);
        areas = areas.into_iter().enumerate().filter_map(|(at, rings)| is_filled(at).then_some(rings)).collect();
        areas.iter_mut().filter(|_| has_no_islands).for_each(|rings| rings.truncate(1));
    }

    // Only an MPOLYGON has an offset.
    let (axes, origin) = (head.own_axes()?, tail.vector(11)?.with_z(head.number_or(30, 0.0)?));
    let placed = |ring: Vec<DVec2>| ring.into_iter().map(|point| axes * (origin + point.extend(0.0))).collect();
    let figure = |rings: Rings| Figure {
        role: Role::Filled,
        paths: rings.into_iter().map(placed).collect(),
        bows: Vec::new(),
        is_curved,
    };
    Ok(areas.into_iter().map(figure).collect())
}

/// If the areas overlap, as when an island crosses the edge: what an odd number of them cover.
fn untangled(areas: &[Rings], largest_loop: f64) -> Option<Vec<Rings>> {
    if areas.len() < 2 {
        return None;
    }
    let polygons: Vec<_> =
        areas.iter().map(|rings| mending::polygon(rings, largest_loop).ok()).collect::<Option<_>>()?;
    let area = |polygons: &[Polygon]| polygons.iter().map(Polygon::area).sum::<f64>();
    let parts = odd_cover(&polygons);
    let rings = |part: &Polygon| part.rings().map(<[_]>::to_vec).collect();
    (!parts.is_empty() && area(&parts) < area(&polygons) * (1.0 - 1e-6)).then(|| parts.iter().map(rings).collect())
}

fn odd_cover(polygons: &[Polygon]) -> Vec<Polygon> {
    if polygons.len() < 2 {
        return polygons.to_vec();
    }
    let (first, second) = polygons.split_at(polygons.len() / 2);
    let (first, second) = (odd_cover(first), odd_cover(second));
    [overlay(&first, &second, BooleanOp::Subtract), overlay(&second, &first, BooleanOp::Subtract)].concat()
}

fn flat(points: Vec<DVec3>) -> Vec<DVec2> {
    points.into_iter().map(DVec3::truncate).collect()
}

fn edge(groups: &[Group], segments: f64) -> Result<Vec<DVec3>, String> {
    let (major, ratio) = match groups.number_or(72, 0.0)? as i32 {
        1 => return Ok(vec![groups.vector(10)?, groups.vector(11)?]),
        2 => (DVec3::X * groups.number_or(40, 0.0)?, 1.0),
        3 => (groups.vector(11)?, groups.number_or(40, 1.0)?),
        4 => return spline::points(groups, Codes { degree: 94, weight: 42 }, false, segments),
        kind => return Err(format!("its hatch has an edge of the unknown type {kind}")),
    };
    // The angles of a clockwise edge are measured clockwise too.
    let sense = if groups.number_or(73, 1.0)? == 0.0 { -1.0 } else { 1.0 };
    let oval = Oval(groups.vector(10)?, major, DVec3::Z.cross(major) * ratio * sense);
    // Unlike those of an ELLIPSE, they are true angles from the centre.
    let parameter = |degrees: f64| {
        let angle = degrees.to_radians();
        let parameter = libm::atan2(libm::sin(angle), libm::cos(angle) * ratio);
        parameter + TAU * ((angle - parameter) / TAU).round()
    };
    Ok(oval.arc(parameter(groups.number_or(50, 0.0)?), parameter(groups.number_or(51, 360.0)?), segments))
}

/// The edges of a path should follow one another, but some programs write them in any order and direction.
fn joined(mut edges: Vec<Vec<DVec2>>, precision: Precision) -> Result<Vec<Vec<DVec2>>, String> {
    edges.retain(|edge| edge.len() > 1);
    let gap = precision.largest_gap(edges.iter().flatten());
    let pairs = || edges.iter().zip(edges.iter().cycle().skip(1));
    let meets = |edge: &[DVec2], next: &[DVec2]| edge[edge.len() - 1].distance(next[0]) <= gap;
    if !pairs().all(|(edge, next)| meets(edge, next)) {
        let found = loops(&edges.iter().map(Vec::as_slice).collect::<Vec<_>>(), gap)?;
        if !found.is_empty() {
            return Ok(found.into_iter().map(|found| found.ring).collect());
        }
    }
    // CAD programs fill across a gap of any size.
    let ring = pairs().flat_map(|(edge, next)| &edge[..edge.len() - usize::from(meets(edge, next))]);
    Ok(vec![ring.copied().collect()])
}
