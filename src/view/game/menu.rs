//! A menu that a script has opened for one player. It is worked by that player's own keys or pad, or the mouse.

use egui::{Align2, Color32, Context, Rect, Response, RichText, Sense, Ui, vec2};

use crate::{
    content::Catalog,
    view::{
        draw::Atlas,
        lang,
        theme::{self, CYAN, FAINT, PINK, TEXT},
    },
    world::{Input, Menu, MenuItem, Text},
};

/// In seconds: a held stick moves the cursor again after the first, and then at the pace of the second.
const REPEAT_DELAY: f32 = 0.35;
const REPEAT_INTERVAL: f32 = 0.08;
/// Presses are ignored for this long after a menu opens, so that a shot does not answer it, and after an answer.
const OPENING_SECONDS: f32 = 0.2;
const ANSWER_SECONDS: f32 = 0.15;

/// Where a player is in their menu. It stays while menus of the same id follow each other.
#[derive(Default)]
pub struct MenuCursor {
    menu: String,
    item: String,
    index: usize,
    /// Up, down or neither, on the last frame.
    stick: i8,
    repeat_in: f32,
    ignores_presses_for: f32,
}

/// What a frame gives a menu.
pub(super) struct MenuInput {
    pub input: Input,
    pub enter: bool,
    pub seconds: f32,
}

#[derive(Clone, Copy)]
pub(super) struct MenuPlace {
    pub area: Rect,
    pub align: Align2,
    pub player: usize,
}

/// In a part of a split window a menu is smaller, and explains only the item that the cursor is on.
struct MenuStyle<'a> {
    catalog: &'a Catalog,
    atlas: &'a Atlas,
    scale: f32,
}

impl MenuStyle<'_> {
    fn text(&self, text: &Text, size: f32) -> RichText {
        RichText::new(lang::text(text, self.catalog)).size((size * self.scale).round().max(12.0))
    }

    fn show_item(&self, ui: &mut Ui, item: &MenuItem, is_current: bool) -> Response {
        let fill = if is_current {
            PINK.gamma_multiply(0.35)
        } else {
            Color32::TRANSPARENT
        };
        let row = egui::Frame::new()
            .fill(fill)
            .corner_radius(7)
            .inner_margin(vec2(6.0, 3.0));
        let shown = row.show(ui, |ui| {
            ui.set_width(ui.available_width());
            if item.disabled {
                ui.multiply_opacity(0.45);
            }
            ui.horizontal(|ui| {
                if item.icon.is_some() {
                    ui.add(self.atlas.image(item.icon, 32.0 * self.scale));
                }
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    ui.label(self.text(&item.label, 18.0).color(TEXT));
                    if let Some(detail) = &item.detail
                        && (self.scale == 1.0 || is_current)
                    {
                        ui.label(self.text(detail, 13.0).color(FAINT));
                    }
                });
            });
        });
        shown.response
    }
}

impl MenuCursor {
    pub fn close(&mut self) {
        self.ignores_presses_for = OPENING_SECONDS;
    }

    /// Shows the menu, and returns the id of the item that was chosen.
    pub(super) fn show(
        &mut self,
        egui: &Context,
        place: MenuPlace,
        menu: &Menu,
        input: &MenuInput,
        catalog: &Catalog,
        atlas: &Atlas,
    ) -> Option<String> {
        self.follow(menu);
        self.ignores_presses_for -= input.seconds;
        let has_moved = self.move_by_stick(input, menu.items.len().max(1));
        let is_pressed = input.enter || input.input.pressed & Input::FIRE != 0;
        let mut chosen = is_pressed.then_some(self.index);

        let style = MenuStyle {
            catalog,
            atlas,
            scale: super::hud::scale_in(egui, place.area),
        };
        let anchor = place.align.pos_in_rect(&place.area.shrink(12.0));
        egui::Area::new(egui::Id::new(("menu", place.player)))
            .pivot(place.align)
            .fixed_pos(anchor)
            .show(egui, |ui| {
                theme::plate()
                    .fill(theme::NIGHT.gamma_multiply(0.94))
                    .show(ui, |ui| {
                        ui.set_width(350.0 * style.scale - 20.0);
                        ui.spacing_mut().interact_size.y = 0.0;
                        ui.spacing_mut().item_spacing.y = 3.0;
                        ui.label(style.text(&menu.title, 23.0).color(CYAN));
                        if let Some(text) = &menu.text {
                            ui.label(style.text(text, 15.0));
                        }
                        let height = place.area.height() * 0.52;
                        let list = egui::ScrollArea::vertical()
                            .max_height(height)
                            .min_scrolled_height(height);
                        let clicked = list
                            .show(ui, |ui| self.show_items(ui, menu, &style, has_moved))
                            .inner;
                        chosen = clicked.or(chosen);
                    });
            });
        self.item = menu
            .items
            .get(self.index)
            .map(|item| item.id.clone())
            .unwrap_or_default();

        let item = menu.items.get(chosen?)?;
        if item.disabled || self.ignores_presses_for > 0.0 {
            return None;
        }
        self.ignores_presses_for = ANSWER_SECONDS;
        Some(item.id.clone())
    }

    /// Shows a menu of a replay, which nothing answers.
    pub fn show_idle(
        &mut self,
        egui: &Context,
        area: Rect,
        menu: &Menu,
        catalog: &Catalog,
        atlas: &Atlas,
    ) {
        let place = MenuPlace {
            area,
            align: Align2::RIGHT_CENTER,
            player: 0,
        };
        let input = MenuInput {
            input: Input::default(),
            enter: false,
            seconds: 0.0,
        };
        self.show(egui, place, menu, &input, catalog, atlas);
    }

    /// Stays on the same item while a script changes the menu around it.
    fn follow(&mut self, menu: &Menu) {
        if self.menu != menu.id {
            self.menu.clone_from(&menu.id);
            self.index = menu
                .items
                .iter()
                .position(|item| !item.disabled)
                .unwrap_or(0);
        } else if let Some(index) = menu.items.iter().position(|item| item.id == self.item) {
            self.index = index;
        }
        self.index = self.index.min(menu.items.len().saturating_sub(1));
    }

    /// Returns whether it has moved.
    fn move_by_stick(&mut self, input: &MenuInput, count: usize) -> bool {
        let [_, vertical] = input.input.stick;
        let step = vertical.signum();
        let is_fresh = std::mem::replace(&mut self.stick, step) != step;
        self.repeat_in -= input.seconds;
        if step == 0 || !(is_fresh || self.repeat_in < 0.0) {
            return false;
        }
        self.index = (self.index + count).saturating_add_signed(step.into()) % count;
        self.repeat_in = if is_fresh {
            REPEAT_DELAY
        } else {
            REPEAT_INTERVAL
        };
        true
    }

    /// Returns the index of the one that was clicked.
    fn show_items(
        &mut self,
        ui: &mut Ui,
        menu: &Menu,
        style: &MenuStyle,
        has_moved: bool,
    ) -> Option<usize> {
        let mut clicked = None;
        for (index, item) in menu.items.iter().enumerate() {
            let row = style.show_item(ui, item, index == self.index);
            let response = ui.interact(row.rect, ui.id().with(index), Sense::CLICK);
            if response.hovered() && ui.input(|input| input.pointer.is_moving()) {
                self.index = index;
            }
            if response.clicked() {
                clicked = Some(index);
            }
            if has_moved && index == self.index {
                response.scroll_to_me(None);
            }
        }
        clicked
    }
}
