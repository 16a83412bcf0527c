//! What the host sees of the mods: the console, and diagnostics.

use std::collections::VecDeque;

use egui::{Align2, Color32, Context, Key, Rect, RichText, vec2};

use super::hud::overlay;
use crate::{
    client::Client,
    content::Diagnostic,
    net::message::ClientMessage,
    runtime::Host,
    view::{
        lang::{t, tf},
        theme::{self, FAINT, GOLD, RED},
    },
};

/// Runs Lua in the match, and shows each mod's time.
#[derive(Default)]
pub(super) struct Console {
    line: String,
    last: String,
    log: VecDeque<(String, Color32)>,
}

impl Console {
    pub fn show(&mut self, egui: &Context, area: Rect, client: &mut Client, host: &Host) {
        self.log.extend(
            client
                .replies
                .drain(..)
                .filter(|_| !self.last.is_empty())
                .map(|reply| reply.map_or_else(|text| (text, RED), |text| (text, theme::TEXT))),
        );
        self.log.drain(..self.log.len().saturating_sub(14));
        let status = host.status().clone();
        egui::Area::new(egui::Id::new("console"))
            .order(egui::Order::Foreground)
            .fixed_pos(area.left_top() + vec2(12.0, 12.0))
            .show(egui, |ui| {
                theme::plate().fill(theme::NIGHT).show(ui, |ui| {
                    ui.set_width(area.width() - 56.0);
                    ui.spacing_mut().item_spacing.y = 2.0;
                    let times =
                        status.times.iter().map(|(name, time)| format!("{name} {:.0} µs", time.as_secs_f32() * 1e6));
                    let summary = tf(
                        "A tick takes {1} µs. In handlers: {2}",
                        &[&status.load.tick_mean_us.to_string(), &times.collect::<Vec<_>>().join(", ")],
                    );
                    ui.label(RichText::new(summary).monospace().color(GOLD));
                    self.log
                        .iter()
                        .filter(|(text, _)| !text.is_empty())
                        .for_each(|(text, color)| _ = ui.label(RichText::new(text).monospace().color(*color)));
                    if ui.input(|input| input.key_pressed(Key::ArrowUp)) {
                        self.line.clone_from(&self.last);
                    }
                    let edit = egui::TextEdit::singleline(&mut self.line)
                        .font(egui::TextStyle::Monospace)
                        .char_limit(3000)
                        .hint_text(t("Lua, such as: #game.bichos()"));
                    let response = ui.add(edit.desired_width(f32::INFINITY));
                    if response.lost_focus()
                        && ui.input(|input| input.key_pressed(Key::Enter))
                        && !self.line.trim().is_empty()
                    {
                        self.last = std::mem::take(&mut self.line);
                        self.log.push_back((format!("> {}", self.last), FAINT));
                        client.send(&ClientMessage::Command(format!("lua {}", self.last)));
                    }
                    theme::hold_focus(&response);
                });
            });
    }
}

/// Shows what is wrong with the mods, until it is mended.
pub(super) fn problems(egui: &Context, area: Rect, problems: &[Diagnostic]) {
    overlay(egui, "problems", area, Align2::CENTER_BOTTOM, vec2(0.0, -120.0), |ui| {
        egui.move_to_top(ui.layer_id());
        theme::plate().fill(theme::NIGHT).stroke((1.5, RED)).show(ui, |ui| {
            ui.set_max_width(area.width() - 80.0);
            problems.iter().take(3).for_each(|problem| {
                _ = ui.add(egui::Label::new(RichText::new(problem.to_string()).monospace()).wrap())
            });
            ui.label(
                RichText::new(tf(
                    "Problems: {1}. Mend the file and save it; the game goes on.",
                    &[&problems.len().to_string()],
                ))
                .small()
                .color(RED),
            );
        });
    });
}
