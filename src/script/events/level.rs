//! Levels beginning, and players coming and going.

use mlua::{Result, Table, Value};

use crate::{
    content::{Content, Id, Level, Mode, Props},
    script::{
        Handle, Purpose, State, Vm,
        convert::{self, Px},
        timers::Job,
        vm::Rule,
    },
    world::{Notice, Placed, Scene, Seat, Stage, Stat, units},
};

/// What a level's rules read as `props`: the goal's, under the mode's, the level's and `top`.
pub fn rules_props(content: &Content, level: Id<Level>, mode: Id<Mode>, top: &Props) -> Props {
    let goal = content.goal_of(&content.levels[level], mode);
    let mut layers = Vec::from_iter(goal.map(|goal| content.logic(goal)));
    layers.push(content.logic(mode));
    layers.push(content.logic(level));
    let author = content.mod_name(content.logic(level).owner);

    let mut props = Props::default();
    for (key, value) in layers.iter().flat_map(|logic| &logic.props.0).chain(&top.0) {
        // Under another mode than its own, a level's props have not been checked against these params.
        let accepted = match layers.iter().rev().find_map(|logic| logic.params.get(key)) {
            Some(param) => param.accept(value, &content.names, author),
            None => Ok(value.clone()),
        };
        if let Ok(value) = accepted {
            props.0.insert(key.clone(), value);
        }
    }
    props
}

impl Vm {
    pub(in crate::script) fn begin(
        &self,
        level: Id<Level>,
        mode: Id<Mode>,
        props: &Props,
        is_new_match: bool,
    ) {
        self.state_mut().begin_level(level, mode, is_new_match);
        self.library().reenable_handlers();
        self.run_engine_code(|| {
            self.tables.own_props.clear()?;
            self.tables.props.clear()?;
            let outlasts_level =
                |handle: Handle| handle == Handle::GAME || handle.slot().seat().is_some();
            self.retain_data(|handle| {
                handle == Handle::PLAYLIST || (!is_new_match && outlasts_level(handle))
            })
        });
        self.set_rules(props);
        self.run_engine_code(|| self.populate());
        if is_new_match {
            let playing: Vec<Seat> = self.world().playing().collect();
            for seat in playing {
                self.emit("on_join", (self.handle(seat.slot()), true));
            }
        }
        self.emit("on_start", ());
    }

    /// Works out the scene and the rules' scripts from the content, for the world's level and mode.
    pub(in crate::script) fn set_rules(&self, props: &Props) {
        let content = self.content();
        let Scene {
            level,
            mode,
            started,
            ..
        } = self.world().scene;
        let definition = &content.levels[level];
        let goal = content.goal_of(definition, mode);
        self.world_mut().scene = Scene {
            level,
            mode,
            started,
            goal: goal.map(|goal| content.names.name(goal).to_owned()),
            props: serde_json::to_string(&rules_props(&content, level, mode, props))
                .unwrap_or_default(),
            music: definition.music.or(content.catalog.modes[mode].music),
            ..Scene::of(definition)
        };

        let library = self.library();
        let handlers = library.handlers();
        let mut rules = vec![Rule {
            handle: Handle::MODE,
            behaviour: handlers.modes[mode.index()].clone(),
        }];
        for (loaded, behaviour) in content.mods.iter().zip(&handlers.mods) {
            if loaded.script.is_some() {
                let handle = self.state_mut().mod_handle(&loaded.manifest.name);
                rules.push(Rule {
                    handle,
                    behaviour: behaviour.clone(),
                });
            }
        }
        rules.push(Rule {
            handle: Handle::LEVEL,
            behaviour: handlers.levels[level.index()].clone(),
        });
        if let Some(goal) = goal {
            rules.push(Rule {
                handle: Handle::GOAL,
                behaviour: handlers.goals[goal.index()].clone(),
            });
        }
        rules.extend(self.playlist().map(|playlist| Rule {
            handle: Handle::PLAYLIST,
            behaviour: handlers.playlists[playlist.index()].clone(),
        }));
        self.rules.replace(rules.into());
        self.run_engine_code(|| self.publish_scene());
    }

    /// Sets the fields of `game` that a level decides.
    pub(in crate::script) fn publish_scene(&self) -> Result<()> {
        let world = self.world();
        let props: Props = serde_json::from_str(&world.scene.props).unwrap_or_default();
        self.publish("props", convert::props_to_lua(&self.lua, &props, true)?)?;
        self.publish("level", world.catalog.names.name(world.scene.level))?;
        self.publish("mode", world.catalog.names.name(world.scene.mode))?;
        self.publish("goal", world.scene.goal.as_deref())?;
        // A brain that knew it could work out what the rules will draw.
        if self.purpose == Purpose::Rules {
            self.publish("seed", self.state().seed as f64)?;
            self.publish("playlist", self.describe_playlist()?)?;
        }
        self.publish("size", Px::at(world.stage.size))?;
        self.publish(
            "tile_size",
            f64::from(world.stage.tile) / f64::from(units::PX),
        )?;
        self.publish_tick()
    }

    pub(in crate::script) fn publish_tick(&self) -> Result<()> {
        self.publish("tick", self.world().age())
    }

    /// Points `game.data` at the running mod's.
    pub(in crate::script) fn publish_data(&self) -> Result<()> {
        let offered = self.purpose == Purpose::Rules && !self.loading.get();
        self.publish(
            "data",
            offered.then(|| self.data(Handle::GAME)).transpose()?,
        )
    }

    /// Drops every mod's `data` for the handles that are not to be kept.
    pub(in crate::script) fn retain_data(&self, keep: impl Fn(Handle) -> bool) -> Result<()> {
        for store in self.tables.data_by_name.pairs::<Value, Table>() {
            let (_, store) = store?;
            let handles: Vec<Handle> = store
                .pairs::<Handle, Value>()
                .flatten()
                .map(|(handle, _)| handle)
                .collect();
            for handle in handles.into_iter().filter(|handle| !keep(*handle)) {
                store.raw_remove(handle)?;
            }
        }
        self.publish_data()
    }

    /// Adds the level's bichos, all before any `on_spawn` runs, and schedules the delayed ones.
    fn populate(&self) -> Result<()> {
        let placed = {
            let State {
                world,
                content,
                rng,
                timers,
                ..
            } = &mut *self.state_mut();
            let level = &content.levels[world.scene.level];
            for (index, spawn) in level.spawns.iter().enumerate() {
                if spawn.delay.0 > 0.0 {
                    timers.set(
                        world.tick + units::ticks(spawn.delay.0).max(1),
                        Job::Spawn(index),
                    );
                }
            }
            world.populate(level, rng)
        };
        self.announce_spawns(&placed)
    }

    pub(super) fn spawn_delayed(&self, spawn: usize) -> Result<()> {
        let placed = {
            let State {
                world,
                content,
                rng,
                ..
            } = &mut *self.state_mut();
            world.spawn_group(&content.levels[world.scene.level], spawn, rng)
        };
        self.announce_spawns(&placed)
    }

    /// Gives a level's new bichos their names and props, and then runs their `on_spawn`.
    fn announce_spawns(&self, placed: &[Placed]) -> Result<()> {
        let content = self.content();
        let level = &content.levels[self.world().scene.level];
        let mut handles = Vec::new();
        for bicho in placed {
            let spawn = &level.spawns[bicho.spawn];
            let mut props = None;
            if !spawn.props.0.is_empty() {
                props = Some(convert::props_to_lua(&self.lua, &spawn.props, true)?);
            }
            handles.push(self.finish_spawn(bicho.slot, spawn.name.clone(), props)?);
        }
        for handle in handles {
            self.send(handle, "on_spawn", ());
        }
        Ok(())
    }

    /// Puts the level's bichos and tiles back as they began.
    pub(in crate::script) fn reset(&self) -> Result<()> {
        let bichos = self.state().handles(self.world().bichos());
        for bicho in bichos {
            self.discard(bicho, false);
        }
        {
            let State {
                world,
                content,
                timers,
                ..
            } = &mut *self.state_mut();
            timers.drop_spawns();
            let original = Stage::of(&content.levels[world.scene.level], &content.catalog);
            for (index, cell) in (0..).zip(original.cells) {
                world.set_tile(index, cell);
            }
        }
        self.populate()
    }

    pub(in crate::script) fn set_playing(&self, seat: Seat, playing: bool) {
        if self.world().players[seat.index()].playing == playing {
            return;
        }
        self.world_mut().set_stat(seat, Stat::Playing(playing));
        let handle = self.handle(seat.slot());
        if playing {
            self.world_mut().ready_avatar(seat);
            self.emit("on_join", (handle, false));
        } else {
            self.emit("on_leave", handle);
            self.discard(handle, false);
            self.clear_screen(seat);
        }
    }

    /// Removes all that was shown to one player alone.
    fn clear_screen(&self, seat: Seat) {
        let mut world = self.world_mut();
        let own = world.screens.0.get(&Some(seat));
        let keys: Vec<String> = own
            .iter()
            .flat_map(|screen| screen.hud.keys().cloned())
            .collect();
        for key in keys {
            world.notify(Some(seat), Notice::Hud(key, None));
        }
        world.notify(Some(seat), Notice::Menu(None));
        world.notify(Some(seat), Notice::Music(None));
        world.notify(Some(seat), Notice::Preview(None));
        world.notify(Some(seat), Notice::Camera(None));
        world.notify(Some(seat), Notice::SeesAll(false));
    }
}

impl State {
    fn begin_level(&mut self, level: Id<Level>, mode: Id<Mode>, is_new_match: bool) {
        self.clear_level();
        let Self {
            world,
            content,
            picked_teams,
            ..
        } = self;
        let scene = Scene {
            level,
            mode,
            started: world.tick,
            ..Scene::default()
        };
        world.begin(scene, Stage::of(&content.levels[level], &content.catalog));
        for seat in world.seats.clone() {
            world.ready_avatar(seat);
            if is_new_match {
                let teams = &content.catalog.modes[mode].teams;
                let picked = teams
                    .iter()
                    .position(|team| Some(&team.name) == picked_teams.get(&seat));
                world.set_stat(seat, Stat::Team(picked.map(|index| index as u8)));
                world.set_stat(seat, Stat::Lives(0));
                world.set_stat(seat, Stat::Score(0));
            }
        }
    }
}
