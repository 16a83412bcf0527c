//! The scripts' part of a tick.

use std::cell::Cell;

use glam::IVec2;
use mlua::Result;

use crate::{
    content::Walls,
    script::{
        Handle, Scripts, State,
        convert::Px,
        raw,
        timers::{self, Job},
    },
    world::{Seat, Shot, Slot, StampedInput},
};

/// The failures of bichos' `on_tick` in one tick after which a failing handler is skipped.
const MAX_FAILURES: u32 = 17;

/// What the world did on a tick, judged before any handler ran.
struct Happenings {
    shots: Vec<(Shot, Vec<Handle>)>,
    touches: Vec<(Handle, Handle)>,
    contacts: Vec<(Handle, IVec2)>,
}

impl Scripts {
    /// Advances the match by one tick.
    pub fn tick(&self, triggers: &[StampedInput]) {
        let actions = self.take_inputs(triggers);
        let happened = self.move_and_judge(triggers);
        self.engine(|| self.publish_tick());
        for (player, action, down) in actions {
            self.emit("on_action", (player, action, down));
        }
        for (shot, hits) in happened.shots {
            self.engine(|| self.shoot(&shot, &hits));
        }
        for (bicho, other) in happened.touches {
            if self.state().find(other).is_some() && self.world().exists(other.slot()) {
                self.send(bicho, "on_touch", other);
            }
        }
        happened.contacts.into_iter().for_each(|(entity, normal)| self.hit_wall(entity, normal));
        self.cross_zones();
        self.run_timers();
        self.tick_bichos();
        self.emit("on_tick", ());
        self.world_mut().track_attractors();
    }

    /// Steers the avatars. Returns the mode's actions that went down or up.
    fn take_inputs(&self, triggers: &[StampedInput]) -> Vec<(Handle, String, bool)> {
        let (state, mut events) = (&mut *self.state_mut(), Vec::new());
        for StampedInput { seat, input, .. } in triggers {
            let before = std::mem::replace(&mut state.inputs[seat.index()], *input);
            state.world.steer(*seat, input);
            let released = (before.held | input.pressed) & !input.held;
            for (index, action) in state.world.catalog.modes[state.world.scene.mode].actions.iter().enumerate() {
                let changes = [(input.pressed, true), (released, false)]
                    .into_iter()
                    .filter(|(bits, _)| bits >> (index + 1) & 1 == 1);
                events.extend(changes.map(|(_, down)| (state.handle(seat.slot()), action.name.clone(), down)));
            }
        }
        events
    }

    fn move_and_judge(&self, triggers: &[StampedInput]) -> Happenings {
        let (library, state) = (self.library(), &mut *self.state_mut());
        let (gathered, world) = (library.gathered(), &mut state.world);
        world.restate_early_changes();
        world.chase();
        world.note_fast(&gathered.watched);
        let mut contacts = world.advance();
        world.carry();
        world.shove();
        let shots = world.judge_shots(triggers);
        let touches = world.touches(&gathered.watched);

        let minds = |(kind, _)| {
            !gathered.bichos[crate::content::Id::index(kind)].get("on_wall").is_empty()
                || world.catalog.bichos[kind].walls == Walls::Destroy
        };
        let (bichos_mind, rules_mind) = (world.census().any(minds), self.rules_have("on_wall"));
        contacts.retain(|(slot, _)| if slot.seat().is_some() { rules_mind } else { bichos_mind });
        Happenings {
            shots: shots
                .into_iter()
                .map(|shot| (state.handles(shot.hits.iter().copied()), shot))
                .map(|(hits, shot)| (shot, hits))
                .collect(),
            touches: touches.into_iter().map(|(bicho, other)| (state.handle(bicho), state.handle(other))).collect(),
            contacts: contacts.into_iter().map(|(slot, normal)| (state.handle(slot), normal)).collect(),
        }
    }

    fn shoot(&self, shot: &Shot, hits: &[Handle]) -> Result<()> {
        let (player, catalog) = (self.handle(shot.seat.slot()), self.world().catalog.clone());
        let launches = self.world().projectiles(shot.seat, shot.pos, self.world().body(shot.seat.slot()).vel, shot.aim);
        let launch = |(kind, pos, vel)| {
            let slot = self.world_mut().spawn(kind, pos, vel)?;
            self.world_mut().set(slot, crate::world::Trait::Owner(Some(shot.seat)));
            self.equip(slot, None, None).ok()
        };
        let projectiles: Vec<Handle> = launches.into_iter().filter_map(launch).collect();
        for projectile in &projectiles {
            self.send(*projectile, "on_spawn", ());
        }
        let table = self.lua.create_table_with_capacity(0, 8)?;
        table.raw_set("player", player)?;
        table.raw_set("hits", self.lua.create_sequence_from(hits.iter().copied())?)?;
        table.raw_set("weapon", catalog.names.name(shot.weapon))?;
        table.raw_set("pos", Px::at(shot.pos))?;
        table.raw_set("projectiles", projectiles)?;
        table.raw_set("late", shot.late)?;
        table.raw_set("data", self.lua.create_table()?)?;
        table.set_metatable(Some(self.tables.shot_meta.clone()))?;
        let damage = catalog.weapons[shot.weapon].damage.0;
        for hit in hits {
            if damage > 0 {
                self.damage(*hit, damage.into(), Some(player), None)?;
            }
            self.send(*hit, "on_hit", &table);
        }
        self.emit("on_shot", &table);
        Ok(())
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
        let (library, mut crossings) = (self.library(), Vec::new());
        {
            let state = &mut *self.state_mut();
            let minding: Vec<bool> = library
                .gathered()
                .bichos
                .iter()
                .map(|own| own.get("on_enter").len() + own.get("on_exit").len() > 0)
                .collect();
            let any = state.world.census().any(|(kind, _)| minding[kind.index()]);
            let bichos =
                state.world.bichos().take_while(|_| any).filter(|slot| minding[state.world.body(*slot).kind.index()]);
            for slot in bichos.chain(state.playing().map(Seat::slot)).collect::<Vec<Slot>>() {
                let (handle, stage) = (state.handle(slot), &state.world.stage);
                let now: Vec<usize> =
                    stage.zones_at(state.world.body(slot).pos).filter(|_| state.world.exists(slot)).collect();
                let before = state.zones.insert(handle.id(), now.clone()).unwrap_or_default();
                for (event, these, not) in [("on_exit", &before, &now), ("on_enter", &now, &before)] {
                    crossings.extend(
                        these
                            .iter()
                            .filter(|zone| !not.contains(zone))
                            .map(|zone| (handle, event, stage.zones[*zone].name.clone())),
                    );
                }
            }
        }
        for (handle, event, zone) in crossings {
            match handle.slot().seat() {
                Some(_) => self.emit(event, (handle, zone)),
                None => self.send(handle, event, zone),
            };
        }
    }

    fn run_timers(&self) {
        let next = || {
            let State { timers, world, .. } = &mut *self.state_mut();
            timers.next_due(world.tick)
        };
        while let Some(job) = next() {
            match job {
                Job::Call { on, name, args } => _ = self.engine(|| Ok(self.send(on, &name, timers::unpack(args)?))),
                Job::Kick { on, at, vel } => self.schedule_kick(on, at, vel),
                Job::Expire(handle) => self.destroy(handle, false, None),
                Job::Spawn(index) => _ = self.engine(|| self.spawn_delayed(index)),
            }
        }
    }

    /// Runs every bicho's `on_tick`, in spawn order, crossing into Lua once for each run of one mod's handlers.
    fn tick_bichos(&self) {
        let library = self.library();
        let gathered = library.gathered();
        let Some(functions) = &gathered.ticker_table else { return };
        let ticker = |job: &(Handle, u16)| &gathered.tickers[usize::from(job.1)];
        let mut jobs = Vec::new();
        {
            let state = self.state();
            let of = |kind: crate::content::Id<_>| gathered.tickers_of[kind.index()].clone();
            let count = state.world.census().map(|(kind, count)| of(kind).len() * count as usize).sum();
            jobs.reserve(count);
            for slot in state.world.bichos().take_while(|_| count > 0) {
                jobs.extend(of(state.world.body(slot).kind).map(|index| (state.handle(slot), index)));
            }
        }
        if gathered.tickers.iter().any(|ticker| ticker.broken.get()) {
            jobs.retain(|job| !ticker(job).broken.get());
        }
        let (next, mut failures) = (Cell::new(0), 0);
        while let Some(owner) = jobs.get(next.get()).map(|job| ticker(job).owner) {
            let run = jobs[next.get()..].iter().take_while(|job| ticker(job).owner == owner).count();
            if self.must_skip(ticker(&jobs[next.get()])) {
                next.set(next.get() + run);
                continue;
            }
            let Err(error) =
                self.enter(owner, run, || raw::call_each(self, functions, &jobs[..next.get() + run], &next))
            else {
                continue;
            };
            let failed = jobs[next.get().min(jobs.len() - 1)];
            self.fail(ticker(&failed), &error);
            jobs.drain(..jobs.len().min(next.replace(0) + 1));
            // An error costs far more than a call, so a handler that fails for a whole crowd rests until the next tick.
            failures += 1;
            if failures == MAX_FAILURES {
                self.warn("an `on_tick` fails for so many bichos that it was skipped for the others\nmend its error");
            }
            if failures >= MAX_FAILURES || ticker(&failed).broken.get() {
                jobs.retain(|job| job.1 != failed.1);
            }
        }
    }
}
