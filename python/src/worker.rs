//! Doing work on the engine's threads, whose stacks are deep, while Python's own waits without the GIL.

use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use psm_lang::{Engine, Host};
use pyo3::prelude::*;

use crate::messages::Failure;

/// How long Ctrl-C may go unnoticed.
const PULSE: Duration = Duration::from_millis(50);
/// A program that prints more than this ahead of Python waits.
const LINES_IN_FLIGHT: usize = 1024;
/// For dropping a value as deeply nested as a program can make it.
const STACK: usize = 32 << 20;

/// The work's way to the thread that waits for it.
pub struct Caller {
    lines: SyncSender<String>,
    has_left: Arc<AtomicBool>,
}

impl Host for Caller {
    fn print(&self, line: &str) {
        // If nobody listens any more, the run is about to be cancelled.
        let _ = self.lines.send(line.into());
    }

    fn is_cancelled(&self) -> bool {
        self.has_left.load(Ordering::Relaxed)
    }
}

/// Waits for `work`, and passes on what it prints. Ctrl-C ends the wait at once, and the work at its next step.
pub fn interruptible<T: Send + 'static>(
    py: Python,
    engine: &Engine,
    work: impl FnOnce(&Caller) -> Result<T, Failure> + Send + 'static,
) -> PyResult<T> {
    let (lines, mut printed) = sync_channel(LINES_IN_FLIGHT);
    let (engine, has_left) = (engine.clone(), Arc::new(AtomicBool::new(false)));
    let caller = Caller { lines, has_left: has_left.clone() };
    let worker = thread::Builder::new().stack_size(STACK).spawn(move || guarded(&engine, || work(&caller)));
    let worker = worker.map_err(|cause| Failure::saying(format!("the system cannot start a thread: {cause}")))?;
    relay(py, &mut printed).inspect_err(|_| has_left.store(true, Ordering::Relaxed))?;
    Ok(py.detach(|| worker.join()).unwrap_or_else(|panic| Err(Failure::of_panic(&*panic)))?)
}

/// For work that changes files, which must not go on after Python has been told that it was stopped.
pub fn to_the_end<T: Send>(
    py: Python,
    engine: &Engine,
    work: impl FnOnce() -> Result<T, Failure> + Send,
) -> PyResult<T> {
    let result = py.detach(|| catch_unwind(AssertUnwindSafe(|| guarded(engine, work))));
    Ok(result.unwrap_or_else(|panic| Err(Failure::of_panic(&*panic)))?)
}

fn guarded<T: Send>(engine: &Engine, work: impl FnOnce() -> Result<T, Failure> + Send) -> Result<T, Failure> {
    engine.install(|| psm_geometry::memory::guard(work))?
}

/// Prints the lines until the work has ended, or Python raises an exception.
fn relay(py: Python, printed: &mut Receiver<String>) -> PyResult<()> {
    loop {
        let printed = &mut *printed;
        let next = move || {
            let first = printed.recv_timeout(PULSE)?;
            Ok([first].into_iter().chain(printed.try_iter().take(LINES_IN_FLIGHT)).collect::<Vec<_>>().join("\n"))
        };
        match py.detach(next) {
            Ok(lines) => drop(py.import("builtins")?.call_method1("print", (lines,))?),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        py.check_signals()?;
    }
}

/// A value that Python owns. It is dropped on a deep stack, since that of a Python thread may be tiny.
pub struct Deep<T: Send + 'static>(Option<T>);

impl<T: Send> Deep<T> {
    pub fn new(value: T) -> Self {
        Deep(Some(value))
    }
}

impl<T: Send> Deref for Deep<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("it is only taken when it is dropped")
    }
}

impl<T: Send> Drop for Deep<T> {
    fn drop(&mut self) {
        let value = self.0.take();
        let _ = thread::Builder::new().stack_size(STACK).spawn(|| drop(value)).map(|thread| thread.join());
    }
}
