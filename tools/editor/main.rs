//! `bicho-editor`: draws a level, shows its future, and plays it with one key.

mod analysis;
mod app;
mod arena;
mod campaign;
mod commands;
mod dialogs;
mod drafts;
mod files;
mod model;
mod panels;
#[cfg(test)]
mod tests;

mod work;

use std::{path::PathBuf, process::ExitCode};

use bicho::{
    cli,
    runtime::{ModRepository, log::LogOptions},
    view::{AppContext, Audio, Devices, shell},
};
use clap::Parser;

const TITLE: &str = "Bicho Hunt editor";

/// The level editor of Bicho Hunt
#[derive(Parser)]
#[command(name = "bicho-editor", version)]
struct Args {
    /// A level's path, or an id such as base:coop_03
    file: Option<PathBuf>,
    /// Loads a mod beside the installed ones. Repeatable
    #[arg(long = "mod", value_name = "NAME_OR_DIR")]
    mods: Vec<String>,
}

fn main() -> ExitCode {
    let args = Args::parse();
    cli::run_program(
        LogOptions {
            json: false,
            in_background: true,
        },
        |home| {
            shell::with_error_dialog(TITLE, || {
                let context =
                    AppContext::new(ModRepository::new(home), Audio::open(), Devices::open())?;
                let editor = app::Editor::new(context, args.mods, args.file)?;
                shell::run(TITLE, [1280, 800], || Ok(editor)).map(|_| true)
            })
        },
    )
}
