//! All the state of a match, with motion, collision and weapons. Server and client share it, and it knows no rule.

mod changes;
mod entity;
mod forces;
mod grid;
mod input;
mod limits;
mod motion;
mod openings;
mod path;
mod populate;
mod queries;
mod reload;
mod screen;
mod stage;
pub mod units;
mod walls;
mod weapons;

use std::{
    cell::RefCell,
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

pub use changes::{Changes, Cue, Dirty, Spot, TileRun};
pub use entity::*;
pub use forces::Attractor;
use glam::IVec2;
pub use input::{Control, Input};
pub use limits::Limit;
pub use openings::{Opening, OpeningQuery};
pub use queries::Filter;
pub use screen::*;
pub use stage::{Cell, Outcome, Scene, Stage, Winner};
pub use units::{Angle, Tick};
pub use weapons::{Beam, MAX_REWIND, Shot, StampedInput};

use crate::content::{
    Avatar, Bicho, Catalog, Color, Id, Motion, Walls,
    limits::{ENTITIES, PLAYERS},
};

/// The arena and everyone in it.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub catalog: Arc<Catalog>,
    pub tick: Tick,
    pub scene: Scene,
    pub stage: Stage,
    pub outcome: Outcome,
    /// By slot.
    pub bodies: Vec<Body>,
    pub entities: Vec<Entity>,
    /// By seat.
    pub pilots: Vec<Pilot>,
    pub players: Vec<Player>,
    pub screens: Screens,
    pub attractors: Vec<Attractor>,
    /// The taken seats, in join order.
    pub seats: Vec<Seat>,
    /// Whether to keep what judging late shots needs.
    pub remembers: bool,
    /// The bichos in spawn order, with those removed since the last `take_changes`.
    order: Vec<Slot>,
    /// How many bichos there are of each type.
    census: Vec<u32>,
    population: usize,
    /// Bichos that may need more than motion on each tick: those that seek, flee or are attached.
    followers: usize,
    /// Whether any bicho of this level has appeared as another type.
    disguises: bool,
    /// Whether any entity of this level has had a line to another.
    has_lines: bool,
    /// Queries can meet limits too, so it is written through a shared reference.
    limits_met: RefCell<BTreeSet<Limit>>,
    last_id: u32,
    freed: VecDeque<Slot>,
    past: VecDeque<Vec<IVec2>>,
    driven: Vec<Slot>,
    /// Where fast bichos were before this tick, in slot order.
    sweeps: Vec<(Slot, IVec2)>,
    grid: grid::Grid,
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
            census: vec![0; catalog.bichos.all.len()],
            catalog,
            ..Self::default()
        }
    }

    /// Empties the arena for a new level. Players keep their seats.
    pub fn begin(&mut self, scene: Scene, stage: Stage) {
        let mut fresh = Self::new(self.catalog.clone(), self.tick);
        for seat in &self.seats {
            fresh.entities[seat.index()].id = self.players[seat.index()].id;
        }
        let (players, seats) = (std::mem::take(&mut self.players), std::mem::take(&mut self.seats));
        *self = Self { scene, stage, players, seats, last_id: self.last_id, remembers: self.remembers, ..fresh };
    }

    /// Ticks since the level started.
    pub fn age(&self) -> u32 {
        self.tick.since(self.scene.started)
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
    pub fn traits(&self, slot: Slot) -> &Traits {
        &self.entities[slot.index()].traits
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
        self.order.iter().copied().filter(|slot| self.body(*slot).exists())
    }

    /// The seats whose avatars are in the arena.
    pub fn living(&self) -> impl Iterator<Item = Seat> {
        self.seats.iter().copied().filter(|seat| self.exists(seat.slot()))
    }

    /// The bichos, then the avatars.
    pub fn everything(&self) -> impl Iterator<Item = Slot> {
        self.bichos().chain(self.living().map(Seat::slot))
    }

    /// The types that are in the arena, and how many of each.
    pub fn census(&self) -> impl Iterator<Item = (Id<Bicho>, u32)> {
        (0..).map(Id::new).zip(self.census.iter().copied()).take(self.census.len()).filter(|(_, count)| *count > 0)
    }

    /// A player's colour, or the team's.
    pub fn color_of(&self, seat: Seat) -> Color {
        let player = &self.players[seat.index()];
        let team = player.team.and_then(|team| self.catalog.modes[self.scene.mode].teams.get(usize::from(team)));
        team.map_or(player.named_color().1, |team| team.color)
    }

    /// An entity's colour in effects.
    pub fn hue(&self, slot: Slot) -> Color {
        self.traits(slot)
            .tint
            .unwrap_or_else(|| slot.seat().map_or_else(|| self.shown(slot).color, |seat| self.color_of(seat)))
    }

    pub fn death_effect(&self, slot: Slot) -> Option<Id<crate::content::Effect>> {
        slot.seat().map_or_else(|| self.shown(slot).death, |seat| self.avatar(seat).death)
    }

    /// The traits that an entity of this look has unless told otherwise.
    pub fn default_traits(&self, slot: Slot, shown: u16) -> Traits {
        match slot.seat() {
            Some(_) => Traits::of_avatar(&self.catalog.avatars[Id::new(shown)], &self.catalog),
            None => Traits::of_bicho(&self.catalog.bichos[Id::new(shown)]),
        }
    }

    /// Adds a bicho, unless there are too many.
    pub fn spawn(&mut self, kind: Id<Bicho>, pos: IVec2, vel: IVec2) -> Option<Slot> {
        if self.population >= ENTITIES {
            self.note_limit(Limit::Entities);
            return None;
        }
        let crowded = self.bodies.len() >= Slot::COUNT;
        let rested = |slot: &mut Slot| crowded || self.tick.since(self.entities[slot.index()].gone) > 2 * MAX_REWIND;
        let slot = self.freed.pop_front_if(rested).or((!crowded).then_some(Slot(self.bodies.len() as u32)))?;
        self.put(slot, kind.0, pos, vel);
        if let Some(guise) = self.catalog.bichos[kind].appears_as {
            self.set_shown(slot, guise.0);
        }
        Some(slot)
    }

    /// Makes a slot hold a fresh bicho of a type, or a seat's fresh avatar.
    pub fn put(&mut self, slot: Slot, shown: u16, pos: IVec2, vel: IVec2) {
        if slot.index() >= self.bodies.len() {
            self.bodies.resize(slot.index() + 1, Body::default());
            self.entities.resize(slot.index() + 1, Entity::default());
        }
        self.remove(slot, false);
        let (traits, dirty) = (self.default_traits(slot, shown), self.body(slot).dirty);
        let id = match slot.seat() {
            Some(seat) => {
                self.pilots[seat.index()] = Pilot { aim: self.pilots[seat.index()].aim, ..Pilot::default() };
                self.players[seat.index()].id
            }
            None => {
                if dirty & Dirty::GONE == 0 {
                    self.order.push(slot);
                }
                self.population += 1;
                self.census.get_mut(usize::from(shown)).into_iter().for_each(|count| *count += 1);
                self.next_id()
            }
        };
        self.followers += usize::from(follows(&traits));
        self.entities[slot.index()] = Entity { id, shown, born: self.tick, traits, ..Entity::default() };
        self.bodies[slot.index()] = Body { kind: Id::new(shown), dirty, ..Body::default() };
        self.refit(slot);
        self.mark(slot, Dirty::NEW);
        self.set_pos(slot, pos);
        self.set_vel(slot, vel);
    }

    /// Gives a seat the mode's avatar to read, before it is first in the arena.
    pub fn ready_avatar(&mut self, seat: Seat) {
        let shown = self.catalog.modes[self.scene.mode].avatar.unwrap_or_default().0;
        let traits = self.default_traits(seat.slot(), shown);
        self.entities[seat.index()] = Entity { id: self.players[seat.index()].id, shown, traits, ..Entity::default() };
    }

    /// Puts an avatar back as it was when it was removed.
    pub fn restore_avatar(&mut self, seat: Seat) {
        let Entity { shown, traits, .. } = self.entities[seat.index()].clone();
        self.put(seat.slot(), shown, self.body(seat.slot()).pos, IVec2::ZERO);
        for one in traits.select(Dirty::TRAITS) {
            self.set(seat.slot(), one);
        }
    }

    /// Takes an entity out of the arena; one that `died` shows its death effect.
    pub fn remove(&mut self, slot: Slot, died: bool) {
        if !self.exists(slot) {
            return;
        }
        self.followers -= usize::from(follows(self.traits(slot)));
        self.entities[slot.index()].gone = self.tick;
        self.bodies[slot.index()].path = Path::Absent;
        if slot.seat().is_none() {
            self.population -= 1;
            self.census.get_mut(self.bodies[slot.index()].kind.index()).into_iter().for_each(|count| *count -= 1);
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
        if matches!(self.traits(slot).motion, Motion::Orbit { .. }) {
            self.set(slot, Trait::Anchor(pos));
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
        let pilot = Pilot { drift: units::within(pilot.drift, units::FASTEST), ..pilot };
        if std::mem::replace(&mut self.pilots[seat.index()], pilot) != pilot {
            self.mark(seat.slot(), Dirty::MOVED);
        }
    }

    pub fn set(&mut self, slot: Slot, one: Trait) {
        self.has_lines |= matches!(one, Trait::Line(Some(_)));
        let (exists, traits) = (self.exists(slot), &mut self.entities[slot.index()].traits);
        let before = follows(traits);
        let bit = traits.set(one.bounded());
        if bit != 0 && exists {
            self.followers = self.followers + usize::from(follows(traits)) - usize::from(before);
            self.refit(slot);
            // Clients stop moving what is attached, so they need its motion again when it comes loose.
            self.mark(slot, bit | if before { Dirty::MOVED } else { 0 });
        }
    }

    /// Changes what clients see an entity as.
    pub fn set_shown(&mut self, slot: Slot, shown: u16) {
        if std::mem::replace(&mut self.entities[slot.index()].shown, shown) != shown && self.exists(slot) {
            self.disguises = true;
            self.refit(slot);
            self.mark(slot, Dirty::NEW);
        }
    }

    /// Runs `look` while every bicho is what it appears to be.
    pub fn veiled<R>(&mut self, look: impl FnOnce(&mut Self) -> R) -> R {
        let guise = |slot: Slot| (slot, Id::new(self.entities[slot.index()].shown));
        let all = self.bichos().take_while(|_| self.disguises).map(guise);
        let mut swaps: Vec<(Slot, Id<Bicho>)> = all.filter(|(slot, guise)| self.body(*slot).kind != *guise).collect();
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
    fn refit(&mut self, slot: Slot) {
        let traits = self.traits(slot);
        let plain = slot.seat().is_none() && traits.coasts() && self.shown(slot).walls == Walls::Bounce;
        let dressed =
            traits.sprite.is_some() || traits.tint.is_some() || traits.aura.is_some() || traits.label.is_some();
        let (adorned, half) = (dressed || traits.line.is_some() || traits.parent.is_some(), traits.size / 2);
        let body = &mut self.bodies[slot.index()];
        body.adorned = adorned || self.entities[slot.index()].shown != body.kind.0;
        body.path = if plain && self.stage.is_bare() { Path::Plain } else { Path::General };
        if std::mem::replace(&mut body.half, half) != half {
            self.grid.loosen(slot);
        }
    }

    pub fn set_stat(&mut self, seat: Seat, stat: Stat) {
        let player = &mut self.players[seat.index()];
        let (id, bit) = (player.id, player.set(stat));
        if player.id != id {
            self.entities[seat.index()].id = player.id;
            self.seats.retain(|taken| *taken != seat);
            self.seats.extend((player.id != 0).then_some(seat));
        }
        if bit != 0 {
            *self.changes.stats.entry(seat).or_default() |= bit;
        }
    }

    /// Fills a seat.
    pub fn set_player(&mut self, seat: Seat, player: &Player) {
        player.select(u32::MAX).into_iter().for_each(|stat| self.set_stat(seat, stat));
    }

    /// Empties a seat. What was tied to its player is let go, and does not pass to whoever sits there next.
    pub fn vacate(&mut self, seat: Seat) {
        self.set_player(seat, &Player::default());
        for slot in self.everything().collect::<Vec<_>>() {
            if self.traits(slot).owner == Some(seat) {
                self.set(slot, Trait::Owner(None));
            }
            if self.traits(slot).parent.is_some_and(|(parent, _)| parent == seat.slot()) {
                self.set(slot, Trait::Parent(None));
            }
            if self.traits(slot).line.is_some_and(|line| line.to == seat.slot()) {
                self.set(slot, Trait::Line(None));
            }
        }
    }

    /// Removes the lines to bichos that have gone, before their slots are used again. One to a dead player stays.
    fn drop_loose_lines(&mut self) {
        let has_gone = |slot: Slot| slot.seat().is_none() && !self.exists(slot);
        if !self.has_lines || !self.changes.entities.iter().any(|(slot, _)| has_gone(*slot)) {
            return;
        }
        let is_loose = |slot: &Slot| self.traits(*slot).line.is_some_and(|line| has_gone(line.to));
        for slot in self.everything().filter(is_loose).collect::<Vec<_>>() {
            self.set(slot, Trait::Line(None));
        }
    }

    /// Hashes everything that decides what happens next.
    pub fn digest(&self, hasher: &mut blake3::Hasher) {
        let mut add = |bytes: postcard::Result<Vec<u8>>| _ = hasher.update(&bytes.unwrap_or_default());
        add(postcard::to_stdvec(&(self.tick, self.outcome, &self.stage, &self.players)));
        for slot in self.everything() {
            let (body, entity) = (self.body(slot), &self.entities[slot.index()]);
            let pilot =
                self.pilots.get(slot.index()).map(|pilot| (pilot.stick, pilot.aim, pilot.drift, pilot.loaded_at));
            add(postcard::to_stdvec(&(entity.id, body.kind, entity.shown, body.pos, body.vel, &entity.traits, pilot)));
        }
    }
}

fn follows(traits: &Traits) -> bool {
    traits.parent.is_some() || matches!(traits.motion, Motion::Seek { .. } | Motion::Flee { .. })
}
