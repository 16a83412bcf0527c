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

use anyhow::{Context, Result};

use super::{
    Cache, Clock, Connection, Line, Recipe, Shelf, lock,
    runner::{Order, Runner, Shared},
};
use crate::{
    client::{Client, Options},
    content::{Content, Diagnostic},
    net::{
        Conditions, Identity, LOCAL,
        message::{Load, Profile},
    },
};

/// How to run a server.
#[derive(Clone, Debug, Default)]
pub struct Hosting {
    pub recipe: Recipe,
    /// Opens a socket, for others to join.
    pub listens: bool,
    pub lobby: bool,
    /// Broken content does not stop it from starting: it waits in the lobby's level until that is mended.
    pub patient: bool,
}

/// What the window that runs a server shows of it.
#[derive(Clone, Debug, Default)]
pub struct Status {
    /// Why the last load failed, and the handlers that have failed since the last that did not.
    pub problems: Vec<Diagnostic>,
    pub guests: usize,
    /// Each mod's time in a tick, while `timing` is set.
    pub times: Vec<(String, Duration)>,
    pub timing: bool,
    pub load: Load,
}

/// A running server. Dropping it tells the players, saves, and stops it.
pub struct Host {
    /// Where it listens, if it does.
    pub address: Option<SocketAddr>,
    pub clock: Clock,
    orders: Sender<Order>,
    status: Arc<Mutex<Status>>,
    content: Arc<Mutex<Arc<Content>>>,
    thread: Option<JoinHandle<()>>,
}

impl Host {
    pub fn start(shelf: Shelf, hosting: Hosting) -> Result<Self> {
        let ((orders, inbox), (started, outcome)) = (mpsc::channel(), mpsc::channel());
        let mut host = Self {
            address: None,
            clock: Clock::start(),
            orders,
            status: Arc::default(),
            content: Arc::default(),
            thread: None,
        };
        let shared = Shared {
            shelf,
            hosting,
            clock: host.clock.clone(),
            orders: host.orders.clone(),
            status: host.status.clone(),
            content: host.content.clone(),
        };
        let thread = std::thread::Builder::new().name("server".into()).stack_size(16 << 20).spawn(move || {
            match Runner::new(shared, inbox) {
                Ok(runner) => {
                    _ = started.send(Ok(runner.server.addresses.first().copied()));
                    runner.run();
                }
                Err(error) => _ = started.send(Err(error)),
            }
        });
        host.thread = Some(thread?);
        host.address = outcome.recv().context("the server did not start")??;
        Ok(host)
    }

    pub fn status(&self) -> MutexGuard<'_, Status> {
        lock(&self.status)
    }

    /// Joins players to it through memory.
    pub fn connect(&self, players: Vec<Profile>, conditions: Conditions) -> Connection {
        let (plug, back) = mpsc::channel();
        _ = self.orders.send(Order::Plug(plug));
        let options = Options {
            addresses: vec![LOCAL],
            identity: Identity::generate(),
            trusted: None,
            password: String::new(),
            players,
        };
        let client = Client::new(options, Box::new(Cache::new(None, self.content.clone())), self.clock.now());
        Connection::start(client, Line::memory(self.orders.clone(), back, conditions), self.clock.clone())
    }

    /// Gives commands as the host, from any thread, and waits for each answer.
    pub fn console(&self) -> impl Fn(&str) -> Result<String, String> + Send + use<> {
        let orders = self.orders.clone();
        move |line| {
            let (reply, answer) = mpsc::channel();
            _ = orders.send(Order::Command(line.to_owned(), reply));
            answer.recv().unwrap_or_else(|_| Err("the server has stopped".into()))
        }
    }

    /// Stops it from any thread.
    pub fn stopper(&self) -> impl Fn() + Send + use<> {
        let orders = self.orders.clone();
        move || _ = orders.send(Order::Stop)
    }

    /// Waits until it has stopped, and returns whether it did so cleanly.
    pub fn wait(&mut self) -> bool {
        self.thread.take().is_none_or(|thread| thread.join().is_ok())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.clock.set_paused(false);
        _ = self.orders.send(Order::Stop);
        self.wait();
    }
}
