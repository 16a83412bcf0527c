//! Draws pictures with no window: screenshots, and the frames of clips.

use std::sync::Arc;

use anyhow::Result;
use egui::{Rect, Ui};

use super::{Renderer, draw::Canvas, lang, theme::Fallbacks};
use crate::content::{Bundle, Catalog};

/// egui needs a pass to measure and time to fade in, and the atlas one to load a picture and one to sharpen it.
const SETTLING_PASSES: u32 = 4;

pub(super) struct Offscreen {
    renderer: Renderer,
    canvas: Canvas,
    size: [u32; 2],
    passes: u32,
}

impl Offscreen {
    /// The game's own texts are translated by `installed`.
    pub fn new(size: [u32; 2], language: &str, installed: &Catalog) -> Result<Self> {
        let renderer = Renderer::headless()?;
        let mut canvas = Canvas::default();
        renderer.adopt(&mut canvas);
        lang::choose(language, installed);
        // Names and chat may be in any script, whatever the language.
        Fallbacks::find().wait(&renderer.egui);
        canvas.atlas.pixels_per_point = (size[0] as f32 / 1024.0).min(size[1] as f32 / 768.0);
        Ok(Self {
            renderer,
            canvas,
            size,
            passes: 0,
        })
    }

    /// `draw` is called until all its pictures have loaded, and must draw the same each time.
    pub fn shoot(
        &mut self,
        bundle: &Arc<Bundle>,
        mut draw: impl FnMut(&Ui, &mut Canvas),
    ) -> Result<image::RgbaImage> {
        let most_passes = self.passes + SETTLING_PASSES;
        loop {
            self.canvas.atlas.show(bundle, true);
            let output = self.renderer.egui.run_ui(self.input(), |ui| {
                self.canvas.clear();
                draw(ui, &mut self.canvas);
            });
            self.renderer.keep_textures(&output.textures_delta);
            self.canvas.review_pictures();
            self.passes += 1;
            let has_settled = self.passes >= SETTLING_PASSES && !self.canvas.atlas.is_loading();
            if has_settled || self.passes == most_passes {
                return self.renderer.capture(&mut self.canvas, output, self.size);
            }
        }
    }

    fn input(&self) -> egui::RawInput {
        let scale = self.canvas.atlas.pixels_per_point;
        let size = egui::vec2(self.size[0] as f32, self.size[1] as f32) / scale;
        let mut input = egui::RawInput {
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, size)),
            time: Some(self.passes.into()),
            ..Default::default()
        };
        let viewport = input.viewports.entry(egui::ViewportId::ROOT).or_default();
        viewport.native_pixels_per_point = Some(scale);
        input
    }
}
