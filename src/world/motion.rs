//! Ballistic motion: all that depends only on an entity's own state and the level. Server and client run this same
//! code, which is why a path is sent once.

use glam::{DVec2, IVec2};

use super::{
    Angle, Body, Dirty, Input, Path, Pilot, Seat, Slot, Tick, Traits, World,
    units::{self, FASTEST, TICKS_PER_SECOND},
    walls::{Hull, bounce_off_edges},
};
use crate::content::{Controls, Motion, Shape, Walls};

/// The share of a push on a walker that is left after a tick.
const DRIFT_KEPT: f64 = 0.9;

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
    pub fn obey(&mut self, input: &Input, controls: Controls) {
        self.stick = input.stick.map(|axis| axis.max(-127));
        if controls.takes_aim() {
            self.aim = input.aim;
        }
    }
}

impl World {
    /// Gives an avatar its input for the coming tick.
    pub fn steer(&mut self, seat: Seat, input: &Input) {
        if !self.exists(seat.slot()) {
            return;
        }
        let before = self.pilots[seat.index()];
        let mut pilot = before;
        pilot.obey(input, self.avatar(seat).controls);
        if pilot != before {
            self.pilots[seat.index()] = pilot;
            let aim = (pilot.aim != before.aim).then_some(pilot.aim);
            self.changes.steered.push((seat, pilot.stick, aim));
            if aim.is_some() || !Input::is_digital(pilot.stick) {
                self.mark(seat.slot(), Dirty::NUDGED);
            }
        }
    }

    /// Starts the next tick and moves everything. Returns who met a wall, with a direction away from it.
    pub fn advance(&mut self) -> Vec<(Slot, IVec2)> {
        self.tick = self.tick + 1;
        self.grid.discard();
        let (size, mut contacts) = (self.stage.size, Vec::new());
        for index in 0..self.bodies.len() {
            let (slot, body) = (Slot(index as u32), &mut self.bodies[index]);
            let normal = match body.path {
                Path::Absent => continue,
                Path::Plain => {
                    body.pos += body.vel;
                    bounce_off_edges(body, size)
                }
                Path::General => {
                    let (mut body, mut pilot) = (*body, self.pilots.get(index).copied().unwrap_or_default());
                    let normal = self.step(slot, &mut body, &mut pilot, self.tick);
                    self.bodies[index] = body;
                    self.pilots.get_mut(index).into_iter().for_each(|own| *own = pilot);
                    normal
                }
            };
            if normal != IVec2::ZERO {
                contacts.push((slot, normal));
            }
        }
        contacts
    }

    /// Moves a copy of an entity's state through `tick`. Returns a direction away from the wall that it met, or zero.
    #[inline]
    pub fn step(&self, slot: Slot, body: &mut Body, pilot: &mut Pilot, tick: Tick) -> IVec2 {
        if body.path == Path::Plain {
            body.pos += body.vel;
            return bounce_off_edges(body, self.stage.size);
        }
        let traits = self.traits(slot);
        match slot.seat() {
            _ if traits.parent.is_some() => IVec2::ZERO,
            Some(seat) => self.step_avatar(seat, body, pilot, tick),
            None => self.step_bicho(slot, traits, self.shown(slot), body, tick),
        }
    }

    /// Where an entity's own motion takes it in some ticks.
    pub fn forecast(&self, slot: Slot, ticks: u32) -> IVec2 {
        let body = self.body(slot);
        let low = body.half.min(self.stage.size / 2);
        let (offset, room) = (body.pos - low, self.stage.size - 2 * low);
        let regular = offset.cmpge(IVec2::ZERO) & offset.cmple(room) & body.vel.abs().cmplt(room);
        if body.path != Path::Plain || !regular.all() {
            return self.course(slot).nth(ticks as usize).unwrap_or_default();
        }
        // Bouncing between two edges is a straight flight, folded.
        let (flown, lap) = (offset.as_i64vec2() + body.vel.as_i64vec2() * i64::from(ticks), 2 * room.as_i64vec2());
        low + room - (flown.rem_euclid(lap).as_ivec2() - room).abs()
    }

    /// How far its own motion can take a bicho in some ticks, if that is known without following it.
    pub(super) fn range(&self, slot: Slot, ticks: u32) -> Option<i64> {
        let body = self.body(slot);
        let inside = body.pos.cmpge(body.half).all() && (body.pos + body.half).cmple(self.stage.size).all();
        // A wall that a disc overlaps pushes it out, three times in a step at most.
        let stride = i64::from(body.vel.abs().element_sum()) + 8;
        let range = stride * i64::from(ticks) + 3 * i64::from(body.half.max_element());
        (inside && !self.stage.wrap && slot.seat().is_none() && self.traits(slot).coasts()).then_some(range)
    }

    /// Its place now, and after each tick to come.
    pub fn course(&self, slot: Slot) -> impl Iterator<Item = IVec2> {
        let (mut body, mut pilot) = (*self.body(slot), self.pilots.get(slot.index()).copied().unwrap_or_default());
        std::iter::once(body.pos).chain((1..).map(move |ahead| {
            self.step(slot, &mut body, &mut pilot, self.tick + ahead);
            body.pos
        }))
    }

    /// The places, tick by tick, of a bicho that does not exist, until it meets a wall.
    pub fn imagine<'a>(
        &'a self,
        bicho: &'a crate::content::Bicho,
        pos: IVec2,
        vel: IVec2,
        from: Tick,
    ) -> impl Iterator<Item = IVec2> {
        let traits = Traits { anchor: pos, ..Traits::of_bicho(bicho) };
        let (mut body, mut stopped) = (Body { pos, vel, half: traits.size / 2, ..Body::default() }, false);
        (1..).map_while(move |ahead| {
            let flying = !stopped;
            stopped = stopped || self.step_bicho(Slot(0), &traits, bicho, &mut body, from + ahead) != IVec2::ZERO;
            flying.then_some(body.pos)
        })
    }

    fn step_bicho(
        &self,
        slot: Slot,
        traits: &Traits,
        def: &crate::content::Bicho,
        body: &mut Body,
        tick: Tick,
    ) -> IVec2 {
        let mut bounce = if matches!(def.walls, Walls::Bounce | Walls::Pass) { 1.0 } else { 0.0 };
        match traits.motion {
            Motion::Gravity { bounce: kept } => {
                body.vel += units::round(self.gravity(slot, body.pos, tick));
                bounce *= f64::from(kept.0);
            }
            Motion::Wander { turn } if tick.0.is_multiple_of(TICKS_PER_SECOND / 4) => {
                // Its own place is the dice, so clients can follow it without the seed.
                let dice = (body.pos.x as u32 ^ (body.pos.y as u32).rotate_left(16) ^ tick.0).wrapping_mul(0x9E37_79B9);
                let turn = Angle::from_degrees((f64::from(dice >> 16) / 32_768.0 - 1.0) * f64::from(turn.0));
                body.vel = units::round(turn.heading().rotate(body.vel.as_dvec2()));
            }
            Motion::Orbit { radius, period } if period.0.abs() > 0.01 => {
                let step = std::f64::consts::TAU / f64::from(period.0) / f64::from(TICKS_PER_SECOND);
                let (sin, cos) = libm::sincos(step);
                let outward = (body.pos - traits.anchor).as_dvec2().try_normalize().unwrap_or(DVec2::X);
                let next = DVec2::new(cos, sin).rotate(outward) * f64::from(units::length(radius.0));
                body.vel = traits.anchor + units::round(next) - body.pos;
            }
            _ => {}
        }
        body.vel = units::within(reel(traits, body.pos, tick).unwrap_or(body.vel) + kick(traits, tick), FASTEST);
        let wraps = self.stage.wrap || traits.motion == Motion::Wrap;
        let (sticks, heeds_tiles) = (def.walls == Walls::Destroy, def.walls != Walls::Pass);
        self.stage.fly(body, Hull { shape: def.shape, bounce, sticks, heeds_tiles, wraps })
    }

    fn step_avatar(&self, seat: Seat, body: &mut Body, pilot: &mut Pilot, tick: Tick) -> IVec2 {
        let (def, traits) = (self.avatar(seat), self.traits(seat.slot()));
        let mut hull = Hull { shape: def.shape, bounce: 0.0, sticks: false, heeds_tiles: true, wraps: self.stage.wrap };
        let stick = DVec2::from(pilot.stick.map(f64::from)) / 127.0 * f64::from(traits.can_move);
        let (speed, each_tick) = (f64::from(traits.speed), 1.0 / f64::from(TICKS_PER_SECOND));
        let mut vel = body.vel.as_dvec2();
        match def.controls {
            Controls::Walk => vel = stick * speed,
            Controls::Roam | Controls::Point => vel = stick.clamp_length_max(1.0) * speed,
            Controls::Strafe => vel = pilot.aim.heading().rotate(stick.perp().clamp_length_max(1.0)) * speed,
            Controls::Thrust { push, turn } => {
                pilot.aim = pilot.aim.turned(stick.x * f64::from(turn.0) * each_tick);
                let pushed = vel - pilot.aim.heading() * stick.y * units::acceleration(push.0);
                vel = pushed.clamp_length_max(speed.max(vel.length())) + self.gravity(seat.slot(), body.pos, tick);
                hull.bounce = 0.3;
            }
            Controls::Drive { push, turn, climb } => {
                let aim = pilot.aim.past(Angle::from_degrees(270.0)) + stick.y * f64::from(turn.0) * each_tick;
                pilot.aim = Angle::from_degrees(270.0 + aim.clamp(-90.0, 90.0));
                hull.shape = Shape::Box;
                let floor = body.pos.y + body.half.y >= self.stage.size.y;
                let grounded = floor || self.stage.reach(body, 1, 2 * units::PX) < 2 * units::PX;
                let grip = units::acceleration(push.0) * if grounded { 1.0 } else { 0.25 * stick.x.abs() };
                vel.x += (stick.x * speed - vel.x).clamp(-grip, grip);
                vel += self.gravity(seat.slot(), body.pos, tick);
                if grounded {
                    self.climb(body, vel.x as i32, units::length(climb.0));
                }
            }
        }
        if matches!(def.controls, Controls::Walk | Controls::Roam) && stick != DVec2::ZERO {
            pilot.aim = Angle::of_stick(pilot.stick);
        }
        let vel = reel(traits, body.pos, tick).unwrap_or(units::round(vel));
        if def.controls.walks() {
            pilot.drift = units::within((pilot.drift.as_dvec2() * DRIFT_KEPT).as_ivec2() + kick(traits, tick), FASTEST);
            body.vel = units::within(vel + pilot.drift, FASTEST);
        } else {
            body.vel = units::within(vel + kick(traits, tick), FASTEST);
        }
        self.stage.fly(body, hull)
    }

    /// Lifts a box onto a step in its way, if that is no higher than `most`.
    fn climb(&self, body: &mut Body, ahead: i32, most: i32) {
        let passes = |body: &Body| self.stage.reach(body, 0, ahead) == ahead;
        if passes(body) {
            return;
        }
        let (tile, headroom) = (self.stage.tile, -self.stage.reach(body, 1, -most));
        let first = (body.pos.y + body.half.y - 1).rem_euclid(tile) + 1;
        let lifts = (first..=headroom).step_by(tile as usize);
        if let Some(lifted) = lifts.map(|lift| Body { pos: body.pos - IVec2::Y * lift, ..*body }).find(passes) {
            *body = lifted;
        }
    }

    /// Adds to an entity's velocity now.
    pub fn push(&mut self, slot: Slot, vel: IVec2) {
        if let Some(seat) = slot.seat().filter(|seat| self.avatar(*seat).controls.walks()) {
            let pilot = self.pilots[seat.index()];
            self.set_pilot(seat, Pilot { drift: pilot.drift + vel, ..pilot });
        }
        self.set_vel(slot, self.body(slot).vel + vel);
    }
}

/// The velocity that a pull imposes on this tick.
fn reel(traits: &Traits, pos: IVec2, tick: Tick) -> Option<IVec2> {
    let pull = traits.pull.filter(|pull| (pull.from..pull.until).contains(&tick))?;
    Some(units::round((pull.to - pos).as_dvec2().clamp_length_max(pull.speed.into())))
}

fn kick(traits: &Traits, tick: Tick) -> IVec2 {
    traits.kick.filter(|(at, _)| *at == tick).map_or(IVec2::ZERO, |(_, vel)| vel)
}
