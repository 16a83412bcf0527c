//! The messages that arrive once and in order.

use std::io::{Read, Write};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use serde::{Deserialize, Serialize};

use super::{
    lobby::{Lobby, LobbyRequest},
    text::clean,
};
use crate::{
    content::{Asset, Color, Hash},
    world::{Attractor, Notice, Outcome, Player, Scene, Screens, Seat, Stage, Text, Tick, World},
};

/// Reclaims a connection's seats. It is not the key, so that two windows of one user are two players.
pub type Token = [u8; 16];

/// How a player wants to be seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    pub color: String,
    pub icon: String,
    pub trail: String,
    pub beam: String,
}

/// Asks for a file from an offset on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FileRequest {
    pub hash: Hash,
    pub offset: u32,
}

/// From a client.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ClientMessage {
    /// With no players, the connection is only for an admin's commands.
    Hello {
        password: String,
        token: Option<Token>,
        players: Vec<Profile>,
    },
    /// Asks for files, each from an offset, in place of what was asked for before.
    Fetch(Vec<FileRequest>),
    /// It can show a match on this catalog.
    Ready(Hash),
    /// Its state has strayed from the server's.
    Repair,
    Chat(String),
    Choose {
        seat: Seat,
        menu: String,
        item: Option<String>,
    },
    /// One of its players has pressed a button of their HUD.
    Press {
        seat: Seat,
        button: String,
    },
    /// Its players enter the match, or watch.
    Play(bool),
    Lobby(LobbyRequest),
    /// Its players have seen the results.
    Continue,
    /// An admin's command, which gets a `Reply`.
    Command(String),
    Bye,
}

impl ClientMessage {
    pub const MAX_BYTES: usize = 16 << 10;
    /// The most files in one `Fetch`.
    pub const MAX_FILES: usize = 256;
}

/// From a server.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ServerMessage {
    Welcome {
        token: Token,
        admin: bool,
    },
    /// The catalog that the client must have.
    Offer(Asset),
    Piece {
        hash: Hash,
        offset: u32,
        bytes: Compressed,
    },
    /// A [`Snapshot`].
    Begin(Compressed),
    Notice(Option<Seat>, Notice),
    Said {
        name: String,
        color: Color,
        text: String,
    },
    Reply(Result<String, String>),
    Lobby(Lobby),
    /// What is being voted on, until there is nothing.
    Vote(Option<Text>),
    Goodbye(DisconnectReason),
}

impl ServerMessage {
    pub const MAX_BYTES: usize = 8 << 20;
    /// The most of a file in one `Piece`.
    pub const PIECE_BYTES: usize = 16 << 10;
}

/// Why a server ends a session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DisconnectReason {
    Password,
    /// The server is stopping, and may be back soon. The client reconnects by itself.
    Restarting,
    Other(Text),
}

/// All of a match but its entities, which follow in the stream of this `snapshot_number`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub snapshot_number: u8,
    pub catalog: Hash,
    /// The client's own.
    pub seats: Vec<Seat>,
    /// Players are gathering, and the host has yet to start the match.
    pub lobby: bool,
    pub tick: Tick,
    pub scene: Scene,
    pub stage: Stage,
    pub outcome: Outcome,
    pub pause: crate::world::Pause,
    pub attractors: Vec<Attractor>,
    /// In join order.
    pub players: Vec<(Seat, Player)>,
    pub screens: Screens,
}

impl Snapshot {
    /// A world as the players in these seats may know it.
    pub fn of(
        world: &World,
        seats: &[Seat],
        snapshot_number: u8,
        catalog: Hash,
        lobby: bool,
    ) -> Self {
        let screens = world
            .screens
            .0
            .iter()
            .filter(|(whose, _)| whose.is_none_or(|seat| seats.contains(&seat)));
        Self {
            snapshot_number,
            catalog,
            seats: seats.to_vec(),
            lobby,
            tick: world.tick,
            scene: world.scene.clone(),
            stage: world.stage.clone(),
            outcome: world.outcome,
            pause: world.pause,
            attractors: world.attractors.clone(),
            players: world
                .seats
                .iter()
                .map(|seat| (*seat, world.players[seat.index()].clone()))
                .collect(),
            screens: Screens(
                screens
                    .map(|(whose, screen)| (*whose, screen.clone()))
                    .collect(),
            ),
        }
    }
}

/// Deflated bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compressed(pub Vec<u8>);

impl Compressed {
    pub fn new(bytes: &[u8]) -> Self {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
        Self(
            encoder
                .write_all(bytes)
                .and_then(|()| encoder.finish())
                .unwrap_or_default(),
        )
    }

    /// The bytes, unless they are damaged or more than `most`.
    pub fn unpack(&self, most: usize) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        DeflateDecoder::new(self.0.as_slice())
            .take(most as u64 + 1)
            .read_to_end(&mut bytes)
            .ok()?;
        Some(bytes).filter(|bytes| bytes.len() <= most)
    }
}

/// What a server tells anyone who asks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServerInfo {
    pub name: String,
    pub mode: String,
    pub level: String,
    /// Players are gathering, and `mode` is the one that they will play.
    pub lobby: bool,
    /// People, without bots.
    pub players: u16,
    pub bots: u16,
    pub seats: u16,
    pub password: bool,
    #[serde(rename = "uptime_s")]
    pub uptime: u64,
    pub load: Load,
}

/// Measured over the last ten seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Load {
    pub ticks_per_s: f32,
    pub tick_mean_us: u32,
    pub tick_p99_us: u32,
    pub bytes_in_per_s: u32,
    pub bytes_out_per_s: u32,
}

impl ServerInfo {
    pub fn cleaned(self) -> Self {
        Self {
            name: clean(&self.name, 48),
            mode: clean(&self.mode, 48),
            level: clean(&self.level, 48),
            ..self
        }
    }
}
