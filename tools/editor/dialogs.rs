//! The editor's questions.

use std::path::PathBuf;

use anyhow::Result;
use bicho::{
    content::{BASE, Content, File, Level},
    runtime::ModRepository,
    view::{
        lang::{self, t, tf},
        theme::{self, dialog},
    },
};
use egui::{Context, Key, Response, Ui};

use crate::{
    app::Editor,
    commands::Command,
    files::{self, Autosave, Draft, Order, Recent},
    model::document::Document,
    work::Work,
};

pub enum Dialog {
    Message(String),
    /// The level has been saved with problems. The command was waiting for that.
    Faulty(Option<Command>),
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
    /// The file on disk is now this, and there are unsaved edits. The command follows a save.
    Changed(Vec<u8>, Option<Command>),
    Recover(Draft, Autosave),
    Campaign(Order),
}

impl Dialog {
    pub fn save_as(shelf: &ModRepository, work: &Work, then: Option<Command>) -> Self {
        let owner = Some(work.writer.clone())
            .filter(|writer| work.path.is_some() && writer != BASE)
            .or_else(|| Recent::last_mod(shelf))
            .unwrap_or_else(|| files::OWN_MOD.to_owned());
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
            Err(error) => self.fail(&error),
        }
    }

    /// Shows a dialog, and returns whether it is done.
    fn answer(&mut self, open: &mut Dialog, egui: &Context) -> Result<bool> {
        let answer = match open {
            Dialog::Message(text) => dialog(egui, "", &[&t("OK")], |ui| message(ui, text)),
            Dialog::Faulty(then) => {
                let text = tf(
                    "The level is saved, but it has problems. Until they are mended, the game cannot load any of the mod {1}.",
                    &[&self.work.writer],
                );
                let answer = dialog(egui, &text, &[&t("Leave it so"), &t("Mend them")], |_| ());
                then.take_if(|_| answer == Some(0)).map(|command| self.force(command, egui)).transpose()?;
                answer
            }
            Dialog::Unsaved(command) => {
                let answer = dialog(
                    egui,
                    &t("This level has changes that are not saved."),
                    &[&t("Save"), &t("Discard them"), &t("Cancel")],
                    |_| (),
                );
                match answer {
                    Some(0) => self.save(Some(command.clone()), egui)?,
                    Some(1) => self.force(command.clone(), egui)?,
                    _ => {}
                }
                answer
            }
            Dialog::SaveAs { owner, name, replace, problem, then } => {
                let mut entered = false;
                let answer = dialog(
                    egui,
                    &t("Save the level in a mod of your own. It is then in the game's list of levels."),
                    &[&t("Save"), &t("Cancel")],
                    |ui| {
                        let field = theme::row(ui, &t("Name"), 80.0, |ui| theme::field(ui, name, "", false));
                        entered = enter(&field)
                            | enter(&theme::row(ui, &t("Mod"), 80.0, |ui| theme::field(ui, owner, "", false)));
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
                        t("There is a level of this name. Save again to replace it.")
                    );
                    files::save_as(&self.kit.shelf, &mut self.work, owner, name)
                });
                if let Err(error) = saved {
                    *problem = format!("{error:#}");
                    return Ok(false);
                }
                self.reload_mods();
                return self.saved(then.take(), egui).map(|()| true);
            }
            Dialog::Open(typed, recent) => {
                let mut chosen = None;
                let text = t("Open a level. Those that come with the game open as copies.");
                let answer =
                    dialog(egui, &text, &[&t("Cancel")], |ui| chosen = browse(ui, typed, recent, &self.work.content));
                answer.or(chosen.map(|path| self.run(Command::Open(path), egui)).map(|()| 0))
            }
            Dialog::Changed(outside, then) => {
                let answer = dialog(
                    egui,
                    &t("The file has changed on disk, and differs from what you have here."),
                    &[&t("Load the file"), &t("Replace it with mine"), &t("Decide later")],
                    |_| (),
                );
                match answer {
                    Some(0) => self.take_outside(outside.clone()),
                    Some(1) => {
                        self.work.saved = outside.clone();
                        self.save(then.take(), egui)?;
                    }
                    _ => {}
                }
                answer
            }
            Dialog::Recover(draft, owner) => {
                let name = draft.path.as_ref().map_or_else(|| t("new level"), |path| path.display().to_string());
                let answer = dialog(
                    egui,
                    &tf("The editor ended last time with work that was not saved: {1}", &[&name]),
                    &[&t("Recover it"), &t("Discard it"), &t("Decide later")],
                    |_| (),
                );
                if answer == Some(0) {
                    let document = Document::open(&File::new("the draft", "", draft.text.as_bytes()))?;
                    self.adopt(Work {
                        saved: draft.origin(),
                        dirty: true,
                        ..Work::new(document, draft.path.clone(), draft.writer.clone(), self.work.content.clone())
                    });
                    self.autosave.keep(&self.work)?;
                }
                answer.inspect(|answer| _ = (*answer < 2).then(|| owner.discard()))
            }
            Dialog::Campaign(order) => {
                let answer = dialog(
                    egui,
                    &t("The campaign of this level's mod, in order."),
                    &[&t("Save"), &t("Cancel")],
                    |ui| {
                        egui::ScrollArea::vertical().id_salt("order").max_height(420.0).show(ui, |ui| {
                            for index in 0..order.levels.len() {
                                ui.horizontal(|ui| {
                                    for (label, other) in [
                                        (t("Up"), index.saturating_sub(1)),
                                        (t("Down"), (index + 1).min(order.levels.len() - 1)),
                                    ] {
                                        ui.button(label).clicked().then(|| order.levels.swap(index, other));
                                    }
                                    let (id, included) = &mut order.levels[index];
                                    ui.checkbox(included, id.as_str());
                                });
                            }
                        });
                    },
                );
                (answer == Some(0)).then(|| order.save()).transpose()?;
                answer
            }
        };
        Ok(answer.is_some())
    }
}

fn enter(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// Prose is wrapped. A diagnostic's lines of source are not, so that its marks stay under what they point at.
fn message(ui: &mut Ui, text: &str) {
    let width = ui.available_width();
    egui::ScrollArea::both().id_salt("message").max_height(360.0).show(ui, |ui| {
        ui.set_max_width(width);
        ui.spacing_mut().item_spacing.y = 0.0;
        for line in text.lines() {
            let label = egui::Label::new(egui::RichText::new(line).monospace());
            ui.add(if line.contains(" |") { label.extend() } else { label.wrap() });
        }
    });
}

/// The recent files and the loaded levels that hold what has been typed. Returns the path or the id that was chosen.
fn browse(ui: &mut Ui, typed: &mut String, recent: &[PathBuf], content: &Content) -> Option<PathBuf> {
    let hint = t("Type to search, or a path and Enter");
    let field = ui.add(egui::TextEdit::singleline(typed).hint_text(hint).desired_width(f32::INFINITY));
    let entered = enter(&field);
    theme::first_in(ui, &field);
    let (given, word) = (PathBuf::from(typed.trim()), typed.trim().to_lowercase());
    let level = |id| {
        let name = content.names.name::<Level>(id);
        (format!("{}   {name}", lang::phrase(&content.levels[id].title, &content.catalog)), PathBuf::from(name))
    };
    let mut sections = [
        (t("Recent"), recent.iter().map(|path| (path.display().to_string(), path.clone())).collect::<Vec<_>>()),
        (t("Levels"), content.names.ids().map(level).collect()),
    ];
    sections.iter_mut().for_each(|(_, rows)| rows.retain(|(label, _)| label.to_lowercase().contains(&word)));
    let first = sections.iter().flat_map(|(_, rows)| rows).next().filter(|_| !given.exists());
    let mut chosen = (entered && !word.is_empty()).then(|| first.map_or(given, |(_, path)| path.clone()));
    let list = egui::ScrollArea::vertical().id_salt("levels").max_height(420.0).min_scrolled_height(420.0);
    list.auto_shrink(false).show(ui, |ui| {
        for (title, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
            theme::section(ui, &title);
            for (label, path) in rows {
                chosen = ui.selectable_label(false, label).clicked().then_some(path).or(chosen.take());
            }
        }
    });
    chosen
}
