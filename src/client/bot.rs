//! A computer player at the keys of a real client.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Client, Event};
use crate::{
    net::{Time, message::ClientMessage},
    script::Brains,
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
        let Some(live) = client.live_mut().filter(|live| live.tick() != self.acted_at) else { return Vec::new() };
        let (events, seat, mut choice) = (live.take_events(), live.seats()[0], None);
        self.acted_at = live.tick();
        if let Some(brains) = &mut self.brains {
            let cue = |event: &Event| match *event {
                Event::Effect { effect, pos, on, .. } => {
                    Some(Cue::Effect(effect, on.map_or(Spot::At(pos.as_i16vec2()), Spot::On), None))
                }
                _ => None,
            };
            let cues: Vec<Cue> = events.iter().filter_map(cue).collect();
            let thought = live.as_drawn(|world| brains.think(world, &[seat], &cues)).pop().unwrap_or_default();
            (self.input, choice) = (thought.input, thought.choice);
        } else {
            if live.tick() >= self.turn_at {
                let (last, way) =
                    (self.input.stick, |rng: &mut Pcg64Mcg| [(); 2].map(|()| rng.random_range(-1..=1) * 127));
                self.input.stick = std::iter::repeat_with(|| way(&mut self.rng))
                    .find(|stick| *stick != last && *stick != [0, 0])
                    .unwrap_or(last);
                (self.input.aim, self.turn_at) =
                    (Angle(self.rng.random()), live.tick() + self.rng.random_range(15..=45));
            }
            self.input.pressed = if live.can_fire(0) { Input::FIRE } else { 0 };
        }
        live.set_input(0, self.input, now);
        if let Some((menu, item)) = choice {
            client.send(&ClientMessage::Choose { seat, menu, item });
        }
        events
    }
}
