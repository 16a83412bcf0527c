//! The Lua sandbox and API. `bicho.d.luau` describes what scripts see.

mod api;
mod brain;
mod budget;
mod convert;
mod events;
mod fields;
mod gather;
mod handle;
mod library;
mod raw;
pub mod reference;
mod screens;
mod storage;
mod timers;

use std::{
    cell::{Cell, Ref, RefCell, RefMut},
    collections::{BTreeMap, BTreeSet},
    rc::{Rc, Weak},
    sync::Arc,
    time::{Duration, Instant},
};

pub use brain::{Brains, Thought};
use budget::{Overrun, TickBudget, Work};
pub use convert::{Fields, props_from_lua};
use gather::{Behaviour, Handler};
pub use handle::Handle;
use library::Library;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashMap;
pub use screens::{hud_to_lua, menu_to_lua};
pub use storage::{MemoryStorage, Storage};

use crate::{
    content::{Content, Diagnostic, Diagnostics, Id, Level, ModIndex},
    world::{Filter, Input, Seat, Slot, StampedInput, World},
};

/// What all of a match's scripts may hold together.
const MEMORY_BYTES: usize = 128 << 20;

/// How deep handlers may call into each other.
const DEEPEST: u32 = 24;

/// What a failed handler costs its mod, in steps: placing the error takes far longer than a call.
const STEPS_PER_FAILURE: i64 = 4000;

/// Everything that scripts can reach.
pub struct State {
    pub world: World,
    pub content: Arc<Content>,
    /// The match's one generator.
    pub rng: Pcg64Mcg,
    /// Each seat's input on this tick.
    pub inputs: Vec<Input>,
    away: BTreeMap<Seat, Away>,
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

/// What has become of the avatar of a player whose connection is lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Away {
    #[default]
    AsLeft,
    Respawned,
    /// It waits outside the arena for their return.
    Benched,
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
    tick_budget: Rc<TickBudget>,
    storage: RefCell<Box<dyn Storage>>,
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
    /// By file, and by line or else message, so that an error that repeats is reported once.
    known: BTreeSet<(String, Result<usize, String>)>,
}

impl Scripts {
    /// Runs every script of a set, and checks its handlers.
    pub fn new(content: Arc<Content>) -> Result<Rc<Self>, Diagnostics> {
        Self::with_duty(content, Duty::Rules, Rc::default())
    }

    fn with_duty(content: Arc<Content>, duty: Duty, tick_budget: Rc<TickBudget>) -> Result<Rc<Self>, Diagnostics> {
        let scripts = Self::boot(content.clone(), duty, tick_budget)
            .map_err(|error| Diagnostic::about("Lua", error.to_string()))?;
        scripts.reload(content)?;
        Ok(scripts)
    }

    fn boot(content: Arc<Content>, duty: Duty, tick_budget: Rc<TickBudget>) -> mlua::Result<Rc<Self>> {
        let libraries = StdLib::COROUTINE
            | StdLib::TABLE
            | StdLib::STRING
            | StdLib::UTF8
            | StdLib::BIT
            | StdLib::MATH
            | StdLib::VECTOR;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        let charge = lua.create_function(|_, steps: f64| budget::spend(steps as usize))?;
        let table = || lua.create_table();
        let tables = Tables {
            data: table()?,
            data_by_name: table()?,
            own_props: table()?,
            props: table()?,
            type_props: table()?,
            game: table()?,
            shot_meta: table()?,
            frozen_copy: lua.load(include_str!("prelude.lua")).set_name("=engine").call((lua.globals(), charge))?,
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
            tick_budget,
            storage: RefCell::new(Box::new(MemoryStorage::default())),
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

    pub fn set_storage(&self, storage: Box<dyn Storage>) {
        self.storage.replace(storage);
    }

    /// Gives every mod a whole tick's budget again.
    pub fn renew_budget(&self) {
        self.tick_budget.renew();
    }

    /// The processor time of each mod's handlers and brains since the last call, to about 2 ms.
    pub fn take_rough_times(&self) -> Vec<Duration> {
        self.tick_budget.take_times()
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
        const MAX_KNOWN: usize = 1000;
        let place = if diagnostic.line > 0 { Ok(diagnostic.line) } else { Err(diagnostic.message.clone()) };
        let mut errors = self.errors.borrow_mut();
        if errors.known.len() < MAX_KNOWN && errors.known.insert((diagnostic.file.clone(), place)) {
            errors.fresh.push(diagnostic);
        }
    }

    /// Tells the running mod's author of something that does not stop the handler.
    fn warn(&self, text: &str) {
        let owner = format!("mod {}", self.state().content.mod_name(self.current.get()));
        self.note(Diagnostic::about(owner, text).into_warning());
    }

    /// Reports the limits that the world has met.
    pub fn report_limits(&self) {
        let world = self.world();
        for limit in world.take_limits_met() {
            self.note(Diagnostic::about(world.catalog.names.name(world.scene.level), limit.message()).into_warning());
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

    /// Runs `work`, which makes `calls` calls of handlers, as a mod. Outside any handler, it gets a fresh budget.
    fn enter<R>(&self, owner: ModIndex, calls: usize, work: impl FnOnce() -> mlua::Result<R>) -> mlua::Result<R> {
        if self.depth.get() > 0 {
            return self.run_as(owner, work);
        }
        let started = self.spent.borrow().is_some().then(Instant::now);
        let result = self.tick_budget.run(owner, calls, || self.run_as(owner, work));
        if let Some(started) = started
            && let Some(spent) = self.spent.borrow_mut().as_mut().and_then(|spent| spent.get_mut(owner.0))
        {
            *spent += started.elapsed();
        }
        result
    }

    /// Runs `work` as a mod, on the budget that is running.
    fn run_as<R>(&self, owner: ModIndex, work: impl FnOnce() -> mlua::Result<R>) -> mlua::Result<R> {
        let depth = self.depth.get();
        let outer = self.current.get();
        if depth >= DEEPEST {
            budget::exhaust(Overrun::Depth);
        }
        self.depth.set(depth + 1);
        self.switch_to(owner);
        let result = budget::check().and_then(|()| work());
        self.depth.set(depth);
        if depth > 0 {
            self.switch_to(outer);
        }
        // A script that swallows the failure of its budget has still failed.
        let verdict = budget::check();
        self.overran.set(verdict.is_err());
        result.and_then(|value| verdict.map(|()| value))
    }

    /// Runs `work` on a budget of its own, apart from any tick's.
    fn with_own_budget<R>(allowed: Work, work: impl FnOnce() -> R) -> R {
        let interrupted = budget::begin(allowed);
        let result = work();
        budget::resume(interrupted);
        result
    }

    /// Whether a handler must be skipped because its mod has used up this tick. The first that is gets reported.
    fn must_skip(&self, handler: &Handler) -> bool {
        let must_skip = self.depth.get() == 0 && self.tick_budget.is_used_up(handler.owner);
        if must_skip && self.tick_budget.note_skip(handler.owner) {
            let mut diagnostic = self.library().diagnose(&Overrun::Tick.error(), &handler.function, handler.owner);
            diagnostic.hint = "this handler, and those after it, were skipped in that tick".into();
            self.note(diagnostic);
        }
        must_skip
    }

    /// Runs engine code from within a test as if no script were running.
    pub fn detached<R>(&self, work: impl FnOnce() -> R) -> R {
        let depth = self.depth.replace(0);
        let current = self.current.get();
        self.renew_budget();
        let result = Self::with_own_budget(budget::PER_HANDLER, work);
        self.depth.set(depth);
        self.switch_to(current);
        result
    }

    /// Calls a handler. If it fails, that is reported and the match goes on.
    fn call<R: FromLuaMulti>(&self, handler: &Handler, args: impl IntoLuaMulti) -> Option<R> {
        if handler.broken.get() || self.must_skip(handler) {
            return None;
        }
        self.enter(handler.owner, 1, || handler.function.call(args)).map_err(|error| self.fail(handler, &error)).ok()
    }

    /// Reports a failed handler. One that ran out of time or memory would do so again, so it is switched off.
    fn fail(&self, handler: &Handler, error: &mlua::Error) {
        self.tick_budget.charge(handler.owner, STEPS_PER_FAILURE);

        budget::check_soon();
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
            away: BTreeMap::new(),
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

    /// For each player who is away, the next tick's input: no key, and the aim as it was.
    pub fn inputs_of_the_away(&self) -> impl Iterator<Item = StampedInput> {
        let tick = self.world.tick + 1;
        self.away.keys().map(move |seat| {
            let input = Input { aim: self.world.pilots[seat.index()].aim, ..Input::default() };
            StampedInput { seat: *seat, input, tick, view: tick }
        })
    }

    /// The seats of those who play, in join order.
    pub fn playing(&self) -> impl Iterator<Item = Seat> {
        self.world.seats.iter().copied().filter(|seat| self.world.players[seat.index()].playing)
    }
}
