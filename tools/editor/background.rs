//! What goes on between edits: following files, reloading mods, analysing, and keeping a draft.

use std::{
    thread::JoinHandle,
    time::{Duration, Instant},
};

use bicho::{
    client::Bundle,
    runtime::{self, Selection},
    view::{
        Library,
        lang::{t, tf},
    },
};

use crate::{
    analysis::{self},
    app::Editor,
    dialogs::Dialog,
    files::{self},
};

impl Editor {
    const AUTOSAVE: Duration = Duration::from_secs(3);

    /// The mods to load: those of the command line, and the open level's own.
    fn extra_mods(&self) -> Vec<String> {
        self.mods
            .iter()
            .cloned()
            .chain(files::mod_folder(&self.work).ok().map(|folder| folder.display().to_string()))
            .collect()
    }

    pub fn aim_watcher(&mut self) {
        let folders = self.kit.shelf.folders(&Selection { mods: self.extra_mods(), ..Selection::default() });
        self.watcher.watch(folders.into_iter().chain(self.work.path.clone()));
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

    /// Follows files that change outside, analyses what has been edited, and keeps a draft.
    pub fn background(&mut self, egui: &egui::Context) {
        if self.watcher.wait(Duration::ZERO) {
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
