//! Notices when files change, however an editor saves them.
//!
//! The system's notifications make it quick. They miss some things, such as the target of a link, a shared drive, or a
//! folder whose parents are replaced, so the files are also looked at every few seconds.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant},
};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::content::is_junk;

/// A save is several events. It is over once there has been none for this long.
const QUIET: Duration = Duration::from_millis(10);
/// A file that never stops changing must not hide the others.
const LONGEST_SAVE: Duration = Duration::from_millis(500);

const SCAN_INTERVAL: Duration = Duration::from_secs(2);
/// Scans of a large folder are spaced out, so that they take one part in this many of the time.
const SCAN_DUTY: u32 = 200;
const MAX_SCANNED: usize = 100_000;

enum WatchSignal {
    Changed(PathBuf),
    /// The system has lost track, and anything may have changed.
    Unknown,
    Wake,
}

/// Ends a [`Watcher::wait`] from another thread.
pub(super) struct Waker(Sender<WatchSignal>);

impl Waker {
    pub fn wake(&self) {
        _ = self.0.send(WatchSignal::Wake);
    }
}

pub struct Watcher {
    notifier: Option<RecommendedWatcher>,
    /// The folders that the notifier has been given.
    subscribed: Vec<PathBuf>,
    sender: Sender<WatchSignal>,
    signals: Receiver<WatchSignal>,
    /// The folders and files that matter: as they were given, and as the system names them.
    wanted: Vec<PathBuf>,
    resolved: Vec<PathBuf>,
    /// Of their names, times and lengths.
    fingerprint: u64,
    next_scan: Instant,
}

impl Default for Watcher {
    fn default() -> Self {
        Self::new()
    }
}

impl Watcher {
    pub fn new() -> Self {
        let idle = Self::idle();
        let sender = idle.sender.clone();
        let forward = move |event: notify::Result<notify::Event>| match event {
            Ok(event) if matches!(event.kind, EventKind::Access(_)) => {}
            Ok(event) if !event.need_rescan() => {
                for path in event.paths {
                    _ = sender.send(WatchSignal::Changed(path));
                }
            }
            _ => _ = sender.send(WatchSignal::Unknown),
        };
        let notifier = notify::recommended_watcher(forward).inspect_err(|failure| {
            tracing::warn!("changes to files will take a few seconds to be noticed: {failure}")
        });
        Self {
            notifier: notifier.ok(),
            ..idle
        }
    }

    /// One that is only ever woken.
    pub(super) fn idle() -> Self {
        let (sender, signals) = mpsc::channel();
        Self {
            notifier: None,
            subscribed: Vec::new(),
            sender,
            signals,
            wanted: Vec::new(),
            resolved: Vec::new(),
            fingerprint: fingerprint(&[]),
            next_scan: Instant::now() + SCAN_INTERVAL,
        }
    }

    pub(super) fn waker(&self) -> Waker {
        Waker(self.sender.clone())
    }

    /// Watches these folders and files from now on, those that do not exist yet too. Call it after each change and
    /// before reading the files, since a folder may have been replaced.
    pub fn watch(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.wanted = paths.into_iter().collect();
        let resolve = |path: &PathBuf| {
            path.canonicalize()
                .or_else(|_| std::path::absolute(path))
                .ok()
        };
        self.resolved = self.wanted.iter().filter_map(resolve).collect();
        self.subscribe();
        self.scan();
    }

    /// What cannot be subscribed to is left to the scans.
    fn subscribe(&mut self) {
        let Some(notifier) = &mut self.notifier else {
            return;
        };
        for folder in self.subscribed.drain(..) {
            _ = notifier.unwatch(&folder);
        }
        // Saving by renaming replaces a file, so it is the folder above that is watched.
        let parents = self
            .resolved
            .iter()
            .filter_map(|path| path.ancestors().skip(1).find(|folder| folder.is_dir()));
        let parents = parents.filter(|parent| {
            !self
                .resolved
                .iter()
                .any(|wanted| parent.starts_with(wanted))
        });
        let folders = self
            .resolved
            .iter()
            .map(PathBuf::as_path)
            .filter(|path| path.is_dir());
        let shallow = parents.map(|parent| (parent, RecursiveMode::NonRecursive));
        for (folder, mode) in
            shallow.chain(folders.map(|folder| (folder, RecursiveMode::Recursive)))
        {
            if notifier.watch(folder, mode).is_ok() {
                self.subscribed.push(folder.to_owned());
            }
        }
    }

    /// Returns whether anything differs from the last scan.
    fn scan(&mut self) -> bool {
        let began = Instant::now();
        let fingerprint = fingerprint(&self.wanted);
        self.next_scan = Instant::now() + SCAN_INTERVAL.max(began.elapsed() * SCAN_DUTY);
        std::mem::replace(&mut self.fingerprint, fingerprint) != fingerprint
    }

    fn matters(&self, path: &Path) -> bool {
        let is_clean = |inner: &Path| !inner.iter().any(|part| is_junk(&part.to_string_lossy()));
        self.resolved
            .iter()
            .any(|wanted| wanted.starts_with(path) || path.strip_prefix(wanted).is_ok_and(is_clean))
    }

    /// Waits up to `patience` for a change, and then for the end of it. Returns whether there was one.
    pub fn wait(&mut self, patience: Duration) -> bool {
        let mut deadline = Instant::now() + patience;
        let mut first_change = None;
        loop {
            let now = Instant::now();
            if first_change.is_none() && now >= self.next_scan && self.scan() {
                return true;
            }
            let until = if first_change.is_some() {
                deadline
            } else {
                deadline.min(self.next_scan)
            };
            match self
                .signals
                .recv_timeout(until.saturating_duration_since(now))
            {
                Ok(WatchSignal::Changed(path)) if !self.matters(&path) => {}
                Ok(WatchSignal::Changed(_) | WatchSignal::Unknown) => {
                    let now = Instant::now();
                    let latest = *first_change.get_or_insert(now) + LONGEST_SAVE;
                    if now >= latest {
                        return true;
                    }
                    deadline = latest.min(now + QUIET);
                }
                Err(_) if until < deadline => {}
                Ok(WatchSignal::Wake) | Err(_) => return first_change.is_some(),
            }
        }
    }
}

fn fingerprint(paths: &[PathBuf]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        let walk = walkdir::WalkDir::new(path).follow_links(true).into_iter();
        let entries = walk.filter_entry(|entry| {
            entry.depth() == 0 || !is_junk(&entry.file_name().to_string_lossy())
        });
        for entry in entries
            .take(MAX_SCANNED)
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            let stamp = entry
                .metadata()
                .ok()
                .map(|about| (about.modified().ok(), about.len()));
            (entry.path(), stamp).hash(&mut hasher);
        }
    }
    hasher.finish()
}
