//! The two unreliable payloads: a server's update and a client's report.

use glam::{I16Vec2, IVec2};
use serde::{Deserialize, Serialize};

use super::{Reader, Writer, stream::Ack};
use crate::world::{Angle, Input, Slot, Tick, units::PX};

/// Some ops of the stream. It is sent again until it is acknowledged.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    /// The ticks so far are whole.
    pub closes: bool,
    pub bytes: Vec<u8>,
}

impl AsRef<[u8]> for Chunk {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// Where a driven entity was at an update's tick.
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
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Update {
    pub epoch: u8,
    /// The low bits of the server's tick.
    pub tick: u16,
    /// Of the newest report: its tick and the tick that it came in time for, each from `tick`.
    pub heard: Option<(i32, i32)>,
    /// Each after its number.
    pub chunks: Vec<(u16, Chunk)>,
    pub samples: Vec<Sample>,
}

impl Update {
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Writer::default();
        out.bits(self.epoch.into(), 8);
        out.bits(self.tick.into(), 16);
        out.flag(self.heard.is_some());
        self.heard.iter().flat_map(|(stamp, arrival)| [*stamp, *arrival]).for_each(|ticks| out.signed(ticks, 2));
        let mut last: Option<u16> = None;
        for (number, Chunk { closes, bytes }) in &self.chunks {
            out.flag(true);
            match last.replace(*number) {
                Some(last) => out.number(number.wrapping_sub(last).wrapping_sub(1).into(), 0),
                None => out.bits((*number).into(), 16),
            }
            out.flag(*closes);
            out.number(bytes.len() as u32, 5);
            bytes.iter().for_each(|byte| out.bits((*byte).into(), 8));
        }
        out.flag(false);
        for Sample { slot, pos, aim } in &self.samples {
            out.flag(true);
            out.slot(*slot);
            ((*pos + Sample::GRAIN / 2).max(IVec2::ZERO) / Sample::GRAIN)
                .to_array()
                .into_iter()
                .for_each(|axis| out.number(axis as u32, 12));
            slot.seat().iter().for_each(|_| out.bits((u32::from(aim.0) + 64) >> 7, 9));
        }
        out.finish()
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut input = Reader::new(bytes);
        let mut update = Self { epoch: input.bits(8)? as u8, tick: input.bits(16)? as u16, ..Self::default() };
        if input.flag()? {
            update.heard = Some((input.signed(2)?, input.signed(2)?));
        }
        while input.flag()? {
            let number = match update.chunks.last() {
                Some((last, _)) => last.wrapping_add(input.number(0)? as u16).wrapping_add(1),
                None => input.bits(16)? as u16,
            };
            let closes = input.flag()?;
            let bytes = (0..input.number(5)?).map(|_| input.bits(8).map(|byte| byte as u8)).collect::<Option<_>>()?;
            update.chunks.push((number, Chunk { closes, bytes }));
        }
        while input.flag() == Some(true) {
            let slot = input.slot()?;
            let mut axis = || input.number(12).filter(|axis| *axis <= 1 << 17).map(|axis| axis as i32 * Sample::GRAIN);
            let pos = IVec2::new(axis()?, axis()?);
            let aim = Angle(if slot.seat().is_some() { (input.bits(9)? << 7) as u16 } else { 0 });
            update.samples.push(Sample { slot, pos, aim });
        }
        Some(update)
    }
}

/// One of a connection's players changed their input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputChange {
    /// Which of them.
    pub player: u8,
    /// In ticks before the report's.
    pub age: u8,
    /// How many ticks further back they saw other players.
    pub lag: u8,
    pub input: Input,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InputPacket {
    pub epoch: u8,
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
