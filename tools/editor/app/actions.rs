//! How commands, and the answers to dialogs, are carried out.

use anyhow::{Result, ensure};
use bicho::{
    net::LinkConditions,
    replay::Tap,
    runtime::{self, Host, HostOptions, archive},
    view::{
        game::{GameScreen, Hosted},
        lang::{t, tf},
    },
};
use egui::Context;

use super::{Editor, Playtest};
use crate::{
    campaign::CampaignOrder,
    commands::Command,
    dialogs::{Answer, Dialog, SaveAsForm},
    files::{self, Recent},
};

impl Editor {
    /// Runs a command, asking first if it would lose unsaved work.
    pub fn run(&mut self, command: Command, egui: &Context) {
        if self.work.dirty && command.closes_level() {
            self.dialog = Some(Dialog::Unsaved { then: command });
        } else if let Err(error) = self.run_unasked(command, egui) {
            self.show_error(&error);
        }
    }

    fn run_unasked(&mut self, command: Command, egui: &Context) -> Result<()> {
        let repository = &self.context.repository;
        let work = &mut self.work;
        work.document.end_undo_step();
        match command {
            Command::New => self.switch_to(files::blank(&self.work.content)?),
            Command::Open(target) => {
                self.switch_to(files::open(repository, &self.work.content, &target)?)
            }
            Command::Browse => {
                let mut recent = Recent::read(&repository.home).files;
                recent.retain(|file| file.exists());
                self.dialog = Some(Dialog::Open {
                    typed: String::new(),
                    recent,
                });
            }
            Command::Save => self.save(None, egui)?,
            Command::SaveAs => {
                self.dialog = Some(Dialog::SaveAs(SaveAsForm::new(repository, work, None)))
            }
            Command::Campaign => self.dialog = Some(Dialog::Campaign(CampaignOrder::of(work)?)),
            Command::Export => self.export()?,
            Command::Quit => {
                self.autosave.discard();
                self.context.wishes.quit = true;
            }
            Command::Undo => work.undo(),
            Command::Redo => work.redo(),
            Command::Copy | Command::Cut if work.selection.is_empty() => {}
            Command::Copy => egui.copy_text(work.copy()),
            Command::Cut => {
                egui.copy_text(work.copy());
                work.delete();
            }
            Command::Duplicate => work.duplicate(),
            Command::Paste => self.context.wishes.paste = true,
            Command::Delete => work.delete(),
            Command::SelectAll => work.select_all(),
            Command::Playtest => self.start_playtest(false)?,
            Command::Host => self.start_playtest(true)?,
        }
        Ok(())
    }

    fn show_error(&mut self, error: &anyhow::Error) {
        self.dialog = Some(Dialog::Message(format!("{error:#}")));
        self.status.clear();
    }

    /// Shows the open dialog, and acts on its answer.
    pub(super) fn show_dialog(&mut self, egui: &Context) {
        let Some(mut dialog) = self.dialog.take() else {
            return;
        };
        let Some(answer) = dialog.show(egui, &self.work) else {
            self.dialog = Some(dialog);
            return;
        };
        egui.memory_mut(egui::Memory::stop_text_input);
        if let Err(error) = self.handle_answer(dialog, answer, egui) {
            self.show_error(&error);
        }
    }

    fn handle_answer(&mut self, dialog: Dialog, answer: Answer, egui: &Context) -> Result<()> {
        match (dialog, answer) {
            (_, Answer::Level(target)) => self.run(Command::Open(target), egui),
            (
                Dialog::Faulty {
                    then: Some(command),
                },
                Answer::Accept,
            ) => self.run_unasked(command, egui)?,
            (Dialog::Unsaved { then }, Answer::Accept) => self.save(Some(then), egui)?,
            (Dialog::Unsaved { then }, Answer::Alternative) => self.run_unasked(then, egui)?,
            (Dialog::SaveAs(mut form), Answer::Accept) => match self.save_as(&mut form) {
                Ok(()) => self.after_save(form.then, egui)?,
                Err(error) => {
                    form.problem = format!("{error:#}");
                    self.dialog = Some(Dialog::SaveAs(form));
                }
            },
            (Dialog::Changed { on_disk, .. }, Answer::Accept) => self.load_changed_file(on_disk),
            (Dialog::Changed { on_disk, then }, Answer::Alternative) => {
                self.work.saved = on_disk;
                self.save(then, egui)?;
            }
            (Dialog::Recover(abandoned), Answer::Accept) => {
                self.switch_to(abandoned.draft.open(&self.work.content)?);
                // The old draft goes only once this editor has its own.
                self.autosave.keep(&self.work)?;
                abandoned.discard();
            }
            (Dialog::Recover(abandoned), Answer::Alternative) => abandoned.discard(),
            (Dialog::Campaign(order), Answer::Accept) => order.save()?,
            _ => {}
        }
        Ok(())
    }

    /// Saves, asking first where to or whether to replace another's changes. `then` follows the save.
    fn save(&mut self, then: Option<Command>, egui: &Context) -> Result<()> {
        let Some(path) = self.work.path.clone() else {
            self.dialog = Some(Dialog::SaveAs(SaveAsForm::new(
                &self.context.repository,
                &self.work,
                then,
            )));
            return Ok(());
        };
        if let Ok(on_disk) = runtime::read_file(&path)
            && on_disk != self.work.saved
        {
            self.dialog = Some(Dialog::Changed { on_disk, then });
            return Ok(());
        }
        files::write(&self.context.repository, &mut self.work, &path)?;
        self.after_save(then, egui)
    }

    fn save_as(&mut self, form: &mut SaveAsForm) -> Result<()> {
        let repository = &self.context.repository;
        let destination = files::Destination::new(repository, &form.owner, &form.name)?;
        let was_warned = form.warned_of.as_ref() == Some(&destination.path);
        form.warned_of = Some(destination.path.clone());
        ensure!(
            was_warned || !destination.path.exists(),
            t("There is a level of this name. Save again to replace it.")
        );
        files::save_as(repository, &mut self.work, destination)?;
        self.reload_mods();
        Ok(())
    }

    fn after_save(&mut self, then: Option<Command>, egui: &Context) -> Result<()> {
        self.autosave.discard();
        self.status = tf(
            "Saved {1}",
            &[&self
                .work
                .path
                .clone()
                .unwrap_or_default()
                .display()
                .to_string()],
        );
        self.watch_files();
        let breaks_its_mod =
            !self.work.parsed.problems.is_empty() && files::mod_folder(&self.work).is_ok();
        if breaks_its_mod {
            self.dialog = Some(Dialog::Faulty { then });
        } else if let Some(command) = then {
            self.run_unasked(command, egui)?;
        }
        Ok(())
    }

    fn export(&mut self) -> Result<()> {
        ensure!(!self.work.dirty, t("Save the level first."));
        let repository = &self.context.repository;
        let exports = repository.home.data.join("exports");
        let packed = archive::pack(
            repository,
            &files::mod_folder(&self.work)?,
            &self.mods,
            None,
            &exports,
        )?;
        let path = packed.path.display().to_string();
        let mut message = tf(
            "The mod is packed in {1}. Others add it with: bicho install FILE.zip",
            &[&path],
        );
        if !packed.left_out.is_empty() {
            message += "\n";
            message += &tf("Left out: {1}", &[&packed.left_out.join(", ")]);
        }
        self.dialog = Some(Dialog::Message(message));
        Ok(())
    }

    /// With `listens`, friends can join it.
    fn start_playtest(&mut self, listens: bool) -> Result<()> {
        let options = HostOptions {
            spec: self.server_spec(),
            listens,
            ..HostOptions::default()
        };
        let host = Host::start(self.context.repository.clone(), options)?;
        let connection = host.connect(
            self.context.settings.profiles(None),
            LinkConditions::default(),
            Tap::default(),
        );
        self.playtest = Some(Playtest {
            screen: GameScreen::playtest(connection),
            server: Hosted::new(host, false, None),
        });
        Ok(())
    }
}
