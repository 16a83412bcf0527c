//! Which keys or gamepad each player at this machine has, and how they are named on the screen.

use super::{Devices, Pad, gamepad, key_names};
use crate::{
    content::{Catalog, Mode},
    view::{
        Settings,
        lang::{self, tf},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Controller {
    /// One of the four sets of keys.
    Keys(usize),
    Pad(usize),
}

impl Controller {
    /// How it moves and fires.
    pub fn describe(self, settings: &Settings) -> String {
        match self {
            Self::Keys(set) => {
                let first_key = |action| settings.keys_of(set, action, None).first().copied();
                let moves: Vec<&str> = ["up", "left", "down", "right"]
                    .into_iter()
                    .filter_map(first_key)
                    .collect();
                tf(
                    "[{1}] Move   [{2}] Fire",
                    &[
                        &key_names(&moves),
                        &key_names(&settings.keys_of(set, "fire", None)),
                    ],
                )
            }
            Self::Pad(index) => tf(
                "Gamepad {1}: the stick moves, and A fires",
                &[&(index + 1).to_string()],
            ),
        }
    }

    /// Each of a mode's actions, with its key or button.
    pub fn action_hints(self, settings: &Settings, mode: &Mode, catalog: &Catalog) -> Vec<String> {
        let mut hints = Vec::new();
        for (index, action) in mode.actions.iter().enumerate() {
            let name = match self {
                Self::Keys(set) => key_names(&settings.keys_of(set, &action.name, Some(mode))),
                Self::Pad(_) => gamepad::ACTION_NAMES
                    .get(index)
                    .copied()
                    .unwrap_or_default()
                    .to_owned(),
            };
            if !name.is_empty() {
                hints.push(format!("[{name}] {}", lang::phrase(&action.label, catalog)));
            }
        }
        hints
    }
}

impl Devices {
    /// What each player after the first has joined with. Those who are remembered from an earlier day have their own
    /// keys, and the last of them the first gamepad, so that the first player keeps the keyboard.
    pub fn guests(&self, players: usize) -> Vec<Controller> {
        if self.guests.len() + 1 == players {
            return self.guests.clone();
        }
        let usual = |player: usize| match players - 1 - player {
            pad if pad < self.pads.len() => Controller::Pad(pad),
            _ => Controller::Keys(player),
        };
        (1..players).map(usual).collect()
    }

    pub fn set_guests(&mut self, guests: Vec<Controller>) {
        self.guests = guests;
    }

    /// The one that a player's hints name.
    pub fn controller_of(&self, player: usize, players: usize) -> Controller {
        match player.checked_sub(1) {
            Some(guest) => self.guests(players)[guest],
            None if self.was_pad_last && self.pads_of(0, players).next().is_some() => {
                Controller::Pad(0)
            }
            None => Controller::Keys(0),
        }
    }

    /// One who has a gamepad has their usual keys too, unless another has joined with those.
    pub(super) fn key_set_of(&self, player: usize, players: usize) -> Option<usize> {
        match self.controller_of(player, players) {
            Controller::Keys(set) => Some(set),
            Controller::Pad(_) => {
                Some(player).filter(|set| !self.guests(players).contains(&Controller::Keys(*set)))
            }
        }
    }

    /// The first player has those that nobody has joined with.
    pub fn pads_of(&self, player: usize, players: usize) -> impl Iterator<Item = &Pad> {
        let guests = self.guests(players);
        let owner = move |index: usize| {
            guests
                .iter()
                .position(|guest| *guest == Controller::Pad(index))
                .map_or(0, |guest| guest + 1)
        };
        let pads = self.pads.iter().enumerate();
        pads.filter(move |(index, _)| owner(*index) == player)
            .map(|(_, pad)| pad)
    }
}
