//! The functions of `game` for entities, outcomes, chance and stored values.

use mlua::{Error, MultiValue, Result, Table, Value};
use rand::Rng;

use super::ApiTable;
use crate::{
    content::{self, Data, Kind, Length, Seconds},
    script::{
        Fields, Handle, Purpose, State, Vm, budget,
        convert::{self, Finite, Px, ShownText, Word},
        raw,
    },
    world::{Angle, Outcome, Seat, Winner, units},
};

/// The most in one saved value.
const VALUE_BYTES: usize = 1 << 20;

/// What a save or a load costs, beside its bytes.
const STORAGE_STEPS: usize = 100;

/// The most values that `game.saved` gives.
const MAX_LISTED: usize = 10_000;

/// How long a pause lasts unless the script says, so that no forgotten one stops a match for good.
const PAUSE_SECONDS: f32 = 60.0;

pub(super) fn install(game: &ApiTable) -> Result<()> {
    install_entities(game)?;
    install_flow(game)?;
    install_chance(game)?;
    install_files(game)?;
    install_storage(game)
}

fn install_entities(game: &ApiTable) -> Result<()> {
    game.add_command("spawn", |vm, (kind, fields): (Word, Option<Table>)| {
        let fields = Fields::new(fields, "SpawnFields")?;
        let pos = fields
            .get("pos")?
            .map_or(vm.world().stage.size / 2, Px::place);
        let owner = fields
            .get::<Handle>("owner")?
            .and_then(|owner| vm.state().seat(owner).ok());
        let props = fields
            .get::<Table>("props")?
            .map(|props| vm.tables.frozen_copy.call(props))
            .transpose()?;
        let vel = fields.get::<Px>("vel")?.unwrap_or_default().velocity();
        let name = fields.get::<ShownText>("name")?;
        let kind = vm.id(&kind)?;
        let pos = vm.world().within_arena(kind, pos);
        let slot = vm.add(kind, pos, vel, owner)?;
        let bicho = vm.finish_spawn(slot, name.map(|name| name.0), props)?;
        vm.send(bicho, "on_spawn", ());
        Ok(bicho)
    })?;
    game.add_query("bichos", |vm, word: Option<Word>| {
        let filter = vm.filter(word.as_deref())?;
        let state = vm.state();
        let world = &state.world;
        if world.count(&filter) == 0 {
            return Ok(raw::Handles(Vec::new()));
        }
        let found = state.handles(
            world
                .bichos()
                .filter(|slot| filter.has(world.body(*slot).kind)),
        );
        budget::charge(found.len() / 4);
        Ok(raw::Handles(found))
    })?;
    game.add_query("count", |vm, word: Option<Word>| {
        let filter = vm.filter(word.as_deref())?;
        Ok(vm.world().count(&filter))
    })?;
    game.add_command("pending", |vm, word: Option<Word>| {
        let filter = vm.filter(word.as_deref())?;
        let state = vm.state();
        let spawns = &state.content.levels[state.world.scene.level].spawns;
        // That spares a look through all the timers.
        if spawns.iter().all(|spawn| spawn.delay.0 == 0.0) {
            return Ok(0);
        }
        let waiting = state
            .timers
            .pending_spawns()
            .filter_map(|index| spawns.get(index));
        Ok(waiting
            .filter(|spawn| filter.has(spawn.bicho))
            .map(|spawn| spawn.count.0)
            .sum::<u32>())
    })?;
    game.add_query("players", |vm, ()| {
        let state = vm.state();
        Ok(raw::Handles(
            state.handles(state.world.playing().map(Seat::slot)),
        ))
    })?;
    game.add_command("find", |vm, name: Word| {
        let state = vm.state();
        let found = state.named.values().find(|named| named.name == *name);
        Ok(found.map(|named| state.handle(named.slot)))
    })?;
    game.add_query("is", |vm, (kind, word): (Word, Word)| {
        Ok(if *kind == *"player" {
            *word == *"player"
        } else {
            vm.filter(Some(&word))?.has(vm.id(&kind)?)
        })
    })?;
    game.add_command("reset", |vm, ()| {
        budget::check_soon();
        vm.reset()
    })
}

fn install_flow(game: &ApiTable) -> Result<()> {
    game.add_query("outcome", |vm, ()| Ok(vm.world().outcome.name()))?;
    game.add_command("win", |vm, winner: Value| {
        let winner = match winner {
            Value::Nil if vm.state().is_helped => Winner::EveryoneWithHelp,
            Value::Nil => Winner::Everyone,
            Value::String(team) => Winner::Team(vm.team(&team.to_str()?)?),
            player => Winner::Player(vm.state().seat(vm.lua.unpack(player)?)?),
        };
        vm.decide(Outcome::Won(winner))
    })?;
    game.add_command("lose", |vm, ()| vm.decide(Outcome::Lost))?;
    game.add_command("draw", |vm, ()| vm.decide(Outcome::Draw))?;
    game.add_command("pace", |vm, Finite(pace)| {
        if !(0.25..=1.0).contains(&pace) {
            return Err(Error::runtime("a pace is from 0.25 to 1"));
        }
        vm.state_mut().pace = pace as f32;
        Ok(())
    })?;
    game.add_command("restart", |vm, ()| {
        vm.state_mut().wants_restart = true;
        Ok(())
    })?;
    game.add_command("forfeit_medal", |vm, ()| {
        vm.state_mut().is_helped = true;
        Ok(())
    })?;
    game.add_command("pause", |vm, seconds: Option<Seconds>| {
        let until =
            vm.world().tick + units::ticks(seconds.map_or(PAUSE_SECONDS, |seconds| seconds.0));
        vm.state_mut().paused_until = Some(until);
        Ok(())
    })?;
    game.add_command("resume", |vm, ()| {
        vm.state_mut().paused_until = None;
        Ok(())
    })?;
    game.add_query("paused", |vm, ()| {
        // A brain has only the world to go by, as a client has.
        Ok(match vm.purpose {
            Purpose::Rules => vm.state().paused_until.is_some(),
            Purpose::Brains => vm.world().pause.is_on,
        })
    })?;
    game.add_command("date", |vm, ()| date(vm))?;
    game.add_command("next_level", |vm, level: Word| {
        let level = vm.id(&level)?;
        vm.state_mut().next_level = Some(level);
        Ok(())
    })?;
    game.add_command("next_round", |vm, (round, at_once): (_, Option<bool>)| {
        vm.choose_round(round, at_once.unwrap_or(false))
    })?;
    game.add_command("emit", |vm, (name, args): (Word, MultiValue)| {
        Ok(vm.emit(&name, args))
    })
}

fn install_chance(game: &ApiTable) -> Result<()> {
    game.add_query("random", |vm, (m, n): (Option<Finite>, Option<Finite>)| {
        let rng = &mut vm.state_mut().rng;
        let range = match (m, n) {
            (Some(Finite(m)), Some(Finite(n))) => m as i32..=n as i32,
            (Some(Finite(m)), None) => 1..=m as i32,
            _ => return Ok(rng.random::<f64>()),
        };
        if range.is_empty() {
            Err(Error::runtime("the range is empty"))
        } else {
            Ok(rng.random_range(range).into())
        }
    })?;
    game.add_query("random_heading", |vm, ()| {
        Ok(Px(Angle(vm.state_mut().rng.random()).heading().as_vec2()))
    })?;
    game.add_query("random_place", |vm, size: Option<Length>| {
        budget::check_soon();
        let State { world, rng, .. } = &mut *vm.state_mut();
        let half = glam::IVec2::splat(units::length(size.map_or(32.0, |size| size.0)) / 2);
        Ok(Px::at(world.random_place(rng, None, half, |_| true)))
    })?;
    game.add_query("heading", |_, Finite(degrees)| {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        Ok(Px(glam::dvec2(cos, sin).as_vec2()))
    })?;
    game.add_query("angle", |_, Px(way)| {
        Ok((libm::atan2(way.y.into(), way.x.into()).to_degrees() + 360.0) % 360.0)
    })
}

fn install_files(game: &ApiTable) -> Result<()> {
    game.add_query("read", |vm, id: Word| {
        let id = vm.id::<Data>(&id)?;
        let library = vm.library();
        if let Some(known) = library.data_files.borrow().get(&id) {
            return Ok(known.clone());
        }
        let value = convert::value_to_lua(&vm.lua, &vm.state().content.data[id.index()], true)?;
        Ok(library
            .data_files
            .borrow_mut()
            .entry(id)
            .or_insert(value)
            .clone())
    })?;
    game.add_query("data_files", |vm, prefix: Option<Word>| {
        let state = vm.state();
        let fits = |id: &&String| {
            id.split_once(':')
                .is_some_and(|(_, stem)| stem.starts_with(prefix.as_deref().unwrap_or_default()))
        };
        Ok(state
            .content
            .names
            .of(Kind::Data)
            .iter()
            .filter(fits)
            .cloned()
            .collect::<Vec<_>>())
    })
}

fn install_storage(game: &ApiTable) -> Result<()> {
    game.add_command("save", |vm, (ShownText(key), value): (ShownText, Value)| {
        let json = if value.is_nil() {
            None
        } else {
            let mut room = VALUE_BYTES;
            Some(
                serde_json::to_string(&convert::value_from_lua(value, 0, &mut room)?)
                    .map_err(Error::external)?,
            )
        };
        budget::charge(STORAGE_STEPS + json.as_ref().map_or(0, String::len) / 16);
        let content = vm.state().content.clone();
        vm.storage
            .borrow_mut()
            .save(content.mod_name(vm.running_mod.get()), &key, json)
            .map_err(Error::runtime)
    })?;
    game.add_command("load", |vm, ShownText(key)| {
        let content = vm.state().content.clone();
        let saved = vm
            .storage
            .borrow_mut()
            .get(content.mod_name(vm.running_mod.get()), &key);
        match saved.map_err(Error::runtime)? {
            Some(json) => stored_to_lua(vm, &key, &json),
            None => Ok(Value::Nil),
        }
    })?;
    game.add_command("saved", |vm, prefix: Option<Word>| {
        let content = vm.content();
        let owner = content.mod_name(vm.running_mod.get());
        let listed = vm.storage.borrow_mut().list(
            owner,
            prefix.as_deref().unwrap_or_default(),
            MAX_LISTED + 1,
        );
        let listed = listed.map_err(Error::runtime)?;
        if listed.len() > MAX_LISTED {
            return Err(Error::runtime(
                "more than 10,000 keys start with this text\nask for a longer prefix",
            ));
        }
        let values = vm.lua.create_table()?;
        for (key, json) in listed {
            values.raw_set(key.as_str(), stored_to_lua(vm, &key, &json)?)?;
        }
        Ok(values)
    })
}

fn stored_to_lua(vm: &Vm, key: &str, json: &str) -> Result<Value> {
    budget::spend(STORAGE_STEPS + json.len() / 16)?;
    let value: content::Value = serde_json::from_str(json).map_err(|error| {
        Error::runtime(format!(
            "what is stored under {key:?} is not a plain value: {error}"
        ))
    })?;
    convert::value_to_lua(&vm.lua, &value, false)
}

fn date(vm: &Vm) -> Result<Table> {
    let seconds = vm.state().date;
    let date = time::UtcDateTime::from_unix_timestamp(seconds)
        .map_err(Error::external)?
        .date();
    let table = vm.lua.create_table()?;
    table.raw_set("year", date.year())?;
    table.raw_set("month", u8::from(date.month()))?;
    table.raw_set("day", date.day())?;
    table.raw_set("text", date.to_string())?;
    table.raw_set("time", seconds as f64)?;
    Ok(table)
}
