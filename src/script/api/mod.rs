//! Installs what `bicho.d.luau` declares.

mod entity;
mod game;
mod present;
mod space;

use std::rc::Rc;

use mlua::{Error, FromLuaMulti, IntoLuaMulti, LightUserData, Result, Table, Value, Variadic};

use super::{
    Handle, Scripts, budget,
    convert::{Word, no_such},
    raw,
};
use crate::{
    content::{Kind, did_you_mean},
    world::Filter,
};

/// The most of one `print` that is logged, in bytes.
const MAX_PRINTED: usize = 8000;

/// A table that is being filled with functions.
struct ApiTable<'a> {
    scripts: &'a Scripts,
    table: Table,
}

impl ApiTable<'_> {
    /// Adds a function that brains may use too.
    fn reader<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Scripts, A) -> Result<R> + 'static,
    ) -> Result<()> {
        self.table.raw_set(name, self.scripts.function(body)?)
    }

    /// Adds a function that changes the game or knows its secrets.
    fn writer<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        body: impl Fn(&Scripts, A) -> Result<R> + 'static,
    ) -> Result<()> {
        self.reader(name, move |scripts, args| scripts.refuse_brains(name).and_then(|()| body(scripts, args)))
    }
}

pub(super) fn install(scripts: &Scripts) -> Result<()> {
    let lua = &scripts.lua;
    let [methods, game, globals] =
        [lua.create_table()?, scripts.tables.game.clone(), lua.globals()].map(|table| ApiTable { scripts, table });
    entity::install(&methods)?;
    game::install(&game)?;
    space::install(&game)?;
    present::install(&game, &methods)?;

    let get = scripts.function(|scripts, (handle, key): (Handle, Word)| scripts.get(handle, &key))?;
    let set =
        scripts.function(|scripts, (handle, key, value): (Handle, Word, Value)| scripts.set(handle, &key, &value))?;
    let (index, new_index) = raw::accessors(scripts, get, set, &methods.table)?;
    let describe = scripts.function(|scripts, handle: Handle| match handle.is_rules() {
        true => Ok("rules".to_owned()),
        false => Ok(format!("{} {}", scripts.state().type_name(handle), handle.id())),
    })?;
    let meta = lua.create_table_from([("__index", index), ("__newindex", new_index), ("__tostring", describe)])?;
    meta.raw_set("__metatable", false)?;
    lua.set_type_metatable::<LightUserData>(Some(meta));

    let missing = scripts.function(|scripts, (_, key): (Value, Word)| match &*key {
        "goal" => Ok(Value::Nil),
        key if super::reference::members("game").contains(&key) => {
            scripts.refuse_brains(key).and(Err(Error::runtime("no level has started")))
        }
        key => Err(no_such("`game`", key, &["game"])),
    })?;

    game.table.set_metatable(Some(
        lua.create_table_from([("__index", Value::Function(missing)), ("__metatable", Value::Boolean(false))])?,
    ))?;
    let misspelt =
        lua.create_function(|_, (_, key): (Value, Word)| Err::<(), _>(no_such("a shot", &key, &["Shot"])))?;
    scripts.tables.shot_meta.raw_set("__index", misspelt)?;
    scripts.tables.shot_meta.set_readonly(true);

    globals.reader("require", |scripts, id: Word| scripts.require(scripts.id(&id)?, scripts.current.get()))?;
    globals.reader("print", |scripts, values: Variadic<Value>| {
        budget::charge(20_000);
        let mut line = String::new();
        for value in values {
            line.extend((!line.is_empty()).then_some(' '));
            let room = MAX_PRINTED.saturating_sub(line.len());
            match value.as_string().map(mlua::LuaString::as_bytes) {
                Some(text) => line.push_str(&String::from_utf8_lossy(&text[..text.len().min(room)])),
                None => line.push_str(&value.to_string()?),
            }
            if line.len() >= MAX_PRINTED {
                line.push('…');
                break;
            }
        }
        let line = line.replace(char::is_control, " ");
        tracing::info!("[{}] {line}", scripts.state().content.mod_name(scripts.current.get()));
        Ok(())
    })?;
    globals.table.get::<Table>("math")?.raw_set("random", game.table.raw_get::<Value>("random")?)?;
    globals.table.raw_set("game", game.table)
}

impl Scripts {
    /// The filter for a type or a tag. A word that matches nothing is an error if it looks like a slip.
    fn filter(&self, word: Option<&str>) -> Result<Rc<Filter>> {
        let (state, current) = (&mut *self.state_mut(), self.current.get());
        state.filters.resize_with(state.content.mods.len(), Default::default);
        if let Some(known) = state.filters[current.0].get(word.unwrap_or_default()) {
            return Ok(known.clone());
        }
        let catalog = &state.world.catalog;
        let filter = word.map_or_else(
            || Filter::everything(catalog),
            |word| Filter::new(catalog, &[word], state.content.mod_name(current)),
        );
        if let Some(word) = word.filter(|word| !filter.has_bichos() && *word != "player") {
            let ids = catalog
                .names
                .of(Kind::Bicho)
                .iter()
                .map(|id| if word.contains(':') { id } else { id.rsplit(':').next().unwrap_or(id) });
            let tags = catalog.bichos.all.iter().flat_map(|bicho| &bicho.tags).map(String::as_str);
            if let Some(hint) = did_you_mean(
                word,
                ids.chain(tags).chain(["player"]).filter(|name| strsim::osa_distance(name, word) == 1),
            ) {
                return Err(Error::runtime(format!("no bicho has the type or tag {word:?}\n{hint}")));
            }
            return Ok(Rc::new(filter));
        }
        Ok(state.filters[current.0].entry(word.unwrap_or_default().into()).or_insert(Rc::new(filter)).clone())
    }
}
