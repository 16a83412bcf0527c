//! A match that is watched directly, with no server or client: behind the menus, and for screenshots.

use std::sync::Arc;

use anyhow::{Context, Result};
use ggez::graphics::Image;

use super::{
    Screen,
    draw::{Canvas, Theatre, Viewer},
    game::hud,
    lang,
};
use crate::{
    client::{Bundle, Event, Sight},
    content::Content,
    game::{Match, Plan},
    world::units::TICKS_PER_SECOND,
};

pub struct Show {
    pub game: Match,
    pub theatre: Theatre,
    /// The part of a tick that has passed since the last.
    owed: f32,
}

impl Show {
    pub fn new(game: Match) -> Self {
        Self { game, theatre: Theatre::default(), owed: 0.0 }
    }

    /// Bots on the level that is tagged "menu".
    pub(super) fn behind_menus(content: &Arc<Content>) -> Option<Self> {
        let mut game = Match::new(content.clone(), rand::random(), Default::default()).ok()?;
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
        self.theatre.advance(&Sight::of(&world, 0.0), 1.0 / TICKS_PER_SECOND as f32);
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
        self.theatre.draw_flat(&Sight::of(&world, self.owed), camera, canvas, &nowhere);
    }
}

/// Draws a match as its first player sees it, in a hidden window.
pub fn screenshot(show: &mut Show, size: [u32; 2], language: &str) -> Result<image::RgbaImage> {
    let ((mut screen, _events), mut canvas, content) =
        (Screen::open("Bicho Hunt", [320, 240], false)?, Canvas::default(), show.game.content());
    screen.adopt(&mut canvas);
    canvas.atlas.show(&Bundle::of(&content), true);
    lang::choose(language, &content.catalog);
    if language != "en" {
        super::theme::Fallbacks::find().wait(&screen.egui);
    }
    let scale = (size[0] as f32 / 1024.0).min(size[1] as f32 / 768.0);
    let area = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size[0] as f32, size[1] as f32) / scale);
    let world = show.game.scripts.world();
    let (sight, seat) = (Sight::of(&world, 0.0), world.living().next().or(world.seats.first().copied()));
    let mut frame = |time: f64| {
        let mut input = egui::RawInput { screen_rect: Some(area), time: Some(time), ..Default::default() };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let output = screen.egui.run_ui(input, |ui| {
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
        screen.keep_textures(&output.textures_delta);
        output
    };
    // egui needs a frame to measure, and time to fade in.
    let output = [0.0, 1.0, 2.0].map(&mut frame).into_iter().last().unwrap_or_default();
    let format = screen.ggez.gfx.surface_format();
    let target = Image::new_canvas_image(&screen.ggez.gfx, size[0], size[1], 1);
    screen.paint(&mut canvas, output, Some(&target))?;
    let mut image = image::RgbaImage::from_raw(size[0], size[1], target.to_pixels(&screen.ggez.gfx)?)
        .context("the screen's pixels are of an unknown format")?;
    for image::Rgba(pixel) in image.pixels_mut() {
        pixel[3] = u8::MAX;
        if format.remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm {
            pixel.swap(0, 2);
        }
    }
    Ok(image)
}
