//! What a run told along the way.

use parking_lot::Mutex;
use psm_eval::{Host, Outcome};

const MOST_LINES: usize = 500;
const LONGEST_LINE: usize = 300;

/// As much of what a run printed as a page can show. A [`Host`] hears all of it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Transcript {
    /// The first 500 lines, each cut to 300 letters.
    pub prints: Vec<String>,
    /// How many lines came after those.
    pub more_prints: u64,
    /// That of its `defaultSeed`, if that was used.
    pub default_seed: Option<u64>,
}

impl Transcript {
    /// Listens in on a run. The `host` still hears all of it.
    pub(crate) fn record(host: &dyn Host, run: impl FnOnce(&dyn Host) -> Outcome) -> (Outcome, Transcript) {
        let listener = Listener { host, transcript: Mutex::default() };
        (run(&listener), listener.transcript.into_inner())
    }
}

struct Listener<'a> {
    host: &'a dyn Host,
    transcript: Mutex<Transcript>,
}

impl Host for Listener<'_> {
    fn print(&self, line: &str) {
        self.host.print(line);
        let mut transcript = self.transcript.lock();
        if transcript.prints.len() < MOST_LINES {
            transcript.prints.push(cut_short(line));
        } else {
            transcript.more_prints += 1;
        }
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
        self.transcript.lock().default_seed = Some(seed);
    }

    fn is_cancelled(&self) -> bool {
        self.host.is_cancelled()
    }
}

/// The first 300 letters, and `…` if there are more.
pub fn cut_short(line: &str) -> String {
    line.char_indices().nth(LONGEST_LINE).map_or(line.into(), |(end, _)| format!("{}…", &line[..end]))
}
