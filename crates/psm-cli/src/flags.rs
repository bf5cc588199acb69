//! The options of `psm run`, for a front end that is no terminal.

use clap::{Args, FromArgMatches};
use psm_lang::{Options, OutputOptions};

use crate::options::Common;

/// The options of `psm run`, read and judged as the command does.
#[derive(Clone)]
pub struct Flags(pub(crate) Common);

impl Flags {
    /// From words such as `--seed=3`. The error is the command's own, without its lines about usage.
    pub fn parse(words: &[String]) -> Result<Flags, String> {
        let command = Common::augment_args(clap::Command::new("psm").no_binary_name(true).disable_help_flag(true));
        let parsed = command.try_get_matches_from(words).and_then(|matches| Common::from_arg_matches(&matches));
        let common = parsed.map_err(|error| {
            let text = error.to_string();
            text.split("\n\nUsage:").next().unwrap_or_default().trim_start_matches("error: ").trim_end().to_owned()
        })?;
        common.perspective().transpose()?;
        Ok(Flags(common))
    }

    /// Those for a run, with its params and its seed.
    pub fn options(&self) -> Options {
        self.0.overrides().applied_to(self.0.options())
    }

    /// Those for its outputs.
    pub fn output_options(&self) -> OutputOptions {
        self.0.output_options()
    }
}
