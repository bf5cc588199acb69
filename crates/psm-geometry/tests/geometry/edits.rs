//! An edit may bring parts of a solid together, but not through each other.

use glam::{DVec3, dvec3};
use psm_geometry::planar::Polygon;
use psm_geometry::{ComponentKind, Edit, Face, Frame, Mesh, MeshKind, Primitive, Result, Shape};
use rand::RngExt;

use crate::outlines::{random, ring};
use crate::solids::{turned, vector};
use crate::{SEGMENTS, assert_near, enclosed_volume, seeds};

/// `shift` is asked about each vertex, in the world's coordinates.
fn edited(shape: &Shape, segments: u32, mut shift: impl FnMut(DVec3) -> DVec3) -> Result<Shape> {
    let (mut edit, vertices) = Edit::of_components(shape, ComponentKind::Vertex, true, segments)?;
    for (at, mut vertex) in vertices.into_iter().enumerate() {
        vertex.shape.frame.origin += shift(vertex.shape.frame.origin);
        edit.replace(&[at], vec![vertex.shape]);
    }
    edit.finish()
}

#[track_caller]
fn assert_refused(result: Result<Shape>, case: &str) {
    assert!(result.is_err_and(|error| error.message.contains("itself")), "{case}: not refused");
}

fn only_if(is_chosen: bool, shift: DVec3) -> DVec3 {
    if is_chosen { shift } else { DVec3::ZERO }
}

fn cube(centre: DVec3, side: f64) -> Mesh {
    Shape::cuboid(Frame::WORLD, DVec3::splat(side)).to_mesh(0).out_of(&Frame::WORLD.moved_to(centre))
}

fn together(mut first: Mesh, second: Mesh) -> Shape {
    let count = first.points.len() as u32;
    first.points.extend(second.points);
    first.faces.extend(second.faces.iter().map(|face| Face::new(face.outer.iter().map(|point| point + count))));
    Shape::from_mesh(Frame::WORLD, first)
}

#[test]
fn walls_may_meet_but_not_overlap_by_a_micrometre() {
    let outline = ring(&[(0., 0.), (7., 0.), (7., 6.), (5., 6.), (5., 2.), (2., 2.), (2., 5.), (0., 5.)]);
    let wings = Shape::polygon(Frame::WORLD, &Polygon::new(outline, Vec::new()).unwrap()).extrude(3.0).unwrap();
    for seed in seeds(20) {
        let frame = if seed == 0 { Frame::WORLD } else { turned(&mut random(seed), dvec3(40.0, 3.0, -70.0)) };
        let solid = Shape::from_mesh(Frame::WORLD, wings.to_mesh(0).out_of(&wings.frame).out_of(&frame));
        for is_whole_wall in [true, false] {
            let is_chosen = |place: DVec3| (place.x - 2.0).abs() < 0.1 && (is_whole_wall || place.z < -4.0);
            let pushed =
                |by: f64| edited(&solid, 0, |at| only_if(is_chosen(frame.to_local(at)), frame.axes.x_axis * by));
            let case = format!("seed {seed}, {is_whole_wall}");
            for by in [3.0 - 1e-6, 3.0] {
                let gained = by * if is_whole_wall { 3.0 } else { 1.5 };
                assert_near(enclosed_volume(&pushed(by).unwrap(), &case), 3.0 * (28.0 + gained), 1e-7, &case);
            }
            [3.0 + 1e-6, 4.0, 9.0].into_iter().for_each(|by| assert_refused(pushed(by), &case));
        }
    }
}

#[test]
fn nor_may_the_wings_of_a_sheet() {
    let outline = ring(&[(0., 0.), (7., 0.), (7., 6.), (5., 6.), (5., 2.), (2., 2.), (2., 5.), (0., 5.)]);
    let whole = Shape::polygon(Frame::WORLD, &Polygon::new(outline, Vec::new()).unwrap());
    let faces = [[0, 1, 4, 5], [1, 2, 3, 4], [0, 5, 6, 7]].map(Face::new).to_vec();
    let divided = Shape::from_mesh(whole.frame, Mesh { faces, ..whole.to_mesh(0) });
    for sheet in [whole, divided] {
        let pushed = |by: f64| edited(&sheet, 0, |at| only_if(at.distance(dvec3(2.0, 0.0, -5.0)) < 0.1, DVec3::X * by));
        assert_near(pushed(3.0).unwrap().area(), 28.0 + 4.5, 1e-9, "touching");
        [3.0 + 1e-6, 4.0].into_iter().for_each(|by| assert_refused(pushed(by), "sheet"));
    }
}

#[test]
fn a_crossing_that_leaves_no_volume_is_still_named() {
    let tipped = edited(&Shape::UNIT_CUBE, 0, |at| only_if(at.y > 0.0, DVec3::Y * (at.x + at.z - 1.0)));
    assert_refused(tipped, "half above its floor and half below");
}

#[test]
fn one_vertex_among_thousands_is_noticed() {
    let shell = Primitive::SphereShell.build(Frame::WORLD, &[1.0, 1.1]).unwrap();
    let inner: Vec<_> = shell.to_mesh(64).points.into_iter().filter(|point| point.length() < 1.05).collect();
    for seed in seeds(3) {
        let chosen = inner[random(seed).random_range(0..inner.len())];
        let poked = |by: f64| edited(&shell, 64, |at| at * if at.distance(chosen) < 1e-6 { by } else { 0.001 });
        assert!(poked(0.1).is_ok(), "seed {seed}");
        assert_refused(poked(0.102), &format!("seed {seed}"));
    }
}

#[test]
fn separate_parts_stay_out_of_each_other_and_cavities_within() {
    let pair = together(cube(DVec3::ZERO, 4.0), cube(DVec3::X * 5.0, 1.0));
    let approached = |by: f64| edited(&pair, 0, |at| only_if(at.x > 3.0, DVec3::NEG_X * by));
    assert_near(approached(2.5).unwrap().volume(), 65.0, 1e-9, "touching");
    assert_refused(approached(3.0), "half in");
    assert_refused(approached(5.0), "wholly in");

    let mut cavity = cube(DVec3::ZERO, 1.0);
    cavity.faces.iter_mut().for_each(Face::reverse);
    let hollow = together(cube(DVec3::ZERO, 4.0), cavity);
    let displaced = |by: f64| edited(&hollow, 0, |at| only_if(at.length() < 1.0, DVec3::X * by));
    assert_near(displaced(1.5).unwrap().volume(), 63.0, 1e-9, "at the surface");
    assert_refused(displaced(2.0), "half out");
    assert_refused(displaced(9.0), "wholly out");
}

#[test]
fn parts_that_overlapped_already_can_be_edited() {
    let pair = together(cube(DVec3::ZERO, 2.0), cube(DVec3::splat(0.5), 2.0));
    let raised = |by: f64| edited(&pair, 0, |at| only_if(at.y > 1.2, DVec3::Y * by));
    assert_near(raised(1.0).unwrap().size().y, 3.5, 1e-9, "raised");
    assert_refused(raised(-3.0), "through its own floor");
}

#[test]
fn a_slight_crossing_that_was_there_neither_stops_an_edit_nor_hides_a_deep_one() {
    let outer = ring(&[(0., 0.), (7., 0.), (7., 6.), (5., 6.), (5., 2.), (2., 2.), (5. + 1e-6, 5.), (0., 5.)]);
    let wings = Shape::polygon(Frame::WORLD, &Polygon { outer, holes: Vec::new() }).extrude(3.0).unwrap();
    let pushed = |east: f64| edited(&wings, 0, |at| only_if((at.x - east).abs() < 1e-8, DVec3::X));
    assert_near(pushed(7.0).unwrap().volume(), 3.0 * (32.5 + 6.0), 1e-4, "widened");
    assert_refused(pushed(5.0 + 1e-6), "deepened");
}

#[test]
fn a_thin_plate_can_be_warped_either_way() {
    let plate = Shape::cuboid(Frame::WORLD, dvec3(4.0, 0.01, 6.0));
    let volumes = [0.2, -0.2]
        .map(|warp| enclosed_volume(&edited(&plate, 0, |at| DVec3::Y * at.x * at.z * warp).unwrap(), "plate"));
    // One way, the diagonals that its two sides have at rest would cross. Parallel ones keep its thickness.
    assert_near(volumes[0].min(volumes[1]), 0.24, 1e-9, "plate");
}

/// By trying every edge against every triangle, which is enough for points in general position.
fn is_pierced(points: &[DVec3], triangles: &[[u32; 3]]) -> bool {
    let is_above = |corners: [u32; 4]| {
        let [a, b, c, d] = corners.map(|at| points[at as usize]);
        (b - a).cross(c - a).dot(d - a) > 0.0
    };
    let pierces = |[from, to]: [u32; 2], [a, b, c]: [u32; 3]| {
        ![a, b, c].iter().any(|&corner| corner == from || corner == to)
            && is_above([a, b, c, from]) != is_above([a, b, c, to])
            && [[a, b], [b, c], [c, a]].iter().all(|&[start, end]| is_above([from, start, end, to]))
    };
    let mut edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    edges.any(|edge| triangles.iter().any(|&triangle| pierces(edge, triangle)))
}

#[test]
fn random_edits_are_refused_just_when_an_edge_pierces_a_face() {
    let mut counts = [0; 2];
    for seed in seeds(300) {
        let random = &mut random(seed);
        let kinds: [(_, &[f64]); 3] =
            [(Primitive::Sphere, &[1.0]), (Primitive::Ring, &[0.7, 1.0, 1.0]), (Primitive::Cone, &[1.0, 1.0])];
        let (primitive, params) = kinds[seed as usize % 3];
        let surface = primitive.build(Frame::WORLD, params).unwrap().triangles(SEGMENTS / 2);
        let reach = random.random_range(0.05..0.6);
        let moved: Vec<_> = surface.points.iter().map(|&point| point + vector(random, reach)).collect();
        let faces = surface.corners.iter().copied().map(Face::new).collect();
        let solid = Shape::from_mesh(Frame::WORLD, Mesh::new(MeshKind::Solid, surface.points.clone(), faces));
        let position = |at: DVec3| surface.points.iter().position(|point| point.distance(at) < 1e-9).unwrap();
        let result = edited(&solid, 0, |at| moved[position(at)] - at);
        assert_eq!(result.is_err(), is_pierced(&moved, &surface.corners), "seed {seed}");
        counts[usize::from(result.is_err())] += 1;
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}
