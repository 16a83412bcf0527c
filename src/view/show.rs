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
    client::{Bundle, Event, RenderState},
    content::Content,
    game::{Match, Plan},
    world::units::TICKS_PER_SECOND,
};

pub struct Show {
    pub game: Match,
    pub theatre: MatchRenderer,
    /// The part of a tick that has passed since the last.
    owed: f32,
}

impl Show {
    pub fn new(game: Match) -> Self {
        Self { game, theatre: MatchRenderer::default(), owed: 0.0 }
    }

    /// Bots on the level that is tagged "menu".
    pub(super) fn behind_menus(content: &Arc<Content>) -> Option<Self> {
        let mut game = Match::new(content.clone(), rand::random()).ok()?;
        (0..4).for_each(|_| _ = game.add_bot());
        game.start(Plan::repeating(content.names.name(content.level_tagged("menu")?))).ok()?;
        Some(Self::new(game))
    }

    /// Runs one tick, and returns what there was to see and hear.
    pub fn step(&mut self) -> Vec<Event> {
        let (epoch, changes) = (self.game.epoch, self.game.step(Vec::new()));
        let world = self.game.scripts.world();
        let events: Vec<Event> = (epoch != self.game.epoch)
            .then_some(Event::Began)
            .into_iter()
            .chain(Event::all_of(&world, changes))
            .collect();
        self.theatre.advance(&RenderState::of(&world, 0.0), 1.0 / TICKS_PER_SECOND as f32);
        events.iter().for_each(|event| self.theatre.take(event, &world));
        events
    }

    /// Lets time pass, and draws the arena so that it covers the whole window.
    pub(super) fn cover(&mut self, seconds: f32, canvas: &mut Canvas, ui: &egui::Ui) {
        self.owed += seconds * TICKS_PER_SECOND as f32;
        while self.owed >= 1.0 {
            self.owed -= 1.0;
            self.step();
        }
        let (world, area) = (self.game.scripts.world(), ui.ctx().content_rect());
        let size = crate::world::units::px(world.stage.size);
        let camera =
            super::draw::Camera { area, centre: size / 2.0, zoom: (area.width() / size.x).max(area.height() / size.y) };
        let mut nowhere = ui.painter().clone();
        nowhere.set_invisible();
        self.theatre.draw_flat(&RenderState::of(&world, self.owed), camera, canvas, &nowhere);
    }
}

/// Draws a match as its first player sees it, with no window.
pub fn screenshot(show: &mut Show, size: [u32; 2], language: &str) -> Result<image::RgbaImage> {
    let mut renderer = Renderer::headless()?;
    let mut canvas = Canvas::default();
    let content = show.game.content();
    let bundle = Bundle::of(&content);
    renderer.adopt(&mut canvas);
    lang::choose(language, &content.catalog);
    if language != "en" {
        super::theme::Fallbacks::find().wait(&renderer.egui);
    }
    let scale = (size[0] as f32 / 1024.0).min(size[1] as f32 / 768.0);
    let area = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size[0] as f32, size[1] as f32) / scale);
    let world = show.game.scripts.world();
    let (sight, seat) = (RenderState::of(&world, 0.0), world.living().next().or(world.seats.first().copied()));
    canvas.atlas.pixels_per_point = scale;
    let mut frame = |time: f64| {
        canvas.review_pictures();
        canvas.atlas.show(&bundle, true);
        let mut input = egui::RawInput { screen_rect: Some(area), time: Some(time), ..Default::default() };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let output = renderer.egui.run_ui(input, |ui| {
            canvas.clear();
            let camera = show.theatre.draw(&sight, Viewer { area, seat }, &mut canvas, ui.painter());
            hud::show(
                ui.ctx(),
                camera.map_or(area, |camera| camera.area),
                &sight,
                &hud::Personal { seats: seat.as_slice(), notes: &[], seen_for: sight.seconds() },
                &canvas.atlas,
            );
        });
        renderer.keep_textures(&output.textures_delta);
        output
    };
    // egui needs a frame to measure and time to fade in, and the atlas a frame to load a picture and one to sharpen it.
    let output = [0.0, 1.0, 2.0, 3.0].map(&mut frame).into_iter().last().unwrap_or_default();
    renderer.capture(&mut canvas, output, size)
}
