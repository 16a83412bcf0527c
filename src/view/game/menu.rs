//! A menu that a script has opened for one player. It is worked by that player's own keys or pad, or the mouse.

use egui::{Align2, Color32, Context, Rect, RichText, Sense, vec2};

use crate::{
    content::Catalog,
    view::{
        draw::Atlas,
        lang,
        theme::{self, CYAN, FAINT, PINK, TEXT},
    },
    world::{Input, Menu, Text},
};

/// Where a player is in their menu. It stays while menus of the same id follow each other.
#[derive(Default)]
pub(super) struct Cursor {
    menu: String,
    item: String,
    index: usize,
    /// The stick on the last frame, and the seconds until holding it moves the cursor again.
    stick: i8,
    repeat_in: f32,
    /// Seconds for which presses are ignored: the menu has just opened, or its answer is on its way.
    deaf: f32,
}

/// What a frame gives a menu.
pub(super) struct Nudge {
    pub input: Input,
    pub enter: bool,
    pub seconds: f32,
}

impl Cursor {
    pub fn close(&mut self) {
        self.deaf = 0.2;
    }

    /// Shows the menu at the side of an area. Returns the id of the item that was chosen.
    pub fn show(
        &mut self,
        egui: &Context,
        (area, align, player): (Rect, Align2, usize),
        menu: &Menu,
        nudge: &Nudge,
        catalog: &Catalog,
        atlas: &Atlas,
    ) -> Option<String> {
        let count = menu.items.len().max(1);
        if self.menu != menu.id {
            (self.menu, self.item, self.index) =
                (menu.id.clone(), String::new(), menu.items.iter().position(|item| !item.disabled).unwrap_or(0));
        }
        self.index = menu.items.iter().position(|item| item.id == self.item).unwrap_or(self.index).min(count - 1);
        (self.deaf, self.repeat_in) = (self.deaf - nudge.seconds, self.repeat_in - nudge.seconds);
        let way = nudge.input.stick[1].signum();
        let fresh = std::mem::replace(&mut self.stick, way) != way;
        let moved = way != 0 && (fresh || self.repeat_in < 0.0);
        if moved {
            (self.index, self.repeat_in) =
                ((self.index + count).saturating_add_signed(way.into()) % count, if fresh { 0.35 } else { 0.08 });
        }
        let mut chosen = (nudge.enter || nudge.input.pressed & Input::FIRE != 0).then_some(self.index);

        // In a part of a split window it is smaller, and explains only the item that the cursor is on.
        let scale = super::hud::scale_in(egui, area);
        let sized =
            |text: &Text, size: f32| RichText::new(lang::text(text, catalog)).size((size * scale).round().max(12.0));

        let place = egui::Area::new(egui::Id::new(("menu", player)))
            .pivot(align)
            .fixed_pos(align.pos_in_rect(&area.shrink(12.0)));
        place.show(egui, |ui| {
            theme::plate().fill(theme::NIGHT.gamma_multiply(0.94)).show(ui, |ui| {
                ui.set_width(330.0 * scale - 20.0 * (1.0 - scale));
                ui.spacing_mut().interact_size.y = 0.0;
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.label(sized(&menu.title, 23.0).color(CYAN));
                menu.text.iter().for_each(|text| _ = ui.label(sized(text, 15.0)));
                let most = area.height() * 0.52;
                egui::ScrollArea::vertical().max_height(most).min_scrolled_height(most).show(ui, |ui| {
                    for (index, item) in menu.items.iter().enumerate() {
                        let fill = if index == self.index { PINK.gamma_multiply(0.35) } else { Color32::TRANSPARENT };
                        let row = egui::Frame::new().fill(fill).corner_radius(7).inner_margin(vec2(6.0, 3.0)).show(
                            ui,
                            |ui| {
                                ui.set_width(ui.available_width());
                                ui.multiply_opacity(if item.disabled { 0.45 } else { 1.0 });
                                ui.horizontal(|ui| {
                                    item.icon.iter().for_each(|_| _ = ui.add(atlas.image(item.icon, 32.0 * scale)));
                                    ui.vertical(|ui| {
                                        ui.spacing_mut().item_spacing.y = 0.0;
                                        ui.label(sized(&item.label, 18.0).color(TEXT));
                                        item.detail
                                            .iter()
                                            .filter(|_| scale == 1.0 || index == self.index)
                                            .for_each(|detail| _ = ui.label(sized(detail, 13.0).color(FAINT)));
                                    });
                                });
                            },
                        );
                        let response = ui.interact(row.response.rect, ui.id().with(index), Sense::CLICK);
                        if response.hovered() && ui.input(|input| input.pointer.is_moving()) {
                            self.index = index;
                        }
                        chosen = response.clicked().then_some(index).or(chosen);
                        if moved && index == self.index {
                            response.scroll_to_me(None);
                        }
                    }
                });
            });
        });
        self.item = menu.items.get(self.index).map(|item| item.id.clone()).unwrap_or_default();
        let item = menu.items.get(chosen?).filter(|item| !item.disabled && self.deaf <= 0.0)?;
        self.deaf = 0.15;
        Some(item.id.clone())
    }
}
