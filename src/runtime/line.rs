//! Carries a client's datagrams: over UDP, or through memory to a server in this process.

use std::{
    net::{SocketAddr, UdpSocket},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, Sender},
    },
    thread::JoinHandle,
    time::Duration,
};

use anyhow::{Context, Result};

use super::{Clock, lock, runner::Order, socket};
use crate::{
    client::Client,
    net::{Conditions, Datagram, LOCAL, Time, Wire},
};

enum Way {
    /// Each of the server's addresses, with a socket that can reach it.
    Udp(Vec<(SocketAddr, UdpSocket)>),
    Memory(Sender<Order>, Receiver<Vec<u8>>),
}

pub struct Line {
    way: Way,
    /// The bad link that `--lag` and `--loss` ask for: outward, then inward.
    wires: [Wire<Datagram>; 2],
}

impl Line {
    fn new(way: Way, conditions: Conditions) -> Self {
        Self { way, wires: [(); 2].map(|()| Wire::new(conditions, rand::random())) }
    }

    pub fn udp(addresses: &[SocketAddr], conditions: Conditions) -> Result<Self> {
        let mut opened = addresses
            .iter()
            .map(|address| socket::reach(*address).map(|socket| (*address, socket)))
            .collect::<Vec<_>>();
        if opened.iter().any(Result::is_ok) {
            opened.retain(Result::is_ok);
        }
        Ok(Self::new(
            Way::Udp(opened.into_iter().collect::<Result<_, _>>().context("cannot open a socket")?),
            conditions,
        ))
    }

    pub(super) fn memory(out: Sender<Order>, back: Receiver<Vec<u8>>, conditions: Conditions) -> Self {
        Self::new(Way::Memory(out, back), conditions)
    }

    fn send(&self, (to, datagram): Datagram) {
        // A datagram that cannot be sent is one more that is lost.
        match &self.way {
            Way::Udp(sockets) => sockets
                .iter()
                .filter(|(address, _)| *address == to)
                .for_each(|(_, socket)| _ = socket.send_to(&datagram, to)),
            Way::Memory(out, _) => _ = out.send(Order::Datagram(datagram)),
        }
    }

    /// Gives a client what has come, and sends what it has to say.
    pub fn pump(&mut self, client: &mut Client, now: Time) {
        let inward = &mut self.wires[1];
        match &self.way {
            Way::Udp(sockets) => sockets.iter().for_each(|(_, socket)| {
                socket::drain(socket, |from, datagram| inward.send((from, datagram.to_vec()), now))
            }),
            Way::Memory(_, back) => back.try_iter().for_each(|datagram| inward.send((LOCAL, datagram), now)),
        }
        while let Some((from, datagram)) = inward.receive(now) {
            client.handle_datagram(from, &datagram, now);
        }
        client.poll(now).into_iter().for_each(|datagram| self.wires[0].send(datagram, now));
        while let Some(datagram) = self.wires[0].receive(now) {
            self.send(datagram);
        }
    }

    /// Says goodbye for a client.
    pub fn close(&self, client: &mut Client, now: Time) {
        client.leave(now).into_iter().for_each(|datagram| self.send(datagram));
    }
}

/// A client on a thread of its own, so that a slow or hidden window never holds up the network. Dropping it leaves.
pub struct Connection {
    pub clock: Clock,
    client: Arc<Mutex<Client>>,
    closing: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Connection {
    pub fn start(client: Client, mut line: Line, clock: Clock) -> Self {
        let (client, closing) = (Arc::new(Mutex::new(client)), Arc::<AtomicBool>::default());
        let (shared, closed, time) = (client.clone(), closing.clone(), clock.clone());
        let thread = std::thread::spawn(move || {
            while !closed.load(Ordering::Relaxed) {
                line.pump(&mut lock(&shared), time.now());
                std::thread::park_timeout(Duration::from_millis(if time.is_paused() { 50 } else { 3 }));
            }
            line.close(&mut lock(&shared), time.now());
        });
        Self { clock, client, closing, thread: Some(thread) }
    }

    pub fn client(&self) -> MutexGuard<'_, Client> {
        lock(&self.client)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.closing.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            _ = thread.join();
        }
    }
}
