//! The thread that runs a server: the fixed tick, the socket, reloads and saves.

use std::{
    net::UdpSocket,
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, Sender},
    },
    time::{Duration, Instant},
};

use anyhow::Result;
use tracing::{error, info, warn};

use super::{Clock, Hosting, Selection, Shelf, Status, Watcher, lock, meter::Meter, socket, storage::Keeper};
use crate::{
    content::{Content, Diagnostic, Diagnostics},
    game::Match,
    net::{Identity, LOCAL, Time},
    server::{Authority, Config, Request, Server},
    world::units::TICKS_PER_SECOND,
};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);

pub(super) type Cooked = Result<(Arc<Content>, Config), Diagnostics>;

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

/// What the handle, the server's thread and the loader's thread have in common.
#[derive(Clone)]
pub(super) struct Shared {
    pub shelf: Shelf,
    pub hosting: Hosting,
    pub clock: Clock,
    pub orders: Sender<Order>,
    pub status: Arc<Mutex<Status>>,
    pub content: Arc<Mutex<Arc<Content>>>,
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

pub(super) struct Runner {
    shared: Shared,
    inbox: Receiver<Order>,
    pub server: Server,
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
    pub(super) fn new(shared: Shared, inbox: Receiver<Order>) -> Result<Self> {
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

    pub(super) fn run(mut self) {
        let (mut due, mut busy_at) = (self.shared.clock.now(), Instant::now());
        while self.deadline.is_none_or(|deadline| !self.server.is_empty() && self.shared.clock.now() < deadline) {
            let asleep = self.server.is_empty() || self.shared.clock.is_paused();
            let mut first_order = None;
            if asleep {
                first_order = self.doze(busy_at.elapsed());
            } else {
                std::thread::sleep(due.saturating_sub(self.shared.clock.now()));
            }
            // The one reading of the clock for this turn, so that nothing is stamped later than the tick.
            let (now, started) = (self.shared.clock.now(), Instant::now());
            self.socket.iter().for_each(|socket| {
                socket::drain(socket, |from, datagram| self.server.handle_datagram(from, datagram, now))
            });
            while let Some(order) = first_order.take().or_else(|| self.inbox.try_recv().ok()) {
                self.obey(order, now);
            }
            if !asleep {
                self.server.tick(now);
                busy_at = started;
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

    /// Waits a while for a datagram, or for an order. An order does not end a wait on the socket, so that is long
    /// only once the server has been `idle` for some time.
    fn doze(&mut self, idle: Duration) -> Option<Order> {
        match self.socket.as_ref().filter(|_| self.plug.is_none()) {
            Some(socket) => {
                _ = socket.set_nonblocking(false).and_then(|()| {
                    socket.set_read_timeout(Some(
                        (idle / 10).clamp(Duration::from_millis(20), Duration::from_millis(250)),
                    ))
                });
                _ = socket.peek_from(&mut [0]);
                _ = socket.set_nonblocking(true);
                None
            }
            None => self.inbox.recv_timeout(Duration::from_millis(20)).ok(),
        }
    }

    fn obey(&mut self, order: Order, now: Time) {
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
                Request::Stop => self.obey(Order::Stop, now),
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
