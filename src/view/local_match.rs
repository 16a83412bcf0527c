//! A match that is watched directly, with no server or client: behind the menus, and for screenshots.

use std::sync::Arc;

use anyhow::Result;

use super::{
    draw::{Canvas, MatchRenderer, Viewer},
    game::hud,
    offscreen::Offscreen,
};
use crate::{
    content::{Bundle, Content},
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
        let mut events = Event::of_tick(self.game.world(), &changes);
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
    let content = watched.game.content();
    let mut world = watched.game.world().clone();
    let seat = world.living().next().or(world.seats.first().copied());
    for slot in seat.map(|seat| world.hidden_from(seat)).unwrap_or_default() {
        world.remove(slot, false);
    }
    let frame = Frame::of(&world, 0.0);
    let mut screen = Offscreen::new(size, language, &content.catalog)?;
    screen.shoot(&Bundle::of(&content), |ui, canvas| {
        let area = ui.ctx().content_rect();
        let camera = watched
            .renderer
            .draw(&frame, Viewer { area, seat }, canvas, ui.painter());
        let space = hud::Space { pane: area, camera };
        let viewers = hud::HudViewers {
            seats: seat.as_slice(),
            notes: &[],
            seen_for: frame.seconds,
            highlighted: &[],
        };
        hud::show(ui.ctx(), space, &frame, &viewers, &canvas.atlas);
    })
}
