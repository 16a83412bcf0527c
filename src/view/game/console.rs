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

const MAX_LOG_LINES: usize = 14;
const MAX_LINE_CHARS: usize = 3000;
const MAX_PROBLEMS_SHOWN: usize = 3;

/// Runs Lua in the match, and shows each mod's time.
#[derive(Default)]
pub(super) struct Console {
    draft: String,
    /// The line that was last run, which Up brings back.
    previous: String,
    log: VecDeque<RichText>,
}

impl Console {
    pub fn show(&mut self, egui: &Context, area: Rect, client: &mut Client, host: &Host) {
        for reply in client.replies.drain(..) {
            // Until a line has been run, replies are to the menu's commands.
            match reply {
                _ if self.previous.is_empty() => {}
                Ok(text) => self.print(text, theme::TEXT),
                Err(text) => self.print(text, RED),
            }
        }
        let panel = egui::Area::new(egui::Id::new("console"))
            .order(egui::Order::Foreground)
            .fixed_pos(area.left_top() + vec2(12.0, 12.0));
        panel.show(egui, |ui| {
            theme::plate().fill(theme::NIGHT).show(ui, |ui| {
                ui.set_width(area.width() - 56.0);
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.label(RichText::new(timings(host)).monospace().color(GOLD));
                for line in &self.log {
                    ui.label(line.clone());
                }
                self.show_prompt(ui, client);
            });
        });
    }

    fn print(&mut self, text: String, color: Color32) {
        if !text.is_empty() {
            self.log
                .push_back(RichText::new(text).monospace().color(color));
        }
        if self.log.len() > MAX_LOG_LINES {
            self.log.pop_front();
        }
    }

    fn show_prompt(&mut self, ui: &mut egui::Ui, client: &mut Client) {
        if ui.input(|input| input.key_pressed(Key::ArrowUp)) {
            self.draft.clone_from(&self.previous);
        }
        let edit = egui::TextEdit::singleline(&mut self.draft)
            .font(egui::TextStyle::Monospace)
            .char_limit(MAX_LINE_CHARS)
            .hint_text(t("Lua, such as: #game.bichos()"))
            .desired_width(f32::INFINITY);
        let field = ui.add(edit);
        if theme::was_entered(&field) && !self.draft.trim().is_empty() {
            self.previous = std::mem::take(&mut self.draft);
            self.print(format!("> {}", self.previous), FAINT);
            client.send(&ClientMessage::Command(format!("lua {}", self.previous)));
        }
        theme::hold_focus(&field);
    }
}

/// How long a tick takes, and each mod's share.
fn timings(host: &Host) -> String {
    let status = host.status();
    let mods: Vec<String> = status
        .times
        .iter()
        .map(|(name, time)| format!("{name} {} µs", time.as_micros()))
        .collect();
    tf(
        "A tick takes {1} µs. In handlers: {2}",
        &[&status.load.tick_mean_us.to_string(), &mods.join(", ")],
    )
}

/// Shows what is wrong with the mods, until it is mended.
pub(super) fn problems(egui: &Context, area: Rect, problems: &[Diagnostic]) {
    overlay(
        egui,
        "problems",
        area,
        Align2::CENTER_BOTTOM,
        vec2(0.0, -120.0),
        |ui| {
            egui.move_to_top(ui.layer_id());
            theme::plate()
                .fill(theme::NIGHT)
                .stroke((1.5, RED))
                .show(ui, |ui| {
                    ui.set_max_width(area.width() - 80.0);
                    for problem in problems.iter().take(MAX_PROBLEMS_SHOWN) {
                        ui.add(
                            egui::Label::new(RichText::new(problem.to_string()).monospace()).wrap(),
                        );
                    }
                    let advice = tf(
                        "Problems: {1}. Mend the file and save it; the game goes on.",
                        &[&problems.len().to_string()],
                    );
                    ui.label(RichText::new(advice).small().color(RED));
                });
        },
    );
}
