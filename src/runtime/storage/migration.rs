//! Moves format 1's `storage/MOD.ron` files into the database.

use std::fs;

use anyhow::{Context, Result};
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};
use tracing::{info, warn};

use super::database::{self, Database};
use crate::{
    content::{Hash, Props},
    runtime::{Home, Stored},
};

const FOLDER: &str = "storage";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OldFile {
    values: Props,
}

impl Stored for OldFile {
    const TITLE: &str = "Storage";
}

/// The names of the mods that still have a file.
pub fn old_files(home: &Home) -> Vec<String> {
    let entries = fs::read_dir(home.data.join(FOLDER))
        .into_iter()
        .flatten()
        .flatten();
    entries
        .filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".ron")?.to_owned()))
        .collect()
}

/// Each file is renamed to `MOD.ron.migrated-1` once all its values are in the database, and not before.
pub fn run(home: &Home, database: &mut Database) -> Result<()> {
    for owner in old_files(home) {
        let name = format!("{FOLDER}/{owner}.ron");
        let path = home.data.join(&name);
        let (file, problem) = home.recover::<OldFile>(&name);
        if let Some(problem) = problem {
            warn!("{}", problem.render(None));
            continue;
        }
        import(database, &owner, &file.values)
            .with_context(|| format!("cannot take in {}", path.display()))?;
        let kept = home.unused_path(&format!("{name}.migrated"));
        if fs::rename(&path, &kept).is_ok() {
            info!(
                "the storage of {owner} is now in the database, and its old file is {}",
                kept.display()
            );
        }
    }
    Ok(())
}

/// The same values are taken in only once, so that a file which could not be renamed undoes no later save.
fn import(database: &mut Database, owner: &str, values: &Props) -> Result<()> {
    let hash = Hash::of(&serde_json::to_vec(values)?).to_string();
    let transaction = database.begin()?;
    let select = "SELECT hash FROM migrated WHERE mod = ?1";
    let imported: Option<String> = transaction
        .query_row(select, [owner], |row| row.get(0))
        .optional()?;
    // A file is empty here if another server has just taken it away.
    if imported.as_ref() == Some(&hash) || values.0.is_empty() {
        return Ok(());
    }
    for (key, value) in &values.0 {
        database::set(
            &transaction,
            owner,
            key,
            Some(&serde_json::to_string(value)?),
        )?;
    }
    transaction.execute(
        "INSERT OR REPLACE INTO migrated (mod, hash) VALUES (?1, ?2)",
        (owner, &hash),
    )?;
    Ok(transaction.commit()?)
}
