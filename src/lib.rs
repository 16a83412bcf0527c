//! Bicho Hunt: a small moddable multiplayer arcade game. `docs/architecture.md` is the map.
//!
//! A module imports only those listed above it, and `server` and `client` not each other.
#![deny(unsafe_code)]

pub mod content;

pub mod world;

pub mod frame;

pub mod script;

pub mod game;

pub mod net;

pub mod replay;

pub mod server;

pub mod client;

pub mod runtime;

#[cfg(feature = "window")]
pub mod view;

pub mod cli;
