//! `mod.ron`, and the one order in which a set of mods loads.

use std::{collections::BTreeMap, sync::Arc};

use semver::{Version, VersionReq};
use serde::Deserialize;

use super::{BASE, Diagnostic, Diagnostics, File, Mod, ModFiles, ron_text};

/// `mod.ron`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The prefix of its ids: lower-case letters, digits, `_` and `-`.
    pub name: String,
    pub version: Version,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub about: String,
    /// Mods that must load first, with a version range such as "*" or "^1.2".
    #[serde(default)]
    pub depends: BTreeMap<String, VersionReq>,
    /// Mods that load first if they are there.
    #[serde(default)]
    pub optional: BTreeMap<String, VersionReq>,
    /// A rules script that runs in every mode.
    pub script: Option<String>,
}

impl Manifest {
    /// Whether its version is in a range. `*` takes pre-releases too.
    pub fn suits(&self, wanted: &VersionReq) -> bool {
        wanted.matches(&self.version) || *wanted == VersionReq::STAR
    }
}

pub fn is_mod_name(name: &str) -> bool {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "_-".contains(c);
    (1..=64).contains(&name.len()) && name.chars().all(allowed)
}

impl ModFiles {
    pub fn manifest_file(&self) -> Result<&Arc<File>, Diagnostic> {
        self.files
            .iter()
            .find(|file| file.inner.eq_ignore_ascii_case("mod.ron"))
            .ok_or_else(|| {
                let folder = self.folder.clone().unwrap_or_default();
                Diagnostic::about(
                    folder.display().to_string(),
                    "this folder has no mod.ron\n`bicho new NAME` makes a mod",
                )
            })
    }

    pub fn manifest(&self) -> Result<Manifest, Diagnostic> {
        let file = self.manifest_file()?;
        let manifest: Manifest = ron_text::read_struct(file, "Mod")?;
        if !is_mod_name(&manifest.name) {
            let text = format!(
                "{:?} cannot name a mod\nuse lower-case letters, digits, _ and -",
                manifest.name
            );
            return Err(self.blame(&manifest.name, text));
        }
        Ok(manifest)
    }

    /// A diagnostic where `mod.ron` quotes `word`.
    pub(super) fn blame(&self, word: &str, text: String) -> Diagnostic {
        match self.manifest_file() {
            Ok(file) => super::checks::blame(file, word, text),
            Err(missing) => missing,
        }
    }
}

/// Puts each mod after those that it depends on, `base` first, and otherwise by name.
pub(super) fn order(sources: Vec<ModFiles>) -> Result<Vec<Mod>, Diagnostics> {
    let mut problems = Diagnostics::default();
    let mut mods = BTreeMap::new();
    for source in sources {
        if let Some(manifest) = problems.note(source.manifest()) {
            mods.insert(
                manifest.name.clone(),
                Mod {
                    manifest,
                    source,
                    script: None,
                },
            );
        }
    }
    for loaded in mods.values() {
        check_dependencies(loaded, &mods, &mut problems);
    }
    problems.into_result()?;
    Ok(sort_by_dependency(mods)?)
}

fn check_dependencies(loaded: &Mod, mods: &BTreeMap<String, Mod>, problems: &mut Diagnostics) {
    let manifest = &loaded.manifest;
    let own_name = &manifest.name;
    for (name, wanted) in manifest.depends.iter().chain(&manifest.optional) {
        let text = match mods.get(name) {
            Some(found) if !found.manifest.suits(wanted) => {
                let version = &found.manifest.version;
                format!(
                    "{own_name} needs {name} {wanted}, and this is {name} {version}\ninstall a version that fits"
                )
            }
            None if manifest.depends.contains_key(name) => {
                format!(
                    "{own_name} needs the mod {name:?}\ninstall it, or pass --mod with its folder"
                )
            }
            _ => continue,
        };
        problems.push(loaded.source.blame(name, text));
    }
}

/// A depth-first search, with its own stack so that no chain of mods can overflow the thread's.
fn sort_by_dependency(mut waiting: BTreeMap<String, Mod>) -> Result<Vec<Mod>, Diagnostic> {
    let mut ordered = Vec::new();
    // Each of these needs the next.
    let mut stack = Vec::new();
    if waiting.contains_key(BASE) {
        stack.push(BASE.to_owned());
    }
    while let Some(name) = stack.pop().or_else(|| waiting.keys().next().cloned()) {
        let loaded = &waiting[&name];
        let mut dependencies = loaded
            .manifest
            .depends
            .keys()
            .chain(loaded.manifest.optional.keys());
        let Some(needed) = dependencies.find(|needed| waiting.contains_key(*needed)) else {
            ordered.extend(waiting.remove(&name));
            continue;
        };
        stack.push(name);
        if let Some(start) = stack.iter().position(|step| step == needed) {
            let cycle = stack[start..].join(" -> ");
            let text =
                format!("mods depend on each other: {cycle} -> {needed}\nremove one of these");
            return Err(loaded.source.blame(needed, text));
        }
        stack.push(needed.clone());
    }
    Ok(ordered)
}
