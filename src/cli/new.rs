//! `bicho new`

use std::path::PathBuf;

use anyhow::Result;

use super::say;
use crate::runtime::archive;

/// Creates a working mod in ./NAME
#[derive(clap::Args)]
pub struct Args {
    name: PathBuf,
}

pub fn run(args: &Args) -> Result<bool> {
    let name = archive::create(&args.name)?;
    let folder = args.name.display();
    say(format_args!(
        "Created {folder}. Play it, and save changes while it runs:\n  bicho play {name}:level_1 --mod {folder}"
    ))?;
    say(format_args!("Test it:\n  bicho test {folder}")).map(|()| true)
}
