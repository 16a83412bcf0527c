//! Why a connection is over, as the player is told it.

use crate::{
    net::{
        Key, MAX_DATAGRAM, PROTOCOL, Route,
        handshake::{HandshakeProgress, Refusal},
    },
    world::Text,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// The server's key is not the trusted one. Nothing has been sent to it.
    KeyChanged(Key),
    Password,
    Other(Text),
}

impl Ending {
    pub fn because(template: &str, args: &[&str]) -> Self {
        Self::Other(Text::new(template, args))
    }

    pub(super) fn malformed() -> Self {
        Self::because(
            "The server sent something that makes no sense, so the connection was closed.",
            &[],
        )
    }

    pub(super) fn wrong_version(theirs: u16) -> Self {
        Self::because(
            "The server speaks protocol version {1}, and this game speaks version {2}. Update the older one.",
            &[&theirs.to_string(), &PROTOCOL.to_string()],
        )
    }

    /// For a handshake that was given up.
    pub(super) fn not_connected(
        progress: HandshakeProgress,
        server: Option<&Route>,
        was_connected: bool,
    ) -> Self {
        match progress {
            HandshakeProgress::NoAnswer if was_connected => Self::because(
                "The connection was lost, and the host did not come back.",
                &[],
            ),
            HandshakeProgress::NoAnswer => Self::because(
                "No game answers at {1}. Check the address and the port, and that the host's firewall lets UDP in.",
                &[&server.map(Route::to_string).unwrap_or_default()],
            ),
            HandshakeProgress::Answered | HandshakeProgress::Refused(Refusal::Busy) => {
                Self::because(
                    "The server is too busy to let you in. Try again later.",
                    &[],
                )
            }
            HandshakeProgress::Refused(Refusal::ServerFull) => {
                Self::because("The server is full. Try again later.", &[])
            }
            HandshakeProgress::Refused(Refusal::AddressFull(limit)) => Self::because(
                "The server allows {1} connections from one address, and yours has that many. Its host can raise `connections_per_address`.",
                &[&limit.to_string()],
            ),
            HandshakeProgress::PathTooNarrow => Self::because(
                "The network between you and the server drops large packets: the game needs {1} bytes to pass. A VPN or a tunnel with a low MTU can cause this.",
                &[&MAX_DATAGRAM.to_string()],
            ),
        }
    }

    pub fn text(&self) -> Text {
        match self {
            Self::KeyChanged(_) => Text::new(
                "This server's key has changed. It may have been set up anew, or someone may be posing as it.",
                &[],
            ),
            Self::Password => Text::new(
                "This server needs a password, or the password was wrong.",
                &[],
            ),
            Self::Other(text) => text.clone(),
        }
    }
}
