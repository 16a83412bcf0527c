//! A match that is watched directly, with no server or client: behind the menus, and for screenshots.

use std::sync::Arc;

use anyhow::Result;

use super::{
    Renderer,
    draw::{Canvas, MatchRenderer, Viewer},
    game::hud,
    lang,
};
use crate::{
    client::Bundle,
    content::Content,
    frame::{Event, Frame},
    game::{Match, Plan},
    world::units::TICKS_PER_SECOND,
};

pub struct LocalMatch {
    pub game: Match,
    pub renderer: MatchRenderer,
    /// The part of a tick that has passed since the last.
    tick_fraction: f32,
}

impl LocalMatch {
    pub fn new(game: Match) -> Self {
        Self {
            game,
            renderer: MatchRenderer::default(),
            tick_fraction: 0.0,
        }
    }

    /// Bots on the level that is tagged "menu".
    pub(super) fn behind_menus(content: &Arc<Content>) -> Option<Self> {
        let mut game = Match::new(content.clone(), rand::random()).ok()?;
        for _ in 0..4 {
            game.add_bot();
        }
        game.start(Plan::repeating(
            content.names.name(content.level_tagged("menu")?),
        ))
        .ok()?;
        Some(Self::new(game))
    }

    /// Runs one tick, and returns what there was to see and hear.
    pub fn step(&mut self) -> Vec<Event> {
        let epoch = self.game.epoch();
        let changes = self.game.step(Vec::new());
        let mut events = Event::of_tick(self.game.world(), changes);
        if self.game.epoch() != epoch {
            events.insert(0, Event::Began);
        }
        let frame = Frame::of(self.game.world(), 0.0);
        self.renderer.advance(&frame, 1.0 / TICKS_PER_SECOND as f32);
        for event in &events {
            self.renderer.handle_event(event, &frame);
        }
        events
    }
    /// Lets time pass, and draws the arena so that it covers the whole window.
    pub(super) fn cover(&mut self, seconds: f32, canvas: &mut Canvas, ui: &egui::Ui) {
        self.tick_fraction += seconds * TICKS_PER_SECOND as f32;
        while self.tick_fraction >= 1.0 {
            self.tick_fraction -= 1.0;
            self.step();
        }
        let world = self.game.world();
        let area = ui.ctx().content_rect();
        let size = crate::world::units::px(world.stage.size);
        let camera = super::draw::Camera {
            area,
            centre: size / 2.0,
            zoom: (area.width() / size.x).max(area.height() / size.y),
        };
        let mut no_captions = ui.painter().clone();
        no_captions.set_invisible();
        self.renderer.draw_flat(
            &Frame::of(world, self.tick_fraction),
            camera,
            canvas,
            &no_captions,
        );
    }
}

/// Draws a match as its first player sees it, with no window.
pub fn screenshot(
    watched: &mut LocalMatch,
    size: [u32; 2],
    language: &str,
) -> Result<image::RgbaImage> {
    let mut renderer = Renderer::headless()?;
    let mut canvas = Canvas::default();
    let content = watched.game.content();
    let bundle = Bundle::of(&content);
    renderer.adopt(&mut canvas);
    lang::choose(language, &content.catalog);
    if language != "en" {
        super::theme::Fallbacks::find().wait(&renderer.egui);
    }
    let scale = (size[0] as f32 / 1024.0).min(size[1] as f32 / 768.0);
    let area = egui::Rect::from_min_size(
        egui::Pos2::ZERO,
        egui::vec2(size[0] as f32, size[1] as f32) / scale,
    );
    let mut world = watched.game.world().clone();
    let seat = world.living().next().or(world.seats.first().copied());
    for slot in seat.map(|seat| world.hidden_from(seat)).unwrap_or_default() {
        world.remove(slot, false);
    }
    let frame = Frame::of(&world, 0.0);
    canvas.atlas.pixels_per_point = scale;
    let mut draw_at = |time: f64| {
        canvas.review_pictures();
        canvas.atlas.show(&bundle, true);
        let mut input = egui::RawInput {
            screen_rect: Some(area),
            time: Some(time),
            ..Default::default()
        };
        input
            .viewports
            .entry(egui::ViewportId::ROOT)
            .or_default()
            .native_pixels_per_point = Some(scale);
        let output = renderer.egui.run_ui(input, |ui| {
            canvas.clear();
            let camera =
                watched
                    .renderer
                    .draw(&frame, Viewer { area, seat }, &mut canvas, ui.painter());
            hud::show(
                ui.ctx(),
                hud::Space {
                    pane: area,
                    camera,
                },
                &frame,
                &hud::HudViewers {
                    seats: seat.as_slice(),
                    notes: &[],
                    seen_for: frame.seconds,
                    highlighted: &[],
                },
                &canvas.atlas,
            );
        });
        renderer.keep_textures(&output.textures_delta);
        output
    };
    // egui needs a frame to measure and time to fade in, and the atlas a frame to load a picture and one to sharpen it.
    let output = [0.0, 1.0, 2.0, 3.0]
        .map(&mut draw_at)
        .into_iter()
        .last()
        .unwrap_or_default();
    renderer.capture(&mut canvas, output, size)
}
