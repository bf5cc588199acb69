//! Shows a model in the browser: live from a [`Viewer`], or saved as one file in the [`page_format`].
//!
//! `watch` derives, `stage` holds what is on show, and `server` answers the page from that. The page's own modules are
//! in the folder `page`, and start at `main.js`.

#![warn(missing_docs)]
#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "it listens on a port, and watches files")]

mod controls;
mod page;
mod screen;
mod search;
mod server;
mod settings;
mod source_lines;
mod stage;
mod status;
mod watch;

use std::io;
use std::path::Path;
use std::sync::Arc;

use psm_lang::{Derivation, Engine, Error, Options, OutputOptions};

pub use page::{format_of, page_format, script_of};
pub use settings::Overrides;
use settings::Settings;
use stage::Stage;

/// A server on this machine only, which runs until the process ends.
pub struct Viewer(Arc<Stage>);

impl Viewer {
    /// For models that are given to [`show`](Self::show). Port 0 is any free one. The `output` options hold for the
    /// page's first look and for its downloads.
    pub fn serve(port: u16, output: OutputOptions) -> io::Result<Viewer> {
        server::serve(port, output, None).map(Viewer)
    }

    /// For [`watch`](Self::watch). Its page has controls for the params and the seed, which start as `given`, and
    /// offers the `command` that repeats a run.
    pub fn with_controls(
        port: u16,
        output: OutputOptions,
        given: &Overrides,
        command: impl Fn(&Overrides) -> String + Send + Sync + 'static,
    ) -> io::Result<Viewer> {
        server::serve(port, output, Some(Settings::new(given, Box::new(command)))).map(Viewer)
    }

    /// For a browser to open.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.0.port)
    }

    /// Takes the place of the last model on every open page.
    pub fn show(&self, derivation: &Derivation) {
        self.0.show(derivation, &[]);
    }

    /// Says that the next model is of something else, which the page should frame anew.
    pub fn change_subject(&self) {
        self.0.change_subject();
    }

    /// Shows the file, and again at every save and every change of a control. `options` are without params and seed.
    /// `report` hears of each run that was not overtaken, or why the file could not be loaded.
    pub fn watch(
        &self,
        engine: &Engine,
        file: &Path,
        options: &Options,
        report: impl Fn(Result<&Derivation, &Error>) + Sync,
    ) -> ! {
        watch::Watcher { engine, file, options, stage: &self.0, report: &report }.run()
    }
}
