//! Turns mods' files into [`Content`]: indexes ids, follows `extends`, applies patches.

use std::{collections::BTreeMap, sync::Arc};

use serde::de::DeserializeOwned;

use super::{
    Asset, Catalog, Content, Data, Defs, Diagnostic, Diagnostics, File, Hash, Id, Kind, Logic, Mod, ModFiles, ModIndex,
    Named, Names, Params, Props, Role, Script, ScriptUse, Value, checks, limits, manifest, picture,
    ron_text::{self, Field},
    sound,
};

/// Loads a set of mods, listed in any order. Of two with one name, the later stands.
pub fn load(sources: Vec<ModFiles>) -> Result<Content, Diagnostics> {
    let mods = manifest::order(sources)?;
    let index = Index::new(&mods)?;
    let mut loader =
        Loader { mods: &mods, index: &index, content: Content::default(), problems: Diagnostics::default() };
    loader.content.names = index.names.clone();
    loader.read_all();
    let Loader { mut content, mut problems, .. } = loader;
    content.mods = mods;
    for Mod { manifest, source, script } in &mut content.mods {
        if let Some(id) = &manifest.script {
            *script = problems.note(index.names.resolve(id, &manifest.name).map_err(|text| source.blame(id, text)));
        }
    }
    content.warnings.extend(index.warnings);
    match problems.into_result().and_then(|()| checks::cross_check(&mut content)) {
        Ok(()) => Ok(content),
        // A file that was left out is often why an id is unknown.
        Err(problems) => Err(problems.with(content.warnings)),
    }
}

/// A file that has a say in a definition.
#[derive(Clone)]
struct Source {
    file: Arc<File>,
    writer: ModIndex,
    patch: bool,
}

/// The files behind each id, its own first and then patches in load order.
struct Index {
    names: Arc<Names>,
    sources: [Vec<Vec<Source>>; Kind::ALL.len()],
    translations: Vec<(String, Arc<File>)>,
    warnings: Vec<Diagnostic>,
}

impl Index {
    fn new(mods: &[Mod]) -> Result<Self, Diagnostics> {
        let mut problems = Diagnostics::default();
        let mut found = BTreeMap::<(Kind, String), Vec<Source>>::new();
        let mut translations = Vec::new();
        let mut warnings = Vec::new();
        for (writer, Mod { manifest, source, .. }) in mods.iter().enumerate() {
            let mut files: Vec<_> = source.files.iter().collect();
            files.sort_by_cached_key(|file| (file.may_be_a_source(), &file.inner));
            for file in files {
                let (kind, stem, patches) = match problems.note(file.role()) {
                    Some(Role::Definition { kind, stem, patches }) => (kind, stem, patches),
                    Some(Role::Translation { language }) => {
                        translations.push((language, file.clone()));
                        continue;
                    }
                    _ => continue,
                };
                let owner = patches.as_ref().unwrap_or(&manifest.name);
                let id = format!("{owner}:{stem}");
                let source = Source { file: file.clone(), writer: ModIndex(writer), patch: patches.is_some() };
                let is_sheet = |file: &File| kind == Kind::Sprite && file.extension() == "ron";
                let twin = |other: &&Source| other.writer == source.writer && is_sheet(&other.file) == is_sheet(file);
                let text = match found.get(&(kind, id.clone())).map(|known| known.iter().find(twin)) {
                    Some(Some(twin)) => format!("{id} is defined twice\nrename this file or {}", twin.file.path),
                    None if source.patch && manifest.optional.contains_key(owner) => continue,
                    None if source.patch => {
                        format!("there is no {id} to patch\ncheck the name, and `depends` in mod.ron")
                    }
                    _ if stem.contains([':', '#']) => "a file's name cannot hold : or #\nrename it".to_owned(),
                    _ if file.may_be_a_source()
                        && let Err(text) = check_asset(kind, file) =>
                    {
                        text
                    }
                    _ => {
                        found.entry((kind, id)).or_default().push(source);
                        continue;
                    }
                };
                if file.may_be_a_source() {
                    warnings
                        .push(Diagnostic::about(&file.path, format!("this file is not loaded: {text}")).into_warning());
                } else {
                    problems.push(Diagnostic::about(&file.path, text));
                }
            }
        }
        if found.len() >= u16::MAX.into() {
            problems.push(Diagnostic::about("mod.ron", "the mods hold too many files\nthe limit is 65,534 in all"));
        }
        let (mut names, mut sources) = (Names::default(), <[Vec<_>; Kind::ALL.len()]>::default());
        for ((kind, id), files) in found {
            names.0[kind as usize].push(id);
            sources[kind as usize].push(files);
        }
        problems.into_result().map(|()| Self { names: Arc::new(names), sources, translations, warnings })
    }
}

/// Whether clients can decode a picture or a recording, and if so what they leave out of it.
fn check_asset(kind: Kind, file: &File) -> Result<Vec<&'static str>, String> {
    match kind {
        _ if file.bytes.len() > limits::FILE_BYTES => Err("a file is limited to 16 MB".to_owned()),
        Kind::Sprite => picture::check(file),
        Kind::Sound => sound::check(file.bytes.clone()).map(|()| Vec::new()),
        _ => Ok(Vec::new()),
    }
}

/// One file's fields.
struct Layer<'a> {
    source: &'a Source,
    fields: Vec<Field<'a>>,
}

struct Loader<'a> {
    mods: &'a [Mod],
    index: &'a Index,
    content: Content,
    problems: Diagnostics,
}

impl<'a> Loader<'a> {
    /// Longer chains of `extends` are refused.
    const DEPTH: usize = 32;

    fn read_all(&mut self) {
        let mut public = (*self.index.names).clone();
        public.0[Kind::Script as usize].clear();
        public.0[Kind::Data as usize].clear();
        let mut catalog = Catalog {
            names: Arc::new(public),
            bichos: self.definitions(),
            avatars: self.definitions(),
            weapons: self.definitions(),
            tiles: self.definitions(),
            modes: self.definitions(),
            campaigns: self.definitions(),
            effects: self.definitions(),
            sprites: self.definitions(),
            sounds: self.definitions(),
            pictures: self.assets(Kind::Sprite),
            recordings: self.assets(Kind::Sound),
            translations: BTreeMap::new(),
        };
        for (language, file) in &self.index.translations {
            let texts: Option<BTreeMap<String, String>> = self.problems.note(ron_text::read(file));
            catalog.translations.entry(language.clone()).or_default().extend(texts.into_iter().flatten());
        }
        self.content.goals = self.definitions();
        self.content.levels = self.definitions();
        for source in self.plain_files::<Script>() {
            self.problems.note(source.file.text());
        }
        for source in self.plain_files::<Data>() {
            self.content.data.push(self.problems.note(ron_text::read(&source.file)).unwrap_or(Value::Bool(false)));
        }
        let bytes = postcard::to_stdvec(&catalog).unwrap_or_default();
        let offer = Asset { hash: Hash::of(&bytes), len: bytes.len() as u32 };
        self.content.blobs.insert(offer.hash, bytes.into());
        self.content.offer = Some(offer);
        self.content.catalog = Arc::new(catalog);
    }

    /// Files that a patch replaces whole.
    fn plain_files<T: Named>(&mut self) -> Vec<&'a Source> {
        let last: Vec<&Source> = self.index.sources[T::KIND as usize].iter().filter_map(|files| files.last()).collect();
        let logic =
            |source: &&Source| Logic { owner: source.writer, file: Some(source.file.clone()), ..Logic::default() };
        self.content.logic[T::KIND as usize] = last.iter().map(logic).collect();
        last
    }

    fn assets(&mut self, kind: Kind) -> Vec<Option<Asset>> {
        let mut assets = Vec::new();
        for sources in &self.index.sources[kind as usize] {
            let last = sources.iter().rfind(|source| kind == Kind::Sound || source.file.extension() != "ron");
            let file = last.map(|source| &source.file).filter(|file| file.extension() != "ron");
            let blamed = &file.unwrap_or(&sources[0].file).path;
            match file.map(|file| check_asset(kind, file)) {
                Some(Ok(omissions)) => {
                    self.content
                        .warnings
                        .extend(omissions.iter().map(|text| Diagnostic::about(blamed, text).into_warning()));
                }
                // The game can be played without a sound, so a recording that is one stops nothing.
                Some(Err(text))
                    if file.is_some_and(|file| kind == Kind::Sound && sound::has_signature(&file.bytes)) =>
                {
                    self.content.warnings.push(Diagnostic::about(blamed, text).into_warning());
                }
                Some(Err(text)) => self.problems.push(Diagnostic::about(blamed, text)),
                None if kind == Kind::Sprite => {
                    self.problems.push(Diagnostic::about(
                        blamed,
                        "this sheet has no picture\nput a picture of its name beside it",
                    ));
                }
                None => {}
            }
            assets.push(file.map(|file| {
                self.content.blobs.insert(file.hash(), file.bytes.clone());
                Asset { hash: file.hash(), len: file.bytes.len() as u32 }
            }));
        }
        assets
    }

    fn definitions<T: Named + DeserializeOwned + Default>(&mut self) -> Defs<T> {
        let mut all = Vec::new();
        for id in self.index.names.ids::<T>() {
            let own = &self.index.sources[T::KIND as usize][id.index()][0];
            let mut logic = Logic { owner: own.writer, file: Some(own.file.clone()), ..Logic::default() };
            let layers = self.layers(id, &mut Vec::new());
            let layers = self.problems.note(layers).unwrap_or_default();
            logic.hashes = layers.iter().map(|layer| layer.source.file.hash()).collect();
            all.push(self.merge(&layers, &mut logic));
            self.content.logic[T::KIND as usize].push(logic);
        }
        all.into()
    }

    /// A definition's layers, from its furthest ancestor to its last patch.
    fn layers<T: Named>(&mut self, id: Id<T>, path: &mut Vec<Id<T>>) -> Result<Vec<Layer<'a>>, Diagnostic> {
        path.push(id);
        let (mut inherited, mut layers) = (Vec::new(), Vec::<Layer>::new());
        let sources = &self.index.sources[T::KIND as usize][id.index()];
        for source in sources.iter().filter(|source| source.file.extension() == "ron") {
            let mut fields = ron_text::fields_of(&source.file, T::KIND.title())?;
            if let Some(index) = fields.iter().position(|field| field.name == "extends") {
                let field = fields.remove(index);
                let parent: Id<T> = self.parse(source, field)?;
                if path.contains(&parent) || path.len() > Self::DEPTH {
                    let steps: Vec<&str> = path.iter().chain([&parent]).map(|id| self.index.names.name(*id)).collect();
                    let text = format!("`extends` forms a cycle, or is over 32 deep: {}\nbreak it", steps.join(" -> "));
                    return Err(Diagnostic::on_part(&source.file, field.value, text));
                }
                inherited = self.layers(parent, path)?;
            }
            for earlier in layers.iter().filter(|layer| layer.source.patch) {
                self.warn_of_clashes(self.index.names.name(id), earlier, source, &fields);
            }
            layers.push(Layer { source, fields });
        }
        inherited.extend(layers);
        Ok(inherited)
    }

    fn warn_of_clashes(&mut self, id: &str, earlier: &Layer, source: &Source, fields: &[Field]) {
        let keys = |field: &Field| match field.name {
            "script" => Vec::new(),
            "props" => ron_text::parse::<Props>(field.value)
                .unwrap_or_default()
                .0
                .into_keys()
                .map(|key| format!("props.{key}"))
                .collect(),
            name => vec![name.to_owned()],
        };
        let taken: Vec<String> = earlier.fields.iter().flat_map(keys).collect();
        let (first, second) = (self.writer(earlier.source), self.writer(source));
        for field in fields {
            for key in keys(field).into_iter().filter(|key| taken.contains(key)) {
                let text = format!(
                    "{first} and {second} both set `{key}` of {id}\n{second} loads later, so this value stands"
                );
                let warning = Diagnostic { warning: true, ..Diagnostic::on_part(&source.file, field.name, text) };
                if !self.content.warnings.contains(&warning) {
                    self.content.warnings.push(warning);
                }
            }
        }
    }

    fn merge<T: Named + DeserializeOwned + Default>(&mut self, layers: &[Layer<'a>], logic: &mut Logic) -> T {
        let scripted = matches!(T::KIND, Kind::Bicho | Kind::Goal | Kind::Mode | Kind::Level);
        let mut merged = Vec::<(Field, &Source)>::new();
        for Layer { source, fields } in layers {
            for field in fields {
                if scripted && matches!(field.name, "script" | "props" | "params") {
                    let result = self.add_logic(source, *field, logic);
                    self.problems.note(result);
                } else {
                    merged.retain(|(old, _)| old.name != field.name);
                    merged.push((*field, source));
                }
            }
        }
        let known = ["format", "extends", "script", "props", "params"];
        loop {
            let fields: Vec<Field> = merged.iter().map(|(field, _)| *field).collect();
            let scope =
                |index: usize, parse: &mut dyn FnMut()| self.index.names.scope(self.writer(merged[index].1), parse);
            match ron_text::build(&fields, &known[..if scripted { 5 } else { 2 }], scope) {
                Ok(definition) => return definition,
                Err((Some(index), fault)) => self.problems.push(fault.within(&merged.remove(index).1.file)),
                Err((None, _)) => return T::default(),
            }
        }
    }

    fn add_logic(&self, source: &Source, field: Field, logic: &mut Logic) -> Result<(), Diagnostic> {
        match field.name {
            "script" => logic.scripts.push(ScriptUse { script: self.parse(source, field)?, is_patch: source.patch }),
            "params" => {
                for (key, mut param) in self.parse::<Params>(source, field)? {
                    let accepted =
                        param.default.as_ref().map(|value| param.accept(value, &self.index.names, self.writer(source)));
                    param.default = accepted.transpose().map_err(|text| checks::blame(&source.file, &key, text))?;
                    logic.params.insert(key, param);
                }
            }
            _ => {
                for (key, value) in self.parse::<Props>(source, field)?.0 {
                    // Ids mean what the writer of this layer meant, so they are spelled out while that is known.
                    let accepted = logic
                        .params
                        .get(&key)
                        .map(|param| param.accept(&value, &self.index.names, self.writer(source)));
                    logic.props.0.insert(key, accepted.and_then(Result::ok).unwrap_or(value));
                }
            }
        }
        Ok(())
    }

    fn parse<T: DeserializeOwned>(&self, source: &Source, field: Field) -> Result<T, Diagnostic> {
        let parsed = self.index.names.scope(self.writer(source), || ron_text::parse(field.value));
        parsed.map_err(|fault| fault.within(&source.file))
    }

    fn writer(&self, source: &Source) -> &'a str {
        &self.mods[source.writer.0].manifest.name
    }
}
