//! The binary of the `psm` command.

#![expect(clippy::disallowed_methods, reason = "a command reads its arguments")]

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    psm_cli::main(std::env::args_os()).into()
}
