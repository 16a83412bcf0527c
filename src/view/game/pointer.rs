//! A player's pointer, in a mode that has one, and the preview of what a click would place.

use glam::{IVec2, Vec2};

use crate::{
    frame::Frame,
    view::draw::{Camera, Canvas, Fill, Quad, Tint},
    world::{Angle, PlacementPreview, Seat, units},
};

/// How fast a stick at full tilt moves it, in heights of the view a second.
const STICK_SPEED: f32 = 0.9;
const STICK_DEAD_ZONE: f32 = 0.15;
const FREE_TINT: Tint = Tint([170, 255, 220, 255]);
const BLOCKED_TINT: Tint = Tint([255, 60, 60, 255]);
/// Of a preview in a level that has no tiles, in px.
const DEFAULT_SIZE: f32 = 32.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Pointer {
    /// In the arena.
    pub pos: Option<Vec2>,
    /// Without the mouse it goes along with the avatar, this far from it.
    from_avatar: Vec2,
    has_mouse: bool,
}

/// What moves a pointer on one frame.
#[derive(Clone, Copy)]
pub(super) struct PointerInput {
    /// Where the mouse is in the arena, if it is the one that points.
    pub mouse: Option<Vec2>,
    pub stick: Vec2,
    pub avatar: Option<Vec2>,
    pub seconds: f32,
}

impl Pointer {
    pub fn update(&mut self, input: PointerInput, camera: Camera) {
        let anchor = input.avatar.unwrap_or(camera.centre);
        let reach = camera.reach();
        let mut pos = input.mouse.unwrap_or(anchor + self.from_avatar);
        if input.stick.length() > STICK_DEAD_ZONE {
            // A small tilt moves it slowly, for a fine touch.
            pos += input.stick * input.stick.length() * STICK_SPEED * 2.0 * reach.y * input.seconds;
        }
        pos = pos.clamp(camera.centre - reach, camera.centre + reach);
        self.pos = Some(pos);
        self.from_avatar = pos - anchor;
        self.has_mouse = input.mouse.is_some();
    }

    pub fn draw(&self, frame: &Frame, seat: Seat, camera: Camera, canvas: &mut Canvas) {
        let Some((pos, participant)) = self.pos.zip(frame.participant(seat)) else {
            return;
        };
        let tint = Tint::from(participant.color);
        let mut layers = canvas.blank_layers();
        if let Some(preview) = frame.screens.preview(seat) {
            layers
                .air()
                .extend(preview_quads(preview, pos, frame, canvas));
        }
        // The mouse has the system's own arrow.
        if !self.has_mouse {
            for (half, tint) in [
                (Vec2::new(11.0, 2.5), Tint::BLACK),
                (Vec2::new(10.0, 1.2), tint),
            ] {
                let arm = Quad::new(Fill::Box, pos, half / camera.zoom, tint);
                layers.air().extend([arm, arm.turned(Angle::DOWN)]);
            }
        }
        canvas.push_flat(camera, layers);
    }
}

fn preview_quads(
    preview: PlacementPreview,
    pointer: Vec2,

    frame: &Frame,
    canvas: &Canvas,
) -> Vec<Quad> {
    const RING_WIDTH: f32 = 1.5;
    let stage = frame.stage;
    let tile = (stage.tile > 0).then(|| stage.tile as f32 / units::PX as f32);
    let side = preview
        .size
        .map(|size| size.0)
        .or(tile)
        .unwrap_or(DEFAULT_SIZE);
    let half = Vec2::splat(side / 2.0);
    let pos = preview
        .snap
        .map_or(pointer, |snap| ((pointer / snap.0).floor() + 0.5) * snap.0);
    let is_free = stage.is_free(
        units::place(pos),
        units::place(half) - IVec2::splat(units::PX),
    );
    let tint = if is_free { FREE_TINT } else { BLOCKED_TINT };

    let mut quads = vec![Quad::new(Fill::Box, pos, half, tint.faded(0.25))];
    if let Some(shown) = preview
        .sprite
        .and_then(|sprite| canvas.atlas.picture(sprite, frame.seconds))
    {
        let tint = if is_free { Tint::WHITE } else { BLOCKED_TINT };
        quads.push(Quad::new(shown.fill, pos, half, tint.faded(0.7)));
    }
    if let Some(range) = preview.range.filter(|range| range.0 > RING_WIDTH) {
        let ring = Fill::Ring {
            inner: 1.0 - RING_WIDTH / range.0,
            turn: 1.0,
        };
        quads.push(Quad::new(
            Fill::Disc,
            pos,
            Vec2::splat(range.0),
            tint.faded(0.07),
        ));
        quads.push(Quad::new(ring, pos, Vec2::splat(range.0), tint.faded(0.6)));
    }
    quads
}
