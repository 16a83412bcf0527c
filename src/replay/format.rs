//! What a replay is made of. Stored replays depend on all of it: add variants at the end, and change nothing else.
//!
//! [`Note`]s are lines of JSON, which are all read when a replay is opened. [`Op`]s are in postcard's encoding, and are
//! read from the keyframe before the tick that is wanted.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{content::Color, world::Text};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Note {
    About(About),
    /// From this tick on, ids are these, by the folder of their kind. An op names one by its place in its list.
    Names {
        tick: u32,
        ids: BTreeMap<String, Vec<String>>,
    },
    /// These two belong to the last `Names`.
    Definition(Definition),
    Phrase(Phrase),
    Level(Level),
    /// The name of someone who took part.
    Player(String),
    Mark(Mark),
    Chat(Chat),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    /// The version of the game that recorded it.
    pub game: String,
    /// In seconds since 1970.
    pub date: i64,
}

/// How one type of thing looks or sounds, with the fields of its RON file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Definition {
    pub kind: String,
    pub id: String,
    pub fields: Value,
    /// The hash of its picture or its recording.
    pub file: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Phrase {
    pub language: String,
    pub english: String,
    pub text: String,
}

/// A level as it began. It lasts until the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Level {
    pub tick: u32,
    pub id: String,
    pub scene: Value,
    pub stage: Value,
    pub tiles: Vec<TileRun>,
}

/// Neighbouring tiles, counted along the rows, that are the same.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct TileRun {
    pub first: u32,
    pub len: u32,
    /// 0 for none. Otherwise twice the tile's place counted from 1, and 1 more if it is solid.
    pub cell: u16,
}

/// A point on the timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub tick: u32,
    pub kind: MarkKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkKind {
    Kill,
    /// A round has been decided.
    End(Option<Highlight>),
    /// What a script has marked.
    Moment(Text),
    /// A timed run has begun, or has been finished.
    RunStart {
        seat: u8,
        age: u32,
    },
    RunFinish {
        seat: u8,
        age: u32,
    },
}

/// The moment that decided a round.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Highlight {
    pub tick: u32,
    /// Whom to follow.
    pub seat: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chat {
    pub tick: u32,
    /// Nobody, for a line from the game.
    pub speaker: Option<(String, Color)>,
    pub text: Text,
}

/// A change on the present tick. Entities go by their slots, of which the first 256 are the players'.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Op {
    /// This many ticks pass.
    Wait(u32),
    Clock(Clock),
    Tiles(TileRun),
    /// The first op that names an entity adds it.
    Look {
        slot: u32,
        change: Attribute,
    },
    /// A new straight segment begins, `offset` from where the last has led.
    Track {
        slot: u32,
        channel: Channel,
        offset: [i32; 2],
        velocity: [i32; 2],
    },
    Remove(u32),
    /// A JSON merge patch, as in RFC 7386.
    Patch {
        document: Document,
        json: String,
    },
    Event(EventRecord),
}

/// Both counts are in ticks since the level began, and go on by themselves: `age` only while it is not paused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Clock {
    pub ticks: u32,
    pub age: u32,
    pub is_paused: bool,
}

impl Clock {
    pub fn after(self, ticks: u32) -> Self {
        let aged = if self.is_paused { 0 } else { ticks };
        Self {
            ticks: self.ticks.saturating_add(ticks),
            age: self.age.saturating_add(aged),
            ..self
        }
    }
}

/// Something of an entity that changes smoothly. One that has had no segment is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Channel {
    /// These three are in px.
    Place,
    TetherEnd,
    HookEnd,
    /// These two are in degrees: a player's aim or a bicho's heading, and how its picture is turned.
    Aim,
    Turn,
    /// In sixteenths.
    Reload,
}

pub(super) type Rgba = [u8; 4];

/// One part of how an entity looks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Attribute {
    Kind(u16),
    Flags(u8),
    /// Half of its width and height, in sixteenths of a px.
    Half([u32; 2]),
    /// A sprite, and perhaps one of its cells.
    Sprite(Option<(u16, Option<u16>)>),
    Tint(Option<Rgba>),
    Aura(Option<Rgba>),
    Label(Option<String>),
    Light(u16),
    /// What is left, and the most.
    Health(Option<(i32, i32)>),
    /// The colour and the width of a line.
    Tether(Option<(Rgba, u8)>),
    Hook(Option<(Rgba, u8)>),
    Weapon(Option<u16>),
    Color(Rgba),
    /// The level's tick at which an avatar entered the arena, or left it.
    Since(Option<u32>),
    /// The slot that a bicho's place is counted from.
    Carrier(Option<u32>),
}

/// The bits of [`Attribute::Flags`].
pub(super) mod flag {
    pub const IN_ARENA: u8 = 1;
    pub const MOVING: u8 = 1 << 1;
    pub const STEERED: u8 = 1 << 2;
    pub const CAN_FIRE: u8 = 1 << 3;
    /// The player was at the machine that recorded.
    pub const OWN: u8 = 1 << 4;
    pub const FACES_LEFT: u8 = 1 << 5;
    /// A bicho shows more than its type.
    pub const HAS_EXTRAS: u8 = 1 << 6;
}

/// Something that changes seldom, and is kept as JSON. A screen is one seat's, or everyone's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Document {
    Outcome,
    Player(u8),
    Sight(u8),
    Screen(Option<u8>),
    HudItem(Option<u8>, String),
}

/// Places are in px, and angles in 256ths of a turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum EventRecord {
    Shot {
        seat: u8,
        color: Rgba,
        beams: Vec<BeamRecord>,
    },
    Effect {
        effect: u16,
        pos: [i16; 2],
        on: Option<u32>,
        color: Rgba,
        aim: u8,
    },
    Sound {
        sound: u16,
        pos: Option<[i16; 2]>,
    },
    Popup {
        json: String,
        pos: [i16; 2],
        color: Rgba,
    },
    Feed {
        killer: Option<u8>,
        victim: u8,
    },
    Hurt(u32),
    Ended,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum BeamRecord {
    Line {
        from: [i16; 2],
        reach: [i16; 2],
        width: u16,
    },
    Arc {
        from: [i16; 2],
        aim: u8,
        range: u16,
        degrees: u16,
    },
}
