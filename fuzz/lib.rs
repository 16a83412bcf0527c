//! What the fuzz targets share.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::{Arc, LazyLock},
};

use arbitrary::Arbitrary;
use bicho::{
    content::Content,
    net::{ConnectionId, Link, Route, Time, handshake::Occupancy, message::ServerInfo},
    runtime::{Home, ModRepository, Selection},
};
use serde::{Serialize, de::DeserializeOwned};

/// No socket is opened, so nothing is sent there.
pub const PEER: Route = Route::udp(SocketAddr::new(
    IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1)),
    6666,
));

/// What stands behind an acceptor that is fuzzed alone.
pub struct EmptyServer;

impl Occupancy for EmptyServer {
    fn info(&self) -> ServerInfo {
        ServerInfo::default()
    }

    fn connections(&self) -> impl Iterator<Item = (ConnectionId, Route)> {
        std::iter::empty()
    }

    fn max_connections_per_address(&self) -> usize {
        1
    }
}

pub static STOCK: LazyLock<Arc<Content>> = LazyLock::new(|| {
    let home = tempfile::tempdir().unwrap();
    ModRepository {
        home: Home::at(home.path()),
        checkout: None,
    }
    .load(&Selection::default())
    .unwrap()
    .content
});

/// What a peer that has finished its handshake can do.
#[derive(Debug, Arbitrary)]
pub enum Deed<'a> {
    Frames(&'a [u8]),
    Message(&'a [u8]),
    Payload(&'a [u8]),
    Wait(u8),
}

impl Deed<'_> {
    /// The datagrams that do it. Bytes that are no message `M` are left out, since they would only end the session.
    pub fn datagrams<M: Serialize + DeserializeOwned>(
        &self,
        link: &mut Link,
        now: Time,
    ) -> Vec<Vec<u8>> {
        match *self {
            Self::Frames(frames) => vec![link.encrypt(frames, now)],
            Self::Message(bytes) => {
                for message in postcard::from_bytes::<M>(bytes).iter() {
                    link.send(message);
                }
                link.flush(now, Vec::new())
            }
            Self::Payload(payload) => link.flush(now, vec![payload.to_vec()]),
            Self::Wait(_) => link.flush(now, Vec::new()),
        }
    }

    /// How many ticks pass after it.
    pub fn ticks(&self) -> u8 {
        if let Self::Wait(ticks) = self {
            ticks % 16
        } else {
            1
        }
    }
}

/// Bytes to write over a valid message, each at a place.
#[derive(Debug, Arbitrary)]
pub struct Damage(Vec<(u16, u8)>);

impl Damage {
    pub fn to(&self, whole: &[u8]) -> Vec<u8> {
        let mut bytes = whole.to_vec();
        for (at, byte) in self.0.iter().take(6) {
            bytes[usize::from(*at) % whole.len()] = *byte;
        }
        bytes
    }
}
