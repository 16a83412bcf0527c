//! A recorder that a match feeds and another part of the program empties.

use std::sync::{Arc, Mutex};

use super::Recorder;

/// By default it has no recorder, and does nothing.
#[derive(Clone, Default)]
pub struct Tap(Option<Arc<Mutex<Recorder>>>);

impl Tap {
    pub fn new(recorder: Recorder) -> Self {
        Self(Some(Arc::new(Mutex::new(recorder))))
    }

    /// Runs `work` if there is a recorder, and it has not crashed.
    pub fn with<R>(&self, work: impl FnOnce(&mut Recorder) -> R) -> Option<R> {
        let mut recorder = self.0.as_ref()?.lock().ok()?;
        Some(work(&mut recorder))
    }
}
