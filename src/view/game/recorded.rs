//! What a match's screen does with its recording: best runs and their ghosts, the last shot, and quick clips.

use super::{
    ghost::{self, Ghosts},
    last_shot::{self, LastShot},
};
use crate::{
    frame::{Event, Frame},
    runtime::{Home, replays::Recording},
    view::{
        AppContext,
        lang::{t, tf},
        replay::{CLIP_TICKS, Export, Viewing, clip::Format},
    },
    world::Seat,
};

pub(super) struct Recorded {
    pub ghosts: Ghosts,
    pub last_shot: Option<LastShot>,
    recording: Recording,
    home: Home,
    /// The tick of the recording at which to make the last shot.
    last_shot_due: Option<u32>,
    /// A run that has been finished, and is kept once its tail has been recorded.
    finished_run: Option<FinishedRun>,
}

struct FinishedRun {
    seat: Seat,
    due: u32,
}

impl Recorded {
    pub fn new(recording: Recording, home: Home) -> Self {
        Self {
            ghosts: Ghosts::default(),
            last_shot: None,
            recording,
            home,
            last_shot_due: None,
            finished_run: None,
        }
    }

    fn now(&self) -> u32 {
        self.recording.ticks()
    }

    /// Whether the round has only just ended, and its results should wait.
    pub fn holds_results(&self) -> bool {
        self.last_shot_due.is_some()
    }

    /// `own` is the seat of the first player at this machine.
    pub fn handle_event(&mut self, event: &Event, frame: &Frame, own: Seat) {
        match *event {
            Event::Began => {
                self.ghosts.hide();
                self.last_shot = None;
                self.last_shot_due = None;
                self.keep_finished_run();
            }
            Event::Ended(_) => self.last_shot_due = Some(self.now() + last_shot::DELAY_TICKS),
            Event::Run {
                seat,
                is_finished: true,
                ..
            } if seat == own => {
                let due = self.now() + ghost::TAIL_TICKS;
                self.finished_run = Some(FinishedRun { seat, due });
            }
            Event::Run { seat, age, .. } if seat == own => {
                self.keep_finished_run();
                let level = frame.catalog.names.name(frame.scene.level);
                self.ghosts.start(&self.home, level, age);
            }
            _ => {}
        }
    }

    fn keep_finished_run(&mut self) {
        if let Some(run) = self.finished_run.take() {
            self.ghosts
                .finish(&self.home, self.recording.recent(), run.seat);
        }
    }

    /// Does what has come due.
    pub fn update(&mut self, context: &mut AppContext) {
        if let Some(failure) = self.recording.poll() {
            tracing::warn!("the recording has stopped: {failure}");
            context.notify(tf("The recording has stopped: {1}", &[&failure]));
        }
        if let Err(failure) = self.ghosts.poll() {
            tracing::warn!("{failure:#}");
            context.notify(format!("{failure:#}"));
        }
        let now = self.now();
        if self.last_shot_due.take_if(|due| *due <= now).is_some() {
            self.last_shot = LastShot::of(self.recording.recent());
        }
        if self.finished_run.as_ref().is_some_and(|run| run.due <= now) {
            self.keep_finished_run();
        }
        if context.devices.was_pressed("F9") {
            self.save_clip(context);
        }
    }

    /// Saves the last seconds as a GIF, in the background.
    fn save_clip(&mut self, context: &mut AppContext) {
        if context.clip.is_some() {
            return context.notify(t("The last clip is still being saved."));
        }
        let replay = self.recording.recent();
        let ticks = replay.ticks();
        let span = ticks.end().saturating_sub(CLIP_TICKS).max(*ticks.start())..=*ticks.end();
        context.clip = Some(Export::start(
            replay,
            span,
            Viewing::default(),
            Format::Gif,
            context,
        ));
    }
}

impl Drop for Recorded {
    fn drop(&mut self) {
        self.keep_finished_run();
    }
}
