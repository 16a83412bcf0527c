//! What comes in: handshakes, inputs and messages, and clients whose address has changed.

use std::{collections::BTreeMap, time::Duration};

use tracing::info;

use super::{
    Config, Server,
    admin::Asker,
    describe,
    session::{PathProbe, Session},
};
use crate::{
    game::{Match, Plan},
    net::{
        self, ConnectionId, Datagram, Rate, Received, Route, Time,
        handshake::{AcceptorEvent, Occupancy},
        message::{ClientMessage, Load, ServerInfo, ServerMessage},
        update::InputPacket,
    },
    world::Text,
};

const REQUESTS: Rate = Rate {
    per_second: 20.0,
    burst: 40.0,
};
/// For what is costly to the server or tiresome to the other players.
const COSTLY_REQUESTS: Rate = Rate {
    per_second: 0.5,
    burst: 4.0,
};

const PROBE_INTERVAL: Duration = Duration::from_millis(100);

/// The parts of a server that its acceptor looks at.
struct ServerView<'a> {
    game: &'a Match,
    config: &'a Config,
    sessions: &'a BTreeMap<ConnectionId, Session>,
    coming: Option<&'a Plan>,
    load: Load,
    now: Time,
}

impl Occupancy for ServerView<'_> {
    fn info(&self) -> ServerInfo {
        describe(self.game, self.config, self.coming, self.load, self.now)
    }

    fn connections(&self) -> impl Iterator<Item = (ConnectionId, Route)> {
        self.sessions
            .iter()
            .map(|(id, session)| (*id, session.route))
    }

    fn max_connections_per_address(&self) -> usize {
        self.config.connections_per_address.0.max(1) as usize
    }
}

impl Server {
    pub fn handle_datagram(&mut self, from: Route, datagram: &[u8], now: Time) {
        self.now = now;
        self.received.count(datagram);
        if datagram.len() > net::MAX_DATAGRAM {
            return;
        }
        match net::connection_id(datagram) {
            Some(id) => self.handle_encrypted(id, from, datagram),
            None if self.is_closing => {}
            None => self.handle_handshake(from, datagram),
        }
    }

    fn handle_handshake(&mut self, from: Route, datagram: &[u8]) {
        let view = ServerView {
            game: &self.game,
            config: &self.config,
            sessions: &self.sessions,
            coming: self.in_lobby.then_some(&self.plan),
            load: self.load,
            now: self.now,
        };
        match self
            .acceptor
            .handle_datagram(from, datagram, self.now, &view)
        {
            Some(AcceptorEvent::Reply(bytes)) => {
                self.outgoing.push(Datagram { route: from, bytes })
            }
            Some(AcceptorEvent::Connected(established)) => {
                // Whoever had this route before has started again.
                for id in self.session_ids(|session| session.route == from) {
                    self.lose_connection(id);
                }
                self.sessions
                    .insert(established.id, Session::new(*established, from, self.now));
            }
            None => {}
        }
    }

    fn handle_encrypted(&mut self, id: ConnectionId, from: Route, datagram: &[u8]) {
        let next_tick = self.game.world().tick + 1;
        let Some(session) = self.sessions.get_mut(&id) else {
            return;
        };
        // Being in this process is what makes the host the host, so no connection moves in or out.
        if session.is_host() != (from == Route::Memory) {
            return;
        }
        let Some(received) = session.link.receive(datagram, self.now) else {
            return;
        };
        for payload in &received.unreliable {
            if let Ok(packet) = postcard::from_bytes::<InputPacket>(payload) {
                session.handle_input(&packet, next_tick, self.now);
            }
        }
        if session.route != from {
            self.handle_new_route(id, from, &received);
        }
        while let Some(session) = self.sessions.get_mut(&id)
            && let Some(message) = session.link.poll_message(ClientMessage::MAX_BYTES)
        {
            match message {
                Ok(message) => self.handle_message(id, message),
                Err(_) => self.end_session(id, "sent nonsense"),
            }
        }
    }

    /// Follows a client to a new address, once it has shown that it receives there. Without that proof, a client could
    /// aim its downloads at a stranger.
    fn handle_new_route(&mut self, id: ConnectionId, route: Route, received: &Received) {
        let neighbours = self.sessions.iter().filter(|(other, session)| {
            **other != id
                && route.limited_group().is_some()
                && session.route.limited_group() == route.limited_group()
        });
        if neighbours.count() >= self.config.connections_per_address.0.max(1) as usize {
            return;
        }
        let now = self.now;
        let Some(session) = self.sessions.get_mut(&id) else {
            return;
        };
        let probe = session.probe.filter(|probe| probe.route == route);
        if probe.is_some_and(|probe| received.path_response == Some(probe.number)) {
            info!(from = %session.route, to = %route, "a connection has moved");
            session.route = route;
            session.probe = None;
            session.link.reset_path(now);
            self.enforce_bans();
        } else if received.is_newest
            && session
                .probe
                .is_none_or(|last| now - last.sent >= PROBE_INTERVAL)
        {
            let number = probe.map_or_else(rand::random, |probe| probe.number);
            session.probe = Some(PathProbe {
                route,
                number,
                sent: now,
            });
            self.outgoing.push(Datagram {
                route,
                bytes: session.link.challenge(number, now),
            });
        }
    }

    fn handle_message(&mut self, id: ConnectionId, message: ClientMessage) {
        let Some(session) = self.sessions.get_mut(&id) else {
            return;
        };
        let is_admitted = session.token.is_some();
        match message {
            ClientMessage::Bye => self.end_session(id, "left"),
            _ if session.closing_until.is_some() => {}
            ClientMessage::Hello {
                password,
                token,
                players,
            } if !is_admitted => {
                self.handle_hello(id, &password, token, players);
            }
            _ if !is_admitted => {}
            ClientMessage::Fetch(files) => {
                session.wanted_files = files.into_iter().take(ClientMessage::MAX_FILES).collect();
            }
            ClientMessage::Ready(catalog) => self.handle_ready(id, catalog),
            request => self.handle_request(id, request),
        }
    }

    /// The messages that a client sends when it pleases, and so must be limited.
    fn handle_request(&mut self, id: ConnectionId, request: ClientMessage) {
        let now = self.now;
        let Some(session) = self.sessions.get_mut(&id) else {
            return;
        };
        let is_costly =
            matches!(request, ClientMessage::Repair | ClientMessage::Play(_)) && !session.is_host();
        let allowed = session.requests.try_take(now, REQUESTS)
            && (!is_costly || session.costly_requests.try_take(now, COSTLY_REQUESTS));
        match request {
            // The client asks again by itself at its next failed check.
            ClientMessage::Repair if !allowed => {}
            ClientMessage::Command(_) if !allowed => {
                session.link.send(&ServerMessage::Reply(Err(
                    "too many commands at once: wait a moment".into(),
                )));
            }
            _ if !allowed => session.tell(Text::new(
                "That was too soon after the last. Try again in a moment.",
                &[],
            )),
            ClientMessage::Repair => session.replicator = None,
            ClientMessage::Play(playing) => {
                session.last_active = now;
                for seat in &session.seats {
                    self.game.set_playing(*seat, playing);
                }
            }
            ClientMessage::Choose { seat, menu, item } if session.seats.contains(&seat) => {
                session.last_active = now;
                self.game.choose(seat, &menu, item.as_deref());
            }
            ClientMessage::Press { seat, button } if session.seats.contains(&seat) => {
                session.last_active = now;
                self.game.press_button(seat, &button);
            }
            ClientMessage::Lobby(request) => self.handle_lobby_request(id, request),
            ClientMessage::Continue if session.is_host() => self.game.dismiss_results(),
            ClientMessage::Chat(line) => self.handle_chat(id, &line),
            ClientMessage::Command(line) => self.handle_command(Asker::Connection(id), &line),
            _ => {}
        }
    }
}
