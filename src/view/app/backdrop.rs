//! What is behind the menus: a match that plays itself, with the menus' music.

use std::sync::Arc;

use crate::{
    content::Content,
    view::{
        AppContext, LocalMatch,
        draw::{Comfort, Fill, Tint},
        pages::Page,
    },
};

/// The match stops after this many seconds with no input, so that an idle window costs nothing.
const STILL_AFTER_SECONDS: f32 = 20.0;
/// Darkens the match, so that the menus can be read over it.
const VEIL: egui::Color32 = egui::Color32::from_black_alpha(150);

pub(super) struct Backdrop {
    game: Option<LocalMatch>,
    /// Since the player last did anything.
    idle_seconds: f32,
}

impl Backdrop {
    pub fn new(stock: &Arc<Content>) -> Self {
        Self {
            game: LocalMatch::behind_menus(stock),
            idle_seconds: 0.0,
        }
    }

    pub fn show(&mut self, ui: &egui::Ui, context: &mut AppContext, page: &Page) {
        let window = ui.ctx().content_rect();
        if ui.input(|input| input.events.is_empty()) {
            self.idle_seconds += context.seconds;
        } else {
            self.idle_seconds = 0.0;
        }
        let (bundle, is_drawing) = match page {
            Page::Levels(levels) => (Some(levels.bundle()), levels.is_drawing()),
            Page::Shelf(shelf) => (Some(shelf.bundle()), false),
            _ => (None, false),
        };
        if let Some(bundle) = bundle {
            // These show the mods' pictures, which the match behind the menus would not know.
            context.canvas.atlas.show(bundle, false);
            context
                .canvas
                .cover(window, Fill::Water(0.0), Tint::WHITE.darkened(0.6));
            context.wishes.animating = is_drawing;
            context.wishes.still = !is_drawing;
            return;
        }

        let is_watched = self.idle_seconds < STILL_AFTER_SECONDS
            && !context.devices.unfocused
            && !context.hidden;
        context.wishes.animating = is_watched;
        context.wishes.still = !is_watched;
        context.show(&context.stock_bundle.clone());
        context.audio.music(context.audio.stock("music_menu"));
        let has_own_scenery = matches!(page, Page::Opening { .. } | Page::Ending { .. });
        if !has_own_scenery && let Some(game) = &mut self.game {
            game.renderer.comfort = Comfort {
                no_shake: true,
                no_flashes: context.settings.reduce_flashes,
            };
            let seconds = if is_watched { context.seconds } else { 0.0 };
            game.cover(seconds, &mut context.canvas, ui);
            ui.painter().rect_filled(window, 0, VEIL);
        }
    }
}
