//! How driven bichos travel: by dead reckoning.
//!
//! The client carries each along a [`Course`]. The server keeps a copy of every client's courses, so it knows how far
//! off each is, and sends a small [`Correction`] for those that have strayed most. Corrections ride in the stream of
//! causes, which is reliable and tick-aligned, so both copies stay the same.

use glam::{IVec2, Vec2};

use super::{Reader, Writer};
use crate::{
    content::limits,
    world::{Slot, units},
};

/// A correction's place is in steps of this times two to the power of its batch's `coarseness`.
const FINEST_PLACE: i32 = units::PX / 4;
/// Its velocity is in steps of one such step in this many ticks.
const TICKS_PER_VELOCITY_STEP: i32 = 12;
pub const MAX_COARSENESS: u8 = 7;

const COARSENESS_BITS: u32 = 3;
/// How many bits each number usually needs.
const COUNT_BITS: u32 = 4;
const ERROR_BITS: u32 = 3;
const GAP_BITS: u32 = 3;
const PLACE_BITS: u32 = 1;
const VELOCITY_BITS: u32 = 1;

/// Where a client takes a bicho to be. It goes straight, or round a circle.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    pub pos: IVec2,
    vel: Vec2,
    /// Turns the velocity on each tick.
    turn: Vec2,
    /// The velocity that the last correction gave it, and the ticks since.
    last_vel: Vec2,
    age: u16,
}

/// Brings a course back to its bicho.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction {
    pub slot: Slot,
    /// In steps.
    pub place: IVec2,
    pub velocity: IVec2,
    /// It is to go on turning as fast as it has since the last correction.
    pub curves: bool,
}

/// Corrections of one tick, in the order of their slots.
#[derive(Clone, Debug, PartialEq)]
pub struct Corrections {
    pub coarseness: u8,
    /// How far off the worst course is that was left alone, in px.
    pub view_error: u16,
    pub list: Vec<Correction>,
}

fn place_step(coarseness: u8) -> i32 {
    FINEST_PLACE << coarseness
}

impl Course {
    pub fn new(pos: IVec2, vel: IVec2) -> Self {
        Self {
            pos,
            vel: vel.as_vec2(),
            turn: Vec2::X,
            last_vel: vel.as_vec2(),
            age: 0,
        }
    }

    pub fn vel(&self) -> IVec2 {
        self.vel.as_ivec2()
    }

    /// Goes on by a tick. It uses only exactly rounded operations, so every platform gets the same bits.
    #[inline]
    pub fn advance(&mut self) {
        self.vel = self.turn.rotate(self.vel);
        self.pos = units::within(
            self.pos + units::within(self.vel(), units::FASTEST),
            units::FARTHEST,
        );
        self.age = self.age.saturating_add(1);
    }

    /// The correction that takes it nearest to a place and a velocity.
    pub fn correction(&self, slot: Slot, pos: IVec2, vel: IVec2, coarseness: u8) -> Correction {
        let step = f64::from(place_step(coarseness));
        Correction {
            slot,
            place: units::round((pos - self.pos).as_dvec2() / step),
            velocity: units::round(
                (vel.as_dvec2() - self.vel.as_dvec2()) * f64::from(TICKS_PER_VELOCITY_STEP) / step,
            ),
            curves: false,
        }
    }

    /// By how many radians a tick the velocity has turned, if it is this now.
    pub fn turn_rate(&self, vel: Vec2) -> f32 {
        libm::atan2f(self.last_vel.perp_dot(vel), self.last_vel.dot(vel))
            / f32::from(self.age.max(1))
    }

    pub fn apply(&mut self, correction: &Correction, coarseness: u8) {
        let step = place_step(coarseness);
        let shift = correction.place.saturating_mul(IVec2::splat(step));
        self.pos = units::within(self.pos.saturating_add(shift), units::FARTHEST);
        let velocity_step = (step / TICKS_PER_VELOCITY_STEP) as f32;
        let vel = (self.vel + correction.velocity.as_vec2() * velocity_step)
            .clamp_length_max(2.0 * units::FASTEST as f32);
        // What is left below half a step is only rounding, and would make a bicho that stands still creep.
        self.vel = if vel.abs().max_element() <= velocity_step / 2.0 {
            Vec2::ZERO
        } else {
            vel
        };
        let (sin, cos) = libm::sincosf(if correction.curves {
            self.turn_rate(self.vel)
        } else {
            0.0
        });
        self.turn = Vec2::new(cos, sin);
        self.last_vel = self.vel;
        self.age = 0;
    }
}

impl Correction {
    fn write(&self, out: &mut Writer, previous: Slot) {
        out.number(self.slot.0 - previous.0 - 1, GAP_BITS);
        out.signed(self.place.x, PLACE_BITS);
        out.signed(self.place.y, PLACE_BITS);
        out.signed(self.velocity.x, VELOCITY_BITS);
        out.signed(self.velocity.y, VELOCITY_BITS);
        out.flag(self.curves);
    }

    /// Its length, after the correction of the slot `previous`.
    pub fn bits(&self, previous: Slot) -> usize {
        let signed = |value: i32, usual| Writer::number_bits(2 * value.unsigned_abs(), usual);
        let parts = [
            Writer::number_bits(self.slot.0 - previous.0 - 1, GAP_BITS),
            signed(self.place.x, PLACE_BITS),
            signed(self.place.y, PLACE_BITS),
            signed(self.velocity.x, VELOCITY_BITS),
            signed(self.velocity.y, VELOCITY_BITS),
        ];
        parts.into_iter().sum::<usize>() + 1
    }
}

impl Corrections {
    /// The first correction's slot is counted from this.
    pub const BEFORE_FIRST: Slot = Slot(limits::PLAYERS as u32 - 1);

    pub(super) fn write(&self, out: &mut Writer) {
        out.bits(self.coarseness.into(), COARSENESS_BITS);
        out.number(self.view_error.into(), ERROR_BITS);
        out.number(self.list.len() as u32, COUNT_BITS);
        let mut previous = Self::BEFORE_FIRST;
        for correction in &self.list {
            correction.write(out, previous);
            previous = correction.slot;
        }
    }

    pub(super) fn read(input: &mut Reader) -> Option<Self> {
        let coarseness = input.bits(COARSENESS_BITS)? as u8;
        let view_error = input.number(ERROR_BITS)?.try_into().ok()?;
        let mut list = Vec::new();
        let mut slot = Self::BEFORE_FIRST;
        for _ in 0..input.number(COUNT_BITS)? {
            slot = Slot(
                slot.0
                    .checked_add(input.number(GAP_BITS)?)?
                    .checked_add(1)?,
            );
            list.push(Correction {
                slot,
                place: IVec2::new(input.signed(PLACE_BITS)?, input.signed(PLACE_BITS)?),
                velocity: IVec2::new(input.signed(VELOCITY_BITS)?, input.signed(VELOCITY_BITS)?),
                curves: input.flag()?,
            });
        }
        Some(Self {
            coarseness,
            view_error,
            list,
        })
    }
}
