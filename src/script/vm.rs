//! One Luau machine: its sandbox, and how a handler is called and blamed.

use std::{
    cell::{Cell, Ref, RefCell, RefMut},
    collections::{BTreeMap, BTreeSet},
    rc::{Rc, Weak},
    sync::Arc,
    time::{Duration, Instant},
};

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table};

use super::{
    Behaviour, Handle, Handler, MemoryStorage, State, Storage, api,
    budget::{self, Overrun, TickBudget, Work},
    convert,
    library::Library,
    raw,
};
use crate::{
    content::{Content, Diagnostic, Diagnostics, ModIndex},
    world::{Seat, Slot, World},
};
/// What all of a match's scripts may hold together.
const MEMORY_BYTES: usize = 128 << 20;

/// How deep handlers may call into each other.
const MAX_DEPTH: u32 = 24;

/// What a failed handler costs its mod, in steps: placing the error takes far longer than a call.
const STEPS_PER_FAILURE: i64 = 4000;

/// A mode, a mod, a level or a goal, as the rules of the level being played.
pub(super) struct Rule {
    /// Its `self`.
    pub handle: Handle,
    pub behaviour: Rc<Behaviour>,
}
/// What scripts are being run for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Rules,
    /// They may look, and only at what a client knows.
    Brains,
}

/// Lua tables that the engine keeps.
pub(super) struct Tables {
    /// By mod index, then by handle: `data`.
    pub(super) data: Table,
    /// The same tables by mod name, which lasts through a reload.
    pub(super) data_by_name: Table,
    /// By handle: what a spawn laid over its type's props, and the two merged.
    pub(super) own_props: Table,
    pub(super) props: Table,
    /// By type index.
    pub(super) type_props: Table,
    pub(super) game: Table,
    /// Makes a misspelt field of a shot an error.
    pub(super) shot_meta: Table,
    pub(super) frozen_copy: Function,
}

/// One Luau machine with the API installed. It is shared, because handlers call back into it.
pub struct Vm {
    pub(super) state: RefCell<State>,
    pub(super) purpose: Purpose,
    pub(super) library: RefCell<Rc<Library>>,
    /// The mode, the mods, the level and the goal, in the order in which they run.
    pub(super) rules: RefCell<Rc<[Rule]>>,
    /// The mod whose handler is running.
    pub(super) running_mod: Cell<ModIndex>,
    depth: Cell<u32>,
    pub(super) loading: Cell<bool>,
    /// Whether the call that has just returned ran out of budget.
    pub(super) overran: Cell<bool>,
    /// An overrun fails every handler that is under way. Only the innermost is blamed.
    pub(super) overrun_is_reported: Cell<bool>,
    pub(super) tick_budget: Rc<TickBudget>,
    pub(super) storage: RefCell<Box<dyn Storage>>,
    pub(super) errors: RefCell<Errors>,
    /// Time in each handler, by its label, while that is wanted.
    spent: RefCell<Option<BTreeMap<Rc<str>, Duration>>>,
    pub(super) tables: Tables,
    me: Weak<Self>,
    pub(super) lua: Lua,
}

#[derive(Default)]
pub(super) struct Errors {
    fresh: Vec<Diagnostic>,
    /// So that an error that repeats is reported once.
    known: BTreeSet<ErrorSite>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ErrorSite {
    Line { file: String, line: usize },
    Unplaced { subject: String, message: String },
}

impl Vm {
    /// Runs every script of a set, and checks its handlers.
    pub fn new(content: Arc<Content>) -> Result<Rc<Self>, Diagnostics> {
        Self::for_purpose(content, Purpose::Rules, Rc::default())
    }

    pub(super) fn for_purpose(
        content: Arc<Content>,
        purpose: Purpose,
        tick_budget: Rc<TickBudget>,
    ) -> Result<Rc<Self>, Diagnostics> {
        let vm = Self::boot(content.clone(), purpose, tick_budget)
            .map_err(|error| Diagnostic::about("Lua", error.to_string()))?;
        vm.reload(content)?;
        Ok(vm)
    }

    fn boot(
        content: Arc<Content>,
        purpose: Purpose,
        tick_budget: Rc<TickBudget>,
    ) -> mlua::Result<Rc<Self>> {
        let libraries = StdLib::COROUTINE
            | StdLib::TABLE
            | StdLib::STRING
            | StdLib::UTF8
            | StdLib::BIT
            | StdLib::MATH
            | StdLib::VECTOR;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        lua.set_compiler(super::math::portable_compiler());
        super::math::install(&lua)?;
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
            frozen_copy: lua
                .load(include_str!("prelude.lua"))
                .set_name("=engine")
                .call((lua.globals(), charge))?,
        };
        let vm = Rc::new_cyclic(|me| Self {
            state: RefCell::new(State::new(content, 0)),
            purpose,
            library: RefCell::default(),
            rules: RefCell::new(Rc::new([])),
            running_mod: Cell::default(),
            depth: Cell::new(0),
            loading: Cell::new(false),
            overran: Cell::new(false),
            overrun_is_reported: Cell::new(false),
            tick_budget,
            storage: RefCell::new(Box::new(MemoryStorage::default())),
            errors: RefCell::default(),
            spent: RefCell::new(None),
            tables,
            me: me.clone(),
            lua,
        });
        api::install(&vm)?;
        vm.lua.sandbox(true)?;
        vm.lua.set_memory_limit(MEMORY_BYTES)?;
        raw::install_interrupt(&vm.lua)?;
        Ok(vm)
    }

    /// Forgets the match, and keeps the scripts.
    pub fn wipe(&self, seed: u64) {
        let content = self.state().content.clone();
        *self.state_mut() = State::new(content, seed);
        *self.errors.borrow_mut() = Errors::default();
        self.run_engine_code(|| self.retain_data(|_| false));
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

    pub(super) fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    /// Must be let go before a handler runs.
    pub(super) fn state_mut(&self) -> RefMut<'_, State> {
        self.state.borrow_mut()
    }

    /// Exchanges a world with the one that handlers see. Call it before they run, and again to have the world back.
    pub fn swap_world(&self, world: &mut World) {
        std::mem::swap(world, &mut self.state_mut().world);
    }

    pub fn content(&self) -> Arc<Content> {
        self.state().content.clone()
    }

    pub fn handle(&self, slot: Slot) -> Handle {
        self.state().handle(slot)
    }

    pub fn seat(&self, player: Handle) -> mlua::Result<Seat> {
        self.state().seat(player)
    }

    /// For a closure that must not keep the machine alive.
    pub fn downgrade(&self) -> Weak<Self> {
        self.me.clone()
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

    /// The time in each handler since the last call, longest first. Timing starts with the first call, and stops with
    /// `false`.
    pub fn take_times(&self, go_on: bool) -> Vec<(String, Duration)> {
        let spent = self
            .spent
            .replace(go_on.then(BTreeMap::new))
            .unwrap_or_default();
        let mut times: Vec<_> = spent
            .into_iter()
            .map(|(label, time)| (label.to_string(), time))
            .collect();
        times.sort_by_key(|(_, time)| std::cmp::Reverse(*time));
        times
    }

    pub(super) fn is_timing(&self) -> bool {
        self.spent.borrow().is_some()
    }

    /// Runs `work` and counts its time as a handler's. What one handler sets off counts as its own.
    pub(super) fn timed<R>(&self, handler: &Handler, work: impl FnOnce() -> R) -> R {
        if !self.is_timing() || self.depth.get() > 0 {
            return work();
        }
        let started = Instant::now();
        let result = work();
        if let Some(spent) = &mut *self.spent.borrow_mut() {
            *spent.entry(handler.label.clone()).or_default() += started.elapsed();
        }
        result
    }

    /// Wraps a Rust function that needs this machine.
    pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        body: impl Fn(&Self, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<Function> {
        let me = self.me.clone();
        self.lua.create_function(move |_, args| {
            let vm = me.upgrade().ok_or(mlua::Error::CallbackDestructed)?;
            body(&vm, args)
        })
    }

    /// Runs the engine's own Lua work, which fails only when scripts have used up the memory.
    pub(super) fn run_engine_code<R>(&self, work: impl FnOnce() -> mlua::Result<R>) -> Option<R> {
        work()
            .map_err(|error| self.report(Diagnostic::about("Lua", convert::cause(&error))))
            .ok()
    }

    pub(super) fn report(&self, diagnostic: Diagnostic) {
        const MAX_KNOWN: usize = 1000;
        let site = match diagnostic.line {
            0 => ErrorSite::Unplaced {
                subject: diagnostic.file.clone(),
                message: diagnostic.message.clone(),
            },
            line => ErrorSite::Line {
                file: diagnostic.file.clone(),
                line,
            },
        };
        let mut errors = self.errors.borrow_mut();
        if errors.known.len() < MAX_KNOWN && errors.known.insert(site) {
            errors.fresh.push(diagnostic);
        }
    }

    /// Tells the running mod's author of something that does not stop the handler.
    pub(super) fn warn(&self, text: &str) {
        let owner = format!(
            "mod {}",
            self.state().content.mod_name(self.running_mod.get())
        );
        self.report(Diagnostic::about(owner, text).into_warning());
    }

    /// Reports the limits that a world has met.
    pub(super) fn report_limits(&self, world: &World) {
        let level = world.catalog.names.name(world.scene.level);
        for limit in world.take_limits_met() {
            self.report(Diagnostic::about(level, limit.message()).into_warning());
        }
    }

    /// Sets a field of `game`, which scripts cannot write to. A field of its own is read faster than one behind a metatable.
    pub(super) fn publish(&self, key: &str, value: impl mlua::IntoLua) -> mlua::Result<()> {
        self.tables.game.set_readonly(false);
        let result = self.tables.game.raw_set(key, value);
        self.tables.game.set_readonly(true);
        result
    }

    fn switch_to(&self, owner: ModIndex) {
        if self.running_mod.replace(owner) != owner {
            self.run_engine_code(|| self.publish_data());
        }
    }

    /// Runs `work`, which makes `calls` calls of handlers, as a mod. Outside any handler, it gets a fresh budget.
    pub(super) fn run_budgeted<R>(
        &self,
        owner: ModIndex,
        calls: usize,
        work: impl FnOnce() -> mlua::Result<R>,
    ) -> mlua::Result<R> {
        if self.depth.get() > 0 {
            return self.run_as(owner, work);
        }
        self.tick_budget
            .run(owner, calls, || self.run_as(owner, work))
    }
    /// Runs `work` as a mod, on the budget that is running.
    pub(super) fn run_as<R>(
        &self,
        owner: ModIndex,
        work: impl FnOnce() -> mlua::Result<R>,
    ) -> mlua::Result<R> {
        let depth = self.depth.get();
        let outer = self.running_mod.get();
        if depth >= MAX_DEPTH {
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
        let value = result?;
        verdict?;
        Ok(value)
    }

    /// Runs `work` on a budget of its own, apart from any tick's.
    pub(super) fn with_own_budget<R>(allowed: Work, work: impl FnOnce() -> R) -> R {
        let interrupted = budget::begin(allowed);
        let result = work();
        budget::resume(interrupted);
        result
    }

    /// Whether a handler must be skipped because its mod has used up this tick. The first that is gets reported.
    pub(super) fn must_skip(&self, handler: &Handler) -> bool {
        let must_skip = self.depth.get() == 0 && self.tick_budget.is_used_up(handler.owner);
        if must_skip && self.tick_budget.note_skip(handler.owner) {
            let mut diagnostic =
                self.library()
                    .diagnose(&Overrun::Tick.error(), &handler.function, handler.owner);
            diagnostic.hint = "this handler, and those after it, were skipped in that tick".into();
            self.report(diagnostic);
        }
        must_skip
    }

    /// Runs engine code from within a test as if no script were running.
    pub fn outside_handlers<R>(&self, work: impl FnOnce() -> R) -> R {
        let depth = self.depth.replace(0);
        let running_mod = self.running_mod.get();
        self.renew_budget();
        let result = Self::with_own_budget(budget::PER_HANDLER, work);
        self.depth.set(depth);
        self.switch_to(running_mod);
        result
    }

    /// Calls a handler. If it fails, that is reported and the match goes on.
    pub(super) fn call<R: FromLuaMulti>(
        &self,
        handler: &Handler,
        args: impl IntoLuaMulti,
    ) -> Option<R> {
        if handler.is_disabled.get() || self.must_skip(handler) {
            return None;
        }
        let result = self.timed(handler, || {
            self.run_budgeted(handler.owner, 1, || handler.function.call(args))
        });
        result.inspect_err(|error| self.fail(handler, error)).ok()
    }

    /// Reports a failed handler. One that ran out of time or memory would do so again, so it is switched off.
    pub(super) fn fail(&self, handler: &Handler, error: &mlua::Error) {
        self.tick_budget.charge(handler.owner, STEPS_PER_FAILURE);
        budget::check_soon();
        let is_nested = self.depth.get() > 0;
        let has_overrun = self.overran.get();
        if has_overrun && is_nested && self.overrun_is_reported.replace(true) {
            return;
        }
        let is_out_of_memory = convert::is_memory(error);
        if is_out_of_memory {
            self.run_engine_code(|| self.reclaim(handler.owner));
        }
        if !is_nested && self.overrun_is_reported.replace(false) {
            return;
        }
        let is_fatal = is_out_of_memory || has_overrun;
        handler.is_disabled.set(is_fatal);
        let mut diagnostic = self
            .library()
            .diagnose(error, &handler.function, handler.owner);
        if is_fatal {
            diagnostic.hint = "this handler is switched off until the next level or reload".into();
        }
        self.report(diagnostic);
    }

    /// Frees memory. If collecting garbage is not enough, the mod that ran out loses its `data`.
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

    pub(super) fn library(&self) -> Rc<Library> {
        self.library.borrow().clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lua_that_outlives_its_vm_gets_an_error_from_a_handle() {
        let vm = Vm::boot(Arc::default(), Purpose::Rules, Rc::default()).unwrap();
        let lua = vm.lua.clone();
        drop(vm);
        for source in ["return (...).pos", "(...).pos = vec(1, 1)"] {
            let result = lua
                .load(source)
                .call::<()>(mlua::LightUserData(std::ptr::without_provenance_mut(1)));
            assert!(result.is_err(), "{source}");
        }
    }
}
