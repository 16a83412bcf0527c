//! The scripts' part of a tick.

use std::cell::Cell;

use glam::IVec2;
use mlua::{Result, Table};

use crate::{
    content::{Bicho, Id, Walls},
    script::{
        Handle, Handler, State, Vm,
        convert::Px,
        raw::{self, TickCall},
        timers::{self, Job},
    },
    world::{Body, Happenings, Property, Seat, Shot, Slot, Stage, WallHit, units},
};

/// After this many failures of bichos' `on_tick` in one tick, a handler that fails is skipped for the rest of it.
const MAX_FAILURES: u32 = 17;

/// An entity has entered a zone, or left it.
struct Crossing {
    entity: Handle,
    handler: &'static str,
    zone: String,
}

impl Vm {
    pub(in crate::script) fn react(&self, happenings: Happenings) {
        let Happenings {
            actions,
            clicks,
            shots,
            touches,
            mut wall_hits,
        } = happenings;
        self.retain_heeded_wall_hits(&mut wall_hits);
        if self.world().pause.is_on {
            self.state_mut().timers.postpone();
        }

        // Slots become handles before any handler runs, since one may remove an entity and give its slot away.
        let state = self.state();
        let hits: Vec<Vec<Handle>> = shots
            .iter()
            .map(|shot| state.handles(shot.hits.iter().copied()))
            .collect();
        let toucher = state.handles(touches.iter().map(|touch| touch.bicho));
        let touched = state.handles(touches.iter().map(|touch| touch.other));
        let at_walls = state.handles(wall_hits.iter().map(|hit| hit.slot));
        let catalog = state.world.catalog.clone();
        let mode = &catalog.modes[state.world.scene.mode];
        drop(state);

        self.run_engine_code(|| self.publish_tick());
        for change in actions {
            let name = mode.actions[change.action].name.as_str();
            self.emit(
                "on_action",
                (self.handle(change.seat.slot()), name, change.is_down),
            );
        }
        self.announce_moves();
        for click in clicks {
            self.emit(
                "on_click",
                (self.handle(click.seat.slot()), Px(click.pos.as_vec2())),
            );
        }
        for (shot, hits) in shots.iter().zip(hits) {
            self.run_engine_code(|| self.shoot(shot, &hits));
        }
        for (bicho, other) in toucher.into_iter().zip(touched) {
            if self.state().find(other).is_some() && self.world().exists(other.slot()) {
                self.send(bicho, "on_touch", other);
            }
        }
        for (entity, hit) in at_walls.into_iter().zip(wall_hits) {
            self.hit_wall(entity, hit.normal);
        }
        self.cross_zones();
    }

    fn announce_moves(&self) {
        let mut moves = Vec::new();
        let world = self.world();
        for seat in world.living() {
            let started = world
                .avatar(seat)
                .moves_in(world.pilots[seat.index()].moves.started);
            moves.extend(started.map(|(name, _)| (self.handle(seat.slot()), name.to_owned())));
        }
        drop(world);
        for started in moves {
            self.emit("on_move", started);
        }
    }

    /// Lets a paused tick pass, and ends a script's pause that has run out.
    fn wait_out_tick(&self) {
        let now = self.world().tick;
        let has_run_out = self
            .state_mut()
            .paused_until
            .take_if(|until| *until <= now)
            .is_some();
        if has_run_out {
            self.emit("on_resume", ());
        }
    }

    pub(in crate::script) fn tick(&self) {
        if self.world().pause.is_on {
            self.wait_out_tick();
            return;
        }
        self.run_timers();
        self.tick_bichos();
        self.emit("on_tick", ());
    }

    /// A crowd meets walls all the time, so that is passed over quickly where nothing would come of it.
    fn retain_heeded_wall_hits(&self, hits: &mut Vec<WallHit>) {
        let library = self.library();
        let world = self.world();
        let heeds_walls = |kind: Id<Bicho>| {
            library.handlers().bichos[kind.index()].has("on_wall")
                || world.catalog.bichos[kind].walls == Walls::Destroy
        };
        let for_bichos = world.census().any(|(kind, _)| heeds_walls(kind));
        let for_players = self.rules_have("on_wall");
        hits.retain(|hit| {
            if hit.slot.seat().is_some() {
                for_players
            } else {
                for_bichos
            }
        });
    }

    fn shoot(&self, shot: &Shot, hits: &[Handle]) -> Result<()> {
        let shooter = self.handle(shot.seat.slot());
        let projectiles = self.launch_projectiles(shot);
        let table = self.describe_shot(shot, hits, projectiles)?;
        let damage = self.world().catalog.weapons[shot.weapon].damage.0;
        for hit in hits {
            if damage > 0 {
                self.damage(*hit, damage.into(), Some(shooter), None)?;
            }
            self.send(*hit, "on_hit", &table);
        }
        self.emit("on_shot", &table);
        Ok(())
    }

    fn launch_projectiles(&self, shot: &Shot) -> Vec<Handle> {
        let shooter_vel = self.world().body(shot.seat.slot()).vel;
        let launches = self
            .world()
            .projectiles(shot.seat, shot.pos, shooter_vel, shot.aim);
        let mut projectiles = Vec::new();
        for launch in launches {
            let Some(slot) = self.world_mut().spawn(launch.kind, launch.pos, launch.vel) else {
                continue;
            };
            self.world_mut().set(slot, Property::Owner(Some(shot.seat)));
            projectiles.extend(self.finish_spawn(slot, None, None));
        }
        for projectile in &projectiles {
            self.send(*projectile, "on_spawn", ());
        }
        projectiles
    }

    /// The `Shot` that handlers are given.
    fn describe_shot(
        &self,
        shot: &Shot,
        hits: &[Handle],
        projectiles: Vec<Handle>,
    ) -> Result<Table> {
        let table = self.lua.create_table_with_capacity(0, 8)?;
        table.raw_set("player", self.handle(shot.seat.slot()))?;
        table.raw_set("hits", self.lua.create_sequence_from(hits.iter().copied())?)?;
        table.raw_set("weapon", self.world().catalog.names.name(shot.weapon))?;
        table.raw_set("pos", Px::at(shot.pos))?;
        table.raw_set("projectiles", projectiles)?;
        table.raw_set("late", shot.late)?;
        table.raw_set("data", self.lua.create_table()?)?;
        table.set_metatable(Some(self.tables.shot_meta.clone()))?;
        Ok(table)
    }

    fn hit_wall(&self, entity: Handle, normal: IVec2) {
        let normal = Px(normal.as_vec2().normalize_or_zero());
        if entity.slot().seat().is_some() {
            self.emit("on_wall", (entity, normal));
            return;
        }
        self.send(entity, "on_wall", normal);
        if self.world().shown(entity.slot()).walls == Walls::Destroy {
            self.destroy(entity, true, None);
        }
    }

    fn cross_zones(&self) {
        if self.world().stage.zones.is_empty() {
            return;
        }
        let mut crossings = Vec::new();
        for slot in self.zone_watchers() {
            self.state_mut().update_zones(slot, &mut crossings);
        }
        for Crossing {
            entity,
            handler,
            zone,
        } in crossings
        {
            match entity.slot().seat() {
                Some(_) => self.emit(handler, (entity, zone)),
                None => self.send(entity, handler, zone),
            };
        }
    }

    /// The bichos that have a handler for zones, and all players.
    fn zone_watchers(&self) -> Vec<Slot> {
        let library = self.library();
        let behaviours = library.handlers().bichos.iter();
        let heeds_zones: Vec<bool> = behaviours
            .map(|own| own.has("on_enter") || own.has("on_exit"))
            .collect();
        let world = self.world();
        let mut slots = Vec::new();
        if world.census().any(|(kind, _)| heeds_zones[kind.index()]) {
            slots.extend(
                world
                    .bichos()
                    .filter(|slot| heeds_zones[world.body(*slot).kind.index()]),
            );
        }
        slots.extend(world.playing().map(Seat::slot));
        slots
    }

    fn run_timers(&self) {
        let now = self.world().tick;
        loop {
            let Some(job) = self.state_mut().timers.next_due(now) else {
                return;
            };
            match job {
                Job::Call { on, name, args } => {
                    self.run_engine_code(|| Ok(self.send(on, &name, timers::unpack(args)?)));
                }
                Job::Kick { on, kick } => self.schedule_kick(on, kick),
                Job::Expire(handle) => self.destroy(handle, false, None),
                Job::Spawn(index) => {
                    self.run_engine_code(|| self.spawn_delayed(index));
                }
            }
        }
    }

    /// Every bicho's `on_tick` that is switched on, in spawn order.
    fn tick_calls(&self) -> Vec<TickCall> {
        let library = self.library();
        let handlers = library.handlers();
        let state = self.state();
        let tickers_of = |kind: Id<Bicho>| handlers.tickers_of[kind.index()].clone();
        let count = state
            .world
            .census()
            .map(|(kind, count)| tickers_of(kind).len() * count as usize)
            .sum();
        if count == 0 {
            return Vec::new();
        }
        let mut calls = Vec::with_capacity(count);
        for slot in state.world.bichos() {
            for ticker in tickers_of(state.world.body(slot).kind) {
                calls.push(TickCall {
                    bicho: state.handle(slot),
                    ticker,
                });
            }
        }
        if handlers
            .tickers
            .iter()
            .any(|ticker| ticker.is_disabled.get())
        {
            calls.retain(|call| !handlers.ticker(call.ticker).is_disabled.get());
        }
        calls
    }

    /// Crosses into Lua once for each batch of calls that belong to one mod.
    fn tick_bichos(&self) {
        let library = self.library();
        let handlers = library.handlers();
        let Some(functions) = &handlers.ticker_table else {
            return;
        };
        let mut calls = self.tick_calls();
        let mut next = 0;
        let mut failures = 0;
        let is_timing = self.is_timing();
        while let Some(first) = calls.get(next).map(|call| handlers.ticker(call.ticker)) {
            let rest = &calls[next..];
            let is_batched = |other: &Handler| {
                other.owner == first.owner && (!is_timing || other.label == first.label)
            };
            let batch_len = rest
                .iter()
                .take_while(|call| is_batched(handlers.ticker(call.ticker)))
                .count();
            if self.must_skip(first) {
                next += batch_len;
                continue;
            }
            let finished = Cell::new(0);
            let run_batch = || raw::call_each(self, functions, &rest[..batch_len], &finished);
            let Err(error) = self.timed(first, || {
                self.run_budgeted(first.owner, batch_len, run_batch)
            }) else {
                next += batch_len;
                continue;
            };

            let failed_at = finished.get().min(batch_len - 1);
            let failed = rest[failed_at].ticker;
            self.fail(handlers.ticker(failed), &error);
            next += failed_at + 1;
            // An error costs far more than a call, so a handler that fails for a whole crowd rests until the next tick.
            failures += 1;
            if failures == MAX_FAILURES {
                self.warn("an `on_tick` fails for so many bichos that it was skipped for the others\nmend its error");
            }
            if failures >= MAX_FAILURES || handlers.ticker(failed).is_disabled.get() {
                calls.drain(..next);
                calls.retain(|call| call.ticker != failed);
                next = 0;
            }
        }
    }
}

impl State {
    /// Notes which zones an entity is in, and adds the changes to `crossings`, exits first.
    fn update_zones(&mut self, slot: Slot, crossings: &mut Vec<Crossing>) {
        let entity = self.handle(slot);
        let stage = &self.world.stage;
        let mut now = Vec::new();
        if self.world.exists(slot) {
            now = zones_on_way(stage, self.world.body(slot));
        }
        let before = self
            .zones
            .insert(entity.id(), now.clone())
            .unwrap_or_default();
        let crossing = |handler, zone: &usize| Crossing {
            entity,
            handler,
            zone: stage.zones[*zone].name.clone(),
        };
        crossings.extend(
            before
                .iter()
                .filter(|zone| !now.contains(zone))
                .map(|zone| crossing("on_exit", zone)),
        );
        crossings.extend(
            now.iter()
                .filter(|zone| !before.contains(zone))
                .map(|zone| crossing("on_enter", zone)),
        );
    }
}

/// The zones that a body is in, and those that it has gone right through on this tick.
fn zones_on_way(stage: &Stage, body: &Body) -> Vec<usize> {
    /// No zone that is this thick is missed.
    const STEP: i32 = 4 * units::PX;
    let mut zones: Vec<usize> = stage.zones_at(body.pos).collect();
    let from = body.pos - body.vel;
    let steps = body.vel.abs().max_element() / STEP + 1;
    for step in 1..steps {
        for zone in stage.zones_at(from + body.vel / steps * step) {
            if !zones.contains(&zone) && stage.zones_at(from).all(|left| left != zone) {
                zones.push(zone);
            }
        }
    }
    zones
}
