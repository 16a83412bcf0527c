//! Private keys, and the keys of the servers that have been joined.

use std::{collections::BTreeMap, fs, io};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Home, Stored, save_private};
use crate::net::{Identity, Key};

impl Home {
    /// Who this user is to servers.
    pub fn player_identity(&self) -> Result<Identity> {
        self.identity("player.key")
    }

    /// Who this user's servers are to players.
    pub fn server_identity(&self) -> Result<Identity> {
        self.identity("server.key")
    }

    /// Reads a key, making it on first use. Only this user can read the file.
    fn identity(&self, name: &str) -> Result<Identity> {
        let path = self.data.join(name);
        if !path.exists() {
            let made = save_private(&path, hex::encode(Identity::generate().0).as_bytes());
            // Another process may have made it in the meantime.
            made.or_else(|error| {
                if error.kind() == io::ErrorKind::AlreadyExists {
                    Ok(())
                } else {
                    Err(error)
                }
            })
            .with_context(|| {
                format!(
                    "cannot create {}; set BICHO_HOME to a folder that you can write to",
                    path.display()
                )
            })?;
        }
        let text =
            fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        // The parser's own error would quote from the key.
        let key: Key = text
            .trim_start_matches('\u{feff}')
            .trim()
            .parse()
            .ok()
            .with_context(|| {
                format!(
                    "{} is damaged; restore it, or delete it to get a new key",
                    path.display()
                )
            })?;
        Ok(Identity(key.0))
    }
}

/// Each server's key, by its address as the user gave it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KnownServers {
    pub keys: BTreeMap<String, Key>,
}

impl Stored for KnownServers {
    const TITLE: &str = "Servers";
}

impl KnownServers {
    const FILE: &str = "servers.ron";

    fn spelled(address: &str) -> String {
        super::socket::with_port(address).to_lowercase()
    }

    pub fn key_of(home: &Home, address: &str) -> Result<Option<Key>> {
        Ok(home
            .read::<Self>(Self::FILE)?
            .keys
            .get(&Self::spelled(address))
            .copied())
    }

    pub fn trust(home: &Home, address: &str, key: Key) -> Result<()> {
        if Self::key_of(home, address)? != Some(key) {
            home.update(Self::FILE, |known: &mut Self| {
                _ = known.keys.insert(Self::spelled(address), key)
            })?;
        }
        Ok(())
    }
}
