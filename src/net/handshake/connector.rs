//! The client's side of the handshake.

use std::time::Duration;

use snow::HandshakeState;

use super::{
    COOKIE_REQUEST_BYTES, Cookie, Established, Handshake, NOISE_BYTES, Refusal, write_noise,
};
use crate::net::{ConnectionId, Datagram, Identity, MAX_DATAGRAM, Route, Time};

/// A path that has answered this many small requests in a row, and no large one, drops large datagrams.
const SMALL_REPLIES_ALONE: u32 = 16;

/// How a handshake ends.
pub enum ConnectorEvent {
    Connected {
        established: Box<Established>,
        /// The handshake's last datagram, to repeat until the server is heard on the link.
        finish: Vec<u8>,
    },
    WrongVersion(u16),
}

/// How far a handshake has come, which tells why it is taking so long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandshakeProgress {
    NoAnswer,
    Answered,
    Refused(Refusal),
    /// Small datagrams get through, and large ones do not.
    PathTooNarrow,
}

/// Tries every route to a server, and stays with the first that answers.
pub struct Connector {
    routes: Vec<Route>,
    noise: Option<HandshakeState>,
    initiation: Vec<u8>,
    cookie: Option<Cookie>,
    refusal: Option<Refusal>,
    /// The cookies that have come since a large datagram was last answered.
    small_replies: u32,
    next_try: Time,
    /// It differs between players, which keeps a crowd that arrived together from retrying together.
    retry_interval: Duration,
}

impl Connector {
    pub fn new(routes: Vec<Route>, identity: &Identity) -> Self {
        let mut noise = identity
            .noise()
            .and_then(snow::Builder::build_initiator)
            .ok();
        let initiation = noise
            .as_mut()
            .and_then(|noise| write_noise(noise, &[]))
            .unwrap_or_default();
        let spread_ms = u64::from(identity.key().0[0] / 2);
        Self {
            routes,
            noise,
            initiation,
            cookie: None,
            refusal: None,
            small_replies: 0,
            next_try: Time::ZERO,
            retry_interval: Duration::from_millis(200 + spread_ms),
        }
    }

    pub fn progress(&self) -> HandshakeProgress {
        match (self.cookie, self.refusal) {
            (None, _) => HandshakeProgress::NoAnswer,
            _ if self.small_replies >= SMALL_REPLIES_ALONE => HandshakeProgress::PathTooNarrow,
            (_, Some(refusal)) => HandshakeProgress::Refused(refusal),
            (_, None) => HandshakeProgress::Answered,
        }
    }

    /// The datagrams to send now.
    pub fn poll_transmit(&mut self, now: Time) -> Vec<Datagram> {
        if now < self.next_try {
            return Vec::new();
        }
        self.next_try = now + self.retry_interval;
        // The small request goes on beside the large one, to tell a narrow path from a server that has gone.
        let mut requests = vec![Handshake::CookieRequest.encode(COOKIE_REQUEST_BYTES)];
        if let Some(cookie) = self.cookie {
            requests.push(
                Handshake::Initiation {
                    cookie,
                    noise: self.initiation.clone(),
                }
                .encode(MAX_DATAGRAM),
            );
        }
        let to = |route: Route| {
            requests.iter().map(move |bytes| Datagram {
                route,
                bytes: bytes.clone(),
            })
        };
        self.routes.iter().copied().flat_map(to).collect()
    }

    pub fn handle_datagram(
        &mut self,
        from: Route,
        datagram: &[u8],
        now: Time,
    ) -> Option<ConnectorEvent> {
        if !self.routes.contains(&from) {
            return None;
        }
        match Handshake::decode(datagram)? {
            Err(version) => return Some(ConnectorEvent::WrongVersion(version)),
            Ok(Handshake::Response(response)) => return self.finish(&response, now),
            Ok(Handshake::Cookie(cookie)) => {
                self.small_replies += 1;
                if self.cookie.replace(cookie).is_none() {
                    self.routes = vec![from];
                    self.next_try = now;
                }
            }
            Ok(Handshake::Refused { cookie, reason }) if self.cookie == Some(cookie) => {
                self.refusal = Some(reason);
                self.small_replies = 0;
            }
            Ok(_) => {}
        }
        None
    }

    fn finish(&mut self, response: &[u8], now: Time) -> Option<ConnectorEvent> {
        let mut payload = [0; NOISE_BYTES];
        self.noise
            .as_mut()?
            .read_message(response, &mut payload)
            .ok()?;
        let id = ConnectionId(u16::from_le_bytes([payload[0], payload[1]]));
        let mut noise = self.noise.take()?;
        let finish = Handshake::Finish(write_noise(&mut noise, &[])?).encode(0);
        Some(ConnectorEvent::Connected {
            established: Established::new(noise, id, now)?,
            finish,
        })
    }
}
