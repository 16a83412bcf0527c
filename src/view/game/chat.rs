//! The chat.

use std::time::Duration;

use egui::{Align2, Context, Rect, RichText, Ui, vec2};

use crate::{
    client::{ChatLine, Client},
    content::Catalog,
    net::{Time, text::MAX_CHAT},
    view::{
        lang::{self, t},
        theme::{self, GOLD},
    },
};

/// How many lines are shown while playing, and for how long.
const GLANCE_LINES: usize = 5;
const GLANCE_TIME: Duration = Duration::from_secs(9);
/// How many are shown while typing.
const OPEN_LINES: usize = 12;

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
    let is_open = draft.is_some();
    let newest_first = client.chat.iter().rev();
    let lines: Vec<&ChatLine> = if is_open {
        newest_first.take(OPEN_LINES).collect()
    } else {
        newest_first
            .take(GLANCE_LINES)
            .take_while(|line| now < line.at + GLANCE_TIME)
            .collect()
    };
    let mut sent = None;
    let panel = egui::Area::new(egui::Id::new("chat"))
        .interactable(is_open)
        .fade_in(false)
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(area.left_bottom() + vec2(12.0, -12.0 - lift));
    panel.show(egui, |ui| {
        ui.set_width(if is_open { 440.0 } else { 330.0 });
        ui.spacing_mut().item_spacing = vec2(5.0, 2.0);
        ui.spacing_mut().interact_size.y = 0.0;
        for line in lines.into_iter().rev() {
            theme::strip().show(ui, |ui| {
                ui.horizontal_top(|ui| show_line(ui, line, catalog))
            });
        }
        let Some(text) = draft else { return };
        let edit = egui::TextEdit::singleline(text)
            .char_limit(MAX_CHAT)
            .hint_text(t("Say something, or /help"))
            .desired_width(f32::INFINITY);
        let field = ui.add(edit);
        if theme::was_entered(&field) {
            sent = draft.take();
        } else {
            theme::hold_focus(&field);
        }
    });
    sent.filter(|line| !line.trim().is_empty())
}

/// The words have a column of their own, so a wrapped line can never pass for another speaker's.
fn show_line(ui: &mut Ui, line: &ChatLine, catalog: &Catalog) {
    const SIZE: f32 = 16.0;
    let mut words = RichText::new(lang::text(&line.text, catalog)).size(SIZE);
    if let Some((name, color)) = &line.speaker {
        ui.label(theme::colored(&format!("{name}:"), *color).size(SIZE));
    } else {
        ui.label(RichText::new("•").color(GOLD).size(SIZE));
        words = words.color(GOLD);
    }
    ui.add(egui::Label::new(words).wrap());
}
