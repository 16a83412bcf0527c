//! A computer player at the keys of a real client.

use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Client, Predictor};
use crate::{
    frame::Event,
    net::{Time, message::ClientMessage},
    script::{Brains, Choice},
    world::{Angle, Cue, Input, Spot, Tick},
};

pub struct Bot {
    /// Without any, it is restless: it knows no rules, turns about twice a second and fires whenever it can.
    pub brains: Option<Brains>,
    rng: Pcg64Mcg,
    input: Input,
    turn_at: Tick,
    acted_at: Tick,
}

impl Bot {
    pub fn new(brains: Option<Brains>, seed: u64) -> Self {
        Self {
            brains,
            rng: Pcg64Mcg::seed_from_u64(seed),
            input: Input::default(),
            turn_at: Tick(0),
            acted_at: Tick(0),
        }
    }

    /// Acts, if the client has reached a new tick. Returns the events that it has seen since it last did.
    pub fn act(&mut self, client: &mut Client, now: Time) -> Vec<Event> {
        let Some(predictor) = client.predictor_mut() else {
            return Vec::new();
        };
        if predictor.tick() == self.acted_at {
            return Vec::new();
        }
        self.acted_at = predictor.tick();
        let events = predictor.take_events();
        let seat = predictor.seats()[0];
        let mut choice = None;
        let mut button = None;
        if let Some(brains) = &mut self.brains {
            let cues: Vec<Cue> = events.iter().filter_map(as_cue).collect();
            let mut thoughts =
                predictor.with_predicted_world(|world| brains.think(world, &[seat], &cues));
            let thought = thoughts.pop().unwrap_or_default();
            self.input = thought.input;
            choice = thought.choice;
            button = thought.button;
        } else {
            self.fidget(predictor);
        }
        predictor.set_input(0, self.input, now);
        if let Some(Choice { menu, item }) = choice {
            client.send(&ClientMessage::Choose { seat, menu, item });
        }
        if let Some(button) = button {
            client.send(&ClientMessage::Press { seat, button });
        }
        events
    }

    fn fidget(&mut self, predictor: &Predictor) {
        const TICKS_BETWEEN_TURNS: RangeInclusive<u32> = 15..=45;
        if predictor.tick() >= self.turn_at {
            let last = self.input.stick;
            while self.input.stick == last || self.input.stick == [0, 0] {
                self.input.stick =
                    std::array::from_fn(|_| self.rng.random_range(-1..=1) * Input::FULL_TILT);
            }
            self.input.aim = Angle(self.rng.random());
            self.turn_at = predictor.tick() + self.rng.random_range(TICKS_BETWEEN_TURNS);
        }
        self.input.pressed = if predictor.can_fire(0) {
            Input::FIRE
        } else {
            0
        };
    }
}

/// An effect, in the form in which brains on a server get it.
fn as_cue(event: &Event) -> Option<Cue> {
    let Event::Effect {
        effect, pos, on, ..
    } = *event
    else {
        return None;
    };
    let spot = on.map_or(Spot::At(pos.as_i16vec2()), Spot::On);
    Some(Cue::Effect {
        effect,
        spot,
        color: None,
    })
}
