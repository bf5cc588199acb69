//! Work that is shared among the threads, but whose results are taken in order.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use parking_lot::{Mutex, MutexGuard};
use rayon::ScopeFifo;

/// How many more strands of work there are than the one that a run starts with, whether running or queued.
static EXTRA_STRANDS: AtomicIsize = AtomicIsize::new(0);

/// A guess, so no result may depend on it.
pub(crate) fn has_idle_thread() -> bool {
    EXTRA_STRANDS.load(Relaxed) + 1 < rayon::current_num_threads() as isize
}

/// Calls `make` for each input on any thread, and `take` for each result in order, until that breaks.
///
/// At most `window` results are on their way. Whichever thread finishes the one that is due takes it, with those that
/// were waiting behind it, so no thread ever waits for another. The first is made and taken on the calling thread.
pub(crate) fn in_order<Input: Send, Made: Send, Stop: Send>(
    inputs: impl Iterator<Item = Input> + Send,
    window: usize,
    make: impl Fn(Input) -> Made + Sync,
    mut take: impl FnMut(Made) -> ControlFlow<Stop> + Send,
) -> ControlFlow<Stop> {
    let mut inputs = inputs.enumerate();
    let Some(first) = inputs.next() else { return ControlFlow::Continue(()) };
    let opening: Vec<_> = inputs.by_ref().take(window.saturating_sub(1)).collect();
    let baton = Baton { inputs: &mut inputs, take: &mut take };
    let state = State { baton: Some(baton), due: 0, waiting: VecDeque::new(), flow: ControlFlow::Continue(()) };
    let relay = Relay { make: &make, state: Mutex::new(state) };
    rayon::in_place_scope_fifo(|scope| {
        opening.into_iter().for_each(|input| relay.start(scope, input));
        relay.work(scope, first);
        // Until the others end, this thread is free for their work.
        EXTRA_STRANDS.fetch_sub(1, Relaxed);
    });
    EXTRA_STRANDS.fetch_add(1, Relaxed);
    relay.state.into_inner().flow
}

struct Relay<'a, Input, Made, Stop> {
    make: &'a (dyn Fn(Input) -> Made + Sync),
    state: Mutex<State<'a, Input, Made, Stop>>,
}

struct State<'a, Input, Made, Stop> {
    /// Missing while a thread is taking results, and after a break.
    baton: Option<Baton<'a, Input, Made, Stop>>,
    /// The position of the first of `waiting`.
    due: usize,
    waiting: VecDeque<Option<Made>>,
    flow: ControlFlow<Stop>,
}

struct Baton<'a, Input, Made, Stop> {
    inputs: &'a mut (dyn Iterator<Item = (usize, Input)> + Send),
    take: &'a mut (dyn FnMut(Made) -> ControlFlow<Stop> + Send),
}

impl<Input: Send, Made: Send, Stop: Send> Relay<'_, Input, Made, Stop> {
    fn start<'s>(&'s self, scope: &ScopeFifo<'s>, input: (usize, Input)) {
        EXTRA_STRANDS.fetch_add(1, Relaxed);
        scope.spawn_fifo(move |scope| {
            self.work(scope, input);
            EXTRA_STRANDS.fetch_sub(1, Relaxed);
        });
    }

    fn work<'s>(&'s self, scope: &ScopeFifo<'s>, (position, input): (usize, Input)) {
        if self.state.lock().flow.is_break() {
            return;
        }
        let made = (self.make)(input);
        let mut state = self.state.lock();
        let place = position - state.due;
        if state.waiting.len() <= place {
            state.waiting.resize_with(place + 1, || None);
        }
        state.waiting[place] = Some(made);
        let Some(baton) = state.baton.take() else { return };
        while let Some(made) = state.waiting.pop_front_if(|made| made.is_some()).flatten() {
            state.due += 1;
            state.flow = MutexGuard::unlocked(&mut state, || {
                (baton.take)(made)?;
                baton.inputs.next().into_iter().for_each(|input| self.start(scope, input));
                ControlFlow::Continue(())
            });
            if state.flow.is_break() {
                return;
            }
        }
        state.baton = Some(baton);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    #[test]
    fn results_come_in_order_within_the_window_until_a_break() {
        for (threads, window, last) in [(1, 1, 499), (2, 4, 0), (3, 2, 77), (8, 16, 499), (8, 900, 300), (4, 8, 500)] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let (taken_count, mut taken) = (AtomicUsize::new(0), Vec::new());
            let make = |input: usize| {
                assert!(input < taken_count.load(SeqCst) + window);
                (0..input * 7919 % 13).for_each(|_| std::thread::yield_now());
                input
            };
            let take = |made| {
                taken.push(made);
                taken_count.fetch_add(1, SeqCst);
                if made == last { ControlFlow::Break(made) } else { ControlFlow::Continue(()) }
            };
            let flow = pool.install(|| in_order(0..500, window, make, take));
            assert_eq!(flow.break_value(), Some(last).filter(|&last| last < 500));
            assert_eq!(taken, Vec::from_iter(0..500.min(last + 1)));
        }
    }
}
