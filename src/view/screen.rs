//! ggez's window and graphics device.

use std::path::Path;

use anyhow::{Result, anyhow};
use ggez::{
    conf::{Backend, Conf, WindowMode, WindowSetup},
    context::{ContextFields, HasMut},
    filesystem::Filesystem,
    graphics::GraphicsContext,
    input::{keyboard::KeyboardContext, mouse::MouseContext},
    winit::{dpi::LogicalSize, event::WindowEvent, event_loop::EventLoop, window::Window},
};
use wgpu::Backends;

use super::{
    draw::Canvas,
    gl_window::GlWindow,
    renderer::{self, Renderer},
};

const GAME_ID: &str = "bicho-hunt";
const MIN_SIZE: LogicalSize<f32> = LogicalSize::new(320.0, 240.0);
/// A new window takes at most this share of its screen's width and height.
const MAX_SCREEN_SHARE: f32 = 0.96;

/// The parts of ggez's context that a window needs. Its builder would try one back end only, on an event loop that a
/// process cannot make twice.
struct Ggez {
    gfx: GraphicsContext,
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

enum Output {
    Ggez(Box<Ggez>),
    OpenGl(Box<GlWindow>),
}

pub struct GameWindow {
    pub renderer: Renderer,
    output: Output,
}

impl GameWindow {
    /// `size` is in points, so the window looks as large on a dense screen as on any other.
    pub fn open(title: &str, size: [u32; 2]) -> Result<(Self, EventLoop<()>)> {
        let size = LogicalSize::new(size[0] as f32, size[1] as f32);
        let events = event_loop()?;
        let output = renderer::first_backend(|backend| match backend {
            Backends::METAL => open_with_ggez(&events, title, size, Backend::Metal),
            Backends::VULKAN => open_with_ggez(&events, title, size, Backend::Vulkan),
            Backends::DX12 => open_with_ggez(&events, title, size, Backend::Dx12),
            _ => {
                let attributes = Window::default_attributes()
                    .with_title(title)
                    .with_inner_size(size)
                    .with_min_inner_size(MIN_SIZE);
                Ok(Output::OpenGl(Box::new(GlWindow::open(
                    &events, attributes,
                )?)))
            }
        })?;
        let renderer = match &output {
            Output::Ggez(ggez) => Renderer::new(&ggez.gfx.wgpu().device, &ggez.gfx.wgpu().queue),
            Output::OpenGl(gl) => Renderer::new(&gl.device, &gl.queue),
        };
        let screen = Self { renderer, output };
        shrink_to_monitor(screen.window(), size);
        Ok((screen, events))
    }

    pub fn window(&self) -> &Window {
        match &self.output {
            Output::Ggez(ggez) => ggez.gfx.window(),
            Output::OpenGl(gl) => &gl.window,
        }
    }

    pub fn handle_resize(&mut self) {
        let mut id = self.window().id();
        let mut event = WindowEvent::Resized(self.window().inner_size());
        match &mut self.output {
            Output::Ggez(ggez) => {
                ggez::event::process_window_event(&mut **ggez, &mut id, &mut event)
            }
            Output::OpenGl(gl) => gl.fit_to_window(),
        }
    }

    /// Draws a canvas and the UI over it. ggez spins here for as long as the window is hidden, so it must not be.
    pub fn paint(&mut self, canvas: &mut Canvas, mut output: egui::FullOutput) -> Result<()> {
        let textures = std::mem::take(&mut output.textures_delta);
        self.renderer.keep_textures(&textures);
        match &mut self.output {
            Output::Ggez(ggez) => {
                ggez.gfx.begin_frame()?;
                let target = ggez.gfx.frame().clone();
                if let Some(encoder) = ggez.gfx.commands() {
                    self.renderer.draw(canvas, output, encoder, target.wgpu());
                }
                ggez.gfx.end_frame()?;
            }
            Output::OpenGl(gl) => {
                gl.present(|encoder, target| self.renderer.draw(canvas, output, encoder, target))
            }
        }
        self.renderer.free_textures(&textures.free);
        Ok(())
    }
}

fn shrink_to_monitor(window: &Window, size: LogicalSize<f32>) {
    let Some(monitor) = window.current_monitor() else {
        return;
    };
    let room: LogicalSize<f32> = monitor.size().to_logical(window.scale_factor());
    let shrink = (room.width / size.width).min(room.height / size.height);
    if shrink > 0.0 && shrink < 1.0 {
        let scale = shrink * MAX_SCREEN_SHARE;
        _ = window.request_inner_size(LogicalSize::new(size.width * scale, size.height * scale));
    }
}

fn event_loop() -> Result<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    // Its Quit would end the process with no chance to ask about unsaved work. The shell handles Cmd-Q instead.
    #[cfg(target_os = "macos")]
    ggez::winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build().map_err(|error| {
        anyhow!(
            "cannot open a window, as there seems to be no display: {error}\n\
             run it on a desktop with DISPLAY set, or under xvfb-run; `bicho serve` needs no window"
        )
    })
}

fn open_with_ggez(
    events: &EventLoop<()>,
    title: &str,
    size: LogicalSize<f32>,
    backend: Backend,
) -> Result<Output> {
    let window_mode = WindowMode {
        logical_size: Some(size),
        ..WindowMode::default()
    };
    let conf = Conf {
        window_mode: window_mode
            .min_dimensions(MIN_SIZE.width, MIN_SIZE.height)
            .resizable(true),
        window_setup: WindowSetup::default().title(title),
        backend,
    };
    let files = Filesystem::new(
        GAME_ID,
        "",
        Path::new("resources"),
        Path::new("resources.zip"),
    )?;
    Ok(Output::Ggez(Box::new(Ggez {
        gfx: GraphicsContext::new(GAME_ID, events, &conf, &files)?,
        keyboard: KeyboardContext::default(),
        mouse: MouseContext::default(),
        fields: ContextFields {
            conf,
            continuing: true,
            quit_requested: false,
        },
    })))
}
