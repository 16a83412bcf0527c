//! Keys, and datagrams sealed by a finished Noise handshake.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use snow::{
    Builder, StatelessTransportState,
    params::DHChoice,
    resolvers::{CryptoResolver, DefaultResolver},
};

/// A public key: the identity of a player or a server. It is written as 64 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Key(#[serde(with = "hex")] pub [u8; 32]);

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&hex::encode(self.0))
    }
}

impl FromStr for Key {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}

/// A private key.
#[derive(Clone)]
pub struct Identity(pub [u8; 32]);

impl Identity {
    pub fn generate() -> Self {
        Self(rand::random())
    }

    pub fn key(&self) -> Key {
        let mut key = Key([0; 32]);
        if let Some(mut curve) = DefaultResolver.resolve_dh(&DHChoice::Curve25519) {
            curve.set(&self.0);
            key.0.copy_from_slice(curve.pubkey());
        }
        key
    }

    pub(super) fn noise(&self) -> Result<Builder<'_>, snow::Error> {
        Builder::new("Noise_XX_25519_ChaChaPoly_BLAKE2s".parse()?).prologue(b"Bicho Hunt")?.local_private_key(&self.0)
    }
}

/// A sealed datagram is three bytes, whose first has this bit and whose other 23 end the nonce, then the cipher text.
const MARK: u8 = 0x80;
const NONCE_SPAN: u64 = 1 << 23;
pub(super) const OVERHEAD: usize = 3 + 16;

/// How far out of order a datagram may come.
const WINDOW: usize = 512;

pub(super) fn is_sealed(datagram: &[u8]) -> bool {
    datagram.first().is_some_and(|first| first & MARK != 0)
}

pub(super) struct Seal {
    noise: StatelessTransportState,
    /// The nonce of the last datagram sealed. They count from 1.
    pub sent: u64,
    /// The highest nonce opened.
    pub highest: u64,
    /// The low bits of the last nonce opened in each place of the window.
    seen: Box<[u32; WINDOW]>,
}

impl Seal {
    pub fn new(noise: StatelessTransportState) -> Self {
        Self { noise, sent: 0, highest: 0, seen: Box::new([0; WINDOW]) }
    }

    pub fn is_client(&self) -> bool {
        self.noise.is_initiator()
    }

    pub fn seal(&mut self, plain: &[u8]) -> Vec<u8> {
        self.sent += 1;
        let mut datagram = vec![0; plain.len() + OVERHEAD];
        datagram[..3].copy_from_slice(&self.sent.to_be_bytes()[5..]);
        datagram[0] |= MARK;
        let len = self.noise.write_message(self.sent, plain, &mut datagram[3..]).unwrap_or(0);
        datagram.truncate(3 + len);
        datagram
    }

    /// The contents of a genuine datagram that has not been opened before.
    pub fn open(&mut self, datagram: &[u8]) -> Option<Vec<u8>> {
        let (&[a, b, c], sealed) = datagram.split_first_chunk().filter(|_| is_sealed(datagram))?;
        let floor = self.highest.saturating_sub(WINDOW as u64 - 1);
        let nonce = floor + u64::from(u32::from_be_bytes([0, a & !MARK, b, c])).wrapping_sub(floor) % NONCE_SPAN;
        let place = &mut self.seen[nonce as usize % WINDOW];
        if *place == nonce as u32 {
            return None;
        }
        let mut plain = vec![0; sealed.len()];
        let len = self.noise.read_message(nonce, sealed, &mut plain).ok()?;
        plain.truncate(len);
        (*place, self.highest) = (nonce as u32, self.highest.max(nonce));
        Some(plain)
    }
}
