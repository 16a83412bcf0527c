//! What entities do to each other's motion: attracting, chasing, carrying and shoving.

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use super::{
    Attachment, Body, Limit, Property, Seat, Slot, Target, Tick, World, units, walls::Collider,
};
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
            (strength(kind).0 > 0.0).then(|| Attractor {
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
        if self.followers == 0 {
            return;
        }
        let players: Vec<IVec2> = self
            .living()
            .map(|seat| self.body(seat.slot()).pos)
            .collect();
        for index in 0..self.order.len() {
            let slot = self.order[index];
            let body = self.body(slot);
            let entity = &self.entities[slot.index()];
            let (speed, range) = match entity.properties.motion {
                Motion::Seek { speed } if body.exists() => (speed.0, None),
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
            let Some(way) = goal.map(|pos| (pos - body.pos).as_dvec2()) else {
                continue;
            };
            let distance = way.length().max(1.0);
            if range.is_none_or(|range| distance < f64::from(range) * f64::from(units::PX)) {
                let stride = (f64::from(speed) * f64::from(units::PX_PER_SECOND)).min(distance);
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

    /// Pushes overlapping solid bodies apart, as discs of equal density.
    pub(super) fn separate_solids(&mut self) {
        /// A shallower overlap is only rounding.
        const MIN_DEPTH: f64 = 2.0;
        for [a, b] in self.overlapping_solids() {
            let first = *self.body(a);
            let second = *self.body(b);
            let between = (second.pos - first.pos).as_dvec2();
            let depth = f64::from(first.half.x + second.half.x) - between.length();
            if depth < MIN_DEPTH {
                continue;
            }
            let normal = between.normalize_or(DVec2::X);
            let mass = |body: Body| f64::from(body.half.x) * f64::from(body.half.x);
            let first_share = mass(second) / (mass(first) + mass(second));
            let closing_speed = (first.vel - second.vel).as_dvec2().dot(normal).max(0.0);
            self.shove(a, normal * -first_share, depth, closing_speed);
            self.shove(b, normal * (1.0 - first_share), depth, closing_speed);
        }
    }

    fn overlapping_solids(&mut self) -> Vec<[Slot; 2]> {
        /// In a pile, each is pushed off only this many others in a tick.
        const MAX_PARTNERS: usize = 8;
        let mut solid: Vec<Slot> = self
            .living()
            .filter(|seat| self.avatar(*seat).solid)
            .map(Seat::slot)
            .collect();
        if self
            .census()
            .any(|(kind, _)| self.catalog.bichos[kind].solid)
        {
            solid.extend(
                self.bichos()
                    .filter(|slot| self.catalog.bichos[self.body(*slot).kind].solid),
            );
        }
        solid.retain(|slot| self.properties(*slot).attachment.is_none());
        solid.sort_unstable();
        let mut pairs = Vec::new();
        if solid.len() < 2 {
            return pairs;
        }
        self.grid.begin_sweep();
        for a in solid.iter().copied() {
            if self.grid.is_overworked() {
                self.note_limit(Limit::Shoves);
                break;
            }
            let near = self.overlapping(self.body(a).pos, self.body(a).half);
            let partners = near
                .into_iter()
                .filter(|b| *b > a && solid.binary_search(b).is_ok());
            pairs.extend(partners.take(MAX_PARTNERS).map(|b| [a, b]));
        }
        pairs
    }

    /// Gives one side of an elastic collision its part. The length of `away` is its share of the whole.
    fn shove(&mut self, slot: Slot, away: DVec2, depth: f64, closing_speed: f64) {
        let before = *self.body(slot);
        // It is moved as if by a velocity, so that walls stop it.
        let mut pushed = Body {
            vel: units::within(units::round(away * depth), units::FASTEST),
            ..before
        };
        self.stage.move_body(
            &mut pushed,
            Collider::sliding(self.shape(slot), &self.stage),
        );
        self.set_pos(slot, pushed.pos);
        if slot
            .seat()
            .is_none_or(|seat| !self.avatar(seat).controls.walks())
        {
            self.set_vel(slot, before.vel + units::round(away * 2.0 * closing_speed));
        }
    }
}
