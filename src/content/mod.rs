//! RON formats, mod order, validation and diagnostics. Takes files as bytes and gives checked [`Content`].

mod abilities;
mod bundle;
mod campaign;
mod catalog;
mod checks;
mod defs;
mod diagnostic;
mod files;
mod id;
mod index;
mod json;
mod level;
mod level_checks;
mod load;
mod manifest;
mod media;
pub mod picture;
mod playlist;
pub mod ron_text;
mod scalar;
pub mod sound;
mod svg;
mod svg_cost;
pub mod unloaded;
mod value;

pub use abilities::*;
pub use bundle::{Blob, Bundle};
pub use campaign::*;
pub use catalog::{Asset, Catalog, Content, Defs, Hash, Logic, Mod, ScriptUse};
pub use checks::{PropFault, Undeclared};
pub use defs::*;
pub use diagnostic::{Diagnostic, Diagnostics, did_you_mean};
pub use files::{File, ModFiles, Role, is_junk};
pub use id::{Data, Id, Kind, ModIndex, Named, Names, Picture, Script};
pub use level::*;
pub use level_checks::LevelFault;
pub use load::load;
pub use manifest::{Manifest, is_mod_name};
pub use media::*;
pub use playlist::{Game, LevelCard, Playlist, PlaylistRound};
pub use scalar::*;
pub use value::{Param, ParamType, Params, Props, Value};

/// The name of the mod that every other stands on.
pub const BASE: &str = "base";

/// The newest version of the stored formats that this program reads.
pub const FORMAT: u32 = 1;

/// Past any of these comes a refusal that names it.
pub mod limits {
    pub const PLAYERS: usize = 256;
    pub const ENTITIES: usize = 131_072;
    pub const ARENA_PX: i32 = 16_384;
    /// Beside firing, for one mode.
    pub const ACTIONS: usize = 15;
    pub const MOVES: usize = 4;
    pub const LIGHTS: usize = 256;
    pub const LAYERS: usize = 1024;
    pub const TEAMS: usize = 32;
    pub const WELLS: usize = 64;
    pub const ZONES: usize = 1024;
    pub const TILES: usize = 1 << 20;
    pub const FILE_BYTES: usize = 16 << 20;
    pub const DOWNLOAD_BYTES: usize = 64 << 20;
    pub const PICTURE_PX: u32 = 4096;
    pub const MOD_FILES: usize = 20_000;
}
