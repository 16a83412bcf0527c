//! Numbered chunks that are repeated until they are acknowledged, and taken in order. An idle stream holds nothing.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::Time;

/// Which chunks have come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// The first that has not.
    pub wants: u16,
    /// A bit for each of the 32 after it that has.
    pub has: u32,
}

/// When a chunk is sent again.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub now: Time,
    pub round_trip: Duration,
    /// A chunk this small rides along with the next two sends, so that a loss costs no round trip.
    pub spare_bytes: usize,
}

struct Waiting<T> {
    number: u16,
    chunk: T,
    sends: u8,
    sent: Time,
}

pub struct Sender<T> {
    next: u16,
    waiting: VecDeque<Waiting<T>>,
}

impl<T> Default for Sender<T> {
    fn default() -> Self {
        Self { next: 0, waiting: VecDeque::new() }
    }
}

impl<T: AsRef<[u8]>> Sender<T> {
    pub fn push(&mut self, chunk: T) {
        self.waiting.push_back(Waiting { number: self.next, chunk, sends: 0, sent: Time::ZERO });
        self.next = self.next.wrapping_add(1);
    }

    /// How many chunks there have been since the oldest that is not acknowledged.
    pub fn lead(&self) -> usize {
        self.waiting.front().map_or(0, |oldest| self.next.wrapping_sub(oldest.number).into())
    }

    pub fn unacknowledged(&self) -> usize {
        self.waiting.len()
    }

    pub fn acknowledge(&mut self, Receipt { wants, has }: Receipt) {
        self.waiting.retain(|waiting| match waiting.number.wrapping_sub(wants) {
            0 => true,
            ahead @ 1..=32 => has >> (ahead - 1) & 1 == 0,
            ahead => ahead < 0x8000,
        });
    }

    /// The chunks to send now, oldest first, with their numbers. Each counts as sent once it is taken.
    pub fn due(&mut self, Pace { now, round_trip, spare_bytes }: Pace) -> impl Iterator<Item = (u16, &T)> {
        let patience = round_trip * 5 / 4 + Duration::from_millis(70);
        self.waiting.iter_mut().filter_map(move |waiting| {
            let spare = waiting.sends < 3 && waiting.chunk.as_ref().len() * usize::from(waiting.sends) < spare_bytes;
            if waiting.sends > 0 && !spare && now < waiting.sent + patience {
                return None;
            }
            (waiting.sends, waiting.sent) = (waiting.sends.saturating_add(1), now);
            Some((waiting.number, &waiting.chunk))
        })
    }
}

pub struct Receiver<T> {
    wants: u16,
    /// Chunks this far ahead of the first that is missing are dropped, which bounds what a peer can make us hold.
    window: u16,
    early: BTreeMap<u16, T>,
}

impl<T> Receiver<T> {
    pub fn new(window: u16) -> Self {
        Self { wants: 0, window, early: BTreeMap::new() }
    }

    pub fn receive(&mut self, number: u16, chunk: T) {
        if number.wrapping_sub(self.wants) < self.window {
            self.early.insert(number, chunk);
        }
    }

    /// The next chunk in order, if it has come.
    pub fn take(&mut self) -> Option<T> {
        let chunk = self.early.remove(&self.wants)?;
        self.wants = self.wants.wrapping_add(1);
        Some(chunk)
    }

    pub fn receipt(&self) -> Receipt {
        let ahead = self.early.keys().map(|number| number.wrapping_sub(self.wants));
        let has = ahead.filter(|ahead| (1..=32).contains(ahead)).fold(0, |bits, ahead| bits | 1 << (ahead - 1));
        Receipt { wants: self.wants, has }
    }
}
