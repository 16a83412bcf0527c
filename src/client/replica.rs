//! The client's copy of the world, kept exact by the stream of causes. It runs slightly in the past.

use std::{collections::VecDeque, sync::Arc};

use rustc_hash::FxHashMap;

use super::trail::{Trail, TrailPoint};
use crate::{
    content::{Catalog, limits},
    frame::{Event, Frame},
    net::{
        MAX_LOCAL_PLAYERS,
        crowd::{Corrections, Course},
        message::Snapshot,
        ops::{self, MotionState, Op},
        stream::Receiver,
        text::{MAX_SHOWN_NAME, clean},
        update::{Chunk, Sample, Update},
    },
    replay::Tap,
    world::{
        Attractor, Body, Muzzle, Screen, Seat, Slot, Stat, Steering, Tick, TileRun, World, units,
    },
};

/// A server that sends more than this ahead of what has been applied is not playing fair.
const MAX_QUEUED_OPS: usize = 1 << 20;
/// How many chunks may be held while an earlier one is missing.
const CHUNK_WINDOW: u16 = 2048;

/// The server sent what no server sends.
#[derive(Clone, Copy, Debug)]
pub struct Malformed;

/// A shot by one of the client's own players, which it has usually shown already.
pub(super) struct OwnShot {
    pub seat: Seat,
    pub tick: Tick,
}

/// What applying ops has brought.
#[derive(Default)]
pub(super) struct Applied {
    pub events: Vec<Event>,
    pub own_shots: Vec<OwnShot>,
    /// The entities whose future has changed.
    pub touched: Vec<Slot>,
    /// The tiles or the attractors changed, and so may any future.
    pub level_changed: bool,
    pub pause_changed: bool,
    pub checks: u32,
    pub desyncs: u32,
}

impl Applied {
    pub fn is_empty(&self) -> bool {
        self.touched.is_empty() && self.events.is_empty() && self.checks == 0
    }
}

pub(super) struct Replica {
    pub world: World,
    pub snapshot_number: u8,
    pub own: Vec<Seat>,
    /// The last tick that has come whole.
    pub received_until: Tick,
    pub chunks: Receiver<Chunk>,
    ops: VecDeque<Op>,
    /// How many of `ops` make whole ticks.
    ready_ops: usize,
    /// One for each driven avatar.
    trails: FxHashMap<Slot, Trail>,
    /// One for each driven bicho.
    courses: FxHashMap<Slot, ShownCourse>,
    /// How far off the server says that a driven bicho may be, in px.
    pub view_error: u16,
    /// It is given each tick once that is whole.
    pub tap: Tap,
    /// No tick has been applied yet.
    is_fresh: bool,
}

/// A driven bicho. It is shown gliding onto its corrected course, and not jumping there.
struct ShownCourse {
    course: Course,
    /// How far from the course it is shown.
    offset: glam::IVec2,
}

fn is_within_limits(snapshot: &Snapshot) -> bool {
    snapshot.attractors.len() <= Attractor::MAX
        && snapshot.players.len() <= limits::PLAYERS
        && snapshot
            .screens
            .0
            .values()
            .all(|screen| screen.hud.len() <= Screen::MAX_ITEMS)
        && snapshot.scene.is_within_limits()
        && snapshot.stage.is_within_limits()
        && (1..=MAX_LOCAL_PLAYERS).contains(&snapshot.seats.len())
}

impl Replica {
    pub fn new(snapshot: Snapshot, catalog: Arc<Catalog>) -> Result<Self, Malformed> {
        if !is_within_limits(&snapshot) {
            return Err(Malformed);
        }
        let mut world = World::new(catalog, snapshot.tick);
        world.begin(snapshot.scene, snapshot.stage);
        world.outcome = snapshot.outcome;
        world.pause = snapshot.pause;
        world.attractors = snapshot.attractors;
        world.screens = snapshot.screens;
        for (seat, mut player) in snapshot.players {
            player.name = clean(&player.name, MAX_SHOWN_NAME);
            world.set_player(seat, &player);
            world.ready_avatar(seat);
        }
        Ok(Self {
            world,
            snapshot_number: snapshot.snapshot_number,
            own: snapshot.seats,
            received_until: snapshot.tick,
            chunks: Receiver::new(CHUNK_WINDOW),
            ops: VecDeque::new(),
            ready_ops: 0,
            trails: FxHashMap::default(),
            courses: FxHashMap::default(),
            view_error: 0,
            tap: Tap::default(),
            is_fresh: true,
        })
    }

    pub fn driven(&self) -> impl Iterator<Item = Slot> {
        self.trails.keys().chain(self.courses.keys()).copied()
    }

    /// Queues the chunks and samples of an update that was sent at `tick`.
    pub fn handle_update(&mut self, update: Update, tick: Tick) -> Result<(), Malformed> {
        for (number, chunk) in update.chunks {
            self.chunks.receive(number, chunk);
        }
        while let Some(chunk) = self.chunks.take() {
            if self.ops.len() >= MAX_QUEUED_OPS {
                return Err(Malformed);
            }
            self.ops.extend(ops::decode(&chunk.bytes).ok_or(Malformed)?);
            if chunk.ends_tick {
                let new_ticks = self
                    .ops
                    .range(self.ready_ops..)
                    .filter(|op| **op == Op::Tick)
                    .count();
                self.received_until = self.received_until + new_ticks as u32;
                self.ready_ops = self.ops.len();
            }
        }
        for Sample { slot, pos, aim } in update.samples {
            if let Some(trail) = self.trails.get_mut(&slot) {
                trail.push(TrailPoint { tick, pos, aim });
            }
        }
        Ok(())
    }

    fn pop_op_if(&mut self, wanted: impl Fn(&Op) -> bool) -> Option<Op> {
        let op = self
            .ops
            .pop_front_if(|op| self.ready_ops > 0 && wanted(op))?;
        self.ready_ops -= 1;
        Some(op)
    }

    /// Applies whole ticks up to `until`. `drawn` holds the bodies as they are drawn.
    pub fn apply(&mut self, until: Tick, drawn: &[Body]) -> Applied {
        let mut applied = Applied::default();
        loop {
            while let Some(op) = self.pop_op_if(|op| *op != Op::Tick) {
                self.apply_op(op, drawn, &mut applied);
            }
            let hurt = self.world.take_hurt();
            self.show(hurt.into_iter().map(Event::Hurt), &mut applied);
            applied.touched.extend(self.world.forget_changes());
            if self.world.tick >= until || self.pop_op_if(|op| *op == Op::Tick).is_none() {
                return applied;
            }
            if std::mem::take(&mut self.is_fresh) {
                self.show(
                    Event::of_campaign_run(&self.world, self.own[0]),
                    &mut applied,
                );
            }
            self.record();
            while let Some(op) = self.pop_op_if(|op| matches!(op, Op::Steer(_))) {
                self.apply_op(op, drawn, &mut applied);
            }
            self.world.advance();
            self.follow_trails();
            if !self.world.pause.is_on {
                self.follow_courses();
            }
        }
    }

    /// Passes events on to the view, and to the replay.
    fn show(&self, events: impl IntoIterator<Item = Event>, applied: &mut Applied) {
        for event in events {
            self.tap.with(|recorder| recorder.add_event(event.clone()));
            applied.events.push(event);
        }
    }

    /// Gives events to the replay alone. The view has had them as they were predicted.
    fn record_events<E: IntoIterator<Item = Event>>(&self, events: impl FnOnce() -> E) {
        self.tap.with(|recorder| {
            for event in events() {
                recorder.add_event(event);
            }
        });
    }

    fn record(&self) {
        let world = &self.world;
        for seat in self
            .own
            .iter()
            .copied()
            .filter(|seat| world.exists(seat.slot()))
        {
            let started = world.pilots[seat.index()].moves.started;
            self.record_events(|| {
                Event::of_moves(world, seat, started, world.body(seat.slot()).pos)
            });
        }
        self.tap.with(|recorder| {
            let mut frame = Frame::of(world, 0.0);
            for participant in &mut frame.players {
                participant.is_local = self.own.contains(&participant.seat);
            }
            recorder.record(&frame, &[]);
        });
    }

    fn follow_courses(&mut self) {
        for (slot, shown) in &mut self.courses {
            shown.course.advance();
            let glide = shown.offset / 2 - shown.offset;
            shown.offset += glide;
            let body = &mut self.world.bodies[slot.index()];
            body.pos = units::within(shown.course.pos + shown.offset, units::FARTHEST);
            body.vel = units::within(shown.course.vel(), units::FASTEST);
        }
    }

    fn correct(&mut self, corrections: &Corrections) {
        /// A longer correction is a teleport.
        const MAX_GLIDE: i32 = 48 * units::PX;
        self.view_error = corrections.view_error;
        for correction in &corrections.list {
            let Some(shown) = self.courses.get_mut(&correction.slot) else {
                continue;
            };
            shown.course.apply(correction, corrections.coarseness);
            let body = &mut self.world.bodies[correction.slot.index()];
            let offset = body.pos - shown.course.pos;
            shown.offset = if offset.abs().max_element() <= MAX_GLIDE {
                offset / 2
            } else {
                glam::IVec2::ZERO
            };
            body.pos = shown.course.pos + shown.offset;
        }
    }

    fn start_driving(&mut self, slot: Slot) {
        let world = &mut self.world;
        world.bodies[slot.index()].driven = true;
        let motion = MotionState::of(world, slot);
        if slot.seat().is_some() {
            self.trails.insert(slot, Trail::new(world.tick, motion));
        } else {
            self.courses.insert(
                slot,
                ShownCourse {
                    course: Course::new(motion.pos, motion.vel),
                    offset: glam::IVec2::ZERO,
                },
            );
        }
    }

    fn stop_driving(&mut self, slot: Slot) {
        self.trails.remove(&slot);
        self.courses.remove(&slot);
    }

    fn follow_trails(&mut self) {
        for (slot, trail) in &mut self.trails {
            let pose = trail.pose_at(self.world.tick);
            let body = &mut self.world.bodies[slot.index()];
            body.pos = pose.pos;
            body.vel = pose.vel;
            if let Some(seat) = slot.seat() {
                self.world.pilots[seat.index()].aim = pose.aim;
            }
        }
    }

    fn apply_op(&mut self, op: Op, drawn: &[Body], applied: &mut Applied) {
        let world = &mut self.world;
        match op {
            Op::Tick => {}
            Op::Remove { slot, .. }
            | Op::Set { slot, .. }
            | Op::Move { slot, .. }
            | Op::Drive(slot)
                if !world.exists(slot) => {}
            Op::Steer(Steering {
                seat,
                stick,
                aim,
                keys,
            }) => {
                let pilot = &mut world.pilots[seat.index()];
                pilot.stick = stick;
                pilot.aim = aim.unwrap_or(pilot.aim);
                pilot.moves.keys = keys.unwrap_or(pilot.moves.keys);
            }
            Op::Fire { seat, muzzle } => self.fire(seat, muzzle, applied),
            Op::Remove { slot, died } => self.remove(slot, died, drawn, applied),
            Op::Put {
                slot,
                shown,
                motion,
            } => {
                world.put(slot, shown, motion.pos, motion.vel);
                self.set_motion(slot, motion);
                if let Some(seat) = self.own_seat(slot) {
                    applied.events.push(Event::Turned {
                        seat,
                        aim: motion.pilot.aim,
                    });
                }
            }
            Op::Set { slot, property } => world.set(slot, property),
            Op::Move { slot, motion } => {
                let aim = motion.pilot.aim;
                if let Some(seat) = self.own_seat(slot)
                    && self.world.pilots[seat.index()].aim != aim
                {
                    applied.events.push(Event::Turned { seat, aim });
                }
                self.set_motion(slot, motion);
            }
            Op::Drive(slot) => self.start_driving(slot),
            Op::Correct(corrections) => self.correct(&corrections),
            Op::Moves {
                seat,
                started,
                hook,
            } => self.show_moves(seat, started, hook, applied),
            Op::Pause(is_on) => {
                world.set_paused(is_on);
                applied.pause_changed = true;
            }
            Op::Stat {
                seat,
                stat: Stat::Name(name),
            } => world.set_stat(seat, Stat::Name(clean(&name, MAX_SHOWN_NAME))),
            Op::Stat { seat, stat } => world.set_stat(seat, stat),
            Op::Tiles(run) => self.set_tiles(run, applied),
            Op::Cue(cue) => self.show(Event::of_cue(&self.world, cue), applied),
            Op::Attractor { index, attractor } => {
                world
                    .attractors
                    .truncate(usize::from(index).min(Attractor::MAX));
                world.attractors.extend(attractor);
                applied.level_changed = true;
            }
            Op::Outcome(outcome) => {
                world.outcome = outcome;
                self.show([Event::Ended(outcome)], applied);
                self.show(Event::of_campaign_run(&self.world, self.own[0]), applied);
            }
            Op::Check(sum) => self.check(sum, applied),
        }
    }

    fn show_moves(
        &mut self,
        seat: Seat,
        started: u8,
        hook: Option<(glam::IVec2, u8)>,
        applied: &mut Applied,
    ) {
        let pos = self.world.body(seat.slot()).pos;
        self.show(Event::of_moves(&self.world, seat, started, pos), applied);
        let world = &mut self.world;
        // The moves of an avatar that is not driven have been worked out here.
        if world.body(seat.slot()).driven {
            let moves = &mut world.pilots[seat.index()].moves;
            moves.hook = hook.map(|(bite, _)| bite);
            moves.hook_move = hook.map_or(0, |(_, index)| index);
            // Its keys are not sent, and a hook lets go without its key.
            moves.keys.held = if hook.is_some() { u8::MAX } else { 0 };
        }
    }

    fn own_seat(&self, slot: Slot) -> Option<Seat> {
        slot.seat().filter(|seat| self.own.contains(seat))
    }

    /// Makes an entity ballistic.
    fn set_motion(&mut self, slot: Slot, motion: MotionState) {
        self.stop_driving(slot);
        self.world.bodies[slot.index()].driven = false;
        self.world.set_pos(slot, motion.pos);
        self.world.set_vel(slot, motion.vel);
        if let Some(seat) = slot.seat() {
            self.world.set_pilot(seat, motion.pilot);
        }
    }

    fn fire(&mut self, seat: Seat, muzzle: Option<Muzzle>, applied: &mut Applied) {
        let world = &mut self.world;
        world.pilots[seat.index()].loaded_at = world.tick + world.properties(seat.slot()).reload;
        let world = &self.world;
        let known = Muzzle {
            pos: world.body(seat.slot()).pos,
            aim: world.pilots[seat.index()].aim,
        };
        let events = || Event::of_shot(world, seat, muzzle.unwrap_or(known), Vec::new());
        if self.own.contains(&seat) {
            applied.own_shots.push(OwnShot {
                seat,
                tick: world.tick,
            });
            self.record_events(events);
        } else {
            self.show(events(), applied);
        }
    }

    fn remove(&mut self, slot: Slot, died: bool, drawn: &[Body], applied: &mut Applied) {
        let world = &self.world;
        if died {
            // It dies where the player saw it, which for a ballistic bicho is ahead of the replica.
            let is_free = world.properties(slot).attachment.is_none();
            let seen = drawn
                .get(slot.index())
                .filter(|body| body.exists() && is_free);
            applied.events.extend(Event::of_death(
                world,
                slot,
                seen.unwrap_or(world.body(slot)).pos,
            ));
            self.record_events(|| Event::of_death(world, slot, world.body(slot).pos));
        }
        self.world.remove(slot, died);
        self.stop_driving(slot);
    }
    fn set_tiles(&mut self, run: TileRun, applied: &mut Applied) {
        let end = run
            .first
            .saturating_add(run.len)
            .min(self.world.stage.cells.len() as u32);
        for index in run.first..end {
            self.world.set_tile(index, run.cell);
        }
        applied.level_changed = true;
    }

    fn check(&self, sum: u16, applied: &mut Applied) {
        let ballistic = (0..)
            .map(Slot)
            .zip(&self.world.bodies)
            .filter(|(_, body)| body.exists() && !body.driven);
        applied.checks += 1;
        if ops::checksum(&self.world, ballistic.map(|(slot, _)| slot)) != sum {
            applied.desyncs += 1;
        }
    }
}
