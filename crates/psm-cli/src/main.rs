//! The `psm` command: the only crate that touches the terminal, the clock and the file system.

mod check;
mod console;
mod derivation;
mod disk;
mod doc;
mod fmt;
mod interrupt;
mod lsp;
#[cfg(target_os = "linux")]
mod memory;
mod new;
mod options;
mod output;
mod progress;
mod quantities;
mod repl;
mod run;
mod sweep;
mod transcript;
mod values;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use console::Console;
use options::{Cli, Command};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A command has failed, and has said why.
pub struct Failed;

fn main() -> ExitCode {
    let cli = Cli::parse();
    #[cfg(target_os = "linux")]
    psm_geometry::memory::set_gauge(memory::free_bytes);
    let console = Console::new(cli.diagnostics);
    let result = match cli.command {
        Command::Run(options) => run::run(&options, &console),
        Command::Check { files, lib } => check::check(&files, &lib, &console),
        Command::Repl { file, common, serving } => repl::run(file.as_deref(), &common, serving, &console),
        Command::View { run, serving } => view::run(&run, serving, &console),
        Command::Sweep(options) => sweep::run(&options, &console),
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
    if result.and(console.finish()).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
