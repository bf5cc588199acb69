//! Names for the materials, columns and properties of a file.

use rustc_hash::FxHashMap;

/// Hands out names that differ from each other: `brick`, `brick.2`, `brick.3`.
#[derive(Default)]
pub(crate) struct UniqueNames(FxHashMap<String, u32>);

impl UniqueNames {
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let uses = self.0.entry(wanted.to_owned()).or_default();
            *uses += 1;
            name = format!("{wanted}.{uses}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}
