//! Measures a server's last ten seconds, and names whoever keeps its ticks from fitting their time.

use std::{collections::VecDeque, time::Duration};

use cpu_time::ThreadTime;
use tracing::warn;

use super::{Status, runner::TICK};
use crate::{
    content::{Diagnostic, ModIndex},
    net::{Time, message::Load},
    server::Server,
};

const SECONDS_KEPT: usize = 10;
/// An overload is reported once it has lasted this many seconds.
const OVERLOAD_SECONDS: u32 = 3;

/// A second, with the server's traffic up to its start.
#[derive(Default)]
struct Second {
    began: Time,
    bytes_in_before: u64,
    bytes_out_before: u64,
    /// The cost of each tick, sockets included.
    ticks: Vec<Duration>,
}

#[derive(Default)]
pub(super) struct Meter {
    current: Second,
    /// Oldest first.
    past: VecDeque<Second>,
    /// The processor time of the server's thread at the start of the current second.
    processor_time: Duration,
    overloaded_seconds: u32,
}

impl Meter {
    pub fn record_tick(&mut self, cost: Duration) {
        self.current.ticks.push(cost);
    }

    pub fn is_due(&self, now: Time) -> bool {
        now - self.current.began >= Duration::from_secs(1)
    }

    pub fn close_second(&mut self, server: &mut Server, status: &mut Status, now: Time) {
        let ticks = self.current.ticks.len().max(1) as u32;
        let times = server.game.take_times(status.timing).into_iter();
        status.times = times
            .map(|(handler, time)| (handler, time / ticks))
            .collect();
        self.check_overload(server, status, ticks);

        let next = Second {
            began: now,
            bytes_in_before: server.received.bytes,
            bytes_out_before: server.sent.bytes,
            ticks: Vec::new(),
        };
        self.past
            .push_back(std::mem::replace(&mut self.current, next));
        if self.past.len() > SECONDS_KEPT {
            self.past.pop_front();
        }
        server.load = self.load();
        status.load = server.load;
    }

    fn load(&self) -> Load {
        let oldest = self.past.front().unwrap_or(&self.current);
        let seconds = (self.current.began - oldest.began).as_secs_f32();
        let mut ticks: Vec<Duration> = self
            .past
            .iter()
            .flat_map(|second| &second.ticks)
            .copied()
            .collect();
        ticks.sort_unstable();
        let mean = ticks.iter().sum::<Duration>() / ticks.len().max(1) as u32;
        Load {
            ticks_per_s: (ticks.len() as f32 / seconds * 10.0).round() / 10.0,
            tick_mean_us: mean.as_micros() as u32,
            tick_p99_us: ticks
                .get(ticks.len() * 99 / 100)
                .map_or(0, |cost| cost.as_micros() as u32),
            bytes_in_per_s: ((self.current.bytes_in_before - oldest.bytes_in_before) as f32
                / seconds) as u32,
            bytes_out_per_s: ((self.current.bytes_out_before - oldest.bytes_out_before) as f32
                / seconds) as u32,
        }
    }

    /// It goes by processor time, so that no mod is blamed for what else the machine is doing.
    fn check_overload(&mut self, server: &Server, status: &mut Status, ticks: u32) {
        let processor_time = ThreadTime::now().as_duration();
        let tick_cost = processor_time
            .saturating_sub(std::mem::replace(&mut self.processor_time, processor_time))
            / ticks;
        let times = server.game.take_rough_times();
        if tick_cost <= TICK || self.current.ticks.is_empty() {
            self.overloaded_seconds = 0;
            status.overload = None;
            return;
        }
        self.overloaded_seconds += 1;
        if self.overloaded_seconds != OVERLOAD_SECONDS {
            return;
        }

        let content = server.game.content();
        let world = server.game.world();
        let slowest = times
            .into_iter()
            .take(content.mods.len())
            .enumerate()
            .max_by_key(|(_, time)| *time);
        let (culprit, cause) = match slowest {
            Some((index, time)) if time / ticks > tick_cost / 2 => {
                let name = content.mod_name(ModIndex(index));
                (
                    format!("mod {name}"),
                    format!(
                        "its handlers take {} ms of that",
                        (time / ticks).as_millis()
                    ),
                )
            }
            _ => {
                let level = content.names.name(world.scene.level).to_owned();
                (
                    level,
                    format!(
                        "the level has {} bichos and {} players",
                        world.bichos().count(),
                        world.seats.len()
                    ),
                )
            }
        };
        let text = format!(
            "the game runs slow: a tick takes {} ms, and has 16\n{cause}",
            tick_cost.as_millis()
        );
        let overload = Diagnostic::about(culprit, text).into_warning();
        warn!("{}", overload.brief());
        status.overload = Some(overload);
    }
}
