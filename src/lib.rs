pub mod cli;
pub mod content;
pub mod game;
pub mod runtime;
pub mod script;
pub mod world;
