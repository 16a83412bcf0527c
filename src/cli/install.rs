//! `bicho install`

use std::path::PathBuf;

use anyhow::Result;

use super::{Setting, say};
use crate::runtime::archive::{self, InstalledMod, OnBreakage};

/// Checks a packed mod and puts it among your mods
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "FILE.zip")]
    archive: PathBuf,
    /// Installs it even if installed mods need another version of it
    #[arg(long)]
    force: bool,
}

pub fn run(setting: &Setting, args: &Args) -> Result<bool> {
    let on_breakage = if args.force {
        OnBreakage::InstallAnyway
    } else {
        OnBreakage::Refuse
    };
    let InstalledMod { manifest, replaced } = archive::install(
        &setting.repository,
        &args.archive,
        &setting.mods,
        on_breakage,
    )?;
    say(format_args!(
        "Installed {} {} in {}",
        manifest.name,
        manifest.version,
        setting.repository.home.mods().display()
    ))?;
    if let Some(old) = replaced {
        say(format_args!(
            "The copy that it replaces is now in {}",
            old.display()
        ))?;
    }
    Ok(true)
}
