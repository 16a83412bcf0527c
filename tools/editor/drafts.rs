//! Drafts: unsaved work that is kept on disk, so that it outlives a crash.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use bicho::{
    content::{Content, File, Hash},
    runtime::{self, Home, Stored},
};
use serde::{Deserialize, Serialize};

use crate::{model::document::Document, work::Work};

const PREFIX: &str = "editor/draft-";

/// Unsaved work, kept in case the editor does not get to ask.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Draft {
    pub path: Option<PathBuf>,
    pub writer: String,
    pub text: String,
    /// The hash of the file that it began from.
    pub began: String,
}

impl Stored for Draft {
    const TITLE: &str = "Draft";
}

impl Draft {
    pub fn open(&self, content: &Arc<Content>) -> Result<Work> {
        let document = Document::open(&File::new("the draft", "", self.text.as_bytes()))?;
        let mut work = Work::new(
            document,
            self.path.clone(),
            self.writer.clone(),
            content.clone(),
        );
        work.saved = self.origin().unwrap_or_default();
        work.dirty = true;
        Ok(work)
    }

    /// The file, if it is still as the draft began from it. Otherwise the first save has to ask.
    fn origin(&self) -> Option<Vec<u8>> {
        let bytes = runtime::read_file(self.path.as_deref()?).ok()?;
        (Hash::of(&bytes).to_string() == self.began).then_some(bytes)
    }
}

/// One editor's draft. It holds a lock while it lives, by which others tell it from one that was left behind.
pub struct Autosave {
    home: Home,
    /// Its path within the home's data.
    name: String,
    lock: Option<std::fs::File>,
}

impl Autosave {
    pub fn new(home: Home) -> Self {
        Self {
            home,
            name: format!("{PREFIX}{:08x}.ron", rand::random::<u32>()),
            lock: None,
        }
    }

    fn lock_path(&self) -> PathBuf {
        self.home.data.join(&self.name).with_extension("lock")
    }

    pub fn keep(&mut self, work: &Work) -> Result<()> {
        let draft = Draft {
            path: work.path.clone(),
            writer: work.writer.clone(),
            text: work.document.text().to_owned(),
            began: Hash::of(&work.saved).to_string(),
        };
        self.home.write(&self.name, &draft)?;
        if self.lock.is_none() {
            let lock = std::fs::File::create(self.lock_path())?;
            lock.try_lock()?;
            self.lock = Some(lock);
        }
        Ok(())
    }

    pub fn discard(&mut self) {
        self.lock = None;
        // Usually there is nothing to remove.
        _ = std::fs::remove_file(self.home.data.join(&self.name));
        _ = std::fs::remove_file(self.lock_path());
    }

    fn is_in_use(&self) -> bool {
        std::fs::File::open(self.lock_path()).is_ok_and(|lock| lock.try_lock().is_err())
    }
}

/// A draft that no running editor owns.
pub struct AbandonedDraft {
    pub draft: Draft,
    files: Autosave,
}

impl AbandonedDraft {
    pub fn find(home: &Home) -> Option<Self> {
        for entry in std::fs::read_dir(home.data.join("editor")).ok()?.flatten() {
            let name = format!("editor/{}", entry.file_name().to_string_lossy());
            if !name.starts_with(PREFIX) || !name.ends_with(".ron") {
                continue;
            }
            let files = Autosave {
                home: home.clone(),
                name,
                lock: None,
            };
            if !files.is_in_use()
                && let Ok(draft) = home.read(&files.name)
            {
                return Some(Self { draft, files });
            }
        }
        None
    }

    pub fn discard(mut self) {
        self.files.discard();
    }
}
