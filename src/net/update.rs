//! The two unreliable payloads: a server's update and a client's input packet.

use glam::{I16Vec2, IVec2};
use serde::{Deserialize, Serialize};

use super::{Reader, Writer, stream::Ack};
use crate::world::{Angle, Input, Slot, Tick, units::PX};

/// Some ops of the stream. It is sent again until it is acknowledged.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    /// With it, the ticks so far are whole.
    pub ends_tick: bool,
    pub bytes: Vec<u8>,
}

impl AsRef<[u8]> for Chunk {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// Where a driven avatar was at an update's tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub slot: Slot,
    /// To a quarter of a pixel.
    pub pos: IVec2,
    /// For an avatar, to a 512th of a turn.
    pub aim: Angle,
}

impl Sample {
    /// About what one costs.
    pub const BYTES: usize = 6;
    const GRAIN: i32 = PX / 4;
    /// What an axis usually needs, in grains, and the most that it may be.
    const AXIS_BITS: u32 = 12;
    const MAX_AXIS: u32 = 1 << 17;
    const AIM_BITS: u32 = 9;
    const AIM_SHIFT: u32 = u16::BITS - Self::AIM_BITS;

    fn write(&self, out: &mut Writer) {
        out.slot(self.slot);
        let grains = (self.pos + Self::GRAIN / 2).max(IVec2::ZERO) / Self::GRAIN;
        out.number(grains.x as u32, Self::AXIS_BITS);
        out.number(grains.y as u32, Self::AXIS_BITS);
        if self.slot.seat().is_some() {
            let half_step = 1 << (Self::AIM_SHIFT - 1);
            out.bits(
                (u32::from(self.aim.0) + half_step) >> Self::AIM_SHIFT,
                Self::AIM_BITS,
            );
        }
    }

    fn read(input: &mut Reader) -> Option<Self> {
        let slot = input.slot()?;
        let mut axis = || {
            input
                .number(Self::AXIS_BITS)
                .filter(|grains| *grains <= Self::MAX_AXIS)
        };
        let pos = IVec2::new(axis()? as i32, axis()? as i32) * Self::GRAIN;
        let mut aim = Angle(0);
        if slot.seat().is_some() {
            aim = Angle((input.bits(Self::AIM_BITS)? << Self::AIM_SHIFT) as u16);
        }
        Some(Self { slot, pos, aim })
    }
}

/// What the server has had of a client's inputs, by which the client sets its clock. Both count from the update's tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputTiming {
    /// The tick of the newest input packet.
    pub newest: i32,
    /// The tick that it came in time for.
    pub arrival: i32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Update {
    pub snapshot_number: u8,
    /// The low bits of the server's tick.
    pub tick: u16,
    pub input_timing: Option<InputTiming>,
    /// Each after its number.
    pub chunks: Vec<(u16, Chunk)>,
    pub samples: Vec<Sample>,
}

/// What these numbers usually need, in bits.
const TIMING_BITS: u32 = 2;
const CHUNK_GAP_BITS: u32 = 0;
const CHUNK_LENGTH_BITS: u32 = 5;

impl Update {
    /// Each chunk and each sample follows a flag that says that there is one more.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Writer::default();
        out.bits(self.snapshot_number.into(), u8::BITS);
        out.bits(self.tick.into(), u16::BITS);
        out.flag(self.input_timing.is_some());
        if let Some(timing) = self.input_timing {
            out.signed(timing.newest, TIMING_BITS);
            out.signed(timing.arrival, TIMING_BITS);
        }
        let mut last: Option<u16> = None;
        for (number, chunk) in &self.chunks {
            out.flag(true);
            match last.replace(*number) {
                Some(last) => out.number(
                    number.wrapping_sub(last).wrapping_sub(1).into(),
                    CHUNK_GAP_BITS,
                ),
                None => out.bits((*number).into(), u16::BITS),
            }
            out.flag(chunk.ends_tick);
            out.number(chunk.bytes.len() as u32, CHUNK_LENGTH_BITS);
            out.bytes(&chunk.bytes);
        }
        out.flag(false);
        for sample in &self.samples {
            out.flag(true);
            sample.write(&mut out);
        }
        out.finish()
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut input = Reader::new(bytes);
        let mut update = Self {
            snapshot_number: input.bits(u8::BITS)? as u8,
            tick: input.bits(u16::BITS)? as u16,
            ..Self::default()
        };
        if input.flag()? {
            update.input_timing = Some(InputTiming {
                newest: input.signed(TIMING_BITS)?,
                arrival: input.signed(TIMING_BITS)?,
            });
        }
        while input.flag()? {
            let number = match update.chunks.last() {
                Some((last, _)) => last
                    .wrapping_add(input.number(CHUNK_GAP_BITS)? as u16)
                    .wrapping_add(1),
                None => input.bits(u16::BITS)? as u16,
            };
            let ends_tick = input.flag()?;
            let length = input.number(CHUNK_LENGTH_BITS)?;
            update.chunks.push((
                number,
                Chunk {
                    ends_tick,
                    bytes: input.bytes(length)?,
                },
            ));
        }
        while input.flag() == Some(true) {
            update.samples.push(Sample::read(&mut input)?);
        }
        Some(update)
    }
}
/// One of a connection's players changed their input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputChange {
    /// Which of them.
    pub player: u8,
    /// In ticks before the packet's.
    pub age: u8,
    /// How many ticks further back they saw other players.
    pub lag: u8,
    pub input: Input,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InputPacket {
    pub snapshot_number: u8,
    pub ack: Ack,
    /// The newest tick that the client has predicted, and how many ticks further back it sees other players.
    pub tick: Tick,
    pub lag: u8,
    /// All that the server has not acknowledged, oldest first.
    pub changes: Vec<InputChange>,
    /// What a client with nobody in the arena is looking at, in px.
    pub focus: Option<I16Vec2>,
}

impl InputPacket {
    pub const MAX_CHANGES: usize = 64;
}
