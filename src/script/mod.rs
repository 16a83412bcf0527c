//! The Lua sandbox and API. `bicho.d.luau` describes what scripts see.
//!
//! A match runs its rules through [`Scripts`], and its bots through [`Brains`]. Each has a [`Vm`], and lends it the
//! world while handlers run.

mod api;
mod brain;
mod budget;
mod convert;
mod digest;
mod events;
mod fields;
mod handle;
mod handlers;
mod inspect;
mod library;
mod math;
mod people;
mod playlist;
mod raw;
pub mod reference;
mod reload;
mod rules;
mod screens;
mod skill;
mod state;
mod storage;
mod timers;
mod vm;

pub use brain::{Brains, Choice, Thought};
pub(crate) use convert::{Fields, Px, props_from_lua};
pub use events::rules_props;
pub(crate) use handle::Handle;
use handlers::{Behaviour, Handler};
pub use people::{ChatLine, Expulsion, Person};
pub use rules::Scripts;
pub(crate) use screens::{camera_to_lua, hud_to_lua, menu_to_lua, preview_to_lua};
pub use skill::{Skill, Skills};
use state::{Away, State};
pub use state::{NextRound, PlaylistPlace};
pub use storage::{MemoryStorage, Storage};
use vm::Purpose;
pub(crate) use vm::Vm;
