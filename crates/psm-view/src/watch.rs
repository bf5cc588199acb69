//! Derives at every save or change of a control.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use psm_lang::{Derivation, Disk, Engine, Error, Host, Options, tools};

use crate::settings::Overrides;
use crate::stage::Stage;

/// How often the files are looked at. Asking for a few time stamps costs next to nothing, and works on any disk.
const POLL_INTERVAL: Duration = Duration::from_millis(4);

pub struct Watcher<'a> {
    pub engine: &'a Engine,
    pub file: &'a Path,
    pub options: &'a Options,
    pub stage: &'a Stage,
    pub report: &'a (dyn Fn(Result<&Derivation, &Error>) + Sync),
}

impl Watcher<'_> {
    pub fn run(&self) -> ! {
        loop {
            let (overrides, disk, is_outdated) = (self.stage.begin(), Disk::default(), Outdated::default());
            thread::scope(|scope| {
                scope.spawn(|| self.derive(overrides, &disk, &is_outdated));
                while !disk.has_changed() && !self.stage.has_new_settings() {
                    thread::sleep(POLL_INTERVAL);
                }
                is_outdated.0.store(true, Ordering::Relaxed);
            });
        }
    }

    fn derive(&self, mut overrides: Overrides, disk: &Disk, host: &Outdated) {
        let program = match self.engine.load_from(disk, self.file) {
            Ok(program) => program,
            Err(error) => {
                (self.report)(Err(&error));
                return self.stage.show_failure(error.messages().diagnostics(), error.messages().sources(), None);
            }
        };
        let derivation = loop {
            let derivation = program.attempt(&overrides.applied_to(self.options.clone()), host);
            let count = overrides.defines.len();
            // An edit, or another param, may have ruled out a value that was set. That is no fault of the file's.
            if !derivation.has_model() && !derivation.was_cancelled() {
                overrides.defines.retain(|define| {
                    tools::checked(&program).check_define(&define.0, &define.1, derivation.params()).is_ok()
                        || self.stage.insists_on(define)
                });
            }
            if overrides.defines.len() == count {
                break derivation;
            }
        };
        if !derivation.was_cancelled() && !disk.has_changed() {
            self.stage.show(&derivation, &overrides.defines);
            (self.report)(Ok(&derivation));
        }
    }
}

#[derive(Default)]
struct Outdated(AtomicBool);

impl Host for Outdated {
    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
