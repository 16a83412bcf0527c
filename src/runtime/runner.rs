//! The thread that runs a server: the fixed tick, the socket, and what the server asks of the outside.

use std::{
    collections::BTreeMap,
    net::SocketAddr,
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, Sender},
    },
    time::{Duration, Instant},
};

use anyhow::Result;
use tracing::{error, info, warn};

use super::{
    Clock, DiskStorage, HostOptions, ModRepository, Selection, ServerSetup, Status, StopReason,
    StorageWriter, SyncedFile, crash,
    invitation::Invitation,
    invite::InviteStatus,
    loader::Loader,
    lock,
    meter::Meter,
    replays::{Destination, Recording, Retention},
    socket::ServerSocket,
};
use crate::{
    content::{Content, Diagnostic, Diagnostics},
    game::Match,
    net::{Datagram, Identity, Route, Time, message::DisconnectReason},
    replay::Tap,
    server::{self, Answer, Bans, Config, Request, Server, StartOptions, Ticket},
    world::{Text, units::TICKS_PER_SECOND},
};

pub(super) const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);

/// After a longer stall than this it goes on from now, and does not race through the ticks that it missed.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);
/// How long a stopping server goes on, so that its players hear of it.
const GOODBYE_TIME: Duration = Duration::from_millis(400);
/// A sleeping server wakes this often: less and less, the longer it has slept.
const SHORTEST_NAP: Duration = Duration::from_millis(20);
const LONGEST_NAP: Duration = Duration::from_millis(250);

const BANS_FILE: &str = "bans.ron";
const MAX_SHOWN_PROBLEMS: usize = 100;

/// What other threads tell the server's.
pub(super) enum RunnerEvent {
    /// From the client in this process, or from a guest by invite.
    Datagram(Datagram),
    /// Where to send the datagrams of the client in this process.
    LocalClient(Sender<Vec<u8>>),
    Command {
        line: String,
        reply: Sender<Answer>,
    },
    Loaded {
        setup: Result<Box<ServerSetup>, Diagnostics>,
        /// It is applied even if nothing has changed.
        forced: bool,
    },
    Run(Box<dyn FnOnce(&mut Server) + Send>),
    Stop(StopReason),
}

/// What the handle, the server's thread and the loader's thread have in common.
#[derive(Clone)]
pub(super) struct Shared {
    pub repository: ModRepository,
    pub options: HostOptions,
    pub clock: Clock,
    pub events: Sender<RunnerEvent>,
    pub status: Arc<Mutex<Status>>,
    /// What is being played.
    pub content: Arc<Mutex<Arc<Content>>>,
}

pub(super) struct Runner {
    shared: Shared,
    inbox: Receiver<RunnerEvent>,
    server: Server,
    socket: Option<ServerSocket>,
    local_client: Option<Sender<Vec<u8>>>,
    invitation: Invitation,
    loader: Loader,
    storage: StorageWriter,
    /// Only a server that listens has bans.
    bans: Option<SyncedFile<Bans>>,
    bans_failure: Option<String>,
    /// Those who wait for the answer to a command.
    consoles: BTreeMap<Ticket, Sender<Answer>>,
    tickets_issued: u64,
    meter: Meter,
    /// While the configuration asks for one, and anyone is connected.
    recording: Option<Recording>,
    /// Why the last load failed, if it did.
    load_failure: Option<Diagnostics>,
    logged_warnings: Vec<Diagnostic>,
    /// When to stop even if some players have not heard of it.
    stop_by: Option<Time>,
}

impl Runner {
    pub fn new(shared: Shared, inbox: Receiver<RunnerEvent>) -> Result<Self> {
        let home = &shared.repository.home;
        // It watches from before the first load, so that no save is missed.
        let loader = Loader::start(shared.clone())?;
        let (mut server, storage, load_failure) = open_first_server(&shared)?;
        let mut socket = None;
        let mut bans = None;
        if shared.options.listens {
            // A damaged list is an error: going on without it would let the banned back in.
            server.set_bans(home.read(BANS_FILE)?);
            bans = Some(SyncedFile::new(home, BANS_FILE, server.bans()));
            let address = socket
                .insert(ServerSocket::listen(
                    server.loaded_config().address,
                    server.loaded_config().port,
                )?)
                .address;
            server.addresses = vec![address];
            info!("listening on {address}");
        }
        *lock(&shared.content) = server.game.content();
        lock(&shared.status).problems = load_failure.clone().unwrap_or_default().0;
        let mut runner = Self {
            shared,
            inbox,
            server,
            socket,
            local_client: None,
            invitation: Invitation::default(),
            loader,
            storage,
            bans,
            bans_failure: None,
            consoles: BTreeMap::new(),
            tickets_issued: 0,
            meter: Meter::default(),
            recording: None,
            load_failure,
            logged_warnings: Vec::new(),
            stop_by: None,
        };
        runner.log_new_warnings(&runner.server.game.content());
        if runner.shared.options.spec.overrides.invite {
            runner.invite();
            if let (false, InviteStatus::Failed(failure)) = (
                runner.invitation.is_running(),
                runner.invitation.poll_status(),
            ) {
                return Err(failure.clone().into());
            }
        }
        Ok(runner)
    }

    fn invite(&mut self) {
        // A game alone has no bans, and stops when its player pauses.
        if self.socket.is_none() {
            return warn!("a game that is played alone has no invites");
        }
        let relay = self.shared.options.spec.overrides.relay.as_deref();
        self.invitation.renew(relay, self.shared.events.clone());
    }

    pub fn address(&self) -> Option<SocketAddr> {
        self.socket.as_ref().map(|socket| socket.address)
    }

    /// Serves until it is told to stop or it crashes. Either way, it then saves.
    pub fn run(mut self) -> Result<()> {
        let served = crash::catch(|| self.serve());
        if let Err(crash) = &served {
            lock(&self.shared.status).crash = Some(crash.clone());
            _ = crash::catch(|| {
                self.server.abort(self.shared.clock.now());
                self.send_datagrams();
            });
        }
        let storage_saved = self.storage.close();
        let bans_saved = self.bans.as_mut().map_or(Ok(()), SyncedFile::close);
        if self.socket.is_some() {
            info!("stopped");
        }
        let mut failures = [served.map_err(Into::into), storage_saved, bans_saved]
            .into_iter()
            .filter_map(Result::err);
        let first = failures.next();
        for other in failures {
            error!("{other:#}");
        }
        first.map_or(Ok(()), Err)
    }

    fn serve(&mut self) {
        let mut next_tick = self.shared.clock.now();
        let mut last_ticked = Instant::now();
        loop {
            let is_asleep = self.server.is_empty() || self.shared.clock.is_paused();
            let mut woken_by = None;
            if is_asleep {
                woken_by = self.nap(last_ticked.elapsed());
            } else {
                std::thread::sleep(self.shared.clock.until(next_tick));
            }

            // The one reading of the clock for this turn, so that nothing is stamped later than the tick.
            let now = self.shared.clock.now();
            let began = Instant::now();
            if let Some(socket) = &mut self.socket {
                socket.receive(|from, datagram| {
                    if self.invitation.allows(from, datagram) {
                        self.server.handle_datagram(from, datagram, now);
                    }
                });
            }
            while let Some(event) = woken_by.take().or_else(|| self.inbox.try_recv().ok()) {
                self.handle_event(event, now);
            }
            if is_asleep {
                self.server.handle_timeouts(now);
            } else {
                self.server.game.set_date(super::clock::unix_time());
                self.server.tick(now);
                // Players at other machines have clocks of their own.
                if self.socket.is_none() {
                    self.shared.clock.set_pace(self.server.game.pace());
                }
            }
            self.send_datagrams();
            if is_asleep || now - next_tick > MAX_CATCH_UP {
                next_tick = now;
            }
            if !is_asleep {
                next_tick += TICK;
                last_ticked = began;
                self.meter.record_tick(began.elapsed());
            }

            self.handle_requests(now);
            self.sync_bans();
            self.sync_recording();
            self.publish_status(now);
            if self
                .stop_by
                .is_some_and(|deadline| self.server.is_empty() || now >= deadline)
            {
                return;
            }
        }
    }

    /// Waits a while for a datagram, or for an event. An event does not end a wait on the socket, so that is long only
    /// once the server has `slept` for some time.
    fn nap(&self, slept: Duration) -> Option<RunnerEvent> {
        let expects_events = self.local_client.is_some() || self.invitation.is_running();
        match self.socket.as_ref().filter(|_| !expects_events) {
            Some(socket) => {
                socket.wait((slept / 10).clamp(SHORTEST_NAP, LONGEST_NAP));
                None
            }
            None => self.inbox.recv_timeout(SHORTEST_NAP).ok(),
        }
    }

    fn handle_event(&mut self, event: RunnerEvent, now: Time) {
        match event {
            RunnerEvent::Datagram(datagram) => {
                self.server
                    .handle_datagram(datagram.route, &datagram.bytes, now)
            }
            RunnerEvent::LocalClient(sender) => self.local_client = Some(sender),
            RunnerEvent::Command { line, reply } => {
                self.tickets_issued += 1;
                let ticket = Ticket(self.tickets_issued);
                self.consoles.insert(ticket, reply);
                self.server.handle_console(ticket, &line);
            }
            RunnerEvent::Loaded { setup, forced } => self.apply(setup, forced),
            RunnerEvent::Run(work) => work(&mut self.server),
            RunnerEvent::Stop(reason) => self.begin_stopping(reason, now),
        }
    }

    fn begin_stopping(&mut self, reason: StopReason, now: Time) {
        self.server.shut_down(&match reason {
            StopReason::Closed => {
                DisconnectReason::Other(Text::new("The host has closed the game.", &[]))
            }
            StopReason::Restarting => DisconnectReason::Restarting,
        });
        self.stop_by.get_or_insert(if self.socket.is_some() {
            now + GOODBYE_TIME
        } else {
            now
        });
    }

    /// Swaps in what the loader has loaded, or says why not.
    fn apply(&mut self, setup: Result<Box<ServerSetup>, Diagnostics>, forced: bool) {
        if let Ok(setup) = &setup {
            let is_same = setup.content.is_same(&self.server.game.content())
                && setup.config == *self.server.loaded_config();
            if is_same && !forced && self.load_failure.is_none() {
                return self.log_new_warnings(&setup.content);
            }
            let running = self.server.loaded_config();
            if (setup.config.address, setup.config.port) != (running.address, running.port) {
                warn!("a new address or port takes effect at the next start");
            }
        }
        let failure = setup
            .and_then(|setup| self.server.reload(setup.content, setup.config))
            .err();
        let content = self.server.game.content();
        match &failure {
            None => {
                info!("reloaded");
                self.log_new_warnings(&content);
            }
            // The log itself may be among the watched files.
            Some(_) if failure == self.load_failure && !forced => {}
            Some(problems) => error!("not reloaded; the last good version goes on\n{problems}"),
        }
        *lock(&self.shared.content) = content;
        lock(&self.shared.status).problems = failure.clone().unwrap_or_default().0;
        self.load_failure = failure;
    }

    fn log_new_warnings(&mut self, content: &Content) {
        let mut warnings = content.warnings.clone();
        warnings.extend(server::shadowed_commands(&self.server.game));
        for warning in warnings
            .iter()
            .filter(|warning| !self.logged_warnings.contains(warning))
        {
            warn!("{}", warning.brief());
        }
        self.logged_warnings = warnings;
    }

    /// A datagram that cannot be sent is one more that is lost.
    fn send_datagrams(&mut self) {
        for datagram in self.server.take_datagrams() {
            match (datagram.route, &self.local_client, &self.socket) {
                (Route::Memory, Some(client), _) => _ = client.send(datagram.bytes),
                (Route::Invite { guest, .. }, ..) => self.invitation.send(guest, datagram.bytes),
                (Route::Udp { remote, local }, _, Some(socket)) => {
                    socket.send(remote, local, &datagram.bytes)
                }
                _ => {}
            }
        }
    }

    fn handle_requests(&mut self, now: Time) {
        for request in self.server.take_requests() {
            match request {
                Request::Reload => self.loader.reload(),
                Request::Invite => self.invite(),
                Request::RevokeInvite => self.invitation.revoke(),
                Request::Stop => self.begin_stopping(StopReason::Closed, now),
                Request::SaveBans => match &mut self.bans {
                    Some(file) => file.submit(self.server.bans()),
                    None => self.server.handle_bans_saved(&Ok(())),
                },
                Request::Answer(ticket, answer) => {
                    if let Some(console) = self.consoles.remove(&ticket) {
                        _ = console.send(answer);
                    }
                }
            }
        }
    }

    fn sync_bans(&mut self) {
        let Some(file) = &mut self.bans else { return };
        if let Some(outcome) = file.poll_outcome() {
            self.server.handle_bans_saved(&outcome);
            self.bans_failure = outcome.err();
        }
        if let Some(bans) = file.poll_changes() {
            self.server.set_bans(bans);
        }
    }

    fn sync_recording(&mut self) {
        let config = self.server.loaded_config();
        let is_wanted = config.record && !self.server.is_empty();
        match &mut self.recording {
            Some(recording) if is_wanted => {
                if let Some(failure) = recording.poll() {
                    error!("the recording has stopped: {failure}");
                }
            }
            None if is_wanted => {
                let retention = Retention::of_server(config.replay_megabytes);
                let home = &self.shared.repository.home;
                let recording = Recording::start(Destination::Shelf(home.clone(), retention));
                self.server.record_to(recording.tap());
                self.recording = Some(recording);
            }
            Some(_) => {
                self.server.record_to(Tap::default());
                self.recording = None;
            }
            None => {}
        }
    }

    /// Logs what has gone wrong, and brings up to date what the window shows.
    fn publish_status(&mut self, now: Time) {
        let mut status = lock(&self.shared.status);
        status.guests = self.server.guests();
        status.invite.clone_from(self.invitation.poll_status());
        for problem in self.server.game.take_errors() {
            if problem.warning {
                warn!("{}", problem.brief());
            } else {
                error!("{problem}");
            }
            if status.problems.len() < MAX_SHOWN_PROBLEMS {
                status.problems.push(problem);
            }
        }

        let save_failure = self.bans_failure.clone().or_else(|| self.storage.failure());
        match &save_failure {
            _ if save_failure == status.save_failure => {}
            Some(failure) => error!("{failure}; it will be tried again"),
            None => info!("saving works again, and all is saved"),
        }
        status.save_failure = save_failure;

        if self.meter.is_due(now) {
            self.meter.close_second(&mut self.server, &mut status, now);
        }
    }
}

/// The server as the options describe it. For a window whose content is broken, it is the stock lobby instead, with
/// what is wrong.
fn open_first_server(shared: &Shared) -> Result<(Server, StorageWriter, Option<Diagnostics>)> {
    let Shared {
        repository,
        options,
        ..
    } = shared;
    let identity = if options.listens {
        repository.home.server_identity()?
    } else {
        // The player's key comes from it. A home that cannot be written to keeps nothing under that key anyway.
        repository
            .home
            .server_identity()
            .unwrap_or_else(|_| Identity::generate())
    };
    let open = |setup: ServerSetup| {
        let seed = options.spec.overrides.seed.or(setup.daily_seed());
        // A Lua number holds a seed of this size exactly.
        let mut game = Match::new(
            setup.content,
            seed.unwrap_or_else(|| rand::random::<u32>().into()),
        )?;
        let (storage, writer) = DiskStorage::open(&repository.home);
        game.set_storage(Box::new(storage));
        let start_options = StartOptions {
            lobby: options.lobby,
            waits_for_host: options.for_window,
            is_alone: options.for_window && !options.listens,
        };
        game.set_date(super::clock::unix_time());
        let server = Server::new(game, setup.config, identity.clone(), start_options);
        Ok::<_, Diagnostics>((
            server.map_err(|text| Diagnostic::about("the game's settings", text))?,
            writer,
        ))
    };
    match options.spec.load(repository).and_then(open) {
        Ok((server, writer)) => Ok((server, writer, None)),
        // A fault in a file can be mended while the game waits. One in what was asked for cannot.
        Err(problems)
            if options.for_window
                && problems
                    .0
                    .iter()
                    .any(|problem| problem.line > 0 && !problem.warning) =>
        {
            error!("{problems}");
            let content = ModRepository {
                checkout: None,
                ..repository.clone()
            }
            .load(&Selection::default())?
            .content;
            let lobby = content
                .level_tagged("lobby")
                .map(|level| content.names.name(level).to_owned());
            let config = Config {
                mode: None,
                playlist: None,
                start: None,
                rotation: lobby.into_iter().collect(),
                props: Default::default(),
                ..options.spec.config()?
            };
            let (server, writer) = open(ServerSetup { content, config })?;
            Ok((server, writer, Some(problems)))
        }
        Err(problems) => Err(problems.into()),
    }
}
