//! The folders of a home's replays, and what each keeps.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result};

use crate::{
    replay::{EXTENSION, Fault, Replay, Run},
    runtime::{Home, save_private},
};

/// A file that was written to this lately may be another window's or server's, and still growing.
const IN_USE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    /// These two are never removed.
    Starred,
    Best,
    Recent,
    Server,
}

impl Shelf {
    pub fn folder(self, home: &Home) -> PathBuf {
        let name = match self {
            Self::Starred => "starred",
            Self::Best => "best",
            Self::Recent => "recent",
            Self::Server => "server",
        };
        home.data.join("replays").join(name)
    }

    /// Its replays, the last written first.
    pub fn files(self, home: &Home) -> Vec<(PathBuf, fs::Metadata)> {
        let entries = fs::read_dir(self.folder(home))
            .into_iter()
            .flatten()
            .flatten();
        let mut files: Vec<_> = entries
            .filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
            .filter(|(path, _)| path.extension().is_some_and(|ending| ending == EXTENSION))
            .collect();
        files.sort_by_key(|(path, about)| std::cmp::Reverse((about.modified().ok(), path.clone())));
        files
    }
}

/// How much of what is recorded by itself is kept.
#[derive(Clone, Copy, Debug)]
pub struct Retention {
    pub shelf: Shelf,
    pub count: usize,
    pub bytes: u64,
}

impl Retention {
    pub const PLAYER: Self = Self {
        shelf: Shelf::Recent,
        count: 20,
        bytes: 200_000_000,
    };

    pub fn of_server(megabytes: u32) -> Self {
        Self {
            shelf: Shelf::Server,
            count: usize::MAX,
            bytes: u64::from(megabytes) * 1_000_000,
        }
    }

    /// Removes the oldest replays that are too many. One that someone has put there or renamed is left alone.
    pub(super) fn enforce(self, home: &Home) {
        let mut files = self.shelf.files(home);
        files.retain(|(path, _)| has_own_name(path));
        let mut bytes = 0;
        for (index, (path, about)) in files.into_iter().enumerate() {
            bytes += about.len();
            let age = about.modified().ok().and_then(|time| time.elapsed().ok());
            let is_in_use = index == 0 || age.is_some_and(|age| age < IN_USE);
            if (index >= self.count || bytes > self.bytes)
                && !is_in_use
                && let Err(error) = fs::remove_file(&path)
                && error.kind() != io::ErrorKind::NotFound
            {
                tracing::warn!("cannot remove the old replay {}: {error}", path.display());
            }
        }
    }
}

/// A time, in seconds since 1970, for a file's name: `2027-01-31_18-05-00`, in UTC.
pub fn timestamp(date: i64) -> String {
    let at = time::UtcDateTime::from_unix_timestamp(date).unwrap_or(time::UtcDateTime::UNIX_EPOCH);
    let (year, month, day) = at.to_calendar_date();
    let (hour, minute, second) = at.as_hms();
    let month = u8::from(month);
    format!("{year}-{month:02}-{day:02}_{hour:02}-{minute:02}-{second:02}")
}

fn has_own_name(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_of_timestamp = |c: char| c.is_ascii_digit() || c == '-' || c == '_';
    stem.len() >= timestamp(0).len() && stem.chars().all(is_of_timestamp)
}

/// Creates `STEM.replay` on a shelf, or else `STEM_2.replay` and so on.
pub(super) fn create(home: &Home, shelf: Shelf, stem: &str) -> Result<PathBuf> {
    let folder = shelf.folder(home);
    let mut path = folder.join(format!("{stem}.{EXTENSION}"));
    for number in 2.. {
        // It may hold a team's chat, so it starts out private.
        match save_private(&path, &[]) {
            Ok(()) => break,
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                path = folder.join(format!("{stem}_{number}.{EXTENSION}"));
            }
            Err(error) => return Err(error).context(format!("cannot write {}", path.display())),
        }
    }
    Ok(path)
}

/// Stars a replay, or takes its star away. Returns where it now is.
pub fn move_to(home: &Home, path: &Path, shelf: Shelf) -> Result<PathBuf> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let target = create(home, shelf, &stem)?;
    fs::rename(path, &target)
        .inspect_err(|_| _ = fs::remove_file(&target))
        .with_context(|| format!("cannot move {}", path.display()))?;
    Ok(target)
}

/// A level's id comes from a server, so only its plain letters go into the name. The hash keeps names apart.
fn best_run_path(home: &Home, level: &str) -> PathBuf {
    const MAX_CHARS: usize = 60;
    let plain = |c: char| {
        if c.is_ascii_alphanumeric() || c == '_' {
            c
        } else {
            '-'
        }
    };
    let stem: String = level.chars().take(MAX_CHARS).map(plain).collect();
    let hash = blake3::hash(level.as_bytes()).to_hex();
    let name = format!("{stem}-{}.{EXTENSION}", &hash[..8]);
    Shelf::Best.folder(home).join(name)
}

/// The player's best run on a level, if they have one.
pub fn best_run(home: &Home, level: &str) -> Result<Option<(Arc<Replay>, Run)>> {
    let path = best_run_path(home, level);
    if !path.exists() {
        return Ok(None);
    }
    let replay = Arc::new(super::open(&path)?);
    Ok(replay.last_run(None).map(|run| (replay, run)))
}

/// Keeps a run, with `tail` ticks after it, unless the player has a quicker one on this level.
pub fn keep_if_best(home: &Home, replay: &Arc<Replay>, run: &Run, tail: u32) -> Result<()> {
    let (_, level) = replay.level_at(*run.ticks.start()).ok_or(Fault::Empty)?;
    match best_run(home, level) {
        Ok(Some((_, best))) if best.time() <= run.time() => return Ok(()),
        // One that is damaged can be beaten. One from a newer game is left as it is.
        Err(error) if matches!(error.downcast_ref(), None | Some(Fault::Newer(_))) => {
            return Err(error);
        }
        _ => {}
    }
    crate::runtime::save(&best_run_path(home, level), &replay.copy_run(run, tail)?)
}
