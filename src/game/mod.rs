//! Runs a match on checked content: inputs, the world, the handlers, the changes. Also bots and mods' tests.

mod plan;
mod solve;
pub mod testing;

use std::{cell::Ref, rc::Rc, sync::Arc, time::Duration};

pub use plan::Plan;
pub use solve::{Attempt, attempt};

use crate::{
    content::{Color, Content, Diagnostic, Diagnostics, Id, Level, Mode, Props, Sprite, limits},
    script::{Brains, Scripts, Storage},
    world::{Changes, Cue, Outcome, Player, Seat, StampedInput, Stat, Tick, Winner, World, units},
};

/// How long an outcome holds before the next level, in ticks.
pub const OUTCOME_TICKS: u32 = 3 * units::TICKS_PER_SECOND;

/// Level after level, for the same players. It is a function of content, seed and inputs.
pub struct Match {
    pub scripts: Rc<Scripts>,
    pub plan: Plan,
    /// Rises whenever clients must be told everything again: at each level, and each reload.
    pub epoch: u32,
    seed: u64,
    started: bool,
    /// The place in the rotation of the level being played, since a rotation may name a level twice.
    rotation_index: usize,
    brains: Option<Brains>,
    bots: Vec<Seat>,
    /// What the bots saw on the last tick.
    cues: Vec<Cue>,
    decided: Option<Tick>,
}

impl Match {
    /// A match with no level yet, so that players can be seated before [`Self::start`].
    pub fn new(content: Arc<Content>, seed: u64) -> Result<Self, Diagnostics> {
        Ok(Self::on(Scripts::new(content)?, seed))
    }

    /// Without this, what mods save is forgotten with the match.
    pub fn set_storage(&self, storage: Box<dyn Storage>) {
        self.scripts.set_storage(storage);
    }

    /// Keeps the recent past, so that shots can be judged as their shooters saw them.
    pub fn enable_lag_compensation(&self) {
        self.scripts.world_mut().remembers = true;
    }

    fn on(scripts: Rc<Scripts>, seed: u64) -> Self {
        scripts.wipe(seed);
        Self {
            scripts,
            plan: Plan::default(),
            epoch: 0,
            seed,
            started: false,
            rotation_index: 0,
            brains: None,
            bots: Vec::new(),
            cues: Vec::new(),
            decided: None,
        }
    }

    pub fn content(&self) -> Arc<Content> {
        self.scripts.state().content.clone()
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.scripts.world()
    }

    pub fn player(&self, seat: Seat) -> Ref<'_, Player> {
        Ref::map(self.world(), |world| &world.players[seat.index()])
    }

    pub fn is_started(&self) -> bool {
        self.started
    }

    /// Begins the first level of a plan, as a fresh match.
    pub fn start(&mut self, plan: Plan) -> Result<(), String> {
        let (level, mode) = plan.first(&mut self.scripts.state_mut())?;
        self.plan = plan;
        self.rotation_index = 0;
        self.go_to(level, mode);
        Ok(())
    }

    /// Begins a fresh match on a level, and goes on with the plan after it.
    pub fn go_to(&mut self, level: Id<Level>, mode: Id<Mode>) {
        self.scripts.renew_budget();
        self.begin(level, mode, true);
    }

    /// Lays other props over the rules', from now on.
    pub fn set_props(&mut self, props: Props) {
        self.scripts.set_rules(&props);
        self.plan.props = props;
    }

    /// A different mode makes it a fresh match.
    fn begin(&mut self, level: Id<Level>, mode: Id<Mode>, fresh: bool) {
        let fresh = fresh || mode != self.scripts.world().scene.mode;
        (self.epoch, self.started, self.decided) = (self.epoch + 1, true, None);
        self.cues.clear();
        self.scripts.begin(level, mode, &self.plan.props, fresh);
    }

    /// Seats a player, unless every seat is taken.
    pub fn join(&mut self, player: Player) -> Option<Seat> {
        let seat = {
            let mut world = self.scripts.world_mut();
            // Taken last are a seat that was given up on this very tick, so that clients see it change hands, and that
            // of a winner who has left, so that the win does not pass to a newcomer.
            let is_warm = |seat: &Seat| {
                let was_just_left = self.started && world.entities[seat.index()].gone == world.tick;
                was_just_left || world.outcome == Outcome::Won(Winner::Player(*seat))
            };
            let free = (0..=u8::MAX).map(Seat).filter(|seat| world.players[seat.index()].id == 0);
            let seat = free.min_by_key(is_warm)?;
            let id = world.next_id();
            world.set_player(seat, &Player { id, playing: player.playing && !self.started, ..player.clone() });
            seat
        };
        self.scripts.state_mut().inputs[seat.index()] = Default::default();
        if self.started {
            self.scripts.set_playing(seat, player.playing);
        }
        Some(seat)
    }

    pub fn leave(&mut self, seat: Seat) {
        if self.started {
            self.scripts.set_playing(seat, false);
        }
        self.scripts.world_mut().vacate(seat);
        self.scripts.set_away(seat, false);
        self.bots.retain(|bot| *bot != seat);
    }

    /// A seated player enters the match, or leaves it to watch.
    pub fn set_playing(&self, seat: Seat, playing: bool) {
        if self.started {
            self.scripts.set_playing(seat, playing);
        } else {
            self.scripts.world_mut().set_stat(seat, Stat::Playing(playing));
        }
    }

    /// A player's connection is lost, or is back. Meanwhile they hold no key, and keep all that they have.
    pub fn set_away(&mut self, seat: Seat, away: bool) {
        self.scripts.set_away(seat, away);
    }

    pub fn set_ping(&self, seat: Seat, milliseconds: u16) {
        self.scripts.world_mut().set_stat(seat, Stat::Ping(milliseconds));
    }

    /// A player chose an item of a menu, or closed it.
    pub fn choose(&self, seat: Seat, menu: &str, item: Option<&str>) {
        self.scripts.choose(seat, menu, item);
    }

    /// Runs a chat command such as `/heal`, and returns whether any script has it.
    pub fn run_chat_command(&self, seat: Seat, command: &str, text: &str) -> bool {
        self.scripts.command(seat, command, text)
    }

    pub fn chat_commands(&self) -> Vec<String> {
        self.scripts.commands()
    }

    /// Runs a line of Lua that the host typed, and gives what it returns.
    pub fn console(&self, code: &str) -> Result<String, String> {
        self.scripts.console(code)
    }

    /// A warning at each of the rules' handlers of this name.
    pub fn warn_at_handlers(&self, name: &str, text: &str) -> Vec<Diagnostic> {
        self.scripts.warn_at_handlers(name, text)
    }

    /// The exact time in each mod's handlers since the last call. Timing goes on for as long as `go_on` is set.
    pub fn take_times(&self, go_on: bool) -> Vec<Duration> {
        self.scripts.take_times(go_on)
    }

    /// The processor time of each mod's handlers and brains since the last call, to about 2 ms.
    pub fn take_rough_times(&self) -> Vec<Duration> {
        self.scripts.take_rough_times()
    }

    /// The bots' seats, oldest first.
    pub fn bots(&self) -> &[Seat] {
        &self.bots
    }

    /// Seats a computer player, unless every seat is taken.
    pub fn add_bot(&mut self) -> Option<Seat> {
        let content = self.content();
        let taken = |name: &str| self.scripts.world().players.iter().any(|player| player.name == name);
        let number =
            (self.bots.len() + 1..=2 * limits::PLAYERS).chain(1..).find(|number| !taken(&format!("Bot {number}")))?;
        let icons = icons(&content.names);
        let icon = icons.get(number % icons.len().max(1)).copied();
        // Bots keep off the first two colours, which may pick a team, and begin with those that people take last.
        let color = 7 - ((number - 1) % (Color::NAMED.len() - 4)) as u8;
        let seat = self.join(Player {
            name: format!("Bot {number}"),
            color,
            icon,
            bot: true,
            playing: true,
            ..Player::default()
        })?;
        self.bots.push(seat);
        Some(seat)
    }

    /// Advances by one tick. `inputs` are people's; bots think for themselves.
    pub fn step(&mut self, mut inputs: Vec<StampedInput>) -> Changes {
        self.ask_bots(&mut inputs);
        inputs.extend(self.scripts.state().inputs_of_the_away());
        inputs.retain(|trigger| self.scripts.world().players[trigger.seat.index()].playing);
        self.scripts.tick(&inputs);
        self.move_on_when_due();
        self.scripts.bench_the_away();
        self.scripts.report_limits();
        self.scripts.renew_budget();
        let changes = self.scripts.world_mut().take_changes();
        if !self.bots.is_empty() {
            self.cues.clone_from(&changes.cues);
        }
        changes
    }

    fn ask_bots(&mut self, inputs: &mut Vec<StampedInput>) {
        if self.brains.is_none() && !self.bots.is_empty() {
            // The same scripts have loaded once already, for the rules.
            self.brains = Brains::beside(&self.scripts, self.seed ^ 0xB07).ok();
        }
        let Some(brains) = self.brains.as_mut().filter(|_| !self.bots.is_empty()) else { return };
        let thoughts = brains.think(&mut self.scripts.world_mut(), &self.bots, &self.cues);
        let tick = self.scripts.world().tick + 1;
        for (seat, thought) in self.bots.iter().copied().zip(thoughts) {
            if let Some((menu, item)) = thought.choice {
                self.scripts.choose(seat, &menu, item.as_deref());
            }
            inputs.push(StampedInput { seat, input: thought.input, tick, view: tick });
        }
    }

    fn move_on_when_due(&mut self) {
        let (tick, outcome) = (self.scripts.world().tick, self.scripts.world().outcome);
        if outcome != Outcome::Running && tick.since(*self.decided.get_or_insert(tick)) >= OUTCOME_TICKS {
            let (level, mode) = self.plan.next(&mut self.scripts.state_mut(), &mut self.rotation_index);
            self.begin(level, mode, false);
        }
    }

    /// Swaps in a new set between ticks, or keeps the old one. A level that changed starts again.
    pub fn reload(&mut self, content: Arc<Content>) -> Result<(), Diagnostics> {
        let (old, scene) = (self.content(), self.scripts.world().scene.clone());
        self.scripts.reload(content.clone())?;
        (self.brains, self.epoch) = (None, self.epoch + 1);
        self.cues.clear();
        if !self.started {
            return Ok(());
        }
        match content.names.translate(&old.names, scene.level).zip(content.names.translate(&old.names, scene.mode)) {
            Some((level, _)) if content.logic(level).hashes == old.logic(scene.level).hashes => {
                self.scripts.set_rules(&self.plan.props)
            }
            Some((level, mode)) => {
                let (was, own) = (old.levels[scene.level].mode, content.levels[level].mode);
                self.begin(level, own.filter(|_| was == Some(scene.mode)).unwrap_or(mode), false);
            }
            None => {
                let plans =
                    [self.plan.clone(), Plan { mode: self.plan.mode.clone(), ..Plan::default() }, Plan::default()];
                plans.into_iter().find_map(|plan| self.start(plan).ok());
            }
        }
        Ok(())
    }

    /// The handlers and brains that have failed since the last call, and warnings of the limits that were met.
    pub fn take_errors(&self) -> Vec<Diagnostic> {
        self.scripts.take_errors().into_iter().chain(self.brains.iter().flat_map(Brains::take_errors)).collect()
    }
}

/// The sprites that a player can choose as an icon.
pub fn icons(names: &crate::content::Names) -> Vec<Id<Sprite>> {
    names.ids().filter(|sprite| names.name(*sprite).contains(":icon_")).collect()
}
