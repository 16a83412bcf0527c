//! What is drawn over the game's own picture: grid, paths, outlines, grips and winning shots.

use bicho::{
    view::{
        draw::{Camera, Tint},
        lang::{t, tf},
        theme::{CYAN, GOLD, PINK},
    },
    world::{Opening, units},
};
use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, StrokeKind};
use glam::Vec2;

use super::{
    Arena, Tool, grips,
    tools::{Drag, Gesture},
};
use crate::{
    model::edits::{Item, List},
    work::Work,
};

const MAX_PATHS: usize = 40;
const PATH_TICKS: usize = 4 * units::TICKS_PER_SECOND as usize;
const MAX_OUTLINES: usize = 3000;

/// Draws on the screen by the arena's coordinates.
struct Marker<'a> {
    painter: &'a Painter,
    camera: Camera,
    work: &'a Work,
}

impl Arena {
    pub(super) fn draw_marks(
        &self,
        painter: &Painter,
        camera: Camera,
        work: &Work,
        openings: &[Opening],
    ) {
        let marker = Marker {
            painter,
            camera,
            work,
        };
        if self.snap {
            marker.grid(self.grid);
        }
        if self.paths {
            marker.paths();
        }
        marker.outlines();
        marker.grips();
        let is_open_now =
            |opening: &&Opening| (opening.first.0..=opening.last.0).contains(&work.tick);
        if let Some(opening) = openings.iter().find(is_open_now) {
            marker.opening(opening);
        }
        match (&self.drag, painter.ctx().pointer_hover_pos()) {
            (_, Some(pointer)) if self.tool == Tool::LineUp => {
                marker.cross(
                    self.snapped(camera.to_arena(pointer)),
                    Stroke::new(2.0, GOLD),
                );
            }
            (
                Some(Drag {
                    from,
                    to,
                    gesture: Gesture::Box,
                }),
                _,
            ) if !self.tool.paints_freehand() => {
                let fill = CYAN.gamma_multiply(0.12);
                painter.rect(
                    marker.rect(*from, *to),
                    0,
                    fill,
                    (1.0, CYAN),
                    StrokeKind::Middle,
                );
            }
            _ => {}
        }
    }
}

impl Marker<'_> {
    fn arena_size(&self) -> Vec2 {
        units::px(self.work.preview.world.stage.size)
    }

    fn rect(&self, corner: Vec2, opposite: Vec2) -> Rect {
        Rect::from_two_pos(
            self.camera.to_screen(corner),
            self.camera.to_screen(opposite),
        )
    }

    fn line(&self, from: Vec2, to: Vec2, stroke: Stroke) {
        self.painter.line_segment(
            [self.camera.to_screen(from), self.camera.to_screen(to)],
            stroke,
        );
    }

    fn vertical(&self, x: f32, stroke: Stroke) {
        self.line(Vec2::new(x, 0.0), self.arena_size().with_x(x), stroke);
    }

    fn horizontal(&self, y: f32, stroke: Stroke) {
        self.line(Vec2::new(0.0, y), self.arena_size().with_y(y), stroke);
    }

    fn cross(&self, at: Vec2, stroke: Stroke) {
        self.horizontal(at.y, stroke);
        self.vertical(at.x, stroke);
    }

    fn grid(&self, spacing: f32) {
        /// Lines any closer than this on the screen would be a haze.
        const MIN_GAP: f32 = 8.0;
        if spacing * self.camera.zoom <= MIN_GAP {
            return;
        }
        let stroke = Stroke::new(1.0, Color32::from_white_alpha(14));
        let lines = (self.arena_size() / spacing).ceil().as_uvec2();
        for column in 1..lines.x {
            self.vertical(column as f32 * spacing, stroke);
        }
        for row in 1..lines.y {
            self.horizontal(row as f32 * spacing, stroke);
        }
    }

    /// Dashes along where the selected bichos, or all, are about to go.
    fn paths(&self) {
        /// A longer dash, on the screen, is a jump across a wrapping edge.
        const MAX_DASH: f32 = 60.0;
        let work = self.work;
        let world = &work.preview.world;
        let is_traced = |spawn| {
            work.selection.is_empty()
                || work
                    .selection
                    .contains(&work.parsed.item(List::Spawns, spawn))
        };
        for bicho in work
            .preview
            .bichos
            .iter()
            .filter(|bicho| is_traced(bicho.spawn))
            .take(MAX_PATHS)
        {
            let course = world.course(bicho.slot).take(PATH_TICKS).step_by(2);
            let points: Vec<egui::Pos2> = course
                .map(|pos| self.camera.to_screen(units::px(pos)))
                .collect();
            let color = Color32::from(Tint::from(world.effect_color(bicho.slot)).faded(0.55));
            for dash in points
                .chunks_exact(2)
                .filter(|dash| dash[0].distance(dash[1]) < MAX_DASH)
            {
                self.painter.line_segment([dash[0], dash[1]], (1.5, color));
            }
        }
    }

    /// The starts and zones, and the selected bichos.
    fn outlines(&self) {
        let selection = &self.work.selection;
        let visible = grips::outlines(self.work)
            .filter(|outline| {
                outline.item.list != List::Spawns || selection.contains(&outline.item)
            })
            .map(|outline| {
                (
                    outline.item,
                    self.rect(outline.centre - outline.half, outline.centre + outline.half),
                )
            })
            .filter(|(_, rect)| rect.intersects(self.camera.area));
        for (item, rect) in visible.take(MAX_OUTLINES) {
            let (label, color) = self.label_and_color(item);
            let edge = if selection.contains(&item) {
                GOLD
            } else {
                color
            };
            self.painter
                .rect_stroke(rect, 3, (2.0, edge), StrokeKind::Outside);
            if !label.is_empty() {
                self.painter.text(
                    rect.center_top(),
                    Align2::CENTER_BOTTOM,
                    label,
                    FontId::proportional(15.0),
                    color,
                );
            }
        }
    }

    fn label_and_color(&self, item: Item) -> (String, Color32) {
        let level = &self.work.parsed.level;
        let index = self.work.parsed.index(item).unwrap_or(0);
        match item.list {
            List::Starts => {
                let Some(name) = &level.starts[index].team else {
                    return (t("start"), CYAN);
                };
                let mut teams = self
                    .work
                    .content
                    .catalog
                    .modes
                    .all
                    .iter()
                    .flat_map(|mode| &mode.teams);
                let team = teams.find(|team| team.name == *name);
                (
                    t(name),
                    team.map_or(CYAN, |team| Tint::from(team.color).into()),
                )
            }
            List::Zones => (level.zones[index].name.clone(), PINK),
            List::Spawns => (String::new(), GOLD),
        }
    }

    fn grips(&self) {
        for corner in grips::corners(self.work) {
            let stroke = Stroke::new(1.0, GOLD);
            self.line(corner.pos, corner.pos.with_x(corner.opposite.x), stroke);
            self.line(corner.pos, corner.pos.with_y(corner.opposite.y), stroke);
            let knob =
                Rect::from_center_size(self.camera.to_screen(corner.pos), egui::Vec2::splat(9.0));
            self.painter.rect_filled(knob, 1, GOLD);
        }
        for arrow in grips::arrows(self.work) {
            let foot = self.camera.to_screen(arrow.foot);
            self.painter.arrow(
                foot,
                self.camera.to_screen(arrow.tip) - foot,
                (2.0, Color32::WHITE),
            );
            self.painter.circle(
                self.camera.to_screen(arrow.handle()),
                5.0,
                GOLD,
                (1.0, Color32::BLACK),
            );
        }
    }

    /// A shot that would win now.
    fn opening(&self, opening: &Opening) {
        let at = units::px(opening.pos);
        let width = (8.0 * self.camera.zoom).max(2.0);
        self.cross(at, Stroke::new(width, Color32::GREEN.gamma_multiply(0.45)));
        let seconds =
            (opening.last.since(opening.first) + 1) as f32 / units::TICKS_PER_SECOND as f32;
        let label = tf("wins, for {1} s", &[&format!("{seconds:.2}")]);
        let beside = self.camera.to_screen(at) + egui::vec2(10.0, -8.0);
        self.painter.text(
            beside,
            Align2::LEFT_BOTTOM,
            label,
            FontId::proportional(17.0),
            Color32::GREEN,
        );
    }
}
