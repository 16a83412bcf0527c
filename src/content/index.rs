//! The first step of a load: which files have a say in each id.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    Diagnostic, Diagnostics, File, Kind, Manifest, Mod, ModIndex, Names, Role, json, limits,
    picture, sound,
};

/// A file that has a say in a definition.
#[derive(Clone)]
pub(super) struct Source {
    pub file: Arc<File>,
    /// The mod that holds the file. Ids with no prefix in it are that mod's.
    pub writer: ModIndex,
    pub is_patch: bool,
}

pub(super) struct Translation {
    pub language: String,
    pub file: Arc<File>,
}

pub(super) struct FileIndex {
    pub names: Arc<Names>,
    /// By kind, then by id: its own files first, and then patches in load order.
    sources: [Vec<Vec<Source>>; Kind::ALL.len()],
    pub translations: Vec<Translation>,
    pub warnings: Vec<Diagnostic>,
}

/// The files found so far, sorted as ids are.
type Found = BTreeMap<(Kind, String), Vec<Source>>;

impl FileIndex {
    /// `mods` are in load order.
    pub fn new(mods: &[Mod]) -> Result<Self, Diagnostics> {
        let mut index = Self {
            names: Arc::default(),
            sources: Default::default(),
            translations: Vec::new(),
            warnings: Vec::new(),
        };
        let mut problems = Diagnostics::default();
        let mut found = Found::new();
        for (writer, loaded) in mods.iter().enumerate() {
            // Of two files with one id, the one that may be the other's source comes second, and gives way.
            let mut files = loaded.source.files.clone();
            files.sort_by_cached_key(|file| (file.may_be_a_source(), file.inner.clone()));
            for file in files {
                match problems.note(file.role()) {
                    Some(Role::Translation { language }) => {
                        index.translations.push(Translation { language, file })
                    }
                    Some(Role::Definition {
                        kind,
                        stem,
                        patches,
                    }) => {
                        let source = Source {
                            file: file.clone(),
                            writer: ModIndex(writer),
                            is_patch: patches.is_some(),
                        };
                        let owner = patches.as_ref().unwrap_or(&loaded.manifest.name);
                        match add_source(&mut found, &loaded.manifest, kind, owner, &stem, source) {
                            Ok(()) => {}
                            Err(text) if file.may_be_a_source() => {
                                let text = format!("this file is not loaded: {text}");
                                index
                                    .warnings
                                    .push(Diagnostic::about(&file.path, text).into_warning());
                            }
                            Err(text) => problems.push(Diagnostic::about(&file.path, text)),
                        }
                    }
                    _ => {}
                }
            }
        }
        if found.len() >= u16::MAX.into() {
            problems.push(Diagnostic::about(
                "mod.ron",
                "the mods hold too many files\nthe limit is 65,534 in all",
            ));
        }
        problems.into_result()?;

        let mut names = Names::default();
        for ((kind, id), files) in found {
            names.0[kind as usize].push(id);
            index.sources[kind as usize].push(files);
        }
        index.names = Arc::new(names);
        Ok(index)
    }

    /// The files behind each id of a kind.
    pub fn sources(&self, kind: Kind) -> &[Vec<Source>] {
        &self.sources[kind as usize]
    }
}

/// Files a source under `owner:stem`, or says why it cannot be. `manifest` is that of the mod that holds it.
fn add_source(
    found: &mut Found,
    manifest: &Manifest,
    kind: Kind,
    owner: &str,
    stem: &str,
    source: Source,
) -> Result<(), String> {
    let id = format!("{owner}:{stem}");
    let file = &source.file;
    // A mod may give a sprite two files: the picture, and the sheet that says how it is cut.
    let is_sheet = |file: &File| kind == Kind::Sprite && file.is_description();
    let is_twin =
        |other: &&Source| other.writer == source.writer && is_sheet(&other.file) == is_sheet(file);
    match found.get(&(kind, id.clone())) {
        Some(known) => {
            if let Some(twin) = known.iter().find(is_twin) {
                return Err(format!(
                    "{id} is defined twice\nrename this file or {}",
                    twin.file.path
                ));
            }
        }
        None if source.is_patch && manifest.optional.contains_key(owner) => return Ok(()),
        None if source.is_patch => {
            return Err(format!(
                "there is no {id} to patch\ncheck the name, and `depends` in mod.ron"
            ));
        }
        None => {}
    }
    if stem.contains([':', '#']) {
        return Err("a file's name cannot hold : or #\nrename it".to_owned());
    }
    if file.may_be_a_source() {
        check_asset(kind, file)?;
    }
    found.entry((kind, id)).or_default().push(source);
    Ok(())
}

/// Whether clients can decode a picture or a recording, and if so what they leave out of it.
pub(super) fn check_asset(kind: Kind, file: &File) -> Result<Vec<&'static str>, String> {
    if file.bytes.len() > limits::FILE_BYTES {
        return Err("a file is limited to 16 MB".to_owned());
    }
    match kind {
        Kind::Sprite if file.is_description() => json::read_sheet(file).map(|_| Vec::new()),
        Kind::Data => json::read_data(file).map(|_| Vec::new()),
        Kind::Sprite => picture::check(file),
        Kind::Sound => sound::check(file.bytes.clone()).map(|()| Vec::new()),
        _ => Ok(Vec::new()),
    }
}
