//! The window's event loop.

use std::time::{Duration, Instant};

use anyhow::Result;
use ggez::winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow},
    keyboard::PhysicalKey,
    window::{CursorGrabMode, Fullscreen, Icon, WindowId},
};

use super::{AppContext, GameWindow, input::InputEvent};
use crate::runtime::{crash, upnp};

/// What fills a window.
pub trait App {
    fn context(&mut self) -> &mut AppContext;

    /// Builds one frame.
    fn frame(&mut self, ui: &mut egui::Ui);

    /// The user has asked to close the window. It closes once [`Wishes::quit`] is set.
    fn close_requested(&mut self);

    /// The window is going, and there may have been no chance to ask: the system can end a program when it logs out.
    fn keep_unsaved_work(&mut self) {}
}

/// What a frame asks of its window.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    pub quit: bool,
    /// Something is moving, so the next frame should follow at once.
    pub animating: bool,
    /// The canvas is as it was in the last frame.
    pub still: bool,
    /// The mouse turns a view, and is hidden and held.
    pub grab_mouse: bool,
    pub toggle_maximised: bool,
    /// The clipboard's text should come as an event in the next frame.
    pub paste: bool,
    /// Gamepads steer players, not the focus.
    pub playing: bool,
    pub title: Option<String>,
}

/// Runs one frame of an app with no window: gamepads, then egui.
pub fn step(
    app: &mut impl App,
    egui: &egui::Context,
    mut input: egui::RawInput,
) -> egui::FullOutput {
    let context = app.context();
    context.devices.poll_pads();
    for (key, pressed) in context
        .devices
        .pad_keys(!context.wishes.playing)
        .into_iter()
        .flat_map(|key| [(key, true), (key, false)])
    {
        input.events.push(egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: egui::Modifiers::NONE,
        });
    }
    context.wishes = Wishes {
        quit: context.wishes.quit,
        ..Wishes::default()
    };
    egui.run_ui(input, |ui| {
        app.context().begin_frame(ui.ctx());
        app.frame(ui);
        app.context().end_frame(ui.ctx());
    })
}

/// Runs a program that has a window. Someone who started it by its icon has no terminal, so its error is also shown in
/// a dialog.
pub fn with_error_dialog<R>(title: &str, program: impl FnOnce() -> Result<R>) -> Result<R> {
    let result = crash::catch(program).unwrap_or_else(|crash| Err(crash.into()));
    upnp::finish();
    if let Err(error) = &result
        && nobody_reads_errors()
    {
        let dialog = rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title(title);
        dialog.set_description(format!("{error:#}")).show();
    }
    result
}

/// A terminal shows an error itself, and a script that takes it through a pipe or a file must not wait for a click.
fn nobody_reads_errors() -> bool {
    #[cfg(unix)]
    let is_captured = std::fs::metadata("/dev/stderr").is_ok_and(|about| {
        about.is_file() || std::os::unix::fs::FileTypeExt::is_fifo(&about.file_type())
    });
    #[cfg(not(unix))]
    let is_captured = false;
    // On Windows, the console that an icon opens closes with the program.
    cfg!(windows) || !(is_captured || std::io::IsTerminal::is_terminal(&std::io::stderr()))
}

/// Opens a window, and runs an app in it until that quits. Returns the app.
pub fn run<A: App>(title: &str, size: [u32; 2], start: impl FnOnce() -> Result<A>) -> Result<A> {
    let (screen, events) = GameWindow::open(title, size)?;
    let mut app = start()?;
    let window = screen.window();
    screen.renderer.adopt(&mut app.context().canvas);
    window.set_window_icon(
        app.context()
            .icon()
            .and_then(|icon| Icon::from_rgba(icon.to_vec(), icon.width(), icon.height()).ok()),
    );
    let input = egui_winit::State::new(
        screen.renderer.egui.clone(),
        egui::ViewportId::ROOT,
        window,
        Some(window.scale_factor() as f32),
        None,
        Some(8192),
    );
    let now = Instant::now();
    let mut shell = Shell {
        app,
        input,
        screen,
        due: now,
        drawn: now,
        shown: Vec::new(),
        title: title.to_owned(),
        redraw_requested: None,
        // There, a window cannot be drawn until it is reported to be visible.
        hidden: cfg!(target_os = "macos"),
        command_held: false,
        grabbed: false,
        full_screen: false,
        result: Ok(()),
    };
    events.run_app(&mut shell)?;
    shell.result.map(|()| shell.app)
}

struct Shell<A> {
    app: A,
    input: egui_winit::State,
    screen: GameWindow,
    /// When the next frame is wanted, and when the last began.
    due: Instant,
    drawn: Instant,
    /// The UI that the window shows over a still canvas, or nothing if it must be painted again.
    shown: Vec<egui::epaint::ClippedShape>,
    title: String,
    /// When the system was asked for a frame that it has not yet called for.
    redraw_requested: Option<Instant>,
    hidden: bool,
    command_held: bool,
    grabbed: bool,
    full_screen: bool,
    result: Result<()>,
}

impl<A: App> Shell<A> {
    /// A still screen is drawn this often, for what happens in the background.
    const REST: Duration = Duration::from_millis(500);
    /// A hidden window's app runs this often, without being drawn.
    const HIDDEN: Duration = Duration::from_millis(250);

    /// The least time between frames.
    fn pace(&mut self) -> Duration {
        let monitor = || {
            self.screen
                .window()
                .current_monitor()
                .and_then(|monitor| monitor.refresh_rate_millihertz())
        };
        // Where there is vertical sync, that sets the pace, and this only has to stay out of its way.
        let rate = match self.app.context().settings.frame_cap.0 {
            0 => monitor()
                .filter(|rate| *rate > 20_000)
                .map_or(60.0, |rate| f64::from(rate) / 1000.0 * 1.1),
            cap => cap.max(10).into(),
        };
        Duration::from_secs_f64(1.0 / rate)
    }

    /// Runs the app once, and draws it if the system has called for that.
    fn run_frame(&mut self, may_draw: bool) {
        if self.result.is_ok() {
            self.result = self.frame(may_draw);
        }
    }

    /// Does to the window what the last frame asked for.
    fn apply_wishes(&mut self) {
        let window = self.screen.window();
        let context = self.app.context();
        if self.full_screen != context.settings.full_screen {
            self.full_screen = context.settings.full_screen;
            window.set_fullscreen(self.full_screen.then_some(Fullscreen::Borderless(None)));
        }
        let wants_grab = context.wishes.grab_mouse && !context.devices.unfocused;
        if wants_grab != self.grabbed {
            // Each platform has only one of the two ways to hold the pointer. A grab fails while another program has
            // it, as a window manager does during a click, so it is tried on each frame until it works.
            let modes: &[_] = if wants_grab {
                &[CursorGrabMode::Locked, CursorGrabMode::Confined]
            } else {
                &[CursorGrabMode::None]
            };
            let has_changed = modes
                .iter()
                .any(|mode| window.set_cursor_grab(*mode).is_ok());
            self.grabbed = wants_grab && has_changed;
        }
        if context.wishes.paste
            && let Some(text) = self.input.clipboard_text()
        {
            self.input
                .egui_input_mut()
                .events
                .push(egui::Event::Paste(text));
            context.wishes.animating = true;
        }
        if context.wishes.toggle_maximised {
            window.set_maximized(!window.is_maximized());
        }
        if let Some(title) = context
            .wishes
            .title
            .take()
            .filter(|title| *title != self.title)
        {
            window.set_title(&title);
            self.title = title;
        }
    }

    fn frame(&mut self, may_draw: bool) -> Result<()> {
        self.drawn = Instant::now();
        let input = self.input.take_egui_input(self.screen.window());
        let mut output = step(&mut self.app, &self.screen.renderer.egui, input);
        self.input.handle_platform_output(
            self.screen.window(),
            std::mem::take(&mut output.platform_output),
        );
        self.apply_wishes();
        let window = self.screen.window();
        let context = self.app.context();
        let asked = output
            .viewport_output
            .values()
            .map(|viewport| viewport.repaint_delay)
            .min()
            .unwrap_or(Self::REST);
        let rest = if context.devices.pads.is_empty() {
            Self::REST
        } else {
            Duration::from_millis(50)
        };
        let wait = if context.wishes.animating || context.canvas.atlas.is_loading() {
            Duration::ZERO
        } else {
            asked.min(rest)
        };
        context.hidden = !may_draw || self.hidden || window.is_minimized() == Some(true);
        if context.hidden {
            // Nothing is drawn, but egui must not lose the changes to its textures.
            self.screen.renderer.keep_textures(&output.textures_delta);
            self.due = self.drawn + Self::HIDDEN;
            return Ok(());
        }
        let still = context.wishes.still && !wait.is_zero() && output.textures_delta.is_empty();
        if !still || output.shapes != self.shown {
            self.shown = if still {
                output.shapes.clone()
            } else {
                Vec::new()
            };
            self.screen.paint(&mut context.canvas, output)?;
        }

        self.due = self.drawn + wait.max(self.pace());
        Ok(())
    }
}

impl<A: App> ApplicationHandler for Shell<A> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::RedrawRequested {
            if self.redraw_requested.take().is_some() {
                self.run_frame(true);
            } else {
                // The system has lost what the window showed.
                self.shown.clear();
                self.due = self.due.min(Instant::now());
            }
            return;
        }
        self.shown.clear();
        _ = self.input.on_window_event(self.screen.window(), &event);
        if matches!(event, WindowEvent::Resized(_)) {
            self.screen.handle_resize();
        }
        let raw = match event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.command_held = cfg!(target_os = "macos") && modifiers.state().super_key();
                None
            }
            WindowEvent::KeyboardInput { event, .. }
                if self.command_held && event.state.is_pressed() && event.logical_key == "q" =>
            {
                self.app.close_requested();
                None
            }
            WindowEvent::KeyboardInput {
                event:
                    ggez::winit::event::KeyEvent {
                        physical_key: PhysicalKey::Code(code),
                        state,
                        ..
                    },
                is_synthetic: false,
                ..
            } => {
                let name = format!("{code:?}")
                    .trim_start_matches("Key")
                    .trim_start_matches("Digit")
                    .to_owned();
                Some(InputEvent::Key {
                    name,
                    is_down: state.is_pressed(),
                })
            }
            WindowEvent::MouseInput { button, state, .. } => Some(InputEvent::Key {
                name: format!("Mouse{button:?}"),
                is_down: state.is_pressed(),
            }),
            WindowEvent::Focused(focused) => Some(InputEvent::Focus(focused)),
            WindowEvent::Occluded(hidden) => {
                self.hidden = hidden;
                None
            }
            WindowEvent::CloseRequested => {
                self.app.close_requested();
                None
            }
            _ => None,
        };
        if let Some(raw) = raw {
            self.app.context().devices.handle_event(raw);
        }
        self.due = self.due.min(
            self.drawn
                + Duration::from_millis(if self.app.context().wishes.animating {
                    1000
                } else {
                    12
                }),
        );
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        if !self.app.context().wishes.quit {
            self.app.keep_unsaved_work();
        }
        if let Err(failure) = self.app.context().close_files() {
            self.result = std::mem::replace(&mut self.result, Ok(())).and(Err(failure));
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion {
            delta: (sideways, _),
        } = event
            && !self.app.context().devices.unfocused
        {
            self.app
                .context()
                .devices
                .handle_event(InputEvent::Motion(sideways as f32));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        // A frame is drawn only when the system calls for one, which some never do for a hidden window.
        if self.redraw_requested.is_none() && Instant::now() >= self.due {
            self.redraw_requested = Some(Instant::now());
            self.screen.window().request_redraw();
        } else if self
            .redraw_requested
            .is_some_and(|since| since.elapsed() >= Self::HIDDEN)
        {
            self.run_frame(false);
            self.redraw_requested = Some(Instant::now());
            self.screen.window().request_redraw();
        }
        events.set_control_flow(ControlFlow::WaitUntil(
            self.redraw_requested
                .map_or(self.due, |since| since + Self::HIDDEN),
        ));
        if self.result.is_err() || self.app.context().wishes.quit {
            events.exit();
        }
    }
}
