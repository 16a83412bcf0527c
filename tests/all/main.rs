//! The Rust tests, as one program so that they link once. The rules' own tests are in Lua.

mod admin;
mod commands;
mod connections;
mod content;
mod crowds;
mod determinism;
mod docs;
mod downloads;
mod editor;
mod encodings;
mod evening;
mod foresight;
mod hostile;
mod hosting;
mod limits;
#[cfg(feature = "window")]
mod medals;
#[cfg(feature = "window")]
mod menus;
mod mod_api;
mod mod_files;
mod netplay;
#[cfg(all(feature = "window", target_os = "linux"))]
mod pictures;
mod prediction;
mod processes;
mod reload;
mod replays;
mod router;
mod sandbox;
mod secrets;
mod storage;
mod stored;
mod support;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
