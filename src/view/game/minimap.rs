//! A small map of the level, with all that the frame holds.

use egui::{Color32, Painter, Rect, vec2};
use glam::{IVec2, Vec2};

use crate::{
    content::{Color, Tile},
    frame::Frame,
    view::draw::Tint,
    world::units,
};

/// A larger level shows only some of its tiles.
const MAX_SQUARES_ACROSS: i32 = 128;
const MAX_DOTS: usize = 3000;
const GROUND: Color32 = Color32::from_rgba_premultiplied(4, 6, 16, 215);
const WALL: Color32 = Color32::from_rgb(62, 82, 130);

/// Its size for a width. That of a tall level is narrower, so that it is never taller than that.
pub(super) fn size(frame: &Frame, width: f32) -> egui::Vec2 {
    let arena = units::px(frame.stage.size).max(Vec2::ONE);
    vec2(arena.x, arena.y) * width / arena.max_element()
}

pub(super) fn paint(painter: &Painter, rect: Rect, frame: &Frame) {
    let painter = painter.with_clip_rect(rect.expand(1.0));
    let scale = rect.width() / units::px(frame.stage.size).x;
    let to_map = |pos: Vec2| rect.min + vec2(pos.x, pos.y) * scale;
    painter.rect(rect, 0, GROUND, (1.0, WALL), egui::StrokeKind::Outside);

    let mut mesh = egui::Mesh::default();
    for run in tile_runs(frame) {
        mesh.add_colored_rect(
            Rect::from_min_max(to_map(run.low), to_map(run.high)),
            run.color,
        );
    }
    for zone in &frame.stage.zones {
        let Some(color) = zone.color else { continue };
        let (width, height) = zone.size;
        mesh.add_colored_rect(
            Rect::from_center_size(to_map(zone.at.px()), vec2(width.0, height.0) * scale),
            Tint::from(color).faded(0.5).into(),
        );
    }
    for figure in frame.bichos.iter().take(MAX_DOTS) {
        let color = figure
            .tint()
            .unwrap_or(frame.catalog.bichos[figure.kind].color);
        let size = (2.0 * figure.half * scale).max(Vec2::splat(2.0));
        mesh.add_colored_rect(
            Rect::from_center_size(to_map(figure.pos), vec2(size.x, size.y)),
            Tint::from(color).into(),
        );
    }
    painter.add(mesh);
    for (participant, _) in frame.avatars() {
        let rim = if participant.is_local {
            Color32::WHITE
        } else {
            Color32::BLACK
        };
        painter.circle(
            to_map(participant.pos),
            3.0,
            Tint::from(participant.color),
            (1.0, rim),
        );
    }
}

/// Tiles of one colour along a row, by their corners in px.
struct Run {
    low: Vec2,
    high: Vec2,
    color: Color32,
}

/// Walls, platforms, and the open tiles that have a colour of their own.
fn tile_runs(frame: &Frame) -> Vec<Run> {
    let stage = frame.stage;
    let color_of = |tile: &Tile| {
        if tile.solid || tile.one_way {
            return Some(WALL);
        }
        (tile.color != Color::default()).then(|| Tint::from(tile.color).into())
    };
    let mut runs: Vec<Run> = Vec::new();
    if stage.tile == 0 {
        return runs;
    }
    let squares = stage.size / stage.tile;
    let step = (squares.max_element() - 1) / MAX_SQUARES_ACROSS + 1;
    for y in (0..squares.y).step_by(step as usize) {
        for x in (0..squares.x).step_by(step as usize) {
            let square = IVec2::new(x, y);
            let tile = stage
                .cell(square)
                .tile()
                .and_then(|tile| frame.catalog.tiles.all.get(tile.index()));
            let Some(color) = tile.and_then(color_of) else {
                continue;
            };
            let low = units::px(square * stage.tile);
            let high = units::px((square + step) * stage.tile);
            match runs.last_mut() {
                Some(run) if run.color == color && run.high == high.with_x(low.x) => {
                    run.high = high
                }
                _ => runs.push(Run { low, high, color }),
            }
        }
    }
    runs
}
