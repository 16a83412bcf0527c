//! Who a peer is, and the way to it. The two are apart, so that a connection outlives a change of address.

use std::{
    fmt,
    net::{IpAddr, SocketAddr},
};

/// Names one of a server's connections. A client puts it on each of its datagrams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConnectionId(pub u16);

/// The way by which datagrams reach a peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Route {
    /// The peer is in this process: the player at the window that runs the server.
    Memory,
    Udp {
        remote: SocketAddr,
        /// Which of this machine's addresses the peer writes to. A reply from another would not reach it.
        local: Option<IpAddr>,
    },
    /// Through an invite. A relay's address is never taken for the guest's.
    Invite {
        guest: u32,
        /// Once it has been reached directly.
        remote: Option<IpAddr>,
    },
}

impl Route {
    /// By UDP, from whichever local address the system picks.
    pub const fn udp(remote: SocketAddr) -> Self {
        Self::Udp {
            remote,
            local: None,
        }
    }

    pub fn ip(self) -> Option<IpAddr> {
        match self {
            Self::Memory => None,
            Self::Invite { remote, .. } => remote,
            Self::Udp { remote, .. } => Some(remote.ip().to_canonical()),
        }
    }

    pub fn is_invite(self) -> bool {
        matches!(self, Self::Invite { .. })
    }

    /// The peer's address, unless it is on this machine, where limits for each address do not apply.
    pub fn outside_ip(self) -> Option<IpAddr> {
        self.ip().filter(|ip| !ip.is_loopback())
    }

    /// The group of addresses that shares its limits with this peer, if any apply.
    pub fn limited_group(self) -> Option<IpAddr> {
        self.outside_ip().map(address_group)
    }
}

impl fmt::Display for Route {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Memory => out.write_str("this window"),
            Self::Invite {
                remote: Some(ip), ..
            } => write!(out, "{ip} by invite"),
            Self::Invite { .. } => out.write_str("a relay by invite"),
            Self::Udp { remote, .. } => {
                SocketAddr::new(remote.ip().to_canonical(), remote.port()).fmt(out)
            }
        }
    }
}

/// A datagram to send.
#[derive(Clone, Debug)]
pub struct Datagram {
    pub route: Route,
    pub bytes: Vec<u8>,
}

/// What counts as one address for limits and bans: an IPv4 address, or an IPv6 network of 64 bits.
pub fn address_group(address: IpAddr) -> IpAddr {
    const HOST_BITS: u128 = u64::MAX as u128;
    match address.to_canonical() {
        IpAddr::V6(ip) if !ip.is_loopback() => IpAddr::V6((ip.to_bits() & !HOST_BITS).into()),
        other => other,
    }
}
