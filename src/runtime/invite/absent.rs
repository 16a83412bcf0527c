//! Stands in for invites in a build that leaves them out.

use super::{Failure, Invite, InviteStatus};
use crate::net::Route;

fn left_out() -> Failure {
    Failure::Other("this build leaves them out; build it with `--features invites`".into())
}

/// There can be none of either.
pub enum Inviter {}
pub enum Guest {}

impl Inviter {
    pub fn start(
        _: Option<&str>,
        _: impl Fn(Route, Vec<u8>) + Send + Sync + 'static,
    ) -> Result<Self, Failure> {
        Err(left_out())
    }

    pub fn status(&self) -> InviteStatus {
        match *self {}
    }

    pub fn renew(&self) {}

    pub fn revoke(&self) {}

    pub fn send(&self, _: u32, _: Vec<u8>) {}
}

impl Guest {
    pub fn dial(_: &Invite) -> Result<Self, Failure> {
        Err(left_out())
    }

    pub fn send(&self, _: Vec<u8>) {}

    pub fn receive(&self) -> Option<Vec<u8>> {
        None
    }

    pub fn is_direct(&self) -> bool {
        false
    }
}
