//! What players say and are told while they gather.

use serde::{Deserialize, Serialize};

use crate::{
    content::{Id, Level},
    script::Skill,
    world::Seat,
};

/// Games go by their places in the catalog.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lobby {
    pub game: Option<u16>,
    /// With none, the game chooses.
    pub level: Option<Id<Level>>,
    pub bots: u16,
    pub skill: Skill,
    pub props: Vec<PropField>,
    /// The people, without bots.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub seat: Seat,
    pub is_ready: bool,
    /// Among the teams of the coming game.
    pub team: Option<u8>,
    pub vote: Option<u16>,
}

/// A prop of the coming game that a form can set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PropField {
    pub name: String,
    pub help: String,
    pub value: PropValue,
    /// These three are for a number.
    pub is_whole: bool,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PropValue {
    Switch(bool),
    Number(f64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum LobbyRequest {
    /// These two are for all of a client's players.
    Ready(bool),
    Vote(u16),
    Team(Seat, Option<u8>),
    Choose(Choice),
}

/// Only an admin makes these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Choice {
    Game(u16),
    Level(Option<Id<Level>>),
    Bots(u16),
    Skill(Skill),
    Prop(String, PropValue),
}
