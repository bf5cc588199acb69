//! Takes size, turn and place out of a shape, so that shapes which differ in nothing else share a mesh.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3, dvec3};
use psm_geometry::{Form, Frame, Interval, Mesh, Shape};
use psm_model::TerminalId;

/// Equal for prototypes with the same mesh in single precision.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MeshKey {
    /// Any box.
    Cube,
    /// A mesh that only this terminal uses.
    Unshared(TerminalId),
    /// Where a mesh lies in memory, and whether it is mirrored.
    Address(usize, bool),
    /// All that defines the mesh.
    Numbers(Vec<u32>),
}

/// A shape that is scaled and then turned to give the original, about its centre.
pub struct Prototype {
    /// At the origin, and mirrored if the original is.
    pub shape: Shape,
    /// Never a mirroring.
    pub rotation: DMat3,
    /// Along the prototype's own axes.
    pub scale: DVec3,
    owner: Option<TerminalId>,
}

impl Prototype {
    pub(crate) fn unshared(shape: Shape, owner: TerminalId) -> Prototype {
        Prototype { shape, rotation: DMat3::IDENTITY, scale: DVec3::ONE, owner: Some(owner) }
    }

    /// For a mesh with `segments` facets to the full turn.
    #[inline]
    pub fn of(mut shape: Shape, segments: u32) -> Prototype {
        let is_mirrored = shape.frame.is_mirrored();
        let mut rotation = std::mem::replace(&mut shape.frame, Frame::WORLD).axes;
        let scale = match &mut shape.form {
            Form::Box { size, .. } | Form::Tetrahedron { size } => std::mem::replace(size, DVec3::ONE),
            Form::Ramp { size, flat } => {
                *flat /= size.z;
                std::mem::replace(size, DVec3::ONE)
            }
            Form::Rect { size, normal } => {
                let across = normal.axis.unit();
                std::mem::replace(size, DVec3::ONE - across) + across
            }
            Form::Cylindrical(round) => {
                let radius = round.bottom.to.max(round.top.to);
                (round.bottom, round.top) = (divided(round.bottom, radius), divided(round.top, radius));
                let stretch = std::mem::replace(&mut round.stretch, DVec2::ONE) * radius;
                if stretch.x == stretch.y {
                    rotation *= turn_back(&mut round.theta, segments);
                }
                dvec3(stretch.x, std::mem::replace(&mut round.height, 1.0), stretch.y)
            }
            Form::Spherical(round) => {
                let stretch = std::mem::replace(&mut round.stretch, DVec3::ONE) * round.radius.to;
                round.radius = divided(round.radius, round.radius.to);
                if stretch.x == stretch.z {
                    rotation *= turn_back(&mut round.theta, segments);
                }
                stretch
            }
            Form::Empty | Form::Prism(_) | Form::Mesh(_) => DVec3::ONE,
        };
        // Viewers draw a mirrored instance inside out, so the mirror goes into the mesh. A box is its own image.
        if is_mirrored {
            rotation.x_axis = -rotation.x_axis;
            if !matches!(shape.form, Form::Box { .. }) {
                shape.frame.axes.x_axis = DVec3::NEG_X;
            }
        }
        Prototype { shape, rotation, scale, owner: None }
    }

    /// Takes no longer for a large mesh, but tells equal meshes apart.
    #[inline]
    pub fn quick_key(&self) -> MeshKey {
        match (&self.shape.form, self.owner) {
            (Form::Box { .. }, None) => MeshKey::Cube,
            (Form::Mesh(mesh), None) => MeshKey::Address(Arc::as_ptr(mesh).addr(), self.shape.frame.is_mirrored()),
            (Form::Prism(prism), None) => MeshKey::Address(Arc::as_ptr(prism).addr(), self.shape.frame.is_mirrored()),
            _ => self.key(),
        }
    }

    /// The same for equal meshes, wherever they lie in memory.
    pub fn key(&self) -> MeshKey {
        if let Some(owner) = self.owner {
            return MeshKey::Unshared(owner);
        }
        let ends = |intervals: [Interval; 3]| intervals.map(|interval| [interval.from, interval.to]);
        let (tag, mut numbers) = match &self.shape.form {
            Form::Box { .. } => return MeshKey::Cube,
            Form::Empty => (0, Vec::new()),
            Form::Tetrahedron { .. } => (1, Vec::new()),
            Form::Ramp { flat, .. } => (2, bits(&[*flat])),
            Form::Rect { normal, .. } => (3, bits(&normal.unit().to_array())),
            Form::Cylindrical(round) => (4, bits(ends([round.bottom, round.top, round.theta]).as_flattened())),
            Form::Spherical(round) => (5, bits(ends([round.radius, round.phi, round.theta]).as_flattened())),
            Form::Prism(prism) => (6, [bits(&prism.extrusion.to_array()), mesh_numbers(&prism.base)].concat()),
            Form::Mesh(mesh) => (7, mesh_numbers(mesh)),
        };
        numbers.extend([tag, u32::from(self.shape.frame.is_mirrored())]);
        MeshKey::Numbers(numbers)
    }
}

fn divided(interval: Interval, by: f64) -> Interval {
    Interval::new(interval.from / by, interval.to / by)
}

/// Turns a sector back by whole facets until it starts in the first, and gives the rotation that undoes that.
fn turn_back(theta: &mut Interval, segments: u32) -> DMat3 {
    let facet = TAU / f64::from(segments);
    let angle = (theta.from / facet + 1e-9).floor() * facet;
    *theta = Interval::new((theta.from - angle).max(0.0), theta.to - angle);
    DMat3::from_rotation_y(angle)
}

/// Rounded first, so that the noise around zero makes no difference.
fn bits(numbers: &[f64]) -> Vec<u32> {
    numbers.iter().map(|number| (((number * 1e11).round() / 1e11) as f32 + 0.0).to_bits()).collect()
}

fn mesh_numbers(mesh: &Mesh) -> Vec<u32> {
    let mut numbers = vec![mesh.kind as u32, mesh.points.len() as u32, mesh.faces.len() as u32];
    numbers.extend(bits(&mesh.points.iter().flat_map(|point| point.to_array()).collect::<Vec<_>>()));
    for face in &mesh.faces {
        numbers.push(face.holes.len() as u32);
        face.rings().for_each(|ring| numbers.extend([ring.len() as u32].iter().chain(ring)));
    }
    numbers.extend(mesh.lines.as_flattened());
    numbers
}
