//! Work that is shared among the threads, but whose results are consumed in order.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use parking_lot::{Mutex, MutexGuard};
use rayon::ScopeFifo;

/// How many more tasks there are than the one that a run starts with, whether running or queued.
static EXTRA_TASKS: AtomicIsize = AtomicIsize::new(0);

/// A guess, so no result may depend on it.
pub(crate) fn has_idle_thread() -> bool {
    EXTRA_TASKS.load(Relaxed) + 1 < rayon::current_num_threads() as isize
}

/// Calls `produce` for each input on any thread, and `consume` for each result in order, until that breaks.
///
/// At most `window` results are on their way. Whichever thread finishes the one that is due consumes it, with those that
/// were waiting behind it, so no thread ever waits for another. The first is produced and consumed on the calling thread.
pub(crate) fn in_order<Input: Send, Output: Send, Stop: Send>(
    inputs: impl Iterator<Item = Input> + Send,
    window: usize,
    produce: impl Fn(Input) -> Output + Sync,
    mut consume: impl FnMut(Output) -> ControlFlow<Stop> + Send,
) -> ControlFlow<Stop> {
    let mut inputs = inputs.enumerate();
    let Some(first) = inputs.next() else { return ControlFlow::Continue(()) };
    let first_window: Vec<_> = inputs.by_ref().take(window.saturating_sub(1)).collect();
    let consumer = Consumer { inputs: &mut inputs, consume: &mut consume };
    let state = State {
        consumer: Some(consumer),
        next_position: 0,
        finished: VecDeque::new(),
        flow: ControlFlow::Continue(()),
    };
    let pipeline = Pipeline { produce: &produce, state: Mutex::new(state) };
    rayon::in_place_scope_fifo(|scope| {
        first_window.into_iter().for_each(|input| pipeline.spawn(scope, input));
        pipeline.work(scope, first);
        // Until the others end, this thread is free for their work.
        EXTRA_TASKS.fetch_sub(1, Relaxed);
    });
    EXTRA_TASKS.fetch_add(1, Relaxed);
    pipeline.state.into_inner().flow
}

struct Pipeline<'a, Input, Output, Stop> {
    produce: &'a (dyn Fn(Input) -> Output + Sync),
    state: Mutex<State<'a, Input, Output, Stop>>,
}

struct State<'a, Input, Output, Stop> {
    /// Missing while a thread is consuming results, and after a break.
    consumer: Option<Consumer<'a, Input, Output, Stop>>,
    /// The position of the first of `finished`.
    next_position: usize,
    finished: VecDeque<Option<Output>>,
    flow: ControlFlow<Stop>,
}

/// Only the thread that holds this may consume results and start more work.
struct Consumer<'a, Input, Output, Stop> {
    inputs: &'a mut (dyn Iterator<Item = (usize, Input)> + Send),
    consume: &'a mut (dyn FnMut(Output) -> ControlFlow<Stop> + Send),
}

impl<Input: Send, Output: Send, Stop: Send> Pipeline<'_, Input, Output, Stop> {
    fn spawn<'s>(&'s self, scope: &ScopeFifo<'s>, input: (usize, Input)) {
        EXTRA_TASKS.fetch_add(1, Relaxed);
        scope.spawn_fifo(move |scope| {
            self.work(scope, input);
            EXTRA_TASKS.fetch_sub(1, Relaxed);
        });
    }

    fn work<'s>(&'s self, scope: &ScopeFifo<'s>, (position, input): (usize, Input)) {
        if self.state.lock().flow.is_break() {
            return;
        }
        let output = (self.produce)(input);
        let mut state = self.state.lock();
        let place = position - state.next_position;
        if state.finished.len() <= place {
            state.finished.resize_with(place + 1, || None);
        }
        state.finished[place] = Some(output);
        let Some(consumer) = state.consumer.take() else { return };
        while let Some(output) = state.finished.pop_front_if(|output| output.is_some()).flatten() {
            state.next_position += 1;
            state.flow = MutexGuard::unlocked(&mut state, || {
                (consumer.consume)(output)?;
                consumer.inputs.next().into_iter().for_each(|input| self.spawn(scope, input));
                ControlFlow::Continue(())
            });
            if state.flow.is_break() {
                return;
            }
        }
        state.consumer = Some(consumer);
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
            let produce = |input: usize| {
                assert!(input < taken_count.load(SeqCst) + window);
                (0..input * 7919 % 13).for_each(|_| std::thread::yield_now());
                input
            };
            let consume = |output| {
                taken.push(output);
                taken_count.fetch_add(1, SeqCst);
                if output == last { ControlFlow::Break(output) } else { ControlFlow::Continue(()) }
            };
            let flow = pool.install(|| in_order(0..500, window, produce, consume));
            assert_eq!(flow.break_value(), Some(last).filter(|&last| last < 500));
            assert_eq!(taken, Vec::from_iter(0..500.min(last + 1)));
        }
    }
}
