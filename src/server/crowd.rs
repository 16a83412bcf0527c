//! Keeps one client's view of the driven bichos near the truth, within a budget. See [`crate::net::crowd`].

use std::time::Duration;

use glam::IVec2;

use crate::{
    net::crowd::{Correction, Corrections, Course, MAX_COARSENESS},
    world::{Slot, World, units::PX},
};

/// The bytes of an update that each driven bicho in a client's range may add, up to `MAX_BYTES`.
const BYTES_PER_BICHO: f32 = 0.24;
const MAX_BYTES: usize = 4000;
/// A course that is off by less than this many px is left alone, however much room there is.
const TOLERANCE: f32 = 0.6;
/// An op is closed once it passes this.
const OP_BITS: usize = 8 * 170;

/// The budget shrinks while datagrams queue for this long, or while this many chunks are unacknowledged.
const CONGESTED_DELAY: Duration = Duration::from_millis(40);
const CONGESTED_CHUNKS: usize = 60;

#[derive(Clone, Copy)]
struct Tracked {
    course: Course,
    /// In radians a tick, as it was measured at the last correction.
    turn_rate: f32,
}

pub(super) struct Crowd {
    /// By slot.
    tracked: Vec<Option<Tracked>>,
    count: usize,
    /// The share of the wanted bytes that the link is thought to carry.
    link_share: f32,
    /// What a correction has lately taken.
    bits_each: f32,
    /// How far off the worst course was that the last update left alone, in px.
    pub view_error: f32,
}

/// A course that has strayed.
struct Stray {
    slot: Slot,
    /// In px.
    error: f32,
    urgency: f32,
}

impl Crowd {
    pub fn new() -> Self {
        Self {
            tracked: Vec::new(),
            count: 0,
            link_share: 1.0,
            bits_each: 24.0,
            view_error: 0.0,
        }
    }

    /// The client has just been told the bicho's exact motion.
    pub fn start(&mut self, world: &World, slot: Slot) {
        self.stop(slot);
        self.tracked
            .resize(self.tracked.len().max(slot.index() + 1), None);
        let body = world.body(slot);
        self.tracked[slot.index()] = Some(Tracked {
            course: Course::new(body.pos, body.vel),
            turn_rate: 0.0,
        });
        self.count += 1;
    }

    pub fn stop(&mut self, slot: Slot) {
        if self
            .tracked
            .get_mut(slot.index())
            .and_then(Option::take)
            .is_some()
        {
            self.count -= 1;
        }
    }

    /// Does what the client does on each tick.
    pub fn advance(&mut self) {
        if self.count == 0 {
            return;
        }
        for tracked in self.tracked.iter_mut().flatten() {
            tracked.course.advance();
        }
    }

    /// Backs off quickly when the link is full, and creeps up again.
    pub fn heed_link(&mut self, queueing_delay: Duration, unacknowledged: usize) {
        let is_congested = queueing_delay > CONGESTED_DELAY || unacknowledged > CONGESTED_CHUNKS;
        let share = if is_congested {
            self.link_share * 0.93
        } else {
            self.link_share + 0.005
        };
        self.link_share = share.clamp(0.05, 1.0);
    }

    /// The corrections for one update, as ops. They may take `min_bytes` even if the bichos are few.
    pub fn corrections(
        &mut self,
        world: &World,
        eyes: &[IVec2],
        min_bytes: usize,
    ) -> Vec<Corrections> {
        self.view_error = 0.0;
        if self.count == 0 {
            return Vec::new();
        }
        let wanted_bytes = (self.count as f32 * BYTES_PER_BICHO).min(MAX_BYTES as f32);
        let bytes = (wanted_bytes * self.link_share).max(min_bytes as f32);
        let room = (8.0 * bytes / self.bits_each) as usize;
        let mut strays = self.strays(world, eyes);
        let mut least_error = TOLERANCE;
        if strays.len() > room {
            let (_, first_left, rest) =
                strays.select_nth_unstable_by(room, |a, b| b.urgency.total_cmp(&a.urgency));
            least_error = first_left.error;
            self.view_error = rest
                .iter()
                .fold(least_error, |worst, stray| worst.max(stray.error));
            strays.truncate(room);
            strays.sort_unstable_by_key(|stray| stray.slot);
        }
        // A correction need be no finer than about half of the error that is being put up with.
        let coarseness = ((least_error * 2.0).max(1.0).log2().round() as u8).min(MAX_COARSENESS);
        let corrections: Vec<Correction> = strays
            .iter()
            .filter_map(|stray| self.correct(world, stray.slot, coarseness))
            .collect();
        self.pack(corrections, coarseness)
    }

    /// In the order of their slots.
    fn strays(&self, world: &World, eyes: &[IVec2]) -> Vec<Stray> {
        /// An error this far from every player, in px, counts half as much as one beside them.
        const HALF_DISTANCE: f32 = 1200.0;
        let mut strays = Vec::new();
        for (slot, tracked) in (0..).map(Slot).zip(&self.tracked) {
            let Some(tracked) = tracked else { continue };
            let pos = world.body(slot).pos;
            let error = (pos - tracked.course.pos).as_vec2().length() / PX as f32;
            if error > TOLERANCE && world.properties(slot).attachment.is_none() {
                let distance = eyes
                    .iter()
                    .map(|eye| (pos - *eye).abs().max_element() / PX)
                    .min()
                    .unwrap_or(0);
                strays.push(Stray {
                    slot,
                    error,
                    urgency: error / (HALF_DISTANCE + distance as f32),
                });
            }
        }
        strays
    }

    fn correct(&mut self, world: &World, slot: Slot, coarseness: u8) -> Option<Correction> {
        let tracked = self.tracked[slot.index()].as_mut()?;
        let (vel, is_jostled) = lasting_velocity(world, slot);
        let mut correction = tracked
            .course
            .correction(slot, world.body(slot).pos, vel, coarseness);
        // It is taken to be on a curve if it has turned much as it did before the last correction.
        let turn_rate = tracked.course.turn_rate(vel.as_vec2());
        correction.curves =
            !is_jostled && (turn_rate - tracked.turn_rate).abs() < turn_rate.abs() * 0.8;
        tracked.turn_rate = turn_rate;
        tracked.course.apply(&correction, coarseness);
        Some(correction)
    }

    fn pack(&mut self, corrections: Vec<Correction>, coarseness: u8) -> Vec<Corrections> {
        let count = corrections.len();
        let view_error = self.view_error.round() as u16;
        let mut ops = Vec::<Corrections>::new();
        let mut bits_in_op = OP_BITS;
        let mut total_bits = 0;
        for correction in corrections {
            if bits_in_op >= OP_BITS {
                ops.push(Corrections {
                    coarseness,
                    view_error,
                    list: Vec::new(),
                });
                bits_in_op = 0;
            }
            let last = ops.len() - 1;
            let list = &mut ops[last].list;
            let bits = correction.bits(
                list.last()
                    .map_or(Corrections::BEFORE_FIRST, |previous| previous.slot),
            );
            bits_in_op += bits;
            total_bits += bits;
            list.push(correction);
        }
        if count > 0 {
            self.bits_each += (total_bits as f32 / count as f32 - self.bits_each) / 4.0;
        }
        ops
    }
}

/// The velocity that a bicho is likeliest to keep, and whether it is being knocked about. In a pile, a bicho's own
/// velocity says little about where it gets to.
fn lasting_velocity(world: &World, slot: Slot) -> (IVec2, bool) {
    const RECENT_TICKS: usize = 2;
    const LONG_TICKS: usize = 12;
    let vel = world.body(slot).vel;
    let Some(recent) = world.mean_velocity(slot, RECENT_TICKS) else {
        return (vel, false);
    };
    if (recent - vel).abs().max_element() <= vel.abs().max_element() / 4 {
        return (vel, false);
    }
    if !world.shown(slot).solid {
        // A script that sets its place leaves its velocity as it was.
        return (if vel == IVec2::ZERO { recent } else { vel }, false);
    }
    (
        world.mean_velocity(slot, LONG_TICKS).unwrap_or(recent),
        true,
    )
}
