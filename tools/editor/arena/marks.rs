//! What is drawn over the game's own picture: grid, paths, outlines, grips and winning shots.

use bicho::{
    view::{
        draw::{Camera, Tint},
        lang::{t, tf},
        theme::{CYAN, GOLD, PINK},
    },
    world::{Opening, units},
};
use egui::{Align2, Color32, FontId, Painter, Rect, StrokeKind};
use glam::Vec2;

use super::{
    Arena, Drag, Tool,
    grips::{arrows, corners, handle, things},
};
use crate::{model::edits::List, work::Work};

impl Arena {
    pub(super) fn marks(&self, painter: &Painter, camera: Camera, work: &Work, openings: &[Opening]) {
        let (world, level) = (&work.preview.world, &work.reading.level);
        let (size, rect) = (units::px(world.stage.size), |pos: Vec2, half: Vec2| {
            Rect::from_two_pos(camera.to_screen(pos - half), camera.to_screen(pos + half))
        });
        let cross = |at: Vec2, color: Color32, width: f32| {
            [Vec2::X, Vec2::Y].into_iter().for_each(|axis| {
                _ = painter.line_segment(
                    [at * (1.0 - axis), at * (1.0 - axis) + size * axis].map(|end| camera.to_screen(end)),
                    (width, color),
                )
            });
        };
        for step in (1..(size.max_element() / self.grid) as u32 + 1)
            .filter(|_| self.snap && self.grid * camera.zoom > 8.0)
            .map(|step| step as f32 * self.grid)
        {
            for axis in [Vec2::X, Vec2::Y].into_iter().filter(|axis| step < size.dot(*axis)) {
                painter.line_segment(
                    [axis * step, axis * step + size * (1.0 - axis)].map(|end| camera.to_screen(end)),
                    (1.0, Color32::from_white_alpha(14)),
                );
            }
        }
        let traced = work.preview.bichos.iter().filter(|(_, spawn)| {
            self.paths && (work.selection.is_empty() || work.selection.contains(&work.item_of(*spawn)))
        });
        for (slot, _) in traced.take(40) {
            let places: Vec<egui::Pos2> =
                world.course(*slot).take(240).step_by(2).map(|pos| camera.to_screen(units::px(pos))).collect();
            let color = Color32::from(Tint::from(world.hue(*slot)).faded(0.55));
            painter.extend(
                places
                    .chunks_exact(2)
                    .filter(|dash| dash[0].distance(dash[1]) < 60.0)
                    .map(|dash| egui::Shape::line_segment([dash[0], dash[1]], (1.5, color))),
            );
        }
        for (item, pos, half) in things(work)
            .filter(|(item, ..)| item.0 != List::Spawns || work.selection.contains(item))
            .filter(|(_, pos, half)| rect(*pos, *half).intersects(camera.area))
            .take(3000)
        {
            let index = work.reading.index(item).unwrap_or(0);
            let (label, color) = match item.0 {
                List::Starts => {
                    let name = level.starts[index].team.as_deref();
                    let mut teams = world.catalog.modes.all.iter().flat_map(|mode| &mode.teams);
                    let team = teams.find(|team| Some(team.name.as_str()) == name);
                    (name.map_or_else(|| t("start"), t), team.map_or(CYAN, |team| Tint::from(team.color).into()))
                }
                List::Zones => (level.zones[index].name.clone(), PINK),
                List::Spawns => (String::new(), GOLD),
            };
            painter.rect_stroke(
                rect(pos, half),
                3,
                (2.0, if work.selection.contains(&item) { GOLD } else { color }),
                StrokeKind::Outside,
            );
            (!label.is_empty()).then(|| {
                painter.text(
                    rect(pos, half).center_top(),
                    Align2::CENTER_BOTTOM,
                    label,
                    FontId::proportional(15.0),
                    color,
                )
            });
        }
        for (_, corner, opposite) in corners(work) {
            let (at, edge) = (camera.to_screen(corner), camera.to_screen(corner.with_x(opposite.x)));
            painter.line(vec![at, edge, camera.to_screen(opposite)], (1.0, GOLD));
            painter.rect_filled(Rect::from_center_size(at, egui::Vec2::splat(9.0)), 1, GOLD);
        }
        for (_, foot, tip) in arrows(work) {
            painter.arrow(
                camera.to_screen(foot),
                camera.to_screen(tip) - camera.to_screen(foot),
                (2.0, Color32::WHITE),
            );
            painter.circle(camera.to_screen(handle(foot, tip)), 5.0, GOLD, (1.0, Color32::BLACK));
        }
        for opening in openings.iter().filter(|opening| (opening.first.0..=opening.last.0).contains(&work.tick)).take(1)
        {
            let at = units::px(opening.pos);
            cross(at, Color32::GREEN.gamma_multiply(0.45), (8.0 * camera.zoom).max(2.0));
            painter.text(
                camera.to_screen(at) + egui::vec2(10.0, -8.0),
                Align2::LEFT_BOTTOM,
                tf("wins, for {1} s", &[&format!("{:.2}", (opening.last.since(opening.first) + 1) as f32 / 60.0)]),
                FontId::proportional(17.0),
                Color32::GREEN,
            );
        }
        match (&self.drag, painter.ctx().pointer_hover_pos()) {
            (_, Some(at)) if self.tool == Tool::LineUp => cross(self.snapped(camera.to_arena(at)), GOLD, 2.0),
            (Some((from, to, Drag::Box)), _) if !matches!(self.tool, Tool::Brush | Tool::Eraser) => {
                painter.rect(
                    rect((*from + *to) / 2.0, (*from - *to).abs() / 2.0),
                    0,
                    CYAN.gamma_multiply(0.12),
                    (1.0, CYAN),
                    StrokeKind::Middle,
                );
            }
            _ => {}
        }
    }
}
