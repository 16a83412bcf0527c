//! All that is said in the clear: the cookie, the Noise handshake, and the query that lists a server.
//!
//! Nothing is kept for an address until it has echoed its cookie, and no reply is larger than its request.

mod acceptor;
mod connector;

pub use acceptor::{Acceptor, AcceptorEvent, Occupancy};
pub use connector::{Connector, ConnectorEvent, HandshakeProgress};
use serde::{Deserialize, Serialize};
use snow::HandshakeState;

use super::{ConnectionId, Key, Link, PROTOCOL, Time, cipher::Cipher, message::ServerInfo};

type Cookie = [u8; 16];

const MAGIC: &[u8] = b"BICHO";

/// Requests are padded to these sizes, so that the replies to a forged sender amplify nothing.
const COOKIE_REQUEST_BYTES: usize = 128;
const QUERY_BYTES: usize = 1000;

/// Enough for any message of the Noise pattern, with its payload.
const NOISE_BYTES: usize = 128;

/// What follows the magic and the sender's version. `WrongVersion` must stay first in every version.
#[derive(Debug, Serialize, Deserialize)]
enum Handshake {
    WrongVersion,
    CookieRequest,
    Cookie(Cookie),
    /// Noise's first message. It and its response are padded to the largest datagram, which tests the path.
    Initiation {
        cookie: Cookie,
        noise: Vec<u8>,
    },
    /// Noise's second message, which holds the connection's id.
    Response(Vec<u8>),
    /// Noise's third.
    Finish(Vec<u8>),
    /// It echoes the cookie, so that nobody off the path can forge it.
    Refused {
        cookie: Cookie,
        reason: Refusal,
    },
    Query,
    Info(ServerInfo),
}

/// Why a server does not go on with a handshake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// Too many are joining at this moment. The client tries again.
    Busy,
    /// The client's address has this many connections already, which is the limit.
    AddressFull(u16),
    ServerFull,
}

impl Handshake {
    fn encode(&self, min_bytes: usize) -> Vec<u8> {
        let mut bytes = [
            MAGIC,
            &PROTOCOL.to_le_bytes(),
            &postcard::to_stdvec(self).unwrap_or_default(),
        ]
        .concat();
        bytes.resize(bytes.len().max(min_bytes), 0);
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

/// A finished handshake.
pub struct Established {
    pub id: ConnectionId,
    pub link: Link,
    pub peer_key: Key,
}

impl Established {
    fn new(noise: HandshakeState, id: ConnectionId, now: Time) -> Option<Box<Self>> {
        let peer_key = Key(noise.get_remote_static()?.try_into().ok()?);
        let cipher = Cipher::new(noise.into_stateless_transport_mode().ok()?, id);
        Some(Box::new(Self {
            id,
            link: Link::new(cipher, now),
            peer_key,
        }))
    }
}

fn write_noise(noise: &mut HandshakeState, payload: &[u8]) -> Option<Vec<u8>> {
    let mut message = [0; NOISE_BYTES];
    let len = noise.write_message(payload, &mut message).ok()?;
    Some(message[..len].to_vec())
}

/// Asks a server to describe itself.
pub fn query() -> Vec<u8> {
    Handshake::Query.encode(QUERY_BYTES)
}

/// A server's description, or its protocol version if that is another.
pub fn read_info(datagram: &[u8]) -> Option<Result<ServerInfo, u16>> {
    match Handshake::decode(datagram)? {
        Ok(Handshake::Info(info)) => Some(Ok(info.cleaned())),
        Ok(_) => None,
        Err(version) => Some(Err(version)),
    }
}
