//! The functions of `game` for entities, outcomes, chance and stored values.

use mlua::{Error, MultiValue, Result, Table, Value};
use rand::Rng;

use super::ApiTable;
use crate::{
    content::{self, Data, Kind, Length},
    script::{
        Fields, Handle, State, budget,
        convert::{self, Finite, Px, Short, Word},
        raw,
    },
    world::{Angle, Outcome, Seat, Winner, units},
};

/// The most in one saved value.
const VALUE_BYTES: usize = 1 << 20;

/// What a save or a load costs, beside its bytes.
const STORAGE_STEPS: usize = 100;

pub(super) fn install(game: &ApiTable) -> Result<()> {
    install_entities(game)?;
    install_flow(game)?;
    install_chance(game)?;
    install_files(game)
}

fn install_entities(game: &ApiTable) -> Result<()> {
    game.writer("spawn", |scripts, (kind, fields): (Word, Option<Table>)| {
        let fields = Fields::new(fields, "SpawnFields")?;
        let pos = fields.get("pos")?.map_or(scripts.world().stage.size / 2, Px::place);
        let owner = fields.get::<Handle>("owner")?.and_then(|owner| scripts.state().seat(owner).ok());
        let props = fields.get::<Table>("props")?.map(|props| scripts.tables.frozen_copy.call(props)).transpose()?;
        let (vel, name) = (fields.get::<Px>("vel")?.unwrap_or_default().velocity(), fields.get::<Short>("name")?);
        let bicho = scripts.equip(scripts.add(scripts.id(&kind)?, pos, vel, owner)?, name.map(|name| name.0), props)?;
        scripts.send(bicho, "on_spawn", ());
        Ok(bicho)
    })?;
    game.reader("bichos", |scripts, word: Option<Word>| {
        let (filter, state) = (scripts.filter(word.as_deref())?, scripts.state());
        let any = state.world.census().any(|(kind, _)| filter.has(kind));
        let found = state
            .handles(state.world.bichos().take_while(|_| any).filter(|slot| filter.has(state.world.body(*slot).kind)));
        budget::charge(found.len() / 4);
        Ok(raw::Handles(found))
    })?;
    game.reader("count", |scripts, word: Option<Word>| {
        let filter = scripts.filter(word.as_deref())?;
        Ok(scripts.world().census().filter(|(kind, _)| filter.has(*kind)).map(|(_, count)| count).sum::<u32>())
    })?;
    game.writer("pending", |scripts, word: Option<Word>| {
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
    game.writer("find", |scripts, name: Word| {
        let state = scripts.state();
        Ok(state.names.values().find(|(own, _)| *own == *name).map(|(_, slot)| state.handle(*slot)))
    })?;
    game.reader("is", |scripts, (kind, word): (Word, Word)| {
        Ok(if *kind == *"player" { *word == *"player" } else { scripts.filter(Some(&word))?.has(scripts.id(&kind)?) })
    })?;
    game.writer("reset", |scripts, ()| {
        budget::check_soon();
        scripts.reset()
    })
}

fn install_flow(game: &ApiTable) -> Result<()> {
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
    game.writer("next_level", |scripts, level: Word| {
        scripts.id(&level).map(|level| scripts.state_mut().next_level = Some(level))
    })?;
    game.writer("emit", |scripts, (name, args): (Word, MultiValue)| Ok(scripts.emit(&name, args)))
}

fn install_chance(game: &ApiTable) -> Result<()> {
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
        budget::check_soon();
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

fn install_files(game: &ApiTable) -> Result<()> {
    game.reader("read", |scripts, id: Word| {
        let (id, library) = (scripts.id::<Data>(&id)?, scripts.library());
        if let Some(known) = library.data_files.borrow().get(&id) {
            return Ok(known.clone());
        }
        let value = convert::value_to_lua(&scripts.lua, &scripts.state().content.data[id.index()], true)?;
        Ok(library.data_files.borrow_mut().entry(id).or_insert(value).clone())
    })?;
    game.reader("data_files", |scripts, prefix: Option<Word>| {
        let state = scripts.state();
        let fits = |id: &&String| {
            id.split_once(':').is_some_and(|(_, stem)| stem.starts_with(prefix.as_deref().unwrap_or_default()))
        };
        Ok(state.content.names.of(Kind::Data).iter().filter(fits).cloned().collect::<Vec<_>>())
    })?;
    game.writer("save", |scripts, (Short(key), value): (Short, Value)| {
        let json = if value.is_nil() {
            None
        } else {
            let mut room = VALUE_BYTES;
            Some(serde_json::to_string(&convert::value_from_lua(value, 0, &mut room)?).map_err(Error::external)?)
        };
        budget::charge(STORAGE_STEPS + json.as_ref().map_or(0, String::len) / 16);
        let content = scripts.state().content.clone();
        scripts.storage.borrow_mut().save(content.mod_name(scripts.current.get()), &key, json).map_err(Error::runtime)
    })?;
    game.writer("load", |scripts, Short(key)| {
        let content = scripts.state().content.clone();
        let saved = scripts.storage.borrow_mut().get(content.mod_name(scripts.current.get()), &key);
        let Some(json) = saved.map_err(Error::runtime)? else { return Ok(Value::Nil) };
        budget::charge(STORAGE_STEPS + json.len() / 16);
        let value: content::Value = serde_json::from_str(&json)
            .map_err(|error| Error::runtime(format!("what is stored under {key:?} is not a plain value: {error}")))?;
        convert::value_to_lua(&scripts.lua, &value, false)
    })
}
