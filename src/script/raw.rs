//! The places where a call through mlua would cost more than the work itself, written against Luau's C API:
//! the budget's interrupt, the commonest fields of entities, arrays of them, and the `on_tick` loop. All of the crate's `unsafe` is here.
//!
//! A Luau error unwinds through these functions, so none of them holds a borrow or anything else with a destructor
//! while it calls into Luau.
#![allow(unsafe_code)]

use std::{cell::Cell, ffi::c_int};

use glam::Vec2;
use mlua::{Function, LightUserData, Lua, Table, ffi, lua_State};

use super::{Duty, Handle, Scripts, budget, fields::Quick};

unsafe extern "C-unwind" fn interrupt(lua: *mut lua_State, collecting: c_int) {
    // The collector runs after a large allocation, such as joining huge strings, which takes long and few steps.
    if collecting >= 0 {
        return budget::check_soon();
    }
    if let Some(overrun) = budget::step(1) {
        // SAFETY: outside a collection, Luau lets an interrupt raise an error; the stack is grown first.
        unsafe {
            ffi::lua_rawcheckstack(lua, 4);
            ffi::luaL_error(lua, c"%s".as_ptr(), overrun.message().as_ptr())
        }
    }
}

/// Puts a machine under the budget.
pub(super) fn guard(lua: &Lua) -> mlua::Result<()> {
    // SAFETY: the callbacks belong to this live state, and nothing else sets its interrupt.
    unsafe { lua.exec_raw((), |lua| (*ffi::lua_callbacks(lua)).interrupt = Some(interrupt)) }
}

const SCRIPTS: c_int = ffi::lua_upvalueindex(1);
const FALLBACK: c_int = ffi::lua_upvalueindex(2);
const METHODS: c_int = ffi::lua_upvalueindex(3);
const DATA: c_int = ffi::lua_upvalueindex(4);
const PROPS: c_int = ffi::lua_upvalueindex(5);
const TYPE_PROPS: c_int = ffi::lua_upvalueindex(6);

/// The `__index` and `__newindex` of handles. What they cannot do quickly they leave to `get` and `set`.
pub(super) fn accessors(
    scripts: &Scripts,
    get: Function,
    set: Function,
    methods: &Table,
) -> mlua::Result<(Function, Function)> {
    let (me, tables) = (LightUserData(std::ptr::from_ref(scripts).cast_mut().cast()), &scripts.tables);
    // SAFETY: `scripts` is pinned in its `Rc` and owns the machine, so it outlives these closures. Each closure takes
    // as upvalues the arguments that were pushed for it.
    unsafe {
        let upvalues = (me, get, methods, &tables.data, &tables.props, &tables.type_props);
        let getter = scripts.lua.exec_raw(upvalues, |lua| ffi::lua_pushcclosure(lua, index, 6))?;
        Ok((getter, scripts.lua.exec_raw((me, set), |lua| ffi::lua_pushcclosure(lua, new_index, 2))?))
    }
}

/// The machine, the handle and the key of a metamethod's call. The key is empty unless it is a string.
unsafe fn arguments<'a>(lua: *mut lua_State) -> (&'a Scripts, Handle, &'a [u8]) {
    // SAFETY: see `accessors`. The key stays on the stack, and so alive, for the whole call.
    unsafe {
        let mut len = 0;
        let key = ffi::lua_tolstringatom(lua, 2, &raw mut len, std::ptr::null_mut());
        let key = if key.is_null() { &[] } else { std::slice::from_raw_parts(key.cast(), len) };
        (&*ffi::lua_tolightuserdata(lua, SCRIPTS).cast(), Handle(ffi::lua_tolightuserdata(lua, 1).addr() as u64), key)
    }
}

unsafe extern "C-unwind" fn index(lua: *mut lua_State) -> c_int {
    // SAFETY: a C function starts with room for 20 values, and the upvalues are the tables that `accessors` gave it.
    unsafe {
        let (scripts, handle, key) = arguments(lua);
        let quick = scripts.state.try_borrow().map_or(Quick::Other, |state| state.quick(handle, key));
        let table_at = |table: c_int, key: c_int| {
            ffi::lua_pushvalue(lua, key);
            ffi::lua_rawget(lua, table) != ffi::LUA_TNIL
        };
        let secrets = scripts.duty == Duty::Rules;
        match quick {
            Quick::Vector(Vec2 { x, y }) => ffi::lua_pushvector(lua, x, y, 0.0),
            Quick::Number(number) => ffi::lua_pushnumber(lua, number),
            Quick::Bool(value) => ffi::lua_pushboolean(lua, value.into()),
            Quick::Data
                if secrets
                    && ffi::lua_rawgeti(lua, DATA, scripts.current.get().0 as i64 + 1) == ffi::LUA_TTABLE
                    && table_at(-2, 1) => {}
            Quick::Props(kind)
                if secrets
                    && (table_at(PROPS, 1)
                        || ffi::lua_rawgeti(lua, TYPE_PROPS, i64::from(kind.0) + 1) == ffi::LUA_TTABLE) => {}
            Quick::Other if table_at(METHODS, 2) => {}
            _ => return fall_back(lua, 2),
        }
        1
    }
}

unsafe extern "C-unwind" fn new_index(lua: *mut lua_State) -> c_int {
    // SAFETY: as for `index`; a vector's pointer is to three floats.
    unsafe {
        let (scripts, handle, key) = arguments(lua);
        let vector = ffi::lua_tovector(lua, 3);
        let allowed = !vector.is_null() && scripts.duty == Duty::Rules;
        let done = allowed
            && scripts
                .state
                .try_borrow_mut()
                .is_ok_and(|mut state| state.set_quickly(handle, key, Vec2::new(*vector, *vector.add(1))));
        if done { 0 } else { fall_back(lua, 3) }
    }
}

unsafe fn fall_back(lua: *mut lua_State, arguments: c_int) -> c_int {
    // SAFETY: the caller has that many arguments at the foot of its stack.
    unsafe {
        ffi::lua_settop(lua, arguments);
        ffi::lua_pushvalue(lua, FALLBACK);
        ffi::lua_insert(lua, 1);
        ffi::lua_call(lua, arguments, 1);
    }
    1
}

/// A fresh array of entities, made in one protected call instead of one for each.
pub(super) struct Handles(pub Vec<Handle>);

impl mlua::IntoLua for Handles {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        // SAFETY: `exec_raw` leaves room for three values, and the table is the one result.
        unsafe {
            lua.exec_raw((), |lua| {
                ffi::lua_createtable(lua, self.0.len() as c_int, 0);
                for (index, handle) in (1..).zip(&self.0) {
                    ffi::lua_pushlightuserdata(lua, handle.pointer());
                    ffi::lua_rawseti(lua, -2, index);
                }
            })
        }
    }
}

/// Calls `functions[index + 1](handle)` for each job from `next` on whose bicho still exists. After an error, `next`
/// is the job that failed.
pub(super) fn call_each(
    scripts: &Scripts,
    functions: &Table,
    jobs: &[(Handle, u16)],
    next: &Cell<usize>,
) -> mlua::Result<()> {
    // SAFETY: `functions` is the one argument, so it is at index 1; `exec_raw` leaves room for three more values.
    unsafe {
        scripts.lua.exec_raw(functions, |lua| {
            while let Some((handle, function)) = jobs.get(next.get()) {
                if scripts.state().find(*handle).is_some() {
                    ffi::lua_rawgeti(lua, 1, i64::from(*function) + 1);
                    ffi::lua_pushlightuserdata(lua, handle.pointer());
                    ffi::lua_call(lua, 1, 0);
                }
                next.set(next.get() + 1);
            }
        })
    }
}
