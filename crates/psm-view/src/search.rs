//! The page's query, answered by the engine itself.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use psm_lang::{Derivation, OutputOptions, tools};
use psm_model::Query;
use serde_json::{Value, json};

/// What `terminals(text)` finds, as a bit for each terminal on the page, and what it says about the query.
pub fn answer(derivation: &Derivation, text: &str) -> Value {
    let query = match Query::parse(text) {
        Ok(query) => query,
        Err(cause) => return json!({"bits": null, "message": cause, "hint": null}),
    };
    let options = OutputOptions::new();
    let shown = tools::export_spec(derivation, &options).terminals;
    let mut bits = vec![0u8; shown.len().div_ceil(8)];
    let found = tools::install(derivation, || query.terminals(derivation.model(), None));
    for number in found.iter().filter_map(|id| shown.binary_search(id).ok()) {
        bits[number / 8] |= 1 << (number % 8);
    }
    let warning = tools::checked(derivation.program()).query_warning(&query, false, None);
    let (message, hint) = warning.map(|one| (one.message, one.hint)).unzip();
    json!({"bits": BASE64_STANDARD.encode(bits), "message": message, "hint": hint})
}
