//! Cards with a picture and a title, for games and levels.

use egui::{Align2, Color32, FontId, Rect, Response, Sense, Ui, vec2};

use super::{
    draw::{Atlas, Tint},
    lang,
    theme::{self, GOLD, NIGHT, TEXT},
};
use crate::content::{Catalog, Color, Game, LevelCard, Picture};

/// These are in points.
const EDGE: f32 = 5.0;
const CAPTION_HEIGHT: f32 = 22.0;
const PLAIN_BACKGROUND: (Color, Color) = (Color([20, 24, 70, 255]), Color([60, 20, 80, 255]));

pub struct Card {
    pub title: String,
    background: (Color, Color),
    /// One that fills it, and one that stands in its middle.
    cover: Option<Picture>,
    emblem: Option<Picture>,
    /// See [`LevelCard::plan`].
    plan: Vec<u32>,
    /// In its corner.
    pub badge: String,
    pub is_selected: bool,
}

pub fn paint_gradient(painter: &egui::Painter, rect: Rect, (top, bottom): (Color, Color)) {
    let mut gradient = egui::Mesh::default();
    gradient.colored_vertex(rect.left_top(), Tint::from(top).into());
    gradient.colored_vertex(rect.right_top(), Tint::from(top).into());
    gradient.colored_vertex(rect.left_bottom(), Tint::from(bottom).into());
    gradient.colored_vertex(rect.right_bottom(), Tint::from(bottom).into());
    gradient.add_triangle(0, 1, 2);
    gradient.add_triangle(1, 2, 3);
    painter.add(gradient);
}

impl Card {
    /// A game with no picture of its own shows its avatar on its first level's backdrop.
    pub fn of_game(game: &Game, catalog: &Catalog) -> Self {
        let first = game.levels.first();
        let avatar = game.mode.and_then(|mode| catalog.modes[mode].avatar);
        let sprite = avatar.and_then(|avatar| catalog.avatars[avatar].sprite);
        Self {
            title: lang::title_or(&game.title, &game.id, catalog),
            background: first.map_or(PLAIN_BACKGROUND, |level| level.background),
            cover: game.picture.or(first.and_then(|level| level.backdrop)),
            emblem: sprite.filter(|_| game.picture.is_none()),
            plan: Vec::new(),
            badge: String::new(),
            is_selected: false,
        }
    }

    pub fn of_level(level: &LevelCard, catalog: &Catalog) -> Self {
        Self {
            title: lang::phrase(&level.title, catalog),
            background: level.background,
            cover: level.backdrop,
            emblem: None,
            plan: level
                .plan
                .iter()
                .copied()
                .take(LevelCard::PLAN_SIDE)
                .collect(),
            badge: String::new(),
            is_selected: false,
        }
    }

    pub fn paint_picture(&self, ui: &Ui, atlas: &Atlas, rect: Rect) {
        paint_gradient(ui.painter(), rect, self.background);
        atlas.image(self.cover, rect.width()).paint_at(ui, rect);
        self.paint_plan(ui.painter(), rect);
        let emblem = atlas.image(self.emblem, rect.height() / 2.0);
        emblem.paint_at(
            ui,
            Rect::from_center_size(rect.center(), emblem.size().unwrap_or_default()),
        );
    }

    fn paint_plan(&self, painter: &egui::Painter, rect: Rect) {
        let cell = rect.size() / LevelCard::PLAN_SIDE as f32;
        let mut tiles = egui::Mesh::default();
        for (y, bits) in self.plan.iter().enumerate() {
            for x in (0..LevelCard::PLAN_SIDE).filter(|x| bits >> x & 1 == 1) {
                let corner = rect.min + cell * vec2(x as f32, y as f32);
                tiles.add_colored_rect(
                    Rect::from_min_size(corner, cell),
                    theme::CYAN.gamma_multiply(0.6),
                );
            }
        }
        painter.add(tiles);
    }

    fn show(&self, ui: &mut Ui, atlas: &Atlas, width: f32) -> Response {
        let size = vec2(1.0, 0.75) * (width - 2.0 * EDGE);
        let response =
            ui.allocate_response(vec2(width, size.y + EDGE + CAPTION_HEIGHT), Sense::click());
        if !ui.is_rect_visible(response.rect) {
            return response;
        }
        theme::paint_frame(ui, &response, self.is_selected);
        let picture = Rect::from_min_size(response.rect.min + vec2(EDGE, EDGE), size);
        self.paint_picture(ui, atlas, picture);
        let painter = ui
            .painter()
            .with_clip_rect(response.rect.shrink(2.0).intersect(ui.clip_rect()));
        let color = if self.is_selected { GOLD } else { TEXT };
        let caption = picture.center_bottom() + vec2(0.0, 2.0);
        painter.text(
            caption,
            Align2::CENTER_TOP,
            &self.title,
            FontId::proportional(14.0),
            color,
        );
        if !self.badge.is_empty() {
            let badge =
                painter.layout_no_wrap(self.badge.clone(), FontId::proportional(14.0), GOLD);
            let plate = Rect::from_min_size(picture.min, badge.size() + vec2(8.0, 2.0));
            painter.rect_filled(plate, 3, NIGHT);
            painter.galley(plate.min + vec2(4.0, 1.0), badge, Color32::WHITE);
        }
        response
    }
}

/// Fills the width with rows of four. Returns the index of the one that was chosen.
pub fn grid(ui: &mut Ui, atlas: &Atlas, cards: &[Card]) -> Option<usize> {
    const COLUMNS: usize = 4;
    const GAP: f32 = 6.0;
    let width = (ui.available_width() - GAP * (COLUMNS - 1) as f32) / COLUMNS as f32;
    let mut chosen = None;
    for (row, cards) in cards.chunks(COLUMNS).enumerate() {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for (column, card) in cards.iter().enumerate() {
                if card.show(ui, atlas, width.floor()).clicked() {
                    chosen = Some(row * COLUMNS + column);
                }
            }
        });
    }
    chosen
}

/// Steps through a game's levels. With none, the game chooses. Returns whether it changed.
pub fn level_chooser(
    ui: &mut Ui,
    level: &mut Option<crate::content::Id<crate::content::Level>>,
    game: &Game,
    catalog: &Catalog,
) -> bool {
    let mut choices = vec![(None, lang::t("Any"))];
    choices.extend(
        game.levels
            .iter()
            .map(|card| (Some(card.level), lang::phrase(&card.title, catalog))),
    );
    theme::chooser(ui, level, &choices)
}
