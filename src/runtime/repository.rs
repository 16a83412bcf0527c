//! Finds mods, built in or on disk, and reads the ones that a command needs.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Home,
    mod_folder::{
        BUNDLED, embedded, manifest_file_in, manifest_in, mod_above, read_file, read_mod, same_file,
    },
};
use crate::content::{
    self, BASE, Content, Diagnostic, Diagnostics, File, Manifest, ModFiles, Role, is_junk,
};

/// The mod that a level file with no `mod.ron` above it belongs to.
const UNNAMED: &str = "unnamed";

/// What to load.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// Names or folders, as a user gives them. A word that is both means the folder.
    pub mods: Vec<String>,
    /// Names from [`ModRepository::list`], which never mean a folder.
    pub listed_mods: Vec<String>,
    /// Levels, as ids or paths, and modes. The mods that they name are loaded too.
    pub wanted: Vec<String>,
    /// A level that stands in for the file at its path, which need not exist.
    pub unsaved: Option<(PathBuf, Arc<[u8]>)>,
}

impl Selection {
    /// The levels that are given as paths.
    pub fn level_files(&self) -> impl Iterator<Item = &Path> {
        self.wanted.iter().filter_map(|level| level_path(level))
    }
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
        self.paths
            .get(level)
            .map_or(level, String::as_str)
            .to_owned()
    }
}

/// A mod that can be loaded by name.
#[derive(Clone, Debug)]
pub struct ListedMod {
    pub manifest: Result<Manifest, Diagnostic>,
    /// It comes with the game, as against being installed by the user.
    pub bundled: bool,
    pub folder: Option<PathBuf>,
    /// Other installed folders that hold the same mod, in an older version or the same.
    pub other_copies: Vec<PathBuf>,
}

/// Knows where mods are.
#[derive(Clone, Debug)]
pub struct ModRepository {
    pub home: Home,
    /// A checkout of the game, whose files stand in for the embedded ones.
    pub checkout: Option<PathBuf>,
}

impl ModRepository {
    /// Uses the checkout that `BICHO_CHECKOUT` names, or that is the working folder.
    pub fn new(home: Home) -> Self {
        let folder =
            std::env::var_os("BICHO_CHECKOUT").map_or_else(|| PathBuf::from("."), PathBuf::from);
        let checkout = manifest_in(&folder)
            .is_ok_and(|manifest| manifest.name == BASE)
            .then_some(folder);
        Self { home, checkout }
    }

    /// Every mod but `base`, by name. An installed one hides a bundled one, and of two installed ones the newer stands.
    pub fn list(&self) -> BTreeMap<String, ListedMod> {
        let mut all = match &self.checkout {
            Some(checkout) => list_folder(&checkout.join("mods"), true),
            None => list_embedded(),
        };
        all.extend(list_folder(&self.home.mods(), false));
        all
    }

    /// The folders in which a change can matter to a selection.
    pub fn folders(&self, selection: &Selection) -> Vec<PathBuf> {
        let stock = self.checkout.iter().flat_map(|checkout| {
            ["content", "scripts", "mods"].map(|folder| checkout.join(folder))
        });
        let named = selection
            .mods
            .iter()
            .map(PathBuf::from)
            .filter(|folder| folder.is_dir());
        let owners = selection
            .wanted
            .iter()
            .filter_map(|level| mod_above(level_path(level)?));
        let is_checkout = |folder: &PathBuf| {
            self.checkout
                .as_ref()
                .is_some_and(|checkout| same_file(checkout, folder))
        };
        stock
            .chain(named.chain(owners).filter(|folder| !is_checkout(folder)))
            .chain([self.home.mods()])
            .collect()
    }

    /// The name of the mod in a folder, or the name itself.
    pub fn name_of(name_or_folder: &str) -> String {
        manifest_in(Path::new(name_or_folder))
            .map_or_else(|_| name_or_folder.to_owned(), |manifest| manifest.name)
    }

    /// Reads and checks `base`, the selection, and what those depend on.
    pub fn load(&self, selection: &Selection) -> Result<Loaded, Diagnostics> {
        let mut gathering = Gathering {
            checkout: self.checkout.as_deref(),
            listed: self.list(),
            chosen: BTreeMap::new(),
            needed: vec![BASE.to_owned()],
            level_ids: BTreeMap::new(),
            warnings: self.stray_archives(),
        };
        let gathered = gathering.gather(selection);
        let Gathering {
            chosen,
            level_ids,
            warnings,
            ..
        } = gathering;
        match gathered
            .map_err(Diagnostics::from)
            .and_then(|()| content::load(chosen.into_values().collect()))
        {
            Ok(mut content) => {
                content.warnings.extend(warnings);
                Ok(Loaded {
                    content: Arc::new(content),
                    paths: level_ids,
                })
            }
            // A file that was not loaded is often why an id is unknown.
            Err(problems) => Err(problems.with(warnings)),
        }
    }

    /// Warns of each archive that was put among the mods as it is.
    fn stray_archives(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for path in sorted_entries(&self.home.mods()) {
            let extension = path
                .extension()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            let advice = match extension.as_str() {
                "zip" => "`bicho install` with its path checks it and unpacks it",
                "7z" | "rar" | "tar" | "gz" | "tgz" => {
                    "unpack it here, so that mod.ron is in a folder of its own"
                }
                _ => continue,
            };
            if path.is_file() {
                let text = format!("a packed mod is not loaded as it is\n{advice}");
                warnings.push(Diagnostic::about(path.display().to_string(), text).into_warning());
            }
        }
        warnings
    }
}

/// All but litter.
fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .filter(|entry| !is_junk(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

fn list_embedded() -> BTreeMap<String, ListedMod> {
    let mut all = BTreeMap::new();
    for dir in BUNDLED.dirs() {
        let file = dir
            .get_file(dir.path().join("mod.ron"))
            .map(|file| File::new("mod.ron", "mod.ron", file.contents()));
        let manifest = ModFiles {
            folder: None,
            files: file.into_iter().collect(),
        }
        .manifest();
        let listed = ListedMod {
            manifest,
            bundled: true,
            folder: None,
            other_copies: Vec::new(),
        };
        all.insert(dir.path().display().to_string(), listed);
    }
    all
}

fn list_folder(parent: &Path, bundled: bool) -> BTreeMap<String, ListedMod> {
    let mut copies = BTreeMap::<String, Vec<(PathBuf, Result<Manifest, Diagnostic>)>>::new();
    for folder in sorted_entries(parent)
        .into_iter()
        .filter(|path| path.is_dir())
    {
        let manifest = manifest_in(&folder);
        let name = match &manifest {
            Ok(manifest) => manifest.name.clone(),
            Err(_) => folder
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
        };
        copies.entry(name).or_default().push((folder, manifest));
    }
    let mut all = BTreeMap::new();
    for (name, mut copies) in copies {
        // Last comes the newest, and of equals the one that is not called "lava (copy)" or the like.
        copies.sort_by_key(|(folder, manifest)| {
            (
                manifest
                    .as_ref()
                    .ok()
                    .map(|manifest| manifest.version.clone()),
                folder.ends_with(&name),
            )
        });
        if let Some((folder, manifest)) = copies.pop() {
            let other_copies = copies.into_iter().map(|(folder, _)| folder).collect();
            all.insert(
                name,
                ListedMod {
                    manifest,
                    bundled,
                    folder: Some(folder),
                    other_copies,
                },
            );
        }
    }
    all
}

/// Collects the files of a selection.
struct Gathering<'a> {
    checkout: Option<&'a Path>,
    listed: BTreeMap<String, ListedMod>,
    chosen: BTreeMap<String, ModFiles>,
    /// The names of mods that are wanted, and may not have been read yet.
    needed: Vec<String>,
    /// See [`Loaded::paths`].
    level_ids: BTreeMap<String, String>,
    warnings: Vec<Diagnostic>,
}

impl Gathering<'_> {
    fn gather(&mut self, selection: &Selection) -> Result<(), Diagnostic> {
        self.needed.extend(
            selection
                .wanted
                .iter()
                .filter_map(|id| Some(id.split_once(':')?.0.to_lowercase())),
        );
        self.needed.extend(selection.listed_mods.iter().cloned());
        for name_or_folder in &selection.mods {
            self.add_given_mod(name_or_folder)?;
        }
        for given in &selection.wanted {
            let Some(path) = level_path(given) else {
                continue;
            };
            let bytes = match &selection.unsaved {
                Some((unsaved, bytes)) if unsaved == path => bytes.clone(),
                _ => read_file(path)?.into(),
            };
            let id = self.add_level_file(path, bytes)?;
            self.level_ids.insert(given.clone(), id);
        }
        for files in self.chosen.values() {
            self.needed.extend(files.manifest()?.depends.into_keys());
        }
        while let Some(name) = self.needed.pop() {
            if !self.chosen.contains_key(&name)
                && let Some(files) = self.read_by_name(&name)?
            {
                self.needed.extend(files.manifest()?.depends.into_keys());
                self.chosen.insert(name, files);
            }
        }
        Ok(())
    }

    fn add_given_mod(&mut self, name_or_folder: &str) -> Result<(), Diagnostic> {
        let folder = Path::new(name_or_folder);
        let is_name = name_or_folder == BASE || self.listed.contains_key(name_or_folder);
        if is_name && manifest_file_in(folder).is_none() {
            self.needed.push(name_or_folder.to_owned());
        } else if folder.is_dir() {
            let files = read_mod(folder, &mut self.warnings)?;
            self.chosen.insert(files.manifest()?.name, files);
        } else {
            let hint =
                content::did_you_mean(name_or_folder, self.listed.keys().map(String::as_str));
            let hint = hint
                .as_deref()
                .unwrap_or("give an installed mod's name, or a mod's folder");
            return Err(Diagnostic::about(
                name_or_folder,
                format!("there is no such mod or folder\n{hint}"),
            ));
        }
        Ok(())
    }

    /// Puts a level file in the mod that it belongs to, and returns its id.
    fn add_level_file(&mut self, path: &Path, bytes: Arc<[u8]>) -> Result<String, Diagnostic> {
        let text = String::from_utf8_lossy(&bytes);
        self.needed.extend(
            self.listed
                .keys()
                .filter(|name| text.contains(&format!("\"{name}:")))
                .cloned(),
        );
        let shown = path.display().to_string();
        let owner = if let Some(folder) = mod_above(path) {
            read_mod(&folder, &mut self.warnings)?
        } else {
            let manifest = format!("Mod(name: \"{UNNAMED}\", version: \"0.0.0\")");
            ModFiles {
                folder: None,
                files: vec![File::new(&shown, "mod.ron", manifest.into_bytes())],
            }
        };
        let name = owner.manifest()?.name;
        let stem = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let role = Ok(Role::Definition {
            kind: content::Kind::Level,
            stem: stem.clone(),
            patches: None,
        });
        let files = &mut self.chosen.entry(name.clone()).or_insert(owner).files;
        files.retain(|file| file.role() != role);
        files.push(File::new(
            shown,
            format!("content/levels/{stem}.ron"),
            bytes,
        ));
        Ok(format!("{name}:{stem}"))
    }

    /// A name that no mod has gives nothing here. Whatever needs it says so later, with its file and line.
    fn read_by_name(&mut self, name: &str) -> Result<Option<ModFiles>, Diagnostic> {
        let listed = self.listed.get(name);
        if listed.is_none() && name != BASE {
            return Ok(None);
        }
        let own_folder = listed.and_then(|listed| listed.folder.as_deref());
        let Some(folder) = own_folder.or(self.checkout.filter(|_| name == BASE)) else {
            return Ok(Some(embedded(name)));
        };
        for other in listed.iter().flat_map(|listed| &listed.other_copies) {
            let text = format!(
                "this is another copy of {name}, and is not loaded\n{} is used, as no copy is newer",
                folder.display()
            );
            self.warnings
                .push(Diagnostic::about(other.display().to_string(), text).into_warning());
        }
        read_mod(folder, &mut self.warnings).map(Some)
    }
}

fn level_path(level: &str) -> Option<&Path> {
    Some(Path::new(level)).filter(|path| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
    })
}
