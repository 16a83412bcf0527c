//! Who gets in, which seats they get, and how they leave.

use std::{
    collections::BTreeMap,
    net::{IpAddr, SocketAddr},
    time::Duration,
};

use tracing::info;

use super::{Ban, Server, session::Session};
use crate::{
    content::{BASE, Color},
    net::{
        self, Key, LOCAL, Time, household, is_near,
        message::{Down, Parting, Profile, Token},
        text::{LONGEST_NAME, clean, likeness},
    },
    world::{Player, Seat, Stat, Text, Tick},
};

/// The seats of a connection that was lost.
struct Held {
    key: Key,
    until: Time,
    /// Each player as they were, in the level that started at this tick.
    players: Vec<(Seat, Player)>,
    started: Tick,
}

#[derive(Default)]
pub(super) struct Gate {
    held: BTreeMap<Token, Held>,
    /// Wrong passwords by address: how many, and when the next guess is heard.
    guesses: BTreeMap<IpAddr, (u32, Time)>,
    /// Bans that end by themselves.
    pub exiles: Vec<(Ban, Time)>,
    pub muted: Vec<Key>,
}

impl Server {
    const MOST_SESSIONS: usize = 320;
    const MOST_SESSIONS_EACH: usize = 16;

    /// Takes in a peer that has finished its handshake.
    pub(super) fn enter(&mut self, from: SocketAddr, session: Session) {
        self.lose(from);
        let neighbours = self.sessions.keys().filter(|other| household(other.ip()) == household(from.ip())).count();
        if self.sessions.len() < Self::MOST_SESSIONS && (neighbours < Self::MOST_SESSIONS_EACH || is_near(from)) {
            self.sessions.insert(from, session);
        }
    }

    pub(super) fn greet(&mut self, from: SocketAddr, password: &str, token: Option<Token>, mut players: Vec<Profile>) {
        let Some(key) = self.sessions.get(&from).map(|session| session.key) else { return };
        // A client that reconnects may be back before its old session has been missed.
        let twin =
            self.sessions.iter().find(|(_, other)| other.token.is_some() && other.token == token && other.key == key);
        twin.map(|(address, _)| *address).into_iter().for_each(|address| self.lose(address));
        let token = token.filter(|token| self.gate.held.get(token).is_some_and(|held| held.key == key));
        players.truncate(net::MOST_LOCAL_PLAYERS);
        if let Err(why) = self.admit(from, key, password, token.is_some(), players.len()) {
            info!(%from, "refused: {}", if let Parting::Other(text) = &why { text.render(None) } else { "wrong password".into() });
            return self.expel(from, why);
        }
        let (admin, offer) = (self.authority(from).is_some(), self.game.content().offer);
        let Some(session) = self.sessions.get_mut(&from) else { return };
        let token = token.unwrap_or_else(rand::random);
        (session.token, session.profiles) = (Some(token), players);
        session.link.send(&Down::Welcome { token, admin });
        offer.filter(|_| session.is_guest()).into_iter().for_each(|offer| session.link.send(&Down::Offer(offer)));
    }

    fn admit(
        &mut self,
        from: SocketAddr,
        key: Key,
        password: &str,
        returning: bool,
        players: usize,
    ) -> Result<(), Parting> {
        let refuse = |template: &str| Err(Parting::Other(Text::new(template, &[])));
        if self.authority(from).is_none() {
            if self
                .bans
                .bans
                .iter()
                .chain(self.gate.exiles.iter().map(|(ban, _)| ban))
                .any(|ban| ban.covers(key, from.ip()))
            {
                return refuse("You are banned from this server.");
            }
            if players == 0 {
                return refuse(super::admin::NOT_ADMIN);
            }
            if !returning {
                self.check_password(from, password)?;
            }
        }
        let seats = (self.config.seats.0 as usize).max(if from == LOCAL { players } else { 0 });
        while !returning && players > 0 && self.people() + players > seats {
            let patience = Duration::from_secs(self.config.idle_seconds.into());
            let idle = |(address, session): &(&SocketAddr, &Session)| {
                **address != LOCAL && session.is_guest() && !patience.is_zero() && self.now > session.active + patience
            };
            let Some(idler) = self.sessions.iter().find(idle).map(|(address, _)| *address) else {
                return refuse("The server is full. Try again later.");
            };
            self.expel(idler, Parting::Other(Text::new("You were idle, and someone needed your seat.", &[])));
        }
        Ok(())
    }

    /// Each wrong guess doubles the wait before the next is looked at.
    fn check_password(&mut self, from: SocketAddr, password: &str) -> Result<(), Parting> {
        let (who, now, guesses) = (household(from.ip()), self.now, &mut self.gate.guesses);
        if self.config.password.is_empty() {
            return Ok(());
        }
        let (wrong, until) = guesses.get(&who).copied().unwrap_or_default();
        if now < until || (wrong == 0 && guesses.len() >= 10_000) {
            let seconds = (until.saturating_sub(now).as_secs() + 1).to_string();
            return Err(Parting::Other(Text::new("Too many wrong passwords. Try again in {1} s.", &[&seconds])));
        }
        // blake3 compares in constant time.
        if blake3::hash(password.as_bytes()) == blake3::hash(self.config.password.as_bytes()) {
            return Ok(());
        }
        if !password.is_empty() {
            guesses.insert(who, (wrong + 1, now + Duration::from_secs(1 << wrong.min(6))));
        }
        Err(Parting::Password)
    }

    /// Those who have a seat or are promised one.
    fn people(&self) -> usize {
        let present = self.sessions.values().filter(|session| session.is_guest());
        let unheld = present.filter(|session| session.token.is_none_or(|token| !self.gate.held.contains_key(&token)));
        unheld.map(|session| session.profiles.len()).chain(self.gate.held.values().map(|held| held.players.len())).sum()
    }

    /// Keeps as many bots as are wanted and have seats.
    pub(super) fn seat_bots(&mut self) {
        let wanted = (self.config.bots.0 as usize).min((self.config.seats.0 as usize).saturating_sub(self.people()));
        while let Some(newest) = self.game.bots().last().copied().filter(|_| self.game.bots().len() > wanted) {
            self.game.leave(newest);
        }
        while self.game.bots().len() < wanted && self.game.add_bot().is_some() {}
    }

    /// Seats the players of a session that has the content.
    pub(super) fn seat(&mut self, from: SocketAddr) {
        let Some(session) = self.sessions.get(&from) else { return };
        let (profiles, key) = (session.profiles.clone(), session.key);
        let held = session.token.and_then(|token| self.gate.held.remove(&token));
        self.seat_bots();
        let alone = self.game.scripts.world().seats.len() == self.game.bots().len();
        let seats: Vec<Seat> = match held {
            Some(held) => held.players.iter().map(|(seat, player)| self.restore(*seat, player, held.started)).collect(),
            None => profiles.iter().filter_map(|profile| self.game.join(self.player(profile))).collect(),
        };
        let name = self.names_of(&seats);
        (from != LOCAL).then(|| info!(%from, %key, "{name} joined"));
        self.announce(Text::new("{1} joined.", &[&name]));
        if let Some(session) = self.sessions.get_mut(&from) {
            session.profiles.resize(seats.len(), Profile::default());
            (session.seats, session.active) = (seats, self.now);
            (!self.config.greeting.is_empty()).then(|| session.tell(Text::new("{1}", &[&self.config.greeting])));
        }
        // The host's own game has been waiting for them, so it starts from its first tick.
        if from == LOCAL && alone && self.game.scripts.world().age() < 600 {
            _ = self.start_plan();
        }
    }

    fn player(&self, profile: &Profile) -> Player {
        let world = self.game.scripts.world();
        let wished =
            Some(clean(&profile.name, LONGEST_NAME)).filter(|name| !name.is_empty()).unwrap_or_else(|| "Bicho".into());
        let taken: Vec<String> = world.seats.iter().map(|seat| likeness(&world.players[seat.index()].name)).collect();
        let mut names = std::iter::once(wished.clone()).chain((2..).map(|number| format!("{wished} ({number})")));
        Player {
            name: names.find(|name| !taken.contains(&likeness(name))).unwrap_or_default(),
            color: Color::NAMED[..8].iter().position(|(name, _)| *name == profile.color).unwrap_or(0) as u8,
            icon: world
                .catalog
                .names
                .find(&profile.icon, BASE)
                .filter(|icon| crate::game::icons(&world.catalog.names).contains(icon)),
            playing: true,
            ..Player::default()
        }
    }

    /// Puts a returning player back in the match, with their team and, in the same round, their lives and score.
    fn restore(&self, seat: Seat, was: &Player, started: Tick) -> Seat {
        let scripts = &self.game.scripts;
        scripts.set_playing(seat, was.playing);
        let mut world = scripts.world_mut();
        if was.team.is_some_and(|team| usize::from(team) < world.catalog.modes[world.scene.mode].teams.len()) {
            world.set_stat(seat, Stat::Team(was.team));
        }
        if world.scene.started == started {
            let lives = was.lives.min(world.players[seat.index()].lives);
            [Stat::Score(was.score), Stat::Lives(lives)].into_iter().for_each(|stat| world.set_stat(seat, stat));
        }
        seat
    }

    pub(super) fn names_of(&self, seats: &[Seat]) -> String {
        let world = self.game.scripts.world();
        seats.iter().map(|seat| world.players[seat.index()].name.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// Drops a silent session, and holds its seats.
    pub(super) fn lose(&mut self, address: SocketAddr) {
        let Some(Session { token: Some(token), key, seats, .. }) = self.sessions.remove(&address) else { return };
        if seats.is_empty() {
            return;
        }
        let name = self.names_of(&seats);
        info!(%address, "{name} lost the connection");
        self.announce(Text::new("{1} lost the connection.", &[&name]));
        let players =
            seats.iter().map(|seat| (*seat, self.game.scripts.world().players[seat.index()].clone())).collect();
        let started = self.game.scripts.world().scene.started;
        self.gate.held.insert(token, Held { key, until: self.now + net::GRACE, players, started });
        seats.into_iter().for_each(|seat| self.game.scripts.set_playing(seat, false));
    }

    /// Frees the seats that have been held long enough, and forgets old grudges.
    pub(super) fn release_seats(&mut self) {
        let now = self.now;
        for (_, held) in self.gate.held.extract_if(.., |_, held| now > held.until).collect::<Vec<_>>() {
            held.players.into_iter().for_each(|(seat, _)| self.game.leave(seat));
        }
        self.gate.guesses.retain(|_, (_, until)| now < *until + Duration::from_secs(600));
        self.gate.exiles.retain(|(_, until)| now < *until);
        self.seat_bots();
    }

    fn vacate(&mut self, address: SocketAddr, how: &str) {
        let seats =
            self.sessions.get_mut(&address).map(|session| std::mem::take(&mut session.seats)).unwrap_or_default();
        if !seats.is_empty() {
            let name = self.names_of(&seats);
            (address != LOCAL).then(|| info!(%address, "{name} {how}"));
            self.announce(Text::new("{1} left.", &[&name]));
            seats.into_iter().for_each(|seat| self.game.leave(seat));
        }
    }

    /// Ends a session at once, for good.
    pub(super) fn end(&mut self, address: SocketAddr, how: &str) {
        self.vacate(address, how);
        self.sessions.remove(&address);
    }

    /// Ends a session, telling it why.
    pub(super) fn expel(&mut self, address: SocketAddr, why: Parting) {
        self.vacate(address, "was sent away");
        self.sessions
            .get_mut(&address)
            .filter(|session| session.closing.is_none())
            .into_iter()
            .for_each(|session| session.part(why.clone(), self.now));
    }
}
