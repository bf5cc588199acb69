//! The selectors that pieces can have, by the way that they face.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use glam::DVec3;
use psm_geometry::{Selector, Selectors};

/// Those of an inset that goes round x, y or z.
pub fn strips_round(axis: usize) -> &'static [Selectors] {
    static STRIPS: LazyLock<[Vec<Selectors>; 3]> = LazyLock::new(|| {
        [0, 1, 2].map(|axis| strips(circle(DVec3::AXES[(axis + 1) % 3], DVec3::AXES[(axis + 2) % 3])))
    });
    &STRIPS[axis]
}

/// The three great circles about the axes pass through every way of facing.
pub fn facings() -> impl Iterator<Item = Selectors> {
    (0..3).flat_map(|axis| circle(DVec3::AXES[axis], DVec3::AXES[(axis + 1) % 3]))
}

fn circle(from: DVec3, towards: DVec3) -> impl Iterator<Item = Selectors> {
    let angles = (0..12).map(|step| f64::from(step) * TAU / 12.0);
    angles.map(move |angle| Selectors::facing(from * libm::cos(angle) + towards * libm::sin(angle)))
}

pub fn strips(facings: impl Iterator<Item = Selectors>) -> Vec<Selectors> {
    facings.map(|facing| facing.with(Selector::Border)).chain([Selectors::ALL.with(Selector::Inside)]).collect()
}
