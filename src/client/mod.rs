//! Joining, prediction and interpolation, with no window.
//!
//! It does no I/O. Give a [`Client`] each datagram with `handle_datagram`, and send what `poll` returns.

mod bot;

mod clock;
mod download;
mod ending;
mod local_player;
mod messages;
mod predictor;
mod replica;
mod trail;

use std::{collections::VecDeque, sync::Arc, time::Duration};

pub use bot::Bot;

use download::Download;
pub use download::{DownloadProgress, Store};
pub use ending::Ending;
pub use predictor::{PredictionStats, Predictor};

use crate::{
    content::{Bundle, Color},
    net::{
        self, Datagram, Identity, Key, Link, Route, Time,
        handshake::{self, Connector, ConnectorEvent, Established, Refusal},
        lobby::Lobby,
        message::{ClientMessage, Profile, ServerMessage, Token},
        update::Update,
    },
    replay::Tap,
    world::Text,
};

/// How long a server that answers may take to let a client in.
const BUSY_TIMEOUT: Duration = Duration::from_secs(20);

/// The longest that a client says nothing: while the handshake's last datagram is repeated, in a match, and while it
/// loads, when its acknowledgements set the pace.
const FINISH_INTERVAL: Duration = Duration::from_millis(100);
const PLAYING_INTERVAL: Duration = Duration::from_millis(60);
const LOADING_INTERVAL: Duration = Duration::from_millis(16);

/// A goodbye is not acknowledged, so it is sent this many times.
const GOODBYE_COPIES: usize = 3;

/// Whom to join, and as whom.
#[derive(Clone)]
pub struct Options {
    /// One for each address that the server's name has.
    pub routes: Vec<Route>,
    pub identity: Identity,
    /// The key that this server had before.
    pub trusted: Option<Key>,
    pub password: String,
    /// With none, the connection is only for an admin's commands.
    pub players: Vec<Profile>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Phase {
    Connecting,
    /// The content must come before the match can be shown.
    Loading(DownloadProgress),
    Playing,
    /// The server has fallen silent or is restarting. The client keeps trying for as long as seats are held.
    Reconnecting,
    Ended(Ending),
}

#[derive(Clone, Debug)]
pub struct ChatLine {
    /// Nobody, for a line from the game.
    pub speaker: Option<(String, Color)>,
    pub text: Text,
    pub at: Time,
}

struct Connected {
    link: Link,
    server: Route,
    /// The handshake's last datagram, which is repeated until the server is heard.
    finish: Option<Vec<u8>>,
    /// With none, something is waiting to go at once.
    last_flush: Option<Time>,
}

enum ClientState {
    Connecting {
        connector: Box<Connector>,
        since: Time,
    },
    Connected(Box<Connected>),
    Ended(Ending),
}

pub struct Client {
    options: Options,
    state: ClientState,
    store: Box<dyn Store>,
    download: Option<Download>,
    predictor: Option<Predictor>,
    token: Option<Token>,
    tap: Tap,
    /// The desyncs that a repair has been asked for.
    repaired: u32,
    pub bundle: Option<Arc<Bundle>>,
    pub admin: bool,
    /// As the server last told of them.
    pub lobby: Lobby,
    pub vote: Option<Text>,
    pub chat: VecDeque<ChatLine>,
    /// The answers to commands.
    pub replies: VecDeque<Result<String, String>>,
    /// The bytes of content that have been downloaded.
    pub fetched: usize,
    /// How often the connection has been lost.
    pub drops: u32,
}

impl Client {
    pub fn new(options: Options, store: Box<dyn Store>, now: Time) -> Self {
        let connector = Box::new(Connector::new(options.routes.clone(), &options.identity));
        Self {
            options,
            state: ClientState::Connecting {
                connector,
                since: now,
            },
            store,
            download: None,
            predictor: None,
            token: None,
            tap: Tap::default(),
            repaired: 0,
            bundle: None,
            admin: false,
            lobby: Lobby::default(),
            vote: None,
            chat: VecDeque::new(),
            replies: VecDeque::new(),
            fetched: 0,
            drops: 0,
        }
    }

    /// Records the match as this client is told of it. Call it before the first [`Self::poll`].
    pub fn record_to(&mut self, tap: Tap) {
        self.tap = tap;
    }

    pub fn phase(&self) -> Phase {
        if let ClientState::Ended(ending) = &self.state {
            Phase::Ended(ending.clone())
        } else if self.predictor.is_some() {
            Phase::Playing
        } else if let Some(progress) = self.download_progress() {
            Phase::Loading(progress)
        } else if self.drops > 0 {
            Phase::Reconnecting
        } else {
            Phase::Connecting
        }
    }

    /// A download may also be under way during play, after the host has changed a mod.
    pub fn download_progress(&self) -> Option<DownloadProgress> {
        self.download.as_ref().map(Download::progress)
    }

    pub fn predictor(&self) -> Option<&Predictor> {
        self.predictor.as_ref()
    }

    pub fn predictor_mut(&mut self) -> Option<&mut Predictor> {
        self.predictor.as_mut()
    }

    pub fn link(&self) -> Option<&Link> {
        match &self.state {
            ClientState::Connected(connected) => Some(&connected.link),
            _ => None,
        }
    }

    /// The server's key, once it has let the client in.
    pub fn server_key(&self) -> Option<Key> {
        self.token.and(self.options.trusted)
    }

    pub fn send(&mut self, message: &ClientMessage) {
        if let ClientState::Connected(connected) = &mut self.state {
            connected.link.send(message);
            connected.last_flush = None;
        }
    }

    /// Gives up the seats. Returns the datagrams that say so.
    pub fn leave(&mut self, now: Time) -> Vec<Datagram> {
        self.send(&ClientMessage::Bye);
        let goodbye = match &mut self.state {
            ClientState::Connected(connected) => connected.flush(now, Vec::new()),
            _ => Vec::new(),
        };
        self.end(Ending::because("You left the game.", &[]));
        std::iter::repeat_n(goodbye, GOODBYE_COPIES)
            .flatten()
            .collect()
    }

    /// Ends the connection without a word to the server.
    pub fn end(&mut self, ending: Ending) {
        self.state = ClientState::Ended(ending);
        self.predictor = None;
        self.download = None;
    }

    fn reconnect(&mut self, now: Time) {
        let ClientState::Connected(connected) = &self.state else {
            return;
        };
        let connector = Box::new(Connector::new(
            vec![connected.server],
            &self.options.identity,
        ));
        self.state = ClientState::Connecting {
            connector,
            since: now,
        };
        self.predictor = None;
        self.download = None;
        self.drops += 1;
    }

    /// Brings the client up to `now`, and returns what to send.
    pub fn poll(&mut self, now: Time) -> Vec<Datagram> {
        match &mut self.state {
            ClientState::Ended(_) => Vec::new(),
            ClientState::Connecting { connector, since } => {
                let progress = connector.progress();
                let was_connected = self.drops > 0;
                if now - *since < patience(progress, was_connected) {
                    return connector.poll_transmit(now);
                }
                self.end(Ending::not_connected(
                    progress,
                    self.options.routes.first(),
                    was_connected,
                ));
                Vec::new()
            }
            ClientState::Connected(connected)
                if connected.server != Route::Memory && connected.link.is_dead(now) =>
            {
                self.reconnect(now);
                Vec::new()
            }
            ClientState::Connected(_) => self.poll_connected(now),
        }
    }

    fn poll_connected(&mut self, now: Time) -> Vec<Datagram> {
        let ClientState::Connected(connected) = &mut self.state else {
            return Vec::new();
        };
        let mut unreliable = Vec::new();
        if let Some(predictor) = &mut self.predictor {
            predictor.is_link_lossy = connected.link.is_lossy(now);
            predictor.advance(now);
            if self.repaired < predictor.stats.desyncs {
                self.repaired = predictor.stats.desyncs;
                connected.link.send(&ClientMessage::Repair);
            }
            unreliable.extend(
                predictor
                    .poll_input_packet(now)
                    .and_then(|packet| postcard::to_stdvec(&packet).ok()),
            );
        }
        let interval = if connected.finish.is_some() {
            FINISH_INTERVAL
        } else if self.predictor.is_some() {
            PLAYING_INTERVAL
        } else {
            LOADING_INTERVAL
        };
        let is_overdue = connected
            .last_flush
            .is_none_or(|last| now - last >= interval);
        if is_overdue || !unreliable.is_empty() || connected.link.wants_flush() {
            connected.flush(now, unreliable)
        } else {
            Vec::new()
        }
    }

    pub fn handle_datagram(&mut self, from: Route, datagram: &[u8], now: Time) {
        let outcome = match &mut self.state {
            ClientState::Connecting { connector, .. } => match connector
                .handle_datagram(from, datagram, now)
            {
                Some(ConnectorEvent::Connected {
                    established,
                    finish,
                }) => self.say_hello(from, *established, finish),
                Some(ConnectorEvent::WrongVersion(version)) => Err(Ending::wrong_version(version)),
                None => Ok(()),
            },
            ClientState::Connected(connected) if from == connected.server => {
                let Some(received) = connected.link.receive(datagram, now) else {
                    return;
                };
                connected.finish = None;
                self.handle_messages(now)
                    .and_then(|()| self.handle_updates(&received.unreliable, now))
            }
            _ => Ok(()),
        };
        if let Err(ending) = outcome {
            self.end(ending);
        }
    }

    fn say_hello(
        &mut self,
        server: Route,
        established: Established,
        finish: Vec<u8>,
    ) -> Result<(), Ending> {
        let key = established.peer_key;
        if *self.options.trusted.get_or_insert(key) != key {
            return Err(Ending::KeyChanged(key));
        }
        let connected = Connected {
            link: established.link,
            server,
            finish: Some(finish),
            last_flush: None,
        };
        self.state = ClientState::Connected(Box::new(connected));
        self.send(&ClientMessage::Hello {
            password: self.options.password.clone(),
            token: self.token,
            players: self.options.players.clone(),
        });
        Ok(())
    }

    fn handle_messages(&mut self, now: Time) -> Result<(), Ending> {
        while let ClientState::Connected(connected) = &mut self.state
            && let Some(message) = connected.link.poll_message(ServerMessage::MAX_BYTES)
        {
            self.handle_message(message.map_err(|_| Ending::malformed())?, now)?;
        }
        Ok(())
    }

    fn handle_updates(&mut self, payloads: &[Vec<u8>], now: Time) -> Result<(), Ending> {
        let Some(predictor) = &mut self.predictor else {
            return Ok(());
        };
        for payload in payloads {
            let update = Update::decode(payload).ok_or_else(Ending::malformed)?;
            predictor
                .handle_update(update, now)
                .map_err(|_| Ending::malformed())?;
        }
        Ok(())
    }
}

impl Connected {
    fn flush(&mut self, now: Time, unreliable: Vec<Vec<u8>>) -> Vec<Datagram> {
        self.last_flush = Some(now);
        let datagrams = self
            .finish
            .clone()
            .into_iter()
            .chain(self.link.flush(now, unreliable));
        datagrams
            .map(|bytes| Datagram {
                route: self.server,
                bytes,
            })
            .collect()
    }
}

/// How long to keep trying a handshake that has come this far.
fn patience(progress: handshake::HandshakeProgress, was_connected: bool) -> Duration {
    match progress {
        handshake::HandshakeProgress::PathTooNarrow => Duration::ZERO,
        // Its seats have been held since it fell silent. If its address is full, that may be with its own old session.
        _ if was_connected => net::SEAT_HOLD.saturating_sub(net::TIMEOUT),
        handshake::HandshakeProgress::NoAnswer => net::TIMEOUT,
        handshake::HandshakeProgress::Answered
        | handshake::HandshakeProgress::Refused(Refusal::Busy) => BUSY_TIMEOUT,
        handshake::HandshakeProgress::Refused(_) => Duration::ZERO,
    }
}
