//! How a player's input moves their avatar.

use glam::{DVec2, IVec2};

use super::{
    Angle, Body, Input, Pilot, Seat, Tick, World,
    units::{self, FASTEST, TICKS_PER_SECOND},
    walls::{Collider, X, Y},
};
use crate::content::{Avatar, Controls, Shape};

/// The share of a push on a walker that is left after a tick.
const DRIFT_KEPT: f64 = 0.9;
/// The share of a ship's or a car's speed into a wall that comes back.
const VEHICLE_BOUNCE: f64 = 0.3;
/// The share of its grip that a driver has in the air.
const AIR_GRIP: f64 = 0.25;

/// A runner drops through one-way tiles while the stick is further down than this.
const DROP_TILT: f64 = 0.5;
/// The share of its top speed by which a skidding walker can change its velocity in a tick, for a friction of 1.
const SKID_RESPONSE: f64 = 0.25;
const STRAIGHT_UP: f64 = 270.0;
const SECONDS_PER_TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;

impl Controls {
    /// Whether the stick sets the velocity, as against changing it.
    pub fn walks(self) -> bool {
        matches!(self, Self::Walk | Self::Roam | Self::Point | Self::Strafe)
    }

    /// Whether it is seen from the side, and stands on things.
    pub fn stands(self) -> bool {
        matches!(self, Self::Drive { .. } | Self::Run { .. })
    }
}

impl Avatar {
    /// Whether the player points the aim, as against the avatar working it out.
    pub fn takes_aim(&self) -> bool {
        match self.controls {
            Controls::Point | Controls::Strafe => true,
            // These steer by the aim.
            Controls::Thrust { .. } | Controls::Car { .. } => false,
            Controls::Walk | Controls::Roam | Controls::Drive { .. } | Controls::Run { .. } => {
                self.aims
            }
        }
    }
}

/// One avatar on one tick, as its controls see it.
struct Steer<'a> {
    world: &'a World,
    avatar: &'a Avatar,
    body: &'a mut Body,
    pilot: &'a mut Pilot,
    /// Each axis from -1 to 1.
    stick: DVec2,
    top_speed: f64,
    gravity: DVec2,
}

impl World {
    pub(super) fn take_input(&self, seat: Seat, pilot: &mut Pilot, input: &Input) {
        let avatar = self.avatar(seat);
        pilot.stick = input.stick.map(|axis| axis.max(-Input::FULL_TILT));
        if avatar.takes_aim() {
            pilot.aim = input.aim;
        }
        pilot.moves.keys = self.move_keys(avatar, pilot.moves.keys, input);
    }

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
            self.take_input(seat, pilot, input);
        }
        if properties.attachment.is_some() || self.pause.is_on {
            pilot.moves.keys.pressed = 0;
            pilot.moves.started = 0;
            return IVec2::ZERO;
        }

        let tilt = DVec2::from(pilot.stick.map(f64::from)) / f64::from(Input::FULL_TILT);
        let stick = if properties.can_move {
            tilt
        } else {
            DVec2::ZERO
        };
        let gravity = if avatar.controls.walks() {
            DVec2::ZERO
        } else {
            self.gravity(seat.slot(), body.pos, tick)
        };
        let top_speed = properties.speed.into();
        let mut steered = Steer {
            world: self,
            avatar,
            body,
            pilot,
            stick,
            top_speed,
            gravity,
        }
        .velocity();
        if !avatar.moves.is_empty() {
            steered = self.run_moves(seat, body, pilot, steered);
        }
        let steered = units::within(units::round(steered), FASTEST);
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
        collider.heeds_tiles = !avatar.flies;
        match avatar.controls {
            Controls::Thrust { .. } | Controls::Car { .. } => collider.bounce = VEHICLE_BOUNCE,
            Controls::Drive { .. } => collider.shape = Shape::Box,
            Controls::Run { .. } => {
                collider.shape = Shape::Box;
                collider.drops = stick.y > DROP_TILT;
            }
            // A walker's platforms are only floor.
            _ => collider.drops = true,
        }
        self.stage.move_body(body, collider)
    }
}

impl Steer<'_> {
    /// The velocity that the controls give the avatar. They may also turn its aim, and lift it onto a step.
    fn velocity(&mut self) -> DVec2 {
        let Self {
            stick, top_speed, ..
        } = *self;
        let aims_itself = !self.avatar.takes_aim();
        if aims_itself && self.avatar.controls.walks() && stick != DVec2::ZERO {
            self.pilot.aim = Angle::of_stick(self.pilot.stick);
        }
        match self.avatar.controls {
            Controls::Walk => self.walk(stick * top_speed),
            Controls::Roam | Controls::Point => self.walk(stick.clamp_length_max(1.0) * top_speed),
            Controls::Strafe => self.walk(
                self.pilot
                    .aim
                    .heading()
                    .rotate(stick.perp().clamp_length_max(1.0))
                    * top_speed,
            ),
            Controls::Thrust { push, turn } => {
                self.thrust(units::acceleration(push.0), turn.0.into())
            }
            Controls::Drive { push, turn, climb } => {
                if aims_itself {
                    self.turn_turret(turn.0.into());
                }
                self.drive(units::acceleration(push.0), units::length(climb.0))
            }
            Controls::Run { push, air, fall } => {
                if aims_itself && stick.x != 0.0 {
                    self.pilot.aim = Angle::of_stick([self.pilot.stick[X], 0]);
                }
                self.run(
                    units::acceleration(push.0),
                    air.0.into(),
                    units::speed(fall.0).into(),
                )
            }
            Controls::Car { push, turn, grip } => {
                self.roll(units::acceleration(push.0), turn.0.into(), grip.0.into())
            }
        }
    }

    fn walk(&self, wanted: DVec2) -> DVec2 {
        let mut vel = wanted;
        let friction = self.world.stage.friction_at(self.body.pos);
        if friction > 1.0 {
            vel /= friction;
        } else if friction < 1.0 {
            let before = (self.body.vel - self.pilot.drift).as_dvec2();
            vel = before.move_towards(wanted, self.top_speed * friction * SKID_RESPONSE);
        }
        if self.avatar.slide.0 > 0.0 {
            vel += self.corner_slide(units::round(vel)).as_dvec2();
        }
        vel
    }

    /// For a box that walks straight into a corner: the step sideways that takes it round.
    fn corner_slide(&self, vel: IVec2) -> IVec2 {
        let stage = &self.world.stage;
        let body = &*self.body;
        let ahead = match (vel.x, vel.y) {
            (0, 0) => return IVec2::ZERO,
            (_, 0) => X,
            (0, _) => Y,
            _ => return IVec2::ZERO,
        };
        let side = 1 - ahead;
        let passes = |body: &Body| stage.free_travel(body, ahead, vel[ahead], true) == vel[ahead];
        if passes(body) {
            return IVec2::ZERO;
        }
        // It can pass only once one of its sides is in line with the tiles' edges.
        let to_low_line = -(body.pos[side] + body.half[side]).rem_euclid(stage.tile);
        let to_high_line = (body.half[side] - body.pos[side]).rem_euclid(stage.tile);
        let clears = |shift: &i32| {
            let mut shifted = *body;
            shifted.pos[side] += shift;
            shift.abs() <= units::length(self.avatar.slide.0)
                && stage.free_travel(body, side, *shift, true) == *shift
                && passes(&shifted)
        };
        let shift = [to_low_line, to_high_line]
            .into_iter()
            .filter(clears)
            .min_by_key(|shift| shift.abs());
        let mut step = IVec2::ZERO;
        step[side] = shift
            .unwrap_or(0)
            .clamp(-vel[ahead].abs(), vel[ahead].abs());
        step
    }

    fn thrust(&mut self, push: f64, turn: f64) -> DVec2 {
        self.pilot.aim = self
            .pilot
            .aim
            .turned(self.stick.x * turn * SECONDS_PER_TICK);
        let vel = self.body.vel.as_dvec2();
        let pushed = vel - self.pilot.aim.heading() * self.stick.y * push;
        // Thrust cannot take it past its speed, though gravity and blasts can.
        pushed.clamp_length_max(self.top_speed.max(vel.length())) + self.gravity
    }

    fn turn_turret(&mut self, turn: f64) {
        let from_up = self
            .pilot
            .aim
            .degrees_from(Angle::from_degrees(STRAIGHT_UP));
        let turned = from_up + self.stick.y * turn * SECONDS_PER_TICK;
        self.pilot.aim = Angle::from_degrees(STRAIGHT_UP + turned.clamp(-90.0, 90.0));
    }

    fn drive(&mut self, push: f64, max_step: i32) -> DVec2 {
        let stage = &self.world.stage;
        let is_grounded =
            stage.supports(self.body, false) || self.body.pos.y + self.body.half.y >= stage.size.y;
        let grip = push
            * if is_grounded {
                stage.friction_under(self.body)
            } else {
                AIR_GRIP * self.stick.x.abs()
            };
        let mut vel = self.body.vel.as_dvec2();
        vel.x += (self.stick.x * self.top_speed - vel.x).clamp(-grip, grip);
        vel += self.gravity;
        if is_grounded {
            self.climb(vel.x as i32, max_step);
        }
        vel
    }

    /// Lifts a box onto a step in its way, if that is no higher than `max_height`.
    fn climb(&mut self, ahead: i32, max_height: i32) {
        let stage = &self.world.stage;
        let body = *self.body;
        let passes = |body: &Body| stage.free_travel(body, X, ahead, false) == ahead;
        if passes(&body) {
            return;
        }
        let headroom = -stage.free_travel(&body, Y, -max_height, false);
        let to_next_row = (body.pos.y + body.half.y - 1).rem_euclid(stage.tile) + 1;
        for lift in (to_next_row..=headroom).step_by(stage.tile as usize) {
            let lifted = Body {
                pos: body.pos - IVec2::Y * lift,
                ..body
            };
            if passes(&lifted) {
                *self.body = lifted;
                return;
            }
        }
    }

    fn run(&self, push: f64, air_share: f64, fall_speed: f64) -> DVec2 {
        let stage = &self.world.stage;
        let mut vel = self.body.vel.as_dvec2();
        let wanted = self.stick.x * self.top_speed;
        // In the air it keeps what a hook or a blast has given it, unless it steers against that.
        let is_coasting = vel.x.abs() > self.top_speed && wanted * vel.x >= 0.0;
        let grip = if stage.supports(self.body, false) {
            push * stage.friction_under(self.body)
        } else if is_coasting || (self.pilot.moves.hook.is_some() && wanted == 0.0) {
            0.0
        } else {
            push * air_share
        };
        vel.x += (wanted - vel.x).clamp(-grip, grip);
        let fastest_fall = fall_speed.max(vel.y);
        vel += self.gravity;
        vel.with_y(vel.y.min(fastest_fall))
    }

    fn roll(&mut self, push: f64, turn: f64, grip: f64) -> DVec2 {
        /// It turns at its full rate from this share of its top speed.
        const FULL_TURN_SPEED: f64 = 0.25;
        const REVERSE_SPEED: f64 = 0.4;
        /// The share of `push` with which it slows when no pedal is down.
        const ROLLING_DRAG: f64 = 0.3;
        let friction = self.world.stage.friction_at(self.body.pos);
        let vel = self.body.vel.as_dvec2();
        let rolling =
            vel.dot(self.pilot.aim.heading()) / (self.top_speed * FULL_TURN_SPEED).max(1.0);
        self.pilot.aim = self
            .pilot
            .aim
            .turned(self.stick.x * rolling.clamp(-1.0, 1.0) * turn * SECONDS_PER_TICK);

        let heading = self.pilot.aim.heading();
        let pedal = -self.stick.y;
        let wanted = pedal.max(pedal * REVERSE_SPEED) * self.top_speed / friction.max(1.0);
        let traction = push * friction * if pedal == 0.0 { ROLLING_DRAG } else { 1.0 };
        let forward = vel.dot(heading);
        let forward = forward + (wanted - forward).clamp(-traction, traction);
        let sideways =
            vel.dot(heading.perp()) * (1.0 - grip * friction * SECONDS_PER_TICK).max(0.0);
        heading * forward + heading.perp() * sideways + self.gravity
    }
}
