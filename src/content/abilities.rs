//! The RON formats of what an avatar can do beside steering: its moves and its sight.

use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::{
    Effect, Id,
    scalar::{Color, Num, Point, Share, Speed},
};

/// A jump, a dash or a hook. Clients run it themselves, so it acts on the very next frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Move {
    /// In px/s. The avatar's speed that way becomes at least this.
    pub impulse: Point,
    /// What the impulse's x axis points along.
    pub along: Along,
    pub needs: Needs,
    /// In seconds, from when it starts.
    pub cooldown: Num<0, 600>,
    /// For this many seconds the impulse is the avatar's whole velocity, as in a dash.
    pub lasts: Num<0, 4>,
    /// The share of its upward speed that is kept if the key is let go early.
    pub cut: Share,
    /// In seconds: how long after leaving a ledge `Ground` still holds, and how long a press waits until it can act.
    pub grace: Num<0, 1>,
    pub hook: Option<Hook>,
    /// Played on the avatar as it starts.
    pub effect: Option<Id<Effect>>,
}

impl Default for Move {
    fn default() -> Self {
        Self {
            impulse: Point::default(),
            along: Along::Level,
            needs: Needs::Nothing,
            cooldown: Num(0.0),
            lasts: Num(0.0),
            cut: Num(1.0),
            grace: Num(0.1),
            hook: None,
            effect: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Along {
    /// The level's own x axis.
    Level,
    Aim,
    /// The way that the stick is pushed, or else the aim.
    Stick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Needs {
    Nothing,
    /// Something to stand on.
    Ground,
    /// Being off the ground. It works once until the next landing.
    Air,
}

/// Bites into the first solid tile along the aim, and pulls toward that for as long as the key is held.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hook {
    /// In px.
    pub range: Num<0, 4096>,
    /// In px/s².
    pub pull: Speed,
    /// It pulls no faster than this, in px/s.
    pub speed: Speed,
    /// Damps the swing: speed across the line falls by about e to this power each second.
    pub drag: Num<0, 30>,
    /// It bites only into tiles with this tag.
    pub tag: Option<String>,
    /// Of its line.
    pub color: Color,
}

impl Default for Hook {
    fn default() -> Self {
        Self {
            range: Num(320.0),
            pull: Num(3600.0),
            speed: Num(700.0),
            drag: Num(0.0),
            tag: None,
            color: Color::WHITE,
        }
    }
}

/// What an avatar's player can see. All else is never sent to them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sight {
    /// In px. What is lit is seen from any distance, and in any direction.
    pub range: Num<0, 4096>,
    /// The width of the cone about the aim, in degrees.
    pub angle: Num<0, 360>,
    /// This far, in px, it sees all round.
    pub near: Num<0, 4096>,
    pub through_walls: bool,
}

impl Default for Sight {
    fn default() -> Self {
        Self {
            range: Num(400.0),
            angle: Num(360.0),
            near: Num(0.0),
            through_walls: false,
        }
    }
}

/// From 0.01 to 10,000.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Mass(pub f32);

impl<'de> Deserialize<'de> for Mass {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        const LIGHTEST: f32 = 0.01;
        let mass = Num::<0, 10_000>::deserialize(input)?.0;
        if mass < LIGHTEST {
            return Err(D::Error::custom(format!(
                "a mass of {mass} is too small\nthe least is {LIGHTEST}"
            )));
        }
        Ok(Self(mass))
    }
}
