//! Asking the system whether it has room, by allocating without touching, and sharing that room among threads.

use std::cell::Cell;
use std::hint::black_box;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

/// The system is asked once for this many bytes of small claims, and for each claim as large.
pub(super) const PROBE_INTERVAL: usize = 16 << 20;
/// Kept free for all that is allocated between two probes, or without a claim, and for telling of a refusal.
const MARGIN: usize = 96 << 20;
/// The thread that is waited for may itself be waiting for this one's part of a parallel loop.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

static GAUGE: OnceLock<fn() -> Option<u64>> = OnceLock::new();
/// The bytes that threads have been told they may use. It is locked during a probe, so that two never collide.
static PROMISED: Mutex<usize> = Mutex::new(0);
static RELEASED: Condvar = Condvar::new();

thread_local! {
    static OWN: Cell<usize> = const { Cell::new(0) };
}

/// Gives a way to ask how many bytes are free, for a system that grants any allocation and ends the process later.
pub fn set_gauge(free_bytes: fn() -> Option<u64>) {
    GAUGE.get_or_init(|| free_bytes);
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Block,
    Parts,
}

/// Bytes that some work may still allocate, and that no other may count on until it is dropped.
pub(super) struct Promise(usize);

impl Drop for Promise {
    fn drop(&mut self) {
        OWN.set(OWN.get() - self.0);
        *promised() -= self.0;
        RELEASED.notify_all();
    }
}

fn promised() -> MutexGuard<'static, usize> {
    PROMISED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn has_margin() -> bool {
    let _alone = promised();
    fits(0, Layout::Block)
}

/// Work that fits alone, but not beside that of other threads, waits for its turn.
pub(super) fn promise(bytes: usize, layout: Layout) -> Option<Promise> {
    let mut all = promised();
    loop {
        let others = *all - OWN.get();
        if others == 0 {
            fits(bytes, layout).then_some(())?;
            break;
        }
        if fits(bytes.saturating_add(others), Layout::Block) {
            break;
        }
        // Two threads that each hold a promise would wait for each other.
        if OWN.get() > 0 {
            fits(bytes, Layout::Block).then_some(())?;
            break;
        }
        let wait;
        (all, wait) = RELEASED.wait_timeout(all, LONGEST_WAIT).unwrap_or_else(PoisonError::into_inner);
        (!wait.timed_out()).then_some(())?;
    }
    *all += bytes;
    OWN.set(OWN.get() + bytes);
    Some(Promise(bytes))
}

fn fits(bytes: usize, layout: Layout) -> bool {
    if !is_free(bytes as u64) {
        return false;
    }
    let Some(_margin) = untouched(MARGIN) else { return false };
    // The allocator may have the room in several places, none of them large enough alone.
    let in_parts = || {
        let part = (bytes / 16).max(MARGIN);
        (0..bytes.div_ceil(part)).map(|_| untouched(part)).collect::<Option<Vec<_>>>().is_some()
    };
    untouched(bytes).is_some() || layout == Layout::Parts && in_parts()
}

/// The gauge is slow, so an eighth of what it last showed is handed out without asking it again.
fn is_free(bytes: u64) -> bool {
    static CREDIT: AtomicU64 = AtomicU64::new(0);
    if let Some(left) = CREDIT.load(Relaxed).checked_sub(bytes.max(PROBE_INTERVAL as u64)) {
        CREDIT.store(left, Relaxed);
        return true;
    }
    let Some(free) = GAUGE.get().and_then(|gauge| gauge()) else { return true };
    let left = free.checked_sub(bytes.saturating_add(MARGIN as u64));
    CREDIT.store(left.unwrap_or(0) / 8, Relaxed);
    left.is_some()
}

fn untouched(bytes: usize) -> Option<Vec<u8>> {
    let mut block = Vec::new();
    block.try_reserve_exact(bytes).ok()?;
    // Or the compiler would leave out an allocation that is never used.
    Some(black_box(block))
}
