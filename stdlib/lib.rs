//! The grammars of `std`. Their folder is a crate so that `cargo package` includes them.

macro_rules! grammars {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!($name, ".psm")))),*] };
}

/// Each as its name and its source, in alphabetical order.
pub const GRAMMARS: &[(&str, &str)] = grammars!(
    "Building",
    "Daylight",
    "Facades",
    "Flats",
    "Furniture",
    "Masonry",
    "Materials",
    "Openings",
    "Roofs",
    "Site",
    "Stairs"
);

#[test]
#[expect(clippy::disallowed_methods, reason = "the test lists the folder")]
fn every_grammar_in_the_folder_is_listed() {
    let entries = std::fs::read_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter_map(|name| Some(name.strip_suffix(".psm")?.to_owned())).collect();
    names.sort();
    assert_eq!(names, GRAMMARS.iter().map(|(name, _)| *name).collect::<Vec<_>>());
}
