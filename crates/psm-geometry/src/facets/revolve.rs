//! Meshes of round forms: a profile of (radius, height) points, turned about y.

use glam::{DVec2, DVec3, Vec2Swizzles, dvec2, dvec3};

use crate::angle::unit_at;
use crate::{Cylindrical, Face, Interval, Mesh, MeshKind, Spherical, tolerance};

/// A point of a profile, which runs anticlockwise, and the surface swept by the edge that starts there.
type ProfilePoint = (DVec2, u32);

const OUTSIDE: u32 = 0;
const TOP: u32 = 1;
const INSIDE: u32 = 2;
const BOTTOM: u32 = 3;
const CUT_FACES: [u32; 2] = [4, 5];

pub(super) fn cylindrical(round: &Cylindrical, segments: u32) -> (Mesh, Vec<u32>) {
    let (Cylindrical { bottom, top, .. }, half) = (round, round.height / 2.0);
    let mut profile = vec![(dvec2(bottom.to, -half), OUTSIDE)];
    profile.extend((top.from < top.to).then_some((dvec2(top.to, half), TOP)));
    profile.push((dvec2(top.from, half), INSIDE));
    profile.extend((bottom.from < bottom.to).then_some((dvec2(bottom.from, -half), BOTTOM)));
    revolve(&profile, round.theta, segments, dvec3(round.stretch.x, 1.0, round.stretch.y))
}

pub(super) fn spherical(round: &Spherical, segments: u32) -> (Mesh, Vec<u32>) {
    // An even number of sides puts a vertex on both poles.
    let meridian = inscribed_arc(round.phi, segments.max(3).next_multiple_of(2), round.radius.to);
    let arc = |radius: f64, surface: u32| meridian.iter().map(move |point| (point.yx() * radius, surface));
    let mut profile: Vec<_> = arc(round.radius.to, OUTSIDE).rev().collect();
    profile[meridian.len() - 1].1 = TOP;
    if round.radius.from > 0.0 {
        profile.extend(arc(round.radius.from, INSIDE));
        profile[2 * meridian.len() - 1].1 = BOTTOM;
    } else if !round.phi.is_pole_to_pole() {
        profile.push((DVec2::ZERO, BOTTOM));
    }
    revolve(&profile, round.theta, segments, round.stretch)
}

/// The part of the unit circle's inscribed polygon between two angles: its ends lie on the polygon's sides.
fn inscribed_arc(angles: Interval, sides: u32, radius: f64) -> Vec<DVec2> {
    let step = Interval::FULL_TURN.to / f64::from(sides);
    let corner = |index: i64| unit_at(index.rem_euclid(i64::from(sides)) as f64 * step);
    let slack = (tolerance(radius) / radius).min(angles.length() / 4.0).min(1e-6);
    let end = |angle: f64| {
        let steps = angle / step;
        if (steps - steps.round()).abs() * step <= slack {
            return corner(steps.round() as i64);
        }
        unit_at(angle) * libm::cos(step / 2.0) / libm::cos((steps - steps.floor() - 0.5) * step)
    };
    let between = ((angles.from + slack) / step).floor() as i64 + 1..((angles.to - slack) / step).ceil() as i64;
    [end(angles.from)].into_iter().chain(between.map(corner)).chain([end(angles.to)]).collect()
}

fn revolve(profile: &[ProfilePoint], theta: Interval, segments: u32, stretch: DVec3) -> (Mesh, Vec<u32>) {
    let is_whole = theta.is_full_turn();
    let widest = profile.iter().map(|(point, _)| point.x).fold(0.0, f64::max);
    let mut plan = inscribed_arc(if is_whole { Interval::FULL_TURN } else { theta }, segments.max(3), widest);
    let steps = plan.len() - 1;
    plan.truncate(steps + usize::from(!is_whole));

    // Each profile point gives a ring of points, or one on the axis, or none in the middle of a disc.
    let mut points = Vec::with_capacity(profile.len() * plan.len());
    let mut rings = Vec::with_capacity(profile.len());
    for (at, &(point, _)) in profile.iter().enumerate() {
        let neighbours = [at + 1, at + profile.len() - 1].map(|at| profile[at % profile.len()].0);
        let is_tip = !is_whole || neighbours.iter().any(|other| other.x > 0.0 && other.y != point.y);
        let count = if point.x > 0.0 { plan.len() } else { usize::from(is_tip) };
        rings.push(points.len() as u32..(points.len() + count) as u32);
        points.extend(
            plan[..count]
                .iter()
                .map(|direction| dvec3(direction.x * point.x, point.y, -direction.y * point.x) * stretch),
        );
    }
    let index = |at: usize, step: usize| rings[at].start + (step % rings[at].len()) as u32;

    let walls = (0..profile.len()).filter(|&at| profile[at].0.y != profile[(at + 1) % profile.len()].0.y).count();
    let most = walls * steps + profile.len() + 2;
    let (mut faces, mut surfaces) = (Vec::with_capacity(most), Vec::with_capacity(most));
    for (at, &(from, surface)) in profile.iter().enumerate() {
        let next = (at + 1) % profile.len();
        let to = profile[next].0;
        if from.x == 0.0 && to.x == 0.0 {
            continue;
        }
        let (forth, back) = (rings[at].clone(), rings[next].clone().rev());
        if from.y != to.y {
            faces.extend((0..steps).map(|step| {
                let mut face =
                    Face::new([index(at, step), index(at, step + 1), index(next, step + 1), index(next, step)]);
                face.outer.dedup();
                face
            }));
        } else if is_whole {
            let (forth, back): (Vec<_>, Vec<_>) = (forth.collect(), back.collect());
            let (outer, hole) = if from.x > to.x { (forth, back) } else { (back, forth) };
            faces.push(Face { holes: Vec::from_iter((hole.len() > 1).then_some(hole)), ..Face::new(outer) });
        } else {
            faces.push(Face::new(forth.chain(back)));
        }
        surfaces.resize(faces.len(), surface);
    }
    if !is_whole {
        faces.push(Face::new((0..profile.len()).map(|at| index(at, 0))));
        faces.push(Face::new((0..profile.len()).rev().map(|at| index(at, steps))));
        surfaces.extend(CUT_FACES);
    }
    (Mesh::new(MeshKind::Solid, points, faces), surfaces)
}
