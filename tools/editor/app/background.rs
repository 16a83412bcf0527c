//! What goes on between edits: following files, reloading mods, analysing, and keeping a draft.

use std::{
    thread::JoinHandle,
    time::{Duration, Instant},
};

use bicho::{
    content::{Bundle, File},
    runtime::{self, Selection, Watcher},
    view::{
        ModLibrary,
        lang::{t, tf},
    },
};

use super::Editor;
use crate::{
    analysis::{self, Findings, Trial},
    dialogs::Dialog,
    files,
    model::document::Document,
};

const AUTOSAVE_INTERVAL: Duration = Duration::from_secs(3);
/// How often the window looks for a job's result.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct Jobs {
    watcher: Watcher,
    reloading: Option<JoinHandle<ModLibrary>>,
    analysing: Option<JoinHandle<Findings>>,
    /// The version of the text that was last analysed.
    analysed_version: Option<u64>,
    /// The version that was last kept as a draft, and when.
    drafted_version: u64,
    drafted_at: Instant,
}

impl Jobs {
    pub fn new() -> Self {
        Self {
            watcher: Watcher::new(),
            reloading: None,
            analysing: None,
            analysed_version: None,
            drafted_version: 0,
            drafted_at: Instant::now(),
        }
    }

    pub fn forget_analysis(&mut self) {
        self.analysing = None;
        self.analysed_version = None;
    }
}

/// The result of a thread, if it has finished.
fn poll<T>(thread: &mut Option<JoinHandle<T>>) -> Option<T> {
    thread.take_if(|thread| thread.is_finished())?.join().ok()
}

impl Editor {
    /// The mods to load beside the installed ones: those of the command line, and the open level's own.
    fn extra_mods(&self) -> Vec<String> {
        let mut mods = self.mods.clone();
        if let Ok(folder) = files::mod_folder(&self.work) {
            mods.push(folder.display().to_string());
        }
        mods
    }

    pub(super) fn watch_files(&mut self) {
        let selection = Selection {
            mods: self.extra_mods(),
            ..Selection::default()
        };
        let folders = self.context.repository.folders(&selection);
        self.jobs
            .watcher
            .watch(folders.into_iter().chain(self.work.path.clone()));
    }

    pub(super) fn reload_mods(&mut self) {
        self.watch_files();
        let repository = self.context.repository.clone();
        let disabled = self.context.settings.disabled_mods.clone();
        let mods = self.extra_mods();
        let stock = self.context.stock.clone();
        self.jobs.reloading = Some(std::thread::spawn(move || {
            ModLibrary::load(&repository, &disabled, &mods, stock)
        }));
    }

    /// Collects what has finished in the background, and starts what is due.
    pub(super) fn run_jobs(&mut self, egui: &egui::Context) {
        if self.jobs.watcher.wait(Duration::ZERO) {
            self.reload_mods();
            self.check_open_file();
        }
        if let Some(library) = poll(&mut self.jobs.reloading) {
            self.use_library(library);
        }
        if let Some(findings) = poll(&mut self.jobs.analysing) {
            self.findings = findings;
        }
        let version = self.work.document.version;
        self.trial.take_if(|trial| trial.version != version);
        let is_dragging = egui.input(|input| input.pointer.any_down());
        if !is_dragging {
            self.analyse_if_edited();
            self.keep_draft_if_due();
        }
        let is_waiting = self.jobs.analysing.is_some()
            || self.jobs.reloading.is_some()
            || self.trial.as_ref().is_some_and(Trial::is_running);
        if is_waiting {
            egui.request_repaint_after(POLL_INTERVAL);
        }
    }

    /// Follows the open level's file if something else has changed it.
    fn check_open_file(&mut self) {
        let Some(Ok(on_disk)) = self.work.path.as_deref().map(runtime::read_file) else {
            return;
        };
        if on_disk == self.work.saved {
            return;
        }
        if self.work.dirty {
            self.dialog = Some(Dialog::Changed {
                on_disk,
                then: None,
            });
        } else {
            self.load_changed_file(on_disk);
        }
    }

    fn use_library(&mut self, library: ModLibrary) {
        // While the level's own mod is broken, perhaps by this very level, the last good set goes on.
        let own_mod = &self.work.writer;
        let has_broken = library.content.mod_named(own_mod).is_none()
            && self.work.content.mod_named(own_mod).is_some();
        if !has_broken {
            self.work.set_content(library.content.clone());
            self.bundle = Bundle::of(&library.content);
        }
        self.context.install(library.content.clone());
        self.library = library;
        self.jobs.analysed_version = None;
    }

    fn analyse_if_edited(&mut self) {
        let version = Some(self.work.document.version);
        if self.jobs.analysing.is_none() && self.jobs.analysed_version != version {
            self.jobs.analysed_version = version;
            self.jobs.analysing = Some(analysis::start(
                self.context.repository.clone(),
                self.server_spec(),
            ));
        }
    }

    fn keep_draft_if_due(&mut self) {
        let version = self.work.document.version;
        if self.jobs.drafted_version == version
            || self.jobs.drafted_at.elapsed() <= AUTOSAVE_INTERVAL
        {
            return;
        }
        self.jobs.drafted_version = version;
        self.jobs.drafted_at = Instant::now();
        if !self.work.dirty {
            self.autosave.discard();
        } else if let Err(error) = self.autosave.keep(&self.work) {
            self.status = tf("No draft is kept: {1}", &[&format!("{error:#}")]);
        }
    }

    /// Takes the file as it now is on disk, as a step that can be undone. One that does not parse is left alone.
    pub(super) fn load_changed_file(&mut self, bytes: Vec<u8>) {
        let name = self
            .work
            .path
            .clone()
            .unwrap_or_default()
            .display()
            .to_string();
        match Document::open(&File::new(name, "", bytes.clone())) {
            Ok(on_disk) => {
                self.work.document.end_undo_step();
                self.work.document.replace(on_disk.text().to_owned());
                self.work.selection.clear();
                self.work.saved = bytes;
                self.work.refresh();
                self.status = t("The file changed on disk, and was reloaded");
            }
            Err(problem) => {
                let summary = t(
                    "The file changed on disk, and does not parse. Saving asks before it replaces that.",
                );
                self.dialog = Some(Dialog::Message(format!("{summary}\n\n{problem}")));
            }
        }
    }
}
