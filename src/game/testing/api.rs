//! The `t` that each test is given.

use std::{cell::RefCell, rc::Rc};

use mlua::{BorrowedStr, Error, FromLuaMulti, IntoLuaMulti, LuaSerdeExt, Result, Table, Value};

use super::session::{Setup, TestSession, Visitor};
use crate::{
    content::{Level, Mode, Num, Playlist},
    game::Plan,
    script::{self, Fields, Handle, Px, Skill, Vm},
    world::{Angle, Control, Text, units},
};

/// A table that is being filled with methods.
struct Methods<'a> {
    vm: &'a Vm,
    session: &'a Rc<RefCell<TestSession>>,
    table: Table,
}

impl Methods<'_> {
    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Vm, &mut TestSession, A) -> Result<R> + 'static,
    ) -> Result<()> {
        let session = self.session.clone();
        let method = move |vm: &Vm, (_, args): (Table, A)| {
            let Ok(mut session) = session.try_borrow_mut() else {
                return Err(Error::runtime("`t` cannot be used from within a handler"));
            };
            body(vm, &mut session, args)
        };
        self.table.raw_set(name, self.vm.function(method)?)
    }
}

pub(super) fn tester(vm: &Vm, session: &Rc<RefCell<TestSession>>) -> Result<Table> {
    let t = Methods {
        vm,
        session,
        table: vm.lua().create_table()?,
    };
    t.add(
        "start",
        |vm, session, (level, options): (Option<BorrowedStr>, Option<Table>)| {
            session.start(vm, parse_setup(vm, level.as_deref(), options)?)
        },
    )?;
    t.add("step", |vm, session, ticks: Option<Num<0, 1_000_000>>| {
        for _ in 0..ticks.map_or(1, |ticks| ticks.0.round() as u32) {
            session.step(vm)?;
        }
        Ok(())
    })?;
    add_input_methods(&t)?;
    add_player_methods(&t)?;
    add_screen_methods(&t)?;
    Ok(t.table)
}

fn parse_setup(vm: &Vm, level: Option<&str>, options: Option<Table>) -> Result<Setup> {
    let options = Fields::new(options, "StartOptions")?;
    let content = vm.content();
    let mut plan = Plan::default();
    if let Some(mode) = options.get::<String>("mode")? {
        plan.mode = Some(content.names.name(vm.id::<Mode>(&mode)?).to_owned());
    }
    if let Some(level) = level {
        plan.start = Some(content.names.name(vm.id::<Level>(level)?).to_owned());
    }
    if let Some(playlist) = options.get::<String>("playlist")? {
        plan.playlist = Some(content.names.name(vm.id::<Playlist>(&playlist)?).to_owned());
    }
    plan.props = script::props_from_lua(options.get("props")?)?;
    plan.check(&content).map_err(Error::runtime)?;
    let colors: Vec<String> = options.get("colors")?.unwrap_or_default();
    Ok(Setup {
        plan,
        seed: options.get("seed")?.unwrap_or(1),
        players: options.get("players")?.unwrap_or(colors.len().max(1)),
        colors,
        bots: parse_skills(vm, &options)?,
        date: options.get("date")?,
    })
}

/// One for each bot. A list of skills says how many bots there are too.
fn parse_skills(vm: &Vm, options: &Fields) -> Result<Vec<Skill>> {
    let count = options
        .get::<Num<0, 1000>>("bots")?
        .map(|count| count.0 as usize);
    let skills: Vec<Skill> = match options.get::<Value>("skill")? {
        Some(list @ Value::Table(_)) => vm.lua().from_value(list)?,
        Some(one) => vec![vm.lua().from_value(one)?; count.unwrap_or(0)],
        None => vec![Skill::default(); count.unwrap_or(0)],
    };
    if count.is_some_and(|count| count != skills.len()) {
        return Err(Error::runtime("`skill` must list one for each bot"));
    }
    Ok(skills)
}

fn control(vm: &Vm, action: &str) -> Result<Control> {
    vm.world().control(action).map_err(Error::runtime)
}

fn add_input_methods(t: &Methods) -> Result<()> {
    t.add(
        "press",
        |vm, session, (player, action): (Handle, BorrowedStr)| {
            let control = control(vm, &action)?;
            session.player(vm, player)?.taps.push(control);
            Ok(())
        },
    )?;
    for (name, is_down) in [("hold", true), ("release", false)] {
        t.add(
            name,
            move |vm, session, (player, action): (Handle, BorrowedStr)| {
                let control = control(vm, &action)?;
                session.player(vm, player)?.input.set(control, is_down);
                Ok(())
            },
        )?;
    }
    t.add("aim", |vm, session, (player, degrees): (Handle, f64)| {
        session.player(vm, player)?.aim = Some(Angle::from_degrees(degrees));
        Ok(())
    })?;
    t.add("point", |vm, session, (player, pos): (Handle, Px)| {
        if !vm.world().mode().pointer {
            return Err(Error::runtime(
                "this mode has no pointer\ngive it `pointer: true`",
            ));
        }
        session.player(vm, player)?.input.pointer = Some(pos.whole());
        Ok(())
    })?;
    t.add(
        "button",
        |vm, session, (player, button): (Handle, BorrowedStr)| {
            let seat = vm.seat(player)?;
            session.with_match(vm, |game| game.press_button(seat, &button))
        },
    )?;
    t.add("lag", |vm, session, (player, seconds): (Handle, f32)| {
        session.player(vm, player)?.lag = units::ticks(seconds);
        Ok(())
    })
}

fn add_player_methods(t: &Methods) -> Result<()> {
    t.add(
        "join",
        |vm, session, (color, visitor): (Option<String>, Option<Table>)| {
            let fields = Fields::new(visitor, "Visitor")?;
            let visitor = Visitor {
                color,
                name: fields.get("name")?,
                key: fields.get("key")?,
                is_admin: fields.get("admin")?.unwrap_or(false),
            };
            match session.join(vm, visitor)? {
                Ok(seat) => vm.handle(seat.slot()).into_lua_multi(vm.lua()),
                Err(reason) => (mlua::Nil, reason.render(None)).into_lua_multi(vm.lua()),
            }
        },
    )?;
    t.add("leave", |vm, session, player: Handle| {
        session.leave(vm, vm.seat(player)?)
    })?;
    t.add(
        "spectate",
        |vm, session, (player, watching): (Handle, Option<bool>)| {
            let seat = vm.seat(player)?;
            session.with_match(vm, |game| game.set_playing(seat, watching == Some(false)))
        },
    )?;
    t.add(
        "chat",
        |vm, session, (player, line): (Handle, BorrowedStr)| {
            session.chat(vm, vm.seat(player)?, &line)
        },
    )?;
    t.add(
        "choose",
        |vm, session, (player, item): (Handle, Option<String>)| {
            let seat = vm.seat(player)?;
            let menu = vm.world().screens.menu(seat).map(|menu| menu.id.clone());
            let menu = menu.ok_or_else(|| Error::runtime("this player has no menu open"))?;
            session.with_match(vm, |game| game.choose(seat, &menu, item.as_deref()))
        },
    )
}

fn add_screen_methods(t: &Methods) -> Result<()> {
    let filled_in = |text: &Text| text.render(None);
    t.add("hud", move |vm, _, (player, key): (Handle, BorrowedStr)| {
        let world = vm.world();
        let item = world.screens.hud(vm.seat(player)?).get(&*key).copied();
        item.map(|item| script::hud_to_lua(vm.lua(), item, &world.catalog.names, filled_in))
            .transpose()
    })?;
    t.add("menu", move |vm, _, player: Handle| {
        let world = vm.world();
        let menu = world.screens.menu(vm.seat(player)?);
        menu.map(|menu| script::menu_to_lua(vm.lua(), menu, &world.catalog.names, filled_in))
            .transpose()
    })?;
    t.add("music", |vm, _, player: Handle| {
        let world = vm.world();
        let music = world.screens.music(vm.seat(player)?).or(world.scene.music);
        Ok(music.map(|music| world.catalog.names.name(music).to_owned()))
    })?;
    t.add("preview", |vm, _, player: Handle| {
        let world = vm.world();
        let preview = world.screens.preview(vm.seat(player)?);
        preview
            .map(|preview| script::preview_to_lua(vm.lua(), preview, &world.catalog.names))
            .transpose()
    })?;
    t.add("camera", |vm, _, player: Handle| {
        let camera = vm.world().screens.camera(vm.seat(player)?);
        camera
            .map(|camera| script::camera_to_lua(vm, camera))
            .transpose()
    })?;
    t.add("seen", |vm, session, player: Option<Handle>| {
        let seat = player.map(|player| vm.seat(player)).transpose()?;
        Ok(session.take_seen(vm, seat))
    })?;
    t.add("winner", |vm, _, ()| vm.winner())
}
