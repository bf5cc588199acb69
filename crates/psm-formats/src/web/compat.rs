//! Released functions that others have superseded.

use psm_geometry::memory::{self, Need};
use serde_json::Value;

use super::scene::{INSTANCE, LOOK, pack_scene};
use crate::{Error, Export, Result};

/// [`scene_with`](super::scene_with) all of the model's drawings, and with each instance's look written out in place
/// of its number.
pub fn scene(export: &Export) -> Result<Vec<u8>> {
    fn written_out(instances: Vec<u32>, looks: &[u32]) -> Vec<u32> {
        let mut rows = Vec::new();
        memory::grow(&mut rows, instances.len() / INSTANCE * (INSTANCE + LOOK - 1), Need::Output);
        for &[x, y, z, look, terminal] in instances.as_chunks().0 {
            rows.extend([x, y, z].iter().chain(&looks[LOOK * look as usize..][..LOOK]).chain([&terminal]));
        }
        rows
    }
    Error::unless_out_of_memory(|| pack_scene(export, &export.model.drawings, written_out))
}

/// [`facts_with`](super::facts_with) a description that takes no notice of what is left out.
pub fn facts(export: &Export, describe: impl Fn(u32) -> Value) -> Vec<u8> {
    super::facts_with(export, |source, _| describe(source))
}
