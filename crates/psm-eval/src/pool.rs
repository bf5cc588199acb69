//! Threads with stacks deep enough for the stated limits on nesting and recursion.

use std::cell::Cell;
use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

const STACK: usize = 192 << 20;
/// Kept free for the deepest expression or geometric call between two looks at the stack.
const RESERVE: usize = 32 << 20;

static THREADS: OnceLock<usize> = OnceLock::new();
static POOL: OnceLock<ThreadPool> = OnceLock::new();

thread_local! {
    static STACK_TOP: Cell<usize> = const { Cell::new(0) };
}

/// How many threads all later work uses. It counts only before the first load or run; the default is one a core.
pub fn set_threads(count: usize) {
    THREADS.get_or_init(|| count);
}

/// Runs `work` on psm's own threads. Loads and runs do that themselves; parsing and export can be wrapped in it.
pub fn on_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = POOL.get_or_init(|| {
        let builder = ThreadPoolBuilder::new().num_threads(*THREADS.get_or_init(|| 0)).stack_size(STACK);
        builder.start_handler(|_| STACK_TOP.set(stack_position())).build().expect("the system can start threads")
    });
    pool.install(work)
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
