//! How well bots are to play. What that means is up to each brain.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::world::Seat;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Skill {
    Easy,
    #[default]
    Normal,
    Hard,
    Expert,
}

impl Skill {
    pub const ALL: [Self; 4] = [Self::Easy, Self::Normal, Self::Hard, Self::Expert];

    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Normal => "normal",
            Self::Hard => "hard",
            Self::Expert => "expert",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Skills {
    pub usual: Skill,
    pub by_seat: BTreeMap<Seat, Skill>,
}

impl Skills {
    pub fn of(&self, seat: Seat) -> Skill {
        self.by_seat.get(&seat).copied().unwrap_or(self.usual)
    }
}
