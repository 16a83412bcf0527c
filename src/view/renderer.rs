//! Draws a canvas with the UI over it. It needs a graphics device, and no window.

use anyhow::{Context, Result, anyhow};
use image::RgbaImage;
use wgpu::{Backends, CommandEncoder, Device, Queue, TextureFormat, TextureView};

use super::{
    draw::{
        Canvas,
        gpu::{self, Gpu},
    },
    theme,
};
use crate::runtime::crash;

/// The format of ggez's frame, whatever the window's own is. Pictures that are saved use it too, and so look the same.
pub const FORMAT: TextureFormat = TextureFormat::Bgra8UnormSrgb;

/// Tries each of this system's graphics back ends in turn, OpenGL last. A driver that crashes counts as one that fails.
pub(super) fn first_backend<T>(mut open: impl FnMut(Backends) -> Result<T>) -> Result<T> {
    let mut failures = Vec::new();
    let built_in = wgpu::Instance::enabled_backend_features();
    let all = [
        (Backends::METAL, "Metal"),
        (Backends::VULKAN, "Vulkan"),
        (Backends::DX12, "DirectX 12"),
        (Backends::GL, "OpenGL"),
    ];
    for (backend, name) in all
        .into_iter()
        .filter(|(backend, _)| built_in.contains(*backend))
    {
        match crash::catch(|| open(backend)).unwrap_or_else(|crash| Err(crash.into())) {
            Ok(opened) => {
                if !failures.is_empty() {
                    tracing::info!("drawing with {name}, after {}", failures.join("; "));
                }
                return Ok(opened);
            }
            Err(failure) => failures.push(format!("{name}: {failure:#}")),
        }
    }
    let advice = if cfg!(target_os = "linux") {
        "on Debian or Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers"
    } else {
        "update the graphics driver, or the system"
    };
    Err(anyhow!(
        "no graphics driver works here ({})\n{advice}",
        failures.join("; ")
    ))
}

pub(super) fn find_adapter(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface>,
) -> Result<wgpu::Adapter> {
    let options = wgpu::RequestAdapterOptions {
        compatible_surface: surface,
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options))
        .ok()
        .context("no device was found")
}

pub(super) fn open_device(adapter: &wgpu::Adapter) -> Result<(Device, Queue)> {
    let wanted = wgpu::DeviceDescriptor {
        required_limits: adapter.limits(),
        ..Default::default()
    };
    Ok(pollster::block_on(adapter.request_device(&wanted))?)
}

pub struct Renderer {
    pub egui: egui::Context,
    pub gpu: Gpu,
    pub device: Device,
    pub queue: Queue,
    ui_renderer: egui_wgpu::Renderer,
    atlas_id: egui::TextureId,
}

impl Renderer {
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let gpu = Gpu::new(device, queue, FORMAT);
        let mut ui_renderer =
            egui_wgpu::Renderer::new(device, FORMAT, egui_wgpu::RendererOptions::default());
        let atlas_id = ui_renderer.register_native_texture_with_sampler_options(
            device,
            &gpu.atlas_view,
            gpu::sampling(),
        );
        Self {
            egui: theme::context(),
            gpu,
            device: device.clone(),
            queue: queue.clone(),
            ui_renderer,
            atlas_id,
        }
    }

    /// With a device of its own, which needs no display.
    pub fn headless() -> Result<Self> {
        first_backend(|backends| {
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
                backends,
                ..wgpu::InstanceDescriptor::new_without_display_handle()
            });
            let (device, queue) = open_device(&find_adapter(&instance, None)?)?;
            Ok(Self::new(&device, &queue))
        })
    }

    /// Lets a canvas's pictures be shown in the UI.
    pub fn adopt(&self, canvas: &mut Canvas) {
        canvas.atlas.texture = self.atlas_id;
    }

    /// It is needed for a frame that is not drawn too, since egui sends each change to its textures only once.
    pub(super) fn keep_textures(&mut self, changes: &egui::TexturesDelta) {
        for (id, delta) in &changes.set {
            self.ui_renderer
                .update_texture(&self.device, &self.queue, *id, delta);
        }
    }

    pub(super) fn free_textures(&mut self, ids: &[egui::TextureId]) {
        for id in ids {
            self.ui_renderer.free_texture(id);
        }
    }

    /// Records the drawing of one frame, after [`Self::keep_textures`].
    pub(super) fn draw(
        &mut self,
        canvas: &mut Canvas,
        output: egui::FullOutput,
        encoder: &mut CommandEncoder,
        target: &TextureView,
    ) {
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels,
            pixels_per_point: output.pixels_per_point,
        };
        let shapes = self.egui.tessellate(output.shapes, output.pixels_per_point);
        self.gpu
            .draw(canvas, encoder, target, output.pixels_per_point);
        self.ui_renderer
            .update_buffers(&self.device, &self.queue, encoder, &shapes, &screen);
        self.ui_renderer.render(
            &mut gpu::begin(encoder, target, false, None).forget_lifetime(),
            &shapes,
            &screen,
        );
    }

    pub fn offscreen_frame(&self, size: [u32; 2]) -> wgpu::Texture {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        gpu::texture(&self.device, size, 1, FORMAT, usage)
    }

    /// Draws one frame, and reads it back.
    pub fn capture(
        &mut self,
        canvas: &mut Canvas,
        output: egui::FullOutput,
        size: [u32; 2],
    ) -> Result<RgbaImage> {
        let [width, height] = size;
        let target = self.offscreen_frame(size);
        let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes) * u64::from(height),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.keep_textures(&output.textures_delta);
        self.draw(
            canvas,
            output,
            &mut encoder,
            &target.create_view(&Default::default()),
        );
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(row_bytes),
            rows_per_image: None,
        };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            },
            target.size(),
        );
        self.queue.submit([encoder.finish()]);

        let (mapped, outcome) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            _ = mapped.send(result)
        });
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        outcome
            .recv()?
            .context("cannot read the picture back from the graphics device")?;
        let bytes = buffer.get_mapped_range(..);
        Ok(RgbaImage::from_fn(width, height, |x, y| {
            let at = (y * row_bytes + 4 * x) as usize;
            image::Rgba([bytes[at + 2], bytes[at + 1], bytes[at], u8::MAX])
        }))
    }
}
