//! What an engine shares with its programs and their models.

use std::sync::OnceLock;

use psm_eval::Pool;
use psm_import::Cache;

#[derive(Default)]
pub struct Shared {
    /// Zero for one on each core.
    threads: usize,
    pool: OnceLock<Pool>,
    pub cache: Cache,
}

impl Shared {
    pub fn new(threads: usize) -> Shared {
        Shared { threads, ..Shared::default() }
    }

    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.get_or_init(|| Pool::new(self.threads)).install(work)
    }
}
