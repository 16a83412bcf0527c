//! The window's device, and the frame that puts egui over the canvas.

use anyhow::{Result, anyhow};
use ggez::{
    conf::{Backend, WindowMode, WindowSetup},
    graphics::Image,
    winit::event_loop::EventLoop,
};

use super::{
    draw::{
        Canvas,
        gpu::{self, Gpu},
    },
    theme,
};

/// ggez's window and device, with our pipelines and egui's on them.
pub struct Screen {
    pub ggez: ggez::Context,
    pub egui: egui::Context,
    pub gpu: Gpu,
    renderer: egui_wgpu::Renderer,
    atlas_id: egui::TextureId,
}

impl Screen {
    pub fn open(title: &str, size: [u32; 2], visible: bool) -> Result<(Self, EventLoop<()>)> {
        let mode = WindowMode::default()
            .dimensions(size[0] as f32, size[1] as f32)
            .min_dimensions(320.0, 240.0)
            .resizable(true)
            .visible(visible);
        let builder = ggez::ContextBuilder::new("bicho-hunt", "").with_conf_file(false).backend(Backend::OnlyPrimary);
        let (ggez, events) = builder.window_setup(WindowSetup::default().title(title)).window_mode(mode).build().map_err(|error| match error {
            ggez::GameError::GraphicsInitializationError | ggez::GameError::RequestDeviceError(_) => {
                anyhow!("no Vulkan, Metal or DirectX 12 driver was found\non Debian or Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers")
            }
            other => anyhow!("cannot open a window, as there seems to be no display: {other}\nrun it on a desktop with DISPLAY set, or under xvfb-run; `bicho serve` needs no window"),
        })?;
        let (wgpu, format) = (ggez.gfx.wgpu(), ggez.gfx.surface_format());
        let gpu = Gpu::new(&wgpu.device, &wgpu.queue, format);
        let mut renderer = egui_wgpu::Renderer::new(&wgpu.device, format, egui_wgpu::RendererOptions::default());
        let atlas_id =
            renderer.register_native_texture_with_sampler_options(&wgpu.device, &gpu.atlas_view, gpu::sampling());
        Ok((Self { ggez, egui: theme::context(), gpu, renderer, atlas_id }, events))
    }

    /// Lets a canvas's pictures be shown in the UI.
    pub fn adopt(&self, canvas: &mut Canvas) {
        canvas.atlas.texture = self.atlas_id;
    }

    pub(super) fn keep_textures(&mut self, changes: &egui::TexturesDelta) {
        let wgpu = self.ggez.gfx.wgpu();
        changes.set.iter().for_each(|(id, delta)| self.renderer.update_texture(&wgpu.device, &wgpu.queue, *id, delta));
    }

    /// Draws a canvas and the UI over it, in the window or on an image.
    pub fn paint(&mut self, canvas: &mut Canvas, output: egui::FullOutput, target: Option<&Image>) -> Result<()> {
        self.keep_textures(&output.textures_delta);
        let gfx = &mut self.ggez.gfx;
        gfx.begin_frame()?;
        let (device, queue, target) =
            (gfx.wgpu().device.clone(), gfx.wgpu().queue.clone(), target.unwrap_or(gfx.frame()).clone());
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.width(), target.height()],
            pixels_per_point: output.pixels_per_point,
        };
        let shapes = self.egui.tessellate(output.shapes, output.pixels_per_point);
        if let Some(encoder) = gfx.commands() {
            self.gpu.draw(canvas, encoder, target.wgpu(), output.pixels_per_point);
            self.renderer.update_buffers(&device, &queue, encoder, &shapes, &screen);
            self.renderer.render(
                &mut gpu::begin(encoder, target.wgpu(), false, None).forget_lifetime(),
                &shapes,
                &screen,
            );
        }
        gfx.end_frame()?;
        output.textures_delta.free.iter().for_each(|id| self.renderer.free_texture(id));
        Ok(())
    }
}
