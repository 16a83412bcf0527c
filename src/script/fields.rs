//! Reading and writing the fields of bichos, players and rules.

use glam::Vec2;
use mlua::{Error, FromLua, IntoLua, Result, Table, Value};

use super::{
    Duty, Handle, Scripts, State,
    convert::{Finite, Px, Short, Word, no_such},
    reference,
};
use crate::{
    content::{Avatar, Bicho, Id, Length, Num, Seconds, Speed},
    world::{Angle, Pilot, Seat, Slot, Stat, Target, Trait, Traits, units},
};

/// A field that can be read with no allocation, or the way to it.
pub(super) enum Quick {
    Vector(Vec2),
    Number(f64),
    Bool(bool),
    Data,
    Props(Id<Bicho>),
    Other,
}

impl State {
    #[inline]
    pub(super) fn quick(&self, handle: Handle, key: &[u8]) -> Quick {
        let Some(slot) = self.find(handle) else {
            return match key {
                b"data" if handle.is_rules() => Quick::Data,
                b"alive" if !handle.is_rules() => Quick::Bool(false),
                b"id" if !handle.is_rules() => Quick::Number(handle.id().into()),
                _ => Quick::Other,
            };
        };
        let (body, traits) = (self.world.body(slot), self.world.traits(slot));
        let player = |seat: Seat| &self.world.players[seat.index()];
        match (key, slot.seat()) {
            (b"pos", _) => Quick::Vector(units::px(body.pos)),
            (b"vel", _) => Quick::Vector(units::px_per_second(body.vel)),
            (b"data", _) => Quick::Data,
            (b"props", None) => Quick::Props(body.kind),
            (b"alive", _) => Quick::Bool(body.exists()),
            (b"id", _) => Quick::Number(handle.id().into()),
            (b"size", _) => Quick::Vector(units::px(traits.size)),
            (b"health", _) => Quick::Number(traits.health.into()),
            (b"max_health", _) => Quick::Number(traits.max_health.into()),
            (b"shootable", _) => Quick::Bool(traits.shootable),
            (b"lives", Some(seat)) => Quick::Number(player(seat).lives.into()),
            (b"score", Some(seat)) => Quick::Number(player(seat).score.into()),
            (b"bot", Some(seat)) => Quick::Bool(player(seat).bot),
            (b"aim", Some(seat)) => Quick::Number(self.world.pilots[seat.index()].aim.degrees()),
            (b"speed", Some(_)) => Quick::Number(f64::from(traits.speed) / f64::from(units::PX_PER_SECOND)),
            (b"reload", Some(_)) => Quick::Number(f64::from(traits.reload) / f64::from(units::TICKS_PER_SECOND)),
            (b"beam_width", Some(_)) => Quick::Number(f64::from(traits.beam_width) / f64::from(units::PX)),
            (b"can_move", Some(_)) => Quick::Bool(traits.can_move),
            (b"can_fire", Some(_)) => Quick::Bool(traits.can_fire),
            (b"loaded", Some(seat)) => Quick::Bool(self.world.tick + 1 >= self.world.pilots[seat.index()].loaded_at),
            _ => Quick::Other,
        }
    }

    /// Sets a place or a velocity, and returns whether that is what was asked for, and sane.
    #[inline]
    pub(super) fn set_quickly(&mut self, handle: Handle, key: &[u8], value: Vec2) -> bool {
        let Some(slot) = self.find(handle).filter(|_| Px::is_sane(value)) else { return false };
        match (key, slot.seat()) {
            (b"vel", None) => self.world.set_vel(slot, units::velocity(value)),
            (b"vel", Some(seat)) => {
                let (vel, pilot) = (units::velocity(value), self.world.pilots[seat.index()]);
                self.world.set_vel(slot, vel);
                if self.world.avatar(seat).controls.walks() {
                    self.world.set_pilot(seat, Pilot { drift: vel, ..pilot });
                }
            }
            (b"pos", _) => self.world.relocate(slot, units::place(value)),
            _ => return false,
        }
        true
    }
}

fn kinds(handle: Handle) -> (&'static str, &'static [&'static str]) {
    match handle.slot().seat() {
        _ if handle.is_rules() => ("the rules' `self`", &["Rules"]),
        Some(_) => ("a player", &["Player", "Entity"]),
        None => ("a bicho", &["Bicho", "Entity"]),
    }
}

impl Scripts {
    /// The running mod's `data` for an entity, the rules or the game.
    pub(super) fn data(&self, handle: Handle) -> Result<Table> {
        let store: Table = self.tables.data.raw_get(self.current.get().0 + 1)?;
        store.raw_get::<Option<Table>>(handle)?.map(Ok).unwrap_or_else(|| {
            let fresh = self.lua.create_table()?;
            store.raw_set(handle, &fresh).map(|()| fresh)
        })
    }

    pub(super) fn refuse_brains(&self, what: &str) -> Result<()> {
        match self.duty {
            Duty::Brains => Err(Error::runtime(format!(
                "`{what}` is not for brains\na brain knows what a client is told, and changes nothing"
            ))),
            Duty::Rules if self.loading.get() => {
                Err(Error::runtime(format!("`{what}` cannot be used while a script loads\nuse it in a handler")))
            }
            Duty::Rules => Ok(()),
        }
    }

    /// Reads what [`State::quick`] leaves.
    pub(super) fn get(&self, handle: Handle, key: &str) -> Result<Value> {
        let (lua, state) = (&self.lua, self.state());
        match key {
            "props" if handle.is_rules() => return self.tables.game.raw_get("props"),
            "data" if handle.is_rules() => return self.data(handle)?.into_lua(lua),
            _ if handle.is_rules() => return Err(no_such(kinds(handle).0, key, kinds(handle).1)),
            "type" => return state.type_name(handle).into_lua(lua),
            _ => {}
        }
        let (slot, world) = (state.slot(handle)?, &state.world);
        let (entity, traits, names) = (&world.entities[slot.index()], world.traits(slot), &world.catalog.names);
        let player = |seat: Seat| &world.players[seat.index()];
        match (key, slot.seat()) {
            ("data", _) | ("props" | "name" | "target" | "appears_as", None) if self.duty == Duty::Brains => {
                self.refuse_brains(key).map(|()| Value::Nil)
            }
            ("data", _) => self.data(handle)?.into_lua(lua),
            ("sprite", _) => traits.sprite.map(|picture| names.picture_name(picture)).into_lua(lua),
            ("tint", _) => traits.tint.map(|color| color.to_string()).into_lua(lua),
            ("aura", _) => traits.aura.map(|color| color.to_string()).into_lua(lua),
            ("label", _) => traits.label.as_deref().into_lua(lua),
            ("parent", _) => traits
                .parent
                .filter(|(parent, _)| world.exists(*parent))
                .map(|(parent, _)| state.handle(parent))
                .into_lua(lua),
            ("name", None) => state.names.get(&entity.id).map(|(name, _)| name.as_str()).into_lua(lua),
            ("owner", None) => traits.owner.map(|seat| state.handle(seat.slot())).into_lua(lua),
            ("appears_as", None) => (entity.shown != world.body(slot).kind.0)
                .then(|| names.name(Id::<Bicho>::new(entity.shown)))
                .into_lua(lua),
            ("target", None) => match entity.target {
                Target::Entity(other, id) if world.entities[other.index()].id == id => {
                    state.handle(other).into_lua(lua)
                }
                Target::Point(pos) => Px::at(pos).into_lua(lua),
                _ => Ok(Value::Nil),
            },
            ("name", Some(seat)) => player(seat).name.as_str().into_lua(lua),
            ("color", Some(seat)) => player(seat).named_color().0.into_lua(lua),
            ("team", Some(seat)) => {
                let teams = &world.catalog.modes[world.scene.mode].teams;
                player(seat)
                    .team
                    .and_then(|team| teams.get(usize::from(team)))
                    .map(|team| team.name.as_str())
                    .into_lua(lua)
            }
            ("avatar", Some(_)) => names.name(Id::<Avatar>::new(entity.shown)).into_lua(lua),
            ("weapon", Some(_)) => traits.weapon.map(|weapon| names.name(weapon)).into_lua(lua),
            _ => Err(no_such(kinds(handle).0, key, kinds(handle).1)),
        }
    }

    fn arg<T: FromLua>(&self, value: &Value) -> Result<T> {
        T::from_lua(value.clone(), &self.lua)
    }

    /// The index of one of the mode's teams.
    pub(super) fn team(&self, name: &str) -> Result<u8> {
        let world = self.world();
        let index = world.catalog.modes[world.scene.mode].teams.iter().position(|team| team.name == name);
        index
            .map(|index| index as u8)
            .ok_or_else(|| Error::runtime(format!("the mode has no team {name:?}\nlist it under `teams`")))
    }

    /// Writes what [`State::set_quickly`] leaves.
    pub(super) fn set(&self, handle: Handle, key: &str, value: &Value) -> Result<()> {
        self.refuse_brains(key)?;
        let (what, owners) = kinds(handle);
        let refusal = || match owners.iter().any(|owner| reference::members(owner).contains(&key)) {
            true => Error::runtime(format!("`{key}` of {what} is read-only")),
            false => no_such(what, key, owners),
        };
        let slot = if handle.is_rules() { return Err(refusal()) } else { self.state().slot(handle)? };
        let whole = || self.arg(value).map(|Finite(number)| number.round() as i32);
        let flag = || value.as_boolean().ok_or_else(|| Error::runtime(format!("`{key}` must be true or false")));
        let one = match (key, slot.seat()) {
            ("pos" | "vel", _) => return self.arg::<Px>(value).map(drop),
            ("size", _) => {
                let Px(size) = self.arg(value)?;
                Length::new(size.x.into()).and(Length::new(size.y.into())).map_err(Error::runtime)?;
                Trait::Size(units::place(size))
            }
            ("health", _) => Trait::Health(whole()?.max(0)),
            ("max_health", _) => Trait::MaxHealth(whole()?.max(0)),
            ("sprite", _) => Trait::Sprite(self.picture(self.arg(value)?)?),
            ("tint", _) => Trait::Tint(self.arg(value)?),
            ("aura", _) => Trait::Aura(self.arg(value)?),
            ("label", _) => Trait::Label(self.arg::<Option<Short>>(value)?.map(|Short(text)| self.fit_label(&text))),
            ("shootable", _) => Trait::Shootable(flag()?),
            ("owner", None) => {
                Trait::Owner(self.arg::<Option<Handle>>(value)?.map(|owner| self.state().seat(owner)).transpose()?)
            }
            ("speed", Some(_)) => Trait::Speed(units::speed(self.arg::<Speed>(value)?.0)),
            ("reload", Some(_)) => Trait::Reload(units::ticks(self.arg::<Seconds>(value)?.0)),
            ("beam_width", Some(_)) => Trait::BeamWidth(units::length(self.arg::<Num<0, 16_384>>(value)?.0)),
            ("can_move", Some(_)) => Trait::CanMove(flag()?),
            ("can_fire", Some(_)) => Trait::CanFire(flag()?),
            ("lives", Some(seat)) => return whole().map(|lives| self.world_mut().set_stat(seat, Stat::Lives(lives))),
            ("score", Some(seat)) => return whole().map(|score| self.world_mut().set_stat(seat, Stat::Score(score))),
            ("team", Some(seat)) => {
                let team = self.arg::<Option<Word>>(value)?.map(|name| self.team(&name)).transpose();
                return team.map(|team| self.world_mut().set_stat(seat, Stat::Team(team)));
            }
            ("aim", Some(seat)) => {
                let pilot = self.world().pilots[seat.index()];
                return self.arg(value).map(|Finite(aim)| {
                    self.world_mut().set_pilot(seat, Pilot { aim: Angle::from_degrees(aim), ..pilot })
                });
            }
            ("weapon" | "avatar", Some(_)) | ("target" | "appears_as", None) => {
                return self.set_several(slot, key, value);
            }
            _ => return Err(refusal()),
        };
        self.world_mut().set(slot, one);
        Ok(())
    }

    fn fit_label(&self, text: &str) -> Box<str> {
        const MAX_BYTES: usize = 100;
        if text.len() > MAX_BYTES {
            self.warn("a label was cut short\nthe limit is 100 bytes");
        }
        text[..text.floor_char_boundary(MAX_BYTES)].into()
    }

    /// The fields that are more than one trait.
    fn set_several(&self, slot: Slot, key: &str, value: &Value) -> Result<()> {
        let catalog = self.world().catalog.clone();
        let traits = match key {
            "weapon" => Traits::arming(self.optional_id(self.arg(value)?)?, &catalog).to_vec(),
            "avatar" => {
                let avatar: Id<Avatar> = self.id(&self.arg::<Word>(value)?)?;
                self.world_mut().set_shown(slot, avatar.0);
                let fresh = Traits::of_avatar(&catalog.avatars[avatar], &catalog);
                let own = [
                    Trait::Size(fresh.size),
                    Trait::Speed(fresh.speed),
                    Trait::Health(fresh.health),
                    Trait::MaxHealth(fresh.max_health),
                ];
                own.into_iter().chain(Traits::arming(fresh.weapon, &catalog)).collect()
            }
            "appears_as" => {
                let guise = self.optional_id(self.arg(value)?)?.unwrap_or(self.world().body(slot).kind);
                self.world_mut().set_shown(slot, guise.0);
                Vec::new()
            }
            _ => {
                let target = match value {
                    Value::Nil => Target::NearestPlayer,
                    Value::Vector(_) => Target::Point(self.arg::<Px>(value)?.place()),
                    _ => self
                        .arg(value)
                        .and_then(|other: Handle| Ok(Target::Entity(self.state().slot(other)?, other.id())))?,
                };
                self.world_mut().entities[slot.index()].target = target;
                Vec::new()
            }
        };
        traits.into_iter().for_each(|one| self.world_mut().set(slot, one));
        Ok(())
    }
}
