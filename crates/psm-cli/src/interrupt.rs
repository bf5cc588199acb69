//! Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};

use psm_lang::tools;

/// The status that shells give a command ended by Ctrl-C.
const INTERRUPTED: i32 = 130;

static WAS_PRESSED: AtomicBool = AtomicBool::new(false);

/// Ctrl-C ends the process, and leaves no half-written file behind.
pub fn end_process() {
    on_signal(|| {
        let _no_new_files = tools::discard_unfinished();
        std::process::exit(INTERRUPTED)
    });
}

/// Ctrl-C only stops the work in hand, which asks [`was_pressed`].
pub fn stop_work() {
    on_signal(|| WAS_PRESSED.store(true, Ordering::Relaxed));
}

pub fn was_pressed() -> bool {
    WAS_PRESSED.load(Ordering::Relaxed)
}

pub fn forget() {
    WAS_PRESSED.store(false, Ordering::Relaxed);
}

fn on_signal(handler: impl FnMut() + Send + 'static) {
    // Without a handler Ctrl-C still ends the process, and targets are still whole.
    let _ = ctrlc::set_handler(handler);
}
