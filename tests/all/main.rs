//! The Rust tests, as one program so that they link once. The rules' own tests are in Lua.

mod admin;
mod commands;
mod content;
mod docs;
mod downloads;
mod editor;
mod foresight;
mod hostile;
mod hosting;
#[cfg(feature = "window")]
mod menus;
mod netplay;
mod reload;
mod sandbox;
mod stored;
mod support;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
