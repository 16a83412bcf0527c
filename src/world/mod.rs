//! All the state of a match, with motion, collision and weapons. Server and client share it, and it knows no rule.

mod avatar;
mod bodies;
mod changes;
mod digest;
mod entity;
mod forces;
mod grid;
mod hud;
mod input;
mod limits;
mod motion;
mod moves;
mod navigation;
mod openings;
mod optics;
mod path;
mod pause;
mod players;
mod populate;
mod queries;
mod reload;
mod screen;
mod sight;
mod stage;
mod surfaces;
pub mod units;
mod walls;
mod weapons;

use std::{
    cell::RefCell,
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

pub use bodies::Party;
pub use changes::{Changes, Cue, Dirty, EntityChange, Firing, Muzzle, Spot, Steering, TileRun};
pub use digest::Digest;
pub use entity::*;
pub use forces::Attractor;
use glam::IVec2;
pub use hud::*;
pub use input::{ActionChange, Click, Control, Input};
pub use limits::Limit;
pub use motion::WallHit;
pub use moves::{MoveKeys, MoveState};
pub use navigation::Route;
pub use openings::{Opening, OpeningQuery};
pub use pause::Pause;
pub use populate::Placed;
pub use queries::{Filter, Touch};
pub use screen::*;
pub use sight::{Audience, Gaze, Lamp, Perception};
pub use stage::{Cell, Outcome, Ray, Scene, Stage, Winner};
pub use units::{Angle, Tick};
pub use weapons::{Beam, MAX_REWIND, ProjectileLaunch, Shot, StampedInput};

use crate::content::{
    Avatar, Bicho, Catalog, Color, Id, Mode, Motion, Walls,
    limits::{ENTITIES, PLAYERS},
};

/// What a tick's motion and inputs brought about, all judged before any handler runs.
#[derive(Debug, Default)]
pub struct Happenings {
    pub actions: Vec<ActionChange>,
    pub clicks: Vec<Click>,
    pub shots: Vec<Shot>,
    pub touches: Vec<Touch>,
    pub wall_hits: Vec<WallHit>,
}

/// The arena and everyone in it.
///
/// Change it through its methods, which note each change for [`Self::take_changes`].
#[derive(Clone, Debug, Default)]
pub struct World {
    pub catalog: Arc<Catalog>,
    pub tick: Tick,
    pub scene: Scene,
    pub stage: Stage,
    pub outcome: Outcome,
    pub pause: Pause,
    /// By slot.
    pub bodies: Vec<Body>,
    pub entities: Vec<Entity>,
    /// By seat.
    pub pilots: Vec<Pilot>,
    pub players: Vec<Player>,
    /// By seat: the input on this tick. Clients do not have it.
    pub inputs: Vec<Input>,
    pub screens: Screens,
    pub attractors: Vec<Attractor>,
    /// The taken seats, in join order.
    pub seats: Vec<Seat>,
    /// Whether to keep what judging late shots needs.
    pub keeps_history: bool,
    /// The bichos in spawn order, with those removed since the last `take_changes`.
    order: Vec<Slot>,
    /// How many bichos there are of each type.
    census: Vec<u32>,
    population: usize,
    /// Bichos that may need more than motion on each tick: those that seek, flee or are attached.
    followers: usize,
    /// Whether any bicho of this level has appeared as another type.
    has_disguises: bool,
    /// Whether any entity of this level has been hidden from someone.
    has_secrets: bool,
    /// Whether any entity of this level has had a line to another.
    has_lines: bool,
    /// Queries can meet limits too, so it is written through a shared reference.
    limits_met: RefCell<BTreeSet<Limit>>,
    last_id: u32,
    /// The slots of bichos that have gone, oldest first.
    freed: VecDeque<Slot>,
    /// The places, by slot, at the end of the last ticks, newest first.
    history: VecDeque<Vec<IVec2>>,
    driven: Vec<Slot>,
    /// Where fast bichos were before this tick, in slot order.
    sweeps: Vec<(Slot, IVec2)>,
    /// The solid bodies that have collided on this tick, and so no longer overlap.
    contacts: Vec<[Slot; 2]>,
    /// By slot: how far each bicho that seeks has still to go on this tick.
    way_to_go: Vec<Option<i64>>,
    grid: grid::Grid,
    navigation: navigation::Navigation,
    changes: Changes,
}

impl World {
    pub fn new(catalog: Arc<Catalog>, tick: Tick) -> Self {
        Self {
            tick,
            bodies: vec![Body::default(); PLAYERS],
            entities: vec![Entity::default(); PLAYERS],
            pilots: vec![Pilot::default(); PLAYERS],
            players: vec![Player::default(); PLAYERS],
            inputs: vec![Input::default(); PLAYERS],
            census: vec![0; catalog.bichos.all.len()],
            catalog,
            ..Self::default()
        }
    }

    /// Empties the arena for a new level. Players keep their seats.
    pub fn begin(&mut self, scene: Scene, mut stage: Stage) {
        stage.learn_surfaces(&self.catalog);
        let mut fresh = Self::new(self.catalog.clone(), self.tick);
        for seat in &self.seats {
            fresh.entities[seat.index()].id = self.players[seat.index()].id;
        }
        *self = Self {
            scene,
            stage,
            players: std::mem::take(&mut self.players),
            seats: std::mem::take(&mut self.seats),
            inputs: std::mem::take(&mut self.inputs),
            last_id: self.last_id,
            keeps_history: self.keeps_history,
            ..fresh
        };
    }

    /// Ticks since the level started, without those that were paused.
    pub fn age(&self) -> u32 {
        self.age_at(self.tick)
    }

    /// The same at a tick near the present one.
    pub fn age_at(&self, tick: Tick) -> u32 {
        let tick = if self.pause.is_on { self.tick } else { tick };
        tick.since(self.scene.started)
            .saturating_sub(self.pause.ticks)
    }

    fn note_limit(&self, limit: Limit) {
        self.limits_met.borrow_mut().insert(limit);
    }

    /// The limits that have been met since the last call.
    pub fn take_limits_met(&self) -> BTreeSet<Limit> {
        self.limits_met.take()
    }

    pub fn next_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    #[inline]
    pub fn exists(&self, slot: Slot) -> bool {
        self.bodies.get(slot.index()).is_some_and(Body::exists)
    }

    #[inline]
    pub fn body(&self, slot: Slot) -> &Body {
        &self.bodies[slot.index()]
    }

    #[inline]
    pub fn properties(&self, slot: Slot) -> &Properties {
        &self.entities[slot.index()].properties
    }

    pub fn mode(&self) -> &Mode {
        &self.catalog.modes[self.scene.mode]
    }

    /// The type that a bicho appears to be.
    pub fn shown(&self, slot: Slot) -> &Bicho {
        &self.catalog.bichos[Id::new(self.entities[slot.index()].shown)]
    }

    pub fn avatar(&self, seat: Seat) -> &Avatar {
        &self.catalog.avatars[Id::new(self.entities[seat.index()].shown)]
    }

    /// The bichos, in spawn order.
    pub fn bichos(&self) -> impl Iterator<Item = Slot> {
        self.order
            .iter()
            .copied()
            .filter(|slot| self.body(*slot).exists())
    }

    /// The bichos, then the avatars.
    pub fn everything(&self) -> impl Iterator<Item = Slot> {
        self.bichos().chain(self.living().map(Seat::slot))
    }

    /// The types that are in the arena, and how many of each.
    pub fn census(&self) -> impl Iterator<Item = (Id<Bicho>, u32)> {
        let counts = self.census.iter().copied().enumerate();
        counts
            .filter(|(_, count)| *count > 0)
            .map(|(index, count)| (Id::new(index as u16), count))
    }

    /// How many bichos a filter admits.
    pub fn count(&self, filter: &Filter) -> u32 {
        self.census()
            .filter(|(kind, _)| filter.has(*kind))
            .map(|(_, count)| count)
            .sum()
    }

    /// An entity's colour in effects.
    pub fn effect_color(&self, slot: Slot) -> Color {
        self.properties(slot).tint.unwrap_or_else(|| {
            slot.seat()
                .map_or_else(|| self.shown(slot).color, |seat| self.color_of(seat))
        })
    }

    pub fn death_effect(&self, slot: Slot) -> Option<Id<crate::content::Effect>> {
        slot.seat()
            .map_or_else(|| self.shown(slot).death, |seat| self.avatar(seat).death)
    }

    /// The properties that an entity of this look has unless told otherwise.
    pub fn default_properties(&self, slot: Slot, shown: u16) -> Properties {
        match slot.seat() {
            Some(_) => Properties::of_avatar(&self.catalog.avatars[Id::new(shown)], &self.catalog),
            None => Properties::of_bicho(&self.catalog.bichos[Id::new(shown)]),
        }
    }

    /// Adds a bicho, unless there are too many.
    pub fn spawn(&mut self, kind: Id<Bicho>, pos: IVec2, vel: IVec2) -> Option<Slot> {
        if self.population >= ENTITIES {
            self.note_limit(Limit::Entities);
            return None;
        }
        let slot = self.free_slot()?;
        self.put(slot, kind.0, pos, vel);
        let rotation = self.properties(slot).rotation;
        if rotation.spin.0 != 0.0 {
            self.set(
                slot,
                Property::Rotation(Rotation {
                    since: self.age(),
                    ..rotation
                }),
            );
        }
        if let Some(disguise) = self.catalog.bichos[kind].appears_as {
            self.set_shown(slot, disguise.0);
        }
        Some(slot)
    }

    /// The nearest place to `pos` for a new bicho. One that bounces would otherwise come off the edge as far inside as
    /// it was outside.
    pub fn within_arena(&self, kind: Id<Bicho>, pos: IVec2) -> IVec2 {
        let bicho = &self.catalog.bichos[kind];
        let bounces_off_edges =
            bicho.walls == Walls::Bounce && bicho.motion != Motion::Wrap && !self.stage.wrap;
        if bounces_off_edges {
            pos.clamp(IVec2::ZERO, self.stage.size)
        } else {
            pos
        }
    }

    /// A slot is used again only once no late shot can be aimed at its last bicho, unless there is no other.
    fn free_slot(&mut self) -> Option<Slot> {
        let is_full = self.bodies.len() >= Slot::COUNT;
        let is_rested =
            |slot: &mut Slot| self.tick.since(self.entities[slot.index()].gone) > 2 * MAX_REWIND;
        if is_full {
            return self.freed.pop_front();
        }
        Some(
            self.freed
                .pop_front_if(is_rested)
                .unwrap_or(Slot(self.bodies.len() as u32)),
        )
    }

    /// Makes a slot hold a fresh bicho of a type, or a seat's fresh avatar.
    pub fn put(&mut self, slot: Slot, shown: u16, pos: IVec2, vel: IVec2) {
        if slot.index() >= self.bodies.len() {
            self.bodies.resize(slot.index() + 1, Body::default());
            self.entities.resize(slot.index() + 1, Entity::default());
        }
        self.remove(slot, false);
        let properties = self.default_properties(slot, shown);
        let dirty = self.body(slot).dirty;
        let id = match slot.seat() {
            Some(seat) => {
                self.pilots[seat.index()] = Pilot {
                    aim: self.pilots[seat.index()].aim,
                    ..Pilot::default()
                };
                self.players[seat.index()].id
            }
            None => {
                if dirty & Dirty::GONE == 0 {
                    self.order.push(slot);
                }
                self.population += 1;
                if let Some(count) = self.census.get_mut(usize::from(shown)) {
                    *count += 1;
                }
                self.next_id()
            }
        };
        self.followers += usize::from(follows(&properties));
        self.entities[slot.index()] = Entity {
            id,
            shown,
            born: self.tick,
            properties,
            ..Entity::default()
        };
        self.bodies[slot.index()] = Body {
            kind: Id::new(shown),
            dirty,
            ..Body::default()
        };
        self.refresh_body(slot);
        self.mark(slot, Dirty::NEW);
        self.set_pos(slot, pos);
        self.set_vel(slot, vel);
    }

    /// Takes an entity out of the arena; one that `died` shows its death effect.
    pub fn remove(&mut self, slot: Slot, died: bool) {
        if !self.exists(slot) {
            return;
        }
        self.followers -= usize::from(follows(self.properties(slot)));
        self.entities[slot.index()].gone = self.tick;
        self.bodies[slot.index()].class = MotionClass::Absent;
        if slot.seat().is_none() {
            self.population -= 1;
            if let Some(count) = self.census.get_mut(self.bodies[slot.index()].kind.index()) {
                *count -= 1;
            }
        }
        self.mark(slot, Dirty::GONE | if died { Dirty::DIED } else { 0 });
    }

    pub fn set_pos(&mut self, slot: Slot, pos: IVec2) {
        self.bodies[slot.index()].pos = units::within(pos, units::FARTHEST);
        self.mark(slot, Dirty::MOVED);
        self.grid.loosen(slot);
    }

    /// Puts an entity somewhere for good: an orbit's centre goes with it.
    pub fn relocate(&mut self, slot: Slot, pos: IVec2) {
        self.set_pos(slot, pos);
        if matches!(self.properties(slot).motion, Motion::Orbit { .. }) {
            self.set(slot, Property::Anchor(pos));
        }
    }

    #[inline]
    pub fn set_vel(&mut self, slot: Slot, vel: IVec2) {
        let vel = units::within(vel, units::FASTEST);
        if std::mem::replace(&mut self.bodies[slot.index()].vel, vel) != vel {
            self.mark(slot, Dirty::MOVED);
        }
    }

    pub fn set_pilot(&mut self, seat: Seat, pilot: Pilot) {
        let pilot = Pilot {
            drift: units::within(pilot.drift, units::FASTEST),
            ..pilot
        };
        if std::mem::replace(&mut self.pilots[seat.index()], pilot) != pilot {
            self.mark(seat.slot(), Dirty::MOVED);
        }
    }

    pub fn set(&mut self, slot: Slot, property: Property) {
        self.has_lines |= matches!(property, Property::Line(Some(_)));
        let exists = self.exists(slot);
        let Entity {
            properties, born, ..
        } = &mut self.entities[slot.index()];
        // What it is given just as it appears is no wound.
        if matches!(property, Property::Health(health) if health < properties.health)
            && *born < self.tick
        {
            self.changes.hurt.push(slot);
        }
        let before = follows(properties);
        let bit = properties.set(property.bounded());
        if bit != 0 && exists {
            self.followers =
                self.followers + usize::from(follows(properties)) - usize::from(before);
            self.refresh_body(slot);
            // Clients stop moving what is attached, so they need its motion again when it comes loose.
            self.mark(slot, bit | if before { Dirty::MOVED } else { 0 });
        }
    }

    /// Changes what clients see an entity as.
    pub fn set_shown(&mut self, slot: Slot, shown: u16) {
        if std::mem::replace(&mut self.entities[slot.index()].shown, shown) != shown
            && self.exists(slot)
        {
            self.has_disguises = true;
            self.refresh_body(slot);
            self.mark(slot, Dirty::NEW);
        }
    }

    /// Runs `look` while every bicho is what it appears to be.
    pub fn with_disguises<R>(&mut self, look: impl FnOnce(&mut Self) -> R) -> R {
        let mut swaps: Vec<(Slot, Id<Bicho>)> = Vec::new();
        if self.has_disguises {
            swaps.extend(
                self.bichos()
                    .map(|slot| (slot, Id::new(self.entities[slot.index()].shown))),
            );
            swaps.retain(|(slot, shown)| self.body(*slot).kind != *shown);
        }
        let mut swap = |world: &mut Self| {
            for (slot, kind) in &mut swaps {
                world.census[kind.index()] += 1;
                std::mem::swap(&mut world.bodies[slot.index()].kind, kind);
                world.census[kind.index()] -= 1;
            }
        };
        swap(self);
        let result = look(self);
        swap(self);
        result
    }

    /// Derives what a body caches from the rest of its entity.
    fn refresh_body(&mut self, slot: Slot) {
        let properties = self.properties(slot);
        let is_plain = slot.seat().is_none()
            && properties.is_coasting()
            && self.shown(slot).keeps_its_speed()
            && self.stage.is_bare();
        let has_own_look = properties.sprite.is_some()
            || properties.tint.is_some()
            || properties.aura.is_some()
            || properties.label.is_some()
            || properties.clip.is_some()
            || properties.light > 0
            || properties.rotation != Rotation::default();
        let is_tied = properties.line.is_some() || properties.attachment.is_some();
        let half = properties.size / 2;
        let body = &mut self.bodies[slot.index()];
        let is_disguised = self.entities[slot.index()].shown != body.kind.0;
        body.is_customised = has_own_look || is_tied || is_disguised;
        body.class = if is_plain {
            MotionClass::Plain
        } else {
            MotionClass::General
        };
        if std::mem::replace(&mut body.half, half) != half {
            self.grid.loosen(slot);
        }
    }

    /// Removes the lines to bichos that have gone, before their slots are used again. One to a dead player stays.
    fn drop_loose_lines(&mut self) {
        let has_gone = |slot: Slot| slot.seat().is_none() && !self.exists(slot);
        if !self.has_lines
            || !self
                .changes
                .entities
                .iter()
                .any(|change| has_gone(change.slot))
        {
            return;
        }
        let is_loose = |slot: &Slot| {
            self.properties(*slot)
                .line
                .is_some_and(|line| has_gone(line.to))
        };
        for slot in self.everything().filter(is_loose).collect::<Vec<_>>() {
            self.set(slot, Property::Line(None));
        }
    }
}

/// Whether an entity's motion depends on another's.
fn follows(properties: &Properties) -> bool {
    properties.attachment.is_some()
        || matches!(
            properties.motion,
            Motion::Seek { .. } | Motion::Navigate { .. } | Motion::Flee { .. }
        )
}
