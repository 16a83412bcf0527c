//! `bicho sim`

use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use super::{Setting, report, say};
use crate::{
    content::Diagnostic,
    game::{Match, Plan},
    world::{Outcome, units},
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
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Scenario {
    pub fn start(&self, setting: &Setting) -> Result<Match> {
        let loaded = setting.load([&self.level].into_iter().chain(&self.mode))?;
        report(&loaded.content.warnings);
        let mut game = Match::new(loaded.content.clone(), self.seed)?;
        for _ in 0..self.bots {
            game.add_bot();
        }
        game.start(Plan { mode: self.mode.clone(), ..Plan::repeating(&loaded.level(&self.level)) })
            .map_err(anyhow::Error::msg)?;
        game.world_mut().take_changes();
        Ok(game)
    }
}

pub fn run(setting: &Setting, args: &Args) -> Result<bool> {
    let mut game = args.scenario.start(setting)?;
    let (started, mut ticks) = (Instant::now(), 0);
    while ticks < args.ticks && game.world().outcome == Outcome::Running {
        game.step(Vec::new());
        ticks += 1;
    }
    let ns_per_tick = (started.elapsed().as_nanos() / u128::from(ticks.max(1))) as u64;
    let (errors, digest, world) = (game.take_errors(), game.digest(), game.world());
    let is_clean = report(&errors);
    let players = world.seats.iter().map(|seat| &world.players[seat.index()]);
    if args.json {
        let bicho = |slot| {
            let body = world.body(slot);
            let (pos, vel) =
                (body.pos.as_dvec2() / f64::from(units::PX), body.vel.as_dvec2() / f64::from(units::PX_PER_SECOND));
            json!({"type": world.catalog.names.name(body.kind), "pos": pos, "vel": vel})
        };
        say(json!({
            "outcome": world.outcome.name(),
            "ticks": ticks,
            "digest": digest,
            "ns_per_tick": ns_per_tick,
            "script_errors": errors.iter().filter(|problem| !problem.warning).map(Diagnostic::brief).collect::<Vec<_>>(),
            "players": players.map(|player| json!({"name": player.name, "lives": player.lives, "score": player.score})).collect::<Vec<_>>(),
            "bichos": world.bichos().map(bicho).collect::<Vec<_>>(),
        }))?;
    } else {
        let (outcome, bichos) = (world.outcome.name(), world.bichos().count());
        say(format_args!(
            "{outcome} after {ticks} ticks, with {bichos} bichos; {ns_per_tick} ns a tick; digest {digest}"
        ))?;
        players.into_iter().try_for_each(|player| {
            say(format_args!("{}: {} lives, score {}", player.name, player.lives, player.score))
        })?;
    }
    Ok(is_clean)
}
