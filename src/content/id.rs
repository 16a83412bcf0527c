//! Ids: `mod:stem` in text, a small number in memory and on the wire.

use std::{cell::RefCell, fmt, hash, marker::PhantomData, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{
    Avatar, BASE, Bicho, Campaign, Effect, Goal, Level, Mode, Playlist, Sound, Sprite, Tile,
    Weapon, did_you_mean,
};

/// A Lua file.
#[derive(Debug)]
pub struct Script;

/// A mod's own RON file.
#[derive(Debug)]
pub struct Data;

/// A mod's place in the load order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModIndex(pub usize);

/// A type that ids can name.
pub trait Named {
    const KIND: Kind;
}

macro_rules! kinds {
    ($($kind:ident $folder:literal),*) => {
        /// What an id names. Each kind has its own ids.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind { $($kind),* }

        impl Kind {
            pub const ALL: [Self; 14] = [$(Self::$kind),*];

            pub fn folder(self) -> &'static str {
                match self { $(Self::$kind => $folder),* }
            }

            /// The name that opens its RON files.
            pub fn title(self) -> &'static str {
                match self { $(Self::$kind => stringify!($kind)),* }
            }
        }

        $(impl Named for $kind { const KIND: Kind = Kind::$kind; })*
    };
}

kinds!(Bicho "bichos", Avatar "avatars", Weapon "weapons", Tile "tiles", Goal "goals", Mode "modes", Level "levels",
    Campaign "campaigns", Effect "effects", Sprite "sprites", Sound "sounds", Script "scripts", Data "data",
    Playlist "playlists");

/// Names one definition of a loaded set. It means nothing in another set: see [`Names::translate`].
pub struct Id<T>(pub u16, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub const fn new(index: u16) -> Self {
        Self(index, PhantomData)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> Default for Id<T> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<T> hash::Hash for Id<T> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{}", self.0)
    }
}

/// A sprite, or one cell of it: `"name"` or `"name#2"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Picture {
    pub sprite: Id<Sprite>,
    pub cell: Option<u16>,
}

/// Every id of a loaded set, sorted within each kind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Names(pub(super) [Vec<String>; Kind::ALL.len()]);

impl From<[Vec<String>; Kind::ALL.len()]> for Names {
    fn from(lists: [Vec<String>; Kind::ALL.len()]) -> Self {
        Self(lists)
    }
}

impl Names {
    pub fn of(&self, kind: Kind) -> &[String] {
        &self.0[kind as usize]
    }

    pub fn ids<T: Named>(&self) -> impl Iterator<Item = Id<T>> + use<T> {
        (0..self.of(T::KIND).len() as u16).map(Id::new)
    }

    pub fn name<T: Named>(&self, id: Id<T>) -> &str {
        self.of(T::KIND).get(id.index()).map_or("?", String::as_str)
    }

    /// Looks up an id that has its prefix.
    pub fn exact<T: Named>(&self, id: &str) -> Option<Id<T>> {
        self.index_of(T::KIND, id).map(Id::new)
    }

    pub fn index_of(&self, kind: Kind, id: &str) -> Option<u16> {
        let found = self.of(kind).binary_search_by(|name| name.as_str().cmp(id));
        found.ok().map(|index| index as u16)
    }

    /// Looks up an id as the mod `writer` wrote it.
    pub fn find<T: Named>(&self, id: &str, writer: &str) -> Option<Id<T>> {
        let within = |owner: &str| self.exact(&format!("{owner}:{}", id.to_lowercase()));
        if id.contains(':') {
            self.exact(id).or_else(|| self.exact(&id.to_lowercase()))
        } else {
            within(writer).or_else(|| within(BASE))
        }
    }

    /// As [`Self::find`], with a message and, on a second line, a suggestion.
    pub fn resolve<T: Named>(&self, id: &str, writer: &str) -> Result<Id<T>, String> {
        self.find(id, writer).ok_or_else(|| {
            let kind = T::KIND.title().to_lowercase();
            format!(
                "unknown {kind} {id:?}\n{}",
                self.suggest(T::KIND, id, writer)
            )
        })
    }

    /// What `writer` may have meant by an id that is unknown.
    fn suggest(&self, kind: Kind, id: &str, writer: &str) -> String {
        let has_this_stem =
            |name: &&String| name.split_once(':').is_some_and(|(_, stem)| stem == id);
        if let Some(in_another_mod) = self.of(kind).iter().find(has_this_stem) {
            return format!("did you mean {in_another_mod:?}?");
        }
        let has_prefix = id.contains(':');
        let spellings = self.of(kind).iter().map(|name| match name.split_once(':') {
            Some((owner, stem)) if !has_prefix && (owner == writer || owner == BASE) => stem,
            _ => name,
        });
        did_you_mean(id, spellings).unwrap_or_else(|| {
            format!(
                "no loaded mod has such a file in its {}/ folder",
                kind.folder()
            )
        })
    }

    pub fn picture(&self, text: &str, writer: &str) -> Result<Picture, String> {
        let Some((name, cell)) = text.split_once('#') else {
            return Ok(Picture {
                sprite: self.resolve(text, writer)?,
                cell: None,
            });
        };
        let cell = cell
            .parse()
            .map_err(|_| format!("{cell:?} is not a cell's number"))?;
        Ok(Picture {
            sprite: self.resolve(name, writer)?,
            cell: Some(cell),
        })
    }
    pub fn picture_name(&self, picture: Picture) -> String {
        let name = self.name(picture.sprite);
        picture
            .cell
            .map_or_else(|| name.to_owned(), |cell| format!("{name}#{cell}"))
    }

    /// What an id of the `old` set is called in this one.
    pub fn translate<T: Named>(&self, old: &Self, id: Id<T>) -> Option<Id<T>> {
        self.exact(old.name(id))
    }

    pub fn translate_picture(&self, old: &Self, picture: Picture) -> Option<Picture> {
        Some(Picture {
            sprite: self.translate(old, picture.sprite)?,
            ..picture
        })
    }

    /// Runs `work` so that ids in the text that it reads or writes are those of this set, as `writer` spells them.
    /// Resolving while parsing is what gives an unknown id its line and column.
    pub fn scope<R>(self: &Arc<Self>, writer: &str, work: impl FnOnce() -> R) -> R {
        let outer = SCOPE.replace((self.clone(), writer.to_owned()));
        let result = work();
        SCOPE.set(outer);
        result
    }
}

thread_local! {
    static SCOPE: RefCell<(Arc<Names>, String)> = RefCell::default();
}

impl<T: Named> Serialize for Id<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() {
            SCOPE.with_borrow(|(names, _)| out.serialize_str(names.name(*self)))
        } else {
            out.serialize_u16(self.0)
        }
    }
}

impl<'de, T: Named> Deserialize<'de> for Id<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if !input.is_human_readable() {
            return u16::deserialize(input).map(Self::new);
        }
        let text = String::deserialize(input)?;
        SCOPE
            .with_borrow(|(names, writer)| names.resolve(&text, writer))
            .map_err(D::Error::custom)
    }
}

impl Serialize for Picture {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() {
            SCOPE.with_borrow(|(names, _)| out.serialize_str(&names.picture_name(*self)))
        } else {
            (self.sprite, self.cell).serialize(out)
        }
    }
}

impl<'de> Deserialize<'de> for Picture {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        if !input.is_human_readable() {
            return Deserialize::deserialize(input).map(|(sprite, cell)| Self { sprite, cell });
        }
        let text = String::deserialize(input)?;
        SCOPE
            .with_borrow(|(names, writer)| names.picture(&text, writer))
            .map_err(D::Error::custom)
    }
}
