//! What a terminal shows during a run: the program's prints, and a progress bar if it is a long one.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use psm_lang::Host;

use crate::console::Console;
use crate::interrupt;

/// Shorter work shows nothing, rather than a flash.
const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
const COUNTING: &str = "{spinner} {prefix}{human_pos} shapes, {elapsed}";

pub struct Progress<'a> {
    console: &'a Console,
    bar: ProgressBar,
    /// Whether anything but standard output waits for the result.
    has_outputs: bool,
}

impl<'a> Progress<'a> {
    pub fn during<T>(console: &'a Console, is_quiet: bool, has_outputs: bool, work: impl FnOnce(&Self) -> T) -> T {
        let progress = Progress { console, bar: ProgressBar::hidden(), has_outputs };
        if is_quiet || !io::stderr().is_terminal() {
            return work(&progress);
        }
        progress.show(COUNTING);
        let (working, done) = mpsc::channel::<()>();
        let bar = &progress.bar;
        thread::scope(|scope| {
            scope.spawn(move || {
                let goes_on = |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
                if goes_on(PATIENCE) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while goes_on(TICK) {
                        bar.tick();
                    }
                }
                bar.finish_and_clear();
            });
            let _working = working;
            work(&progress)
        })
    }

    fn show(&self, template: &str) {
        if let Ok(style) = ProgressStyle::with_template(template) {
            self.bar.set_style(style);
        }
    }

    pub fn writing(&self) {
        self.show("{spinner} writing, {elapsed}");
    }

    /// A bar of `done` out of `all` things, in place of the count of shapes.
    pub fn count(&self, done: usize, all: usize, things: &str) {
        if self.bar.length() != Some(all as u64) {
            self.show(&format!("{{bar:30}} {{prefix}}{{human_pos}} of {{human_len}} {things}, {{elapsed}}"));
            self.bar.set_length(all as u64);
        }
        self.bar.set_position(done as u64);
    }

    /// Takes the bar out of the way of other text.
    pub fn aside<T>(&self, writing: impl FnOnce() -> T) -> T {
        self.bar.suspend(writing)
    }
}

impl Host for Progress<'_> {
    fn print(&self, line: &str) {
        self.aside(|| self.console.print(line));
    }

    fn progress(&self, new_shapes: u64) {
        if self.bar.length().is_none() {
            self.bar.inc(new_shapes);
        }
    }

    fn sites_done(&self, done: usize, all: usize) {
        self.count(done, all, "sites");
    }

    fn stage_begins(&self, name: &str) {
        self.bar.set_prefix(format!("{name}: "));
        // Until its first site is done, or if there are none, shapes are counted.
        if self.bar.length().is_some() {
            self.bar.unset_length();
            self.bar.set_position(0);
            self.show(COUNTING);
        }
    }

    fn is_cancelled(&self) -> bool {
        interrupt::was_pressed() || (self.console.is_broken() && !self.has_outputs)
    }
}
