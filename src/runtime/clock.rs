//! The time that a server and its local client share. Pausing a game is stopping it.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use super::lock;
use crate::net::Time;

#[derive(Clone, Debug)]
pub struct Clock(Arc<Mutex<Stopwatch>>);

#[derive(Debug)]
struct Stopwatch {
    /// The time at the last pause, or change of pace.
    counted: Time,
    /// How fast it runs, beside the real time.
    pace: f32,
    running_since: Option<Instant>,
}

impl Stopwatch {
    fn now(&self) -> Time {
        self.counted
            + self
                .running_since
                .map(|since| since.elapsed().mul_f64(self.pace.into()))
                .unwrap_or_default()
    }
}

impl Clock {
    pub fn start() -> Self {
        Self(Arc::new(Mutex::new(Stopwatch {
            counted: Time::ZERO,
            pace: 1.0,
            running_since: Some(Instant::now()),
        })))
    }

    /// A loop reads this once for each turn, so that all that it does in the turn has the same time.
    pub fn now(&self) -> Time {
        lock(&self.0).now()
    }

    pub fn is_paused(&self) -> bool {
        lock(&self.0).running_since.is_none()
    }

    pub fn set_paused(&self, paused: bool) {
        let mut stopwatch = lock(&self.0);
        if paused != stopwatch.running_since.is_none() {
            stopwatch.counted = stopwatch.now();
            stopwatch.running_since = (!paused).then(Instant::now);
        }
    }

    pub fn set_pace(&self, pace: f32) {
        let mut stopwatch = lock(&self.0);
        if pace != stopwatch.pace {
            stopwatch.counted = stopwatch.now();
            stopwatch.running_since = stopwatch.running_since.map(|_| Instant::now());
            stopwatch.pace = pace;
        }
    }

    /// How long it really is until a time.
    pub fn until(&self, time: Time) -> Duration {
        let stopwatch = lock(&self.0);
        (time - stopwatch.now()).div_f64(stopwatch.pace.into())
    }
}

/// Seconds since 1970.
pub fn unix_time() -> i64 {
    std::time::UNIX_EPOCH
        .elapsed()
        .map_or(0, |elapsed| elapsed.as_secs() as i64)
}
