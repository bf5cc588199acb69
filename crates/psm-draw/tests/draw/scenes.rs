//! Shared meshes and their instances, and the fast paths on the way there.

use std::sync::Arc;

use glam::{DVec3, dvec3};
use psm_draw::ExportSpec;
use psm_draw::mesh::Surface;
use psm_draw::scene::{Instance, Scene, SharedMesh};
use psm_geometry::{Form, Frame, Primitive, Shape};
use psm_model::Model;

use crate::parts::{Part, at, model_of, orientations};
use crate::with_spec;

/// The label, the mesh, the finish and the instances of each group.
type Groups = Vec<(String, SharedMesh, usize, Vec<Instance>)>;

fn groups(model: &Model, voids: bool) -> Groups {
    let terminals = model.terminal_ids();
    let mut spec = ExportSpec::new(model, &terminals);
    spec.voids = voids;
    let Scene { meshes, groups, .. } = Scene::textured(&spec).unwrap();
    let label = |symbol| model.names.text(symbol).to_owned();
    groups.into_iter().map(|one| (label(one.label), meshes[one.mesh].clone(), one.finish, one.instances)).collect()
}

#[test]
fn boxes_that_repeat_a_recent_one_are_gathered_as_any_other() {
    // Runs of like boxes, over more than one batch, with more labels than are remembered.
    let textured = Part::new("", Shape::UNIT_CUBE).textured().appearance;
    let part = |n: usize| {
        let frame = Frame { origin: dvec3(n as f64, 0.0, 0.0), axes: orientations()[n / 7 % 4] };
        let size = dvec3(1.0, 1.0 + (n % 3) as f64, 2.0);
        let part = Part::new(&format!("b{}", n / 4 % 2 * (n / 50 % 40)), Shape::cuboid(frame, size));
        match n % 23 {
            0..3 => part.void(),
            3..6 => part.colored([1.0, 0.0, 0.0]),
            6..8 => Part { appearance: textured.clone(), ..part },
            8 => Part::primitive(&part.path, Primitive::Ramp, frame, &size.to_array()),
            _ => part,
        }
    };
    let fast = model_of(&(0..4500).map(part).collect::<Vec<_>>());
    let mut plain = fast.clone();
    fast.terminals().for_each(|terminal| plain.reshape(terminal.id(), terminal.shape()));
    let boxes = |model: &Model| model.terminals().filter(|terminal| terminal.as_box().is_some()).count();
    assert!(boxes(&fast) > 4000 && boxes(&plain) == 0, "only the first model may take the fast path");
    for voids in [false, true] {
        assert!(groups(&fast, voids) == groups(&plain, voids));
    }
}

#[test]
fn equal_meshes_are_shared_whether_or_not_they_are_one_in_memory() {
    let meshes = [Primitive::Ramp, Primitive::Tetrahedron]
        .map(|primitive| Arc::new(primitive.build(Frame::WORLD, &[1.0, 2.0, 3.0]).unwrap().to_mesh(8)));
    let [shared, copied] = [false, true].map(|is_copied| {
        let mut model = model_of(&vec![Part::new("stone", Shape::UNIT_CUBE); 24]);
        for (n, id) in model.terminal_ids().into_iter().enumerate() {
            let mesh = if is_copied { Arc::new((*meshes[n % 2]).clone()) } else { meshes[n % 2].clone() };
            let frame = Frame { origin: DVec3::X * n as f64, axes: orientations()[n / 2 % 4] };
            model.reshape(id, Shape::new(frame, Form::Mesh(mesh)));
        }
        groups(&model, false)
    });
    // Each of the two, and its mirror image.
    assert_eq!(shared.iter().map(|(.., instances)| instances.len()).collect::<Vec<_>>(), [6; 4]);
    assert!(shared == copied);
}

#[test]
fn the_stored_cube_gives_the_triangles_of_any_box() {
    let shape = Shape::cuboid(at([1.0, 2.0, 3.0]), dvec3(4.0, 5.0, 6.0));
    let (fast, plain) = (Surface::of(&shape, 8), shape.triangles(8));
    assert_eq!(fast.points, plain.points.iter().map(|&point| shape.frame.to_world(point)).collect::<Vec<_>>());
    assert_eq!((fast.triangles().collect::<Vec<_>>(), &fast.faces[..]), (plain.corners, &plain.surfaces[..]));
    assert_eq!(fast.curved_faces(), [false; 6]);
}

#[test]
fn a_far_model_keeps_its_millimetres() {
    let parts = [5e6, 5e6 + 0.001].map(|east| Part::new("post", Shape::cuboid(at([east, 0.0, 0.0]), DVec3::ONE)));
    with_spec(&parts, None, |spec| {
        let scene = Scene::new(&spec).unwrap();
        let east = scene.origin.x + f64::from(scene.groups[0].instances[1].translation[0]);
        assert!((east - 5e6 - 0.001).abs() < 1e-8, "{east}");
    });
}

#[test]
fn a_ball_is_shaded_as_a_sphere() {
    with_spec(&[Part::primitive("ball", Primitive::Sphere, Frame::WORLD, &[3.0])], None, |spec| {
        let mesh = &Scene::new(&spec).unwrap().meshes[0];
        assert!(mesh.normals.len() > 100);
        assert!(mesh.positions.iter().zip(&mesh.normals).all(|(at, normal)| at.normalize().abs_diff_eq(*normal, 1e-5)));
    });
}
