//! What a tick sends: pieces of files, snapshots, notices and updates.

use super::{
    Server,
    feed::{Budget, Feed},
    session::Session,
};
use crate::{
    net::{
        LOCAL,
        message::{Down, Packed, Snapshot},
    },
    world::{Changes, units::TICKS_PER_SECOND},
};

impl Server {
    /// Gives each download a piece in turn, while their shared allowance lasts.
    pub(super) fn send_files(&mut self) {
        let (content, rate) = (self.game.content(), f64::from(self.config.download_kb_per_s.max(16)) * 1000.0);
        let mut fetching: Vec<&mut Session> =
            self.sessions.values_mut().filter(|session| !session.fetching.is_empty()).collect();
        let first = self.game.scripts.world().tick.0 as usize % fetching.len().max(1);
        fetching.rotate_left(first);
        let burst = rate / f64::from(TICKS_PER_SECOND) + Down::PIECE_BYTES as f64;
        while !fetching.is_empty() {
            fetching.retain_mut(|session| {
                session.send_piece(&content, |bytes| self.downloads.take(self.now, bytes as f64, rate, burst))
            });
        }
    }

    pub(super) fn replicate(&mut self, changes: &Changes) {
        let (world, offer) = (self.game.scripts.world(), self.game.content().offer.map(|offer| offer.hash));
        for (index, (address, session)) in self.sessions.iter_mut().enumerate() {
            let budget = match *address {
                LOCAL => Budget { usual: 64 << 10, burst: 64 },
                _ => Budget { usual: (self.config.update_bytes.0 as usize).max(32), burst: 10 },
            };
            // Half of the clients are updated on each tick. One in this process costs no traffic, so it gets all.
            let mut due = *address == LOCAL
                || (world.tick.0 as usize + session.seats.first().map_or(index, |seat| seat.index())).is_multiple_of(2);
            session.feed.take_if(|(epoch, feed)| *epoch != self.game.epoch || feed.is_swamped());
            if let Some((_, feed)) = &mut session.feed {
                feed.record(&world, changes);
                for (to, notice) in
                    changes.notices.iter().filter(|(to, _)| to.is_none_or(|seat| session.seats.contains(&seat)))
                {
                    session.link.send(&Down::Notice(*to, notice.clone()));
                }
            } else if let Some(catalog) =
                offer.filter(|_| session.ready == offer && !session.seats.is_empty() && session.closing.is_none())
            {
                session.feeds = session.feeds.wrapping_add(1);
                let snapshot = Snapshot::of(&world, &session.seats, session.feeds, catalog, self.lobby);
                session.link.send(&Down::Begin(Packed::new(&postcard::to_stdvec(&snapshot).unwrap_or_default())));
                session.feed = Some((self.game.epoch, Feed::new(session.feeds, session.seats.clone(), budget)));
                let said = changes.notices.iter().filter(|(to, notice)| {
                    matches!(notice, crate::world::Notice::Chat(_))
                        && to.is_none_or(|seat| session.seats.contains(&seat))
                });
                said.for_each(|(to, notice)| session.link.send(&Down::Notice(*to, notice.clone())));
                due = true;
            }
            if due || session.link.is_pressing() {
                let heard = session.heard(world.tick);
                let feed = session.feed.as_mut().filter(|_| due);
                let payloads =
                    feed.map(|(_, feed)| feed.update(&world, &session.link, heard, self.now)).unwrap_or_default();
                self.outbox
                    .extend(session.link.flush(self.now, payloads).into_iter().map(|datagram| (*address, datagram)));
            }
        }
    }
}
