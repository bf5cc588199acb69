//! What the live view shows, shared between whoever derives and the server.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use axum::body::Bytes;
use parking_lot::Mutex;
use psm_lang::{Derivation, OutputOptions, tools};
use psm_syntax::{Diagnostic, Sources};
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::settings::{Change, Overrides, Settings};
use crate::status;

/// Shorter than browsers wait for an answer.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// With the defines that it was given.
type Run<'a> = (&'a Derivation, &'a [(String, String)]);

/// The last good model.
pub struct Shown {
    pub number: u64,
    pub derivation: Derivation,
    pub scene: Bytes,
    description: Value,
}

#[derive(Default)]
struct State {
    /// Rises with every change that the page should see.
    version: u64,
    /// Rises when the models from now on are of something else, which the page should frame anew.
    subject: u64,
    settings: Option<Settings>,
    /// Those of the last run to start.
    begun_with: Overrides,
    is_running: bool,
    has_failed: bool,
    shown: Option<Arc<Shown>>,
    messages: Value,
}

impl State {
    fn has_new_settings(&self) -> bool {
        self.settings.as_ref().is_some_and(|settings| settings.chosen != self.begun_with)
    }

    fn is_busy(&self) -> bool {
        self.is_running || self.has_new_settings()
    }

    fn finish(&mut self, run: Option<Run>, messages: Value) {
        if let (Some(settings), Some((run, defines))) = (&mut self.settings, run) {
            settings.learn(run, &self.begun_with, defines);
        }
        (self.is_running, self.messages) = (false, messages);
    }
}

pub struct Stage {
    pub port: u16,
    pub output: OutputOptions,
    state: watch::Sender<State>,
    /// The model whose scene was fetched last. Its page may ask more about it, though newer ones keep coming.
    lent: Mutex<Option<Arc<Shown>>>,
}

impl Stage {
    pub fn new(port: u16, output: OutputOptions, settings: Option<Settings>) -> Stage {
        // A page that outlives this server must not take the numbers of the next one for those that it has.
        let version = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        let messages = status::messages(&[], &Sources::default(), None);
        let state = State { version, is_running: settings.is_some(), settings, messages, ..State::default() };
        Stage { port, output, state: watch::Sender::new(state), lent: Mutex::default() }
    }

    fn update<T: Default>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut result = T::default();
        self.state.send_modify(|state| {
            state.version += 1;
            result = change(state);
        });
        result
    }

    /// Says that a run starts, and gives the params and the seed for it.
    pub fn begin(&self) -> Overrides {
        self.update(|state| {
            state.is_running = true;
            state.begun_with = state.settings.as_ref().map(|settings| settings.chosen.clone()).unwrap_or_default();
            state.begun_with.clone()
        })
    }

    pub fn has_new_settings(&self) -> bool {
        self.state.borrow().has_new_settings()
    }

    /// Whether it is a `-D` of the command line that has never given a model, and so may well be a slip.
    pub fn insists_on(&self, define: &(String, String)) -> bool {
        let state = self.state.borrow();
        state.shown.is_none() && state.settings.as_ref().is_some_and(|one| one.given.defines.contains(define))
    }

    /// Gives the first version that shows the change, and why it was refused if it was.
    pub fn change(&self, change: Change) -> (u64, Option<String>) {
        self.update(|state| match &mut state.settings {
            Some(settings) => (state.version, settings.apply(change).err()),
            None => (state.version, Some("in the REPL, use :set and :seed".into())),
        })
    }

    pub fn change_subject(&self) {
        self.update(|state| state.subject += 1);
    }

    /// Its model, or else why it has none. It was run with these `defines`.
    pub fn show(&self, derivation: &Derivation, defines: &[(String, String)]) {
        let (remarks, run) = (derivation.remarks(), Some((derivation, defines)));
        let (diagnostics, sources) = (remarks.diagnostics(), remarks.sources());
        if !derivation.has_model() {
            return self.show_failure(diagnostics, sources, run);
        }
        let (scene, description) = tools::install(derivation, || {
            let scene = || {
                psm_formats::viewer::scene(&tools::export_spec(derivation, &self.output), &derivation.model().drawings)
            };
            rayon::join(scene, || status::description(derivation, &self.output))
        });
        let (scene, mut description) = match scene.and_then(|scene| Ok((scene.into(), description?))) {
            Ok(both) => both,
            Err(error) => {
                return self.show_failure(&[Diagnostic::error(None, error.to_string())], sources, run);
            }
        };
        let messages = status::messages(diagnostics, sources, Some(derivation.transcript()));
        // Freeing a large model takes a while, so it happens after the page has been told.
        let _old = self.update(|state| {
            state.finish(run, messages);
            state.has_failed = false;
            description["subject"] = state.subject.into();
            state
                .shown
                .replace(Shown { number: state.version, derivation: derivation.clone(), scene, description }.into())
        });
    }

    pub fn show_failure(&self, diagnostics: &[Diagnostic], sources: &Sources, run: Option<Run>) {
        let messages = status::messages(diagnostics, sources, run.map(|(run, _)| run.transcript()));
        self.update(|state| {
            state.finish(run, messages);
            state.has_failed = true;
        });
    }

    /// Without a number, the newest.
    pub fn model(&self, number: Option<u64>) -> Option<Arc<Shown>> {
        let kept = [self.state.borrow().shown.clone(), self.lent.lock().clone()];
        kept.into_iter().flatten().find(|shown| number.is_none_or(|number| number == shown.number))
    }

    /// Keeps this model until another is lent, and gives back the one before.
    pub fn lend(&self, shown: &Arc<Shown>) -> Option<Arc<Shown>> {
        self.lent.lock().replace(shown.clone())
    }

    /// Waits for the model of the file and the settings as they are now. It is missing if they give none.
    pub async fn settled(&self) -> Option<Arc<Shown>> {
        let mut states = self.state.subscribe();
        let state = states.wait_for(|state| !state.is_busy()).await.ok()?;
        state.shown.clone().filter(|_| !state.has_failed)
    }

    /// Waits a while for something other than `version`.
    pub async fn status_after(&self, version: u64) -> Value {
        let mut states = self.state.subscribe();
        drop(tokio::time::timeout(LONGEST_WAIT, states.wait_for(|state| state.version != version)).await);
        let state = self.state.borrow();
        json!({
            "version": state.version,
            "busy": state.is_busy(),
            "failed": state.has_failed,
            "controls": state.settings.as_ref().map(Settings::describe),
            "messages": state.messages,
            "number": state.shown.as_ref().map_or(0, |shown| shown.number),
            "model": state.shown.as_ref().map(|shown| &shown.description),
        })
    }
}
