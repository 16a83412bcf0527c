//! Opening and saving levels, and the mods that they land in.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use bicho::{
    content::{BASE, Content, File, Level, is_mod_name},
    runtime::{self, Home, ModRepository, Stored},
    view::lang::{t, tf},
};
use serde::{Deserialize, Serialize};

use crate::{
    model::{document::Document, edits, syntax},
    work::Work,
};

/// The mod that new levels land in unless another is named.
pub const OWN_MOD: &str = "my_levels";

/// `editor/recent.ron`.
#[derive(Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recent {
    pub files: Vec<PathBuf>,
}

impl Stored for Recent {
    const TITLE: &str = "Recent";
}

impl Recent {
    const FILE: &str = "editor/recent.ron";
    const MAX_FILES: usize = 10;

    pub fn read(home: &Home) -> Self {
        home.recover(Self::FILE).0
    }

    /// The user's mod that the last file was in.
    pub fn last_mod(repository: &ModRepository) -> Option<String> {
        let mods = repository.list();
        let is_own = |name: &String| mods.get(name).is_some_and(|listed| !listed.bundled);
        Self::read(&repository.home)
            .files
            .iter()
            .filter_map(|file| owner_of(file))
            .find(is_own)
    }
    /// A list that cannot be kept is no reason to fail an open or a save.
    fn note(home: &Home, path: &Path) {
        _ = home.update(Self::FILE, |recent: &mut Self| {
            recent.files.retain(|other| other != path);
            recent.files.insert(0, path.to_owned());
            recent.files.truncate(Self::MAX_FILES);
        });
    }
}

/// The name of the mod that a file is in.
fn owner_of(path: &Path) -> Option<String> {
    runtime::mod_above(path).map(|folder| ModRepository::name_of(&folder.to_string_lossy()))
}

/// Whether a file comes with the game or from a server, so that it is no place for the user's work.
fn is_borrowed(repository: &ModRepository, path: &Path) -> bool {
    let within = |folder: &Path| {
        folder
            .canonicalize()
            .is_ok_and(|folder| path.starts_with(folder))
    };
    let in_checkout = path.ancestors().any(|folder| {
        ModRepository::name_of(&folder.to_string_lossy()) == BASE
            && ["content", "mods"]
                .iter()
                .any(|part| within(&folder.join(part)))
    });
    within(&repository.home.cache) || in_checkout
}

pub fn blank(content: &Arc<Content>) -> Result<Work> {
    let document = Document::open(&File::new("", "", Document::NEW.as_bytes()))?;
    Ok(Work::new(document, None, BASE.to_owned(), content.clone()))
}

/// Opens a path, or a level's id.
pub fn open(repository: &ModRepository, content: &Arc<Content>, target: &Path) -> Result<Work> {
    if !target.exists()
        && let Some(level) = target
            .to_str()
            .and_then(|id| content.names.find::<Level>(id, BASE))
        && let Some(file) = &content.logic(level).file
    {
        let owner = content.logic(level).owner;
        if let Some(folder) = &content.mods[owner.0].source.folder {
            return open(repository, content, &folder.join(&file.inner));
        }
        // It is built into the program, so it opens as a copy.
        return Ok(Work::new(
            Document::open(file)?,
            None,
            content.mod_name(owner).to_owned(),
            content.clone(),
        ));
    }
    let document = Document::open(&File::new(
        target.display().to_string(),
        "",
        runtime::read_file(target)?,
    ))?;
    let path = target.canonicalize()?;
    Recent::note(&repository.home, &path);
    let writer = owner_of(&path).unwrap_or_else(|| BASE.to_owned());
    let save_path = if is_borrowed(repository, &path) {
        None
    } else {
        Some(path)
    };
    Ok(Work::new(document, save_path, writer, content.clone()))
}

/// Where a level goes among the user's mods. The mod may not exist yet.
pub struct Destination {
    pub path: PathBuf,
    owner: String,
    mod_folder: PathBuf,
}

impl Destination {
    pub fn new(repository: &ModRepository, owner: &str, name: &str) -> Result<Self> {
        let name = name
            .trim()
            .trim_end_matches(".ron")
            .to_lowercase()
            .replace(' ', "_");
        let is_stem = !name.is_empty()
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c));
        ensure!(is_stem, t("A level's name is letters, digits, _ and -."));
        ensure!(
            is_mod_name(owner),
            t("A mod's name is lower-case letters, digits, _ and -.")
        );
        let listed = repository.list().remove(owner);
        let is_bundled = owner == BASE || listed.as_ref().is_some_and(|listed| listed.bundled);
        ensure!(
            !is_bundled,
            tf("{1} comes with the game: name a mod of your own.", &[owner])
        );
        let mod_folder = listed
            .and_then(|listed| listed.folder)
            .unwrap_or_else(|| repository.home.mods().join(owner));
        let path = mod_folder
            .join("content/levels")
            .join(format!("{name}.ron"));
        Ok(Self {
            path,
            owner: owner.to_owned(),
            mod_folder,
        })
    }
}

/// Saves under a new name, making the mod if there is none.
pub fn save_as(
    repository: &ModRepository,
    work: &mut Work,
    destination: Destination,
) -> Result<()> {
    let Destination {
        path,
        owner,
        mod_folder,
    } = destination;
    let folder_name = mod_folder.file_name().unwrap_or_default();
    let mod_exists = runtime::mod_above(&path).is_some_and(|found| found.ends_with(folder_name));
    if !mod_exists {
        let manifest = format!(
            "Mod(\n    name: \"{owner}\",\n    version: \"0.1.0\",\n    depends: {{\"base\": \"*\"}},\n)\n"
        );
        runtime::save(&mod_folder.join("mod.ron"), manifest.as_bytes())?;
    }
    if work.writer != BASE && work.writer != owner {
        work.document.replace(edits::qualify(
            work.document.text(),
            &work.content.names,
            &work.writer,
        ));
    }
    write(repository, work, &path)?;
    work.path = Some(path);
    work.writer = owner;
    work.set_content(work.content.clone());
    Ok(())
}

pub fn write(repository: &ModRepository, work: &mut Work, path: &Path) -> Result<()> {
    runtime::save(path, &work.document.bytes())?;
    work.saved = work.document.bytes();
    work.dirty = false;
    Recent::note(&repository.home, path);
    add_dependencies(work, path)
}

/// Adds to the `depends` of the mod that `path` is in the mods whose ids the level uses.
fn add_dependencies(work: &Work, path: &Path) -> Result<()> {
    let Some(folder) = runtime::mod_above(path) else {
        return Ok(());
    };
    let manifest_path = folder.join("mod.ron");
    let Ok(old) = std::fs::read_to_string(&manifest_path) else {
        return Ok(());
    };
    let owner = owner_of(path);
    let mut new = old.clone();
    for name in work.content.mods.iter().map(|loaded| &loaded.manifest.name) {
        let is_other_mod = name != BASE && Some(name) != owner.as_ref();
        let is_used = work.document.text().contains(&format!("\"{name}:"));
        let is_listed = old.contains(&format!("\"{name}\""));
        if is_other_mod && is_used && !is_listed {
            new = syntax::set_key(&new, "depends", name, Some("\"*\""));
        }
    }
    if new != old {
        runtime::save(&manifest_path, new.as_bytes())?;
    }
    Ok(())
}
/// The folder of the mod that a saved level is in.
pub fn mod_folder(work: &Work) -> Result<PathBuf> {
    work.path
        .as_deref()
        .and_then(runtime::mod_above)
        .context(t("Save the level in a mod of your own first."))
}
