//! The part of a shape that light is measured on: a sheet itself, or the front of a solid.

use glam::{DMat3, DVec2, DVec3};
use psm_geometry::{Bounds, Error, Form, Frame, MeshKind, Result, Shape};
use smallvec::SmallVec;

/// How far off a surface rays start, in metres.
pub(crate) const CLEARANCE: f64 = 1e-3;

pub(crate) type Triangle = [DVec3; 3];
/// A convex polygon.
pub(crate) type Ring = SmallVec<[DVec3; 8]>;

/// A sheet, or the front of a solid, in the world.
pub struct Face {
    /// Anticlockwise from the front.
    triangles: Vec<Triangle>,
    /// Those of its shape, which its cells follow.
    axes: DMat3,
    area: f64,
    centroid: DVec3,
    /// The sum of its parts' normals, each as long as the part is large.
    area_normal: DVec3,
    is_flat: bool,
}

/// A point just off a face.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub(crate) point: DVec3,
    pub(crate) normal: DVec3,
}

impl Spot {
    fn off(on_face: DVec3, normal: DVec3) -> Spot {
        Spot { point: on_face + normal * CLEARANCE, normal }
    }

    /// Where its rays start.
    pub fn point(&self) -> DVec3 {
        self.point
    }

    /// Where to measure a distance from: the face itself, unless the line would graze or enter it.
    pub fn point_towards(&self, unit_direction: DVec3) -> DVec3 {
        if unit_direction.dot(self.normal) > 0.01 { self.point - self.normal * CLEARANCE } else { self.point }
    }
}

impl Face {
    /// A round shape gets `segments` facets to the full turn. The front of a sector is its outside.
    pub fn of(shape: &Shape, segments: u32) -> Result<Face> {
        let triangles = match shape.form {
            Form::Rect { size, normal } => rectangle(&shape.frame, size, normal.unit()),
            Form::Box { size, .. } => rectangle(&shape.frame, size, DVec3::Z),
            _ if shape.kind() == MeshKind::Solid => {
                let axes = if let Form::Mesh(_) | Form::Prism(_) = shape.form {
                    shape.frame
                } else {
                    shape.bounding_box().frame
                }
                .axes;
                let is_front = |triangle: &Triangle| {
                    let normal = axes.transpose() * area_normal(triangle);
                    normal.z > normal.truncate().abs().max_element() * (1.0 - 1e-9)
                };
                Vec::from_iter(in_world(shape, segments).filter(is_front))
            }
            _ => in_world(shape, segments).collect(),
        };
        let (mut area, mut moment, mut sum) = (0.0, DVec3::ZERO, DVec3::ZERO);
        for triangle in &triangles {
            let normal = area_normal(triangle);
            (area, sum) = (area + normal.length(), sum + normal);
            moment += (middle(triangle) - shape.frame.origin) * normal.length();
        }
        if !area.is_normal() {
            let what = if shape.kind() == MeshKind::Solid && !shape.is_empty() { "no front" } else { "no surface" };
            return Err(Error::new(format!("this {} has {what} to measure on", shape.type_name()))
                .with_hint("give a solid whose +z faces out, or a sheet, such as comp(\"f\") makes of each face"));
        }
        let (centroid, normal) = (shape.frame.origin + moment / area, sum.normalize_or_zero());
        let is_in_plane = |corner: &DVec3| (corner - centroid).dot(normal).abs() < CLEARANCE / 100.0;
        let is_flat = sum.length() > area * (1.0 - 1e-6) && triangles.as_flattened().iter().all(is_in_plane);
        Ok(Face { triangles, axes: shape.frame.axes, area, centroid, area_normal: sum, is_flat })
    }

    pub(crate) fn area(&self) -> f64 {
        self.area
    }

    /// At its centroid. If it is not flat, on the outermost facet that lies over that, or else on the nearest.
    pub fn centre(&self) -> Result<Spot> {
        if self.area_normal.length() < 0.1 * self.area {
            return Err(Error::new("this sheet faces all ways, so it has no one middle to measure at")
                .with_hint("divide it first, or take one face with face(\"front\")"));
        }
        let normal = self.area_normal.normalize();
        if self.is_flat {
            return Ok(Spot::off(self.centroid, normal));
        }
        let facets = || self.triangles.iter().filter_map(|one| Some((one, area_normal(one).try_normalize()?)));
        let over_centroid = facets().filter_map(|(corners, own)| {
            let [a, b, c] = corners.map(|corner| corner - self.centroid);
            let is_over =
                [a.cross(b), b.cross(c), c.cross(a)].iter().all(|edge| edge.dot(normal) >= -1e-12 * self.area);
            (is_over && own.dot(normal) > 1e-6).then(|| (a.dot(own) / own.dot(normal), own))
        });
        let outermost = over_centroid.max_by(|a, b| a.0.total_cmp(&b.0));
        let distance = |(corners, _): &(&Triangle, DVec3)| middle(corners).distance(self.centroid);
        let nearest = || facets().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let (point, normal) = (outermost.map(|(height, own)| (self.centroid + normal * height, own)))
            .or_else(|| nearest().map(|(corners, own)| (middle(corners), own)))
            .unwrap_or((self.centroid, normal));
        Ok(Spot::off(point, normal))
    }

    /// Itself if it is flat, and otherwise each triangle.
    pub(crate) fn patches(&self) -> impl Iterator<Item = Patch> {
        let groups = self.triangles.chunks(if self.is_flat { self.triangles.len() } else { 1 });
        groups.filter_map(|triangles| {
            let normal = triangles.iter().map(area_normal).sum::<DVec3>().try_normalize()?;
            let along = if self.axes.x_axis.dot(normal).abs() < 0.9 { self.axes.x_axis } else { self.axes.z_axis };
            let across = along.reject_from_normalized(normal).try_normalize()?;
            let frame = Frame { origin: triangles[0][0], axes: DMat3::from_cols(across, normal.cross(across), normal) };
            let triangles =
                Vec::from_iter(triangles.iter().map(|corners| corners.map(|corner| frame.to_local(corner))));
            Some(Patch { frame, bounds: Bounds::of_points(triangles.as_flattened().iter().copied()), triangles })
        })
    }

    /// How many flat parts it is measured in.
    pub fn patch_count(&self) -> usize {
        if self.is_flat { 1 } else { self.triangles.len() }
    }

    /// How many cells of at most this width cover it, the empty ones in its corners included.
    pub fn cell_count(&self, cell: f64) -> f64 {
        self.patches().map(|patch| patch.grid(cell).element_product()).sum()
    }
}

/// A flat part of a face.
pub(crate) struct Patch {
    /// Its z is the normal.
    pub frame: Frame,
    /// These and the bounds are in that frame.
    pub triangles: Vec<Triangle>,
    pub bounds: Bounds,
}

impl Patch {
    /// The columns and rows of equal cells, none wider than `cell`.
    pub fn grid(&self, cell: f64) -> DVec2 {
        (self.bounds.size().truncate() / cell - 1e-9).ceil().max(DVec2::ONE)
    }

    /// The middle and the area of what each cell of a row holds of it.
    pub fn cells(&self, grid: DVec2, row: usize) -> impl Iterator<Item = (Spot, f64)> {
        let (start, step) = (self.bounds.min.truncate(), self.bounds.size().truncate() / grid);
        let band = |ring: &[DVec3], axis: usize, at: usize| {
            clip_between(ring, axis, [at, at + 1].map(|edge| start[axis] + step[axis] * edge as f64))
        };
        let mut cells = vec![(0.0, DVec3::ZERO); grid.x as usize];
        for strip in self.triangles.iter().map(|triangle| band(triangle, 1, row)).filter(|strip| strip.len() > 2) {
            let reach = Bounds::of_points(strip.iter().copied());
            let [first, last] = [reach.min.x, reach.max.x].map(|x| ((x - start.x) / step.x) as usize);
            for (column, (area, moment)) in cells.iter_mut().enumerate().take(last + 1).skip(first) {
                let piece = band(&strip, 0, column);
                for triangle in (2..piece.len()).map(|at| [piece[0], piece[at - 1], piece[at]]) {
                    let own = area_normal(&triangle).z;
                    (*area, *moment) = (*area + own, *moment + middle(&triangle) * own);
                }
            }
        }
        let held = cells.into_iter().filter(move |&(area, _)| area > 1e-9 * step.element_product());
        held.map(|(area, moment)| (Spot::off(self.frame.to_world(moment / area), self.frame.axes.z_axis), area))
    }
}

/// The part of a convex ring from one coordinate to another.
pub(crate) fn clip_between(ring: &[DVec3], axis: usize, [low, high]: [f64; 2]) -> Ring {
    clip(&clip(ring, |point| point[axis] - low), |point| high - point[axis])
}

/// The part of a convex ring where `depth`, a linear function, is not negative.
pub(crate) fn clip(ring: &[DVec3], depth: impl Fn(DVec3) -> f64) -> Ring {
    let mut kept = Ring::new();
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let [first, second] = [from, to].map(&depth);
        kept.extend((first >= 0.0).then_some(from));
        kept.extend((first * second < 0.0).then(|| from.lerp(to, first / (first - second))));
    }
    kept
}

fn area_normal([a, b, c]: &Triangle) -> DVec3 {
    (b - a).cross(c - a) / 2.0
}

fn middle([a, b, c]: &Triangle) -> DVec3 {
    a + ((b - a) + (c - a)) / 3.0
}

/// The side of a box that faces along `normal`, one of its axes.
pub(crate) fn box_side(frame: &Frame, size: DVec3, normal: DVec3) -> [DVec3; 4] {
    let across = DVec3::new(normal.z, normal.x, normal.y);
    let up = normal.cross(across) * if frame.is_mirrored() { -1.0 } else { 1.0 };
    [-across - up, across - up, across + up, up - across].map(|corner| frame.to_world((normal + corner) * size / 2.0))
}

fn rectangle(frame: &Frame, size: DVec3, normal: DVec3) -> Vec<Triangle> {
    let [a, b, c, d] = box_side(frame, size, normal);
    vec![[a, b, c], [a, c, d]]
}

fn in_world(shape: &Shape, segments: u32) -> impl Iterator<Item = Triangle> {
    let (points, triangles) = triangulate(shape, segments);
    triangles.into_iter().map(move |corners| corners.map(|at| points[at as usize]))
}

/// Its points in the world, and its triangles, anticlockwise from outside.
pub(crate) fn triangulate(shape: &Shape, segments: u32) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let mut surface = shape.triangles(segments);
    surface.points.iter_mut().for_each(|point| *point = shape.frame.to_world(*point));
    if shape.frame.is_mirrored() {
        surface.corners.iter_mut().for_each(|corners| corners.swap(1, 2));
    }
    (surface.points, surface.corners)
}
