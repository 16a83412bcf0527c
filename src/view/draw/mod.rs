//! Turns a match into quads, and quads into pixels.

mod atlas;
mod canvas;
mod effects;
mod first_person;
mod flat;
pub(super) mod gpu;
mod rasterizer;
mod theatre;

pub use atlas::Atlas;
pub use canvas::{Camera, Canvas, Layers, Quad, Shape, Tint};
pub use theatre::{Comfort, MatchRenderer, Viewer};
