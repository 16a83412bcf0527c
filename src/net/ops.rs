//! The stream of causes: what a client must be told, in order, to keep its copy of the world the same as the server's.

use glam::IVec2;

use super::{Reader, Writer, crowd::Corrections};
use crate::{
    content::limits,
    world::{
        Angle, Attractor, Cell, Cue, Input, MoveKeys, MoveState, Muzzle, Outcome, Pilot, Property,
        Seat, Slot, Stat, Steering, Tick, TileRun, World,
        units::{self, PX, PX_PER_SECOND},
    },
};

/// An entity's exact motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MotionState {
    pub pos: IVec2,
    pub vel: IVec2,
    /// For an avatar. `loaded_at` does not travel.
    pub pilot: Pilot,
}

impl MotionState {
    pub fn of(world: &World, slot: Slot) -> Self {
        let pilot = world.pilots.get(slot.index()).copied().unwrap_or_default();
        Self {
            pos: world.body(slot).pos,
            vel: world.body(slot).vel,
            pilot: Pilot {
                loaded_at: Tick(0),
                ..pilot
            },
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// The next tick begins. The `Steer`s that follow come before its motion, and all else after.
    Tick,
    Steer(Steering),
    Fire {
        seat: Seat,
        /// Only if the client cannot know it.
        muzzle: Option<Muzzle>,
    },
    Remove {
        slot: Slot,
        died: bool,
    },
    Put {
        slot: Slot,
        /// The type of bicho, or the avatar, that it is a fresh one of.
        shown: u16,
        motion: MotionState,
    },
    Set {
        slot: Slot,
        property: Property,
    },
    /// It is ballistic from this state.
    Move {
        slot: Slot,
        motion: MotionState,
    },
    /// From now on an avatar's places come as samples, and a bicho's course as corrections.
    Drive(Slot),
    Stat {
        seat: Seat,
        stat: Stat,
    },
    Tiles(TileRun),
    Cue(Cue),
    Attractor {
        index: u8,
        /// With none, the list ends here.
        attractor: Option<Attractor>,
    },
    Outcome(Outcome),
    Correct(Corrections),
    /// Someone else's avatar has started these moves, or let go of its hook.
    Moves {
        seat: Seat,
        started: u8,
        hook: Option<(IVec2, u8)>,
    },
    Pause(bool),
    /// The [`checksum`] of the client's ballistic entities.
    Check(u16),
}

/// No op is longer.
pub const MAX_OP_BYTES: usize = 220;

/// The commonest ops have tags of 3 bits. The others have `ESCAPE` there, and 4 more bits.
mod tag {
    pub const BITS: u32 = 3;
    pub const EXTRA_BITS: u32 = 4;

    /// The zeros that fill a chunk's last byte.
    pub const END: u32 = 0;
    pub const TICK: u32 = 1;
    pub const STEER: u32 = 2;
    pub const FIRE: u32 = 3;
    pub const REMOVE: u32 = 4;
    pub const PUT: u32 = 5;
    pub const SET: u32 = 6;
    pub const ESCAPE: u32 = 7;

    pub const STEER_AND_AIM: u32 = 7;
    pub const FIRE_FROM: u32 = 8;
    pub const MOVE: u32 = 9;
    pub const DRIVE: u32 = 10;
    pub const STAT: u32 = 11;
    pub const TILES: u32 = 12;
    pub const CUE: u32 = 13;
    pub const ATTRACTOR: u32 = 14;
    pub const OUTCOME: u32 = 15;
    pub const CHECK: u32 = 16;
    pub const STEER_AND_KEYS: u32 = 17;
    pub const CORRECT: u32 = 18;
    pub const MOVES: u32 = 19;
    pub const PAUSE: u32 = 20;
}

/// How many bits each kind of number usually needs: see [`Writer::number`].
mod usual {
    pub const SEAT: u32 = 5;
    pub const BICHO: u32 = 8;
    pub const TYPE: u32 = 3;
    pub const TILE_INDEX: u32 = 15;
    pub const RUN_LENGTH: u32 = 3;
    pub const CELL: u32 = 0;
}

/// A kind of vector. One that is a whole number of units takes fewer bits.
#[derive(Clone, Copy)]
struct Scale {
    unit: i32,
    usual_bits: u32,
}

impl Scale {
    const POSITION: Self = Self {
        unit: PX,
        usual_bits: 11,
    };
    const VELOCITY: Self = Self {
        unit: PX_PER_SECOND,
        usual_bits: 8,
    };

    /// For a vector that is not whole.
    fn finest(self) -> Self {
        Self {
            unit: 1,
            usual_bits: self.usual_bits + self.unit.ilog2(),
        }
    }
}

/// A stick is one of the nine places that keys give, or `ANALOGUE_STICK` and then its two bytes.
const STICK_BITS: u32 = 4;
const MOVE_BITS: u32 = limits::MOVES as u32;
const DIGITAL_STICKS: i8 = 9;
const ANALOGUE_STICK: u32 = 15;

impl Writer {
    pub fn slot(&mut self, slot: Slot) {
        self.flag(slot.seat().is_some());
        match slot.seat() {
            Some(seat) => self.seat(seat),
            None => self.number(slot.0 - limits::PLAYERS as u32, usual::BICHO),
        }
    }

    fn seat(&mut self, seat: Seat) {
        self.number(seat.0.into(), usual::SEAT);
    }

    fn angle(&mut self, angle: Angle) {
        self.bits(angle.0.into(), u16::BITS);
    }

    fn stick(&mut self, [x, y]: [i8; 2]) {
        if Input::is_digital([x, y]) {
            self.bits(((x.signum() + 1) * 3 + y.signum() + 1) as u32, STICK_BITS);
        } else {
            self.bits(ANALOGUE_STICK, STICK_BITS);
            self.bytes(&[x as u8, y as u8]);
        }
    }

    fn vector(&mut self, value: IVec2, scale: Scale) {
        self.flag(value != IVec2::ZERO);
        if value == IVec2::ZERO {
            return;
        }
        let is_whole = value % scale.unit == IVec2::ZERO;
        self.flag(is_whole);
        let scale = if is_whole { scale } else { scale.finest() };
        self.signed(value.x / scale.unit, scale.usual_bits);
        self.signed(value.y / scale.unit, scale.usual_bits);
    }

    fn motion(&mut self, slot: Slot, motion: &MotionState) {
        self.vector(motion.pos, Scale::POSITION);
        self.vector(motion.vel, Scale::VELOCITY);
        if slot.seat().is_some() {
            self.stick(motion.pilot.stick);
            self.angle(motion.pilot.aim);
            self.vector(motion.pilot.drift, Scale::VELOCITY);
            let has_moves = motion.pilot.moves != MoveState::default();
            self.flag(has_moves);
            if has_moves {
                self.value(&motion.pilot.moves);
            }
        }
    }

    fn tag(&mut self, tag: u32) {
        self.bits(tag.min(tag::ESCAPE), tag::BITS);
        if tag >= tag::ESCAPE {
            self.bits(tag - tag::ESCAPE, tag::EXTRA_BITS);
        }
    }

    pub fn op(&mut self, op: &Op) {
        self.tag(op.tag());
        match op {
            Op::Tick => {}
            Op::Steer(Steering {
                seat,
                stick,
                aim,
                keys,
            }) => {
                self.seat(*seat);
                self.stick(*stick);
                if let Some(keys) = keys {
                    self.bits(keys.held.into(), MOVE_BITS);
                    self.bits(keys.pressed.into(), MOVE_BITS);
                    self.flag(aim.is_some());
                }
                if let Some(aim) = aim {
                    self.angle(*aim);
                }
            }
            Op::Fire { seat, muzzle } => {
                self.seat(*seat);
                if let Some(muzzle) = muzzle {
                    self.vector(muzzle.pos, Scale::POSITION);
                    self.angle(muzzle.aim);
                }
            }
            Op::Remove { slot, died } => {
                self.slot(*slot);
                self.flag(*died);
            }
            Op::Put {
                slot,
                shown,
                motion,
            } => {
                self.slot(*slot);
                self.number((*shown).into(), usual::TYPE);
                self.motion(*slot, motion);
            }
            Op::Set { slot, property } => {
                self.slot(*slot);
                self.value(property);
            }
            Op::Move { slot, motion } => {
                self.slot(*slot);
                self.motion(*slot, motion);
            }
            Op::Drive(slot) => self.slot(*slot),
            Op::Stat { seat, stat } => {
                self.seat(*seat);
                self.value(stat);
            }
            Op::Tiles(run) => {
                self.number(run.first, usual::TILE_INDEX);
                self.number(run.len, usual::RUN_LENGTH);
                self.number(run.cell.0.into(), usual::CELL);
            }
            Op::Cue(cue) => self.value(cue),
            Op::Attractor { index, attractor } => self.value(&(index, attractor)),
            Op::Outcome(outcome) => self.value(outcome),
            Op::Correct(corrections) => corrections.write(self),
            Op::Moves {
                seat,
                started,
                hook,
            } => self.value(&(seat, started, hook)),
            Op::Pause(is_on) => self.flag(*is_on),
            Op::Check(sum) => self.bits((*sum).into(), u16::BITS),
        }
    }
}

impl Op {
    fn tag(&self) -> u32 {
        match self {
            Self::Tick => tag::TICK,
            Self::Steer(Steering { keys: Some(_), .. }) => tag::STEER_AND_KEYS,
            Self::Steer(Steering { aim: None, .. }) => tag::STEER,
            Self::Steer(_) => tag::STEER_AND_AIM,
            Self::Fire { muzzle: None, .. } => tag::FIRE,
            Self::Fire { .. } => tag::FIRE_FROM,
            Self::Remove { .. } => tag::REMOVE,
            Self::Put { .. } => tag::PUT,
            Self::Set { .. } => tag::SET,
            Self::Move { .. } => tag::MOVE,
            Self::Drive(_) => tag::DRIVE,
            Self::Stat { .. } => tag::STAT,
            Self::Tiles(_) => tag::TILES,
            Self::Cue(_) => tag::CUE,
            Self::Attractor { .. } => tag::ATTRACTOR,
            Self::Outcome(_) => tag::OUTCOME,
            Self::Correct(_) => tag::CORRECT,
            Self::Moves { .. } => tag::MOVES,
            Self::Pause(_) => tag::PAUSE,
            Self::Check(_) => tag::CHECK,
        }
    }
}

impl Reader<'_> {
    pub fn slot(&mut self) -> Option<Slot> {
        let is_avatar = self.flag()?;
        if is_avatar {
            return self.seat().map(Seat::slot);
        }
        let slot = Slot(
            self.number(usual::BICHO)?
                .checked_add(limits::PLAYERS as u32)?,
        );
        (slot.index() < Slot::COUNT).then_some(slot)
    }

    fn seat(&mut self) -> Option<Seat> {
        self.number(usual::SEAT)?.try_into().ok().map(Seat)
    }

    fn angle(&mut self) -> Option<Angle> {
        self.bits(u16::BITS).map(|bits| Angle(bits as u16))
    }

    fn stick(&mut self) -> Option<[i8; 2]> {
        match self.bits(STICK_BITS)? as i8 {
            code @ 0..DIGITAL_STICKS => {
                Some([code / 3 - 1, code % 3 - 1].map(|sign| sign * Input::FULL_TILT))
            }
            _ => Some([self.bits(u8::BITS)? as i8, self.bits(u8::BITS)? as i8]),
        }
    }

    fn vector(&mut self, scale: Scale) -> Option<IVec2> {
        let is_zero = !self.flag()?;
        if is_zero {
            return Some(IVec2::ZERO);
        }
        let is_whole = self.flag()?;
        let scale = if is_whole { scale } else { scale.finest() };
        let x = self.signed(scale.usual_bits)?.checked_mul(scale.unit)?;
        let y = self.signed(scale.usual_bits)?.checked_mul(scale.unit)?;
        Some(units::within(IVec2::new(x, y), units::FARTHEST))
    }

    fn motion(&mut self, slot: Slot) -> Option<MotionState> {
        let pos = self.vector(Scale::POSITION)?;
        let vel = self.vector(Scale::VELOCITY)?;
        let mut pilot = Pilot::default();
        if slot.seat().is_some() {
            pilot.stick = self.stick()?;
            pilot.aim = self.angle()?;
            pilot.drift = self.vector(Scale::VELOCITY)?;
            if self.flag()? {
                pilot.moves = self.value()?;
            }
        }
        Some(MotionState { pos, vel, pilot })
    }

    fn steering(&mut self, tag: u32) -> Option<Steering> {
        let mut steering = Steering {
            seat: self.seat()?,
            stick: self.stick()?,
            aim: None,
            keys: None,
        };
        let mut has_aim = tag == tag::STEER_AND_AIM;
        if tag == tag::STEER_AND_KEYS {
            steering.keys = Some(MoveKeys {
                held: self.bits(MOVE_BITS)? as u8,
                pressed: self.bits(MOVE_BITS)? as u8,
            });
            has_aim = self.flag()?;
        }
        if has_aim {
            steering.aim = Some(self.angle()?);
        }
        Some(steering)
    }

    /// Reads what follows a tag. Fields are read in the order in which they are written here.
    fn op(&mut self, tag: u32) -> Option<Op> {
        Some(match tag {
            tag::TICK => Op::Tick,
            tag::STEER | tag::STEER_AND_AIM | tag::STEER_AND_KEYS => Op::Steer(self.steering(tag)?),
            tag::FIRE => Op::Fire {
                seat: self.seat()?,
                muzzle: None,
            },
            tag::FIRE_FROM => Op::Fire {
                seat: self.seat()?,
                muzzle: Some(Muzzle {
                    pos: self.vector(Scale::POSITION)?,
                    aim: self.angle()?,
                }),
            },
            tag::REMOVE => Op::Remove {
                slot: self.slot()?,
                died: self.flag()?,
            },
            tag::PUT => {
                let slot = self.slot()?;
                let shown = self.number(usual::TYPE)?.try_into().ok()?;
                Op::Put {
                    slot,
                    shown,
                    motion: self.motion(slot)?,
                }
            }
            tag::SET => Op::Set {
                slot: self.slot()?,
                property: self.value()?,
            },
            tag::MOVE => {
                let slot = self.slot()?;
                Op::Move {
                    slot,
                    motion: self.motion(slot)?,
                }
            }
            tag::DRIVE => Op::Drive(self.slot()?),
            tag::STAT => Op::Stat {
                seat: self.seat()?,
                stat: self.value()?,
            },
            tag::TILES => Op::Tiles(TileRun {
                first: self.number(usual::TILE_INDEX)?,
                len: self.number(usual::RUN_LENGTH)?,
                cell: Cell(self.number(usual::CELL)?.try_into().ok()?),
            }),
            tag::CUE => Op::Cue(self.value()?),
            tag::ATTRACTOR => {
                let (index, attractor) = self.value()?;
                Op::Attractor { index, attractor }
            }
            tag::OUTCOME => Op::Outcome(self.value()?),
            tag::CORRECT => Op::Correct(Corrections::read(self)?),
            tag::MOVES => {
                let (seat, started, hook) = self.value()?;
                Op::Moves {
                    seat,
                    started,
                    hook,
                }
            }
            tag::PAUSE => Op::Pause(self.flag()?),
            tag::CHECK => Op::Check(self.bits(u16::BITS)? as u16),
            _ => return None,
        })
    }
}

/// The ops of one chunk, or `None` if it is malformed.
pub fn decode(chunk: &[u8]) -> Option<Vec<Op>> {
    let mut reader = Reader::new(chunk);
    let mut ops = Vec::new();
    loop {
        let tag = match reader.bits(tag::BITS) {
            None | Some(tag::END) => return Some(ops),
            Some(tag::ESCAPE) => tag::ESCAPE + reader.bits(tag::EXTRA_BITS)?,
            Some(tag) => tag,
        };
        ops.push(reader.op(tag)?);
    }
}
/// Sums up the motion of those of these entities that are not attached. It is the same on every platform.
pub fn checksum(world: &World, slots: impl Iterator<Item = Slot>) -> u16 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let mut sum = 0_u16;
    for slot in slots.filter(|slot| world.properties(*slot).attachment.is_none()) {
        let MotionState { pos, vel, pilot } = MotionState::of(world, slot);
        let mut hash = u64::from(slot.0);
        for part in [
            pos.x,
            pos.y,
            vel.x,
            vel.y,
            pilot.drift.x,
            pilot.drift.y,
            pilot.aim.0.into(),
        ] {
            hash = (hash.rotate_left(32) ^ u64::from(part as u32)).wrapping_mul(GOLDEN_RATIO);
        }
        // A product's highest bits are its best mixed.
        sum = sum.wrapping_add((hash >> (u64::BITS - u16::BITS)) as u16);
    }
    sum
}
