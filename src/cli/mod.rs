//! The `bicho` command, with one file for each subcommand.

mod admin;
mod bots;
mod check;
mod docs;
mod id;
mod install;
mod new;
mod pack;
mod replay;
#[cfg(feature = "window")]
mod screenshot;
mod serve;
mod sim;
mod status;
mod test;
#[cfg(feature = "window")]
mod window;

use std::{io::Write, process::ExitCode, time::Duration};

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::{
    content::{Diagnostic, Diagnostics},
    net::LinkConditions,
    runtime::{
        Home, Loaded, ModRepository, Selection, crash,
        log::{self, LogOptions},
    },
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
    /// Opens an invite or a replay, or with neither the main menu
    #[cfg(feature = "window")]
    Open {
        link: Option<String>,
    },
    Serve(serve::Args),
    Bots(bots::Args),
    Status(status::Args),
    Admin(admin::Args),
    Id(id::Args),
    Sim(sim::Args),
    #[command(subcommand)]
    Replay(replay::Command),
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
    anyhow::ensure!(
        (0.0..=100.0).contains(&percent),
        "give a number from 0 to 100"
    );
    Ok(percent / 100.0)
}

impl BadLink {
    fn conditions(&self) -> LinkConditions {
        LinkConditions {
            round_trip: Duration::from_millis(self.lag),
            loss: self.loss,
            ..LinkConditions::default()
        }
    }
}

/// What every command is given.
struct Setting {
    repository: ModRepository,
    mods: Vec<String>,
}

impl Setting {
    fn selection<'a>(&self, wanted: impl IntoIterator<Item = &'a String>) -> Selection {
        Selection {
            mods: self.mods.clone(),
            wanted: wanted.into_iter().cloned().collect(),
            ..Selection::default()
        }
    }

    fn load<'a>(&self, wanted: impl IntoIterator<Item = &'a String>) -> Result<Loaded> {
        Ok(self.repository.load(&self.selection(wanted))?)
    }
}

/// Runs the command line. Exits with 1 for bad content or a failed test or connection, and 2 for bad usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let log = LogOptions {
        json: cli.log_json,
        in_background: cli.command.as_ref().is_none_or(Command::runs_in_real_time),
    };
    run_program(log, |home| {
        let setting = Setting {
            repository: ModRepository::new(home),
            mods: cli.mods,
        };
        match cli.command {
            Some(Command::Serve(args)) => serve::run(setting, args),
            Some(Command::Bots(args)) => bots::run(&setting, &args),
            Some(Command::Status(args)) => status::run(&args),
            Some(Command::Admin(args)) => admin::run(&setting, &args),
            Some(Command::Id(args)) => id::run(&setting, &args),
            Some(Command::Sim(args)) => sim::run(&setting, &args),
            Some(Command::Replay(command)) => replay::run(setting, command),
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
            Some(Command::Open { link: Some(link) }) => window::open_link(setting, link),
            #[cfg(feature = "window")]
            None | Some(Command::Open { link: None }) => window::menu(setting),
            #[cfg(not(feature = "window"))]
            None => <Cli as clap::CommandFactory>::command()
                .error(
                    clap::error::ErrorKind::MissingSubcommand,
                    "this build has no window, so it needs a command",
                )
                .exit(),
        }
    })
}

impl Command {
    /// Whether someone would feel it wait for its log.
    fn runs_in_real_time(&self) -> bool {
        match self {
            #[cfg(feature = "window")]
            Self::Play(_) | Self::Host(_) | Self::Join(_) | Self::Open { .. } => true,
            Self::Serve(_) | Self::Bots(_) => true,
            _ => false,
        }
    }
}

/// Runs a program with its log and its crash logs, prints its error, and gives its exit status. `Ok(false)` is a
/// failure that has been reported.
pub fn run_program(log: LogOptions, program: impl FnOnce(Home) -> Result<bool>) -> ExitCode {
    log::start(log);
    let result = Home::locate().and_then(|home| {
        crash::keep_logs(&home);
        crash::catch(|| program(home))?
    });
    // Where the log could not be written, an error would wait for ever too.
    if log::flush()
        && let Err(error) = &result
    {
        complain(describe(error));
    }
    if matches!(result, Ok(true)) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn describe(error: &anyhow::Error) -> String {
    if error.is::<Diagnostics>() || error.is::<Diagnostic>() {
        error.to_string()
    } else if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    {
        // Whoever was reading, such as `head`, has seen enough.
        String::new()
    } else {
        format!("error: {error:#}").replacen('\n', "\n  ", 1)
    }
}

/// Prints a line of a command's result. Unlike `println!`, it does not panic when the reader has gone.
fn say(line: impl std::fmt::Display) -> Result<()> {
    // One write, so that no line of the log comes between its lines.
    Ok(std::io::stdout().write_all(format!("{line}\n").as_bytes())?)
}

/// The same for standard error.
fn complain(line: impl std::fmt::Display) {
    let line = line.to_string();
    if !line.is_empty() {
        _ = writeln!(std::io::stderr(), "{line}");
    }
}

/// Prints what went wrong in a match. Returns whether that was only warnings.
fn report(problems: &[Diagnostic]) -> bool {
    for problem in problems {
        complain(format_args!("{problem}\n"));
    }
    problems.iter().all(|problem| problem.warning)
}
