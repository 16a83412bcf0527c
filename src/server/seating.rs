//! Which seats players get, how those are held through a lost connection, and how they are given up.

use std::{net::IpAddr, time::Duration};

use tracing::{error, info};

use super::{HOUSEKEEPING_INTERVAL, Server, session::Session};
use crate::{
    content::{BASE, Color, Hash},
    game,
    net::{
        self, ConnectionId, Key, Route, Time,
        message::{DisconnectReason, Profile},
        text::{MAX_NAME, clean, skeleton},
    },
    world::{Player, Seat, Text},
};

/// A client that neither downloads nor takes its seats is dropped after this long.
const JOIN_TIMEOUT: Duration = Duration::from_secs(30);

/// A client that lets this many bytes of messages pile up is not reading them.
const MAX_UNSENT_BYTES: usize = 16 << 20;

/// Players choose among the first of the named colours.
const PLAYER_COLORS: usize = 8;

/// The seats of a connection that was lost. Their players are still in the match, with all that they had.
pub(super) struct HeldSeats {
    pub key: Key,
    pub last_route: Route,
    pub seats: Vec<Seat>,
    until: Time,
}

impl Server {
    /// Keeps as many bots as are wanted and have seats.
    pub(super) fn fill_with_bots(&mut self) {
        self.game.set_skill(None, self.config.skill);
        let free = (self.config.seats.0 as usize).saturating_sub(self.people());
        let wanted = free.min(self.config.bots.0 as usize);
        while self.game.bots().len() > wanted
            && let Some(newest) = self.game.bots().last().copied()
        {
            self.game.leave(newest);
        }
        while self.game.bots().len() < wanted && self.game.add_bot().is_some() {}
    }

    /// A client has a catalog. If that is the current one, its players are seated.
    pub(super) fn handle_ready(&mut self, id: ConnectionId, catalog: Hash) {
        let is_current = self
            .game
            .content()
            .offer
            .is_some_and(|offer| offer.hash == catalog);
        let Some(session) = self
            .sessions
            .get_mut(&id)
            .filter(|session| session.has_players())
        else {
            return;
        };
        session.catalog = Some(catalog);
        if is_current && !session.is_seated() {
            self.take_seats(id);
        }
    }

    fn take_seats(&mut self, id: ConnectionId) {
        let Some(session) = self.sessions.get_mut(&id) else {
            return;
        };
        session.has_reservation = false;
        session.last_active = self.now;
        let profiles = session.profiles.clone();

        // Someone who comes back from a crash may bring more players than before, or fewer.
        let mut seats = session
            .token
            .and_then(|token| self.held_seats.remove(&token))
            .map_or(Vec::new(), |held| held.seats);
        let surplus = seats.split_off(seats.len().min(profiles.len()));
        session.seats.clone_from(&seats);
        for seat in surplus {
            self.game.leave(seat);
        }
        let newcomers = &profiles[seats.len()..];
        let admitted = self.ask_scripts_to_admit(id, seats.len());
        if let Err(reason) = admitted.and_then(|()| self.make_room(id, newcomers.len())) {
            self.disconnect(id, reason);
            return;
        }
        for seat in &seats {
            self.game.set_away(*seat, false);
        }
        if let Some(session) = self.sessions.get_mut(&id) {
            // The bots must make way before anyone joins.
            session.has_reservation = true;
        }
        self.fill_with_bots();
        for profile in newcomers {
            let person = self.person(id, seats.len());
            seats.extend(self.game.join_as(self.new_player(profile), person));
        }
        self.welcome(id, seats);
    }

    fn welcome(&mut self, id: ConnectionId, seats: Vec<Seat>) {
        let names = self.names_of(&seats);
        self.announce(&Text::new("{1} joined.", &[&names]));
        let Some(session) = self.sessions.get_mut(&id) else {
            return;
        };
        session.has_reservation = false;
        session.profiles.truncate(seats.len());
        session.seats = seats;
        if !self.config.greeting.is_empty() {
            session.tell(Text::new("{1}", &[&self.config.greeting]));
        }
        if !session.is_host() {
            info!(from = %session.route, key = %session.key, "{names} joined");
        } else if !self.game.is_started()
            && let Err(problem) = self.start_match()
        {
            error!("{problem}");
            self.disconnect(id, DisconnectReason::Other(Text::new("{1}", &[&problem])));
        }
    }

    fn new_player(&self, profile: &Profile) -> Player {
        let world = self.game.world();
        let names = &world.catalog.names;
        let color = Color::NAMED[..PLAYER_COLORS]
            .iter()
            .position(|(name, _)| *name == profile.color);
        let color = color.unwrap_or(0) as u8;
        let rewards = || {
            world
                .catalog
                .campaigns
                .all
                .iter()
                .flat_map(|campaign| &campaign.rewards)
        };
        let trail = names.find(&profile.trail, BASE);
        let beam = profile.beam.parse().ok();
        Player {
            name: self.distinct_name(&profile.name),
            color,
            icon: game::distinct_icon(world, color, names.find(&profile.icon, BASE)),
            trail: trail.filter(|_| rewards().any(|reward| reward.trail == trail)),
            beam: beam.filter(|_| rewards().any(|reward| reward.beam == beam)),
            playing: true,
            ..Player::default()
        }
    }
    /// The name that was asked for, changed so that neither a reader nor a command can take it for someone else.
    pub(super) fn distinct_name(&self, wished: &str) -> String {
        let mut name = clean(wished, MAX_NAME);
        if name.is_empty() {
            name.push_str("Bicho");
        }
        if reads_as_number_or_address(&name) {
            name.insert(0, '_');
        }
        let world = self.game.world();
        let taken: Vec<String> = world
            .seats
            .iter()
            .map(|seat| skeleton(&world.players[seat.index()].name))
            .collect();
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        let mut candidates = std::iter::once(name.clone()).chain(numbered);
        candidates
            .find(|candidate| !taken.contains(&skeleton(candidate)))
            .unwrap_or_default()
    }

    pub(super) fn names_of(&self, seats: &[Seat]) -> String {
        let names: Vec<String> = seats
            .iter()
            .map(|seat| self.game.player(*seat).name.clone())
            .collect();
        names.join(", ")
    }

    pub(super) fn is_idle(&self, session: &Session) -> bool {
        let patience = Duration::from_secs(self.config.idle_seconds.into());
        !session.is_host() && !patience.is_zero() && self.now - session.last_active > patience
    }

    /// Makes spectators of those who have touched nothing for too long.
    pub(super) fn bench_idle_players(&mut self) {
        for id in self.session_ids(Session::is_seated) {
            let is_idle = !self.in_lobby && self.is_idle(&self.sessions[&id]);
            let Some(session) = self.sessions.get_mut(&id) else {
                continue;
            };
            if is_idle {
                let mut playing = session.seats.clone();
                playing.retain(|seat| self.game.player(*seat).playing);
                for seat in &playing {
                    self.game.set_playing(*seat, false);
                }
                if !playing.is_empty() {
                    session.tell(Text::new(
                        "You were idle, so you are watching. Press Esc to join again.",
                        &[],
                    ));
                }
            } else if session
                .seats
                .iter()
                .any(|seat| !self.game.world().exists(seat.slot()))
            {
                // Someone who is out of the arena has nothing to do, so that time does not count.
                session.last_active = (session.last_active + HOUSEKEEPING_INTERVAL).min(self.now);
            }
        }
    }

    pub(super) fn drop_dead_sessions(&mut self) {
        let now = self.now;
        self.sessions.retain(|_, session| {
            let never_said_hello =
                session.token.is_none() && now - session.connected_at > net::TIMEOUT;
            let has_closed = session.closing_until.is_some_and(|until| now > until);
            !never_said_hello && !has_closed
        });
        let is_stuck = |session: &Session| {
            let is_joining = session.has_players() && !session.is_seated();
            let is_overfull = session.link.backlog(net::Channel::Messages) > MAX_UNSENT_BYTES;
            let cannot_be_updated = session
                .replicator
                .as_ref()
                .is_some_and(|replicator| replicator.is_stalled());
            (is_joining && now - session.last_download_packet > JOIN_TIMEOUT)
                || is_overfull
                || cannot_be_updated
        };
        for id in self.session_ids(|session| {
            !session.is_host() && (session.link.is_dead(now) || is_stuck(session))
        }) {
            self.lose_connection(id);
        }
    }

    /// Drops a session without a word, and holds its seats.
    pub(super) fn lose_connection(&mut self, id: ConnectionId) {
        let Some(session) = self.sessions.remove(&id) else {
            return;
        };
        let Some(token) = session.token.filter(|_| session.is_seated()) else {
            return;
        };
        let names = self.names_of(&session.seats);
        info!(address = %session.route, "{names} lost the connection");
        self.announce(&Text::new("{1} lost the connection.", &[&names]));
        for seat in &session.seats {
            self.game.set_away(*seat, true);
        }
        let until = self.now + net::SEAT_HOLD;
        self.held_seats.insert(
            token,
            HeldSeats {
                key: session.key,
                last_route: session.route,
                seats: session.seats,
                until,
            },
        );
    }

    /// Seats whose owner is back and downloading are kept for as long as that takes.
    pub(super) fn release_expired_seats(&mut self) {
        for session in self.sessions.values() {
            if let Some(held) = session
                .token
                .and_then(|token| self.held_seats.get_mut(&token))
            {
                held.until = held.until.max(self.now + HOUSEKEEPING_INTERVAL);
            }
        }
        let now = self.now;
        self.release_held_seats(|held| now > held.until);
    }

    pub(super) fn release_held_seats(&mut self, wanted: impl Fn(&HeldSeats) -> bool) {
        let released: Vec<_> = self
            .held_seats
            .extract_if(.., |_, held| wanted(held))
            .collect();
        for (_, held) in released {
            self.vacate(&held.seats, held.last_route, "did not come back");
        }
    }

    /// `how` is for the log.
    fn vacate(&mut self, seats: &[Seat], route: Route, how: &str) {
        if seats.is_empty() {
            return;
        }
        let names = self.names_of(seats);
        if route != Route::Memory {
            info!(address = %route, "{names} {how}");
        }
        self.announce(&Text::new("{1} left.", &[&names]));
        for seat in seats {
            self.game.leave(*seat);
        }
    }

    /// Ends a session at once, for good.
    pub(super) fn end_session(&mut self, id: ConnectionId, how: &str) {
        if let Some(session) = self.sessions.remove(&id) {
            self.vacate(&session.seats, session.route, how);
        }
    }

    /// Ends a session, and tells its client why.
    pub(super) fn disconnect(&mut self, id: ConnectionId, reason: DisconnectReason) {
        let Some(session) = self
            .sessions
            .get_mut(&id)
            .filter(|session| session.closing_until.is_none())
        else {
            return;
        };
        session.say_goodbye(reason, self.now);
        session.has_reservation = false;
        let seats = std::mem::take(&mut session.seats);
        let route = session.route;
        self.vacate(&seats, route, "was sent away");
    }
}

/// Whether an admin who typed this name after `ban` would be naming a seat's number or an address.
fn reads_as_number_or_address(name: &str) -> bool {
    let first_word = name.split([' ', '/']).next().unwrap_or(name);
    let shapes = skeleton(first_word);
    // The skeleton has letters for 0 and 1, and for all that looks like them.
    let digits = shapes.replace('o', "0").replace('l', "1");
    let number = digits.strip_prefix(['#', '＃', '﹟', '♯']);
    let is_number =
        number.is_some_and(|number| !number.is_empty() && number.chars().all(char::is_numeric));
    is_number || digits.parse::<IpAddr>().is_ok() || first_word.parse::<IpAddr>().is_ok()
}
