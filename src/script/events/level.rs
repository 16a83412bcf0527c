//! Levels beginning, players coming and going, and content being replaced under them.

use std::hash::{Hash, Hasher};

use mlua::{Result, Table, Value};
use rustc_hash::{FxHashSet, FxHasher};

use crate::{
    content::{Bicho, Content, Id, Level, Mode, Props},
    script::{
        Duty, Handle, Scripts, State,
        convert::{self, Px},
        timers::Job,
    },
    world::{Notice, Scene, Seat, Slot, Stage, Stat, units},
};

impl Content {
    /// What a level's rules read as `props`: the goal's, under the mode's, the level's and `top`.
    fn rules_props(&self, level: Id<Level>, mode: Id<Mode>, top: &Props) -> Props {
        let goal = self.goal_of(&self.levels[level], mode);
        let layers: Vec<_> =
            goal.map(|goal| self.logic(goal)).into_iter().chain([self.logic(mode), self.logic(level)]).collect();
        let mut props = Props::default();
        for (key, value) in layers.iter().flat_map(|logic| &logic.props.0).chain(&top.0) {
            // Under another mode than its own, a level's props have not been checked against these params.
            let param = layers.iter().rev().find_map(|logic| logic.params.get(key));
            let accepted = param.map_or(Ok(value.clone()), |param| {
                param.accept(value, &self.names, self.mod_name(self.logic(level).owner))
            });
            props.0.extend(accepted.ok().map(|value| (key.clone(), value)));
        }
        props
    }
}

impl Scripts {
    /// Starts a level. `fresh` starts a match too: what lasts between levels is forgotten, and everyone joins anew.
    pub fn begin(&self, level: Id<Level>, mode: Id<Mode>, props: &Props, fresh: bool) {
        {
            let State { world, content, timers, names, zones, next_level, away, .. } = &mut *self.state_mut();
            for away in away.values_mut() {
                *away = Default::default();
            }
            let scene = Scene { level, mode, started: world.tick, ..Scene::default() };
            world.begin(scene, Stage::of(&content.levels[level], &content.catalog));
            (*timers, *names, *zones, *next_level) = Default::default();
            for seat in world.seats.clone() {
                world.ready_avatar(seat);
                [Stat::Team(None), Stat::Lives(0), Stat::Score(0)]
                    .into_iter()
                    .filter(|_| fresh)
                    .for_each(|stat| world.set_stat(seat, stat));
            }
        }
        self.library().forgive();
        self.engine(|| {
            self.tables.own_props.clear().and(self.tables.props.clear())?;
            self.drop_data(|handle| !fresh && (handle == Handle::GAME || handle.slot().seat().is_some()))
        });
        self.set_rules(props);
        self.engine(|| self.populate());
        let playing: Vec<Seat> = self.state().playing().filter(|_| fresh).collect();
        for seat in playing {
            self.emit("on_join", (self.handle(seat.slot()), true));
        }
        self.emit("on_start", ());
    }

    /// Works out the scene and the rules' scripts from the content, for the world's level and mode.
    pub fn set_rules(&self, props: &Props) {
        let (library, content) = (self.library(), self.state().content.clone());
        let (Scene { level, mode, started, .. }, gathered) = (self.world().scene.clone(), library.gathered());
        let def = &content.levels[level];
        let goal = content.goal_of(def, mode);
        self.world_mut().scene = Scene {
            level,
            mode,
            started,
            goal: goal.map(|goal| content.names.name(goal).to_owned()),
            props: serde_json::to_string(&content.rules_props(level, mode, props)).unwrap_or_default(),
            music: def.music.or(content.catalog.modes[mode].music),
            ..Scene::of(def)
        };
        let mut rules = vec![(Handle::MODE, gathered.modes[mode.index()].clone())];
        for (loaded, behaviour) in content.mods.iter().zip(&gathered.mods).filter(|(loaded, _)| loaded.script.is_some())
        {
            rules.push((self.state_mut().mod_handle(&loaded.manifest.name), behaviour.clone()));
        }
        rules.push((Handle::LEVEL, gathered.levels[level.index()].clone()));
        rules.extend(goal.map(|goal| (Handle::GOAL, gathered.goals[goal.index()].clone())));
        self.rules.replace(rules.into());
        self.engine(|| self.publish_scene());
    }

    /// Sets the fields of `game` that a level decides.
    pub(in crate::script) fn publish_scene(&self) -> Result<()> {
        let world = self.world();
        let props: Props = serde_json::from_str(&world.scene.props).unwrap_or_default();
        self.publish("props", convert::props_to_lua(&self.lua, &props, true)?)?;
        self.publish("level", world.catalog.names.name(world.scene.level))?;
        self.publish("mode", world.catalog.names.name(world.scene.mode))?;
        self.publish("goal", world.scene.goal.as_deref())?;
        self.publish("size", Px::at(world.stage.size))?;
        self.publish("tile_size", f64::from(world.stage.tile) / f64::from(units::PX))?;
        self.publish_tick()
    }

    pub(in crate::script) fn publish_tick(&self) -> Result<()> {
        self.publish("tick", self.world().age())
    }

    /// Points `game.data` at the running mod's.
    pub(in crate::script) fn publish_data(&self) -> Result<()> {
        let offered = self.duty == Duty::Rules && !self.loading.get();
        self.publish("data", offered.then(|| self.data(Handle::GAME)).transpose()?)
    }

    pub(in crate::script) fn drop_data(&self, keep: impl Fn(Handle) -> bool) -> Result<()> {
        self.tables.data_by_name.for_each(|_: Value, store: Table| {
            let doomed: Vec<Handle> = store
                .pairs::<Handle, Value>()
                .flatten()
                .map(|(handle, _)| handle)
                .filter(|handle| !keep(*handle))
                .collect();
            doomed.into_iter().try_for_each(|handle| store.raw_remove(handle))
        })?;
        self.publish_data()
    }

    /// Adds the level's bichos, all before any `on_spawn` runs, and schedules the delayed ones.
    fn populate(&self) -> Result<()> {
        let placed = {
            let State { world, content, rng, timers, .. } = &mut *self.state_mut();
            let level = &content.levels[world.scene.level];
            for (index, spawn) in level.spawns.iter().enumerate().filter(|(_, spawn)| spawn.delay.0 > 0.0) {
                timers.set(world.tick + units::ticks(spawn.delay.0).max(1), Job::Spawn(index));
            }
            world.populate(level, rng)
        };
        self.greet(placed)
    }

    pub(super) fn spawn_delayed(&self, index: usize) -> Result<()> {
        let placed = {
            let State { world, content, rng, .. } = &mut *self.state_mut();
            let level = &content.levels[world.scene.level];
            let Some(spawn) = level.spawns.get(index) else { return Ok(()) };
            (0..spawn.count.0).filter_map(|_| Some((world.spawn_from(level, spawn, rng)?, index))).collect()
        };
        self.greet(placed)
    }

    fn greet(&self, placed: Vec<(Slot, usize)>) -> Result<()> {
        let (content, level) = (self.state().content.clone(), self.world().scene.level);
        let equip = |(slot, index): (Slot, usize)| {
            let spawn = &content.levels[level].spawns[index];
            let props = (!spawn.props.0.is_empty()).then(|| convert::props_to_lua(&self.lua, &spawn.props, true));
            self.equip(slot, spawn.name.clone(), props.transpose()?)
        };
        for handle in placed.into_iter().map(equip).collect::<Result<Vec<_>>>()? {
            self.send(handle, "on_spawn", ());
        }
        Ok(())
    }

    /// Puts the level's bichos and tiles back as they began.
    pub(in crate::script) fn reset(&self) -> Result<()> {
        let all = self.state().handles(self.world().bichos());
        all.into_iter().for_each(|handle| self.discard(handle, false));
        {
            let State { world, content, timers, .. } = &mut *self.state_mut();
            timers.drop_spawns();
            let cells = Stage::of(&content.levels[world.scene.level], &content.catalog).cells;
            (0..).zip(cells).for_each(|(index, cell)| world.set_tile(index, cell));
        }
        self.populate()
    }

    /// A seated player enters the match, or leaves it to watch.
    pub fn set_playing(&self, seat: Seat, playing: bool) {
        if self.world().players[seat.index()].playing == playing {
            return;
        }
        self.world_mut().set_stat(seat, Stat::Playing(playing));
        let handle = self.handle(seat.slot());
        if playing {
            self.world_mut().ready_avatar(seat);
            self.emit("on_join", (handle, false));
            return;
        }
        self.emit("on_leave", handle);
        self.discard(handle, false);
        let mut world = self.world_mut();
        let shown = world.screens.0.get(&Some(seat)).into_iter().flat_map(|screen| screen.hud.keys());
        let clear: Vec<Notice> =
            shown.map(|key| Notice::Hud(key.clone(), None)).chain([Notice::Menu(None), Notice::Music(None)]).collect();
        clear.into_iter().for_each(|notice| world.notify(Some(seat), notice));
    }

    /// Moves what is under way to the content that has just been loaded.
    pub(in crate::script) fn adopt(&self, old: &Content) -> Result<()> {
        let (content, tables) = (self.state().content.clone(), &self.tables);
        let before = self.state().handles(self.world().bichos());
        {
            let state = &mut *self.state_mut();
            let scene = &mut state.world.scene;
            scene.level = content.names.translate(&old.names, scene.level).unwrap_or_default();
            scene.mode = content.names.translate(&old.names, scene.mode).unwrap_or_default();
            state.next_level = state.next_level.and_then(|level| content.names.translate(&old.names, level));
            state.world.adopt(content.catalog.clone());
            state.learn_types();
        }
        tables.data.clear().and(tables.type_props.clear())?;
        for name in content.mods.iter().map(|loaded| loaded.manifest.name.as_str()) {
            let store =
                tables.data_by_name.raw_get::<Option<Table>>(name)?.map_or_else(|| self.lua.create_table(), Ok)?;
            tables.data_by_name.raw_set(name, &store).and(tables.data.raw_push(store))?;
        }
        for id in content.names.ids::<Bicho>() {
            tables.type_props.raw_push(convert::props_to_lua(&self.lua, &content.logic(id).props, true)?)?;
        }
        for handle in before.into_iter().filter(|handle| self.state().find(*handle).is_none()) {
            self.discard(handle, false);
        }
        tables.own_props.for_each(|handle: Handle, own: Table| self.merge_props(handle, &own))?;
        self.publish_data()
    }

    /// Hashes the whole state: the world, the generator and every mod's `data`.
    pub fn digest(&self) -> String {
        let (mut hasher, state) = (blake3::Hasher::new(), self.state());
        state.world.digest(&mut hasher);
        hasher.update(&rand::Rng::random::<u128>(&mut state.rng.clone()).to_le_bytes());
        hasher.update(&fingerprint(&Value::Table(self.tables.data.clone()), &mut FxHashSet::default()).to_le_bytes());
        hasher.finalize().to_hex()[..32].to_owned()
    }
}

/// A hash that no table's order or address plays a part in. `above` holds the tables that contain this value.
fn fingerprint(value: &Value, above: &mut FxHashSet<usize>) -> u64 {
    let mut hasher = FxHasher::default();
    match value {
        Value::Table(table) if above.len() < 8 && above.insert(table.to_pointer().addr()) => {
            let entries = table.pairs::<Value, Value>().flatten();
            let mixed = entries.map(|(key, item)| {
                (fingerprint(&key, above) ^ fingerprint(&item, above).rotate_left(21))
                    .wrapping_mul(0x9E37_79B9_7F4A_7C15)
            });
            mixed.fold(0, u64::wrapping_add).hash(&mut hasher);
            above.remove(&table.to_pointer().addr());
        }
        Value::LightUserData(handle) => handle.0.addr().hash(&mut hasher),
        Value::Boolean(_) | Value::Integer(_) | Value::Number(_) | Value::Vector(_) | Value::String(_) => {
            value.to_string().unwrap_or_default().hash(&mut hasher)
        }
        _ => {}
    }
    hasher.finish()
}
