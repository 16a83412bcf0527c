//! `bicho serve`

use std::{
    io::{self, BufRead, IsTerminal},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, ensure};

use super::{Setting, say};
use crate::{
    runtime::{self, Host, HostOptions, Overrides, ServerSpec, StopReason, log},
    server::{Answer, Config},
};

/// How often a job in the background looks whether it has its terminal again.
const TERMINAL_RETRY: Duration = Duration::from_millis(500);

/// Runs a dedicated server. It reads commands from standard input: `help` lists them
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    overrides: Overrides,
    /// Writes a commented configuration to server.ron, or to the --config file, and exits
    #[arg(long)]
    init: bool,
}

/// What a signal asks for.
#[cfg_attr(not(unix), expect(dead_code))]
enum Signal {
    Stop(StopReason),
    Reload,
}

pub fn run(setting: Setting, args: Args) -> Result<bool> {
    if args.init {
        return write_template(
            &args
                .overrides
                .config
                .unwrap_or_else(|| PathBuf::from("server.ron")),
        );
    }
    // Signals are caught first, so that one just after "listening on" is not fatal.
    let signals = catch_signals()?;
    let spec = ServerSpec {
        overrides: args.overrides,
        mods: setting.mods,
        ..ServerSpec::default()
    };
    let mut host = Host::start(
        setting.repository,
        HostOptions {
            spec,
            listens: true,
            ..HostOptions::default()
        },
    )?;

    let stop = host.stopper();
    let console = host.console();
    std::thread::spawn(move || {
        for signal in signals {
            match signal {
                Signal::Stop(reason) => stop(reason),
                Signal::Reload => _ = console("reload"),
            }
        }
    });
    let console = host.console();
    std::thread::spawn(move || obey_standard_input(console));
    host.wait().map(|()| true)
}

fn write_template(path: &Path) -> Result<bool> {
    ensure!(
        !path.exists(),
        "{} exists already, and is left as it is",
        path.display()
    );
    runtime::save_private(path, Config::TEMPLATE.as_bytes())?;
    say(format_args!(
        "Wrote {0}. Edit it, then run: bicho serve --config {0}",
        path.display()
    ))?;
    Ok(true)
}

/// SIGTERM is how a service manager restarts a server, and SIGINT how a person stops one. SIGHUP reloads, so a server
/// also outlives the terminal that started it.
#[cfg(unix)]
fn catch_signals() -> Result<impl Iterator<Item = Signal> + Send> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    Ok(std::iter::from_fn(move || {
        signals.forever().next().map(|signal| match signal {
            SIGHUP => Signal::Reload,
            SIGTERM => Signal::Stop(StopReason::Restarting),
            _ => Signal::Stop(StopReason::Closed),
        })
    }))
}

#[cfg(not(unix))]
fn catch_signals() -> Result<impl Iterator<Item = Signal> + Send> {
    let (sender, signals) = std::sync::mpsc::channel();
    ctrlc::set_handler(move || _ = sender.send(Signal::Stop(StopReason::Closed)))?;
    Ok(signals.into_iter())
}

/// Runs each line as a command, until the input ends. The server goes on after that.
fn obey_standard_input(console: impl Fn(&str) -> Answer) {
    log::keep_running_in_background();
    for line in io::stdin().lock().split(b'\n') {
        match line {
            Ok(line) if line.trim_ascii().is_empty() => {}
            Ok(line) => {
                let answer = console(&String::from_utf8_lossy(&line));
                _ = say(answer.unwrap_or_else(|refusal| format!("error: {refusal}")));
            }
            Err(_) if io::stdin().is_terminal() => std::thread::sleep(TERMINAL_RETRY),
            Err(_) => return,
        }
    }
}
