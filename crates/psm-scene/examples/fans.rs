//! Works out the sun on the streets of a town, for the benchmark: `fans with` or `fans without`.

#![expect(clippy::disallowed_methods, clippy::disallowed_macros, reason = "it is a command")]

use std::sync::Arc;

use glam::dvec3;
use psm_geometry::{Frame, Primitive, Shape};
use psm_model::{Model, Query, StyleId};
use psm_scene::light::{Date, Day, Place, Sun};
use psm_scene::{Face, Scene, Town};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let at = |x: u32, y: f64, z: u32| Frame::WORLD.moved_to(dvec3(x.into(), y, z.into()));
    let mut model = Model::default();
    let name = model.names.intern("tower");
    for number in 0..900 {
        let height = f64::from(6 + number * 7919 % 25);
        let frame = at(number % 30 * 30, height / 2.0, number / 30 * 30).rotated(dvec3(0.0, number.into(), 0.0));
        let shape = match number % 2 {
            0 => Shape::cuboid(frame, dvec3(18.0, height, 12.0)),
            _ => Primitive::Cylinder.build(frame, &[9.0, height])?,
        };
        let root = model.add_root(name, &shape, StyleId::default(), 0, None);
        model.add_terminal(root, StyleId::default(), None);
    }
    let scene = Scene::of_town(&Arc::new(Town::new(vec![model.into()], 12)), "", &Query::parse(".*")?);
    let sun = Sun::path(Day::new(Place::new(0.7, 0.0, 0.0)?, Date::parse("03-21")?, None)?, 0.0..1440.0, 5.0, 0.0)?;
    let is_plain = std::env::args().nth(1).is_some_and(|way| way == "without");
    let measure = if is_plain { Scene::sun_hours_ray_by_ray } else { Scene::sun_hours };
    let mut hours = 0.0;
    for number in 0..27_000 {
        let paving = Primitive::Rect.build(at(number % 900, 0.0, number / 900 * 30 + 15), &[1.0, 1.0])?;
        hours += measure(&scene, Face::of(&paving, 12)?.centre()?, &sun);
    }
    println!("{hours}");
    Ok(())
}
