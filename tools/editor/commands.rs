//! What the menus and the shortcuts ask for, and how each is carried out.

use std::path::PathBuf;

use anyhow::Result;
use bicho::{
    runtime::{self, Host, HostOptions, ModRepository, archive},
    view::{
        game::{GameScreen, Hosted},
        lang::{key, t, tf},
    },
};
use egui::{Key, Modifiers};

use crate::{
    app::Editor,
    dialogs::Dialog,
    files::{self, Order},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    New,
    Browse,
    Open(PathBuf),
    Save,
    SaveAs,
    Campaign,
    Export,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    Playtest,
    Host,
}

impl Command {
    /// The menus' entries with their keys.
    pub const ALL: [(&str, &str, Self, Modifiers, Key); 17] = [
        ("File", key("New"), Self::New, Modifiers::COMMAND, Key::N),
        ("File", key("Open…"), Self::Browse, Modifiers::COMMAND, Key::O),
        ("File", key("Save"), Self::Save, Modifiers::COMMAND, Key::S),
        ("File", key("Save as…"), Self::SaveAs, Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::S),
        ("File", key("Campaign order…"), Self::Campaign, Modifiers::COMMAND, Key::K),
        ("File", key("Export the mod"), Self::Export, Modifiers::COMMAND, Key::E),
        ("File", key("Quit"), Self::Quit, Modifiers::COMMAND, Key::Q),
        ("Edit", key("Undo"), Self::Undo, Modifiers::COMMAND, Key::Z),
        ("Edit", key("Redo"), Self::Redo, Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
        ("Edit", key("Cut"), Self::Cut, Modifiers::COMMAND, Key::X),
        ("Edit", key("Copy"), Self::Copy, Modifiers::COMMAND, Key::C),
        ("Edit", key("Paste"), Self::Paste, Modifiers::COMMAND, Key::V),
        ("Edit", key("Duplicate"), Self::Duplicate, Modifiers::COMMAND, Key::D),
        ("Edit", key("Delete"), Self::Delete, Modifiers::NONE, Key::Delete),
        ("Edit", key("Select all"), Self::SelectAll, Modifiers::COMMAND, Key::A),
        ("Play", key("Playtest"), Self::Playtest, Modifiers::NONE, Key::F5),
        ("Play", key("Host this level"), Self::Host, Modifiers::NONE, Key::F6),
    ];
}

impl Editor {
    /// Runs a command, asking first if it would lose unsaved work.
    pub fn run(&mut self, command: Command, egui: &egui::Context) {
        if self.work.dirty && matches!(command, Command::New | Command::Open(_) | Command::Quit) {
            self.dialog = Some(Dialog::Unsaved(command));
        } else if let Err(error) = self.force(command, egui) {
            self.fail(&error);
        }
    }

    pub fn force(&mut self, command: Command, egui: &egui::Context) -> Result<()> {
        let (shelf, work): (ModRepository, _) = (self.kit.shelf.clone(), &mut self.work);
        work.document.seal();
        match command {
            Command::New => files::blank(&work.content).map(|work| self.adopt(work))?,
            Command::Open(target) => files::open(&shelf, &work.content, &target).map(|work| self.adopt(work))?,
            Command::Browse => {
                self.dialog = Some(Dialog::Open(
                    String::new(),
                    files::Recent::read(&shelf.home).files.into_iter().filter(|file| file.exists()).collect(),
                ))
            }
            Command::Save => self.save(None, egui)?,
            Command::SaveAs => self.dialog = Some(Dialog::save_as(&shelf, work, None)),
            Command::Campaign => self.dialog = Some(Dialog::Campaign(Order::of(work)?)),
            Command::Export => {
                anyhow::ensure!(!work.dirty, t("Save the level first."));
                let packed = archive::pack(
                    &shelf,
                    &files::mod_folder(work)?,
                    &self.mods,
                    None,
                    &shelf.home.data.join("exports"),
                )?;
                let mut message = tf(
                    "The mod is packed in {1}. Others add it with: bicho install FILE.zip",
                    &[&packed.path.display().to_string()],
                );
                if !packed.left_out.is_empty() {
                    message += "\n";
                    message += &tf("Left out: {1}", &[&packed.left_out.join(", ")]);
                }
                self.dialog = Some(Dialog::Message(message));
            }
            Command::Quit => {
                self.autosave.discard();
                self.kit.wishes.quit = true;
            }
            Command::Undo | Command::Redo => work.travel(command == Command::Redo),
            Command::Copy | Command::Cut if work.selection.is_empty() => {}
            Command::Copy | Command::Cut => {
                egui.copy_text(work.copy());
                (command == Command::Cut).then(|| work.delete());
            }
            Command::Duplicate => work.paste(&work.copy().replace(&format!("\"{}:", work.writer), "\""), None),
            Command::Paste => self.kit.wishes.paste = true,
            Command::Delete => work.delete(),
            Command::SelectAll => work.select_all(),
            Command::Playtest | Command::Host => {
                let host = Host::start(
                    shelf,
                    HostOptions { spec: self.recipe(), listens: command == Command::Host, ..HostOptions::default() },
                )?;
                let screen = GameScreen::playtest(host.connect(self.kit.settings.profiles(None), Default::default()));
                self.playtest = Some((screen, Hosted::new(host, false)));
            }
        }
        Ok(())
    }

    pub fn fail(&mut self, error: &anyhow::Error) {
        (self.dialog, self.status) = (Some(Dialog::Message(format!("{error:#}"))), String::new());
    }

    /// Saves, asking first where to or whether to replace another's changes. `then` follows the save.
    pub fn save(&mut self, then: Option<Command>, egui: &egui::Context) -> Result<()> {
        let Some(path) = self.work.path.clone() else {
            self.dialog = Some(Dialog::save_as(&self.kit.shelf, &self.work, then));
            return Ok(());
        };
        if let Some(outside) = runtime::read_file(&path).ok().filter(|outside| *outside != self.work.saved) {
            self.dialog = Some(Dialog::Changed(outside, then));
            return Ok(());
        }
        files::write(&self.kit.shelf, &mut self.work, &path)?;
        self.saved(then, egui)
    }

    pub fn saved(&mut self, then: Option<Command>, egui: &egui::Context) -> Result<()> {
        self.autosave.discard();
        self.status = tf("Saved {1}", &[&self.work.path.clone().unwrap_or_default().display().to_string()]);
        self.aim_watcher();
        if self.work.reading.problems.is_empty() || files::mod_folder(&self.work).is_err() {
            return then.map_or(Ok(()), |command| self.force(command, egui));
        }
        self.dialog = Some(Dialog::Faulty(then));
        Ok(())
    }
}
