//! The arena in the middle of the editor, and the view of it.

mod grips;
mod marks;
mod tools;

use bicho::{
    frame::Frame,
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
pub use tools::{TOOLS, Tool};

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
    /// With none, the whole arena is shown.
    pub view: Option<Viewpoint>,
    renderer: MatchRenderer,
    drag: Option<Drag>,
    /// The part of a tick that the playing timeline has yet to advance by.
    tick_fraction: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    pub centre: Vec2,
    pub zoom: f32,
}
impl Default for Arena {
    fn default() -> Self {
        Self {
            tool: Tool::Select,
            bicho: String::new(),
            tile: String::new(),
            search: String::new(),
            pointer: None,
            team: None,
            grid: 32.0,
            snap: true,
            paths: true,
            playing: false,
            period: 16.0,
            view: None,
            renderer: MatchRenderer::default(),
            drag: None,
            tick_fraction: 0.0,
        }
    }
}

impl Arena {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        work: &mut Work,
        context: &mut AppContext,
        openings: &[Opening],
    ) {
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let camera = self.navigate(&response, units::px(work.preview.world.stage.size));
        self.pointer = response
            .hover_pos()
            .map(|at| self.snapped(camera.to_arena(at)));
        self.handle_pointer(&response, camera, work);
        if self.playing {
            let ticks = self.tick_fraction + context.seconds * units::TICKS_PER_SECOND as f32;
            work.tick = (work.tick + ticks as u32) % (Preview::SPAN + 1);
            self.tick_fraction = ticks.fract();
        }
        let has_caught_up = work.preview.seek(work.tick);
        context.wishes.animating = self.playing || !has_caught_up;
        self.renderer.draw_flat(
            &Frame::of(&work.preview.world, 0.0),
            camera,
            &mut context.canvas,
            &painter,
        );
        self.draw_marks(&painter, camera, work, openings);
        if let (Some(at), None) = (self.pointer, &self.drag) {
            let readout = painter.clip_rect().left_bottom() + egui::vec2(8.0, -6.0);
            let help = TOOLS
                .iter()
                .find(|info| info.tool == self.tool)
                .map_or("", |info| info.help);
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
        let whole = Viewpoint {
            centre: whole.centre,
            zoom: whole.zoom,
        };
        let Viewpoint { centre, zoom } = self.view.unwrap_or(whole);
        let mut camera = Camera {
            area: response.rect,
            centre,
            zoom,
        };
        let factor = response
            .ctx
            .input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
        if let Some(at) = response.hover_pos().filter(|_| factor != 1.0) {
            let under = camera.to_arena(at);
            camera.zoom = (camera.zoom * factor).clamp(whole.zoom / 2.0, 12.0_f32.max(whole.zoom));
            camera.centre += under - camera.to_arena(at);
        }
        if response.dragged_by(PointerButton::Secondary)
            || response.dragged_by(PointerButton::Middle)
        {
            camera.centre -=
                Vec2::new(response.drag_delta().x, response.drag_delta().y) / camera.zoom;
        }
        let view = Viewpoint {
            centre: camera.centre,
            zoom: camera.zoom,
        };
        self.view = (view != whole).then_some(view);
        camera
    }

    fn snapped(&self, at: Vec2) -> Vec2 {
        let step = if self.snap { self.grid / 2.0 } else { 1.0 };
        (at / step).round() * step
    }
}
