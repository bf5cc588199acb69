//! The `psm run` that gives a model again.

use std::path::Path;

use psm_eval::RunOptions;
use psm_view::Overrides;

use crate::options::Common;
use crate::values::{shell_word, unit_name};

pub fn run_command(file: &Path, options: &Common, overrides: &Overrides) -> String {
    let mut words = vec!["psm".to_owned(), "run".into(), file.display().to_string()];
    let mut add =
        |flag: &str, value: Option<String>| words.extend(value.into_iter().flat_map(|value| [flag.into(), value]));
    overrides.defines.iter().for_each(|(name, value)| add("-D", Some(format!("{name}={value}"))));
    add("--seed", overrides.seed.map(|seed| seed.to_string()));
    options.lib.iter().for_each(|folder| add("--lib", Some(folder.display().to_string())));
    add("--site", options.site.as_ref().map(|site| site.display().to_string()));
    add("--feature", options.feature.clone());
    options.layer.iter().for_each(|layer| add("--layer", Some(layer.clone())));
    add("--crs", options.crs.as_ref().map(ToString::to_string));
    add("--site-units", options.site_units.map(|units| unit_name(units).into()));
    add("--force-units", options.force_units.map(|units| unit_name(units).into()));
    add("--select", options.select.clone());
    let usual = RunOptions::default();
    let changed = |value: u64, usual: u64| (value != usual).then(|| value.to_string());
    add("--segments", changed(options.segments.into(), usual.segments.into()));
    add("--max-shapes", changed(options.max_shapes, usual.max_shapes));
    add("--max-steps", changed(options.max_steps, usual.max_steps));
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}
