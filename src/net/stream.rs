//! Carries the stream of causes inside unreliable updates: numbered chunks that are repeated until they are
//! acknowledged, and taken in order. An idle stream holds nothing.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::Time;

/// Which chunks have come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ack {
    pub first_missing: u16,
    /// A bit for each of the 32 after it that has come.
    pub received_after: u32,
}

impl Ack {
    fn covers(self, number: u16) -> bool {
        match number.wrapping_sub(self.first_missing) {
            0 => false,
            ahead @ 1..=32 => self.received_after >> (ahead - 1) & 1 == 1,
            // Numbers wrap, so one that is over half of the range ahead is behind.
            ahead => ahead > u16::MAX / 2,
        }
    }
}

/// When something that has not been acknowledged is sent again.
#[derive(Clone, Copy, Debug)]
pub struct ResendPolicy {
    pub now: Time,
    pub round_trip: Duration,
    /// What is this small rides along with the next two sends, so that a loss costs no round trip.
    pub redundant_bytes: usize,
}

impl ResendPolicy {
    /// Allows for a peer that acknowledges only with its next regular datagram.
    const ACK_DELAY: Duration = Duration::from_millis(70);
    const REDUNDANT_SENDS: u8 = 3;

    pub(super) fn is_due(self, bytes: usize, sends: u8, last_sent: Time) -> bool {
        let is_redundant =
            sends < Self::REDUNDANT_SENDS && bytes * usize::from(sends) < self.redundant_bytes;
        let is_overdue = self.now - last_sent >= self.round_trip * 5 / 4 + Self::ACK_DELAY;
        sends == 0 || is_overdue || (is_redundant && self.now > last_sent)
    }
}

struct Unacknowledged<T> {
    number: u16,
    chunk: T,
    sends: u8,
    last_sent: Time,
}

pub struct Sender<T> {
    next_number: u16,
    waiting: VecDeque<Unacknowledged<T>>,
}

impl<T> Default for Sender<T> {
    fn default() -> Self {
        Self {
            next_number: 0,
            waiting: VecDeque::new(),
        }
    }
}

impl<T: AsRef<[u8]>> Sender<T> {
    pub fn push(&mut self, chunk: T) {
        self.waiting.push_back(Unacknowledged {
            number: self.next_number,
            chunk,
            sends: 0,
            last_sent: Time::ZERO,
        });
        self.next_number = self.next_number.wrapping_add(1);
    }

    /// How many chunks there have been since the oldest that is not acknowledged.
    pub fn lead(&self) -> usize {
        self.waiting.front().map_or(0, |oldest| {
            self.next_number.wrapping_sub(oldest.number).into()
        })
    }

    pub fn unacknowledged(&self) -> usize {
        self.waiting.len()
    }

    /// How often the oldest chunk has been sent in vain.
    pub fn failed_sends(&self) -> u8 {
        self.waiting.front().map_or(0, |oldest| oldest.sends)
    }

    pub fn acknowledge(&mut self, ack: Ack) {
        self.waiting.retain(|waiting| !ack.covers(waiting.number));
    }

    /// The chunks to send now, oldest first, with their numbers. Each counts as sent once it is taken.
    pub fn due(&mut self, policy: ResendPolicy) -> impl Iterator<Item = (u16, &T)> {
        self.waiting.iter_mut().filter_map(move |waiting| {
            if !policy.is_due(
                waiting.chunk.as_ref().len(),
                waiting.sends,
                waiting.last_sent,
            ) {
                return None;
            }
            waiting.sends = waiting.sends.saturating_add(1);
            waiting.last_sent = policy.now;
            Some((waiting.number, &waiting.chunk))
        })
    }
}

pub struct Receiver<T> {
    first_missing: u16,
    /// Chunks this far ahead of the first that is missing are dropped, which bounds what a peer can make us hold.
    window: u16,
    early: BTreeMap<u16, T>,
}

impl<T> Receiver<T> {
    pub fn new(window: u16) -> Self {
        Self {
            first_missing: 0,
            window,
            early: BTreeMap::new(),
        }
    }

    pub fn receive(&mut self, number: u16, chunk: T) {
        if number.wrapping_sub(self.first_missing) < self.window {
            self.early.insert(number, chunk);
        }
    }

    /// The next chunk in order, if it has come.
    pub fn take(&mut self) -> Option<T> {
        let chunk = self.early.remove(&self.first_missing)?;
        self.first_missing = self.first_missing.wrapping_add(1);
        Some(chunk)
    }

    pub fn ack(&self) -> Ack {
        let mut received_after = 0;
        for number in self.early.keys() {
            if let ahead @ 1..=32 = number.wrapping_sub(self.first_missing) {
                received_after |= 1 << (ahead - 1);
            }
        }
        Ack {
            first_missing: self.first_missing,
            received_after,
        }
    }
}
