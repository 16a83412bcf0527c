//! Keeps a value and its file in step, from a thread of its own.

use std::{
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::JoinHandle,
    time::{Duration, SystemTime},
};

use anyhow::Result;

use super::{Home, Stored, lock, merge::Merge};

/// How often a failed write is tried again, and the file is looked at for changes from outside.
const INTERVAL: Duration = Duration::from_secs(1);

struct Shared<T> {
    /// With all changes so far, from both sides.
    value: T,
    is_unsaved: bool,
    /// The file has brought changes that the owner has not polled.
    has_news: bool,
    outcome: Option<Result<(), String>>,
}

/// A stored file that other programs, and people, may write too.
///
/// [`Self::submit`] never waits. The change is merged with whatever the file holds by then, and the write is tried
/// until it lands.
pub struct SyncedFile<T> {
    /// As the owner last gave it or was given it.
    known: T,
    shared: Arc<Mutex<Shared<T>>>,
    thread: Option<(Sender<()>, JoinHandle<Result<()>>)>,
}

impl<T: Stored + Merge + Clone + PartialEq + Send + 'static> SyncedFile<T> {
    /// `stored` is what has just been read from the file.
    pub fn new(home: &Home, name: &'static str, stored: &T) -> Self {
        let shared = Shared {
            value: stored.clone(),
            is_unsaved: false,
            has_news: false,
            outcome: None,
        };
        let shared = Arc::new(Mutex::new(shared));
        let worker = Worker {
            home: home.clone(),
            name,
            base: stored.clone(),
            stamp: None,
            shared: shared.clone(),
        };
        let (wake, woken) = mpsc::channel();
        let thread = std::thread::spawn(move || worker.run(&woken));
        Self {
            known: stored.clone(),
            shared,
            thread: Some((wake, thread)),
        }
    }

    pub fn differs_from(&self, value: &T) -> bool {
        self.known != *value
    }

    /// Stores what has changed since the last call of this or of [`Self::poll_changes`].
    pub fn submit(&mut self, value: &T) {
        let mut shared = lock(&self.shared);
        shared.value = T::merge(&self.known, value, &shared.value);
        shared.is_unsaved = true;
        shared.outcome = None;
        self.known = value.clone();
        if let Some((wake, _)) = &self.thread {
            _ = wake.send(());
        }
    }

    /// The whole value, if someone else has changed it. Submit your own changes first.
    pub fn poll_changes(&mut self) -> Option<T> {
        let mut shared = lock(&self.shared);
        if !std::mem::take(&mut shared.has_news) {
            return None;
        }
        self.known = shared.value.clone();
        Some(self.known.clone())
    }

    /// How the last try at the file went, once. Success means that all that was submitted is stored.
    pub fn poll_outcome(&mut self) -> Option<Result<(), String>> {
        lock(&self.shared).outcome.take()
    }
}

impl<T> SyncedFile<T> {
    /// Makes a last try, and waits for it. It is an error if anything is still not stored.
    pub fn close(&mut self) -> Result<()> {
        let Some((wake, thread)) = self.thread.take() else {
            return Ok(());
        };
        drop(wake);
        thread
            .join()
            .unwrap_or_else(|_| Err(anyhow::anyhow!("the thread that saves has crashed")))
    }
}

impl<T> Drop for SyncedFile<T> {
    fn drop(&mut self) {
        if let Err(failure) = self.close() {
            tracing::error!("{failure:#}");
        }
    }
}

struct Worker<T> {
    home: Home,
    name: &'static str,
    /// What the file held when it was last read or written.
    base: T,
    /// The file's time and length when it was last read.
    stamp: Option<(SystemTime, u64)>,
    shared: Arc<Mutex<Shared<T>>>,
}

impl<T: Stored + Merge + Clone + PartialEq> Worker<T> {
    fn run(mut self, woken: &Receiver<()>) -> Result<()> {
        while woken.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Disconnected) {
            let is_unsaved = lock(&self.shared).is_unsaved;
            if let Err(failure) = if is_unsaved {
                self.write()
            } else {
                self.read_if_changed()
            } {
                lock(&self.shared).outcome = Some(Err(format!("{failure:#}")));
            }
        }
        if !lock(&self.shared).is_unsaved {
            return Ok(());
        }
        // Until now, a damaged file was left for whoever is editing it to mend.
        if let (_, Some(problem)) = self.home.recover::<T>(self.name) {
            tracing::warn!("{}", problem.render(None));
            self.base = T::default();
        }
        self.write()
    }

    fn write(&mut self) -> Result<()> {
        let ours = lock(&self.shared).value.clone();
        let stored = self.home.update(self.name, |theirs: &mut T| {
            *theirs = T::merge(&self.base, &ours, theirs)
        })?;
        let mut shared = lock(&self.shared);
        // More may have been submitted meanwhile.
        shared.is_unsaved = shared.value != ours;
        shared.value = T::merge(&ours, &shared.value, &stored);
        shared.has_news |= stored != ours;
        if !shared.is_unsaved {
            shared.outcome = Some(Ok(()));
        }
        self.base = stored;
        Ok(())
    }

    fn read_if_changed(&mut self) -> Result<()> {
        let about = std::fs::metadata(self.home.data.join(self.name));
        let stamp = about
            .and_then(|about| Ok((about.modified()?, about.len())))
            .ok();
        if std::mem::replace(&mut self.stamp, stamp) == stamp {
            return Ok(());
        }
        let stored: T = self
            .home
            .read(self.name)
            .map_err(|problem| anyhow::anyhow!(problem.brief()))?;
        let mut shared = lock(&self.shared);
        shared.value = T::merge(&self.base, &shared.value, &stored);
        shared.has_news |= stored != self.base;
        self.base = stored;
        Ok(())
    }
}
