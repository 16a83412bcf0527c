//! Follows a driven avatar between the samples of its place.

use std::collections::VecDeque;

use glam::IVec2;

use crate::{
    net::ops::MotionState,
    world::{Angle, Tick, units},
};

const MAX_POINTS: usize = 64;
/// It goes on straight for this many ticks past its last sample.
const COAST_TICKS: u32 = 8;
/// More than this in a tick is a teleport, and no motion to draw.
const MAX_STRIDE: i32 = 100 * units::PX;

#[derive(Clone, Copy)]
pub(super) struct TrailPoint {
    pub tick: Tick,
    pub pos: IVec2,
    pub aim: Angle,
}

/// An entity's recent samples, oldest first. There are always two or more.
pub(super) struct Trail(VecDeque<TrailPoint>);

pub(super) struct Pose {
    pub pos: IVec2,
    pub vel: IVec2,
    pub aim: Angle,
}

impl Trail {
    /// It begins along the entity's last exact motion.
    pub fn new(tick: Tick, motion: MotionState) -> Self {
        let now = TrailPoint {
            tick,
            pos: motion.pos,
            aim: motion.pilot.aim,
        };
        let before = TrailPoint {
            tick: tick - 1,
            pos: motion.pos - motion.vel,
            ..now
        };
        Self([before, now].into())
    }

    /// One that comes out of order is dropped.
    pub fn push(&mut self, point: TrailPoint) {
        if self.0.len() < MAX_POINTS && self.0.back().is_none_or(|last| last.tick < point.tick) {
            self.0.push_back(point);
        }
    }

    /// Forgets what is older than it needs for this tick.
    pub fn pose_at(&mut self, tick: Tick) -> Pose {
        while self.0.len() > 2 && self.0[1].tick < tick {
            self.0.pop_front();
        }
        let from = self.0[0];
        let to = self.0[1];
        let span = to.tick.since(from.tick).max(1);
        let share = |tick: Tick| {
            f64::from(tick.min(to.tick + COAST_TICKS).since(from.tick)) / f64::from(span)
        };
        let aim = from
            .aim
            .turned(to.aim.degrees_from(from.aim) * share(tick).min(1.0));

        let travel = to.pos - from.pos;
        if travel.abs().max_element() / span as i32 > MAX_STRIDE {
            let pos = if tick < to.tick { from.pos } else { to.pos };
            return Pose {
                pos: units::within(pos, units::FARTHEST),
                vel: IVec2::ZERO,
                aim,
            };
        }
        let place = |tick: Tick| from.pos + units::round(travel.as_dvec2() * share(tick));
        let pos = units::within(place(tick), units::FARTHEST);
        Pose {
            pos,
            vel: units::within(pos - place(tick - 1), units::FASTEST),
            aim,
        }
    }
}
