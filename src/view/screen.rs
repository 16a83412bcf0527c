//! ggez's window and graphics device.

use std::path::Path;

use anyhow::{Result, anyhow};
use ggez::{
    conf::{Backend, Conf, WindowMode, WindowSetup},
    context::{ContextFields, HasMut},
    filesystem::Filesystem,
    graphics::GraphicsContext,
    input::{keyboard::KeyboardContext, mouse::MouseContext},
    winit::{dpi::LogicalSize, event_loop::EventLoop},
};
use wgpu::Backends;

use super::{
    draw::Canvas,
    renderer::{self, Renderer},
};

const GAME_ID: &str = "bicho-hunt";
/// A new window takes at most this share of its screen's width and height.
const MAX_SCREEN_SHARE: f32 = 0.96;

/// The parts of ggez's context that a window needs. Its builder would try one back end only, on an event loop that a
/// process cannot make twice.
pub struct Ggez {
    pub gfx: GraphicsContext,
    keyboard: KeyboardContext,
    mouse: MouseContext,
    fields: ContextFields,
}

macro_rules! lend_to_ggez {
    ($($field:ident: $part:ty),*) => {
        $(impl HasMut<$part> for Ggez {
            fn retrieve_mut(&mut self) -> &mut $part {
                &mut self.$field
            }
        })*
    };
}

lend_to_ggez!(gfx: GraphicsContext, keyboard: KeyboardContext, mouse: MouseContext, fields: ContextFields);

pub struct Screen {
    pub ggez: Ggez,
    pub renderer: Renderer,
}

impl Screen {
    /// `size` is in points, so the window looks as large on a dense screen as on any other.
    pub fn open(title: &str, size: [u32; 2]) -> Result<(Self, EventLoop<()>)> {
        let size = LogicalSize::new(size[0] as f32, size[1] as f32);
        let mode = WindowMode { logical_size: Some(size), ..WindowMode::default() }
            .min_dimensions(320.0, 240.0)
            .resizable(true);
        let (ggez, events) =
            open_context(Conf { window_mode: mode, window_setup: WindowSetup::default().title(title), ..Conf::new() })?;

        let window = ggez.gfx.window();
        if let Some(monitor) = window.current_monitor() {
            let room: LogicalSize<f32> = monitor.size().to_logical(window.scale_factor());
            let shrink = (room.width / size.width).min(room.height / size.height);
            if shrink > 0.0 && shrink < 1.0 {
                let scale = shrink * MAX_SCREEN_SHARE;
                _ = window.request_inner_size(LogicalSize::new(size.width * scale, size.height * scale));
            }
        }
        let renderer = Renderer::new(&ggez.gfx.wgpu().device, &ggez.gfx.wgpu().queue);
        Ok((Self { ggez, renderer }, events))
    }

    /// Draws a canvas and the UI over it. ggez spins here for as long as the window is hidden, so it must not be.
    pub fn paint(&mut self, canvas: &mut Canvas, mut output: egui::FullOutput) -> Result<()> {
        let unused_textures = std::mem::take(&mut output.textures_delta.free);
        let gfx = &mut self.ggez.gfx;
        gfx.begin_frame()?;
        let target = gfx.frame().clone();
        if let Some(encoder) = gfx.commands() {
            self.renderer.draw(canvas, output, encoder, target.wgpu());
        }
        gfx.end_frame()?;
        self.renderer.free_textures(&unused_textures);
        Ok(())
    }
}

fn open_context(mut conf: Conf) -> Result<(Ggez, EventLoop<()>)> {
    let files = Filesystem::new(GAME_ID, "", Path::new("resources"), Path::new("resources.zip"))?;
    let mut builder = EventLoop::builder();
    // Its Quit would end the process with no chance to ask about unsaved work. The shell handles Cmd-Q instead.
    #[cfg(target_os = "macos")]
    ggez::winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let events = builder.build().map_err(|error| {
        anyhow!(
            "cannot open a window, as there seems to be no display: {error}\n\
             run it on a desktop with DISPLAY set, or under xvfb-run; `bicho serve` needs no window"
        )
    })?;
    let gfx = renderer::first_backend(|backend| {
        conf.backend = match backend {
            Backends::METAL => Backend::Metal,
            Backends::VULKAN => Backend::Vulkan,
            Backends::DX12 => Backend::Dx12,
            _ => Backend::Gl,
        };
        Ok(GraphicsContext::new(GAME_ID, &events, &conf, &files)?)
    })?;
    let fields = ContextFields { conf, continuing: true, quit_requested: false };
    Ok((Ggez { gfx, keyboard: KeyboardContext::default(), mouse: MouseContext::default(), fields }, events))
}
