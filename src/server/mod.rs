//! Sessions, seats and administration around one match.
//!
//! It does no I/O. Inputs are `handle_*` and [`Server::tick`], outputs are `take_*`, and the time is an argument.

mod admin;
mod admission;
mod bans;
mod chat;
mod config;
mod crowd;
mod downloads;
mod inputs;
mod interest;
mod lobby;
mod output;
mod people;
mod receive;
mod replicator;
mod seating;
mod session;
mod vote;

use std::{collections::BTreeMap, net::SocketAddr, sync::Arc, time::Duration};

pub use admin::{Answer, Authority, Ticket};
use admission::PasswordGuard;
pub use bans::{Ban, Bans};
pub use chat::shadowed_commands;
pub use config::Config;
use seating::HeldSeats;
use session::Session;

use crate::{
    content::{Bundle, Content, Diagnostic, Diagnostics},
    game::{Match, Plan},
    net::{
        ConnectionId, Datagram, DownloadRate, Identity, Key, Route, Time, Traffic,
        handshake::Acceptor,
        message::{DisconnectReason, Load, ServerInfo, ServerMessage, Token},
    },
    replay::Tap,
    world::Text,
};

/// How often timeouts, votes and pings are looked at.
const HOUSEKEEPING_INTERVAL: Duration = Duration::from_millis(250);

/// How long results are shown where others can join.
const RESULTS_TICKS: u32 = 5 * crate::world::units::TICKS_PER_SECOND;

/// What a server asks of whoever runs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    Reload,
    /// Store [`Server::bans`], then call [`Server::handle_bans_saved`].
    SaveBans,
    Stop,
    /// Make an invite, or revoke it.
    Invite,
    RevokeInvite,
    /// The answer to a [`Server::handle_console`].
    Answer(Ticket, Answer),
}

/// How a server's match begins.
#[derive(Clone, Copy, Debug, Default)]
pub struct StartOptions {
    /// Players gather in a lobby until an admin starts the match.
    pub lobby: bool,
    /// Nothing begins until the player at this process's window is seated.
    pub waits_for_host: bool,
    /// Nobody else can join, so results wait until they are dismissed.
    pub is_alone: bool,
}

pub struct Server {
    pub game: Match,
    /// Measured by whoever runs it.
    pub load: Load,
    pub addresses: Vec<SocketAddr>,
    pub sent: Traffic,
    pub received: Traffic,
    tap: Tap,
    config: Config,
    /// The configuration as it was loaded, without what admins have changed since.
    loaded_config: Config,
    /// The configuration's, or what has been chosen in the lobby.
    plan: Plan,
    in_lobby: bool,
    /// Players return to it after a playlist.
    has_lobby: bool,
    gathering: lobby::Gathering,
    is_closing: bool,
    acceptor: Acceptor,
    player_key_secret: [u8; 32],
    sessions: BTreeMap<ConnectionId, Session>,
    held_seats: BTreeMap<Token, HeldSeats>,
    passwords: PasswordGuard,
    bans: Bans,
    /// Those who were voted out, and until when.
    vote_bans: Vec<(Ban, Time)>,
    muted: Vec<Key>,
    /// The answers to commands that changed the bans, which wait until those are stored.
    awaiting_save: Vec<admin::PendingAnswer>,
    votes: vote::Votes,
    download_rate: DownloadRate,
    now: Time,
    next_housekeeping: Time,
    outgoing: Vec<Datagram>,
    requests: Vec<Request>,
}

impl Server {
    pub fn new(
        mut game: Match,
        config: Config,
        identity: Identity,
        start_options: StartOptions,
    ) -> Result<Self, String> {
        config.plan().check(&game.content())?;
        game.enable_lag_compensation();
        game.set_results_ticks(if start_options.is_alone {
            u32::MAX
        } else {
            RESULTS_TICKS
        });
        let mut server = Self {
            game,
            load: Load::default(),
            addresses: Vec::new(),
            sent: Traffic::default(),
            received: Traffic::default(),
            tap: Tap::default(),
            plan: config.plan(),
            loaded_config: config.clone(),
            config,
            in_lobby: start_options.lobby,
            has_lobby: start_options.lobby,
            gathering: lobby::Gathering::default(),
            is_closing: false,
            player_key_secret: blake3::derive_key("Bicho Hunt player keys", &identity.0),
            acceptor: Acceptor::new(identity),
            sessions: BTreeMap::new(),
            held_seats: BTreeMap::new(),
            passwords: PasswordGuard::default(),
            bans: Bans::default(),
            vote_bans: Vec::new(),
            muted: Vec::new(),
            awaiting_save: Vec::new(),
            votes: vote::Votes::default(),
            download_rate: DownloadRate::default(),
            now: Time::ZERO,
            next_housekeeping: Time::ZERO,
            outgoing: Vec::new(),
            requests: Vec::new(),
        };
        server.fill_with_bots();
        if !start_options.waits_for_host {
            server.start_match()?;
        }
        Ok(server)
    }

    /// Starts what the configuration asks for, or the lobby before it.
    fn start_match(&mut self) -> Result<(), String> {
        let content = self.game.content();
        let lobby = content.level_tagged("lobby").filter(|_| self.in_lobby);
        self.in_lobby = lobby.is_some();
        match lobby {
            Some(level) => self.game.start(Plan::repeating(content.names.name(level))),
            None => self.game.start(self.plan.clone()),
        }
    }

    /// Records the whole match from now on, or with the default tap no longer.
    pub fn record_to(&mut self, tap: Tap) {
        tap.with(|recorder| recorder.supply(&Bundle::of(&self.game.content())));
        self.tap = tap;
    }

    /// Without what the lobby has changed.
    pub fn loaded_config(&self) -> &Config {
        &self.loaded_config
    }

    /// Applies new content and a new configuration between ticks, or neither.
    pub fn reload(&mut self, content: Arc<Content>, config: Config) -> Result<(), Diagnostics> {
        let refuse =
            |text: String| Diagnostics::from(Diagnostic::about("the server's settings", text));
        // What admins have chosen stands, unless the file has changed it or it no longer fits.
        let old_plan = self.plan.clone();
        let keeps_plan =
            config.plan() == self.loaded_config.plan() && old_plan.check(&content).is_ok();
        let new_plan = if keeps_plan {
            old_plan.clone()
        } else {
            config.plan()
        };
        if old_plan != new_plan {
            new_plan.check(&content).map_err(refuse)?;
        }
        let old_offer = self.game.content().offer;
        self.game.reload(content.clone())?;
        self.record_to(self.tap.clone());
        let loaded = std::mem::replace(&mut self.loaded_config, config.clone());
        let chosen = std::mem::replace(&mut self.config, config);
        if (loaded.bots, loaded.skill) == (self.config.bots, self.config.skill) {
            self.config.bots = chosen.bots;
            self.config.skill = chosen.skill;
        }
        self.plan = new_plan.clone();
        if let Some(offer) = content.offer.filter(|_| content.offer != old_offer) {
            for session in self
                .sessions
                .values_mut()
                .filter(|session| session.has_players())
            {
                session.link.send(&ServerMessage::Offer(offer));
                session.wanted_files.clear();
            }
        }
        self.fill_with_bots();
        if !self.game.is_started() {
            return Ok(());
        }
        if !old_plan.has_levels_of(&new_plan) {
            self.start_match().map_err(refuse)?;
        } else if old_plan != new_plan && !self.in_lobby {
            self.game.set_props(new_plan.props);
        }
        Ok(())
    }

    /// With nobody connected it need not tick, though [`Self::handle_timeouts`] must go on.
    pub fn is_empty(&self) -> bool {
        self.sessions.is_empty()
    }

    /// The people who are connected from elsewhere.
    pub fn guests(&self) -> usize {
        let remote = self
            .sessions
            .values()
            .filter(|session| !session.is_host() && session.has_players());
        remote.map(|session| session.profiles.len()).sum()
    }

    /// The sessions and the unfinished handshakes: all that it keeps for peers.
    pub fn peers(&self) -> usize {
        self.sessions.len() + self.acceptor.pending()
    }

    pub fn info(&self) -> ServerInfo {
        describe(
            &self.game,
            &self.config,
            self.in_lobby.then_some(&self.plan),
            self.load,
            self.now,
        )
    }

    pub fn take_datagrams(&mut self) -> Vec<Datagram> {
        for datagram in &self.outgoing {
            self.sent.count(&datagram.bytes);
        }
        std::mem::take(&mut self.outgoing)
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// Advances the match by one tick, and sends what is due.
    pub fn tick(&mut self, now: Time) {
        self.handle_timeouts(now);
        self.carry_out_kicks();
        let tick = self.game.world().tick + 1;
        let mut inputs = Vec::new();
        for session in self.sessions.values_mut() {
            inputs.extend(session.inputs.take(&session.seats, tick));
        }
        let changes = self.game.is_started().then(|| self.game.step(inputs));
        if self.game.take_playlist_finished()
            && self.has_lobby
            && let Err(problem) = self.open_lobby()
        {
            tracing::error!("{problem}");
        }
        if let Some(changes) = &changes {
            self.tap
                .with(|recorder| recorder.record_match(self.game.world(), changes));
        }
        self.send_downloads();
        self.send_updates(changes.as_ref());
    }

    /// Lets go of the silent, the idle and the expired, and counts votes. [`Self::tick`] does this too.
    pub fn handle_timeouts(&mut self, now: Time) {
        self.now = now;
        if now < self.next_housekeeping {
            return;
        }
        self.next_housekeeping = now + HOUSEKEEPING_INTERVAL;
        self.acceptor.handle_timeouts(now);
        self.passwords.handle_timeouts(now);
        self.vote_bans.retain(|(_, until)| now < *until);
        self.drop_dead_sessions();
        self.release_expired_seats();
        self.bench_idle_players();
        self.publish_pings();
        self.refresh_people();
        self.count_votes();
        self.fill_with_bots();
        self.tend_lobby();
    }

    fn publish_pings(&mut self) {
        for session in self.sessions.values() {
            let ping = session.link.round_trip().as_millis() as u16;
            for seat in &session.seats {
                // Everyone is told of each change, so small ones are let pass.
                let shown = self.game.player(*seat).ping;
                if shown.abs_diff(ping) > 8 + ping / 8 {
                    self.game.set_ping(*seat, ping);
                }
            }
        }
    }

    /// Sends everyone away and admits nobody else. They hear it as ticks go on, until [`Self::is_empty`].
    pub fn shut_down(&mut self, reason: &DisconnectReason) {
        self.is_closing = true;
        for id in self.session_ids(|_| true) {
            self.disconnect(id, reason.clone());
        }
        self.release_held_seats(|_| true);
    }

    /// Tells everyone that the server has failed. It touches no script, as the match may be in any state.
    pub fn abort(&mut self, now: Time) {
        /// Nothing will be there to send it again.
        const COPIES: usize = 3;
        let reason = DisconnectReason::Other(Text::new("The host's game has crashed.", &[]));
        for session in self.sessions.values_mut() {
            session.link.send(&ServerMessage::Goodbye(reason.clone()));
            for bytes in session.link.flush(now, Vec::new()) {
                self.outgoing.extend(std::iter::repeat_n(
                    Datagram {
                        route: session.route,
                        bytes,
                    },
                    COPIES,
                ));
            }
        }
    }

    /// For loops that change the sessions as they go.
    fn session_ids(&self, wanted: impl Fn(&Session) -> bool) -> Vec<ConnectionId> {
        self.sessions
            .iter()
            .filter(|(_, session)| wanted(session))
            .map(|(id, _)| *id)
            .collect()
    }

    fn authority(&self, key: Key, route: Route) -> Option<Authority> {
        if route == Route::Memory {
            Some(Authority::Host)
        } else {
            self.config
                .admins
                .contains(&key)
                .then_some(Authority::Admin(key))
        }
    }

    fn authority_of(&self, id: ConnectionId) -> Option<Authority> {
        let session = self.sessions.get(&id)?;
        self.authority(session.key, session.route)
    }
}

/// `coming` is what those in a lobby will play.
fn describe(
    game: &Match,
    config: &Config,
    coming: Option<&Plan>,
    load: Load,
    now: Time,
) -> ServerInfo {
    let world = game.world();
    let names = &world.catalog.names;
    // The lobby is a level with a mode of its own, which is not what people come for.
    let mode = coming.and_then(|plan| plan.first_mode(&game.content()));
    let playlist = coming.and_then(|plan| plan.playlist.clone());
    let bots = game.bots().len();
    let info = ServerInfo {
        name: config.name.clone(),
        mode: playlist.unwrap_or_else(|| names.name(mode.unwrap_or(world.scene.mode)).to_owned()),
        level: names.name(world.scene.level).to_owned(),
        lobby: coming.is_some(),
        players: (world.seats.len() - bots) as u16,
        bots: bots as u16,
        seats: config.seats.0 as u16,
        password: !config.password.is_empty(),
        uptime: now.since_start().as_secs(),
        load,
    };
    info.cleaned()
}
