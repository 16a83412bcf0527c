//! A large download: one laminar connection, with what laminar lacks: checks on what it is given, a resend timer, and
//! back-pressure. A connection takes 1.6 MB, so it lasts only as long as its download.

use std::{
    collections::BTreeMap,
    net::SocketAddr,
    time::{Duration, Instant},
};

use laminar::{Config, Connection, ConnectionMessenger, Packet, SocketEvent, VirtualConnection};

use super::{
    LOCAL, Link, Time,
    pipe::{Inbox, Outbox},
};

/// Ordered packets may run this far ahead of the first that is missing.
const AHEAD: u16 = 1024;

/// Takes what laminar sends and delivers.
struct Tray {
    config: Config,
    sent: Vec<Vec<u8>>,
    delivered: Vec<Packet>,
}

impl ConnectionMessenger<SocketEvent> for Tray {
    fn config(&self) -> &Config {
        &self.config
    }

    fn send_event(&mut self, _: &SocketAddr, event: SocketEvent) {
        if let SocketEvent::Packet(packet) = event {
            self.delivered.push(packet);
        }
    }

    fn send_packet(&mut self, _: &SocketAddr, payload: &[u8]) {
        self.sent.push(payload.to_vec());
    }
}

/// The start of a reliable packet, the only kind that we use.
struct Header {
    sequence: u16,
    ack: u16,
    earlier: u32,
    /// With none, the packet is empty and only carries acknowledgements.
    order: Option<u16>,
}

impl Header {
    fn read(packet: &[u8]) -> Option<Self> {
        let word = |at: usize| u16::from_be_bytes([packet[at], packet[at + 1]]);
        // After two bytes of version: the packet's type, its delivery and its ordering.
        let order = match (packet.get(2..5)?, packet.len()) {
            ([0, 1, 0], 13) => None,
            ([0, 1, 2], 17..) if packet[15] == 0 => Some(word(13)),
            _ => return None,
        };
        Some(Self { sequence: word(5), ack: word(7), earlier: u32::from(word(9)) << 16 | u32::from(word(11)), order })
    }
}

/// An ordered packet that has not been acknowledged.
struct Flight {
    sequence: u16,
    packet: Vec<u8>,
    sent: Time,
}

/// How many ordered packets may be in flight. It doubles until packets are lost, then grows and shrinks gently.
struct Window {
    size: f32,
    has_lost: bool,
    since: Time,
    sent: u32,
    resent: u32,
}

impl Window {
    fn adapt(&mut self, now: Time, round_trip: Duration) {
        if now < self.since + round_trip.clamp(Duration::from_millis(100), Duration::from_millis(256)) {
            return;
        }
        let losing = self.resent > 2 && self.resent * 10 > self.sent;
        self.has_lost |= losing;
        let size = match (losing, self.has_lost) {
            (true, _) => self.size * 0.75,
            _ if (self.sent as f32) < self.size / 2.0 => self.size,
            (_, true) => self.size + 16.0,
            (_, false) => self.size * 2.0,
        };
        *self = Self { size: size.clamp(16.0, 256.0), since: now, sent: 0, resent: 0, ..*self };
    }
}

pub(super) struct Transfer {
    laminar: VirtualConnection,
    tray: Tray,
    /// laminar wants a time for timeouts and heartbeats, which we do ourselves. So it is always this one.
    frozen: Instant,
    pub outbox: Outbox,
    pub inbox: Inbox,
    /// By the count of ordered packets before each.
    flights: BTreeMap<u64, Flight>,
    ordered_sent: u64,
    next_sequence: u16,
    next_order: u16,
    /// Ordered packets that have arrived since we last sent a reliable one.
    unacknowledged: u32,
    window: Window,
}

impl Transfer {
    pub fn new() -> Self {
        let config = Config {
            fragment_size: Link::MOST_PAYLOAD as u16,
            max_packet_size: Link::MOST_PAYLOAD,
            max_fragments: 1,
            fragment_reassembly_buffer_size: 1,
            heartbeat_interval: None,
            ..Config::default()
        };
        let frozen = Instant::now();
        Self {
            laminar: VirtualConnection::new(LOCAL, &config, frozen),
            tray: Tray { config, sent: Vec::new(), delivered: Vec::new() },
            frozen,
            outbox: Outbox::default(),
            inbox: Inbox::default(),
            flights: BTreeMap::new(),
            ordered_sent: 0,
            next_sequence: 0,
            next_order: 0,
            unacknowledged: 0,
            window: Window { size: 32.0, has_lost: false, since: Time::ZERO, sent: 0, resent: 0 },
        }
    }

    /// Whether the peer takes packets without ever acknowledging them.
    pub fn is_choked(&self) -> bool {
        self.laminar.packets_in_flight() > 2048
    }

    /// Whether there are bytes or a batch of acknowledgements that should not wait for the next update.
    pub fn is_pressing(&self) -> bool {
        self.outbox.bytes() > 0 || !self.tray.sent.is_empty()
    }

    /// Whether all that it was given to send has been acknowledged.
    pub fn is_done(&self) -> bool {
        self.outbox.bytes() == 0 && self.flights.is_empty()
    }

    /// Takes one packet from the peer.
    pub fn receive(&mut self, packet: &[u8], now: Time) {
        let Some(Header { ack, earlier, order, .. }) = Header::read(packet) else { return };
        let unsent = ack.wrapping_sub(self.next_sequence) < 0x8000;
        if unsent || order.is_some_and(|order| (AHEAD..=0x8000).contains(&order.wrapping_sub(self.next_order))) {
            return;
        }
        let acknowledged = u64::from(earlier) << 1 | 1;
        self.flights.retain(|_, flight| {
            acknowledged.checked_shr(ack.wrapping_sub(flight.sequence).into()).is_none_or(|bits| bits & 1 == 0)
        });
        self.laminar.process_packet(&mut self.tray, packet, self.frozen);
        for packet in self.tray.delivered.drain(..).filter(|packet| !packet.payload().is_empty()) {
            self.next_order = self.next_order.wrapping_add(1);
            self.inbox.push(packet.payload());
        }
        self.unacknowledged += u32::from(order.is_some());
        if self.unacknowledged >= 8 {
            self.push(Packet::reliable_unordered(LOCAL, Vec::new()), now);
        }
    }

    fn push(&mut self, packet: Packet, now: Time) {
        let first = self.tray.sent.len();
        self.laminar.process_event(&mut self.tray, packet, self.frozen);
        self.track(first, now);
    }

    /// Notes the packets that laminar has just made, from the tray's `first` on.
    fn track(&mut self, first: usize, now: Time) {
        for packet in &self.tray.sent[first..] {
            let Some(Header { sequence, order, .. }) = Header::read(packet) else { continue };
            (self.next_sequence, self.unacknowledged) = (sequence.wrapping_add(1), 0);
            if let Some(order) = order {
                let behind = u64::from((self.ordered_sent as u16).wrapping_sub(order));
                self.flights.insert(self.ordered_sent - behind, Flight { sequence, packet: packet.clone(), sent: now });
                self.ordered_sent += u64::from(behind == 0);
                self.window.resent += u32::from(behind > 0);
                self.window.sent += 1;
            }
        }
    }

    /// The packets to send now: what is due again, and what the window has room for.
    pub fn flush(&mut self, now: Time, round_trip: Duration) -> Vec<Vec<u8>> {
        self.window.adapt(now, round_trip);
        // laminar resends a packet only once the 33rd after it is acknowledged, which is too late for a quiet link.
        if self.laminar.packets_in_flight() > 0 {
            let first = self.tray.sent.len();
            self.laminar.update(&mut self.tray, self.frozen);
            self.track(first, now);
        }
        let patience = round_trip * 3 / 2 + Duration::from_millis(50);
        for flight in self.flights.values_mut().filter(|flight| now >= flight.sent + patience).take(8) {
            flight.sent = now;
            self.window.resent += 1;
            self.tray.sent.push(flight.packet.clone());
        }
        for _ in 0..(self.window.size as usize).div_ceil(4) {
            let lead = self.flights.keys().next().map_or(0, |oldest| self.ordered_sent - oldest);
            if self.flights.len() as f32 >= self.window.size || lead + 1 >= AHEAD.into() {
                break;
            }
            let Some(piece) = self.outbox.take_piece() else { break };
            self.push(Packet::reliable_ordered(LOCAL, piece, Some(0)), now);
        }

        if self.unacknowledged > 0 {
            self.push(Packet::reliable_unordered(LOCAL, Vec::new()), now);
        }

        std::mem::take(&mut self.tray.sent)
    }
}
