//! Who is kept out.

use std::{fmt, net::IpAddr};

use serde::{Deserialize, Serialize};

use super::Server;
use crate::{
    net::{Key, Route, address_group, message::DisconnectReason},
    world::Text,
};

pub(super) const BANNED: &str = "You are banned from this server.";

/// `bans.ron`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bans {
    pub bans: Vec<Ban>,
}

/// Keeps out whoever has this key or comes from this address.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ban {
    /// What they were called, for the admin.
    pub name: String,
    pub key: Option<Key>,
    pub address: Option<IpAddr>,
}

impl Ban {
    pub fn covers(&self, key: Key, route: Route) -> bool {
        let group = self.address.map(address_group);
        self.key == Some(key) || (group.is_some() && group == route.ip().map(address_group))
    }
}

impl fmt::Display for Ban {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = (!self.name.is_empty()).then(|| format!("{:?}", self.name));
        let key = self.key.map(|key| key.to_string());
        let address = self.address.map(|address| address.to_string());
        let parts: Vec<String> = [name, key, address].into_iter().flatten().collect();
        out.write_str(&parts.join(" "))
    }
}

impl Server {
    pub fn bans(&self) -> &Bans {
        &self.bans
    }

    /// Takes the list as it is stored, where another server or a person may have changed it.
    pub fn set_bans(&mut self, bans: Bans) {
        self.bans = bans;
        self.enforce_bans();
    }

    /// No ban holds for an admin.
    pub(super) fn is_banned(&self, key: Key, route: Route) -> bool {
        let mut all = self
            .bans
            .bans
            .iter()
            .chain(self.vote_bans.iter().map(|(ban, _)| ban));
        self.authority(key, route).is_none() && all.any(|ban| ban.covers(key, route))
    }

    pub(super) fn enforce_bans(&mut self) {
        self.remove_banned(BANNED);
    }

    /// Removes all who are banned, from held seats too, and tells them this.
    pub(super) fn remove_banned(&mut self, message: &str) {
        for id in self.session_ids(|session| self.is_banned(session.key, session.route)) {
            self.disconnect(id, DisconnectReason::Other(Text::new(message, &[])));
        }
        let banned = self
            .held_seats
            .values()
            .filter(|held| self.is_banned(held.key, held.last_route));
        let seats: Vec<_> = banned.map(|held| held.seats.clone()).collect();
        self.release_held_seats(|held| seats.contains(&held.seats));
    }
}
