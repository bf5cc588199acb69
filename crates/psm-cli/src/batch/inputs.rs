//! What a row was made from, so that `--resume` never mixes the rows of different sweeps or searches.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Display};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use psm_lang::{Derivation, Disk, Feature, Program, tools};
use psm_model::Files;

use crate::options::Common;
use crate::repl::code;
use crate::values::unit_name;

const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'=').add(b'%');
/// The fingerprint of a file that was looked for in vain. One there now could take the place of the one that was used.
const ABSENT: &str = "none";
/// Under this name a search keeps the figures that it went by, where a spreadsheet does not round them.
pub const EXACT: &str = "exact";
/// Bytes; no run reads more from one file.
const LARGEST_FILE: u64 = 1 << 32;

/// The options that change a run's quantities. Params and seeds have columns of their own.
fn quantity_options(common: &Common) -> Vec<(&'static str, String)> {
    vec![
        ("segments", listed([common.segments])),
        ("feature", listed(&common.feature)),
        ("crs", listed(common.crs.as_ref().map(ToString::to_string))),
        ("site-units", listed(common.site_units.map(unit_name))),
        ("force-units", listed(common.force_units.map(unit_name))),
        ("layer", listed(common.layer.iter().map(|layer| layer.to_lowercase()))),
        ("select", listed(&common.select)),
    ]
}

/// The options that change only the files that a run writes.
fn output_options(common: &Common) -> Vec<(&'static str, String)> {
    vec![
        ("voids", listed([common.voids])),
        ("view", listed([common.view])),
        ("size", listed([common.size])),
        ("cut", listed(common.cut)),
        ("instancing", listed(common.instancing)),
        ("merge", listed(common.merge)),
        ("parts", listed(common.parts.then_some(true))),
        ("color-by", listed(&common.color_by)),
        ("camera", listed(&common.camera)),
        ("eye", listed(common.eye)),
        ("at", listed(common.at)),
        ("lens", listed(common.lens)),
        ("sun", listed(common.sun)),
        ("drawing", listed(&common.drawing)),
        ("scale", listed(common.scale)),
        ("sheet", listed(common.sheet)),
        ("title", listed(&common.title)),
    ]
}

/// Empty for an option that is not given, so that a new option leaves older tables valid.
fn listed(values: impl IntoIterator<Item = impl Debug>) -> String {
    let texts: Vec<_> = values.into_iter().map(|value| format!("{value:?}").trim_matches('"').to_owned()).collect();
    texts.join(",")
}

pub fn fingerprint(bytes: &[u8]) -> String {
    recorded(Some(tools::fingerprint(bytes)))
}

/// Values and fingerprints by name. In a table they are one cell: `program=9f… segments=64 file:door.obj=0c…`.
#[derive(Default)]
pub struct Inputs(BTreeMap<String, String>);

impl Inputs {
    pub fn parse(cell: &str) -> Inputs {
        let plain = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let pairs = cell.split(' ').map(|word| word.split_once('=').unwrap_or((word, "")));
        Inputs(pairs.map(|(name, value)| (plain(name), plain(value))).collect())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn set(&mut self, name: &str, value: String) {
        self.0.insert(name.into(), value);
    }
}

impl Display for Inputs {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let escaped = |text| utf8_percent_encode(text, ESCAPED);
        let words: Vec<_> =
            self.0.iter().map(|(name, value)| format!("{}={}", escaped(name), escaped(value))).collect();
        out.write_str(&words.join(" "))
    }
}

/// Of a file, or of one that is not there.
fn recorded(fingerprint: Option<u64>) -> String {
    fingerprint.map_or(ABSENT.into(), |fingerprint| format!("{fingerprint:016x}"))
}

/// The inputs of the batch in hand.
pub struct Setup {
    /// What messages call the batch.
    noun: &'static str,
    /// Those that all runs share.
    shared: BTreeMap<String, String>,
    /// The folder of each source file. Other files are named from these, so that a project can be moved.
    folders: Vec<PathBuf>,
    /// Each file as it was when first read.
    files: Mutex<BTreeMap<PathBuf, String>>,
}

impl Setup {
    pub fn new(noun: &'static str, program: &Program, features: &[Feature], common: &Common, has_seeds: bool) -> Setup {
        // Comments and layout change no result.
        let words = program.sources().iter().flat_map(|(_, file)| code(&file.text).map(|(_, word)| word).chain([""]));
        let words: Vec<&str> = words.collect();
        let mut shared = quantity_options(common);
        shared.push(("program", fingerprint(words.join("\n").as_bytes())));
        shared.push(("site", listed(features.first().map(|feature| recorded(Some(tools::site_fingerprint(feature)))))));
        // The column `seed` says 0 for the program's own seed too.
        shared.extend((!has_seeds && words.contains(&"defaultSeed")).then(|| ("seed", "default".into())));
        if common.outputs.iter().any(|target| target.shows_shapes()) {
            let given = output_options(common).into_iter().filter(|(_, value)| !value.is_empty());
            shared.push(("outputs", fingerprint(listed(given).as_bytes())));
        }
        let given = shared.into_iter().filter(|(_, value)| !value.is_empty());
        let folders = program.paths().map(|path| path.parent().unwrap_or(path).into()).collect();
        Setup {
            noun,
            shared: given.map(|(name, value)| (name.into(), value)).collect(),
            folders,
            files: Mutex::default(),
        }
    }

    /// Adds an option that all runs share, unless it is empty.
    pub fn record(&mut self, option: &str, value: String) {
        self.shared.extend((!value.is_empty()).then(|| (option.into(), value)));
    }

    /// Those of one run.
    pub fn inputs(&self, run: &Derivation) -> Result<Inputs, String> {
        let mut inputs = self.shared.clone();
        for (path, found) in run.files_read().map(|(path, found)| (path, recorded(found))) {
            if *self.files.lock().entry(path.into()).or_insert_with(|| found.clone()) != found {
                return Err(format!("{} has changed during the {}", path.display(), self.noun));
            }
            inputs.insert(self.name_of(path), found);
        }
        Ok(Inputs(inputs))
    }

    /// `file:` and the path from the program's folder; or `file2:` and the path from that of the second import.
    fn name_of(&self, path: &Path) -> String {
        let ways =
            self.folders.iter().enumerate().filter_map(|(at, folder)| Some((at, path.strip_prefix(folder).ok()?)));
        let (source, way) = ways.min_by_key(|(_, way)| way.components().count()).unwrap_or((0, path));
        format!("file{}:{}", listed((source > 0).then_some(source)), way.to_string_lossy().replace('\\', "/"))
    }

    fn path_of(&self, name: &str) -> Option<PathBuf> {
        let (source, way) = name.strip_prefix("file")?.split_once(':')?;
        Some(self.folders.get(source.parse().unwrap_or(0))?.join(way))
    }

    /// Says how an earlier row was made differently, if it was. `keeps_outputs` if its files would stay too.
    pub fn check(&self, earlier: &Inputs, keeps_outputs: bool, disk: &Disk) -> Result<(), String> {
        let noun = self.noun;
        let earlier_options = earlier.0.keys().filter(|name| !name.starts_with("file") && *name != EXACT);
        for name in self.shared.keys().chain(earlier_options) {
            let (then, now) = (earlier.0.get(name), self.shared.get(name));
            let option =
                |value: Option<&String>| value.map_or(format!("no --{name}"), |value| format!("--{name} {value}"));
            return Err(match name.as_str() {
                _ if then == now => continue,
                "outputs" if !keeps_outputs || then.is_none() || now.is_none() => continue,
                "outputs" => {
                    "its outputs were written with other options, such as --voids, --cut, --camera or --title".into()
                }
                "program" => "it was made with another program, or one of the imports has changed".into(),
                "site" => "it was made with another site file, or that has changed".into(),
                "seed" if now.is_none() => {
                    format!("it was made with the program's `defaultSeed`, and this {noun} is not")
                }
                "seed" => {
                    format!("it was made with --seed or --seeds, and this {noun} uses the program's `defaultSeed`")
                }
                "search-seed" => format!("it was made with --seed {}", then.map_or("0", String::as_str)),
                "vary" => "it was made with other values for --vary or -D".into(),
                _ => format!("it was made with {}, and this {noun} has {}", option(then), option(now)),
            });
        }
        for (path, then) in earlier.0.iter().filter_map(|(name, then)| Some((self.path_of(name)?, then))) {
            let read = || match disk.read(&path, LARGEST_FILE) {
                Ok(bytes) => fingerprint(&bytes),
                Err(error) if error.kind() == ErrorKind::NotFound => recorded(None),
                Err(_) => String::new(),
            };
            if self.files.lock().entry(path.clone()).or_insert_with(read) != then {
                return Err(format!("{} has changed since it was made", path.display()));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};

    use super::*;

    #[test]
    fn every_option_is_recorded_or_known_to_need_no_record() {
        let command = Common::augment_args(clap::Command::new("psm"));
        let common = Common::from_arg_matches(&command.clone().get_matches_from(["psm"])).unwrap();
        let recorded = [quantity_options(&common), output_options(&common)].concat();
        let others = ["output", "seed", "lib", "site", "quiet", "threads", "max-shapes", "max-steps"];
        for option in command.get_arguments().filter_map(clap::Arg::get_long) {
            assert!(others.contains(&option) || recorded.iter().any(|(name, _)| *name == option), "--{option}");
        }
    }
}
