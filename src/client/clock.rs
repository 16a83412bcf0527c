//! Follows the server's tick from noisy samples, without jumps.

use std::{collections::VecDeque, time::Duration};

use crate::{net::Time, world::units::TICKS_PER_SECOND};

/// Reads in ticks: local time plus an offset.
#[derive(Debug)]
pub(super) struct TickClock {
    /// Where among the recent samples, from 0 for the lowest to 1, the offset should lie.
    quantile: f64,
    samples: VecDeque<f64>,
    target: f64,
    offset: Option<f64>,
    read_at: Time,
}

impl TickClock {
    const SAMPLES: usize = 90;
    /// It runs at most this much fast or slow while it catches up.
    const SLEW: f64 = 0.06;
    /// An error of more ticks than this is jumped.
    const JUMP: f64 = 8.0;
    /// So many samples in a row that are that far off are no accident.
    const CONVINCING_SAMPLES: usize = 6;

    pub fn new(quantile: f64) -> Self {
        Self {
            quantile,
            samples: VecDeque::new(),
            target: 0.0,
            offset: None,
            read_at: Time::ZERO,
        }
    }

    pub fn is_set(&self) -> bool {
        !self.samples.is_empty()
    }

    /// Notes that it should have read `tick` at the time `at`.
    pub fn sample(&mut self, tick: f64, at: Time) {
        self.samples.push_front(tick - in_ticks(at.since_start()));
        self.samples.truncate(Self::SAMPLES);
        // After a stall of the server or a change of route, the old samples mean nothing.
        if self
            .samples
            .iter()
            .take(Self::CONVINCING_SAMPLES)
            .all(|sample| (sample - self.target).abs() > Self::JUMP)
        {
            self.samples.truncate(Self::CONVINCING_SAMPLES);
        }
        let mut sorted = Vec::from(self.samples.clone());
        let index = ((sorted.len() - 1) as f64 * self.quantile).round() as usize;
        self.target = *sorted.select_nth_unstable_by(index, f64::total_cmp).1;
    }

    /// The tick now, with `margin` ticks added.
    pub fn read(&mut self, now: Time, margin: f64) -> f64 {
        let target = self.target + margin;
        let max_step = in_ticks(now - self.read_at) * Self::SLEW;
        let near = self
            .offset
            .filter(|offset| (target - offset).abs() < Self::JUMP);
        let offset = near.map_or(target, |offset| {
            offset + (target - offset).clamp(-max_step, max_step)
        });
        self.offset = Some(offset);
        self.read_at = now;
        in_ticks(now.since_start()) + offset
    }
}

pub(super) fn in_ticks(time: Duration) -> f64 {
    time.as_secs_f64() * f64::from(TICKS_PER_SECOND)
}
