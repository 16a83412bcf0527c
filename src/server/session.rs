//! One connection, from its handshake to its end.

use std::collections::{BTreeMap, VecDeque};

use glam::IVec2;

use super::feed::Feed;
use crate::{
    content::{Content, Hash},
    net::{
        Allowance, Key, Link, Time,
        message::{Down, Packed, Parting, Profile, Token, Up},
        update::Report,
    },
    world::{Input, Seat, Text, Tick, Trigger, units},
};

/// A player's inputs that wait for their ticks.
#[derive(Default)]
struct Inbox {
    /// With the tick at which the player saw others.
    strokes: BTreeMap<Tick, (Input, Tick)>,
    held: Input,
}

pub struct Session {
    pub link: Link,
    pub key: Key,
    pub since: Time,
    /// Set once its `Hello` is accepted.
    pub token: Option<Token>,
    pub profiles: Vec<Profile>,
    /// Filled once it has the content.
    pub seats: Vec<Seat>,
    /// The catalog that it has.
    pub ready: Option<Hash>,
    /// The match's epoch that its feed belongs to.
    pub feed: Option<(u32, Feed)>,
    pub feeds: u8,
    /// The files that it is waiting for, each with the next offset.
    pub fetching: VecDeque<(Hash, usize)>,
    /// They are too large to share a stream with chat and level changes.
    bulk: bool,
    /// It has been told goodbye, and is kept until then so that this arrives.
    pub closing: Option<Time>,
    pub active: Time,
    pub messages: Allowance,
    pub chat: Allowance,
    /// For what is costly to the server or tiresome to the others.
    pub favours: Allowance,
    inboxes: Vec<Inbox>,
    /// The newest report's tick, and the tick that it came in time for.
    heard: Option<(Tick, Tick)>,
    lag: u32,
}

impl Session {
    /// Inputs for further ahead than this many ticks are ignored.
    const FORESIGHT: u32 = 2 * units::TICKS_PER_SECOND;

    /// A request for more than this gets a transfer of its own.
    const BULK_BYTES: usize = 128 << 10;

    pub fn new(link: Link, key: Key, now: Time) -> Self {
        let (profiles, seats, fetching, inboxes, (messages, chat, favours)) = Default::default();
        let (token, ready, feed, closing, heard) = (None, None, None, None, None);
        Self {
            link,
            key,
            since: now,
            token,
            profiles,
            seats,
            ready,
            feed,
            feeds: 0,
            fetching,
            bulk: false,
            closing,
            active: now,
            messages,
            chat,
            favours,
            inboxes,
            heard,
            lag: 0,
        }
    }

    /// Whether it has players, seated or on their way.
    pub fn is_guest(&self) -> bool {
        !self.profiles.is_empty() && self.closing.is_none()
    }

    pub fn tell(&mut self, text: Text) {
        self.link.send(&Down::Notice(None, crate::world::Notice::Chat(text)));
    }

    pub fn part(&mut self, why: Parting, now: Time) {
        self.link.send(&Down::Goodbye(why));
        self.closing = Some(now + self.link.round_trip() * 4 + std::time::Duration::from_millis(500));
        self.fetching.clear();
        self.feed = None;
    }

    /// Takes a report that came in time for the tick `next`.
    pub fn hear(&mut self, report: &Report, next: Tick, now: Time) {
        if let Some((_, feed)) = self.feed.as_mut().filter(|(_, feed)| feed.epoch == report.epoch) {
            feed.acknowledge(report.receipt);
            feed.focus = report.focus.map(|focus| IVec2::from(focus) * units::PX);
        }
        let known = self.heard.map(|(tick, _)| tick);
        if Some(report.tick) <= known || report.tick > next + Self::FORESIGHT {
            return;
        }
        (self.heard, self.lag) = (Some((report.tick, next)), report.lag.into());
        self.inboxes.resize_with(self.seats.len(), Inbox::default);
        for stroke in report.strokes.iter().take(Report::MOST_STROKES) {
            let tick = report.tick - stroke.age.into();
            if let Some(inbox) = self.inboxes.get_mut(usize::from(stroke.player)).filter(|_| Some(tick) > known) {
                inbox.strokes.insert(tick, (stroke.input, tick - stroke.lag.into()));
                self.active = now;
            }
        }
    }

    /// What the newest report's tick and its arrival are from this tick.
    pub fn heard(&self, tick: Tick) -> Option<(i32, i32)> {
        let from = |other: Tick| other.0.wrapping_sub(tick.0) as i32;
        self.heard.map(|(stamp, arrival)| (from(stamp), from(arrival)))
    }

    /// One input for each player on this tick, however many have come. A press that came late keeps its own stamps.
    pub fn take_inputs(&mut self, tick: Tick) -> impl Iterator<Item = Trigger> {
        let view = tick - self.lag;
        self.seats.iter().zip(&mut self.inboxes).map(move |(seat, inbox)| {
            let mut trigger = Trigger { seat: *seat, input: inbox.held, tick, view };
            while let Some(due) = inbox.strokes.first_entry().filter(|first| *first.key() <= tick) {
                let (stamp, (input, view)) = due.remove_entry();
                if input.pressed & !trigger.input.pressed & Input::FIRE != 0 {
                    (trigger.tick, trigger.view) = (stamp, view);
                }
                trigger.input = Input { pressed: trigger.input.pressed | input.pressed, ..input };
            }
            inbox.held = trigger.input.continued();
            trigger
        })
    }

    /// Starts on these files, each from its offset, in place of what it was waiting for.
    pub fn fetch(&mut self, content: &Content, files: Vec<(Hash, u32)>) {
        self.fetching = files.into_iter().take(Up::MOST_FILES).map(|(hash, offset)| (hash, offset as usize)).collect();
        let left = |(hash, offset): &(Hash, usize)| {
            content.blobs.get(hash).map_or(0, |blob| blob.len().saturating_sub(*offset))
        };
        self.bulk = self.fetching.iter().map(left).sum::<usize>() > Self::BULK_BYTES;
    }

    /// Queues the next piece of its download, if its link has room and `allowed` those bytes.
    pub fn send_piece(&mut self, content: &Content, mut allowed: impl FnMut(usize) -> bool) -> bool {
        while let Some((hash, offset)) =
            self.fetching.front_mut().filter(|_| self.link.backlog() < 5 * Down::PIECE_BYTES)
        {
            let rest = content.blobs.get(hash).and_then(|blob| blob.get(*offset..)).unwrap_or_default();
            let piece = &rest[..rest.len().min(Down::PIECE_BYTES)];
            if piece.is_empty() {
                self.fetching.pop_front();
            } else if allowed(piece.len()) {
                let message = Down::Piece { hash: *hash, offset: *offset as u32, bytes: Packed::new(piece) };
                if self.bulk {
                    self.link.send_bulk(&message)
                } else {
                    self.link.send(&message)
                }
                *offset += piece.len();
                return true;
            } else {
                break;
            }
        }
        false
    }
}
