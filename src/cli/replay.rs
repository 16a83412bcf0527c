//! `bicho replay`

use std::{path::PathBuf, sync::Arc};

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Setting, complain, say};
use crate::{
    net::text::printable,
    replay::{Playback, Replay},
    runtime::replays,
    world::units::TICKS_PER_SECOND,
};

/// Plays a replay, describes it, or makes a clip of it
#[derive(clap::Subcommand)]
pub enum Command {
    /// Opens it in the window
    #[cfg(feature = "window")]
    Play {
        file: PathBuf,
    },
    Info(Info),
    #[cfg(feature = "window")]
    Clip(clip::Args),
}

/// Prints its length, its level and its players
#[derive(clap::Args)]
pub struct Info {
    file: PathBuf,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
    /// Describes this moment, with its bichos [default: the end, without them]
    #[arg(long, value_name = "SECONDS")]
    at: Option<f64>,
}

#[cfg_attr(not(feature = "window"), expect(unused_variables))]
pub fn run(setting: Setting, command: Command) -> Result<bool> {
    match command {
        #[cfg(feature = "window")]
        Command::Play { file } => {
            replays::open(&file)?;
            super::window::watch(setting, file)
        }
        Command::Info(args) => info(&args),
        #[cfg(feature = "window")]
        Command::Clip(args) => clip::run(&setting, args),
    }
}

/// Warns if it ends early.
fn open(file: &std::path::Path) -> Result<Arc<Replay>> {
    let replay = replays::open(file)?;
    if let Some(flaw) = &replay.flaw {
        complain(format_args!(
            "warning: {flaw}; its first {:.1} s are whole",
            replay.seconds()
        ));
    }
    Ok(Arc::new(replay))
}

fn tick_at(replay: &Replay, seconds: f64) -> Result<u32> {
    let tick = (seconds * f64::from(TICKS_PER_SECOND)).round();
    ensure!(
        (0.0..=f64::from(*replay.ticks().end())).contains(&tick),
        "{seconds} s is outside this replay, which lasts {:.2} s",
        replay.seconds()
    );
    Ok(tick as u32)
}

fn info(args: &Info) -> Result<bool> {
    let replay = open(&args.file)?;
    let at = args
        .at
        .map(|seconds| tick_at(&replay, seconds))
        .transpose()?;
    let mut playback = Playback::new(replay.clone())?;
    playback.seek(at.unwrap_or(u32::MAX))?;
    let frame = playback.frame(0.0);
    let (_, level) = replay.level_at(at.unwrap_or(0)).unwrap_or_default();
    let levels: Vec<&str> = replay.levels().map(|(_, level)| level).collect();
    if !args.json {
        let summary = format!("{:.1} s of {}", replay.seconds(), levels.join(", "));
        say(printable(&summary))?;
        if at.is_some() {
            say(printable(&format!(
                "{level}, with {} bichos",
                frame.bichos.len()
            )))?;
        }
        for participant in &frame.players {
            say(super::sim::player_line(participant.player))?;
        }
        return Ok(true);
    }

    let mut players = Vec::new();
    for participant in &frame.players {
        let mut player = super::sim::player_json(participant.player);
        if at.is_some() {
            player["pos"] = json!(participant.avatar.as_ref().map(|_| participant.pos));
        }
        players.push(player);
    }
    if at.is_none() {
        let has_left = |name: &&String| frame.players.iter().all(|one| one.player.name != **name);
        players.extend(
            replay
                .players
                .iter()
                .filter(has_left)
                .map(|name| json!({"name": name})),
        );
    }
    let mut answer = json!({
        "seconds": replay.seconds(),
        "level": level,
        "levels": levels,
        "players": players,
        "outcome": frame.outcome.name(),
        "date": replay.about.date,
        "game": replay.about.game,
        "whole": replay.flaw.is_none(),
    });
    if at.is_some() {
        let names = &frame.catalog.names;
        let bichos = frame.bichos.iter().map(|bicho| {
            json!({"type": names.name(bicho.kind), "pos": bicho.pos, "vel": playback.velocity(bicho.slot)})
        });
        answer["bichos"] = bichos.collect();
    }
    say(answer).map(|()| true)
}

#[cfg(feature = "window")]
mod clip {
    use std::path::PathBuf;

    use anyhow::{Context, Result, ensure};

    use super::{Setting, open, tick_at};
    use crate::{
        replay::Playback,
        view::replay::{
            Viewing,
            clip::{Clip, Progress},
        },
    };

    /// Writes a span as a .gif, or its first frame as a .png. With ffmpeg, also .mp4 and .webm. It needs no display
    #[derive(clap::Args)]
    pub struct Args {
        file: PathBuf,
        /// [default: the start]
        #[arg(long, value_name = "SECONDS")]
        from: Option<f64>,
        /// [default: the end]
        #[arg(long, value_name = "SECONDS")]
        to: Option<f64>,
        /// The player to follow [default: whoever recorded it, or else the first]
        #[arg(long, value_name = "NAME")]
        follow: Option<String>,
        /// Shows the chat
        #[arg(long)]
        chat: bool,
        #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = crate::cli::screenshot::size)]
        size: Option<[u32; 2]>,
        /// Such as zh-cn
        #[arg(long, default_value = "en")]
        language: String,
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    }

    pub fn run(setting: &Setting, args: Args) -> Result<bool> {
        let replay = open(&args.file)?;
        let from = tick_at(&replay, args.from.unwrap_or(0.0))?;
        let to = args
            .to
            .map_or(replay.seconds(), |to| to.min(replay.seconds()));
        let to = tick_at(&replay, to)?;
        ensure!(from <= to, "--to is before --from");
        let mut viewing = Viewing {
            shows_chat: args.chat,
            ..Viewing::default()
        };
        if let Some(name) = &args.follow {
            let mut playback = Playback::new(replay.clone())?;
            playback.seek(from)?;
            let frame = playback.frame(0.0);
            let named = frame.players.iter().find(|one| one.player.name == *name);
            let named = named
                .with_context(|| format!("nobody is called {name:?} at the start of this clip"))?;
            viewing.seat = Some(named.seat);
        }
        let clip = Clip {
            replay,
            ticks: from..=to,
            viewing,
            size: args.size,
            language: args.language,
            installed: setting.load([])?.content.catalog.clone(),
            output: args.output,
        };
        clip.export(&Progress::default()).map(|()| true)
    }
}
