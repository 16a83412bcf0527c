//! `bicho test`

use anyhow::{Context, Result};

use super::{Setting, check::default_mod, complain, report, say};
use crate::{game::testing, runtime::ModRepository, script::Scripts};

/// Runs a mod's tests/*.lua and tests/*.luau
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
    report(&content.warnings);
    let owner = content
        .mod_named(&ModRepository::name_of(&target))
        .context("this is not a mod")?;
    let mut passed = 0;
    let mut failed = 0;
    testing::run(&content, owner, &args.filter, |name, failure| {
        _ = say(format_args!(
            "{} {name}",
            if failure.is_some() {
                "FAILED"
            } else {
                "ok    "
            }
        ));
        report(failure.as_slice());
        *if failure.is_some() {
            &mut failed
        } else {
            &mut passed
        } += 1;
    })?;
    if passed + failed == 0 {
        complain(format_args!(
            "warning: no tests were found in {target}: they belong in a mod's tests/ folder"
        ));
    }
    say(format_args!("{passed} passed, {failed} failed"))?;
    Ok(failed == 0)
}
