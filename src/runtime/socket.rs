//! UDP sockets and addresses.

use std::{
    io::ErrorKind,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket},
};

use anyhow::{Context, Result, anyhow};
use socket2::{Domain, Socket, Type};

use crate::net::{DEFAULT_PORT, MOST_DATAGRAM};

/// A host name, IPv4 or IPv6 address with the default port, unless it has its own.
pub(super) fn with_port(address: &str) -> String {
    let address = address.trim();
    match address.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>() {
        Ok(ip) => SocketAddr::new(ip, DEFAULT_PORT).to_string(),
        Err(_) if address.contains(':') => address.to_owned(),
        Err(_) => format!("{address}:{DEFAULT_PORT}"),
    }
}

/// Every address that a name has.
pub fn resolve(address: &str) -> Result<Vec<SocketAddr>> {
    let advice = || {
        format!("cannot find the server {address:?}: give a host name, IPv4 or IPv6 address, with or without a port")
    };
    let local = |found: SocketAddr| match found.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => SocketAddr::new(Ipv4Addr::LOCALHOST.into(), found.port()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => SocketAddr::new(Ipv6Addr::LOCALHOST.into(), found.port()),
        _ => found,
    };
    let found: Vec<SocketAddr> = with_port(address)
        .to_socket_addrs()
        .with_context(advice)?
        .map(local)
        .filter(|found| found.port() != 0)
        .collect();
    if found.is_empty() { Err(anyhow!(advice())) } else { Ok(found) }
}

fn open(address: SocketAddr) -> std::io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    // The system may give less, which only makes a burst more likely to be lost.
    _ = socket.set_recv_buffer_size(2 << 20);
    socket.bind(&address.into())?;
    socket.set_nonblocking(true)?;
    Ok(socket.into())
}

/// Listens on one address, or on all of IPv4 and IPv6.
pub(super) fn listen(ip: Option<IpAddr>, port: u16) -> Result<UdpSocket> {
    let opened = match ip {
        Some(ip) => open(SocketAddr::new(ip, port)),
        None => open((Ipv6Addr::UNSPECIFIED, port).into()).or_else(|_| open((Ipv4Addr::UNSPECIFIED, port).into())),
    };
    opened.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => {
            anyhow!("UDP port {port} is already in use: stop the program that has it, or choose another port")
        }
        ErrorKind::PermissionDenied => anyhow!("this user may not open UDP port {port}: choose a port above 1023"),
        ErrorKind::AddrNotAvailable => anyhow!(
            "{} is not an address of this machine: choose another to bind",
            ip.map(|ip| ip.to_string()).unwrap_or_default()
        ),
        _ => anyhow!("cannot listen on UDP port {port}: {error}"),
    })
}

/// A socket from which to reach a peer. For a peer on this machine it is on loopback.
pub(super) fn reach(peer: SocketAddr) -> std::io::Result<UdpSocket> {
    let ip: IpAddr = match (peer.is_ipv4(), peer.ip().is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    };
    open(SocketAddr::new(ip, 0))
}

/// Hands on the datagrams that are waiting, but not so many that a flood could hold up a tick.
pub(super) fn drain(socket: &UdpSocket, mut take: impl FnMut(SocketAddr, &[u8])) {
    let mut buffer = [0; MOST_DATAGRAM + 1];
    for _ in 0..2048 {
        match socket.recv_from(&mut buffer) {
            Ok((len, from)) if from.port() != 0 => take(from, &buffer[..len]),
            Err(error) if error.kind() == ErrorKind::WouldBlock => break,
            // Windows reports here that an earlier datagram was refused, or that this one was too long.
            _ => {}
        }
    }
}
