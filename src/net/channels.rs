//! One laminar connection: two reliable, ordered channels and the unreliable one.
//!
//! laminar numbers, acknowledges and orders the packets. Around it is what it lacks: checks on what it is given, a
//! resend timer, and back-pressure.

use std::{
    collections::BTreeMap,
    net::{Ipv4Addr, SocketAddr, SocketAddrV4},
    ops::AddAssign,
    time::{Duration, Instant},
};

use laminar::{
    Config, Connection, ConnectionMessenger, DeliveryGuarantee, OrderingGuarantee, Packet,
    SocketEvent, VirtualConnection,
};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    Link, Time,
    framing::{MessageReader, MessageWriter},
    stream::ResendPolicy,
};

/// laminar wants an address for each packet. The link decides where datagrams go, so it is always this one.
const NOWHERE: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::UNSPECIFIED, 0));

/// The bytes that laminar puts before an ordered packet.
pub(super) const ORDERED_HEADER: usize = 16;

/// Ordered packets may run this far ahead of the first that is missing.
const MAX_LEAD: u16 = 1024;
/// A number that is this far ahead of another, wrapping, is behind it.
const HALF_RANGE: u16 = 0x8000;
/// An acknowledgement covers 33 packets. One for every 8 lets three in a row be lost.
const PACKETS_PER_ACK: u32 = 8;
const MAX_RESENDS_AT_ONCE: usize = 8;
/// A peer that leaves this many packets unacknowledged is making us hoard them.
const MAX_IN_FLIGHT: u16 = 2048;
/// A packet that is still unacknowledged after this long will never arrive.
const STALL: Duration = Duration::from_secs(20);

/// A reliable, ordered channel. A wait on one does not hold up the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Messages,
    /// Pieces of files, from a server only.
    Downloads,
}

/// How many ordered packets went out, and how many of those had gone before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PacketCounts {
    pub sent: u32,
    pub resent: u32,
    /// Those of the resent that laminar sent on its own, as it does once later packets are acknowledged.
    pub unasked: u32,
}

impl PacketCounts {
    pub(super) fn loss(self) -> f64 {
        f64::from(self.resent) / f64::from(self.sent.max(1))
    }
}

impl AddAssign for PacketCounts {
    fn add_assign(&mut self, other: Self) {
        self.sent = self.sent.saturating_add(other.sent);
        self.resent = self.resent.saturating_add(other.resent);
        self.unasked = self.unasked.saturating_add(other.unasked);
    }
}

/// How many packets laminar has delivered, by channel.
#[derive(Clone, Copy, Debug, Default)]
pub struct Deliveries {
    pub messages: u64,
    pub downloads: u64,
    pub unreliable: u64,
}

/// Collects what laminar sends and delivers.
struct Messenger {
    config: Config,
    outgoing: Vec<Vec<u8>>,
    delivered: Vec<Packet>,
}

impl ConnectionMessenger<SocketEvent> for Messenger {
    fn config(&self) -> &Config {
        &self.config
    }

    fn send_event(&mut self, _: &SocketAddr, event: SocketEvent) {
        if let SocketEvent::Packet(packet) = event {
            self.delivered.push(packet);
        }
    }

    fn send_packet(&mut self, _: &SocketAddr, packet: &[u8]) {
        self.outgoing.push(packet.to_vec());
    }
}

/// The kinds of laminar packet that we use. Its others deliver duplicates, or corrupt what they carry.
enum Header {
    Unreliable,
    /// A reliable packet with nothing in it, since only reliable ones carry acknowledgements.
    AckOnly(Acks),
    Ordered {
        acks: Acks,
        channel: usize,
        order: u16,
    },
}

#[derive(Clone, Copy)]
struct Acks {
    /// This packet's own number.
    sequence: u16,
    /// The newest that its sender has received, and a bit for each of the 32 before that.
    newest: u16,
    earlier: u32,
}

impl Acks {
    fn cover(self, sequence: u16) -> bool {
        let received = u64::from(self.earlier) << 1 | 1;
        let age = self.newest.wrapping_sub(sequence);
        received
            .checked_shr(age.into())
            .is_some_and(|bits| bits & 1 == 1)
    }
}

impl Header {
    fn read(packet: &[u8]) -> Option<Self> {
        const ACK_ONLY_BYTES: usize = 13;
        let word = |at: usize| u16::from_be_bytes([packet[at], packet[at + 1]]);
        let acks = || Acks {
            sequence: word(5),
            newest: word(7),
            earlier: u32::from(word(9)) << 16 | u32::from(word(11)),
        };
        // Two bytes of version come first, then the packet's type, its delivery and its ordering.
        match packet.get(2..5)? {
            [0, 0, 0] => Some(Self::Unreliable),
            [0, 1, 0] if packet.len() == ACK_ONLY_BYTES => Some(Self::AckOnly(acks())),
            [0, 1, 2] if packet.len() > ORDERED_HEADER => Some(Self::Ordered {
                acks: acks(),
                order: word(13),
                channel: packet[15].into(),
            }),
            _ => None,
        }
    }
}

/// An ordered packet that has not been acknowledged.
struct InFlight {
    sequence: u16,
    packet: Vec<u8>,
    sends: u8,
    first_sent: Time,
    last_sent: Time,
}

impl InFlight {
    fn is_due(&self, policy: ResendPolicy) -> bool {
        policy.is_due(self.packet.len(), self.sends, self.last_sent)
    }
}

#[derive(Default)]
struct OrderedChannel {
    writer: MessageWriter,
    reader: MessageReader,
    /// By how many packets were sent on this channel before each.
    in_flight: BTreeMap<u64, InFlight>,
    packets_sent: u64,
    /// The first packet that has not been delivered.
    next_order: u16,
    counts: PacketCounts,
}

impl OrderedChannel {
    /// Notes a packet that laminar has made. It gives a new sequence to one that it sends again.
    fn track(&mut self, packet: &[u8], sequence: u16, order: u16, now: Time) {
        let behind = u64::from((self.packets_sent as u16).wrapping_sub(order));
        let index = self.packets_sent - behind;
        let first_sent = self
            .in_flight
            .get(&index)
            .map_or(now, |earlier| earlier.first_sent);
        self.in_flight.insert(
            index,
            InFlight {
                sequence,
                packet: packet.to_vec(),
                sends: 1,
                first_sent,
                last_sent: now,
            },
        );
        self.counts.sent += 1;
        if behind == 0 {
            self.packets_sent += 1;
        } else {
            self.counts.resent += 1;
            self.counts.unasked += 1;
        }
    }

    /// Sends up to `most` packets again, and returns how many. laminar resends a packet only once the 33rd after it is
    /// acknowledged, which is too late on a quiet link.
    fn resend(&mut self, policy: ResendPolicy, most: usize, outgoing: &mut Vec<Vec<u8>>) -> usize {
        let before = outgoing.len();
        let is_due = |waiting: &&mut InFlight| waiting.is_due(policy);
        for waiting in self.in_flight.values_mut().filter(is_due).take(most) {
            waiting.sends = waiting.sends.saturating_add(1);
            waiting.last_sent = policy.now;
            self.counts.sent += 1;
            self.counts.resent += 1;
            outgoing.push(waiting.packet.clone());
        }
        outgoing.len() - before
    }
}

pub(super) struct Channels {
    laminar: VirtualConnection,
    pub deliveries: Deliveries,
    messenger: Messenger,
    /// laminar wants a time for timeouts and heartbeats, which the link does itself. So it is always given this one.
    frozen: Instant,
    /// By [`Channel`].
    ordered: [OrderedChannel; 2],
    /// How many of those the peer may send on.
    incoming_channels: usize,
    next_sequence: u16,
    /// The ordered packets that have come since we last sent a reliable one.
    unacknowledged: u32,
}

impl Channels {
    pub fn new(is_client: bool) -> Self {
        let config = Config {
            fragment_size: Link::MAX_PAYLOAD as u16,
            max_packet_size: Link::MAX_PAYLOAD,
            max_fragments: 1,
            fragment_reassembly_buffer_size: 1,
            heartbeat_interval: None,
            ..Config::default()
        };
        let frozen = Instant::now();
        Self {
            deliveries: Deliveries::default(),
            laminar: VirtualConnection::new(NOWHERE, &config, frozen),
            messenger: Messenger {
                config,
                outgoing: Vec::new(),
                delivered: Vec::new(),
            },
            frozen,
            ordered: Default::default(),
            incoming_channels: if is_client { 2 } else { 1 },
            next_sequence: 0,
            unacknowledged: 0,
        }
    }

    /// Whether the peer has stopped acknowledging what it is sent.
    pub fn is_stalled(&self, now: Time) -> bool {
        let mut oldest = self
            .ordered
            .iter()
            .filter_map(|channel| channel.in_flight.values().next());
        self.laminar.packets_in_flight() > MAX_IN_FLIGHT
            || oldest.any(|waiting| now - waiting.first_sent > STALL)
    }

    pub fn has_outgoing(&self) -> bool {
        !self.messenger.outgoing.is_empty()
    }

    pub fn queue(&mut self, channel: Channel, message: &impl Serialize) {
        self.ordered[channel as usize].writer.push(message);
    }

    /// The bytes of a channel's messages that are not in packets yet.
    pub fn queued(&self, channel: Channel) -> usize {
        self.ordered[channel as usize].writer.queued()
    }

    /// Whether all of a channel's messages have been acknowledged.
    pub fn is_idle(&self, channel: Channel) -> bool {
        self.queued(channel) == 0 && self.ordered[channel as usize].in_flight.is_empty()
    }

    pub fn take_counts(&mut self, channel: Channel) -> PacketCounts {
        std::mem::take(&mut self.ordered[channel as usize].counts)
    }

    /// Whether a channel has bytes for another packet, and fewer than `window` packets in flight.
    pub fn can_send(&self, channel: Channel, window: usize) -> bool {
        let channel = &self.ordered[channel as usize];
        let lead = channel
            .in_flight
            .keys()
            .next()
            .map_or(0, |oldest| channel.packets_sent - oldest);
        channel.writer.queued() > 0
            && channel.in_flight.len() < window
            && lead + 1 < MAX_LEAD.into()
    }

    /// Makes a channel's next packet. Ask [`Self::can_send`] first.
    pub fn send_ordered(&mut self, channel: Channel, now: Time) {
        let piece = self.ordered[channel as usize].writer.take_piece();
        self.send(
            Packet::reliable_ordered(NOWHERE, piece, Some(channel as u8)),
            now,
        );
    }

    pub fn has_overdue_download(&self, policy: ResendPolicy) -> bool {
        let in_flight = &self.ordered[Channel::Downloads as usize].in_flight;
        in_flight.values().any(|waiting| waiting.is_due(policy))
    }

    /// Sends a download's oldest overdue packet again. Returns whether there was one.
    pub fn resend_download(&mut self, policy: ResendPolicy) -> bool {
        let downloads = &mut self.ordered[Channel::Downloads as usize];
        downloads.resend(policy, 1, &mut self.messenger.outgoing) > 0
    }

    pub fn send_unreliable(&mut self, payload: Vec<u8>, now: Time) {
        self.send(Packet::unreliable(NOWHERE, payload), now);
    }

    fn send_ack(&mut self, now: Time) {
        self.send(Packet::reliable_unordered(NOWHERE, Vec::new()), now);
    }

    fn send(&mut self, packet: Packet, now: Time) {
        let first = self.messenger.outgoing.len();
        self.laminar
            .process_event(&mut self.messenger, packet, self.frozen);
        self.track_outgoing(first, now);
    }

    /// Notes the packets that laminar has just made, from the `first` of the outgoing ones.
    fn track_outgoing(&mut self, first: usize, now: Time) {
        for packet in &self.messenger.outgoing[first..] {
            let acks = match Header::read(packet) {
                Some(Header::Ordered {
                    acks,
                    channel,
                    order,
                }) => {
                    self.ordered[channel].track(packet, acks.sequence, order, now);
                    acks
                }
                Some(Header::AckOnly(acks)) => acks,
                Some(Header::Unreliable) | None => continue,
            };
            self.next_sequence = acks.sequence.wrapping_add(1);
            self.unacknowledged = 0;
        }
    }

    /// The packets to send now: those made since the last call, messages that are due again, and an acknowledgement.
    pub fn poll_packets(&mut self, policy: ResendPolicy) -> Vec<Vec<u8>> {
        if self.laminar.packets_in_flight() > 0 {
            let first = self.messenger.outgoing.len();
            self.laminar.update(&mut self.messenger, self.frozen);
            self.track_outgoing(first, policy.now);
        }
        let messages = &mut self.ordered[Channel::Messages as usize];
        messages.resend(policy, MAX_RESENDS_AT_ONCE, &mut self.messenger.outgoing);
        if self.unacknowledged > 0 {
            self.send_ack(policy.now);
        }
        std::mem::take(&mut self.messenger.outgoing)
    }

    /// Takes one packet from the peer. Returns its payload if it is unreliable.
    pub fn handle_packet(&mut self, packet: &[u8], now: Time) -> Option<Vec<u8>> {
        let header = Header::read(packet).filter(|header| self.is_acceptable(header))?;
        if let Header::AckOnly(acks) | Header::Ordered { acks, .. } = header {
            for channel in &mut self.ordered {
                channel
                    .in_flight
                    .retain(|_, waiting| !acks.cover(waiting.sequence));
            }
        }
        self.laminar
            .process_packet(&mut self.messenger, packet, self.frozen);

        let mut unreliable = None;
        for delivered in self.messenger.delivered.drain(..) {
            if let OrderingGuarantee::Ordered(Some(channel)) = delivered.order_guarantee() {
                if channel == Channel::Messages as u8 {
                    self.deliveries.messages += 1;
                } else {
                    self.deliveries.downloads += 1;
                }
                let channel = &mut self.ordered[usize::from(channel)];
                channel.next_order = channel.next_order.wrapping_add(1);
                channel.reader.push(delivered.payload());
            } else if delivered.delivery_guarantee() == DeliveryGuarantee::Unreliable {
                self.deliveries.unreliable += 1;
                unreliable = Some(delivered.payload().to_vec());
            }
        }
        if let Header::Ordered { .. } = header {
            self.unacknowledged += 1;
            if self.unacknowledged >= PACKETS_PER_ACK {
                self.send_ack(now);
            }
        }
        unreliable
    }

    /// laminar would keep any stream and any packet that is ahead, and believe any acknowledgement.
    fn is_acceptable(&self, header: &Header) -> bool {
        let was_sent = |acks: &Acks| acks.newest.wrapping_sub(self.next_sequence) >= HALF_RANGE;
        match header {
            Header::Unreliable => true,
            Header::AckOnly(acks) => was_sent(acks),
            Header::Ordered { channel, .. } if *channel >= self.incoming_channels => false,
            Header::Ordered {
                acks,
                channel,
                order,
            } => {
                let lead = order.wrapping_sub(self.ordered[*channel].next_order);
                was_sent(acks) && !(MAX_LEAD..=HALF_RANGE).contains(&lead)
            }
        }
    }

    /// The next whole message of either channel. It is an error if that is over `max_bytes`, or is no message.
    pub fn poll_message<M: DeserializeOwned>(
        &mut self,
        max_bytes: usize,
    ) -> Option<postcard::Result<M>> {
        self.ordered
            .iter_mut()
            .find_map(|channel| channel.reader.take(max_bytes))
    }
}
