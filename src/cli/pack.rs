//! `bicho pack`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Setting, say};
use crate::runtime::archive;

/// Checks a mod and packs it into one zip file for sharing
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "MOD_DIR", default_value = ".")]
    folder: PathBuf,
    /// The default is NAME-VERSION.zip
    #[arg(short, long, value_name = "FILE.zip")]
    output: Option<PathBuf>,
}

pub fn run(setting: &Setting, args: &Args) -> Result<bool> {
    say(archive::pack(&setting.shelf, &args.folder, &setting.mods, args.output.as_deref(), Path::new(""))?.display())
        .map(|()| true)
}
