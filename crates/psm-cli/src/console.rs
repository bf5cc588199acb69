//! Standard output and standard error.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};
use std::path::Path;
use std::sync::OnceLock;

use clap::ValueEnum;
use parking_lot::Mutex;
use psm_lang::{Engine, Error, Messages, Program};
use psm_syntax::{Diagnostic, Sources};

/// A command has failed, and has said why.
pub struct Failed;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum DiagnosticStyle {
    /// With the source text
    #[default]
    Full,
    /// One line each, for editors and scripts
    Short,
}

pub struct Console {
    out: Mutex<BufWriter<Stdout>>,
    out_is_terminal: bool,
    /// Why standard output stopped taking text.
    broken: OnceLock<io::Error>,
    style: DiagnosticStyle,
    pub has_colour: bool,
}

impl Console {
    pub fn new(style: DiagnosticStyle) -> Console {
        Console {
            out: Mutex::new(BufWriter::new(io::stdout())),
            out_is_terminal: io::stdout().is_terminal(),
            broken: OnceLock::new(),
            style,
            has_colour: io::stderr().is_terminal()
                && shows_colour()
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        }
    }

    pub fn write(&self, text: &str) {
        self.with_out(|out| out.write_all(text.as_bytes()));
    }

    pub fn print(&self, line: &str) {
        self.with_out(|out| writeln!(out, "{line}"));
    }

    pub fn flush(&self) {
        self.with_out(Write::flush);
    }

    fn with_out(&self, action: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        if self.is_broken() {
            return;
        }
        let mut out = self.out.lock();
        if let Err(error) = action(&mut out).and_then(|()| if self.out_is_terminal { out.flush() } else { Ok(()) }) {
            self.broken.get_or_init(|| error);
        }
    }

    pub fn is_broken(&self) -> bool {
        self.broken.get().is_some()
    }

    /// A line on standard error.
    pub fn note(&self, line: &str) {
        self.flush();
        // With standard error gone there is nobody left to tell.
        let _ = writeln!(io::stderr(), "{line}");
    }

    /// Shows them all; fails if one is an error.
    pub fn report(&self, diagnostics: &[Diagnostic], sources: &Sources) -> Result<(), Failed> {
        for diagnostic in diagnostics {
            self.note(&match self.style {
                DiagnosticStyle::Full => diagnostic.render(sources, self.has_colour).trim_end().into(),
                DiagnosticStyle::Short => diagnostic.render_short(sources),
            });
        }
        if diagnostics.iter().any(Diagnostic::is_error) { Err(Failed) } else { Ok(()) }
    }

    /// Shows a diagnostic that has no place in a source file.
    pub fn tell(&self, diagnostic: Diagnostic) -> Failed {
        let _ = self.report(&[diagnostic], &Sources::default());
        Failed
    }

    pub fn fail(&self, message: impl Into<String>) -> Failed {
        self.tell(Diagnostic::error(None, message))
    }

    pub fn show(&self, messages: &Messages) -> Result<(), Failed> {
        self.report(messages.diagnostics(), messages.sources())
    }

    pub fn refuse(&self, error: Error) -> Failed {
        let _ = self.show(error.messages());
        Failed
    }

    /// Shows the warnings that came of writing outputs, or why they were not written.
    pub fn report_writing(&self, written: Result<Messages, Error>) -> Result<(), Failed> {
        self.show(&written.map_err(|error| self.refuse(error))?)
    }

    /// Loads a program, and shows its warnings or its errors.
    pub fn load(&self, engine: &Engine, file: &Path) -> Result<Program, Failed> {
        let program = engine.load(file).map_err(|error| self.refuse(error))?;
        self.show(program.warnings()).map(|()| program)
    }

    /// A reader that stopped reading, as `head` does, is no failure.
    pub fn finish(&self) -> Result<(), Failed> {
        self.flush();
        match self.broken.get().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
            Some(error) => Err(self.fail(format!("cannot write to standard output: {error}"))),
            None => Ok(()),
        }
    }
}

/// A Windows console prints escape codes as text until it is told otherwise. Terminals that set `TERM` need no telling.
fn shows_colour() -> bool {
    #[cfg(windows)]
    if nu_ansi_term::enable_ansi_support().is_err() && std::env::var_os("TERM").is_none() {
        return false;
    }
    std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}
