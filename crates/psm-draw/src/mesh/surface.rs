//! A shape as the triangles, lines and dots that mesh formats hold.

use std::borrow::Cow;
use std::sync::LazyLock;

use glam::DVec3;
use psm_geometry::{Form, MeshKind, Shape, Triangles};

static UNIT_CUBE: LazyLock<Triangles> = LazyLock::new(|| Shape::UNIT_CUBE.triangles(4));

/// In the world, right side out.
pub struct Surface {
    /// The vertices.
    pub points: Vec<DVec3>,
    corners: Cow<'static, [[u32; 3]]>,
    /// For each triangle, the number of its flat face or curved surface.
    pub faces: Cow<'static, [u32]>,
    /// Pairs of points, if the shape is only edges.
    pub lines: Vec<[u32; 2]>,
    is_mirrored: bool,
}

impl Surface {
    /// With `segments` facets to the full turn.
    pub fn of(shape: &Shape, segments: u32) -> Surface {
        let (mut points, corners, faces, lines) = match &shape.form {
            Form::Box { size, .. } => {
                let points = UNIT_CUBE.points.iter().map(|point| point * size).collect();
                (points, Cow::from(&UNIT_CUBE.corners), Cow::from(&UNIT_CUBE.surfaces), Vec::new())
            }
            Form::Mesh(mesh) if matches!(mesh.kind, MeshKind::Edges | MeshKind::Vertices) => {
                (mesh.points.clone(), Cow::default(), Cow::default(), mesh.lines.clone())
            }
            _ => {
                let triangles = shape.triangles(segments);
                (triangles.points, triangles.corners.into(), triangles.surfaces.into(), Vec::new())
            }
        };
        points.iter_mut().for_each(|point| *point = shape.frame.to_world(*point));
        Surface { points, corners, faces, lines, is_mirrored: shape.frame.is_mirrored() }
    }

    /// Each triangle is a face. They are wound as before any mirroring.
    pub(crate) fn of_triangles(points: Vec<DVec3>, corners: Vec<[u32; 3]>, is_mirrored: bool) -> Surface {
        Surface {
            points,
            faces: (0..corners.len() as u32).collect(),
            corners: corners.into(),
            lines: Vec::new(),
            is_mirrored,
        }
    }

    /// Three points each, anticlockwise from outside.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        self.corners.iter().map(|&[a, b, c]| if self.is_mirrored { [a, c, b] } else { [a, b, c] })
    }

    /// A triangle's corners.
    pub fn positions(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|corner| self.points[corner as usize])
    }

    /// Whether its points stand for themselves.
    pub fn is_dots(&self) -> bool {
        self.corners.is_empty() && self.lines.is_empty()
    }

    /// For each face number, whether its triangles look different ways.
    pub fn curved_faces(&self) -> Vec<bool> {
        let count = self.faces.iter().max().map_or(0, |&last| last as usize + 1);
        let (mut first_normals, mut curved) = (vec![None::<DVec3>; count], vec![false; count]);
        for (triangle, &face) in self.triangles().zip(self.faces.iter()) {
            let [a, b, c] = self.positions(triangle);
            let normal = area_normal([a, b, c]);
            // A sliver's normal is all rounding.
            if normal.length() > 1e-7 * a.distance_squared(b).max(a.distance_squared(c)) {
                let normal = normal.normalize();
                curved[face as usize] |= first_normals[face as usize].get_or_insert(normal).distance(normal) > 1e-4;
            }
        }
        curved
    }
}

/// As long as twice the triangle's area.
pub fn area_normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}
