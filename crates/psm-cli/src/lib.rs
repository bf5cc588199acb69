//! The `psm` command: options and the terminal, over `psm-lang`.
//!
//! The binary and the Python package both start it with [`main`]. The package also reads its options as [`Flags`], and
//! makes the rows of a sweep with [`SweepRows`], so that it cannot differ from the command.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "a command is there for IO")]

mod batch;
mod check;
mod command_line;
mod console;
mod doc;
mod flags;
mod fmt;
mod interrupt;
mod lsp;
mod new;
mod optimize;
mod options;
mod progress;
mod quantities;
mod repl;
mod run;
mod sweep;
mod target;
mod values;
mod view;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use console::Console;
pub use flags::Flags;
use options::{Cli, Command};
pub use sweep::SweepRows;

/// Runs the command, whose own name is the first argument, and gives its exit status.
///
/// It must have the process to itself: it takes over Ctrl-C, and may exit without returning.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = Cli::parse_from(arguments);
    cli.refuse_unusable_camera();
    // Models are made on the threads of an engine. The shared pool is left with parsing, which needs its deep stack.
    psm_eval::set_threads(1);
    let console = Console::new(cli.diagnostics);
    let result = match cli.command {
        Command::Run(options) => run::run(&options, &console),
        Command::Check { files, lib } => check::check(&files, &lib, &console),
        Command::Repl { file, common, serving } => repl::run(file.as_deref(), &common, serving, &console),
        Command::View { run, serving } => view::run(&run, serving, &console),
        Command::Sweep(options) => sweep::run(&options, &console),
        Command::Optimize(options) => optimize::run(&options, &console),
        Command::Lsp { .. } => {
            lsp::serve().map_err(|error| console.fail(format!("the language server stopped: {error}")))
        }
        Command::Doc(options) => doc::show(&options, &console),
        Command::New { name } => new::create(&name, &console),
        Command::Fmt { files, check } => fmt::format(&files, check, &console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "psm", &mut script);
            console.write(&String::from_utf8_lossy(&script));
            Ok(())
        }
    };
    result.and(console.finish()).is_err().into()
}
