//! How Lua holds an entity: as a light userdata that packs its id, slot and type. So a handle allocates nothing,
//! never goes stale, and hashes the same in every run.

use std::ffi::c_void;

use mlua::{FromLua, IntoLua, LightUserData, Lua, Value};

use super::State;
use crate::world::{Seat, Slot};

const _: () = assert!(
    usize::BITS >= u64::BITS,
    "a handle must fit in a pointer, so the game needs a 64-bit target"
);

/// From the lowest bit: 32 of the id, 19 of the slot, and 13 of the type's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
pub struct Handle(pub(super) u64);

impl Handle {
    const SLOT_BITS: u32 = 19;
    /// The slot of what is no entity.
    const NO_SLOT: u32 = (1 << Self::SLOT_BITS) - 1;

    /// The key of `game.data`.
    pub(super) const GAME: Self = Self::rules(0);
    pub(super) const MODE: Self = Self::rules(1);
    pub(super) const LEVEL: Self = Self::rules(2);
    pub(super) const GOAL: Self = Self::rules(3);
    pub(super) const PLAYLIST: Self = Self::rules(4);

    const FIRST_MOD: u32 = 5;

    const fn new(id: u32, slot: Slot, type_index: u16) -> Self {
        Self(id as u64 | (slot.0 as u64) << 32 | (type_index as u64) << (32 + Self::SLOT_BITS))
    }

    const fn rules(id: u32) -> Self {
        Self::new(id, Slot(Self::NO_SLOT), 0)
    }

    #[inline]
    pub fn id(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub fn slot(self) -> Slot {
        Slot((self.0 >> 32) as u32 & Self::NO_SLOT)
    }

    pub(super) fn is_rules(self) -> bool {
        self.slot().0 == Self::NO_SLOT
    }

    pub(super) fn from_pointer(pointer: *mut c_void) -> Self {
        Self(pointer.addr() as u64)
    }

    pub(super) fn pointer(self) -> *mut c_void {
        std::ptr::without_provenance_mut(self.0 as usize)
    }
}

impl IntoLua for Handle {
    fn into_lua(self, _: &Lua) -> mlua::Result<Value> {
        Ok(Value::LightUserData(LightUserData(self.pointer())))
    }
}

impl FromLua for Handle {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        match value {
            Value::LightUserData(LightUserData(pointer)) => Ok(Self::from_pointer(pointer)),
            other => Err(mlua::Error::runtime(format!(
                "expected a bicho or a player, got {}",
                other.type_name()
            ))),
        }
    }
}

/// Numbers for the names of types and mods that stay the same through reloads.
#[derive(Default)]
pub(super) struct Types {
    names: Vec<String>,
    numbers: rustc_hash::FxHashMap<String, usize>,
    by_kind: Vec<u16>,
}

impl Types {
    fn number(&mut self, name: &str) -> u16 {
        let index = *self.numbers.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        });
        index.min((1 << (32 - Handle::SLOT_BITS)) - 1) as u16
    }
}

impl State {
    /// Must follow any change of the world's catalog.
    pub(super) fn learn_types(&mut self) {
        self.types.number("player");
        let names = self.world.catalog.names.of(crate::content::Kind::Bicho);
        self.types.by_kind = names.iter().map(|name| self.types.number(name)).collect();
        self.filters.clear();
    }

    pub(super) fn mod_handle(&mut self, name: &str) -> Handle {
        Handle::rules(Handle::FIRST_MOD + u32::from(self.types.number(name)))
    }

    /// Its type and its id.
    pub(super) fn describe(&self, handle: Handle) -> String {
        if handle.is_rules() {
            return "rules".to_owned();
        }
        format!("{} {}", self.type_name(handle), handle.id())
    }

    pub(super) fn type_name(&self, handle: Handle) -> &str {
        self.types
            .names
            .get((handle.0 >> (32 + Handle::SLOT_BITS)) as usize)
            .map_or("?", String::as_str)
    }

    #[inline]
    pub fn handle(&self, slot: Slot) -> Handle {
        let known = self
            .types
            .by_kind
            .get(self.world.body(slot).kind.index())
            .filter(|_| slot.seat().is_none());
        Handle::new(
            self.world.entities[slot.index()].id,
            slot,
            known.copied().unwrap_or(0),
        )
    }

    pub(super) fn handles(&self, slots: impl IntoIterator<Item = Slot>) -> Vec<Handle> {
        slots.into_iter().map(|slot| self.handle(slot)).collect()
    }

    /// The slot of a bicho that exists, or of a player who has a seat.
    #[inline]
    pub(super) fn find(&self, handle: Handle) -> Option<Slot> {
        let slot = handle.slot();
        let same = self.world.entities.get(slot.index())?.id == handle.id();
        (same && (slot.seat().is_some() || self.world.body(slot).exists())).then_some(slot)
    }

    pub(super) fn slot(&self, handle: Handle) -> mlua::Result<Slot> {
        self.find(handle).ok_or_else(|| {
            mlua::Error::runtime(match handle.slot().seat() {
                _ if handle.is_rules() => "expected a bicho or a player, got the rules".to_owned(),
                Some(_) => "this player has left\ncheck `alive` first".to_owned(),
                None => format!(
                    "this {} has been destroyed\ncheck `alive` first",
                    self.type_name(handle)
                ),
            })
        })
    }

    pub fn seat(&self, handle: Handle) -> mlua::Result<Seat> {
        self.slot(handle)?
            .seat()
            .ok_or_else(|| mlua::Error::runtime("expected a player, got a bicho"))
    }

    pub(super) fn bicho(&self, handle: Handle) -> mlua::Result<Slot> {
        let slot = self.slot(handle)?;
        if slot.seat().is_some() {
            return Err(mlua::Error::runtime("expected a bicho, got a player"));
        }
        Ok(slot)
    }
}
