//! Who gets in: bans, the password, and room.

use std::{collections::BTreeMap, net::IpAddr, time::Duration};

use tracing::info;

use super::{Server, admin::NOT_ADMIN, bans::BANNED, session::Session};
use crate::{
    net::{
        self, ConnectionId, Key, Time, address_group,
        message::{DisconnectReason, Profile, ServerMessage, Token},
    },
    world::Text,
};

/// A client says something many times a second. One that has been silent for this long, while its key asks to come
/// in again, has crashed.
const CRASH_SILENCE: Duration = Duration::from_secs(1);

fn refusal(template: &str) -> DisconnectReason {
    DisconnectReason::Other(Text::new(template, &[]))
}

#[derive(Clone, Copy, Default)]
struct WrongGuesses {
    count: u32,
    /// The next guess is not looked at until then.
    wait_until: Time,
}

/// Slows down guessing: each wrong password doubles its address's wait.
#[derive(Default)]
pub(super) struct PasswordGuard(BTreeMap<IpAddr, WrongGuesses>);

impl PasswordGuard {
    const MAX_ADDRESSES: usize = 10_000;
    const MAX_DOUBLINGS: u32 = 6;
    const MEMORY: Duration = Duration::from_secs(600);

    fn check(
        &mut self,
        from: IpAddr,
        guess: &str,
        password: &str,
        now: Time,
    ) -> Result<(), DisconnectReason> {
        let group = address_group(from);
        let earlier = self.0.get(&group).copied().unwrap_or_default();
        let cannot_remember = earlier.count == 0 && self.0.len() >= Self::MAX_ADDRESSES;
        if now < earlier.wait_until || cannot_remember {
            let seconds = ((earlier.wait_until - now).as_secs() + 1).to_string();
            let text = Text::new("Too many wrong passwords. Try again in {1} s.", &[&seconds]);
            return Err(DisconnectReason::Other(text));
        }
        // blake3 compares in constant time.
        if blake3::hash(guess.as_bytes()) == blake3::hash(password.as_bytes()) {
            return Ok(());
        }
        // A client first tries with none, to learn whether it must ask its player.
        if !guess.is_empty() {
            let wait = Duration::from_secs(1 << earlier.count.min(Self::MAX_DOUBLINGS));
            self.0.insert(
                group,
                WrongGuesses {
                    count: earlier.count + 1,
                    wait_until: now + wait,
                },
            );
        }
        Err(DisconnectReason::Password)
    }

    pub fn handle_timeouts(&mut self, now: Time) {
        self.0
            .retain(|_, guesses| now - guesses.wait_until < Self::MEMORY);
    }
}

impl Server {
    pub(super) fn handle_hello(
        &mut self,
        id: ConnectionId,
        password: &str,
        token: Option<Token>,
        mut players: Vec<Profile>,
    ) {
        let Some(session) = self.sessions.get(&id) else {
            return;
        };
        let route = session.route;
        players.truncate(net::MAX_LOCAL_PLAYERS);
        let reclaimed = if players.is_empty() {
            None
        } else {
            self.find_own_seats(session.key, token)
        };
        if let Err(reason) = self.admit(id, password, reclaimed.is_some(), players.len()) {
            let why = if let DisconnectReason::Other(text) = &reason {
                text.render(None)
            } else {
                "wrong password".into()
            };
            info!(from = %route, "refused: {why}");
            self.disconnect(id, reason);
            return;
        }

        // One reservation for each address, or an address could reserve every seat and never take one.
        let group = route.limited_group();
        let is_rival =
            |other: &Session| other.has_reservation && other.route.limited_group() == group;
        let may_reserve = group.is_none() || !self.sessions.values().any(is_rival);
        let admin = self.authority_of(id).is_some();
        let offer = self.game.content().offer;
        let Some(session) = self.sessions.get_mut(&id) else {
            return;
        };
        let token = reclaimed.unwrap_or_else(rand::random);
        session.token = Some(token);
        session.profiles = players;
        session.has_reservation = may_reserve && reclaimed.is_none() && session.has_players();
        session.link.send(&ServerMessage::Welcome { token, admin });
        if let Some(offer) = offer.filter(|_| session.has_players()) {
            session.link.send(&ServerMessage::Offer(offer));
        }
    }

    /// The token of the seats that are held for a key. A client that has only lost its connection still has the token,
    /// and one that has crashed has just its key.
    fn find_own_seats(&mut self, key: Key, token: Option<Token>) -> Option<Token> {
        // The client may be back before its old session has been missed.
        let now = self.now;
        let is_former_self = |old: &Session| {
            old.key == key
                && old.token.is_some()
                && (old.token == token || old.link.silence(now) > CRASH_SILENCE)
        };
        for id in self.session_ids(is_former_self) {
            self.lose_connection(id);
        }
        let is_claimed = |held: &Token| {
            self.sessions
                .values()
                .any(|session| session.token == Some(*held))
        };
        let own = self
            .held_seats
            .iter()
            .filter(|(held, seats)| seats.key == key && !is_claimed(held));
        own.map(|(held, _)| *held)
            .max_by_key(|held| Some(*held) == token)
    }

    fn admit(
        &mut self,
        id: ConnectionId,
        password: &str,
        is_returning: bool,
        players: usize,
    ) -> Result<(), DisconnectReason> {
        if self.authority_of(id).is_none()
            && let Some(session) = self.sessions.get(&id)
        {
            if self.is_banned(session.key, session.route) {
                return Err(refusal(BANNED));
            }
            if players == 0 {
                return Err(refusal(NOT_ADMIN));
            }
            if let Some(ip) = session.route.ip().filter(|_| {
                !is_returning && !session.route.is_invite() && !self.config.password.is_empty()
            }) {
                self.passwords
                    .check(ip, password, &self.config.password, self.now)?;
            }
        }
        if is_returning {
            Ok(())
        } else {
            self.make_room(id, players)
        }
    }

    /// Sees that a session's players have seats to go to, if need be those of someone who is idle.
    pub(super) fn make_room(
        &mut self,
        id: ConnectionId,
        players: usize,
    ) -> Result<(), DisconnectReason> {
        let is_host = self.sessions.get(&id).is_some_and(Session::is_host);
        let capacity = (self.config.seats.0 as usize).max(if is_host { players } else { 0 });
        while players > 0 && self.people() + players > capacity {
            let idle = self.session_ids(|session| session.is_seated() && self.is_idle(session));
            let idle = *idle
                .first()
                .ok_or_else(|| refusal("The server is full. Try again later."))?;
            self.disconnect(
                idle,
                refusal("You were idle, and someone needed your seat."),
            );
        }
        Ok(())
    }

    /// Those who have a seat or are promised one.
    pub(super) fn people(&self) -> usize {
        let seats_of = |session: &Session| {
            if session.has_reservation && session.has_players() {
                session.profiles.len()
            } else {
                session.seats.len()
            }
        };
        let connected: usize = self.sessions.values().map(seats_of).sum();
        let held: usize = self.held_seats.values().map(|held| held.seats.len()).sum();
        connected + held
    }
}
