//! Laid walls, judged by their solids alone.

#![expect(clippy::disallowed_methods, reason = "the number of seeds comes from the environment")]

mod bonds;
mod houses;
mod odd_walls;

use glam::{DVec3, dvec3};
use psm_geometry::{BooleanOp, Error, Frame, Operands, Shape, ShapeSet};
use psm_masonry::{Bond, Order, Piece, Role, Spec, lay};

const BRICK: f64 = 0.215 * 0.1025 * 0.065;
const BRICK_BONDS: [Bond; 3] = [Bond::Running, Bond::English, Bond::Flemish];

/// `PSM_SEEDS` multiplies their number.
fn seeds(count: u64) -> std::ops::Range<u64> {
    let factor = std::env::var("PSM_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    0..count * factor
}

/// From its lowest corner to its highest.
fn block(low: [f64; 3], high: [f64; 3]) -> Shape {
    let (low, high) = (DVec3::from(low), DVec3::from(high));
    Shape::cuboid(Frame::WORLD.moved_to((low + high) / 2.0), high - low)
}

fn cut(shape: &Shape, cutters: &[Shape]) -> Shape {
    Operands::new(cutters.to_vec(), 64).apply(shape, BooleanOp::Subtract, None).unwrap().unwrap_or(shape.clone())
}

fn pieces(walls: &[Shape]) -> Vec<Piece> {
    walls.iter().map(|wall| Piece::new(wall.clone(), wall.clone())).collect()
}

struct Laid {
    walls: Vec<Shape>,
    spec: Spec,
    units: Vec<(Shape, Role, usize)>,
    order: Order,
}

impl Laid {
    fn new(walls: &[Shape], spec: Spec) -> Laid {
        Laid::of(&pieces(walls), spec)
    }

    fn of(pieces: &[Piece], spec: Spec) -> Laid {
        let mut units = Vec::new();
        let outcome = lay(pieces, &spec, |unit| {
            units.push((unit.shape.clone(), unit.role, unit.piece));
            Ok::<_, Error>(())
        });
        Laid {
            walls: pieces.iter().map(|piece| piece.shape().clone()).collect(),
            spec,
            units,
            order: outcome.unwrap().order,
        }
    }

    fn shapes(&self, is_wanted: impl Fn(Role) -> bool) -> Vec<Shape> {
        self.units.iter().filter(|(_, role, _)| is_wanted(*role)).map(|(shape, ..)| shape.clone()).collect()
    }

    fn bricks(&self) -> Vec<Shape> {
        self.shapes(|role| role != Role::Mortar)
    }

    fn volume(&self, is_wanted: impl Fn(Role) -> bool) -> f64 {
        self.shapes(is_wanted).iter().map(Shape::volume).sum()
    }

    /// What holds for any wall whose pieces do not overlap. `slack` is for the facets of a round one.
    #[track_caller]
    fn check(&self, slack: f64, case: &str) {
        let (whole, laid) = (self.walls.iter().map(Shape::volume).sum::<f64>(), self.volume(|_| true));
        assert!((laid / whole - 1.0).abs() < slack.max(1e-7), "{case}: {laid} m³ laid in {whole}");
        let (walls, bricks) = (ShapeSet::new(self.walls.clone(), 64), self.bricks());
        let set = ShapeSet::new(bricks.clone(), 64);
        for (at, brick) in bricks.iter().enumerate() {
            let place = brick.centroid();
            assert!(brick.size().min_element() > 0.025 - 2e-6, "{case}: a piece of {} at {place}", brick.size());
            assert!(set.distance(brick, Some(at)).unwrap().is_none_or(|gap| gap > 0.002), "{case}: dry at {place}");
            assert!(walls.intersects(&speck(place), None).unwrap(), "{case}: outside the wall at {place}");
        }
        if slack == 0.0 {
            let all = self.shapes(|_| true);
            let clashes = ShapeSet::new(all.clone(), 64).clashes().unwrap();
            assert!(
                clashes.is_empty(),
                "{case}: {:?}",
                [clashes[0].0, clashes[0].1].map(|at| (self.units[at].1, all[at].plan_polygons(4)))
            );
        }
    }

    /// The places where an upright joint on a face goes on in the next course.
    fn straight_joints(&self) -> Vec<DVec3> {
        let is_upright = |joint: &Shape| (joint.size().y - self.spec.height).abs() < 1e-6 && joint.type_name() == "box";
        let joints: Vec<_> = self.shapes(|role| role == Role::Mortar).into_iter().filter(is_upright).collect();
        let (walls, set) = (ShapeSet::new(self.walls.clone(), 64), ShapeSet::new(joints.clone(), 64));
        let holds = |set: &ShapeSet, point| set.intersects(&speck(point), None).unwrap();
        let up = DVec3::Y * (self.spec.height + self.spec.joint);
        let mut found = Vec::new();
        for joint in &joints {
            for (outward, along) in [(DVec3::X, DVec3::Z), (DVec3::Z, DVec3::X)] {
                for (side, share) in
                    [-1.0, 1.0].into_iter().flat_map(|side| [-0.4, 0.0, 0.4].map(|share| (side, share)))
                {
                    let on_face = (outward * side / 2.0 + along * share) * joint.size();
                    let [inside, outside] = [-1e-3, 1e-3].map(|by| joint.frame.to_world(on_face + outward * side * by));
                    if holds(&set, inside + up) && !holds(&walls, outside) && !holds(&walls, outside + up) {
                        found.push(inside);
                    }
                }
            }
        }
        found
    }
}

fn speck(point: DVec3) -> Shape {
    Shape::cuboid(Frame::WORLD.moved_to(point), dvec3(1e-5, 1e-5, 1e-5))
}
