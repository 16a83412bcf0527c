//! The lasting keys of players and servers.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use snow::{
    Builder,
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
        Builder::new("Noise_XX_25519_ChaChaPoly_BLAKE2s".parse()?)
            .prologue(b"Bicho Hunt")?
            .local_private_key(&self.0)
    }
}
