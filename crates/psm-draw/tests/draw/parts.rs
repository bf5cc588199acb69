//! Models built by hand. The tests of psm-formats share this file.

use std::f64::consts::TAU;
use std::io::Cursor;

use glam::{DMat3, DVec3, dvec3};
use psm_geometry::{Face, Frame, Mesh, MeshKind, Primitive, Shape};
use psm_model::{Appearance, Color, Model, Place, StyleId, Texture};

/// One terminal.
#[derive(Clone)]
pub struct Part {
    /// The names below the root, joined by `/`.
    pub path: String,
    pub shape: Shape,
    pub is_void: bool,
    pub appearance: Appearance,
}

impl Part {
    pub fn new(path: &str, shape: Shape) -> Part {
        Part { path: path.into(), shape, is_void: false, appearance: Appearance::default() }
    }

    /// A box between two corners.
    pub fn block(path: &str, low: impl Into<DVec3>, high: impl Into<DVec3>) -> Part {
        let (low, high) = (low.into(), high.into());
        Part::new(path, Shape::cuboid(at(low.midpoint(high)), high - low))
    }

    pub fn primitive(path: &str, primitive: Primitive, frame: Frame, params: &[f64]) -> Part {
        Part::new(path, primitive.build(frame, params).unwrap())
    }

    /// A sheet of one face.
    pub fn sheet(path: &str, corners: &[[f64; 3]]) -> Part {
        let (points, face) = (corners.iter().map(|&corner| corner.into()).collect(), 0..corners.len() as u32);
        Part::new(path, Shape::from_mesh(Frame::WORLD, Mesh::new(MeshKind::Sheet, points, vec![Face::new(face)])))
    }

    pub fn edge(path: &str, from: [f64; 3], to: [f64; 3]) -> Part {
        let mut mesh = Mesh::new(MeshKind::Edges, vec![from.into(), to.into()], Vec::new());
        mesh.lines.push([0, 1]);
        Part::new(path, Shape::from_mesh(Frame::WORLD, mesh))
    }

    pub fn void(self) -> Part {
        Part { is_void: true, ..self }
    }

    pub fn colored(mut self, color: [f32; 3]) -> Part {
        self.appearance.color = Some(Color(color));
        self
    }

    pub fn glass(mut self) -> Part {
        self.appearance.transparency = Some(0.5);
        self
    }

    /// With a square picture, 2 m wide, that is red on the left and blue on the right.
    pub fn textured(mut self) -> Part {
        let picture = image::RgbImage::from_fn(16, 16, |x, _| if x < 8 { [255, 0, 0] } else { [0, 0, 255] }.into());
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
        self.appearance.texture =
            Some(Texture { path: "halves.png".into(), bytes: png.into_inner().into(), size: 2.0 }.into());
        self
    }
}

/// Under a root named `main`. Each part has nodes of its own, which all have its shape.
pub fn model_of(parts: &[Part]) -> Model {
    let (mut model, plain) = (Model::default(), StyleId::default());
    let name = model.names.intern("main");
    let root = model.add_root(name, &Shape::UNIT_CUBE, plain, 0, None);
    for Part { path, shape, is_void, appearance } in parts {
        let style = model.styles.with_appearance(plain, appearance.clone());
        let style = model.styles.with_void(style, *is_void);
        let node = path.split('/').fold(root, |parent, name| {
            let name = model.names.intern(name);
            model.add_node(parent, name, Some((shape, Place::ALONE)), style, 0)
        });
        model.add_terminal(node, style, None);
    }
    model
}

pub fn at(origin: impl Into<DVec3>) -> Frame {
    Frame { origin: origin.into(), ..Frame::WORLD }
}

/// The world's own, turned about no special axis, mirrored, and both.
pub fn orientations() -> [DMat3; 4] {
    let turn = DMat3::from_axis_angle(dvec3(1.0, 2.0, 3.0).normalize(), 0.7);
    let mirror = DMat3::from_diagonal(dvec3(1.0, 1.0, -1.0));
    [DMat3::IDENTITY, turn, mirror, turn * mirror]
}

/// Of the regular polygon that stands for a circle.
pub fn disc_area(radius: f64, segments: u32) -> f64 {
    f64::from(segments) / 2.0 * radius * radius * (TAU / f64::from(segments)).sin()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}
