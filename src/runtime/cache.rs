//! Downloaded content on disk. A file's name is its hash, so a server has no say in any path.

use std::{
    fs,
    io::Write,
    path::PathBuf,
    sync::{Arc, Mutex},
    time::SystemTime,
};

use super::lock;
use crate::{
    client::Store,
    content::{Content, Hash, limits},
};

pub struct Cache {
    /// With none, nothing is kept.
    folder: Option<PathBuf>,
    /// The content that is installed here, which need never be downloaded.
    installed: Arc<Mutex<Arc<Content>>>,
    /// Bytes written since the folder was last trimmed.
    written: u64,
}

impl Cache {
    /// The least recently used files are deleted to stay within this.
    pub const MAX_BYTES: u64 = 256 << 20;
    /// It is trimmed by this much more than it must be, and again once that has been written.
    const SLACK: u64 = 32 << 20;

    pub fn new(folder: Option<PathBuf>, installed: Arc<Mutex<Arc<Content>>>) -> Self {
        Self {
            folder,
            installed,
            written: Self::SLACK,
        }
    }

    fn trim(&mut self) {
        let entries = self
            .folder
            .iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten();
        let ours = entries.filter(|entry| entry.file_name().len() == 64);
        let mut files: Vec<_> = ours
            .filter_map(|entry| {
                entry
                    .metadata()
                    .ok()
                    .map(|about| (about.modified().ok(), about.len().max(4096), entry.path()))
            })
            .collect();
        files.sort();
        let mut total: u64 = files.iter().map(|(_, len, _)| len).sum();
        for (_, len, path) in files {
            if total > Self::MAX_BYTES - Self::SLACK && fs::remove_file(path).is_ok() {
                total -= len;
            }
        }
        self.written = 0;
    }
}

impl Store for Cache {
    fn read(&mut self, hash: Hash) -> Option<Arc<[u8]>> {
        lock(&self.installed).blobs.get(&hash).cloned().or_else(|| {
            let path = self.folder.as_ref()?.join(hash.to_string());
            _ = fs::File::options()
                .append(true)
                .open(&path)
                .and_then(|file| file.set_modified(SystemTime::now()));
            fs::metadata(&path)
                .ok()
                .filter(|about| about.len() <= limits::FILE_BYTES as u64)?;
            fs::read(path).ok().map(Arc::from)
        })
    }

    /// A failure is let pass: the client holds the bytes in memory, and checks whatever it reads back.
    fn write(&mut self, hash: Hash, offset: usize, bytes: &[u8]) {
        let len = bytes.len().max(4096) as u64;
        if self.written + len > Self::SLACK {
            self.trim();
        }
        self.written += len;
        let Some(folder) = &self.folder else { return };
        let opened = fs::create_dir_all(folder).and_then(|()| {
            fs::File::options()
                .create(true)
                .write(true)
                .truncate(false)
                .open(folder.join(hash.to_string()))
        });
        _ = opened.and_then(|mut file| {
            file.set_len(offset as u64)?;
            std::io::Seek::seek(&mut file, std::io::SeekFrom::End(0))?;
            file.write_all(bytes)
        });
    }
}
