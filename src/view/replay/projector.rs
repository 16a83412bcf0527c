//! Shows a replay at any point and pace: for the player, for the last shot of a round, and for clips.

use std::sync::Arc;

use egui::{Rect, Ui, vec2};
use glam::Vec2;

use crate::{
    content::{Num, View},
    frame::{Frame, Participant},
    replay::{Fault, Playback, Replay},
    view::{
        Audio,
        draw::{Camera, Canvas, MatchRenderer, Viewer},
        game::{KillFeed, MenuCursor, board, chat, hud},
    },
    world::{Outcome, Scene, Seat, units},
};

const TICK_SECONDS: f32 = 1.0 / units::TICKS_PER_SECOND as f32;
/// After a jump, this many ticks are played up to it, so that beams and sparks are there as they were.
const RUN_UP_TICKS: u32 = 40;

/// From where a replay is watched.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Vantage {
    /// As the followed player saw it.
    #[default]
    Player,
    /// Through their eyes, or from above if the level is in first person anyway.
    Other,
    /// From above, with nothing dark. At a zoom of 1 the whole arena fits.
    Free { centre: Vec2, zoom: f32 },
}

/// How a replay is watched.
#[derive(Clone, Copy, Debug, Default)]
pub struct Viewing {
    /// While they are not in the match, it follows whoever recorded, or else the first player.
    pub seat: Option<Seat>,
    pub vantage: Vantage,
    pub shows_chat: bool,
}

pub struct Projector {
    pub viewing: Viewing,
    pub renderer: MatchRenderer,
    playback: Playback,
    /// In ticks. The playback is at the next whole one.
    position: f64,
    kill_feed: KillFeed,
    menu: MenuCursor,
}

fn followed(frame: &Frame, wanted: Option<Seat>) -> Option<Seat> {
    // Someone who has not been in the arena, such as one who waits for a duel, has no view to follow.
    let has_played = |one: &&Participant| one.player.playing && one.pos != Vec2::ZERO;
    let mut playing = frame.players.iter().filter(has_played);
    let chosen = wanted.and_then(|seat| frame.participant(seat));
    let own = || playing.clone().find(|one| one.is_local);
    let participant = chosen.or_else(own).or_else(|| playing.next())?;
    Some(participant.seat)
}

impl Projector {
    pub fn new(replay: Arc<Replay>, viewing: Viewing) -> Result<Self, Fault> {
        let playback = Playback::new(replay)?;
        Ok(Self {
            viewing,
            renderer: MatchRenderer::default(),
            position: playback.tick().into(),
            playback,
            kill_feed: KillFeed::default(),
            menu: MenuCursor::default(),
        })
    }

    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    pub fn replay(&self) -> &Arc<Replay> {
        self.playback.replay()
    }

    pub fn position(&self) -> f64 {
        self.position
    }

    pub fn followed(&self) -> Option<Seat> {
        followed(&self.playback.frame(0.0), self.viewing.seat)
    }

    fn set_position(&mut self, position: f64) {
        let ticks = self.replay().ticks();
        self.position = position.clamp((*ticks.start()).into(), (*ticks.end()).into());
    }

    /// Goes to any point, in silence.
    pub fn jump(&mut self, position: f64) -> Result<(), Fault> {
        self.set_position(position);
        let target = self.position.ceil() as u32;
        self.renderer.clear_effects();
        self.kill_feed = KillFeed::default();
        self.playback.seek(target.saturating_sub(RUN_UP_TICKS))?;
        while self.playback.tick() < target {
            self.renderer.keep_time(self.playback.tick());
            self.step(TICK_SECONDS, None)?;
        }
        Ok(())
    }

    /// Plays on, or back.
    pub fn play(&mut self, ticks: f64, mut audio: Option<&mut Audio>) -> Result<(), Fault> {
        if ticks < 0.0 {
            return self.jump(self.position + ticks);
        }
        let before = self.position;
        self.set_position(before + ticks);
        let seconds = (self.position - before) as f32 * TICK_SECONDS;
        let steps = self.position.ceil() as u32 - self.playback.tick();
        if steps == 0 {
            self.renderer.advance(&self.playback.frame(0.0), seconds);
            self.kill_feed.advance(seconds);
        }
        for _ in 0..steps {
            self.step(seconds / steps as f32, audio.as_deref_mut())?;
        }
        Ok(())
    }

    fn step(&mut self, seconds: f32, mut audio: Option<&mut Audio>) -> Result<(), Fault> {
        let tick = self.playback.tick() + 1;
        let events = self.playback.seek(tick)?;
        let frame = self.playback.frame(0.0);
        self.renderer.reseed(tick);
        self.renderer.advance(&frame, seconds);
        self.kill_feed.advance(seconds);
        for event in &events {
            self.renderer.handle_event(event, &frame);
            self.kill_feed.handle_event(event, &frame);
            if let Some(audio) = &mut audio {
                let listener = followed(&frame, self.viewing.seat);
                audio.handle_event(event, &frame, &self.renderer, listener);
            }
        }
        Ok(())
    }

    /// Plays the music that the followed player heard.
    pub fn play_music(&self, audio: &mut Audio) {
        let frame = self.playback.frame(0.0);
        let seat = followed(&frame, self.viewing.seat).unwrap_or_default();
        audio.music(frame.screens.music(seat).or(frame.scene.music));
    }

    /// Draws the arena alone. Returns its camera, unless that is first person.
    pub fn draw_arena(&mut self, ui: &Ui, canvas: &mut Canvas, area: Rect) -> Option<Camera> {
        let behind = (f64::from(self.playback.tick()) - self.position) as f32;
        let mut frame = self.playback.frame(behind);
        let seat = followed(&frame, self.viewing.seat);
        let is_free = matches!(self.viewing.vantage, Vantage::Free { .. });
        for participant in &mut frame.players {
            participant.is_local = !is_free && Some(participant.seat) == seat;
        }
        let scene = scene_from(self.viewing.vantage, frame.scene);
        let frame = Frame {
            scene: &scene,
            ..frame
        };
        let Vantage::Free { centre, zoom } = self.viewing.vantage else {
            return self
                .renderer
                .draw(&frame, Viewer { area, seat }, canvas, ui.painter());
        };
        let arena = units::px(frame.stage.size);
        let zoom = Camera::fitting(arena, area).zoom * zoom;
        let shown = (Vec2::new(area.width(), area.height()) / zoom).min(arena);
        let camera = Camera {
            centre: centre.clamp(shown / 2.0, arena - shown / 2.0),
            ..Camera::fitting(shown, area)
        };
        self.renderer
            .draw_unowned(&frame, camera, area, canvas, ui.painter());
        Some(camera)
    }

    /// Draws the arena and all that lay over it.
    pub fn draw(
        &mut self,
        ui: &Ui,
        canvas: &mut Canvas,
        pane: Rect,
        wants_board: bool,
    ) -> Option<Camera> {
        let camera = self.draw_arena(ui, canvas, pane);
        let frame = self.playback.frame(0.0);
        let is_free = matches!(self.viewing.vantage, Vantage::Free { .. });
        let seat = followed(&frame, self.viewing.seat).filter(|_| !is_free);
        let space = hud::Space { pane, camera };
        let viewers = hud::HudViewers {
            seats: seat.as_slice(),
            notes: &[],
            seen_for: frame.seconds,
            highlighted: &[],
        };
        let (margins, _) = hud::show(ui.ctx(), space, &frame, &viewers, &canvas.atlas);
        let area = space.usable();
        let corner = area.right_top() + vec2(-12.0, 12.0 + margins.top_right);
        self.kill_feed.show(ui, corner, &canvas.atlas);
        if let Some(menu) = seat.and_then(|seat| frame.screens.menu(seat)) {
            self.menu
                .show_idle(ui.ctx(), area, menu, frame.catalog, &canvas.atlas);
        }
        let replay = self.playback.replay();
        let tick = self.playback.tick();
        if self.viewing.shows_chat {
            let corner = area.left_bottom() - vec2(0.0, margins.bottom_left);
            chat::show_recorded(ui.ctx(), corner, &replay.chat, tick, frame.catalog);
        }
        // The shot that ends a round is not covered at once.
        let since_end = replay
            .ticks_since_end(tick)
            .filter(|_| frame.outcome != Outcome::Running);
        if wants_board || since_end.is_some_and(|ticks| ticks > units::TICKS_PER_SECOND) {
            let ticks = frame.age.saturating_sub(since_end.unwrap_or(0));
            board::show(
                ui.ctx(),
                area,
                &frame,
                &board::Board {
                    ticks,
                    achievement: &Default::default(),
                    shows_ping: false,
                    waits: false,
                },
            );
        }
        camera
    }
}

fn scene_from(vantage: Vantage, scene: &Scene) -> Scene {
    let mut scene = scene.clone();
    match vantage {
        Vantage::Player => {}
        Vantage::Other if scene.view == View::FirstPerson => scene.view = View::Scrolling,
        Vantage::Other => scene.view = View::FirstPerson,
        Vantage::Free { .. } => scene.darkness = Num(0.0),
    }
    scene
}
