//! Reading and writing the fields of bichos, players and rules.

use glam::Vec2;
use mlua::{Error, FromLua, IntoLua, Result, Table, Value};

use super::{
    Handle, Purpose, State, Vm,
    convert::{Finite, Px, ShownText, Word, no_such},
    reference,
};
use crate::{
    content::{Avatar, Bicho, Id, Length, ModIndex, Num, Seconds, Speed, Weapon},
    world::{
        Angle, Notice, Pilot, PlayingClip, Properties, Property, Rotation, Seat, Slot, Stat,
        Target, units,
    },
};

/// A field that can be read with no allocation, or the way to it.
pub(super) enum FastField {
    Vector(Vec2),
    Number(f64),
    Bool(bool),
    /// In the tables of this mod.
    Data(ModIndex),
    Props(Id<Bicho>),
}

impl Vm {
    #[inline]
    pub(super) fn fast_field(&self, handle: Handle, key: &[u8]) -> Option<FastField> {
        let field =
            self.state
                .try_borrow()
                .ok()?
                .fast_field(handle, key, self.running_mod.get())?;
        let is_secret = matches!(field, FastField::Data(_) | FastField::Props(_));
        if is_secret && self.purpose == Purpose::Brains {
            None
        } else {
            Some(field)
        }
    }
}

impl State {
    #[inline]
    fn fast_field(&self, handle: Handle, key: &[u8], reader: ModIndex) -> Option<FastField> {
        use FastField::{Bool, Data, Number, Props, Vector};
        let Some(slot) = self.find(handle) else {
            return match key {
                b"data" if handle.is_rules() => Some(Data(reader)),
                b"alive" if !handle.is_rules() => Some(Bool(false)),
                b"id" if !handle.is_rules() => Some(Number(handle.id().into())),
                _ => None,
            };
        };
        let body = self.world.body(slot);
        let properties = self.world.properties(slot);
        let player = |seat: Seat| &self.world.players[seat.index()];
        let pilot = |seat: Seat| &self.world.pilots[seat.index()];
        Some(match (key, slot.seat()) {
            (b"pos", _) => Vector(units::px(body.pos)),
            (b"vel", _) => Vector(units::px_per_second(body.vel)),
            (b"data", _) => Data(reader),
            (b"props", None) => Props(body.kind),
            (b"alive", _) => Bool(body.exists()),
            (b"id", _) => Number(handle.id().into()),
            (b"size", _) => Vector(units::px(properties.size)),
            (b"health", _) => Number(properties.health.into()),
            (b"max_health", _) => Number(properties.max_health.into()),
            (b"shootable", _) => Bool(properties.shootable),
            (b"light", _) => Number(properties.light.into()),
            (b"angle", None) => Number(self.world.rotation(slot, self.world.tick).angle.degrees()),
            (b"spin", None) => Number(self.world.rotation(slot, self.world.tick).spin.0.into()),
            (b"grounded", Some(_)) => {
                Bool(body.exists() && body.vel.y >= 0 && self.world.stage.supports(body, false))
            }
            (b"lives", Some(seat)) => Number(player(seat).lives.into()),
            (b"score", Some(seat)) => Number(player(seat).score.into()),
            (b"bot", Some(seat)) => Bool(player(seat).bot),
            (b"aim", Some(seat)) => Number(pilot(seat).aim.degrees()),
            (b"speed", None) => Number({
                let mut motion = properties.motion;
                motion.speed_mut()?.0.into()
            }),
            (b"speed", Some(_)) => {
                Number(f64::from(properties.speed) / f64::from(units::PX_PER_SECOND))
            }
            (b"reload", Some(_)) => {
                Number(f64::from(properties.reload) / f64::from(units::TICKS_PER_SECOND))
            }
            (b"beam_width", Some(_)) => {
                Number(f64::from(properties.beam_width) / f64::from(units::PX))
            }
            (b"can_move", Some(_)) => Bool(properties.can_move),
            (b"can_fire", Some(_)) => Bool(properties.can_fire),
            (b"loaded", Some(seat)) => Bool(self.world.tick + 1 >= pilot(seat).loaded_at),
            _ => return None,
        })
    }
    /// Sets a place or a velocity, and returns whether that is what was asked for, and sane.
    #[inline]
    pub(super) fn set_fast_field(&mut self, handle: Handle, key: &[u8], value: Vec2) -> bool {
        let Some(slot) = self.find(handle).filter(|_| Px::is_sane(value)) else {
            return false;
        };
        match (key, slot.seat()) {
            (b"vel", None) => self.world.set_vel(slot, units::velocity(value)),
            (b"vel", Some(seat)) => {
                let vel = units::velocity(value);
                let pilot = self.world.pilots[seat.index()];
                self.world.set_vel(slot, vel);
                if self.world.avatar(seat).controls.walks() {
                    self.world.set_pilot(
                        seat,
                        Pilot {
                            drift: vel,
                            ..pilot
                        },
                    );
                }
            }
            (b"pos", _) => self.world.relocate(slot, units::place(value)),
            _ => return false,
        }
        true
    }
}

/// What a handle is to the author of a script.
struct ApiType {
    noun: &'static str,
    /// The types in `bicho.d.luau` that declare its fields.
    declared_by: &'static [&'static str],
}

impl ApiType {
    fn of(handle: Handle) -> Self {
        if handle.is_rules() {
            Self {
                noun: "the rules' `self`",
                declared_by: &["Rules"],
            }
        } else if handle.slot().seat().is_some() {
            Self {
                noun: "a player",
                declared_by: &["Player", "Entity"],
            }
        } else {
            Self {
                noun: "a bicho",
                declared_by: &["Bicho", "Entity"],
            }
        }
    }

    fn cannot_read(&self, key: &str) -> Error {
        no_such(self.noun, key, self.declared_by)
    }

    fn cannot_write(&self, key: &str) -> Error {
        if self
            .declared_by
            .iter()
            .any(|name| reference::members(name).contains(&key))
        {
            Error::runtime(format!("`{key}` of {} is read-only", self.noun))
        } else {
            self.cannot_read(key)
        }
    }
}
impl Vm {
    /// The running mod's `data` for an entity, the rules or the game.
    pub(super) fn data(&self, handle: Handle) -> Result<Table> {
        let store: Table = self.tables.data.raw_get(self.running_mod.get().0 + 1)?;
        if let Some(data) = store.raw_get(handle)? {
            return Ok(data);
        }
        let fresh = self.lua.create_table()?;
        store.raw_set(handle, &fresh)?;
        Ok(fresh)
    }

    pub(super) fn refuse_brains(&self, what: &str) -> Result<()> {
        match self.purpose {
            Purpose::Brains => Err(Error::runtime(format!(
                "`{what}` is not for brains\na brain knows what a client is told, and changes nothing"
            ))),
            Purpose::Rules if self.loading.get() => Err(Error::runtime(format!(
                "`{what}` cannot be used while a script loads\nuse it in a handler"
            ))),
            Purpose::Rules => Ok(()),
        }
    }

    /// Reads what [`State::fast_field`] leaves.
    pub(super) fn get(&self, handle: Handle, key: &str) -> Result<Value> {
        let lua = &self.lua;
        let state = self.state();
        match key {
            "props" if handle == Handle::PLAYLIST => return self.playlist_props()?.into_lua(lua),
            "props" if handle.is_rules() => return self.tables.game.raw_get("props"),
            "data" if handle.is_rules() => return self.data(handle)?.into_lua(lua),
            _ if handle.is_rules() => return Err(ApiType::of(handle).cannot_read(key)),
            "type" => return state.type_name(handle).into_lua(lua),
            _ => {}
        }
        let slot = state.slot(handle)?;
        let world = &state.world;
        let entity = &world.entities[slot.index()];
        let properties = world.properties(slot);
        let names = &world.catalog.names;
        match (key, slot.seat()) {
            ("data" | "seen_by", _)
            | ("props" | "name" | "target" | "appears_as", None)
            | ("key" | "admin" | "pointer" | "sees_all", Some(_))
                if self.purpose == Purpose::Brains =>
            {
                self.refuse_brains(key).map(|()| Value::Nil)
            }
            ("data", _) => self.data(handle)?.into_lua(lua),
            ("sprite", _) => properties
                .sprite
                .map(|picture| names.picture_name(picture))
                .into_lua(lua),
            ("tint", _) => properties.tint.map(|color| color.to_string()).into_lua(lua),
            ("aura", _) => properties.aura.map(|color| color.to_string()).into_lua(lua),
            ("label", _) => properties.label.as_deref().into_lua(lua),
            ("clip", _) => properties
                .clip
                .as_ref()
                .map(|clip| &*clip.name)
                .into_lua(lua),
            ("seen_by", _) => self.audience_to_lua(&entity.seen_by),
            ("parent", _) => {
                let parent = properties.attachment.map(|attachment| attachment.parent);
                parent
                    .filter(|parent| world.exists(*parent))
                    .map(|parent| state.handle(parent))
                    .into_lua(lua)
            }
            ("name", None) => state
                .named
                .get(&entity.id)
                .map(|named| named.name.as_str())
                .into_lua(lua),
            ("owner", None) => properties
                .owner
                .map(|seat| state.handle(seat.slot()))
                .into_lua(lua),
            ("speed", None) => Ok(Value::Nil),
            ("appears_as", None) => (entity.shown != world.body(slot).kind.0)
                .then(|| names.name(Id::<Bicho>::new(entity.shown)))
                .into_lua(lua),
            ("target", None) => match entity.target {
                Target::Entity { slot, id } if world.entities[slot.index()].id == id => {
                    state.handle(slot).into_lua(lua)
                }
                Target::Point(pos) => Px::at(pos).into_lua(lua),
                _ => Ok(Value::Nil),
            },
            (_, Some(seat)) => self.get_of_player(seat, key),
            _ => Err(ApiType::of(handle).cannot_read(key)),
        }
    }

    fn get_of_player(&self, seat: Seat, key: &str) -> Result<Value> {
        let lua = &self.lua;
        let state = self.state();
        let world = &state.world;
        let names = &world.catalog.names;
        let player = &world.players[seat.index()];
        let entity = &world.entities[seat.index()];
        match key {
            "name" => player.name.as_str().into_lua(lua),
            "key" => state.person(seat).key.into_lua(lua),
            "admin" => state.person(seat).is_admin.into_lua(lua),
            "color" => player.named_color().0.into_lua(lua),
            "team" => world
                .team_of(seat)
                .map(|team| team.name.as_str())
                .into_lua(lua),
            "avatar" => names.name(Id::<Avatar>::new(entity.shown)).into_lua(lua),
            "weapon" => entity
                .properties
                .weapon
                .map(|weapon| names.name(weapon))
                .into_lua(lua),
            "pointer" => world.inputs[seat.index()]
                .pointer
                .map(|pos| Px(pos.as_vec2()))
                .into_lua(lua),
            "hook" => world.pilots[seat.index()]
                .moves
                .hook
                .filter(|_| world.exists(seat.slot()))
                .map(Px::at)
                .into_lua(lua),
            "sees_all" => world.screens.sees_all(seat).into_lua(lua),
            _ => Err(ApiType::of(state.handle(seat.slot())).cannot_read(key)),
        }
    }
    fn arg<T: FromLua>(&self, value: &Value) -> Result<T> {
        T::from_lua(value.clone(), &self.lua)
    }

    /// The index of one of the mode's teams.
    pub(super) fn team(&self, name: &str) -> Result<u8> {
        let world = self.world();
        let index = world.catalog.modes[world.scene.mode]
            .teams
            .iter()
            .position(|team| team.name == name);
        index.map(|index| index as u8).ok_or_else(|| {
            Error::runtime(format!(
                "the mode has no team {name:?}\nlist it under `teams`"
            ))
        })
    }

    /// Writes what [`State::set_fast_field`] leaves.
    pub(super) fn set(&self, handle: Handle, key: &str, value: &Value) -> Result<()> {
        self.refuse_brains(key)?;
        if handle.is_rules() {
            return Err(ApiType::of(handle).cannot_write(key));
        }
        let slot = self.state().slot(handle)?;
        match (key, slot.seat()) {
            // A good one has been set already, so this only finds the words for a bad one.
            ("pos" | "vel", _) => _ = self.arg::<Px>(value)?,
            ("lives" | "score" | "team", Some(seat)) => self.set_stat(seat, key, value)?,
            ("aim", Some(seat)) => self.set_aim(seat, self.arg(value)?),
            ("avatar", Some(_)) => self.set_avatar(slot, self.id(&self.arg::<Word>(value)?)?),
            ("weapon", Some(_)) => self.set_weapon(slot, self.optional_id(self.arg(value)?)?),
            ("target", None) => self.set_target(slot, value)?,
            ("seen_by", _) => {
                let audience = self.audience(value)?;
                self.world_mut().set_seen_by(slot, audience);
            }
            ("sees_all", Some(seat)) => self
                .world_mut()
                .notify(Some(seat), Notice::SeesAll(flag(key, value)?)),
            ("appears_as", None) => {
                let disguise = self.optional_id(self.arg(value)?)?;
                let shown = disguise.unwrap_or(self.world().body(slot).kind);
                self.world_mut().set_shown(slot, shown.0);
            }
            _ => {
                let property = self.parse_property(handle, key, value)?;
                self.world_mut().set(slot, property);
            }
        }
        Ok(())
    }

    fn whole_number(&self, value: &Value) -> Result<i32> {
        let Finite(number) = self.arg(value)?;
        Ok(number.round() as i32)
    }

    fn parse_property(&self, handle: Handle, key: &str, value: &Value) -> Result<Property> {
        let flag = || flag(key, value);
        let rotation = || {
            let world = self.world();
            world.rotation(handle.slot(), world.tick)
        };
        let is_player = handle.slot().seat().is_some();
        Ok(match key {
            "size" => {
                let Px(size) = self.arg(value)?;
                for side in size.to_array() {
                    Length::new(side.into()).map_err(Error::runtime)?;
                }
                Property::Size(units::place(size))
            }
            "health" => Property::Health(self.whole_number(value)?.max(0)),
            "max_health" => Property::MaxHealth(self.whole_number(value)?.max(0)),
            "sprite" => Property::Sprite(self.picture(self.arg(value)?)?),
            "tint" => Property::Tint(self.arg(value)?),
            "aura" => Property::Aura(self.arg(value)?),
            "label" => {
                let text: Option<ShownText> = self.arg(value)?;
                Property::Label(text.map(|text| self.fit_label(&text.0)))
            }
            "shootable" => Property::Shootable(flag()?),
            "light" => Property::Light(self.arg::<Num<0, 4096>>(value)?.0 as u16),
            "clip" => Property::Clip(self.parse_clip(handle.slot(), self.arg(value)?)),
            "angle" if !is_player => Property::Rotation(Rotation {
                angle: Angle::from_degrees(self.arg::<Finite>(value)?.0),
                ..rotation()
            }),
            "spin" if !is_player => Property::Rotation(Rotation {
                spin: self.arg(value)?,
                ..rotation()
            }),
            "owner" if !is_player => {
                let owner: Option<Handle> = self.arg(value)?;
                Property::Owner(owner.map(|owner| self.seat(owner)).transpose()?)
            }
            "speed" if is_player => Property::Speed(units::speed(self.arg::<Speed>(value)?.0)),
            "speed" => {
                let mut motion = self.world().properties(handle.slot()).motion;
                let no_speed = || {
                    Error::runtime(
                        "this bicho's motion has no speed\nonly Seek, Navigate and Flee have one: set `vel`",
                    )
                };
                *motion.speed_mut().ok_or_else(no_speed)? = self.arg(value)?;
                Property::Motion(motion)
            }
            "reload" if is_player => Property::Reload(units::ticks(self.arg::<Seconds>(value)?.0)),
            "beam_width" if is_player => {
                Property::BeamWidth(units::length(self.arg::<Num<0, 16_384>>(value)?.0))
            }
            "can_move" if is_player => Property::CanMove(flag()?),
            "can_fire" if is_player => Property::CanFire(flag()?),
            _ => return Err(ApiType::of(handle).cannot_write(key)),
        })
    }

    fn parse_clip(&self, slot: Slot, name: Option<Word>) -> Option<PlayingClip> {
        let name = name?;
        let world = self.world();
        let own_sprite = || {
            slot.seat().map_or_else(
                || world.shown(slot).sprite,
                |seat| world.avatar(seat).sprite,
            )
        };
        let sprite = world.properties(slot).sprite.or_else(own_sprite);
        let known = sprite.and_then(|picture| {
            world.catalog.sprites[picture.sprite]
                .clips
                .get_key_value(&*name)
        });
        if known.is_none() {
            self.warn(&format!(
                "an entity's sprite has no clip {:?}\nlist it under the sprite's `clips`",
                &*name
            ));
        }
        known.map(|(name, _)| PlayingClip {
            name: name.as_str().into(),
            since: world.tick,
        })
    }

    fn set_stat(&self, seat: Seat, key: &str, value: &Value) -> Result<()> {
        let stat = match key {
            "lives" => Stat::Lives(self.whole_number(value)?),
            "score" => Stat::Score(self.whole_number(value)?),
            _ => {
                let name: Option<Word> = self.arg(value)?;
                Stat::Team(name.map(|name| self.team(&name)).transpose()?)
            }
        };
        self.world_mut().set_stat(seat, stat);
        Ok(())
    }

    fn set_aim(&self, seat: Seat, Finite(degrees): Finite) {
        let mut world = self.world_mut();
        let pilot = Pilot {
            aim: Angle::from_degrees(degrees),
            ..world.pilots[seat.index()]
        };
        world.set_pilot(seat, pilot);
    }
    fn fit_label(&self, text: &str) -> Box<str> {
        const MAX_BYTES: usize = 100;
        if text.len() > MAX_BYTES {
            self.warn("a label was cut short\nthe limit is 100 bytes");
        }
        text[..text.floor_char_boundary(MAX_BYTES)].into()
    }

    fn set_weapon(&self, slot: Slot, weapon: Option<Id<Weapon>>) {
        let mut world = self.world_mut();
        for property in Properties::of_weapon(weapon, &world.catalog) {
            world.set(slot, property);
        }
    }

    /// The player takes the avatar's size, speed, health, light and weapon too.
    fn set_avatar(&self, slot: Slot, avatar: Id<Avatar>) {
        let mut world = self.world_mut();
        world.set_shown(slot, avatar.0);
        let fresh = Properties::of_avatar(&world.catalog.avatars[avatar], &world.catalog);
        world.set(slot, Property::Size(fresh.size));
        world.set(slot, Property::Speed(fresh.speed));
        world.set(slot, Property::Health(fresh.health));
        world.set(slot, Property::MaxHealth(fresh.max_health));
        world.set(slot, Property::Light(fresh.light));
        drop(world);
        self.set_weapon(slot, fresh.weapon);
    }

    fn set_target(&self, slot: Slot, value: &Value) -> Result<()> {
        let target = match value {
            Value::Nil => Target::NearestPlayer,
            Value::Vector(_) => Target::Point(self.arg::<Px>(value)?.place()),
            _ => {
                let other: Handle = self.arg(value)?;
                Target::Entity {
                    slot: self.state().slot(other)?,
                    id: other.id(),
                }
            }
        };
        self.world_mut().entities[slot.index()].target = target;
        Ok(())
    }
}

fn flag(key: &str, value: &Value) -> Result<bool> {
    value
        .as_boolean()
        .ok_or_else(|| Error::runtime(format!("`{key}` must be true or false")))
}
