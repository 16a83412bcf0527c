//! Installs what `bicho.d.luau` declares.

mod entity;
mod game;
mod present;
mod results;
mod space;

use std::rc::Rc;

use mlua::{Error, FromLuaMulti, IntoLuaMulti, LightUserData, Result, Table, Value, Variadic};

use super::{
    Handle, Vm, budget,
    convert::{Word, no_such},
    raw,
};
use crate::{
    content::{Catalog, Kind, did_you_mean},
    world::Filter,
};

/// A table that is being filled with functions.
struct ApiTable<'a> {
    vm: &'a Vm,
    table: Table,
}

impl ApiTable<'_> {
    /// Adds a function that brains may use too.
    fn add_query<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Vm, A) -> Result<R> + 'static,
    ) -> Result<()> {
        self.table.raw_set(name, self.vm.function(body)?)
    }

    /// Adds a function that changes the game or knows its secrets.
    fn add_command<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        body: impl Fn(&Vm, A) -> Result<R> + 'static,
    ) -> Result<()> {
        self.add_query(name, move |vm, args| {
            vm.refuse_brains(name)?;
            body(vm, args)
        })
    }
}

pub(super) fn install(vm: &Vm) -> Result<()> {
    let methods = ApiTable {
        vm,
        table: vm.lua.create_table()?,
    };
    let game = ApiTable {
        vm,
        table: vm.tables.game.clone(),
    };
    entity::install(&methods)?;
    game::install(&game)?;
    space::install(&game)?;
    present::install(&game, &methods)?;
    install_handles(vm, &methods.table)?;
    catch_misspellings(vm)?;

    let globals = ApiTable {
        vm,
        table: vm.lua.globals(),
    };
    globals.add_query("require", |vm, id: Word| {
        vm.require(vm.id(&id)?, vm.running_mod.get())
    })?;
    globals.add_query("print", print)?;
    let math: Table = globals.table.get("math")?;
    math.raw_set("random", game.table.raw_get::<Value>("random")?)?;
    globals.table.raw_set("game", game.table)
}

/// Gives handles their fields and methods.
fn install_handles(vm: &Vm, methods: &Table) -> Result<()> {
    let get = vm.function(|vm, (handle, key): (Handle, Word)| vm.get(handle, &key))?;
    let set = vm
        .function(|vm, (handle, key, value): (Handle, Word, Value)| vm.set(handle, &key, &value))?;
    let describe = vm.function(|vm, handle: Handle| Ok(vm.state().describe(handle)))?;
    let metatable = vm.lua.create_table()?;
    metatable.raw_set("__index", raw::field_getter(vm, get, methods)?)?;
    metatable.raw_set("__newindex", raw::field_setter(vm, set, methods)?)?;
    metatable.raw_set("__tostring", describe)?;
    metatable.raw_set("__metatable", false)?;
    vm.lua.set_type_metatable::<LightUserData>(Some(metatable));
    Ok(())
}

/// Makes it an error to read a field that `game` or a shot does not have.
fn catch_misspellings(vm: &Vm) -> Result<()> {
    let missing_from_game = vm.function(|vm, (_, key): (Value, Word)| match &*key {
        "goal" | "playlist" => Ok(Value::Nil),
        key if super::reference::members("game").contains(&key) => {
            vm.refuse_brains(key)?;
            Err(Error::runtime("no level has started"))
        }
        key => Err(no_such("`game`", key, &["game"])),
    })?;
    let metatable = vm.lua.create_table()?;
    metatable.raw_set("__index", missing_from_game)?;
    metatable.raw_set("__metatable", false)?;
    vm.tables.game.set_metatable(Some(metatable))?;

    let missing_from_shot =
        |_: &Vm, (_, key): (Value, Word)| Err::<(), _>(no_such("a shot", &key, &["Shot"]));
    vm.tables
        .shot_meta
        .raw_set("__index", vm.function(missing_from_shot)?)?;
    vm.tables.shot_meta.set_readonly(true);
    Ok(())
}

fn print(vm: &Vm, values: Variadic<Value>) -> Result<()> {
    /// So that a handler can print a few hundred lines.
    const STEPS: usize = 20_000;
    budget::charge(STEPS);
    let line = vm.inspect(&values)?.replace(char::is_control, " ");
    tracing::info!("[{}] {line}", vm.content().mod_name(vm.running_mod.get()));
    Ok(())
}

impl Vm {
    /// The filter for a type or a tag. A word that matches nothing is an error if it looks like a slip.
    fn filter(&self, word: Option<&str>) -> Result<Rc<Filter>> {
        let state = &mut *self.state_mut();
        let author = self.running_mod.get();
        state
            .filters
            .resize_with(state.content.mods.len(), Default::default);
        let cache = &mut state.filters[author.0];
        if let Some(known) = cache.get(word.unwrap_or_default()) {
            return Ok(known.clone());
        }
        let catalog = &state.world.catalog;
        let filter = Rc::new(match word {
            Some(word) => Filter::new(catalog, &[word], state.content.mod_name(author)),
            None => Filter::everything(catalog),
        });
        match word {
            // It is not kept, as a script could make up any number of these.
            Some(word) if !filter.has_bichos() && word != "player" => refuse_slip(word, catalog)?,
            _ => _ = cache.insert(word.unwrap_or_default().into(), filter.clone()),
        }
        Ok(filter)
    }
}

/// Fails if a word is one letter away from a type or a tag.
fn refuse_slip(word: &str, catalog: &Catalog) -> Result<()> {
    let mut known = Vec::new();
    for id in catalog.names.of(Kind::Bicho) {
        let stem = id.rsplit(':').next().unwrap_or(id);
        known.push(if word.contains(':') { id } else { stem });
    }
    known.extend(
        catalog
            .bichos
            .all
            .iter()
            .flat_map(|bicho| &bicho.tags)
            .map(String::as_str),
    );
    known.push("player");
    known.retain(|name| strsim::osa_distance(name, word) == 1);
    match did_you_mean(word, known) {
        Some(hint) => Err(Error::runtime(format!(
            "no bicho has the type or tag {word:?}\n{hint}"
        ))),
        None => Ok(()),
    }
}
