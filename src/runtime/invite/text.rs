//! An invite as one line of text.

use std::fmt;

use data_encoding::BASE32_NOPAD;

use super::Failure;

const SCHEME: &str = "bicho://";
const VERSION: u8 = 1;
const CHECKSUM_BYTES: usize = 3;

/// The usual beginning and end of a relay's URL, which one byte each stand for.
const ABBREVIATIONS: [(&str, &str); 2] = [("https://", "\u{1}"), (PUBLIC_RELAYS, "\u{2}")];
const PUBLIC_RELAYS: &str = ".relay.n0.iroh.link./";

pub(super) type Secret = [u8; 10];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    /// The public key of the host's endpoint, which nobody between can pose as.
    pub host: [u8; 32],
    pub secret: Secret,
    pub relay: String,
}

fn checksum(bytes: &[u8]) -> Vec<u8> {
    blake3::hash(bytes).as_bytes()[..CHECKSUM_BYTES].to_vec()
}

impl Invite {
    /// Finds an invite in pasted text, whatever is around it and however it is wrapped. Nothing, if there is none.
    pub fn find(text: &str) -> Option<Result<Self, Failure>> {
        let text = text.to_ascii_lowercase();
        let visible = text
            .chars()
            .filter(char::is_ascii_graphic)
            .collect::<String>();
        let (_, rest) = visible.split_once(SCHEME)?;
        let digits: String = rest.chars().filter(char::is_ascii_alphanumeric).collect();
        Some(Self::decode(digits.to_ascii_uppercase().as_bytes()))
    }

    /// The digits may go on past its end.
    fn decode(digits: &[u8]) -> Result<Self, Failure> {
        /// The first of them hold its version, and the length of its relay.
        const FIRST_DIGITS: usize = 8;
        let read = |count: usize| {
            let digits = digits.get(..count).ok_or(Failure::CutShort)?;
            BASE32_NOPAD.decode(digits).map_err(|_| Failure::Mistyped)
        };
        let first = read(FIRST_DIGITS)?;
        let fixed = 2 + size_of::<[u8; 32]>() + size_of::<Secret>();
        let length = fixed + usize::from(first[1]);
        let bytes = read(BASE32_NOPAD.encode_len(length + CHECKSUM_BYTES))?;
        let (body, sum) = bytes.split_at(length);
        if sum != checksum(body) {
            return Err(Failure::Mistyped);
        }
        if body[0] != VERSION {
            return Err(Failure::OtherVersion);
        }
        let (host, rest) = body[2..].split_first_chunk().ok_or(Failure::Mistyped)?;
        let (secret, relay) = rest.split_first_chunk().ok_or(Failure::Mistyped)?;
        let mut relay = String::from_utf8_lossy(relay).into_owned();
        for (long, short) in ABBREVIATIONS {
            relay = relay.replace(short, long);
        }
        if !relay.chars().all(|c| c.is_ascii_graphic()) {
            return Err(Failure::Mistyped);
        }
        Ok(Self {
            host: *host,
            secret: *secret,
            relay,
        })
    }

    /// Whether its relay is one of those that iroh's makers run.
    pub fn has_public_relay(&self) -> bool {
        let name = self
            .relay
            .strip_prefix("https://")
            .and_then(|rest| rest.strip_suffix(PUBLIC_RELAYS));
        name.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut relay = self.relay.clone();
        for (long, short) in ABBREVIATIONS {
            relay = relay.replace(long, short);
        }
        let mut bytes = [
            &[VERSION, relay.len() as u8],
            &self.host[..],
            &self.secret,
            relay.as_bytes(),
        ]
        .concat();
        bytes.extend(checksum(&bytes));
        write!(
            out,
            "{SCHEME}{}",
            BASE32_NOPAD.encode(&bytes).to_ascii_lowercase()
        )
    }
}
