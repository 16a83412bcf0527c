//! What mods save, in a SQLite database that all the servers of one home share.
//!
//! A save goes to memory, and a thread writes it a moment later. A load looks in memory first and then in the database,
//! so it sees the saves of other servers too. In write-ahead mode, a reader never waits for a writer.

mod database;
mod migration;

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use database::{Database, WriteBatch};

use super::{Home, lock};
use crate::script::Storage;

const WRITE_INTERVAL: Duration = Duration::from_millis(250);
/// How often, at most, the mods' sizes are counted afresh, to take in what others have saved.
const RECOUNT_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Shared {
    /// The saves that no write has begun on, and those that are being written.
    waiting: WriteBatch,
    writing: Arc<WriteBatch>,
    /// By mod, with those saves.
    bytes: BTreeMap<String, usize>,
    /// The database exists, and is up to date with any older files.
    is_ready: bool,
    /// Why the last try failed, until one succeeds.
    failure: Option<String>,
}

/// The scripts' end. It is of no use without its [`StorageWriter`].
pub struct DiskStorage {
    home: Home,
    reader: Option<Database>,
    shared: Arc<Mutex<Shared>>,
}

/// Owns the thread that writes, which tries until it succeeds.
pub struct StorageWriter {
    shared: Arc<Mutex<Shared>>,
    thread: Option<(Sender<()>, JoinHandle<Result<()>>)>,
}

impl DiskStorage {
    /// If the database cannot be opened, that shows in [`StorageWriter::failure`], and is tried again.
    pub fn open(home: &Home) -> (Self, StorageWriter) {
        let shared = Arc::<Mutex<Shared>>::default();
        let mut worker = Worker {
            home: home.clone(),
            database: None,
            counted_at: None,
            shared: shared.clone(),
        };
        worker.try_write();
        let (stop, stopped) = mpsc::channel();
        let thread = std::thread::spawn(move || worker.run(&stopped));
        let storage = Self {
            home: home.clone(),
            reader: None,
            shared: shared.clone(),
        };
        (
            storage,
            StorageWriter {
                shared,
                thread: Some((stop, thread)),
            },
        )
    }

    fn reader(&mut self) -> Result<&mut Database> {
        let reader = match self.reader.take() {
            Some(reader) => reader,
            None => Database::open_for_reading(&self.home)?,
        };
        Ok(self.reader.insert(reader))
    }

    /// False if nothing has ever been stored. It is an error if something has, and cannot be read: a script that took
    /// a failed read for an empty one would go on to overwrite what is there.
    fn has_database(&self, shared: &Shared) -> Result<bool, String> {
        if !shared.is_ready
            && (Database::exists(&self.home) || !migration::old_files(&self.home).is_empty())
        {
            return Err(shared.failure.clone().unwrap_or_default());
        }
        Ok(shared.is_ready)
    }
}

impl Storage for DiskStorage {
    fn get(&mut self, owner: &str, key: &str) -> Result<Option<String>, String> {
        let shared = lock(&self.shared);
        if let Some(value) = [&shared.waiting, &*shared.writing]
            .into_iter()
            .find_map(|batch| batch.get(owner)?.get(key))
        {
            return Ok(value.clone());
        }
        if !self.has_database(&shared)? {
            return Ok(None);
        }
        drop(shared);
        self.reader()
            .and_then(|reader| reader.get(owner, key))
            .map_err(|failure| format!("the storage cannot be read: {failure:#}"))
    }

    fn list(
        &mut self,
        owner: &str,
        prefix: &str,
        limit: usize,
    ) -> Result<BTreeMap<String, String>, String> {
        // What is on its way is read first, so that a write that lands meanwhile is in one or the other.
        let shared = lock(&self.shared);
        let mut unwritten = BTreeMap::new();
        for batch in [&*shared.writing, &shared.waiting] {
            let own = batch.get(owner).into_iter().flatten();
            unwritten.extend(
                own.filter(|(key, _)| key.starts_with(prefix))
                    .map(|(key, value)| (key.clone(), value.clone())),
            );
        }
        let is_ready = self.has_database(&shared)?;
        drop(shared);
        let mut found = BTreeMap::new();
        if is_ready {
            let stored = self
                .reader()
                .and_then(|reader| reader.list(owner, prefix, limit + unwritten.len()));
            found = stored.map_err(|failure| format!("the storage cannot be read: {failure:#}"))?;
        }
        for (key, value) in unwritten {
            match value {
                Some(value) => found.insert(key, value),
                None => found.remove(&key),
            };
        }
        Ok(found)
    }

    fn set(&mut self, owner: &str, key: &str, value: Option<String>, growth: isize) {
        let mut shared = lock(&self.shared);
        shared
            .waiting
            .entry(owner.to_owned())
            .or_default()
            .insert(key.to_owned(), value);
        let bytes = shared.bytes.entry(owner.to_owned()).or_default();
        *bytes = bytes.saturating_add_signed(growth);
    }

    fn bytes(&self, owner: &str) -> usize {
        lock(&self.shared).bytes.get(owner).copied().unwrap_or(0)
    }
}

impl StorageWriter {
    /// Why saves are not reaching the disk, while they are not.
    pub fn failure(&self) -> Option<String> {
        lock(&self.shared).failure.clone()
    }

    /// Makes a last try, and waits for it. It is an error if anything is still not stored.
    pub fn close(&mut self) -> Result<()> {
        let Some((stop, thread)) = self.thread.take() else {
            return Ok(());
        };
        drop(stop);
        thread.join().unwrap_or_else(|_| {
            Err(anyhow::anyhow!(
                "the thread that writes the mods' storage has crashed"
            ))
        })
    }
}

impl Drop for StorageWriter {
    fn drop(&mut self) {
        if let Err(failure) = self.close() {
            tracing::error!("{failure:#}");
        }
    }
}

struct Worker {
    home: Home,
    database: Option<Database>,
    counted_at: Option<Instant>,
    shared: Arc<Mutex<Shared>>,
}

impl Worker {
    fn run(mut self, stopped: &Receiver<()>) -> Result<()> {
        while stopped.recv_timeout(WRITE_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            if self.has_waiting() || self.database.is_none() {
                self.try_write();
            }
        }
        if self.has_waiting() {
            self.write()
        } else {
            Ok(())
        }
    }

    fn has_waiting(&self) -> bool {
        !lock(&self.shared).waiting.is_empty()
    }

    fn try_write(&mut self) {
        let failure = self.write().err().map(|failure| format!("{failure:#}"));
        lock(&self.shared).failure = failure;
    }

    fn write(&mut self) -> Result<()> {
        let path = Database::path(&self.home);
        let database = match &mut self.database {
            Some(database) => database,
            None => self.database.insert(
                Database::open(&self.home)
                    .with_context(|| format!("cannot open {}", path.display()))?,
            ),
        };
        let mut shared = lock(&self.shared);
        shared.is_ready = true;
        shared.writing = Arc::new(std::mem::take(&mut shared.waiting));
        let batch = shared.writing.clone();
        let expected_bytes = shared.bytes.clone();
        drop(shared);

        let written = database.write(&batch);
        drop(batch);
        let mut shared = lock(&self.shared);
        let batch = std::mem::take(&mut shared.writing);
        if let Err(failure) = written {
            // What has been saved since is newer, and stands.
            for (owner, mut values) in Arc::unwrap_or_clone(batch) {
                let newer = shared.waiting.entry(owner).or_default();
                values.append(newer);
                *newer = values;
            }
            return Err(failure.context(format!("cannot save to {}", path.display())));
        }
        drop(shared);
        self.recount(&expected_bytes)
    }

    /// Corrects each mod's size by how far the database is from what this server's own saves made it.
    fn recount(&mut self, expected_bytes: &BTreeMap<String, usize>) -> Result<()> {
        let Some(database) = &mut self.database else {
            return Ok(());
        };
        if self
            .counted_at
            .is_some_and(|at| at.elapsed() < RECOUNT_INTERVAL)
            || !database.has_changed_elsewhere()?
        {
            return Ok(());
        }
        self.counted_at = Some(Instant::now());
        let true_bytes = database.count_bytes()?;
        let mut shared = lock(&self.shared);
        for (owner, bytes) in true_bytes {
            *shared.bytes.entry(owner).or_default() += bytes;
        }
        for (owner, expected) in expected_bytes {
            shared
                .bytes
                .entry(owner.clone())
                .and_modify(|bytes| *bytes = bytes.saturating_sub(*expected));
        }
        Ok(())
    }
}
