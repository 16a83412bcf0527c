//! Entities appearing, being hurt and dying.

use glam::IVec2;
use mlua::{Result, Table, Value};

use crate::{
    content::{Bicho, Id, Start},
    script::{
        Away, Handle, State, Vm,
        budget::{self, Overrun},
        convert::Finite,
        state::NamedBicho,
        timers::Job,
    },
    world::{Angle, Pilot, Properties, Property, Seat, Slot, units},
};

impl Vm {
    /// Adds a bicho, without running its handlers yet.
    pub(in crate::script) fn add(
        &self,
        kind: Id<Bicho>,
        pos: IVec2,
        vel: IVec2,
        owner: Option<Seat>,
    ) -> Result<Slot> {
        budget::charge(20);
        let mut world = self.world_mut();
        let Some(slot) = world.spawn(kind, pos, vel) else {
            budget::exhaust(Overrun::Entities);
            return Err(Overrun::Entities.error());
        };
        world.relocate(slot, pos);
        world.set(slot, Property::Owner(owner));
        Ok(slot)
    }

    /// Gives a fresh bicho its name, its own props and its lifetime.
    pub(in crate::script) fn finish_spawn(
        &self,
        slot: Slot,
        name: Option<String>,
        props: Option<Table>,
    ) -> Result<Handle> {
        let handle = self.handle(slot);
        if let Some(props) = props {
            self.tables.own_props.raw_set(handle, &props)?;
            self.merge_props(handle, &props)?;
        }
        let State {
            world,
            named,
            timers,
            ..
        } = &mut *self.state_mut();
        if let Some(name) = name {
            named.insert(handle.id(), NamedBicho { name, slot });
        }
        if let Some(lifetime) = world.catalog.bichos[world.body(slot).kind].lifetime {
            timers.set(
                world.tick + units::ticks(lifetime.0).max(1),
                Job::Expire(handle),
            );
        }
        Ok(handle)
    }

    pub(in crate::script) fn merge_props(&self, handle: Handle, own: &Table) -> Result<()> {
        let kind = self.world().body(handle.slot()).kind;
        let merged = self.lua.create_table()?;
        for layer in [&self.tables.type_props.raw_get(kind.index() + 1)?, own] {
            layer.for_each(|key: Value, value: Value| merged.raw_set(key, value))?;
        }
        merged.set_readonly(true);
        self.tables.props.raw_set(handle, merged)
    }

    /// Runs `on_destroy`, then removes a bicho.
    pub(in crate::script) fn destroy(&self, handle: Handle, died: bool, by: Option<Handle>) {
        if self.state().find(handle).is_none() || self.state().dying.contains(&handle) {
            return;
        }
        self.state_mut().dying.push(handle);
        self.send(handle, "on_destroy", by);
        self.emit("on_destroy", (handle, by));
        self.state_mut().dying.pop();
        self.discard(handle, died);
    }

    /// Removes an entity and all that scripts keep of it.
    pub(in crate::script) fn discard(&self, handle: Handle, died: bool) {
        let State {
            world,
            named,
            zones,
            ..
        } = &mut *self.state_mut();
        world.remove(handle.slot(), died);
        named.remove(&handle.id());
        zones.remove(&handle.id());
        let tables = &self.tables;
        self.run_engine_code(|| {
            tables
                .data
                .for_each(|_: Value, store: Table| store.raw_remove(handle))?;
            tables.own_props.raw_remove(handle)?;
            tables.props.raw_remove(handle)
        });
    }

    /// Returns whether the damage was dealt.
    pub(in crate::script) fn damage(
        &self,
        target: Handle,
        amount: f64,
        by: Option<Handle>,
        source: Option<Handle>,
    ) -> Result<bool> {
        let vulnerable = || {
            let state = self.state();
            state.find(target).filter(|slot| {
                state.world.exists(*slot)
                    && state.world.properties(*slot).max_health > 0
                    && !state.dying.contains(&target)
            })
        };
        if vulnerable().is_none() {
            return Ok(false);
        }
        let damage = self.lua.create_table_from([
            ("target", Some(target)),
            ("by", by),
            ("source", source),
        ])?;
        damage.raw_set("amount", amount)?;
        let veto = Value::Boolean(false);
        if self.send(target, "on_damage", &damage) == veto
            || self.emit("on_damage", &damage) == veto
        {
            return Ok(false);
        }
        // A handler may have removed it.
        let Some(slot) = vulnerable() else {
            return Ok(false);
        };
        let Finite(amount) = damage.raw_get("amount")?;
        let Properties {
            health, max_health, ..
        } = *self.world().properties(slot);
        // A negative amount heals, up to the maximum.
        let health = health
            .saturating_sub(amount.round() as i32)
            .clamp(0, health.max(max_health));
        self.world_mut().set(slot, Property::Health(health));
        if health == 0 {
            match slot.seat() {
                Some(seat) => self.kill(seat, by),
                None => self.destroy(target, true, by),
            }
        }
        Ok(true)
    }

    pub(in crate::script) fn kill(&self, seat: Seat, by: Option<Handle>) {
        if !self.world().exists(seat.slot()) {
            return;
        }
        self.world_mut().remove(seat.slot(), true);
        let victim = self.handle(seat.slot());
        let by = by.filter(|by| self.state().seat(*by).is_ok());
        self.emit("on_death", (victim, by));
        if let Some(killer) = by.filter(|by| *by != victim) {
            self.emit("on_kill", (killer, victim));
        }
    }

    /// Puts a player in the arena, at `pos` or their own start.
    pub(in crate::script) fn spawn_player(&self, seat: Seat, pos: Option<IVec2>) {
        if !self.world().exists(seat.slot())
            && let Some(away) = self.state_mut().away.get_mut(&seat)
        {
            *away = Away::Respawned;
        }
        self.state_mut().place_avatar(seat, pos);
        self.emit("on_spawn", self.handle(seat.slot()));
    }

    /// Notes that a player's connection is lost, or is back. They stay in the match with all that they have, and no
    /// script is told.
    pub fn set_away(&self, seat: Seat, away: bool) {
        let state = &mut *self.state_mut();
        if away {
            state.away.entry(seat).or_default();
        } else if state.away.remove(&seat) == Some(Away::Benched)
            && state.world.players[seat.index()].playing
        {
            state.world.restore_avatar(seat);
        }
    }

    /// Keeps those who were respawned while away out of the arena, so that being away costs one life at most. It is
    /// done once the handlers are, so that these see a spawn like any other.
    pub fn bench_the_away(&self) {
        let State { away, world, .. } = &mut *self.state_mut();
        for (seat, away) in away
            .iter_mut()
            .filter(|(_, away)| **away == Away::Respawned)
        {
            *away = if world.exists(seat.slot()) {
                Away::Benched
            } else {
                Away::AsLeft
            };
            world.remove(seat.slot(), false);
        }
    }
}

impl State {
    fn place_avatar(&mut self, seat: Seat, pos: Option<IVec2>) {
        let content = self.content.clone();
        let starts = &content.levels[self.world.scene.level].starts;
        let pool = self.start_pool(seat, starts);
        let earlier = self.world.playing().take_while(|other| *other != seat);
        let rank = earlier
            .filter(|other| self.start_pool(*other, starts) == pool)
            .count();
        let mut own: Vec<&Start> = starts
            .iter()
            .filter(|start| start.team.as_deref() == pool)
            .collect();
        if own.is_empty() {
            own.extend(starts);
        }

        let Self { world, rng, .. } = self;
        let avatar = world.catalog.modes[world.scene.mode]
            .avatar
            .unwrap_or_default();
        let half = world.default_properties(seat.slot(), avatar.0).size / 2;
        let pos = pos.unwrap_or_else(|| match own.get(rank % own.len().max(1)) {
            Some(start) => world.place_at_start(start, half, rng),
            None if rank == 0 && world.stage.is_free(world.stage.size / 2, half) => {
                world.stage.size / 2
            }
            None => world.random_place(rng, None, half, |_| true),
        });
        let nearest = starts.iter().min_by_key(|start| {
            (units::place(start.at.px()) - pos)
                .as_i64vec2()
                .length_squared()
        });
        let aim = Angle::from_degrees(nearest.map_or(0.0, |start| start.aim.0).into());
        world.put(seat.slot(), avatar.0, pos, IVec2::ZERO);
        world.set_pilot(
            seat,
            Pilot {
                aim,
                ..Pilot::default()
            },
        );
    }

    /// The player's team, if it has starts of its own. All other players take turns at the remaining starts.
    fn start_pool<'a>(&self, seat: Seat, starts: &'a [Start]) -> Option<&'a str> {
        let team = self.world.team_of(seat)?;
        starts
            .iter()
            .filter_map(|start| start.team.as_deref())
            .find(|name| *name == team.name)
    }
}
