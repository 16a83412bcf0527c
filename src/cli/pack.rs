//! `bicho pack`

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Setting, complain, say};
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
    let packed = archive::pack(
        &setting.repository,
        &args.folder,
        &setting.mods,
        args.output.as_deref(),
        Path::new(""),
    )?;
    for name in &packed.left_out {
        complain(format_args!("left out: {name}"));
    }
    say(packed.path.display())?;
    Ok(true)
}
