//! ggez and egui: drawing, sound, input and menus. Its game screen draws in the caller's window.

mod app;
pub mod audio;
mod cards;
mod context;
pub mod draw;
pub mod game;
mod gl_window;
mod input;
pub mod lang;
mod library;
mod local_match;
mod notices;
mod offscreen;
mod pages;
mod progress;
mod renderer;
pub mod replay;
mod screen;
mod settings;
pub mod shell;

pub mod theme;

pub use app::{Arcade, Launch};
pub use audio::Audio;
pub use context::AppContext;
pub use input::{Devices, InputEvent, Pad, keep_places};
pub use library::ModLibrary;
pub use local_match::{LocalMatch, screenshot};
pub use progress::Progress;
pub use renderer::Renderer;
pub use screen::GameWindow;
pub use settings::Settings;
pub use shell::{App, Wishes};
