//! `psm view`: derives at every save or change of a control, and shows the result on a page.

mod page;
mod server;
mod stage;
mod status;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use psm_eval::{Host, Program, Status};

use crate::console::Console;
use crate::derivation::Derivation;
use crate::disk::Disk;
use crate::options::{Common, Run, Serving};
use crate::{Failed, interrupt, output};
pub use page::write_page;
use stage::Settings;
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
    let stage = start(serving, Some(Settings { seed: common.seed, defines: common.defines.clone() }), console)?;
    loop {
        let (settings, disk) = (stage.begin(), Arc::new(Disk::default()));
        let common = Common { seed: settings.seed, defines: settings.defines.clone(), ..common.clone() };
        let listener = Listener::default();
        thread::scope(|scope| {
            scope.spawn(|| derive(file, common, &disk, &listener, &stage, console));
            while !disk.has_changed() && stage.keeps(&settings, WATCH) {}
            listener.is_outdated.store(true, Ordering::Relaxed);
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
struct Listener {
    prints: Mutex<Vec<String>>,
    is_outdated: AtomicBool,
}

impl Host for Listener {
    fn print(&self, line: &str) {
        let mut prints = self.prints.lock();
        if prints.len() <= status::MOST_PRINTS {
            prints.push(line.into());
        }
    }

    fn is_cancelled(&self) -> bool {
        self.is_outdated.load(Ordering::Relaxed)
    }
}

fn derive(file: &Path, mut common: Common, disk: &Arc<Disk>, listener: &Listener, stage: &Stage, console: &Console) {
    let loaded = Program::load(&**disk, file, &common.lib);
    let remarks = loaded.remarks();
    let Some(program) = loaded.program else {
        let _ = console.report(&loaded.diagnostics, &loaded.sources);
        return stage.show_failure(&loaded.diagnostics, &loaded.sources, &[]);
    };
    // A control's param may have been edited away since it was moved.
    common.defines.retain(|(name, _)| program.check_param(name).is_ok() || !stage.has_shown_param(name));
    let outcome = program.run_with(&common.site_reader(), None, &**disk, &common.prepare(), listener);
    if outcome.status == Status::Cancelled || disk.has_changed() {
        return;
    }
    let derivation = Arc::new(Derivation::new(program.into(), outcome, disk.clone(), &common));
    let (diagnostics, prints) = ([&remarks[..], &derivation.outcome.diagnostics].concat(), listener.prints.lock());
    if derivation.has_model() {
        stage.show(&derivation, &diagnostics, &prints);
        let _ = console.report_writing(output::write(&common.outputs, &derivation));
    } else {
        stage.show_failure(&diagnostics, &derivation.outcome.sources, &prints);
    }
    let _ = console.report(&diagnostics, &derivation.outcome.sources);
}
