//! How a player's input moves their avatar.

use glam::{DVec2, IVec2};

use super::{
    Angle, Body, Input, Pilot, Seat, Tick, World,
    units::{self, FASTEST, TICKS_PER_SECOND},
    walls::{Collider, X, Y},
};
use crate::content::{Controls, Shape};

/// The share of a push on a walker that is left after a tick.
const DRIFT_KEPT: f64 = 0.9;
/// The share of a ship's speed into a wall that comes back.
const SHIP_BOUNCE: f64 = 0.3;
/// The share of its grip that a driver has in the air.
const AIR_GRIP: f64 = 0.25;
/// A driver is on the ground if that is nearer than this.
const GROUND_GAP: i32 = 2 * units::PX;
const STRAIGHT_UP: f64 = 270.0;
const SECONDS_PER_TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;

impl Controls {
    /// Whether the player points the aim, as against the avatar working it out.
    pub fn takes_aim(self) -> bool {
        matches!(self, Self::Point | Self::Strafe)
    }

    /// Whether the stick sets the velocity, as against changing it.
    pub fn walks(self) -> bool {
        !matches!(self, Self::Thrust { .. } | Self::Drive { .. })
    }
}

impl Pilot {
    pub(super) fn take_input(&mut self, input: &Input, controls: Controls) {
        self.stick = input.stick.map(|axis| axis.max(-Input::FULL_TILT));
        if controls.takes_aim() {
            self.aim = input.aim;
        }
    }
}

impl World {
    /// Moves a copy of an avatar's state through `tick`. The server, a client's replica and its prediction all move
    /// avatars with this. Without an input, the pilot goes on as it is.
    ///
    /// Returns a direction away from the wall that it met, or zero.
    pub fn step_avatar(
        &self,
        seat: Seat,
        body: &mut Body,
        pilot: &mut Pilot,
        input: Option<&Input>,
        tick: Tick,
    ) -> IVec2 {
        let avatar = self.avatar(seat);
        let properties = self.properties(seat.slot());
        if let Some(input) = input {
            pilot.take_input(input, avatar.controls);
        }
        if properties.attachment.is_some() {
            return IVec2::ZERO;
        }

        let steered = units::round(self.steered_velocity(seat, body, pilot, tick));
        let vel = properties.pull_velocity(body.pos, tick).unwrap_or(steered);
        let kick = properties.kick_velocity(tick);
        if avatar.controls.walks() {
            // The stick sets a walker's velocity anew on each tick, so pushes are kept apart from it, and fade.
            pilot.drift = units::within(
                (pilot.drift.as_dvec2() * DRIFT_KEPT).as_ivec2() + kick,
                FASTEST,
            );
            body.vel = units::within(vel + pilot.drift, FASTEST);
        } else {
            body.vel = units::within(vel + kick, FASTEST);
        }

        let mut collider = Collider::sliding(avatar.shape, &self.stage);
        match avatar.controls {
            Controls::Thrust { .. } => collider.bounce = SHIP_BOUNCE,
            Controls::Drive { .. } => collider.shape = Shape::Box,
            _ => {}
        }
        self.stage.move_body(body, collider)
    }

    /// The velocity that an avatar's controls give it. They may also turn its aim, and lift it onto a step.
    fn steered_velocity(
        &self,
        seat: Seat,
        body: &mut Body,
        pilot: &mut Pilot,
        tick: Tick,
    ) -> DVec2 {
        let controls = self.avatar(seat).controls;
        let properties = self.properties(seat.slot());
        let tilt = DVec2::from(pilot.stick.map(f64::from)) / f64::from(Input::FULL_TILT);
        let stick = if properties.can_move {
            tilt
        } else {
            DVec2::ZERO
        };
        let speed = f64::from(properties.speed);
        if matches!(controls, Controls::Walk | Controls::Roam) && stick != DVec2::ZERO {
            pilot.aim = Angle::of_stick(pilot.stick);
        }
        match controls {
            Controls::Walk => stick * speed,
            Controls::Roam | Controls::Point => stick.clamp_length_max(1.0) * speed,
            Controls::Strafe => {
                pilot
                    .aim
                    .heading()
                    .rotate(stick.perp().clamp_length_max(1.0))
                    * speed
            }
            Controls::Thrust { push, turn } => {
                pilot.aim = pilot
                    .aim
                    .turned(stick.x * f64::from(turn.0) * SECONDS_PER_TICK);
                let vel = body.vel.as_dvec2();
                let pushed = vel - pilot.aim.heading() * stick.y * units::acceleration(push.0);
                // Thrust cannot take it past its speed, though gravity and blasts can.
                pushed.clamp_length_max(speed.max(vel.length()))
                    + self.gravity(seat.slot(), body.pos, tick)
            }
            Controls::Drive { push, turn, climb } => {
                let from_up = pilot.aim.degrees_from(Angle::from_degrees(STRAIGHT_UP));
                let turned = from_up + stick.y * f64::from(turn.0) * SECONDS_PER_TICK;
                pilot.aim = Angle::from_degrees(STRAIGHT_UP + turned.clamp(-90.0, 90.0));

                let is_grounded = self.is_grounded(body);
                let grip = units::acceleration(push.0)
                    * if is_grounded {
                        1.0
                    } else {
                        AIR_GRIP * stick.x.abs()
                    };
                let mut vel = body.vel.as_dvec2();
                vel.x += (stick.x * speed - vel.x).clamp(-grip, grip);
                vel += self.gravity(seat.slot(), body.pos, tick);
                if is_grounded {
                    self.climb(body, vel.x as i32, units::length(climb.0));
                }
                vel
            }
        }
    }

    fn is_grounded(&self, body: &Body) -> bool {
        let is_on_floor = body.pos.y + body.half.y >= self.stage.size.y;
        is_on_floor || self.stage.free_travel(body, Y, GROUND_GAP) < GROUND_GAP
    }

    /// Lifts a box onto a step in its way, if that is no higher than `max_height`.
    fn climb(&self, body: &mut Body, ahead: i32, max_height: i32) {
        let passes = |body: &Body| self.stage.free_travel(body, X, ahead) == ahead;
        if passes(body) {
            return;
        }
        let headroom = -self.stage.free_travel(body, Y, -max_height);
        let to_next_row = (body.pos.y + body.half.y - 1).rem_euclid(self.stage.tile) + 1;
        for lift in (to_next_row..=headroom).step_by(self.stage.tile as usize) {
            let lifted = Body {
                pos: body.pos - IVec2::Y * lift,
                ..*body
            };
            if passes(&lifted) {
                *body = lifted;
                return;
            }
        }
    }
}
