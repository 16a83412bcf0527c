//! An avatar's moves: jumps, dashes and hooks. They are data, run by the same code on the server and in prediction.

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use super::{Body, Control, Input, Pilot, Seat, World, units};
use crate::content::{Along, Avatar, Hook, Move, Needs, limits};

/// The keys of an avatar's moves, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MoveKeys {
    pub held: u8,
    /// They went down for the coming tick, which uses them up.
    pub pressed: u8,
}

/// Counters, in ticks, for one move. They all run down to zero, so an avatar at rest has nothing to send.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct MoveTimers {
    cooldown: u16,
    /// A press is waiting until the move can act.
    waiting: u8,
    /// Its impulse is still the whole velocity.
    lasting: u8,
    /// It began a rise that letting go cuts short.
    can_be_cut: bool,
    /// It has been made since the last landing.
    is_spent: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MoveState {
    pub keys: MoveKeys,
    /// The bits of the moves that began on the last tick.
    pub started: u8,
    /// Where a hook has bitten.
    pub hook: Option<IVec2>,
    /// The index of the move that it belongs to.
    pub hook_move: u8,
    /// Ticks since the avatar last stood on something. It is the most after a jump, which uses up the grace.
    airborne: u8,
    timers: [MoveTimers; limits::MOVES],
}

impl MoveState {
    /// The ticks until a move may be made again.
    pub fn cooldown(&self, index: usize) -> u16 {
        self.timers[index].cooldown
    }

    /// The index of the move that is under way, if one is.
    pub fn active(&self) -> Option<usize> {
        let hooked = self.hook.map(|_| usize::from(self.hook_move));
        hooked.or(self.timers.iter().position(|timers| timers.lasting > 0))
    }
}

impl Avatar {
    /// Its moves, each with its action's name.
    pub fn move_list(&self) -> impl Iterator<Item = (&str, &Move)> {
        self.moves
            .iter()
            .take(limits::MOVES)
            .map(|(action, one)| (action.as_str(), one))
    }

    /// The moves whose bits are set.
    pub fn moves_in(&self, bits: u8) -> impl Iterator<Item = (&str, &Move)> {
        let numbered = self.move_list().enumerate();
        numbered
            .filter(move |(index, _)| bits >> index & 1 == 1)
            .map(|(_, one)| one)
    }
}

impl World {
    /// The keys of an avatar's moves after an input.
    pub(super) fn move_keys(&self, avatar: &Avatar, before: MoveKeys, input: &Input) -> MoveKeys {
        let mut keys = MoveKeys {
            held: 0,
            pressed: before.pressed,
        };
        for (index, (action, _)) in avatar.move_list().enumerate() {
            let Some((_, control)) = self.controls().find(|(name, _)| *name == action) else {
                continue;
            };
            let bit = 1 << index;
            let is_held = control.is_held(input);
            let was_pressed = match control {
                Control::Button(button) => input.pressed & button != 0,
                Control::Stick { .. } => is_held && before.held & bit == 0,
            };
            if is_held {
                keys.held |= bit;
            }
            if was_pressed {
                keys.pressed |= bit;
            }
        }
        keys
    }

    /// Runs an avatar's moves for one tick. Takes the velocity that its controls give it, and returns what it has.
    pub(super) fn run_moves(
        &self,
        seat: Seat,
        body: &Body,
        pilot: &mut Pilot,
        steered: DVec2,
    ) -> DVec2 {
        let can_move = self.properties(seat.slot()).can_move;
        let keys = pilot.moves.keys;
        // On the way up through a platform it stands on nothing.
        let is_grounded = body.vel.y >= 0 && self.stage.supports(body, false);
        let state = &mut pilot.moves;
        state.keys.pressed = 0;
        state.started = 0;
        state.airborne = if is_grounded {
            0
        } else {
            state.airborne.saturating_add(1)
        };

        let mut vel = steered;
        for (index, (_, one)) in self.avatar(seat).move_list().enumerate() {
            let is_held = can_move && keys.held >> index & 1 == 1;
            let timers = &mut pilot.moves.timers[index];
            timers.count_down(is_grounded);
            if can_move && keys.pressed >> index & 1 == 1 {
                timers.waiting = units::ticks(one.grace.0) as u8 + 1;
            }
            if timers.lasting > 0 {
                vel = (body.vel - pilot.drift).as_dvec2();
            }
            if pilot.moves.may_start(index, one) {
                vel = self.start_move(index, one, body, pilot, vel);
            }
            vel = pilot.moves.go_on(index, one, is_held, body, vel);
        }
        vel
    }

    fn start_move(
        &self,
        index: usize,
        one: &Move,
        body: &Body,
        pilot: &mut Pilot,
        vel: DVec2,
    ) -> DVec2 {
        if let Some(hook) = &one.hook {
            let Some(bite) = self.bite(hook, body.pos, pilot.aim.heading()) else {
                return vel;
            };
            pilot.moves.hook = Some(bite);
            pilot.moves.hook_move = index as u8;
        }
        let x_axis = match one.along {
            Along::Level => DVec2::X,
            Along::Aim => pilot.aim.heading(),
            Along::Stick => {
                DVec2::from(pilot.stick.map(f64::from)).normalize_or(pilot.aim.heading())
            }
        };
        let impulse = x_axis.rotate(units::velocity(one.impulse.px()).as_dvec2());
        let lasting = units::ticks(one.lasts.0) as u8;
        pilot.moves.started |= 1 << index;
        pilot.moves.timers[index] = MoveTimers {
            cooldown: units::ticks(one.cooldown.0) as u16,
            waiting: 0,
            lasting,
            can_be_cut: one.cut.0 < 1.0,
            is_spent: one.needs == Needs::Air,
        };
        if one.needs == Needs::Ground {
            pilot.moves.airborne = u8::MAX;
        }
        if lasting > 0 {
            return impulse;
        }
        let direction = impulse.normalize_or_zero();
        vel + direction * (impulse.length() - vel.dot(direction)).max(0.0)
    }

    /// Where a hook that is thrown from a place bites, if it does.
    pub fn bite(&self, hook: &Hook, from: IVec2, direction: DVec2) -> Option<IVec2> {
        if self.stage.tile == 0 {
            return None;
        }
        let reach = units::round(direction * f64::from(units::length(hook.range.0)));
        let mut tile = None;
        let ray = self.stage.cast_until(from, from + reach, |square| {
            let cell = self.stage.cell(square);
            tile = cell.tile().filter(|_| cell.is_solid());
            cell.is_solid()
        });
        let tags = &self.catalog.tiles[tile?].tags;
        hook.tag
            .as_ref()
            .is_none_or(|tag| tags.contains(tag))
            .then_some(ray.end)
    }
}

impl MoveTimers {
    fn count_down(&mut self, is_grounded: bool) {
        self.cooldown = self.cooldown.saturating_sub(1);
        self.waiting = self.waiting.saturating_sub(1);
        self.lasting = self.lasting.saturating_sub(1);
        self.is_spent &= !is_grounded;
    }
}

impl MoveState {
    fn may_start(&self, index: usize, one: &Move) -> bool {
        let timers = self.timers[index];
        let has_footing = match one.needs {
            Needs::Nothing => true,
            Needs::Ground => u32::from(self.airborne) <= units::ticks(one.grace.0),
            Needs::Air => self.airborne > 0 && !timers.is_spent,
        };
        timers.waiting > 0 && timers.cooldown == 0 && has_footing
    }

    /// What holding or releasing the key does to a move that has begun.
    fn go_on(
        &mut self,
        index: usize,
        one: &Move,
        is_held: bool,
        body: &Body,
        mut vel: DVec2,
    ) -> DVec2 {
        let timers = &mut self.timers[index];
        let is_rising = vel.y < 0.0;
        if timers.can_be_cut && is_rising && !is_held {
            vel.y *= f64::from(one.cut.0);
        }
        timers.can_be_cut &= is_rising && is_held;

        let (Some(hook), Some(bite)) = (&one.hook, self.hook) else {
            return vel;
        };
        if usize::from(self.hook_move) != index {
            return vel;
        }
        if !is_held {
            self.hook = None;
            self.hook_move = 0;
            return vel;
        }
        let toward = (bite.as_dvec2() - body.pos.as_dvec2()).normalize_or_zero();
        vel -= vel.reject_from_normalized(toward) * f64::from(hook.drag.0)
            / f64::from(units::TICKS_PER_SECOND);
        let speed_to_gain = f64::from(units::speed(hook.speed.0)) - vel.dot(toward);
        vel + toward * speed_to_gain.clamp(0.0, units::acceleration(hook.pull.0))
    }
}
