//! How a match goes from level to level: starting a plan, waiting on the results, and the rounds of a playlist.

use super::{Match, OUTCOME_TICKS, Plan, plan::Round};
use crate::{
    content::{Id, Level, Mode, Playlist, PlaylistRound, Props},
    script::PlaylistPlace,
    world::{Outcome, Scene},
};

impl Match {
    /// Begins the first level of a plan, as a new match.
    pub fn start(&mut self, plan: Plan) -> Result<(), String> {
        if let Some(playlist) = plan.playlist(&self.content())? {
            self.plan = plan;
            self.begin_round(playlist, 0, true);
            return Ok(());
        }
        let round = plan.first(&self.world, &mut self.scripts)?;
        self.rotation_index = 0;
        self.go_to(round.level, round.mode, plan);
        Ok(())
    }

    /// Begins a new match on a level, and goes on with a plan after it. That ends any playlist.
    pub fn go_to(&mut self, level: Id<Level>, mode: Id<Mode>, plan: Plan) {
        self.plan = Plan {
            playlist: None,
            ..plan
        };
        self.scripts.set_playlist(&mut self.world, None, true);
        self.begin(Round { level, mode }, true);
    }

    /// Begins this level again, as a new match.
    pub fn restart(&mut self) {
        let Scene { level, mode, .. } = self.world.scene;
        self.begin(Round { level, mode }, true);
    }

    /// Sets how long results are shown, in ticks. It is [`OUTCOME_TICKS`] otherwise.
    pub fn set_results_ticks(&mut self, ticks: u32) {
        self.results_ticks = ticks;
    }

    /// Goes on from the results that are being shown, if any. At first it does not, as a player may still be firing.
    pub fn dismiss_results(&mut self) {
        let has_been_seen = |decided_at| self.world.tick.since(decided_at) >= OUTCOME_TICKS / 2;
        self.are_results_dismissed = self.decided_at.is_some_and(has_been_seen);
    }

    /// Whether a playlist has been finished since the last call. It has then begun afresh.
    pub fn take_playlist_finished(&mut self) -> bool {
        std::mem::take(&mut self.has_finished_playlist)
    }

    pub(super) fn move_on_when_due(&mut self) {
        if self.scripts.wants_restart() {
            let Scene { level, mode, .. } = self.world.scene;
            return self.begin(Round { level, mode }, false);
        }
        if self
            .scripts
            .next_round()
            .is_some_and(|next| next.is_at_once)
        {
            return self.move_on();
        }
        if self.world.outcome == Outcome::Running || self.frozen_steps.is_some() {
            return;
        }
        let decided_at = *self.decided_at.get_or_insert(self.world.tick);
        if self.are_results_dismissed || self.world.tick.since(decided_at) >= self.results_ticks {
            self.move_on();
        }
    }

    fn move_on(&mut self) {
        let content = self.content();
        let Ok(Some(playlist)) = self.plan.playlist(&content) else {
            let round = self
                .plan
                .next(&self.world, &mut self.scripts, &mut self.rotation_index);
            return self.begin(round, false);
        };
        let chosen = self.scripts.next_round();
        let next = chosen.map_or(Some(self.rotation_index + 1), |chosen| chosen.round);
        let next = next.filter(|index| *index < content.playlists[playlist].rounds.len());
        self.has_finished_playlist = next.is_none();
        self.begin_round(playlist, next.unwrap_or(0), next.is_none());
    }

    /// Each of a playlist's rounds is a new match.
    fn begin_round(&mut self, playlist: Id<Playlist>, index: usize, is_fresh: bool) {
        let content = self.content();
        let round = &content.playlists[playlist].rounds[index];
        let place = PlaylistPlace {
            id: content.names.name(playlist).to_owned(),
            round: index,
            props: self.plan.props.clone(),
        };
        self.rotation_index = index;
        self.scripts
            .set_playlist(&mut self.world, Some(place), is_fresh);
        let mode = content.mode_of(round);
        self.begin(
            Round {
                level: round.level,
                mode,
            },
            true,
        );
    }

    /// What is laid over the rules' props: the plan's, or those of its playlist's round.
    pub(super) fn top_props(&self) -> Props {
        let content = self.content();
        let playlist = self.plan.playlist(&content).ok().flatten();
        let round: Option<&PlaylistRound> =
            playlist.and_then(|id| content.playlists[id].rounds.get(self.rotation_index));
        round.map_or(&self.plan.props, |round| &round.props).clone()
    }

    /// A different mode always makes it a new match.
    pub(super) fn begin(&mut self, round: Round, is_new_match: bool) {
        let is_new_match = is_new_match || round.mode != self.world.scene.mode;
        self.epoch += 1;
        self.is_started = true;
        self.decided_at = None;
        self.are_results_dismissed = false;
        self.bots.observe(&[]);
        let props = self.top_props();
        self.scripts.begin(
            &mut self.world,
            round.level,
            round.mode,
            &props,
            is_new_match,
        );
    }
}
