//! What changed in a tick, for the server to pass on. Also where ballistic and driven entities are told apart.

use std::collections::BTreeMap;

use glam::{I16Vec2, IVec2};
use serde::{Deserialize, Serialize};

use super::{
    Angle, Cell, Limit, MAX_REWIND, MoveKeys, Notice, Outcome, Seat, Slot, Text, World, units,
};
use crate::content::{Color, Effect, Id, Motion, Sound, limits};

/// The bits that say what happened to an entity. Those below are its [`Properties`](super::Properties)'.
pub struct Dirty;

impl Dirty {
    pub const PROPERTIES: u32 = Self::NEW - 1;
    /// It appeared, or changed its look.
    pub const NEW: u32 = 1 << 24;
    pub const GONE: u32 = 1 << 25;
    pub const DIED: u32 = 1 << 26;
    /// Something other than its own motion changed its place, velocity or aim.
    pub const MOVED: u32 = 1 << 27;
    /// It became driven, or ballistic again.
    pub const DRIVEN_CHANGED: u32 = 1 << 28;
    /// An analogue stick or a mouse steered it.
    pub(super) const NUDGED: u32 = 1 << 29;
}

/// Where a cue happens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Spot {
    /// In px.
    At(I16Vec2),
    On(Slot),
}

/// A passing sight or sound for everyone near.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cue {
    Effect {
        effect: Id<Effect>,
        spot: Spot,
        color: Option<Color>,
    },
    Sound {
        sound: Id<Sound>,
        pos: Option<I16Vec2>,
    },
    Popup {
        text: Text,
        pos: I16Vec2,
        color: Color,
    },
    Feed {
        killer: Option<Seat>,
        victim: Seat,
    },
    /// A moment for a replay's timeline, with whom to watch.
    Mark {
        text: Text,
        seat: Option<Seat>,
    },
    /// A player's timed run begins, or is finished.
    Run {
        seat: Seat,
        is_finished: bool,
    },
}

/// Neighbouring tiles, counted along the rows, that became the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileRun {
    pub first: u32,
    pub len: u32,
    pub cell: Cell,
}

/// An avatar's stick or aim changed before the tick's motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Steering {
    pub seat: Seat,
    pub stick: [i8; 2],
    /// These two only if they changed.
    pub aim: Option<Angle>,
    pub keys: Option<MoveKeys>,
}

/// Where a shot was fired from, and which way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Muzzle {
    pub pos: IVec2,
    pub aim: Angle,
}

#[derive(Clone, Copy, Debug)]
pub struct Firing {
    pub seat: Seat,
    pub muzzle: Muzzle,
}

#[derive(Clone, Copy, Debug)]
pub struct EntityChange {
    pub slot: Slot,
    /// See [`Dirty`].
    pub bits: u32,
}

impl EntityChange {
    pub fn has(&self, bits: u32) -> bool {
        self.bits & bits != 0
    }
}

#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub steered: Vec<Steering>,
    pub fired: Vec<Firing>,
    /// The avatars that started a move, or let go of a hook.
    pub moved: Vec<Seat>,
    pub entities: Vec<EntityChange>,
    /// The entities that lost health.
    pub hurt: Vec<Slot>,
    /// The bits of the fields of each [`Player`](super::Player) that changed.
    pub stats: BTreeMap<Seat, u32>,
    pub tiles: Vec<TileRun>,
    pub cues: Vec<Cue>,
    /// For one player, or for all.
    pub notices: Vec<(Option<Seat>, Notice)>,
    /// How many of those are lines of chat or sounds.
    passing_notices: usize,
    pub attractors: bool,
    pub outcome: bool,
    pub pause: bool,
}

impl World {
    /// An entity is driven once it has been moved this many times, each within `STREAK_GAP` ticks of the last.
    const STREAK: u8 = 6;
    const STREAK_GAP: u32 = 4;
    /// It is ballistic again after this many ticks of being left alone.
    const CALM_TICKS: u32 = 20;
    /// The most cues, and the most passing notices, in one tick.
    const MAX_CUES: usize = 4096;

    #[inline]
    pub(super) fn mark(&mut self, slot: Slot, bits: u32) {
        let dirty = &mut self.bodies[slot.index()].dirty;
        if *dirty == 0 {
            // Its bits are filled in when the tick is closed.
            self.changes.entities.push(EntityChange { slot, bits: 0 });
        }
        *dirty |= bits;
    }

    /// Clients apply a tick's changes after its motion. Whatever a change from before the motion may deflect, such as
    /// a speed that a menu choice set, is therefore sent afresh.
    pub(super) fn restate_early_changes(&mut self) {
        let slots: Vec<Slot> = if self.changes.attractors || !self.changes.tiles.is_empty() {
            (0..self.bodies.len() as u32)
                .map(Slot)
                .filter(|slot| self.exists(*slot))
                .collect()
        } else {
            let changed = self.changes.entities.iter().map(|change| change.slot);
            changed
                .filter(|slot| self.body(*slot).dirty & Dirty::PROPERTIES != 0)
                .collect()
        };
        for slot in slots {
            self.mark(slot, Dirty::MOVED);
        }
    }

    pub fn cue(&mut self, cue: Cue) {
        if self.changes.cues.len() < Self::MAX_CUES {
            self.changes.cues.push(cue);
        } else {
            self.note_limit(Limit::Cues);
        }
    }

    /// Tells one player, or all. What changes nothing is not passed on.
    pub fn notify(&mut self, to: Option<Seat>, notice: Notice) {
        if matches!(notice, Notice::Chat(_) | Notice::Sound(_)) {
            if self.changes.passing_notices >= Self::MAX_CUES {
                return self.note_limit(Limit::Messages);
            }
            self.changes.passing_notices += 1;
        } else if self.screens.apply(to, &notice) {
            self.changes
                .notices
                .retain(|(whose, old)| *whose != to || !notice.replaces(old));
        } else {
            return;
        }
        self.changes.notices.push((to, notice));
    }

    /// The first outcome stands. Returns whether this was it.
    pub fn decide(&mut self, outcome: Outcome) -> bool {
        let first = self.outcome == Outcome::Running;
        if first {
            self.outcome = outcome;
            self.changes.outcome = true;
        }
        first
    }

    pub fn set_tile(&mut self, index: u32, cell: Cell) {
        let Some(old) = self
            .stage
            .cells
            .get_mut(index as usize)
            .filter(|old| **old != cell)
        else {
            return;
        };
        *old = cell;
        self.stage.edits += 1;
        self.stage.notice_surface(cell);
        match self.changes.tiles.last_mut() {
            Some(run) if run.cell == cell && run.first + run.len == index => run.len += 1,
            _ => self.changes.tiles.push(TileRun {
                first: index,
                len: 1,
                cell,
            }),
        }
    }

    /// The cues and notices so far, without closing the tick.
    pub fn take_cues_and_notices(&mut self) -> (Vec<Cue>, Vec<(Option<Seat>, Notice)>) {
        self.changes.passing_notices = 0;
        (
            std::mem::take(&mut self.changes.cues),
            std::mem::take(&mut self.changes.notices),
        )
    }

    /// Closes a tick.
    pub fn take_changes(&mut self) -> Changes {
        self.drop_loose_lines();
        self.release_calm_entities();
        let mut changes = std::mem::take(&mut self.changes);
        let freed_before = self.freed.len();
        for change in &mut changes.entities {
            change.bits = self.settle(change.slot);
        }
        changes.entities.retain(|change| change.bits != 0);
        if self.freed.len() > freed_before {
            self.order.retain(|slot| self.bodies[slot.index()].exists());
        }
        if self.keeps_history {
            self.record_history();
        }
        changes
    }

    /// Makes those driven entities ballistic again that nothing has moved for a while.
    fn release_calm_entities(&mut self) {
        let mut driven = std::mem::take(&mut self.driven);
        for slot in &driven {
            let body = &mut self.bodies[slot.index()];
            let is_calm = body.dirty == 0 && self.tick.since(body.moved_at) > Self::CALM_TICKS;
            // A crowd that seeks turns whenever its target does, so sending each one's course afresh would be wasted.
            let seeks = matches!(
                self.entities[slot.index()].properties.motion,
                Motion::Seek { .. } | Motion::Navigate { .. }
            );
            if body.driven && body.exists() && is_calm && !seeks {
                body.driven = false;
                body.streak = 0;
                self.mark(*slot, Dirty::DRIVEN_CHANGED);
            }
        }
        driven.retain(|slot| self.body(*slot).driven && self.exists(*slot));
        self.driven = driven;
    }

    /// Clears an entity's dirty bits, and returns those that clients need. It frees the slot of a bicho that has
    /// gone, and makes an entity driven that keeps being moved.
    fn settle(&mut self, slot: Slot) -> u32 {
        let stays_exact = slot.seat().is_none() && self.is_predicted_obstacle(slot);
        let body = &mut self.bodies[slot.index()];
        let mut bits = std::mem::take(&mut body.dirty);
        let is_bicho = slot.seat().is_none();
        if !body.exists() {
            if is_bicho {
                self.freed.push_back(slot);
            }
        } else if bits & (Dirty::MOVED | Dirty::NUDGED) != 0 {
            let continues_streak = self.tick.since(body.moved_at) <= Self::STREAK_GAP;
            body.streak = if continues_streak {
                body.streak.saturating_add(1)
            } else {
                1
            };
            body.moved_at = self.tick;
            if body.streak >= Self::STREAK && !body.driven && !stays_exact {
                body.driven = true;
                bits |= Dirty::DRIVEN_CHANGED;
                self.driven.push(slot);
            } else if body.driven && is_bicho {
                // Its samples will show that.
                bits &= !Dirty::MOVED;
            }
        }
        bits & !Dirty::NUDGED
    }

    /// The entities that have lost health since the last call, for a client's copy.
    pub fn take_hurt(&mut self) -> Vec<Slot> {
        std::mem::take(&mut self.changes.hurt)
    }

    /// Closes a tick of a client's copy, which is told where each entity goes. Returns the entities that changed.
    pub fn forget_changes(&mut self) -> impl Iterator<Item = Slot> + use<> {
        let changes = std::mem::take(&mut self.changes);
        for change in &changes.entities {
            self.bodies[change.slot.index()].dirty = 0;
        }
        if self.order.len() > self.population {
            self.order.retain(|slot| self.bodies[slot.index()].exists());
        }
        changes.entities.into_iter().map(|change| change.slot)
    }

    pub fn driven(&self) -> &[Slot] {
        &self.driven
    }

    /// Keeps the places of all that clients draw in the past.
    fn record_history(&mut self) {
        let full = self.history.len() > MAX_REWIND as usize;
        let mut places = if full {
            self.history.pop_back().unwrap_or_default()
        } else {
            Vec::new()
        };
        let streamed = self
            .driven
            .iter()
            .map(|slot| slot.index() + 1)
            .max()
            .unwrap_or(0);
        places.clear();
        places.extend(
            self.bodies[..streamed.max(limits::PLAYERS)]
                .iter()
                .map(|body| body.pos),
        );
        self.history.push_front(places);
    }

    /// A driven bicho's mean velocity over the last ticks, once the tick is closed.
    pub fn mean_velocity(&self, slot: Slot, ticks: usize) -> Option<IVec2> {
        let earlier = self.history.get(ticks)?.get(slot.index())?;
        let is_old_enough = self.tick.since(self.entities[slot.index()].born) as usize > ticks;
        is_old_enough.then(|| (self.body(slot).pos - *earlier) / ticks as i32)
    }

    /// Where an entity was at the end of an earlier tick, while the current one is under way.
    pub(super) fn place_at(&self, slot: Slot, tick: super::Tick) -> IVec2 {
        let body = self.body(slot);
        let back = self.tick.since(tick).min(MAX_REWIND);
        let kept = back
            .checked_sub(1)
            .and_then(|index| self.history.get(index as usize)?.get(slot.index()));
        kept.copied()
            .unwrap_or_else(|| units::within(body.pos - body.vel * back as i32, units::FARTHEST))
    }
}
