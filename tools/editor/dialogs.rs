//! The editor's questions. A dialog only shows itself and gives an [`Answer`]; the editor acts on that.

use std::path::PathBuf;

use bicho::{
    content::{BASE, Content, Level},
    runtime::ModRepository,
    view::{
        lang::{self, t, tf},
        theme::{self, dialog},
    },
};
use egui::{Context, Ui};

use crate::{
    campaign::CampaignOrder,
    commands::Command,
    drafts::AbandonedDraft,
    files::{self, Recent},
    work::Work,
};

/// In each of these, `then` is the command that is waiting for the level to be saved.
pub enum Dialog {
    Message(String),
    /// The level has been saved with problems.
    Faulty {
        then: Option<Command>,
    },
    /// The command would lose unsaved work.
    Unsaved {
        then: Command,
    },
    SaveAs(SaveAsForm),
    Open {
        typed: String,
        recent: Vec<PathBuf>,
    },
    /// The file has changed on disk, and there are unsaved edits.
    Changed {
        on_disk: Vec<u8>,
        then: Option<Command>,
    },
    Recover(AbandonedDraft),
    Campaign(CampaignOrder),
}

#[derive(Debug, PartialEq)]
pub enum Answer {
    /// The dialog's first button.
    Accept,
    /// The second of three.
    Alternative,
    /// The last, or Escape.
    Cancel,
    /// A level, by its path or its id.
    Level(PathBuf),
}

pub struct SaveAsForm {
    /// The mod to save in.
    pub owner: String,
    pub name: String,
    /// The existing file that the user has been warned of.
    pub warned_of: Option<PathBuf>,
    /// Why the last try failed.
    pub problem: String,
    pub then: Option<Command>,
}

impl SaveAsForm {
    pub fn new(repository: &ModRepository, work: &Work, then: Option<Command>) -> Self {
        let owner = if work.path.is_some() && work.writer != BASE {
            work.writer.clone()
        } else {
            Recent::last_mod(repository).unwrap_or_else(|| files::OWN_MOD.to_owned())
        };
        let title = work.parsed.level.title.to_lowercase();
        let words: Vec<&str> = title
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        Self {
            owner,
            name: words.join("_"),
            warned_of: None,
            problem: String::new(),
            then,
        }
    }

    fn show(&mut self, egui: &Context) -> Option<Answer> {
        let mut entered = false;
        let text =
            t("Save the level in a mod of your own. It is then in the game's list of levels.");
        let answer = ask(egui, &text, &[&t("Save"), &t("Cancel")], |ui| {
            let name = theme::row(ui, &t("Name"), 80.0, |ui| {
                theme::field(ui, &mut self.name, "", false)
            });
            let owner = theme::row(ui, &t("Mod"), 80.0, |ui| {
                theme::field(ui, &mut self.owner, "", false)
            });
            entered = theme::was_entered(&name) || theme::was_entered(&owner);
            theme::first_in(ui, &name);
            ui.colored_label(theme::RED, &self.problem);
        });
        if entered {
            Some(Answer::Accept)
        } else {
            answer
        }
    }
}

impl Dialog {
    pub fn show(&mut self, egui: &Context, work: &Work) -> Option<Answer> {
        match self {
            Self::Message(text) => ask(egui, "", &[&t("OK")], |ui| message_text(ui, text)),
            Self::Faulty { .. } => {
                let text = tf(
                    "The level is saved, but it has problems. Until they are mended, the game cannot load any of the mod {1}.",
                    &[&work.writer],
                );
                ask(egui, &text, &[&t("Leave it so"), &t("Mend them")], |_| ())
            }
            Self::Unsaved { .. } => {
                let text = t("This level has changes that are not saved.");
                ask(
                    egui,
                    &text,
                    &[&t("Save"), &t("Discard them"), &t("Cancel")],
                    |_| (),
                )
            }
            Self::SaveAs(form) => form.show(egui),
            Self::Open { typed, recent } => {
                let mut chosen = None;
                let text = t("Open a level. Those that come with the game open as copies.");
                let answer = ask(egui, &text, &[&t("Cancel")], |ui| {
                    chosen = browse(ui, typed, recent, &work.content)
                });
                answer.or(chosen.map(Answer::Level))
            }
            Self::Changed { .. } => {
                let text = t("The file has changed on disk, and differs from what you have here.");
                ask(
                    egui,
                    &text,
                    &[
                        &t("Load the file"),
                        &t("Replace it with mine"),
                        &t("Decide later"),
                    ],
                    |_| (),
                )
            }
            Self::Recover(abandoned) => {
                let path = abandoned.draft.path.as_ref();
                let name = path.map_or_else(|| t("new level"), |path| path.display().to_string());
                let text = tf(
                    "The editor ended last time with work that was not saved: {1}",
                    &[&name],
                );
                ask(
                    egui,
                    &text,
                    &[&t("Recover it"), &t("Discard it"), &t("Decide later")],
                    |_| (),
                )
            }
            Self::Campaign(order) => {
                let text = t("The campaign of this level's mod, in order.");
                ask(egui, &text, &[&t("Save"), &t("Cancel")], |ui| {
                    campaign_list(ui, order)
                })
            }
        }
    }
}

fn ask(
    egui: &Context,
    text: &str,
    buttons: &[&str],
    contents: impl FnOnce(&mut Ui),
) -> Option<Answer> {
    Some(match dialog(egui, text, buttons, contents)? {
        index if index == buttons.len() - 1 => Answer::Cancel,
        0 => Answer::Accept,
        _ => Answer::Alternative,
    })
}

/// Prose is wrapped. A diagnostic's lines of source are not, so that its marks stay under what they point at.
fn message_text(ui: &mut Ui, text: &str) {
    let width = ui.available_width();
    egui::ScrollArea::both()
        .id_salt("message")
        .max_height(360.0)
        .show(ui, |ui| {
            ui.set_max_width(width);
            ui.spacing_mut().item_spacing.y = 0.0;
            for line in text.lines() {
                let label = egui::Label::new(egui::RichText::new(line).monospace());
                ui.add(if line.contains(" |") {
                    label.extend()
                } else {
                    label.wrap()
                });
            }
        });
}

fn campaign_list(ui: &mut Ui, order: &mut CampaignOrder) {
    let levels = &mut order.levels;
    egui::ScrollArea::vertical()
        .id_salt("order")
        .max_height(420.0)
        .show(ui, |ui| {
            for index in 0..levels.len() {
                ui.horizontal(|ui| {
                    if ui.button(t("Up")).clicked() && index > 0 {
                        levels.swap(index, index - 1);
                    }
                    if ui.button(t("Down")).clicked() && index + 1 < levels.len() {
                        levels.swap(index, index + 1);
                    }
                    let level = &mut levels[index];
                    ui.checkbox(&mut level.is_included, &level.id);
                });
            }
        });
}

/// A line of the Open dialog.
struct Candidate {
    label: String,
    /// A path or an id.
    target: PathBuf,
}

/// The recent files and the loaded levels that hold what has been typed. Returns the path or the id that was chosen.
fn browse(
    ui: &mut Ui,
    typed: &mut String,
    recent: &[PathBuf],
    content: &Content,
) -> Option<PathBuf> {
    let hint = t("Type to search, or a path and Enter");
    let field = ui.add(
        egui::TextEdit::singleline(typed)
            .hint_text(hint)
            .desired_width(f32::INFINITY),
    );
    let entered = theme::was_entered(&field);
    theme::first_in(ui, &field);

    let search = typed.trim().to_lowercase();
    let matches = |candidate: &Candidate| candidate.label.to_lowercase().contains(&search);
    let file = |path: &PathBuf| Candidate {
        label: path.display().to_string(),
        target: path.clone(),
    };
    let level = |id| {
        let name = content.names.name::<Level>(id);
        let title = lang::phrase(&content.levels[id].title, &content.catalog);
        Candidate {
            label: format!("{title}   {name}"),
            target: name.into(),
        }
    };
    let files: Vec<Candidate> = recent.iter().map(file).filter(matches).collect();
    let levels: Vec<Candidate> = content.names.ids().map(level).filter(matches).collect();

    let mut chosen = None;
    if entered && !search.is_empty() {
        let path = PathBuf::from(typed.trim());
        chosen = match files.first().or(levels.first()) {
            Some(first) if !path.exists() => Some(first.target.clone()),
            _ => Some(path),
        };
    }
    let list = egui::ScrollArea::vertical()
        .id_salt("levels")
        .max_height(420.0)
        .min_scrolled_height(420.0);
    list.auto_shrink(false).show(ui, |ui| {
        for (title, candidates) in [(t("Recent"), files), (t("Levels"), levels)] {
            if !candidates.is_empty() {
                theme::section(ui, &title);
            }
            for candidate in candidates {
                if ui.selectable_label(false, candidate.label).clicked() {
                    chosen = Some(candidate.target);
                }
            }
        }
    });
    chosen
}
