//! `bicho check`

use std::path::Path;

use anyhow::Result;

use super::{Setting, report, say};
use crate::{
    content::{BASE, Content, Diagnostic, Kind, Level, Role, sound},
    game::{Attempt, Match, attempt},
    runtime::ModRepository,
    server,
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
    setting.mods.last().cloned().or(here).unwrap_or_else(|| BASE.to_owned())
}

/// Decodes every recording to its end, which takes too long to do at each load.
fn flawed_recordings(content: &Content) -> Vec<Diagnostic> {
    let files = content.mods.iter().flat_map(|loaded| &loaded.source.files);
    let sounds = files.filter(|file| matches!(file.role(), Ok(Role::Definition { kind: Kind::Sound, .. })));
    // A recipe, and what cannot be decoded at all, are not for here.
    let flaws = sounds.filter_map(|file| Some((file, sound::decode(file.bytes.clone()).ok()?.flaw?)));
    flaws.map(|(file, flaw)| Diagnostic::about(&file.path, flaw).into_warning()).collect()
}

pub fn run(mut setting: Setting, args: Args) -> Result<bool> {
    let mut target = args.target.unwrap_or_else(|| default_mod(&setting));
    if Path::new(&target).file_name().is_some_and(|name| name == "mod.ron") {
        target = Path::new(".").join(&target).with_file_name("").display().to_string();
    }
    let is_level = !Path::new(&target).is_dir() && (target.contains(':') || target.to_lowercase().ends_with(".ron"));
    setting.mods.extend((!is_level).then(|| target.clone()));
    let loaded = setting.load(is_level.then_some(&target))?;
    let content = &loaded.content;
    let game = Match::new(content.clone(), 0)?;
    report(&content.warnings);
    report(&server::shadowed_commands(&game));
    report(&flawed_recordings(content));

    let levels: Vec<&str> = if is_level {
        vec![
            content
                .names
                .name(content.names.resolve::<Level>(&loaded.level(&target), BASE).map_err(anyhow::Error::msg)?),
        ]
    } else {
        let owner = content.mod_named(&ModRepository::name_of(&target));
        let has_goal = |level: &Level| {
            level.mode.and_then(|mode| content.goal_of(level, mode)).is_some()
                && !level.tags.iter().any(|tag| tag == "endless" || tag == "menu")
        };
        let own = content
            .names
            .ids::<Level>()
            .filter(|level| Some(content.logic(*level).owner) == owner && has_goal(&content.levels[*level]));
        own.map(|level| content.names.name(level)).collect()
    };
    let mut all_won = true;
    for level in levels.into_iter().filter(|_| args.solve) {
        let mut won = None;
        for seed in 1..=Attempt::SEEDS {
            let attempt = attempt(content, level, seed, |_| true)?;
            report(&attempt.errors);
            if attempt.is_won() {
                won = Some(format!("won in {:.1} s with seed {seed}", attempt.ticks as f32 / 60.0));
                break;
            }
        }
        all_won &= won.is_some();
        say(format_args!(
            "{level}: {}",
            won.unwrap_or_else(|| format!("bots could not win it with any of {} seeds", Attempt::SEEDS))
        ))?;
    }
    if all_won {
        let mods: Vec<&str> = content.mods.iter().map(|loaded| loaded.manifest.name.as_str()).collect();
        let count = |kind| content.names.of(kind).len();
        say(format_args!(
            "ok: {} ({} levels, {} bichos, {} scripts)",
            mods.join(", "),
            count(Kind::Level),
            count(Kind::Bicho),
            count(Kind::Script)
        ))?;
    }
    Ok(all_won)
}
