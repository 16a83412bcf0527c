//! The `bicho` command, with one file for each subcommand.

mod admin;
mod bots;
mod check;
mod docs;
mod id;
mod install;
mod new;
mod pack;
#[cfg(feature = "window")]
mod screenshot;
mod serve;
mod sim;
mod status;
mod test;
#[cfg(feature = "window")]
mod window;

use std::{io::IsTerminal, process::ExitCode, time::Duration};

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::{
    content::{Diagnostic, Diagnostics},
    net::Conditions,
    runtime::{Home, Loaded, Selection, Shelf},
};

/// Bicho Hunt: a small moddable multiplayer arcade game. With no command, opens the main menu.
#[derive(Parser)]
#[command(name = "bicho", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Loads a mod beside the stock game. Repeatable
    #[arg(long = "mod", value_name = "NAME_OR_DIR", global = true)]
    mods: Vec<String>,
    /// Writes the log as one JSON object a line
    #[arg(long, global = true)]
    log_json: bool,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "window")]
    Play(window::Play),
    #[cfg(feature = "window")]
    Host(window::Host),
    #[cfg(feature = "window")]
    Join(window::Join),
    #[cfg(feature = "window")]
    Screenshot(screenshot::Args),
    Serve(serve::Args),
    Bots(bots::Args),
    Status(status::Args),
    Admin(admin::Args),
    Id(id::Args),
    Sim(sim::Args),
    Check(check::Args),
    Test(test::Args),
    New(new::Args),
    Pack(pack::Args),
    Install(install::Args),
    Docs(docs::Args),
}

/// Makes a good link a bad one, to try how a game feels on it.
#[derive(clap::Args)]
struct BadLink {
    /// Adds this to the round trip
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=2000))]
    lag: u64,
    /// Loses this share of datagrams, each way
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = percent)]
    loss: f64,
}

fn percent(text: &str) -> Result<f64> {
    let percent: f64 = text.trim_end_matches('%').parse()?;
    anyhow::ensure!((0.0..=100.0).contains(&percent), "give a number from 0 to 100");
    Ok(percent / 100.0)
}

impl BadLink {
    fn conditions(&self) -> Conditions {
        Conditions { round_trip: Duration::from_millis(self.lag), loss: self.loss, ..Conditions::default() }
    }
}

/// What every command is given.
struct Setting {
    shelf: Shelf,
    mods: Vec<String>,
}

impl Setting {
    fn selection<'a>(&self, wanted: impl IntoIterator<Item = &'a String>) -> Selection {
        Selection { mods: self.mods.clone(), wanted: wanted.into_iter().cloned().collect(), ..Selection::default() }
    }

    fn load<'a>(&self, wanted: impl IntoIterator<Item = &'a String>) -> Result<Loaded> {
        Ok(self.shelf.load(&self.selection(wanted))?)
    }
}

/// Runs the command line. Exits with 1 for bad content or a failed test or connection, and 2 for bad usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    start_log(cli.log_json);
    finish(Home::locate().and_then(|home| {
        let setting = Setting { shelf: Shelf::new(home), mods: cli.mods };
        match cli.command {
            Some(Command::Serve(args)) => serve::run(setting, args),
            Some(Command::Bots(args)) => bots::run(&setting, &args),
            Some(Command::Status(args)) => status::run(&args),
            Some(Command::Admin(args)) => admin::run(&setting, &args),
            Some(Command::Id(args)) => id::run(&setting, &args),
            Some(Command::Sim(args)) => sim::run(&setting, &args),
            Some(Command::Check(args)) => check::run(setting, args),
            Some(Command::Test(args)) => test::run(setting, args),
            Some(Command::New(args)) => new::run(&args),
            Some(Command::Pack(args)) => pack::run(&setting, &args),
            Some(Command::Install(args)) => install::run(&setting, &args),
            Some(Command::Docs(args)) => docs::run(&args),
            #[cfg(feature = "window")]
            Some(Command::Play(args)) => window::play(setting, args),
            #[cfg(feature = "window")]
            Some(Command::Host(args)) => window::host(setting, args),
            #[cfg(feature = "window")]
            Some(Command::Join(args)) => window::join(setting, args),
            #[cfg(feature = "window")]
            Some(Command::Screenshot(args)) => screenshot::run(&setting, &args),
            #[cfg(feature = "window")]
            None => window::menu(setting),
            #[cfg(not(feature = "window"))]
            None => <Cli as clap::CommandFactory>::command()
                .error(clap::error::ErrorKind::MissingSubcommand, "this build has no window, so it needs a command")
                .exit(),
        }
    }))
}

/// Sends the log to standard error.
pub fn start_log(json: bool) {
    use tracing_subscriber::{
        filter::{LevelFilter, Targets},
        fmt,
        prelude::*,
    };
    let layer = fmt::layer()
        .with_writer(std::io::stderr)
        .with_target(false)
        .with_ansi(!json && std::io::stderr().is_terminal());
    let layer = if json { layer.json().flatten_event(true).boxed() } else { layer.boxed() };
    tracing_subscriber::registry().with(layer).with(Targets::new().with_target("bicho", LevelFilter::INFO)).init();
}

/// Prints a command's error, and gives its exit status. `Ok(false)` is a failure that has been reported.
pub fn finish(result: Result<bool>) -> ExitCode {
    match result {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => {}
        Err(error) if error.is::<Diagnostics>() || error.is::<Diagnostic>() => eprintln!("{error}"),
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) => {}
        Err(error) => eprintln!("error: {}", format!("{error:#}").replacen('\n', "\n  ", 1)),
    }
    ExitCode::FAILURE
}

/// Prints a line of a command's result. Unlike `println!`, it does not panic when the reader has gone.
fn say(line: impl std::fmt::Display) -> Result<()> {
    use std::io::Write;
    Ok(writeln!(std::io::stdout(), "{line}")?)
}
