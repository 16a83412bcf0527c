//! Who sees what. The server sends a client, and shows a bot, only what these functions allow.

use glam::{DVec2, IVec2};
use serde::Serialize;

use super::{Angle, MotionClass, Seat, Slot, Stage, World, units};
use crate::content::{Sight, limits};

/// Some of the players.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub enum Audience {
    #[default]
    Everyone,
    Team(u8),
    /// By their ids, since a seat changes hands.
    Players(Box<[u32]>),
}

/// Something that shines.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub pos: IVec2,
    pub radius: i32,
}

/// A sight, and where it looks from.
#[derive(Clone, Copy, Debug)]
pub struct Gaze {
    pos: IVec2,
    heading: DVec2,
    range: f64,
    near: f64,
    /// The cosine of half of the cone's angle.
    cone: f64,
    through_walls: bool,
}

impl Stage {
    /// Whether light gets from one point to within `depth` of another.
    fn is_in_line(&self, from: IVec2, to: IVec2, depth: i32) -> bool {
        let ray = self.cast_light(from, to);
        !ray.is_blocked || (to - ray.end).abs().max_element() <= depth
    }
}

impl Lamp {
    /// How brightly it lights a point, from 0 to 1. Light goes `depth` into a wall.
    pub fn brightness(&self, stage: &Stage, pos: IVec2, depth: i32) -> f64 {
        let strength = 1.0 - (pos - self.pos).as_dvec2().length() / f64::from(self.radius);
        if strength > 0.0 && stage.is_in_line(self.pos, pos, depth) {
            fade_in(strength)
        } else {
            0.0
        }
    }
}

/// Full for most of the way, and falling off at the edge. `inside` goes from 0 at the edge to 1 at the source.
fn fade_in(inside: f64) -> f64 {
    (inside * 3.0).clamp(0.0, 1.0)
}

impl Gaze {
    pub fn new(sight: Sight, pos: IVec2, aim: Angle) -> Self {
        Self {
            pos,
            heading: aim.heading(),
            range: units::length(sight.range.0).into(),
            near: units::length(sight.near.0).into(),
            cone: libm::cos(f64::from(sight.angle.0 / 2.0).to_radians()),
            through_walls: sight.through_walls,
        }
    }

    /// How well a point is seen, from 0 to 1. Sight goes `depth` into a wall.
    pub fn clarity(&self, stage: &Stage, lamps: &[Lamp], pos: IVec2, depth: i32) -> f64 {
        /// The cone's side fades over this much of a cosine.
        const CONE_EDGE: f64 = 0.08;
        let way = (pos - self.pos).as_dvec2();
        let distance = way.length();
        let in_cone = if self.cone <= -1.0 {
            1.0
        } else {
            ((way.normalize_or(self.heading).dot(self.heading) - self.cone) / CONE_EDGE)
                .clamp(0.0, 1.0)
        };
        let ahead = fade_in(1.0 - distance / self.range.max(1.0)) * in_cone;
        let mut clarity = ahead.max(fade_in(1.0 - distance / self.near.max(1.0)));
        for lamp in lamps {
            if clarity < 1.0 {
                clarity = clarity.max(lamp.brightness(stage, pos, depth));
            }
        }
        let is_seen =
            clarity > 0.0 && (self.through_walls || stage.is_in_line(self.pos, pos, depth));
        if is_seen { clarity } else { 0.0 }
    }
}

/// What one or more players can see on one tick.
pub struct Perception<'a> {
    world: &'a World,
    seats: &'a [Seat],
    /// With none, one of them has no limit to their sight.
    gazes: Option<Vec<Gaze>>,
    lamps: Vec<Lamp>,
}

impl Perception<'_> {
    pub fn sees_point(&self, pos: IVec2) -> bool {
        let Some(gazes) = &self.gazes else {
            return true;
        };
        gazes
            .iter()
            .any(|gaze| gaze.clarity(&self.world.stage, &self.lamps, pos, units::PX) > 0.0)
    }

    /// It may have just left the arena.
    pub fn sees(&self, slot: Slot) -> bool {
        let is_own = |slot: Slot| slot.seat().is_some_and(|seat| self.seats.contains(&seat));
        if is_own(slot) {
            return true;
        }
        // What is attached would give away where its root is, so the two are seen together.
        let root = self.world.root(slot).parent;
        if !self.is_shown(slot) || !(is_own(root) || self.is_shown(root)) {
            return false;
        }
        let body = self.world.body(root);
        let corners = [
            IVec2::ZERO,
            IVec2::ONE,
            IVec2::NEG_ONE,
            IVec2::new(1, -1),
            IVec2::new(-1, 1),
        ];
        // The corners are taken a little inside, so that a body is not seen through a wall that it leans on.
        is_own(root)
            || corners
                .into_iter()
                .any(|corner| self.sees_point(body.pos + corner * body.half * 3 / 4))
    }

    fn is_shown(&self, slot: Slot) -> bool {
        let audience = &self.world.entities[slot.index()].seen_by;
        self.seats
            .iter()
            .any(|seat| self.world.includes(audience, *seat))
    }
}

impl World {
    pub fn includes(&self, audience: &Audience, seat: Seat) -> bool {
        let player = &self.players[seat.index()];
        match audience {
            Audience::Everyone => true,
            Audience::Team(team) => player.team == Some(*team),
            Audience::Players(ids) => ids.contains(&player.id),
        }
    }

    pub fn set_seen_by(&mut self, slot: Slot, audience: Audience) {
        self.has_secrets |= audience != Audience::Everyone;
        self.entities[slot.index()].seen_by = audience;
    }

    /// What limits a player's sight. One who has had no avatar on this level has the mode's.
    pub fn sight_of(&self, seat: Seat) -> Option<Sight> {
        if self.screens.sees_all(seat) {
            return None;
        }
        if self.players[seat.index()].playing {
            return self.avatar(seat).sight;
        }
        self.catalog.avatars[self.mode().avatar?].sight
    }

    /// What these players see, or `None` if nothing can be hidden from them.
    pub fn perception<'a>(&'a self, seats: &'a [Seat]) -> Option<Perception<'a>> {
        // Someone who is out of the arena looks from where they last were.
        let gaze = |seat: &Seat| {
            Some(Gaze::new(
                self.sight_of(*seat)?,
                self.body(seat.slot()).pos,
                self.pilots[seat.index()].aim,
            ))
        };
        let gazes: Option<Vec<Gaze>> = seats.iter().map(gaze).collect();
        if gazes.is_none() && !self.has_secrets {
            return None;
        }
        let lamps = if gazes.is_some() {
            self.lamps()
        } else {
            Vec::new()
        };
        Some(Perception {
            world: self,
            seats,
            gazes,
            lamps,
        })
    }

    /// What is in the arena, and a player cannot see.
    pub fn hidden_from(&self, seat: Seat) -> Vec<Slot> {
        let seats = [seat];
        let Some(perception) = self.perception(&seats) else {
            return Vec::new();
        };
        self.everything()
            .filter(|slot| !perception.sees(*slot))
            .collect()
    }

    /// The level's lights, and then those of entities that are not secret.
    fn lamps(&self) -> Vec<Lamp> {
        let fixed = self.scene.lights.iter().map(|light| Lamp {
            pos: units::place(light.at.px()),
            radius: units::length(light.radius.0),
        });
        let shining = self.everything().filter(|slot| {
            self.properties(*slot).light > 0
                && self.entities[slot.index()].seen_by == Audience::Everyone
        });
        let carried = shining.map(|slot| Lamp {
            pos: self.body(slot).pos,
            radius: i32::from(self.properties(slot).light) * units::PX,
        });
        fixed.chain(carried.take(limits::LIGHTS)).collect()
    }

    /// Runs `look` while these entities are not in the arena, and nothing tells where they were.
    pub fn without<R>(&mut self, hidden: &[Slot], look: impl FnOnce(&mut Self) -> R) -> R {
        if hidden.is_empty() {
            return look(self);
        }
        let mut saved = Vec::new();
        for slot in hidden {
            let body = &mut self.bodies[slot.index()];
            saved.push((*body, self.pilots.get_mut(slot.index()).map(std::mem::take)));
            body.class = MotionClass::Absent;
            body.pos = IVec2::ZERO;
            body.vel = IVec2::ZERO;
            if slot.seat().is_none() {
                self.census[body.kind.index()] -= 1;
            }
        }
        self.grid.discard();
        let result = look(self);
        for (slot, (body, pilot)) in hidden.iter().zip(saved) {
            self.bodies[slot.index()] = body;
            match pilot {
                Some(pilot) => self.pilots[slot.index()] = pilot,
                None => self.census[body.kind.index()] += 1,
            }
        }
        self.grid.discard();
        result
    }
}

impl super::Cue {
    /// Whether it may reach those who have this perception.
    pub fn reaches(&self, perception: &Perception) -> bool {
        match *self {
            Self::Effect {
                spot: super::Spot::On(slot),
                ..
            } => perception.sees(slot),
            Self::Effect {
                spot: super::Spot::At(pos),
                ..
            }
            | Self::Sound { pos: Some(pos), .. }
            | Self::Popup { pos, .. } => perception.sees_point(pos.as_ivec2() * units::PX),
            Self::Mark {
                seat: Some(seat), ..
            }
            | Self::Run { seat, .. } => perception.sees(seat.slot()),
            Self::Sound { pos: None, .. } | Self::Feed { .. } | Self::Mark { .. } => true,
        }
    }
}
