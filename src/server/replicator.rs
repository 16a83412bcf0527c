//! Replication for one client: what it knows, the stream that keeps that true, and the budget for both.

use glam::IVec2;

use crate::{
    content::View,
    net::{
        Link, Time, Writer,
        ops::{self, Motion, Op},
        stream::{Ack, Sender},
        update::{Chunk, Sample, Update},
    },
    world::{
        Changes, Cue, Dirty, Seat, Slot, Spot, Tick, World,
        units::{self, PX},
    },
};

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
pub struct Budget {
    /// The bytes of a usual update.
    pub usual: usize,
    /// The chunks of one update, while there are entities that the client does not know yet.
    pub burst: usize,
}

pub struct Replicator {
    /// Numbers the client's snapshots.
    pub epoch: u8,
    /// See [`crate::game::Match::epoch`].
    pub match_epoch: u32,
    own: Vec<Seat>,
    /// Where it looks when none of its own are in the arena.
    pub focus: Option<IVec2>,
    pub budget: Budget,
    /// By slot.
    known: Vec<Known>,
    sampled: Vec<Tick>,
    /// There may be near entities that are not known, or stale.
    behind: bool,
    writer: Writer,
    /// The chunks that have been closed since the last update.
    fresh: usize,
    sender: Sender<Chunk>,
    updates: u32,
}

impl Replicator {
    /// A chunk is closed once it passes this many bytes.
    const CHUNK: usize = Link::MAX_PAYLOAD - ops::LONGEST - 20;
    /// More than fit in the time that a silent peer is given.
    const MAX_SENDS: u8 = 100;
    const UPDATES_BETWEEN_CHECKS: u32 = 30;
    const UPDATES_BETWEEN_LOOKS: u32 = 6;

    pub fn new(epoch: u8, match_epoch: u32, own: Vec<Seat>, budget: Budget) -> Self {
        let (known, sampled, sender) = Default::default();
        Self {
            epoch,
            match_epoch,
            own,
            focus: None,
            budget,
            known,
            sampled,
            behind: true,
            writer: Writer::default(),
            fresh: 0,
            sender,
            updates: 0,
        }
    }

    /// Whether the client has fallen so far behind that starting again is cheaper.
    pub fn is_swamped(&self) -> bool {
        self.sender.lead() > 1000
    }

    /// Whether a chunk has been sent so often that it will never arrive, as on a path that drops large datagrams.
    pub fn is_stalled(&self) -> bool {
        self.sender.failed_sends() > Self::MAX_SENDS
    }

    pub fn acknowledge(&mut self, ack: Ack) {
        self.sender.acknowledge(ack);
    }

    fn write(&mut self, op: &Op) {
        self.writer.op(op);
        if self.writer.size() > Self::CHUNK {
            self.close(false);
        }
    }

    fn close(&mut self, closes: bool) {
        self.sender.push(Chunk { closes, bytes: std::mem::take(&mut self.writer).finish() });
        self.fresh += 1;
    }

    fn has_room(&self) -> bool {
        self.fresh + 1 < self.budget.burst
            && self.sender.unacknowledged() < 8 * self.budget.burst + 150 * usize::from(self.fresh == 0)
    }

    fn is_own(&self, slot: Slot) -> bool {
        slot.seat().is_some_and(|seat| self.own.contains(&seat))
    }

    /// How far the client can see on each axis, with a margin for what it will see soon, if that is less than all.
    fn sight(world: &World) -> Option<IVec2> {
        let reach = match world.scene.view {
            View::Arena => return None,
            View::Scrolling => IVec2::new(1300, 750),
            View::FirstPerson => IVec2::splat(3000),
        };
        Some(reach * PX).filter(|reach| reach.cmplt(world.stage.size).any())
    }

    /// The places that the client looks from.
    fn eyes(&self, world: &World) -> impl Iterator<Item = IVec2> {
        let watching = self.focus.filter(|_| !self.own.iter().any(|seat| world.exists(seat.slot())));
        self.own.iter().map(|seat| world.body(world.root(seat.slot()).0).pos).chain(watching)
    }

    fn sees(&self, world: &World, pos: IVec2, margin: IVec2) -> bool {
        Self::sight(world).is_none_or(|sight| self.eyes(world).any(|eye| (pos - eye).abs().cmple(sight + margin).all()))
    }

    fn introduce(&mut self, world: &World, slot: Slot) {
        let shown = world.entities[slot.index()].shown;
        self.write(&Op::Put(slot, shown, Motion::of(world, slot)));
        let traits = world.traits(slot);
        for one in traits.select(traits.differences(&world.default_traits(slot, shown))) {
            self.write(&Op::Trait(slot, one));
        }
        self.known[slot.index()] = Known::Ballistic;
        self.drive_if_driven(world, slot);
    }

    fn drive_if_driven(&mut self, world: &World, slot: Slot) -> bool {
        // A client predicts its own avatars, so it is told of them exactly.
        let driven = world.body(slot).driven && !self.is_own(slot);
        if driven && std::mem::replace(&mut self.known[slot.index()], Known::Driven) != Known::Driven {
            self.write(&Op::Drive(slot));
        }
        driven
    }

    /// Adds one tick to the stream.
    pub fn record(&mut self, world: &World, changes: &Changes) {
        self.known.resize(world.bodies.len(), Known::Not);
        self.write(&Op::Tick);
        for (seat, stick, aim) in &changes.steered {
            if self.known[seat.index()] == Known::Ballistic {
                self.write(&Op::Steer(*seat, *stick, *aim));
            }
        }
        for (seat, pos, aim) in &changes.fired {
            let far = IVec2::splat(units::FARTHEST);
            match self.known[seat.index()] {
                Known::Ballistic | Known::Driven => self.write(&Op::Fire(*seat, None)),
                // A beam from out of sight may still cross the screen.
                _ if self.sees(world, *pos, far.with_x(0)) || self.sees(world, *pos, far.with_y(0)) => {
                    self.write(&Op::Fire(*seat, Some((*pos / PX * PX, *aim))));
                }
                _ => {}
            }
        }
        for (seat, bits) in &changes.stats {
            world.players[seat.index()].select(*bits).into_iter().for_each(|stat| self.write(&Op::Stat(*seat, stat)));
        }
        changes.tiles.iter().for_each(|run| self.write(&Op::Tiles(*run)));
        changes.entities.iter().for_each(|(slot, bits)| self.record_entity(world, *slot, *bits));
        changes.cues.iter().for_each(|cue| self.record_cue(world, cue));
        if changes.attractors {
            let list = world.attractors.iter().copied().map(Some).chain([None]);
            (0..).zip(list).for_each(|(index, attractor)| self.write(&Op::Attractor(index, attractor)));
        }
        if changes.outcome {
            self.write(&Op::Outcome(world.outcome));
        }
    }

    fn record_entity(&mut self, world: &World, slot: Slot, bits: u32) {
        if bits & Dirty::GONE != 0 && std::mem::take(&mut self.known[slot.index()]) != Known::Not {
            self.write(&Op::Gone(slot, bits & Dirty::DIED != 0));
        }
        let (known, body) = (self.known[slot.index()], world.body(slot));
        if !body.exists() {
            if bits & Dirty::NEW != 0 && bits & Dirty::DIED != 0 && slot.seat().is_none() {
                // It lived for less than a tick, like a shell fired at a wall, so only its end is seen.
                world
                    .death_effect(slot)
                    .into_iter()
                    .for_each(|effect| self.record_cue(world, &Cue::Effect(effect, Spot::On(slot), None)));
            }
        } else if known == Known::Not && !self.sees(world, body.pos, body.half) {
        } else if known == Known::Stale || !(self.has_room() || slot.seat().is_some()) {
            self.known[slot.index()] = if known == Known::Not { Known::Not } else { Known::Stale };
            self.behind = true;
        } else if known == Known::Not || bits & Dirty::NEW != 0 {
            self.introduce(world, slot);
        } else {
            world
                .traits(slot)
                .select(bits & Dirty::TRAITS)
                .into_iter()
                .for_each(|one| self.write(&Op::Trait(slot, one)));
            if !self.drive_if_driven(world, slot) && (bits & Dirty::MOVED != 0 || known == Known::Driven) {
                self.known[slot.index()] = Known::Ballistic;
                self.write(&Op::Move(slot, Motion::of(world, slot)));
            }
        }
    }

    fn record_cue(&mut self, world: &World, cue: &Cue) {
        let (pos, cue) = match *cue {
            Cue::Effect(effect, Spot::On(slot), color) if self.known[slot.index()] == Known::Not => {
                let pos = units::px(world.body(slot).pos).as_i16vec2();
                (Some(pos), Cue::Effect(effect, Spot::At(pos), color.or(Some(world.hue(slot)))))
            }
            Cue::Effect(_, Spot::At(pos), _) | Cue::Sound(_, Some(pos)) | Cue::Popup(_, pos, _) => {
                (Some(pos), cue.clone())
            }
            _ => (None, cue.clone()),
        };
        if self.has_room() && pos.is_none_or(|pos| self.sees(world, pos.as_ivec2() * PX, IVec2::ZERO)) {
            self.write(&Op::Cue(cue));
        }
    }

    /// Introduces what has come near, as far as there is room, and drops what has gone far.
    fn look_around(&mut self, world: &World) {
        self.behind = false;
        for (slot, body) in (0..).map(Slot).zip(&world.bodies).filter(|(_, body)| body.exists()) {
            let known = self.known[slot.index()];
            let near = self.sees(world, body.pos, body.half + if known == Known::Not { 0 } else { 200 * PX });
            if near == matches!(known, Known::Ballistic | Known::Driven) && known != Known::Stale {
                continue;
            }
            if !self.has_room() {
                self.behind = true;
                return;
            }
            if near {
                self.introduce(world, slot);
            } else {
                self.known[slot.index()] = Known::Not;
                self.write(&Op::Gone(slot, false));
            }
        }
    }

    /// The payloads of one update. `heard` is as in [`Update`].
    pub fn update(&mut self, world: &World, link: &Link, heard: Option<(i32, i32)>, now: Time) -> Vec<Vec<u8>> {
        self.known.resize(world.bodies.len(), Known::Not);
        self.updates += 1;
        if self.behind || (self.updates.is_multiple_of(Self::UPDATES_BETWEEN_LOOKS) && Self::sight(world).is_some()) {
            self.look_around(world);
        }
        if self.updates.is_multiple_of(Self::UPDATES_BETWEEN_CHECKS) && !self.behind {
            let ballistic = (0..).map(Slot).zip(&self.known).filter(|(_, known)| **known == Known::Ballistic);
            self.write(&Op::Check(ops::checksum(world, ballistic.map(|(slot, _)| slot))));
        }
        self.close(true);
        self.fresh = 0;

        let blank = Update { epoch: self.epoch, tick: world.tick.0 as u16, heard, ..Update::default() };
        let (mut updates, mut last_bytes, mut bytes) = (vec![blank.clone()], 0, 0);
        for (number, chunk) in self.sender.due(link.resend_policy(now, self.budget.usual)) {
            let len = chunk.bytes.len() + 3;
            if last_bytes + len > Self::CHUNK + ops::LONGEST {
                updates.push(blank.clone());
                last_bytes = 0;
            }
            updates.last_mut().into_iter().for_each(|update| update.chunks.push((number, chunk.clone())));
            (last_bytes, bytes) = (last_bytes + len, bytes + len);
            if updates.len() > 2 * self.budget.burst {
                break;
            }
        }
        let room = self.budget.usual.saturating_sub(bytes).max(self.budget.usual / 2) / Sample::BYTES;
        for samples in self.samples(world, room).chunks(Link::MAX_PAYLOAD / (2 * Sample::BYTES)) {
            if last_bytes + samples.len() * 2 * Sample::BYTES > Self::CHUNK + ops::LONGEST {
                updates.push(blank.clone());
            }
            updates.last_mut().into_iter().for_each(|update| update.samples = samples.to_vec());
            last_bytes = Link::MAX_PAYLOAD;
        }
        updates.iter().map(Update::encode).collect()
    }

    /// The driven entities that most need sending: those that have waited longest, for how near they are.
    fn samples(&mut self, world: &World, most: usize) -> Vec<Sample> {
        let mut due: Vec<Slot> =
            world.driven().iter().copied().filter(|slot| self.known[slot.index()] == Known::Driven).collect();
        if due.is_empty() {
            return Vec::new();
        }
        self.sampled.resize(world.bodies.len(), Tick(0));
        if due.len() > most {
            let eyes: Vec<IVec2> = self.eyes(world).collect();
            let urgency = |slot: Slot| {
                let distance =
                    eyes.iter().map(|eye| (world.body(slot).pos - *eye).abs().max_element() / PX).min().unwrap_or(0);
                let weight = if slot.seat().is_some() { 16_000 } else { 2_000 };
                world.tick.since(self.sampled[slot.index()]).min(10_000) * weight / (distance as u32 + 300)
            };
            let mut ranked: Vec<(std::cmp::Reverse<u32>, Slot)> =
                due.iter().map(|slot| (std::cmp::Reverse(urgency(*slot)), *slot)).collect();
            ranked.select_nth_unstable(most);
            due = ranked[..most].iter().map(|(_, slot)| *slot).collect();
        }
        let sample = |slot: Slot| {
            self.sampled[slot.index()] = world.tick;
            Sample { slot, pos: world.body(slot).pos, aim: Motion::of(world, slot).pilot.aim }
        };
        due.into_iter().map(sample).collect()
    }
}
