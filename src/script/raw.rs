//! The places where a call through mlua would cost more than the work itself, written against Luau's C API: the
//! budget's interrupt, the commonest fields of entities, arrays of them, and the `on_tick` loop. All of the crate's
//! `unsafe` is here.
//!
//! Every function here keeps to two rules:
//!
//! - A Luau error unwinds through it, so it holds nothing with a destructor while it calls into Luau.
//! - A Rust panic must not unwind through Luau, so its Rust work runs in [`without_panic`].
#![allow(unsafe_code)]

use std::{
    cell::Cell,
    ffi::c_int,
    panic::{self, AssertUnwindSafe},
    rc::{Rc, Weak},
};

use glam::Vec2;
use mlua::{Function, LightUserData, Lua, Table, ffi, lua_State};

use super::{Handle, Purpose, Vm, budget, fields::FastField};

/// Gives nothing if `work` panics. The caller then takes the slow way, where mlua carries a panic safely out of Lua.
#[inline]
fn without_panic<R>(work: impl FnOnce() -> Option<R>) -> Option<R> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}

unsafe extern "C-unwind" fn interrupt(lua: *mut lua_State, collector_state: c_int) {
    // The collector runs after a large allocation, such as joining huge strings, which takes long and few steps.
    let is_collecting = collector_state >= 0;
    if is_collecting {
        return budget::check_soon();
    }
    if let Some(overrun) = without_panic(|| budget::step(1)) {
        // SAFETY: outside a collection, Luau lets an interrupt raise an error. The stack is grown first.
        unsafe {
            ffi::lua_rawcheckstack(lua, 4);
            ffi::luaL_error(lua, c"%s".as_ptr(), overrun.message().as_ptr())
        }
    }
}

/// Puts a machine under the budget.
pub(super) fn install_interrupt(lua: &Lua) -> mlua::Result<()> {
    // SAFETY: the callbacks belong to this live state, and nothing else sets its interrupt.
    unsafe {
        lua.exec_raw((), |lua| {
            (*ffi::lua_callbacks(lua)).interrupt = Some(interrupt)
        })
    }
}

// The upvalues of `index` and `new_index`.

/// Points to a `Weak<Vm>`, which the second upvalue owns.
const VM: c_int = ffi::lua_upvalueindex(1);
const FALLBACK: c_int = ffi::lua_upvalueindex(3);
const METHODS: c_int = ffi::lua_upvalueindex(4);
const DATA: c_int = ffi::lua_upvalueindex(5);
const PROPS: c_int = ffi::lua_upvalueindex(6);
const TYPE_PROPS: c_int = ffi::lua_upvalueindex(7);
const UPVALUES: c_int = 7;

// Their arguments.

const HANDLE: c_int = 1;
const KEY: c_int = 2;
const VALUE: c_int = 3;

/// Keeps what `VM` points to for as long as Lua can call the closure, even if the `Vm` is dropped first.
struct VmOwner {
    _vm: Rc<Weak<Vm>>,
}

/// The `__index` of handles. What it cannot do quickly it leaves to `fallback`.
pub(super) fn field_getter(vm: &Vm, fallback: Function, methods: &Table) -> mlua::Result<Function> {
    metamethod(vm, index, fallback, methods)
}

/// The same for `__newindex`.
pub(super) fn field_setter(vm: &Vm, fallback: Function, methods: &Table) -> mlua::Result<Function> {
    metamethod(vm, new_index, fallback, methods)
}

fn metamethod(
    vm: &Vm,
    function: ffi::lua_CFunction,
    fallback: Function,
    methods: &Table,
) -> mlua::Result<Function> {
    let weak = Rc::new(vm.downgrade());
    let pointer = LightUserData(Rc::as_ptr(&weak).cast_mut().cast());
    let owner = vm.lua.create_any_userdata(VmOwner { _vm: weak })?;
    let tables = &vm.tables;
    let upvalues = (
        pointer,
        owner,
        fallback,
        methods,
        &tables.data,
        &tables.props,
        &tables.type_props,
    );
    // SAFETY: the closure takes as its upvalues the seven arguments that were pushed for it.
    unsafe {
        vm.lua.exec_raw(upvalues, |lua| {
            ffi::lua_pushcclosure(lua, function, UPVALUES)
        })
    }
}

struct Access<'a> {
    vm: &'a Weak<Vm>,
    handle: Handle,
    /// Empty unless it is a string.
    key: &'a [u8],
}

/// # Safety
///
/// `lua` must be running a closure from [`metamethod`], and the result must not outlast that call.
unsafe fn read_access<'a>(lua: *mut lua_State) -> Access<'a> {
    // SAFETY: the running closure keeps its `VmOwner` alive, and the key stays on the stack for the whole call.
    unsafe {
        let mut len = 0;
        let key = ffi::lua_tolstringatom(lua, KEY, &raw mut len, std::ptr::null_mut());
        Access {
            vm: &*ffi::lua_tolightuserdata(lua, VM).cast(),
            handle: Handle::from_pointer(ffi::lua_tolightuserdata(lua, HANDLE)),
            key: if key.is_null() {
                &[]
            } else {
                std::slice::from_raw_parts(key.cast(), len)
            },
        }
    }
}

unsafe extern "C-unwind" fn index(lua: *mut lua_State) -> c_int {
    // SAFETY: only `metamethod` makes a closure of this. A C function starts with room for 20 values.
    unsafe {
        let Access { vm, handle, key } = read_access(lua);
        let field = without_panic(|| vm.upgrade()?.fast_field(handle, key));
        // Each pushes the table's value, and says whether it has one.
        let has_entry = |table: c_int, key: c_int| {
            ffi::lua_pushvalue(lua, key);
            ffi::lua_rawget(lua, table) != ffi::LUA_TNIL
        };
        let has_table = |array: c_int, index: usize| {
            ffi::lua_rawgeti(lua, array, index as i64 + 1) == ffi::LUA_TTABLE
        };
        match field {
            Some(FastField::Vector(Vec2 { x, y })) => ffi::lua_pushvector(lua, x, y, 0.0),
            Some(FastField::Number(number)) => ffi::lua_pushnumber(lua, number),
            Some(FastField::Bool(value)) => ffi::lua_pushboolean(lua, value.into()),
            Some(FastField::Data(owner)) if has_table(DATA, owner.0) && has_entry(-2, HANDLE) => {}
            Some(FastField::Props(kind))
                if has_entry(PROPS, HANDLE) || has_table(TYPE_PROPS, kind.index()) => {}
            None if has_entry(METHODS, KEY) => {}
            _ => return call_fallback(lua, KEY),
        }
        1
    }
}

unsafe extern "C-unwind" fn new_index(lua: *mut lua_State) -> c_int {
    // SAFETY: as for `index`. A vector's pointer is to three floats.
    unsafe {
        let Access { vm, handle, key } = read_access(lua);
        let vector = ffi::lua_tovector(lua, VALUE);
        if vector.is_null() {
            return call_fallback(lua, VALUE);
        }
        let value = Vec2::new(*vector, *vector.add(1));
        let is_set = without_panic(|| {
            let vm = vm.upgrade().filter(|vm| vm.purpose == Purpose::Rules)?;
            let mut state = vm.state.try_borrow_mut().ok()?;
            Some(state.set_fast_field(handle, key, value))
        });
        if is_set == Some(true) {
            0
        } else {
            call_fallback(lua, VALUE)
        }
    }
}

/// # Safety
///
/// `lua` must be running a closure from [`metamethod`].
unsafe fn call_fallback(lua: *mut lua_State, arguments: c_int) -> c_int {
    // SAFETY: `lua_settop` leaves just that many values, and there is room for one more.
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

/// One bicho's `on_tick`.
#[derive(Clone, Copy)]
pub(super) struct TickCall {
    pub bicho: Handle,
    /// The index of its function, from 0.
    pub ticker: u16,
}

struct Batch<'a> {
    vm: &'a Vm,
    calls: &'a [TickCall],
    finished: &'a Cell<usize>,
}

/// Makes each call whose bicho still exists. After an error, `finished` is the index of the one that failed.
pub(super) fn call_each(
    vm: &Vm,
    functions: &Table,
    calls: &[TickCall],
    finished: &Cell<usize>,
) -> mlua::Result<()> {
    let batch = Batch {
        vm,
        calls,
        finished,
    };
    // The handlers run under `Function::call`, because `exec_raw` aborts if a panic comes out of them.
    // SAFETY: the function is called once, below, with the arguments that it needs. Scripts have no `debug` library
    // with which to reach it.
    let run = unsafe { vm.lua.create_c_function(run_batch) }?;
    run.call((
        functions,
        LightUserData(std::ptr::from_ref(&batch).cast_mut().cast()),
    ))
}

unsafe extern "C-unwind" fn run_batch(lua: *mut lua_State) -> c_int {
    const FUNCTIONS: c_int = 1;
    const BATCH: c_int = 2;
    // SAFETY: see `call_each`. A C function starts with room for 20 values.
    unsafe {
        let batch: &Batch = &*ffi::lua_tolightuserdata(lua, BATCH).cast();
        while let Some(call) = batch.calls.get(batch.finished.get()) {
            if without_panic(|| batch.vm.state().find(call.bicho)).is_some() {
                ffi::lua_rawgeti(lua, FUNCTIONS, i64::from(call.ticker) + 1);
                ffi::lua_pushlightuserdata(lua, call.bicho.pointer());
                ffi::lua_call(lua, 1, 0);
            }
            batch.finished.set(batch.finished.get() + 1);
        }
    }
    0
}
