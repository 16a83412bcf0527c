//! Runs a server on a thread of its own: the fixed tick, the socket, reloads and saves.

use std::{
    net::{SocketAddr, UdpSocket},
    sync::{
        Arc, Mutex, MutexGuard,
        mpsc::{self, Receiver, Sender},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use tracing::{error, info, warn};

use super::{
    Cache, Clock, Connection, Line, Recipe, Selection, Shelf, Watcher, lock, meter::Meter, socket, storage::Keeper,
};
use crate::{
    client::{Client, Options},
    content::{Content, Diagnostic, Diagnostics},
    game::Match,
    net::{
        Conditions, Identity, LOCAL, Time,
        message::{Load, Profile},
    },
    server::{Authority, Config, Request, Server},
    world::units::TICKS_PER_SECOND,
};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);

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

type Cooked = Result<(Arc<Content>, Config), Diagnostics>;

pub(super) enum Order {
    /// From the local client.
    Datagram(Vec<u8>),
    /// Where to send the local client's datagrams.
    Plug(Sender<Vec<u8>>),
    Command(String, Sender<Result<String, String>>),
    /// With whether to apply it even if nothing has changed.
    Reloaded(Box<Cooked>, bool),
    Stop,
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

/// What the handle, the server's thread and the loader's thread have in common.
#[derive(Clone)]
struct Shared {
    shelf: Shelf,
    hosting: Hosting,
    clock: Clock,
    orders: Sender<Order>,
    status: Arc<Mutex<Status>>,
    content: Arc<Mutex<Arc<Content>>>,
}

impl Shared {
    fn reload(&self, forced: bool) -> bool {
        self.orders.send(Order::Reloaded(Box::new(self.hosting.recipe.cook(&self.shelf)), forced)).is_ok()
    }

    fn aim(&self, watcher: &mut Watcher) {
        let recipe = &self.hosting.recipe;
        let Ok(selection) = recipe.settle().map(|config| recipe.selection(&config)) else { return };
        let files = Shelf::level_files(&selection).map(Into::into).chain(recipe.overrides.config.clone());
        watcher.watch(self.shelf.folders(&selection).into_iter().chain(files));
    }

    /// Loads everything again after each change, away from the tick, for as long as `alive` is.
    fn watch(self, alive: std::sync::Weak<()>) {
        let Ok(mut watcher) =
            Watcher::new().inspect_err(|failure| warn!("files will not be reloaded when they change: {failure}"))
        else {
            return;
        };
        self.aim(&mut watcher);
        std::thread::spawn(move || {
            while alive.strong_count() > 0 {
                if watcher.wait(Duration::from_secs(1)) {
                    self.aim(&mut watcher);
                    self.reload(false);
                }
            }
        });
    }
}

struct Runner {
    shared: Shared,
    inbox: Receiver<Order>,
    server: Server,
    socket: Option<UdpSocket>,
    plug: Option<Sender<Vec<u8>>>,
    keeper: Keeper,
    meter: Meter,
    /// The last load failed.
    broken: bool,
    /// When to stop even if some players have not heard of it.
    deadline: Option<Time>,
    _alive: Arc<()>,
}

impl Runner {
    fn new(shared: Shared, inbox: Receiver<Order>) -> Result<Self> {
        let (Shared { shelf, hosting, .. }, alive) = (&shared, Arc::new(()));
        let keeper = Keeper::new(shelf.home.clone());
        let identity = if hosting.listens { shelf.home.server_identity()? } else { Identity::generate() };
        let open = |(content, config): (Arc<Content>, Config)| {
            let game = Match::new(content.clone(), rand::random(), Default::default())?;
            keeper.fill(&mut game.scripts.state_mut().storage, &content);
            content.warnings.iter().for_each(|warning| warn!("{}", warning.brief()));
            Server::new(game, config, identity.clone(), hosting.lobby)
                .map_err(|text| Diagnostics::from(Diagnostic::about("the game's settings", text)))
        };
        if !hosting.recipe.overrides.no_watch {
            shared.clone().watch(Arc::downgrade(&alive));
        }
        let (mut server, broken) = match hosting.recipe.cook(shelf).and_then(open) {
            Err(problems) if hosting.patient && problems.0.iter().any(|problem| problem.line > 0) => {
                error!("{problems}");
                let stock = Shelf { checkout: None, ..shelf.clone() }.load(&Selection::default())?.content;
                let rotation =
                    stock.level_tagged("lobby").map(|level| stock.names.name(level).to_owned()).into_iter().collect();
                let config =
                    Config { mode: None, start: None, rotation, props: Default::default(), ..hosting.recipe.settle()? };
                lock(&shared.status).problems = problems.0;
                (open((stock, config))?, true)
            }
            opened => (opened?, false),
        };
        let socket =
            hosting.listens.then(|| socket::listen(server.config().address, server.config().port)).transpose()?;
        if let Some(address) = socket.as_ref().map(UdpSocket::local_addr).transpose()? {
            (server.bans, server.addresses) = (keeper.bans()?, vec![address]);
            info!("listening on {address}");
        }
        *lock(&shared.content) = server.game.content();
        Ok(Self {
            shared,
            inbox,
            server,
            socket,
            plug: None,
            keeper,
            meter: Meter::default(),
            broken,
            deadline: None,
            _alive: alive,
        })
    }

    fn run(mut self) {
        let mut due = self.shared.clock.now();
        while self.deadline.is_none_or(|deadline| !self.server.is_empty() && self.shared.clock.now() < deadline) {
            let asleep = self.server.is_empty() || self.shared.clock.is_paused();
            if asleep {
                self.doze();
            } else {
                std::thread::sleep(due.saturating_sub(self.shared.clock.now()));
            }
            let (now, started) = (self.shared.clock.now(), Instant::now());
            self.socket.iter().for_each(|socket| {
                socket::drain(socket, |from, datagram| self.server.handle_datagram(from, datagram, now))
            });
            while let Ok(order) = self.inbox.try_recv() {
                self.obey(order);
            }
            if !asleep {
                self.server.tick(now);
            }
            self.deliver();
            // After a long stall it goes on from now, rather than racing through the ticks that it missed.
            due = if asleep { now } else { (due + TICK).max(now.saturating_sub(15 * TICK)) };
            self.meter.ticks.extend((!asleep).then(|| started.elapsed()));
            self.tend(now);
        }
        self.keeper.save_storage(&mut self.server.game.scripts.state_mut());
        self.socket.iter().for_each(|_| info!("stopped"));
    }

    /// Waits a while for a datagram, or for an order.
    fn doze(&mut self) {
        match self.socket.as_ref().filter(|_| self.plug.is_none()) {
            Some(socket) => {
                _ = socket
                    .set_nonblocking(false)
                    .and_then(|()| socket.set_read_timeout(Some(Duration::from_millis(60))));
                _ = socket.peek_from(&mut [0]);
                _ = socket.set_nonblocking(true);
            }
            None => self.inbox.recv_timeout(Duration::from_millis(20)).into_iter().for_each(|order| self.obey(order)),
        }
    }

    fn obey(&mut self, order: Order) {
        let now = self.shared.clock.now();
        match order {
            Order::Datagram(datagram) => self.server.handle_datagram(LOCAL, &datagram, now),
            Order::Plug(plug) => self.plug = Some(plug),
            Order::Command(line, reply) => _ = reply.send(self.server.command(&Authority::Host, &line)),
            Order::Reloaded(cooked, forced) => self.reload(*cooked, forced),
            Order::Stop => {
                self.server.shut_down();
                self.deadline.get_or_insert(
                    now + if self.socket.is_some() { Duration::from_millis(400) } else { Duration::ZERO },
                );
            }
        }
    }

    fn reload(&mut self, cooked: Cooked, forced: bool) {
        let same = |(content, config): &(Arc<Content>, Config)| {
            content.is_same(&self.server.game.content()) && config == self.server.config()
        };
        if !forced && !self.broken && cooked.as_ref().is_ok_and(same) {
            return;
        }
        let applied = cooked.and_then(|(content, config)| {
            if (config.address, config.port) != (self.server.config().address, self.server.config().port) {
                warn!("a new address or port takes effect at the next start");
            }
            self.keeper.fill(&mut self.server.game.scripts.state_mut().storage, &content);
            self.server.reload(content, config)
        });
        self.broken = applied.is_err();
        *lock(&self.shared.content) = self.server.game.content();
        match &applied {
            Ok(()) => info!("reloaded"),
            Err(problems) => error!("not reloaded; the last good version goes on\n{problems}"),
        }
        lock(&self.shared.status).problems = applied.err().unwrap_or_default().0;
    }

    fn deliver(&mut self) {
        for (to, datagram) in self.server.take_datagrams() {
            // A datagram that cannot be sent is one more that is lost.
            match (to, &self.plug, &self.socket) {
                (LOCAL, Some(plug), _) => _ = plug.send(datagram),
                (_, _, Some(socket)) if to != LOCAL => _ = socket.send_to(&datagram, to),
                _ => {}
            }
        }
    }

    /// Does what the server asks for, reports errors, and once a second measures and saves.
    fn tend(&mut self, now: Time) {
        for request in self.server.take_requests() {
            match request {
                Request::SaveBans => self.keeper.save_bans(&self.server.bans),
                Request::Stop => self.obey(Order::Stop),
                Request::Reload => {
                    let shared = self.shared.clone();
                    std::thread::spawn(move || shared.reload(true));
                }
            }
        }
        let (game, mut status) = (&self.server.game, lock(&self.shared.status));
        status.guests = self.server.guests();
        for problem in game.take_errors() {
            error!("{problem}");
            status.problems.push(problem);
            status.problems.truncate(100);
        }
        if now >= self.meter.closed_at + Duration::from_secs(1) {
            let (content, ticks) = (game.content(), self.meter.ticks.len().max(1) as u32);
            let times = content.mods.iter().zip(game.scripts.take_times(status.timing));
            status.times = times.map(|(loaded, time)| (loaded.manifest.name.clone(), time / ticks)).collect();
            self.keeper.save_storage(&mut game.scripts.state_mut());
            status.load = self.meter.close(now, [self.server.received, self.server.sent]);
            self.server.load = status.load;
        }
    }
}
