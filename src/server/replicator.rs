//! Replication for one client: what it knows, the stream that keeps that true, and the budget for both.
//!
//! Call [`Replicator::record`] after each tick, and [`Replicator::update`] whenever the client is due an update.

use std::cmp::Reverse;

use glam::IVec2;

use super::{crowd::Crowd, interest::Interest};
use crate::{
    net::{
        Link, Time, Writer,
        ops::{self, MotionState, Op},
        stream::{Ack, Sender},
        update::{Chunk, InputTiming, Sample, Update},
    },
    world::{
        Changes, Cue, Dirty, EntityChange, Firing, Muzzle, Perception, Seat, Slot, Spot, Tick,
        World,
        units::{self, PX},
    },
};

/// What an update takes beside its chunks and samples, at most, and what each chunk takes beside its ops.
const UPDATE_OVERHEAD: usize = 20;
const CHUNK_OVERHEAD: usize = 3;
const UPDATE_ROOM: usize = Link::MAX_PAYLOAD - UPDATE_OVERHEAD;
/// A chunk is closed once it passes this many bytes, so that even with the longest op it fits in an update.
const CHUNK_BYTES: usize = UPDATE_ROOM - ops::MAX_OP_BYTES;
/// No sample is longer.
const MAX_SAMPLE_BYTES: usize = 2 * Sample::BYTES;

/// A client that is this many chunks behind gets a new snapshot instead.
const MAX_LEAD: usize = 1000;
/// More than fit in the time that a silent peer is given.
const MAX_SENDS: u8 = 100;
/// How many updates' bursts may be on their way at once.
const BURSTS_IN_FLIGHT: usize = 8;
/// Every update has one chunk, however small. This many more may be on their way, so that a slow link still gets news.
const SMALL_CHUNKS_IN_FLIGHT: usize = 150;

const UPDATES_BETWEEN_CHECKS: u32 = 30;
const UPDATES_BETWEEN_SWEEPS: u32 = 6;
/// What is known is dropped only this far out of range, so that nothing flickers at the edge.
const DROP_MARGIN: i32 = 200 * PX;

/// What a client knows of an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Known {
    #[default]
    Not,
    Ballistic,
    Driven,
    /// It changed while the stream was over its budget, and must be sent afresh.
    Stale,
}

/// How much a client may be sent.
#[derive(Clone, Copy, Debug)]
pub struct UpdateBudget {
    /// The bytes of a usual update.
    pub usual: usize,
    /// The chunks of one update, while there are entities that the client does not know yet.
    pub burst: usize,
}

pub struct Replicator {
    /// Numbers the client's snapshots.
    pub snapshot_number: u8,
    /// See [`crate::game::Match::epoch`].
    pub match_epoch: u32,
    pub interest: Interest,
    budget: UpdateBudget,
    /// By slot.
    known: Vec<Known>,
    /// By seat.
    last_sampled: Vec<Tick>,
    crowd: Crowd,
    /// By slot, for the tick that is being recorded. It is empty while nothing can be hidden.
    hidden: Vec<bool>,
    /// There may be entities in range that are not known, or stale.
    is_behind: bool,
    /// The world's count at the last tick, by which a paused tick is known.
    pub paused_ticks: u32,
    /// The chunk that is being filled.
    writer: Writer,
    chunks_since_update: usize,
    sender: Sender<Chunk>,
    updates_sent: u32,
}

impl Replicator {
    pub fn new(
        snapshot_number: u8,
        match_epoch: u32,
        own: Vec<Seat>,
        budget: UpdateBudget,
    ) -> Self {
        Self {
            snapshot_number,
            match_epoch,
            interest: Interest { own, focus: None },
            budget,
            known: Vec::new(),
            last_sampled: vec![Tick(0); crate::content::limits::PLAYERS],
            crowd: Crowd::new(),
            hidden: Vec::new(),
            is_behind: true,
            paused_ticks: 0,
            writer: Writer::default(),
            chunks_since_update: 0,
            sender: Sender::default(),
            updates_sent: 0,
        }
    }

    /// Whether the client has fallen so far behind that starting again is cheaper.
    pub fn is_swamped(&self) -> bool {
        self.sender.lead() > MAX_LEAD
    }

    /// Whether a chunk has been sent so often that it will never arrive, as on a path that drops large datagrams.
    pub fn is_stalled(&self) -> bool {
        self.sender.failed_sends() > MAX_SENDS
    }

    /// How far off the client's view of a driven bicho may be, in px.
    pub fn view_error(&self) -> f32 {
        self.crowd.view_error
    }

    pub fn acknowledge(&mut self, ack: Ack) {
        self.sender.acknowledge(ack);
    }

    fn write(&mut self, op: &Op) {
        self.writer.op(op);
        if self.writer.size() > CHUNK_BYTES {
            self.close_chunk(false);
        }
    }

    fn close_chunk(&mut self, ends_tick: bool) {
        let bytes = std::mem::take(&mut self.writer).finish();
        self.sender.push(Chunk { ends_tick, bytes });
        self.chunks_since_update += 1;
    }

    /// Whether the budget allows ops that could wait.
    fn has_room(&self) -> bool {
        let mut max_in_flight = BURSTS_IN_FLIGHT * self.budget.burst;
        if self.chunks_since_update == 0 {
            max_in_flight += SMALL_CHUNKS_IN_FLIGHT;
        }
        self.chunks_since_update + 1 < self.budget.burst
            && self.sender.unacknowledged() < max_in_flight
    }

    /// Adds one tick to the stream.
    pub fn record(&mut self, world: &World, changes: &Changes) {
        self.known.resize(world.bodies.len(), Known::Not);
        let own = self.interest.own.clone();
        let perception = world.perception(&own);
        self.note_hidden(world, changes, perception.as_ref());
        self.write(&Op::Tick);
        if world.pause.ticks == self.paused_ticks {
            self.crowd.advance();
        }
        self.paused_ticks = world.pause.ticks;
        for steering in &changes.steered {
            let slot = steering.seat.slot();
            if self.known[slot.index()] == Known::Ballistic && !self.is_hidden(slot) {
                self.write(&Op::Steer(*steering));
            }
        }
        self.withdraw_hidden();
        for firing in &changes.fired {
            if !self.is_hidden(firing.seat.slot()) {
                self.record_shot(world, *firing);
            }
        }
        for seat in &changes.moved {
            self.record_moves(world, *seat);
        }
        for (&seat, &bits) in &changes.stats {
            for stat in world.players[seat.index()].select(bits) {
                self.write(&Op::Stat { seat, stat });
            }
        }
        for run in &changes.tiles {
            self.write(&Op::Tiles(*run));
        }
        for change in &changes.entities {
            if !self.is_hidden(change.slot) {
                self.record_entity(world, *change);
            }
        }
        for cue in &changes.cues {
            if perception
                .as_ref()
                .is_none_or(|perception| cue.reaches(perception))
            {
                self.record_cue(world, cue);
            }
        }
        if changes.attractors {
            let list = world.attractors.iter().copied().map(Some).chain([None]);
            for (index, attractor) in (0..).zip(list) {
                self.write(&Op::Attractor { index, attractor });
            }
        }
        if changes.outcome {
            self.write(&Op::Outcome(world.outcome));
        }
        if changes.pause {
            self.write(&Op::Pause(world.pause.is_on));
        }
    }

    /// Works out which of the entities that are in the arena, or have just left it, the client may not be told of.
    fn note_hidden(&mut self, world: &World, changes: &Changes, perception: Option<&Perception>) {
        // What was hidden may have come into view.
        self.is_behind |= !self.hidden.is_empty() && perception.is_none();
        self.hidden.clear();
        let Some(perception) = perception else { return };
        self.hidden.resize(world.bodies.len(), false);
        let gone = changes
            .entities
            .iter()
            .map(|change| change.slot)
            .filter(|slot| !world.exists(*slot));
        for slot in world.everything().chain(gone) {
            self.hidden[slot.index()] = !perception.sees(slot);
        }
    }

    fn is_hidden(&self, slot: Slot) -> bool {
        self.hidden.get(slot.index()) == Some(&true)
    }

    /// Takes from the client what it can no longer see.
    fn withdraw_hidden(&mut self) {
        for slot in (0..self.hidden.len() as u32).map(Slot) {
            if self.is_hidden(slot) && self.known[slot.index()] != Known::Not {
                self.remove(slot, false);
            }
        }
    }

    fn remove(&mut self, slot: Slot, died: bool) {
        self.known[slot.index()] = Known::Not;
        self.crowd.stop(slot);
        self.write(&Op::Remove { slot, died });
    }

    /// A client sees its own avatars' moves by predicting them.
    fn record_moves(&mut self, world: &World, seat: Seat) {
        let is_known = matches!(self.known[seat.index()], Known::Ballistic | Known::Driven);
        if is_known && !self.interest.is_own(seat.slot()) {
            let moves = world.pilots[seat.index()].moves;
            let hook = moves.hook.map(|bite| (bite, moves.hook_move));
            self.write(&Op::Moves {
                seat,
                started: moves.started,
                hook,
            });
        }
    }

    fn record_shot(&mut self, world: &World, Firing { seat, muzzle }: Firing) {
        if matches!(self.known[seat.index()], Known::Ballistic | Known::Driven) {
            return self.write(&Op::Fire { seat, muzzle: None });
        }
        // A beam from out of range may still cross the screen.
        let is_in_line = |axis: IVec2| {
            self.interest
                .covers(world, muzzle.pos, axis * units::FARTHEST)
        };
        if is_in_line(IVec2::X) || is_in_line(IVec2::Y) {
            let whole_px = muzzle.pos / PX * PX;
            self.write(&Op::Fire {
                seat,
                muzzle: Some(Muzzle {
                    pos: whole_px,
                    ..muzzle
                }),
            });
        }
    }

    fn record_entity(&mut self, world: &World, change: EntityChange) {
        let slot = change.slot;
        if change.has(Dirty::GONE) && self.known[slot.index()] != Known::Not {
            self.remove(slot, change.has(Dirty::DIED));
        }
        let body = world.body(slot);
        let is_bicho = slot.seat().is_none();
        if !body.exists() {
            // One that lived for less than a tick, like a shell fired at a wall, is seen only by its end.
            let was_brief = is_bicho && change.has(Dirty::NEW) && change.has(Dirty::DIED);
            if was_brief && let Some(effect) = world.death_effect(slot) {
                self.record_cue(
                    world,
                    &Cue::Effect {
                        effect,
                        spot: Spot::On(slot),
                        color: None,
                    },
                );
            }
            return;
        }

        let must_wait = is_bicho && !self.has_room();
        match self.known[slot.index()] {
            Known::Not if !self.interest.covers(world, body.pos, body.half) => {}
            Known::Not if must_wait => self.is_behind = true,
            Known::Not => self.introduce(world, slot),
            known if known == Known::Stale || must_wait => {
                self.known[slot.index()] = Known::Stale;
                self.is_behind = true;
            }
            _ if change.has(Dirty::NEW) => self.introduce(world, slot),
            _ => self.record_change(world, change),
        }
    }

    /// Tells the client all about an entity.
    fn introduce(&mut self, world: &World, slot: Slot) {
        let shown = world.entities[slot.index()].shown;
        self.write(&Op::Put {
            slot,
            shown,
            motion: MotionState::of(world, slot),
        });
        let properties = world.properties(slot);
        for property in
            properties.select(properties.differences(&world.default_properties(slot, shown)))
        {
            self.write(&Op::Set { slot, property });
        }
        self.known[slot.index()] = Known::Ballistic;
        self.crowd.stop(slot);
        if self.is_driven_for_client(world, slot) {
            self.start_driving(world, slot);
        }
    }

    /// For an entity that the client knows.
    fn record_change(&mut self, world: &World, change: EntityChange) {
        let slot = change.slot;
        for property in world
            .properties(slot)
            .select(change.bits & Dirty::PROPERTIES)
        {
            self.write(&Op::Set { slot, property });
        }
        let was_driven = self.known[slot.index()] == Known::Driven;
        if self.is_driven_for_client(world, slot) {
            if !was_driven {
                self.write(&Op::Move {
                    slot,
                    motion: MotionState::of(world, slot),
                });
                self.start_driving(world, slot);
            }
        } else if was_driven || change.has(Dirty::MOVED) {
            self.crowd.stop(slot);
            self.known[slot.index()] = Known::Ballistic;
            self.write(&Op::Move {
                slot,
                motion: MotionState::of(world, slot),
            });
        }
    }

    /// A client predicts its own avatars, so it is always told of them exactly.
    fn is_driven_for_client(&self, world: &World, slot: Slot) -> bool {
        world.body(slot).driven && !self.interest.is_own(slot)
    }

    /// Must follow an op that gives the entity's exact motion.
    fn start_driving(&mut self, world: &World, slot: Slot) {
        if slot.seat().is_none() {
            self.crowd.start(world, slot);
        }
        self.known[slot.index()] = Known::Driven;
        self.write(&Op::Drive(slot));
    }

    fn record_cue(&mut self, world: &World, cue: &Cue) {
        let cue = match *cue {
            // The client cannot put it on an entity that it does not know.
            Cue::Effect {
                effect,
                spot: Spot::On(slot),
                color,
            } if self.known[slot.index()] == Known::Not => Cue::Effect {
                effect,
                spot: Spot::At(units::px(world.body(slot).pos).as_i16vec2()),
                color: color.or(Some(world.effect_color(slot))),
            },
            _ => cue.clone(),
        };
        let is_in_range = match cue {
            Cue::Effect {
                spot: Spot::At(pos),
                ..
            }
            | Cue::Sound { pos: Some(pos), .. }
            | Cue::Popup { pos, .. } => {
                self.interest
                    .covers(world, pos.as_ivec2() * PX, IVec2::ZERO)
            }
            _ => true,
        };
        if is_in_range && self.has_room() {
            self.write(&Op::Cue(cue));
        }
    }

    /// Introduces what has come into range, as far as there is room, and drops what has left it.
    fn sweep(&mut self, world: &World) {
        self.is_behind = false;
        for (slot, body) in (0..)
            .map(Slot)
            .zip(&world.bodies)
            .filter(|(_, body)| body.exists())
        {
            let known = self.known[slot.index()];
            let margin = if known == Known::Not { 0 } else { DROP_MARGIN };
            let is_in_range =
                !self.is_hidden(slot) && self.interest.covers(world, body.pos, body.half + margin);
            let is_up_to_date = match known {
                Known::Not => !is_in_range,
                Known::Ballistic | Known::Driven => is_in_range,
                Known::Stale => false,
            };
            if is_up_to_date {
                continue;
            }
            if !self.has_room() {
                self.is_behind = true;
                return;
            }
            if is_in_range {
                self.introduce(world, slot);
            } else {
                self.remove(slot, false);
            }
        }
    }

    /// The payloads of one update: usually one, and more in a burst.
    pub fn update(
        &mut self,
        world: &World,
        link: &Link,
        input_timing: Option<InputTiming>,
        now: Time,
    ) -> Vec<Vec<u8>> {
        self.crowd
            .heed_link(link.queueing_delay(), self.sender.unacknowledged());
        self.finish_ticks(world);
        let mut packer = Packer::new(Update {
            snapshot_number: self.snapshot_number,
            tick: world.tick.0 as u16,
            input_timing,
            ..Update::default()
        });
        let mut chunk_bytes = 0;
        for (number, chunk) in self.sender.due(link.resend_policy(now, self.budget.usual)) {
            let bytes = chunk.bytes.len() + CHUNK_OVERHEAD;
            packer
                .with_room_for(bytes)
                .chunks
                .push((number, chunk.clone()));
            chunk_bytes += bytes;
            if packer.updates.len() > 2 * self.budget.burst {
                break;
            }
        }
        // Samples always have half of the budget, so that a busy stream does not freeze the driven.
        let sample_bytes = self
            .budget
            .usual
            .saturating_sub(chunk_bytes)
            .max(self.budget.usual / 2);
        for samples in self
            .samples(world, sample_bytes / Sample::BYTES)
            .chunks(UPDATE_ROOM / MAX_SAMPLE_BYTES)
        {
            packer
                .with_room_for(samples.len() * MAX_SAMPLE_BYTES)
                .samples
                .extend_from_slice(samples);
        }
        packer.updates.iter().map(Update::encode).collect()
    }

    /// Adds what is written only now and then, and closes the last chunk.
    fn finish_ticks(&mut self, world: &World) {
        self.known.resize(world.bodies.len(), Known::Not);
        self.updates_sent += 1;
        let is_sweep_due = self.updates_sent.is_multiple_of(UPDATES_BETWEEN_SWEEPS)
            && self.interest.is_limited(world);
        if self.updates_sent == 1 {
            // No tick may have been recorded since the snapshot.
            let own = self.interest.own.clone();
            self.note_hidden(world, &Changes::default(), world.perception(&own).as_ref());
        }
        if self.is_behind || is_sweep_due || !self.hidden.is_empty() {
            self.sweep(world);
        }
        if self.sender.unacknowledged()
            < BURSTS_IN_FLIGHT * self.budget.burst + SMALL_CHUNKS_IN_FLIGHT
        {
            let eyes: Vec<IVec2> = self.interest.eyes(world).collect();
            for corrections in self.crowd.corrections(world, &eyes, self.budget.usual) {
                self.write(&Op::Correct(corrections));
            }
        }
        if self.updates_sent.is_multiple_of(UPDATES_BETWEEN_CHECKS) && !self.is_behind {
            let ballistic = (0..)
                .map(Slot)
                .zip(&self.known)
                .filter(|(_, known)| **known == Known::Ballistic);
            self.write(&Op::Check(ops::checksum(
                world,
                ballistic.map(|(slot, _)| slot),
            )));
        }
        self.close_chunk(true);
        self.chunks_since_update = 0;
    }

    /// The driven avatars that most need sending.
    fn samples(&mut self, world: &World, max_count: usize) -> Vec<Sample> {
        let mut due: Vec<Slot> = world.living().map(Seat::slot).collect();
        due.retain(|slot| self.known[slot.index()] == Known::Driven);
        if due.is_empty() {
            return Vec::new();
        }

        if due.len() > max_count {
            let eyes: Vec<IVec2> = self.interest.eyes(world).collect();
            let mut ranked: Vec<_> = due
                .iter()
                .map(|slot| (Reverse(self.urgency(world, *slot, &eyes)), *slot))
                .collect();
            ranked.select_nth_unstable(max_count);
            due = ranked[..max_count].iter().map(|(_, slot)| *slot).collect();
        }
        let mut samples = Vec::new();
        for slot in due {
            self.last_sampled[slot.index()] = world.tick;
            let motion = MotionState::of(world, slot);
            samples.push(Sample {
                slot,
                pos: motion.pos,
                aim: motion.pilot.aim,
            });
        }
        samples
    }

    /// Grows with the time that an avatar has waited, and with how near it is.
    fn urgency(&self, world: &World, slot: Slot, eyes: &[IVec2]) -> u32 {
        const WEIGHT: u32 = 16_000;
        const MAX_WAIT: u32 = 10_000;
        /// Anything within about this many px counts as equally near.
        const NEAR_PX: u32 = 300;
        let pos = world.body(slot).pos;
        let distance = eyes
            .iter()
            .map(|eye| (pos - *eye).abs().max_element() / PX)
            .min()
            .unwrap_or(0);

        let waited = world
            .tick
            .since(self.last_sampled[slot.index()])
            .min(MAX_WAIT);
        waited * WEIGHT / (distance as u32 + NEAR_PX)
    }
}

/// Spreads chunks and samples over as many updates as they need.
struct Packer {
    blank: Update,
    updates: Vec<Update>,
    bytes_in_last: usize,
}

impl Packer {
    fn new(blank: Update) -> Self {
        Self {
            updates: vec![blank.clone()],
            blank,
            bytes_in_last: 0,
        }
    }

    fn with_room_for(&mut self, bytes: usize) -> &mut Update {
        if self.bytes_in_last + bytes > UPDATE_ROOM {
            self.updates.push(self.blank.clone());
            self.bytes_in_last = 0;
        }
        self.bytes_in_last += bytes;
        let last = self.updates.len() - 1;
        &mut self.updates[last]
    }
}
