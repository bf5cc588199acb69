//! Choosing among the layers of a GIS file by name.

use unicode_normalization::UnicodeNormalization;

/// The positions of the `wanted` layers, in the file's order; of the only one if none is named.
pub fn choose(layers: &[&str], wanted: &[String]) -> Result<Vec<usize>, String> {
    if layers.is_empty() {
        return Err("it has no layer with polygons, lines or points".into());
    }
    if wanted.is_empty() {
        return if layers.len() == 1 { Ok(vec![0]) } else { Err(none_chosen(layers)) };
    }
    let keys: Vec<_> = layers.iter().map(|layer| folded(layer)).collect();
    let named = |name: &str| {
        let key = folded(name);
        Vec::from_iter((0..layers.len()).filter(|&at| keys[at] == key))
    };
    let mut chosen = Vec::new();
    for whole in wanted {
        // A comma parts two names, unless a layer has it.
        for name in if named(whole).is_empty() { whole.split(',').collect() } else { vec![&**whole] } {
            let found = named(name);
            if found.is_empty() {
                return Err(format!("it has no layer `{name}`; its layers are {}", listed(layers.iter().copied())));
            }
            chosen.extend(found);
        }
    }
    chosen.sort_unstable();
    chosen.dedup();
    Ok(chosen)
}

pub fn none_chosen(layers: &[&str]) -> String {
    format!("it has the layers {}; choose with --layer, or in a program with `layer:`", listed(layers.iter().copied()))
}

/// For a message.
pub fn listed<'n>(names: impl ExactSizeIterator<Item = &'n str>) -> String {
    const LISTED: usize = 30;
    let more = if names.len() > LISTED { format!(" and {} more", names.len() - LISTED) } else { String::new() };
    names.take(LISTED).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ") + &more
}

/// The same for names that differ only in letter case, or in how an accent is composed.
pub fn folded(name: &str) -> String {
    name.trim().to_uppercase().nfc().collect()
}
