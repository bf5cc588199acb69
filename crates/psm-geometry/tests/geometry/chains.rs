//! Seeded chains of booleans between solids on a grid, each nudged so that its faces are nearly flush with others.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{DVec3, dvec2, dvec3};
use psm_geometry::BooleanOp::{self, Intersect, Subtract, Union};
use psm_geometry::planar::Polygon;
use psm_geometry::{Frame, Operands, Primitive, Result, Route, Routes, Shape};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub struct Chain {
    pub segments: u32,
    pub first: Shape,
    pub steps: Vec<(BooleanOp, Vec<Shape>)>,
}

/// As psm chooses, by Manifold alone, and with each route forced.
pub fn every_way() -> impl Iterator<Item = Routes> {
    [Routes::Quickest, Routes::ManifoldAlone].into_iter().chain(Route::ALL.iter().copied().map(Routes::Only))
}

impl Chain {
    pub fn new(seed: u64) -> Chain {
        let mut maker = Maker { random: ChaCha8Rng::seed_from_u64(seed), frame: Frame::WORLD, unit: 1.0 };
        let (far, turn) = (maker.pick(&[0.0, 0.0, 0.0, 5e3]), maker.pick(&[0.0, 0.0, 0.581]));
        maker.frame = Frame::WORLD.moved_to(dvec3(far, 0.0, -far)).rotated(dvec3(0.0, turn, 0.0));
        maker.unit = maker.pick(&[1.0, 1.0, 0.215, 10.0]);
        let (segments, first, length) = (maker.pick(&[8, 8, 16, 24]), maker.solid(), maker.random.random_range(2..8));
        let step = |_| {
            let op = maker.pick(&[Union, Union, Union, Subtract, Subtract, Subtract, Subtract, Intersect]);
            (op, (0..maker.pick(&[1, 1, 1, 1, 1, 2, 3])).map(|_| maker.solid()).collect())
        };
        Chain { segments, first, steps: (0..length).map(step).collect() }
    }

    /// The shape after each step.
    pub fn results(&self, routes: Routes) -> Result<Vec<Shape>> {
        let mut shape = self.first.clone();
        let step = |(op, operands): &(BooleanOp, Vec<Shape>)| {
            let changed = Operands::new(operands.clone(), self.segments).by(routes).apply(&shape, *op, None)?;
            shape = changed.unwrap_or_else(|| shape.clone());
            Ok(shape.clone())
        };
        self.steps.iter().map(step).collect()
    }
}

struct Maker {
    random: ChaCha8Rng,
    frame: Frame,
    unit: f64,
}

impl Maker {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    fn length(&mut self) -> f64 {
        f64::from(self.random.random_range(2..8)) * self.unit / 2.0
    }

    /// From a tenth of a nanometre to a tenth of a millimetre along some axes, or nothing.
    fn nudge(&mut self) -> DVec3 {
        let size = self.pick(&[0.0, 0.0, 0.0, 0.0, 1e-10, 1e-9, 1e-9, 3e-9, 1e-8, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4]);
        DVec3::from([(); 3].map(|()| self.pick(&[-1.0, 0.0, 1.0]))) * size
    }

    fn solid(&mut self) -> Shape {
        let place = DVec3::from([(); 3].map(|()| f64::from(self.random.random_range(-4..=4)) / 4.0)) + self.nudge();
        let turn = DVec3::from([(); 3].map(|()| self.pick(&[0.0, 0.0, 0.0, 0.0, 0.0, FRAC_PI_2, PI, FRAC_PI_4])));
        let frame = self.frame.moved_to(place * self.unit).rotated(turn + self.nudge());
        let [a, b, h] = [(); 3].map(|()| self.length());
        let unit = self.unit;
        let primitive = |kind: Primitive, params: &[f64]| kind.build(frame, params).unwrap();
        let sheet = |corners: &[[f64; 2]]| {
            let outer = corners.iter().map(|&[east, north]| dvec2(east, north)).collect();
            Shape::polygon(frame, &Polygon { outer, holes: Vec::new() })
        };
        let (wide, long, half) = (a + unit, b + unit, unit / 2.0);
        let ell = [[0.0, 0.0], [wide, 0.0], [wide, unit], [unit, unit], [unit, long], [0.0, long]];
        let mut solid = match self.random.random_range(0..13) {
            0..4 => primitive(Primitive::Box, &[a, h, b]),
            4 => primitive(Primitive::Ramp, &[a, h, b]),
            5 => primitive(Primitive::Cylinder, &[a / 2.0, h]),
            6 => primitive(Primitive::Frustum, &[a / 2.0, b / 2.0, h]),
            7 => primitive(Primitive::Ring, &[a / 2.0, a / 2.0 + half, h]),
            8 => primitive(Primitive::RingSector, &[a / 2.0, a / 2.0 + half, h, 0.0, PI]),
            9 => primitive(Primitive::SphereShell, &[a / 2.0, a / 2.0 + half]),
            10 => sheet(&ell).extrude(h).unwrap(),
            11 => sheet(&ell).roof_hip(FRAC_PI_4, 0.0).unwrap(),
            _ => {
                let right = [[unit, 0.0], [unit, b], [half, b], [half, half]];
                let left = right.map(|[east, north]| [-east, north]).into_iter().rev();
                sheet(&right.into_iter().chain(left).collect::<Vec<_>>()).extrude(h).unwrap()
            }
        };
        if self.random.random_ratio(1, 6) {
            solid.scale(dvec3(-1.0, 1.0, 1.0)).unwrap();
        }
        solid
    }
}
