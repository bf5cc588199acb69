//! `psm view`: derives at every save or change of a control, and shows the result on a page.

mod command;
mod controls;
mod page;
mod search;
mod server;
mod settings;
mod source_lines;
mod stage;
mod status;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use psm_eval::{Host, Program, Status};

use crate::console::Console;
use crate::derivation::Derivation;
use crate::disk::Disk;
use crate::options::{Common, Run, Serving};
use crate::transcript::Transcript;
use crate::{Failed, interrupt, output};
pub use page::write_page;
use settings::Settings;
pub use stage::Stage;

/// How often the files are looked at. Asking for a few time stamps costs next to nothing, and works on any disk.
const WATCH: Duration = Duration::from_millis(4);

pub fn run(Run { file, common }: &Run, serving: Serving, console: &Console) -> Result<(), Failed> {
    common.prepare();
    let disk = Disk::default();
    if let Err(error) = std::fs::metadata(file) {
        return Err(console.tell(psm_eval::unreadable(&disk, file, &error, None)));
    }
    interrupt::end_process();
    let stage = start(serving, Some(Settings::new(file, common)), console)?;
    loop {
        let (common, disk, is_outdated) = (stage.begin(common), Arc::new(Disk::default()), Outdated::default());
        thread::scope(|scope| {
            scope.spawn(|| derive(file, common, &disk, &is_outdated, &stage, console));
            while !disk.has_changed() && !stage.has_new_settings() {
                thread::sleep(WATCH);
            }
            is_outdated.0.store(true, Ordering::Relaxed);
        });
    }
}

/// Serves an empty stage. Without settings, its page has no controls for them.
pub fn start(serving: Serving, settings: Option<Settings>, console: &Console) -> Result<Arc<Stage>, Failed> {
    let port = serving.port.unwrap_or(0);
    let stage = server::serve(port, settings)
        .map_err(|error| console.fail(format!("cannot listen on port {port}: {error}")))?;
    announce(&stage, serving, console);
    Ok(stage)
}

pub fn announce(stage: &Stage, serving: Serving, console: &Console) {
    let address = format!("http://127.0.0.1:{}/", stage.port);
    console.print(&format!("live view at {address}"));
    console.flush();
    if !serving.no_open && open::that_detached(&address).is_err() {
        console.note("no browser could be started; open that address in one");
    }
}

#[derive(Default)]
struct Outdated(AtomicBool);

impl Host for Outdated {
    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

fn derive(file: &Path, mut common: Common, disk: &Arc<Disk>, host: &Outdated, stage: &Stage, console: &Console) {
    let loaded = Program::load(&**disk, file, &common.lib);
    let remarks = loaded.remarks();
    let Some(program) = loaded.program else {
        let _ = console.report(&loaded.diagnostics, &loaded.sources);
        return stage.show_failure(&loaded.diagnostics, &loaded.sources, None);
    };
    let run = loop {
        let (reader, options) = (common.site_reader(), common.prepare());
        let (outcome, transcript) =
            Transcript::record(host, |host| program.run_with(&reader, None, &**disk, &options, host));
        // An edit, or another param, may have ruled out a value that was set. That is no fault of the file's.
        if outcome.status == Status::Failed {
            common.defines.retain(|define| {
                program.check_define(&define.0, &define.1, &outcome.params).is_ok() || stage.insists_on(define)
            });
        }
        if common.defines == options.defines {
            break (outcome, transcript);
        }
    };
    if run.0.status == Status::Cancelled || disk.has_changed() {
        return;
    }
    let derivation = Arc::new(Derivation::new(program.into(), run, disk.clone(), &common));
    let diagnostics = [&remarks[..], &derivation.outcome.diagnostics].concat();
    if derivation.has_model() {
        stage.show(&derivation, &diagnostics);
        let _ = console.report_writing(output::write(&common.outputs, &derivation));
    } else {
        stage.show_failure(&diagnostics, &derivation.outcome.sources, Some(&derivation));
    }
    let _ = console.report(&diagnostics, &derivation.outcome.sources);
}
