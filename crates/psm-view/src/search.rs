//! The page's query, answered by the engine itself.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use psm_lang::Derivation;
use serde_json::{Value, json};

/// What `terminals(text)` finds, as a bit for each terminal on the page, and what it says about the query.
pub fn answer(derivation: &Derivation, text: &str) -> Value {
    let found = match derivation.select(text) {
        Ok(found) => found,
        Err(error) => return json!({"bits": null, "message": error.message(), "hint": null}),
    };
    let mut bits = vec![0u8; derivation.terminals().len().div_ceil(8)];
    for number in found.terminals().iter().filter_map(|id| derivation.terminals().binary_search(id).ok()) {
        bits[number / 8] |= 1 << (number % 8);
    }
    let (message, hint) = found.query_warning().map(|one| (&one.message, &one.hint)).unzip();
    json!({"bits": BASE64_STANDARD.encode(bits), "message": message, "hint": hint})
}
