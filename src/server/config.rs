//! What a host decides.

use std::net::IpAddr;

use serde::Deserialize;

use crate::{
    content::{Count, Props},
    game::Plan,
    net::{DEFAULT_PORT, Key},
    script::Skill,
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
    pub connections_per_address: Count<256>,
    pub password: String,
    pub mods: Vec<String>,
    pub mode: Option<String>,
    pub rotation: Vec<String>,
    pub playlist: Option<String>,
    pub props: Props,
    pub bots: Count<256>,
    pub skill: Skill,
    pub admins: Vec<Key>,
    pub votes: bool,
    pub idle_seconds: u32,
    pub download_kb_per_s: u32,
    pub update_bytes: Count<4000>,
    pub record: bool,
    pub replay_megabytes: u32,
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
            connections_per_address: Count(16),
            password: String::new(),
            mods: Vec::new(),
            mode: None,
            rotation: Vec::new(),
            playlist: None,
            props: Props::default(),
            bots: Count(0),
            skill: Skill::default(),
            admins: Vec::new(),
            votes: true,
            idle_seconds: 300,
            download_kb_per_s: 4000,
            update_bytes: Count(160),
            record: false,
            replay_megabytes: 1000,
            start: None,
        }
    }
}

impl Config {
    /// What `bicho serve --init` writes: the defaults, with comments.
    pub const TEMPLATE: &str = include_str!("server.ron");

    /// Whether a file has a field of this name, whose value may be shown in a log.
    pub fn is_public_field(name: &str) -> bool {
        let fields = crate::content::ron_text::split(Self::TEMPLATE, "Server").unwrap_or_default();
        name != "password" && fields.iter().any(|field| field.name == name)
    }

    pub fn plan(&self) -> Plan {
        Plan {
            mode: self.mode.clone(),
            start: self.start.clone(),
            rotation: self.rotation.clone(),
            playlist: self.playlist.clone(),
            props: self.props.clone(),
        }
    }
}
