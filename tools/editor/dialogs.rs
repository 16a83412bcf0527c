//! The editor's questions.

use std::path::PathBuf;

use anyhow::Result;
use bicho::{
    content::{BASE, File, Kind},
    view::theme::{self, dialog},
};
use egui::{Context, Key};

use crate::{
    app::{Command, Editor},
    files::{self, Autosave, Draft, Order},
    model::document::Document,
    work::Work,
};

pub enum Dialog {
    Message(String),
    /// This command would lose unsaved work.
    Unsaved(Command),
    /// `then` follows the save. `replace` is the file that the user has been warned of.
    SaveAs {
        owner: String,
        name: String,
        replace: Option<PathBuf>,
        problem: String,
        then: Option<Command>,
    },
    /// With a path being typed, and the recent files.
    Open(String, Vec<PathBuf>),
    /// The file on disk is now this, and there are unsaved edits.
    Changed(Vec<u8>),
    Recover(Draft, Autosave),
    Campaign(Order),
}

impl Dialog {
    pub fn save_as(work: &Work, then: Option<Command>) -> Self {
        let owner = Some(work.writer.as_str())
            .filter(|writer| work.path.is_some() && *writer != BASE)
            .unwrap_or(files::OWN_MOD)
            .to_owned();
        let words: Vec<&str> =
            work.reading.level.title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        Self::SaveAs { owner, name: words.join("_").to_lowercase(), replace: None, problem: String::new(), then }
    }
}

impl Editor {
    pub fn ask(&mut self, egui: &Context) {
        let Some(mut open) = self.dialog.take() else { return };
        match self.answer(&mut open, egui) {
            Ok(true) => egui.memory_mut(egui::Memory::stop_text_input),
            Ok(false) => self.dialog = Some(open),
            Err(error) => self.dialog = Some(Dialog::Message(format!("{error:#}"))),
        }
    }

    /// Shows a dialog, and returns whether it is done.
    fn answer(&mut self, open: &mut Dialog, egui: &Context) -> Result<bool> {
        let enter =
            |response: &egui::Response| response.lost_focus() && egui.input(|input| input.key_pressed(Key::Enter));
        let answer = match open {
            Dialog::Message(text) => dialog(egui, "", &["OK"], |ui| _ = ui.monospace(text.as_str())),
            Dialog::Unsaved(command) => {
                let answer = dialog(
                    egui,
                    "This level has changes that are not saved.",
                    &["Save", "Discard them", "Cancel"],
                    |_| (),
                );
                match answer {
                    Some(0) if self.work.path.is_none() => {
                        self.dialog = Some(Dialog::save_as(&self.work, Some(command.clone())))
                    }
                    Some(0) => self
                        .force(Command::Save, egui)
                        .and_then(|()| if self.work.dirty { Ok(()) } else { self.force(command.clone(), egui) })?,
                    Some(1) => self.force(command.clone(), egui)?,
                    _ => {}
                }
                answer
            }
            Dialog::SaveAs { owner, name, replace, problem, then } => {
                let mut entered = false;
                let answer = dialog(
                    egui,
                    "Save the level in a mod of your own. It is then in the game's list of levels.",
                    &["Save", "Cancel"],
                    |ui| {
                        let field = theme::row(ui, "Name", 80.0, |ui| theme::field(ui, name, "", false));
                        entered = enter(&field)
                            | enter(&theme::row(ui, "Mod", 80.0, |ui| theme::field(ui, owner, "", false)));
                        theme::first_in(ui, &field);
                        ui.colored_label(theme::RED, problem.as_str());
                    },
                );
                if answer != Some(0) && !entered {
                    return Ok(answer.is_some());
                }
                let saved = files::place(&self.kit.shelf, owner, name).and_then(|(path, _)| {
                    let warned = replace.replace(path.clone()).as_ref() == Some(&path);
                    anyhow::ensure!(
                        warned || !path.exists(),
                        "There is a level of this name. Save again to replace it."
                    );
                    files::save_as(&self.kit.shelf, &mut self.work, owner, name)
                });
                if let Err(error) = saved {
                    *problem = format!("{error:#}");
                    return Ok(false);
                }
                self.saved();
                self.reload_mods();
                return then.take().map_or(Ok(()), |command| self.force(command, egui)).map(|()| true);
            }
            Dialog::Open(typed, recent) => {
                let mut chosen = None;
                let answer =
                    dialog(egui, "Open a level. Those that come with the game open as copies.", &["Cancel"], |ui| {
                        let field = ui.add(
                            egui::TextEdit::singleline(typed)
                                .hint_text("Type to search, or a path and Enter")
                                .desired_width(f32::INFINITY),
                        );
                        chosen = (enter(&field) && !typed.trim().is_empty()).then(|| PathBuf::from(typed.trim()));
                        theme::first_in(ui, &field);
                        let ids = self.work.content.names.of(Kind::Level).iter().map(PathBuf::from);
                        egui::ScrollArea::vertical()
                            .id_salt("levels")
                            .max_height(420.0)
                            .min_scrolled_height(420.0)
                            .auto_shrink(false)
                            .show(ui, |ui| {
                                for path in recent
                                    .iter()
                                    .cloned()
                                    .chain(ids)
                                    .filter(|path| path.to_string_lossy().contains(typed.trim()))
                                {
                                    chosen = ui
                                        .selectable_label(false, path.display().to_string())
                                        .clicked()
                                        .then_some(path)
                                        .or(chosen.take());
                                }
                            });
                    });
                answer.or(chosen.map(|path| self.run(Command::Open(path), egui)).map(|()| 0))
            }
            Dialog::Changed(outside) => {
                let answer = dialog(
                    egui,
                    "The file has changed on disk, and differs from what you have here.",
                    &["Load the file", "Replace it with mine", "Decide later"],
                    |_| (),
                );
                match answer {
                    Some(0) => self.take_outside(outside.clone()),
                    Some(1) => {
                        self.work.saved = outside.clone();
                        self.force(Command::Save, egui)?;
                    }
                    _ => {}
                }
                answer
            }
            Dialog::Recover(draft, owner) => {
                let answer = dialog(
                    egui,
                    "The editor ended last time with work that was not saved.",
                    &["Recover it", "Discard it", "Decide later"],
                    |_| (),
                );
                if answer == Some(0) {
                    let document = Document::open(&File::new("the draft", "", draft.text.as_bytes()))?;
                    self.adopt(Work {
                        // The file may have changed since the draft began, so the first save asks.
                        saved: Vec::new(),
                        dirty: true,
                        ..Work::new(document, draft.path.clone(), draft.writer.clone(), self.work.content.clone())
                    });
                    self.autosave.keep(&self.work)?;
                }
                answer.inspect(|answer| _ = (*answer < 2).then(|| owner.discard()))
            }
            Dialog::Campaign(order) => {
                let answer = dialog(egui, "The campaign of this level's mod, in order.", &["Save", "Cancel"], |ui| {
                    egui::ScrollArea::vertical().id_salt("order").max_height(420.0).show(ui, |ui| {
                        for index in 0..order.levels.len() {
                            ui.horizontal(|ui| {
                                for (label, other) in
                                    [("Up", index.saturating_sub(1)), ("Down", (index + 1).min(order.levels.len() - 1))]
                                {
                                    ui.button(label).clicked().then(|| order.levels.swap(index, other));
                                }
                                let (id, included) = &mut order.levels[index];
                                ui.checkbox(included, id.as_str());
                            });
                        }
                    });
                });
                (answer == Some(0)).then(|| order.save()).transpose()?;
                answer
            }
        };
        Ok(answer.is_some())
    }
}
