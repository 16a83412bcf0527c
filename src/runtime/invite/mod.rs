//! Invites: joining from behind any router, on iroh. Its connections carry the game's own datagrams as they are.
//!
//! Nothing here runs, or contacts anything, until an invite is made or used.

#[cfg(not(feature = "invites"))]
mod absent;
#[cfg(feature = "invites")]
mod endpoint;
#[cfg(feature = "invites")]
mod guest;
#[cfg(feature = "invites")]
mod inviter;
mod text;

#[cfg(not(feature = "invites"))]
pub use absent::{Guest, Inviter};
#[cfg(feature = "invites")]
pub use guest::Guest;
#[cfg(feature = "invites")]
pub use inviter::Inviter;
pub use text::Invite;

use crate::world::Text;

/// Why an invite cannot be made or used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.text().render(None))]
pub enum Failure {
    CutShort,
    Mistyped,
    OtherVersion,
    Revoked,
    HostGone,
    /// With its URL.
    RelaySilent(String),
    Other(String),
}

impl Failure {
    pub fn text(&self) -> Text {
        match self {
            Self::CutShort => Text::new("This invite is cut short. Copy the whole line.", &[]),
            Self::Mistyped => Text::new(
                "This invite has a wrong character in it. Copy it again.",
                &[],
            ),
            Self::OtherVersion => {
                Text::new("This invite is from another version of the game.", &[])
            }
            Self::Revoked => Text::new("This invite has been revoked. Ask for a new one.", &[]),
            Self::HostGone => {
                Text::new("The host of this invite has gone. Ask for a new one.", &[])
            }
            Self::RelaySilent(relay) => Text::new(
                "The relay {1} does not answer. Check your connection.",
                &[relay],
            ),
            Self::Other(cause) => Text::new("Invites do not work here: {1}", &[cause]),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum InviteStatus {
    #[default]
    None,
    /// It waits for its relay.
    Opening,
    Open(Invite),
    Failed(Failure),
}
