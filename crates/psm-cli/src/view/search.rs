//! The page's query, answered by the engine itself.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use psm_model::Query;
use serde_json::{Value, json};

use crate::derivation::Derivation;

/// What `terminals(text)` finds, as a bit for each terminal on the page, and what it says about the query.
pub fn answer(derivation: &Derivation, text: &str) -> Value {
    let query = match Query::parse(text) {
        Ok(query) => query,
        Err(cause) => return json!({"bits": null, "message": cause, "hint": null}),
    };
    let mut bits = vec![0u8; derivation.terminals.len().div_ceil(8)];
    let found = query.terminals(&derivation.outcome.model, None);
    for number in found.iter().filter_map(|id| derivation.terminals.binary_search(id).ok()) {
        bits[number / 8] |= 1 << (number % 8);
    }
    let (message, hint) =
        derivation.program.query_warning(&query, false, None).map(|one| (one.message, one.hint)).unzip();
    json!({"bits": BASE64_STANDARD.encode(bits), "message": message, "hint": hint})
}
