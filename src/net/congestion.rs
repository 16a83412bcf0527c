//! Keeps downloads from crowding out the game.
//!
//! A [`CongestionWindow`] guards one client's own line, and the [`DownloadRate`] guards the server's uplink, which all
//! clients share. Both let a few percent of loss pass, since a radio link loses that much at any speed.

use std::time::Duration;

use super::{MAX_DATAGRAM, PacketCounts, Rate, Time, TokenBucket};

/// The share of packets that must be sent again before loss counts as congestion.
const CONGESTED_LOSS: f64 = 0.12;

/// How many of one download's packets may be unacknowledged.
pub(super) struct CongestionWindow {
    packets: f64,
    /// It doubles until it first meets congestion, and grows gently from then on.
    slow_start: bool,
    counts: PacketCounts,
    counted_since: Time,
}

impl CongestionWindow {
    const INITIAL: f64 = 32.0;
    const MIN: f64 = 8.0;
    const MAX: f64 = 256.0;
    const GROWTH: f64 = 16.0;
    const SHRINK: f64 = 0.75;
    const CONGESTED_DELAY: Duration = Duration::from_millis(150);

    pub fn new() -> Self {
        Self {
            packets: Self::INITIAL,
            slow_start: true,
            counts: PacketCounts::default(),
            counted_since: Time::ZERO,
        }
    }

    pub fn packets(&self) -> usize {
        self.packets as usize
    }

    /// Counts what has been sent, and adapts about once a round trip.
    pub fn update(
        &mut self,
        counts: PacketCounts,
        round_trip: Duration,
        queueing_delay: Duration,
        now: Time,
    ) {
        self.counts += counts;
        if now - self.counted_since
            < round_trip.clamp(Duration::from_millis(100), Duration::from_millis(250))
        {
            return;
        }
        let counts = std::mem::take(&mut self.counts);
        self.counted_since = now;
        let losing = counts.resent > 2 && counts.loss() > CONGESTED_LOSS;
        let queueing = counts.sent > 0 && queueing_delay > Self::CONGESTED_DELAY;
        if losing || queueing {
            self.slow_start = false;
            self.packets *= Self::SHRINK;
        } else if f64::from(counts.sent) >= self.packets / 2.0 {
            self.packets += if self.slow_start {
                self.packets
            } else {
                Self::GROWTH
            };
        }
        self.packets = self.packets.clamp(Self::MIN, Self::MAX);
    }
}

/// The one rate that all of a server's downloads share. It rises while they want more, and yields to loss and delay.
///
/// On each tick, call [`Self::adapt`], send a packet for each [`Self::try_send`], and [`Self::count`] what went out.
pub struct DownloadRate {
    packets_per_second: f64,
    slow_start: bool,
    bucket: TokenBucket,
    /// Since the last verdict on loss.
    counts: PacketCounts,
    /// A download has had to wait in this interval.
    was_limiting: bool,
    interval_began: Time,
    last_used: Time,
    /// A cut takes a while to show in the round trips, so there is no other until then.
    no_cut_until: Time,
}

impl Default for DownloadRate {
    fn default() -> Self {
        Self {
            packets_per_second: Self::INITIAL,
            slow_start: true,
            bucket: TokenBucket::default(),
            counts: PacketCounts::default(),
            was_limiting: false,
            interval_began: Time::ZERO,
            last_used: Time::ZERO,
            no_cut_until: Time::ZERO,
        }
    }
}

impl DownloadRate {
    /// In packets a second: about 4 Mbit/s, and about 0.25.
    const INITIAL: f64 = 450.0;
    const MIN: f64 = 28.0;
    /// Below about 1 Mbit/s, loss with no queue is the link's own, and slowing down would not lessen it.
    const MIN_ON_LOSS: f64 = 112.0;
    const INTERVAL: Duration = Duration::from_millis(100);
    /// What the rate gains in an interval, for a download that is alone.
    const SLOW_START_GAIN: f64 = 0.6;
    const GROWTH: f64 = 1.04;
    const CUT: f64 = 0.7;
    const AFTER_CUT: Duration = Duration::from_millis(300);
    const CONGESTED_DELAY: Duration = Duration::from_millis(35);
    /// A queue is seen late, so the rate stops rising at its first sign.
    const FILLING_DELAY: Duration = Duration::from_millis(12);
    /// Fewer packets than this say too little about loss.
    const LOSS_SAMPLE: u32 = 60;
    /// What was learnt of the uplink is forgotten after this long without a download.
    const MEMORY: Duration = Duration::from_secs(10);

    /// `downloads` are under way. `queueing_delays` has one for each connection.
    /// `max_bytes_per_second` is the host's own ceiling.
    pub fn adapt(
        &mut self,
        downloads: usize,
        queueing_delays: impl Iterator<Item = Duration>,
        max_bytes_per_second: f64,
        now: Time,
    ) {
        if now - self.last_used > Self::MEMORY {
            *self = Self {
                interval_began: now,
                ..Self::default()
            };
        }
        self.last_used = now;
        if now - self.interval_began >= Self::INTERVAL {
            self.interval_began = now;
            let delay = shared_delay(queueing_delays);
            let is_losing =
                self.take_loss() > CONGESTED_LOSS && self.packets_per_second > Self::MIN_ON_LOSS;
            let congested = is_losing || delay > Self::CONGESTED_DELAY;
            let was_limiting = std::mem::take(&mut self.was_limiting);
            if congested && now >= self.no_cut_until {
                self.packets_per_second *= Self::CUT;
                self.slow_start = false;
                self.no_cut_until = now + Self::AFTER_CUT;
            } else if !congested && was_limiting && delay < Self::FILLING_DELAY {
                self.packets_per_second *= if self.slow_start {
                    // The more share the rate, the fewer round trips each measures, and the later a queue is seen.
                    1.0 + Self::SLOW_START_GAIN / (downloads.max(1) as f64).sqrt()
                } else {
                    Self::GROWTH
                };
            }
        }
        let ceiling = max_bytes_per_second / MAX_DATAGRAM as f64;
        self.packets_per_second = self.packets_per_second.max(Self::MIN).min(ceiling);
    }

    fn take_loss(&mut self) -> f64 {
        if self.counts.sent < Self::LOSS_SAMPLE {
            0.0
        } else {
            std::mem::take(&mut self.counts).loss()
        }
    }

    /// Whether one more packet may go now.
    pub fn try_send(&mut self, now: Time) -> bool {
        // A little over a tick's worth, so that a late tick loses nothing and no burst fills a queue.
        let burst = 1.0 + self.packets_per_second / 40.0;
        let allowed = self.bucket.try_take(
            now,
            Rate {
                per_second: self.packets_per_second,
                burst,
            },
        );
        self.was_limiting |= !allowed;
        allowed
    }

    /// Packets that laminar sends again do not ask first, so they are paid for here.
    pub fn count(&mut self, counts: PacketCounts) {
        self.counts += counts;
        self.bucket.take_anyway(counts.unasked.into());
    }
}

/// A queue on the uplink delays every connection, and a slow client only its own. The median tells them apart.
fn shared_delay(delays: impl Iterator<Item = Duration>) -> Duration {
    let mut delays: Vec<Duration> = delays.collect();
    delays.sort_unstable();
    delays
        .get(delays.len().saturating_sub(1) / 2)
        .copied()
        .unwrap_or_default()
}
