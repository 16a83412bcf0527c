//! One encrypted session: reliable messages and unreliable payloads in shared datagrams, with the round trip measured.

use std::time::Duration;

use serde::{Serialize, de::DeserializeOwned};

use super::{
    MOST_DATAGRAM, SILENCE, Time,
    channel::Channel,
    seal::{OVERHEAD, Seal},
};

/// Counts with the 28 bytes of IP and UDP headers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    pub bytes: u64,
    pub datagrams: u64,
}

impl Traffic {
    pub fn count(&mut self, datagram: &[u8]) {
        (self.bytes, self.datagrams) = (self.bytes + datagram.len() as u64 + 28, self.datagrams + 1);
    }
}

/// How many of our datagrams' send times are kept.
const REMEMBERED: usize = 512;

pub struct Link {
    seal: Seal,
    channel: Channel,
    /// In wrapping milliseconds, by nonce.
    sent_at: Box<[u16; REMEMBERED]>,
    /// When the datagram with the highest nonce came.
    newest_at: Time,
    round_trip: Option<Duration>,
    /// When a nonce was last skipped.
    lost_at: Option<Time>,
    pub sent: Traffic,
    pub received: Traffic,
}

impl Link {
    /// The largest unreliable payload.
    pub const MOST_PAYLOAD: usize = super::channel::MOST_PAYLOAD;

    pub(super) fn new(seal: Seal, now: Time) -> Self {
        let (sent, received) = Default::default();
        Self {
            seal,
            channel: Channel::new(),
            sent_at: Box::new([0; REMEMBERED]),
            newest_at: now,
            round_trip: None,
            lost_at: None,
            sent,
            received,
        }
    }

    /// Smoothed, without the time that the peer waited before it answered.
    pub fn round_trip(&self) -> Duration {
        self.round_trip.unwrap_or(Duration::from_millis(150))
    }

    /// Whether datagrams have lately been lost or reordered.
    pub fn is_lossy(&self, now: Time) -> bool {
        self.lost_at.is_some_and(|at| now < at + Duration::from_secs(15))
    }

    /// How many of the peer's datagrams have not come.
    pub fn lost(&self) -> u64 {
        self.seal.highest.saturating_sub(self.received.datagrams)
    }

    pub fn is_dead(&self, now: Time) -> bool {
        now > self.newest_at + SILENCE || self.channel.is_choked()
    }

    /// Whether it should be flushed without waiting for the next update.
    pub fn is_pressing(&self) -> bool {
        self.channel.is_pressing()
    }

    /// The bytes of messages that are still to be sent.
    pub fn backlog(&self) -> usize {
        self.channel.outbox.len()
    }

    /// Queues a message that arrives once, and in order.
    pub fn send(&mut self, message: &impl Serialize) {
        let bytes = postcard::to_stdvec(message).unwrap_or_default();
        self.channel.outbox.extend(postcard::to_stdvec(&bytes.len()).unwrap_or_default());
        self.channel.outbox.extend(bytes);
    }

    /// The next whole message. It is an error if that is over `most` bytes, or is no message.
    pub fn next_message<M: DeserializeOwned>(&mut self, most: usize) -> Option<postcard::Result<M>> {
        let inbox = &mut self.channel.inbox;
        let (len, rest) = match postcard::take_from_bytes::<usize>(inbox) {
            Err(postcard::Error::DeserializeUnexpectedEnd) => return None,
            Ok((len, rest)) if len <= most => (len, rest),
            _ => return Some(Err(postcard::Error::DeserializeBadEncoding)),
        };
        let (message, end) = (postcard::from_bytes(rest.get(..len)?), inbox.len() - rest.len() + len);
        inbox.drain(..end);
        Some(message)
    }

    /// Takes a datagram. If it is genuine and new, returns the unreliable payloads in it.
    pub fn receive(&mut self, datagram: &[u8], now: Time) -> Option<Vec<Vec<u8>>> {
        let highest = self.seal.highest;
        let plain = self.seal.open(datagram)?;
        self.received.count(datagram);
        if self.seal.highest > highest {
            self.newest_at = now;
            self.lost_at = (self.seal.highest > highest + 1 && highest > 0).then_some(now).or(self.lost_at);
        }
        let (&[low, high, waited], mut rest) = plain.split_first_chunk()?;
        let echo = u16::from_le_bytes([low, high]);
        if waited < u8::MAX
            && usize::from((self.seal.sent as u16).wrapping_sub(echo)) < REMEMBERED.min(self.seal.sent as usize)
        {
            let elapsed = (now.as_millis() as u16).wrapping_sub(self.sent_at[usize::from(echo) % REMEMBERED]);
            let sample = Duration::from_millis(elapsed.saturating_sub(waited.into()).min(2000).into());
            self.round_trip = Some(self.round_trip.map_or(sample, |old| (old * 7 + sample) / 8));
        }
        let mut payloads = Vec::new();
        while let Ok((packet, after)) = postcard::take_from_bytes::<&[u8]>(rest) {
            payloads.extend(self.channel.receive(packet, now));
            rest = after;
        }
        Some(payloads)
    }

    /// Seals all that is due into as few datagrams as hold it, and at least one.
    pub fn flush(&mut self, now: Time, unreliable: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        let mut packets = self.channel.flush(now, self.round_trip(), unreliable).into_iter().peekable();
        let waited = now.saturating_sub(self.newest_at).as_millis().min(u8::MAX.into()) as u8;
        let mut datagrams = Vec::new();
        while datagrams.is_empty() || packets.peek().is_some() {
            let mut plain = Vec::with_capacity(256);
            plain.extend((self.seal.highest as u16).to_le_bytes().into_iter().chain([waited]));
            while let Some(packet) =
                packets.next_if(|packet| plain.len() == 3 || plain.len() + 2 + packet.len() + OVERHEAD <= MOST_DATAGRAM)
            {
                plain = postcard::to_extend(&packet.len(), plain).unwrap_or_default();
                plain.extend(packet);
            }
            let datagram = self.seal.seal(&plain);
            self.sent_at[self.seal.sent as usize % REMEMBERED] = now.as_millis() as u16;
            self.sent.count(&datagram);
            datagrams.push(datagram);
        }
        datagrams
    }
}
