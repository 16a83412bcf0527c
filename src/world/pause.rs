//! Pausing. Ticks go on, so that the clients' clocks do, but nothing in the arena changes by itself.

use serde::{Deserialize, Serialize};

use super::{MotionClass, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pause {
    pub is_on: bool,
    /// How many of this level's ticks have been paused.
    pub ticks: u32,
}

impl World {
    /// It holds from the next tick. Call it only at the end of a tick, which is when clients are told.
    pub fn set_paused(&mut self, is_on: bool) {
        self.changes.pause |= self.pause.is_on != is_on;
        self.pause.is_on = is_on;
    }

    /// Lets a paused tick pass: what was due at some tick is now due one later. Clients do the same.
    pub(super) fn wait_out_tick(&mut self) {
        self.pause.ticks += 1;
        for pilot in &mut self.pilots {
            pilot.moves.keys.pressed = 0;
            pilot.moves.started = 0;
            if pilot.loaded_at >= self.tick {
                pilot.loaded_at = pilot.loaded_at + 1;
            }
        }
        for (body, entity) in self.bodies.iter().zip(&mut self.entities) {
            if body.class != MotionClass::General {
                continue;
            }
            if let Some(kick) = &mut entity.properties.kick {
                kick.at = kick.at + 1;
            }
            if let Some(pull) = &mut entity.properties.pull {
                pull.from = pull.from + 1;
                pull.until = pull.until + 1;
            }
        }
        for attractor in &mut self.attractors {
            attractor.postpone();
        }
    }
}
