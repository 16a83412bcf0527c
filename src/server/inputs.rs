//! A connection's inputs, which wait here for their ticks.

use std::collections::BTreeMap;

use crate::{
    net::update::{InputPacket, InputTiming},
    world::{Input, Seat, StampedInput, Tick, units},
};

/// Inputs for further ahead than this many ticks are ignored.
const MAX_LEAD: u32 = 2 * units::TICKS_PER_SECOND;

struct Queued {
    input: Input,
    /// The tick at which the player saw others.
    view: Tick,
}

#[derive(Default)]
struct PlayerInputs {
    changes: BTreeMap<Tick, Queued>,
    /// What goes on until the next change.
    held: Input,
}

#[derive(Clone, Copy)]
struct NewestPacket {
    /// The client's predicted tick.
    tick: Tick,
    /// The server's tick that it came in time for.
    arrival: Tick,
    view_lag: u32,
}

#[derive(Default)]
pub struct InputQueue {
    players: Vec<PlayerInputs>,
    newest: Option<NewestPacket>,
}

impl InputQueue {
    /// Takes a packet that came in time for `next_tick`. Returns whether any player did something new in it.
    pub fn push(&mut self, packet: &InputPacket, players: usize, next_tick: Tick) -> bool {
        let known_until = self.newest.map(|newest| newest.tick);
        if Some(packet.tick) <= known_until || packet.tick > next_tick + MAX_LEAD {
            return false;
        }
        self.newest = Some(NewestPacket {
            tick: packet.tick,
            arrival: next_tick,
            view_lag: packet.lag.into(),
        });
        self.players.resize_with(players, PlayerInputs::default);
        let mut changed = false;
        for change in packet.changes.iter().take(InputPacket::MAX_CHANGES) {
            let tick = packet.tick - change.age.into();
            if Some(tick) > known_until
                && let Some(player) = self.players.get_mut(usize::from(change.player))
            {
                player.changes.insert(
                    tick,
                    Queued {
                        input: change.input,
                        view: tick - change.lag.into(),
                    },
                );
                changed = true;
            }
        }
        changed
    }

    /// For an update of this tick.
    pub fn timing(&self, tick: Tick) -> Option<InputTiming> {
        let from_tick = |other: Tick| other.0.wrapping_sub(tick.0) as i32;
        self.newest.map(|newest| InputTiming {
            newest: from_tick(newest.tick),
            arrival: from_tick(newest.arrival),
        })
    }

    /// One input for each player on this tick, however many have come. A press that came late keeps its own stamps.
    pub fn take(&mut self, seats: &[Seat], tick: Tick) -> impl Iterator<Item = StampedInput> {
        let view = tick - self.newest.map_or(0, |newest| newest.view_lag);
        seats
            .iter()
            .zip(&mut self.players)
            .map(move |(seat, player)| {
                let mut stamped = StampedInput {
                    seat: *seat,
                    input: player.held,
                    tick,
                    view,
                };
                while let Some(due) = player
                    .changes
                    .first_entry()
                    .filter(|first| *first.key() <= tick)
                {
                    let (stamp, Queued { input, view }) = due.remove_entry();
                    let is_first_shot = input.pressed & !stamped.input.pressed & Input::FIRE != 0;
                    if is_first_shot {
                        stamped.tick = stamp;
                        stamped.view = view;
                    }
                    stamped.input = Input {
                        pressed: stamped.input.pressed | input.pressed,
                        ..input
                    };
                }
                player.held = stamped.input.continued();
                stamped
            })
    }
}
