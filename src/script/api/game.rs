//! The functions of `game` for entities, outcomes, chance and stored values.

use mlua::{BorrowedStr, Error, MultiValue, Result, Table, Value};
use rand::Rng;

use super::Shelf;
use crate::{
    content::{self, Data, Kind, Length},
    script::{
        Fields, Handle, State,
        convert::{self, Finite, Px, Short},
        raw,
    },
    world::{Angle, Outcome, Seat, Winner, units},
};

/// What one mod may save.
const STORAGE_BYTES: usize = 1 << 20;

pub(super) fn install(game: &Shelf) -> Result<()> {
    install_entities(game)?;
    install_flow(game)?;
    install_chance(game)?;
    install_files(game)
}

fn install_entities(game: &Shelf) -> Result<()> {
    game.writer("spawn", |scripts, (kind, fields): (BorrowedStr, Option<Table>)| {
        let fields = Fields::new(fields, "SpawnFields")?;
        let pos = fields.get("pos")?.map_or(scripts.world().stage.size / 2, Px::place);
        let owner = fields.get::<Handle>("owner")?.and_then(|owner| scripts.state().seat(owner).ok());
        let props = fields.get::<Table>("props")?.map(|props| scripts.tables.frozen_copy.call(props)).transpose()?;
        let (vel, name) = (fields.get::<Px>("vel")?.unwrap_or_default().velocity(), fields.get::<Short>("name")?);
        let bicho = scripts.equip(scripts.add(scripts.id(&kind)?, pos, vel, owner)?, name.map(|name| name.0), props)?;
        scripts.send(bicho, "on_spawn", ());
        Ok(bicho)
    })?;
    game.reader("bichos", |scripts, word: Option<BorrowedStr>| {
        let (filter, state) = (scripts.filter(word.as_deref())?, scripts.state());
        let any = state.world.census().any(|(kind, _)| filter.has(kind));
        let found = state
            .handles(state.world.bichos().take_while(|_| any).filter(|slot| filter.has(state.world.body(*slot).kind)));
        raw::charge(found.len() / 4);
        Ok(raw::Handles(found))
    })?;
    game.reader("count", |scripts, word: Option<BorrowedStr>| {
        let filter = scripts.filter(word.as_deref())?;
        Ok(scripts.world().census().filter(|(kind, _)| filter.has(*kind)).map(|(_, count)| count).sum::<u32>())
    })?;
    game.writer("pending", |scripts, word: Option<BorrowedStr>| {
        let (filter, state) = (scripts.filter(word.as_deref())?, scripts.state());
        let spawns = &state.content.levels[state.world.scene.level].spawns;
        let delayed = spawns.iter().any(|spawn| spawn.delay.0 > 0.0);
        let waiting =
            delayed.then(|| state.timers.pending_spawns()).into_iter().flatten().filter_map(|index| spawns.get(index));
        Ok(waiting.filter(|spawn| filter.has(spawn.bicho)).map(|spawn| spawn.count.0).sum::<u32>())
    })?;
    game.reader("players", |scripts, ()| {
        let state = scripts.state();
        Ok(raw::Handles(state.handles(state.playing().map(Seat::slot))))
    })?;
    game.writer("find", |scripts, name: BorrowedStr| {
        let state = scripts.state();
        Ok(state.names.values().find(|(own, _)| *own == *name).map(|(_, slot)| state.handle(*slot)))
    })?;
    game.reader("is", |scripts, (kind, word): (BorrowedStr, BorrowedStr)| {
        Ok(if *kind == *"player" { *word == *"player" } else { scripts.filter(Some(&word))?.has(scripts.id(&kind)?) })
    })?;
    game.writer("reset", |scripts, ()| scripts.reset())
}

fn install_flow(game: &Shelf) -> Result<()> {
    game.reader("outcome", |scripts, ()| Ok(scripts.world().outcome.name()))?;
    game.writer("win", |scripts, winner: Value| {
        let winner = match winner {
            Value::Nil => Winner::Everyone,
            Value::String(team) => Winner::Team(scripts.team(&team.to_str()?)?),
            player => Winner::Player(scripts.state().seat(scripts.lua.unpack(player)?)?),
        };
        scripts.decide(Outcome::Won(winner))
    })?;
    game.writer("lose", |scripts, ()| scripts.decide(Outcome::Lost))?;
    game.writer("draw", |scripts, ()| scripts.decide(Outcome::Draw))?;
    game.writer("next_level", |scripts, level: BorrowedStr| {
        scripts.id(&level).map(|level| scripts.state_mut().next_level = Some(level))
    })?;
    game.writer("emit", |scripts, (name, args): (BorrowedStr, MultiValue)| Ok(scripts.emit(&name, args)))
}

fn install_chance(game: &Shelf) -> Result<()> {
    game.reader("random", |scripts, (m, n): (Option<Finite>, Option<Finite>)| {
        let rng = &mut scripts.state_mut().rng;
        let range = match (m, n) {
            (Some(Finite(m)), Some(Finite(n))) => m as i32..=n as i32,
            (Some(Finite(m)), None) => 1..=m as i32,
            _ => return Ok(rng.random::<f64>()),
        };
        if range.is_empty() { Err(Error::runtime("the range is empty")) } else { Ok(rng.random_range(range).into()) }
    })?;
    game.reader("random_heading", |scripts, ()| Ok(Px(Angle(scripts.state_mut().rng.random()).heading().as_vec2())))?;
    game.reader("random_place", |scripts, size: Option<Length>| {
        let State { world, rng, .. } = &mut *scripts.state_mut();
        let half = glam::IVec2::splat(units::length(size.map_or(32.0, |size| size.0)) / 2);
        Ok(Px::at(world.random_place(rng, None, half, |_| true)))
    })?;
    game.reader("heading", |_, Finite(degrees)| {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        Ok(Px(glam::dvec2(cos, sin).as_vec2()))
    })?;
    game.reader("angle", |_, Px(way)| Ok((libm::atan2(way.y.into(), way.x.into()).to_degrees() + 360.0) % 360.0))
}

fn install_files(game: &Shelf) -> Result<()> {
    game.reader("read", |scripts, id: BorrowedStr| {
        let (id, library) = (scripts.id::<Data>(&id)?, scripts.library());
        if let Some(known) = library.data_files.borrow().get(&id) {
            return Ok(known.clone());
        }
        let value = convert::value_to_lua(&scripts.lua, &scripts.state().content.data[id.index()], true)?;
        Ok(library.data_files.borrow_mut().entry(id).or_insert(value).clone())
    })?;
    game.reader("data_files", |scripts, prefix: Option<String>| {
        let state = scripts.state();
        let fits = |id: &&String| {
            id.split_once(':').is_some_and(|(_, stem)| stem.starts_with(prefix.as_deref().unwrap_or_default()))
        };
        Ok(state.content.names.of(Kind::Data).iter().filter(fits).cloned().collect::<Vec<_>>())
    })?;
    game.writer("save", |scripts, (Short(key), value): (Short, Value)| {
        let value =
            (!value.is_nil()).then(|| convert::value_from_lua(value, 0, &mut STORAGE_BYTES.clone())).transpose()?;
        let State { storage, unsaved, content, .. } = &mut *scripts.state_mut();
        let name = content.mod_name(scripts.current.get());
        let saved = storage.entry(name.to_owned()).or_default();
        let weigh =
            |key: &str, value: &content::Value| key.len() + serde_json::to_vec(value).map_or(0, |bytes| bytes.len());
        let others: usize =
            saved.0.iter().filter(|(other, _)| **other != key).map(|(key, value)| weigh(key, value)).sum();
        raw::charge(others / 16);
        match value {
            Some(value) if others + weigh(&key, &value) > STORAGE_BYTES => {
                return Err(Error::runtime("a mod's storage is limited to 1 MB"));
            }
            Some(value) => saved.0.insert(key, value),
            None => saved.0.remove(&key),
        };
        unsaved.insert(name.to_owned());
        Ok(())
    })?;
    game.writer("load", |scripts, key: BorrowedStr| {
        let state = scripts.state();
        let saved =
            state.storage.get(state.content.mod_name(scripts.current.get())).and_then(|saved| saved.0.get(&*key));
        saved.map(|value| convert::value_to_lua(&scripts.lua, value, false)).transpose()
    })
}
