//! Exporting a clip from the window: the form, and the work in the background.

use std::{ops::RangeInclusive, path::PathBuf, sync::Arc, thread::JoinHandle};

use anyhow::{Result, anyhow};
use egui::Context;

use super::{
    Viewing,
    clip::{Clip, Format, Progress},
    encoders,
};
use crate::{
    replay::Replay,
    runtime::{crash, replays, unix_time},
    view::{
        AppContext,
        game::hud::clock,
        lang::{t, tf},
        theme,
    },
    world::units::TICKS_PER_SECOND,
};

pub(super) struct ExportForm {
    pub format: Format,
    pub shows_chat: bool,
    has_ffmpeg: bool,
}

impl ExportForm {
    pub fn new() -> Self {
        Self {
            format: Format::Gif,
            shows_chat: false,
            has_ffmpeg: encoders::has_ffmpeg(),
        }
    }

    /// Returns whether to export, once that is answered.
    pub fn show(&mut self, egui: &Context, span: &RangeInclusive<u32>) -> Option<bool> {
        let [from, to] = [span.start(), span.end()].map(|tick| clock(tick / TICKS_PER_SECOND));
        let title = tf("A clip from {1} to {2}", &[&from, &to]);
        let formats: Vec<_> = Format::ALL
            .into_iter()
            .filter(|format| self.has_ffmpeg || !format.needs_ffmpeg())
            .map(|format| (format, format.extension().to_uppercase()))
            .collect();
        let button = theme::dialog(egui, &title, &[&t("Export"), &t("Cancel")], |ui| {
            theme::in_order(ui);
            theme::row(ui, &t("Format"), 120.0, |ui| {
                theme::chooser(ui, &mut self.format, &formats)
            });
            ui.checkbox(&mut self.shows_chat, t("With the chat"));
            if !self.has_ffmpeg {
                theme::note(ui, &t("Install ffmpeg to export video with sound."));
            }
        })?;
        Some(button == 0)
    }
}

/// Dropping it cancels it.
pub struct Export {
    output: PathBuf,
    progress: Arc<Progress>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Export {
    /// The file goes in the home's folder of clips.
    pub fn start(
        replay: Arc<Replay>,
        ticks: RangeInclusive<u32>,
        viewing: Viewing,
        format: Format,
        context: &AppContext,
    ) -> Self {
        let name = format!("{}.{}", replays::timestamp(unix_time()), format.extension());
        let output = context.repository.home.data.join("clips").join(name);
        let clip = Clip {
            replay,
            ticks,
            viewing,
            size: None,
            language: context.settings.language.clone(),
            installed: context.stock.catalog.clone(),
            output: output.clone(),
        };
        let progress = Arc::<Progress>::default();
        let shared = progress.clone();
        let thread = std::thread::spawn(move || crash::catch(|| clip.export(&shared))?);
        Self {
            output,
            progress,
            thread: Some(thread),
        }
    }

    pub fn share(&self) -> f32 {
        self.progress.share()
    }

    pub(super) fn show_dialog(&self, egui: &Context) {
        let bar =
            |ui: &mut egui::Ui| _ = ui.add(egui::ProgressBar::new(self.share()).show_percentage());
        if theme::dialog(egui, &t("Saving the clip…"), &[&t("Cancel")], bar).is_some() {
            self.progress.cancel();
        }
        egui.request_repaint_after_secs(0.2);
    }

    /// Returns whether it is over. The player has then been told how it went.
    pub fn poll(&mut self, context: &mut AppContext) -> bool {
        if !self.thread.as_ref().is_none_or(JoinHandle::is_finished) {
            return false;
        }
        match self.wait() {
            Ok(()) => context.notify(tf(
                "The clip is in {1}",
                &[&self.output.display().to_string()],
            )),
            Err(_) if self.progress.is_cancelled() => {}
            Err(failure) => context.notify(tf(
                "The clip was not saved: {1}",
                &[&format!("{failure:#}")],
            )),
        }
        true
    }

    pub fn wait(&mut self) -> Result<()> {
        let Some(thread) = self.thread.take() else {
            return Ok(());
        };
        thread
            .join()
            .unwrap_or_else(|_| Err(anyhow!("its thread has crashed")))
    }
}

impl Drop for Export {
    fn drop(&mut self) {
        self.progress.cancel();
        _ = self.wait();
    }
}
