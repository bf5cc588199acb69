//! The params and the seed in force. They are kept only here, and every page draws its controls from them.

use psm_lang::{Derivation, Options, ParamState, Program, tools};
use psm_model::AttributeValue;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::controls::{self, Origin};

/// What a page asks for, with values as they were typed.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum Change {
    SetParam { name: String, typed: String },
    ResetParam { name: String },
    SetSeed { typed: String },
    NextSeed,
    ResetSeed,
    ResetAll,
}

/// What overrides the file. Start from the default, and set its fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overrides {
    /// As `--seed`.
    pub seed: Option<u64>,
    /// The names and texts of `-D`.
    pub defines: Vec<(String, String)>,
}

impl Overrides {
    /// These options, with the seed and the params.
    pub fn applied_to(&self, options: Options) -> Options {
        tools::with_defines(options.seed(self.seed), self.defines.clone())
    }

    fn define(&self, name: &str) -> Option<&String> {
        self.defines.iter().find(|(known, _)| known == name).map(|(_, text)| text)
    }

    fn set_define(&mut self, name: String, text: Option<String>) {
        let place = self.defines.iter().position(|(known, _)| *known == name).unwrap_or(self.defines.len());
        self.defines.retain(|(known, _)| *known != name);
        self.defines.splice(place..place, text.map(|text| (name, text)));
    }

    fn others(&self, name: &str) -> impl Iterator<Item = &(String, String)> {
        self.defines.iter().filter(move |(other, _)| other != name)
    }
}

/// Gives the command that repeats a run.
type Command = Box<dyn Fn(&Overrides) -> String + Send + Sync>;

pub struct Settings {
    command: Command,
    /// On the command line.
    pub given: Overrides,
    /// A value that the program rules out stays here, unused, and comes back when it is allowed again.
    pub chosen: Overrides,
    /// The last one that ran.
    program: Option<Program>,
    ran_with: Overrides,
    /// Each with the file's value, if a run has ever used that.
    params: Vec<ParamState>,
    default_seed: u64,
}

impl Settings {
    pub fn new(start: &Overrides, command: Command) -> Settings {
        let mut given = Overrides { seed: start.seed, defines: Vec::new() };
        for (name, text) in &start.defines {
            // Of several for one param, a run takes the first.
            if given.define(name).is_none() {
                given.defines.push((name.clone(), text.clone()));
            }
        }
        let (chosen, ran_with) = (given.clone(), given.clone());
        Settings { command, given, chosen, program: None, ran_with, params: Vec::new(), default_seed: 0 }
    }

    /// Takes in what a run found. If that stopped early, what it did not reach stays as it was. Of what was `chosen`,
    /// it `used` the defines that the program allows.
    pub fn learn(&mut self, run: &Derivation, chosen: &Overrides, used: &[(String, String)]) {
        let mut params = run.params().to_vec();
        for old in std::mem::take(&mut self.params) {
            let was_overridden = used.iter().any(|(name, _)| *name == old.name);
            match params.iter_mut().find(|new| new.name == old.name) {
                Some(new) if was_overridden && new.type_name == old.type_name => new.value = old.value,
                None if tools::checked(run.program()).check_param(&old.name).is_ok() => params.push(old),
                _ => {}
            }
        }
        self.default_seed =
            run.transcript().default_seed.unwrap_or(if run.has_model() { 0 } else { self.default_seed });
        (self.program, self.ran_with, self.params) = (Some(run.program().clone()), chosen.clone(), params);
    }

    /// A value that is refused changes nothing.
    pub fn apply(&mut self, change: Change) -> Result<(), String> {
        match change {
            Change::SetParam { name, typed } => {
                let param = self.params.iter().find(|param| param.name == name);
                let text = controls::as_define(param.ok_or("the file has no such param now")?, &typed);
                // Its range may depend on another param that has changed since. The coming run will then judge it.
                let is_range_known = self.chosen.others(&name).eq(self.ran_with.others(&name));
                self.check(&name, &text, if is_range_known { &self.params } else { &[] })?;
                self.chosen.set_define(name, Some(text));
            }
            Change::ResetParam { name } => {
                let text = one_step_back(self.chosen.define(&name), self.given.define(&name)).cloned();
                self.chosen.set_define(name, text);
            }
            Change::SetSeed { typed } => self.chosen.seed = Some(typed.trim().parse().map_err(|_| seed_limits())?),
            Change::NextSeed => self.chosen.seed = Some(self.seed().checked_add(1).ok_or_else(seed_limits)?),
            Change::ResetSeed => self.chosen.seed = one_step_back(self.chosen.seed, self.given.seed),
            Change::ResetAll => self.chosen = self.given.clone(),
        }
        Ok(())
    }

    fn seed(&self) -> u64 {
        self.chosen.seed.unwrap_or(self.default_seed)
    }

    /// The value of a define, or why it is not used.
    fn check(&self, name: &str, text: &str, params: &[ParamState]) -> Result<Option<AttributeValue>, String> {
        self.program.as_ref().map_or(Ok(None), |program| tools::checked(program).check_define(name, text, params))
    }

    /// All that a page needs to draw its controls.
    pub fn describe(&self) -> Value {
        let param = |param: &ParamState| {
            let (chosen, given) = (self.chosen.define(&param.name), self.given.define(&param.name));
            let checked = chosen.map_or(Ok(None), |text| self.check(&param.name, text, &self.params));
            let group = self.program.as_ref().and_then(|program| tools::checked(program).param_group(&param.name));
            controls::param(param, group, checked, Origin::of(chosen, given))
        };
        let strays = self.chosen.defines.iter().filter(|(name, _)| self.params.iter().all(|param| param.name != *name));
        let strays = strays.filter_map(|(name, text)| Some([name.clone(), self.check(name, text, &[]).err()?]));
        let used = self.chosen.defines.iter().filter(|(name, text)| self.check(name, text, &self.params).is_ok());
        let in_force = Overrides { seed: self.chosen.seed, defines: used.cloned().collect() };
        json!({
            "params": self.params.iter().filter_map(param).collect::<Vec<_>>(),
            "seed": controls::seed(self.seed(), Origin::of(self.chosen.seed, self.given.seed)),
            "strays": strays.collect::<Vec<_>>(),
            "command": (self.command)(&in_force),
        })
    }
}

/// From the page's value to the command line's, and from there to the file's.
fn one_step_back<T: PartialEq>(chosen: Option<T>, given: Option<T>) -> Option<T> {
    if chosen == given { None } else { given }
}

fn seed_limits() -> String {
    format!("a seed is a whole number from 0 to {}", u64::MAX)
}
