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
        draw::Camera,
        lang::{t, tf},
        theme::{self, FAINT, GOLD, RED},
    },
};

const MAX_LOG_LINES: usize = 14;
const MAX_LINE_CHARS: usize = 3000;
const MAX_HANDLERS_SHOWN: usize = 6;
/// How near to an entity a click must be, in px.
const CLICK_REACH: u32 = 12;
const MAX_PROBLEMS_SHOWN: usize = 3;

/// Runs Lua in the match, and shows the handlers' times.
#[derive(Default)]
pub(super) struct Console {
    draft: String,
    /// The line that was last run, which Up brings back.
    previous: String,
    log: VecDeque<RichText>,
}

impl Console {
    pub fn show(
        &mut self,
        egui: &Context,
        area: Rect,
        client: &mut Client,
        host: &Host,
        camera: Option<Camera>,
    ) {
        let click = egui.input(|input| {
            input
                .pointer
                .interact_pos()
                .filter(|_| input.pointer.primary_clicked())
        });
        if let Some((click, camera)) = click.zip(camera).filter(|_| !egui.is_pointer_over_egui()) {
            let pos = camera.to_arena(click);
            self.run(
                format!(
                    "game.near(vec({:.0}, {:.0}), {CLICK_REACH})[1]",
                    pos.x, pos.y
                ),
                client,
            );
        }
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

    /// A line that starts with a slash is an admin's command, and any other is Lua.
    fn run(&mut self, line: String, client: &mut Client) {
        self.print(format!("> {line}"), FAINT);
        let command = line
            .strip_prefix('/')
            .map_or_else(|| format!("lua {line}"), str::to_owned);
        client.send(&ClientMessage::Command(command));
        self.previous = line;
    }

    fn show_prompt(&mut self, ui: &mut egui::Ui, client: &mut Client) {
        if ui.input(|input| input.key_pressed(Key::ArrowUp)) {
            self.draft.clone_from(&self.previous);
        }
        let edit = egui::TextEdit::singleline(&mut self.draft)
            .font(egui::TextStyle::Monospace)
            .char_limit(MAX_LINE_CHARS)
            .hint_text(t("Lua such as #game.bichos(), or /freeze, or /step. Click on anything to inspect it."))
            .desired_width(f32::INFINITY);
        let field = ui.add(edit);
        if theme::was_entered(&field) && !self.draft.trim().is_empty() {
            let line = std::mem::take(&mut self.draft);
            self.run(line, client);
        }
        theme::hold_focus(&field);
    }
}

/// How long a tick takes, and the handlers that take the longest.
fn timings(host: &Host) -> String {
    let status = host.status();
    let mods: Vec<String> = status
        .times
        .iter()
        .take(MAX_HANDLERS_SHOWN)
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
