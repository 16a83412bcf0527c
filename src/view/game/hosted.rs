//! A server that this window runs, and how friends can reach it.

use std::net::{Ipv4Addr, SocketAddr};

use egui::{RichText, Ui};

use crate::{
    runtime::{
        Host, lan,
        upnp::{Failure, Forwarding},
    },
    view::{
        lang::{t, tf},
        theme::{self},
    },
};

/// A server that this window runs.
pub struct Hosted {
    pub host: Host,
    /// Declared after `host`, so that the port stays open until the players have been told goodbye.
    forwarding: Option<Forwarding>,
    addresses: Vec<String>,
}

impl Hosted {
    /// With `forward`, asks the router to forward its port.
    pub fn new(host: Host, forward: bool) -> Self {
        let forwarding = host
            .address
            .filter(|_| forward)
            .map(|address| Forwarding::start(address.port(), None));
        Self {
            addresses: host.address.map(addresses_to_share).unwrap_or_default(),
            forwarding,
            host,
        }
    }

    /// Lists the addresses that friends can join, each a button that copies it.
    pub fn invitation(&self, ui: &mut Ui) {
        let Some(port) = self.host.address.map(|address| address.port().to_string()) else {
            return;
        };
        let outside = self.forwarding.as_ref().map(Forwarding::outcome);
        theme::note(
            ui,
            &t("Friends can join at these addresses. Choose one to copy it."),
        );
        for address in outside
            .iter()
            .flatten()
            .flatten()
            .map(ToString::to_string)
            .chain(self.addresses.iter().cloned())
        {
            if ui.button(RichText::new(&address).size(15.0)).clicked() {
                ui.ctx().copy_text(address);
            }
        }
        theme::note(
            ui,
            &match outside {
                Some(None) => t("Asking the router to forward the port…"),
                Some(Some(Ok(_))) => {
                    t("The router forwards the port. The first address works from the internet.")
                }
                Some(Some(Err(Failure::NotPublic(ip)))) => tf(
                    "Your router is behind another, at {1}, so no forwarding on it helps. Use IPv6, or let a friend host.",
                    &[&ip.to_string()],
                ),
                Some(Some(Err(Failure::NoRouter(reason) | Failure::Refused(reason)))) => tf(
                    "The router did not forward the port ({2}). For friends outside your home, forward UDP port {1} to this machine by hand.",
                    &[&port, &reason],
                ),
                None => tf(
                    "For friends outside your home, forward UDP port {1} on your router to this machine.",
                    &[&port],
                ),
            },
        );
    }
}

/// Where others can reach a socket that is bound to this address.
fn addresses_to_share(bound: SocketAddr) -> Vec<String> {
    const MAX_SHOWN: usize = 4;
    let mut ips = if bound.ip().is_unspecified() {
        lan::own_addresses()
    } else {
        vec![bound.ip()]
    };
    if ips.is_empty() {
        ips.push(Ipv4Addr::LOCALHOST.into());
    }
    ips.into_iter()
        .take(MAX_SHOWN)
        .map(|ip| SocketAddr::new(ip, bound.port()).to_string())
        .collect()
}
