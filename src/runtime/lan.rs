//! Asks servers to describe themselves: those on the local network, and those that the user names.

use std::{
    collections::BTreeMap,
    net::{IpAddr, Ipv6Addr, SocketAddr, SocketAddrV6, UdpSocket},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use if_addrs::IfAddr;

use super::{lock, resolve, socket};
use crate::net::{DEFAULT_PORT, PROTOCOL, handshake, message::ServerInfo};

/// Games on these ports are found without an address.
const PORTS: std::ops::Range<u16> = DEFAULT_PORT..DEFAULT_PORT + 4;

#[derive(Clone, Debug)]
pub struct Sighting {
    pub address: SocketAddr,
    /// Or the server's protocol version, if that is another.
    pub info: Result<ServerInfo, u16>,
    pub ping: Duration,
}

/// Sends the query to each target, and collects answers for `patience`, or until the first if `one` is enough.
fn ask(targets: &[SocketAddr], patience: Duration, one: bool) -> Vec<Sighting> {
    let send = |target: &SocketAddr| {
        let socket = socket::reach(*target).ok()?;
        _ = socket.set_broadcast(true);
        socket
            .send_to(&handshake::query(), target)
            .ok()
            .map(|_| socket)
    };
    let sockets: Vec<UdpSocket> = targets.iter().filter_map(send).collect();
    let asked = Instant::now();
    let mut found = Vec::new();
    while asked.elapsed() < patience && (found.is_empty() || !one) {
        std::thread::sleep(Duration::from_millis(2).max(asked.elapsed() / 16));
        for socket in &sockets {
            socket::drain(socket, |address, datagram| {
                found.extend(handshake::read_info(datagram).map(|info| Sighting {
                    address,
                    info,
                    ping: asked.elapsed(),
                }))
            });
        }
        found.truncate(256);
    }
    found
}

/// One server's description, and how long it took to come.
pub fn describe(address: &str) -> Result<(ServerInfo, Duration)> {
    let targets = resolve(address)?;
    match (0..3).find_map(|_| ask(&targets, Duration::from_secs(1), true).pop()) {
        Some(Sighting {
            info: Ok(info),
            ping,
            ..
        }) => Ok((info, ping)),
        Some(Sighting {
            info: Err(version), ..
        }) => bail!(
            "the server speaks protocol version {version}, and this game speaks version {PROTOCOL}: update the older one"
        ),
        None => bail!(
            "no game answers at {address}: check the address and the port, and that the host's firewall lets UDP in"
        ),
    }
}

/// The addresses at which others on the network can reach this machine.
pub fn own_addresses() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces
        .iter()
        .filter(|interface| !interface.is_loopback() && !interface.is_link_local())
        .map(if_addrs::Interface::ip)
        .collect()
}

/// The games that answer a broadcast on any of this machine's networks. One that has several addresses is listed once.
pub fn discover() -> Vec<Sighting> {
    let everyone = |interface: &if_addrs::Interface, port: u16| match &interface.addr {
        IfAddr::V4(v4) => v4
            .broadcast
            .or(interface.is_loopback().then_some(v4.ip))
            .map(|ip| SocketAddr::from((ip, port))),
        IfAddr::V6(_) => interface
            .index
            .filter(|_| !interface.is_loopback())
            .map(|scope| {
                SocketAddrV6::new(Ipv6Addr::new(0xff02, 0, 0, 0, 0, 0, 0, 1), port, 0, scope).into()
            }),
    };
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let targets: Vec<SocketAddr> = interfaces
        .iter()
        .flat_map(|interface| PORTS.filter_map(|port| everyone(interface, port)))
        .collect();
    let mut found = ask(&targets, Duration::from_millis(500), false);
    let identity = |game: &Sighting| {
        (
            game.info
                .clone()
                .map(|info| (info.name, info.level, info.uptime / 2)),
            game.address.port(),
        )
    };
    found.sort_by_key(|game| (identity(game), game.address));
    found.dedup_by_key(|game| identity(game));
    found
}

/// What a [`Browser`] has found.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub nearby: Vec<Sighting>,
    /// By address as it was given.
    pub named: BTreeMap<String, Option<Sighting>>,
}

/// Keeps looking, in the background, for as long as it is kept.
pub struct Browser(Arc<Mutex<Findings>>);

impl Browser {
    pub fn start(named: Vec<String>) -> Self {
        let browser = Self(Arc::default());
        browser.follow(named);
        let shared = Arc::downgrade(&browser.0);
        std::thread::spawn(move || {
            let note = |change: &mut dyn FnMut(&mut Findings)| {
                shared
                    .upgrade()
                    .map(|findings| change(&mut lock(&findings)))
                    .is_some()
            };
            loop {
                let mut nearby = discover();
                let mut named = Vec::new();
                if !note(&mut |findings| {
                    findings.nearby = std::mem::take(&mut nearby);
                    named = findings.named.keys().cloned().collect();
                }) {
                    return;
                }
                for address in named.iter().take_while(|_| shared.strong_count() > 0) {
                    let mut found = resolve(address)
                        .ok()
                        .and_then(|targets| ask(&targets, Duration::from_millis(600), true).pop());
                    note(&mut |findings| _ = findings.named.insert(address.clone(), found.take()));
                }
                std::thread::sleep(Duration::from_secs(1));
            }
        });
        browser
    }

    /// Asks these servers too from now on.
    pub fn follow(&self, addresses: Vec<String>) {
        let findings = &mut *lock(&self.0);
        for address in addresses {
            let seen = findings
                .nearby
                .iter()
                .find(|game| game.address.to_string() == address)
                .cloned();
            findings.named.entry(address).or_insert(seen);
        }
    }

    pub fn findings(&self) -> Findings {
        lock(&self.0).clone()
    }
}
