//! One connection, from its handshake to its end.

use std::{collections::VecDeque, time::Duration};

use glam::IVec2;

use super::{inputs::InputQueue, replicator::Replicator};
use crate::{
    content::Hash,
    net::{
        Channel, Key, Link, Route, Time, TokenBucket,
        handshake::Established,
        lobby::Lobby,
        message::{DisconnectReason, FileRequest, Profile, ServerMessage, Token},
        update::InputPacket,
    },
    world::{Notice, Seat, Text, Tick, units},
};

/// A client with more bytes of messages than this waiting for it is sent no more news. Once it has caught up, it gets
/// a fresh snapshot.
const MAX_BACKLOG: usize = 1 << 20;

/// A challenge that was sent to a client's new address.
#[derive(Clone, Copy)]
pub struct PathProbe {
    pub route: Route,
    pub number: u64,
    pub sent: Time,
}

pub struct Session {
    pub link: Link,
    pub route: Route,
    pub probe: Option<PathProbe>,
    pub key: Key,
    pub connected_at: Time,
    /// Set once its `Hello` is accepted.
    pub token: Option<Token>,
    pub profiles: Vec<Profile>,
    /// Seats are kept free for its players while it downloads.
    pub has_reservation: bool,
    /// Filled once it has the content.
    pub seats: Vec<Seat>,
    /// The catalog that it has.
    pub catalog: Option<Hash>,
    pub replicator: Option<Replicator>,
    /// How many snapshots it has been sent, wrapping.
    pub snapshots: u8,
    /// As it was last told of it.
    pub lobby: Lobby,
    pub inputs: InputQueue,
    /// What is still to be sent of its download.
    pub wanted_files: VecDeque<FileRequest>,
    pub last_download_packet: Time,
    /// It has been told goodbye, and is kept until then so that this arrives.
    pub closing_until: Option<Time>,
    /// When its players last did anything.
    pub last_active: Time,
    pub requests: TokenBucket,
    pub costly_requests: TokenBucket,
    pub chat_lines: TokenBucket,
}

impl Session {
    pub fn new(established: Established, route: Route, now: Time) -> Self {
        Self {
            link: established.link,
            route,
            probe: None,
            key: established.peer_key,
            connected_at: now,
            token: None,
            profiles: Vec::new(),
            has_reservation: false,
            seats: Vec::new(),
            catalog: None,
            replicator: None,
            snapshots: 0,
            lobby: Lobby::default(),
            inputs: InputQueue::default(),
            wanted_files: VecDeque::new(),
            last_download_packet: now,
            closing_until: None,
            last_active: now,
            requests: TokenBucket::default(),
            costly_requests: TokenBucket::default(),
            chat_lines: TokenBucket::default(),
        }
    }

    /// Whether it is the player at the window that runs the server.
    pub fn is_host(&self) -> bool {
        self.route == Route::Memory
    }

    /// Whether it has players, seated or on their way.
    pub fn has_players(&self) -> bool {
        !self.profiles.is_empty() && self.closing_until.is_none()
    }

    pub fn is_seated(&self) -> bool {
        !self.seats.is_empty()
    }

    pub fn is_backed_up(&self) -> bool {
        self.link.backlog(Channel::Messages) > MAX_BACKLOG
    }

    /// Writes a line in this client's chat alone.
    pub fn tell(&mut self, text: Text) {
        let to = self.seats.first().copied().unwrap_or_default();
        self.link
            .send(&ServerMessage::Notice(Some(to), Notice::Chat(text)));
    }

    pub fn say_goodbye(&mut self, reason: DisconnectReason, now: Time) {
        self.link.send(&ServerMessage::Goodbye(reason));
        // Time for a few tries.
        self.closing_until = Some(now + self.link.round_trip() * 4 + Duration::from_millis(500));
        self.wanted_files.clear();
        self.replicator = None;
    }

    /// Takes a packet that came in time for `next_tick`.
    pub fn handle_input(&mut self, packet: &InputPacket, next_tick: Tick, now: Time) {
        if let Some(replicator) = self
            .replicator
            .as_mut()
            .filter(|replicator| replicator.snapshot_number == packet.snapshot_number)
        {
            replicator.acknowledge(packet.ack);
            replicator.interest.focus = packet.focus.map(|focus| IVec2::from(focus) * units::PX);
        }
        if self.inputs.push(packet, self.seats.len(), next_tick) {
            self.last_active = now;
        }
    }
}
