//! `bicho install`

use std::path::PathBuf;

use anyhow::Result;

use super::{Setting, say};
use crate::runtime::archive;

/// Checks a packed mod and puts it among your mods
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "FILE.zip")]
    archive: PathBuf,
}

pub fn run(setting: &Setting, args: &Args) -> Result<bool> {
    let (manifest, replaced) = archive::install(&setting.shelf, &args.archive, &setting.mods)?;
    say(format_args!("Installed {} {} in {}", manifest.name, manifest.version, setting.shelf.home.mods().display()))?;
    replaced
        .iter()
        .try_for_each(|old| say(format_args!("The copy that it replaces is now in {}", old.display())))
        .map(|()| true)
}
