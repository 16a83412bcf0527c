//! The match that a test plays, and its players' keyboards.
//!
//! A test's code calls `game` as a handler does, so the world stays lent to the scripts while that runs. The match has
//! it back only within [`TestSession::with_match`].

use std::collections::BTreeMap;

use mlua::{Error, Result};

use crate::{
    content::{Color, Diagnostic},
    game::{Match, Plan},
    script::{Handle, Person, Scripts, Skill, Vm},
    world::{
        Angle, Changes, Control, Cue, Dirty, Input, Notice, Player, Seat, Spot, StampedInput, Text,
        World,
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
    /// The skill of each.
    pub bots: Vec<Skill>,
    /// In seconds since 1970.
    pub date: Option<i64>,
}

/// What `t:join` is told of someone.
#[derive(Default)]
pub(super) struct Visitor {
    pub color: Option<String>,
    pub name: Option<String>,
    pub key: Option<String>,
    pub is_admin: bool,
}

/// Something that was shown, as `t:seen` names it.
struct Shown {
    what: String,
    to: Vec<Seat>,
}

#[derive(Default)]
pub(super) struct TestSession {
    game: Option<Match>,
    players: BTreeMap<Seat, TestPlayer>,
    shown: Vec<Shown>,
    /// How much of that `t:seen` has given for each player, and for none.
    reported: BTreeMap<Option<Seat>, usize>,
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
        if let Some(date) = setup.date {
            game.set_date(date);
        }
        vm.swap_world(&mut game.world);
        *self = Self {
            game: Some(game),
            ..Self::default()
        };

        for index in 0..setup.players {
            let color = setup.colors.get(index).cloned();
            // No level has begun, so there is no `on_admit` to refuse them.
            _ = self.join(
                vm,
                Visitor {
                    color,
                    ..Visitor::default()
                },
            )?;
        }
        for skill in setup.bots {
            let seat = self
                .with_match(vm, Match::add_bot)?
                .ok_or_else(match_is_full)?;
            self.with_match(vm, |game| game.set_skill(Some(seat), skill))?;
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

    /// The inner error is the scripts' refusal.
    pub fn join(&mut self, vm: &Vm, visitor: Visitor) -> Result<std::result::Result<Seat, Text>> {
        let color = visitor.color.as_deref().unwrap_or("white");
        let Some(index) = Color::NAMED.iter().position(|(name, _)| *name == color) else {
            return Err(Error::runtime(format!("{color:?} is not a colour's name")));
        };
        self.joined += 1;
        let name = visitor
            .name
            .unwrap_or_else(|| format!("Player {}", self.joined));
        let person = Person {
            key: visitor.key.unwrap_or_else(|| format!("player:{name}")),
            is_admin: visitor.is_admin,
        };
        if let Err(refusal) = self.with_match(vm, |game| {
            if game.is_started() {
                game.admit(&name, &person)
            } else {
                Ok(())
            }
        })? {
            return Ok(Err(refusal));
        }
        let player = Player {
            name,
            color: index as u8,
            playing: true,
            ..Player::default()
        };
        let seat = self
            .with_match(vm, |game| game.join_as(player, person))?
            .ok_or_else(match_is_full)?;
        self.players.insert(seat, TestPlayer::default());
        self.reported.insert(Some(seat), self.shown.len());
        Ok(Ok(seat))
    }

    pub fn leave(&mut self, vm: &Vm, seat: Seat) -> Result<()> {
        self.players.remove(&seat);
        self.with_match(vm, |game| game.leave(seat))
    }

    pub fn step(&mut self, vm: &Vm) -> Result<()> {
        let inputs = self.take_inputs(&vm.world());
        let changes = self.with_match(vm, |game| game.step(inputs))?;
        self.note_changes(&vm.world(), &changes);
        for expulsion in self.with_match(vm, Match::take_expulsions)? {
            self.leave(vm, expulsion.seat)?;
        }
        Ok(())
    }

    /// A line of chat, as a server takes it.
    pub fn chat(&mut self, vm: &Vm, seat: Seat, line: &str) -> Result<()> {
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        let is_command = command.starts_with('/');
        if is_command
            && self.with_match(vm, |game| game.run_chat_command(seat, command, rest.trim()))?
        {
            return Ok(());
        }
        if is_command && command != "/t" {
            return Err(Error::runtime(format!(
                "no script has the command {command}"
            )));
        }
        let text = if is_command { rest } else { line };
        if let Some(line) = self.with_match(vm, |game| game.chat(seat, text, is_command))? {
            self.shown.push(Shown {
                what: line.text,
                to: line.readers,
            });
        }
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
        let mut effects = Vec::new();
        for firing in &changes.fired {
            let weapon = world.properties(firing.seat.slot()).weapon;
            effects.push((
                firing.seat.slot(),
                weapon.and_then(|weapon| world.catalog.weapons[weapon].effect),
            ));
        }
        for change in changes
            .entities
            .iter()
            .filter(|change| change.has(Dirty::DIED))
        {
            effects.push((change.slot, world.death_effect(change.slot)));
        }
        for seat in world.living() {
            let started = world
                .avatar(seat)
                .moves_in(world.pilots[seat.index()].moves.started);
            effects.extend(started.map(|(_, one)| (seat.slot(), one.effect)));
        }
        let as_cue = |(slot, effect): (_, Option<_>)| {
            Some(Cue::Effect {
                effect: effect?,
                spot: Spot::On(slot),
                color: None,
            })
        };
        self.note_shown(world, &changes.cues, &changes.notices);
        self.note_shown(
            world,
            &Vec::from_iter(effects.into_iter().filter_map(as_cue)),
            &[],
        );
    }

    fn note_shown(&mut self, world: &World, cues: &[Cue], notices: &[(Option<Seat>, Notice)]) {
        let names = &world.catalog.names;
        for cue in cues {
            let what = match cue {
                Cue::Effect { effect, .. } => names.name(*effect).to_owned(),
                Cue::Sound { sound, .. } => names.name(*sound).to_owned(),
                Cue::Popup { text, .. } | Cue::Mark { text, .. } => text.render(None),
                Cue::Feed { .. } | Cue::Run { .. } => continue,
            };
            let is_reached = |seat: &Seat| {
                world
                    .perception(&[*seat])
                    .is_none_or(|perception| cue.reaches(&perception))
            };
            self.shown.push(Shown {
                what,
                to: world.seats.iter().copied().filter(is_reached).collect(),
            });
        }
        for (seat, notice) in notices {
            let what = match notice {
                Notice::Chat(text) => text.render(None),
                Notice::Sound(sound) => names.name(*sound).to_owned(),
                _ => continue,
            };
            self.shown.push(Shown {
                what,
                to: seat.map_or_else(|| world.seats.clone(), |seat| vec![seat]),
            });
        }
    }

    /// What has reached one player, or anyone, since the last call for the same.
    pub fn take_seen(&mut self, vm: &Vm, by: Option<Seat>) -> Vec<String> {
        let (cues, notices) = vm.world_mut().take_cues_and_notices();
        self.note_shown(&vm.world(), &cues, &notices);
        let first = self.reported.insert(by, self.shown.len()).unwrap_or(0);
        let fresh = self.shown[first..]
            .iter()
            .filter(|shown| by.is_none_or(|seat| shown.to.contains(&seat)));
        fresh.map(|shown| shown.what.clone()).collect()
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
