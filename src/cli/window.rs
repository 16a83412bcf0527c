//! `bicho` itself, and the commands that open its window straight into a game: `play`, `host` and `join`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{BadLink, Setting};
use crate::{
    runtime::{self, HostOptions, Overrides, ServerSpec, invite::Invite, replays::ReplayFile},
    script::Skill,
    server::Config,
    view::{AppContext, Arcade, Audio, Devices, Launch, shell},
};

const TITLE: &str = "Bicho Hunt";

#[derive(clap::Args, Default)]
struct Player {
    /// In place of the name in your settings
    #[arg(long)]
    name: Option<String>,
    /// Records the game to this file, and not among your recent replays
    #[arg(long, value_name = "FILE.replay")]
    record: Option<PathBuf>,
}

/// Plays alone, opening no socket
#[derive(clap::Args)]
pub struct Play {
    /// An id such as base:coop_03, or a path ending in .ron [default: where you are in the campaign]
    level: Option<String>,
    /// In place of the level's own
    #[arg(long, value_name = "ID")]
    mode: Option<String>,
    /// Plays this playlist, and loads the mods that it needs
    #[arg(long, value_name = "ID", conflicts_with_all = ["mode", "level"])]
    playlist: Option<String>,
    /// [default: the mode's usual number]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..256))]
    bots: Option<u32>,
    /// How well they play [default: as in your settings]
    #[arg(long, value_enum)]
    skill: Option<Skill>,
    /// [default: a random one, or the date for a daily puzzle]
    #[arg(long)]
    seed: Option<u64>,
    /// Does not reload files when they change
    #[arg(long)]
    no_watch: bool,
    #[command(flatten)]
    player: Player,
    #[command(flatten)]
    link: BadLink,
}

/// Hosts a game, and opens its lobby
#[derive(clap::Args)]
pub struct Host {
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    player: Player,
}

/// Joins a game
#[derive(clap::Args)]
pub struct Join {
    /// A host name, IPv4 or IPv6 address, with or without a port, or an invite
    address: String,
    /// The window asks for it if it is needed
    #[arg(long, default_value = "")]
    password: String,
    #[command(flatten)]
    player: Player,
    #[command(flatten)]
    link: BadLink,
}

fn open(
    setting: Setting,
    player: Player,
    link: Option<&BadLink>,
    launch: impl FnOnce(&AppContext) -> Option<Launch>,
) -> Result<bool> {
    if let Some(path) = &player.record {
        ReplayFile::check_target(path)?;
    }
    let arcade = shell::with_error_dialog(TITLE, || {
        let context = AppContext::new(setting.repository, Audio::open(), Devices::open())?;
        let launch = launch(&context);
        let mut arcade = Arcade::new(context, setting.mods);
        arcade.name = player.name;
        arcade.record_to = player.record;
        arcade.conditions = link.map(BadLink::conditions).unwrap_or_default();
        let start = || {
            launch
                .map_or(Ok(()), |launch| arcade.launch(launch))
                .map(|()| arcade)
        };
        let mut arcade = shell::run(TITLE, [1024, 768], start)?;
        arcade.stop_server()?;
        Ok(arcade)
    })?;
    match &arcade.failure {
        Some(failure) => bail!(crate::net::text::printable(failure)),
        None => Ok(true),
    }
}

pub fn menu(setting: Setting) -> Result<bool> {
    open(setting, Player::default(), None, |_| None)
}

/// What the desktop asks for when a link or a file is clicked.
pub fn open_link(setting: Setting, link: String) -> Result<bool> {
    let launch = match Invite::find(&link) {
        Some(_) => Launch::join(link),
        None => Launch::Replay(link.into()),
    };
    open(setting, Player::default(), None, |_| Some(launch))
}

pub fn watch(setting: Setting, file: PathBuf) -> Result<bool> {
    open(setting, Player::default(), None, |_| {
        Some(Launch::Replay(file))
    })
}

pub fn play(
    setting: Setting,
    Play {
        level,
        mode,
        playlist,
        bots,
        skill,
        seed,
        no_watch,
        player,
        link,
    }: Play,
) -> Result<bool> {
    open(setting, player, Some(&link), |context| {
        let start = if level.is_none() && mode.is_none() && playlist.is_none() {
            furthest_level(context)
        } else {
            level
        };
        let spec = ServerSpec {
            config: Config {
                start,
                ..Config::default()
            },
            overrides: Overrides {
                mode,
                playlist,
                bots,
                skill: skill.or(Some(context.settings.skill)),
                seed,
                no_watch,
                max_players: Some(256),
                ..Overrides::default()
            },
            alone: Some(1),
            ..ServerSpec::default()
        };
        Some(Launch::host(HostOptions {
            spec,
            ..HostOptions::default()
        }))
    })
}

/// Where the player is in the stock campaign.
fn furthest_level(context: &AppContext) -> Option<String> {
    let catalog = &context.stock.catalog;
    let level = context
        .progress
        .next_level(catalog.campaigns.all.first()?, catalog);
    Some(catalog.names.name(level).to_owned())
}
pub fn host(setting: Setting, Host { overrides, player }: Host) -> Result<bool> {
    let options = HostOptions {
        spec: ServerSpec {
            overrides,
            ..ServerSpec::default()
        },
        listens: true,
        lobby: true,
        ..HostOptions::default()
    };
    open(setting, player, None, |_| Some(Launch::host(options)))
}

pub fn join(
    setting: Setting,
    Join {
        address,
        password,
        player,
        link,
    }: Join,
) -> Result<bool> {
    if Invite::find(&address).transpose()?.is_none() {
        runtime::resolve(&address)?;
    }
    open(setting, player, Some(&link), |_| {
        Some(Launch::Join { address, password })
    })
}
