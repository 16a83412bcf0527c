//! Measures a server's last ten seconds.

use std::time::Duration;

use crate::net::{Time, Traffic, message::Load};

#[derive(Default)]
pub(super) struct Meter {
    /// The cost of each tick of the current second, sockets included.
    pub ticks: Vec<Duration>,
    pub closed_at: Time,
    totals: [Traffic; 2],
    /// Each second's start, the bytes in and out until then, and its ticks.
    seconds: std::collections::VecDeque<(Time, [Traffic; 2], Vec<Duration>)>,
}

impl Meter {
    pub fn close(&mut self, now: Time, totals: [Traffic; 2]) -> Load {
        let (start, before) =
            (std::mem::replace(&mut self.closed_at, now), std::mem::replace(&mut self.totals, totals));
        self.seconds.push_front((start, before, std::mem::take(&mut self.ticks)));
        self.seconds.truncate(10);
        let (start, before) = self.seconds.back().map_or((start, before), |(start, before, _)| (*start, *before));
        let mut ticks: Vec<Duration> = self.seconds.iter().flat_map(|(.., ticks)| ticks).copied().collect();
        ticks.sort_unstable();
        let span = (now - start).as_secs_f32();
        let rate = |way: usize| ((totals[way].bytes - before[way].bytes) as f32 / span) as u32;
        Load {
            ticks_per_s: (ticks.len() as f32 / span * 10.0).round() / 10.0,
            tick_mean_us: (ticks.iter().sum::<Duration>() / ticks.len().max(1) as u32).as_micros() as u32,
            tick_p99_us: ticks.get(ticks.len() * 99 / 100).map_or(0, |cost| cost.as_micros() as u32),
            bytes_in_per_s: rate(0),
            bytes_out_per_s: rate(1),
        }
    }
}
