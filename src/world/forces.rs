//! What entities do to each other's motion: attracting, chasing and carrying.

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use super::{Attachment, Body, Limit, Property, Slot, Target, Tick, World, units};
use crate::content::{Motion, Num, Shape};

/// An attracting bicho's course, taken as straight until it strays. Gravity is computed from this and not from the
/// bicho, so that what it attracts stays ballistic, and can be predicted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attractor {
    slot: Slot,
    since: Tick,
    pos: IVec2,
    vel: IVec2,
    radius: i32,
    strength: Num<0, 100_000>,
}

impl Attractor {
    pub const MAX: usize = 32;
    /// Its strength is its acceleration at this distance.
    const RATED_DISTANCE: i32 = 100 * units::PX;
    /// How often the courses are compared with the bichos, and how far one may be off before they are replaced.
    const CHECK_TICKS: u32 = 6;
    const MAX_ERROR: i32 = 8 * units::PX;

    pub(super) fn postpone(&mut self) {
        self.since = self.since + 1;
    }

    fn pos(&self, tick: Tick) -> DVec2 {
        self.pos.as_dvec2() + self.vel.as_dvec2() * f64::from(tick.since(self.since))
    }
}

impl World {
    /// The acceleration of an entity at a place, in units a tick, each tick.
    pub fn gravity(&self, slot: Slot, pos: IVec2, tick: Tick) -> DVec2 {
        // `pull` is the acceleration at the distance `at`. It grows no more within `radius`.
        let toward = |centre: DVec2, pull: f32, at: i32, radius: i32| {
            let way = centre - pos.as_dvec2();
            let ratio = f64::from(at) / way.length().max(radius.max(units::PX).into());
            way.normalize_or_zero() * units::acceleration(pull) * ratio * ratio
        };
        let mut total = DVec2::from(self.stage.gravity.px().to_array().map(units::acceleration));
        for well in &self.stage.wells {
            let radius = units::length(well.radius.0);
            total += toward(
                units::place(well.at.px()).as_dvec2(),
                well.pull.0,
                radius,
                radius,
            );
        }
        for other in self.attractors.iter().filter(|other| other.slot != slot) {
            total += toward(
                other.pos(tick),
                other.strength.0,
                Attractor::RATED_DISTANCE,
                other.radius,
            );
        }
        total.clamp_length_max(units::FASTEST.into())
    }

    /// Brings `attractors` up to date, if they have changed or strayed. It acts from the next tick.
    pub fn track_attractors(&mut self) {
        let strength = |kind| self.catalog.bichos[kind].attraction;
        if !self.tick.0.is_multiple_of(Attractor::CHECK_TICKS)
            || (self.attractors.is_empty()
                && self.census().all(|(kind, _)| strength(kind).0 == 0.0))
        {
            return;
        }
        let current = |slot: Slot| {
            let Body {
                pos,
                vel,
                half,
                kind,
                ..
            } = *self.body(slot);
            // Clients are told of every attractor, so one that is hidden does not attract.
            let is_public = self.entities[slot.index()].seen_by == super::Audience::Everyone;
            (strength(kind).0 > 0.0 && is_public).then(|| Attractor {
                slot,
                since: self.tick,
                pos,
                vel,
                radius: half.x,
                strength: strength(kind),
            })
        };
        let mut now: Vec<Attractor> = self
            .bichos()
            .filter_map(current)
            .take(Attractor::MAX + 1)
            .collect();
        if now.len() > Attractor::MAX {
            now.pop();
            self.note_limit(Limit::Attractors);
        }
        let holds = |(old, new): (&Attractor, &Attractor)| {
            old.slot == new.slot
                && old.pos(self.tick).distance(new.pos.as_dvec2()) < f64::from(Attractor::MAX_ERROR)
        };
        if now.len() != self.attractors.len() || !self.attractors.iter().zip(&now).all(holds) {
            self.attractors = now;
            self.changes.attractors = true;
        }
    }

    /// Points the bichos that seek or flee.
    pub fn steer_seekers(&mut self) {
        self.way_to_go.clear();
        if self.followers == 0 {
            return;
        }
        self.way_to_go.resize(self.bodies.len(), None);
        let players: Vec<IVec2> = self
            .living()
            .map(|seat| self.body(seat.slot()).pos)
            .collect();
        for index in 0..self.order.len() {
            let slot = self.order[index];
            let body = *self.body(slot);
            let entity = &self.entities[slot.index()];
            let (speed, range) = match entity.properties.motion {
                Motion::Seek { speed } | Motion::Navigate { speed } if body.exists() => {
                    (speed.0, None)
                }
                Motion::Flee { speed, range } if body.exists() => (-speed.0, Some(range.0)),
                _ => continue,
            };
            let goal = match entity.target {
                Target::Point(pos) => Some(pos),
                Target::Entity { slot: other, id }
                    if self.exists(other) && self.entities[other.index()].id == id =>
                {
                    Some(self.body(other).pos)
                }
                _ => players
                    .iter()
                    .copied()
                    .min_by_key(|pos| (*pos - body.pos).as_i64vec2().length_squared()),
            };
            let Some(mut goal) = goal else { continue };
            let mut is_last_leg = true;
            let mut way_to_go = (goal - body.pos).as_dvec2().length() as i64;
            let id = entity.id;
            if matches!(entity.properties.motion, Motion::Navigate { .. })
                && let Some(route) = self.route_without_waiting(body.pos, goal)
            {
                is_last_leg = route.next == goal;
                goal = route.next;
                if !is_last_leg {
                    goal += lane(id, self.stage.tile / 2 - body.half.max_element());
                }
                way_to_go = route.length;
            }
            self.way_to_go[slot.index()] = range.is_none().then_some(way_to_go);
            let way = (goal - body.pos).as_dvec2();
            let distance = way.length().max(1.0);
            if range.is_none_or(|range| distance < f64::from(range) * f64::from(units::PX)) {
                let mut stride = f64::from(speed) * f64::from(units::PX_PER_SECOND);
                if is_last_leg {
                    stride = stride.min(distance);
                }
                self.set_vel(slot, units::round(way * (stride / distance)));
            }
        }
    }

    /// The entity at the top of a chain of attachments, and the offset from it. A free entity is its own root.
    pub fn root(&self, slot: Slot) -> Attachment {
        let mut root = Attachment {
            parent: slot,
            offset: IVec2::ZERO,
        };
        for _ in 0..Attachment::MAX_CHAIN {
            let Some(link) = self
                .properties(root.parent)
                .attachment
                .filter(|link| self.exists(link.parent))
            else {
                break;
            };
            root = Attachment {
                parent: link.parent,
                offset: units::within(root.offset + link.offset, units::FARTHEST),
            };
        }
        root
    }

    /// Puts attached entities where their parents are, and frees those whose parents have gone.
    pub fn carry_attached(&mut self) {
        if self.followers == 0 {
            return;
        }
        let attached: Vec<Slot> = self
            .everything()
            .filter(|slot| self.properties(*slot).attachment.is_some())
            .collect();
        for slot in attached {
            let Attachment {
                parent: root,
                offset,
            } = self.root(slot);
            if root == slot {
                self.set(slot, Property::Attachment(None));
            } else {
                self.bodies[slot.index()].pos =
                    units::within(self.body(root).pos + offset, units::FARTHEST);
                if self.root(root).parent != root {
                    self.note_limit(Limit::Attachments);
                }
            }
        }
    }

    pub(super) fn shape(&self, slot: Slot) -> Shape {
        slot.seat()
            .map_or_else(|| self.shown(slot).shape, |seat| self.avatar(seat).shape)
    }
}

/// Where in each square a bicho makes for, so that a crowd fills a corridor and does not walk in single file.
fn lane(id: u32, room: i32) -> IVec2 {
    /// Steps that spread consecutive ids evenly over a square.
    const SPREAD: DVec2 = DVec2::new(0.754_877_666, 0.569_840_291);
    const SHARE_OF_ROOM: f64 = 0.7;
    let place = (SPREAD * f64::from(id)).fract() * 2.0 - 1.0;
    units::round(place * f64::from(room.max(0)) * SHARE_OF_ROOM)
}
