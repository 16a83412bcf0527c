//! Asks the home router to forward a port, for as long as a game is hosted.

use std::{
    net::{SocketAddr, UdpSocket},
    sync::{
        Arc, Mutex,
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread::JoinHandle,
    time::Duration,
};

use anyhow::Result;
use igd_next::{Gateway, PortMappingProtocol::UDP, SearchOptions};

use super::lock;

/// The router forgets the port after this long, even if the game crashes. It is renewed at half time.
const LEASE: Duration = Duration::from_secs(1800);

/// Dropping it undoes the forwarding.
pub struct Forwarding {
    /// The address that the internet sees, or why there is none, once the router has been asked.
    result: Arc<Mutex<Option<Result<SocketAddr, String>>>>,
    worker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Forwarding {
    /// Looks for the router on the local network, or at `stand_in`.
    pub fn start(port: u16, stand_in: Option<SocketAddr>) -> Self {
        let mut search = SearchOptions::default();
        search.timeout = Some(Duration::from_secs(3));
        if let Some(address) = stand_in {
            (search.bind_addr, search.broadcast_address) = (SocketAddr::new(address.ip(), 0), address);
            search.allowed_gateway_ips = vec![address.ip()];
        }
        let (result, (keep, dropped)) = (Arc::new(Mutex::new(None)), mpsc::channel());
        let shared = result.clone();
        let thread = std::thread::spawn(move || {
            let Ok(router) =
                igd_next::search_gateway(search).map_err(|error| *lock(&shared) = Some(Err(error.to_string())))
            else {
                return;
            };
            loop {
                let opened = open(&router, port).map_err(|error| error.to_string());
                *lock(&shared) = Some(opened.clone());
                if dropped.recv_timeout(LEASE / 2) != Err(RecvTimeoutError::Timeout) {
                    // A port that another machine holds is not ours to remove.
                    _ = opened.map(|_| router.remove_port(UDP, port));
                    return;
                }
            }
        });
        Self { result, worker: Some((keep, thread)) }
    }

    pub fn result(&self) -> Option<Result<SocketAddr, String>> {
        lock(&self.result).clone()
    }
}

fn open(router: &Gateway, port: u16) -> Result<SocketAddr> {
    // Connecting sends nothing: it only picks the address that faces the router.
    let probe: UdpSocket = super::socket::reach(router.addr)?;
    probe.connect(router.addr)?;
    let outside = SocketAddr::new(router.get_external_ip()?, port);
    router.add_port(
        UDP,
        port,
        SocketAddr::new(probe.local_addr()?.ip(), port),
        LEASE.as_secs() as u32,
        "Bicho Hunt",
    )?;
    Ok(outside)
}

impl Drop for Forwarding {
    fn drop(&mut self) {
        if let Some((keep, thread)) = self.worker.take() {
            drop(keep);
            _ = thread.join();
        }
    }
}
