//! The stream of causes: what a client must be told, in order, to keep its copy of the world the same as the server's.

use std::hash::{Hash, Hasher};

use glam::IVec2;
use rustc_hash::FxHasher;

use super::{Reader, Writer};
use crate::{
    content::limits,
    world::{
        Angle, Attractor, Cell, Cue, Input, Outcome, Pilot, Seat, Slot, Stat, TileRun, Trait, World,
        units::{PX, PX_PER_SECOND},
    },
};

/// An entity's exact motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub pos: IVec2,
    pub vel: IVec2,
    /// For an avatar. `loaded_at` does not travel.
    pub pilot: Pilot,
}

impl Motion {
    pub fn of(world: &World, slot: Slot) -> Self {
        let pilot = world
            .pilots
            .get(slot.index())
            .map_or_else(Pilot::default, |pilot| Pilot { loaded_at: Default::default(), ..*pilot });
        Self { pos: world.body(slot).pos, vel: world.body(slot).vel, pilot }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// The next tick begins. The `Steer`s that follow come before its motion, and all else after.
    Tick,
    Steer(Seat, [i8; 2], Option<Angle>),
    /// With the place and the aim, if the client cannot know them.
    Fire(Seat, Option<(IVec2, Angle)>),
    /// With whether it died.
    Gone(Slot, bool),
    /// An entity, as a fresh one of this type or avatar.
    Put(Slot, u16, Motion),
    Trait(Slot, Trait),
    /// It is ballistic from this state.
    Move(Slot, Motion),
    /// Its positions come in updates from now on.
    Drive(Slot),
    Stat(Seat, Stat),
    Tiles(TileRun),
    Cue(Cue),
    /// One of the world's attractors, or with none the end of the list.
    Attractor(u8, Option<Attractor>),
    Outcome(Outcome),
    /// The [`checksum`] of the client's ballistic entities.
    Check(u16),
}

/// No op is longer, in bytes.
pub const LONGEST: usize = 220;

impl Writer {
    pub fn slot(&mut self, slot: Slot) {
        match slot.seat() {
            Some(seat) if self.flag(true) => self.seat(seat),
            _ => {
                self.flag(false);
                self.number(slot.0 - limits::PLAYERS as u32, 8);
            }
        }
    }

    fn seat(&mut self, seat: Seat) {
        self.number(seat.0.into(), 5);
    }

    fn stick(&mut self, stick: [i8; 2]) {
        if Input::is_digital(stick) {
            self.bits((stick[0].signum() * 3 + stick[1].signum() + 4) as u32, 4);
        } else {
            self.bits(15, 4);
            stick.into_iter().for_each(|axis| self.bits(axis as u32, 8));
        }
    }

    /// Zero, whole multiples of `unit`, and anything else each have their own length.
    fn vector(&mut self, value: IVec2, unit: i32, usual: u32) {
        if self.flag(value != IVec2::ZERO) {
            let (unit, usual) =
                if self.flag(value % unit == IVec2::ZERO) { (unit, usual) } else { (1, usual + unit.ilog2()) };
            (value / unit).to_array().into_iter().for_each(|axis| self.signed(axis, usual));
        }
    }

    fn motion(&mut self, slot: Slot, Motion { pos, vel, pilot }: &Motion) {
        self.vector(*pos, PX, 11);
        self.vector(*vel, PX_PER_SECOND, 8);
        if slot.seat().is_some() {
            self.stick(pilot.stick);
            self.bits(pilot.aim.0.into(), 16);
            self.vector(pilot.drift, PX_PER_SECOND, 8);
        }
    }

    /// The six commonest ops have tags of 3 bits, and the rest of 7. A tag of 0 ends a chunk.
    pub fn op(&mut self, op: &Op) {
        let mut tag = |tag: u32| if tag < 7 { self.bits(tag, 3) } else { self.bits((tag - 7) << 3 | 7, 7) };
        match op {
            Op::Tick => tag(1),
            Op::Steer(seat, stick, aim) => {
                tag(if aim.is_some() { 7 } else { 2 });
                self.seat(*seat);
                self.stick(*stick);
                aim.iter().for_each(|aim| self.bits(aim.0.into(), 16));
            }
            Op::Fire(seat, from) => {
                tag(if from.is_some() { 8 } else { 3 });
                self.seat(*seat);
                if let Some((pos, aim)) = from {
                    self.vector(*pos, PX, 11);
                    self.bits(aim.0.into(), 16);
                }
            }
            Op::Gone(slot, died) => {
                tag(4);
                self.slot(*slot);
                self.flag(*died);
            }
            Op::Put(slot, shown, motion) => {
                tag(5);
                self.slot(*slot);
                self.number((*shown).into(), 3);
                self.motion(*slot, motion);
            }
            Op::Trait(slot, one) => {
                tag(6);
                self.slot(*slot);
                self.value(one);
            }
            Op::Move(slot, motion) => {
                tag(9);
                self.slot(*slot);
                self.motion(*slot, motion);
            }
            Op::Drive(slot) => {
                tag(10);
                self.slot(*slot);
            }
            Op::Stat(seat, stat) => {
                tag(11);
                self.seat(*seat);
                self.value(stat);
            }
            Op::Tiles(TileRun { first, len, cell }) => {
                tag(12);
                [(*first, 15), (*len, 3), (cell.0.into(), 0)]
                    .into_iter()
                    .for_each(|(value, usual)| self.number(value, usual));
            }
            Op::Cue(cue) => {
                tag(13);
                self.value(cue);
            }
            Op::Attractor(index, attractor) => {
                tag(14);
                self.value(&(index, attractor));
            }
            Op::Outcome(outcome) => {
                tag(15);
                self.value(outcome);
            }
            Op::Check(sum) => {
                tag(16);
                self.bits((*sum).into(), 16);
            }
        }
    }
}

impl Reader<'_> {
    pub fn slot(&mut self) -> Option<Slot> {
        match self.flag()? {
            true => self.seat().map(Seat::slot),
            false => {
                self.number(8)?.checked_add(limits::PLAYERS as u32).map(Slot).filter(|slot| slot.index() < Slot::COUNT)
            }
        }
    }

    fn seat(&mut self) -> Option<Seat> {
        self.number(5)?.try_into().ok().map(Seat)
    }

    fn angle(&mut self) -> Option<Angle> {
        self.bits(16).map(|bits| Angle(bits as u16))
    }

    fn stick(&mut self) -> Option<[i8; 2]> {
        match self.bits(4)? as i8 {
            code @ 0..9 => Some([(code / 3 - 1) * 127, (code % 3 - 1) * 127]),
            _ => Some([self.bits(8)? as i8, self.bits(8)? as i8]),
        }
    }

    fn vector(&mut self, unit: i32, usual: u32) -> Option<IVec2> {
        if !self.flag()? {
            return Some(IVec2::ZERO);
        }
        let (unit, usual) = if self.flag()? { (unit, usual) } else { (1, usual + unit.ilog2()) };
        let value = IVec2::new(self.signed(usual)?.checked_mul(unit)?, self.signed(usual)?.checked_mul(unit)?);
        Some(crate::world::units::within(value, crate::world::units::FARTHEST))
    }

    fn motion(&mut self, slot: Slot) -> Option<Motion> {
        let (pos, vel, mut pilot) = (self.vector(PX, 11)?, self.vector(PX_PER_SECOND, 8)?, Pilot::default());
        if slot.seat().is_some() {
            (pilot.stick, pilot.aim, pilot.drift) = (self.stick()?, self.angle()?, self.vector(PX_PER_SECOND, 8)?);
        }
        Some(Motion { pos, vel, pilot })
    }

    fn op(&mut self, tag: u32) -> Option<Op> {
        Some(match if tag == 7 { 7 + self.bits(4)? } else { tag } {
            1 => Op::Tick,
            2 => Op::Steer(self.seat()?, self.stick()?, None),
            7 => Op::Steer(self.seat()?, self.stick()?, Some(self.angle()?)),
            3 => Op::Fire(self.seat()?, None),
            8 => Op::Fire(self.seat()?, Some((self.vector(PX, 11)?, self.angle()?))),
            4 => Op::Gone(self.slot()?, self.flag()?),
            5 => self
                .slot()
                .and_then(|slot| Some(Op::Put(slot, self.number(3)?.try_into().ok()?, self.motion(slot)?)))?,
            6 => Op::Trait(self.slot()?, self.value()?),
            9 => self.slot().and_then(|slot| Some(Op::Move(slot, self.motion(slot)?)))?,
            10 => Op::Drive(self.slot()?),
            11 => Op::Stat(self.seat()?, self.value()?),
            12 => Op::Tiles(TileRun {
                first: self.number(15)?,
                len: self.number(3)?,
                cell: Cell(self.number(0)?.try_into().ok()?),
            }),
            13 => Op::Cue(self.value()?),
            14 => self.value().map(|(index, attractor)| Op::Attractor(index, attractor))?,
            15 => Op::Outcome(self.value()?),
            16 => Op::Check(self.bits(16)? as u16),
            _ => return None,
        })
    }
}

/// The ops of one chunk, or `None` if it is nonsense.
pub fn decode(chunk: &[u8]) -> Option<Vec<Op>> {
    let (mut reader, mut ops) = (Reader::new(chunk), Vec::new());
    while let Some(tag) = reader.bits(3).filter(|tag| *tag != 0) {
        ops.push(reader.op(tag)?);
    }
    Some(ops)
}

/// Sums up the motion of those of these entities that are not attached.
pub fn checksum(world: &World, slots: impl Iterator<Item = Slot>) -> u16 {
    let hash = |slot: Slot| {
        let (Motion { pos, vel, pilot }, mut hasher) = (Motion::of(world, slot), FxHasher::default());
        [slot.0 as i32, pos.x, pos.y, vel.x, vel.y, pilot.drift.x, pilot.drift.y, pilot.aim.0.into()]
            .iter()
            .for_each(|part| part.hash(&mut hasher));
        (hasher.finish().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16
    };
    slots.filter(|slot| world.traits(*slot).parent.is_none()).map(hash).fold(0, u16::wrapping_add)
}
