//! Recognising the solids that are a profile carried along a straight line.

use glam::{DMat3, DVec2, DVec3};
use psm_geometry::{Form, Frame, Interval, Mesh, Shape};

/// The profile lies on the x and the −z of `frame`, and is carried along its y.
pub struct Extrusion {
    pub frame: Frame,
    pub profile: Profile,
    pub depth: f64,
}

pub enum Profile {
    /// About the origin.
    Rectangle(DVec2),
    /// A circle, a ring, or a sector of either.
    Round { radii: Interval, angles: Interval },
    /// The outline, then the holes.
    Polygon(Vec<Vec<DVec2>>),
}

/// One for each separate part, if all go the same way. Upright is tried first.
pub fn extrusions(shape: &Shape, segments: u32) -> Option<Vec<Extrusion>> {
    let foot = |height: f64| shape.frame.moved_to(DVec3::NEG_Y * height / 2.0).unmirrored();
    match &shape.form {
        Form::Box { size, .. } => Some(vec![Extrusion {
            frame: foot(size.y),
            profile: Profile::Rectangle(DVec2::new(size.x, size.z)),
            depth: size.y,
        }]),
        Form::Cylindrical(round) if round.bottom == round.top && round.stretch.x == round.stretch.y => {
            let radii = Interval::new(round.bottom.from * round.stretch.x, round.bottom.to * round.stretch.x);
            let (half_turn, theta) = (std::f64::consts::PI, round.theta);
            let mirrored = Interval::new(half_turn - theta.to, half_turn - theta.from);
            let profile = Profile::Round { radii, angles: if shape.frame.is_mirrored() { mirrored } else { theta } };
            Some(vec![Extrusion { frame: foot(round.height), profile, depth: round.height }])
        }
        Form::Empty | Form::Spherical(_) => None,
        _ => {
            let mesh = shape.to_mesh(segments).out_of(&Frame { origin: DVec3::ZERO, ..shape.frame });
            let largest =
                mesh.faces.iter().map(|face| mesh.area_vector(face)).max_by(|a, b| a.length().total_cmp(&b.length()));
            let DMat3 { x_axis, y_axis, z_axis } = shape.frame.axes;
            let ways = [y_axis, z_axis, x_axis].into_iter().chain(largest.and_then(DVec3::try_normalize));
            ways.into_iter().find_map(|way| along(&mesh, way, shape))
        }
    }
}

/// `mesh` is that of `shape`, about its centre.
fn along(mesh: &Mesh, way: DVec3, shape: &Shape) -> Option<Vec<Extrusion>> {
    let (tolerance, own) = (10.0 * shape.tolerance(), shape.frame.axes);
    let across =
        if own.x_axis.dot(way).abs() < 0.9 { own.x_axis } else { own.z_axis }.reject_from_normalized(way).normalize();
    let axes = DMat3::from_cols(across, way, across.cross(way));
    let points: Vec<_> = mesh.points.iter().map(|&point| axes.transpose() * point).collect();
    let (low, high) =
        points.iter().fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(point.y), high.max(point.y)));
    let mut parts = Vec::new();
    for face in &mesh.faces {
        let is_at = |level: f64| face.outer.iter().all(|&corner| (points[corner as usize].y - level).abs() < tolerance);
        let area = mesh.area_vector(face);
        if is_at(high) {
            let flat = |&corner: &u32| DVec2::new(points[corner as usize].x, -points[corner as usize].z);
            let profile = Profile::Polygon(face.rings().map(|ring| ring.iter().map(flat).collect()).collect());
            parts.push(Extrusion {
                frame: Frame { origin: shape.frame.origin + way * low, axes },
                profile,
                depth: high - low,
            });
        } else if !is_at(low) && area.dot(way).abs() > 1e-8 * area.length() {
            return None;
        }
    }
    let is_simple = |part: &Extrusion| {
        let Profile::Polygon(rings) = &part.profile else { return true };
        let mut corners: Vec<_> =
            rings.iter().flatten().map(|corner| corner.to_array().map(|at| (at * 1e6).round() as i64)).collect();
        corners.sort_unstable();
        corners.windows(2).all(|pair| pair[0] != pair[1])
    };
    (!parts.is_empty() && parts.iter().all(is_simple)).then_some(parts)
}
