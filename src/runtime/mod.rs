//! The only owner of sockets, clock, threads, file watcher and disk.

pub mod archive;
mod cache;
mod clock;
pub mod crash;
mod home;
mod host;
mod invitation;
pub mod invite;
mod keys;
pub mod lan;
mod loader;
pub mod log;
pub mod merge;
mod meter;
mod mod_folder;
pub mod replays;
mod repository;
mod runner;
mod socket;
mod spec;
mod storage;
mod synced;
mod transport;
pub mod upnp;
mod watch;

pub use cache::Cache;
pub use clock::{Clock, unix_time};
pub use home::{Home, Stored, save, save_private, save_with};
pub use host::{Host, HostOptions, Status, StopReason};
pub use keys::KnownServers;
pub use mod_folder::{mod_above, read_file};
pub use repository::{ListedMod, Loaded, ModRepository, Selection};
pub use socket::resolve;
pub use spec::{Overrides, ServerSetup, ServerSpec};
pub use storage::{DiskStorage, StorageWriter};
pub use synced::SyncedFile;
pub use transport::{Connection, Transport};
pub use watch::Watcher;

/// Scripts call into Rust and back many levels deep, so a thread that runs them needs this much stack.
pub const SCRIPT_STACK_BYTES: usize = 16 << 20;

/// Locks a mutex. A thread that panicked while holding it has said so already, and its data is still the best there is.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
