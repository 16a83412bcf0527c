//! The ghost of a player's best run, and keeping a run that beats it.

use std::{sync::Arc, thread::JoinHandle};

use anyhow::Result;

use crate::{
    content::{Picture, extent},
    frame::{AvatarFigure, Extras, Frame, Guide, Participant},
    replay::{Ghost, Replay},
    runtime::{Home, replays},
    world::{Beam, Seat, units},
};

/// A best run's replay goes on this long after the finish.
pub(super) const TAIL_TICKS: u32 = units::TICKS_PER_SECOND;
/// How long a ghost's shot shows.
const SHOT_TICKS: usize = 15;
/// In px. A longer step in one tick is no motion to draw.
const MAX_STRIDE: f32 = 100.0;

/// The disk is read and written on another thread, one job after another.
#[derive(Default)]
pub(super) struct Ghosts {
    ghost: Option<Ghost>,
    /// The level's age when the run that is under way began.
    started: u32,
    job: Option<JoinHandle<Result<Option<Ghost>>>>,
}

impl Ghosts {
    fn queue(&mut self, work: impl FnOnce() -> Result<Option<Ghost>> + Send + 'static) {
        let earlier = self.job.take();
        self.job = Some(std::thread::spawn(move || {
            let earlier = earlier.and_then(|job| job.join().ok()).transpose();
            let outcome = work();
            earlier.and(outcome)
        }));
    }

    pub fn hide(&mut self) {
        self.ghost = None;
    }

    /// Fetches the ghost for a run that has begun at this age.
    pub fn start(&mut self, home: &Home, level: &str, age: u32) {
        self.started = age;
        let (home, level) = (home.clone(), level.to_owned());
        self.queue(move || match replays::best_run(&home, &level)? {
            Some((replay, run)) => Ok(Some(Ghost::of(&replay, &run)?)),
            None => Ok(None),
        });
    }

    /// Keeps the last run that this player finished, if it is their best.
    pub fn finish(&mut self, home: &Home, replay: Arc<Replay>, seat: Seat) {
        let home = home.clone();
        self.queue(move || {
            if let Some(run) = replay.last_run(Some(seat)) {
                replays::keep_if_best(&home, &replay, &run, TAIL_TICKS)?;
            }
            Ok(None)
        });
    }

    /// Takes the result of the jobs, once they are done.
    pub fn poll(&mut self) -> Result<()> {
        if let Some(Ok(outcome)) = self
            .job
            .take_if(|job| job.is_finished())
            .map(JoinHandle::join)
        {
            self.ghost = outcome?;
        }
        Ok(())
    }

    /// The player as they were in their best run, when the level is this old, in ticks.
    pub fn figure<'a>(&self, frame: &Frame<'a>, seat: Seat, age: f32) -> Option<Participant<'a>> {
        let poses = &self.ghost.as_ref()?.poses;
        let played = (age - self.started as f32).max(0.0);
        let index = played as usize;
        let pose = poses.get(index)?;
        let pos = pose.pos?;
        let next = poses.get(index + 1).and_then(|next| next.pos);
        let next = next.filter(|next| next.distance(pos) < MAX_STRIDE);

        let own = frame.participant(seat)?;
        let kind = own
            .avatar
            .as_ref()
            .map(|own| own.kind)
            .or(frame.mode().avatar)?;
        let avatar = &frame.catalog.avatars[kind];
        let lately = &poses[index.saturating_sub(SHOT_TICKS)..=index];
        let guide = |beam: &Beam| match *beam {
            Beam::Line { from, to, .. } => Some(Guide {
                from: units::px(from),
                to: units::px(to),
                width: 3.0,
            }),
            Beam::Arc { .. } => None,
        };
        let figure = AvatarFigure {
            kind,
            half: extent(avatar.size, avatar.height).px() / 2.0,
            extras: Extras {
                sprite: avatar.sprite.map(|sprite| Picture {
                    cell: pose.cell,
                    ..sprite
                }),
                ..Extras::default()
            },
            guides: lately
                .iter()
                .flat_map(|pose| &pose.beams)
                .filter_map(guide)
                .collect(),
            ..AvatarFigure::default()
        };
        Some(Participant {
            pos: pos.lerp(next.unwrap_or(pos), played.fract()),
            aim: pose.aim,
            avatar: Some(figure),
            ..own.clone()
        })
    }
}

impl Drop for Ghosts {
    fn drop(&mut self) {
        if let Some(Ok(Err(failure))) = self.job.take().map(JoinHandle::join) {
            tracing::warn!("{failure:#}");
        }
    }
}
