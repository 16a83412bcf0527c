//! The secure link, laminar, and every message of the protocol. It takes time and bytes, and returns bytes.
//!
//! `docs/networking.md` describes the protocol.

mod bits;
pub mod handshake;
mod link;
pub mod message;
pub mod ops;
mod pipe;
mod seal;
pub mod stream;
pub mod text;
mod transfer;
pub mod update;
mod wire;

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    time::Duration,
};

pub use bits::{Reader, Writer};
pub use link::{Link, Traffic};
pub use seal::{Identity, Key};
pub use wire::{Conditions, Wire};

/// Peers of different versions refuse each other by name.
pub const PROTOCOL: u16 = 2;

pub const DEFAULT_PORT: u16 = 6666;

/// No datagram is larger, so none is fragmented on any real path.
pub const MOST_DATAGRAM: usize = 1200;

/// A peer that says nothing for this long is gone.
pub const SILENCE: Duration = Duration::from_secs(5);

/// How long a dropped player's seat is kept.
pub const GRACE: Duration = Duration::from_secs(60);

/// The most players on one connection.
pub const MOST_LOCAL_PLAYERS: usize = 4;

/// The address of a peer in the same process. No datagram from a socket can have it.
pub const LOCAL: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0);

/// The time since some fixed moment.
pub type Time = Duration;

/// A datagram, and who it is from or for.
pub type Datagram = (SocketAddr, Vec<u8>);

/// Who an address belongs to, for limits and bans: one IPv4 address, or one IPv6 network of 64 bits.
pub fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(ip) if !ip.is_loopback() => IpAddr::V6((ip.to_bits() & !u128::from(u64::MAX)).into()),
        other => other,
    }
}

/// Whether a peer is on this machine, where limits per address do not apply.
pub fn is_near(address: SocketAddr) -> bool {
    address == LOCAL || address.ip().to_canonical().is_loopback()
}

/// Allows bursts, and a steady rate beyond them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    used: f64,
    at: Time,
}

impl Allowance {
    /// Takes `amount` unless `burst` has been taken and not yet returned at `per_second`.
    pub fn take(&mut self, now: Time, amount: f64, per_second: f64, burst: f64) -> bool {
        self.used = (self.used - now.saturating_sub(self.at).as_secs_f64() * per_second).max(0.0);
        self.at = now;
        let allowed = self.used + amount <= burst;
        self.used += if allowed { amount } else { 0.0 };
        allowed
    }
}
