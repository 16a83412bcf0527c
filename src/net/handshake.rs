//! All that is said in the clear: the cookie, the Noise handshake, and the query that lists a server.
//!
//! Nothing is kept for an address until it has echoed its cookie, and no reply is larger than its request.

use std::{collections::BTreeMap, net::SocketAddr, time::Duration};

use serde::{Deserialize, Serialize};
use snow::HandshakeState;

use super::{
    Allowance, Datagram, Identity, Key, Link, PROTOCOL, SILENCE, Time, household, is_near, message::Info, seal,
};

type Cookie = [u8; 16];

const MAGIC: &[u8] = b"BICHO";

/// Requests are padded to these sizes, so that the answers to a forged sender amplify nothing.
const KNOCK_BYTES: usize = 128;
const QUERY_BYTES: usize = 1000;

/// What follows the magic and the sender's version. `WrongVersion` must stay first in every version.
#[derive(Debug, Serialize, Deserialize)]
enum Clear {
    WrongVersion,
    Knock(Cookie, Vec<u8>),
    Cookie(Cookie),
    Answer(Vec<u8>),
    Finish(Vec<u8>),
    Query,
    Info(Info),
}

impl Clear {
    fn encode(&self, padded: usize) -> Vec<u8> {
        let mut bytes = [MAGIC, &PROTOCOL.to_le_bytes(), &postcard::to_stdvec(self).unwrap_or_default()].concat();
        bytes.resize(bytes.len().max(padded), 0);
        bytes
    }

    /// The message, or the sender's version if that is another.
    fn decode(datagram: &[u8]) -> Option<Result<Self, u16>> {
        let (version, body) = datagram.strip_prefix(MAGIC)?.split_first_chunk()?;
        match u16::from_le_bytes(*version) {
            PROTOCOL => postcard::from_bytes(body).ok().map(Ok),
            other => Some(Err(other)),
        }
    }
}

fn write(noise: &mut HandshakeState) -> Option<Vec<u8>> {
    let mut message = [0; 128];
    let len = noise.write_message(&[], &mut message).ok()?;
    Some(message[..len].to_vec())
}

fn finish(noise: HandshakeState, now: Time) -> Option<(Link, Key)> {
    let key = Key(noise.get_remote_static()?.try_into().ok()?);
    Some((Link::new(seal::Seal::new(noise.into_stateless_transport_mode().ok()?), now), key))
}

/// Asks a server to describe itself.
pub fn query() -> Vec<u8> {
    Clear::Query.encode(QUERY_BYTES)
}

/// A server's description, or its protocol version if that is another.
pub fn read_info(datagram: &[u8]) -> Option<Result<Info, u16>> {
    match Clear::decode(datagram)? {
        Ok(Clear::Info(info)) => Some(Ok(info.cleaned())),
        other => other.err().map(Err),
    }
}

/// What a datagram from outside any session leads to.
pub enum Visit {
    Reply(Vec<u8>),
    Entered(Box<Link>, Key),
}

struct Pending {
    noise: HandshakeState,
    knock: Vec<u8>,
    answer: Vec<u8>,
    since: Time,
}

/// The server's side.
pub struct Door {
    identity: Identity,
    secret: [u8; 32],
    pending: BTreeMap<SocketAddr, Pending>,
    /// Key exchanges are slow, so only a few are done in a tick.
    exchanges: Allowance,
    queries: Allowance,
}

impl Door {
    const MOST_PENDING: usize = 512;
    const MOST_PENDING_EACH: usize = 8;
    const COOKIE_SECONDS: u64 = 10;

    pub fn new(identity: Identity) -> Self {
        let secret = blake3::derive_key("Bicho Hunt cookies", &identity.0);
        Self {
            identity,
            secret,
            pending: BTreeMap::new(),
            exchanges: Allowance::default(),
            queries: Allowance::default(),
        }
    }

    /// The handshakes that are under way.
    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    pub fn expire(&mut self, now: Time) {
        self.pending.retain(|_, pending| now < pending.since + SILENCE);
    }

    fn cookie(&self, from: SocketAddr, period: u64) -> Cookie {
        std::array::from_fn({
            let hash = blake3::keyed_hash(&self.secret, format!("{from} {period}").as_bytes());
            move |index| hash.as_bytes()[index]
        })
    }

    pub fn handle(
        &mut self,
        from: SocketAddr,
        datagram: &[u8],
        now: Time,
        info: impl FnOnce() -> Info,
    ) -> Option<Visit> {
        let reply = match Clear::decode(datagram)? {
            Err(_) if datagram.len() >= KNOCK_BYTES => Clear::WrongVersion,
            Ok(Clear::Query) if self.queries.take(now, 1.0, 100.0, 100.0) => Clear::Info(info()),
            Ok(Clear::Knock(cookie, message)) => {
                let period = now.as_secs() / Self::COOKIE_SECONDS;
                match [period, period.wrapping_sub(1)].map(|period| self.cookie(from, period)) {
                    valid if valid.contains(&cookie) => Clear::Answer(self.answer(from, message, now)?),
                    [fresh, _] => Clear::Cookie(fresh),
                }
            }
            Ok(Clear::Finish(message)) if self.pending.contains_key(&from) && self.may_exchange(now) => {
                self.pending.get_mut(&from)?.noise.read_message(&message, &mut []).ok()?;
                let (link, key) = finish(self.pending.remove(&from)?.noise, now)?;
                return Some(Visit::Entered(Box::new(link), key));
            }
            _ => return None,
        };
        Some(reply.encode(0)).filter(|reply| reply.len() <= datagram.len()).map(Visit::Reply)
    }

    fn may_exchange(&mut self, now: Time) -> bool {
        self.exchanges.take(now, 1.0, 180.0, 4.0)
    }

    fn answer(&mut self, from: SocketAddr, knock: Vec<u8>, now: Time) -> Option<Vec<u8>> {
        if let Some(pending) = self.pending.get(&from).filter(|pending| pending.knock == knock) {
            return Some(pending.answer.clone());
        }
        self.expire(now);
        let neighbours = self.pending.keys().filter(|other| household(other.ip()) == household(from.ip())).count();
        let crowded =
            self.pending.len() >= Self::MOST_PENDING || (neighbours >= Self::MOST_PENDING_EACH && !is_near(from));
        if crowded || !self.may_exchange(now) {
            return None;
        }
        let mut noise = self.identity.noise().ok()?.build_responder().ok()?;
        noise.read_message(&knock, &mut []).ok()?;
        let answer = write(&mut noise)?;
        self.pending.insert(from, Pending { noise, knock, answer: answer.clone(), since: now });
        Some(answer)
    }
}

/// How a knock was answered.
pub enum Welcome {
    /// With the link, the server's key, and the datagram to repeat until the server is heard on that link.
    Opened(Box<Link>, Key, Vec<u8>),
    WrongVersion(u16),
}

/// The client's side. It knocks at every address of a name, and stays with the first that answers.
pub struct Knock {
    addresses: Vec<SocketAddr>,
    noise: Option<HandshakeState>,
    message: Vec<u8>,
    cookie: Option<Cookie>,
    due: Time,
    /// It differs between players, which keeps a crowd that arrived together from retrying together.
    pause: Duration,
}

impl Knock {
    pub fn new(addresses: Vec<SocketAddr>, identity: &Identity) -> Self {
        let mut noise = identity.noise().and_then(snow::Builder::build_initiator).ok();
        Self {
            addresses,
            message: noise.as_mut().and_then(write).unwrap_or_default(),
            noise,
            cookie: None,
            due: Time::ZERO,
            pause: Duration::from_millis(200 + u64::from(identity.key().0[0] / 2)),
        }
    }

    /// Whether there is a server there, even if it is too busy to go on yet.
    pub fn is_heard(&self) -> bool {
        self.cookie.is_some()
    }

    pub fn poll(&mut self, now: Time) -> Vec<Datagram> {
        if now < self.due {
            return Vec::new();
        }
        self.due = now + self.pause;
        let knock = Clear::Knock(self.cookie.unwrap_or_default(), self.message.clone()).encode(KNOCK_BYTES);
        self.addresses.iter().map(|address| (*address, knock.clone())).collect()
    }

    pub fn handle(&mut self, from: SocketAddr, datagram: &[u8], now: Time) -> Option<Welcome> {
        match Clear::decode(datagram).filter(|_| self.addresses.contains(&from))? {
            Err(version) => return Some(Welcome::WrongVersion(version)),
            Ok(Clear::Cookie(cookie)) if self.cookie != Some(cookie) => {
                (self.addresses, self.cookie, self.due) = (vec![from], Some(cookie), now);
            }
            Ok(Clear::Answer(answer)) => {
                self.noise.as_mut()?.read_message(&answer, &mut []).ok()?;
                let mut noise = self.noise.take()?;
                let last = Clear::Finish(write(&mut noise)?).encode(0);
                return finish(noise, now).map(|(link, key)| Welcome::Opened(Box::new(link), key, last));
            }
            _ => {}
        }
        None
    }
}
