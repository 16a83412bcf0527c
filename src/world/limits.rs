//! The limits that a match can run into as it plays. The world goes on past each, and notes it so that it is reported.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    Entities,
    Attractors,
    Attachments,
    Cues,
    Messages,
    Touches,
    Shoves,
    Hits,
    NoFreePlace,
}

impl Limit {
    /// What was left out, and on a second line what to do.
    pub fn message(self) -> &'static str {
        match self {
            Self::Entities => {
                "there are too many bichos, so some were not spawned\nthe limit is 131,072"
            }
            Self::Attractors => {
                "there are too many attracting bichos, so the newest do not attract\nthe limit is 32"
            }
            Self::Attachments => {
                "a chain of attachments is too long, so its end lags behind\nthe limit is 8 links"
            }
            Self::Cues => {
                "a tick had too many effects, sounds and pop-ups, so some were left out\nthe limit is 4,096"
            }
            Self::Messages => {
                "a tick had too many lines of chat and sounds for single players, so some were left out\nthe limit is 4,096"
            }
            Self::Touches => {
                "too many bichos overlap, so some touches were not reported\nthe limit is 200,000 in a tick"
            }
            Self::Shoves => {
                "too many solid bodies overlap, so some were not pushed apart\nspread them out, or use fewer"
            }
            Self::Hits => {
                "the shots of one tick hit too much, so some hits were left out\nthe limit is 262,144"
            }
            Self::NoFreePlace => {
                "no free place was found at random, so something is in a wall\nleave more room for it"
            }
        }
    }
}
