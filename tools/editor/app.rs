//! The editor's state, and one frame of its window.

use std::{path::PathBuf, sync::Arc, thread::JoinHandle, time::Instant};

use anyhow::Result;
use bicho::{
    client::Bundle,
    runtime::{ServerSpec, Watcher},
    server::Config,
    view::{
        App, AppContext, Library,
        game::{GameScreen, Hosted},
    },
};
use egui::Ui;

use crate::{
    analysis::{Findings, Trial},
    arena::Arena,
    commands::Command,
    dialogs::Dialog,
    files::{self, Autosave},
    work::Work,
};

pub struct Editor {
    /// The screen comes first, so that the player leaves before the server stops.
    pub playtest: Option<(GameScreen, Hosted)>,
    pub kit: AppContext,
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
    pub mods: Vec<String>,
    pub library: Library,
    pub bundle: Arc<Bundle>,
    pub reloading: Option<JoinHandle<Library>>,
    pub watcher: Watcher,
    pub analysing: Option<JoinHandle<Findings>>,
    /// The versions of the text that were last analysed and last kept as a draft.
    pub analysed: Option<u64>,
    pub drafted: (u64, Instant),
}

impl Editor {
    pub fn new(kit: AppContext, mods: Vec<String>, file: Option<PathBuf>) -> Result<Self> {
        let library = Library::load(&kit.shelf, &kit.settings.disabled_mods, &mods, kit.stock.clone());
        let (work, bundle, autosave) =
            (files::blank(&library.content)?, Bundle::of(&library.content), Autosave::new(kit.shelf.home.clone()));
        let (playtest, arena, dialog, findings, trial, bots, status, reloading, analysing, analysed) =
            Default::default();
        let (watcher, drafted) = (Watcher::new(), (0, Instant::now()));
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

    pub fn adopt(&mut self, work: Work) {
        (self.work, self.arena, self.findings, self.trial, self.analysing, self.analysed) =
            (work, Arena::default(), Findings::default(), None, None, None);
        self.status.clear();
        self.autosave.discard();
        self.reload_mods();
    }

    /// What serves the level as it is now, saved or not.
    pub fn recipe(&self) -> ServerSpec {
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
        let mut recipe = ServerSpec {
            config,
            shelved: own.collect(),
            mods: self.mods.clone(),
            unsaved: Some((path, bytes.into())),
            alone: Some(1),
            ..ServerSpec::default()
        };
        recipe.overrides.bots = self.bots;
        recipe
    }
}

impl App for Editor {
    fn kit(&mut self) -> &mut AppContext {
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

    fn keep_unsaved_work(&mut self) {
        if self.work.dirty
            && let Err(failure) = self.autosave.keep(&self.work)
        {
            tracing::error!("{failure:#}");
        }
    }

    fn close_requested(&mut self) {
        self.playtest = None;
        self.run(Command::Quit, &egui::Context::default());
    }
}
