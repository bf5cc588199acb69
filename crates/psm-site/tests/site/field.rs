use glam::DVec2;
use psm_site::{Field, FieldAxis, FieldGuides, Radial};

use crate::plain::{assert_near, skew};
use crate::sites::{self, field_of};

fn grid(nx: usize, ny: usize) -> Field {
    Field::grid(nx, ny, 1.0, DVec2::ZERO).unwrap()
}

fn radial() -> Field {
    let grid = Field::grid(80, 80, 1.0, DVec2::splat(-40.0)).unwrap();
    grid.pin_radial(Radial { centre: DVec2::ZERO, radius: 60.0 }).unwrap()
}

#[test]
fn a_turned_site_of_any_size_has_one_angle() {
    for (width, depth) in [(0.03, 0.02), (90.0, 70.0), (4e4, 3.0)] {
        let field = field_of(&sites::rectangle(width, depth, 127.0));
        for point in [DVec2::ZERO, field.origin() + field.size() / 3.0, DVec2::splat(-1e7)] {
            assert_near(field.angle(point).to_degrees(), 37.0, 1e-9);
        }
    }
}

#[test]
fn angles_mix_across_the_quarter_turn() {
    let angles = [[88.0; 2], [-84.0; 2]].map(|list| list.map(f64::to_radians).to_vec());
    let field = Field::from_angles(&angles, 4.0, DVec2::ZERO).unwrap();
    assert_near(field.node(1, 1).unwrap().to_degrees(), 6.0, 1e-9);
    assert_near(field.angle(DVec2::new(2.0, 1.0)).to_degrees(), 2.0, 1e-9);
    assert_eq!(grid(1, 1).pin(0, 0, -1e-10).unwrap().node(0, 0), Ok(0.0));
}

#[test]
fn opposite_vectors_cancel_to_zero() {
    let field = Field::from_angles(&[vec![0.2; 2], vec![0.2 + 45f64.to_radians(); 2]], 2.0, DVec2::ZERO).unwrap();
    assert_eq!(field.angle(DVec2::ONE), 0.0);
}

/// Between two pinned ends the least-squares vectors lie on a straight line.
#[test]
fn smoothing_matches_the_formula_on_every_shape_of_grid() {
    let far_end = 35f64.to_radians();
    for (nx, ny) in [(6, 3), (150, 91), (3000, 1), (2, 700)] {
        let mut field = grid(nx, ny);
        for j in 0..=ny as i64 {
            field = field.pin(0, j, 0.0).unwrap().pin(nx as i64, j, far_end).unwrap();
        }
        let smooth = field.smooth().unwrap();
        for i in 0..=nx {
            let expected = DVec2::X.lerp(DVec2::from_angle(4.0 * far_end), i as f64 / nx as f64).to_angle() / 4.0;
            assert_near(smooth.node(i as i64, (i % ny) as i64).unwrap(), expected, 1e-8);
        }
        assert_eq!((field.node(1, 1), smooth.is_pinned(1, 1)), (Ok(0.0), Ok(false)));
    }
}

#[test]
fn smoothing_matches_plain_averaging() {
    let pins = [(3, 4, 0.1), (25, 2, 0.5), (12, 22, 0.3), (13, 22, 1.5)];
    let field = pins.iter().fold(grid(25, 24), |field, &(i, j, angle)| field.pin(i as i64, j as i64, angle).unwrap());
    let mut vectors = vec![vec![DVec2::ZERO; 25]; 26];
    for _ in 0..3000 {
        for (i, j) in (0..26usize).flat_map(|i| (0..25usize).map(move |j| (i, j))) {
            let around = [(i + 1, j), (i.wrapping_sub(1), j), (i, j + 1), (i, j.wrapping_sub(1))];
            let around = around.iter().filter_map(|&(i, j)| vectors.get(i)?.get(j));
            let mean = around.clone().sum::<DVec2>() / around.count() as f64;
            let pin = pins.iter().find(|pin| (pin.0, pin.1) == (i, j));
            vectors[i][j] = pin.map_or(vectors[i][j].lerp(mean, 1.9), |pin| DVec2::from_angle(4.0 * pin.2));
        }
    }
    let smooth = field.smooth().unwrap();
    for (i, j) in [(0, 0), (25, 24), (13, 21), (10, 10)] {
        assert!(skew(smooth.node(i as i64, j as i64).unwrap(), vectors[i][j].to_angle() / 4.0) < 1e-6);
    }
}

#[test]
fn a_band_includes_its_edges_and_has_square_ends() {
    let field = grid(12, 12).pin_segment([DVec2::new(2.0, 2.0), DVec2::new(10.0, 8.0)], 2.0).unwrap();
    for (i, j) in (0..=12).flat_map(|i| (0..=12).map(move |j| (i, j))) {
        // The direction is (4, 3) / 5, so these are five times the distances along and across.
        let (along, across): (i64, i64) = (4 * (i - 2) + 3 * (j - 2), 4 * (j - 2) - 3 * (i - 2));
        assert_eq!(field.is_pinned(i, j), Ok((0..=50).contains(&along) && across.abs() <= 10), "({i}, {j})");
    }
}

#[test]
fn a_node_takes_the_nearest_edge_and_the_latest_pin() {
    let site = sites::drawn(&[(0.0, 0.0), (20.0, 0.0), (20.0, 10.0)]);
    let field = grid(20, 10).pin_outline(&site, 5.0).unwrap();
    assert_eq!(field.node(10, 1), Ok(0.0));
    assert_near(field.node(10, 4).unwrap(), 0.5f64.atan(), 1e-12);
    let axes = vec![FieldAxis { ends: [DVec2::ZERO, DVec2::splat(10.0)], buffer: Some(0.0) }];
    let field = Field::of_site(&site, &FieldGuides { axes, ..FieldGuides::default() }).unwrap();
    assert_near(field.node(1, 1).unwrap().to_degrees(), 45.0, 1e-9);
    assert_eq!(field.node(3, 0), Ok(0.0));
}

#[test]
fn streamlines_keep_their_arm_and_stop_at_the_edge() {
    let circle = radial().streamline(DVec2::new(20.0, 0.0), 2.0, 4.0, 200).unwrap();
    assert_eq!(circle.len(), 200);
    assert!(circle.iter().all(|point| (point.length() - 20.0).abs() < 0.05));
    assert!(circle.windows(2).all(|pair| pair[0].perp_dot(pair[1]) < 0.0));
    let ray = radial().streamline(DVec2::new(20.0, 0.0), 2.0, 0.0, 200).unwrap();
    assert_eq!(ray.len(), 11);
    assert!(ray[10].distance(DVec2::new(40.0, 0.0)) < 1e-9);
}

#[test]
fn there_is_a_cross_in_each_cell() {
    let crosses = Field::grid(3, 2, 10.0, DVec2::ZERO).unwrap().crosses(None, None).unwrap();
    assert_eq!(crosses.len(), 12);
    assert_eq!(crosses[0], [DVec2::new(4.0, 5.0), DVec2::new(6.0, 5.0)]);
}

#[test]
fn nonsense_is_refused() {
    let message = |result: psm_geometry::Result<Field>| result.unwrap_err().message;
    assert!(message(grid(2, 2).smooth()).contains("nothing is pinned"));
    assert!(message(grid(2, 2).pin(3, 0, 0.0)).contains("no node (3, 0)"));
    assert!(message(grid(2, 2).pin_segment([DVec2::ONE; 2], 1.0)).contains("no direction"));
    assert!(message(Field::grid(usize::MAX, 9, 1.0, DVec2::ZERO)).contains("too large"));
    assert!(message(Field::grid(2, 2, 0.0, DVec2::ZERO)).contains("more than 0"));
    assert!(message(Field::from_angles(&[vec![0.0; 2], vec![0.0]], 1.0, DVec2::ZERO)).contains("list 1"));
}
