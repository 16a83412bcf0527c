//! UDP sockets and addresses.

use std::{
    io::{ErrorKind, IoSliceMut},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket},
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use quinn_udp::{RecvMeta, Transmit, UdpSocketState};
use socket2::{Domain, Socket, Type};

use crate::net::{DEFAULT_PORT, MAX_DATAGRAM, Route};

/// The most datagrams that are taken at once, so that a flood cannot hold up a tick.
const MAX_AT_ONCE: usize = 2048;

/// A host name, IPv4 or IPv6 address with the default port, unless it has its own.
pub(super) fn with_port(address: &str) -> String {
    let address = address.trim();
    match address
        .trim_start_matches('[')
        .trim_end_matches(']')
        .parse::<IpAddr>()
    {
        Ok(ip) => SocketAddr::new(ip, DEFAULT_PORT).to_string(),
        Err(_) if address.contains(':') => address.to_owned(),
        Err(_) => format!("{address}:{DEFAULT_PORT}"),
    }
}

/// Every address that a name has.
pub fn resolve(address: &str) -> Result<Vec<SocketAddr>> {
    let advice = || {
        format!(
            "cannot find the server {address:?}: give a host name, IPv4 or IPv6 address, with or without a port"
        )
    };
    let local = |found: SocketAddr| match found.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => {
            SocketAddr::new(Ipv4Addr::LOCALHOST.into(), found.port())
        }
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => {
            SocketAddr::new(Ipv6Addr::LOCALHOST.into(), found.port())
        }
        _ => found,
    };
    let found: Vec<SocketAddr> = with_port(address)
        .to_socket_addrs()
        .with_context(advice)?
        .map(local)
        .filter(|found| found.port() != 0)
        .collect();
    if found.is_empty() {
        Err(anyhow!(advice()))
    } else {
        Ok(found)
    }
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

/// A server's socket. It notes which of the machine's addresses each datagram came to, so as to answer from that one.
pub(super) struct ServerSocket {
    pub address: SocketAddr,
    socket: UdpSocket,
    state: UdpSocketState,
    /// The system may hand over many datagrams of one sender at once.
    buffer: Vec<u8>,
}

impl ServerSocket {
    /// Listens on one address, or on all of IPv4 and IPv6.
    pub fn listen(ip: Option<IpAddr>, port: u16) -> Result<Self> {
        let socket = bind(ip, port)?;
        let state =
            UdpSocketState::new((&socket).into()).context("cannot set up the UDP socket")?;
        Ok(Self {
            address: socket.local_addr()?,
            socket,
            state,
            buffer: vec![0; u16::MAX.into()],
        })
    }

    /// Hands on the datagrams that are waiting.
    pub fn receive(&mut self, mut take: impl FnMut(Route, &[u8])) {
        let mut taken = 0;
        while taken < MAX_AT_ONCE {
            taken += 1;
            let mut about = [RecvMeta::default()];
            match self.state.recv(
                (&self.socket).into(),
                &mut [IoSliceMut::new(&mut self.buffer)],
                &mut about,
            ) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                // Windows reports here that an earlier datagram was refused.
                Err(_) => continue,
                Ok(_) => {}
            }
            let [
                RecvMeta {
                    addr,
                    len,
                    stride,
                    dst_ip,
                    ..
                },
            ] = about;
            let route = Route::Udp {
                remote: addr,
                local: dst_ip.filter(|_| self.address.ip().is_unspecified()),
            };
            for datagram in self.buffer[..len]
                .chunks(stride.max(1))
                .filter(|_| addr.port() != 0)
            {
                take(route, datagram);
            }
            taken += len.saturating_sub(1) / stride.max(1);
        }
    }

    pub fn send(&self, remote: SocketAddr, local: Option<IpAddr>, contents: &[u8]) {
        let send_from = |src_ip: Option<IpAddr>| {
            let transmit = Transmit {
                destination: remote,
                ecn: None,
                contents,
                segment_size: None,
                src_ip,
            };
            self.state.try_send((&self.socket).into(), &transmit)
        };
        // A query may have come to a broadcast address, which nothing can be sent from.
        if send_from(local).is_err() && local.is_some() {
            _ = send_from(None);
        }
    }

    /// Waits until a datagram has come, or the time is up.
    pub fn wait(&self, timeout: Duration) {
        _ = self
            .socket
            .set_nonblocking(false)
            .and_then(|()| self.socket.set_read_timeout(Some(timeout)));
        _ = self.socket.peek_from(&mut [0]);
        _ = self.socket.set_nonblocking(true);
    }
}

fn bind(ip: Option<IpAddr>, port: u16) -> Result<UdpSocket> {
    let opened = match ip {
        Some(ip) => open(SocketAddr::new(ip, port)),
        None => open((Ipv6Addr::UNSPECIFIED, port).into())
            .or_else(|_| open((Ipv4Addr::UNSPECIFIED, port).into())),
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

/// Hands on the datagrams that are waiting at a client's socket.
pub(super) fn drain(socket: &UdpSocket, mut take: impl FnMut(SocketAddr, &[u8])) {
    let mut buffer = [0; MAX_DATAGRAM + 1];
    for _ in 0..MAX_AT_ONCE {
        match socket.recv_from(&mut buffer) {
            Ok((len, from)) if from.port() != 0 => take(from, &buffer[..len]),
            Err(error) if error.kind() == ErrorKind::WouldBlock => break,
            // Windows reports here that an earlier datagram was refused, or that this one was too long.
            _ => {}
        }
    }
}
