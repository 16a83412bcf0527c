//! A restless player for the real runtime: its threads, its clock, its sockets and its disk.
//!
//! It plays every stock and bundled mode, alone and hosted, while other processes load every core. It fails on a
//! panic, a tick that stops, a window that stops answering, or an error in the log. The seed decides what it does, and
//! the machine when.

mod episode;
mod game;
mod windowless;

use std::{
    process::{Command, ExitCode, Stdio},
    time::{Duration, Instant},
};

use anyhow::Result;
use bicho::{
    content::Mode,
    runtime::{Home, ModRepository, Selection},
};
use clap::Parser;
use episode::{Episode, Tally};
use game::{Display, Process};
use rand::{SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg64Mcg;

#[derive(Parser)]
#[command(ignore_errors = true)]
struct Args {
    /// Goes on for about this long. It always plays each mode once alone and once hosted
    #[arg(long, default_value_t = 0)]
    seconds: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Plays in the real window, under Xvfb, with real key events
    #[arg(long)]
    window: bool,
    /// Starts no load of its own, for a machine that is busy already
    #[arg(long)]
    no_load: bool,
    /// As `cargo test` passes it: runs only if this is part of "restless"
    filter: Option<String>,
}

/// A mode, and the levels that it plays.
pub struct Game {
    pub mode: String,
    pub levels: Vec<String>,
}

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match words.first().map(String::as_str) {
        Some("load") => keep_a_core_busy(),
        Some("windowless") => windowless::main(&words[1..]),
        _ => match play(&Args::parse()) {
            Ok(()) => ExitCode::SUCCESS,
            Err(failure) => {
                eprintln!("{failure:#}\nrestless: 0 passed, 1 failed");
                ExitCode::FAILURE
            }
        },
    }
}

/// Until its input is closed, so that it cannot outlive the run.
fn keep_a_core_busy() -> ExitCode {
    let parent = std::thread::spawn(|| std::io::read_to_string(std::io::stdin()));
    while !parent.is_finished() {}
    ExitCode::SUCCESS
}

/// Every mode that comes with the game and has levels, so that a new one joins by itself.
fn games() -> Result<Vec<Game>> {
    let home = tempfile::tempdir()?;
    let repository = ModRepository {
        home: Home::at(home.path()),
        checkout: None,
    };
    let listed_mods = repository.list().into_keys().collect();
    let content = repository
        .load(&Selection {
            listed_mods,
            ..Selection::default()
        })?
        .content;
    let mut games = Vec::new();
    for mode in content.names.ids::<Mode>() {
        let name = content.names.name(mode);
        let owner = name.split(':').next().unwrap();
        let mut levels: Vec<String> = content
            .stages(mode)
            .iter()
            .map(|level| content.names.name(*level).into())
            .collect();
        if name == "base:sandbox" {
            levels.push("base:lobby".into());
        }
        // Winning the last level of a campaign or of one of its worlds alone may leave the game.
        let is_last = |level: &String| {
            let mut campaigns = content.catalog.campaigns.all.iter();
            campaigns.any(|campaign| {
                let mut from_here = campaign
                    .levels
                    .iter()
                    .skip_while(|other| content.names.name(**other) != level);
                from_here.next().is_some()
                    && from_here
                        .next()
                        .is_none_or(|next| campaign.worlds.iter().any(|world| world.first == *next))
            })
        };
        levels.retain(|level| level.starts_with(owner) && !(is_last(level) && owner == "base"));
        if !levels.is_empty() {
            games.push(Game {
                mode: name.into(),
                levels,
            });
        }
    }
    Ok(games)
}

fn play(args: &Args) -> Result<()> {
    if args
        .filter
        .as_ref()
        .is_some_and(|filter| !"restless".contains(filter))
    {
        return Ok(());
    }
    let cores = if args.no_load {
        0
    } else {
        std::thread::available_parallelism()?.get()
    };
    let mut load = Vec::new();
    for _ in 0..cores {
        load.push(Process(
            Command::new(std::env::current_exe()?)
                .arg("load")
                .stdin(Stdio::piped())
                .spawn()?,
        ));
    }
    let display = args.window.then(Display::start).transpose()?;
    let games = games()?;
    let mut rng = Pcg64Mcg::seed_from_u64(args.seed);
    let mut plays: Vec<(&Game, bool)> = games
        .iter()
        .flat_map(|game| [(game, false), (game, true)])
        .collect();
    plays.shuffle(&mut rng);

    let began = Instant::now();
    let mut tally = Tally::default();
    for (index, (game, hosted)) in plays.iter().enumerate() {
        let left = Duration::from_secs(args.seconds).saturating_sub(began.elapsed());
        let length = left / (plays.len() - index) as u32;
        println!("{} {}", game.mode, if *hosted { "hosted" } else { "alone" });
        Episode::start(game, *hosted, display.as_ref(), &mut rng, &mut tally)?.play(length)?;
    }
    println!(
        "{} s with seed {}: {tally}",
        began.elapsed().as_secs(),
        args.seed
    );
    println!("restless: {} passed, 0 failed", plays.len());
    Ok(())
}
