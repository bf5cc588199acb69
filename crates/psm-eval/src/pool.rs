//! Threads with stacks deep enough for the stated limits on nesting and recursion.

use std::cell::Cell;
use std::sync::OnceLock;
use std::{io, panic, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

const STACK: usize = 192 << 20;
/// Kept free for the deepest expression or geometric call between two looks at the stack.
const RESERVE: usize = 32 << 20;

static THREADS: OnceLock<usize> = OnceLock::new();
static POOL: OnceLock<Pool> = OnceLock::new();

thread_local! {
    static STACK_TOP: Cell<usize> = const { Cell::new(0) };
}

/// Threads of one's own. Loads and runs that are started on them stay on them.
#[derive(Debug)]
pub struct Pool(ThreadPool);

impl Pool {
    /// Zero threads means one for each core.
    pub fn new(threads: usize) -> Pool {
        Pool(start(threads))
    }

    /// Runs `work` on these threads, and waits for it.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.0.install(work)
    }
}

/// How many threads the shared pool has. It counts only before that is first used; the default is one a core.
pub fn set_threads(count: usize) {
    THREADS.get_or_init(|| count);
}

/// Runs `work` on the shared pool, unless this thread belongs to a [`Pool`]. Loads and runs do that themselves;
/// parsing and export can be wrapped in it.
pub fn on_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if STACK_TOP.get() != 0 {
        return work();
    }
    POOL.get_or_init(|| Pool::new(*THREADS.get_or_init(|| 0))).install(work)
}

/// Runs `work` apart from the run, with as many threads, while this one sleeps.
///
/// It is for work that other threads of the run may block on. A thread that waits for parallel work takes up other
/// tasks meanwhile, and one of those could block on the very work that it has put aside.
pub(crate) fn on_own_threads<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    const STACK: usize = 8 << 20;
    let threads = rayon::current_num_threads();
    if threads == 1 {
        return Ok(work());
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK).build().map_err(io::Error::other)?;
    thread::scope(|scope| {
        let outsider = thread::Builder::new().spawn_scoped(scope, || pool.install(work))?;
        Ok(outsider.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}

/// Under a cap on memory there may be no room for so many stacks. Those of a smaller pool leave some for the model.
fn start(threads: usize) -> ThreadPool {
    let mut started = Vec::new();
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads)
        .start_handler(|_| STACK_TOP.set(stack_position()))
        .spawn_handler(|worker| {
            started.push(thread::Builder::new().stack_size(STACK).spawn(|| worker.run())?);
            Ok(())
        })
        .build();
    pool.unwrap_or_else(|error| {
        let fitting = started.len();
        assert!(fitting > 0, "the system cannot start a thread: {error}");
        started.into_iter().for_each(|worker| drop(worker.join()));
        start((fitting / 4).max(1))
    })
}

#[inline(always)]
pub(crate) fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(&marker).addr()
}

/// The position that this thread's stack must not grow below.
pub(crate) fn stack_floor() -> usize {
    STACK_TOP.get().saturating_sub(STACK - RESERVE)
}
