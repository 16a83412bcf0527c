//! The kill feed.

use std::collections::VecDeque;

use egui::{Color32, FontId, Rect, Ui, vec2};

use crate::{
    view::draw::{Atlas, Tint},
    world::{Seat, World},
};

/// A player's name and colour.
type Who = (String, Tint);

/// The killer, if any, and the victim, and the seconds left to show them.
#[derive(Default)]
pub(super) struct Feed(VecDeque<(Option<Who>, Who, f32)>);

impl Feed {
    pub fn push(&mut self, world: &World, killer: Option<Seat>, victim: Seat) {
        let who = |seat: Seat| (world.players[seat.index()].name.clone(), world.color_of(seat).into());
        self.0.drain(..self.0.len().saturating_sub(4));
        self.0.push_back((killer.filter(|killer| *killer != victim).map(who), who(victim), 4.0));
    }

    /// Lets `seconds` pass, and paints the rows downward and leftward from a corner.
    pub fn show(&mut self, ui: &Ui, corner: egui::Pos2, atlas: &Atlas, seconds: f32) {
        self.0.iter_mut().for_each(|(.., left)| *left -= seconds);
        self.0.retain(|(.., left)| *left > 0.0);
        for (index, (killer, victim, left)) in self.0.iter().enumerate() {
            let (painter, opacity) = (ui.painter(), left.min(1.0));
            let name = |(name, tint): &Who| {
                painter.layout_no_wrap(name.clone(), FontId::proportional(16.0), tint.faded(opacity).into())
            };
            let (killer, victim) = (killer.as_ref().map(name), name(victim));
            let before = killer.as_ref().map_or(0.0, |killer| killer.size().x + 5.0);
            let size = vec2(before + 22.0 + victim.size().x, 21.0);
            let row = Rect::from_min_size(corner + vec2(-size.x, index as f32 * 24.0), size);
            painter.rect_filled(row.expand2(vec2(5.0, 0.0)), 5, Color32::from_black_alpha((210.0 * opacity) as u8));
            let icon = atlas.image(atlas.stock(if killer.is_some() { "icon_cross" } else { "spark" }), 17.0);
            let tint = icon.image_options().tint.gamma_multiply(opacity);
            icon.tint(tint).paint_at(ui, Rect::from_min_size(row.min + vec2(before, 2.0), vec2(17.0, 17.0)));
            for (words, x) in killer.into_iter().zip([0.0]).chain([(victim, before + 22.0)]) {
                painter.galley(row.left_center() + vec2(x, -words.size().y / 2.0), words, Color32::WHITE);
            }
        }
    }
}
