//! Runs a match on checked content: inputs, the world, the handlers, the changes. Also bots and mods' tests.

mod bots;
mod flow;
mod icons;
mod plan;
mod solve;
pub mod testing;

use std::{sync::Arc, time::Duration};

use bots::Bots;
pub use icons::{distinct_icon, icons};
pub use plan::Plan;
use plan::Round;
pub use solve::{Attempt, attempt};

use crate::{
    content::{Content, Diagnostic, Diagnostics, Props},
    script::{ChatLine, Expulsion, Person, Scripts, Skill, Storage},
    world::{
        Changes, Digest, Happenings, Input, Opening, OpeningQuery, Outcome, Player, Scene, Seat,
        StampedInput, Stat, Text, Tick, Winner, World, units,
    },
};

/// How long an outcome holds before the next level, in ticks.
pub const OUTCOME_TICKS: u32 = 3 * units::TICKS_PER_SECOND;

/// Level after level, for the same players. It is a function of content, seed and inputs.
///
/// Seat players with [`Self::join`] and [`Self::add_bot`], call [`Self::start`], and then [`Self::step`] for each tick.
pub struct Match {
    world: World,
    scripts: Scripts,
    bots: Bots,
    plan: Plan,
    /// The place of the level being played in its rotation or playlist, which may name a level twice.
    rotation_index: usize,
    epoch: u32,
    is_started: bool,
    /// When this level's outcome was first seen.
    decided_at: Option<Tick>,
    results_ticks: u32,
    are_results_dismissed: bool,
    has_finished_playlist: bool,
    /// While the host has frozen the match: how many ticks it may still run.
    frozen_steps: Option<u32>,
}

impl Match {
    /// A match with no level yet, so that players can be seated before [`Self::start`].
    pub fn new(content: Arc<Content>, seed: u64) -> Result<Self, Diagnostics> {
        Ok(Self::with_scripts(Scripts::new(content)?, seed))
    }

    fn with_scripts(mut scripts: Scripts, seed: u64) -> Self {
        scripts.reset(seed);
        Self {
            world: World::new(scripts.content().catalog.clone(), Tick(0)),
            scripts,
            bots: Bots::new(seed),
            plan: Plan::default(),
            rotation_index: 0,
            epoch: 0,
            is_started: false,
            decided_at: None,
            results_ticks: OUTCOME_TICKS,
            are_results_dismissed: false,
            has_finished_playlist: false,
            frozen_steps: None,
        }
    }

    /// Advances the match by one tick. `inputs` are people's; bots think for themselves.
    pub fn step(&mut self, inputs: Vec<StampedInput>) -> Changes {
        let inputs = self.complete_inputs(inputs);
        let touch_filters = self.scripts.touch_filters();

        let actions = self.world.steer_avatars(&inputs);
        let clicks = self.world.clicks(&inputs);
        let wall_hits = self.world.move_everything(&touch_filters);
        let shots = self
            .world
            .judge_shots(&inputs, &self.scripts.take_triggers());
        let touches = self.world.touches(&touch_filters);
        self.scripts.react(
            &mut self.world,
            Happenings {
                actions,
                clicks,
                shots,
                touches,
                wall_hits,
            },
        );
        self.scripts.tick(&mut self.world);
        self.world.track_attractors();
        self.move_on_when_due();
        self.scripts.end_tick(&mut self.world);
        self.decide_on_pause();

        let changes = self.world.take_changes();
        self.bots.observe(&changes.cues);
        changes
    }

    /// Adds the inputs of the bots and of those who are away, and drops those of spectators.
    fn complete_inputs(&mut self, mut inputs: Vec<StampedInput>) -> Vec<StampedInput> {
        let tick = self.world.tick + 1;
        for (seat, thought) in self.bots.think(&mut self.world, &self.scripts) {
            if let Some(choice) = thought.choice {
                self.choose(seat, &choice.menu, choice.item.as_deref());
            }
            if let Some(button) = thought.button {
                self.press_button(seat, &button);
            }
            inputs.push(StampedInput {
                seat,
                input: thought.input,
                tick,
                view: tick,
            });
        }
        for seat in self.scripts.away_seats() {
            let input = Input {
                aim: self.world.pilots[seat.index()].aim,
                ..Input::default()
            };
            inputs.push(StampedInput {
                seat,
                input,
                tick,
                view: tick,
            });
        }
        inputs.retain(|stamped| self.player(stamped.seat).playing);
        inputs
    }

    /// Whether the next tick is paused, by a script or by the host.
    fn decide_on_pause(&mut self) {
        let is_frozen = self.frozen_steps == Some(0);
        self.frozen_steps = self.frozen_steps.map(|steps| steps.saturating_sub(1));
        self.world
            .set_paused(is_frozen || self.scripts.wants_pause());
    }

    /// Stops the match for the host to look at, or lets it go on. Returns whether it is now frozen.
    pub fn toggle_freeze(&mut self) -> bool {
        self.frozen_steps = self.frozen_steps.xor(Some(0));
        self.frozen_steps.is_some()
    }

    /// Runs this many ticks, and then stays frozen.
    pub fn step_frozen(&mut self, ticks: u32) {
        self.frozen_steps = Some(ticks);
    }

    /// Lays other props over the rules', from now on.
    pub fn set_props(&mut self, props: Props) {
        self.plan.props = props;
        let props = self.top_props();
        self.scripts.set_props(&mut self.world, &props);
    }

    /// Swaps in a new set between ticks, or keeps the old one. A level that changed starts again.
    pub fn reload(&mut self, content: Arc<Content>) -> Result<(), Diagnostics> {
        let old = self.content();
        let Scene {
            level: old_level,
            mode: old_mode,
            ..
        } = self.world.scene;
        self.scripts.reload(&mut self.world, content.clone())?;
        self.bots.forget_brains();
        self.epoch += 1;
        if !self.is_started {
            return Ok(());
        }
        let level = content.names.translate(&old.names, old_level);
        let mode = content.names.translate(&old.names, old_mode);
        let Some((level, mode)) = level.zip(mode) else {
            self.start_what_is_left();
            return Ok(());
        };
        if content.logic(level).hashes == old.logic(old_level).hashes {
            let props = self.top_props();
            self.scripts.set_props(&mut self.world, &props);
            return Ok(());
        }
        // A level that was played in its own mode follows a change of that.
        let was_in_own_mode = old.levels[old_level].mode == Some(old_mode);
        let own_mode = content.levels[level].mode.filter(|_| was_in_own_mode);
        self.begin(
            Round {
                level,
                mode: own_mode.unwrap_or(mode),
            },
            false,
        );
        Ok(())
    }

    /// After the level or the mode has gone: starts the plan, or else its mode, or else the default.
    fn start_what_is_left(&mut self) {
        let same_mode = Plan {
            mode: self.plan.mode.clone(),
            ..Plan::default()
        };
        for plan in [self.plan.clone(), same_mode, Plan::default()] {
            if self.start(plan).is_ok() {
                return;
            }
        }
    }

    /// Seats a player, unless every seat is taken.
    pub fn join(&mut self, player: Player) -> Option<Seat> {
        self.take_seat(player, None)
    }

    /// The same for someone whom scripts are to know again on another visit.
    pub fn join_as(&mut self, player: Player, person: Person) -> Option<Seat> {
        self.take_seat(player, Some(person))
    }

    /// Asks the scripts whether someone may join. The error is the reason why not.
    pub fn admit(&mut self, name: &str, person: &Person) -> Result<(), Text> {
        self.scripts.admit(&mut self.world, name, person)
    }

    pub fn set_person(&mut self, seat: Seat, person: Person) {
        self.scripts.set_person(seat, Some(person));
    }

    /// Those whom scripts have kicked since the last call.
    pub fn take_expulsions(&mut self) -> Vec<Expulsion> {
        self.scripts.take_expulsions()
    }

    fn take_seat(&mut self, player: Player, person: Option<Person>) -> Option<Seat> {
        let seat = self.free_seat()?;
        self.scripts.set_person(seat, person);
        let id = self.world.next_id();
        let playing = player.playing;
        self.world.set_player(
            seat,
            &Player {
                id,
                playing: false,
                ..player
            },
        );
        self.world.inputs[seat.index()] = Input::default();
        self.set_playing(seat, playing);
        Some(seat)
    }

    /// Two kinds of seat are taken last: one that was given up on this very tick, so that clients see it change hands,
    /// and that of a winner who has left, so that the win does not pass to a newcomer.
    fn free_seat(&self) -> Option<Seat> {
        let world = &self.world;
        let is_best_left_empty = |seat: &Seat| {
            let was_just_left = self.is_started && world.entities[seat.index()].gone == world.tick;
            was_just_left || world.outcome == Outcome::Won(Winner::Player(*seat))
        };
        let free = (0..=u8::MAX)
            .map(Seat)
            .filter(|seat| self.player(*seat).id == 0);
        free.min_by_key(is_best_left_empty)
    }

    /// Seats a computer player, unless every seat is taken.
    pub fn add_bot(&mut self) -> Option<Seat> {
        let seat = self.join(self.bots.next_player(&self.world)?)?;
        self.bots.seats.push(seat);
        Some(seat)
    }

    /// For one bot, or with `None` for all that have none of their own.
    pub fn set_skill(&mut self, bot: Option<Seat>, skill: Skill) {
        match bot {
            Some(seat) => _ = self.bots.skills.by_seat.insert(seat, skill),
            None => self.bots.skills.usual = skill,
        }
    }

    pub fn leave(&mut self, seat: Seat) {
        self.set_playing(seat, false);
        self.world.vacate(seat);
        self.set_away(seat, false);
        self.scripts.pick_team(seat, None);
        self.scripts.set_person(seat, None);
        self.bots.seats.retain(|bot| *bot != seat);
        self.bots.skills.by_seat.remove(&seat);
    }

    /// A seated player enters the match, or leaves it to watch.
    pub fn set_playing(&mut self, seat: Seat, playing: bool) {
        if self.is_started {
            self.scripts.set_playing(&mut self.world, seat, playing);
        } else {
            self.world.set_stat(seat, Stat::Playing(playing));
        }
    }

    /// A player's connection is lost, or is back. Meanwhile they hold no key, and keep all that they have.
    pub fn set_away(&mut self, seat: Seat, away: bool) {
        self.scripts.set_away(&mut self.world, seat, away);
    }

    /// Puts a player in the team of this name at each new match that has one.
    pub fn pick_team(&mut self, seat: Seat, team: Option<String>) {
        self.scripts.pick_team(seat, team);
    }

    pub fn picked_team(&self, seat: Seat) -> Option<String> {
        self.scripts.picked_team(seat)
    }

    pub fn set_ping(&mut self, seat: Seat, milliseconds: u16) {
        self.world.set_stat(seat, Stat::Ping(milliseconds));
    }

    /// A player chose an item of a menu, or closed it.
    pub fn choose(&mut self, seat: Seat, menu: &str, item: Option<&str>) {
        self.scripts.choose(&mut self.world, seat, menu, item);
    }

    /// A player pressed a button. Returns whether their HUD has it, enabled.
    pub fn press_button(&mut self, seat: Seat, button: &str) -> bool {
        self.scripts.press_button(&mut self.world, seat, button)
    }

    /// What becomes of a line of chat. With `None`, a script has dropped it.
    pub fn chat(&mut self, seat: Seat, line: &str, to_team: bool) -> Option<ChatLine> {
        self.scripts.chat(&mut self.world, seat, line, to_team)
    }

    /// How fast scripts would have time pass, from 0.25 to 1.
    pub fn pace(&self) -> f32 {
        self.scripts.pace()
    }

    /// For `game.date`, in seconds since 1970.
    pub fn set_date(&mut self, date: i64) {
        self.scripts.set_date(date);
    }

    /// Runs a chat command such as `/heal`, and returns whether any script has it.
    pub fn run_chat_command(&mut self, seat: Seat, command: &str, text: &str) -> bool {
        self.scripts
            .run_chat_command(&mut self.world, seat, command, text)
    }

    pub fn chat_commands(&self) -> Vec<String> {
        self.scripts.chat_commands()
    }

    /// Runs a line of Lua that the host typed, and gives what it returns.
    pub fn console(&mut self, code: &str) -> Result<String, String> {
        self.scripts.console(&mut self.world, code)
    }

    /// When and where a cross shot is good, as the level's goal rates it.
    pub fn openings(&mut self, query: &OpeningQuery) -> Result<Vec<Opening>, String> {
        self.scripts
            .openings(&mut self.world, query)
            .map_err(|error| error.to_string())
    }

    /// Without this, what mods save is forgotten with the match.
    pub fn set_storage(&mut self, storage: Box<dyn Storage>) {
        self.scripts.set_storage(storage);
    }

    /// Keeps the recent past, so that shots can be judged as their shooters saw them.
    pub fn enable_lag_compensation(&mut self) {
        self.world.keeps_history = true;
    }

    pub fn content(&self) -> Arc<Content> {
        self.scripts.content()
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// For changes that no script is to be told of.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    pub fn player(&self, seat: Seat) -> &Player {
        &self.world.players[seat.index()]
    }

    /// The bots' seats, oldest first.
    pub fn bots(&self) -> &[Seat] {
        &self.bots.seats
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn is_started(&self) -> bool {
        self.is_started
    }

    /// Rises whenever clients must be told everything again: at each level, and each reload.
    pub fn epoch(&self) -> u32 {
        self.epoch
    }

    /// A hash of all that decides the match's future.
    pub fn digest(&self) -> String {
        let mut digest = Digest::default();
        self.world.digest(&mut digest);
        self.scripts.digest(&mut digest);
        self.bots.digest(&mut digest);
        digest.add(&self.plan);
        digest.add(&self.rotation_index);
        digest.add(&self.decided_at);
        digest.finish()
    }

    /// The handlers and brains that have failed since the last call, and warnings of the limits that were met.
    pub fn take_errors(&self) -> Vec<Diagnostic> {
        [self.scripts.take_errors(), self.bots.take_errors()].concat()
    }

    /// A warning at each of the rules' handlers of this name.
    pub fn warn_at_handlers(&self, name: &str, text: &str) -> Vec<Diagnostic> {
        self.scripts.warn_at_handlers(name, text)
    }

    /// The exact time in each handler since the last call, longest first. Timing goes on for as long as `go_on` is set.
    pub fn take_times(&self, go_on: bool) -> Vec<(String, Duration)> {
        self.scripts.take_times(go_on)
    }

    /// The processor time of each mod's handlers and brains since the last call, to about 2 ms.
    pub fn take_rough_times(&self) -> Vec<Duration> {
        self.scripts.take_rough_times()
    }
}
