//! Carries a client's datagrams: over UDP, or through memory to a server in this process.

use std::{
    net::{SocketAddr, UdpSocket},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, Sender},
    },
    thread::JoinHandle,
    time::Duration,
};

use anyhow::{Context, Result};

use super::{
    Clock, crash,
    invite::{Guest, Invite},
    lock,
    runner::RunnerEvent,
    socket,
};
use crate::{
    client::{Client, Ending},
    net::{Datagram, LinkConditions, Route, SimulatedLink, Time},
};

/// How often a client's thread runs: in a match, and while that is paused.
const POLL_INTERVAL: Duration = Duration::from_millis(3);
const PAUSED_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A guest has only the one peer.
const INVITE_ROUTE: Route = Route::Invite {
    guest: 0,
    remote: None,
};

enum Medium {
    Invite(Arc<Guest>),
    /// Each of the server's addresses, with a socket that can reach it.
    Udp(Vec<(SocketAddr, UdpSocket)>),
    Memory {
        to_server: Sender<RunnerEvent>,
        from_server: Receiver<Vec<u8>>,
    },
}

pub struct Transport {
    medium: Medium,
    /// The bad link that `--lag` and `--loss` ask for. An incoming datagram has the route that it came by.
    outgoing: SimulatedLink<Datagram>,
    incoming: SimulatedLink<Datagram>,
}

impl Transport {
    fn new(medium: Medium, conditions: LinkConditions) -> Self {
        Self {
            medium,
            outgoing: SimulatedLink::new(conditions, rand::random()),
            incoming: SimulatedLink::new(conditions, rand::random()),
        }
    }

    /// Finds the way to an address, or by an invite. That may take seconds.
    pub fn reach(address: &str, conditions: LinkConditions) -> Result<Self> {
        match Invite::find(address).transpose()? {
            Some(invite) => Ok(Self::new(
                Medium::Invite(Guest::dial(&invite)?.into()),
                conditions,
            )),
            None => Self::udp(&socket::resolve(address)?, conditions),
        }
    }

    /// An address that this machine cannot reach, such as one of IPv6, is left out if there is another.
    pub fn udp(addresses: &[SocketAddr], conditions: LinkConditions) -> Result<Self> {
        let open = |address: &SocketAddr| socket::reach(*address).map(|socket| (*address, socket));
        let mut sockets: Vec<_> = addresses.iter().map(open).collect();
        if sockets.iter().any(Result::is_ok) {
            sockets.retain(Result::is_ok);
        }
        let sockets = sockets
            .into_iter()
            .collect::<Result<_, _>>()
            .context("cannot open a socket")?;
        Ok(Self::new(Medium::Udp(sockets), conditions))
    }

    pub(super) fn memory(
        to_server: Sender<RunnerEvent>,
        from_server: Receiver<Vec<u8>>,
        conditions: LinkConditions,
    ) -> Self {
        Self::new(
            Medium::Memory {
                to_server,
                from_server,
            },
            conditions,
        )
    }

    /// For a client's options.
    pub fn routes(&self) -> Vec<Route> {
        match &self.medium {
            Medium::Udp(sockets) => sockets
                .iter()
                .map(|(address, _)| Route::udp(*address))
                .collect(),
            Medium::Memory { .. } => vec![Route::Memory],
            Medium::Invite(_) => vec![INVITE_ROUTE],
        }
    }

    /// A datagram that cannot be sent is one more that is lost.
    fn send(&self, datagram: Datagram) {
        match &self.medium {
            Medium::Udp(sockets) => {
                if let Some((address, socket)) = sockets
                    .iter()
                    .find(|(address, _)| Route::udp(*address) == datagram.route)
                {
                    _ = socket.send_to(&datagram.bytes, address);
                }
            }
            Medium::Invite(guest) => guest.send(datagram.bytes),
            Medium::Memory { to_server, .. } => _ = to_server.send(RunnerEvent::Datagram(datagram)),
        }
    }

    /// Gives a client what has come, and sends what it has to say.
    pub fn pump(&mut self, client: &mut Client, now: Time) {
        match &self.medium {
            Medium::Udp(sockets) => {
                for (_, socket) in sockets {
                    socket::drain(socket, |from, bytes| {
                        self.incoming.send(
                            Datagram {
                                route: Route::udp(from),
                                bytes: bytes.to_vec(),
                            },
                            now,
                        );
                    });
                }
            }
            Medium::Invite(guest) => {
                while let Some(bytes) = guest.receive() {
                    self.incoming.send(
                        Datagram {
                            route: INVITE_ROUTE,
                            bytes,
                        },
                        now,
                    );
                }
            }
            Medium::Memory { from_server, .. } => {
                for bytes in from_server.try_iter() {
                    self.incoming.send(
                        Datagram {
                            route: Route::Memory,
                            bytes,
                        },
                        now,
                    );
                }
            }
        }
        while let Some(datagram) = self.incoming.receive(now) {
            client.handle_datagram(datagram.route, &datagram.bytes, now);
        }
        for datagram in client.poll(now) {
            self.outgoing.send(datagram, now);
        }
        while let Some(datagram) = self.outgoing.receive(now) {
            self.send(datagram);
        }
    }

    /// Says goodbye for a client. What the simulated link still holds goes first, or the goodbye would wait for it.
    pub fn close(&mut self, client: &mut Client, now: Time) {
        while let Some(datagram) = self.outgoing.receive(now + Duration::MAX) {
            self.send(datagram);
        }
        for datagram in client.leave(now) {
            self.send(datagram);
        }
    }
}

/// A client on a thread of its own, so that a slow or hidden window never holds up the network. Dropping it leaves.
pub struct Connection {
    pub clock: Clock,
    /// If it came by an invite.
    guest: Option<Arc<Guest>>,
    client: Arc<Mutex<Client>>,
    is_closing: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Connection {
    pub fn start(client: Client, transport: Transport, clock: Clock) -> Self {
        let guest = match &transport.medium {
            Medium::Invite(guest) => Some(guest.clone()),
            _ => None,
        };
        let mut connection = Self {
            clock,
            guest,
            client: Arc::new(Mutex::new(client)),
            is_closing: Arc::default(),
            thread: None,
        };
        let client = connection.client.clone();
        let is_closing = connection.is_closing.clone();
        let clock = connection.clock.clone();
        connection.thread = Some(std::thread::spawn(move || {
            if let Err(crash) = crash::catch(|| run(&client, transport, &clock, &is_closing)) {
                lock(&client).end(Ending::because(
                    "The game has crashed: {1}",
                    &[&crash.to_string()],
                ));
            }
        }));
        connection
    }

    /// For a connection by invite: whether it is direct, as against through the relay.
    pub fn is_direct(&self) -> Option<bool> {
        self.guest.as_ref().map(|guest| guest.is_direct())
    }

    pub fn client(&self) -> MutexGuard<'_, Client> {
        lock(&self.client)
    }
}

fn run(client: &Mutex<Client>, mut transport: Transport, clock: &Clock, is_closing: &AtomicBool) {
    while !is_closing.load(Ordering::Relaxed) {
        // The clock is read under the lock, so that the client's time never goes back after the window has had it.
        transport.pump(&mut lock(client), clock.now());
        std::thread::park_timeout(if clock.is_paused() {
            PAUSED_POLL_INTERVAL
        } else {
            POLL_INTERVAL
        });
    }
    transport.close(&mut lock(client), clock.now());
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.is_closing.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            _ = thread.join();
        }
    }
}
