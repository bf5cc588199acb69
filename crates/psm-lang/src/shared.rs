//! What an engine shares with its programs and their models.

use std::sync::Arc;
use std::{mem, process};

use parking_lot::Mutex;
use psm_eval::Pool;
use psm_import::Cache;

#[derive(Default)]
pub struct Shared {
    /// Zero for one on each core.
    threads: usize,
    started: Mutex<Option<Started>>,
    pub cache: Cache,
}

/// A pool, and the process that has its threads. One that was forked from that has the pool without them.
struct Started {
    pool: Arc<Pool>,
    process: u32,
}

impl Drop for Started {
    fn drop(&mut self) {
        // To stop threads takes their locks, which they may have held at the fork.
        if self.process != process::id() {
            mem::forget(self.pool.clone());
        }
    }
}

impl Shared {
    pub fn new(threads: usize) -> Shared {
        Shared { threads, ..Shared::default() }
    }

    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool().install(work)
    }

    fn pool(&self) -> Arc<Pool> {
        let (mut started, process) = (self.started.lock(), process::id());
        started.take_if(|started| started.process != process);
        started.get_or_insert_with(|| Started { pool: Pool::new(self.threads).into(), process }).pool.clone()
    }
}
