//! The panels around the arena.

mod controls;
pub mod forms;
pub mod menu_bar;
pub mod palette;
pub mod problems;
pub mod timeline;
