//! The only owner of sockets, clock, threads, file watcher and disk.

pub mod archive;
mod home;
mod shelf;

pub use home::{Home, Stored, save};
pub use shelf::{Loaded, Selection, Shelf, Shelved, mod_above, read_file};
