//! A running server's invite.

use std::{net::IpAddr, sync::mpsc::Sender};

use tracing::{error, info};

use super::{
    invite::{InviteStatus, Inviter},
    runner::RunnerEvent,
};
use crate::net::{self, Datagram, Route};

#[derive(Default)]
pub(super) struct Invitation {
    inviter: Option<Inviter>,
    status: InviteStatus,
    /// From the first invite on, even if that has failed or been revoked.
    is_required: bool,
}

fn is_in_this_network(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => ip.is_loopback() || ip.is_private() || ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local(),
    }
}

impl Invitation {
    /// Makes a new invite, in place of any before.
    pub fn renew(&mut self, relay: Option<&str>, events: Sender<RunnerEvent>) {
        self.is_required = true;
        if let Some(inviter) = self
            .inviter
            .as_ref()
            .filter(|_| !matches!(self.status, InviteStatus::Failed(_)))
        {
            return inviter.renew();
        }
        let deliver =
            move |route, bytes| _ = events.send(RunnerEvent::Datagram(Datagram { route, bytes }));
        match Inviter::start(relay, deliver) {
            Ok(inviter) => self.inviter = Some(inviter),
            Err(failure) => {
                self.inviter = None;
                self.report(InviteStatus::Failed(failure));
            }
        }
    }

    pub fn revoke(&self) {
        if let Some(inviter) = &self.inviter {
            inviter.revoke();
        }
    }

    pub fn is_running(&self) -> bool {
        self.inviter.is_some()
    }

    /// A game that is open by invite begins no other connection from outside.
    pub fn allows(&self, from: Route, datagram: &[u8]) -> bool {
        !self.is_required
            || from.ip().is_some_and(is_in_this_network)
            || net::connection_id(datagram).is_some()
    }

    pub fn send(&self, guest: u32, bytes: Vec<u8>) {
        if let Some(inviter) = &self.inviter {
            inviter.send(guest, bytes);
        }
    }

    /// Logs each change.
    pub fn poll_status(&mut self) -> &InviteStatus {
        if let Some(status) = self.inviter.as_ref().map(Inviter::status) {
            self.report(status);
        }
        &self.status
    }

    fn report(&mut self, status: InviteStatus) {
        match &status {
            _ if status == self.status => {}
            InviteStatus::Open(invite) => info!("invite: {invite}"),
            InviteStatus::Failed(failure) => error!("{failure}"),
            InviteStatus::None => info!("the invite is revoked"),
            InviteStatus::Opening => {}
        }
        self.status = status;
    }
}
