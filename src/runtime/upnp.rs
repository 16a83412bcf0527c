//! Asks the home router to forward a port, for as long as a game is hosted.

use std::{
    net::{IpAddr, SocketAddr},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use igd_next::{AddPortError, Gateway, PortMappingProtocol::UDP, SearchOptions};

use super::{lock, socket};

/// The search lets a router wait up to 3 s before it answers, and its description must then be fetched.
const SEARCH_TIME: Duration = Duration::from_secs(8);
/// The router forgets the port after this long, even if the game crashes. It is renewed at half time.
const LEASE: Duration = Duration::from_secs(1800);
/// The lease that never ends, for routers that have no other.
const PERMANENT: Duration = Duration::ZERO;
const RETRY_INTERVAL: Duration = Duration::from_secs(20);
/// How many outside ports are tried, from the game's own up, when other machines hold them.
const PORTS_TRIED: u16 = 8;
/// How long an ending program waits for its routers.
const EXIT_PATIENCE: Duration = Duration::from_secs(2);

/// The threads that have a port to give back.
static CLOSING: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// Why friends cannot reach the game through the router.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    NoRouter(String),
    Refused(String),
    /// The router is itself behind another, or behind its provider's, at this address.
    NotPublic(IpAddr),
}

/// The address that the internet sees.
pub type ForwardingResult = Result<SocketAddr, Failure>;

/// Dropping it undoes the forwarding, in the background. Call [`finish`] before the program exits.
pub struct Forwarding {
    /// Nothing until the router has been asked.
    outcome: Arc<Mutex<Option<ForwardingResult>>>,
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Forwarding {
    /// Looks for the router on the local network, or at `stand_in`.
    pub fn start(port: u16, stand_in: Option<SocketAddr>) -> Self {
        let outcome = Arc::<Mutex<Option<ForwardingResult>>>::default();
        let (stop, stopped) = mpsc::channel();
        let shared = outcome.clone();
        let thread = std::thread::spawn(move || keep_forwarded(port, stand_in, &shared, &stopped));
        Self {
            outcome,
            thread: Some((stop, thread)),
        }
    }

    pub fn outcome(&self) -> Option<ForwardingResult> {
        lock(&self.outcome).clone()
    }
}

impl Drop for Forwarding {
    fn drop(&mut self) {
        if let Some((_, thread)) = self
            .thread
            .take()
            .filter(|_| !matches!(self.outcome(), Some(Err(Failure::NoRouter(_)))))
        {
            lock(&CLOSING).push(thread);
        }
    }
}

/// Gives routers a moment to be told that their ports are no longer needed.
pub fn finish() {
    let began = Instant::now();
    while began.elapsed() < EXIT_PATIENCE && !lock(&CLOSING).iter().all(JoinHandle::is_finished) {
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn keep_forwarded(
    port: u16,
    stand_in: Option<SocketAddr>,
    outcome: &Mutex<Option<ForwardingResult>>,
    stopped: &Receiver<()>,
) {
    let mut mapping: Option<Mapping> = None;
    loop {
        let renewed = match &mut mapping {
            Some(mapping) => mapping.renew(),
            None => {
                Mapping::find_router(port, stand_in).and_then(|found| mapping.insert(found).renew())
            }
        };
        let wait = if renewed.is_ok() {
            LEASE / 2
        } else {
            RETRY_INTERVAL
        };
        *lock(outcome) = Some(renewed);
        if stopped.recv_timeout(wait) != Err(RecvTimeoutError::Timeout) {
            break;
        }
    }
    if let Some(Mapping {
        router,
        outside_port: Some(port),
        ..
    }) = mapping
    {
        _ = router.remove_port(UDP, port);
    }
}

struct Mapping {
    router: Gateway,
    inside: SocketAddr,
    /// Once the router has given one.
    outside_port: Option<u16>,
}

impl Mapping {
    fn find_router(port: u16, stand_in: Option<SocketAddr>) -> Result<Self, Failure> {
        let mut search = SearchOptions::default();
        search.timeout = Some(SEARCH_TIME);
        search.single_search_timeout = Some(SEARCH_TIME);
        if let Some(address) = stand_in {
            search.bind_addr = SocketAddr::new(address.ip(), 0);
            search.broadcast_address = address;
            search.allowed_gateway_ips = vec![address.ip()];
        }
        let router = igd_next::search_gateway(search)
            .map_err(|error| Failure::NoRouter(error.to_string()))?;
        // Connecting sends nothing: it only picks the address that faces the router.
        let probe = socket::reach(router.addr)
            .and_then(|probe| probe.connect(router.addr).and(probe.local_addr()));
        let own = probe.map_err(|error| Failure::NoRouter(error.to_string()))?;
        Ok(Self {
            router,
            inside: SocketAddr::new(own.ip(), port),
            outside_port: None,
        })
    }

    fn renew(&mut self) -> ForwardingResult {
        let ip = self
            .router
            .get_external_ip()
            .map_err(|error| Failure::Refused(error.to_string()))?;
        if !is_public(ip) {
            return Err(Failure::NotPublic(ip));
        }
        let first = self.outside_port.unwrap_or(self.inside.port());
        let mut refusal = AddPortError::PortInUse;
        for port in first..=first.saturating_add(PORTS_TRIED - 1) {
            match self.add(port) {
                Ok(()) => {
                    self.outside_port = Some(port);
                    return Ok(SocketAddr::new(ip, port));
                }
                // A port that another machine holds is not ours to remove.
                Err(AddPortError::PortInUse) => self.outside_port = None,
                Err(other) => {
                    refusal = other;
                    break;
                }
            }
        }
        Err(Failure::Refused(refusal.to_string()))
    }

    fn add(&self, port: u16) -> Result<(), AddPortError> {
        let ask = |lease: Duration| {
            self.router
                .add_port(UDP, port, self.inside, lease.as_secs() as u32, "Bicho Hunt")
        };
        match ask(LEASE) {
            Err(AddPortError::OnlyPermanentLeasesSupported) => ask(PERMANENT),
            answer => answer,
        }
    }
}

fn is_public(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => {
            // 100.64.0.0/10, which providers use behind their own routers.
            let is_shared = matches!(ip.octets(), [100, 64..=127, ..]);
            !(is_shared
                || ip.is_private()
                || ip.is_loopback()
                || ip.is_link_local()
                || ip.is_unspecified())
        }
        IpAddr::V6(ip) => {
            !(ip.is_unique_local()
                || ip.is_unicast_link_local()
                || ip.is_loopback()
                || ip.is_unspecified())
        }
    }
}
