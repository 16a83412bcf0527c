//! `bicho docs`

use anyhow::Result;
use clap::{CommandFactory, Subcommand};

use super::{Cli, say};
use crate::script::reference;

/// Prints the Lua reference, the definitions file for editors, or shell completions
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    page: ManualPage,
}

#[derive(Subcommand)]
enum ManualPage {
    /// The Lua reference, as Markdown
    Lua,
    /// bicho.d.luau
    Definitions,
    /// Completions for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn run(args: &Args) -> Result<bool> {
    let text = match args.page {
        ManualPage::Lua => reference::markdown(),
        ManualPage::Definitions => reference::DEFINITIONS.to_owned(),
        ManualPage::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bicho", &mut script);
            String::from_utf8(script)?
        }
    };
    say(text.trim_end()).map(|()| true)
}
