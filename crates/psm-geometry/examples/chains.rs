//! Prints seeded chains of booleans as lines of JSON, for another program to check: `chains SEED...`
//!
//! Each has its solids as triangles about the first one's centre, and the volume after each step by every route.

#![expect(clippy::disallowed_macros, clippy::disallowed_methods, reason = "it is a command")]

#[path = "../tests/geometry/chains.rs"]
mod chains;

use std::error::Error;

use psm_geometry::{Frame, Shape};

use chains::{Chain, every_way};

fn main() -> Result<(), Box<dyn Error>> {
    for seed in std::env::args().skip(1) {
        let chain = Chain::new(seed.parse()?);
        let solid = |shape: &Shape| {
            let frame = Frame { origin: shape.frame.origin - chain.first.frame.origin, ..shape.frame };
            let mesh = shape.to_mesh(chain.segments).out_of(&frame);
            let points: Vec<_> = mesh.points.iter().map(|point| point.to_array()).collect();
            let triangles: Vec<_> = mesh.faces.iter().flat_map(|face| mesh.triangulate(face)).collect();
            format!("[{points:?}, {triangles:?}]")
        };
        let step = |(op, operands): &(_, Vec<Shape>)| {
            format!("[\"{op:?}\", [{}]]", operands.iter().map(solid).collect::<Vec<_>>().join(", "))
        };
        let mut volumes = Vec::new();
        for routes in every_way() {
            let faceted = chain.results(routes)?.into_iter().map(|shape| shape.to_mesh(chain.segments).volume());
            volumes.push(format!("\"{routes:?}\": {:?}", Vec::from_iter(faceted)));
        }
        let (first, steps) = (solid(&chain.first), chain.steps.iter().map(step).collect::<Vec<_>>().join(", "));
        println!(r#"{{"seed": {seed}, "first": {first}, "steps": [{steps}], "volumes": {{{}}}}}"#, volumes.join(", "));
    }
    Ok(())
}
