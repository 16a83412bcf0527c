//! `storage.sqlite`. `docs/hosting.md` describes it for other programs.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, TransactionBehavior};

use super::migration;
use crate::runtime::{Home, save_private};

const FILE: &str = "storage.sqlite";

/// The database's `user_version`.
const VERSION: u32 = 1;
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS storage (mod TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (mod, key));
    CREATE TABLE IF NOT EXISTS migrated (mod TEXT PRIMARY KEY, hash TEXT NOT NULL);
";

/// How long to wait for another program. A read holds up a tick, and waits only while a crashed writer is recovered.
const WRITE_PATIENCE: Duration = Duration::from_secs(5);
const READ_PATIENCE: Duration = Duration::from_millis(100);

/// Values as JSON, by mod and then by key. A key without one is to be forgotten.
pub type WriteBatch = BTreeMap<String, BTreeMap<String, Option<String>>>;

pub struct Database {
    connection: Connection,
    /// SQLite's count of the changes that other connections have made.
    data_version: Option<i64>,
}

impl Database {
    pub fn path(home: &Home) -> PathBuf {
        home.data.join(FILE)
    }

    pub fn exists(home: &Home) -> bool {
        Self::path(home)
            .metadata()
            .is_ok_and(|about| about.len() > 0)
    }

    /// Creates it if need be, and moves the released `storage/*.ron` files into it. A damaged one is set aside.
    pub fn open(home: &Home) -> Result<Self> {
        let failure = match Self::prepare(home) {
            Ok(database) => return Ok(database),
            Err(failure) => failure,
        };
        match failure
            .downcast_ref()
            .and_then(rusqlite::Error::sqlite_error_code)
        {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
                let aside = home.set_aside(FILE)?;
                // Its journal belongs with it, and would damage a new database of the old name.
                for suffix in ["-wal", "-shm"] {
                    _ = std::fs::rename(
                        home.data.join(format!("{FILE}{suffix}")),
                        format!("{}{suffix}", aside.display()),
                    );
                }
                tracing::warn!(
                    "A damaged file was set aside as {}. The fault: {failure}",
                    aside.display()
                );
                Self::prepare(home)
            }
            _ => Err(failure),
        }
    }

    fn prepare(home: &Home) -> Result<Self> {
        if !Self::path(home).exists() {
            // SQLite would let all users read it. Another server may have just made it, and then this fails.
            _ = save_private(&Self::path(home), &[]);
        }
        let mut database = Self::connect(home, WRITE_PATIENCE)?;
        let version: u32 = database
            .connection
            .pragma_query_value(None, "user_version", |row| row.get(0))?;
        ensure!(
            version <= VERSION,
            "it is in format {version}, and this game reads up to format {VERSION}: update the game"
        );
        if version < VERSION {
            // Of two programs that change the journal's mode at once, SQLite fails one without waiting.
            let _lock = home.lock()?;
            database
                .connection
                .pragma_update(None, "journal_mode", "WAL")?;
            let transaction = database.begin()?;
            transaction.execute_batch(SCHEMA)?;
            transaction.pragma_update(None, "user_version", VERSION)?;
            transaction.commit()?;
        }
        migration::run(home, &mut database)?;
        Ok(database)
    }

    /// It must have been opened with [`Self::open`] before.
    pub fn open_for_reading(home: &Home) -> Result<Self> {
        Self::connect(home, READ_PATIENCE)
    }

    fn connect(home: &Home, patience: Duration) -> Result<Self> {
        let connection = Connection::open(Self::path(home))?;
        connection.busy_timeout(patience)?;
        Ok(Self {
            connection,
            data_version: None,
        })
    }

    pub fn begin(&mut self) -> rusqlite::Result<Transaction<'_>> {
        self.connection
            .transaction_with_behavior(TransactionBehavior::Immediate)
    }

    /// The first `limit` of a mod's values whose keys start with a text.
    pub fn list(
        &self,
        owner: &str,
        prefix: &str,
        limit: usize,
    ) -> Result<BTreeMap<String, String>> {
        let mut select = self.connection.prepare_cached(
            "SELECT key, value FROM storage WHERE mod = ?1 AND key >= ?2 ORDER BY key",
        )?;
        let mut found = BTreeMap::new();
        for row in select
            .query_map((owner, prefix), |row| {
                Ok((row.get::<_, String>(0)?, row.get(1)?))
            })?
            .take(limit)
        {
            let (key, value) = row?;
            if !key.starts_with(prefix) {
                break;
            }
            found.insert(key, value);
        }
        Ok(found)
    }

    pub fn get(&self, owner: &str, key: &str) -> Result<Option<String>> {
        let mut select = self
            .connection
            .prepare_cached("SELECT value FROM storage WHERE mod = ?1 AND key = ?2")?;
        Ok(select
            .query_row((owner, key), |row| row.get(0))
            .optional()?)
    }

    /// Writes all of a batch, or none of it.
    pub fn write(&mut self, batch: &WriteBatch) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let transaction = self.begin()?;
        for (owner, values) in batch {
            for (key, value) in values {
                set(&transaction, owner, key, value.as_deref())?;
            }
        }
        Ok(transaction.commit()?)
    }

    /// Whether another program has written since the last call. At the first, it may have.
    pub fn has_changed_elsewhere(&mut self) -> Result<bool> {
        let version = self
            .connection
            .pragma_query_value(None, "data_version", |row| row.get(0))?;
        Ok(self.data_version.replace(version) != Some(version))
    }

    /// The length of each mod's keys and values.
    pub fn count_bytes(&self) -> Result<BTreeMap<String, usize>> {
        let sql =
            "SELECT mod, sum(octet_length(key) + octet_length(value)) FROM storage GROUP BY mod";
        let mut select = self.connection.prepare(sql)?;
        let rows = select.query_map((), |row| Ok((row.get(0)?, row.get::<_, i64>(1)? as usize)))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

/// Without a value, it forgets the key.
pub fn set(
    transaction: &Transaction,
    owner: &str,
    key: &str,
    value: Option<&str>,
) -> rusqlite::Result<()> {
    match value {
        Some(value) => transaction
            .prepare_cached("INSERT OR REPLACE INTO storage (mod, key, value) VALUES (?1, ?2, ?3)")?
            .execute((owner, key, value))?,
        None => transaction
            .prepare_cached("DELETE FROM storage WHERE mod = ?1 AND key = ?2")?
            .execute((owner, key))?,
    };
    Ok(())
}
