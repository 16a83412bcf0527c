//! Starts a server on a thread of its own, and speaks to it from others.

use std::{
    net::SocketAddr,
    sync::{
        Arc, Mutex, MutexGuard,
        mpsc::{self, Sender},
    },
    thread::JoinHandle,
    time::Duration,
};

use anyhow::{Context, Result, anyhow};

use super::{
    Cache, Clock, Connection, ModRepository, SCRIPT_STACK_BYTES, ServerSpec, Transport,
    crash::{self, Crash},
    lock,
    runner::{Runner, RunnerEvent, Shared},
};
use crate::{
    client::{Client, Options},
    content::{Content, Diagnostic},
    net::{
        Identity, LinkConditions, Route,
        message::{Load, Profile},
    },
    replay::Tap,
    server::{Answer, Server},
};

/// How to run a server.
#[derive(Clone, Debug, Default)]
pub struct HostOptions {
    pub spec: ServerSpec,
    /// Opens a socket, for others to join.
    pub listens: bool,
    pub lobby: bool,
    /// It is for a player in this process, and its match begins when they are seated. Broken content does not stop it
    /// from starting: it waits in the lobby's level until that is mended.
    pub for_window: bool,
}

/// What the window that runs a server shows of it.
#[derive(Clone, Debug, Default)]
pub struct Status {
    /// Why the last load failed, and the handlers that have failed since the last that did not.
    pub problems: Vec<Diagnostic>,
    /// Whom to blame while ticks take longer than they may.
    pub overload: Option<Diagnostic>,
    /// Why the bans or the mods' storage are not being saved, while they are not.
    pub save_failure: Option<String>,
    /// The server has died of this.
    pub crash: Option<Crash>,
    pub guests: usize,
    pub invite: super::invite::InviteStatus,
    /// Each mod's time in a tick, while `timing` is set.
    pub times: Vec<(String, Duration)>,
    pub timing: bool,
    pub load: Load,
}

/// What the players do when a server stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    /// They go to the menu.
    Closed,
    /// They wait for it to come back.
    Restarting,
}

/// A running server. Dropping it tells the players, saves, and stops it.
pub struct Host {
    /// Where it listens, if it does.
    pub address: Option<SocketAddr>,
    pub clock: Clock,
    events: Sender<RunnerEvent>,
    status: Arc<Mutex<Status>>,
    content: Arc<Mutex<Arc<Content>>>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Host {
    pub fn start(repository: ModRepository, options: HostOptions) -> Result<Self> {
        let (events, inbox) = mpsc::channel();
        let shared = Shared {
            repository,
            options,
            clock: Clock::start(),
            events,
            status: Arc::default(),
            content: Arc::default(),
        };
        let (started, address) = mpsc::channel();
        let for_thread = shared.clone();
        let run = move || {
            let runner = crash::catch(|| Runner::new(for_thread, inbox))??;
            _ = started.send(runner.address());
            runner.run()
        };
        let thread = std::thread::Builder::new()
            .name("server".into())
            .stack_size(SCRIPT_STACK_BYTES)
            .spawn(run);
        let Shared {
            clock,
            events,
            status,
            content,
            ..
        } = shared;
        let thread = Some(thread.context("cannot start the server's thread")?);
        let mut host = Self {
            address: None,
            clock,
            events,
            status,
            content,
            thread,
        };
        match address.recv() {
            Ok(address) => host.address = address,
            // The thread has ended, and has the reason.
            Err(_) => host.wait()?,
        }
        Ok(host)
    }

    pub fn status(&self) -> MutexGuard<'_, Status> {
        lock(&self.status)
    }

    /// Joins players to it through memory.
    pub fn connect(
        &self,
        players: Vec<Profile>,
        conditions: LinkConditions,
        tap: Tap,
    ) -> Connection {
        let (to_client, from_server) = mpsc::channel();
        _ = self.events.send(RunnerEvent::LocalClient(to_client));
        let options = Options {
            routes: vec![Route::Memory],
            identity: Identity::generate(),
            trusted: None,
            password: String::new(),
            players,
        };
        let mut client = Client::new(
            options,
            Box::new(Cache::new(None, self.content.clone())),
            self.clock.now(),
        );
        client.record_to(tap);
        Connection::start(
            client,
            Transport::memory(self.events.clone(), from_server, conditions),
            self.clock.clone(),
        )
    }

    /// Gives commands as the host, from any thread, and waits for each answer.
    pub fn console(&self) -> impl Fn(&str) -> Answer + Send + use<> {
        let events = self.events.clone();
        move |line| {
            let (reply, answer) = mpsc::channel();
            _ = events.send(RunnerEvent::Command {
                line: line.to_owned(),
                reply,
            });
            answer
                .recv()
                .unwrap_or_else(|_| Err("the server has stopped".into()))
        }
    }

    /// Gives a command as the host, and does not wait for its answer.
    pub fn order(&self, line: &str) {
        let (reply, _) = mpsc::channel();
        _ = self.events.send(RunnerEvent::Command {
            line: line.to_owned(),
            reply,
        });
    }

    /// Runs something on the server's thread, between two ticks. It gives nothing if the server has stopped.
    pub fn with_server<R: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Server) -> R + Send + 'static,
    ) -> Option<R> {
        let (reply, result) = mpsc::channel();
        self.events
            .send(RunnerEvent::Run(Box::new(move |server| {
                _ = reply.send(work(server))
            })))
            .ok()?;
        result.recv().ok()
    }

    /// Stops it from any thread.
    pub fn stopper(&self) -> impl Fn(StopReason) + Send + use<> {
        let events = self.events.clone();
        move |reason| _ = events.send(RunnerEvent::Stop(reason))
    }

    /// Waits until it has stopped. It is an error if it crashed, or if something could not be saved.
    pub fn wait(&mut self) -> Result<()> {
        let Some(thread) = self.thread.take() else {
            return Ok(());
        };
        thread
            .join()
            .unwrap_or_else(|_| Err(anyhow!("the server's thread has crashed")))
    }

    /// Tells the players, saves, and waits as [`Self::wait`] does.
    pub fn stop(&mut self) -> Result<()> {
        self.clock.set_paused(false);
        _ = self.events.send(RunnerEvent::Stop(StopReason::Closed));
        self.wait()
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        if let Err(failure) = self.stop() {
            tracing::error!("{failure:#}");
        }
    }
}
