//! Released functions that others have superseded.

use serde_json::Value;

use crate::{Export, Result};

/// [`scene_with`](super::scene_with) all of the model's drawings.
pub fn scene(export: &Export) -> Result<Vec<u8>> {
    super::scene_with(export, &export.model.drawings)
}

/// [`facts_with`](super::facts_with) a description that takes no notice of what is left out.
pub fn facts(export: &Export, describe: impl Fn(u32) -> Value) -> Vec<u8> {
    super::facts_with(export, |source, _| describe(source))
}
