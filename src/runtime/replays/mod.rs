//! Replays on the disk: writing them as a match goes on, and the folders that keep them.

mod recording;
mod shelves;

use std::{fs, io::Read, path::Path};

use anyhow::{Context, Result, ensure};
pub use recording::{Destination, Recording, ReplayFile};
pub use shelves::{Retention, Shelf, best_run, keep_if_best, move_to, timestamp};

use crate::replay::{Fault, MAX_FILE_BYTES, Replay};

/// Reads a replay. Its faults name the file.
pub fn open(path: &Path) -> Result<Replay> {
    let read = || {
        // Opening a pipe would wait for ever.
        let about = fs::metadata(path)?;
        ensure!(about.is_file(), "this is not a file");
        ensure!(
            about.len() <= MAX_FILE_BYTES,
            Fault::TooLarge("a file, 512 MB")
        );
        let mut bytes = Vec::new();
        fs::File::open(path)?
            .take(MAX_FILE_BYTES)
            .read_to_end(&mut bytes)?;
        Ok(Replay::read(&bytes)?)
    };
    read().with_context(|| format!("cannot open {}", path.display()))
}
