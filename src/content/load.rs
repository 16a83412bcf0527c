//! Turns mods' files into [`Content`].
//!
//! The steps are: put the mods in order, index their files by id, read each definition, and check the whole. A
//! definition is read from its layers: the files of what it `extends`, its own file, and then patches. A later layer's
//! field replaces an earlier one's, except that scripts, props and params add up.

use std::{collections::BTreeMap, sync::Arc};

use serde::de::DeserializeOwned;

use super::{
    Asset, Catalog, Content, Data, Defs, Diagnostic, Diagnostics, Hash, Id, Kind, Logic, Mod,
    ModFiles, Named, Params, Props, Script, ScriptUse, Sprite, Value, checks,
    index::{FileIndex, Source, check_asset},
    json, manifest,
    ron_text::{self, BuildFault, Field},
    sound,
};

/// Longer chains of `extends` are refused.
const MAX_ANCESTORS: usize = 32;
/// Fields that any definition may have, and that are no part of its type.
const COMMON_FIELDS: [&str; 2] = ["format", "extends"];
/// Fields of the kinds that can have scripts. They go into the definition's [`Logic`].
const LOGIC_FIELDS: [&str; 3] = ["script", "props", "params"];

/// Loads a set of mods, listed in any order. Of two with one name, the later stands.
pub fn load(sources: Vec<ModFiles>) -> Result<Content, Diagnostics> {
    let mods = manifest::order(sources)?;
    let index = FileIndex::new(&mods)?;
    let mut reader = DefinitionReader {
        mods: &mods,
        index: &index,
        content: Content::default(),
        problems: Diagnostics::default(),
    };
    reader.read_all();
    let mut content = reader.content;
    let mut problems = reader.problems;

    content.names = index.names.clone();
    content.warnings.extend(index.warnings);
    content.mods = mods;
    for loaded in &mut content.mods {
        if let Some(id) = &loaded.manifest.script {
            let script = content.names.resolve(id, &loaded.manifest.name);
            loaded.script = problems.note(script.map_err(|text| loaded.source.blame(id, text)));
        }
    }
    match problems
        .into_result()
        .and_then(|()| checks::cross_check(&mut content))
    {
        Ok(()) => Ok(content),
        // A file that was left out is often why an id is unknown.
        Err(problems) => Err(problems.with(content.warnings)),
    }
}

/// One file's fields.
struct Layer<'a> {
    source: &'a Source,
    fields: Vec<Field<'a>>,
}

/// Reads on past each problem, so that an author sees them all at once.
struct DefinitionReader<'a> {
    mods: &'a [Mod],
    index: &'a FileIndex,
    content: Content,
    problems: Diagnostics,
}

impl<'a> DefinitionReader<'a> {
    fn read_all(&mut self) {
        let catalog = self.read_catalog();
        self.content.goals = self.definitions();
        self.content.levels = self.definitions();
        self.content.playlists = self.definitions();
        for source in self.whole_files::<Script>() {
            self.problems.note(source.file.text());
        }
        for source in self.whole_files::<Data>() {
            let file = &source.file;
            let value = if file.extension() == "json" {
                json::read_data(file).map_err(|text| Diagnostic::about(&file.path, text))
            } else {
                ron_text::read(file)
            };
            let value = self.problems.note(value);
            self.content.data.push(value.unwrap_or(Value::Bool(false)));
        }

        let medals = self
            .content
            .levels
            .all
            .iter()
            .map(|level| level.medals)
            .collect();
        let games = self.content.list_games(&catalog);
        let catalog = Catalog {
            medals,
            games,
            ..catalog
        };
        let bytes = postcard::to_stdvec(&catalog).unwrap_or_default();
        let offer = Asset {
            hash: Hash::of(&bytes),
            len: bytes.len() as u32,
        };
        self.content.blobs.insert(offer.hash, bytes.into());
        self.content.offer = Some(offer);

        self.content.catalog = Arc::new(catalog);
    }

    fn read_catalog(&mut self) -> Catalog {
        // Clients are not even told what the scripts and the data are called.
        let mut names = (*self.index.names).clone();
        names.0[Kind::Script as usize].clear();
        names.0[Kind::Data as usize].clear();
        Catalog {
            names: Arc::new(names),
            bichos: self.definitions(),
            avatars: self.definitions(),
            weapons: self.definitions(),
            tiles: self.definitions(),
            modes: self.definitions(),
            campaigns: self.definitions(),
            games: Vec::new(),
            medals: Vec::new(),
            effects: self.definitions(),
            sprites: self.sheets(),
            sounds: self.definitions(),
            pictures: self.assets(Kind::Sprite),
            recordings: self.assets(Kind::Sound),
            translations: self.translations(),
        }
    }

    /// A sheet is in RON, or else in Aseprite's JSON.
    fn sheets(&mut self) -> Defs<Sprite> {
        let mut sheets: Defs<Sprite> = self.definitions();
        for (sheet, sources) in sheets.all.iter_mut().zip(self.index.sources(Kind::Sprite)) {
            let last = sources.iter().rfind(|source| source.file.is_description());
            // One that does not read has been left out of the index, with a warning.
            if let Some(source) = last.filter(|source| source.file.extension() == "json") {
                *sheet = json::read_sheet(&source.file).unwrap_or_default();
            }
        }
        sheets
    }

    fn translations(&mut self) -> BTreeMap<String, BTreeMap<String, String>> {
        let mut languages = BTreeMap::<String, BTreeMap<String, String>>::new();
        for translation in &self.index.translations {
            let texts: Option<BTreeMap<String, String>> =
                self.problems.note(ron_text::read(&translation.file));
            let language = languages.entry(translation.language.clone()).or_default();
            language.extend(texts.unwrap_or_default());
        }
        languages
    }

    /// The file behind each id of a kind that a patch replaces whole.
    fn whole_files<T: Named>(&mut self) -> Vec<&'a Source> {
        let sources: Vec<&Source> = self
            .index
            .sources(T::KIND)
            .iter()
            .filter_map(|files| files.last())
            .collect();
        self.content.logic[T::KIND as usize] =
            sources.iter().map(|source| blank_logic(source)).collect();
        sources
    }

    fn assets(&mut self, kind: Kind) -> Vec<Option<Asset>> {
        self.index
            .sources(kind)
            .iter()
            .map(|sources| self.asset(kind, sources))
            .collect()
    }

    /// The picture of a sprite, or the recording of a sound that is not synthesised.
    fn asset(&mut self, kind: Kind, sources: &[Source]) -> Option<Asset> {
        let is_media = |source: &&Source| !source.file.is_description();
        // A sprite's RON goes with its picture, but a sound's takes the place of a recording.
        let source = match kind {
            Kind::Sprite => sources.iter().rfind(is_media),
            _ => sources.last().filter(is_media),
        };
        let Some(Source { file, .. }) = source else {
            if kind == Kind::Sprite {
                let text = "this sheet has no picture\nput a picture of its name beside it";
                self.problems
                    .push(Diagnostic::about(&sources[0].file.path, text));
            }
            return None;
        };
        let warning = |text: &str| Diagnostic::about(&file.path, text).into_warning();
        match check_asset(kind, file) {
            Ok(omissions) => self
                .content
                .warnings
                .extend(omissions.into_iter().map(warning)),
            // The game can be played without a sound, so a recording that cannot be decoded stops nothing.
            Err(text) if kind == Kind::Sound && sound::has_signature(&file.bytes) => {
                self.content.warnings.push(warning(&text))
            }
            Err(text) => self.problems.push(Diagnostic::about(&file.path, text)),
        }
        self.content.blobs.insert(file.hash(), file.bytes.clone());
        Some(Asset {
            hash: file.hash(),
            len: file.bytes.len() as u32,
        })
    }

    fn definitions<T: Named + DeserializeOwned + Default>(&mut self) -> Defs<T> {
        let mut all = Vec::new();
        for id in self.index.names.ids::<T>() {
            let layers = self.layers(id, &mut Vec::new());
            let layers = self.problems.note(layers).unwrap_or_default();
            let mut logic = blank_logic(&self.index.sources(T::KIND)[id.index()][0]);
            logic.hashes = layers
                .iter()
                .map(|layer| layer.source.file.hash())
                .collect();
            all.push(self.merge(&layers, &mut logic));
            self.content.logic[T::KIND as usize].push(logic);
        }
        all.into()
    }

    /// A definition's layers, from its furthest ancestor to its last patch. `descendants` led here by `extends`.
    fn layers<T: Named>(
        &mut self,
        id: Id<T>,
        descendants: &mut Vec<Id<T>>,
    ) -> Result<Vec<Layer<'a>>, Diagnostic> {
        let names = &self.index.names;
        descendants.push(id);
        let mut inherited = Vec::new();
        let mut own = Vec::<Layer>::new();
        let sources = &self.index.sources(T::KIND)[id.index()];
        for source in sources
            .iter()
            .filter(|source| source.file.extension() == "ron")
        {
            let mut fields = ron_text::fields_of(&source.file, T::KIND.title())?;
            if let Some(index) = fields.iter().position(|field| field.name == "extends") {
                let field = fields.remove(index);
                let parent: Id<T> = self.parse(source, field)?;
                if descendants.contains(&parent) || descendants.len() > MAX_ANCESTORS {
                    let chain: Vec<&str> = descendants
                        .iter()
                        .chain([&parent])
                        .map(|id| names.name(*id))
                        .collect();
                    let chain = chain.join(" -> ");
                    let text = format!(
                        "`extends` forms a cycle, or is over {MAX_ANCESTORS} deep: {chain}\nbreak it"
                    );
                    return Err(Diagnostic::on_part(&source.file, field.value, text));
                }
                inherited = self.layers(parent, descendants)?;
            }
            let layer = Layer { source, fields };
            for earlier in own.iter().filter(|earlier| earlier.source.is_patch) {
                self.warn_of_clashes(names.name(id), earlier, &layer);
            }
            own.push(layer);
        }
        inherited.extend(own);
        Ok(inherited)
    }

    /// Warns where two patches of one definition set the same thing.
    fn warn_of_clashes(&mut self, id: &str, earlier: &Layer, later: &Layer) {
        let taken: Vec<String> = earlier.fields.iter().flat_map(keys_set_by).collect();
        let first = self.writer(earlier.source);
        let second = self.writer(later.source);
        for field in &later.fields {
            for key in keys_set_by(field)
                .into_iter()
                .filter(|key| taken.contains(key))
            {
                let text = format!(
                    "{first} and {second} both set `{key}` of {id}\n{second} loads later, so this value stands"
                );
                let warning =
                    Diagnostic::on_part(&later.source.file, field.name, text).into_warning();
                if !self.content.warnings.contains(&warning) {
                    self.content.warnings.push(warning);
                }
            }
        }
    }

    fn merge<T: Named + DeserializeOwned + Default>(
        &mut self,
        layers: &[Layer<'a>],
        logic: &mut Logic,
    ) -> T {
        let has_logic = matches!(
            T::KIND,
            Kind::Bicho | Kind::Goal | Kind::Mode | Kind::Level | Kind::Playlist
        );
        let mut merged = Vec::<(Field, &Source)>::new();
        for layer in layers {
            for field in &layer.fields {
                if has_logic && LOGIC_FIELDS.contains(&field.name) {
                    let added = self.add_logic(layer.source, *field, logic);
                    self.problems.note(added);
                } else {
                    merged.retain(|(earlier, _)| earlier.name != field.name);
                    merged.push((*field, layer.source));
                }
            }
        }
        let mut also_known = COMMON_FIELDS.to_vec();
        if has_logic {
            also_known.extend(LOGIC_FIELDS);
        }
        // One wrong field after another is reported and left out, until the rest make a definition.
        loop {
            let (fields, sources): (Vec<Field>, Vec<&Source>) = merged.iter().copied().unzip();
            let as_its_writer = |index: usize, parse: &mut dyn FnMut()| {
                self.index.names.scope(self.writer(sources[index]), parse)
            };
            match ron_text::build(&fields, &also_known, as_its_writer) {
                Ok(definition) => return definition,
                Err(BuildFault {
                    field: Some(index),
                    fault,
                }) => {
                    self.problems.push(fault.within(&sources[index].file));
                    merged.remove(index);
                }
                Err(BuildFault { field: None, .. }) => return T::default(),
            }
        }
    }

    fn add_logic(
        &self,
        source: &Source,
        field: Field,
        logic: &mut Logic,
    ) -> Result<(), Diagnostic> {
        let names = &self.index.names;
        let writer = self.writer(source);
        match field.name {
            "script" => logic.scripts.push(ScriptUse {
                script: self.parse(source, field)?,
                is_patch: source.is_patch,
            }),
            "params" => {
                for (key, mut param) in self.parse::<Params>(source, field)? {
                    if let Some(default) = &param.default {
                        let accepted = param.accept(default, names, writer);
                        param.default =
                            Some(accepted.map_err(|text| checks::blame(&source.file, &key, text))?);
                    }
                    logic.params.insert(key, param);
                }
            }
            _ => {
                for (key, mut value) in self.parse::<Props>(source, field)?.0 {
                    // Ids mean what the writer of this layer meant, so they are spelled out while that is known.
                    // A value that does not fit is reported later, with the other props.
                    if let Some(param) = logic.params.get(&key)
                        && let Ok(accepted) = param.accept(&value, names, writer)
                    {
                        value = accepted;
                    }
                    logic.props.0.insert(key, value);
                }
            }
        }
        Ok(())
    }

    fn parse<T: DeserializeOwned>(&self, source: &Source, field: Field) -> Result<T, Diagnostic> {
        let parsed = self
            .index
            .names
            .scope(self.writer(source), || ron_text::parse(field.value));
        parsed.map_err(|fault| fault.within(&source.file))
    }

    fn writer(&self, source: &Source) -> &'a str {
        &self.mods[source.writer.0].manifest.name
    }
}

/// The logic of what this file defines, before any of it has been read.
fn blank_logic(source: &Source) -> Logic {
    Logic {
        owner: source.writer,
        file: Some(source.file.clone()),
        ..Logic::default()
    }
}

/// What a patch's field overwrites. Scripts add up, and props are set one by one.
fn keys_set_by(field: &Field) -> Vec<String> {
    match field.name {
        "script" => Vec::new(),
        "props" => {
            let props: Props = ron_text::parse(field.value).unwrap_or_default();
            props.0.keys().map(|key| format!("props.{key}")).collect()
        }
        name => vec![name.to_owned()],
    }
}
