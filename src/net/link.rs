//! One encrypted session: reliable messages and unreliable payloads in shared datagrams, with the round trip measured.

use std::time::Duration;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    MOST_DATAGRAM, SILENCE, Time,
    pipe::{Inbox, Outbox},
    seal::{OVERHEAD, Seal},
    stream::{Pace, Receipt, Receiver, Sender},
    transfer::Transfer,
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

/// How many chunks of messages may be on their way.
const WINDOW: u16 = 64;
/// A finished transfer is kept this long, since a download of many files asks for them in rounds.
const LINGER: Duration = Duration::from_secs(1);

/// A part of a datagram.
#[derive(Serialize, Deserialize)]
enum Frame<'a> {
    Payload(&'a [u8]),
    Chunk(u16, &'a [u8]),
    Receipt(Receipt),
    /// A laminar packet, after the count of its transfer.
    Transfer(u8, &'a [u8]),
}

pub struct Link {
    seal: Seal,
    outbox: Outbox,
    sender: Sender<Vec<u8>>,
    receiver: Receiver<Vec<u8>>,
    inbox: Inbox,
    /// A chunk has come since the last receipt was sent.
    owes_receipt: bool,
    transfer: Option<Box<Transfer>>,
    /// How many transfers there have been, wrapping, and when the last still had work.
    transfers: (u8, Time),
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
    pub const MOST_PAYLOAD: usize = 1150;

    pub(super) fn new(seal: Seal, now: Time) -> Self {
        let (sent, received, outbox, sender, inbox, transfers) = Default::default();
        Self {
            seal,
            outbox,
            sender,
            receiver: Receiver::new(WINDOW),
            inbox,
            owes_receipt: false,
            transfer: None,
            transfers,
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

    /// When to repeat a chunk. Those of up to `small` bytes are repeated unasked while the link is lossy.
    pub fn pace(&self, now: Time, small: usize) -> Pace {
        Pace { now, round_trip: self.round_trip(), spare_bytes: if self.is_lossy(now) { small } else { 0 } }
    }

    /// Whether it holds a laminar connection.
    pub fn is_transferring(&self) -> bool {
        self.transfer.is_some()
    }

    /// How many of the peer's datagrams have not come.
    pub fn lost(&self) -> u64 {
        self.seal.highest.saturating_sub(self.received.datagrams)
    }

    pub fn is_dead(&self, now: Time) -> bool {
        now > self.newest_at + SILENCE || self.transfer.as_ref().is_some_and(|transfer| transfer.is_choked())
    }

    /// Whether it should be flushed without waiting for the next update.
    pub fn is_pressing(&self) -> bool {
        self.outbox.bytes() > Self::MOST_PAYLOAD
            || self.transfer.as_ref().is_some_and(|transfer| transfer.is_pressing())
    }

    /// The bytes of messages that are still to be sent.
    pub fn backlog(&self) -> usize {
        self.outbox.bytes() + self.transfer.as_ref().map_or(0, |transfer| transfer.outbox.bytes())
    }

    /// Queues a message that arrives once, and in order.
    pub fn send(&mut self, message: &impl Serialize) {
        self.outbox.push(message);
    }

    /// Queues a message of a large download, for a client. These are in order among themselves, and delay no other.
    pub fn send_bulk(&mut self, message: &impl Serialize) {
        self.transfers.0 = self.transfers.0.wrapping_add(self.transfer.is_none().into());
        self.transfer.get_or_insert_with(|| Box::new(Transfer::new())).outbox.push(message);
    }

    /// The next whole message. It is an error if that is over `most` bytes, or is no message.
    pub fn next_message<M: DeserializeOwned>(&mut self, most: usize) -> Option<postcard::Result<M>> {
        self.inbox.take(most).or_else(|| self.transfer.as_mut()?.inbox.take(most))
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
        while let Ok((frame, after)) = postcard::take_from_bytes(rest) {
            match frame {
                Frame::Payload(payload) => payloads.push(payload.to_vec()),
                Frame::Chunk(number, piece) => self.receive_chunk(number, piece),
                Frame::Receipt(receipt) => self.sender.acknowledge(receipt),
                Frame::Transfer(count, packet) => self.receive_packet(count, packet, now),
            }
            rest = after;
        }
        Some(payloads)
    }

    fn receive_chunk(&mut self, number: u16, piece: &[u8]) {
        self.owes_receipt = true;
        self.receiver.receive(number, piece.to_vec());
        std::iter::from_fn(|| self.receiver.take()).for_each(|piece| self.inbox.push(&piece));
    }

    fn receive_packet(&mut self, count: u8, packet: &[u8], now: Time) {
        // A server begins a transfer only once all of the last has been acknowledged.
        if self.seal.is_client() && count == self.transfers.0.wrapping_add(1) {
            (self.transfer, self.transfers.0) = (Some(Box::new(Transfer::new())), count);
        }
        if let Some(transfer) = self.transfer.as_mut().filter(|_| count == self.transfers.0) {
            transfer.receive(packet, now);
        }
    }

    /// The transfer's packets that are due. A server lets go of one that has finished.
    fn flush_transfer(&mut self, now: Time) -> Vec<Vec<u8>> {
        let round_trip = self.round_trip();
        let Some(transfer) = &mut self.transfer else { return Vec::new() };
        if !transfer.is_done() {
            self.transfers.1 = now;
        }
        let packets = transfer.flush(now, round_trip);
        self.transfer.take_if(|_| !self.seal.is_client() && now > self.transfers.1 + LINGER);
        packets
    }

    /// Seals all that is due into as few datagrams as hold it, and at least one.
    pub fn flush(&mut self, now: Time, unreliable: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        let room = usize::from(WINDOW).saturating_sub(self.sender.lead()).min(usize::from(WINDOW) / 4);
        std::iter::from_fn(|| self.outbox.take_piece()).take(room).for_each(|piece| self.sender.push(piece));
        let (pace, packets) = (self.pace(now, 160), self.flush_transfer(now));
        let receipt = std::mem::take(&mut self.owes_receipt).then(|| Frame::Receipt(self.receiver.receipt()));
        let mut frames = receipt
            .into_iter()
            .chain(self.sender.due(pace).map(|(number, piece)| Frame::Chunk(number, piece)))
            .chain(unreliable.iter().map(|payload| Frame::Payload(payload)))
            .chain(packets.iter().map(|packet| Frame::Transfer(self.transfers.0, packet)))
            .filter_map(|frame| postcard::to_stdvec(&frame).ok())
            .peekable();
        let mut datagrams = Vec::new();
        while datagrams.is_empty() || frames.peek().is_some() {
            let mut batch = frames.next().unwrap_or_default();
            while let Some(frame) = frames.next_if(|frame| 3 + batch.len() + frame.len() + OVERHEAD <= MOST_DATAGRAM) {
                batch.extend(frame);
            }
            datagrams.push(batch);
        }
        drop(frames);
        datagrams.iter().map(|frames| self.seal(frames, now)).collect()
    }

    /// Makes one datagram of encoded frames.
    pub fn seal(&mut self, frames: &[u8], now: Time) -> Vec<u8> {
        let waited = now.saturating_sub(self.newest_at).as_millis().min(u8::MAX.into()) as u8;
        let datagram = self.seal.seal(&[&(self.seal.highest as u16).to_le_bytes()[..], &[waited], frames].concat());
        self.sent_at[self.seal.sent as usize % REMEMBERED] = now.as_millis() as u16;
        self.sent.count(&datagram);
        datagram
    }
}
