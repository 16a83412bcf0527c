//! The server's side of the handshake.

use std::{collections::BTreeMap, net::IpAddr};

use snow::HandshakeState;

use super::{COOKIE_REQUEST_BYTES, Cookie, Established, Handshake, Refusal, write_noise};
use crate::net::{
    ConnectionId, Identity, MAX_DATAGRAM, Rate, Route, TIMEOUT, Time, TokenBucket,
    message::ServerInfo,
};

const MAX_CONNECTIONS: usize = 320;
/// Handshakes that are under way, in all and from one address.
const MAX_PENDING: usize = 512;
const MAX_PENDING_PER_ADDRESS: usize = 8;

/// A cookie is good for the period that it was made in, and the next.
const COOKIE_PERIOD_SECONDS: u64 = 10;

/// Key exchanges are slow, so only a few are done in a tick. Each handshake takes two.
const EXCHANGES: Limits = Limits {
    per_address: Rate {
        per_second: 45.0,
        burst: 2.0,
    },
    in_all: Rate {
        per_second: 180.0,
        burst: 4.0,
    },
};
const QUERIES: Limits = Limits {
    per_address: Rate {
        per_second: 10.0,
        burst: 20.0,
    },
    in_all: Rate {
        per_second: 200.0,
        burst: 200.0,
    },
};

/// What the acceptor must know of the server behind it.
pub trait Occupancy {
    fn info(&self) -> ServerInfo;

    /// The id and the route of each connection.
    fn connections(&self) -> impl Iterator<Item = (ConnectionId, Route)>;

    fn max_connections_per_address(&self) -> usize;
}

/// What a datagram from outside any connection leads to.
pub enum AcceptorEvent {
    Reply(Vec<u8>),
    Connected(Box<Established>),
}

struct Limits {
    per_address: Rate,
    in_all: Rate,
}

/// Limits each address first, so that a flood from one leaves the shared allowance to the others.
struct RateLimiter {
    limits: Limits,
    /// Senders can be forged, so addresses share a fixed number of buckets, by a secret hash.
    by_address: Box<[TokenBucket]>,
    in_all: TokenBucket,
}

impl RateLimiter {
    const BUCKETS: usize = 512;

    fn new(limits: Limits) -> Self {
        Self {
            limits,
            by_address: vec![TokenBucket::default(); Self::BUCKETS].into(),
            in_all: TokenBucket::default(),
        }
    }

    fn allows(&mut self, from: Route, secret: &[u8; 32], now: Time) -> bool {
        if let Some(group) = from.limited_group() {
            let index = usize::from(u16::from_le_bytes(keyed_hash(secret, &group.to_string())))
                % Self::BUCKETS;
            if !self.by_address[index].try_take(now, self.limits.per_address) {
                return false;
            }
        }
        self.in_all.try_take(now, self.limits.in_all)
    }
}

fn keyed_hash<const N: usize>(secret: &[u8; 32], text: &str) -> [u8; N] {
    let hash = blake3::keyed_hash(secret, text.as_bytes());
    std::array::from_fn(|index| hash.as_bytes()[index])
}

/// A handshake that waits for its last message.
struct Pending {
    id: ConnectionId,
    noise: HandshakeState,
    /// Kept so that a repeated initiation gets the same response, at no cost.
    initiation: Vec<u8>,
    response: Vec<u8>,
    began: Time,
}

pub struct Acceptor {
    identity: Identity,
    secret: [u8; 32],
    pending: BTreeMap<Route, Pending>,
    handshakes_begun: u64,
    exchanges: RateLimiter,
    queries: RateLimiter,
}

impl Acceptor {
    pub fn new(identity: Identity) -> Self {
        Self {
            secret: blake3::derive_key("Bicho Hunt cookies", &identity.0),
            identity,
            pending: BTreeMap::new(),
            handshakes_begun: 0,
            exchanges: RateLimiter::new(EXCHANGES),
            queries: RateLimiter::new(QUERIES),
        }
    }

    /// The handshakes that are under way.
    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    pub fn handle_timeouts(&mut self, now: Time) {
        self.pending
            .retain(|_, pending| now - pending.began < TIMEOUT);
    }

    pub fn handle_datagram(
        &mut self,
        from: Route,
        datagram: &[u8],
        now: Time,
        server: &impl Occupancy,
    ) -> Option<AcceptorEvent> {
        let period = now.since_start().as_secs() / COOKIE_PERIOD_SECONDS;
        let reply = match Handshake::decode(datagram)? {
            Err(_) if datagram.len() >= COOKIE_REQUEST_BYTES => Handshake::WrongVersion.encode(0),
            Ok(Handshake::Query) if self.queries.allows(from, &self.secret, now) => {
                Handshake::Info(server.info()).encode(0)
            }
            Ok(Handshake::Initiation { cookie, noise }) if self.is_valid(cookie, from, period) => {
                match self.respond(from, noise, now, server) {
                    Ok(response) => Handshake::Response(response?).encode(MAX_DATAGRAM),
                    Err(reason) => Handshake::Refused { cookie, reason }.encode(0),
                }
            }
            Ok(Handshake::CookieRequest | Handshake::Initiation { .. }) => {
                Handshake::Cookie(self.cookie(from, period)).encode(0)
            }
            Ok(Handshake::Finish(message)) => {
                return self
                    .finish(from, &message, now)
                    .map(AcceptorEvent::Connected);
            }
            _ => return None,
        };
        (reply.len() <= datagram.len()).then_some(AcceptorEvent::Reply(reply))
    }

    fn cookie(&self, from: Route, period: u64) -> Cookie {
        keyed_hash(&self.secret, &format!("cookie {from} {period}"))
    }

    fn is_valid(&self, cookie: Cookie, from: Route, period: u64) -> bool {
        cookie == self.cookie(from, period) || cookie == self.cookie(from, period.wrapping_sub(1))
    }

    /// Noise's second message, or nothing if the first is damaged.
    fn respond(
        &mut self,
        from: Route,
        initiation: Vec<u8>,
        now: Time,
        server: &impl Occupancy,
    ) -> Result<Option<Vec<u8>>, Refusal> {
        if let Some(pending) = self
            .pending
            .get(&from)
            .filter(|pending| pending.initiation == initiation)
        {
            return Ok(Some(pending.response.clone()));
        }
        if !self.exchanges.allows(from, &self.secret, now) {
            return Err(Refusal::Busy);
        }
        self.check_room(from, server)?;
        let id = self.unused_id(now, server);
        let exchange = || {
            let mut noise = self.identity.noise().ok()?.build_responder().ok()?;
            noise.read_message(&initiation, &mut []).ok()?;
            Some((write_noise(&mut noise, &id.0.to_le_bytes())?, noise))
        };
        let Some((response, noise)) = exchange() else {
            return Ok(None);
        };
        self.pending.insert(
            from,
            Pending {
                id,
                noise,
                initiation,
                response: response.clone(),
                began: now,
            },
        );
        Ok(Some(response))
    }

    /// What is already on the same route does not count, since the new connection replaces it.
    fn check_room(&self, from: Route, server: &impl Occupancy) -> Result<(), Refusal> {
        let connected = || {
            server
                .connections()
                .map(|(_, route)| route)
                .filter(|route| *route != from)
        };
        let pending = || self.pending.keys().copied().filter(|route| *route != from);
        if let Some(group) = from.limited_group() {
            let limit = server.max_connections_per_address();
            let connected = count_in(group, connected());
            let pending = count_in(group, pending());
            if connected >= limit {
                return Err(Refusal::AddressFull(limit as u16));
            }
            if pending >= MAX_PENDING_PER_ADDRESS || connected + pending >= limit {
                return Err(Refusal::Busy);
            }
        }
        if connected().count() >= MAX_CONNECTIONS {
            return Err(Refusal::ServerFull);
        }
        if connected().count() + pending().count() >= MAX_PENDING {
            return Err(Refusal::Busy);
        }
        Ok(())
    }

    /// An id that cannot be foreseen from outside.
    fn unused_id(&mut self, now: Time, server: &impl Occupancy) -> ConnectionId {
        loop {
            self.handshakes_begun += 1;
            let hash = keyed_hash(
                &self.secret,
                &format!("id {} {now:?}", self.handshakes_begun),
            );
            let id = ConnectionId(u16::from_le_bytes(hash));
            let is_pending = self.pending.values().any(|pending| pending.id == id);
            if !is_pending && server.connections().all(|(other, _)| other != id) {
                return id;
            }
        }
    }

    fn finish(&mut self, from: Route, message: &[u8], now: Time) -> Option<Box<Established>> {
        let pending = self.pending.get_mut(&from)?;
        if !self.exchanges.allows(from, &self.secret, now) {
            return None;
        }
        pending.noise.read_message(message, &mut []).ok()?;
        let pending = self.pending.remove(&from)?;
        Established::new(pending.noise, pending.id, now)
    }
}

fn count_in(group: IpAddr, routes: impl Iterator<Item = Route>) -> usize {
    routes
        .filter(|route| route.limited_group() == Some(group))
        .count()
}
