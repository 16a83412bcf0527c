//! A server that this window runs, and how friends can reach it.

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
        let reachable = |bound: std::net::SocketAddr| match bound.ip().is_unspecified() {
            true => Some(lan::own_addresses())
                .filter(|found| !found.is_empty())
                .unwrap_or(vec![std::net::Ipv4Addr::LOCALHOST.into()])
                .into_iter()
                .take(4)
                .map(|ip| std::net::SocketAddr::new(ip, bound.port()).to_string())
                .collect(),
            false => vec![bound.to_string()],
        };
        let forwarding = host.address.filter(|_| forward).map(|address| Forwarding::start(address.port(), None));
        Self { addresses: host.address.map(reachable).unwrap_or_default(), forwarding, host }
    }

    /// Lists the addresses that friends can join, each a button that copies it.
    pub fn invitation(&self, ui: &mut Ui) {
        let Some(port) = self.host.address.map(|address| address.port().to_string()) else { return };
        let outside = self.forwarding.as_ref().map(Forwarding::outcome);
        theme::note(ui, &t("Friends can join at these addresses. Choose one to copy it."));
        for address in outside.iter().flatten().flatten().map(ToString::to_string).chain(self.addresses.iter().cloned())
        {
            if ui.button(RichText::new(&address).size(15.0)).clicked() {
                ui.ctx().copy_text(address);
            }
        }
        theme::note(
            ui,
            &match outside {
                Some(None) => t("Asking the router to forward the port…"),
                Some(Some(Ok(_))) => t("The router forwards the port. The first address works from the internet."),
                Some(Some(Err(Failure::NotPublic(ip)))) => tf(
                    "Your router is behind another, at {1}, so no forwarding on it helps. Use IPv6, or let a friend host.",
                    &[&ip.to_string()],
                ),
                Some(Some(Err(Failure::NoRouter(reason) | Failure::Refused(reason)))) => tf(
                    "The router did not forward the port ({2}). For friends outside your home, forward UDP port {1} to this machine by hand.",
                    &[&port, &reason],
                ),
                None => {
                    tf("For friends outside your home, forward UDP port {1} on your router to this machine.", &[&port])
                }
            },
        );
    }
}
