//! ggez and egui: drawing, sound, input and menus. Its game screen draws in the caller's window.

mod app;
pub mod audio;
pub mod draw;
pub mod game;
mod gl_window;
mod input;
mod kit;
pub mod lang;
mod library;
mod pages;
mod renderer;
mod screen;
mod settings;
pub mod shell;
mod show;
pub mod theme;

pub use app::{Arcade, Launch};
pub use audio::Audio;
pub use input::{Devices, Pad, Raw, keep_places};
pub use kit::AppContext;
pub use library::Library;
pub use renderer::Renderer;
pub use screen::Screen;
pub use settings::{Progress, Settings};
pub use shell::{App, Wishes};
pub use show::{Show, screenshot};
