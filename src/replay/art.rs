//! The definitions, translations, pictures and sounds in a replay. Each is written when it is first used.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashSet;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    Fault,
    format::{Definition, Note, Phrase},
};
use crate::{
    content::{Asset, BASE, Bundle, Catalog, Defs, Hash, Id, Kind, Mode, Named, Names},
    frame::{STOCK_SOUNDS, STOCK_SPRITES},
};

/// The kinds that say how something looks or sounds.
const DEFINED_KINDS: [Kind; 8] = [
    Kind::Bicho,
    Kind::Avatar,
    Kind::Weapon,
    Kind::Tile,
    Kind::Mode,
    Kind::Effect,
    Kind::Sprite,
    Kind::Sound,
];

#[derive(Default)]
pub(super) struct ArtRecorder {
    pub catalog: Arc<Catalog>,
    /// What has yet to be written.
    pub notes: Vec<Note>,
    pub wanted_files: Vec<Hash>,
    included: FxHashSet<(Kind, u16)>,
    phrases: FxHashSet<String>,
    files: FxHashSet<Hash>,
}

impl ArtRecorder {
    /// Goes on with another catalog.
    pub fn switch_to(&mut self, catalog: Arc<Catalog>, tick: u32) {
        let names = catalog.names.clone();
        self.catalog = catalog;
        self.included.clear();
        self.phrases.clear();
        let list = |kind: Kind| (kind.folder().to_owned(), names.of(kind).to_vec());
        let ids = Kind::ALL.into_iter().map(list).collect();
        self.notes.push(Note::Names { tick, ids });
        for stem in STOCK_SPRITES.into_iter().chain(STOCK_SOUNDS) {
            self.include_text(&format!("{BASE}:{stem}"));
        }
    }

    /// Something as JSON, with ids by name. What it names is included.
    pub fn describe(&mut self, thing: &impl Serialize) -> Value {
        let value = self.to_json(thing);
        self.include_named(&value);
        value
    }

    pub fn to_json(&self, thing: &impl Serialize) -> Value {
        let names = &self.catalog.names;
        names.scope(BASE, || serde_json::to_value(thing).unwrap_or_default())
    }

    /// Includes a definition, and all that it names.
    pub fn include(&mut self, kind: Kind, index: u16) {
        if !self.included.insert((kind, index)) {
            return;
        }
        let catalog = self.catalog.clone();
        let Some(id) = catalog.names.of(kind).get(usize::from(index)) else {
            return;
        };
        let fields = match kind {
            Kind::Bicho => self.describe(&catalog.bichos[Id::new(index)]),
            Kind::Avatar => self.describe(&catalog.avatars[Id::new(index)]),
            Kind::Weapon => self.describe(&catalog.weapons[Id::new(index)]),
            Kind::Tile => self.describe(&catalog.tiles[Id::new(index)]),
            Kind::Effect => self.describe(&catalog.effects[Id::new(index)]),
            Kind::Sprite => self.describe(&catalog.sprites[Id::new(index)]),
            Kind::Sound => self.describe(&catalog.sounds[Id::new(index)]),
            Kind::Mode => self.describe(&Mode {
                brain: None,
                picture: None,
                ..catalog.modes[Id::new(index)].clone()
            }),
            _ => return,
        };
        let asset = match kind {
            Kind::Sprite => catalog.pictures[usize::from(index)],
            Kind::Sound => catalog.recordings[usize::from(index)],
            _ => None,
        };
        let hash = asset.map(|asset| asset.hash);
        self.wanted_files
            .extend(hash.filter(|hash| self.files.insert(*hash)));
        self.notes.push(Note::Definition(Definition {
            kind: kind.folder().to_owned(),
            id: id.clone(),
            fields,
            file: hash.map(|hash| hash.to_string()),
        }));
    }

    pub fn include_named(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.include_text(text),
            Value::Array(items) => {
                for item in items {
                    self.include_named(item);
                }
            }
            Value::Object(fields) => {
                for field in fields.values() {
                    self.include_named(field);
                }
            }
            _ => {}
        }
    }

    /// Includes whatever a text may be: an id of any kind, or a phrase that has translations.
    pub fn include_text(&mut self, text: &str) {
        let id = text.split_once('#').map_or(text, |(sprite, _)| sprite);
        if id.contains(':') {
            for kind in DEFINED_KINDS {
                if let Some(index) = self.catalog.names.index_of(kind, id) {
                    self.include(kind, index);
                }
            }
        }
        if self.phrases.contains(text) {
            return;
        }
        for (language, translations) in &self.catalog.translations {
            if let Some(translation) = translations.get(text) {
                self.phrases.insert(text.to_owned());
                self.notes.push(Note::Phrase(Phrase {
                    language: language.clone(),
                    english: text.to_owned(),
                    text: translation.clone(),
                }));
            }
        }
    }
}

/// One catalog of a replay, as it was read.
#[derive(Clone, Debug, Default)]
pub(super) struct Art {
    pub names: Arc<Names>,
    pub definitions: Vec<Arc<Definition>>,
    pub phrases: Vec<Phrase>,
}

impl Art {
    pub fn new(mut ids: BTreeMap<String, Vec<String>>) -> Result<Self, Fault> {
        let lists = Kind::ALL.map(|kind| ids.remove(kind.folder()).unwrap_or_default());
        if lists.iter().any(|list| list.len() >= u16::MAX.into()) {
            return Err(Fault::TooLarge("ids"));
        }
        Ok(Self {
            names: Arc::new(Names::from(lists)),
            ..Self::default()
        })
    }

    /// What was never used is blank.
    pub fn bundle(&self, files: &BTreeMap<Hash, Arc<[u8]>>) -> Result<Arc<Bundle>, Fault> {
        let mut catalog = Catalog {
            names: self.names.clone(),
            bichos: self.defs()?,
            avatars: self.defs()?,
            weapons: self.defs()?,
            tiles: self.defs()?,
            modes: self.defs()?,
            effects: self.defs()?,
            sprites: self.defs()?,
            sounds: self.defs()?,
            pictures: self.assets(Kind::Sprite, files),
            recordings: self.assets(Kind::Sound, files),
            ..Catalog::default()
        };
        for phrase in self.phrases.iter().cloned() {
            let translations = catalog.translations.entry(phrase.language).or_default();
            translations.insert(phrase.english, phrase.text);
        }
        if !catalog.is_within_limits() {
            return Err(Fault::TooLarge("a mode or a sound"));
        }
        let hash = Hash::of(&postcard::to_stdvec(&catalog).unwrap_or_default());
        Ok(Bundle::new(hash, Arc::new(catalog), files, None))
    }

    /// With their places among the ids.
    fn definitions_of(&self, kind: Kind) -> impl Iterator<Item = (usize, &Definition)> {
        self.definitions
            .iter()
            .filter(move |definition| definition.kind == kind.folder())
            .filter_map(move |definition| {
                let index = self.names.index_of(kind, &definition.id)?;
                Some((index.into(), &**definition))
            })
    }

    fn defs<T: Named + Default + Clone + DeserializeOwned>(&self) -> Result<Defs<T>, Fault> {
        let mut all = vec![T::default(); self.names.of(T::KIND).len()];
        for (index, definition) in self.definitions_of(T::KIND) {
            all[index] = from_json(&self.names, &definition.fields)?;
        }
        Ok(all.into())
    }

    fn assets(&self, kind: Kind, files: &BTreeMap<Hash, Arc<[u8]>>) -> Vec<Option<Asset>> {
        let asset = |digits: &String| {
            let hash = Hash(hex::FromHex::from_hex(digits).ok()?);
            let len = files.get(&hash)?.len() as u32;
            Some(Asset { hash, len })
        };
        let mut all = vec![None; self.names.of(kind).len()];
        for (index, definition) in self.definitions_of(kind) {
            all[index] = definition.file.as_ref().and_then(asset);
        }
        all
    }
}

/// Reads something whose ids are by name.
pub(super) fn from_json<T: DeserializeOwned>(names: &Arc<Names>, json: &Value) -> Result<T, Fault> {
    names
        .scope(BASE, || T::deserialize(json))
        .map_err(Fault::damaged)
}
