//! Does the job that one route through a boolean is there for, to be timed: `routes ROUTE with|without`

#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "it is a command")]

use std::error::Error;

use glam::{DVec3, dvec3};
use psm_geometry::BooleanOp::{Subtract, Union};
use psm_geometry::{Frame, Operands, Primitive, Route, Routes, Shape};

/// Boxes of one size on a grid about the origin.
fn boxes(counts: [u32; 3], pitch: DVec3, size: DVec3) -> Vec<Shape> {
    let [across, up, deep] = counts;
    let middle = (DVec3::from(counts.map(f64::from)) - 1.0) / 2.0;
    let place =
        |at: u32| (DVec3::from([at % across, at / across % up, at / across / up].map(f64::from)) - middle) * pitch;
    (0..across * up * deep).map(|at| Shape::cuboid(Frame::WORLD.moved_to(place(at)), size)).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let usage = "usage: routes ROUTE with|without";
    let [_, name, how] = &std::env::args().collect::<Vec<_>>()[..] else { return Err(usage.into()) };
    let route = *Route::ALL.iter().find(|route| format!("{route:?}") == *name).ok_or(usage)?;
    let brick = dvec3(0.25, 0.1, 0.125);
    let (firsts, op, operands) = match route {
        Route::Bounds | Route::Clipping => {
            (boxes([24, 30, 48], brick, brick), Subtract, vec![Primitive::Cylinder.build(Frame::WORLD, &[2.5, 8.0])?])
        }
        Route::Fragments => {
            (boxes([24, 3, 48], brick, brick), Subtract, vec![Primitive::Ring.build(Frame::WORLD, &[2.0, 2.5, 8.0])?])
        }
        Route::Stitching => {
            let mut bricks = boxes([100, 100, 1], brick, brick);
            (bricks.split_off(bricks.len() - 1), Union, bricks)
        }
        _ => {
            let wall = boxes([1, 1, 1], DVec3::ONE, dvec3(4000.0, 3.0, 0.2));
            (wall, Subtract, boxes([2000, 1, 1], DVec3::splat(2.0), DVec3::ONE))
        }
    };
    let operands =
        Operands::new(operands, 64).by(if how == "with" { Routes::Quickest } else { Routes::Without(route) });
    let mut volume = 0.0;
    for first in &firsts {
        volume += operands.apply(first, op, None)?.as_ref().unwrap_or(first).volume();
    }
    println!("{volume}");
    Ok(())
}
