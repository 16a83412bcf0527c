//! Values on their way between Lua and Rust. Everything from Lua is checked here.

use glam::{I16Vec2, IVec2, Vec2};
use mlua::{Error, FromLua, IntoLua, Lua, Result, Table, Value, Vector};

use super::{Vm, reference};
use crate::{
    content::{self, Color, Id, Named, Picture, Props, did_you_mean},
    world::{Arg, Text, units},
};

/// The message at the heart of an error, without tracebacks.
pub(super) fn cause(error: &Error) -> String {
    match error {
        Error::CallbackError { cause: inner, .. } | Error::WithContext { cause: inner, .. } => {
            cause(inner)
        }
        Error::BadArgument {
            pos, cause: inner, ..
        } => format!("argument {pos}: {}", cause(inner)),
        Error::MemoryError(_) => "scripts have used up their 128 MB of memory".into(),
        Error::FromLuaConversionError { from, to, .. } => {
            let number = ["f32", "f64", "i32", "u32", "usize"].contains(&to.as_str());
            format!(
                "expected {}, got {from}",
                if number { "number" } else { to }
            )
        }
        Error::RuntimeError(text) | Error::SyntaxError { message: text, .. } => {
            let text = text.split("\nstack traceback:").next().unwrap_or(text);
            let text = text
                .strip_prefix("engine:")
                .and_then(|text| text.split_once(": "))
                .map_or(text, |(_, rest)| rest);
            text[..text.floor_char_boundary(1000)]
                .replace(|c: char| c.is_control() && c != '\n', " ")
        }
        other => other.to_string(),
    }
}

pub(super) fn is_memory(error: &Error) -> bool {
    match error {
        Error::CallbackError { cause, .. } => is_memory(cause),
        other => matches!(other, Error::MemoryError(_)),
    }
}

/// The error for a name that none of these types of the API has.
pub(super) fn no_such(what: &str, name: &str, owners: &[&str]) -> Error {
    let hint = did_you_mean(
        name,
        owners
            .iter()
            .flat_map(|owner| reference::members(owner))
            .copied(),
    );
    Error::runtime(format!(
        "{what} has no field {name:?}\n{}",
        hint.as_deref().unwrap_or("keep your own values in `data`")
    ))
}

/// A vector in px or px/s.
#[derive(Clone, Copy, Debug, Default)]
pub struct Px(pub Vec2);

impl Px {
    #[inline]
    pub fn is_sane(value: Vec2) -> bool {
        value.abs().cmple(Vec2::splat(1e6)).all()
    }

    pub fn at(place: IVec2) -> Self {
        Self(units::px(place))
    }

    pub fn place(self) -> IVec2 {
        units::place(self.0)
    }

    pub fn velocity(self) -> IVec2 {
        units::velocity(self.0)
    }

    pub fn whole(self) -> I16Vec2 {
        self.0.round().as_i16vec2()
    }
}

impl FromLua for Px {
    fn from_lua(value: Value, _: &Lua) -> Result<Self> {
        match value {
            Value::Vector(v) if Self::is_sane(Vec2::new(v.x(), v.y())) => {
                Ok(Self(Vec2::new(v.x(), v.y())))
            }
            Value::Vector(v) => Err(Error::runtime(format!(
                "vec({}, {}) is NaN or absurdly large\nwas a zero vector normalised?",
                v.x(),
                v.y()
            ))),
            other => Err(Error::runtime(format!(
                "expected a vector, got {}\nmake one with vec(x, y)",
                other.type_name()
            ))),
        }
    }
}

impl IntoLua for Px {
    fn into_lua(self, _: &Lua) -> Result<Value> {
        Ok(Value::Vector(Vector::new(self.0.x, self.0.y, 0.0)))
    }
}

impl<const MIN: i32, const MAX: i32> FromLua for content::Num<MIN, MAX> {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        Self::new(f64::from_lua(value, lua)?).map_err(Error::runtime)
    }
}

/// Any finite number that a score or an angle could be.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finite(pub f64);

impl FromLua for Finite {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        let number = f64::from_lua(value, lua)?;
        if number.abs() <= 2e9 {
            Ok(Self(number))
        } else {
            Err(Error::runtime(format!("{number} is NaN or absurdly large")))
        }
    }
}

impl FromLua for Color {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        Word::from_lua(value, lua)?.parse().map_err(Error::runtime)
    }
}

/// An id, a tag or another name. It stays in Lua's memory, and is short enough to quote in a message.
pub(super) struct Word(mlua::BorrowedStr);

impl std::ops::Deref for Word {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl FromLua for Word {
    #[inline]
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        const MAX_BYTES: usize = 1000;
        let text = mlua::BorrowedStr::from_lua(value, lua)?;
        if text.len() > MAX_BYTES {
            return Err(Error::runtime("a name is limited to 1,000 bytes"));
        }
        Ok(Self(text))
    }
}

/// A string that is sent to clients.
pub(super) struct ShownText(pub String);

impl FromLua for ShownText {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        let text = match value {
            Value::Boolean(value) => value.to_string(),
            other => {
                let text = mlua::LuaString::from_lua(other, lua)?;
                if text.as_bytes().len() > 500 {
                    return Err(Error::runtime("a text for players is limited to 500 bytes"));
                }
                text.to_string_lossy()
            }
        };
        Ok(Self(
            text.replace(|c: char| c.is_control() && c != '\n', " "),
        ))
    }
}

fn template_and_args<A: FromLua>(table: &Table) -> Result<(String, Vec<A>)> {
    if table.raw_len() > 10 {
        return Err(Error::runtime("a text is limited to 9 arguments"));
    }
    Ok((
        table.raw_get::<ShownText>(1)?.0,
        (2..=table.raw_len())
            .map(|index| table.raw_get(index))
            .collect::<Result<_>>()?,
    ))
}

impl FromLua for Arg {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        match value {
            Value::Table(table) => {
                let (template, args) = template_and_args::<ShownText>(&table)?;
                Ok(Self::Phrase(
                    template,
                    args.into_iter().map(|arg| arg.0).collect(),
                ))
            }
            other => Ok(Self::Plain(ShownText::from_lua(other, lua)?.0)),
        }
    }
}

impl FromLua for Text {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        match value {
            Value::Table(table) => {
                let (template, args) = template_and_args(&table)?;
                let text = Self { template, args };
                if text.bytes() > Self::MAX_BYTES {
                    return Err(Error::runtime(
                        "a text with all its arguments is limited to 5,000 bytes",
                    ));
                }
                Ok(text)
            }
            other => Ok(Self {
                template: ShownText::from_lua(other, lua)?.0,
                args: Vec::new(),
            }),
        }
    }
}

/// A table of options whose keys are those of a type of the API.
pub struct Fields(Option<Table>);

impl Fields {
    pub fn new(table: Option<Table>, kind: &str) -> Result<Self> {
        let known = reference::members(kind);
        if let Some(table) = &table {
            table.for_each(|key: mlua::LuaString, _: Value| {
                if known.iter().any(|name| key == *name) {
                    Ok(())
                } else {
                    Err(no_such(kind, &key.to_string_lossy(), &[kind]))
                }
            })?;
        }
        Ok(Self(table))
    }

    pub fn get<T: FromLua>(&self, key: &str) -> Result<Option<T>> {
        let value = self.0.as_ref().map_or(Ok(None), |table| table.raw_get(key));
        value.map_err(|error| Error::runtime(format!("`{key}`: {}", cause(&error))))
    }

    pub(super) fn need<T: FromLua>(&self, key: &str) -> Result<T> {
        self.get(key)?
            .ok_or_else(|| Error::runtime(format!("`{key}` is missing")))
    }
}

impl Vm {
    /// Looks up an id as the running mod means it.
    pub fn id<T: Named>(&self, id: &str) -> Result<Id<T>> {
        let state = self.state();
        let secret = matches!(T::KIND, content::Kind::Script | content::Kind::Data);
        let names = if secret {
            &state.content.names
        } else {
            &state.world.catalog.names
        };
        names
            .resolve(id, state.content.mod_name(self.running_mod.get()))
            .map_err(Error::runtime)
    }

    pub(super) fn optional_id<T: Named>(&self, id: Option<Word>) -> Result<Option<Id<T>>> {
        id.map(|id| self.id(&id)).transpose()
    }

    pub(super) fn picture(&self, name: Option<Word>) -> Result<Option<Picture>> {
        let Some(name) = name else { return Ok(None) };
        let state = self.state();
        let catalog = &state.world.catalog;
        let picture = catalog
            .names
            .picture(&name, state.content.mod_name(self.running_mod.get()))
            .map_err(Error::runtime)?;
        if let Err(text) = catalog.check_cell(picture) {
            self.warn(&text);
        }
        Ok(Some(picture))
    }
}

pub(super) fn value_to_lua(lua: &Lua, value: &content::Value, frozen: bool) -> Result<Value> {
    let table = match value {
        content::Value::Bool(value) => return value.into_lua(lua),
        content::Value::Number(number) => return number.into_lua(lua),
        content::Value::Text(text) => return text.as_str().into_lua(lua),
        content::Value::List(list) => lua.create_sequence_from(
            list.iter()
                .map(|item| value_to_lua(lua, item, frozen))
                .collect::<Result<Vec<_>>>()?,
        )?,
        content::Value::Map(props) => props_to_lua(lua, props, frozen)?,
    };
    table.set_readonly(frozen);
    Ok(Value::Table(table))
}

pub(super) fn props_to_lua(lua: &Lua, props: &Props, frozen: bool) -> Result<Table> {
    let table = lua.create_table()?;
    for (key, value) in &props.0 {
        table.raw_set(key.as_str(), value_to_lua(lua, value, frozen)?)?;
    }
    table.set_readonly(frozen);
    Ok(table)
}

/// A plain value. `room` is the bytes that it may take, and is reduced by those that it does.
pub(super) fn value_from_lua(value: Value, depth: u32, room: &mut usize) -> Result<content::Value> {
    super::budget::charge(1);
    let bytes = 8 + value.as_string().map_or(0, |text| text.as_bytes().len());
    *room = room
        .checked_sub(bytes)
        .filter(|_| depth < 12)
        .ok_or_else(|| Error::runtime("this value is over 1 MB, or over 12 tables deep"))?;
    Ok(match value {
        Value::Boolean(value) => content::Value::Bool(value),
        Value::Integer(number) => content::Value::Number(number as f64),
        Value::Number(number) if number.is_finite() => content::Value::Number(number),
        Value::String(text) => content::Value::Text(text.to_str()?.to_owned()),
        Value::Table(table) if table.pairs::<Value, Value>().count() == table.raw_len() => {
            content::Value::List(
                (1..=table.raw_len())
                    .map(|index| value_from_lua(table.raw_get(index)?, depth + 1, room))
                    .collect::<Result<_>>()?,
            )
        }
        Value::Table(table) => {
            let entry = |pair: Result<(Value, Value)>| match pair? {
                (Value::String(key), item) => Ok((
                    key.to_str()?.to_owned(),
                    value_from_lua(item, depth + 1, room)?,
                )),
                _ => Err(Error::runtime(
                    "a plain table is an array, or has only strings for keys",
                )),
            };
            content::Value::Map(Props(table.pairs().map(entry).collect::<Result<_>>()?))
        }
        other => {
            return Err(Error::runtime(format!(
                "this {} is no plain value\nuse booleans, finite numbers, strings and tables",
                other.type_name()
            )));
        }
    })
}

pub fn props_from_lua(table: Option<Table>) -> Result<Props> {
    match table
        .map(|table| value_from_lua(Value::Table(table), 0, &mut (1 << 20)))
        .transpose()?
    {
        Some(content::Value::Map(props)) => Ok(props),
        _ => Ok(Props::default()),
    }
}
