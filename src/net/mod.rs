//! The encrypted link, laminar, and every message of the protocol. It takes time and bytes, and returns bytes.
//!
//! `docs/networking.md` describes the protocol.

mod bits;
mod channels;
mod cipher;
mod congestion;
pub mod crowd;
mod framing;
pub mod handshake;
mod identity;
mod link;
pub mod lobby;
pub mod message;
pub mod ops;
mod route;
mod rtt;
mod simulated;
pub mod stream;
pub mod text;
mod time;
mod token_bucket;
pub mod update;

use std::time::Duration;

pub use bits::{Reader, Writer};
pub use channels::{Channel, PacketCounts};
pub use cipher::connection_id;
pub use congestion::DownloadRate;
pub use identity::{Identity, Key};
pub use link::{Link, Received, Traffic};
pub use route::{ConnectionId, Datagram, Route, address_group};
pub use simulated::{LinkConditions, SimulatedLink};
pub use time::Time;
pub use token_bucket::{Rate, TokenBucket};

/// Peers of different versions refuse each other by name.
pub const PROTOCOL: u16 = 3;

pub const DEFAULT_PORT: u16 = 6666;

/// No datagram is larger, so that one fits a QUIC datagram on a new path, and no real path fragments it.
pub const MAX_DATAGRAM: usize = 1160;

/// A peer that says nothing for this long is gone.
pub const TIMEOUT: Duration = Duration::from_secs(5);

/// How long the seats of a lost connection are held.
pub const SEAT_HOLD: Duration = Duration::from_secs(60);

/// The most players on one connection.
pub const MAX_LOCAL_PLAYERS: usize = 4;
