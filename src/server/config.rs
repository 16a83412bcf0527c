//! What a host decides, and who is banned.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use crate::{
    content::{Count, Props},
    game::Plan,
    net::{DEFAULT_PORT, Key, household},
};

/// A server's configuration. [`Config::TEMPLATE`] explains each field.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub name: String,
    pub greeting: String,
    pub address: Option<IpAddr>,
    pub port: u16,
    pub seats: Count<256>,
    pub password: String,
    pub mods: Vec<String>,
    pub mode: Option<String>,
    pub rotation: Vec<String>,
    pub props: Props,
    pub bots: Count<256>,
    pub admins: Vec<Key>,
    pub votes: bool,
    pub idle_seconds: u32,
    pub download_kb_per_s: u32,
    pub update_bytes: Count<4000>,
    /// The level to begin with, when there is no rotation. Only the game sets it.
    #[serde(skip)]
    pub start: Option<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            name: "Bicho Hunt".into(),
            greeting: String::new(),
            address: None,
            port: DEFAULT_PORT,
            seats: Count(64),
            password: String::new(),
            mods: Vec::new(),
            mode: None,
            rotation: Vec::new(),
            props: Props::default(),
            bots: Count(0),
            admins: Vec::new(),
            votes: true,
            idle_seconds: 300,
            download_kb_per_s: 4000,
            update_bytes: Count(160),
            start: None,
        }
    }
}

impl Config {
    /// What `bicho serve --init` writes: the defaults, with comments.
    pub const TEMPLATE: &str = include_str!("server.ron");

    pub fn plan(&self) -> Plan {
        Plan {
            mode: self.mode.clone(),
            start: self.start.clone(),
            rotation: self.rotation.clone(),
            props: self.props.clone(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bans {
    pub bans: Vec<Ban>,
}

/// Keeps out whoever has this key or comes from this address.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ban {
    /// What they were called, for the admin.
    pub name: String,
    pub key: Option<Key>,
    pub address: Option<IpAddr>,
}

impl Ban {
    pub fn covers(&self, key: Key, address: IpAddr) -> bool {
        self.key == Some(key) || self.address.map(household) == Some(household(address))
    }
}
