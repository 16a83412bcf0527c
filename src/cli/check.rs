//! `bicho check`

use std::{path::Path, sync::Arc};

use anyhow::Result;

use super::{Setting, report, say};
use crate::{
    content::{BASE, Content, Diagnostic, Id, Kind, Level, Role, sound},
    game::{Attempt, Match, attempt},
    runtime::ModRepository,
    server,
    world::units::TICKS_PER_SECOND,
};

/// Loads and validates a mod or a level
#[derive(clap::Args)]
pub struct Args {
    /// The default is the mod in the working folder, or else the stock game
    #[arg(value_name = "MOD_DIR|LEVEL")]
    target: Option<String>,
    /// Also has bots play the level, or each level of the mod that has a goal and is not tagged "endless", and fails if they cannot win
    #[arg(long)]
    solve: bool,
}

/// The mod that a command without one means.
pub fn default_mod(setting: &Setting) -> String {
    let here = Path::new("mod.ron").is_file().then(|| ".".to_owned());
    setting
        .mods
        .last()
        .cloned()
        .or(here)
        .unwrap_or_else(|| BASE.to_owned())
}

/// Decodes every recording to its end, which takes too long to do at each load.
fn flawed_recordings(content: &Content) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for file in content.mods.iter().flat_map(|loaded| &loaded.source.files) {
        // A synthesised sound does not decode, and a recording that does not has been reported by the load.
        if let Ok(Role::Definition {
            kind: Kind::Sound, ..
        }) = file.role()
            && let Ok(recording) = sound::decode(file.bytes.clone())
            && let Some(flaw) = recording.flaw
        {
            warnings.push(Diagnostic::about(&file.path, flaw).into_warning());
        }
    }
    warnings
}

pub fn run(mut setting: Setting, args: Args) -> Result<bool> {
    let mut target = args.target.unwrap_or_else(|| default_mod(&setting));
    if Path::new(&target).ends_with("mod.ron") {
        let folder = Path::new(".").join(&target).with_file_name("");
        target = folder.display().to_string();
    }
    let looks_like_level = target.contains(':') || target.to_lowercase().ends_with(".ron");
    let is_level = looks_like_level && !Path::new(&target).is_dir();
    if !is_level {
        setting.mods.push(target.clone());
    }
    let loaded = setting.load(is_level.then_some(&target))?;
    let content = &loaded.content;
    let game = Match::new(content.clone(), 0)?;
    report(&content.warnings);
    report(&server::shadowed_commands(&game));
    report(&flawed_recordings(content));

    let levels = if is_level {
        let level = content.names.resolve(&loaded.level(&target), BASE);
        vec![level.map_err(anyhow::Error::msg)?]
    } else {
        winnable_levels(content, &ModRepository::name_of(&target))
    };
    let mut all_won = true;
    if args.solve {
        for level in levels {
            all_won &= solve(content, content.names.name(level))?;
        }
    }
    if all_won {
        say(summary(content))?;
    }
    Ok(all_won)
}

/// A mod's levels that are meant to be won.
fn winnable_levels(content: &Content, mod_name: &str) -> Vec<Id<Level>> {
    let owner = content.mod_named(mod_name);
    let is_winnable = |id: &Id<Level>| {
        let level = &content.levels[*id];
        let has_goal = level
            .mode
            .is_some_and(|mode| content.goal_of(level, mode).is_some());
        has_goal && !level.has_tag("endless") && !level.has_tag("menu")
    };
    content
        .names
        .ids()
        .filter(|id| Some(content.logic(*id).owner) == owner)
        .filter(is_winnable)
        .collect()
}

/// Has bots try a level with one seed after another. Prints and returns whether they won.
fn solve(content: &Arc<Content>, level: &str) -> Result<bool> {
    for seed in 1..=Attempt::SEEDS {
        let attempt = attempt(content, level, seed, |_| true)?;
        report(&attempt.errors);
        if attempt.is_won() {
            let seconds = attempt.ticks as f32 / TICKS_PER_SECOND as f32;
            say(format_args!(
                "{level}: won in {seconds:.1} s with seed {seed}"
            ))?;
            return Ok(true);
        }
    }
    let seeds = Attempt::SEEDS;
    say(format_args!(
        "{level}: bots could not win it with any of {seeds} seeds"
    ))?;
    Ok(false)
}

fn summary(content: &Content) -> String {
    let mods: Vec<&str> = content
        .mods
        .iter()
        .map(|loaded| loaded.manifest.name.as_str())
        .collect();
    let levels = content.names.of(Kind::Level).len();
    let bichos = content.names.of(Kind::Bicho).len();
    let scripts = content.names.of(Kind::Script).len();
    format!(
        "ok: {} ({levels} levels, {bichos} bichos, {scripts} scripts)",
        mods.join(", ")
    )
}
