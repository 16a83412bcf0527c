//! The thread that loads a server's configuration and mods again when they change, away from the tick.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender, TryRecvError},
    time::Duration,
};

use anyhow::Result;

use super::{
    SCRIPT_STACK_BYTES, ServerSetup, Watcher, crash, lock,
    runner::{RunnerEvent, Shared},
    watch::Waker,
};
use crate::content::{Content, Diagnostic, Diagnostics};

/// A mod that loses files is probably being copied in again. It is applied once nothing has changed for this long.
const SETTLING_TIME: Duration = Duration::from_secs(2);

/// The thread ends when this is dropped.
pub(super) struct Loader {
    requests: Option<Sender<()>>,
    waker: Waker,
}

impl Loader {
    pub fn start(shared: Shared) -> Result<Self> {
        let watcher = if shared.options.spec.overrides.no_watch {
            Watcher::idle()
        } else {
            Watcher::new()
        };
        let waker = watcher.waker();
        let (requests, inbox) = mpsc::channel();
        let mut worker = Worker {
            shared,
            watcher,
            watched: BTreeSet::new(),
        };
        worker.watch();
        std::thread::Builder::new()
            .name("loader".into())
            .stack_size(SCRIPT_STACK_BYTES)
            .spawn(move || worker.run(&inbox))?;
        Ok(Self {
            requests: Some(requests),
            waker,
        })
    }

    /// Loads everything again, and applies it whether or not it has changed.
    pub fn reload(&self) {
        if let Some(requests) = &self.requests {
            _ = requests.send(());
        }
        self.waker.wake();
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.requests = None;
        self.waker.wake();
    }
}

struct Worker {
    shared: Shared,
    watcher: Watcher,
    /// All that has ever been asked for. A folder that has been deleted is not asked for again until it is back.
    watched: BTreeSet<PathBuf>,
}

impl Worker {
    fn run(mut self, requests: &Receiver<()>) {
        // Files have vanished, and nothing has been applied since.
        let mut is_settling = false;
        loop {
            let has_changed = self.watcher.wait(if is_settling {
                SETTLING_TIME
            } else {
                Duration::from_secs(3600)
            });
            let forced = match requests.try_recv() {
                Ok(()) => true,
                Err(TryRecvError::Empty) => false,
                Err(TryRecvError::Disconnected) => return,
            };
            if !has_changed && !forced && !is_settling {
                continue;
            }
            self.watch();
            let setup = self.load();
            is_settling = has_changed
                && !forced
                && has_lost_files(&lock(&self.shared.content).clone(), &setup);
            if !is_settling {
                _ = self.shared.events.send(RunnerEvent::Loaded {
                    setup: setup.map(Box::new),
                    forced,
                });
            }
        }
    }

    fn watch(&mut self) {
        let Shared {
            repository,
            options,
            ..
        } = &self.shared;
        if !options.spec.overrides.no_watch {
            self.watched.extend(options.spec.paths(repository));
            self.watcher.watch(self.watched.iter().cloned());
        }
    }

    fn load(&self) -> Result<ServerSetup, Diagnostics> {
        let loaded = crash::catch(|| self.shared.options.spec.load(&self.shared.repository));
        loaded.unwrap_or_else(|crash| {
            Err(Diagnostic::about("loading the mods", crash.to_string()).into())
        })
    }
}

/// Whether a file that the running set was read from is gone, as against its whole mod being no longer wanted.
fn has_lost_files(running: &Content, loaded: &Result<ServerSetup, Diagnostics>) -> bool {
    running
        .mods
        .iter()
        .filter(|old| old.source.folder.is_some())
        .any(|old| {
            let content = loaded.as_ref().ok().map(|setup| &setup.content);
            let new = content
                .and_then(|content| Some(&content.mods[content.mod_named(&old.manifest.name)?.0]));
            let Some(new) = new else {
                return old
                    .source
                    .files
                    .iter()
                    .any(|file| !Path::new(&file.path).exists());
            };
            let kept: BTreeSet<&str> = new
                .source
                .files
                .iter()
                .map(|file| file.path.as_str())
                .collect();
            old.source
                .files
                .iter()
                .any(|file| !kept.contains(file.path.as_str()))
        })
}
