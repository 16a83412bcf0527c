//! `bicho screenshot`

use std::{io::Cursor, path::PathBuf};

use anyhow::{Result, ensure};

use super::{Setting, report, sim::Scenario};
use crate::{
    runtime,
    view::{self, LocalMatch},
};

/// Draws one frame of a level to a PNG file. It needs no display
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scenario: Scenario,
    #[arg(long, value_name = "N", default_value_t = 0)]
    tick: u32,
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1024x768", value_parser = size)]
    size: [u32; 2],
    /// Such as zh-cn
    #[arg(long, default_value = "en")]
    language: String,
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
}

pub(super) fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |side: &str| side.parse().ok().filter(|side| (64..=8192).contains(side));
    text.split_once('x')
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("write it as 1920x1080, with sides from 64 to 8192")
}

pub fn run(setting: &Setting, args: &Args) -> Result<bool> {
    let is_other_file = std::fs::read(&args.output)
        .is_ok_and(|old| !old.is_empty() && image::guess_format(&old).is_err());
    ensure!(
        !is_other_file,
        "{} exists and is not a picture, so it is left as it is: choose another name",
        args.output.display()
    );
    let mut show = LocalMatch::new(args.scenario.start(setting)?);
    for _ in 0..args.tick {
        show.step();
    }
    let mut png = Cursor::new(Vec::new());
    view::screenshot(&mut show, args.size, &args.language)?
        .write_to(&mut png, image::ImageFormat::Png)?;
    runtime::save(&args.output, png.get_ref())?;
    Ok(report(&show.game.take_errors()))
}
