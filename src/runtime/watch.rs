//! Notices when files change, however an editor saves them.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::content::is_junk;

pub struct Watcher {
    inner: RecommendedWatcher,
    changed: Receiver<PathBuf>,
    /// The folders and files that matter, as absolute paths.
    wanted: Vec<PathBuf>,
}

impl Watcher {
    /// A save is several events. It is over once there has been none for this long.
    const QUIET: Duration = Duration::from_millis(10);

    pub fn new() -> notify::Result<Self> {
        let (sender, changed) = mpsc::channel();
        let inner = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let writes = event.into_iter().filter(|event| !matches!(event.kind, EventKind::Access(_)));
            writes.flat_map(|event| event.paths).for_each(|path| _ = sender.send(path));
        })?;
        Ok(Self { inner, changed, wanted: Vec::new() })
    }

    /// Watches these folders and files from now on, those that do not exist yet too. Call it again after each change,
    /// since a folder may have been replaced.
    pub fn watch(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.wanted = paths
            .into_iter()
            .filter_map(|path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok())
            .collect();
        // Saving by renaming replaces a file, so it is its folder that is watched.
        let parents = self
            .wanted
            .iter()
            .filter_map(|path| path.parent())
            .filter(|parent| !self.wanted.iter().any(|wanted| parent.starts_with(wanted)));
        let folders =
            self.wanted.iter().filter(|path| path.is_dir()).map(|folder| (folder.as_path(), RecursiveMode::Recursive));
        for (folder, mode) in parents.map(|parent| (parent, RecursiveMode::NonRecursive)).chain(folders) {
            if let Err(error) = self.inner.watch(folder, mode)
                && folder.exists()
            {
                tracing::warn!("changes in {} will not be noticed: {error}", folder.display());
            }
        }
    }

    fn matters(&self, path: &Path) -> bool {
        let clean = |inner: &Path| !inner.iter().any(|part| is_junk(&part.to_string_lossy()));
        self.wanted.iter().any(|wanted| path.strip_prefix(wanted).is_ok_and(clean))
    }

    /// Waits up to `patience` for a change, then for the end of it. Returns whether there was one.
    pub fn wait(&self, patience: Duration) -> bool {
        let changed =
            std::iter::from_fn(|| self.changed.recv_timeout(patience).ok()).take(1000).any(|path| self.matters(&path));
        if changed {
            std::iter::from_fn(|| self.changed.recv_timeout(Self::QUIET).ok()).take(100_000).count();
        }
        changed
    }
}
