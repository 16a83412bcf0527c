//! The margins beside an arena.

use egui::Rect;
use glam::Vec2;

use super::{Camera, Canvas, Fill, Quad, Tint};
use crate::{content::Color, frame::Frame};

/// Fills what an arena leaves of its part of the window with the level's colours, dimmed, and rims the arena.
pub(super) fn draw_letterbox(frame: &Frame, arena: Rect, area: Rect, canvas: &mut Canvas) {
    const RIM: Tint = Tint([50, 90, 170, 0]);
    if arena.area() >= area.area() * 0.995 {
        return;
    }
    let camera = Camera {
        area,
        centre: Vec2::ZERO,
        zoom: 1.0,
    };
    let (top, bottom) = frame.scene.background;
    let dimmed = |color: Color| Tint::from(color).darkened(0.35);
    let inner = Vec2::new(arena.width(), arena.height()) / 2.0;
    let outer = camera.reach();
    let mut layers = canvas.blank_layers();
    for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        if (outer - inner).dot(side.abs()) <= 1.0 {
            continue;
        }
        let half = (outer - inner) / 2.0 * side.abs() + outer * side.perp().abs();
        layers.ground().push(Quad::new(
            Fill::Fade(dimmed(bottom)),
            (inner + outer) / 2.0 * side,
            half,
            dimmed(top),
        ));
        layers.air().push(Quad::line(
            Fill::Beam,
            inner * (side - side.perp()),
            inner * (side + side.perp()),
            28.0,
            RIM,
        ));
    }
    canvas.push_flat(camera, layers);
}
