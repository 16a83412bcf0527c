//! The only owner of sockets, clock, threads, file watcher and disk.

pub mod archive;
mod cache;
mod clock;
mod home;
mod host;
mod keys;
pub mod lan;
mod line;
mod meter;
mod recipe;
mod runner;
mod shelf;
mod socket;
mod storage;
pub mod upnp;
mod watch;

pub use cache::Cache;
pub use clock::Clock;
pub use home::{Home, Stored, save, save_private};
pub use host::{Host, Hosting, Status};
pub use keys::KnownServers;
pub use line::{Connection, Line};
pub use recipe::{Overrides, Recipe};
pub use shelf::{Loaded, Selection, Shelf, Shelved, mod_above, read_file};
pub use socket::resolve;
pub use storage::Saved;
pub use watch::Watcher;

/// Locks a mutex. A thread that panicked while holding it has said so already, and its data is still the best there is.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
