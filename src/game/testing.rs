//! Runs a mod's `tests/*.lua`.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc, sync::Arc};

use mlua::{BorrowedStr, Error, FromLuaMulti, Function, IntoLuaMulti, Result, Table};

use super::{Match, Plan};
use crate::{
    content::{Color, Content, Diagnostic, Diagnostics, Level, ModIndex, Mode, Role},
    script::{self, Fields, Handle, Scripts},
    world::{Angle, Control, Cue, Dirty, Input, Notice, Player, Seat, StampedInput, Text, units},
};

/// A test's own code may take this many handlers' budgets. The ticks that it runs are not counted.
const BUDGETS: u32 = 10;

/// Runs the tests of one mod whose file or name holds `filter`, and reports each with its failure, if any.
pub fn run(
    content: &Arc<Content>,
    owner: ModIndex,
    filter: &str,
    mut report: impl FnMut(&str, Option<Diagnostic>),
) -> std::result::Result<(), Diagnostics> {
    let mut files: Vec<_> =
        content.mods[owner.0].source.files.iter().filter(|file| file.role() == Ok(Role::Test)).collect();
    files.sort_by(|a, b| a.inner.cmp(&b.inner));
    let scripts = Scripts::new(content.clone())?;
    for file in files {
        let (declared, bench) = (Rc::<RefCell<Vec<(String, Function)>>>::default(), Rc::<RefCell<Bench>>::default());
        let list = declared.clone();
        let declare = scripts.function(move |_, test| {
            list.borrow_mut().push(test);
            Ok(())
        });
        let installed = declare
            .and_then(|declare| scripts.lua().globals().raw_set("test", declare))
            .and_then(|()| tester(&scripts, &bench));
        let tester = installed.map_err(|error| Diagnostic::about(&file.path, error.to_string()))?;
        if let Err(failure) =
            scripts.load_file(file, owner).and_then(|chunk| scripts.run::<()>(&chunk, owner, (), BUDGETS))
        {
            report(&file.inner, Some(failure));
            continue;
        }
        for (name, body) in declared.take() {
            let name = format!("{}: {name}", file.inner);
            if name.contains(filter) {
                scripts.wipe(0);
                scripts.set_storage(Box::new(script::MemoryStorage::default()));
                let failure = scripts.run::<()>(&body, owner, &tester, BUDGETS).err();
                report(&name, bench.take().game.as_ref().and_then(first_error).or(failure));
            }
        }
    }
    Ok(())
}

/// The first handler that has failed. Warnings fail no test, and go to the log.
fn first_error(game: &Match) -> Option<Diagnostic> {
    let (warnings, errors): (Vec<_>, Vec<_>) = game.take_errors().into_iter().partition(|problem| problem.warning);
    for warning in warnings {
        tracing::warn!("{}", warning.brief());
    }
    errors.into_iter().next()
}

/// The keyboard and the link of one player in a test.
#[derive(Default)]
struct Hands {
    input: Input,
    taps: Vec<Control>,
    aim: Option<Angle>,
    lag: u32,
}

#[derive(Default)]
struct Bench {
    game: Option<Match>,
    hands: BTreeMap<Seat, Hands>,
    seen: Vec<String>,
    joined: u32,
}

impl Bench {
    fn game(&mut self) -> Result<&mut Match> {
        self.game.as_mut().ok_or_else(|| Error::runtime("no match has started\ncall t:start first"))
    }

    fn hands(&mut self, scripts: &Scripts, player: Handle) -> Result<&mut Hands> {
        self.hands.get_mut(&scripts.state().seat(player)?).ok_or_else(|| Error::runtime("a test cannot play for a bot"))
    }

    fn join(&mut self, color: Option<&str>) -> Result<Seat> {
        let color = color.unwrap_or("white");
        let index = Color::NAMED
            .iter()
            .position(|(name, _)| *name == color)
            .ok_or_else(|| Error::runtime(format!("{color:?} is not a colour's name")))?;
        self.joined += 1;
        let player =
            Player { name: format!("Player {}", self.joined), color: index as u8, playing: true, ..Player::default() };
        let seat = self.game()?.join(player).ok_or_else(full)?;
        self.hands.insert(seat, Hands::default());
        Ok(seat)
    }

    fn step(&mut self, scripts: &Scripts) -> Result<()> {
        let tick = scripts.world().tick + 1;
        let trigger = |(seat, hands): (&Seat, &mut Hands)| {
            let mut input =
                Input { aim: hands.aim.take().unwrap_or(scripts.world().pilots[seat.index()].aim), ..hands.input };
            hands.taps.drain(..).for_each(|control| input.tap(control));
            hands.input = hands.input.continued();
            StampedInput { seat: *seat, input, tick, view: tick - hands.lag }
        };
        let inputs = self.hands.iter_mut().map(trigger).collect();
        let changes = self.game()?.step(inputs);
        self.watch(scripts, &changes.cues, &changes.notices);
        let world = scripts.world();
        let shots = changes
            .fired
            .iter()
            .filter_map(|(seat, ..)| world.catalog.weapons[world.traits(seat.slot()).weapon?].effect);
        let deaths = changes
            .entities
            .iter()
            .filter(|(_, bits)| bits & Dirty::DIED != 0)
            .filter_map(|(slot, _)| world.death_effect(*slot));
        self.seen.extend(shots.chain(deaths).map(|effect| world.catalog.names.name(effect).to_owned()));
        Ok(())
    }

    fn watch(&mut self, scripts: &Scripts, cues: &[Cue], notices: &[(Option<Seat>, Notice)]) {
        let names = scripts.world().catalog.names.clone();
        self.seen.extend(cues.iter().filter_map(|cue| match cue {
            Cue::Effect(effect, ..) => Some(names.name(*effect).to_owned()),
            Cue::Sound(sound, _) => Some(names.name(*sound).to_owned()),
            Cue::Popup(text, ..) => Some(filled(text)),
            Cue::Feed { .. } => None,
        }));
        self.seen.extend(notices.iter().filter_map(|(_, notice)| match notice {
            Notice::Chat(text) => Some(filled(text)),
            Notice::Sound(sound) => Some(names.name(*sound).to_owned()),
            _ => None,
        }));
    }
}

fn filled(text: &Text) -> String {
    text.render(None)
}

fn full() -> Error {
    Error::runtime("a match is limited to 256 players")
}

/// The `t` that each test is given.
fn tester(scripts: &Rc<Scripts>, bench: &Rc<RefCell<Bench>>) -> Result<Table> {
    struct Methods<'a>(&'a Scripts, &'a Rc<RefCell<Bench>>, Table);
    impl Methods<'_> {
        fn add<A: FromLuaMulti, R: IntoLuaMulti>(
            &self,
            name: &str,
            body: impl Fn(&Scripts, &mut Bench, A) -> Result<R> + 'static,
        ) -> Result<()> {
            let bench = self.1.clone();
            let method = move |scripts: &Scripts, (_, args): (Table, A)| {
                let mut bench =
                    bench.try_borrow_mut().map_err(|_| Error::runtime("`t` cannot be used from within a handler"))?;
                body(scripts, &mut bench, args)
            };
            self.2.raw_set(name, self.0.function(method)?)
        }
    }
    let (t, shared) = (Methods(scripts, bench, scripts.lua().create_table()?), Rc::downgrade(scripts));
    t.add("start", move |scripts, bench, (level, options): (BorrowedStr, Option<Table>)| {
        let (options, names) = (Fields::new(options, "StartOptions")?, scripts.world().catalog.names.clone());
        let mode = options.get::<String>("mode")?.map(|mode| scripts.id::<Mode>(&mode)).transpose()?;
        let (start, mode) =
            (Some(names.name(scripts.id::<Level>(&level)?).to_owned()), mode.map(|mode| names.name(mode).to_owned()));
        let plan = Plan { start, mode, props: script::props_from_lua(options.get("props")?)?, ..Plan::default() };
        plan.check(&scripts.state().content).map_err(Error::runtime)?;
        let colors = options.get::<Vec<String>>("colors")?.unwrap_or_default();
        let error = bench.game.take().as_ref().and_then(first_error);
        scripts.detached(|| {
            let game = Match::on(shared.upgrade().ok_or(Error::CallbackDestructed)?, options.get("seed")?.unwrap_or(1));
            game.enable_lag_compensation();
            *bench = Bench { game: Some(game), ..Bench::default() };
            for index in 0..options.get("players")?.unwrap_or(colors.len().max(1)) {
                bench.join(colors.get(index).map(String::as_str))?;
            }
            for _ in 0..options.get("bots")?.unwrap_or(0) {
                bench.game()?.add_bot().ok_or_else(full)?;
            }
            bench.game()?.start(plan).map_err(Error::runtime)?;
            error.map_or(Ok(()), |error| Err(Error::runtime(error.brief())))
        })
    })?;
    t.add("step", |scripts, bench, ticks: Option<crate::content::Num<0, 1_000_000>>| {
        scripts.detached(|| (0..ticks.map_or(1, |ticks| ticks.0.round() as u32)).try_for_each(|_| bench.step(scripts)))
    })?;
    let control = |scripts: &Scripts, action: &str| scripts.world().control(action).map_err(Error::runtime);
    t.add("press", move |scripts, bench, (player, action): (Handle, BorrowedStr)| {
        control(scripts, &action).and_then(|control| bench.hands(scripts, player).map(|hands| hands.taps.push(control)))
    })?;
    for (name, down) in [("hold", true), ("release", false)] {
        t.add(name, move |scripts, bench, (player, action): (Handle, BorrowedStr)| {
            control(scripts, &action)
                .and_then(|control| bench.hands(scripts, player).map(|hands| hands.input.set(control, down)))
        })?;
    }
    t.add("aim", |scripts, bench, (player, degrees): (Handle, f64)| {
        bench.hands(scripts, player).map(|hands| hands.aim = Some(Angle::from_degrees(degrees)))
    })?;
    t.add("lag", |scripts, bench, (player, seconds): (Handle, f32)| {
        bench.hands(scripts, player).map(|hands| hands.lag = units::ticks(seconds))
    })?;
    t.add("join", |scripts, bench, color: Option<BorrowedStr>| {
        scripts.detached(|| bench.join(color.as_deref())).map(|seat| scripts.state().handle(seat.slot()))
    })?;
    t.add("leave", |scripts, bench, player: Handle| {
        let seat = scripts.state().seat(player)?;
        bench.hands.remove(&seat);
        bench.game().map(|game| scripts.detached(|| game.leave(seat)))
    })?;
    t.add("spectate", |scripts, _, (player, watching): (Handle, Option<bool>)| {
        let seat = scripts.state().seat(player)?;
        scripts.detached(|| scripts.set_playing(seat, watching == Some(false)));
        Ok(())
    })?;
    t.add("chat", |scripts, _, (player, line): (Handle, BorrowedStr)| {
        let (seat, (command, text)) = (scripts.state().seat(player)?, line.split_once(' ').unwrap_or((&line, "")));
        let known = !command.starts_with('/') || scripts.detached(|| scripts.command(seat, command, text.trim()));
        if known { Ok(()) } else { Err(Error::runtime(format!("no script has the command {command}"))) }
    })?;
    t.add("choose", |scripts, _, (player, item): (Handle, Option<String>)| {
        let seat = scripts.state().seat(player)?;
        let menu = scripts.world().screens.menu(seat).map(|menu| menu.id.clone());
        let menu = menu.ok_or_else(|| Error::runtime("this player has no menu open"))?;
        scripts.detached(|| scripts.choose(seat, &menu, item.as_deref()));
        Ok(())
    })?;
    t.add("hud", |scripts, _, (player, key): (Handle, BorrowedStr)| {
        let world = scripts.world();
        let item = world.screens.hud(scripts.state().seat(player)?).get(&*key).copied();
        item.map(|item| script::hud_to_lua(scripts.lua(), item, &world.catalog.names, filled)).transpose()
    })?;
    t.add("menu", |scripts, _, player: Handle| {
        let world = scripts.world();
        let menu = world.screens.menu(scripts.state().seat(player)?);
        menu.map(|menu| script::menu_to_lua(scripts.lua(), menu, &world.catalog.names, filled)).transpose()
    })?;
    t.add("music", |scripts, _, player: Handle| {
        let world = scripts.world();
        Ok(world
            .screens
            .music(scripts.state().seat(player)?)
            .or(world.scene.music)
            .map(|music| world.catalog.names.name(music).to_owned()))
    })?;
    t.add("seen", |scripts, bench, ()| {
        let (cues, notices) = scripts.world_mut().take_passing();
        bench.watch(scripts, &cues, &notices);
        Ok(std::mem::take(&mut bench.seen))
    })?;
    t.add("winner", |scripts, _, ()| scripts.winner())?;
    Ok(t.2)
}
