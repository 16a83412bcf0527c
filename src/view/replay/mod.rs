//! The replay player.

mod bar;
pub mod clip;
mod controls;
mod encoders;
mod export;
mod projector;

use std::{path::Path, sync::Arc};

use anyhow::Result;
use controls::Command;
use egui::Ui;
pub use export::Export;
use export::ExportForm;
use glam::Vec2;
pub use projector::{Projector, Vantage, Viewing};

use super::{
    AppContext,
    draw::Camera,
    lang::{t, tf},
};
use crate::{
    replay::Fault,
    runtime::replays,
    world::units::{self, TICKS_PER_SECOND},
};

/// From the slowest. Each can be played backwards too.
const SPEEDS: [f64; 8] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const USUAL_SPEED: usize = 3;
/// Past this, sounds would only be noise.
const LOUDEST_SPEED: f64 = 2.0;
/// A jump to a mark lands this many ticks before it.
const LEAD_IN: u32 = 2 * TICKS_PER_SECOND;
/// A clip with no span marked is this long, up to the present.
pub const CLIP_TICKS: u32 = 10 * TICKS_PER_SECOND;
const MAX_ZOOM: f32 = 32.0;

pub struct ReplayScreen {
    projector: Projector,
    is_paused: bool,
    is_reversed: bool,
    /// Among `SPEEDS`.
    speed: usize,
    /// The ticks at which a clip is to begin and end.
    span_start: Option<u32>,
    span_end: Option<u32>,
    /// The last view's, unless it was in first person.
    camera: Option<Camera>,
    shows_help: bool,
    form: Option<ExportForm>,
    export: Option<Export>,
}

impl ReplayScreen {
    pub fn open(path: &Path, context: &mut AppContext) -> Result<Self> {
        let replay = Arc::new(replays::open(path)?);
        let viewing = Viewing {
            shows_chat: true,
            ..Viewing::default()
        };
        let projector = Projector::new(replay.clone(), viewing)?;
        if let Some(flaw) = &replay.flaw {
            context.notify(tf(
                "It plays as far as it is whole: {1}",
                &[&flaw.to_string()],
            ));
        }
        Ok(Self {
            projector,
            is_paused: false,
            is_reversed: false,
            speed: USUAL_SPEED,
            span_start: None,
            span_end: None,
            camera: None,
            shows_help: false,
            form: None,
            export: None,
        })
    }

    /// Runs one frame. Returns whether the viewer is done with it.
    pub fn update(&mut self, ui: &mut Ui, context: &mut AppContext) -> Result<bool> {
        let egui = ui.ctx().clone();
        let has_keyboard = egui.memory(|memory| memory.top_modal_layer().is_none());
        context.wishes.playing = has_keyboard;
        let window = egui.content_rect();
        let (pane, strip) = window.split_top_bottom_at_y(window.bottom() - bar::HEIGHT);

        let mut commands = self.show_bar(ui, strip, context);
        if has_keyboard {
            commands.extend(controls::read(ui, pane, context));
            // The arrows and Space are the player's own, so no button may keep the focus.
            egui.memory_mut(egui::Memory::stop_text_input);
        }
        let is_done = commands.contains(&Command::Leave);
        for command in commands {
            self.obey(command)?;
        }
        self.show_dialogs(&egui, context);

        context.show(self.projector.playback().bundle());
        self.projector.renderer.comfort = context.settings.comfort();
        self.play(context)?;
        // It may have come to another catalog.
        context.show(self.projector.playback().bundle());
        self.projector.play_music(&mut context.audio);
        let wants_board = has_keyboard && context.devices.is_held("Tab");
        self.camera = self
            .projector
            .draw(ui, &mut context.canvas, pane, wants_board);
        Ok(is_done)
    }

    fn tick(&self) -> u32 {
        self.projector.playback().tick()
    }

    /// Negative while it goes backwards.
    fn pace(&self) -> f64 {
        SPEEDS[self.speed] * if self.is_reversed { -1.0 } else { 1.0 }
    }

    /// Whether there is nothing more in the direction that it plays.
    fn is_at_end(&self) -> bool {
        let ticks = self.projector.replay().ticks();
        let end = if self.is_reversed {
            ticks.start()
        } else {
            ticks.end()
        };
        self.projector.position() == f64::from(*end)
    }

    fn play(&mut self, context: &mut AppContext) -> Result<(), Fault> {
        self.is_paused |= self.is_at_end();
        if self.is_paused || context.hidden {
            return Ok(());
        }
        context.wishes.animating = true;
        let ticks = f64::from(context.seconds) * f64::from(TICKS_PER_SECOND) * self.pace();
        let audio = (self.pace() <= LOUDEST_SPEED).then_some(&mut context.audio);
        self.projector.play(ticks, audio)
    }

    fn obey(&mut self, command: Command) -> Result<(), Fault> {
        let tick = self.tick();
        match command {
            Command::Leave => {}
            Command::Pause if self.is_paused && self.is_at_end() => {
                self.is_paused = false;
                self.is_reversed = false;
                self.projector.jump(0.0)?;
            }
            Command::Pause => self.is_paused = !self.is_paused,
            Command::Step(ticks) => {
                self.is_paused = true;
                let target = f64::from(tick) + f64::from(ticks);
                self.projector
                    .play(target - self.projector.position(), None)?;
            }
            Command::Skip(ticks) => self.projector.jump(f64::from(tick) + f64::from(ticks))?,
            Command::GoTo(tick) => self.projector.jump(tick.into())?,
            Command::Mark { is_next } => self.go_to_mark(is_next)?,
            Command::Speed { is_up } => self.change_speed(is_up),
            Command::Reverse => {
                self.is_reversed = !self.is_reversed;
                self.is_paused = false;
            }
            Command::NextPlayer => self.follow_next_player(),
            Command::NextView => self.next_vantage(),
            Command::Pan(points) => self.move_camera(points, 1.0),
            Command::Zoom(factor) => self.move_camera(Vec2::ZERO, factor),
            Command::SpanStart => {
                self.span_start = Some(tick);
                self.span_end = self.span_end.filter(|end| *end > tick);
            }
            Command::SpanEnd => {
                self.span_end = Some(tick);
                self.span_start = self.span_start.filter(|start| *start < tick);
            }
            Command::ClipStep => self.obey(match (self.span_start, self.span_end) {
                (None, _) => Command::SpanStart,
                (_, None) => Command::SpanEnd,
                _ => Command::Export,
            })?,
            Command::Export => {
                self.is_paused = true;
                self.form = Some(ExportForm::new());
            }
            Command::Help => self.shows_help = true,
        }
        Ok(())
    }

    /// The speeds are one ladder, from the fastest backwards to the fastest forwards.
    fn change_speed(&mut self, is_up: bool) {
        self.is_paused = false;
        if is_up != self.is_reversed {
            self.speed = (self.speed + 1).min(SPEEDS.len() - 1);
        } else if self.speed > 0 {
            self.speed -= 1;
        } else {
            self.is_reversed = !self.is_reversed;
        }
    }

    fn go_to_mark(&mut self, is_next: bool) -> Result<(), Fault> {
        /// Going back passes a mark that has only just been gone to.
        const GRACE: u32 = TICKS_PER_SECOND;
        let now = self.tick();
        let replay = self.projector.replay();
        let marks = replay
            .marks
            .iter()
            .map(|mark| mark.tick.saturating_sub(LEAD_IN));
        let stops = marks.chain(replay.levels().map(|(tick, _)| tick));
        let target = if is_next {
            stops.filter(|stop| *stop > now).min().unwrap_or(u32::MAX)
        } else {
            stops.filter(|stop| stop + GRACE < now).max().unwrap_or(0)
        };
        self.projector.jump(target.into())
    }

    fn follow_next_player(&mut self) {
        let current = self.projector.followed();
        let frame = self.projector.playback().frame(0.0);
        let playing = frame.players.iter().filter(|one| one.player.playing);
        let seats: Vec<_> = playing.map(|one| one.seat).collect();
        let after = seats
            .iter()
            .skip_while(|seat| Some(**seat) != current)
            .nth(1);
        let viewing = &mut self.projector.viewing;
        if matches!(viewing.vantage, Vantage::Free { .. }) {
            viewing.vantage = Vantage::Player;
        } else {
            viewing.seat = after.or(seats.first()).copied();
        }
    }

    fn next_vantage(&mut self) {
        let arena = units::px(self.projector.playback().frame(0.0).stage.size);
        let vantage = &mut self.projector.viewing.vantage;
        *vantage = match *vantage {
            Vantage::Player => Vantage::Other,
            Vantage::Other => Vantage::Free {
                centre: arena / 2.0,
                zoom: 1.0,
            },
            Vantage::Free { .. } => Vantage::Player,
        };
    }

    /// Frees the camera where it is, and moves it by so many points of the screen.
    fn move_camera(&mut self, points: Vec2, factor: f32) {
        let Some(camera) = self.camera else { return };
        let arena = units::px(self.projector.playback().frame(0.0).stage.size);
        let vantage = &mut self.projector.viewing.vantage;
        let zoom = match *vantage {
            Vantage::Free { zoom, .. } => zoom,
            _ => camera.zoom / Camera::fitting(arena, camera.area).zoom,
        };
        let centre = camera.centre + points / camera.zoom;
        *vantage = Vantage::Free {
            centre,
            zoom: (zoom * factor).clamp(1.0, MAX_ZOOM),
        };
        self.camera = Some(Camera { centre, ..camera });
    }

    fn span(&self) -> std::ops::RangeInclusive<u32> {
        let last = *self.projector.replay().ticks().end();
        match (self.span_start, self.span_end) {
            (Some(start), Some(end)) => start..=end,
            (Some(start), None) if start < self.tick() => start..=self.tick(),
            (Some(start), None) => start..=(start + CLIP_TICKS).min(last),
            (None, end) => {
                let end = end.unwrap_or(self.tick().max(CLIP_TICKS.min(last)));
                end.saturating_sub(CLIP_TICKS)..=end
            }
        }
    }

    fn show_dialogs(&mut self, egui: &egui::Context, context: &mut AppContext) {
        if self.shows_help {
            self.shows_help =
                super::theme::dialog(egui, "", &[&t("OK")], controls::show_help).is_none();
        }
        let span = self.span();
        if let Some(form) = &mut self.form
            && let Some(is_confirmed) = form.show(egui, &span)
        {
            let viewing = Viewing {
                shows_chat: form.shows_chat,
                ..self.projector.viewing
            };
            let replay = self.projector.replay().clone();
            self.export =
                is_confirmed.then(|| Export::start(replay, span, viewing, form.format, context));
            self.form = None;
            self.span_start = None;
            self.span_end = None;
        }
        if let Some(export) = &mut self.export {
            export.show_dialog(egui);
            if export.poll(context) {
                self.export = None;
            }
        }
    }
}
