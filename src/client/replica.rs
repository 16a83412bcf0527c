//! The client's copy of the world, kept exact by the stream of causes. It runs slightly in the past.

use std::{collections::VecDeque, sync::Arc};

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::Event;
use crate::{
    content::{Catalog, limits},
    net::{
        message::Snapshot,
        ops::{self, Motion, Op},
        stream::Receiver,
        text::{MAX_SHOWN_NAME, clean},
        update::{Chunk, Sample, Update},
    },
    world::{Angle, Attractor, Body, Pilot, Seat, Slot, Stat, Tick, Trait, World, units},
};

/// The server sent what no server sends.
#[derive(Clone, Copy, Debug)]
pub struct Nonsense;

/// What applying ticks brought.
#[derive(Default)]
pub(super) struct News {
    pub events: Vec<Event>,
    /// The client's own shots, which it has usually shown already.
    pub own_shots: Vec<(Seat, Tick)>,
    /// The entities whose future has changed.
    pub touched: Vec<Slot>,
    /// The tiles or the attractors changed, and so may any future.
    pub level_changed: bool,
    pub checks: u32,
    pub desyncs: u32,
}

pub(super) struct Replica {
    pub world: World,
    pub epoch: u8,
    pub own: Vec<Seat>,
    /// The last tick that has come whole.
    pub horizon: Tick,
    pub chunks: Receiver<Chunk>,
    ops: VecDeque<Op>,
    /// How many of `ops` make whole ticks.
    whole: usize,
    /// The recent places of each driven entity, oldest first.
    trails: FxHashMap<Slot, VecDeque<(Tick, IVec2, Angle)>>,
}

impl Replica {
    const MOST_OPS: usize = 1 << 20;
    /// A driven entity goes on straight for this many ticks past its last sample.
    const COASTING: u32 = 8;

    pub fn new(snapshot: Snapshot, catalog: Arc<Catalog>) -> Result<Self, Nonsense> {
        let Snapshot { epoch, seats, tick, scene, stage, outcome, attractors, players, screens, .. } = snapshot;
        let few = attractors.len() <= Attractor::MOST
            && players.len() <= limits::PLAYERS
            && screens.0.values().all(|screen| screen.hud.len() <= 64);
        if !few || !stage.is_sound() || !(1..=crate::net::MAX_LOCAL_PLAYERS).contains(&seats.len()) {
            return Err(Nonsense);
        }
        let mut world = World::new(catalog, tick);
        world.begin(scene, stage);
        (world.outcome, world.attractors, world.screens) = (outcome, attractors, screens);
        for (seat, mut player) in players {
            player.name = clean(&player.name, MAX_SHOWN_NAME);
            world.set_player(seat, &player);
            world.ready_avatar(seat);
        }
        Ok(Self {
            world,
            epoch,
            own: seats,
            horizon: tick,
            chunks: Receiver::new(2048),
            ops: VecDeque::new(),
            whole: 0,
            trails: FxHashMap::default(),
        })
    }

    pub fn driven(&self) -> impl Iterator<Item = Slot> {
        self.trails.keys().copied()
    }

    /// Takes the chunks and samples of an update that was sent at `tick`.
    pub fn receive(&mut self, update: Update, tick: Tick) -> Result<(), Nonsense> {
        update.chunks.into_iter().for_each(|(number, chunk)| self.chunks.receive(number, chunk));
        while let Some(Chunk { closes, bytes }) = self.chunks.take() {
            self.ops.extend(ops::decode(&bytes).filter(|_| self.ops.len() < Self::MOST_OPS).ok_or(Nonsense)?);
            if closes {
                self.horizon = self.horizon + self.ops.range(self.whole..).filter(|op| **op == Op::Tick).count() as u32;
                self.whole = self.ops.len();
            }
        }
        for Sample { slot, pos, aim } in update.samples {
            if let Some(trail) = self
                .trails
                .get_mut(&slot)
                .filter(|trail| trail.len() < 64 && trail.back().is_none_or(|last| last.0 < tick))
            {
                trail.push_back((tick, pos, aim));
            }
        }
        Ok(())
    }

    fn next_op(&mut self, wanted: impl Fn(&Op) -> bool) -> Option<Op> {
        let op = self.ops.pop_front_if(|op| self.whole > 0 && wanted(op))?;
        self.whole -= 1;
        Some(op)
    }

    /// Applies whole ticks up to `until`. `shown` holds the bodies as they are drawn.
    pub fn apply(&mut self, until: Tick, shown: &[Body], news: &mut News) {
        loop {
            while let Some(op) = self.next_op(|op| *op != Op::Tick) {
                self.apply_op(op, shown, news);
            }
            news.touched.extend(self.world.forget_changes());
            if self.world.tick >= until || self.next_op(|_| true).is_none() {
                return;
            }
            while let Some(op) = self.next_op(|op| matches!(op, Op::Steer(..))) {
                self.apply_op(op, shown, news);
            }
            self.world.advance();
            self.follow_trails();
        }
    }

    /// Puts each driven entity between its samples.
    fn follow_trails(&mut self) {
        let tick = self.world.tick;
        for (slot, trail) in &mut self.trails {
            while trail.get(1).is_some_and(|second| second.0 < tick) && trail.len() > 2 {
                trail.pop_front();
            }
            let (Some(&(from, start, start_aim)), Some(&(to, end, end_aim))) =
                (trail.front(), trail.get(1).or(trail.front()))
            else {
                continue;
            };
            let share =
                |tick: Tick| f64::from(tick.min(to + Self::COASTING).since(from)) / f64::from(to.since(from).max(1));
            // A leap of more than 100 px a tick is no motion to draw.
            let leap = (end - start).abs().max_element() / to.since(from).max(1) as i32 > 100 * units::PX;
            let at = |tick: Tick| {
                if leap {
                    if tick < to { start } else { end }
                } else {
                    start + units::round((end - start).as_dvec2() * share(tick))
                }
            };
            let body = &mut self.world.bodies[slot.index()];
            body.pos = units::within(at(tick), units::FARTHEST);
            body.vel = if leap { IVec2::ZERO } else { units::within(body.pos - at(tick - 1), units::FASTEST) };
            if let Some(pilot) = self.world.pilots.get_mut(slot.index()) {
                pilot.aim = start_aim.turned(end_aim.past(start_aim) * share(tick).min(1.0));
            }
        }
    }

    fn set_motion(&mut self, slot: Slot, Motion { pos, vel, pilot }: Motion) {
        self.trails.remove(&slot);
        self.world.bodies[slot.index()].driven = false;
        self.world.set_pos(slot, pos);
        self.world.set_vel(slot, vel);
        slot.seat().into_iter().for_each(|seat| self.world.set_pilot(seat, pilot));
    }

    fn apply_op(&mut self, op: Op, shown: &[Body], news: &mut News) {
        let world = &mut self.world;
        match op {
            Op::Steer(seat, stick, aim) => {
                let pilot = &mut world.pilots[seat.index()];
                *pilot = Pilot { stick, aim: aim.unwrap_or(pilot.aim), ..*pilot };
            }
            Op::Fire(seat, from) => {
                let (pos, aim) = from.unwrap_or((world.body(seat.slot()).pos, world.pilots[seat.index()].aim));
                world.pilots[seat.index()].loaded_at = world.tick + world.traits(seat.slot()).reload;
                if self.own.contains(&seat) {
                    news.own_shots.push((seat, world.tick));
                } else {
                    news.events.extend(Event::shot(world, seat, pos, aim, Vec::new()));
                }
            }
            Op::Gone(slot, died) if world.exists(slot) => {
                let drawn = shown.get(slot.index()).filter(|body| body.exists() && world.traits(slot).parent.is_none());
                news.events.extend(Event::death(world, slot, drawn.unwrap_or(world.body(slot)).pos).filter(|_| died));
                world.remove(slot, died);
                self.trails.remove(&slot);
            }
            Op::Put(slot, shown, motion) => {
                world.put(slot, shown, motion.pos, motion.vel);
                self.set_motion(slot, motion);
                news.events.extend(
                    slot.seat()
                        .filter(|seat| self.own.contains(seat))
                        .map(|seat| Event::Turned(seat, motion.pilot.aim)),
                );
            }
            Op::Trait(slot, one) if world.exists(slot) => {
                let hurt = matches!(one, Trait::Health(health) if health < world.traits(slot).health);
                news.events
                    .extend((hurt && world.entities[slot.index()].born < world.tick).then_some(Event::Hurt(slot)));
                world.set(slot, one);
            }
            Op::Move(slot, motion) if world.exists(slot) => {
                let turned =
                    |seat: &Seat| self.own.contains(seat) && world.pilots[seat.index()].aim != motion.pilot.aim;
                news.events.extend(slot.seat().filter(turned).map(|seat| Event::Turned(seat, motion.pilot.aim)));
                self.set_motion(slot, motion);
            }
            Op::Drive(slot) if world.exists(slot) => {
                let Motion { pos, vel, pilot } = Motion::of(world, slot);
                world.bodies[slot.index()].driven = true;
                self.trails.insert(slot, [(world.tick - 1, pos - vel, pilot.aim), (world.tick, pos, pilot.aim)].into());
            }
            Op::Stat(seat, Stat::Name(name)) => world.set_stat(seat, Stat::Name(clean(&name, MAX_SHOWN_NAME))),
            Op::Stat(seat, stat) => world.set_stat(seat, stat),
            Op::Tiles(run) => {
                (run.first..run.first.saturating_add(run.len).min(world.stage.cells.len() as u32))
                    .for_each(|index| world.set_tile(index, run.cell));
                news.level_changed = true;
            }
            Op::Cue(cue) => news.events.extend(Event::cue(world, cue)),
            Op::Attractor(index, attractor) => {
                world.attractors.truncate(usize::from(index).min(Attractor::MOST));
                world.attractors.extend(attractor);
                news.level_changed = true;
            }
            Op::Outcome(outcome) => {
                world.outcome = outcome;
                news.events.push(Event::Ended(outcome));
            }
            Op::Check(sum) => {
                let ballistic = (0..).map(Slot).zip(&world.bodies).filter(|(_, body)| body.exists() && !body.driven);
                news.checks += 1;
                news.desyncs += u32::from(ops::checksum(world, ballistic.map(|(slot, _)| slot)) != sum);
            }
            Op::Tick | Op::Gone(..) | Op::Trait(..) | Op::Move(..) | Op::Drive(_) => {}
        }
    }
}
