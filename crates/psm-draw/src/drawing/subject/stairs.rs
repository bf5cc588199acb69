//! The line along which a stair is climbed.

use glam::DVec2;
use psm_geometry::in_plan;
use psm_model::{Element, ElementKind, Elements};

use super::buildings::Buildings;
use crate::seams::last_word;

/// Square metres. A smaller part is not stepped on.
const SMALLEST_TREAD: f64 = 0.05;

pub struct Stair {
    /// In plan, from the middle of the first step to that of the last.
    pub walk: Vec<DVec2>,
    pub bottom: f64,
    pub top: f64,
    pub building: Option<u32>,
}

struct Step {
    centre: DVec2,
    top: f64,
    area: f64,
}

pub fn find(elements: &Elements, buildings: &Buildings, segments: u32) -> Vec<Stair> {
    let stairs = elements.iter().filter(|element| element.kind() == ElementKind::Stair);
    stairs.filter_map(|stair| Some(Stair { building: buildings.of(stair), ..Stair::of(stair, segments)? })).collect()
}

impl Stair {
    fn of(stair: Element, segments: u32) -> Option<Stair> {
        let is_rail = |label: &str| {
            matches!(&*last_word(label), "handrail" | "rail" | "railing" | "newel" | "string" | "stringer")
        };
        let steps = stair.solids().filter(|part| !is_rail(part.label())).map(|part| part.shape());
        let steps = steps.map(|shape| Step {
            centre: in_plan(shape.centroid()),
            top: shape.world_bounds().max.y,
            area: shape.plan_area(segments),
        });
        let mut steps: Vec<_> = steps.filter(|step| step.area >= SMALLEST_TREAD).collect();
        steps.sort_by(|a, b| a.top.total_cmp(&b.top).then(b.area.total_cmp(&a.area)));
        // The last tread of a flight is level with its landing.
        steps.dedup_by(|later, earlier| later.top - earlier.top < 1e-3);
        let usual = steps.get(steps.len() / 4).filter(|_| steps.len() > 2)?.area;

        let mut walk = Vec::new();
        for (at, step) in steps.iter().enumerate() {
            // On a landing, it goes straight on from each flight as far as the middle.
            let onward = |[from, to]: [usize; 2]| {
                let (from, to) = (steps.get(from)?.centre, steps.get(to)?.centre);
                let along = (to - from).try_normalize()?;
                Some(to + along * (step.centre - to).dot(along))
            };
            match (onward([at.wrapping_sub(2), at.wrapping_sub(1)]), onward([at + 2, at + 1])) {
                (Some(arriving), Some(leaving)) if step.area > 2.5 * usual => walk.extend([arriving, leaving]),
                _ => walk.push(step.centre),
            }
        }
        walk.dedup_by(|a, b| a.distance(*b) < 1e-3);
        let (first, last) = (steps[0].top, steps[steps.len() - 1].top);
        (walk.len() > 1).then(|| Stair { walk, bottom: first - (steps[1].top - first), top: last, building: None })
    }
}
