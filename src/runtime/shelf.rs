//! Finds mods, built in or on disk, and reads the ones that a command needs.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use include_dir::{Dir, include_dir};

use super::Home;
use crate::content::{self, BASE, Content, Diagnostic, Diagnostics, File, Manifest, ModFiles, Role, is_junk, limits};

static STOCK_CONTENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/content");
static STOCK_SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
static BUNDLED: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods");

/// The mod that a level file with no `mod.ron` above it belongs to.
const UNNAMED: &str = "unnamed";

/// What to load.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Names or folders, as a user gives them. A word that is both means the folder.
    pub mods: Vec<String>,
    /// Names from [`Shelf::list`], which never mean a folder.
    pub shelved: Vec<String>,
    /// Levels, as ids or paths, and modes. The mods that they name are loaded too.
    pub wanted: Vec<String>,
    /// A level that stands in for the file at its path, which need not exist.
    pub unsaved: Option<(PathBuf, Arc<[u8]>)>,
}

/// A checked set, and where it came from.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub content: Arc<Content>,
    /// The id of each level that was given as a path.
    paths: BTreeMap<String, String>,
}

impl Loaded {
    /// The id of a level that the selection named by id or by path.
    pub fn level(&self, level: &str) -> String {
        self.paths.get(level).map_or(level, String::as_str).to_owned()
    }
}

/// A mod that can be loaded by name.
#[derive(Clone, Debug)]
pub struct Shelved {
    pub manifest: Result<Manifest, Diagnostic>,
    /// It comes with the game, as against being installed by the user.
    pub bundled: bool,
    pub folder: Option<PathBuf>,
}

/// Knows where mods are.
#[derive(Clone, Debug)]
pub struct Shelf {
    pub home: Home,
    /// A checkout of the game, whose files stand in for the embedded ones.
    pub checkout: Option<PathBuf>,
}

impl Shelf {
    /// Uses the checkout that `BICHO_CHECKOUT` names, or that is the working folder.
    pub fn new(home: Home) -> Self {
        let folder = std::env::var_os("BICHO_CHECKOUT").map_or_else(|| PathBuf::from("."), PathBuf::from);
        let checkout = manifest_in(&folder).is_ok_and(|manifest| manifest.name == BASE).then_some(folder);
        Self { home, checkout }
    }

    /// Every mod but `base`, by name. An installed one hides a bundled one.
    pub fn list(&self) -> BTreeMap<String, Shelved> {
        let mut all = BTreeMap::new();
        for dir in BUNDLED.dirs().filter(|_| self.checkout.is_none()) {
            let manifest =
                dir.get_file(dir.path().join("mod.ron")).map(|file| File::new("mod.ron", "mod.ron", file.contents()));
            let manifest = ModFiles { folder: None, files: manifest.into_iter().collect() }.manifest();
            all.insert(dir.path().display().to_string(), Shelved { manifest, bundled: true, folder: None });
        }
        let bundled = self.checkout.iter().map(|checkout| (checkout.join("mods"), true));
        for (parent, bundled) in bundled.chain([(self.home.mods(), false)]) {
            let mut entries: Vec<_> = fs::read_dir(parent).into_iter().flatten().flatten().collect();
            entries.sort_by_key(fs::DirEntry::file_name);
            for entry in entries
                .into_iter()
                .filter(|entry| entry.path().is_dir() && !is_junk(&entry.file_name().to_string_lossy()))
            {
                let manifest = manifest_in(&entry.path());
                let name = manifest.as_ref().map_or_else(
                    |_| entry.file_name().to_string_lossy().into_owned(),
                    |manifest| manifest.name.clone(),
                );
                all.insert(name, Shelved { manifest, bundled, folder: Some(entry.path()) });
            }
        }
        all
    }

    /// The folders in which a change can matter to a selection.
    pub fn folders(&self, selection: &Selection) -> Vec<PathBuf> {
        let stock = self
            .checkout
            .iter()
            .flat_map(|checkout| ["content", "scripts", "mods"].map(|folder| checkout.join(folder)));
        let named = selection.mods.iter().map(PathBuf::from).filter(|folder| folder.is_dir());
        let owners = selection.wanted.iter().filter_map(|level| mod_above(level_path(level)?));
        let is_checkout = |folder: &PathBuf| self.checkout.as_ref().is_some_and(|checkout| same_file(checkout, folder));
        stock.chain(named.chain(owners).filter(|folder| !is_checkout(folder))).chain([self.home.mods()]).collect()
    }

    /// The level files of a selection.
    pub fn level_files(selection: &Selection) -> impl Iterator<Item = &Path> {
        selection.wanted.iter().filter_map(|level| level_path(level))
    }

    /// The name of the mod in a folder, or the name itself.
    pub fn name_of(name_or_folder: &str) -> String {
        manifest_in(Path::new(name_or_folder)).map_or_else(|_| name_or_folder.to_owned(), |manifest| manifest.name)
    }

    /// Reads and checks `base`, the selection, and what those depend on.
    pub fn load(&self, selection: &Selection) -> Result<Loaded, Diagnostics> {
        let (shelved, mut chosen, mut paths) = (self.list(), BTreeMap::new(), BTreeMap::new());
        let mut names: Vec<String> =
            selection.wanted.iter().filter_map(|id| Some(id.split_once(':')?.0.to_lowercase())).collect();
        names.extend(selection.shelved.iter().cloned());
        for wish in &selection.mods {
            let folder = Path::new(wish);
            if manifest_file_in(folder).is_none() && (wish == BASE || shelved.contains_key(wish)) {
                names.push(wish.clone());
            } else if folder.is_dir() {
                let files = read_mod(folder)?;
                chosen.insert(files.manifest()?.name, files);
            } else {
                let hint = content::did_you_mean(wish, shelved.keys().map(String::as_str));
                let text = format!(
                    "there is no such mod or folder\n{}",
                    hint.as_deref().unwrap_or("give an installed mod's name, or a mod's folder")
                );
                return Err(Diagnostic::about(wish, text).into());
            }
        }
        for (given, path) in selection.wanted.iter().filter_map(|level| Some((level, level_path(level)?))) {
            let unsaved = selection.unsaved.as_ref().filter(|(own, _)| own == path).map(|(_, bytes)| bytes.clone());
            let bytes = unsaved.map_or_else(|| read_file(path).map(Arc::from), Ok)?;
            let text = String::from_utf8_lossy(&bytes);
            names.extend(shelved.keys().filter(|name| text.contains(&format!("\"{name}:"))).cloned());
            paths.insert(given.clone(), adopt_level(path, bytes, &mut chosen)?);
        }
        names.push(BASE.to_owned());
        names.extend(
            chosen.values().filter_map(|files| files.manifest().ok()).flat_map(|manifest| manifest.depends.into_keys()),
        );
        while let Some(name) = names.pop() {
            let files = match (shelved.get(&name).map(|found| &found.folder), &self.checkout) {
                _ if chosen.contains_key(&name) => continue,
                (Some(Some(folder)), _) => read_mod(folder)?,
                (_, Some(checkout)) if name == BASE => read_mod(checkout)?,
                (None, _) if name != BASE => continue,
                _ => embedded(&name),
            };
            names.extend(files.manifest()?.depends.into_keys());
            chosen.insert(name, files);
        }
        Ok(Loaded { content: Arc::new(content::load(chosen.into_values().collect())?), paths })
    }
}

fn level_path(level: &str) -> Option<&Path> {
    Some(Path::new(level))
        .filter(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")))
}

fn same_file(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}

/// The folder of the nearest `mod.ron` above a file.
pub fn mod_above(file: &Path) -> Option<PathBuf> {
    let absolute = fs::canonicalize(file).or_else(|_| std::path::absolute(file)).ok()?;
    let found = absolute.ancestors().skip(1).find(|folder| manifest_file_in(folder).is_some())?;
    let as_given =
        file.ancestors().skip(1).map(|folder| if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
    Some(as_given.into_iter().find(|folder| same_file(folder, found)).unwrap_or(found).to_owned())
}

/// Puts a level file in the mod that it belongs to, and returns its id.
fn adopt_level(path: &Path, bytes: Arc<[u8]>, chosen: &mut BTreeMap<String, ModFiles>) -> Result<String, Diagnostic> {
    let files = mod_above(path).map(|folder| read_mod(&folder)).transpose()?.unwrap_or_else(|| {
        let manifest = format!("Mod(name: \"{UNNAMED}\", version: \"0.0.0\")");
        ModFiles { folder: None, files: vec![File::new(path.display().to_string(), "mod.ron", manifest.into_bytes())] }
    });
    let (name, stem) = (files.manifest()?.name, path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase());
    let files = chosen.entry(name.clone()).or_insert(files);
    let role = Ok(Role::Definition { kind: content::Kind::Level, stem: stem.clone(), patches: None });
    files.files.retain(|file| file.role() != role);
    files.files.push(File::new(path.display().to_string(), format!("content/levels/{stem}.ron"), bytes));
    Ok(format!("{name}:{stem}"))
}

fn manifest_file_in(folder: &Path) -> Option<PathBuf> {
    ["mod.ron", "Mod.ron", "mod.RON", "Mod.RON", "MOD.RON", "MOD.ron"]
        .map(|name| folder.join(name))
        .into_iter()
        .find(|path| path.is_file())
}

fn manifest_in(folder: &Path) -> Result<Manifest, Diagnostic> {
    let file =
        manifest_file_in(folder).map(|path| Ok(File::new(path.display().to_string(), "mod.ron", read_file(&path)?)));
    ModFiles { folder: Some(folder.to_owned()), files: file.into_iter().collect::<Result<_, _>>()? }.manifest()
}

/// Reads a file, unless it is past the limit.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let refuse = |text: String| Diagnostic::about(path.display().to_string(), text);
    match fs::metadata(path) {
        Ok(about) if about.len() > limits::FILE_BYTES as u64 => {
            Err(refuse("this file is too large\nthe limit is 16 MB a file".into()))
        }
        Ok(about) if !about.is_file() => Err(refuse("this is not a plain file".into())),
        _ => fs::read(path).map_err(|error| refuse(format!("cannot read this file: {error}"))),
    }
}

/// Each file of a folder that is no litter and is `wanted`, by its path from there.
pub(super) fn walk(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<(String, PathBuf)>, Diagnostic> {
    let inner = |entry: &walkdir::DirEntry| entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_owned();
    let keep = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_junk(&entry.file_name().to_string_lossy()) && wanted(&inner(entry))
    };
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(keep) {
        let refuse = |text: String| Diagnostic::about(folder.display().to_string(), text);
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                files.push((inner(&entry).to_string_lossy().replace('\\', "/"), entry.into_path()))
            }
            // An editor's lock is a link to nothing, and a file may vanish while the folder is read.
            Err(error) if error.io_error().is_none_or(|error| error.kind() != std::io::ErrorKind::NotFound) => {
                return Err(refuse(format!("cannot read this mod: {error}")));
            }
            _ => {}
        }
        if files.len() > limits::MOD_FILES {
            return Err(refuse("this mod has too many files\nthe limit is 20,000".into()));
        }
    }
    Ok(files)
}

fn read_mod(folder: &Path) -> Result<ModFiles, Diagnostic> {
    let loaded = |inner: &Path| {
        inner.iter().next().is_some_and(|top| {
            ["mod.ron", "content", "scripts", "tests"].iter().any(|name| top.eq_ignore_ascii_case(name))
        })
    };
    let mut files = Vec::new();
    for (inner, path) in walk(folder, loaded)? {
        let shown = path.strip_prefix(".").unwrap_or(&path).display().to_string();
        if File::new("", &inner, []).role() != Ok(Role::Other) {
            files.push(File::new(shown, inner, read_file(&path)?));
        }
    }
    Ok(ModFiles { folder: Some(folder.to_owned()), files })
}

/// Every file of an embedded folder.
pub fn files_of(dir: &'static Dir) -> Vec<(String, &'static [u8])> {
    let own = dir.files().map(|file| (file.path().to_string_lossy().replace('\\', "/"), file.contents()));
    own.chain(dir.dirs().flat_map(files_of)).collect()
}

fn embedded(name: &str) -> ModFiles {
    let file = |inner: String, bytes: &[u8]| File::new(format!("{name}/{inner}"), inner, bytes);
    let mut files = Vec::new();
    if name == BASE {
        files.push(file("mod.ron".into(), include_bytes!("../../mod.ron")));
        for (top, dir) in [("content", &STOCK_CONTENT), ("scripts", &STOCK_SCRIPTS)] {
            files.extend(files_of(dir).into_iter().map(|(path, bytes)| file(format!("{top}/{path}"), bytes)));
        }
    }
    let bundled = BUNDLED.get_dir(name).into_iter().flat_map(files_of);
    files.extend(bundled.map(|(path, bytes)| file(path[name.len() + 1..].to_owned(), bytes)));
    files.retain(|file| !file.inner.split('/').any(is_junk));
    ModFiles { folder: None, files }
}
