//! The editor's window: its commands, its shortcuts, and the playtest.

use std::{
    path::PathBuf,
    sync::Arc,
    thread::JoinHandle,
    time::{Duration, Instant},
};

use anyhow::Result;
use bicho::{
    client::Bundle,
    runtime::{self, Host, Hosting, Recipe, Selection, Shelf, Watcher, archive},
    server::Config,
    view::{
        App, Kit, Library,
        game::{GameScreen, Hosted},
        lang::{key, t, tf},
    },
};
use egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};

use crate::{
    analysis::{self, Findings, Trial},
    arena::{Arena, Tool},
    dialogs::Dialog,
    files::{self, Autosave, Order},
    model::edits::Edit,
    work::Work,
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
    Duplicate,
    Delete,
    SelectAll,
    Playtest,
    Host,
}

impl Command {
    /// The menus' entries with their keys. An entry with Shift comes before the same without.
    pub const ALL: [(&str, &str, Self, Modifiers, Key); 16] = [
        ("File", key("New"), Self::New, Modifiers::COMMAND, Key::N),
        ("File", key("Open…"), Self::Browse, Modifiers::COMMAND, Key::O),
        ("File", key("Save as…"), Self::SaveAs, Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::S),
        ("File", key("Save"), Self::Save, Modifiers::COMMAND, Key::S),
        ("File", key("Campaign order…"), Self::Campaign, Modifiers::COMMAND, Key::K),
        ("File", key("Export the mod"), Self::Export, Modifiers::COMMAND, Key::E),
        ("File", key("Quit"), Self::Quit, Modifiers::COMMAND, Key::Q),
        ("Edit", key("Redo"), Self::Redo, Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
        ("Edit", key("Undo"), Self::Undo, Modifiers::COMMAND, Key::Z),
        ("Edit", key("Cut"), Self::Cut, Modifiers::COMMAND, Key::X),
        ("Edit", key("Copy"), Self::Copy, Modifiers::COMMAND, Key::C),
        ("Edit", key("Duplicate"), Self::Duplicate, Modifiers::COMMAND, Key::D),
        ("Edit", key("Delete"), Self::Delete, Modifiers::NONE, Key::Delete),
        ("Edit", key("Select all"), Self::SelectAll, Modifiers::COMMAND, Key::A),
        ("Play", key("Playtest"), Self::Playtest, Modifiers::NONE, Key::F5),
        ("Play", key("Host this level"), Self::Host, Modifiers::NONE, Key::F6),
    ];
}

pub struct Editor {
    /// The screen comes first, so that the player leaves before the server stops.
    playtest: Option<(GameScreen, Hosted)>,
    pub kit: Kit,
    pub work: Work,
    pub arena: Arena,
    pub dialog: Option<Dialog>,
    pub findings: Findings,
    /// With the version of the text that it tries.
    pub trial: Option<(Trial, u64)>,
    /// For the playtest. With none, the mode's usual number.
    pub bots: Option<u32>,
    pub status: String,
    pub autosave: Autosave,
    mods: Vec<String>,
    library: Library,
    bundle: Arc<Bundle>,
    reloading: Option<JoinHandle<Library>>,
    watcher: Option<Watcher>,
    analysing: Option<JoinHandle<Findings>>,
    /// The versions of the text that were last analysed and last kept as a draft.
    analysed: Option<u64>,
    drafted: (u64, Instant),
}

impl Editor {
    const AUTOSAVE: Duration = Duration::from_secs(3);

    pub fn new(kit: Kit, mods: Vec<String>, file: Option<PathBuf>) -> Result<Self> {
        let library = Library::load(&kit.shelf, &kit.settings.disabled_mods, &mods, kit.stock.clone());
        let (work, bundle, autosave) =
            (files::blank(&library.content)?, Bundle::of(&library.content), Autosave::new(kit.shelf.home.clone()));
        let (playtest, arena, dialog, findings, trial, bots, status, reloading, analysing, analysed) =
            Default::default();
        let (watcher, drafted) = (Watcher::new().ok(), (0, Instant::now()));
        let mut editor = Self {
            playtest,
            kit,
            work,
            arena,
            dialog,
            findings,
            trial,
            bots,
            status,
            autosave,
            mods,
            library,
            bundle,
            reloading,
            watcher,
            analysing,
            analysed,
            drafted,
        };
        editor.kit.install(editor.library.content.clone());
        editor.aim_watcher();
        file.into_iter().for_each(|file| editor.run(Command::Open(file), &egui::Context::default()));
        editor.dialog = editor
            .dialog
            .take()
            .or(Autosave::abandoned(&editor.kit.shelf.home).map(|(draft, owner)| Dialog::Recover(draft, owner)));
        Ok(editor)
    }

    /// The mods to load: those of the command line, and the open level's own.
    fn extra_mods(&self) -> Vec<String> {
        self.mods
            .iter()
            .cloned()
            .chain(files::mod_folder(&self.work).ok().map(|folder| folder.display().to_string()))
            .collect()
    }

    fn aim_watcher(&mut self) {
        let folders = self.kit.shelf.folders(&Selection { mods: self.extra_mods(), ..Selection::default() });
        self.watcher
            .iter_mut()
            .for_each(|watcher| watcher.watch(folders.iter().cloned().chain(self.work.path.clone())));
    }

    pub fn reload_mods(&mut self) {
        self.aim_watcher();
        let (shelf, disabled, mods, stock) = (
            self.kit.shelf.clone(),
            self.kit.settings.disabled_mods.clone(),
            self.extra_mods(),
            self.kit.stock.clone(),
        );
        self.reloading = Some(std::thread::spawn(move || Library::load(&shelf, &disabled, &mods, stock)));
    }

    pub fn adopt(&mut self, work: Work) {
        (self.work, self.arena, self.findings, self.trial, self.analysing, self.analysed) =
            (work, Arena::default(), Findings::default(), None, None, None);
        self.status.clear();
        self.autosave.discard();
        self.reload_mods();
    }

    /// What serves the level as it is now, saved or not.
    pub fn recipe(&self) -> Recipe {
        let work = &self.work;
        let (path, bytes) = match &work.path {
            Some(path) => (path.clone(), work.document.bytes()),
            None => (
                self.kit.shelf.home.data.join("editor/playtest.ron"),
                crate::model::edits::qualify(work.document.text(), &work.content.names, &work.writer).into_bytes(),
            ),
        };
        let config = Config {
            name: work.reading.level.title.clone(),
            port: self.kit.settings.port,
            rotation: vec![path.display().to_string()],
            ..Config::default()
        };
        let own = self.library.active().into_iter().filter(|name| *name != work.writer);
        let mut recipe = Recipe {
            config,
            shelved: own.collect(),
            mods: self.mods.clone(),
            unsaved: Some((path, bytes.into())),
            alone: Some(1),
            ..Recipe::default()
        };
        recipe.overrides.bots = self.bots;
        recipe
    }

    /// Runs a command, asking first if it would lose unsaved work.
    pub fn run(&mut self, command: Command, egui: &egui::Context) {
        if self.work.dirty && matches!(command, Command::New | Command::Open(_) | Command::Quit) {
            self.dialog = Some(Dialog::Unsaved(command));
        } else if let Err(error) = self.force(command, egui) {
            self.fail(&error);
        }
    }

    pub fn force(&mut self, command: Command, egui: &egui::Context) -> Result<()> {
        let (shelf, work): (Shelf, _) = (self.kit.shelf.clone(), &mut self.work);
        work.document.seal();
        match command {
            Command::New => files::blank(&work.content).map(|work| self.adopt(work))?,
            Command::Open(target) => files::open(&shelf, &work.content, &target).map(|work| self.adopt(work))?,
            Command::Browse => self.dialog = Some(Dialog::Open(String::new(), files::Recent::read(&shelf.home).files)),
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
                self.dialog = Some(Dialog::Message(tf(
                    "The mod is packed in {1}. Others add it with: bicho install FILE.zip",
                    &[&packed.display().to_string()],
                )));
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
            Command::Delete => work.delete(),
            Command::SelectAll => work.select_all(),
            Command::Playtest | Command::Host => {
                let host = Host::start(
                    shelf,
                    Hosting { recipe: self.recipe(), listens: command == Command::Host, ..Hosting::default() },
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

    fn shortcuts(&mut self, egui: &egui::Context) {
        let typing = egui.text_edit_focused();
        let mut commands = Vec::new();
        for (_, _, command, modifiers, key) in Command::ALL.into_iter().filter(|(menu, ..)| !typing || *menu != "Edit")
        {
            commands.extend(
                egui.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(modifiers, key)))
                    .then_some(command),
            );
        }
        for event in egui.input(|input| input.events.clone()).into_iter().filter(|_| !typing) {
            match event {
                Event::Copy => commands.push(Command::Copy),
                Event::Cut => commands.push(Command::Cut),
                Event::Paste(text) => self.work.paste(&text, self.arena.pointer),
                Event::Key { key: Key::Y, pressed: true, modifiers, .. } if modifiers.command => {
                    commands.push(Command::Redo)
                }
                Event::Key { key, pressed: true, modifiers, .. } if !modifiers.command => {
                    self.key(key, modifiers.shift, &mut commands)
                }
                _ => {}
            }
        }
        if !typing {
            // The arrows nudge and Space plays, so no button may keep the focus.
            egui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        commands.into_iter().for_each(|command| self.run(command, egui));
    }

    fn key(&mut self, key: Key, shift: bool, commands: &mut Vec<Command>) {
        let arrows = [
            (Key::ArrowLeft, glam::Vec2::NEG_X),
            (Key::ArrowRight, glam::Vec2::X),
            (Key::ArrowUp, glam::Vec2::NEG_Y),
            (Key::ArrowDown, glam::Vec2::Y),
        ];
        if let Some((_, way)) = arrows.into_iter().find(|(arrow, _)| *arrow == key) {
            self.work.apply(&Edit::Move(self.work.selection.clone(), way * if shift { self.arena.grid } else { 1.0 }));
        }
        self.arena.tool =
            Tool::ALL.into_iter().find(|(.., own, _)| *own == key).map_or(self.arena.tool, |(tool, ..)| tool);
        match key {
            Key::Backspace => commands.push(Command::Delete),
            Key::Escape if self.arena.tool == Tool::Select => self.work.selection.clear(),
            Key::Escape => self.arena.tool = Tool::Select,
            Key::Space => self.arena.playing ^= true,
            Key::Home => (self.arena.view, self.work.tick) = (None, 0),
            _ => {}
        }
    }

    /// Follows files that change outside, analyses what has been edited, and keeps a draft.
    fn background(&mut self, egui: &egui::Context) {
        if self.watcher.as_ref().is_some_and(|watcher| watcher.wait(Duration::ZERO)) {
            self.reload_mods();
            let outside = self
                .work
                .path
                .as_deref()
                .and_then(|path| runtime::read_file(path).ok())
                .filter(|bytes| *bytes != self.work.saved);
            match outside {
                Some(bytes) if self.work.dirty => self.dialog = Some(Dialog::Changed(bytes, None)),
                Some(bytes) => self.take_outside(bytes),
                None => {}
            }
        }
        if let Some(Ok(library)) = self.reloading.take_if(|thread| thread.is_finished()).map(JoinHandle::join) {
            // While the level's own mod is broken, perhaps by this very level, the last good set goes on.
            if library.content.mod_named(&self.work.writer).is_some()
                || self.work.content.mod_named(&self.work.writer).is_none()
            {
                self.work.set_content(library.content.clone());
                self.bundle = Bundle::of(&library.content);
            }
            self.kit.install(library.content.clone());
            (self.library, self.analysed) = (library, None);
        }
        if let Some(Ok(findings)) = self.analysing.take_if(|thread| thread.is_finished()).map(JoinHandle::join) {
            self.findings = findings;
        }
        let (version, resting) = (self.work.document.version, !egui.input(|input| input.pointer.any_down()));
        self.trial.take_if(|(_, tried)| *tried != version);
        if resting && self.analysing.is_none() && self.analysed.replace(version) != Some(version) {
            self.analysing = Some(analysis::analyse(self.kit.shelf.clone(), self.recipe()));
        }
        if self.drafted.0 != version && self.drafted.1.elapsed() > Self::AUTOSAVE && resting {
            self.drafted = (version, Instant::now());
            match self.work.dirty.then(|| self.autosave.keep(&self.work)) {
                Some(Err(error)) => self.status = tf("No draft is kept: {1}", &[&format!("{error:#}")]),
                Some(Ok(())) => {}
                None => self.autosave.discard(),
            }
        }
        if self.analysing.is_some()
            || self.reloading.is_some()
            || self.trial.as_ref().is_some_and(|(trial, _)| trial.state().1.is_none())
        {
            egui.request_repaint_after(Duration::from_millis(100));
        }
    }

    /// Takes the file as it now is on disk, as a step that can be undone. One that does not parse is left alone.
    pub fn take_outside(&mut self, bytes: Vec<u8>) {
        let name = self.work.path.clone().unwrap_or_default().display().to_string();
        match crate::model::document::Document::open(&bicho::content::File::new(name, "", bytes.clone())) {
            Ok(outside) => {
                self.work.document.seal();
                self.work.document.replace(outside.text().to_owned());
                self.work.selection.clear();
                self.work.saved = bytes;
                self.work.refresh();
                self.status = t("The file changed on disk, and was reloaded");
            }
            Err(problem) => {
                self.dialog = Some(Dialog::Message(format!(
                    "{}\n\n{problem}",
                    t("The file changed on disk, and does not parse. Saving asks before it replaces that.")
                )))
            }
        }
    }
}

impl App for Editor {
    fn kit(&mut self) -> &mut Kit {
        &mut self.kit
    }

    fn frame(&mut self, ui: &mut Ui) {
        let egui = ui.ctx().clone();
        let name = self
            .work
            .path
            .as_ref()
            .and_then(|path| path.file_name())
            .map_or_else(|| self.work.reading.level.title.to_lowercase().into(), |name| name.to_string_lossy());
        let outcome = self
            .playtest
            .as_ref()
            .map(|(screen, _)| screen.connection.client().live().map_or("loading", |live| live.world().outcome.name()));
        let title = format!(
            "{}{name}{}{} - Bicho Hunt editor",
            if self.work.dirty { "*" } else { "" },
            outcome.map(|outcome| format!(" (playtest: {outcome})")).unwrap_or_default(),
            (self.playtest.as_ref().and_then(|(_, hosted)| hosted.host.address))
                .map(|address| format!(" on port {}", address.port()))
                .unwrap_or_default()
        );
        self.kit.wishes.title = Some(title);
        if let Some((screen, hosted)) = &mut self.playtest {
            self.kit.fit_ui(&egui);
            if screen.frame(ui, &mut self.kit, Some(hosted)).is_some() {
                self.playtest = None;
                egui.request_repaint();
            }
            return;
        }
        egui.set_zoom_factor(0.8 * self.kit.settings.ui_scale.0.clamp(0.7, 1.2));
        self.background(&egui);
        self.kit.show(&self.bundle);
        self.kit.audio.music(None);
        if self.dialog.is_some() {
            self.ask(&egui);
        } else {
            self.shortcuts(&egui);
        }
        self.bars(ui);
        egui::CentralPanel::no_frame()
            .show(ui, |ui| self.arena.show(ui, &mut self.work, &mut self.kit, &self.findings.openings));
        if !egui.input(|input| input.pointer.any_down()) && !egui.text_edit_focused() {
            self.work.document.seal();
        }
    }

    fn close_requested(&mut self) {
        self.playtest = None;
        self.run(Command::Quit, &egui::Context::default());
    }
}
