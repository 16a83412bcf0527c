//! Makes Lua's `math` give the same bits on every platform.
//!
//! Luau calls the system's C library for these functions, and the systems round them differently. The `libm` crate is
//! one implementation for all.

use mlua::{Lua, Result, Table, chunk::Compiler};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const UNARY: [(&str, Unary); 11] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("exp", libm::exp),
    ("log10", libm::log10),
];
const BINARY: [(&str, Binary); 2] = [("atan2", libm::atan2), ("pow", libm::pow)];

/// Replaces the functions. `prelude.lua` builds `vector.angle` on them.
pub(super) fn install(lua: &Lua) -> Result<()> {
    let math: Table = lua.globals().get("math")?;
    for (name, function) in UNARY {
        math.raw_set(name, lua.create_function(move |_, x| Ok(function(x)))?)?;
    }
    for (name, function) in BINARY {
        math.raw_set(
            name,
            lua.create_function(move |_, (x, y)| Ok(function(x, y)))?,
        )?;
    }
    math.raw_set("log", lua.create_function(|_, (x, base)| Ok(log(x, base)))?)
}

fn log(x: f64, base: Option<f64>) -> f64 {
    match base {
        None => libm::log(x),
        Some(2.0) => libm::log2(x),
        Some(10.0) => libm::log10(x),
        Some(base) => libm::log(x) / libm::log(base),
    }
}

/// A compiler whose code calls the replacements. The usual one would go straight to Luau's own.
pub(super) fn portable_compiler() -> Compiler {
    let unary = UNARY.map(|(name, _)| name);
    let binary = BINARY.map(|(name, _)| name);
    let names = unary.into_iter().chain(binary).chain(["log"]);
    Compiler::new().set_disabled_builtins(names.map(|name| format!("math.{name}")))
}
