//! Opening, saving and recovering levels, and the mods that they land in.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bicho::{
    content::{BASE, Content, File, Hash, Level, is_mod_name},
    game::Plan,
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

    pub fn read(home: &Home) -> Self {
        home.recover(Self::FILE).0
    }

    /// The user's mod that the last file was in.
    pub fn last_mod(shelf: &ModRepository) -> Option<String> {
        let (files, shelved) = (Self::read(&shelf.home).files, shelf.list());
        files
            .iter()
            .filter_map(|file| owner_of(file))
            .find(|name| shelved.get(name).is_some_and(|found| !found.bundled))
    }

    /// A list that cannot be kept is no reason to fail an open or a save.
    fn note(home: &Home, path: &Path) {
        _ = home.update(Self::FILE, |recent: &mut Self| {
            recent.files.retain(|other| other != path);
            recent.files.insert(0, path.to_owned());
            recent.files.truncate(10);
        });
    }
}

/// Unsaved work, kept in case the editor does not get to ask.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Draft {
    pub path: Option<PathBuf>,
    pub writer: String,
    pub text: String,
    /// The hash of the file that it began from.
    pub began: String,
}

impl Draft {
    /// The file, if it is still as the draft began from it. Otherwise nothing, so that the first save asks.
    pub fn origin(&self) -> Vec<u8> {
        let bytes = self.path.as_deref().and_then(|path| runtime::read_file(path).ok());
        bytes.filter(|bytes| Hash::of(bytes).to_string() == self.began).unwrap_or_default()
    }
}

impl Stored for Draft {
    const TITLE: &str = "Draft";
}

/// This editor's draft. It holds a lock while it lives, by which others tell it from one that was left behind.
pub struct Autosave {
    home: Home,
    name: String,
    lock: Option<std::fs::File>,
}

impl Autosave {
    pub fn new(home: Home) -> Self {
        Self { home, name: format!("editor/draft-{:08x}.ron", rand::random::<u32>()), lock: None }
    }

    pub fn keep(&mut self, work: &Work) -> Result<()> {
        self.home.write(
            &self.name,
            &Draft {
                path: work.path.clone(),
                writer: work.writer.clone(),
                text: work.document.text().to_owned(),
                began: Hash::of(&work.saved).to_string(),
            },
        )?;
        if self.lock.is_none() {
            self.lock
                .insert(std::fs::File::create(self.home.data.join(&self.name).with_extension("lock"))?)
                .try_lock()?;
        }
        Ok(())
    }

    pub fn discard(&mut self) {
        self.lock = None;
        ["ron", "lock"]
            .into_iter()
            .for_each(|extension| _ = std::fs::remove_file(self.home.data.join(&self.name).with_extension(extension)));
    }

    /// A draft that no running editor owns, with the way to be rid of it.
    pub fn abandoned(home: &Home) -> Option<(Draft, Self)> {
        let names = std::fs::read_dir(home.data.join("editor"))
            .ok()?
            .flatten()
            .map(|entry| format!("editor/{}", entry.file_name().to_string_lossy()));
        let unowned = |name: &String| {
            std::fs::File::open(home.data.join(name).with_extension("lock"))
                .map_or(true, |lock| lock.try_lock().is_ok())
        };
        let mut drafts =
            names.filter(|name| name.starts_with("editor/draft-") && name.ends_with(".ron")).filter(unowned);
        drafts.find_map(|name| Some((home.read(&name).ok()?, Self { home: home.clone(), name, lock: None })))
    }
}

/// The name of the mod that a file is in.
fn owner_of(path: &Path) -> Option<String> {
    runtime::mod_above(path).map(|folder| ModRepository::name_of(&folder.to_string_lossy()))
}

/// Whether a file comes with the game or from a server, so that it is no place for the user's work.
fn is_borrowed(shelf: &ModRepository, path: &Path) -> bool {
    let within = |folder: &Path| folder.canonicalize().is_ok_and(|folder| path.starts_with(folder));
    let in_checkout = path.ancestors().any(|folder| {
        ModRepository::name_of(&folder.to_string_lossy()) == BASE
            && ["content", "mods"].iter().any(|part| within(&folder.join(part)))
    });
    within(&shelf.home.cache) || in_checkout
}

pub fn blank(content: &std::sync::Arc<Content>) -> Result<Work> {
    Ok(Work::new(Document::open(&File::new("", "", Document::NEW.as_bytes()))?, None, BASE.to_owned(), content.clone()))
}

/// Opens a path, or a level's id.
pub fn open(shelf: &ModRepository, content: &std::sync::Arc<Content>, target: &Path) -> Result<Work> {
    let level = target
        .to_str()
        .filter(|_| !target.exists())
        .and_then(|id| content.names.find::<Level>(id, BASE))
        .map(|level| content.logic(level));
    if let Some((logic, file)) = level.and_then(|logic| Some((logic, logic.file.as_ref()?))) {
        return match &content.mods[logic.owner.0].source.folder {
            Some(folder) => open(shelf, content, &folder.join(&file.inner)),
            None => {
                Ok(Work::new(Document::open(file)?, None, content.mod_name(logic.owner).to_owned(), content.clone()))
            }
        };
    }
    let document = Document::open(&File::new(target.display().to_string(), "", runtime::read_file(target)?))?;
    let path = target.canonicalize()?;
    Recent::note(&shelf.home, &path);
    let writer = owner_of(&path).unwrap_or_else(|| BASE.to_owned());
    Ok(Work::new(document, Some(path).filter(|path| !is_borrowed(shelf, path)), writer, content.clone()))
}

/// Where a level of this name goes among the user's mods. The mod may not exist yet.
pub fn place(shelf: &ModRepository, owner: &str, name: &str) -> Result<(PathBuf, PathBuf)> {
    let name = name.trim().trim_end_matches(".ron").to_lowercase().replace(' ', "_");
    ensure!(
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)),
        t("A level's name is letters, digits, _ and -.")
    );
    ensure!(is_mod_name(owner), t("A mod's name is lower-case letters, digits, _ and -."));
    let shelved = shelf.list().remove(owner);
    ensure!(
        owner != BASE && shelved.as_ref().is_none_or(|shelved| !shelved.bundled),
        tf("{1} comes with the game: name a mod of your own.", &[owner])
    );
    let folder = shelved.and_then(|shelved| shelved.folder).unwrap_or_else(|| shelf.home.mods().join(owner));
    Ok((folder.join("content/levels").join(format!("{name}.ron")), folder))
}

/// Saves under a new name, making the mod if there is none. After a failure the work is as it was.
pub fn save_as(shelf: &ModRepository, work: &mut Work, owner: &str, name: &str) -> Result<()> {
    let (path, folder) = place(shelf, owner, name)?;
    if runtime::mod_above(&path).is_none_or(|found| !found.ends_with(folder.file_name().unwrap_or_default())) {
        let manifest =
            format!("Mod(\n    name: \"{owner}\",\n    version: \"0.1.0\",\n    depends: {{\"base\": \"*\"}},\n)\n");
        runtime::save(&folder.join("mod.ron"), manifest.as_bytes())?;
    }
    if ![BASE, owner].contains(&work.writer.as_str()) {
        work.document.replace(edits::qualify(work.document.text(), &work.content.names, &work.writer));
    }
    write(shelf, work, &path)?;
    (work.path, work.writer) = (Some(path), owner.to_owned());
    work.set_content(work.content.clone());
    Ok(())
}

/// Writes the level, and adds to its mod's `depends` the mods whose ids it uses.
pub fn write(shelf: &ModRepository, work: &mut Work, path: &Path) -> Result<()> {
    runtime::save(path, &work.document.bytes())?;
    (work.saved, work.dirty) = (work.document.bytes(), false);
    Recent::note(&shelf.home, path);
    let (Some(manifest), owner) = (runtime::mod_above(path).map(|folder| folder.join("mod.ron")), owner_of(path))
    else {
        return Ok(());
    };
    let Ok(old) = std::fs::read_to_string(&manifest) else { return Ok(()) };
    let names = work
        .content
        .mods
        .iter()
        .map(|loaded| &loaded.manifest.name)
        .filter(|name| *name != BASE && Some(*name) != owner.as_ref());
    let needed = names
        .filter(|name| work.document.text().contains(&format!("\"{name}:")) && !old.contains(&format!("\"{name}\"")));
    let new = needed.fold(old.clone(), |text, name| syntax::set_key(&text, "depends", name, Some("\"*\"")));
    if new == old { Ok(()) } else { runtime::save(&manifest, new.as_bytes()) }
}

/// The folder of the mod that a saved level is in.
pub fn mod_folder(work: &Work) -> Result<PathBuf> {
    work.path.as_deref().and_then(runtime::mod_above).context(t("Save the level in a mod of your own first."))
}

/// The order of a mod's levels.
pub struct Order {
    path: PathBuf,
    text: String,
    /// Each level's id, and whether it is in the campaign.
    pub levels: Vec<(String, bool)>,
}

impl Order {
    /// The first campaign of a level's mod, or a new one.
    pub fn of(work: &Work) -> Result<Self> {
        let (folder, content) = (mod_folder(work)?, &work.content);
        let owner =
            content.mod_named(&work.writer).context(t("This level's mod does not load: mend its problems first."))?;
        let campaign =
            content.names.ids::<bicho::content::Campaign>().find(|campaign| content.logic(*campaign).owner == owner);
        let path = folder.join(
            campaign
                .and_then(|campaign| content.logic(campaign).file.as_ref())
                .map_or("content/campaigns/campaign.ron", |file| &file.inner),
        );
        let blank = || format!("Campaign(\n    title: {},\n)\n", syntax::quoted(&work.writer));
        let text = campaign.map_or_else(|| Ok(blank()), |_| std::fs::read_to_string(&path))?;
        let listed = campaign.map(|campaign| content.catalog.campaigns[campaign].levels.clone()).unwrap_or_default();
        let others = content
            .names
            .ids::<Level>()
            .filter(|level| content.logic(*level).owner == owner && !listed.contains(level));
        // A new campaign starts with the levels that one player can play with no bots.
        let solitary = |level| Plan::repeating(content.names.name::<Level>(level)).usual_bots(content) == 0;
        let levels = listed
            .iter()
            .map(|level| (work.spell(*level), true))
            .chain(others.map(|level| (work.spell(level), campaign.is_none() && solitary(level))));
        Ok(Self { path, text, levels: levels.collect() })
    }

    pub fn save(&self) -> Result<()> {
        let ids: Vec<String> =
            self.levels.iter().filter(|(_, included)| *included).map(|(id, _)| syntax::quoted(id)).collect();
        ensure!(!ids.is_empty(), t("A campaign needs at least one level."));
        let outer = syntax::Block::new(&self.text);
        let (old, newline) = (outer.get("levels").unwrap_or("[]"), syntax::newline_of(&self.text));
        let list = syntax::Block::new(old);
        let kept = (0..list.entries.len()).flat_map(|index| {
            ids.get(index).map_or_else(|| list.removal(index), |id| vec![(list.entries[index].clone(), id.clone())])
        });
        let text = outer.with("levels", Some(&syntax::spliced(old, kept.collect())), newline);
        runtime::save(
            &self.path,
            edits::append(&text, "levels", ids.get(list.entries.len()..).unwrap_or_default(), "    ", newline)
                .as_bytes(),
        )
    }
}
