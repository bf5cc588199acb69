//! What a run tells and asks of whoever started it.

use parking_lot::Mutex;
use psm_geometry::memory::{self, Need};

/// Whoever started a run. `()` ignores all of it.
pub trait Host: Sync {
    /// A line that the program printed. Lines come in the order of a run on one thread.
    fn print(&self, _line: &str) {}

    /// Called now and then, from any thread, with the shapes made since the last call.
    fn progress(&self, _new_shapes: u64) {}

    /// Called with how many of a file's sites are done.
    fn sites_done(&self, _done: usize, _all: usize) {}

    /// Called when all sites have finished what comes before a `stage`, with its name, or before `after`. Sites are
    /// then counted anew.
    fn stage_begins(&self, _name: &str) {}

    /// Called when the run was given no seed, and the program's `defaultSeed` picks one.
    fn default_seed_used(&self, _seed: u64) {}

    /// Asked very often, so it must be cheap.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Host for () {}

/// Collects the lines.
impl Host for Mutex<Vec<String>> {
    fn print(&self, line: &str) {
        let mut lines = self.lock();
        memory::claim(line.len() + 16, Need::Text);
        memory::grow(&mut lines, 1, Need::Text);
        lines.push(line.into());
    }
}

/// Keeps a run's prints for later, and leaves progress and cancelling to another host.
pub struct PrintHolder<'a> {
    host: &'a dyn Host,
    prints: Mutex<Vec<String>>,
}

impl<'a> PrintHolder<'a> {
    /// In front of this host.
    pub fn new(host: &'a dyn Host) -> Self {
        PrintHolder { host, prints: Mutex::default() }
    }

    /// Every line, in order.
    pub fn into_prints(self) -> Vec<String> {
        self.prints.into_inner()
    }

    /// Those since it was last asked.
    pub(crate) fn take_prints(&self) -> Vec<String> {
        std::mem::take(&mut self.prints.lock())
    }
}

impl Host for PrintHolder<'_> {
    fn print(&self, line: &str) {
        self.prints.print(line);
    }

    fn progress(&self, new_shapes: u64) {
        self.host.progress(new_shapes);
    }

    fn sites_done(&self, done: usize, all: usize) {
        self.host.sites_done(done, all);
    }

    fn stage_begins(&self, name: &str) {
        self.host.stage_begins(name);
    }

    fn default_seed_used(&self, seed: u64) {
        self.host.default_seed_used(seed);
    }

    fn is_cancelled(&self) -> bool {
        self.host.is_cancelled()
    }
}
