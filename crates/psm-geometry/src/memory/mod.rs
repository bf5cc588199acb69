//! Refusing work that cannot fit in memory, before an allocation fails and takes the process with it.
//!
//! Whatever allocates in proportion to its input says so first: [`claim`] for a block, [`grow`] for a list, and
//! [`reserve`] for the working memory of an algorithm. If the system has no such room, the call unwinds to the nearest
//! [`guard`], which gives an error. Unwinding lets facets be made lazily, deep inside functions that cannot otherwise
//! fail. Nothing is refused on a thread that is neither in a guard nor one of rayon's while a guard is running.

mod probe;
mod work;

use std::cell::Cell;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::{Error, Number, Result};
pub use probe::set_gauge;
use probe::{Layout, PROBE_INTERVAL};
pub(crate) use work::Algorithm;
pub use work::Work;

/// A thread adds up its small claims to this many bytes before it tells the others.
const BATCH: usize = 1 << 20;

static GUARDS: AtomicUsize = AtomicUsize::new(0);
static UNCHECKED: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static UNREPORTED: Cell<usize> = const { Cell::new(0) };
    static IS_IN_GUARD: Cell<bool> = const { Cell::new(false) };
}

/// What the memory is for, which decides the advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Need {
    /// A program's arrays.
    Values,
    /// Strings and printed text.
    Text,
    /// The derived tree, or a list of shapes.
    Shapes,
    /// Meshes, and work on them.
    Facets,
    /// Fields and packed rectangles.
    Layout,
    /// Writing a model.
    Output,
    /// The pixels of an image.
    Picture,
    /// Heights, and the sheets that are draped over them.
    Ground,
}

struct Shortage {
    need: Need,
    bytes: usize,
}

impl From<Shortage> for Error {
    fn from(Shortage { need, bytes }: Shortage) -> Error {
        let (what, hint) = match need {
            Need::Values => ("these arrays", "each member takes 24 bytes; keep fewer or shorter arrays"),
            Need::Text => ("this text", "keep fewer or shorter strings, or print less"),
            Need::Shapes => ("these shapes", "check the sizes and their units, or derive a part of the model"),
            Need::Facets => ("these facets", "lower --segments, or use fewer or simpler shapes"),
            Need::Layout => ("this layout", "use fewer, larger cells, or keep fewer fields and rectangles"),
            Need::Output => ("this output", "lower --segments, or write a part of the model with --select"),
            Need::Picture => ("this picture", "give a smaller --size"),
            Need::Ground => ("this much ground", "use a smaller piece of it, or a terrain file with larger cells"),
        };
        let amount = match bytes {
            ..PROBE_INTERVAL => "the run has used up what there is".into(),
            PROBE_INTERVAL..1_000_000_000 => format!("it would take about {} MB more", bytes / 1_000_000),
            _ => format!("it would take about {} GB more", Number((bytes as f64 / 1e8).round() / 10.0)),
        };
        Error::new(format!("there is not enough memory for {what}: {amount}")).with_hint(hint)
    }
}

/// Runs `work`, on any number of threads, unless it needs more memory than there is.
///
/// What `work` was changing may be left half done, and is then fit only to be dropped.
pub fn guard<T>(work: impl FnOnce() -> T) -> Result<T> {
    GUARDS.fetch_add(1, Relaxed);
    let outer = IS_IN_GUARD.replace(true);
    let result = catch_unwind(AssertUnwindSafe(work));
    IS_IN_GUARD.set(outer);
    GUARDS.fetch_sub(1, Relaxed);
    result.map_err(|payload| match payload.downcast::<Shortage>() {
        Ok(shortage) => (*shortage).into(),
        Err(panic) => resume_unwind(panic),
    })
}

fn is_guarded() -> bool {
    IS_IN_GUARD.get() || GUARDS.load(Relaxed) > 0 && rayon::current_thread_index().is_some()
}

/// Says that a block of this many bytes is about to be allocated.
#[inline]
pub fn claim(bytes: usize, need: Need) {
    let unreported = UNREPORTED.get().saturating_add(bytes);
    if unreported < BATCH { UNREPORTED.set(unreported) } else { report(bytes, need) }
}

#[cold]
fn report(bytes: usize, need: Need) {
    let unreported = UNREPORTED.replace(0) + bytes.min(PROBE_INTERVAL);
    if UNCHECKED.fetch_add(unreported, Relaxed) + unreported < PROBE_INTERVAL || !is_guarded() {
        return;
    }
    UNCHECKED.store(0, Relaxed);
    let fits =
        if bytes < PROBE_INTERVAL { probe::has_margin() } else { probe::promise(bytes, Layout::Block).is_some() };
    if !fits {
        refuse(bytes, need);
    }
}

/// Makes room in a list for this many more items.
#[inline]
pub fn grow<T>(list: &mut Vec<T>, more: usize, need: Need) {
    if list.capacity() - list.len() < more {
        enlarge(list, more, need);
    }
}

fn enlarge<T>(list: &mut Vec<T>, more: usize, need: Need) {
    let bytes = |spare: usize| list.len().saturating_add(spare).saturating_mul(size_of::<T>());
    let (doubled, least) = (more.max(list.len()), more.max(list.len() / 8));
    if bytes(doubled) < PROBE_INTERVAL || !is_guarded() {
        claim(bytes(doubled), need);
        return if list.is_empty() { list.reserve_exact(more) } else { list.reserve(more) };
    }
    // A list that cannot double may still have room to finish.
    for (spare, bytes) in [doubled, least].map(|spare| (spare, bytes(spare))) {
        if let Some(_promise) = probe::promise(bytes, Layout::Block)
            && list.try_reserve_exact(spare).is_ok()
        {
            return;
        }
    }
    refuse(list.len().saturating_add(more).saturating_mul(size_of::<T>()), need);
}

/// Memory that other threads leave alone until this is dropped. It stays on its thread.
#[must_use = "the memory is set aside only while this is kept"]
pub struct Reservation {
    _promise: Option<probe::Promise>,
    _thread: PhantomData<*const ()>,
}

/// Sets aside the working memory for `count` things, which may be allocated in many parts.
#[inline]
pub fn reserve(count: usize, bytes_each: usize, need: Need) -> Reservation {
    let bytes = count.saturating_mul(bytes_each);
    let promise = if bytes < PROBE_INTERVAL || !is_guarded() {
        claim(bytes, need);
        None
    } else {
        Some(probe::promise(bytes, Layout::Parts).unwrap_or_else(|| refuse(bytes, need)))
    };
    Reservation { _promise: promise, _thread: PhantomData }
}

#[cold]
fn refuse(bytes: usize, need: Need) -> ! {
    // Unlike a panic, this calls no hook, and so prints nothing.
    resume_unwind(Box::new(Shortage { need, bytes }))
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    /// More than any address space.
    const VAST: usize = isize::MAX as usize / 2;

    #[test]
    fn what_cannot_fit_is_refused_on_any_thread_and_leaves_nothing_set_aside() {
        let refusals = [
            guard(|| claim(VAST, Need::Values)),
            guard(|| grow(&mut vec![0u64], VAST, Need::Values)),
            guard(|| drop(reserve(VAST, VAST, Need::Values))),
            guard(|| (0..64).into_par_iter().for_each(|at| drop(reserve(at / 63, VAST, Need::Values)))),
        ];
        for refusal in refusals {
            assert!(refusal.unwrap_err().message.contains("not enough memory for these arrays"));
        }
        let mut list = vec![7u8];
        guard(|| grow(&mut list, 2 * PROBE_INTERVAL, Need::Values)).unwrap();
        assert!(list == [7] && list.capacity() > 2 * PROBE_INTERVAL);
    }

    #[test]
    #[should_panic = "a fault of our own"]
    fn a_panic_is_not_taken_for_a_shortage() {
        let _ = guard(|| panic!("a fault of our own"));
    }
}
