//! What a server is made from: a configuration file, the flags over it, and the mods that those name.

use std::{
    net::IpAddr,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{ModRepository, Selection, read_file};
use crate::{
    content::{
        Content, Count, Diagnostic, Diagnostics, File,
        ron_text::{self, Field, offset_in},
    },
    game::Plan,
    script::Skill,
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
    /// Plays this playlist, and loads the mods that it needs
    #[arg(long, value_name = "ID", conflicts_with_all = ["mode", "level"])]
    pub playlist: Option<String>,
    /// Makes an invite and logs it. This contacts a relay, and nobody from outside can join without the invite
    #[arg(long)]
    pub invite: bool,
    /// The relay for invites [default: iroh's public ones]
    #[arg(long, value_name = "URL")]
    pub relay: Option<String>,
    /// [default: 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=256))]
    pub max_players: Option<u32>,
    /// Computer players, who give up their seats when people need them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=256))]
    pub bots: Option<u32>,
    /// How well the bots play [default: normal]
    #[arg(long, value_enum)]
    pub skill: Option<Skill>,
    /// [default: a random one, or the date for a daily puzzle]
    #[arg(long)]
    pub seed: Option<u64>,
    /// Does not reload files when they change
    #[arg(long)]
    pub no_watch: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ServerSpec {
    /// What stands in for a file, if `overrides` names none.
    pub config: Config,
    pub overrides: Overrides,
    /// Mods beside the configuration's.
    pub mods: Vec<String>,
    /// See [`Selection::listed_mods`].
    pub listed_mods: Vec<String>,
    /// How many play at this machine with nobody else, so that the mode's usual bots should join them.
    pub alone: Option<u32>,
    /// See [`Selection::unsaved`].
    pub unsaved: Option<(PathBuf, Arc<[u8]>)>,
}

/// What a spec gives once it is loaded and checked.
pub struct ServerSetup {
    pub content: Arc<Content>,
    pub config: Config,
}

impl ServerSetup {
    /// Today's date, such as 20270131, if the match opens with a daily puzzle.
    pub(super) fn daily_seed(&self) -> Option<u64> {
        let level = &self.content.levels[self.config.plan().first_level(&self.content)?];
        let today = time::UtcDateTime::from_unix_timestamp(super::clock::unix_time()).ok()?;
        let digits = today.year() as u64 * 10_000
            + u64::from(u8::from(today.month())) * 100
            + u64::from(today.day());
        level
            .tags
            .iter()
            .any(|tag| tag == "daily")
            .then_some(digits)
    }
}

impl ServerSpec {
    /// The configuration with the flags applied, and its levels still as they were given.
    pub(super) fn config(&self) -> Result<Config, Diagnostic> {
        let flags = &self.overrides;
        let mut config = match &flags.config {
            Some(path) => read_config(path)?,
            None => self.config.clone(),
        };
        config.address = flags.bind.or(config.address);
        config.port = flags.port.unwrap_or(config.port);
        config.mode = flags.mode.clone().or(config.mode);
        config.bots = flags.bots.map_or(config.bots, Count);
        config.skill = flags.skill.unwrap_or(config.skill);
        config.seats = Count(
            flags
                .max_players
                .unwrap_or(config.seats.0.max(flags.bots.unwrap_or(0))),
        );
        if let Some(level) = &flags.level {
            config.rotation = vec![level.clone()];
        }
        if flags.playlist.is_some() {
            config = Config {
                playlist: flags.playlist.clone(),
                mode: None,
                rotation: Vec::new(),
                props: Default::default(),
                ..config
            };
        } else if flags.mode.is_some() || flags.level.is_some() {
            config.playlist = None;
        }
        config.mods.extend(self.mods.iter().cloned());
        Ok(config)
    }

    fn selection(&self, config: &Config) -> Selection {
        let wanted = config
            .rotation
            .iter()
            .chain(&config.start)
            .chain(&config.mode)
            .chain(&config.playlist)
            .cloned()
            .collect();
        Selection {
            mods: config.mods.clone(),
            listed_mods: self.listed_mods.clone(),
            wanted,
            unsaved: self.unsaved.clone(),
        }
    }

    /// The folders and files in which a change can matter.
    pub(super) fn paths(&self, repository: &ModRepository) -> Vec<PathBuf> {
        let selection = self
            .config()
            .map(|config| self.selection(&config))
            .unwrap_or_default();
        let mut paths = repository.folders(&selection);
        paths.extend(selection.level_files().map(Path::to_owned));
        paths.extend(self.overrides.config.clone());
        paths
    }

    /// Reads and checks everything.
    pub fn load(&self, repository: &ModRepository) -> Result<ServerSetup, Diagnostics> {
        let mut config = self.config()?;
        let loaded = repository.load(&self.selection(&config))?;
        config.rotation = config
            .rotation
            .iter()
            .map(|level| loaded.level(level))
            .collect();
        if let Some(level) = config.start.take() {
            let plan = Plan::from_level(&loaded.content, &loaded.level(&level));
            config.start = plan.start;
            config.rotation = plan.rotation;
        }
        config
            .plan()
            .check(&loaded.content)
            .map_err(|text| self.blame(&text))?;
        if let Some(people) = self.alone.filter(|_| self.overrides.bots.is_none()) {
            config.bots =
                Count((config.plan().usual_bots(&loaded.content) + 1).saturating_sub(people));
        }
        Ok(ServerSetup {
            content: loaded.content,
            config,
        })
    }

    /// Places a fault in the configuration file, if what its message quotes stands there.
    fn blame(&self, text: &str) -> Diagnostic {
        let place = || {
            let quoted = format!("\"{}\"", text.split('"').nth(1)?);
            let file = config_file(self.overrides.config.as_deref()?).ok()?;
            let start = file.text().ok()?.rfind(&quoted)?;
            Some(hide_secrets(
                Diagnostic::at(&file, start..start + quoted.len(), text),
                &file,
            ))
        };
        place().unwrap_or_else(|| Diagnostic::about("the game's settings", text))
    }
}

fn config_file(path: &Path) -> Result<Arc<File>, Diagnostic> {
    Ok(File::new(path.display().to_string(), "", read_file(path)?))
}

fn read_config(path: &Path) -> Result<Config, Diagnostic> {
    let file = config_file(path)?;
    let mut config: Config =
        ron_text::read_struct(&file, "Server").map_err(|problem| hide_secrets(problem, &file))?;
    for entry in config.mods.iter_mut().chain(&mut config.rotation) {
        let beside = path.with_file_name("").join(&entry);
        if beside.exists() {
            *entry = beside.display().to_string();
        }
    }
    Ok(config)
}

/// Keeps a diagnostic of a configuration from quoting its password, whatever slip has put that where. It may quote
/// only from the one field that is at fault, and only if that is known to be no secret.
fn hide_secrets(mut problem: Diagnostic, file: &File) -> Diagnostic {
    let Ok(text) = file.text() else {
        return problem;
    };
    let line_start: usize = text
        .split_inclusive('\n')
        .take(problem.line.saturating_sub(1))
        .map(str::len)
        .sum();
    let fault = line_start + problem.span.start;
    let extent = |field: &Field| {
        offset_in(text, field.name)..offset_in(text, field.value) + field.value.len()
    };
    let fields = ron_text::split(text, "Server").unwrap_or_default();
    let at_fault = fields
        .iter()
        .find(|field| (extent(field).start..=extent(field).end).contains(&fault));
    let shown = match at_fault {
        Some(field) if Config::is_public_field(field.name) => extent(field),
        // An unknown field may be a misspelt `password`, so only its name is shown.
        Some(field) if field.name != "password" => {
            extent(field).start..extent(field).start + field.name.len()
        }
        _ => {
            problem.message = format!(
                "this line is not valid, at about column {}",
                problem.span.start + 1
            );
            problem.hint =
                "check the commas, quotes and brackets up to here; it is not shown, as it may hold the password".into();
            0..0
        }
    };
    let blank = |(at, c): (usize, char)| {
        if shown.contains(&(line_start + at)) {
            c.to_string()
        } else {
            " ".repeat(c.len_utf8())
        }
    };
    problem.source_line = problem
        .source_line
        .char_indices()
        .map(blank)
        .collect::<String>()
        .into();
    problem
}
