//! Joining someone else's server: looking up its name, connecting, and remembering it.

use std::thread::JoinHandle;

use anyhow::{Result, anyhow};

use super::{Arcade, questions::Question};
use crate::{
    client::{Client, Options},
    net::LinkConditions,
    runtime::{
        Cache, Clock, Connection, KnownServers, Transport,
        invite::{self, Invite},
    },
    view::{
        game::GameScreen,
        lang::{self, t},
        pages::Page,
        theme,
    },
};

/// How many servers the Join screen lists as recent.
const RECENT_SERVERS: usize = 6;

/// The server that the player last asked to join.
pub(super) struct RemoteServer {
    /// As the player typed it.
    pub address: String,
    pub password: String,
    /// It has let the player in, and its key has been noted.
    pub has_admitted: bool,
    lookup: Option<JoinHandle<Result<Transport>>>,
}

impl RemoteServer {
    /// Starts resolving the address or dialling the invite, which may take seconds, in the background.
    fn look_up(address: &str, password: String, conditions: LinkConditions) -> Self {
        let address = address.trim().to_owned();
        let name = address.clone();
        let lookup = std::thread::spawn(move || Transport::reach(&name, conditions));
        Self {
            address,
            password,
            has_admitted: false,
            lookup: Some(lookup),
        }
    }

    /// An invite vouches for its host, and ends with its game, so nothing of it is stored.
    fn is_invite(&self) -> bool {
        Invite::find(&self.address).is_some()
    }

    pub fn is_looking_up(&self) -> bool {
        self.lookup.is_some()
    }

    /// Says that the lookup is under way, and lets the player cancel it.
    pub fn show_progress(&mut self, egui: &egui::Context) {
        if theme::dialog(egui, &t("Connecting…"), &[&t("Cancel")], |_| ()).is_some() {
            self.lookup = None;
        }
    }

    fn poll_lookup(&mut self) -> Option<Result<Transport>> {
        self.lookup
            .take_if(|lookup| lookup.is_finished())?
            .join()
            .ok()
    }
}

/// In the player's language, if it is about an invite.
fn translated(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref::<invite::Failure>() {
        Some(failure) => anyhow!(lang::own(&failure.text())),
        None => error,
    }
}

impl Arcade {
    /// An invite that names a relay which the player has not used asks first.
    pub(super) fn join(&mut self, address: String, password: String) -> Result<()> {
        let invite = Invite::find(&address)
            .transpose()
            .map_err(|failure| translated(failure.into()))?;
        let settings = &self.context.settings;
        let is_known = |invite: &Invite| {
            let is_own =
                invite.relay.trim_end_matches('/') == settings.relay.trim().trim_end_matches('/');
            invite.has_public_relay() || is_own || settings.known_relays.contains(&invite.relay)
        };
        match invite.filter(|invite| !is_known(invite)) {
            Some(invite) => self.question = Some(Question::NewRelay(invite)),
            None => self.remote = Some(RemoteServer::look_up(&address, password, self.conditions)),
        }
        self.page = Page::Main;
        Ok(())
    }
    /// Connects once the address is resolved, and remembers the server once it has let the player in.
    pub(super) fn advance_joining(&mut self) -> Result<()> {
        if let Some(resolved) = self.remote.as_mut().and_then(RemoteServer::poll_lookup) {
            self.failure = resolved.as_ref().err().map(|error| format!("{error:#}"));
            self.connect(resolved.map_err(translated)?)?;
        }
        self.remember_server()
    }

    fn connect(&mut self, transport: Transport) -> Result<()> {
        self.await_library();
        let Some(remote) = &self.remote else {
            return Ok(());
        };
        let home = &self.context.repository.home;

        let options = Options {
            routes: transport.routes(),
            identity: home.player_identity()?,
            trusted: KnownServers::key_of(home, &remote.address)?,
            password: remote.password.clone(),
            players: self.context.settings.profiles(self.name.as_deref()),
        };
        let cache = Cache::new(Some(home.cache.clone()), self.context.installed.clone());
        let clock = Clock::start();
        let mut client = Client::new(options, Box::new(cache), clock.now());
        let recording = self.start_recording();
        client.record_to(recording.tap());
        let connection = Connection::start(client, transport, clock);
        self.game = Some(GameScreen::new(connection, recording, home));
        Ok(())
    }

    fn remember_server(&mut self) -> Result<()> {
        let Some(remote) = self.remote.as_mut().filter(|remote| !remote.has_admitted) else {
            return Ok(());
        };
        let Some(key) = self
            .game
            .as_ref()
            .and_then(|game| game.connection.client().server_key())
        else {
            return Ok(());
        };
        remote.has_admitted = true;
        self.record_to = None;
        self.failure = None;
        if remote.is_invite() {
            return Ok(());
        }
        let recent = &mut self.context.settings.recent;
        recent.retain(|address| *address != remote.address);
        recent.insert(0, remote.address.clone());
        recent.truncate(RECENT_SERVERS);
        KnownServers::trust(&self.context.repository.home, &remote.address, key)
    }
}
