//! `bicho test`

use anyhow::{Context, Result};

use super::{Setting, check::default_mod, say};
use crate::{game::testing, runtime::Shelf, script::Scripts};

/// Runs a mod's tests/*.lua
#[derive(clap::Args)]
pub struct Args {
    /// The default is the mod in the working folder
    #[arg(value_name = "MOD_DIR")]
    target: Option<String>,
    /// Runs only the tests whose file or name holds this text
    #[arg(long, default_value = "", value_name = "TEXT")]
    filter: String,
}

pub fn run(mut setting: Setting, args: Args) -> Result<bool> {
    let target = args.target.unwrap_or_else(|| default_mod(&setting));
    setting.mods.push(target.clone());
    let content = setting.load(None)?.content;
    Scripts::new(content.clone())?;
    let owner = content.mod_named(&Shelf::name_of(&target)).context("this is not a mod")?;
    let (mut passed, mut failed) = (0, 0);
    testing::run(&content, owner, &args.filter, |name, failure| {
        _ = say(format_args!("{} {name}", if failure.is_some() { "FAILED" } else { "ok    " }));
        failure.iter().for_each(|failure| eprintln!("{failure}\n"));
        *if failure.is_some() { &mut failed } else { &mut passed } += 1;
    })?;
    if passed + failed == 0 {
        eprintln!("warning: no tests were found in {target}: they belong in a mod's tests/ folder");
    }
    say(format_args!("{passed} passed, {failed} failed"))?;
    Ok(failed == 0)
}
