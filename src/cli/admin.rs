//! `bicho admin`

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Result, bail};

use super::{Setting, say};
use crate::{
    client::{Client, Ending, Options, Phase},
    net::{Key, LinkConditions, message::ClientMessage, text::printable},
    runtime::{self, Clock, KnownServers, Transport},
};

/// Gives one command to a server whose `admins` has your key. `help` lists the commands
#[derive(clap::Args)]
pub struct Args {
    /// Accepts this as the server's key, in place of the one that it had before
    #[arg(long, value_name = "KEY")]
    trust: Option<Key>,
    address: String,
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

pub fn run(setting: &Setting, args: &Args) -> Result<bool> {
    let home = &setting.repository.home;
    let addresses = runtime::resolve(&args.address)?;
    let clock = Clock::start();
    let mut line = Transport::udp(&addresses, LinkConditions::default())?;
    let trusted = args.trust.or(KnownServers::key_of(home, &args.address)?);
    let options = Options {
        routes: line.routes(),
        identity: home.player_identity()?,
        trusted,
        password: String::new(),
        players: Vec::new(),
    };
    let mut client = Client::new(options, Box::new(BTreeMap::new()), clock.now());
    let mut asked = false;
    while clock.now().since_start() < Duration::from_secs(20) && client.drops == 0 {
        line.pump(&mut client, clock.now());
        if let Some(key) = client
            .server_key()
            .filter(|_| !std::mem::replace(&mut asked, true))
        {
            KnownServers::trust(home, &args.address, key)?;
            client.send(&ClientMessage::Command(args.command.join(" ")));
        }
        match (client.replies.pop_front(), client.phase()) {
            (Some(reply), _) => {
                line.close(&mut client, clock.now());
                return say(reply.map_err(anyhow::Error::msg)?).map(|()| true);
            }
            (_, Phase::Ended(ending @ Ending::KeyChanged(key))) => bail!(
                "{}\nif `bicho id --server` there prints {key}, pass that with --trust",
                ending.text().render(None)
            ),
            (_, Phase::Ended(ending)) => bail!(printable(&ending.text().render(None))),
            _ => std::thread::sleep(Duration::from_millis(2)),
        }
    }
    bail!("the server did not answer the command")
}
