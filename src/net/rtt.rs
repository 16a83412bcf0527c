//! Measures a link's round trip, and how much of that is spent in queues.

use std::time::Duration;

use super::Time;

/// The guess until there is a sample.
const INITIAL: Duration = Duration::from_millis(150);
/// The queueing delay goes by the best of this many samples, so that jitter is not taken for a queue.
const RECENT_SAMPLES: usize = 6;
/// The best round trip is forgotten after one to two of these, since routes change.
const BEST_PERIOD: Duration = Duration::from_secs(60);

pub(super) struct RttEstimator {
    smoothed: Option<Duration>,
    recent: [Duration; RECENT_SAMPLES],
    samples: usize,
    best_this_period: Duration,
    best_last_period: Duration,
    period_began: Time,
}

impl RttEstimator {
    pub fn new(now: Time) -> Self {
        Self {
            smoothed: None,
            recent: [Duration::MAX; RECENT_SAMPLES],
            samples: 0,
            best_this_period: Duration::MAX,
            best_last_period: Duration::MAX,
            period_began: now,
        }
    }

    pub fn update(&mut self, sample: Duration, now: Time) {
        self.smoothed = Some(self.smoothed.map_or(sample, |old| (old * 7 + sample) / 8));
        self.recent[self.samples % RECENT_SAMPLES] = sample;
        self.samples += 1;
        if now - self.period_began > BEST_PERIOD {
            self.best_last_period = std::mem::replace(&mut self.best_this_period, sample);
            self.period_began = now;
        }
        self.best_this_period = self.best_this_period.min(sample);
    }

    pub fn smoothed(&self) -> Duration {
        self.smoothed.unwrap_or(INITIAL)
    }

    /// How much longer round trips are now than at their best.
    pub fn queueing_delay(&self) -> Duration {
        let recent = self.recent.into_iter().min().unwrap_or_default();
        recent.saturating_sub(self.best_this_period.min(self.best_last_period))
    }
}
