//! The time that a server and its local client share. Pausing a game is stopping it.

use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

use super::lock;
use crate::net::Time;

#[derive(Clone, Debug)]
pub struct Clock(Arc<Mutex<Hands>>);

#[derive(Debug)]
struct Hands {
    /// The time up to the last pause.
    counted: Time,
    running_since: Option<Instant>,
}

impl Clock {
    pub fn start() -> Self {
        Self(Arc::new(Mutex::new(Hands { counted: Time::ZERO, running_since: Some(Instant::now()) })))
    }

    pub fn now(&self) -> Time {
        let hands = lock(&self.0);
        hands.counted + hands.running_since.map_or(Time::ZERO, |since| since.elapsed())
    }

    pub fn is_paused(&self) -> bool {
        lock(&self.0).running_since.is_none()
    }

    pub fn set_paused(&self, paused: bool) {
        if paused != self.is_paused() {
            let counted = self.now();
            *lock(&self.0) = Hands { counted, running_since: (!paused).then(Instant::now) };
        }
    }
}
