//! What every screen shares: the canvas, sound, devices, settings and progress.

use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::{Audio, Devices, Progress, Settings, Wishes, draw::Canvas, lang, theme::Fallbacks};
use crate::{
    client::Bundle,
    content::{Content, picture},
    runtime::{Selection, Shelf, lock},
};

pub struct Kit {
    pub shelf: Shelf,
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
    /// The window is minimised or covered.
    pub hidden: bool,
    /// Since the last frame.
    pub seconds: f32,
    /// As they are on disk.
    saved: (Settings, Progress),
    /// The language that `lang` has.
    language: Option<String>,
    fallbacks: Fallbacks,
    /// The player has been told that saving fails.
    warned: bool,
}

impl Kit {
    pub fn new(shelf: Shelf, audio: Audio, devices: Devices) -> Result<Self> {
        let stock = Shelf { checkout: None, ..shelf.clone() }.load(&Selection::default())?.content;
        let ((settings, bad_settings), (progress, bad_progress)) =
            (shelf.home.recover::<Settings>(Settings::FILE), shelf.home.recover::<Progress>(Progress::FILE));
        lang::choose(&settings.language, &stock.catalog);
        let problems = bad_settings.iter().chain(&bad_progress).inspect(|text| tracing::warn!("{}", text.render(None)));
        let messages: Vec<String> = problems.map(lang::own).collect();
        Ok(Self {
            shelf,
            stock_bundle: Bundle::of(&stock),
            installed: Arc::new(Mutex::new(stock.clone())),
            stock,
            canvas: Canvas::default(),
            audio,
            devices,
            saved: (settings.clone(), progress.clone()),
            settings,
            progress,
            wishes: Wishes::default(),
            messages,
            hidden: false,
            seconds: 0.0,
            language: None,
            warned: false,
            fallbacks: Fallbacks::find(),
        })
    }

    pub(super) fn icon(&self) -> Option<image::RgbaImage> {
        let sprite = self.stock.names.picture("app_icon", crate::content::BASE).ok()?.sprite;
        picture::decode(&self.stock.blobs[&self.stock.catalog.pictures[sprite.index()]?.hash]).ok()
    }

    /// Takes more content to translate by and to spare downloads with.
    pub fn install(&mut self, content: Arc<Content>) {
        (*lock(&self.installed), self.language) = (content, None);
    }

    /// Makes pictures and sounds mean this bundle's.
    pub fn show(&mut self, bundle: &Arc<Bundle>) {
        self.canvas.atlas.show(bundle, false);
        self.audio.show(bundle);
    }

    /// Sizes the UI so that the window is 1024 × 768 points, or wider or taller, whatever its pixels.
    pub fn fit_ui(&self, egui: &egui::Context) {
        let window = egui.content_rect().size() * egui.zoom_factor();
        let zoom = (window.x / 1024.0).min(window.y / 768.0) * self.settings.ui_scale.0.clamp(0.7, 1.2);
        if (zoom / egui.zoom_factor() - 1.0).abs() > 0.002 && zoom > 0.1 {
            egui.set_zoom_factor(zoom);
        }
    }

    pub(super) fn begin_frame(&mut self, egui: &egui::Context) {
        self.canvas.clear();
        self.fallbacks.install(egui);
        self.seconds = egui.input(|input| input.unstable_dt).min(0.1);
        if self.language.as_ref() != Some(&self.settings.language) {
            lang::choose(self.language.insert(self.settings.language.clone()), &lock(&self.installed).catalog);
        }
        self.settings.full_screen ^= self.devices.was_pressed("F11");
        let mut mixer = lock(&self.audio.mixer);
        (mixer.effects_volume, mixer.music_volume) = (self.settings.effects_volume.0, self.settings.music_volume.0);
    }

    pub(super) fn end_frame(&mut self, egui: &egui::Context) {
        self.devices.end_frame();
        if self.wishes.grab_mouse {
            egui.set_cursor_icon(egui::CursorIcon::None);
        }
        if !egui.input(|input| input.pointer.any_down()) || self.wishes.quit {
            self.save();
        }
    }

    /// Writes the settings and the progress if they have changed.
    fn save(&mut self) {
        let (home, mut results) = (&self.shelf.home, Vec::new());
        if self.saved.0 != self.settings {
            self.saved.0 = self.settings.clone();
            results.push(home.write(Settings::FILE, &self.settings));
        }
        if self.saved.1 != self.progress {
            self.saved.1 = self.progress.clone();
            results.push(home.write(Progress::FILE, &self.progress));
        }
        for error in results.into_iter().filter_map(Result::err) {
            tracing::warn!("{error:#}");
            self.messages.extend((!std::mem::replace(&mut self.warned, true)).then(|| format!("{error:#}")));
        }
    }
}
