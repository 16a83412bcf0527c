//! Joining, prediction and interpolation, with no window. Inputs are `handle_datagram` and `poll`; time is an argument.

mod bot;
mod clock;
mod download;
mod event;
mod live;
mod replica;
mod sight;

use std::{collections::VecDeque, net::SocketAddr, sync::Arc, time::Duration};

pub use bot::Bot;
pub use download::{Bundle, Store};
use download::{Download, Step};
pub use event::Event;
pub use live::{Health, Live};
use replica::Replica;
pub use sight::{Own, Sight};

use crate::{
    content::Color,
    net::{
        self, Datagram, Identity, Key, LOCAL, Link, PROTOCOL, Time,
        handshake::{Knock, Welcome},
        message::{Down, Parting, Profile, Snapshot, Token, Up},
        text::{self, clean},
        update::Update,
    },
    world::{Notice, Text},
};

/// Whom to join, and as whom.
#[derive(Clone)]
pub struct Options {
    /// All that the server's name resolves to.
    pub addresses: Vec<SocketAddr>,
    pub identity: Identity,
    /// The key that this server had before.
    pub trusted: Option<Key>,
    pub password: String,
    /// With none, the connection is only for an admin's commands.
    pub players: Vec<Profile>,
}

/// Why a connection is over.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// The server's key is not the trusted one. Nothing has been sent to it.
    KeyChanged(Key),
    Password,
    Other(Text),
}

impl Ending {
    fn because(template: &str, args: &[&str]) -> Self {
        Self::Other(Text::new(template, args))
    }

    fn nonsense() -> Self {
        Self::because("The server sent something that makes no sense, so the connection was closed.", &[])
    }

    pub fn text(&self) -> Text {
        match self {
            Self::KeyChanged(_) => Text::new(
                "This server's key has changed. It may have been set up anew, or someone may be posing as it.",
                &[],
            ),
            Self::Password => Text::new("This server needs a password, or the password was wrong.", &[]),
            Self::Other(text) => text.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Phase {
    Connecting,
    /// With the bytes that have come, and those that are wanted in all.
    Loading(usize, usize),
    Playing,
    /// The server has fallen silent. The client keeps knocking for as long as its seats are held.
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

enum Stage {
    Knocking {
        knock: Box<Knock>,
        since: Time,
    },
    /// `finish` is the handshake's last datagram, which is repeated until the server is heard.
    Linked {
        link: Box<Link>,
        server: SocketAddr,
        finish: Option<Vec<u8>>,
        flushed: Option<Time>,
    },
    Ended(Ending),
}

pub struct Client {
    options: Options,
    stage: Stage,
    store: Box<dyn Store>,
    download: Option<Download>,
    live: Option<Live>,
    token: Option<Token>,
    /// The desyncs that a repair has been asked for.
    repaired: u32,
    pub bundle: Option<Arc<Bundle>>,
    pub admin: bool,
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
        let stage =
            Stage::Knocking { knock: Box::new(Knock::new(options.addresses.clone(), &options.identity)), since: now };
        let (chat, replies) = Default::default();
        Self {
            options,
            stage,
            store,
            download: None,
            live: None,
            token: None,
            repaired: 0,
            bundle: None,
            admin: false,
            chat,
            replies,
            fetched: 0,
            drops: 0,
        }
    }

    pub fn phase(&self) -> Phase {
        match (&self.stage, &self.download, &self.live) {
            (Stage::Ended(ending), ..) => Phase::Ended(ending.clone()),
            (_, Some(download), _) => Phase::Loading(download.progress().0, download.progress().1),
            (_, _, Some(_)) => Phase::Playing,
            _ if self.drops > 0 => Phase::Reconnecting,
            _ => Phase::Connecting,
        }
    }

    pub fn live(&self) -> Option<&Live> {
        self.live.as_ref()
    }

    pub fn live_mut(&mut self) -> Option<&mut Live> {
        self.live.as_mut()
    }

    pub fn link(&self) -> Option<&Link> {
        if let Stage::Linked { link, .. } = &self.stage { Some(link) } else { None }
    }

    /// The server's key, once it has let the client in.
    pub fn server_key(&self) -> Option<Key> {
        self.token.and(self.options.trusted)
    }

    pub fn send(&mut self, message: &Up) {
        if let Stage::Linked { link, flushed, .. } = &mut self.stage {
            link.send(message);
            *flushed = None;
        }
    }

    /// Gives up the seats. Returns the datagrams that say so: several, since none is acknowledged.
    pub fn leave(&mut self, now: Time) -> Vec<Datagram> {
        self.send(&Up::Bye);
        let last = self.flush(now, Vec::new());
        self.end(Ending::because("You left the game.", &[]));
        last.iter().cycle().take(3 * last.len()).cloned().collect()
    }

    fn end(&mut self, ending: Ending) {
        (self.stage, self.live, self.download) = (Stage::Ended(ending), None, None);
    }

    fn flush(&mut self, now: Time, payloads: Vec<Vec<u8>>) -> Vec<Datagram> {
        let Stage::Linked { link, server, finish, flushed } = &mut self.stage else { return Vec::new() };
        *flushed = Some(now);
        finish.iter().cloned().chain(link.flush(now, payloads)).map(|datagram| (*server, datagram)).collect()
    }

    /// Brings the client up to `now`, and returns what to send.
    pub fn poll(&mut self, now: Time) -> Vec<Datagram> {
        match &mut self.stage {
            Stage::Ended(_) => Vec::new(),
            Stage::Knocking { knock, since } => {
                let patience = if self.drops > 0 {
                    net::GRACE - net::SILENCE
                } else if knock.is_heard() {
                    4 * net::SILENCE
                } else {
                    net::SILENCE
                };
                if now < *since + patience {
                    return knock.poll(now);
                }
                let address = self.options.addresses.first().map(SocketAddr::to_string).unwrap_or_default();
                self.end(match self.drops {
                    0 => Ending::because("No game answers at {1}. Check the address and the port, and that the host's firewall lets UDP in.", &[&address]),
                    _ => Ending::because("The connection was lost, and the host did not come back.", &[]),
                });
                Vec::new()
            }
            Stage::Linked { link, server, .. } if link.is_dead(now) && *server != LOCAL => {
                self.stage =
                    Stage::Knocking { knock: Box::new(Knock::new(vec![*server], &self.options.identity)), since: now };
                (self.live, self.download, self.drops) = (None, None, self.drops + 1);
                Vec::new()
            }
            Stage::Linked { link, flushed, finish, .. } => {
                let report = self.live.as_mut().and_then(|live| {
                    live.lossy = link.is_lossy(now);
                    live.advance(now);
                    if std::mem::replace(&mut self.repaired, live.health.desyncs) < live.health.desyncs {
                        link.send(&Up::Repair);
                    }
                    live.report(now)
                });
                let pause = Duration::from_millis(if finish.is_some() {
                    100
                } else if self.live.is_some() {
                    60
                } else {
                    16
                });
                let due = report.is_some() || link.is_pressing() || flushed.is_none_or(|at| now >= at + pause);
                let payloads = report.and_then(|report| postcard::to_stdvec(&report).ok());
                if due { self.flush(now, payloads.into_iter().collect()) } else { Vec::new() }
            }
        }
    }

    pub fn handle_datagram(&mut self, from: SocketAddr, datagram: &[u8], now: Time) {
        let result = match &mut self.stage {
            Stage::Knocking { knock, .. } => {
                knock.handle(from, datagram, now).map_or(Ok(()), |welcome| self.open(from, welcome))
            }
            Stage::Linked { link, server, finish, .. } if from == *server => {
                let Some(payloads) = link.receive(datagram, now) else { return };
                *finish = None;
                self.take(&payloads, now)
            }
            _ => Ok(()),
        };
        result.unwrap_or_else(|ending| self.end(ending));
    }

    fn open(&mut self, server: SocketAddr, welcome: Welcome) -> Result<(), Ending> {
        let (link, key, finish) = match welcome {
            Welcome::Opened(link, key, finish) => (link, key, finish),
            Welcome::WrongVersion(version) => {
                let template =
                    "The server speaks protocol version {1}, and this game speaks version {2}. Update the older one.";
                return Err(Ending::because(template, &[&version.to_string(), &PROTOCOL.to_string()]));
            }
        };
        if *self.options.trusted.get_or_insert(key) != key {
            return Err(Ending::KeyChanged(key));
        }
        self.stage = Stage::Linked { link, server, finish: Some(finish), flushed: None };
        self.send(&Up::Hello {
            password: self.options.password.clone(),
            token: self.token,
            players: self.options.players.clone(),
        });
        Ok(())
    }

    fn take(&mut self, payloads: &[Vec<u8>], now: Time) -> Result<(), Ending> {
        while let Stage::Linked { link, .. } = &mut self.stage
            && let Some(message) = link.next_message(Down::MOST_BYTES)
        {
            self.handle_message(message.map_err(|_| Ending::nonsense())?, now)?;
        }
        let Some(live) = &mut self.live else { return Ok(()) };
        payloads
            .iter()
            .try_for_each(|payload| live.receive(Update::decode(payload)?, now).ok())
            .ok_or_else(Ending::nonsense)
    }

    fn handle_message(&mut self, message: Down, now: Time) -> Result<(), Ending> {
        let refuse = |template: &str| Ending::because(template, &[]);
        match message {
            Down::Welcome { token, admin } => (self.token, self.admin) = (Some(token), admin),
            Down::Offer(offer) => {
                let known = self.bundle.as_ref().map(|bundle| bundle.blobs.clone()).unwrap_or_default();
                self.download = Some(Download::new(offer, known, &mut *self.store).map_err(refuse)?);
            }
            Down::Piece { hash, offset, bytes } => {
                let taken =
                    self.download.as_mut().map(|download| download.receive(hash, offset, &bytes, &mut *self.store));
                self.fetched += taken.transpose().map_err(refuse)?.unwrap_or(0);
            }
            Down::Begin(packed) => {
                let snapshot = packed.unpack(Down::MOST_BYTES).and_then(|bytes| postcard::from_bytes(&bytes).ok());
                self.begin(snapshot.ok_or_else(Ending::nonsense)?, now)?;
            }
            Down::Notice(_, Notice::Chat(text)) => self.chat.push_back(ChatLine { speaker: None, text, at: now }),
            Down::Notice(_, Notice::Sound(sound)) => {
                self.live.iter_mut().for_each(|live| live.events.push(Event::Sound(sound, None)))
            }
            Down::Notice(to, notice) => {
                self.live.iter_mut().for_each(|live| _ = live.world_mut().screens.apply(to, &notice))
            }
            Down::Said { name, color, text } => {
                let (speaker, text) = (
                    Some((clean(&name, text::LONGEST_NAME + 6), color)),
                    Text::new("{1}", &[&clean(&text, text::LONGEST_CHAT)]),
                );
                self.chat.push_back(ChatLine { speaker, text, at: now });
            }
            Down::Reply(reply) => {
                self.replies.push_back(reply.map(|text| text::printable(&text)).map_err(|text| text::printable(&text)))
            }
            Down::Goodbye(Parting::Password) => return Err(Ending::Password),
            Down::Goodbye(Parting::Other(text)) => return Err(Ending::Other(text)),
        }
        self.chat.drain(..self.chat.len().saturating_sub(100));
        self.replies.drain(..self.replies.len().saturating_sub(100));
        match self.download.as_mut().map(|download| download.step(&mut *self.store)).transpose().map_err(refuse)? {
            Some(Step::Ask(request)) => self.send(&request),
            Some(Step::Done(bundle)) => {
                self.send(&Up::Ready(bundle.hash));
                (self.bundle, self.download) = (Some(bundle), None);
            }
            Some(Step::Wait) | None => {}
        }
        Ok(())
    }

    fn begin(&mut self, snapshot: Snapshot, now: Time) -> Result<(), Ending> {
        let Some(bundle) = self.bundle.as_ref().filter(|bundle| bundle.hash == snapshot.catalog) else { return Ok(()) };
        let (lobby, replica) =
            (snapshot.lobby, Replica::new(snapshot, bundle.catalog.clone()).map_err(|_| Ending::nonsense())?);
        let (local, round_trip) =
            (self.options.addresses == [LOCAL], self.link().map(Link::round_trip).unwrap_or_default());
        match &mut self.live {
            Some(live) => live.restart(replica),
            None => (self.live, self.repaired) = (Some(Live::new(replica, local, round_trip, now)), 0),
        }
        self.live.iter_mut().for_each(|live| live.lobby = lobby);
        Ok(())
    }
}
