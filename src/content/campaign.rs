//! The RON formats of a campaign, and of the medals that its levels give.

use serde::{Deserialize, Serialize};

use super::{Color, Count, Effect, Id, Level, Seconds, Sprite};

/// Levels in order: `content/campaigns/*.ron`. A won level leads to the next, and a lost one is played again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Campaign {
    pub title: String,
    /// Played first by someone who has not begun the campaign.
    pub practice: Option<Id<Level>>,
    pub levels: Vec<Id<Level>>,
    pub worlds: Vec<Chapter>,
    pub rewards: Vec<Reward>,
    /// Shown after the last level.
    pub ending: String,
}

/// One of a campaign's worlds: its levels from `first` up to the next world's.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chapter {
    pub title: String,
    pub first: Id<Level>,
    /// The medal points that open it.
    #[serde(default)]
    pub medals: Count<10_000>,
}

/// A look that medals unlock.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reward {
    pub medals: Count<10_000>,
    pub title: String,
    pub icon: Option<Id<Sprite>>,
    pub trail: Option<Id<Effect>>,
    pub beam: Option<Color>,
}

/// The times within which a level must be won for each medal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Medals {
    pub gold: Seconds,
    pub silver: Seconds,
    pub bronze: Seconds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Medal {
    Bronze,
    Silver,
    Gold,
}

impl Medal {
    pub fn points(self) -> u32 {
        self as u32 + 1
    }
}

impl Medals {
    /// From the easiest, each with its time in seconds.
    pub fn times(self) -> [(Medal, f32); 3] {
        [
            (Medal::Bronze, self.bronze.0),
            (Medal::Silver, self.silver.0),
            (Medal::Gold, self.gold.0),
        ]
    }

    /// The best that a win in this many seconds earns.
    pub fn earned(self, seconds: f32) -> Option<Medal> {
        self.times()
            .into_iter()
            .rfind(|(_, limit)| seconds <= *limit)
            .map(|(medal, _)| medal)
    }
}
