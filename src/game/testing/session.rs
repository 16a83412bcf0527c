//! The match that a test plays, and its players' keyboards.
//!
//! A test's code calls `game` as a handler does, so the world stays lent to the scripts while that runs. The match has
//! it back only within [`TestSession::with_match`].

use std::collections::BTreeMap;

use mlua::{Error, Result};

use crate::{
    content::{Color, Diagnostic},
    game::{Match, Plan},
    script::{Handle, Scripts, Vm},
    world::{
        Angle, Changes, Control, Cue, Dirty, Input, Notice, Player, Seat, StampedInput, World,
    },
};

/// The keyboard and the link of one player in a test.
#[derive(Default)]
pub(super) struct TestPlayer {
    pub input: Input,
    /// For the next tick only.
    pub taps: Vec<Control>,
    pub aim: Option<Angle>,
    /// In ticks.
    pub lag: u32,
}

/// What `t:start` is given.
pub(super) struct Setup {
    pub plan: Plan,
    pub seed: u64,
    pub players: usize,
    /// Of the first players.
    pub colors: Vec<String>,
    pub bots: usize,
}

#[derive(Default)]
pub(super) struct TestSession {
    game: Option<Match>,
    players: BTreeMap<Seat, TestPlayer>,
    /// The names and texts of what has been shown, for `t:seen`.
    seen: Vec<String>,
    joined: u32,
}

fn match_is_full() -> Error {
    Error::runtime("a match is limited to 256 players")
}

impl TestSession {
    pub fn start(&mut self, vm: &Vm, setup: Setup) -> Result<()> {
        let earlier_error = self.first_error();
        let scripts = Scripts::sharing(vm.downgrade().upgrade().ok_or(Error::CallbackDestructed)?);
        let mut game = vm.outside_handlers(|| Match::with_scripts(scripts, setup.seed));
        game.enable_lag_compensation();
        vm.swap_world(&mut game.world);
        *self = Self {
            game: Some(game),
            ..Self::default()
        };

        for index in 0..setup.players {
            self.join(vm, setup.colors.get(index).map(String::as_str))?;
        }
        for _ in 0..setup.bots {
            self.with_match(vm, Match::add_bot)?
                .ok_or_else(match_is_full)?;
        }
        self.with_match(vm, |game| game.start(setup.plan))?
            .map_err(Error::runtime)?;
        earlier_error.map_or(Ok(()), |error| Err(Error::runtime(error.brief())))
    }

    /// Runs the match's own code, as if no script were running.
    pub fn with_match<R>(&mut self, vm: &Vm, work: impl FnOnce(&mut Match) -> R) -> Result<R> {
        let game = self
            .game
            .as_mut()
            .ok_or_else(|| Error::runtime("no match has started\ncall t:start first"))?;
        vm.swap_world(&mut game.world);
        let result = vm.outside_handlers(|| work(game));
        vm.swap_world(&mut game.world);
        Ok(result)
    }

    pub fn player(&mut self, vm: &Vm, player: Handle) -> Result<&mut TestPlayer> {
        self.players
            .get_mut(&vm.seat(player)?)
            .ok_or_else(|| Error::runtime("a test cannot play for a bot"))
    }

    pub fn join(&mut self, vm: &Vm, color: Option<&str>) -> Result<Seat> {
        let color = color.unwrap_or("white");
        let Some(index) = Color::NAMED.iter().position(|(name, _)| *name == color) else {
            return Err(Error::runtime(format!("{color:?} is not a colour's name")));
        };
        self.joined += 1;
        let player = Player {
            name: format!("Player {}", self.joined),
            color: index as u8,
            playing: true,
            ..Player::default()
        };
        let seat = self
            .with_match(vm, |game| game.join(player))?
            .ok_or_else(match_is_full)?;
        self.players.insert(seat, TestPlayer::default());
        Ok(seat)
    }

    pub fn leave(&mut self, vm: &Vm, seat: Seat) -> Result<()> {
        self.players.remove(&seat);
        self.with_match(vm, |game| game.leave(seat))
    }

    pub fn step(&mut self, vm: &Vm) -> Result<()> {
        let inputs = self.take_inputs(&vm.world());
        let changes = self.with_match(vm, |game| game.step(inputs))?;
        self.note_changes(&vm.world(), &changes);
        Ok(())
    }

    fn take_inputs(&mut self, world: &World) -> Vec<StampedInput> {
        let tick = world.tick + 1;
        let mut inputs = Vec::new();
        for (seat, player) in &mut self.players {
            let aim = player.aim.take().unwrap_or(world.pilots[seat.index()].aim);
            let mut input = Input {
                aim,
                ..player.input
            };
            for control in player.taps.drain(..) {
                input.tap(control);
            }
            player.input = player.input.continued();
            inputs.push(StampedInput {
                seat: *seat,
                input,
                tick,
                view: tick - player.lag,
            });
        }
        inputs
    }

    fn note_changes(&mut self, world: &World, changes: &Changes) {
        self.note_shown(world, &changes.cues, &changes.notices);
        let weapons = changes
            .fired
            .iter()
            .filter_map(|firing| world.properties(firing.seat.slot()).weapon);
        let shots = weapons.filter_map(|weapon| world.catalog.weapons[weapon].effect);
        let dead = changes
            .entities
            .iter()
            .filter(|change| change.has(Dirty::DIED));
        let deaths = dead.filter_map(|change| world.death_effect(change.slot));
        self.seen.extend(
            shots
                .chain(deaths)
                .map(|effect| world.catalog.names.name(effect).to_owned()),
        );
    }

    fn note_shown(&mut self, world: &World, cues: &[Cue], notices: &[(Option<Seat>, Notice)]) {
        let names = &world.catalog.names;
        self.seen.extend(cues.iter().filter_map(|cue| match cue {
            Cue::Effect { effect, .. } => Some(names.name(*effect).to_owned()),
            Cue::Sound { sound, .. } => Some(names.name(*sound).to_owned()),
            Cue::Popup { text, .. } => Some(text.render(None)),
            Cue::Feed { .. } => None,
        }));
        self.seen
            .extend(notices.iter().filter_map(|(_, notice)| match notice {
                Notice::Chat(text) => Some(text.render(None)),
                Notice::Sound(sound) => Some(names.name(*sound).to_owned()),
                _ => None,
            }));
    }

    pub fn take_seen(&mut self, vm: &Vm) -> Vec<String> {
        let (cues, notices) = vm.world_mut().take_cues_and_notices();
        self.note_shown(&vm.world(), &cues, &notices);
        std::mem::take(&mut self.seen)
    }

    /// The first handler that has failed. Warnings fail no test, and go to the log.
    pub fn first_error(&self) -> Option<Diagnostic> {
        let problems = self.game.as_ref()?.take_errors();
        for warning in problems.iter().filter(|problem| problem.warning) {
            tracing::warn!("{}", warning.brief());
        }
        problems.into_iter().find(|problem| !problem.warning)
    }
}
