//! The Lua sandbox and API. `bicho.d.luau` describes what scripts see.

mod api;
mod brain;
mod convert;
mod events;
mod fields;
mod gather;
mod handle;
mod library;
mod raw;
pub mod reference;
mod screens;
mod timers;

use std::{
    cell::{Cell, Ref, RefCell, RefMut},
    collections::{BTreeMap, BTreeSet},
    rc::{Rc, Weak},
    sync::Arc,
    time::{Duration, Instant},
};

pub use brain::{Brains, Thought};
pub use convert::{Fields, props_from_lua};
use gather::{Behaviour, Handler};
pub use handle::Handle;
use library::Library;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashMap;
pub use screens::{hud_to_lua, menu_to_lua};

use crate::{
    content::{Content, Diagnostic, Diagnostics, Id, Level, ModIndex, Props},
    world::{Filter, Input, Seat, Slot, World},
};

/// What all of a match's scripts may hold together.
const MEMORY_BYTES: usize = 128 << 20;

/// How deep handlers may call into each other.
const DEEPEST: u32 = 24;

/// What each mod has saved, by the mod's name.
pub type Storage = BTreeMap<String, Props>;

/// Everything that scripts can reach.
pub struct State {
    pub world: World,
    pub content: Arc<Content>,
    /// The match's one generator.
    pub rng: Pcg64Mcg,
    /// Each seat's input on this tick.
    pub inputs: Vec<Input>,
    pub storage: Storage,
    /// The mods whose storage has changed since this was last emptied.
    pub unsaved: BTreeSet<String>,
    pub next_level: Option<Id<Level>>,
    types: handle::Types,
    timers: timers::Timers,
    /// Spawns' names and slots, by entity id.
    names: BTreeMap<u32, (String, Slot)>,
    /// The zones that each entity was in, by its id.
    zones: FxHashMap<u32, Vec<usize>>,
    /// Bichos whose `on_destroy` is running.
    dying: Vec<Handle>,
    filters: Vec<FxHashMap<Box<str>, Rc<Filter>>>,
}

/// The `self` and the functions of a mode, a mod, a level or a goal.
type Rules = (Handle, Rc<Behaviour>);

/// What scripts are being run for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Duty {
    Rules,
    /// They may look, and only at what a client knows.
    Brains,
}

/// Lua tables that the engine keeps.
struct Tables {
    /// By mod index, then by handle: `data`.
    data: Table,
    /// The same tables by mod name, which lasts through a reload.
    data_by_name: Table,
    /// By handle: what a spawn laid over its type's props, and the two merged.
    own_props: Table,
    props: Table,
    /// By type index.
    type_props: Table,
    game: Table,
    /// Makes a misspelt field of a shot an error.
    shot_meta: Table,
    frozen_copy: Function,
}

/// One Luau machine with the API installed. It is shared, because handlers call back into it.
pub struct Scripts {
    state: RefCell<State>,
    duty: Duty,
    library: RefCell<Rc<Library>>,
    /// The mode, the mods, the level and the goal, in the order in which they run.
    rules: RefCell<Rc<[Rules]>>,
    /// The mod whose handler is running.
    current: Cell<ModIndex>,
    depth: Cell<u32>,
    loading: Cell<bool>,
    /// Whether the call that has just returned ran out of budget.
    overran: Cell<bool>,
    /// An overrun fails every handler that is under way. Only the innermost is blamed.
    overrun_noted: Cell<bool>,
    errors: RefCell<Errors>,
    /// Time in each mod's handlers, while that is wanted.
    spent: RefCell<Option<Vec<Duration>>>,
    tables: Tables,
    me: Weak<Self>,
    lua: Lua,
}

#[derive(Default)]
struct Errors {
    fresh: Vec<Diagnostic>,
    /// By file and line, so that an error that repeats is reported once.
    known: BTreeSet<(String, usize)>,
}

impl Scripts {
    /// Runs every script of a set, and checks its handlers.
    pub fn new(content: Arc<Content>) -> Result<Rc<Self>, Diagnostics> {
        Self::with_duty(content, Duty::Rules)
    }

    fn with_duty(content: Arc<Content>, duty: Duty) -> Result<Rc<Self>, Diagnostics> {
        let scripts = Self::boot(content.clone(), duty).map_err(|error| Diagnostic::about("Lua", error.to_string()))?;
        scripts.reload(content)?;
        Ok(scripts)
    }

    fn boot(content: Arc<Content>, duty: Duty) -> mlua::Result<Rc<Self>> {
        let libraries = StdLib::COROUTINE
            | StdLib::TABLE
            | StdLib::STRING
            | StdLib::UTF8
            | StdLib::BIT
            | StdLib::MATH
            | StdLib::VECTOR;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        let table = || lua.create_table();
        let tables = Tables {
            data: table()?,
            data_by_name: table()?,
            own_props: table()?,
            props: table()?,
            type_props: table()?,
            game: table()?,
            shot_meta: table()?,
            frozen_copy: lua.load(include_str!("prelude.lua")).set_name("=engine").call(lua.globals())?,
        };
        let scripts = Rc::new_cyclic(|me| Self {
            state: RefCell::new(State::new(content, 0)),
            duty,
            library: RefCell::default(),
            rules: RefCell::new(Rc::new([])),
            current: Cell::default(),
            depth: Cell::new(0),
            loading: Cell::new(false),
            overran: Cell::new(false),
            overrun_noted: Cell::new(false),
            errors: RefCell::default(),
            spent: RefCell::new(None),
            tables,
            me: me.clone(),
            lua,
        });
        api::install(&scripts)?;
        scripts.lua.sandbox(true)?;
        scripts.lua.set_memory_limit(MEMORY_BYTES)?;
        raw::guard(&scripts.lua)?;
        Ok(scripts)
    }

    /// Forgets the match, and keeps the scripts.
    pub fn wipe(&self, seed: u64) {
        let content = self.state().content.clone();
        *self.state_mut() = State::new(content, seed);
        *self.errors.borrow_mut() = Errors::default();
        self.engine(|| self.drop_data(|_| false));
    }

    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    /// Must be let go before a handler runs.
    pub fn state_mut(&self) -> RefMut<'_, State> {
        self.state.borrow_mut()
    }

    pub fn world(&self) -> Ref<'_, World> {
        Ref::map(self.state(), |state| &state.world)
    }

    pub fn world_mut(&self) -> RefMut<'_, World> {
        RefMut::map(self.state_mut(), |state| &mut state.world)
    }

    /// The handlers that have failed since the last call.
    pub fn take_errors(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.errors.borrow_mut().fresh)
    }

    /// The time in each mod's handlers since the last call. Timing starts with the first call, and stops with `false`.
    pub fn take_times(&self, go_on: bool) -> Vec<Duration> {
        self.spent.replace(go_on.then(|| vec![Duration::ZERO; self.state().content.mods.len()])).unwrap_or_default()
    }

    /// Wraps a Rust function that needs this machine.
    pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        body: impl Fn(&Self, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<Function> {
        let me = self.me.clone();
        self.lua.create_function(move |_, args| body(&*me.upgrade().ok_or(mlua::Error::CallbackDestructed)?, args))
    }

    /// Runs the engine's own Lua work, which fails only when scripts have used up the memory.
    fn engine<R>(&self, work: impl FnOnce() -> mlua::Result<R>) -> Option<R> {
        work().map_err(|error| self.note(Diagnostic::about("Lua", convert::cause(&error)))).ok()
    }

    fn note(&self, diagnostic: Diagnostic) {
        let mut errors = self.errors.borrow_mut();
        if errors.known.len() < 1000 && errors.known.insert((diagnostic.file.clone(), diagnostic.line)) {
            errors.fresh.push(diagnostic);
        }
    }

    /// Sets a field of `game`, which scripts cannot write to. A field of its own is read faster than one behind a metatable.
    fn publish(&self, key: &str, value: impl mlua::IntoLua) -> mlua::Result<()> {
        self.tables.game.set_readonly(false);
        let result = self.tables.game.raw_set(key, value);
        self.tables.game.set_readonly(true);
        result
    }

    fn switch_to(&self, owner: ModIndex) {
        if self.current.replace(owner) != owner {
            self.engine(|| self.publish_data());
        }
    }

    /// Runs `work` as a mod. Outside any handler, it gets a fresh budget, larger by `extra` steps.
    fn enter<R>(&self, owner: ModIndex, extra: i64, work: impl FnOnce() -> mlua::Result<R>) -> mlua::Result<R> {
        let (depth, outer) = (self.depth.get(), self.current.get());
        if depth >= DEEPEST {
            raw::exhaust(raw::Spent::Depth);
        }
        let budget = (depth == 0).then(|| raw::refuel(extra));
        let started = (depth == 0 && self.spent.borrow().is_some()).then(Instant::now);
        self.depth.set(depth + 1);
        self.switch_to(owner);
        let result = raw::check().and_then(|()| work());
        self.depth.set(depth);
        if depth > 0 {
            self.switch_to(outer);
        }
        if let Some((started, spent)) =
            started.zip(self.spent.borrow_mut().as_mut().and_then(|spent| spent.get_mut(owner.0)))
        {
            *spent += started.elapsed();
        }
        // A script that swallows the failure of its budget has still failed.
        let result = result.and_then(|value| raw::check().map(|()| value));
        self.overran.set(raw::check().is_err());
        budget.into_iter().for_each(raw::restore);
        result
    }

    /// Runs engine code from within a test as if no script were running.
    pub fn detached<R>(&self, work: impl FnOnce() -> R) -> R {
        let (depth, current, budget) = (self.depth.replace(0), self.current.get(), raw::refuel(0));
        let result = work();
        raw::restore(budget);
        self.depth.set(depth);
        self.switch_to(current);
        result
    }

    /// Calls a handler. If it fails, that is reported and the match goes on.
    fn call<R: FromLuaMulti>(&self, handler: &Handler, args: impl IntoLuaMulti) -> Option<R> {
        if handler.broken.get() {
            return None;
        }
        self.enter(handler.owner, 0, || handler.function.call(args)).map_err(|error| self.fail(handler, &error)).ok()
    }

    /// Reports a failed handler. One that ran out of time or memory would do so again, so it is switched off.
    fn fail(&self, handler: &Handler, error: &mlua::Error) {
        let memory = convert::is_memory(error);
        if self.overran.get() && self.depth.get() > 0 && self.overrun_noted.replace(true) {
            return;
        }
        if memory {
            self.engine(|| self.reclaim(handler.owner));
        }
        let fatal = memory || self.overran.get();
        if !(self.depth.get() == 0 && self.overrun_noted.replace(false)) {
            handler.broken.set(fatal);
            let mut diagnostic = self.library().diagnose(error, &handler.function, handler.owner);
            if fatal {
                diagnostic.hint = "this handler is switched off until the next level or reload".into();
            }
            self.note(diagnostic);
        }
    }

    fn reclaim(&self, owner: ModIndex) -> mlua::Result<()> {
        self.lua.gc_collect()?;
        if self.lua.used_memory() > MEMORY_BYTES / 2 {
            self.publish("data", false)?;
            self.tables.data.raw_get::<Table>(owner.0 + 1)?.clear()?;
            self.lua.gc_collect()?;
            self.publish_data()?;
        }
        Ok(())
    }

    fn library(&self) -> Rc<Library> {
        self.library.borrow().clone()
    }
}

impl State {
    fn new(content: Arc<Content>, seed: u64) -> Self {
        let mut state = Self {
            world: World::new(content.catalog.clone(), Default::default()),
            rng: Pcg64Mcg::seed_from_u64(seed),
            inputs: vec![Input::default(); crate::content::limits::PLAYERS],
            storage: Storage::new(),
            unsaved: BTreeSet::new(),
            next_level: None,
            types: handle::Types::default(),
            timers: timers::Timers::default(),
            names: BTreeMap::new(),
            zones: FxHashMap::default(),
            dying: Vec::new(),
            filters: Vec::new(),
            content,
        };
        state.learn_types();
        state
    }

    /// The seats of those who play, in join order.
    pub fn playing(&self) -> impl Iterator<Item = Seat> {
        self.world.seats.iter().copied().filter(|seat| self.world.players[seat.index()].playing)
    }
}
