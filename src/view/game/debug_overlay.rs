//! Draws what a mod's author otherwise cannot see: bodies, the paths that they have taken, zones, the
//! place of the mouse, and the way there over open tiles.

use std::collections::{BTreeMap, VecDeque};

use egui::{Align2, Color32, FontId, Painter, Rect, StrokeKind};
use glam::Vec2;

use crate::{
    content::Shape,
    frame::Frame,
    view::{
        draw::Camera,
        theme::{CYAN, GOLD, RED},
    },
    world::{Slot, units},
};

const MAX_BODIES: usize = 2000;
/// With more bodies than this in view, their names would hide them.
const MAX_NAMED: usize = 60;
/// In points.
const HEADING_LENGTH: f32 = 22.0;

/// A path shows this many frames.
const PATH_LENGTH: usize = 90;
/// The search for a way gives up after this many steps, so that it holds up no frame.
const MAX_SEARCH: usize = 20_000;

#[derive(Default)]
pub(super) struct DebugOverlay {
    paths: BTreeMap<Slot, VecDeque<Vec2>>,
}

struct Outline<'a> {
    slot: Slot,
    pos: Vec2,
    half: Vec2,
    heading: Vec2,
    shape: Shape,
    name: &'a str,
}

impl DebugOverlay {
    pub fn paint(&mut self, painter: &Painter, frame: &Frame, camera: Camera) {
        let painter = painter.with_clip_rect(camera.area);
        let catalog = frame.catalog;
        let rect_of = |pos: Vec2, half: Vec2| {
            Rect::from_min_max(camera.to_screen(pos - half), camera.to_screen(pos + half))
        };
        let write = |at: egui::Pos2, text: &str, color: Color32| {
            painter.text(at, Align2::LEFT_TOP, text, FontId::monospace(11.0), color);
        };

        for zone in &frame.stage.zones {
            let (width, height) = zone.size;
            let rect = rect_of(zone.at.px(), Vec2::new(width.0, height.0) / 2.0);
            painter.rect_stroke(rect, 0, (1.0, GOLD), StrokeKind::Inside);
            write(rect.min, &zone.name, GOLD);
        }

        let avatars = frame.avatars().map(|(participant, figure)| Outline {
            slot: participant.seat.slot(),
            pos: participant.pos,
            half: figure.half,
            heading: participant.aim.heading().as_vec2(),
            shape: catalog.avatars[figure.kind].shape,
            name: catalog.names.name(figure.kind),
        });
        let bichos = frame.bichos.iter().map(|figure| Outline {
            slot: figure.slot,
            pos: figure.pos,
            half: figure.half,
            heading: figure.heading.normalize_or_zero(),
            shape: catalog.bichos[figure.kind].shape,
            name: catalog.names.name(figure.kind),
        });
        let in_view = avatars
            .chain(bichos)
            .filter(|body| camera.sees(body.pos, body.half.max_element()));
        let bodies: Vec<Outline> = in_view.take(MAX_BODIES).collect();
        self.paint_paths(
            &painter,
            &bodies[..bodies.len().min(MAX_NAMED)],
            camera,
            frame.is_paused,
        );
        for body in &bodies {
            let rect = rect_of(body.pos, body.half);
            match body.shape {
                Shape::Box => painter.rect_stroke(rect, 0, (1.0, CYAN), StrokeKind::Inside),
                Shape::Disc => {
                    painter.circle_stroke(rect.center(), rect.width() / 2.0, (1.0, CYAN))
                }
            };
            painter.arrow(
                rect.center(),
                egui::vec2(body.heading.x, body.heading.y) * HEADING_LENGTH,
                (1.0, Color32::WHITE),
            );
            if bodies.len() <= MAX_NAMED {
                write(rect.left_bottom(), body.name, CYAN);
            }
        }

        if let Some(mouse) = painter.ctx().pointer_hover_pos() {
            let pos = camera.to_arena(mouse);
            paint_way(&painter, frame, camera, pos);
            write(
                mouse + egui::Vec2::splat(14.0),
                &format!("vec({:.0}, {:.0})", pos.x, pos.y),
                Color32::WHITE,
            );
        }
    }

    fn paint_paths(
        &mut self,
        painter: &Painter,
        bodies: &[Outline],
        camera: Camera,
        is_paused: bool,
    ) {
        let mut earlier = std::mem::take(&mut self.paths);
        for body in bodies {
            let mut path = earlier.remove(&body.slot).unwrap_or_default();
            if !is_paused {
                path.push_front(body.pos);
                path.truncate(PATH_LENGTH);
            }
            painter.line(
                path.iter().map(|pos| camera.to_screen(*pos)).collect(),
                (1.0, CYAN.gamma_multiply(0.4)),
            );
            self.paths.insert(body.slot, path);
        }
    }
}

/// What `game.path` gives from the first local avatar to a point.
fn paint_way(painter: &Painter, frame: &Frame, camera: Camera, to: Vec2) {
    let Some((own, figure)) = frame
        .avatars()
        .find(|(participant, _)| participant.is_local)
    else {
        return;
    };
    let searched = std::cell::Cell::new(0);
    let gives_up = |steps: usize| {
        searched.set(searched.get() + steps);
        searched.get() > MAX_SEARCH
    };
    let size = units::length(2.0 * figure.half.x);
    if let Some(corners) = frame
        .stage
        .path(units::place(own.pos), units::place(to), size, gives_up)
    {
        let points = std::iter::once(own.pos).chain(corners.into_iter().map(units::px));
        painter.line(
            points.map(|pos| camera.to_screen(pos)).collect(),
            (1.0, RED),
        );
    }
}
