//! The editor's state, and one frame of its window.

mod actions;
mod background;
mod shortcuts;

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use background::Jobs;
use bicho::{
    content::Bundle,
    runtime::ServerSpec,
    server::Config,
    view::{
        App, AppContext, ModLibrary,
        game::{GameScreen, Hosted},
    },
};
use egui::{Panel, ScrollArea, Ui, vec2};

use crate::{
    analysis::{Findings, Trial},
    arena::{Arena, Tool},
    commands::Command,
    dialogs::Dialog,
    drafts::{AbandonedDraft, Autosave},
    files,
    model::edits,
    panels::{forms, menu_bar, palette, problems, timeline},
    work::Work,
};

/// The level being played in the editor's window.
struct Playtest {
    /// Declared before `server`, so that the player leaves before the server stops.
    screen: GameScreen,
    server: Hosted,
}

pub struct Editor {
    playtest: Option<Playtest>,
    pub context: AppContext,
    pub work: Work,
    pub arena: Arena,
    pub dialog: Option<Dialog>,
    pub autosave: Autosave,
    findings: Findings,
    trial: Option<Trial>,
    /// For the playtest. With none, the mode's usual number.
    bots: Option<u32>,
    /// A line of news beside the menus.
    status: String,
    /// Mods that the command line names.
    mods: Vec<String>,
    library: ModLibrary,
    /// The pictures of `work`'s content.
    bundle: Arc<Bundle>,
    jobs: Jobs,
}

impl Editor {
    pub fn new(mut context: AppContext, mods: Vec<String>, file: Option<PathBuf>) -> Result<Self> {
        let library = ModLibrary::load(
            &context.repository,
            &context.settings.disabled_mods,
            &mods,
            context.stock.clone(),
        );
        context.install(library.content.clone());
        let mut editor = Self {
            playtest: None,
            work: files::blank(&library.content)?,
            arena: Arena::default(),
            dialog: None,
            autosave: Autosave::new(context.repository.home.clone()),
            findings: Findings::default(),
            trial: None,
            bots: None,
            status: String::new(),
            mods,
            bundle: Bundle::of(&library.content),
            library,
            jobs: Jobs::new(),
            context,
        };
        editor.watch_files();
        if let Some(file) = file {
            editor.run(Command::Open(file), &egui::Context::default());
        }
        if editor.dialog.is_none() {
            editor.dialog =
                AbandonedDraft::find(&editor.context.repository.home).map(Dialog::Recover);
        }
        Ok(editor)
    }

    /// Closes the open level, and starts on another.
    fn switch_to(&mut self, work: Work) {
        self.work = work;
        self.arena = Arena::default();
        self.findings = Findings::default();
        self.trial = None;
        self.jobs.forget_analysis();
        self.status.clear();
        self.autosave.discard();
        self.reload_mods();
    }

    /// What serves the level as it is now, saved or not.
    fn server_spec(&self) -> ServerSpec {
        let work = &self.work;
        let stand_in = self
            .context
            .repository
            .home
            .data
            .join("editor/playtest.ron");
        let path = work.path.clone().unwrap_or(stand_in);
        let bytes = match work.path {
            Some(_) => work.document.bytes(),
            // Outside any mod, the level's ids need their prefix.
            None => {
                edits::qualify(work.document.text(), &work.content.names, &work.writer).into_bytes()
            }
        };
        let config = Config {
            name: work.parsed.level.title.clone(),
            port: self.context.settings.port,
            rotation: vec![path.display().to_string()],
            ..Config::default()
        };
        // The level's own mod is loaded from where the level is.
        let mut listed_mods = self.library.active();
        listed_mods.retain(|name| *name != work.writer);
        let mut spec = ServerSpec {
            config,
            listed_mods,
            mods: self.mods.clone(),
            unsaved: Some((path, bytes.into())),
            alone: Some(1),
            ..ServerSpec::default()
        };
        spec.overrides.bots = self.bots;
        spec
    }

    fn window_title(&self) -> String {
        let mut title = String::from(if self.work.dirty { "*" } else { "" });
        match self.work.path.as_ref().and_then(|path| path.file_name()) {
            Some(name) => title += &name.to_string_lossy(),
            None => title += &self.work.parsed.level.title.to_lowercase(),
        }
        if let Some(playtest) = &self.playtest {
            let client = playtest.screen.connection.client();
            let outcome = client
                .predictor()
                .map_or("loading", |predictor| predictor.world().outcome.name());
            title += &format!(" (playtest: {outcome})");
            if let Some(address) = playtest.server.host.address {
                title += &format!(" on port {}", address.port());
            }
        }
        title + " - Bicho Hunt editor"
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
        ui.spacing_mut().button_padding = vec2(9.0, 3.0);
        let chosen =
            Panel::top("menus").show(ui, |ui| menu_bar::show(ui, &mut self.bots, &self.status));
        if let Some(command) = chosen.inner {
            self.run(command, &ui.ctx().clone());
        }
        Panel::left("palette")
            .resizable(false)
            .exact_size(236.0)
            .show(ui, |ui| {
                let atlas = &self.context.canvas.atlas;
                ScrollArea::vertical().show(ui, |ui| {
                    palette::show(ui, &mut self.arena, &self.work, atlas)
                });
            });
        Panel::right("forms")
            .resizable(false)
            .exact_size(350.0)
            .show(ui, |ui| {
                if let Some(cause) = problems::show(ui, &self.work, &self.findings) {
                    self.work.selection = cause;
                    self.arena.tool = Tool::Select;
                }
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| forms::show(ui, &mut self.work));
            });
        Panel::bottom("timeline").show(ui, |ui| {
            let wants_trial = timeline::show(
                ui,
                &mut self.work,
                &mut self.arena,
                &self.findings.openings,
                self.trial.as_ref(),
            );
            if wants_trial {
                let repository = self.context.repository.clone();
                self.trial = Some(Trial::start(
                    repository,
                    self.server_spec(),
                    self.work.document.version,
                ));
            }
        });
        egui::CentralPanel::no_frame().show(ui, |ui| {
            self.arena.show(
                ui,
                &mut self.work,
                &mut self.context,
                &self.findings.openings,
            )
        });
    }
}

impl App for Editor {
    fn context(&mut self) -> &mut AppContext {
        &mut self.context
    }

    fn frame(&mut self, ui: &mut Ui) {
        let egui = ui.ctx().clone();
        self.context.wishes.title = Some(self.window_title());
        if let Some(playtest) = &mut self.playtest {
            self.context.fit_ui(&egui);
            let exit = playtest
                .screen
                .update(ui, &mut self.context, Some(&playtest.server));
            if exit.is_some() {
                self.playtest = None;
                egui.request_repaint();
            }
            return;
        }
        egui.set_zoom_factor(0.8 * self.context.settings.ui_scale.0.clamp(0.7, 1.2));
        self.run_jobs(&egui);
        self.context.show(&self.bundle);
        self.context.audio.music(None);
        if self.dialog.is_some() {
            self.show_dialog(&egui);
        } else {
            self.handle_shortcuts(&egui);
        }
        self.show_panels(ui);
        // A whole drag, or all that is typed in a field, is undone as one.
        if !egui.input(|input| input.pointer.any_down()) && !egui.text_edit_focused() {
            self.work.document.end_undo_step();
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
