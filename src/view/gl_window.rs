//! A window that draws with OpenGL, for machines that have no other driver.
//!
//! ggez 0.10 does not tell wgpu of the display, and without that OpenGL cannot show a frame on X11 or Wayland.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ggez::winit::{
    event_loop::EventLoop,
    window::{Window, WindowAttributes},
};
use wgpu::{
    CommandEncoder, CurrentSurfaceTexture, Device, Queue, Surface, SurfaceConfiguration,
    TextureView,
};

use super::renderer::{self, FORMAT};

pub struct GlWindow {
    surface: Surface<'static>,
    config: SurfaceConfiguration,
    pub device: Device,
    pub queue: Queue,
    pub window: Arc<Window>,
}

impl GlWindow {
    pub fn open(events: &EventLoop<()>, attributes: WindowAttributes) -> Result<Self> {
        #[expect(
            deprecated,
            reason = "as in ggez, the window is made before the event loop runs"
        )]
        let window = Arc::new(events.create_window(attributes)?);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::GL,
            ..wgpu::InstanceDescriptor::new_with_display_handle(Box::new(
                events.owned_display_handle(),
            ))
        });
        let surface = instance.create_surface(window.clone())?;
        let adapter = renderer::find_adapter(&instance, Some(&surface))?;
        let (device, queue) = renderer::open_device(&adapter)?;
        ensure!(
            surface.get_capabilities(&adapter).formats.contains(&FORMAT),
            "it has no sRGB frames"
        );
        let default = surface
            .get_default_config(&adapter, 1, 1)
            .context("it cannot draw in a window")?;
        let config = SurfaceConfiguration {
            format: FORMAT,
            ..default
        };
        let mut opened = Self {
            surface,
            config,
            device,
            queue,
            window,
        };
        opened.fit_to_window();
        Ok(opened)
    }

    pub fn fit_to_window(&mut self) {
        let size = self.window.inner_size();
        self.config.width = size.width.max(1);
        self.config.height = size.height.max(1);
        self.surface.configure(&self.device, &self.config);
    }

    /// Shows what `draw` records. If the window has no frame to give just now, this one is skipped.
    pub fn present(&mut self, draw: impl FnOnce(&mut CommandEncoder, &TextureView)) {
        let (CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            return self.fit_to_window();
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        draw(
            &mut encoder,
            &frame.texture.create_view(&Default::default()),
        );
        self.queue.submit([encoder.finish()]);
        frame.present();
    }
}
