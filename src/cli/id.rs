//! `bicho id`

use anyhow::Result;

use super::{Setting, say};

/// Prints your public key, by which servers know their admins
#[derive(clap::Args)]
pub struct Args {
    /// Prints the key of the servers that you run instead
    #[arg(long)]
    server: bool,
}

pub fn run(setting: &Setting, args: &Args) -> Result<bool> {
    let home = &setting.repository.home;
    say(if args.server {
        home.server_identity()
    } else {
        home.player_identity()
    }?
    .key())
    .map(|()| true)
}
