//! The `psm` command: options and the terminal, over `psm-lang`.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "a command is there for IO")]

mod batch;
mod check;
mod command_line;
mod console;
mod doc;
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

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use console::Console;
use options::{Cli, Command};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = Cli::parse();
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
    if result.and(console.finish()).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
