//! What a server is made from: a configuration file, the flags over it, and the mods that those name.

use std::{
    net::IpAddr,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Selection, Shelf, read_file};
use crate::{
    content::{Content, Count, Diagnostic, Diagnostics, File, ron_text},
    game::Plan,
    server::Config,
};

/// The flags of `serve` and `host`, which override the file.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Overrides {
    /// A file such as `bicho serve --init` writes
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The address to listen on [default: all of IPv4 and IPv6]
    #[arg(long, value_name = "IP")]
    pub bind: Option<IpAddr>,
    /// The UDP port; 0 picks a free one [default: 6666]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// [default: the level's own, or base:ffa]
    #[arg(long, value_name = "ID")]
    pub mode: Option<String>,
    /// Repeats this level: an id, or a path ending in .ron
    #[arg(long)]
    pub level: Option<String>,
    /// [default: 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=256))]
    pub max_players: Option<u32>,
    /// Computer players, who give up their seats when people need them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=256))]
    pub bots: Option<u32>,
    /// Does not reload files when they change
    #[arg(long)]
    pub no_watch: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// What stands in for a file, if `overrides` names none.
    pub config: Config,
    pub overrides: Overrides,
    /// Mods beside the configuration's.
    pub mods: Vec<String>,
    /// See [`Selection::shelved`].
    pub shelved: Vec<String>,
    /// How many play at this machine with nobody else, so that the mode's usual bots should join them.
    pub alone: Option<u32>,
    /// See [`Selection::unsaved`].
    pub unsaved: Option<(PathBuf, Arc<[u8]>)>,
}

impl Recipe {
    /// The configuration with the flags applied, and its levels still as they were given.
    pub(super) fn settle(&self) -> Result<Config, Diagnostic> {
        let mut config = self.overrides.config.as_deref().map_or_else(|| Ok(self.config.clone()), read_config)?;
        let Overrides { bind, port, mode, level, max_players, bots, .. } = self.overrides.clone();
        (config.address, config.port, config.mode) =
            (bind.or(config.address), port.unwrap_or(config.port), mode.or(config.mode));
        config.bots = bots.map_or(config.bots, Count);
        config.seats = Count(max_players.unwrap_or(config.seats.0.max(bots.unwrap_or(0))));
        config.rotation = level.map_or(config.rotation, |level| vec![level]);
        config.mods.extend(self.mods.iter().cloned());
        Ok(config)
    }

    pub(super) fn selection(&self, config: &Config) -> Selection {
        let wanted = config.rotation.iter().chain(&config.start).chain(&config.mode).cloned().collect();
        Selection { mods: config.mods.clone(), shelved: self.shelved.clone(), wanted, unsaved: self.unsaved.clone() }
    }

    /// Reads and checks everything.
    pub fn cook(&self, shelf: &Shelf) -> Result<(Arc<Content>, Config), Diagnostics> {
        let mut config = self.settle()?;
        let loaded = shelf.load(&self.selection(&config))?;
        config.rotation = config.rotation.iter().map(|level| loaded.level(level)).collect();
        if let Some(level) = config.start.take() {
            Plan { start: config.start, rotation: config.rotation, .. } =
                Plan::from_level(&loaded.content, &loaded.level(&level));
        }
        config.plan().check(&loaded.content).map_err(|text| self.blame(&text))?;
        if let Some(people) = self.alone.filter(|_| self.overrides.bots.is_none()) {
            config.bots = Count((config.plan().usual_bots(&loaded.content) + 1).saturating_sub(people));
        }
        Ok((loaded.content, config))
    }

    /// Places a fault in the configuration file, if what its message quotes stands there.
    fn blame(&self, text: &str) -> Diagnostic {
        let quoted = text.split('"').nth(1).map(|word| format!("\"{word}\""));
        let placed = self.overrides.config.as_deref().and_then(|path| {
            let (file, quoted) = (File::new(path.display().to_string(), "", read_file(path).ok()?), quoted?);
            let start = file.text().ok()?.rfind(&quoted)?;
            Some(Diagnostic::at(&file, start..start + quoted.len(), text))
        });
        placed.unwrap_or_else(|| Diagnostic::about("the game's settings", text))
    }
}

fn read_config(path: &Path) -> Result<Config, Diagnostic> {
    let mut config: Config =
        ron_text::read_struct(&File::new(path.display().to_string(), "", read_file(path)?), "Server")?;
    for entry in config.mods.iter_mut().chain(&mut config.rotation) {
        let beside = path.with_file_name("").join(&entry);
        if beside.exists() {
            *entry = beside.display().to_string();
        }
    }
    Ok(config)
}
