//! The chat.

use std::time::Duration;

use egui::{Align2, Context, Key, Rect, RichText, vec2};

use crate::{
    client::Client,
    net::{Time, text::MAX_CHAT},
    view::{
        lang::{self, t},
        theme::{self, GOLD},
    },
};

/// Shows recent chat and, while `draft` is open, the line being typed. Returns a line to send.
pub(super) fn show(
    egui: &Context,
    area: Rect,
    lift: f32,
    client: &Client,
    draft: &mut Option<String>,
    now: Time,
) -> Option<String> {
    let catalog = &client.bundle.as_ref()?.catalog;
    let recent = client
        .chat
        .iter()
        .rev()
        .take(if draft.is_some() { 12 } else { 5 })
        .take_while(|line| draft.is_some() || now < line.at + Duration::from_secs(9));
    let (lines, mut sent): (Vec<_>, _) = (recent.collect(), None);
    let place =
        egui::Area::new(egui::Id::new("chat")).interactable(draft.is_some()).fade_in(false).pivot(Align2::LEFT_BOTTOM);
    place.fixed_pos(area.left_bottom() + vec2(12.0, -12.0 - lift)).show(egui, |ui| {
        ui.set_width(if draft.is_some() { 440.0 } else { 330.0 });
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(5.0, 2.0), 0.0);
        for line in lines.into_iter().rev() {
            // The words have a column of their own, so a wrapped line can never pass for another speaker's.
            theme::strip().show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    let words = RichText::new(lang::text(&line.text, catalog)).size(16.0);
                    ui.label(
                        line.speaker
                            .as_ref()
                            .map_or(RichText::new("•").color(GOLD), |(name, color)| {
                                theme::colored(&format!("{name}:"), *color)
                            })
                            .size(16.0),
                    );
                    ui.add(egui::Label::new(if line.speaker.is_some() { words } else { words.color(GOLD) }).wrap());
                });
            });
        }
        if let Some(text) = draft {
            let edit = egui::TextEdit::singleline(text)
                .char_limit(MAX_CHAT)
                .hint_text(t("Say something, or /help"))
                .desired_width(f32::INFINITY);
            let response = ui.add(edit);
            if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                sent = draft.take();
            } else {
                theme::hold_focus(&response);
            }
        }
    });
    sent.filter(|line| !line.trim().is_empty())
}
