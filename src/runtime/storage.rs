//! What a server keeps between runs: bans, and each mod's storage. It is written off the thread that ticks.

use std::{
    sync::mpsc::{self, Sender},
    thread::JoinHandle,
};

use serde::{Deserialize, Serialize};
use tracing::{error, warn};

use super::{Home, Stored};
use crate::{
    content::{Content, Diagnostic, Props},
    script::{State, Storage},
    server::Bans,
};

/// One mod's storage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Saved {
    pub values: Props,
}

impl Stored for Saved {
    const TITLE: &str = "Storage";
}

impl Stored for Bans {
    const TITLE: &str = "Bans";
}

const BANS: &str = "bans.ron";

fn file_of(name: &str) -> String {
    format!("storage/{name}.ron")
}

type Job = Box<dyn FnOnce(&Home) -> anyhow::Result<()> + Send>;

/// Dropping it waits for all that it has been given.
pub(super) struct Keeper {
    home: Home,
    writer: Option<(Sender<Job>, JoinHandle<()>)>,
}

impl Keeper {
    pub fn new(home: Home) -> Self {
        let ((sender, jobs), own) = (mpsc::channel::<Job>(), home.clone());
        let thread = std::thread::spawn(move || {
            jobs.into_iter().filter_map(|job| job(&own).err()).for_each(|failure| error!("{failure:#}"))
        });
        Self { home, writer: Some((sender, thread)) }
    }

    /// A damaged list is an error: going on without it would let the banned back in.
    pub fn bans(&self) -> Result<Bans, Diagnostic> {
        self.home.read(BANS)
    }

    /// Reads the storage of each mod that has none in memory yet.
    pub fn fill(&self, storage: &mut Storage, content: &Content) {
        for name in content.mods.iter().map(|loaded| &loaded.manifest.name) {
            storage.entry(name.clone()).or_insert_with(|| {
                let (saved, problem) = self.home.recover::<Saved>(&file_of(name));
                problem.into_iter().for_each(|problem| warn!("{}", problem.render(None)));
                saved.values
            });
        }
    }

    fn write(&self, file: String, value: impl Stored + Send + 'static) {
        _ = self.writer.as_ref().map(|(sender, _)| sender.send(Box::new(move |home| home.write(&file, &value))));
    }

    pub fn save_bans(&self, bans: &Bans) {
        self.write(BANS.to_owned(), bans.clone());
    }

    pub fn save_storage(&self, state: &mut State) {
        for name in std::mem::take(&mut state.unsaved) {
            self.write(file_of(&name), Saved { values: state.storage.get(&name).cloned().unwrap_or_default() });
        }
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}
