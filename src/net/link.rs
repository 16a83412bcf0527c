//! One encrypted connection. It packs laminar's packets into datagrams, and measures the round trip on each.

use std::time::Duration;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Channel, MAX_DATAGRAM, PacketCounts, TIMEOUT, Time,
    channels::{Channels, Deliveries, ORDERED_HEADER},
    cipher::{self, Cipher},
    congestion::CongestionWindow,
    rtt::RttEstimator,
    stream::ResendPolicy,
};

/// The low bits of the highest nonce received, and the milliseconds since that came.
const TIMING_BYTES: usize = 3;
/// The room for frames in one datagram.
const FRAME_BYTES: usize = MAX_DATAGRAM - cipher::OVERHEAD - TIMING_BYTES;
/// A packet's frame adds a tag and a length.
const FRAME_HEADER: usize = 3;

/// How many of our datagrams' send times are kept.
const SEND_TIMES: usize = 512;
const MAX_ROUND_TRIP_MS: u16 = 2000;

/// How many packets of messages may be unacknowledged, and how many may go at once.
const MESSAGE_WINDOW: usize = 64;
const MESSAGE_BURST: usize = 16;
/// Messages this small are repeated unasked on a lossy link.
const REDUNDANT_MESSAGE_BYTES: usize = 160;
/// A link counts as lossy for this long after a datagram went missing.
const LOSS_MEMORY: Duration = Duration::from_secs(15);

/// Counts datagrams, and their bytes as they are on the wire.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    pub bytes: u64,
    pub datagrams: u64,
}

impl Traffic {
    const IP_AND_UDP_HEADERS: u64 = 28;

    pub fn count(&mut self, datagram: &[u8]) {
        self.bytes += datagram.len() as u64 + Self::IP_AND_UDP_HEADERS;
        self.datagrams += 1;
    }
}

/// A part of a datagram.
#[derive(Serialize, Deserialize)]
enum LinkFrame<'a> {
    /// A laminar packet.
    Packet(&'a [u8]),
    /// The rest of the datagram is one, which saves the bytes of its length.
    LastPacket,
    /// Asks the peer to show that it can be reached at a new address, by sending this number back.
    PathChallenge(u64),
    PathResponse(u64),
}

/// What a datagram held beside reliable messages.
#[derive(Debug, Default)]
pub struct Received {
    pub unreliable: Vec<Vec<u8>>,
    /// The answer to a [`Link::challenge`].
    pub path_response: Option<u64>,
    /// No datagram that was sent after it has come yet.
    pub is_newest: bool,
}

/// Give it each datagram with [`Self::receive`], and queue messages with [`Self::send`]. Nothing leaves until
/// [`Self::flush`], which must be called many times a second, since it also resends and acknowledges.
pub struct Link {
    cipher: Cipher,
    channels: Box<Channels>,
    rtt: RttEstimator,
    download_window: CongestionWindow,
    download_counts: PacketCounts,
    /// In wrapping milliseconds, by nonce.
    send_times: Box<[u16; SEND_TIMES]>,
    /// When the datagram with the highest nonce came.
    last_heard: Time,
    /// When a nonce was last skipped.
    last_loss: Option<Time>,
    unanswered_challenge: Option<u64>,
    pub sent: Traffic,
    pub received: Traffic,
}

impl Link {
    /// The most that one packet carries, on any channel.
    pub const MAX_PAYLOAD: usize = FRAME_BYTES - FRAME_HEADER - ORDERED_HEADER;

    pub(super) fn new(cipher: Cipher, now: Time) -> Self {
        Self {
            channels: Box::new(Channels::new(cipher.is_client())),
            cipher,
            rtt: RttEstimator::new(now),
            download_window: CongestionWindow::new(),
            download_counts: PacketCounts::default(),
            send_times: Box::new([0; SEND_TIMES]),
            last_heard: now,
            last_loss: None,
            unanswered_challenge: None,
            sent: Traffic::default(),
            received: Traffic::default(),
        }
    }

    /// Smoothed, and without the time that the peer waited before it answered.
    pub fn round_trip(&self) -> Duration {
        self.rtt.smoothed()
    }

    /// How much longer round trips are now than at their best.
    pub fn queueing_delay(&self) -> Duration {
        self.rtt.queueing_delay()
    }

    /// Forgets what was measured of the old path, once the peer has moved to another.
    pub fn reset_path(&mut self, now: Time) {
        self.rtt = RttEstimator::new(now);
        self.download_window = CongestionWindow::new();
    }

    /// Whether datagrams have lately been lost or reordered.
    pub fn is_lossy(&self, now: Time) -> bool {
        self.last_loss.is_some_and(|at| now - at < LOSS_MEMORY)
    }

    /// When to send something again. Up to `redundant_bytes` of it are repeated unasked while the link is lossy.
    pub fn resend_policy(&self, now: Time, redundant_bytes: usize) -> ResendPolicy {
        let redundant_bytes = if self.is_lossy(now) {
            redundant_bytes
        } else {
            0
        };
        ResendPolicy {
            now,
            round_trip: self.round_trip(),
            redundant_bytes,
        }
    }

    /// How many of the peer's datagrams have not come.
    pub fn lost(&self) -> u64 {
        self.cipher
            .highest_received
            .saturating_sub(self.received.datagrams)
    }

    /// How long the peer has said nothing.
    pub fn silence(&self, now: Time) -> Duration {
        now - self.last_heard
    }

    pub fn is_dead(&self, now: Time) -> bool {
        self.silence(now) > TIMEOUT || self.channels.is_stalled(now)
    }

    /// Whether it should be flushed without waiting for the next update.
    pub fn wants_flush(&self) -> bool {
        self.channels.has_outgoing()
            || self.channels.queued(Channel::Messages) > Self::MAX_PAYLOAD
            || self.unanswered_challenge.is_some()
    }

    /// The bytes of a channel's messages that are still to be sent.
    pub fn backlog(&self, channel: Channel) -> usize {
        self.channels.queued(channel)
    }

    /// Whether all of a channel's messages have been acknowledged.
    pub fn is_idle(&self, channel: Channel) -> bool {
        self.channels.is_idle(channel)
    }

    /// Queues a message that arrives once, and in order.
    pub fn send(&mut self, message: &impl Serialize) {
        self.channels.queue(Channel::Messages, message);
    }

    /// Queues a message of a download. It leaves only through [`Self::send_download_packet`].
    pub fn queue_download(&mut self, message: &impl Serialize) {
        self.channels.queue(Channel::Downloads, message);
    }

    /// Whether the download has a packet to send again, or a new one that the peer's line has room for.
    pub fn wants_download_packet(&self, now: Time) -> bool {
        self.has_room_for_download()
            || self
                .channels
                .has_overdue_download(self.resend_policy(now, 0))
    }

    fn has_room_for_download(&self) -> bool {
        self.channels
            .can_send(Channel::Downloads, self.download_window.packets())
    }

    /// Lets one more packet of the download go with the next flush. A lost one waits for its turn as a new one does, or
    /// the losses of a full uplink would keep it full.
    pub fn send_download_packet(&mut self, now: Time) {
        let has_resent = self.channels.resend_download(self.resend_policy(now, 0));
        if !has_resent && self.has_room_for_download() {
            self.channels.send_ordered(Channel::Downloads, now);
        }
    }

    pub fn deliveries(&self) -> Deliveries {
        self.channels.deliveries
    }

    /// The download's packets that have been flushed since the last call.
    pub fn take_download_counts(&mut self) -> PacketCounts {
        std::mem::take(&mut self.download_counts)
    }

    /// The next whole message. It is an error if that is over `max_bytes`, or is no message.
    pub fn poll_message<M: DeserializeOwned>(
        &mut self,
        max_bytes: usize,
    ) -> Option<postcard::Result<M>> {
        self.channels.poll_message(max_bytes)
    }

    /// Takes a datagram, unless it is forged or has come before.
    pub fn receive(&mut self, datagram: &[u8], now: Time) -> Option<Received> {
        let highest_before = self.cipher.highest_received;
        let plain = self.cipher.decrypt(datagram)?;
        self.received.count(datagram);
        let mut received = Received {
            is_newest: self.cipher.highest_received > highest_before,
            ..Received::default()
        };
        if received.is_newest {
            self.last_heard = now;
        }
        if highest_before > 0 && self.cipher.highest_received > highest_before + 1 {
            self.last_loss = Some(now);
        }

        let (timing, mut rest) = plain.split_first_chunk()?;
        self.measure_round_trip(*timing, now);
        while let Ok((frame, after)) = postcard::take_from_bytes(rest) {
            rest = after;
            match frame {
                LinkFrame::Packet(packet) => received
                    .unreliable
                    .extend(self.channels.handle_packet(packet, now)),
                LinkFrame::LastPacket => {
                    received
                        .unreliable
                        .extend(self.channels.handle_packet(rest, now));
                    break;
                }
                LinkFrame::PathChallenge(number) => self.unanswered_challenge = Some(number),
                LinkFrame::PathResponse(number) => received.path_response = Some(number),
            }
        }
        Some(received)
    }

    fn measure_round_trip(&mut self, [low, high, waited_ms]: [u8; TIMING_BYTES], now: Time) {
        let echoed = u16::from_le_bytes([low, high]);
        let sent_since = u64::from((self.cipher.last_sent as u16).wrapping_sub(echoed));
        let is_remembered = sent_since < self.cipher.last_sent.min(SEND_TIMES as u64);
        if is_remembered && waited_ms < u8::MAX {
            let elapsed_ms =
                wrapping_ms(now).wrapping_sub(self.send_times[usize::from(echoed) % SEND_TIMES]);
            let sample_ms = elapsed_ms
                .saturating_sub(waited_ms.into())
                .min(MAX_ROUND_TRIP_MS);
            self.rtt
                .update(Duration::from_millis(sample_ms.into()), now);
        }
    }

    /// Sends these payloads unreliably, with all else that is due. Returns as few datagrams as hold it, and at least
    /// one, which tells the peer that we are still here.
    pub fn flush(&mut self, now: Time, unreliable: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        for _ in 0..MESSAGE_BURST {
            if !self.channels.can_send(Channel::Messages, MESSAGE_WINDOW) {
                break;
            }
            self.channels.send_ordered(Channel::Messages, now);
        }
        for payload in unreliable {
            self.channels.send_unreliable(payload, now);
        }
        let packets = self
            .channels
            .poll_packets(self.resend_policy(now, REDUNDANT_MESSAGE_BYTES));
        let counts = self.channels.take_counts(Channel::Downloads);
        self.download_counts += counts;
        self.download_window
            .update(counts, self.round_trip(), self.queueing_delay(), now);

        let mut datagrams = Vec::new();
        if let Some(number) = self.unanswered_challenge.take() {
            datagrams.push(self.encrypt(&encode(&LinkFrame::PathResponse(number)), now));
        }
        let mut frames = Vec::new();
        for (index, packet) in packets.iter().enumerate() {
            let framed_len = |packet: &Vec<u8>| FRAME_HEADER + packet.len();
            let len = frames.len() + framed_len(packet);
            let next_fits = packets
                .get(index + 1)
                .is_some_and(|next| len + framed_len(next) <= FRAME_BYTES);
            if next_fits {
                frames.extend(encode(&LinkFrame::Packet(packet)));
            } else {
                frames.extend(encode(&LinkFrame::LastPacket));
                frames.extend(packet);
                datagrams.push(self.encrypt(&frames, now));
                frames.clear();
            }
        }
        if datagrams.is_empty() {
            datagrams.push(self.encrypt(&[], now));
        }
        datagrams
    }

    /// A datagram that asks the peer to send a number back.
    pub fn challenge(&mut self, number: u64, now: Time) -> Vec<u8> {
        self.encrypt(&encode(&LinkFrame::PathChallenge(number)), now)
    }

    /// Makes one datagram of encoded frames.
    pub fn encrypt(&mut self, frames: &[u8], now: Time) -> Vec<u8> {
        let [low, high] = (self.cipher.highest_received as u16).to_le_bytes();
        let waited_ms = self.silence(now).as_millis().min(u8::MAX.into()) as u8;
        let datagram = self
            .cipher
            .encrypt(&[&[low, high, waited_ms], frames].concat());
        self.send_times[self.cipher.last_sent as usize % SEND_TIMES] = wrapping_ms(now);
        self.sent.count(&datagram);
        datagram
    }
}

fn encode(frame: &LinkFrame) -> Vec<u8> {
    postcard::to_stdvec(frame).unwrap_or_default()
}

fn wrapping_ms(time: Time) -> u16 {
    time.since_start().as_millis() as u16
}
