//! What every screen shares: the canvas, sound, devices, settings and progress.

use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::{
    Audio, Devices, Progress, Settings, Wishes, draw::Canvas, lang, notices::Notices,
    replay::Export, theme::Fallbacks,
};
use crate::{
    content::{Bundle, Content, picture},
    runtime::{ModRepository, Selection, SyncedFile, lock},
};

pub struct AppContext {
    pub repository: ModRepository,
    /// The stock game as it is built in, which always loads.
    pub stock: Arc<Content>,
    pub stock_bundle: Arc<Bundle>,
    /// All that is installed, which a server need not send.
    pub installed: Arc<Mutex<Arc<Content>>>,
    pub canvas: Canvas,
    pub audio: Audio,
    pub devices: Devices,
    pub settings: Settings,
    pub progress: Progress,
    pub wishes: Wishes,
    /// Things that the player must be told, oldest first.
    pub messages: Vec<String>,
    /// The clip that is being saved while play goes on.
    pub clip: Option<Export>,
    notices: Notices,
    /// The window is minimised or covered.
    pub hidden: bool,
    /// Since the last frame.
    pub seconds: f32,
    settings_file: SyncedFile<Settings>,
    progress_file: SyncedFile<Progress>,
    /// The language that `lang` has.
    language: Option<String>,
    fallbacks: Fallbacks,
    /// The failures to save that the player has been told of.
    known_save_failures: Vec<String>,
}

impl AppContext {
    pub fn new(repository: ModRepository, audio: Audio, devices: Devices) -> Result<Self> {
        let stock = ModRepository {
            checkout: None,
            ..repository.clone()
        }
        .load(&Selection::default())?
        .content;
        let (settings, bad_settings) = repository.home.recover::<Settings>(Settings::FILE);
        let (progress, bad_progress) = repository.home.recover::<Progress>(Progress::FILE);
        lang::choose(&settings.language, &stock.catalog);
        let problems = bad_settings
            .iter()
            .chain(&bad_progress)
            .inspect(|text| tracing::warn!("{}", text.render(None)));
        let messages: Vec<String> = problems.map(lang::own).collect();
        Ok(Self {
            settings_file: SyncedFile::new(&repository.home, Settings::FILE, &settings),
            progress_file: SyncedFile::new(&repository.home, Progress::FILE, &progress),
            repository,
            stock_bundle: Bundle::of(&stock),
            installed: Arc::new(Mutex::new(stock.clone())),
            stock,
            canvas: Canvas::default(),
            audio,
            devices,

            settings,
            progress,
            wishes: Wishes::default(),
            messages,
            clip: None,
            notices: Notices::default(),
            hidden: false,
            seconds: 0.0,
            language: None,
            known_save_failures: Vec::new(),
            fallbacks: Fallbacks::find(),
        })
    }

    pub(super) fn icon(&self) -> Option<image::RgbaImage> {
        let sprite = self
            .stock
            .names
            .picture("app_icon", crate::content::BASE)
            .ok()?
            .sprite;
        picture::decode(&self.stock.blobs[&self.stock.catalog.pictures[sprite.index()]?.hash]).ok()
    }

    /// Takes more content to translate by and to spare downloads with.
    pub fn install(&mut self, content: Arc<Content>) {
        *lock(&self.installed) = content;
        self.language = None;
    }

    /// Tells the player something in passing, without holding up what they are doing.
    pub fn notify(&mut self, text: String) {
        self.notices.push(text);
    }

    /// Makes pictures and sounds mean this bundle's.
    pub fn show(&mut self, bundle: &Arc<Bundle>) {
        self.canvas.atlas.show(bundle, false);
        self.audio.show(bundle);
    }

    /// Sizes the UI so that the window is 1024 × 768 points, or wider or taller, whatever its pixels.
    pub fn fit_ui(&self, egui: &egui::Context) {
        let window = egui.content_rect().size() * egui.zoom_factor();
        let zoom =
            (window.x / 1024.0).min(window.y / 768.0) * self.settings.ui_scale.0.clamp(0.7, 1.2);
        if (zoom / egui.zoom_factor() - 1.0).abs() > 0.002 && zoom > 0.1 {
            egui.set_zoom_factor(zoom);
        }
    }

    pub(super) fn begin_frame(&mut self, egui: &egui::Context) {
        self.canvas.atlas.pixels_per_point = egui.pixels_per_point();
        self.canvas.clear();
        self.fallbacks.install(egui);
        self.seconds = egui.input(|input| input.unstable_dt).min(0.1);
        if self.language.as_ref() != Some(&self.settings.language) {
            lang::choose(
                self.language.insert(self.settings.language.clone()),
                &lock(&self.installed).catalog,
            );
        }
        self.settings.full_screen ^= self.devices.was_pressed("F11");
        let mut mixer = lock(&self.audio.mixer);
        mixer.effects_volume = self.settings.effects_volume.0;
        mixer.music_volume = self.settings.music_volume.0;
    }

    pub(super) fn end_frame(&mut self, egui: &egui::Context) {
        if let Some(mut clip) = self.clip.take()
            && !clip.poll(self)
        {
            self.clip = Some(clip);
        }
        self.notices
            .show(egui, self.clip.as_ref().map(Export::share));
        self.devices.end_frame();
        if self.wishes.grab_mouse {
            egui.set_cursor_icon(egui::CursorIcon::None);
        }
        if !egui.input(|input| input.pointer.any_down()) || self.wishes.quit {
            self.save();
        }
    }

    /// Has the settings and the progress written if they have changed.
    fn save(&mut self) {
        if self.settings_file.differs_from(&self.settings) {
            self.settings_file.submit(&self.settings);
        }
        if self.progress_file.differs_from(&self.progress) {
            self.progress_file.submit(&self.progress);
        }
        // What another window wins counts here at once. Its settings, such as a full screen, stay its own.
        if let Some(progress) = self.progress_file.poll_changes() {
            self.progress = progress;
        }
        for outcome in [
            self.settings_file.poll_outcome(),
            self.progress_file.poll_outcome(),
        ] {
            if let Some(Err(failure)) = outcome
                && self.report_save_failure(&failure)
            {
                tracing::warn!("{failure}");
            }
        }
    }

    /// Tells the player, unless they know. Returns whether it was news.
    pub(super) fn report_save_failure(&mut self, failure: &str) -> bool {
        // The name of a temporary file, which differs each time, may follow.
        let gist = failure.split(": ").next().unwrap_or(failure).to_owned();
        let is_news = !self.known_save_failures.contains(&gist);
        if is_news {
            self.known_save_failures.push(gist);
            self.messages.push(lang::tf(
                "Saving failed, and will be tried again: {1}",
                &[failure],
            ));
        }
        is_news
    }

    /// Waits until the settings, the progress and a clip are stored. It is an error if they cannot be.
    pub fn close_files(&mut self) -> Result<()> {
        self.save();
        let settings_saved = self.settings_file.close();
        let progress_saved = self.progress_file.close();
        let clip_saved = self.clip.take().map_or(Ok(()), |mut clip| clip.wait());
        progress_saved.and(settings_saved).and(clip_saved)
    }
}
