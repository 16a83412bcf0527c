//! The arena in the middle of the editor, and the view of it.

mod grips;
mod marks;
mod tools;

use bicho::{
    client::RenderState,
    view::{
        AppContext,
        draw::{Camera, MatchRenderer},
        lang::t,
    },
    world::{Opening, units},
};
use egui::{Align2, Color32, FontId, PointerButton, Response, Sense, Ui};
use glam::Vec2;
use tools::Drag;
pub use tools::Tool;

use crate::{
    model::{edits::pair, preview::Preview},
    work::Work,
};

pub struct Arena {
    pub tool: Tool,
    /// The palette's choices, as ids.
    pub bicho: String,
    pub tile: String,
    /// What the palette is narrowed to.
    pub search: String,
    /// Where the pointer is, snapped, if it is over the arena.
    pub pointer: Option<Vec2>,
    /// The team of new starts.
    pub team: Option<String>,
    /// In px.
    pub grid: f32,
    pub snap: bool,
    pub paths: bool,
    pub playing: bool,
    /// The seconds of "Repeat every".
    pub period: f32,
    /// The centre and the zoom, unless the whole arena is shown.
    pub view: Option<(Vec2, f32)>,
    theatre: MatchRenderer,
    /// Where the press was, where the pointer was on the last frame, and what it does.
    drag: Option<(Vec2, Vec2, Drag)>,
    owed: f32,
}

impl Default for Arena {
    fn default() -> Self {
        let (theatre, bicho, tile) = (MatchRenderer::default(), String::new(), String::new());
        Self {
            tool: Tool::Select,
            bicho,
            tile,
            search: String::new(),
            pointer: None,
            team: None,
            grid: 32.0,
            snap: true,
            paths: true,
            playing: false,
            period: 16.0,
            view: None,
            theatre,
            drag: None,
            owed: 0.0,
        }
    }
}

impl Arena {
    pub fn show(&mut self, ui: &mut Ui, work: &mut Work, kit: &mut AppContext, openings: &[Opening]) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let camera = self.navigate(&response, units::px(work.preview.world.stage.size));
        self.pointer = response.hover_pos().map(|at| self.snapped(camera.to_arena(at)));
        self.point(&response, camera, work);
        if self.playing {
            self.owed += kit.seconds * units::TICKS_PER_SECOND as f32;
            (work.tick, self.owed) = ((work.tick + self.owed as u32) % (Preview::SPAN + 1), self.owed.fract());
        }
        kit.wishes.animating = !work.preview.seek(work.tick) || self.playing;
        self.theatre.draw_flat(&RenderState::of(&work.preview.world, 0.0), camera, &mut kit.canvas, &painter);
        self.marks(&painter, camera, work, openings);
        if let (Some(at), None) = (self.pointer, &self.drag) {
            let readout = painter.clip_rect().left_bottom() + egui::vec2(8.0, -6.0);
            let help = Tool::ALL.iter().find(|(tool, ..)| *tool == self.tool).map_or("", |(.., help)| help);
            painter.text(
                readout,
                Align2::LEFT_BOTTOM,
                format!("{}   {}", pair(at), t(help)),
                FontId::proportional(15.0),
                Color32::LIGHT_GRAY,
            );
        }
    }

    /// The wheel zooms about the pointer, and the right or middle button pans.
    fn navigate(&mut self, response: &Response, size: Vec2) -> Camera {
        let whole = Camera::fitting(size, response.rect.shrink(28.0));
        let (centre, zoom) = self.view.unwrap_or((whole.centre, whole.zoom));
        let mut camera = Camera { area: response.rect, centre, zoom };
        let factor = response.ctx.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
        if let Some(at) = response.hover_pos().filter(|_| factor != 1.0) {
            let under = camera.to_arena(at);
            camera.zoom = (camera.zoom * factor).clamp(whole.zoom / 2.0, 12.0_f32.max(whole.zoom));
            camera.centre += under - camera.to_arena(at);
        }
        if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
            camera.centre -= Vec2::new(response.drag_delta().x, response.drag_delta().y) / camera.zoom;
        }
        self.view = Some((camera.centre, camera.zoom)).filter(|view| *view != (whole.centre, whole.zoom));
        camera
    }

    fn snapped(&self, at: Vec2) -> Vec2 {
        let step = if self.snap { self.grid / 2.0 } else { 1.0 };
        (at / step).round() * step
    }
}
