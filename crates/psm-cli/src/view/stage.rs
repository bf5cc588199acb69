//! What the live view shows, shared between whoever derives and the server.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use psm_syntax::{Diagnostic, Sources};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::status;
use crate::derivation::Derivation;

/// Shorter than browsers wait for an answer.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// What the page's controls set.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub seed: Option<u64>,
    pub defines: Vec<(String, String)>,
}

/// The last good model.
pub struct Shown {
    pub number: u64,
    pub derivation: Arc<Derivation>,
    pub scene: Vec<u8>,
    description: Value,
}

#[derive(Default)]
struct State {
    /// Rises with every change that the page should see.
    version: u64,
    is_busy: bool,
    settings: Option<Settings>,
    shown: Option<Arc<Shown>>,
    messages: Value,
    params_shown: HashSet<String>,
}

pub struct Stage {
    pub port: u16,
    state: Mutex<State>,
    changed: Condvar,
}

impl Stage {
    pub fn new(port: u16, settings: Option<Settings>) -> Stage {
        let state = State {
            version: 1,
            settings,
            messages: status::messages(&[], &Sources::default(), &[]),
            ..State::default()
        };
        Stage { port, state: Mutex::new(state), changed: Condvar::new() }
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        change(&mut state);
        state.version += 1;
        self.changed.notify_all();
    }

    /// Says that a run starts, and gives the settings for it.
    pub fn begin(&self) -> Settings {
        self.update(|state| state.is_busy = true);
        self.state.lock().settings.clone().unwrap_or_default()
    }

    /// Waits a while, unless the settings are no longer these.
    pub fn keeps(&self, settings: &Settings, wait: Duration) -> bool {
        let is_same = |state: &mut State| state.settings.as_ref() == Some(settings);
        self.changed.wait_while_for(&mut self.state.lock(), is_same, wait).timed_out()
    }

    pub fn set(&self, settings: Settings) {
        self.update(|state| state.settings = state.settings.as_ref().and(Some(settings)));
    }

    pub fn show(&self, derivation: &Arc<Derivation>, diagnostics: &[Diagnostic], prints: &[String]) {
        let sources = &derivation.outcome.sources;
        let (scene, description) = psm_eval::on_pool(|| {
            rayon::join(|| psm_formats::web::scene(&derivation.export()), || status::description(derivation))
        });
        let scene = match scene {
            Ok(scene) => scene,
            Err(error) => return self.show_failure(&[Diagnostic::error(None, error.to_string())], sources, prints),
        };
        // Freeing a large model takes a while, so it happens after the page has been told.
        let _old = self.shown();
        self.update(|state| {
            state.params_shown.extend(derivation.outcome.params.iter().map(|param| param.name.clone()));
            state.shown =
                Some(Shown { number: state.version, derivation: derivation.clone(), scene, description }.into());
            (state.is_busy, state.messages) = (false, status::messages(diagnostics, sources, prints));
        });
    }

    pub fn show_failure(&self, diagnostics: &[Diagnostic], sources: &Sources, prints: &[String]) {
        self.update(|state| (state.is_busy, state.messages) = (false, status::messages(diagnostics, sources, prints)));
    }

    pub fn shown(&self) -> Option<Arc<Shown>> {
        self.state.lock().shown.clone()
    }

    pub fn has_shown_param(&self, name: &str) -> bool {
        self.state.lock().params_shown.contains(name)
    }

    /// Waits until there is something new since `version`.
    pub fn status_after(&self, version: u64) -> Value {
        let mut state = self.state.lock();
        self.changed.wait_while_for(&mut state, |state| state.version == version, LONGEST_WAIT);
        json!({
            "version": state.version,
            "busy": state.is_busy,
            "settings": state.settings,
            "messages": state.messages,
            "number": state.shown.as_ref().map_or(0, |shown| shown.number),
            "model": state.shown.as_ref().map(|shown| &shown.description),
        })
    }
}
