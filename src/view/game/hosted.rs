//! A server that this window runs, and how friends can reach it.

use std::net::{Ipv4Addr, SocketAddr};

use egui::{RichText, Ui};

use crate::{
    runtime::{
        Host,
        invite::InviteStatus,
        lan,
        upnp::{Failure, Forwarding},
    },
    view::{
        lang::{self, t, tf},
        theme::{self},
    },
};

/// A server that this window runs.
pub struct Hosted {
    pub host: Host,
    /// Declared after `host`, so that the port stays open until the players have been told goodbye.
    forwarding: Option<Forwarding>,
    addresses: Vec<String>,
    /// For invites. With none, iroh's public ones.
    relay: Option<String>,
}

impl Hosted {
    /// With `forward`, asks the router to forward its port.
    pub fn new(host: Host, forward: bool, relay: Option<String>) -> Self {
        let forwarding = host
            .address
            .filter(|_| forward)
            .map(|address| Forwarding::start(address.port(), None));
        Self {
            addresses: host.address.map(addresses_to_share).unwrap_or_default(),
            forwarding,
            relay,
            host,
        }
    }

    /// How friends can come: by an invite, or at an address.
    pub fn invitation(&self, ui: &mut Ui) {
        if self.host.address.is_some() {
            self.show_invite(ui);
            egui::CollapsingHeader::new(t("Join by address"))
                .default_open(self.forwarding.is_some())
                .show(ui, |ui| self.show_addresses(ui));
        }
    }

    fn show_invite(&self, ui: &mut Ui) {
        let status = self.host.status().invite.clone();
        // What the player has asked for is copied as soon as there is an invite.
        let wants_copy = egui::Id::new("copy the invite");
        let label = match &status {
            InviteStatus::Open(_) => t("Copy the invite"),
            InviteStatus::Opening => t("Asking the relay…"),
            InviteStatus::None | InviteStatus::Failed(_) => t("Invite friends"),
        };
        if theme::button(ui, &label).clicked() {
            ui.data_mut(|data| data.insert_temp(wants_copy, true));
            if matches!(status, InviteStatus::None | InviteStatus::Failed(_)) {
                self.host.order("invite");
            }
        }
        match status {
            InviteStatus::Open(invite) => {
                if ui.data_mut(|data| data.remove_temp(wants_copy)) == Some(true) {
                    ui.ctx().copy_text(invite.to_string());
                }
                theme::note(
                    ui,
                    &t("Send it to your friends, who paste it into Join. It ends with this game."),
                );
                if ui.button(t("Revoke the invite")).clicked() {
                    self.host.order("revoke");
                }
            }
            InviteStatus::Failed(failure) => {
                _ = ui.colored_label(theme::RED, lang::own(&failure.text()))
            }
            InviteStatus::None | InviteStatus::Opening => {
                let relay = self
                    .relay
                    .clone()
                    .unwrap_or_else(|| t("iroh's public relays, at iroh.link"));
                theme::note(
                    ui,
                    &tf(
                        "It copies one line that works behind any router. This contacts {1}.",
                        &[&relay],
                    ),
                );
            }
        }
    }

    /// Lists the addresses that friends can join, each a button that copies it.
    fn show_addresses(&self, ui: &mut Ui) {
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
