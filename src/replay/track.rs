//! A changing pair of numbers, such as a place, as straight segments.

use glam::{DVec2, IVec2, Vec2};

use super::format::{Channel, Op};

/// A segment starts on a quarter, and its velocity is in 960ths a tick: for a place, sixteenths of a px a second.
const START_STEPS: f64 = 4.0;
const VELOCITY_STEPS: f32 = 960.0;
/// How far a track may stray on each axis. Even a copy of a copy stays within 1 px.
const TOLERANCE: f32 = 0.35;
/// More than this in a tick is a jump, and no motion to draw.
pub(super) const MAX_STRIDE: f32 = 100.0;
/// No value is further from 0, whatever a file says.
const FARTHEST: f64 = 1_000_000.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Segment {
    pub tick: u32,
    start: IVec2,
    velocity: IVec2,
}

impl Segment {
    /// In units a tick.
    pub fn velocity(&self) -> Vec2 {
        self.velocity.as_vec2() / VELOCITY_STEPS
    }

    #[inline]
    pub fn at(&self, tick: u32) -> Vec2 {
        let ticks = f64::from(tick.saturating_sub(self.tick));
        let travel = self.velocity.as_dvec2() * (ticks / f64::from(VELOCITY_STEPS));
        let value = self.start.as_dvec2() / START_STEPS + travel;
        value
            .clamp(DVec2::splat(-FARTHEST), DVec2::splat(FARTHEST))
            .as_vec2()
    }

    /// The segment that follows this one.
    pub fn next(&self, tick: u32, offset: IVec2, velocity: IVec2) -> Self {
        Self {
            tick,
            start: in_start_steps(self.at(tick)).saturating_add(offset),
            velocity,
        }
    }
}

fn in_start_steps(value: Vec2) -> IVec2 {
    crate::world::units::round(value.as_dvec2() * START_STEPS)
}

/// Finds the segments for values that come tick by tick. It keeps the range of velocities that would pass near all the
/// values since the segment began, and ends the segment when that range is empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Fitter {
    segment: Segment,
    /// While the segment's velocity can still be chosen.
    open: Option<OpenSegment>,
    last: Vec2,
}

#[derive(Clone, Debug)]
struct OpenSegment {
    /// Its place among the ops that have yet to be written.
    op: usize,
    first: Vec2,
    ticks: f32,
    slowest: Vec2,
    fastest: Vec2,
}

/// Where a fitter's ops go.
pub(super) struct TrackOutput<'a> {
    pub ops: &'a mut Vec<Op>,
    pub tick: u32,
    pub slot: u32,
}

impl Fitter {
    pub fn last(&self) -> Vec2 {
        self.last
    }

    #[inline]
    pub fn push(&mut self, value: Vec2, channel: Channel, out: &mut TrackOutput) {
        if !self.extend(value, out.tick) {
            self.begin(value, channel, out);
        }
        self.last = value;
    }

    /// Returns whether the segment can reach this value too.
    #[inline]
    fn extend(&mut self, value: Vec2, tick: u32) -> bool {
        // An open segment has no velocity yet, so for that this is the way from its start.
        let miss = value - self.segment.at(tick);
        let Some(open) = &mut self.open else {
            return miss.abs().max_element() <= TOLERANCE;
        };
        let ticks = (tick - self.segment.tick) as f32;
        let slowest = open.slowest.max((miss - TOLERANCE) / ticks);
        let fastest = open.fastest.min((miss + TOLERANCE) / ticks);
        let has_room = (fastest - slowest).min_element() * VELOCITY_STEPS >= 1.0;
        if has_room {
            open.ticks = ticks;
            open.slowest = slowest;
            open.fastest = fastest;
        }
        has_room
    }

    fn begin(&mut self, value: Vec2, channel: Channel, out: &mut TrackOutput) {
        self.settle(out.ops);
        let offset =
            in_start_steps(value).saturating_sub(in_start_steps(self.segment.at(out.tick)));
        self.segment = self.segment.next(out.tick, offset, IVec2::ZERO);
        self.open = Some(OpenSegment {
            op: out.ops.len(),
            first: value,
            ticks: 0.0,
            slowest: Vec2::splat(-MAX_STRIDE),
            fastest: Vec2::splat(MAX_STRIDE),
        });
        out.ops.push(Op::Track {
            slot: out.slot,
            channel,
            offset: offset.to_array(),
            velocity: [0; 2],
        });
    }

    /// Fixes the segment's velocity in its op. The segment goes on for as long as that is right.
    pub fn settle(&mut self, ops: &mut [Op]) {
        let Some(open) = self.open.take() else { return };
        let mean = (self.last - open.first) / open.ticks.max(1.0);
        let chosen = (mean * VELOCITY_STEPS)
            .round()
            .max((open.slowest * VELOCITY_STEPS).ceil())
            .min((open.fastest * VELOCITY_STEPS).floor());
        self.segment.velocity = chosen.as_ivec2();
        if let Op::Track { velocity, .. } = &mut ops[open.op] {
            *velocity = self.segment.velocity.to_array();
        }
    }
}

/// A channel as it is played.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Track {
    pub segment: Segment,
    /// Its value on the tick before the segment began, if it had one.
    before: Option<Vec2>,
}

impl Track {
    pub fn turn(&mut self, tick: u32, offset: IVec2, velocity: IVec2) {
        let has_been_followed = self.segment.start != IVec2::ZERO && self.segment.tick < tick;
        self.before = has_been_followed.then(|| self.segment.at(tick - 1));
        self.segment = self.segment.next(tick, offset, velocity);
    }

    /// Its value `behind` a tick, by a part of one.
    #[inline]
    pub fn at(&self, tick: u32, behind: f32) -> Vec2 {
        let now = self.segment.at(tick);
        let stride = match self.before {
            Some(before) if self.segment.tick == tick => now - before,
            _ => self.segment.velocity(),
        };
        if stride.abs().max_element() > MAX_STRIDE {
            now
        } else {
            now - stride * behind
        }
    }
}
