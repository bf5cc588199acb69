//! Light from many directions.

use glam::DVec3;

use crate::tracer::Fan;

/// Directions towards the light, each with how much comes from there.
pub(crate) struct Beams {
    pub fans: Vec<Fan>,
}

impl Beams {
    pub fn new(beams: impl IntoIterator<Item = (DVec3, f64)>) -> Beams {
        Beams { fans: Fan::sorted(beams.into_iter().map(|(direction, weight)| (direction.as_vec3(), weight as f32))) }
    }

    pub fn len(&self) -> usize {
        self.fans.iter().map(Fan::len).sum()
    }
}
