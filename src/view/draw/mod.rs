//! Turns a match into quads, and quads into pixels.

mod atlas;
mod avatar;
mod canvas;
mod darkness;
mod effects;
mod first_person;
mod flat;
pub(super) mod gpu;
mod ground;
mod letterbox;
mod match_renderer;
mod pipelines;
mod rasterizer;
mod ripples;
mod viewer;
mod walls;

pub use atlas::Atlas;
pub use canvas::{Camera, Canvas, Fill, Layers, Quad, Tint};
pub use match_renderer::{Comfort, Hearing, MatchRenderer};
pub use viewer::Viewer;
