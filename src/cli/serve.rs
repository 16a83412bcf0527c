//! `bicho serve`

use std::{io::BufRead, path::PathBuf};

use anyhow::{Result, ensure};

use super::{Setting, say};
use crate::{
    runtime::{self, Host, Hosting, Overrides, Recipe},
    server::Config,
};

/// Runs a dedicated server. It reads commands from standard input: `help` lists them
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    overrides: Overrides,
    /// Writes a commented configuration to server.ron, or to the --config file, and exits
    #[arg(long)]
    init: bool,
}

pub fn run(setting: Setting, args: Args) -> Result<bool> {
    if args.init {
        let path = args.overrides.config.unwrap_or_else(|| PathBuf::from("server.ron"));
        ensure!(!path.exists(), "{} exists already, and is left as it is", path.display());
        runtime::save_private(&path, Config::TEMPLATE.as_bytes())?;
        return say(format_args!("Wrote {0}. Edit it, then run: bicho serve --config {0}", path.display()))
            .map(|()| true);
    }
    // The handler comes first, so that a signal just after "listening on" is not fatal.
    let (signal, signalled) = std::sync::mpsc::channel();
    ctrlc::set_handler(move || _ = signal.send(()))?;
    let recipe = Recipe { overrides: args.overrides, mods: setting.mods, ..Recipe::default() };
    let mut host = Host::start(setting.shelf, Hosting { recipe, listens: true, ..Hosting::default() })?;
    let (stop, console) = (host.stopper(), host.console());
    std::thread::spawn(move || signalled.recv().map(|()| stop()));
    std::thread::spawn(move || {
        for line in
            std::io::stdin().lock().split(b'\n').map_while(Result::ok).filter(|line| !line.trim_ascii().is_empty())
        {
            _ = say(console(&String::from_utf8_lossy(&line)).unwrap_or_else(|refusal| format!("error: {refusal}")));
        }
    });
    Ok(host.wait())
}
