//! The panels around the arena, with the menus and the problems.

use bicho::view::{
    lang::{key, t, tf},
    theme::{self, GOLD, RED},
};
use egui::{Panel, RichText, Ui, vec2};

use crate::{app::Editor, arena::Tool, commands::Command, forms};

impl Editor {
    pub fn bars(&mut self, ui: &mut Ui) {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding) = (vec2(6.0, 6.0), vec2(9.0, 3.0));
        Panel::top("menus").show(ui, |ui| self.menus(ui));
        Panel::left("palette")
            .resizable(false)
            .exact_size(236.0)
            .show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.palette(ui)));
        Panel::right("forms").resizable(false).exact_size(350.0).show(ui, |ui| {
            self.problems(ui);
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| forms::show(ui, &mut self.work));
        });
        Panel::bottom("timeline").show(ui, |ui| self.timeline(ui));
    }

    fn menus(&mut self, ui: &mut Ui) {
        let mut chosen = None;
        egui::MenuBar::new().ui(ui, |ui| {
            for menu in [key("File"), key("Edit"), key("Play")] {
                ui.menu_button(format!(" {} ", t(menu)), |ui| {
                    for (_, label, command, modifiers, letter) in
                        Command::ALL.into_iter().filter(|(own, ..)| *own == menu)
                    {
                        let keys = ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(modifiers, letter));
                        chosen = ui
                            .add(egui::Button::new(t(label)).shortcut_text(keys))
                            .clicked()
                            .then_some(command)
                            .or(chosen.take());
                    }
                });
            }
            ui.separator();
            if ui
                .button(RichText::new(format!("▶ {} (F5)", t("Playtest"))).color(GOLD))
                .on_hover_text(t("Plays the level as it is now. Esc comes back."))
                .clicked()
            {
                chosen = Some(Command::Playtest);
            }
            let label = |bots: Option<u32>| {
                bots.map_or_else(|| t("the mode's usual bots"), |bots| tf("{1} bots", &[&bots.to_string()]))
            };
            egui::ComboBox::from_id_salt("bots").selected_text(label(self.bots)).show_ui(ui, |ui| {
                [None]
                    .into_iter()
                    .chain([0, 1, 2, 3, 7, 15].map(Some))
                    .for_each(|bots| _ = ui.selectable_value(&mut self.bots, bots, label(bots)));
            });
            ui.separator();
            theme::note(ui, &self.status);
        });
        chosen.into_iter().for_each(|command| self.run(command, &ui.ctx().clone()));
    }

    fn problems(&mut self, ui: &mut Ui) {
        let own = self.work.reading.problems.iter().map(|problem| (problem.text.replace('\n', ": "), problem.item));
        // The full check repeats the level's own problems, so it is shown only once those are mended.
        let others = self
            .findings
            .problems
            .iter()
            .filter(|_| self.work.reading.problems.is_empty())
            .map(|problem| (problem.brief(), None));
        // These do not keep the level from loading.
        let walled = self.work.walled_in().map(|item| (t("This starts inside a wall."), Some(item)));
        let idle = self
            .findings
            .wins_itself
            .then(|| (t("The level is won at once, with nothing done. Does it have what its goal asks for?"), None));
        let doubts = walled.chain(idle).map(|doubt| (doubt, GOLD));
        let problems: Vec<_> = own.chain(others).map(|problem| (problem, RED)).chain(doubts).take(100).collect();
        if problems.is_empty() {
            return;
        }
        theme::section(ui, &t("Problems"));
        egui::ScrollArea::vertical().id_salt("problems").max_height(170.0).show(ui, |ui| {
            for ((text, item), color) in problems {
                if ui
                    .add(egui::Button::new(RichText::new(text).size(15.0).color(color)).wrap())
                    .on_hover_text(t("Selects its cause"))
                    .clicked()
                {
                    (self.work.selection, self.arena.tool) = (item.into_iter().collect(), Tool::Select);
                }
            }
        });
    }
}
