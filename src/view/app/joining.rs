//! Joining someone else's server: looking up its name, connecting, and remembering it.

use std::{net::SocketAddr, thread::JoinHandle};

use anyhow::Result;

use super::Arcade;
use crate::{
    client::{Client, Options},
    runtime::{self, Cache, Clock, Connection, KnownServers, Transport},
    view::{game::GameScreen, lang::t, theme},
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
    lookup: Option<JoinHandle<Result<Vec<SocketAddr>>>>,
}

impl RemoteServer {
    /// Starts resolving the address, which may take seconds, in the background.
    pub fn look_up(address: &str, password: String) -> Self {
        let address = address.trim().to_owned();
        let name = address.clone();
        let lookup = std::thread::spawn(move || runtime::resolve(&name));
        Self {
            address,
            password,
            has_admitted: false,
            lookup: Some(lookup),
        }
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

    fn poll_lookup(&mut self) -> Option<Result<Vec<SocketAddr>>> {
        self.lookup
            .take_if(|lookup| lookup.is_finished())?
            .join()
            .ok()
    }
}

impl Arcade {
    /// Connects once the address is resolved, and remembers the server once it has let the player in.
    pub(super) fn advance_joining(&mut self) -> Result<()> {
        if let Some(resolved) = self.remote.as_mut().and_then(RemoteServer::poll_lookup) {
            self.failure = resolved.as_ref().err().map(|error| format!("{error:#}"));
            self.connect(&resolved?)?;
        }
        self.remember_server()
    }

    fn connect(&mut self, addresses: &[SocketAddr]) -> Result<()> {
        self.await_library();
        let Some(remote) = &self.remote else {
            return Ok(());
        };
        let home = &self.context.repository.home;
        let transport = Transport::udp(addresses, self.conditions)?;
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
        let recent = &mut self.context.settings.recent;
        recent.retain(|address| *address != remote.address);
        recent.insert(0, remote.address.clone());
        recent.truncate(RECENT_SERVERS);
        KnownServers::trust(&self.context.repository.home, &remote.address, key)
    }
}
