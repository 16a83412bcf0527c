//! What a tick sends to each client: a snapshot or the tick's changes, and notices.

use super::{
    Server,
    replicator::{Replicator, UpdateBudget},
    session::Session,
};
use crate::{
    content::Hash,
    net::{
        Datagram, Time,
        message::{Compressed, ServerMessage, Snapshot},
    },
    world::{Changes, Notice, World},
};

/// The player in this process costs no traffic.
const HOST_BUDGET: UpdateBudget = UpdateBudget {
    usual: 64 << 10,
    burst: 64,
};
const REMOTE_BURST: usize = 10;
const MIN_UPDATE_BYTES: usize = 32;

/// A tick, as each session is told of it.
struct TickNews<'a> {
    world: &'a World,
    changes: &'a Changes,
    /// See [`crate::game::Match::epoch`].
    match_epoch: u32,
    catalog: Option<Hash>,
    in_lobby: bool,
    remote_budget: UpdateBudget,
}

impl Server {
    /// There are no `changes` until the match has started.
    pub(super) fn send_updates(&mut self, changes: Option<&Changes>) {
        let world = self.game.world();
        let usual = (self.config.update_bytes.0 as usize).max(MIN_UPDATE_BYTES);
        let news = changes.map(|changes| TickNews {
            world,
            changes,
            match_epoch: self.game.epoch(),
            catalog: self.game.content().offer.map(|offer| offer.hash),
            in_lobby: self.in_lobby,
            remote_budget: UpdateBudget {
                usual,
                burst: REMOTE_BURST,
            },
        });
        for session in self.sessions.values_mut() {
            let has_begun = news.as_ref().is_some_and(|news| session.record(news));
            // Half of the clients are updated on each tick, to spread the work.
            let turn = session.seats.first().map_or(0, |seat| seat.index()) + world.tick.0 as usize;
            let is_due = has_begun || news.is_none() || session.is_host() || turn.is_multiple_of(2);
            if is_due || session.link.wants_flush() {
                let update = if is_due {
                    session.update(world, self.now)
                } else {
                    Vec::new()
                };
                let datagrams = session.link.flush(self.now, update);
                self.outgoing
                    .extend(datagrams.into_iter().map(|bytes| Datagram {
                        route: session.route,
                        bytes,
                    }));
            }
        }
    }
}

impl Session {
    /// Adds a tick to what the client will be told. Returns whether it had to begin afresh, with a snapshot.
    fn record(&mut self, news: &TickNews) -> bool {
        if self.is_backed_up() {
            self.replicator = None;
            return false;
        }
        self.replicator.take_if(|replicator| {
            replicator.match_epoch != news.match_epoch || replicator.is_swamped()
        });
        if let Some(replicator) = &mut self.replicator {
            replicator.record(news.world, news.changes);
            self.send_notices(news.changes, |_| true);
            return false;
        }
        if !self.is_seated() {
            return false;
        }
        // The snapshot will hold the HUD, the menus and the music as they are by then.
        let catalog = news.catalog.filter(|_| self.catalog == news.catalog);
        if let Some(catalog) = catalog {
            self.send_snapshot(news, catalog);
        }
        self.send_notices(news.changes, |notice| matches!(notice, Notice::Chat(_)));
        catalog.is_some()
    }

    fn send_snapshot(&mut self, news: &TickNews, catalog: Hash) {
        self.snapshots = self.snapshots.wrapping_add(1);
        let snapshot = Snapshot::of(
            news.world,
            &self.seats,
            self.snapshots,
            catalog,
            news.in_lobby,
        );
        self.link.send(&ServerMessage::Begin(Compressed::new(
            &postcard::to_stdvec(&snapshot).unwrap_or_default(),
        )));
        let budget = if self.is_host() {
            HOST_BUDGET
        } else {
            news.remote_budget
        };
        let mut replicator =
            Replicator::new(self.snapshots, news.match_epoch, self.seats.clone(), budget);
        replicator.paused_ticks = news.world.pause.ticks;
        self.replicator = Some(replicator);
    }

    fn send_notices(&mut self, changes: &Changes, wanted: impl Fn(&Notice) -> bool) {
        for (to, notice) in &changes.notices {
            if wanted(notice) && to.is_none_or(|seat| self.seats.contains(&seat)) {
                self.link.send(&ServerMessage::Notice(*to, notice.clone()));
            }
        }
    }

    fn update(&mut self, world: &World, now: Time) -> Vec<Vec<u8>> {
        let Some(replicator) = &mut self.replicator else {
            return Vec::new();
        };
        replicator.update(world, &self.link, self.inputs.timing(world.tick), now)
    }
}
