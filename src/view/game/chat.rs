//! The chat.

use std::time::Duration;

use egui::{Align2, Context, Pos2, Rect, RichText, Ui, vec2};

use crate::{
    client::{ChatLine, Client},
    content::{Catalog, Color},
    net::{Time, text::MAX_CHAT},
    replay::Chat,
    view::{
        lang::{self, t},
        theme::{self, GOLD},
    },
    world::{Text, units},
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
    let corner = area.left_bottom() - vec2(0.0, lift);
    show_panel(egui, corner, is_open, |ui| {
        for line in lines.into_iter().rev() {
            show_line(ui, line.speaker.as_ref(), &line.text, catalog);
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

/// Shows the chat of a replay as it stood at a tick.
pub fn show_recorded(egui: &Context, corner: Pos2, chat: &[Chat], tick: u32, catalog: &Catalog) {
    let said = &chat[..chat.partition_point(|line| line.tick <= tick)];
    let shown_ticks = units::ticks(GLANCE_TIME.as_secs_f32());
    show_panel(egui, corner, false, |ui| {
        for line in &said[said.len().saturating_sub(GLANCE_LINES)..] {
            if tick - line.tick < shown_ticks {
                show_line(ui, line.speaker.as_ref(), &line.text, catalog);
            }
        }
    });
}

fn show_panel(egui: &Context, corner: Pos2, is_open: bool, body: impl FnOnce(&mut Ui)) {
    let panel = egui::Area::new(egui::Id::new("chat"))
        .interactable(is_open)
        .fade_in(false)
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(corner + vec2(12.0, -12.0));
    panel.show(egui, |ui| {
        ui.set_width(if is_open { 440.0 } else { 330.0 });
        ui.spacing_mut().item_spacing = vec2(5.0, 2.0);
        ui.spacing_mut().interact_size.y = 0.0;
        body(ui);
    });
}

/// The words have a column of their own, so a wrapped line can never pass for another speaker's.
fn show_line(ui: &mut Ui, speaker: Option<&(String, Color)>, text: &Text, catalog: &Catalog) {
    const SIZE: f32 = 16.0;
    let words = RichText::new(lang::text(text, catalog)).size(SIZE);
    let (lead, words) = match speaker {
        Some((name, color)) => (theme::colored(&format!("{name}:"), *color), words),
        None => (RichText::new("•").color(GOLD), words.color(GOLD)),
    };
    theme::strip().show(ui, |ui| {
        ui.horizontal_top(|ui| {
            ui.label(lead.size(SIZE));
            ui.add(egui::Label::new(words).wrap());
        })
    });
}
