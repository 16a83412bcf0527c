//! Time, length and angle as the simulation counts them: in whole numbers.

use std::{
    f64::consts::TAU,
    ops::{Add, Sub},
};

use glam::{DVec2, IVec2, Vec2};
use serde::{Deserialize, Serialize};

pub const TICKS_PER_SECOND: u32 = 60;

/// Units of length in a pixel. With this many, a whole speed in px/s is a whole number of units a tick.
pub const PX: i32 = 3840;

/// Units a tick in one px/s.
pub const PX_PER_SECOND: i32 = PX / TICKS_PER_SECOND as i32;

/// No coordinate is further from 0, and no speed greater, so that sums cannot overflow.
pub const FARTHEST: i32 = 32_768 * PX;
pub const FASTEST: i32 = 30_000 * PX_PER_SECOND;

/// A moment of a match. It runs on through level changes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Tick(pub u32);

impl Add<u32> for Tick {
    type Output = Self;

    fn add(self, ticks: u32) -> Self {
        Self(self.0.saturating_add(ticks))
    }
}

impl Sub<u32> for Tick {
    type Output = Self;

    fn sub(self, ticks: u32) -> Self {
        Self(self.0.saturating_sub(ticks))
    }
}

impl Tick {
    /// The ticks from `earlier` to this, or 0 if that is later.
    pub fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }
}

pub fn ticks(seconds: f32) -> u32 {
    (seconds * TICKS_PER_SECOND as f32).round() as u32
}

/// Rounds half away from zero without `f64::round`, which is a library call on baseline x86-64.
#[inline]
pub fn round(value: DVec2) -> IVec2 {
    (value + DVec2::splat(0.5).copysign(value)).as_ivec2()
}

pub fn length(px: f32) -> i32 {
    place(Vec2::splat(px)).x
}

pub fn speed(px_per_second: f32) -> i32 {
    velocity(Vec2::splat(px_per_second)).x
}

/// From px/s² to units a tick, each tick.
pub fn acceleration(px_per_second2: f32) -> f64 {
    f64::from(px_per_second2) * f64::from(PX_PER_SECOND) / f64::from(TICKS_PER_SECOND)
}

#[inline]
pub fn place(px: Vec2) -> IVec2 {
    within(round(px.as_dvec2() * f64::from(PX)), FARTHEST)
}

#[inline]
pub fn velocity(px_per_second: Vec2) -> IVec2 {
    within(
        round(px_per_second.as_dvec2() * f64::from(PX_PER_SECOND)),
        FASTEST,
    )
}

#[inline]
pub fn within(value: IVec2, most: i32) -> IVec2 {
    value.clamp(IVec2::splat(-most), IVec2::splat(most))
}

#[inline]
pub fn px(place: IVec2) -> Vec2 {
    (place.as_dvec2() * (1.0 / f64::from(PX))).as_vec2()
}

#[inline]
pub fn px_per_second(velocity: IVec2) -> Vec2 {
    velocity.as_vec2() / PX_PER_SECOND as f32
}

/// Clockwise from the right, in 65,536ths of a turn. It uses `libm`, which gives the same bits on every platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Angle(pub u16);

impl Angle {
    const TURN: f64 = 65_536.0;
    pub const RIGHT: Self = Self(0);
    pub const EIGHTH: Self = Self(1 << 13);
    pub const DOWN: Self = Self(1 << 14);
    pub const UP: Self = Self(3 << 14);

    pub fn from_degrees(degrees: f64) -> Self {
        Self((degrees / 360.0 * Self::TURN).round() as i64 as u16)
    }

    pub fn of(direction: DVec2) -> Self {
        Self::from_degrees(libm::atan2(direction.y, direction.x).to_degrees())
    }

    /// Keys can only give an eighth of a turn, which needs no arc tangent.
    pub fn of_stick([x, y]: [i8; 2]) -> Self {
        if x == 0 || y == 0 || x.unsigned_abs() == y.unsigned_abs() {
            const EIGHTHS: [[u16; 3]; 3] = [[5, 6, 7], [4, 0, 0], [3, 2, 1]];
            let eighths = EIGHTHS[(y.signum() + 1) as usize][(x.signum() + 1) as usize];
            Self(eighths * Self::EIGHTH.0)
        } else {
            Self::of(DVec2::new(x.into(), y.into()))
        }
    }

    pub fn degrees(self) -> f64 {
        f64::from(self.0) / Self::TURN * 360.0
    }

    pub fn turned(self, degrees: f64) -> Self {
        Self(self.0.wrapping_add(Self::from_degrees(degrees).0))
    }

    /// The shortest turn from `other` to this, in degrees.
    pub fn degrees_from(self, other: Self) -> f64 {
        f64::from(self.0.wrapping_sub(other.0) as i16) / Self::TURN * 360.0
    }

    pub fn heading(self) -> DVec2 {
        let (sin, cos) = libm::sincos(f64::from(self.0) / Self::TURN * TAU);
        DVec2::new(cos, sin)
    }
}
