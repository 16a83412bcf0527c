//! Sessions, rotation and administration around one match. Inputs are `handle_*` and `tick`; time is an argument.

mod admin;
mod chat;
mod config;
mod feed;
mod outflow;
mod seating;
mod session;
mod vote;

use std::{collections::BTreeMap, net::SocketAddr, sync::Arc, time::Duration};

pub use admin::Authority;
pub use config::{Ban, Bans, Config};
use session::Session;

use crate::{
    content::{Content, Diagnostic, Diagnostics},
    game::{Match, Plan},
    net::{
        self, Allowance, Datagram, Identity, LOCAL, Time, Traffic,
        handshake::{Door, Visit},
        message::{Down, Info, Load, Parting, Up},
        update::Report,
    },
    world::{Stat, Text, units::TICKS_PER_SECOND},
};

/// What a server asks of whoever runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Reload,
    SaveBans,
    Stop,
}

pub struct Server {
    pub game: Match,
    pub bans: Bans,
    /// Measured by whoever runs it.
    pub load: Load,
    pub addresses: Vec<SocketAddr>,
    pub sent: Traffic,
    pub received: Traffic,
    config: Config,
    /// Players are gathering, and the host has yet to start the match.
    lobby: bool,
    door: Door,
    sessions: BTreeMap<SocketAddr, Session>,
    gate: seating::Gate,
    polls: vote::Polls,
    downloads: Allowance,
    now: Time,
    outbox: Vec<Datagram>,
    requests: Vec<Request>,
}

impl Server {
    /// Starts a match at once, or a lobby for it.
    pub fn new(game: Match, config: Config, identity: Identity, lobby: bool) -> Result<Self, String> {
        config.plan().check(&game.content())?;
        game.scripts.world_mut().remembers = true;
        let (bans, load, addresses, sent, received, sessions, gate, polls, downloads, now, outbox, requests) =
            Default::default();
        let mut server = Self {
            game,
            bans,
            load,
            addresses,
            sent,
            received,
            config,
            lobby,
            door: Door::new(identity),
            sessions,
            gate,
            polls,
            downloads,
            now,
            outbox,
            requests,
        };
        server.seat_bots();
        server.start_plan()?;
        Ok(server)
    }

    fn start_plan(&mut self) -> Result<(), String> {
        let content = self.game.content();
        let lobby = content.level_tagged("lobby").filter(|_| self.lobby);
        self.lobby = lobby.is_some();
        self.game.start(lobby.map_or_else(|| self.config.plan(), |level| Plan::repeating(content.names.name(level))))
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Applies new content and a new configuration between ticks, or neither.
    pub fn reload(&mut self, content: Arc<Content>, config: Config) -> Result<(), Diagnostics> {
        let refuse = |text: String| Diagnostics::from(Diagnostic::about("the server's settings", text));
        let (old, new) = (self.config.plan(), config.plan());
        if old != new {
            new.check(&content).map_err(refuse)?;
        }
        let offer = self.game.content().offer;
        self.game.reload(content.clone())?;
        self.config = config;
        if content.offer != offer {
            for session in self.sessions.values_mut().filter(|session| session.is_guest()) {
                content.offer.iter().for_each(|offer| session.link.send(&Down::Offer(*offer)));
                session.fetching.clear();
            }
        }
        self.seat_bots();
        if (&old.mode, &old.start, &old.rotation) != (&new.mode, &new.start, &new.rotation) {
            self.start_plan().map_err(refuse)?;
        } else if old != new && !self.lobby {
            self.game.scripts.set_rules(&new.props);
            self.game.plan.props = new.props;
        }
        Ok(())
    }

    /// With nobody connected or about to be, it need not tick.
    pub fn is_empty(&self) -> bool {
        self.sessions.is_empty()
    }

    /// The people who are connected from elsewhere.
    pub fn guests(&self) -> usize {
        self.sessions
            .iter()
            .filter(|(address, session)| **address != LOCAL && session.is_guest())
            .map(|(_, session)| session.profiles.len())
            .sum()
    }

    /// The sessions and the unfinished handshakes: all that it keeps for peers.
    pub fn peers(&self) -> usize {
        self.sessions.len() + self.door.pending()
    }

    /// The large downloads that are under way.
    pub fn transfers(&self) -> usize {
        self.sessions.values().filter(|session| session.link.is_transferring()).count()
    }

    pub fn take_datagrams(&mut self) -> Vec<Datagram> {
        self.outbox.iter().for_each(|(_, datagram)| self.sent.count(datagram));
        std::mem::take(&mut self.outbox)
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub fn info(&self) -> Info {
        describe(&self.game, &self.config, self.load, self.now)
    }

    pub fn handle_datagram(&mut self, from: SocketAddr, datagram: &[u8], now: Time) {
        self.now = now;
        self.received.count(datagram);
        if datagram.len() > net::MOST_DATAGRAM {
            return;
        }
        let Some((payloads, session)) =
            self.sessions.get_mut(&from).and_then(|session| Some((session.link.receive(datagram, now)?, session)))
        else {
            match self.door.handle(from, datagram, now, || describe(&self.game, &self.config, self.load, now)) {
                Some(Visit::Reply(reply)) => self.outbox.push((from, reply)),
                Some(Visit::Entered(link, key)) => self.enter(from, Session::new(*link, key, now)),
                None => {}
            }
            return;
        };
        let next = self.game.scripts.world().tick + 1;
        for report in payloads.iter().filter_map(|payload| postcard::from_bytes::<Report>(payload).ok()) {
            session.hear(&report, next, now);
        }
        while let Some(message) =
            self.sessions.get_mut(&from).and_then(|session| session.link.next_message(Up::MOST_BYTES))
        {
            match message {
                Ok(message) => self.handle_message(from, message),
                Err(_) => self.end(from, "sent nonsense"),
            }
        }
    }

    fn handle_message(&mut self, from: SocketAddr, message: Up) {
        let (now, content, authority) = (self.now, self.game.content(), self.authority(from));
        let Some(session) = self.sessions.get_mut(&from) else { return };
        match message {
            Up::Bye => self.end(from, "left"),
            _ if session.closing.is_some() => {}
            Up::Hello { password, token, players } if session.token.is_none() => {
                self.greet(from, &password, token, players)
            }
            _ if session.token.is_none() => {}
            Up::Fetch(files) => session.fetch(&content, files),
            Up::Ready(hash) if session.is_guest() => {
                session.ready = Some(hash);
                if content.offer.is_some_and(|offer| offer.hash == hash) && session.seats.is_empty() {
                    self.seat(from);
                }
            }
            _ if !session.messages.take(now, 1.0, 20.0, 40.0) => {}
            Up::Repair if session.favours.take(now, 1.0, 0.5, 4.0) => session.feed = None,
            Up::Play(playing) if session.favours.take(now, 1.0, 0.5, 4.0) => {
                session.active = now;
                session.seats.iter().for_each(|seat| self.game.scripts.set_playing(*seat, playing));
            }
            Up::Choose { seat, menu, item } if session.seats.contains(&seat) => {
                session.active = now;
                self.game.scripts.choose(seat, &menu, item.as_deref());
            }
            Up::Chat(line) => self.chat(from, &line),
            Up::Command(line) => {
                let reply = authority
                    .ok_or_else(|| admin::NOT_ADMIN.to_owned())
                    .and_then(|authority| self.command(&authority, &line));
                self.sessions
                    .get_mut(&from)
                    .into_iter()
                    .for_each(|session| session.link.send(&Down::Reply(reply.clone())));
            }
            _ => {}
        }
    }

    /// Advances the match by one tick, and sends what is due.
    pub fn tick(&mut self, now: Time) {
        self.now = now;
        let tick = self.game.scripts.world().tick + 1;
        if tick.0.is_multiple_of(TICKS_PER_SECOND / 4) {
            self.tidy();
        }
        let inputs = self.sessions.values_mut().flat_map(|session| session.take_inputs(tick)).collect();
        let changes = self.game.step(inputs);
        self.send_files();
        self.replicate(&changes);
    }

    /// Lets go of the silent, the idle and the expired, and publishes pings.
    fn tidy(&mut self) {
        let now = self.now;
        self.door.expire(now);
        self.release_seats();
        self.count_votes();
        for address in self.sessions.keys().copied().collect::<Vec<_>>() {
            let Some(session) = self.sessions.get_mut(&address) else { continue };
            let stranger = session.token.is_none() && now > session.since + net::SILENCE;
            if session.closing.is_some_and(|until| now > until) || stranger {
                self.sessions.remove(&address);
            } else if (session.link.is_dead(now) && address != LOCAL) || session.link.backlog() > 2 * Down::MOST_BYTES {
                self.lose(address);
            } else {
                let (ping, patience) = (
                    session.link.round_trip().as_millis() as u16,
                    Duration::from_secs(self.config.idle_seconds.into()),
                );
                let idle = address != LOCAL && !self.lobby && !patience.is_zero() && now > session.active + patience;
                for seat in session.seats.clone() {
                    let shown = self.game.scripts.world().players[seat.index()].clone();
                    // Everyone is told of each change, so small ones are let pass.
                    if shown.ping.abs_diff(ping) > 8 + ping / 8 {
                        self.game.scripts.world_mut().set_stat(seat, Stat::Ping(ping));
                    }
                    if !self.game.scripts.world().exists(seat.slot()) && !idle {
                        session.active += Duration::from_millis(250).min(now.saturating_sub(session.active));
                    } else if idle && shown.playing {
                        self.game.scripts.set_playing(seat, false);
                        session.tell(Text::new("You were idle, so you are watching. Press Esc to join again.", &[]));
                    }
                }
            }
        }
    }

    /// Tells everyone that it is over. They hear it as ticks go on, until [`Self::is_empty`].
    pub fn shut_down(&mut self) {
        for address in self.sessions.keys().copied().collect::<Vec<_>>() {
            self.expel(address, Parting::Other(Text::new("The host has closed the game.", &[])));
        }
    }
}

fn describe(game: &Match, config: &Config, load: Load, now: Time) -> Info {
    let (world, bots) = (game.scripts.world(), game.bots().len() as u16);
    let (mode, level) =
        (world.catalog.names.name(world.scene.mode).to_owned(), world.catalog.names.name(world.scene.level).to_owned());
    let (players, seats) = (world.seats.len() as u16 - bots, config.seats.0 as u16);
    Info {
        name: config.name.clone(),
        mode,
        level,
        players,
        bots,
        seats,
        password: !config.password.is_empty(),
        uptime: now.as_secs(),
        load,
    }
    .cleaned()
}
