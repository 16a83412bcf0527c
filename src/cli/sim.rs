//! `bicho sim`

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::Result;
use serde_json::json;

use super::{Setting, report, say};
use crate::{
    content::{Bundle, Diagnostic},
    game::{Match, Plan},
    replay::Recorder,
    runtime::{replays::ReplayFile, unix_time},
    script::Skill,
    world::{Changes, Outcome, Player, Slot, World, units},
};

/// Runs one level without window or network, flat out, until its outcome or the last tick
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scenario: Scenario,
    #[arg(long, default_value_t = 3600)]
    ticks: u32,
    /// Prints the final state as one JSON object
    #[arg(long)]
    json: bool,
    /// Writes a replay
    #[arg(long, value_name = "FILE.replay")]
    record: Option<PathBuf>,
}

/// A level with bots in it.
#[derive(clap::Args)]
pub struct Scenario {
    /// An id such as base:coop_03, or a path ending in .ron
    level: String,
    /// In place of the level's own
    #[arg(long, value_name = "ID")]
    mode: Option<String>,
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=256))]
    bots: u16,
    /// How well they play
    #[arg(long, value_enum, default_value_t)]
    skill: Skill,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Scenario {
    pub fn start(&self, setting: &Setting) -> Result<Match> {
        let loaded = setting.load([&self.level].into_iter().chain(&self.mode))?;
        report(&loaded.content.warnings);
        let mut game = Match::new(loaded.content.clone(), self.seed)?;
        game.set_skill(None, self.skill);
        for _ in 0..self.bots {
            game.add_bot();
        }
        game.start(Plan {
            mode: self.mode.clone(),
            ..Plan::repeating(&loaded.level(&self.level))
        })
        .map_err(anyhow::Error::msg)?;
        game.world_mut().take_changes();
        Ok(game)
    }
}

pub fn run(setting: &Setting, args: &Args) -> Result<bool> {
    let mut game = args.scenario.start(setting)?;
    let recording = args
        .record
        .as_deref()
        .map(|path| Recording::start(path, &game));
    let mut recording = recording.transpose()?;
    let started = Instant::now();
    let mut ticks = 0;
    while ticks < args.ticks && game.world().outcome == Outcome::Running {
        let changes = game.step(Vec::new());
        if let Some(recording) = &mut recording {
            recording.add(game.world(), &changes)?;
        }
        ticks += 1;
    }
    let ns_per_tick = (started.elapsed().as_nanos() / u128::from(ticks.max(1))) as u64;
    recording.map(Recording::finish).transpose()?;
    let errors = game.take_errors();
    let digest = game.digest();
    let world = game.world();
    let is_clean = report(&errors);
    let outcome = world.outcome.name();
    let players = world.seats.iter().map(|seat| &world.players[seat.index()]);
    if args.json {
        let failures = errors.iter().filter(|problem| !problem.warning);
        let script_errors: Vec<_> = failures.map(Diagnostic::brief).collect();
        let players: Vec<_> = players.map(player_json).collect();
        let bichos: Vec<_> = world.bichos().map(|slot| bicho_json(world, slot)).collect();
        say(json!({
            "outcome": outcome,
            "ticks": ticks,
            "digest": digest,
            "ns_per_tick": ns_per_tick,
            "script_errors": script_errors,
            "players": players,
            "bichos": bichos,
        }))?;
    } else {
        let bichos = world.bichos().count();
        say(format_args!(
            "{outcome} after {ticks} ticks, with {bichos} bichos; {ns_per_tick} ns a tick; digest {digest}"
        ))?;
        for player in players {
            say(player_line(player))?;
        }
    }
    Ok(is_clean)
}

/// With no match to hold up, it is written on the spot.
struct Recording {
    recorder: Recorder,
    file: ReplayFile,
}

impl Recording {
    fn start(path: &Path, game: &Match) -> Result<Self> {
        let mut recording = Self {
            recorder: Recorder::new(unix_time()),
            file: ReplayFile::create(path)?,
        };
        recording.recorder.supply(&Bundle::of(&game.content()));
        recording.add(game.world(), &Changes::default())?;
        Ok(recording)
    }

    fn add(&mut self, world: &World, changes: &Changes) -> Result<()> {
        self.recorder.record_match(world, changes);
        self.write()
    }

    fn write(&mut self) -> Result<()> {
        for piece in self.recorder.take_pieces() {
            self.file.write(&piece)?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        self.recorder.flush();
        self.write()
    }
}

pub(super) fn player_line(player: &Player) -> String {
    let Player {
        name, lives, score, ..
    } = player;
    format!("{name}: {lives} lives, score {score}")
}

pub(super) fn player_json(player: &Player) -> serde_json::Value {
    json!({"name": player.name, "lives": player.lives, "score": player.score})
}

fn bicho_json(world: &World, slot: Slot) -> serde_json::Value {
    let body = world.body(slot);
    let pos = body.pos.as_dvec2() / f64::from(units::PX);
    let vel = body.vel.as_dvec2() / f64::from(units::PX_PER_SECOND);
    json!({"type": world.catalog.names.name(body.kind), "pos": pos, "vel": vel})
}
