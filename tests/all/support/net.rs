//! A server and its clients on a virtual clock and virtual links. No socket is opened.

use std::{collections::BTreeMap, net::SocketAddr, sync::Arc, time::Duration};

use bicho::{
    client::{Bot, Client, Ending, Options, Phase, Predictor, Store},
    content::{Content, View},
    frame::Event,
    game::Match,
    net::{
        Identity, LinkConditions, Route, SimulatedLink, Time,
        message::{ClientMessage, Profile},
    },
    script::Brains,
    server::{Authority, Config, Request, Server, StartOptions},
    world::{Input, Seat, World},
};

pub const SERVER: Route = Route::udp(SocketAddr::new(
    std::net::IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 250)),
    6666,
));
pub const CLEAN: LinkConditions = LinkConditions {
    round_trip: Duration::from_millis(20),
    jitter: Duration::ZERO,
    loss: 0.0,
    duplication: 0.0,
};
pub const BAD: LinkConditions = LinkConditions {
    round_trip: Duration::from_millis(150),
    jitter: Duration::from_millis(30),
    loss: 0.05,
    duplication: 0.02,
};
const STEP: Duration = Duration::from_nanos(1_000_000_000 / 240);

pub struct Peer {
    pub client: Client,
    pub address: SocketAddr,
    pub to_server: SimulatedLink<Vec<u8>>,
    pub from_server: SimulatedLink<Vec<u8>>,
    pub bot: Option<Bot>,
    pub events: Vec<Event>,
    /// Every datagram that it has sent, if this is set.
    pub tap: Option<Vec<Vec<u8>>>,
    /// Its path drops larger datagrams on their way to it.
    pub max_datagram: usize,
}

impl Peer {
    #[track_caller]
    pub fn predictor(&self) -> &Predictor {
        self.client
            .predictor()
            .unwrap_or_else(|| panic!("not playing: {:?}", self.client.phase()))
    }

    pub fn seat(&self) -> Seat {
        self.predictor().seats()[0]
    }

    pub fn set_link(&mut self, conditions: LinkConditions) {
        self.to_server.conditions = conditions;
        self.from_server.conditions = conditions;
    }

    fn step(&mut self, now: Time) {
        const KEPT_EVENTS: usize = 64;
        while let Some(datagram) = self.from_server.receive(now) {
            self.client.handle_datagram(SERVER, &datagram, now);
        }
        for datagram in self
            .client
            .poll(now)
            .into_iter()
            .filter(|sent| sent.route == SERVER)
        {
            assert!(datagram.bytes.len() <= bicho::net::MAX_DATAGRAM);
            if let Some(tap) = &mut self.tap {
                tap.push(datagram.bytes.clone());
            }
            self.to_server.send(datagram.bytes, now);
        }
        if let Some(bot) = &mut self.bot {
            self.events.extend(bot.act(&mut self.client, now));
        } else if let Some(predictor) = self.client.predictor_mut() {
            self.events.extend(predictor.take_events());
        }
        if self.events.len() >= 2 * KEPT_EVENTS {
            self.events.drain(..self.events.len() - KEPT_EVENTS);
        }
    }

    pub fn chat(&self) -> String {
        self.client
            .chat
            .iter()
            .map(|line| line.text.render(None) + "\n")
            .collect()
    }

    pub fn ending(&self) -> Option<String> {
        if let Phase::Ended(ending) = self.client.phase() {
            Some(Ending::text(&ending).render(None))
        } else {
            None
        }
    }
}

/// The line that all of the server's datagrams share, with a queue as a home router has.
#[derive(Default)]
pub struct Uplink {
    pub bytes_per_second: Option<f64>,
    pub offered: usize,
    pub dropped: usize,
    free_at: Time,
}

impl Uplink {
    const LONGEST_WAIT: Duration = Duration::from_millis(100);

    /// When a datagram leaves, unless the queue is full.
    fn admit(&mut self, bytes: usize, now: Time) -> Option<Time> {
        let Some(rate) = self.bytes_per_second else {
            return Some(now);
        };
        self.offered += 1;
        if self.free_at - now > Self::LONGEST_WAIT {
            self.dropped += 1;
            return None;
        }
        self.free_at = self.free_at.max(now) + Duration::from_secs_f64(bytes as f64 / rate);
        Some(self.free_at)
    }
}

pub struct Net {
    pub uplink: Uplink,
    pub server: Server,
    pub peers: Vec<Peer>,
    pub now: Time,
    pub conditions: LinkConditions,
    /// All that the server has asked for.
    pub requests: Vec<Request>,
    /// The server's first thousand datagrams to addresses that no peer has.
    pub unclaimed: Vec<Vec<u8>>,
    steps: u64,
}

/// What every client must know of a player.
#[derive(Debug, PartialEq)]
struct Standing {
    seat: Seat,
    lives: i32,
    score: i32,
    /// With none, they have no avatar in the arena.
    health: Option<i32>,
}

impl Standing {
    fn all(world: &World) -> Vec<Self> {
        let standing = |seat: &Seat| Self {
            seat: *seat,
            lives: world.players[seat.index()].lives,
            score: world.players[seat.index()].score,
            health: world
                .exists(seat.slot())
                .then(|| world.properties(seat.slot()).health),
        };
        world.seats.iter().map(standing).collect()
    }
}

pub fn identity(number: usize) -> Identity {
    Identity(*blake3::hash(&number.to_le_bytes()).as_bytes())
}

pub fn on(level: &str) -> Config {
    Config {
        rotation: vec![level.into()],
        idle_seconds: 0,
        ..Config::default()
    }
}

impl Net {
    pub fn new(content: &Arc<Content>, config: Config, conditions: LinkConditions) -> Self {
        let server = Server::new(
            Match::new(content.clone(), 7).unwrap(),
            config,
            identity(1000),
            StartOptions::default(),
        )
        .unwrap();
        Self {
            uplink: Uplink::default(),
            server,
            peers: Vec::new(),
            now: Time::ZERO,
            conditions,
            requests: Vec::new(),
            unclaimed: Vec::new(),
            steps: 0,
        }
    }

    pub fn options(&self, name: &str) -> Options {
        let players = vec![Profile {
            name: name.into(),
            color: "green".into(),
            ..Profile::default()
        }];
        Options {
            routes: vec![SERVER],
            identity: identity(self.peers.len()),
            trusted: None,
            password: String::new(),
            players,
        }
    }

    /// Connects a client, and returns its index.
    pub fn connect(&mut self, options: Options, store: impl Store + 'static) -> usize {
        let index = self.peers.len();
        self.peers.push(Peer {
            client: Client::new(options, Box::new(store), self.now),
            address: SocketAddr::from(([192, 0, 2, index as u8], 5000)),
            to_server: SimulatedLink::new(self.conditions, 2 * index as u64),
            from_server: SimulatedLink::new(self.conditions, 2 * index as u64 + 1),
            bot: None,
            events: Vec::new(),
            tap: None,
            max_datagram: usize::MAX,
        });
        index
    }

    /// Connects a client that has the content already, and waits until it plays or is refused.
    pub fn join_with(&mut self, options: Options) -> usize {
        let index = self.connect(options, self.server.game.content().blobs.clone());
        self.run_until(20.0, |net| {
            matches!(
                net.peers[index].client.phase(),
                Phase::Playing | Phase::Ended(_)
            )
        });
        self.run(0.5);
        index
    }

    pub fn join(&mut self, name: &str) -> usize {
        self.join_with(self.options(name))
    }

    /// Joins computer players who start with no content: restless ones, or with the mode's brain.
    pub fn add_bots(&mut self, count: usize, brainy: bool) {
        for _ in 0..count {
            let index = self.connect(
                self.options(&format!("Guest {}", self.peers.len())),
                BTreeMap::new(),
            );
            let brains =
                brainy.then(|| Brains::new(self.server.game.content(), index as u64).unwrap());
            self.peers[index].bot = Some(Bot::new(brains, index as u64));
        }
        self.run_until(30.0, |net| {
            net.peers
                .iter()
                .all(|peer| peer.client.phase() == Phase::Playing)
        });
    }

    /// Advances by a quarter of a tick.
    pub fn step(&mut self) {
        self.now += STEP;
        self.steps += 1;
        if self.steps.is_multiple_of(4) {
            self.tick_server();
        }
        for peer in &mut self.peers {
            peer.step(self.now);
        }
    }

    fn tick_server(&mut self) {
        let now = self.now;
        for peer in &mut self.peers {
            while let Some(datagram) = peer.to_server.receive(now) {
                self.server
                    .handle_datagram(Route::udp(peer.address), &datagram, now);
            }
        }
        self.server.tick(now);
        self.requests.extend(self.server.take_requests());
        for bicho::net::Datagram { route, bytes } in self.server.take_datagrams() {
            assert!(bytes.len() <= bicho::net::MAX_DATAGRAM);
            if self.unclaimed.len() < 1000
                && self
                    .peers
                    .iter()
                    .all(|peer| Route::udp(peer.address) != route)
            {
                self.unclaimed.push(bytes.clone());
            }
            let Some(leaves) = self.uplink.admit(bytes.len(), now) else {
                continue;
            };
            for peer in &mut self.peers {
                if Route::udp(peer.address) == route && bytes.len() <= peer.max_datagram {
                    peer.from_server.send(bytes.clone(), leaves);
                }
            }
        }
    }

    pub fn run(&mut self, seconds: f64) {
        for _ in 0..(seconds * 240.0) as u64 {
            self.step();
        }
    }

    /// Returns the virtual seconds that it took.
    #[track_caller]
    pub fn run_until(&mut self, most: f64, mut done: impl FnMut(&mut Self) -> bool) -> f64 {
        let started = self.now;
        while !done(self) {
            assert!(
                (self.now - started).as_secs_f64() < most,
                "it did not happen within {most} virtual seconds"
            );
            self.step();
        }
        (self.now - started).as_secs_f64()
    }

    /// Sets the input of a client's first player from now on.
    pub fn set_input(&mut self, peer: usize, input: Input) {
        self.peers[peer]
            .client
            .predictor_mut()
            .unwrap()
            .set_input(0, input, self.now);
    }

    pub fn steer(&mut self, peer: usize, stick: [i8; 2]) {
        self.set_input(
            peer,
            Input {
                stick,
                ..Input::default()
            },
        );
    }

    pub fn say(&mut self, peer: usize, line: &str) {
        self.peers[peer]
            .client
            .send(&ClientMessage::Chat(line.into()));
        self.run(0.6);
    }

    #[track_caller]
    pub fn command(&mut self, line: &str) -> String {
        let reply = self.server.command(&Authority::Host, line).unwrap();
        self.run(0.6);
        reply
    }

    /// Nobody has been dropped or has strayed, and no script has failed.
    #[track_caller]
    pub fn assert_healthy(&self) {
        assert_eq!(self.server.game.take_errors(), []);
        for peer in &self.peers {
            assert_eq!((peer.client.drops, peer.predictor().stats.desyncs), (0, 0));
            assert!(peer.predictor().stats.checks > 0);
            assert_eq!(
                peer.bot
                    .iter()
                    .flat_map(|bot| &bot.brains)
                    .flat_map(Brains::take_errors)
                    .collect::<Vec<_>>(),
                []
            );
        }
    }

    /// Runs for a while, asserting that at each tick each client has the lives, scores and health that the server had.
    #[track_caller]
    pub fn run_in_agreement(&mut self, seconds: f64) {
        let mut history = BTreeMap::new();
        let mut healths_compared = 0;
        for step in 0..(seconds * 240.0) as u64 {
            self.step();
            let world = self.server.game.world();
            history
                .entry((world.scene.started, world.tick))
                .or_insert_with(|| Standing::all(world));
            if step % 16 != 0 {
                continue;
            }
            for predictor in self.peers.iter().map(Peer::predictor) {
                let replica = predictor.world();
                // A level's entities follow its snapshot, with the next tick.
                if replica.tick == replica.scene.started || replica.everything().next().is_none() {
                    continue;
                }
                let Some(truths) = history.get(&(replica.scene.started, replica.tick)) else {
                    continue;
                };
                for (mut seen, truth) in Standing::all(replica).into_iter().zip(truths) {
                    // Only in a level that scrolls may another's avatar be out of a client's range.
                    let may_be_unseen = replica.scene.view != View::Arena
                        && !predictor.seats().contains(&seen.seat);
                    if may_be_unseen && seen.health.is_none() {
                        seen.health = truth.health;
                    } else if seen.health.is_some() {
                        healths_compared += 1;
                    }
                    assert_eq!(
                        seen, *truth,
                        "at tick {:?} of {:?}",
                        replica.tick, replica.scene.started
                    );
                }
            }
        }
        assert!(healths_compared > 0);
    }
    /// The bytes a second, headers included, that the busiest client receives while `work` runs.
    pub fn traffic(&mut self, work: impl FnOnce(&mut Self)) -> f64 {
        let totals = |net: &Self| {
            net.peers
                .iter()
                .map(|peer| peer.client.link().unwrap().received.bytes)
                .collect::<Vec<_>>()
        };
        let before = totals(self);
        let started = self.now;
        work(self);
        totals(self)
            .iter()
            .zip(before)
            .map(|(after, before)| after - before)
            .max()
            .unwrap() as f64
            / (self.now - started).as_secs_f64()
    }
}
