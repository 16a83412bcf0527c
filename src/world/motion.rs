//! Ballistic motion: all that depends only on an entity's own state and the level. Server and client run this same
//! code, which is why a path is sent once.

use glam::{DVec2, IVec2};

use super::{
    Angle, Body, Filter, MotionClass, Pilot, Properties, Slot, Tick, World,
    units::{self, FASTEST, TICKS_PER_SECOND},
    walls::{Collider, bounce_off_edges},
};
use crate::content::{Bicho, Motion, Walls};

/// A wandering bicho turns this often.
const WANDER_TICKS: u32 = TICKS_PER_SECOND / 4;

/// An entity has met a solid tile or an edge.
#[derive(Clone, Copy, Debug)]
pub struct WallHit {
    pub slot: Slot,
    /// Points away from the wall. Its length means nothing.
    pub normal: IVec2,
}

impl World {
    /// Starts the next tick of a match, and does all its motion. `touch_filters` is as for [`Self::touches`].
    pub fn move_everything(&mut self, touch_filters: &[Option<Filter>]) -> Vec<WallHit> {
        self.restate_early_changes();
        if self.pause.is_on {
            return self.advance();
        }
        self.steer_seekers();
        self.note_fast_bichos(touch_filters);
        let wall_hits = self.advance();
        self.carry_attached();
        self.separate_solids();
        wall_hits
    }

    /// Starts the next tick, and moves each entity by its own motion alone. That is all that a client does.
    pub fn advance(&mut self) -> Vec<WallHit> {
        self.tick = self.tick + 1;
        if self.pause.is_on {
            self.wait_out_tick();
            return Vec::new();
        }
        self.grid.discard();
        let size = self.stage.size;
        let mut hits = Vec::new();
        for index in 0..self.bodies.len() {
            let slot = Slot(index as u32);
            let body = &mut self.bodies[index];
            let normal = match body.class {
                MotionClass::Absent => continue,
                MotionClass::Plain => step_plain(body, size),
                MotionClass::General => self.advance_one(slot),
            };
            if normal != IVec2::ZERO {
                hits.push(WallHit { slot, normal });
            }
        }
        hits
    }

    fn advance_one(&mut self, slot: Slot) -> IVec2 {
        let mut body = *self.body(slot);
        let normal = match slot.seat() {
            Some(seat) => {
                let mut pilot = self.pilots[seat.index()];
                let normal = self.step_avatar(seat, &mut body, &mut pilot, None, self.tick);
                let before = std::mem::replace(&mut self.pilots[seat.index()], pilot);
                if pilot.moves.started != 0 || pilot.moves.hook != before.moves.hook {
                    self.changes.moved.push(seat);
                }
                normal
            }
            None => self.step_bicho(slot, &mut body, self.tick),
        };
        self.bodies[slot.index()] = body;
        normal
    }

    /// Moves a copy of a bicho's body through `tick`. Returns a direction away from the wall that it met, or zero.
    #[inline]
    pub fn step_bicho(&self, slot: Slot, body: &mut Body, tick: Tick) -> IVec2 {
        if self.pause.is_on {
            return IVec2::ZERO;
        }
        if body.class == MotionClass::Plain {
            return step_plain(body, self.stage.size);
        }
        let properties = self.properties(slot);
        if properties.attachment.is_some() {
            return IVec2::ZERO;
        }
        self.step_by_type(slot, properties, self.shown(slot), body, tick)
    }

    fn step_by_type(
        &self,
        slot: Slot,
        properties: &Properties,
        bicho: &Bicho,
        body: &mut Body,
        tick: Tick,
    ) -> IVec2 {
        let mut bounce = if matches!(bicho.walls, Walls::Bounce | Walls::Pass) {
            bicho.bounce.0.into()
        } else {
            0.0
        };
        match properties.motion {
            Motion::Gravity { bounce: kept } => {
                body.vel += units::round(self.gravity(slot, body.pos, tick));
                bounce *= f64::from(kept.0);
            }
            Motion::Wander { turn } if tick.0.is_multiple_of(WANDER_TICKS) => {
                let turn = Angle::from_degrees(wander_noise(body.pos, tick) * f64::from(turn.0));
                body.vel = units::round(turn.heading().rotate(body.vel.as_dvec2()));
            }
            Motion::Orbit { radius, period } if period.0.abs() > 0.01 => {
                body.vel =
                    next_on_orbit(body.pos, properties.anchor, radius.0, period.0) - body.pos;
            }
            _ => {}
        }
        if bicho.drag.0 > 0.0 || bicho.curve.0 > 0.0 {
            body.vel = self.drag_and_curve(properties, bicho, body, tick);
        }
        let vel = properties.pull_velocity(body.pos, tick).unwrap_or(body.vel);
        body.vel = units::within(vel + properties.kick_velocity(tick), FASTEST);
        let collider = Collider {
            shape: bicho.shape,
            bounce,
            sticks: bicho.walls == Walls::Destroy,
            heeds_tiles: bicho.walls != Walls::Pass,
            wraps: self.stage.wrap || properties.motion == Motion::Wrap,
            drops: !matches!(properties.motion, Motion::Gravity { .. }),
        };
        self.stage.move_body(body, collider)
    }

    /// Where an entity's own motion takes it in some ticks.
    pub fn forecast(&self, slot: Slot, ticks: u32) -> IVec2 {
        let body = self.body(slot);
        let low = body.half.min(self.stage.size / 2);
        let offset = body.pos - low;
        let room = self.stage.size - 2 * low;
        let is_regular =
            offset.cmpge(IVec2::ZERO) & offset.cmple(room) & body.vel.abs().cmplt(room);
        if body.class != MotionClass::Plain || !is_regular.all() {
            return self.course(slot).nth(ticks as usize).unwrap_or_default();
        }
        // Bouncing between two edges is a straight flight, folded.
        let flown = offset.as_i64vec2() + body.vel.as_i64vec2() * i64::from(ticks);
        let lap = 2 * room.as_i64vec2();
        low + room - (flown.rem_euclid(lap).as_ivec2() - room).abs()
    }

    /// How far its own motion can take a bicho in some ticks, if that is known without following it.
    pub(super) fn max_travel(&self, slot: Slot, ticks: u32) -> Option<i64> {
        /// Covers what rounding adds in a tick.
        const SLACK: i64 = 8;
        let body = self.body(slot);
        let is_inside =
            body.pos.cmpge(body.half).all() && (body.pos + body.half).cmple(self.stage.size).all();
        if !is_inside
            || self.stage.wrap
            || slot.seat().is_some()
            || !self.properties(slot).is_coasting()
            || self.shown(slot).curve.0 > 0.0
        {
            return None;
        }
        let stride = i64::from(body.vel.abs().element_sum()) + SLACK;
        // A wall that a disc overlaps pushes it out, three times in a step at most.
        let pushed = 3 * i64::from(body.half.max_element());
        Some(stride * i64::from(ticks) + pushed)
    }

    /// An entity's place now, and after each tick to come.
    pub fn course(&self, slot: Slot) -> impl Iterator<Item = IVec2> {
        // What is attached goes along with what carries it.
        let super::Attachment {
            parent: slot,
            offset,
        } = self.root(slot);
        let mut body = *self.body(slot);
        let mut pilot: Pilot = self.pilots.get(slot.index()).copied().unwrap_or_default();
        std::iter::once(body.pos)
            .chain((1..).map(move |ahead| {
                match slot.seat() {
                    Some(seat) => {
                        self.step_avatar(seat, &mut body, &mut pilot, None, self.tick + ahead)
                    }
                    None => self.step_bicho(slot, &mut body, self.tick + ahead),
                };
                body.pos
            }))
            .map(move |pos| pos + offset)
    }

    /// The places, tick by tick, of a bicho that does not exist, until it meets a wall.
    pub fn trajectory<'a>(
        &'a self,
        bicho: &'a Bicho,
        pos: IVec2,
        vel: IVec2,
        from: Tick,
    ) -> impl Iterator<Item = IVec2> {
        let properties = Properties {
            anchor: pos,
            ..Properties::of_bicho(bicho)
        };
        let mut body = Body {
            pos,
            vel,
            half: properties.size / 2,
            ..Body::default()
        };
        let mut has_stopped = false;
        (1..).map_while(move |ahead| {
            if has_stopped {
                return None;
            }
            has_stopped = self.step_by_type(Slot(0), &properties, bicho, &mut body, from + ahead)
                != IVec2::ZERO;
            Some(body.pos)
        })
    }

    /// Adds to an entity's velocity now.
    pub fn push(&mut self, slot: Slot, vel: IVec2) {
        if let Some(seat) = slot
            .seat()
            .filter(|seat| self.avatar(*seat).controls.walks())
        {
            let pilot = self.pilots[seat.index()];
            self.set_pilot(
                seat,
                Pilot {
                    drift: pilot.drift + vel,
                    ..pilot
                },
            );
        }
        self.set_vel(slot, self.body(slot).vel + vel);
    }
}

#[inline]
fn step_plain(body: &mut Body, arena: IVec2) -> IVec2 {
    body.pos += body.vel;
    bounce_off_edges(body, arena)
}

/// From -1 to 1. It is a hash of the bicho's own place, so clients can follow it without the match's generator.
fn wander_noise(pos: IVec2, tick: Tick) -> f64 {
    const GOLDEN_RATIO: u32 = 0x9E37_79B9;
    let hash = (pos.x as u32 ^ (pos.y as u32).rotate_left(16) ^ tick.0).wrapping_mul(GOLDEN_RATIO);
    f64::from(hash >> 16) / 32_768.0 - 1.0
}

fn next_on_orbit(pos: IVec2, centre: IVec2, radius_px: f32, period_seconds: f32) -> IVec2 {
    let radians = std::f64::consts::TAU / f64::from(period_seconds) / f64::from(TICKS_PER_SECOND);
    let (sin, cos) = libm::sincos(radians);
    let outward = (pos - centre)
        .as_dvec2()
        .try_normalize()
        .unwrap_or(DVec2::X);
    centre
        + units::round(DVec2::new(cos, sin).rotate(outward) * f64::from(units::length(radius_px)))
}

impl Properties {
    /// The velocity that a pull imposes on this tick.
    pub(super) fn pull_velocity(&self, pos: IVec2, tick: Tick) -> Option<IVec2> {
        let pull = self
            .pull
            .filter(|pull| (pull.from..pull.until).contains(&tick))?;
        Some(units::round(
            (pull.to - pos)
                .as_dvec2()
                .clamp_length_max(pull.speed.into()),
        ))
    }

    /// The impulse that is due on this tick, or zero.
    pub(super) fn kick_velocity(&self, tick: Tick) -> IVec2 {
        self.kick
            .filter(|kick| kick.at == tick)
            .map_or(IVec2::ZERO, |kick| kick.vel)
    }
}
