use glam::DVec2;
use psm_site::{Agent, Alignment, Rect, TurningAgent};

use crate::plain::assert_near;
use crate::sites;

fn square(east: f64, north: f64) -> Agent {
    Agent::new(Rect::new(DVec2::new(east, north), 4.0, 4.0, 0.0).unwrap())
}

#[test]
fn the_boundary_pushes_inward_from_both_sides() {
    let site = sites::rectangle(50.0, 50.0, 0.0);
    for (north, force) in [(-30.0, 2.0), (0.0, 2.0), (1.0, 2.0), (4.9, 2.0), (5.0, 0.0), (46.0, -2.0)] {
        assert_eq!(square(25.0, north).inside_force(&site, 2.0, 3.0), DVec2::new(0.0, force), "at {north}");
    }
}

#[test]
fn pairs_push_along_the_line_between_their_centres() {
    let force = |other: Agent, gap| square(0.0, 0.0).distance_force(&other, 10.0, gap, || 0.25);
    // Corner to corner, they are √20 apart.
    assert_eq!(force(square(6.0, 8.0), 4.47), DVec2::ZERO);
    assert!(force(square(6.0, 8.0), 4.48).abs_diff_eq(DVec2::new(-6.0, -8.0), 1e-12));
    assert_eq!(force(square(4.0, 0.0), 0.0), DVec2::ZERO);
    assert!(force(square(0.0, 0.0), 0.0).abs_diff_eq(DVec2::new(0.0, 10.0), 1e-12));
}

#[test]
fn a_damped_push_travels_a_geometric_series() {
    let mut agent = square(0.0, 0.0);
    agent.push(DVec2::X);
    for _ in 0..4 {
        agent.push(agent.damp_force(0.5));
        agent.advance();
    }
    assert_eq!((agent.rect.centre.x, agent.velocity.x, agent.acceleration), (1.875, 0.125, DVec2::ZERO));
}

#[test]
fn it_turns_to_the_nearest_arm() {
    let mut agent = square(0.0, 0.0);
    agent.rect.angle = 170f64.to_radians();
    agent.turn(Alignment::Parallel(20f64.to_radians()));
    assert_near(agent.rect.angle.to_degrees(), 200.0, 1e-9);
}

#[test]
fn a_force_off_the_centre_turns_it_as_a_rigid_plate() {
    let mut plate = TurningAgent::new(Rect::new(DVec2::ZERO, 8.0, 6.0, 0.0).unwrap());
    plate.twist = plate.twist_of(DVec2::new(0.0, 0.5), DVec2::new(4.0, 0.0));
    plate.advance();
    plate.advance();
    assert_near(plate.agent.rect.angle, 2.0 * 0.5 * 4.0 / ((64.0 + 36.0) / 12.0), 1e-12);
}

#[test]
fn contact_lays_it_flat_against_the_boundary_and_against_another() {
    let site = sites::rectangle(200.0, 200.0, 0.0);
    let wall = Agent::new(Rect::new(DVec2::new(100.0, -5.0), 60.0, 10.0, 0.0).unwrap());
    for (degrees, sense) in [(10.0, -1.0), (0.0, 0.0), (-10.0, 1.0)] {
        let plate = TurningAgent::new(Rect::new(DVec2::new(100.0, 6.0), 20.0, 8.0, f64::to_radians(degrees)).unwrap());
        // Only the lower corner is within 3 m, unless it lies flat.
        let arm = DVec2::from_angle(10f64.to_radians()).rotate(DVec2::new(-10.0, -4.0)).x.abs();
        let expected = sense * 2.0 * arm / ((400.0 + 64.0) / 12.0);
        assert_near(plate.inside_twist(&site, 2.0, 3.0), expected, 1e-9);
        assert_near(plate.distance_twist(&wall, 2.0, 3.0), expected, 1e-9);
    }
}
