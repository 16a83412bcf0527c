//! A loaded set: the [`Catalog`] that clients get, and the rest of the [`Content`], which stays on the server.

use std::{collections::BTreeMap, fmt, ops::Index, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    Avatar, Bicho, Campaign, Diagnostic, Effect, File, Goal, Id, Kind, Level, Manifest, ModFiles,
    ModIndex, Mode, Named, Names, Params, Picture, Props, Script, Sound, Sprite, Tile, Value,
    Weapon, limits,
};

/// The BLAKE3 hash of some bytes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Hash(pub [u8; 32]);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&hex::encode(self.0))
    }
}

/// A file that clients fetch by its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Asset {
    pub hash: Hash,
    pub len: u32,
}

/// The definitions of one kind. An id from the network may be out of range, and then gives a blank definition.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Defs<T: Default> {
    pub all: Vec<T>,
    #[serde(skip)]
    blank: T,
}

impl<T: Default> From<Vec<T>> for Defs<T> {
    fn from(all: Vec<T>) -> Self {
        Self {
            all,
            blank: T::default(),
        }
    }
}

impl<T: Default> Index<Id<T>> for Defs<T> {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        self.all.get(id.index()).unwrap_or(&self.blank)
    }
}

/// What a client needs in order to predict, draw and sound a match.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Catalog {
    pub names: Arc<Names>,
    pub bichos: Defs<Bicho>,
    pub avatars: Defs<Avatar>,
    pub weapons: Defs<Weapon>,
    pub tiles: Defs<Tile>,
    pub modes: Defs<Mode>,
    pub campaigns: Defs<Campaign>,
    pub games: Vec<super::Game>,
    /// By level.
    pub medals: Vec<Option<super::Medals>>,
    pub effects: Defs<Effect>,
    pub sprites: Defs<Sprite>,
    pub sounds: Defs<Sound>,
    /// Each sprite's picture.
    pub pictures: Vec<Option<Asset>>,
    /// Each sound's recording, unless it is synthesised.
    pub recordings: Vec<Option<Asset>>,
    /// By language, then by English text.
    pub translations: BTreeMap<String, BTreeMap<String, String>>,
}

impl Catalog {
    pub fn medals_of(&self, level: Id<Level>) -> Option<super::Medals> {
        *self.medals.get(level.index())?
    }
    pub fn assets(&self) -> impl Iterator<Item = Asset> {
        self.pictures
            .iter()
            .chain(&self.recordings)
            .flatten()
            .copied()
    }

    /// Whether a catalog that a server sent is whole and keeps to the limits.
    pub fn is_within_limits(&self) -> bool {
        let counts = [
            (Kind::Bicho, self.bichos.all.len()),
            (Kind::Avatar, self.avatars.all.len()),
            (Kind::Weapon, self.weapons.all.len()),
            (Kind::Tile, self.tiles.all.len()),
            (Kind::Mode, self.modes.all.len()),
            (Kind::Effect, self.effects.all.len()),
            (Kind::Sprite, self.sprites.all.len()),
            (Kind::Sprite, self.pictures.len()),
            (Kind::Sound, self.sounds.all.len()),
            (Kind::Sound, self.recordings.len()),
        ];
        let is_whole = counts
            .into_iter()
            .all(|(kind, count)| count == self.names.of(kind).len());
        let ids_fit = |kind| self.names.of(kind).len() < u16::MAX.into();
        let mode_fits = |mode: &Mode| {
            mode.actions.len() <= limits::ACTIONS && mode.teams.len() <= limits::TEAMS
        };
        let asset_fits = |asset: Asset| asset.len as usize <= limits::FILE_BYTES;
        is_whole
            && Kind::ALL.into_iter().all(ids_fit)
            && self.modes.all.iter().all(mode_fits)
            && self.sounds.all.iter().all(|sound| sound.length().is_ok())
            && self.assets().all(asset_fits)
    }
    /// Whether a picture's cell, if it names one, is on its sheet.
    pub fn check_cell(&self, picture: Picture) -> Result<(), String> {
        let sheet = &self.sprites[picture.sprite];
        let cells = sheet.cell_count();
        if picture.cell.is_none_or(|cell| u32::from(cell) < cells) {
            return Ok(());
        }
        let name = self.names.picture_name(picture);
        Err(format!(
            "{name:?} is past the end of its sheet, so another cell is drawn\nits cells are #0 to #{}",
            cells - 1
        ))
    }

    /// Whether a type of bicho has this tag, or is `named`.
    pub fn is(&self, bicho: Id<Bicho>, named: Option<Id<Bicho>>, tag: &str) -> bool {
        named == Some(bicho) || self.bichos[bicho].tags.iter().any(|own| own == tag)
    }
}

/// The part of a definition that clients never see.
#[derive(Clone, Debug, Default)]
pub struct Logic {
    pub owner: ModIndex,
    /// In order.
    pub scripts: Vec<ScriptUse>,
    /// With the defaults of its own params beneath.
    pub props: Props,
    pub params: Params,
    /// The file that defines it.
    pub file: Option<Arc<File>>,
    /// Of each file that has a say in it.
    pub hashes: Vec<Hash>,
}

#[derive(Clone, Debug)]
pub struct Mod {
    pub manifest: Manifest,
    pub source: ModFiles,
    pub script: Option<Id<Script>>,
}

/// A complete, checked set of mods.
#[derive(Debug, Default)]
pub struct Content {
    /// In load order.
    pub mods: Vec<Mod>,
    pub catalog: Arc<Catalog>,
    /// With the ids of scripts and data files, which the catalog's lacks.
    pub names: Arc<Names>,
    pub goals: Defs<Goal>,
    pub levels: Defs<Level>,
    pub playlists: Defs<super::Playlist>,
    pub data: Vec<Value>,
    pub(super) logic: [Vec<Logic>; Kind::ALL.len()],
    /// The catalog as clients fetch it.
    pub offer: Option<Asset>,
    /// The catalog and each of its assets.
    pub blobs: BTreeMap<Hash, Arc<[u8]>>,
    pub warnings: Vec<Diagnostic>,
}

impl Content {
    pub fn logic<T: Named>(&self, id: Id<T>) -> &Logic {
        &self.logic[T::KIND as usize][id.index()]
    }

    /// Whether two sets were made from the same bytes.
    pub fn is_same(&self, other: &Self) -> bool {
        fn files(content: &Content) -> impl Iterator<Item = (&str, Hash)> {
            content
                .mods
                .iter()
                .flat_map(|loaded| &loaded.source.files)
                .map(|file| (file.path.as_str(), file.hash()))
        }
        files(self).eq(files(other))
    }

    pub fn mod_name(&self, index: ModIndex) -> &str {
        &self.mods[index.0].manifest.name
    }

    pub fn mod_named(&self, name: &str) -> Option<ModIndex> {
        self.mods
            .iter()
            .position(|loaded| loaded.manifest.name == name)
            .map(ModIndex)
    }

    /// The goal of a level under a mode. A level's own goal belongs with its own mode.
    pub fn goal_of(&self, level: &Level, mode: Id<Mode>) -> Option<Id<Goal>> {
        level
            .goal
            .filter(|_| level.mode == Some(mode))
            .or(self.catalog.modes[mode].goal)
    }

    /// The levels that a mode plays.
    pub fn stages(&self, mode: Id<Mode>) -> Vec<Id<Level>> {
        let suits = |level: &Id<Level>| self.levels[*level].suits(mode, &self.catalog.modes[mode]);
        self.names.ids().filter(suits).collect()
    }

    /// What the rules of a level declare, under a mode.
    pub fn params_of(&self, level: Id<Level>, mode: Id<Mode>) -> Params {
        let mut params = self.logic(level).params.clone();
        params.extend(self.logic(mode).params.clone());
        if let Some(goal) = self.goal_of(&self.levels[level], mode) {
            params.extend(self.logic(goal).params.clone());
        }
        params
    }
    pub fn level_tagged(&self, tag: &str) -> Option<Id<Level>> {
        self.names
            .ids()
            .find(|level| self.levels[*level].has_tag(tag))
    }
}

/// A definition's use of a script.
#[derive(Clone, Copy, Debug)]
pub struct ScriptUse {
    pub script: Id<Script>,
    /// A patch's handlers are added to those before it. Others replace those of their name.
    pub is_patch: bool,
}
