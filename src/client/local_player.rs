//! The input of one player on this machine, and the prediction of their avatar.

use std::collections::VecDeque;

use glam::Vec2;

use super::predictor::{MAX_LEAD, SNAP_PX};
use crate::{
    frame::OwnAvatar,
    net::update::InputChange,
    world::{Body, Input, MAX_REWIND, Pilot, Seat, Tick, World, units},
};

/// The server may judge a shot this many ticks earlier than it was shown, and it is still the same shot.
const SHOT_TOLERANCE: u32 = 2;

#[derive(Clone, Copy)]
struct TickInput {
    tick: Tick,
    input: Input,
}

/// A change of input that the server has not acknowledged.
#[derive(Clone, Copy)]
struct PendingChange {
    tick: Tick,
    /// How many ticks further back the player saw others.
    lag: u8,
    input: Input,
}

#[derive(Default)]
pub(super) struct LocalPlayer {
    pub seat: Seat,
    /// For the next tick.
    pub input: Input,
    /// The input of each tick that the replica has not reached, and before that the last that it has.
    history: VecDeque<TickInput>,
    pending: VecDeque<PendingChange>,
    /// With the predicted body, the state of the predicted avatar.
    pub pilot: Pilot,
    /// The tick at which the predicted avatar spawned.
    born: Tick,
    pub loaded_at: Tick,
    /// The ticks of shots that were shown before the server confirmed them.
    shown_shots: VecDeque<Tick>,
    /// How far the avatar is drawn from where it is predicted, in px. A correction lands here, and fades.
    pub error: Vec2,
}

impl LocalPlayer {
    /// Uses up the input for a tick, and notes it for the server if it differs from the last.
    pub fn take_input(&mut self, tick: Tick, replica_tick: Tick) -> Input {
        let input = self.input;
        self.input = input.continued();
        let is_change = self
            .history
            .back()
            .is_none_or(|last| last.input.continued() != input);
        if is_change {
            self.pending.push_back(PendingChange {
                tick,
                lag: clamp_to_byte(tick.since(replica_tick)),
                input,
            });
            self.pending
                .retain(|change| tick.since(change.tick) <= u8::MAX.into());
        }
        self.history.push_back(TickInput { tick, input });
        input
    }

    /// The server has had all inputs up to this tick.
    pub fn acknowledge(&mut self, tick: Tick) {
        self.pending.retain(|change| change.tick > tick);
    }

    pub fn last_change(&self) -> Option<Tick> {
        self.pending.back().map(|change| change.tick)
    }

    /// The newest changes that the server may lack, for a packet of the tick `now`.
    pub fn changes(
        &self,
        player: u8,
        now: Tick,
        max_count: usize,
    ) -> impl Iterator<Item = InputChange> {
        let newest = self
            .pending
            .iter()
            .skip(self.pending.len().saturating_sub(max_count));
        newest.map(move |change| InputChange {
            player,
            age: clamp_to_byte(now.since(change.tick)),
            lag: change.lag,
            input: change.input,
        })
    }

    /// Puts the prediction back to the replica, and forgets the inputs that this has passed.
    pub fn rewind(&mut self, world: &World) {
        while self
            .history
            .get(1)
            .is_some_and(|second| second.tick <= world.tick)
        {
            self.history.pop_front();
        }
        self.pilot = world.pilots[self.seat.index()];
    }

    /// The input that was used for a predicted tick.
    pub fn input_at(&self, tick: Tick) -> Option<Input> {
        let index = self
            .history
            .binary_search_by_key(&tick, |past| past.tick)
            .ok()?;
        Some(self.history[index].input)
    }
    /// Whether the avatar in the world is another than the one that was predicted.
    pub fn notice_respawn(&mut self, world: &World) -> bool {
        let born = world.entities[self.seat.index()].born;
        std::mem::replace(&mut self.born, born) != born
    }

    /// Shows the avatar where it is predicted, at once. A fresh one is loaded, unless it has fired already.
    pub fn snap(&mut self) {
        self.error = Vec2::ZERO;
        if self
            .shown_shots
            .back()
            .is_none_or(|shot| *shot <= self.born)
        {
            self.loaded_at = Tick(0);
        }
    }

    pub fn note_shown_shot(&mut self, tick: Tick, reload: u32) {
        self.loaded_at = tick + reload.max(1);
        self.shown_shots.retain(|shown| *shown + MAX_LEAD > tick);
        self.shown_shots.push_back(tick);
    }

    /// The server has judged a shot. Returns whether that has been shown already.
    pub fn confirm_shot(&mut self, tick: Tick, reload: u32) -> bool {
        self.shown_shots.retain(|shown| *shown + MAX_REWIND >= tick);
        let was_shown = self
            .shown_shots
            .pop_front_if(|shown| *shown <= tick + SHOT_TOLERANCE)
            .is_some();
        if !was_shown {
            self.loaded_at = self.loaded_at.max(tick + reload);
        }
        was_shown
    }

    /// The avatar as it is drawn, `lead` of a tick after `body`, which is at `tick`.
    pub fn shown(&self, world: &World, body: Body, tick: Tick, lead: f32) -> OwnAvatar {
        // The coming tick is tried with the input as it is now, so that a key shows in the very next frame.
        let mut next = body;
        let mut pilot = self.pilot;
        if body.exists() {
            world.step_avatar(
                self.seat,
                &mut next,
                &mut pilot,
                Some(&self.input),
                tick + 1,
            );
        }
        let mut stride = units::px(next.pos - body.pos);
        if stride.length() >= SNAP_PX {
            // It wraps round an edge.
            stride = Vec2::ZERO;
        }
        OwnAvatar {
            seat: self.seat,
            pos: units::px(body.pos) + stride * lead + self.error,
            aim: pilot.aim,
            loaded_at: self.loaded_at,
            vel: next.vel,
            moves: pilot.moves,
        }
    }
}

pub(super) fn clamp_to_byte(ticks: u32) -> u8 {
    ticks.min(u8::MAX.into()) as u8
}
