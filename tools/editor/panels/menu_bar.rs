//! The top panel: the menus, the playtest's button, and the status line.

use bicho::view::{
    lang::{t, tf},
    theme::{self, GOLD},
};
use egui::{RichText, Ui};

use crate::commands::{Command, MENUS};

const BOT_COUNTS: [Option<u32>; 7] = [None, Some(0), Some(1), Some(2), Some(3), Some(7), Some(15)];

/// Returns the command that was chosen. `bots` is how many join a playtest.
pub fn show(ui: &mut Ui, bots: &mut Option<u32>, status: &str) -> Option<Command> {
    let mut chosen = None;
    egui::MenuBar::new().ui(ui, |ui| {
        for menu in MENUS {
            ui.menu_button(format!(" {} ", t(menu.title)), |ui| {
                for entry in menu.entries {
                    let keys = ui.ctx().format_shortcut(&entry.shortcut);
                    if ui
                        .add(egui::Button::new(t(entry.label)).shortcut_text(keys))
                        .clicked()
                    {
                        chosen = Some(entry.command.clone());
                    }
                }
            });
        }
        ui.separator();
        let playtest = ui.button(RichText::new(format!("▶ {} (F5)", t("Playtest"))).color(GOLD));
        if playtest
            .on_hover_text(t("Plays the level as it is now. Esc comes back."))
            .clicked()
        {
            chosen = Some(Command::Playtest);
        }
        egui::ComboBox::from_id_salt("bots")
            .selected_text(bots_label(*bots))
            .show_ui(ui, |ui| {
                for count in BOT_COUNTS {
                    ui.selectable_value(bots, count, bots_label(count));
                }
            });
        ui.separator();
        theme::note(ui, status);
    });
    chosen
}

fn bots_label(bots: Option<u32>) -> String {
    match bots {
        Some(count) => tf("{1} bots", &[&count.to_string()]),
        None => t("the mode's usual bots"),
    }
}
