//! What one entity draws.

use std::f64::consts::TAU;

use glam::{DMat3, DVec3};
use psm_geometry::planar::extent;

use super::curves::{Corner, Oval, corners, estimated_bows, polyline, polyline_bows};
use super::figure::{Figure, Precision, Role};
use super::hatch;
use super::records::{Fields, Record};
use super::spline::{self, Codes};

const FLAGS: i32 = 70;
const CLOSED: u32 = 1;
const IN_WORLD_AXES: u32 = 8;
const MESH: u32 = 16 | 64;
const SPLINE_FRAME: u32 = 16;

pub fn is_polyline(entity: &Record) -> bool {
    entity.kind == "LWPOLYLINE" || (entity.kind == "POLYLINE" && !entity.groups.has_flag(FLAGS, MESH))
}

/// Nothing for a text, a point and the like.
pub fn figures(entity: &Record, members: &[Record], precision: Precision) -> Result<Vec<Figure<DVec3>>, String> {
    let (groups, segments) = (&entity.groups[..], precision.segments);
    let circle = || -> Result<Oval, String> {
        let (axes, radius) = (groups.own_axes()?, groups.number_or(40, 0.0)?);
        Ok(Oval(axes * groups.vector(10)?, axes.x_axis * radius, axes.y_axis * radius))
    };
    let along = |role: Role, oval: Oval, points: Vec<DVec3>| (role, oval.bows(&points), points);
    let (role, mut bows, points) = match &*entity.kind {
        "LWPOLYLINE" => return Ok(vec![polyline_figure(entity, corners(groups)?, 38, segments)?]),
        "POLYLINE" if is_polyline(entity) => {
            let drawn = members.iter().filter(|vertex| !vertex.groups.has_flag(FLAGS, SPLINE_FRAME));
            let corners = corners(drawn.flat_map(|vertex| &vertex.groups))?;
            return Ok(vec![polyline_figure(entity, corners, 30, segments)?]);
        }
        "HATCH" | "MPOLYGON" => return hatch::areas(groups, precision),
        "LINE" => (Role::Open, Vec::new(), vec![groups.vector(10)?, groups.vector(11)?]),
        "CIRCLE" => along(Role::Closed, circle()?, circle()?.whole(segments)),
        "ARC" => match (groups.number_or(50, 0.0)?, groups.number_or(51, 360.0)?) {
            (start, end) if start == end => return Ok(Vec::new()),
            (start, end) => along(Role::Open, circle()?, circle()?.arc(start.to_radians(), end.to_radians(), segments)),
        },
        "ELLIPSE" => {
            let (major, start, end) = (groups.vector(11)?, groups.number_or(41, 0.0)?, groups.number_or(42, TAU)?);
            let minor = groups.own_axes()?.z_axis.cross(major) * groups.number_or(40, 1.0)?;
            let oval = Oval(groups.vector(10)?, major, minor);
            if (end - start).abs() > TAU - 1e-5 {
                along(Role::Closed, oval, oval.whole(segments))
            } else {
                along(Role::Open, oval, oval.arc(start, end, segments))
            }
        }
        "SPLINE" => {
            let is_closed = groups.has_flag(FLAGS, CLOSED);
            let mut points = spline::points(groups, Codes { degree: 71, weight: 41 }, is_closed, segments)?;
            let returns = returns_to_start(points.iter().copied());
            points.truncate(points.len() - usize::from(returns));
            (if is_closed || returns { Role::Closed } else { Role::Open }, estimated_bows(&points, segments), points)
        }
        _ => return Ok(Vec::new()),
    };
    bows.truncate(points.len().saturating_sub(usize::from(role == Role::Open)));
    Ok(vec![Figure { role, paths: vec![points], bows, is_curved: entity.kind != "LINE" }])
}

fn polyline_figure(
    entity: &Record,
    mut corners: Vec<Corner>,
    elevation_code: i32,
    segments: f64,
) -> Result<Figure<DVec3>, String> {
    let groups = &entity.groups;
    let returns = returns_to_start(corners.iter().map(|corner| corner.point));
    corners.truncate(corners.len() - usize::from(returns));
    let mut axes = DMat3::IDENTITY;
    if !groups.has_flag(FLAGS, IN_WORLD_AXES) {
        let elevation = groups.number_or(elevation_code, 0.0)?;
        corners.iter_mut().for_each(|corner| corner.point.z = elevation);
        axes = groups.own_axes()?;
    }
    let is_closed = returns || groups.has_flag(FLAGS, CLOSED);
    let (points, is_curved) =
        (polyline(&corners, is_closed, segments), corners.iter().any(|corner| corner.bulge != 0.0));
    let bows = if is_curved { polyline_bows(&corners, &points, is_closed, segments) } else { Vec::new() };
    let [points, bows] = [points, bows].map(|own| own.into_iter().map(|point| axes * point).collect());
    Ok(Figure { role: if is_closed { Role::Closed } else { Role::Open }, paths: vec![points], bows, is_curved })
}

fn returns_to_start(points: impl Iterator<Item = DVec3>) -> bool {
    let points: Vec<_> = points.map(DVec3::truncate).collect();
    let (min, max) = extent(&points);
    matches!(points[..], [first, _, .., last] if first.distance(last) <= 1e-6 * min.distance(max))
}
