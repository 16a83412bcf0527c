//! Timed runs: finding one in a replay, copying it out, and following it as a ghost.

use std::{ops::RangeInclusive, sync::Arc};

use glam::Vec2;

use super::{Fault, MarkKind, Packer, Playback, Recorder, Replay};
use crate::{
    frame::Event,
    world::{Angle, Beam, Seat, units::TICKS_PER_SECOND},
};

/// A ghost follows no more of a run than an hour.
const MAX_GHOST_TICKS: usize = 3600 * TICKS_PER_SECOND as usize;

/// One player's way from a start to a finish.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub seat: Seat,
    /// Of the replay.
    pub ticks: RangeInclusive<u32>,
    /// The level's ages at its start and its finish.
    pub ages: RangeInclusive<u32>,
}

impl Run {
    /// In ticks of play.
    pub fn time(&self) -> u32 {
        self.ages.end().saturating_sub(*self.ages.start())
    }
}

impl Replay {
    /// The last run that this player, or anyone, has finished.
    pub fn last_run(&self, by: Option<Seat>) -> Option<Run> {
        let mut marks = self.marks.iter().rev();
        let (seat, last_tick, last_age) = marks.find_map(|mark| match mark.kind {
            MarkKind::RunFinish { seat, age } if by.is_none_or(|by| by.0 == seat) => {
                Some((seat, mark.tick, age))
            }
            _ => None,
        })?;
        let (first_tick, first_age) = marks.find_map(|mark| match mark.kind {
            MarkKind::RunStart { seat: runner, age } if runner == seat => Some((mark.tick, age)),
            _ => None,
        })?;
        let spans_levels = (self.levels()).any(|(tick, _)| first_tick < tick && tick <= last_tick);
        (!spans_levels).then_some(Run {
            seat: Seat(seat),
            ticks: first_tick..=last_tick,
            ages: first_age..=last_age,
        })
    }

    /// The file of a replay of one run, and of the `tail` ticks after it.
    pub fn copy_run(self: &Arc<Self>, run: &Run, tail: u32) -> Result<Vec<u8>, Fault> {
        let mut playback = Playback::new(self.clone())?;
        let mut recorder = Recorder::new(self.about.date);
        let last = (*run.ticks.end() + tail).min(*self.ticks().end());
        for tick in *run.ticks.start()..=last {
            let mut events = playback.seek(tick)?;
            if tick > *run.ticks.end() && events.contains(&Event::Began) {
                break;
            }
            let seat = run.seat;
            if tick == *run.ticks.end() {
                events.push(Event::Run {
                    seat,
                    is_finished: true,
                    age: *run.ages.end(),
                });
            }
            if tick == *run.ticks.start() {
                recorder.supply(playback.bundle());
                recorder.add_event(Event::Run {
                    seat,
                    is_finished: false,
                    age: *run.ages.start(),
                });
            }
            recorder.record(&playback.frame(0.0), &events);
        }
        recorder.flush();
        let mut packer = Packer::default();
        let mut file = Vec::new();
        for piece in recorder.take_pieces() {
            packer.write(&piece, &mut file).map_err(Fault::damaged)?;
        }
        Ok(file)
    }
}

/// A runner on one tick.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// Nothing, while they are out of the arena.
    pub pos: Option<Vec2>,
    pub aim: Angle,
    /// Of their sprite.
    pub cell: Option<u16>,
    /// What they fired.
    pub beams: Vec<Beam>,
}

/// A run, as the pose for each tick of play since its start.
#[derive(Clone, Debug, Default)]
pub struct Ghost {
    pub poses: Vec<Pose>,
}

impl Ghost {
    pub fn of(replay: &Arc<Replay>, run: &Run) -> Result<Self, Fault> {
        let mut playback = Playback::new(replay.clone())?;
        let mut poses: Vec<Pose> = Vec::new();
        for tick in run.ticks.clone().take(MAX_GHOST_TICKS) {
            let events = playback.seek(tick)?;
            let frame = playback.frame(0.0);
            let Some(runner) = frame.participant(run.seat) else {
                break;
            };
            let avatar = runner.avatar.as_ref();
            let mut pose = Pose {
                pos: avatar.map(|_| runner.pos),
                aim: runner.aim,
                cell: avatar.and_then(|avatar| avatar.extras.sprite?.cell),
                beams: Vec::new(),
            };
            for event in events {
                if let Event::Shot { seat, beams, .. } = event
                    && seat == run.seat
                {
                    pose.beams.extend(beams);
                }
            }
            // A pause adds nothing.
            let played = frame.age.saturating_sub(*run.ages.start()) as usize;
            if played >= poses.len() && played < MAX_GHOST_TICKS {
                poses.resize(played, Pose::default());
                poses.push(pose);
            }
        }
        Ok(Self { poses })
    }
}
